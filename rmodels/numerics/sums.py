"""Sums and products with about twice the digits of a double, from doubles alone.

R adds in extended precision, and its last bit decides whether a value equals a mean. numpy's `longdouble` has no
extra digits on Windows or Apple silicon, so these use error-free transformations instead: Dekker's (1971) product,
and the splitting of Rump, Ogita and Oishi (2008), "Accurate floating-point summation".
"""

import math

import numpy as np

from rmodels.numerics import Floats

_FEW = 200  # below this, `math.fsum` is quicker than a dozen calls of numpy


def _halves(x: Floats | float) -> tuple[Floats | float, Floats | float]:
    spread = (2.0**27 + 1) * x
    high = spread - (spread - x)
    return high, x - high


def product_error(a: Floats | float, b: Floats | float) -> Floats:
    """What rounding loses of a * b, or zero where that overflows."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    error = ((a_high * b_high - a * b) + a_high * b_low + a_low * b_high) + a_low * b_low
    return np.where(np.isfinite(error), error, 0.0)


def split_sum(values: Floats) -> tuple[Floats, Floats]:
    """The sums down the first axis, each as a leading part and the small rest."""
    largest = np.maximum(values.max(axis=0, initial=0), -values.min(axis=0, initial=0))
    # Rounded to multiples of one power of two, the values add up exactly.
    shift = np.ldexp(1.0, np.frexp(largest * (2 * len(values)))[1])
    leading = values + shift
    leading -= shift
    total = np.add.reduce(leading)
    rest = -np.add.reduce(np.subtract(leading, values, out=leading))
    is_finite = np.isfinite(rest)
    return (
        (total, rest) if is_finite.all() else (np.where(is_finite, total, values.sum(0)), np.where(is_finite, rest, 0))
    )


def _few_finite(values: Floats) -> list[float] | None:
    few = values.tolist() if values.ndim == 1 and 0 < len(values) < _FEW else None
    return few if few and sum(map(abs, few)) < 1e300 else None


def accurate_sum(values: Floats) -> Floats:
    if few := _few_finite(values):
        return np.array(math.fsum(few))[()]
    return np.add(*split_sum(values))


def accurate_mean(values: Floats) -> Floats:
    if few := _few_finite(values):
        rough = math.fsum(few) / len(few)
        return np.array(rough + math.fsum(few + [-rough] * len(few)) / len(few))[()]
    (total, rest), count = split_sum(values), float(len(values))
    first = (total + rest) / count
    left_over = (total - first * count) - product_error(first, count) + rest
    return np.where(np.isfinite(left_over), first + left_over / count, first)


def accurate_products(matrix: Floats, vector: Floats) -> tuple[Floats, Floats]:
    """`vector @ matrix`, as a leading part and the small rest."""
    total, rest = split_sum(matrix * vector[:, None])
    return total, rest + product_error(matrix, vector[:, None]).sum(axis=0)
