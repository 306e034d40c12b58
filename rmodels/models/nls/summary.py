"""The summary of a nonlinear model, and its text."""

from typing import TYPE_CHECKING

import numpy as np

from rmodels.inference.coefficients import CoefficientTable, correlation_of, correlation_text
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.printing.containers import Array, Matrix, NamedList
from rmodels.printing.numbers import format_number, round_significant
from rmodels.printing.result import Result
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells

if TYPE_CHECKING:
    from rmodels.models.nls.fit import NonlinearModel


class NonlinearSummary(Result):
    """The result of `summary` on an `nls` fit."""

    fit: "NonlinearModel"
    table: CoefficientTable
    call: Call
    formula: Formula
    sigma: float
    shows_correlation: bool

    r_fields = (
        "formula", "residuals", "sigma", "df", "cov_unscaled", "correlation", "call", "convInfo", "coefficients",
        "parameters",
    )  # fmt: skip

    @property
    def coefficients(self) -> Matrix:
        return self.table.matrix()

    parameters = coefficients

    @property
    def residuals(self) -> Array:
        return self.fit.weighted_residuals.view(Array)

    @property
    def df(self) -> Array:
        return np.array([len(self.fit.names), self.fit.df_residual]).view(Array)

    @property
    def convInfo(self) -> NamedList:
        return self.fit.convInfo

    @property
    def cov_unscaled(self) -> Matrix:
        return Matrix(self.fit.solution.unscaled_covariance(), index=self.fit.names, columns=self.fit.names)

    @property
    def correlation(self) -> Matrix:
        values = correlation_of(self.fit.solution.unscaled_covariance())
        return Matrix(values, index=self.fit.names, columns=self.fit.names)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        return self.table.cells(digits or fewer_digits(), signif_stars)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        digits, fit = digits or fewer_digits(), self.fit
        text = (
            f"\nFormula: {self.formula}\n\nParameters:\n{self.cells(digits, signif_stars).text()}\n"
            f"Residual standard error: {format_number(round_significant(self.sigma, digits))} "
            f"on {fit.df_residual} degrees of freedom\n"
        )
        if self.shows_correlation:
            correlations = correlation_text(fit.names, self.correlation.to_numpy(), digits)
            text += correlations.replace("Coefficients", "Parameter Estimates", 1)
        note = fit.frame.deleted_note
        return text + fit.convergence_text(digits) + (note and f"  ({note})\n") + "\n"
