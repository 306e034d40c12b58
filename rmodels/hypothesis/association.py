"""Tests of correlation."""

import math

import numpy as np
from scipy import special

from rmodels.core.arguments import check_level, choose
from rmodels.core.boundary import records_call
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, VectorLike
from rmodels.describing.correlation import METHODS, cor
from rmodels.describing.samples import midranks, sample
from rmodels.errors import ArgumentError, DataError, FormulaError, warn
from rmodels.hypothesis import inputs, rank_distributions
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.numerics import Floats

_TITLES = {
    "pearson": ("Pearson's product-moment correlation", "cor", "correlation"),
    "kendall": ("Kendall's rank correlation tau", "tau", "tau"),
    "spearman": ("Spearman's rank correlation rho", "rho", "rho"),
}
Finding = tuple[dict[str, float], tuple[float, float]]
"""The statistic under its name, and its two tails."""


@records_call
def cor_test(
    call: Call,
    /,
    x: VectorLike | Formula | None = None,
    y: MatrixLike | None = None,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    formula: FormulaLike | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
) -> HypothesisTest:
    """Test the correlation of two vectors, or of those in a formula `"~ x + y"` (R's `cor.test`).

    Args:
        x: Give the first vector, or the formula.
        y: This is the second vector.
        alternative: It is "two.sided", "less" or "greater".
        method: It is "pearson", "kendall" or "spearman".
        exact: It says whether a rank test's p-value is exact. By default it is, for small samples without ties.
        conf_level: This is the level of the confidence interval.
        continuity: True corrects a rank test's approximate p-value for continuity.
        formula: The formula may go by this name in place of `x`.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        na_action: It says what to do with a formula's incomplete rows. They are dropped by default.

    >>> cor_test("~ speed + dist", data=data("cars")).estimate
          cor
    0.8068949
    """
    alternative, method = inputs.check_alternative(alternative), choose(method, METHODS, "method")
    level = check_level(conf_level, "conf_level")
    x = inputs.first_argument(x, formula)
    if (frame := inputs.formula_frame(x, y, data, subset, na_action)) is not None:
        if frame.terms.response is not None or len(frame.values) != 2:
            raise FormulaError("'formula' missing or invalid: write \"~ x + y\"")
        given, names = list[object](frame.values.values()), inputs.variable_names(frame)
    elif y is None:
        raise ArgumentError('argument "y" is missing, with no default')
    else:
        given, names = [x, y], [call.text_of("x"), call.text_of("y")]
    x, y = inputs.complete_pairs(sample(given[0]), sample(given[1], "y"))
    n = len(x)
    if n < (3 if method == "pearson" else 2):
        raise DataError(f"not enough finite observations: there are {n} complete pairs")
    r, limits = cor(x, y, method=method), None
    if method == "pearson":
        t = _t_statistic(r, n)
        statistics, tails = {"t": t}, (special.stdtr(n - 2, t), special.stdtr(n - 2, -t))
        if n > 3:  # Fisher's z
            z = inputs.limits(
                alternative, level, lambda side, tail: np.arctanh(r) - side * special.ndtri(tail) / math.sqrt(n - 3)
            )
            limits = math.tanh(z[0]), math.tanh(z[1])
    elif math.isnan(r):
        statistics, tails = {"T" if method == "kendall" else "S": r}, (r, r)
    else:
        ties = midranks(x)[1], midranks(y)[1]
        is_exact = (method == "spearman" or n < 50) if exact is None else exact
        if is_exact and min(map(len, ties)) < n and (method == "kendall" or n <= 1290):
            warn("Cannot compute exact p-value with ties")
            is_exact = False
        if method == "kendall":
            statistics, tails = _kendall(r, n, ties, is_exact, continuity)
        else:
            statistics, tails = _spearman(r, n, is_exact and n <= 1290, continuity)
    title, estimate, tested = _TITLES[method]
    return HypothesisTest(
        method=title,
        data_name=" and ".join(names),
        statistics=statistics,
        parameters={"df": n - 2} if method == "pearson" else {},
        p_value=inputs.p_value(alternative, *tails),
        alternative=alternative,
        null_values={tested: 0.0},
        estimates={estimate: r},
        limits=limits,
        conf_level=level,
    )


def _t_statistic(r: float, n: int) -> float:
    return float(math.sqrt(n - 2) * r / np.sqrt(1 - r * r))


def _spearman(r: float, n: int, is_exact: bool, continuity: bool) -> Finding:
    expected = (n**3 - n) / 6
    s = expected * (1 - r)
    if is_exact:
        return {"S": s}, rank_distributions.spearman_tails(n, s)[::-1]
    t = _t_statistic(1 - s / (expected + continuity), n)
    return {"S": s}, (special.stdtr(n - 2, t), special.stdtr(n - 2, -t))


def _kendall(r: float, n: int, ties: tuple[Floats, Floats], is_exact: bool, continuity: bool) -> Finding:
    pairs = n * (n - 1)
    if is_exact:
        concordant = round((r + 1) * pairs / 4)
        return {"T": concordant}, rank_distributions.tails(rank_distributions.concordant_pairs(n), concordant)
    # The variance of the score under ties is from Kendall's Rank Correlation Methods.
    tied = np.array([t @ (t - 1) for t in ties])
    triples = np.array([(t * (t - 1)) @ (t - 2) for t in ties])
    score = round(r * math.sqrt((pairs - tied).prod()) / 2)
    variance = (pairs * (2 * n + 5) - (2 * triples + 9 * tied).sum()) / 18
    variance += tied.prod() / (2 * pairs) + triples.prod() / (9 * pairs * (n - 2))
    z = float((score - continuity * np.sign(score)) / np.sqrt(variance))
    return {"z": z}, (special.ndtr(z), special.ndtr(-z))
