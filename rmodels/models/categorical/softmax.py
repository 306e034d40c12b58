"""The likelihood of the multinomial logit (Venables and Ripley, 2002, section 7.3).

The parameters are the coefficients of the second category, then those of the third, and so on. Arrays have a row for
each category, so that sums over the categories run along whole rows.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from rmodels.core.records import Record
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import reduce_rows, solve_reduced
from rmodels.numerics.rows import DenseRows


def log_odds(x: Floats, point: Floats, offset: Floats | None) -> Floats:
    """Of each category, against the likeliest one in that row of `x`, so that no exponential overflows."""
    coefficients = point.reshape(-1, x.shape[1])
    odds = np.zeros((len(coefficients) + 1, len(x)))
    np.matmul(coefficients, x.T, out=odds[1:])
    if offset is not None:
        odds[1:] += offset
    odds -= odds.max(axis=0)
    return odds


def softmax(x: Floats, point: Floats, offset: Floats | None) -> Floats:
    odds = np.exp(log_odds(x, point, offset))
    return odds / odds.sum(axis=0)


class Multinomial(Record):
    """The data of a fit."""

    x: Floats
    counts: Floats
    """The weighted number of cases of each category, in each row of `x`."""
    offset: Floats | None
    decay: float

    @cached_property
    def totals(self) -> Floats:
        return self.counts.sum(axis=0)

    @property
    def size(self) -> int:
        return (len(self.counts) - 1) * self.x.shape[1]

    def free_parameters(self) -> int:
        rank = solve_reduced(reduce_rows(DenseRows(self.x), self.totals), self.x.shape[1], rows=len(self.x)).rank
        return (len(self.counts) - 1) * rank

    def __call__(self, point: Floats) -> tuple[float, Callable[[], Floats]]:
        """Minus the log-likelihood with any penalty, and a function for its gradient."""
        odds = log_odds(self.x, point, self.offset)
        observed = np.vdot(self.counts, odds)
        sums = np.exp(odds, out=odds).sum(axis=0)

        def gradient() -> Floats:
            return ((odds[1:] * (self.totals / sums) - self.counts[1:]) @ self.x).ravel() + 2 * self.decay * point

        return float(self.totals @ np.log(sums) - observed + self.decay * (point @ point)), gradient

    def information(self, point: Floats) -> Floats:
        """As in R, it leaves out the penalty."""
        chances, width = softmax(self.x, point, self.offset)[1:], self.x.shape[1]
        blocks = np.empty((len(chances), width, len(chances), width))
        for one, other in combinations_with_replacement(range(len(chances)), 2):
            weights = self.totals * chances[one] * ((one == other) - chances[other])
            blocks[one, :, other] = blocks[other, :, one] = (self.x.T * weights) @ self.x
        return blocks.reshape(self.size, self.size)
