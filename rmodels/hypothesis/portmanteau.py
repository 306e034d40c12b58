"""Tests of a series' first autocorrelations together."""

import numpy as np
from scipy import special

from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import records_call
from rmodels.core.types import VectorLike
from rmodels.describing.autocorrelation import correlations, one_series
from rmodels.errors import ArgumentError
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call


@records_call
def Box_test(call: Call, /, x: VectorLike, lag: int = 1, type: str = "Box-Pierce", fitdf: int = 0) -> HypothesisTest:
    """Test a series for independence, by Box and Pierce (1970) or Ljung and Box (1978) (R's `Box.test`).

    Args:
        x: This is the series, such as a fit's residuals.
        lag: The autocorrelations up to this lag are tested.
        type: It is "Box-Pierce" or "Ljung-Box".
        fitdf: This many degrees of freedom were used in fitting a model of the series.

    >>> Box_test(data("faithful")["waiting"], lag=10, type="Ljung", fitdf=2).parameter
    df
     8
    """
    values, lag = one_series(x), check_count(lag, "lag")
    is_plain = choose(type, ("Box-Pierce", "Ljung-Box"), "type") == "Box-Pierce"
    if not check_count(fitdf, "fitdf", 0) <= lag < len(values):
        raise ArgumentError(f"'lag' must be at least 'fitdf', and less than the length of the series, {len(values)}")
    count, squares = np.count_nonzero(~np.isnan(values)), correlations(values, lag)[1:] ** 2
    statistic = float(count * (squares if is_plain else squares * (count + 2) / (count - np.arange(1, lag + 1))).sum())
    return HypothesisTest(
        method="Box-Pierce test" if is_plain else "Box-Ljung test",
        data_name=call.text_of("x"),
        statistics={"X-squared": statistic},
        parameters={"df": lag - fitdf},
        p_value=float(special.chdtrc(lag - fitdf, statistic)),
    )
