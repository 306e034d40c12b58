"""Wilcoxon's signed rank and rank sum tests, with the intervals of Bauer (1972)."""

import math

import numpy as np
from scipy import special

from rmodels.core.arguments import check_level, check_number
from rmodels.core.boundary import records_call
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, VectorLike
from rmodels.describing.samples import midranks
from rmodels.errors import DataError, warn
from rmodels.hypothesis import inputs, rank_distributions
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.numerics import Floats
from rmodels.numerics.bracketed_root import bracketed_root
from rmodels.printing.numbers import round_significant

Estimate = tuple[float, tuple[float, float], float]
"""The location, its limits, and the level that they reach."""


class _Ranking:
    """The statistic, with its null mean and variance, after `shift` is taken from the first sample."""

    def __init__(self, x: Floats, y: Floats | None, shift: float, digits: float) -> None:
        x = x - shift
        x = x[x != 0] if y is None else x
        values = np.abs(x) if y is None else np.concatenate((x, y))
        if math.isfinite(digits):
            values = np.array([round_significant(value, int(digits)) for value in values.tolist()])
        ranks, ties = midranks(values)
        m, total, tied = len(x), len(values), ties @ (ties * ties - 1)
        self.size, self.has_ties = m, bool(tied)
        if y is None:
            self.statistic, self.mean = float(ranks[x > 0].sum()), m * (m + 1) / 4
            self.variance = m * (m + 1) * (2 * m + 1) / 24 - tied / 48
        else:
            self.statistic, self.mean = float(ranks[:m].sum()) - m * (m + 1) / 2, m * len(y) / 2
            self.variance = m * len(y) / 12 * (total + 1 - tied / (total * (total - 1)))

    def z(self, alternative: str, correct: bool) -> float:
        excess = self.statistic - self.mean
        towards = {"two.sided": np.sign(excess), "greater": 1, "less": -1}[alternative]
        return float((excess - 0.5 * correct * towards) / np.sqrt(self.variance))


@records_call
def wilcox_test(
    call: Call,
    /,
    x: VectorLike | Formula | None = None,
    y: MatrixLike | None = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    conf_int: bool = False,
    conf_level: float = 0.95,
    tol_root: float = 1e-4,
    digits_rank: float = math.inf,
    *,
    formula: FormulaLike | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
) -> HypothesisTest:
    """The signed rank test of one sample or of pairs, or the Mann-Whitney test of two (R's `wilcox.test`).

    Args:
        x: Give the first sample, or a formula such as "y ~ group".
        y: This is the second sample.
        alternative: It is "two.sided", "less" or "greater".
        mu: This is the location, or the shift, under the null hypothesis.
        paired: True tests the differences between `x` and `y`.
        exact: It says whether the p-value is exact. By default it is, for samples under 50 without ties.
        correct: True corrects an approximate p-value for continuity.
        conf_int: True adds an estimate of the location, with its interval.
        conf_level: This is the level of the confidence interval.
        tol_root: This is the tolerance of the search for an approximate interval.
        digits_rank: Values are rounded to this many significant digits before they are ranked.
        formula: The formula may go by this name in place of `x`.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        na_action: It says what to do with a formula's incomplete rows. They are dropped by default.

    >>> rprint(wilcox_test([1.1, 2.2, 3.3], [4.4, 5.5, 6.6]).p_value)
    [1] 0.1
    """
    alternative, mu = inputs.check_alternative(alternative), check_number(mu, "mu")
    level = check_level(conf_level, "conf_level")
    x, y, name, _ = inputs.samples(call, inputs.first_argument(x, formula), y, paired, data, subset, na_action)
    if not len(x) or (y is not None and not len(y)):
        raise DataError("not enough 'y' observations" if len(x) else "not enough (non-missing) 'x' observations")
    digits_rank = digits_rank if digits_rank == math.inf else check_number(digits_rank, "digits_rank")
    ranking = _Ranking(x, y, mu, digits_rank)
    wants_exact = max(ranking.size, 0 if y is None else len(y)) < 50 if exact is None else bool(exact)
    obstacles = [name for name, seen in (("ties", ranking.has_ties), ("zeroes", ranking.size < len(x))) if seen]
    # Taking mu away and adding it back changes last bits, as in R, and they decide ties within the search.
    x, found = x[x != mu] - mu + mu if y is None else x, None
    if wants_exact and not obstacles:
        chances = rank_distributions.signed_rank(len(x)) if y is None else rank_distributions.rank_sum(len(x), len(y))
        tails, ending = rank_distributions.tails(chances, ranking.statistic), "exact test"
        if conf_int:
            found = _exact_estimate(x, y, chances, alternative, level)
    else:
        z = ranking.z(alternative, correct)
        tails, ending = (special.ndtr(z), special.ndtr(-z)), "test with continuity correction" if correct else "test"
        if conf_int:
            found = _normal_estimate(x, y, alternative, level, correct, tol_root, digits_rank)
        for obstacle in obstacles if wants_exact else ():
            warn(f"cannot compute exact p-value with {obstacle}")
            if conf_int:
                warn(f"cannot compute exact confidence interval{'' if y is None else 's'} with {obstacle}")
    return HypothesisTest(
        method=f"Wilcoxon {'signed rank' if y is None else 'rank sum'} {ending}",
        data_name=name,
        statistics={"V" if y is None else "W": ranking.statistic},
        p_value=inputs.p_value(alternative, *tails),
        alternative=alternative,
        null_values={"location" if y is None and not paired else "location shift": mu},
        estimates={"(pseudo)median" if y is None else "difference in location": found[0]} if found else {},
        limits=found and found[1],
        conf_level=found[2] if found else level,
    )


def _exact_estimate(x: Floats, y: Floats | None, chances: Floats, alternative: str, level: float) -> Estimate:
    """From the ordered means of pairs, or differences between the samples."""
    shifts = np.sort((x[:, None] + x)[np.triu_indices(len(x))] / 2 if y is None else (x[:, None] - y).ravel())
    sides, cumulative = 1 + (alternative == "two.sided"), chances.cumsum()
    depth = max(1, int(np.searchsorted(cumulative, (1 - level) / sides - 1e-14)))
    limits = inputs.limits(alternative, level, lambda side, _: shifts.item(depth - 1 if side < 0 else -depth))
    left_out = sides * cumulative.item(depth - 1)
    if left_out - (1 - level) > (1 - level) / 2:
        warn(f"{'requested' if y is None else 'Requested'} conf.level not achievable")
        level = 1 - (round_significant(left_out, 2) if y is None else left_out)
    return float(np.median(shifts)), limits, level


def _normal_estimate(
    x: Floats, y: Floats | None, alternative: str, level: float, correct: bool, tolerance: float, digits: float
) -> Estimate:
    """The shifts at which the statistic crosses its critical values."""

    def z(shift: float, correct: bool = correct) -> float:
        return _Ranking(x, y, shift, digits).z(alternative, correct)

    if not len(x):
        raise DataError("cannot compute confidence interval when all observations are zero or tied")
    low, high = (x.min(), x.max()) if y is None else (x.min() - y.max(), x.max() - y.min())
    if not 0 < high - low < math.inf:
        raise DataError("cannot compute confidence interval when all observations are tied, or one is infinite")
    at_low, at_high = z(low), z(high)

    def limit(side: int, tail: float) -> float:
        critical = side * special.ndtri(tail)
        if at_low <= critical or at_high >= critical:
            return low if at_low <= critical else high
        return bracketed_root(lambda shift: z(shift) - critical, low, high, tolerance)

    alpha = 1 - level
    if y is None:  # a small sample cannot reach a high level
        reach = {"two.sided": min(at_low, -at_high), "greater": at_low, "less": -at_high}[alternative]
        sides = 1 if alternative == "greater" else 2  # R is this cautious for "less" too
        while alpha < 1 and -special.ndtri(alpha / sides) > reach:
            alpha *= 2
        if alpha > 1 - level:
            warn("requested conf.level not achievable")
            level = 1 - min(1, alpha)
    limits = inputs.limits(alternative, level, limit if alpha < 1 else lambda *_: float(np.median(x)))
    return bracketed_root(lambda shift: z(shift, False), low, high, tolerance), limits, level
