"""The null distributions of rank statistics without ties. Each gives the chances of 0, 1, 2 and so on."""

import math

import numpy as np
from scipy import special

from rmodels.core.limits import check_size
from rmodels.numerics import Floats

_MOST_PAIRS, _MOST_RANKS = 40_000, 1_000
_CURE = "pass exact=False"


def tails(chances: Floats, statistic: float) -> tuple[float, float]:
    """The chances of a value at most, and at least, this one."""
    at = round(statistic)
    return min(1.0, chances[: at + 1].sum()), min(1.0, chances[at:].sum())


def signed_rank(n: int) -> Floats:
    """Each rank joins the sum with chance one half."""
    check_size("the sample of an exact test", n, _MOST_RANKS, _CURE)
    chances = np.zeros(n * (n + 1) // 2 + 1)
    chances[0] = math.exp(-n * math.log(2))  # its last bit makes 1/64 print as 0.01563, as in R
    for rank in range(1, n + 1):
        top = rank * (rank + 1) // 2 + 1
        chances[rank:top] = chances[rank:top] + chances[: top - rank]
    return chances


def rank_sum(m: int, n: int) -> Floats:
    """The coefficients of the Gaussian binomial, the product of (1 - q^(n + i)) / (1 - q^i).

    The subtractions cancel. Doubles still serve for the lower half in small samples, and the upper half mirrors it.
    """
    check_size("the number of pairs in an exact test", m * n, _MOST_PAIRS, _CURE)
    (m, n), total = sorted((m, n)), math.comb(m + n, m)
    counts = np.zeros(m * n + m + 1, dtype=float if m < 50 else object)
    counts[0] = 1
    for i in range(1, m + 1):
        part = counts[: i * (n + 1)]
        part[n + i :] -= part[: (i - 1) * n].copy()
        rows = part.reshape(-1, i)
        np.add.accumulate(rows, out=rows)
    lower = counts[: m * n // 2 + 1].astype(float) / float(total)
    return np.concatenate((lower, lower[: (m * n + 1) // 2][::-1]))


def concordant_pairs(n: int) -> Floats:
    """The kth element of a random order is concordant with 0 to k - 1 earlier ones, with equal chances."""
    check_size("the number of pairs in an exact test", n * (n - 1) // 2, _MOST_PAIRS, _CURE)
    chances = np.ones(1)
    for k in range(2, n + 1):
        chances = np.convolve(chances, np.full(k, 1 / k))
    return chances


def spearman_tails(n: int, statistic: float) -> tuple[float, float]:
    """For the sum of squared rank differences, as in Best and Roberts (1975), algorithm AS 89."""
    if n <= 9:
        return tails(_squared_differences(n), statistic)
    s = round(statistic)
    mirrored = n * (n * n - 1) // 3 - s  # the distribution is symmetric
    return _edgeworth_tail(n, mirrored), _edgeworth_tail(n, s)


def _squared_differences(n: int) -> Floats:
    """Over the sets of ranks used so far. A set's counts are the 32-bit digits of one integer."""
    counts = [1] + [0] * (2**n - 1)
    for used in range(1, 2**n):
        place = used.bit_count() - 1
        counts[used] = sum(counts[used ^ 1 << r] << 32 * (r - place) ** 2 for r in range(n) if used >> r & 1)
    return np.frombuffer(counts[-1].to_bytes(4 * (n**3 // 3 + 1), "little"), "<u4") / math.factorial(n)


def _edgeworth_tail(n: int, s: int) -> float:
    if s <= 0:
        return 1.0
    b = 1 / n
    x = (6 * (s - 1) / (n**3 - n) - 1) * math.sqrt(n - 1)
    series = (
        0.2274 + b * (0.2531 + 0.1745 * b),
        -0.0758 + b * (0.1033 + 0.3932 * b),
        -b * (0.0879 + 0.0151 * b),
        b * (0.0072 - 0.0831 * b),
        0.0131 * b * b,
        -0.00046 * b * b,
    )
    correction = x * b * sum(term * x ** (2 * power) for power, term in enumerate(series))
    return min(1.0, max(0.0, special.ndtr(-x) + correction * math.exp(-x * x / 2)))
