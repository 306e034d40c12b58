"""A mixed model's summary, and the text of the fit itself."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rmodels.inference.coefficients import correlation_of, five_numbers_text
from rmodels.inference.likelihood import LogLikelihood
from rmodels.language.call import Call
from rmodels.language.deparser import deparse_lines
from rmodels.models.mixed.components import VarianceComponents
from rmodels.numerics import Floats
from rmodels.printing.abbreviation import abbreviate
from rmodels.printing.containers import Matrix, NamedVector, named
from rmodels.printing.layout import coefficients_text, matrix_text, named_vector_text
from rmodels.printing.numbers import format_number, format_numbers, round_decimals
from rmodels.printing.result import Result
from rmodels.printing.settings import fewer_digits, settings
from rmodels.printing.tables import Cells, coefficient_cells
from rmodels.printing.text import tell, width, wrap

if TYPE_CHECKING:
    from rmodels.models.mixed.base import MixedModel

_MOST_CORRELATED = 12


class MixedSummary(Result):
    """The summary of a fit by `lmer` or `glmer`."""

    fit: "MixedModel"
    methTitle: str
    columns: dict[str, Floats]
    shows_correlation: bool | None

    r_fields = (
        "methTitle", "logLik", "ngrps", "coefficients", "sigma", "vcov", "varcor", "AICtab", "call", "residuals",
    )  # fmt: skip

    @property
    def coefficients(self) -> Matrix:
        return Matrix(self.columns, index=self.fit.estimates.kept_names)

    @property
    def logLik(self) -> LogLikelihood:
        return self.fit.log_likelihood

    @property
    def ngrps(self) -> NamedVector:
        return self.fit.ngrps()

    @property
    def sigma(self) -> float:
        return self.fit.sigma

    @property
    def vcov(self) -> Matrix:
        return self.fit.vcov()

    @property
    def varcor(self) -> VarianceComponents:
        return self.fit.VarCorr()

    @property
    def AICtab(self) -> NamedVector:
        found = _criteria(self.fit)
        return named(list(found.values()), list(found))

    @property
    def call(self) -> Call:
        return self.fit.call

    @property
    def residuals(self) -> NamedVector | Matrix:
        return self.fit.get_residuals("pearson", scaled=True)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        headings, values = list(self.columns), np.array(list(self.columns.values())).T
        ratios = 3 if "df" in headings else 2
        return coefficient_cells(
            self.fit.estimates.kept_names, headings, values, digits or fewer_digits(), signif_stars,
            estimates=range(ratios), statistics=(ratios,), has_p_value=len(headings) > 3,
        )  # fmt: skip

    def exported_tables(self, digits: int | None = None) -> dict[str, Cells]:
        random = self.varcor.cells(digits or fewer_digits(), ("Variance", "Std.Dev."))
        return {"Random effects": random, "Fixed effects": self.cells(digits)}

    def r_text(
        self, digits: int | None = None, correlation: bool | None = None, signif_stars: bool | None = None
    ) -> str:
        fit, digits = self.fit, digits or fewer_digits()
        scaled = fit.residual_array("pearson") / fit.sigma
        text = (
            f"{_heading(fit, self.methTitle, 'control')}\n{_criteria_text(fit, 1)}\n"
            f"Scaled residuals: \n{five_numbers_text(scaled, digits)}\n"
            + _random_text(fit, digits, ("Variance", "Std.Dev."))
        )
        if len(fit.estimates.kept):
            text += f"\nFixed effects:\n{self.cells(digits, signif_stars).text()}"
            text += self._correlation_text(self.shows_correlation if correlation is None else correlation)
        notes = "".join(f"{line}\n" for line in (_convergence_code(fit), *fit.notes, ""))
        return text + _fit_warnings(fit) + (notes if fit.notes else "")

    def _correlation_text(self, wanted: bool | None) -> str:
        names = self.fit.estimates.kept_names
        if wanted is None and (size := len(names)) > _MOST_CORRELATED:
            tell(
                f"\nCorrelation matrix not shown by default, as p = {size} > {_MOST_CORRELATED}.\n"
                "Use summary(fit, correlation=True) or vcov(fit) if you need it\n"
            )
            return ""
        if wanted is False or (size := len(names)) < 2:
            return ""
        rounded = [round_decimals(x, 3) for x in correlation_of(self.fit.estimates.covariance()).ravel().tolist()]
        cells = format_numbers(rounded, nsmall=3)
        columns = [[cells[i * size + j] if i > j else "" for i in range(1, size)] for j in range(size - 1)]
        rows, headings = abbreviate(names, 11)[1:], abbreviate(names, 6)[:-1]
        return "\nCorrelation of Fixed Effects:\n" + matrix_text(rows, headings, columns, right=False)


def fit_text(fit: "MixedModel", digits: int | None) -> str:
    digits, found = digits or fewer_digits(), fit.estimates
    fixed = "No fixed effect coefficients\n"
    if len(found.kept):
        fixed = f"Fixed Effects:\n{coefficients_text(found.kept_names, found.values[found.kept], digits)}"
    text = _heading(fit, fit.title) + _criteria_text(fit, 4) + _random_text(fit, digits, ("Std.Dev.",)) + fixed
    notes = f"{_convergence_code(fit)} ; 0 optimizer warnings; {len(fit.notes)} lme4 warnings \n"
    return text + _fit_warnings(fit) + (notes if fit.notes else "")


def _filled(*parts: str, gap: str = " ") -> str:
    """As R's `cat(fill = TRUE)` joins them."""
    text, used = "", 0
    for part in parts:
        text += gap if text else ""
        if used and used + width(part + gap) > settings["width"]:
            text, used = text + "\n", 0
        text, used = text + part, used + width(part + gap)
    return text + "\n"


def _heading(fit: "MixedModel", title: str, *more_arguments: str) -> str:
    if len(f"{title} [{fit.r_class}]") <= settings["width"]:
        text = f"{title} ['{fit.r_class}']\n"
    else:
        *lines, last = wrap(title, settings["width"], exdent=2)
        text = "".join(f"{line}\n" for line in lines) + _filled(last, " [", f"{fit.r_class}]", gap="")
    text += fit.family_line + _filled("Formula:", *deparse_lines(fit.shown_formula))
    for name in ("data", "weights", "offset", *more_arguments, "subset"):
        if name in fit.call.arguments:
            text += _filled(f"{name.title():>7}:", *deparse_lines(fit.call.arguments[name]))
    return text


def _criteria(fit: "MixedModel") -> dict[str, float]:
    if fit.by_reml:
        return {"REML": fit.criterion_value}
    value, df = fit.criterion_value, fit.log_likelihood.df
    penalized = {"AIC": value + 2 * df, "BIC": value + np.log(fit.nobs) * df}
    return penalized | {"logLik": -value / 2, "-2*log(L)": value, "df.resid": fit.df_residual}


def _criteria_text(fit: "MixedModel", decimals: int) -> str:
    found = _criteria(fit)
    rounded = [round_decimals(value, decimals) for value in found.values()]
    if fit.by_reml:
        return f"REML criterion at convergence: {format_number(rounded[0])}\n"
    return named_vector_text(list(found), [*format_numbers(rounded)[:-1], str(fit.df_residual)])


def _random_text(fit: "MixedModel", digits: int, shown: Sequence[str]) -> str:
    groups = "; ".join(f"{name}, {fit.random.blocks[at].shape[1]}" for name, at in fit.random.groups.items())
    sizes = _filled(f"Number of obs: {fit.nobs}, groups: ", groups)
    return f"Random effects:\n{fit.VarCorr().r_text(digits, shown)}{sizes}"


def _fit_warnings(fit: "MixedModel") -> str:
    return "".join(f"{line}\n" for line in ("fit warnings:", *fit.fixed.notes)) if fit.fixed.notes else ""


def _convergence_code(fit: "MixedModel") -> str:
    code = "0 (OK)" if fit.converged else "1 (not converged)"
    return f"optimizer ({fit.settings['control'].optimizer}) convergence code: {code}"
