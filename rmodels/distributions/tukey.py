"""`ptukey` and `qtukey`."""

import numpy as np

from rmodels.distributions.evaluate import probability, quantile
from rmodels.distributions.laws import Law
from rmodels.distributions.parameters import Reals, Values, elementwise
from rmodels.distributions.studentized_range import StudentizedRange
from rmodels.numerics import Booleans, Floats


class _Tukey(Law):
    def __init__(self, nmeans: Floats, df: Floats, nranges: Floats) -> None:
        self.parameters = nmeans, df, nranges

    def is_valid(self) -> Booleans:
        means, df, ranges = self.parameters
        return (means >= 2) & (df >= 2) & (ranges >= 1) & np.isfinite(means + ranges)

    def _by_law(self, x: Floats) -> tuple[Floats, list[tuple[StudentizedRange, Booleans]]]:
        """The points, recycled, and each distinct law with the points that it serves."""
        x, is_valid, *parameters = np.broadcast_arrays(x, self.is_valid(), *self.parameters)
        rows = np.column_stack(parameters)
        distinct = np.unique(rows[is_valid], axis=0)
        return x, [(StudentizedRange(*row), (rows == row).all(axis=1)) for row in distinct]

    def tail(self, x: Floats, lower: bool) -> Floats:
        x, laws = self._by_law(x)
        upper = np.full(len(x), np.nan)
        for law, chosen in laws:
            upper[chosen] = law.upper_tail(np.maximum(x[chosen], 0))
        upper = np.select([x <= 0, x == np.inf], [1.0, 0.0], upper)
        return 1 - upper if lower else upper

    def quantile(self, p: Floats, lower: bool) -> Floats:
        levels, laws = self._by_law(p if lower else 1 - p)
        found = np.where(levels == 1, np.inf, 0.0)
        for law, chosen in laws:
            inside = chosen & (levels > 0) & (levels < 1)
            found[inside] = [law.quantile(level) for level in levels[inside]]
        return found


@elementwise
def ptukey(
    q: Reals, nmeans: Reals, df: Reals, nranges: Reals = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The distribution function of the studentized range (R's `ptukey`).

    >>> rprint(ptukey(3.7, nmeans=5, df=30, lower_tail=False))
    [1] 0.09265622
    """
    return probability(_Tukey, q, lower_tail, log_p, nmeans=nmeans, df=df, nranges=nranges)


@elementwise
def qtukey(
    p: Reals, nmeans: Reals, df: Reals, nranges: Reals = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The quantile function of the studentized range (R's `qtukey`).

    >>> rprint(qtukey(0.95, nmeans=4, df=20))
    [1] 3.958293
    """
    return quantile(_Tukey, p, lower_tail, log_p, nmeans=nmeans, df=df, nranges=nranges)
