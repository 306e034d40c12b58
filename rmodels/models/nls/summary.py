"""The summary of a nonlinear model, and its text."""

from typing import TYPE_CHECKING

import numpy as np

from rmodels.inference.coefficients import RegressionSummary
from rmodels.language.formula import Formula
from rmodels.printing.containers import Array, NamedList
from rmodels.printing.numbers import format_number, round_significant
from rmodels.printing.settings import fewer_digits

if TYPE_CHECKING:
    from rmodels.models.nls.fit import NonlinearModel


class NonlinearSummary(RegressionSummary):
    """The result of `summary` on an `nls` fit."""

    fit: "NonlinearModel"
    formula: Formula
    sigma: float
    convInfo: NamedList

    r_fields = (
        "formula", "residuals", "sigma", "df", "cov_unscaled", "correlation", "call", "convInfo", "coefficients",
        "parameters",
    )  # fmt: skip

    parameters = RegressionSummary.coefficients

    @property
    def residuals(self) -> Array:
        return self.fit.weighted_residuals.view(Array)

    @property
    def df(self) -> Array:
        return np.array([len(self.fit.names), self.fit.df_residual]).view(Array)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        digits, fit = digits or fewer_digits(), self.fit
        text = (
            f"\nFormula: {self.formula}\n\nParameters:\n{self.cells(digits, signif_stars).text()}\n"
            f"Residual standard error: {format_number(round_significant(self.sigma, digits))} "
            f"on {fit.df_residual} degrees of freedom\n"
        )
        text += self.correlation_text(digits).replace("Coefficients", "Parameter Estimates", 1)
        note = fit.frame.deleted_note
        return text + fit.convergence_text(digits) + (note and f"  ({note})\n") + "\n"
