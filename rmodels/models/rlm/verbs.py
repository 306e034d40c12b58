"""The summary of a robust fit, and its other verbs."""

import math
from typing import Any

import numpy as np

from rmodels import generics
from rmodels.core.arguments import choose
from rmodels.errors import warn
from rmodels.inference.coefficients import correlation_of
from rmodels.inference.prediction import linear_prediction
from rmodels.language.call import Call
from rmodels.models.rlm.fit import RobustModel
from rmodels.models.rlm.m_estimation import standard_deviation
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import quantiles
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector
from rmodels.printing.layout import matrix_text, named_vector_text
from rmodels.printing.numbers import format_number, format_numbers, round_decimals, round_significant, undefined
from rmodels.printing.result import Result
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells

_COLUMNS = ("Value", "Std. Error", "t value")


class RobustSummary(Result):
    """The result of `summary` on an `rlm` fit."""

    fit: RobustModel
    call: Call
    sigma: float
    stddev: float
    unscaled: Floats
    shows_correlation: bool

    r_fields = ("call", "residuals", "coefficients", "sigma", "stddev", "df", "cov_unscaled", "correlation")

    @property
    def values(self) -> Floats:
        estimates, errors = self.fit.estimate.coefficients, self.stddev * np.sqrt(self.unscaled.diagonal())
        with np.errstate(all="ignore"):
            return undefined(np.column_stack((estimates, errors, estimates / errors)))

    @property
    def coefficients(self) -> Matrix:
        return Matrix(self.values, index=self.fit.design.names, columns=list(_COLUMNS))

    @property
    def residuals(self) -> NamedVector:
        return self.fit.wresid

    @property
    def df(self) -> Array:
        return np.array([self.fit.rank, self.fit.sample.counts.sum() - self.fit.rank, self.fit.rank]).view(Array)

    @property
    def cov_unscaled(self) -> Matrix:
        return Matrix(self.unscaled, index=self.fit.design.names, columns=self.fit.design.names, copy=True)

    @property
    def correlation(self) -> Matrix:
        return Matrix(correlation_of(self.unscaled), index=self.fit.design.names, columns=self.fit.design.names)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        cells, count = _rounded(self.values.T, digits or fewer_digits()), self.fit.rank
        return Cells(self.fit.design.names, _COLUMNS, [cells[at : at + count] for at in range(0, 3 * count, count)])

    def r_text(self, digits: int | None = None) -> str:
        digits, df, note = digits or fewer_digits(), self.df[1], self.fit.frame.deleted_note
        if df > 5:
            five = format_numbers(quantiles(self.fit.estimate.residuals), digits)
            residuals = named_vector_text(("Min", "1Q", "Median", "3Q", "Max"), five)
        else:
            residuals = self.residuals.r_text(digits)
        return (
            f"\nCall: {self.fit.call_text}\n"
            + (f"Residuals:\n{residuals}" if df > 0 else "")
            + f"\nCoefficients:\n{matrix_text(*self.cells(digits)[:3], right=False)}\n"
            f"Residual standard error: {format_number(round_significant(self.sigma, digits))} "
            f"on {format_number(df)} degrees of freedom\n"
            + (note and f"  ({note})\n")
            + (self._correlation_text(digits) if self.shows_correlation and self.fit.rank > 1 else "")
        )

    def _correlation_text(self, digits: int) -> str:
        names, size = self.fit.design.names, self.fit.rank
        cells = iter(_rounded(correlation_of(self.unscaled)[np.triu_indices(size, 1)], digits))
        columns = [[next(cells) if row > column else "" for row in range(1, size)] for column in range(size - 1)]
        return "\nCorrelation of Coefficients:\n" + matrix_text(names[1:], names[:-1], columns, right=False)


def _rounded(values: Floats, decimals: int) -> list[str]:
    return format_numbers([round_decimals(value, decimals) for value in values.ravel().tolist()])


@generics.summary.register(RobustModel)
def summarize(fit: RobustModel, method: str = "XtX", correlation: bool = False) -> RobustSummary:
    solution = fit.least_squares
    if choose(method, ("XtX", "XtWX"), "method") == "XtWX":
        down_weights = fit.psi(fit.estimate.residuals / fit.s)
        solution = fit.sample.solve(down_weights / np.average(down_weights, weights=fit.frame.weights))
    return RobustSummary(
        fit=fit,
        call=fit.call,
        sigma=fit.s,
        stddev=standard_deviation(fit.sample, fit.estimate, fit.psi),
        unscaled=solution.unscaled_covariance(),
        shows_correlation=correlation,
    )


@generics.vcov.register(RobustModel)
def _covariance(fit: RobustModel, method: str = "XtX") -> Matrix:
    summary = summarize(fit, method)
    return Matrix(summary.cov_unscaled.mul(summary.stddev**2))


@generics.fitted.register(RobustModel)
def _fitted(fit: RobustModel) -> NamedVector | Matrix:
    return fit.frame.padded(fit.fitted_array)


@generics.residuals.register(RobustModel)
def _residuals(fit: RobustModel, type: str = "working") -> NamedVector | Matrix:
    is_weighted = choose(type, ("working", "response", "deviance", "pearson"), "type") in ("deviance", "pearson")
    return fit.frame.padded(fit.residual_array * np.sqrt(fit.weights) if is_weighted else fit.residual_array)


@generics.nobs.register(RobustModel)
def _rows_used(fit: RobustModel) -> int:
    return fit.nobs


@generics.deviance.register(RobustModel)
def _deviance(fit: RobustModel) -> float:
    return float(fit.weights @ np.square(fit.residual_array))


@generics.sigma.register(RobustModel)
def _sigma(fit: RobustModel) -> float:
    return undefined(math.sqrt(np.divide(_deviance(fit), fit.nobs - fit.rank)))


@generics.predict.register(RobustModel)
def _predict(
    fit: RobustModel, newdata: Any = None, se_fit: bool = False, interval: str = "none", level: float = 0.95
) -> Any:
    """As in R, the robust scale stands for a known sigma in the formulas of least squares."""
    interval = choose(interval, ("none", "confidence", "prediction"), "interval")
    frame = fit.frame if newdata is None else fit.frame.for_new_data(newdata)
    found = linear_prediction(fit, frame, se_fit or interval != "none", fit.estimates.replace(scale=fit.s**2))
    predictions = found.labelled()
    if interval == "prediction" and newdata is not None:
        warn("Assuming constant prediction variance even though model fit is weighted")
    if interval != "none":
        noise = fit.s**2 / (fit.weights if newdata is None else 1.0) if interval == "prediction" else 0.0
        predictions = found.with_limits(found.limits(math.inf, level, noise))
    if not se_fit:
        return predictions
    errors = found.labelled_errors(1 not in (len(frame), fit.rank))
    return NamedList({"fit": predictions, "se.fit": errors, "df": math.inf, "residual.scale": fit.s})
