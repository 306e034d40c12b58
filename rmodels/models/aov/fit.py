"""`aov`: a linear model that prints and summarises by term."""

import re
import sys
from typing import Any

import numpy as np
from scipy import special

from rmodels import generics
from rmodels.core.arguments import chosen_positions
from rmodels.core.boundary import public, records_call
from rmodels.core.matching import passes_on
from rmodels.core.verbs import no_method
from rmodels.errors import DataError, FormulaError
from rmodels.language.call import Call
from rmodels.language.formula import to_formula
from rmodels.models.lm.fit import LinearModel, lm
from rmodels.models.lm.summary import LinearSummary, summarize
from rmodels.printing.containers import AnovaTable, Matrix, NamedVector
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_number, format_numbers, undefined, zap_small
from rmodels.printing.result import Result, prints_if_unused
from rmodels.printing.settings import fewer_digits, settings
from rmodels.printing.tables import Cells, anova_cells
from rmodels.printing.text import pad_right, widest


class VarianceModel(LinearModel):
    """The result of `aov`."""

    def sources(self, intercept: bool = False) -> tuple[list[str], list[float], list[float]]:
        """The terms that are not wholly aliased, then any residuals: names, degrees of freedom, sums of squares."""
        names, owners = ["(Intercept)", *self.design.labels], self.design.assign[self.solution.kept]
        df, squares = np.bincount(owners).tolist(), np.bincount(owners, self.solution.effects**2).tolist()
        rows = [row for row in list(zip(names, df, squares))[not intercept :] if row[1]]
        rows += [("Residuals", self.df_residual, self.deviance)] * bool(self.df_residual)
        return [row[0] for row in rows], [row[1] for row in rows], [row[2] for row in rows]

    def r_text(self, digits: int | None = None) -> str:
        names, df, squares = self.sources()
        cells = zip(format_numbers(zap_small(squares, settings["digits"]), digits), map(str, df))
        text = f"Call:\n   {self.call}\n\nTerms:\n"
        text += matrix_text(["Sum of Squares", "Deg. of Freedom"], names, list(cells)) + "\n"
        if self.df_residual:
            text += f"Residual standard error: {format_number(self.dispersion**0.5, digits)}\n"
        if len(names) > bool(self.df_residual):
            if (count := len(self.design.names)) > self.rank:
                text += f"{count - self.rank} out of {count} effects not estimable\n"
            r = np.abs(self.solution.r)
            is_balanced = np.triu(r, 1).sum() <= sys.float_info.epsilon**0.5 * r.trace()
            text += f"Estimated effects {'are balanced' if is_balanced else 'may be unbalanced'}\n"
        return text + (self.frame.deleted_note and self.frame.deleted_note + "\n")


class VarianceSummary(Result):
    """The table of an `aov` fit. R's `s[[1]]` is `s[0]` or `s.table`."""

    _columns: dict[str, list[float]]
    _names: list[str]
    _name_width: int
    _note: str

    @property
    def table(self) -> AnovaTable:
        return AnovaTable.of(self._columns, self._names, "")

    def __getitem__(self, name: Any) -> Any:
        return self.table if name == 0 else self.table[name] if name in self._columns else super().__getitem__(name)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        names = [pad_right(name, self._name_width) for name in self._names]
        values = np.array(list(self._columns.values())).T
        return anova_cells(names, list(self._columns), values, digits or fewer_digits(), signif_stars)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        return self.cells(digits, signif_stars).text() + (self._note and self._note + "\n")


@records_call
@passes_on(lm)
def aov(call: Call, /, formula: Any, data: Any = None, *, contrasts: Any = None, **options: Any) -> VarianceModel:
    """Fit an analysis of variance (R's `aov`). It takes `lm`'s arguments, or a fit of `lm`, and all of its verbs work.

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


@generics.summary.register(VarianceModel)
def _summary(fit: VarianceModel, intercept: bool = False) -> VarianceSummary:
    names, df, squares = fit.sources(intercept)
    columns = {"Df": df, "Sum Sq": squares, "Mean Sq": [each / count for each, count in zip(squares, df)]}
    if fit.df_residual:
        ratios = undefined(np.divide(columns["Mean Sq"][:-1], fit.dispersion))
        columns["F value"] = [*ratios, np.nan]
        columns["Pr(>F)"] = [*undefined(special.fdtrc(df[:-1], fit.df_residual, ratios)), np.nan]
    # R pads the names before it drops the intercept's row.
    name_width = widest([*names, "(Intercept)" * fit.design.intercept])
    return VarianceSummary(_columns=columns, _names=names, _name_width=name_width, _note=fit.frame.deleted_note)


@generics.coef.register(VarianceModel)
def _coefficients(fit: VarianceModel, complete: bool = False) -> NamedVector:
    return LinearModel.get_coef(fit, complete)


@generics.vcov.register(VarianceModel)
def _covariance(fit: VarianceModel, complete: bool = False) -> Matrix:
    return fit.estimates.covariance_matrix(complete)


@generics.confint.register(VarianceModel)
def _intervals(fit: VarianceModel, parm: Any = None, level: float = 0.95) -> Matrix:
    names = [fit.design.names[at] for at in fit.solution.kept]
    return fit.estimates.intervals([names[at] for at in chosen_positions(names, parm)], level)


@prints_if_unused
@public
def summary_lm(object: LinearModel, correlation: bool = False) -> LinearSummary:
    """The regression summary of an `aov` fit (R's `summary.lm`).

    >>> summary_lm(aov("yield ~ block", data=data("npk"))).r_squared
    0.39172...
    """
    return summarize(object, correlation) if isinstance(object, LinearModel) else no_method("summary_lm", object)
