"""Durbin and Watson's statistic at several lags, with bootstrapped p-values (Fox 2016, chapter 16)."""

import numpy as np

from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import public
from rmodels.core.types import VectorLike
from rmodels.core.verbs import call_verb
from rmodels.distributions.stream import SHARED
from rmodels.errors import ArgumentError, DataError
from rmodels.inference.regression import HasWorkingRegression, Regression
from rmodels.inference.transformations import numbers_in
from rmodels.numerics import Floats
from rmodels.printing.containers import Array
from rmodels.printing.numbers import format_numbers
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells

_MOST_CELLS_AT_ONCE = 1_000_000
_SIGNS = {"two.sided": "!=", "positive": ">", "negative": "<"}


class SerialCorrelation(Result):
    """The result of `durbinWatsonTest`: for each lag, the autocorrelation `r`, the statistic `dw` and its `p`."""

    r: Array
    dw: Array
    p: Array | None
    alternative: str | None

    def cells(self, digits: int | None = None) -> Cells:
        columns = {"lag": np.arange(len(self.r)) + 1.0, "Autocorrelation": self.r, "D-W Statistic": self.dw}
        columns |= {} if self.p is None else {"p-value": self.p}
        cells = [format_numbers(values.tolist(), digits) for values in columns.values()]
        return Cells([""] * len(self.r), list(columns), cells)

    def r_text(self, digits: int | None = None) -> str:
        sign = "" if self.alternative is None else f" {_SIGNS[self.alternative]} "
        claim = f" Alternative hypothesis: rho{'[lag]' * (len(self.r) > 1)}{sign}0\n"
        return self.cells(digits).text() + claim


def _statistics(series: Floats, lags: range) -> Floats:
    """For each lag, the statistic of each series along the last axis."""
    squares = [np.square(series[..., lag:] - series[..., :-lag]).sum(axis=-1) for lag in lags]
    return np.array(squares) / np.square(series).sum(axis=-1)


def _simulated(model: Regression, residuals: Floats, lags: range, reps: int, method: str) -> Floats:
    """The statistics of unweighted refits to the fitted values plus independent errors."""
    basis = np.linalg.qr(model.rows.dense()[:, model.solution.kept])[0]
    fitted, count = np.asarray(call_verb("get_fitted", model.fit)), len(residuals)
    at_once, found = max(1, _MOST_CELLS_AT_ONCE // count), []
    for done in range(0, reps, at_once):
        size = min(at_once, reps - done) * count
        if method == "resample":
            errors = residuals[SHARED.sample(count, size, True)]
        else:
            errors = SHARED.normal(size) * np.sqrt(model.dispersion)
        responses = errors.reshape(-1, count) + fitted
        found.append(_statistics(responses - responses @ basis @ basis.T, lags))
    return np.hstack(found)


@public
def durbinWatsonTest(
    model: HasWorkingRegression | VectorLike,
    max_lag: int = 1,
    simulate: bool = True,
    reps: int = 1000,
    method: str = "resample",
    alternative: str = "two.sided",
) -> SerialCorrelation | Array:
    """Test the residuals for autocorrelation at each lag (car's `durbinWatsonTest`).

    Args:
        model: An lm or glm. A vector of residuals gives only the statistics.
        max_lag: The longest lag.
        simulate: Whether to find p-values. After `set_seed` they are R's.
        reps: The number of simulations.
        method: The simulated errors "resample" the residuals, or are "normal".
        alternative: "two.sided", "positive" or "negative". With several lags the test is two-sided, as in R.

    >>> durbinWatsonTest(lm("dist ~ speed", data=data("cars")), simulate=False).dw
    [1] 1.676225
    """
    method = choose(method, ("resample", "normal"), "method")
    lags = range(1, check_count(max_lag, "max_lag") + 1)
    alternative = choose(alternative, tuple(_SIGNS), "alternative") if max_lag == 1 else "two.sided"
    regression = Regression.of(model, "durbinWatsonTest") if isinstance(model, Result) else None
    residuals = numbers_in(call_verb("get_residuals", model) if regression else model, "model")  # type: ignore[arg-type]
    if np.isnan(residuals).any():
        raise DataError("residuals include missing values")
    if max_lag >= len(residuals):
        raise ArgumentError(f"'max_lag' must be below the number of residuals, which is {len(residuals)}")
    statistics = _statistics(residuals, lags).view(Array)
    if regression is None:
        return statistics
    correlations = np.array([residuals[lag:] @ residuals[:-lag] for lag in lags]) / (residuals @ residuals)
    result = SerialCorrelation(r=correlations.view(Array), dw=statistics, p=None, alternative=None)
    if not simulate:
        return result
    simulated = _simulated(regression, residuals, lags, check_count(reps, "reps"), method)
    above = np.mean(simulated > statistics[:, None], axis=1)
    p_values = {"two.sided": 2 * np.minimum(above, 1 - above), "positive": 1 - above, "negative": above}[alternative]
    return result.replace(p=p_values.view(Array), alternative=alternative)
