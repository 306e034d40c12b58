"""`aov`: a linear model that prints and summarises by term."""

import re
import sys

import numpy as np

from rmodels.core.arguments import chosen_positions
from rmodels.core.boundary import public, records_call
from rmodels.core.matching import passes_on
from rmodels.core.types import Contrasts, Data, FormulaLike, Selection
from rmodels.core.verbs import no_method
from rmodels.errors import DataError, FormulaError
from rmodels.language.call import Call
from rmodels.language.formula import to_formula
from rmodels.models.lm.anova import sequential_columns
from rmodels.models.lm.fit import LinearModel, lm
from rmodels.models.lm.summary import LinearSummary, summarize
from rmodels.printing.containers import AnovaTable, Matrix, NamedVector
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_number, format_numbers, zap_small
from rmodels.printing.result import Result, prints_if_unused
from rmodels.printing.settings import fewer_digits, settings
from rmodels.printing.tables import Cells, anova_cells
from rmodels.printing.text import pad_right, widest


class VarianceModel(LinearModel):
    """The result of `aov`."""

    def _table(self, intercept: bool = False) -> tuple[list[str], dict[str, list[float]]]:
        names, columns = sequential_columns(self, intercept)
        if self.df_residual:
            return names, columns
        return names[:-1], {name: columns[name][:-1] for name in ("Df", "Sum Sq", "Mean Sq")}

    def r_text(self, digits: int | None = None) -> str:
        names, columns = self._table()
        cells = zip(format_numbers(zap_small(columns["Sum Sq"], settings["digits"]), digits), map(str, columns["Df"]))
        text = f"Call:\n   {self.call}\n\nTerms:\n"
        text += matrix_text(["Sum of Squares", "Deg. of Freedom"], names, list(cells)) + "\n"
        if self.df_residual:
            text += f"Residual standard error: {format_number(self.dispersion**0.5, digits)}\n"
        if self.design.assign[self.solution.kept].any():  # there are terms besides the intercept
            if (count := len(self.design.names)) > self.rank:
                text += f"{count - self.rank} out of {count} effects not estimable\n"
            r = np.abs(self.solution.r)
            is_balanced = np.triu(r, 1).sum() <= sys.float_info.epsilon**0.5 * r.trace()
            text += f"Estimated effects {'are balanced' if is_balanced else 'may be unbalanced'}\n"
        return text + (self.frame.deleted_note and self.frame.deleted_note + "\n")

    @prints_if_unused
    @public
    def summary(self, intercept: bool = False) -> "VarianceSummary":  # type: ignore[override]
        """The analysis of variance table.

        Args:
            intercept: Whether to give the intercept a row.
        """
        names, columns = self._table(intercept)
        # R pads the names before it drops the intercept's row.
        width = widest([*names, "(Intercept)" if self.design.intercept else ""])
        return VarianceSummary(_columns=columns, _names=names, _name_width=width, _note=self.frame.deleted_note)

    @public
    def get_coef(self, complete: bool = False) -> NamedVector:
        """The coefficients.

        Args:
            complete: Whether to keep the aliased ones, as NA.
        """
        return super().get_coef(complete)

    @public
    def vcov(self, complete: bool = False) -> Matrix:
        """The covariance matrix of the coefficients.

        Args:
            complete: Whether to keep the aliased ones, as rows and columns of NA.
        """
        return self.estimates.covariance_matrix(complete)

    @public
    def confint(self, parm: Selection | None = None, level: float = 0.95) -> Matrix:
        """Confidence intervals for the coefficients that are not aliased.

        Args:
            parm: Their names, or numbers from 1. The default is all.
            level: The confidence level.
        """
        names = self.estimates.kept_names
        return self.estimates.intervals([names[at] for at in chosen_positions(names, parm)], level)


class VarianceSummary(Result):
    """The table of an `aov` fit. R's `s[[1]]` is `s[0]` or `s.table`."""

    _columns: dict[str, list[float]]
    _names: list[str]
    _name_width: int
    _note: str

    @property
    def table(self) -> AnovaTable:
        return AnovaTable.of(self._columns, self._names, "")

    def __getitem__(self, name: str | int) -> AnovaTable | NamedVector:
        if name in self._columns:
            return self.table[name]
        return self.table if name == 0 else super().__getitem__(str(name))

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        names = [pad_right(name, self._name_width) for name in self._names]
        values = np.array(list(self._columns.values())).T
        return anova_cells(names, list(self._columns), values, digits or fewer_digits(), signif_stars)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        return self.cells(digits, signif_stars).text() + (self._note and self._note + "\n")


@records_call
@passes_on(lm)
def aov(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    *,
    contrasts: Contrasts | None = None,
    **options: object,
) -> VarianceModel:
    """Fit an analysis of variance (R's `aov`), on which all the verbs of `lm` work.

    Args:
        formula: The model, such as "y ~ a * b", or a fit of `lm`.
        data: The table that holds the variables.
        contrasts: It maps factors to names such as "contr.sum", or to matrices.
        **options: These are `lm`'s other arguments, such as `subset` and `weights`.

    >>> summary(aov("weight ~ group", data=data("PlantGrowth")))
                Df Sum Sq Mean Sq F value Pr(>F)
    group        2  3.766  1.8832   4.846 0.0159 *
    Residuals   27 10.492  0.3886
    ---
    Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1
    """
    if re.search(r"(?<![\w.`])Error\(", str(to_formula(formula))):
        raise FormulaError("Error() strata are not covered: aov() fits one error term")
    if isinstance(formula, LinearModel):
        fit = formula.refit(call, formula.formula, data=data, **options) if data is not None or options else formula
    else:
        fit = lm.__wrapped__(call, formula, data, contrasts=contrasts, **options)  # type: ignore[attr-defined]
    if not isinstance(fit, LinearModel):
        raise DataError("aov() takes one response: fit each column on its own")
    return fit.recast(VarianceModel, call=call, fitter=aov)


@prints_if_unused
@public
def summary_lm(object: LinearModel, correlation: bool = False) -> LinearSummary:
    """The regression summary of an `aov` fit (R's `summary.lm`).

    Args:
        object: A fit of `aov` or `lm`.
        correlation: Whether to print the correlations of the coefficients too.

    >>> summary_lm(aov("yield ~ block", data=data("npk"))).r_squared
    0.39172...
    """
    return summarize(object, correlation) if isinstance(object, LinearModel) else no_method("summary_lm", object)
