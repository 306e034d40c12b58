"""The summary of a robust fit."""

from typing import TYPE_CHECKING

import numpy as np

from rmodels.core.arguments import choose
from rmodels.inference.coefficients import correlation_of
from rmodels.language.call import Call
from rmodels.models.rlm.m_estimation import standard_deviation
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import quantiles
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.layout import matrix_text, named_vector_text
from rmodels.printing.numbers import format_number, format_numbers, round_decimals, round_significant, undefined
from rmodels.printing.result import Result
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells

if TYPE_CHECKING:
    from rmodels.models.rlm.fit import RobustModel

_COLUMNS = ("Value", "Std. Error", "t value")


class RobustSummary(Result):
    """The result of `summary` on an `rlm` fit."""

    fit: "RobustModel"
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


def summarize(fit: "RobustModel", method: str, correlation: bool) -> RobustSummary:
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
