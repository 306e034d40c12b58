"""The summary of a generalized linear model, and its text."""

from typing import TYPE_CHECKING, ClassVar

from rmodels.core.arguments import check_number
from rmodels.errors import warn
from rmodels.inference.coefficients import RegressionSummary, five_numbers_text
from rmodels.models.glm.families import Family
from rmodels.printing.containers import Matrix, NamedList, NamedVector
from rmodels.printing.layout import named_vector_text
from rmodels.printing.numbers import format_number, format_numbers, zap_small
from rmodels.printing.settings import fewer_digits

if TYPE_CHECKING:
    from rmodels.models.glm.fit import GeneralizedModel


class GeneralizedSummary(RegressionSummary):
    """The result of `summary` on a `glm` fit."""

    fit: "GeneralizedModel"
    family: Family
    contrasts: NamedList | None
    dispersion: float
    deviance: float
    null_deviance: float
    aic: float
    df_residual: int
    df_null: int
    iter: int

    r_fields: ClassVar[tuple[str, ...]] = (
        "call", "terms", "family", "deviance", "aic", "contrasts", "df_residual", "null_deviance", "df_null", "iter",
        "deviance_resid", "coefficients", "aliased", "dispersion", "df", "cov_unscaled", "cov_scaled", "correlation",
    )  # fmt: skip

    @property
    def deviance_resid(self) -> NamedVector | Matrix:
        return self.fit.frame.padded(self.fit.residuals_of("deviance"))

    @property
    def cov_scaled(self) -> Matrix:
        return Matrix(self.cov_unscaled.mul(self.dispersion))

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None, show_residuals: bool = False) -> str:
        digits = digits or fewer_digits()
        null, residual = format_numbers((self.null_deviance, self.deviance), max(5, digits + 1))
        note, width = self.fit.frame.deleted_note, len(str(self.df_null))
        text = (
            f"\nCall:\n{self.call}\n\n"
            + (f"Deviance Residuals: \n{self._residuals_text(digits)}\n" if show_residuals else "")
            + f"{self.table.text(digits, signif_stars)}\n"
            f"(Dispersion parameter for {self.family.family} family taken to be {format_number(self.dispersion)})\n\n"
            f"    Null deviance: {null}  on {self.df_null}  degrees of freedom\n"
            f"Residual deviance: {residual}  on {self.df_residual:{width}}  degrees of freedom\n"
            + (note and f"  ({note})\n")
            + f"AIC: {format_number(self.aic, max(4, digits + 1))}\n\n"
            f"Number of Fisher Scoring iterations: {self.iter}\n"
        )
        return text + self.correlation_text(digits) + "\n"

    def _residuals_text(self, digits: int) -> str:
        if self.df_residual > 5:
            return five_numbers_text(self.fit.residuals_of("deviance"), digits, gap=2)
        residuals = self.deviance_resid
        return named_vector_text(residuals.row_names(), format_numbers(zap_small(residuals, digits + 1), digits), gap=2)


def chosen_dispersion(fit: "GeneralizedModel", given: float | None) -> float:
    """The dispersion that the user gave, or else the fit's."""
    if given is None:
        if fit.family.estimates_dispersion and fit.df_residual and fit.nobs < len(fit.frame):
            warn("observations with zero weight not used for calculating dispersion")
        return fit.dispersion
    return check_number(given, "dispersion", above=0)
