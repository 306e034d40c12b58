"""emmeans' allowances for the number of estimates in a family: their p-values, critical values and notes."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rmodels.comparisons.maximum import LargestStatistic, f_tail, unit_rows, upper_tail
from rmodels.core.records import Record
from rmodels.distributions.studentized_range import StudentizedRange
from rmodels.hypothesis import adjustment
from rmodels.inference.estimates import upper_quantile
from rmodels.numerics import Floats
from rmodels.numerics.bracketed_root import bracketed_root
from rmodels.printing.text import tell

SIMULTANEOUS = ("tukey", "sidak", "scheffe", "dunnettx", "mvt")
METHODS = (*SIMULTANEOUS, *adjustment.METHODS)
_KNOWN_VARIANCE_DF = 1e6


def suitable(method: str, is_pairwise: bool, sides: int) -> str:
    """The method, or Šidák's where it does not apply."""
    if method == "tukey" and not is_pairwise:
        reason = "only appropriate for one set of pairwise comparisons"
    elif method in ("tukey", "scheffe", "dunnettx") and sides == 1:
        reason = "not appropriate for one-sided inferences"
    else:
        return method
    tell(f'Note: adjust = "{method}" was changed to "sidak"\nbecause "{method}" is {reason}')
    return "sidak"


class Family(Record):
    """Estimates that are adjusted together. `root` times its transpose is their covariance."""

    root: Floats
    df: Floats
    sides: int
    span: Floats
    """The linear functions of the whole group. As in R, those with no estimate count towards Scheffé's rank."""

    @property
    def means(self) -> float:
        """How many means have this many pairs."""
        return (1 + math.sqrt(1 + 8 * len(self.df))) / 2

    @cached_property
    def rank(self) -> int:
        return unit_rows(self.span / (np.abs(self.span).max(axis=0) + 1e-300)).shape[1]

    @cached_property
    def largest(self) -> LargestStatistic:
        mean_df = self.df.mean()
        return LargestStatistic(self.root, mean_df if np.isinf(mean_df) else max(1, int(mean_df + 0.25)), self.sides)

    def p_values(self, method: str, t: Floats) -> Floats:
        """For statistics of which large ones are significant."""
        if method in adjustment.METHODS:
            return adjustment.adjusted_p_values(self.sides * upper_tail(t, self.df), method)
        found = np.empty(len(t))
        for df in np.unique(self.df):
            found[self.df == df] = self._tail(method, t[self.df == df], df)
        return found

    def critical_values(self, method: str, level: float) -> Floats:
        distinct, places = np.unique(self.df, return_inverse=True)
        return np.array([self._critical_value(method, level, df) for df in distinct])[places]

    def _tail(self, method: str, t: Floats, df: float) -> Floats:
        count = len(self.df)
        if method == "mvt":
            return self.largest.upper_tail(t)
        if method == "scheffe":
            return f_tail(t * t / self.rank, self.rank, df)
        if method == "sidak" or count == 1:
            return -np.expm1(count * np.log1p(-self.sides * upper_tail(t, df)))
        if method == "tukey":
            return StudentizedRange(self.means, min(df, _KNOWN_VARIANCE_DF)).upper_tail(t * math.sqrt(2))
        # emmeans' approximation to Dunnett's distribution lies between the two.
        return (self._tail("sidak", t, df) + (count - 1) * self._tail("tukey", t, df)) / count

    def _critical_value(self, method: str, level: float, df: float) -> float:
        if method in ("none", "bonferroni"):
            return float(upper_quantile((1 - level) / self.sides / (1 if method == "none" else len(self.df)), df))
        if method == "tukey":
            return StudentizedRange(self.means, min(df, _KNOWN_VARIANCE_DF)).quantile(level) / math.sqrt(2)
        low = 0 if self.sides == 2 else -1e4
        return bracketed_root(lambda q: self._tail(method, np.array([q]), df).item() - 1 + level, low, 1e4, 1e-9)


def described(method: str, families: Sequence[Family], counted: str, is_ragged: bool) -> str:
    """Such as "holm method for 3 tests". The families count as varying if they are ragged."""
    if method == "tukey":
        sizes = {round(family.means, 2) for family in families}
        same, varying = "for comparing a family of {:g} estimates", "for varying family sizes"
    elif method == "scheffe":
        sizes, same, varying = {family.rank for family in families}, "with rank {}", "with varying rank"
    else:
        sizes = {len(family.df) for family in families}
        same, varying = f"for {{}} {counted}", f"for varying numbers of {counted}"
    return f"{method} method {same.format(*sizes) if len(sizes) == 1 and not is_ragged else varying}"
