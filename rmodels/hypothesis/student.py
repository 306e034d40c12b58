"""Student's and Welch's t tests."""

import math
import sys

from scipy import special

from rmodels.core.arguments import check_level, check_number
from rmodels.core.boundary import records_call
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, VectorLike
from rmodels.errors import DataError
from rmodels.hypothesis import inputs
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.numerics import Floats
from rmodels.values.statistics import trimmed_mean


class StudentTest(HypothesisTest):
    """The result of `t_test`."""

    stderr: float


@records_call
def t_test(
    call: Call,
    /,
    x: VectorLike | Formula | None = None,
    y: MatrixLike | None = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    formula: FormulaLike | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
) -> StudentTest:
    """Test one mean, or the difference of two, given vectors or a formula `"y ~ group"` (R's `t.test`).

    Args:
        x: Give the first sample, or the formula.
        y: This is the second sample.
        alternative: It is "two.sided", "less" or "greater".
        mu: This is the mean, or the difference, under the null hypothesis.
        paired: True tests the differences between `x` and `y`.
        var_equal: True pools the two variances, and False gives Welch's test.
        conf_level: This is the level of the confidence interval.
        formula: The formula may go by this name in place of `x`.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        na_action: It says what to do with a formula's incomplete rows. They are dropped by default.

    >>> t_test("extra ~ group", data=data("sleep")).statistic
            t
    -1.860813
    """
    alternative, mu = inputs.check_alternative(alternative), check_number(mu, "mu")
    level = check_level(conf_level, "conf_level")
    x = inputs.first_argument(x, formula)
    first, second, name, groups = inputs.samples(call, x, y, paired, data, subset, na_action)
    pooled = var_equal and second is not None
    centre, squares = _moments(first, "x", 1 if pooled else 2)
    if second is None:
        method, tested = ("Paired", "mean difference") if paired else ("One Sample", "mean")
        estimates, difference = {tested if paired else "mean of x": centre}, centre
        df: float = len(first) - 1
        variance = squares / df / len(first)
    else:
        other_centre, other_squares = _moments(second, "y", 1 if pooled else 2)
        method, difference = " Two Sample" if pooled else "Welch Two Sample", centre - other_centre
        tested = "difference in means" + (" between group {} and group {}".format(*groups) if groups else "")
        labels = [f"mean in group {group}" for group in groups] or ["mean of x", "mean of y"]
        estimates = dict(zip(labels, (centre, other_centre)))
        m, n = len(first), len(second)
        if m + n < 3:
            raise DataError("not enough observations: a pooled variance needs three")
        if pooled:
            variance, df = (squares + other_squares) / (m + n - 2) * (1 / m + 1 / n), m + n - 2
        else:
            own = squares / (m - 1) / m
            variance = own + other_squares / (n - 1) / n
            df = float(1 / ((own / variance) ** 2 / (m - 1) + (1 - own / variance) ** 2 / (n - 1)))
    error = math.sqrt(variance)
    if error <= 10 * sys.float_info.epsilon * max(map(abs, estimates.values())):
        raise DataError("data are essentially constant")
    t = (difference - mu) / error
    return StudentTest(
        method=f"{method} t-test",
        data_name=name,
        statistics={"t": t},
        parameters={"df": df},
        p_value=inputs.p_value(alternative, special.stdtr(df, t), special.stdtr(df, -t)),
        alternative=alternative,
        null_values={tested: mu},
        estimates=estimates,
        limits=inputs.limits(
            alternative, level, lambda side, tail: mu + (t - side * special.stdtrit(df, tail)) * error
        ),
        conf_level=level,
        stderr=error,
    )


def _moments(values: Floats, name: str, fewest: int) -> tuple[float, float]:
    """The mean, and the sum of squares about it."""
    if len(values) < fewest:
        raise DataError(f"not enough '{name}' observations: it has {len(values)} that are not missing")
    centre = trimmed_mean(values)
    if not math.isfinite(centre):
        raise DataError(f"'{name}' holds an infinite value")
    deviations = values - centre
    return centre, deviations.dot(deviations)
