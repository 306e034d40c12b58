"""The Shapiro-Wilk test, by Royston's approximations (Statistics and Computing 2, 1992, pages 117 to 119)."""

import math

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from rmodels.core.boundary import records_call
from rmodels.core.types import VectorLike
from rmodels.describing.samples import sample
from rmodels.errors import DataError
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.numerics import Floats

# Corrections to the last two coefficients, as polynomials in 1 / sqrt(n).
_END_CORRECTIONS = (
    (0.0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


def _coefficients(count: int) -> Floats:
    """The weights of the order statistics, which are antisymmetric and of unit length."""
    scores = special.ndtri((np.arange(1, count + 1) - 0.375) / (count + 0.25))
    scores /= np.linalg.norm(scores)
    if count == 3:
        return scores
    ends = 2 if count > 5 else 1
    last = scores[: -ends - 1 : -1] + [polyval(count**-0.5, each) for each in _END_CORRECTIONS[:ends]]
    middle = scores[ends:-ends]
    return np.concatenate((-last, middle * np.sqrt((1 - 2 * last @ last) / (middle @ middle)), last[::-1]))


def _p_value(statistic: float, count: int) -> float:
    if count == 3:
        return max(0.0, 6 / math.pi * (math.asin(math.sqrt(statistic)) - math.pi / 3))
    transformed = np.log1p(-statistic)
    if count <= 11:
        transformed = -np.log(-2.273 + 0.459 * count - transformed)
        mean = polyval(count, (0.5440, -0.39978, 0.025054, -0.0006714))
        log_deviation = polyval(count, (1.3822, -0.77857, 0.062767, -0.0020322))
    else:
        mean = polyval(math.log(count), (-1.5861, -0.31082, -0.083751, 0.0038915))
        log_deviation = polyval(math.log(count), (-0.4803, -0.082676, 0.0030302))
    return float(special.ndtr((mean - transformed) / math.exp(log_deviation)))


@records_call
def shapiro_test(call: Call, /, x: VectorLike) -> HypothesisTest:
    """Test whether 3 to 5000 numbers come from a normal distribution (R's `shapiro.test`).

    Args:
        x: This is the sample, from which missing values are dropped.

    >>> rprint(shapiro_test(resid(lm("dist ~ speed", data=data("cars")))).p_value)
    [1] 0.02152458
    """
    values = np.sort(sample(x, na_rm=True))
    if not 3 <= len(values) <= 5000:
        raise DataError(f"sample size must be between 3 and 5000, and is {len(values)}")
    if not np.isfinite(spread := values[-1] - values[0]):
        raise DataError("'x' has infinite values")
    if not spread:
        raise DataError("all 'x' values are identical")
    centred = (values - values.mean()) / spread
    statistic = min(1.0, float((_coefficients(len(values)) @ centred) ** 2 / (centred @ centred)))
    return HypothesisTest(
        method="Shapiro-Wilk normality test",
        data_name=call.text_of("x"),
        statistics={"W": statistic},
        p_value=_p_value(statistic, len(values)),
    )
