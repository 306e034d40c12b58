"""The summary of a linear model, and its text."""

import math
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from rmodels.core.boundary import public
from rmodels.errors import warn
from rmodels.inference.coefficients import CoefficientTable, RegressionSummary, five_numbers_text
from rmodels.language.formula import Formula
from rmodels.language.nodes import Apply, Name
from rmodels.printing.containers import Matrix, NamedList, NamedVector, named
from rmodels.printing.numbers import format_general, format_number, format_p_value, round_significant, undefined
from rmodels.printing.settings import fewer_digits

if TYPE_CHECKING:
    from rmodels.models.lm.fit import LinearModel, MultipleResponseModel


class LinearSummary(RegressionSummary):
    """The result of `summary` on an `lm` fit."""

    fit: "LinearModel"
    sigma: float
    r_squared: float
    adj_r_squared: float
    f_test: tuple[float, int, int] | None

    r_fields = (
        "call", "terms", "residuals", "coefficients", "aliased", "sigma", "df", "r_squared", "adj_r_squared",
        "fstatistic", "cov_unscaled", "correlation",
    )  # fmt: skip

    @property
    def residuals(self) -> NamedVector:
        return self.fit.frame.rows.vector(self.fit.weighted_residuals)

    @property
    def fstatistic(self) -> NamedVector | None:
        return None if self.f_test is None else named(np.array(self.f_test), ["value", "numdf", "dendf"])

    @public
    def vcov(self, complete: bool = True) -> Matrix:
        """The covariance matrix of the coefficients.

        Args:
            complete: Whether to keep the aliased ones, as rows and columns of NA.
        """
        return self.fit.vcov(complete)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        digits = digits or fewer_digits()
        fit, weights = self.fit, self.fit.frame.weights
        weighted = "Weighted " if weights is not None and np.ptp(weights) else ""
        spread = format_number(round_significant(self.sigma, digits))
        text = (
            f"\nCall:\n{self.call}\n\n{weighted}Residuals:\n{self._residuals_text(digits)}\n"
            f"{self.table.text(digits, signif_stars)}\n"
            f"Residual standard error: {spread} on {fit.df_residual} degrees of freedom\n"
        )
        if fit.frame.deleted:
            text += f"  ({fit.frame.deleted_note})\n"
        if self.f_test is not None:
            value, numerator, denominator = self.f_test
            p_value = format_p_value(special.fdtrc(numerator, denominator, value), digits)
            text += (
                f"Multiple R-squared:  {format_general(self.r_squared, digits)},"
                f"\tAdjusted R-squared:  {format_general(self.adj_r_squared, digits)} \n"
                f"F-statistic: {format_general(value, digits)} on {numerator} and "
                f"{format_number(denominator)} DF,  p-value: {p_value}\n"
            )
        return text + self.correlation_text(digits) + "\n"

    def _residuals_text(self, digits: int) -> str:
        if self.fit.df_residual > 5:
            return five_numbers_text(self.fit.weighted_residuals, digits)
        if self.fit.df_residual > 0:
            return self.residuals.r_text(digits)
        return f"ALL {self.fit.rank} residuals are 0: no residual degrees of freedom!\n"


def summarize(fit: "LinearModel", correlation: bool) -> LinearSummary:
    solution, variance, df = fit.solution, fit.dispersion, fit.df_residual
    if fit.is_perfect(1e-30):
        warn("essentially perfect fit: summary may be unreliable")
    errors = fit.estimates.errors()[solution.kept]
    table = CoefficientTable.of(fit.design.names, solution.kept, solution.coefficients[solution.kept], errors, df)
    intercept = int(fit.design.intercept)
    r_squared, adjusted, f_test = 0.0, 0.0, None
    if fit.rank > intercept:
        explained = np.add.reduce(np.square(solution.effects[intercept:]))
        r_squared = undefined(explained / (explained + fit.deviance))
        adjusted = undefined(1 - (1 - r_squared) * np.divide(fit.nobs - intercept, df))
        f_test = (undefined(explained / (fit.rank - intercept) / variance), fit.rank - intercept, df)
    return LinearSummary(
        fit=fit,
        call=fit.call,
        table=table,
        sigma=undefined(math.sqrt(variance)),
        r_squared=r_squared,
        adj_r_squared=adjusted,
        f_test=f_test,
        shows_correlation=correlation,
    )


class SummaryList(NamedList):
    """One summary for each response, under a heading of its own."""

    def r_text(self, digits: int | None = None) -> str:
        return "".join(f"{name} :\n{each.r_text(digits)}\n" for name, each in self.items())


def summarize_each(fit: "MultipleResponseModel", correlation: bool) -> SummaryList:
    """Each summary shows a call with its own response: by name, or as `cbind` had it, or as Y1, Y2, ..."""
    fits, left = fit.each_response(), fit.formula.response
    written = left.arguments if isinstance(left, Apply) and left.function == "cbind" else ()
    summaries = SummaryList()
    for at, each in enumerate(fits):
        name = fit.response_names[at] if fit.response_names else ""
        node = Name(name or f"Y{at + 1}") if fit.response_names or len(written) != len(fits) else written[at][1]
        predictors = getattr(fit.call.arguments["formula"], "operands", [fit.formula.predictors])[-1]
        call = fit.call.updated(formula=Formula(node, predictors).node)
        label = name or repr(Formula(None, node))[1:]
        summaries[f"Response {label}"] = summarize(each, correlation).replace(call=call)
    return summaries
