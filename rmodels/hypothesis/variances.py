"""Tests of equal variances for normal data, and Welch's (1951) test of means that does without them."""

import numpy as np
from scipy import special

from rmodels.core.arguments import check_level, check_number
from rmodels.core.boundary import records_call
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, VectorLike
from rmodels.describing.samples import sample
from rmodels.errors import ArgumentError, DataError, FormulaError
from rmodels.formulas.frame import build_frame
from rmodels.hypothesis import inputs
from rmodels.hypothesis.groups import grouped, grouped_input
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.language.deparser import deparse
from rmodels.language.formula import Formula
from rmodels.numerics import Floats, Integers
from rmodels.printing.numbers import undefined
from rmodels.values.kinds import to_factor
from rmodels.values.operators import crossed


def _moments(values: Floats, codes: Integers, sizes: Integers) -> tuple[Floats, Floats, float]:
    """Each group's mean and variance, and the pooled variance."""
    if sizes.min() < 2:
        raise DataError("not enough observations: there must be at least 2 observations in each group")
    means = np.bincount(codes, values) / sizes
    squares = np.bincount(codes, np.square(values - means[codes]))
    return means, squares / (sizes - 1), squares.sum() / (sizes - 1).sum()


@records_call
def oneway_test(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    var_equal: bool = False,
) -> HypothesisTest:
    """Test that groups have one mean, though their variances may differ (R's `oneway.test`).

    Args:
        formula: It is "y ~ group". With several factors, each combination is a group.
        data: This table holds the variables.
        subset: It chooses the rows: give a condition as R text, or a vector.
        na_action: It says what to do with incomplete rows. They are dropped by default.
        var_equal: True gives the F test of the analysis of variance, and False gives Welch's.

    >>> rprint(oneway_test("count ~ spray", data=data("InsectSprays")).p_value)
    [1] 7.999379e-12
    """
    frame = build_frame(formula, data, subset, na_action=na_action)
    response, *factors = frame.values.values()
    if frame.terms.response is None or not factors:
        raise FormulaError("'formula' should be of the form response ~ group")
    values, codes, sizes = grouped(sample(response), crossed([to_factor(each) for each in factors], ":"))
    (means, variances, pooled), count = _moments(values, codes, sizes), len(sizes)
    weights = sizes / (pooled if var_equal else variances)
    shares = weights / weights.sum()
    statistic, df = weights @ np.square(means - shares @ means) / (count - 1), len(values) - count
    if not var_equal:
        unevenness = np.sum(np.square(1 - shares) / (sizes - 1)) / (count**2 - 1)
        statistic, df = statistic / (1 + 2 * (count - 2) * unevenness), undefined(1 / (3 * unevenness))
    return HypothesisTest(
        method="One-way analysis of means" + ("" if var_equal else " (not assuming equal variances)"),
        data_name=f"{inputs.variable_names(frame)[0]} and {deparse(frame.terms.formula.predictors)}",
        statistics={"F": undefined(statistic)},
        parameters={"num df": count - 1, "denom df": df},
        p_value=undefined(special.fdtrc(count - 1, df, statistic)),
    )


@records_call
def bartlett_test(
    call: Call,
    /,
    x: MatrixLike | Formula | None = None,
    g: MatrixLike | None = None,
    *,
    formula: FormulaLike | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
) -> HypothesisTest:
    """Test that normal groups have one variance (R's `bartlett.test`).

    Args:
        x: Give the values, a list of samples, or a formula such as "y ~ group".
        g: It holds the group of each value.
        formula: The formula may go by this name in place of `x`.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        na_action: It says what to do with a formula's incomplete rows. They are dropped by default.

    >>> bartlett_test("count ~ spray", data=data("InsectSprays")).statistic
    Bartlett's K-squared
                25.95983
    """
    name, (values, codes, sizes) = grouped_input(call, inputs.first_argument(x, formula), g, data, subset, na_action)
    (_, variances, pooled), each, df = _moments(values, codes, sizes), sizes - 1, len(sizes) - 1
    correction = 1 + (np.sum(1 / each) - 1 / each.sum()) / (3 * df)
    statistic = undefined((each.sum() * np.log(pooled) - each @ np.log(variances)) / correction)
    return HypothesisTest(
        method="Bartlett test of homogeneity of variances",
        data_name=name,
        statistics={"Bartlett's K-squared": statistic},
        parameters={"df": df},
        p_value=undefined(special.chdtrc(df, max(statistic, 0))),
    )


@records_call
def var_test(
    call: Call,
    /,
    x: VectorLike | FormulaLike | None = None,
    y: MatrixLike | FormulaLike | None = None,
    ratio: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    formula: FormulaLike | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
) -> HypothesisTest:
    """The F test of the ratio of two normal variances (R's `var.test`).

    Args:
        x: Give the first sample, a fit of `lm`, or a formula such as "y ~ group".
        y: This is the second sample or fit.
        ratio: This is the first variance over the second under the null hypothesis.
        alternative: It is "two.sided", "less" or "greater".
        conf_level: This is the level of the confidence interval.
        formula: The formula may go by this name in place of `x`.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        na_action: It says what to do with a formula's incomplete rows. They are dropped by default.

    >>> var_test([1, 2, 3, 4, 5], [1, 5, 9]).estimate
    ratio of variances
               0.15625
    """
    alternative, level = inputs.check_alternative(alternative), check_level(conf_level, "conf_level")
    ratio, x = check_number(ratio, "ratio", above=0), inputs.first_argument(x, formula)
    if all(hasattr(type(fit), "dispersion") and not hasattr(fit, "family") for fit in (x, y)):
        name = f"{call.text_of('x')} and {call.text_of('y')}"
        spreads = [(getattr(fit, "dispersion"), getattr(fit, "df_residual")) for fit in (x, y)]  # noqa: B009
    else:
        first, second, name, _ = inputs.samples(call, x, y, False, data, subset, na_action)
        if second is None:
            raise ArgumentError('var_test() compares two samples: give "y", or a formula such as "y ~ group"')
        spreads = [_spread(first, "x"), _spread(second, "y")]
    (above, m), (below, n) = spreads
    estimate = undefined(np.divide(above, below))
    statistic = estimate / ratio

    def limit(side: int, tail: float) -> float:
        return estimate * special.fdtri(n, m, tail) if side < 0 else estimate / special.fdtri(m, n, tail)

    low, high = inputs.limits(alternative, level, limit)
    return HypothesisTest(
        method="F test to compare two variances",
        data_name=name,
        statistics={"F": statistic},
        parameters={"num df": m, "denom df": n},
        p_value=inputs.p_value(alternative, special.fdtr(m, n, statistic), special.fdtrc(m, n, statistic)),
        alternative=alternative,
        null_values={"ratio of variances": ratio},
        estimates={"ratio of variances": estimate},
        limits=(max(low, 0), high),
        conf_level=level,
    )


def _spread(values: Floats, name: str) -> tuple[float, int]:
    """The variance of the finite values, and its degrees of freedom."""
    values = values[np.isfinite(values)]
    if len(values) < 2:
        raise DataError(f"not enough '{name}' observations: it has {len(values)} that are finite")
    return values.var(ddof=1), len(values) - 1
