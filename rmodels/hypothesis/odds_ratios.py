"""Exact inference on the odds ratio that some 2 by 2 tables share, given their margins (Cornfield 1956)."""

import sys
from collections.abc import Callable

import numpy as np
from scipy import special

from rmodels.core.limits import check_size
from rmodels.hypothesis.inputs import limits
from rmodels.numerics import Floats
from rmodels.numerics.bracketed_root import bracketed_root

MAX_VALUES, MAX_STRATIFIED_VALUES = 2_000_000, 20_000
_EPSILON = sys.float_info.epsilon


def _log_convolution(first: Floats, second: Floats) -> Floats:
    """On the scale of logarithms, since a large odds ratio brings the far tails into play."""
    shorter, longer = sorted((first, second), key=len)
    total = np.full(len(first) + len(second) - 1, -np.inf)
    for at, weight in enumerate(shorter):
        part = total[at : at + len(longer)]
        np.logaddexp(part, longer + weight, out=part)
    return total


class FirstCells:
    """The distribution of the sum of the tables' first cells. The tables lie along the third dimension."""

    def __init__(self, tables: Floats) -> None:
        (a, b), (c, d) = tables
        below, above = np.minimum(a, d), np.minimum(b, c)
        most = MAX_VALUES if len(a) == 1 else MAX_STRATIFIED_VALUES
        check_size("the number of values in an exact test", (below + above).sum(), most, "use a chi-squared test")
        self.logs, self.seen = np.zeros(1), int(below.sum())
        for at in range(len(a)):
            moves = np.arange(-below[at], above[at] + 1)
            cells = np.array([a[at] + moves, b[at] - moves, c[at] - moves, d[at] + moves])
            self.logs = _log_convolution(self.logs, -special.gammaln(cells + 1).sum(axis=0))
        self.excess = np.arange(len(self.logs)) - self.seen

    def chances(self, ratio: float) -> Floats:
        if ratio in (0, np.inf):
            return (self.excess == self.excess[-1 if ratio else 0]).astype(float)
        return special.softmax(self.logs + np.log(ratio) * self.excess)

    def _tail(self, ratio: float, side: int) -> float:
        """The chance of a sum at most (1), or at least (-1), the one seen."""
        return self.chances(ratio)[side * self.excess <= 0].sum()

    def p_value(self, alternative: str, ratio: float = 1) -> float:
        if alternative != "two.sided":
            return float(min(1, self._tail(ratio, 1 if alternative == "less" else -1)))
        chances = self.chances(ratio)
        return float(min(1, chances[chances <= chances[self.seen] * (1 + 1e-7)].sum()))

    def estimate(self) -> float:
        """The ratio of the greatest conditional likelihood, at which the sum seen is the one expected."""
        if self.seen in (0, len(self.logs) - 1):
            return np.inf if self.seen else 0.0
        return _root(lambda ratio: float(self.chances(ratio) @ self.excess))

    def limits(self, alternative: str, level: float) -> tuple[float, float]:
        def limit(side: int, tail: float) -> float:
            if not (side * self.excess > 0).any():
                return side * np.inf
            return _root(lambda ratio: side * (tail - self._tail(ratio, side)))

        lower, upper = limits(alternative, level, limit)
        return max(lower, 0.0), upper


def _root(rising: Callable[[float], float]) -> float:
    """The ratio or its reciprocal is sought below 1, with the loose tolerance that decides R's printed digits."""
    if rising(1) >= 0:
        return bracketed_root(rising, 0, 1, _EPSILON**0.25)
    return 1 / bracketed_root(lambda reciprocal: rising(1 / reciprocal), _EPSILON, 1, _EPSILON**0.25)
