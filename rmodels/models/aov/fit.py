"""`aov` and `manova`: linear models that print and summarise by term."""

import re
from typing import cast

from rmodels.core.arguments import chosen_positions
from rmodels.core.boundary import public, records_call
from rmodels.core.matching import passes_on
from rmodels.core.types import Contrasts, Data, FormulaLike, Selection
from rmodels.core.verbs import no_method
from rmodels.errors import DataError
from rmodels.evaluation.environment import Environment
from rmodels.formulas.terms import Terms, expand_terms
from rmodels.language.call import Call
from rmodels.language.formula import to_formula
from rmodels.models.aov.multivariate import ManovaModel, MultipleVarianceModel, ResponseSummaries, summarize_responses
from rmodels.models.aov.splits import Split
from rmodels.models.aov.strata import split_error, stratified
from rmodels.models.aov.stratum import Stratum, VarianceSummary
from rmodels.models.lm.fit import LinearModel, MultipleResponseModel, lm
from rmodels.models.lm.summary import LinearSummary, summarize
from rmodels.printing.containers import Matrix, NamedVector
from rmodels.printing.result import prints_if_unused


class VarianceModel(LinearModel):
    """The result of `aov`."""

    def r_text(self, digits: int | None = None) -> str:
        note = self.frame.deleted_note
        return f"Call:\n   {self.call}\n{Stratum.of(self).r_text(digits)}" + (note and note + "\n")

    @prints_if_unused
    @public
    def summary(  # type: ignore[override]
        self, intercept: bool = False, split: Split | None = None, expand_split: bool = True
    ) -> VarianceSummary:
        """The analysis of variance table.

        Args:
            intercept: Whether to give the intercept a row.
            split: Rows for the contrasts of a term, numbered from 1: {"dose": {"linear": 1, "rest": [2, 3]}}.
            expand_split: Whether the interactions of a factor are split as the factor is.
        """
        return Stratum.of(self).table(intercept, split, expand_split).replace(_note=self.frame.deleted_note)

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


def _least_squares(
    call: Call, formula: FormulaLike | Terms, data: object, contrasts: Contrasts | None, options: dict[str, object]
) -> LinearModel | MultipleResponseModel:
    if isinstance(formula, LinearModel | MultipleResponseModel):
        return formula.refit(call, formula.formula, data=data, **options) if data is not None or options else formula
    return lm.__wrapped__(call, formula, data, contrasts=contrasts, **options)  # type: ignore[attr-defined]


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

    A term such as `Error(block/plot)` gives a `StratifiedModel` instead, and a matrix response gives a
    `MultipleVarianceModel`. An editor cannot read that from the formula, so tell it with `typing.cast`.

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
    # Declared as a union, the result would make every use of an ordinary fit check its class first.
    if not re.search(r"(?<![\w.`])Error\(", str(to_formula(formula))):
        fit = _least_squares(call, formula, data, contrasts, options)
        kind = cast(type[VarianceModel], VarianceModel if isinstance(fit, LinearModel) else MultipleVarianceModel)
        return fit.recast(kind, call=call, fitter=aov)
    environment = Environment.of(data, formula)
    terms, error = split_error(expand_terms(to_formula(formula), getattr(environment.table, "names", None)))
    if not isinstance(fit := _least_squares(call, terms, environment, contrasts, options), LinearModel):
        raise DataError("Error() strata take one response: fit each column on its own")
    return cast(VarianceModel, stratified(fit, error))


@records_call
@passes_on(lm)
def manova(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    *,
    contrasts: Contrasts | None = None,
    **options: object,
) -> ManovaModel:
    """Fit a multivariate analysis of variance (R's `manova`). `summary_aov` gives a table for each response.

    Args:
        formula: The model, such as "cbind(y1, y2) ~ group", or a fit of `lm` to several responses.
        data: The table that holds the variables.
        contrasts: It maps factors to names such as "contr.sum", or to matrices.
        **options: These are `lm`'s other arguments, such as `subset` and `weights`.

    >>> summary(manova("cbind(mpg, hp) ~ vs", data=data("mtcars"))).row_names
    ['vs', 'Residuals']
    """
    fit = aov.__wrapped__(call, formula, data, contrasts=contrasts, **options)  # type: ignore[attr-defined]
    if not isinstance(fit, MultipleResponseModel):
        raise DataError('need multiple responses: write them as "cbind(y1, y2) ~ group"')
    # R shows this call as it was written, with no name for an argument that was given by position.
    names = {name: f"..{place}" if isinstance(place, int) else name for name, place in call.places.items()}
    written = Call("manova", {shown: call.arguments[name] for name, shown in names.items()}) if names else call
    return fit.recast(ManovaModel, written_call=written, fitter=manova)


@prints_if_unused
@public
def summary_aov(
    object: LinearModel | MultipleResponseModel,
    intercept: bool = False,
    split: Split | None = None,
    expand_split: bool = True,
) -> VarianceSummary | ResponseSummaries:
    """The table of variance of an `lm` fit, or one for each response of a `manova` (R's `summary.aov`).

    Args:
        object: A fit of `lm`, `aov` or `manova`.
        intercept: Whether to give the intercept a row.
        split: Rows for the contrasts of a term, numbered from 1: {"dose": {"linear": 1, "rest": [2, 3]}}.
        expand_split: Whether the interactions of a factor are split as the factor is.

    >>> summary_aov(lm("mpg ~ wt", data=data("mtcars")))["Df"]
    [1]  1 30
    """
    if isinstance(object, MultipleResponseModel):
        return summarize_responses(object, intercept, split, expand_split)
    if not isinstance(object, LinearModel):
        no_method("summary_aov", object)
    return object.recast(VarianceModel).summary(intercept, split, expand_split)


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
