"""`drop1` and `add1`."""

from collections.abc import Sequence

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import has_effects, public
from rmodels.core.types import Data
from rmodels.errors import ArgumentError, FormulaError
from rmodels.formulas.terms import Term, Terms
from rmodels.inference.likelihood import HasLikelihood
from rmodels.inference.refitting import FormulaModel
from rmodels.models.categorical import MultinomialModel, NegativeBinomialModel
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.models.lm.fit import LinearModel
from rmodels.models.mixed.base import MixedModel
from rmodels.models.rlm.fit import RobustModel
from rmodels.printing.containers import AnovaTable
from rmodels.printing.numbers import format_number
from rmodels.selection.steps.categorical import MultinomialStage, RowsStage, ThetaStage
from rmodels.selection.steps.generalized import GeneralizedStage
from rmodels.selection.steps.linear import LinearStage, RobustStage
from rmodels.selection.steps.scope import Scope, absent, addable, droppable, scope_terms
from rmodels.selection.steps.stage import Columns, Request, Stage


def stage_of(fit: object, caller: str = "") -> Stage:
    if isinstance(fit, NegativeBinomialModel) and caller == "stepAIC":
        return ThetaStage(fit)
    if isinstance(fit, MultinomialModel):
        return MultinomialStage(fit) if caller == "step" else RowsStage(fit)
    if isinstance(fit, MixedModel) and caller:
        raise ArgumentError(
            f"{caller}() cannot search a mixed model: compare its terms with drop1(), add1() or ranova()"
        )
    if isinstance(fit, LinearModel):
        return LinearStage.of(fit)
    if isinstance(fit, RobustModel) and not caller:
        return RobustStage(fit)
    if isinstance(fit, GeneralizedModel):
        return GeneralizedStage(fit)
    if isinstance(fit, FormulaModel) and isinstance(fit, HasLikelihood):
        return Stage(fit)
    raise ArgumentError(
        "terms can be dropped from and added to a fit by lm() or glm() to one response, or another fit of terms "
        f"that has a likelihood, not {type(fit).__name__}"
    )


def checked_request(stage: Stage, scale: float, k: float, test: str) -> Request:
    return Request(check_number(scale, "scale", 0), check_number(k, "k", 0), choose(test, stage.tests, "test"))


def _table(title: str, stage: Stage, terms: Sequence[Term], columns: Columns, request: Request) -> AnovaTable:
    scale = f"\nscale:  {format_number(request.scale)} \n\n" if request.scale else ""
    heading = f"Single term {title}\n\nModel:\n{stage.formula}\n{scale}"
    return AnovaTable.of(columns, ["<none>", *map(":".join, terms)], heading)


@has_effects
@public
def drop1(
    object: FormulaModel,
    scope: Scope | None = None,
    scale: float = 0,
    *,
    test: str = "none",
    k: float = 2,
    ddf: str | None = None,
) -> AnovaTable:
    """What dropping each term would do to a fit (R's `drop1`).

    Args:
        object: A fit by `lm` or `glm`, or any other fit of a formula's terms that has a likelihood.
        scope: A formula or a list of term labels. The default is the terms that no interaction holds.
        scale: A known dispersion. With 0 it is estimated.
        test: The test is "none" or "Chisq". An `lm` also has "F", and a `glm` has "F", "LRT" and "Rao".
        k: The AIC's penalty for each degree of freedom. `np.log(n)` gives the BIC.
        ddf: For lmerTest's fits, "Satterthwaite" (the default) or "Kenward-Roger".

    >>> drop1(lm("mpg ~ wt + drat", data=data("mtcars")), test="F")["Pr(>F)"]
    [1]           NA 1.589075e-06 3.308544e-01
    """
    if isinstance(object, MixedModel):
        return object.deletions(_to_drop(object.terms, scope), check_number(k, "k", 0), test, ddf)
    if ddf is not None:
        raise ArgumentError("'ddf' applies only to a fit by lmerTest's lmer()")
    stage = stage_of(object)
    request, terms = checked_request(stage, scale, k, test), _to_drop(stage.terms, scope)
    return _table("deletions", stage, terms, stage.deletions(terms, request), request)


def _to_drop(model: Terms, scope: Scope | None) -> list[Term]:
    terms: Sequence[Term] = droppable(model) if scope is None else scope_terms(model, scope).terms
    if strangers := absent(terms, model.terms):
        raise FormulaError(f"scope is not a subset of term labels: the model has no {':'.join(strangers[0])}")
    own = {frozenset(term): term for term in model.terms}
    return [own[frozenset(term)] for term in terms]


@has_effects
@public
def add1(
    object: FormulaModel,
    scope: Scope | None = None,
    scale: float = 0,
    test: str = "none",
    *,
    k: float = 2,
    data: Data | None = None,
) -> AnovaTable:
    """What adding each term would do to a fit (R's `add1`).

    Args:
        object: A fit by `lm` or `glm`, or any other fit of a formula's terms that has a likelihood.
        scope: A larger formula or fit, or a list of term labels.
        scale: A known dispersion. With 0 it is estimated.
        test: The test is "none" or "Chisq". An `lm` also has "F", and a `glm` has "F", "LRT" and "Rao".
        k: The AIC's penalty for each degree of freedom. `np.log(n)` gives the BIC.
        data: It has no effect, as in R: the fit keeps its own.

    >>> add1(lm("mpg ~ wt", data=data("mtcars")), "~ . + hp + drat")["AIC"]
    [1] 73.21736 63.84027 74.15591
    """
    stage = stage_of(object)
    request = checked_request(stage, scale, k, test)
    if scope is None:
        raise ArgumentError('no terms in scope: name the terms to try, as in add1(fit, "~ . + x")')
    upper = scope_terms(stage.terms, scope)
    are_labels = isinstance(scope, list | tuple) or (isinstance(scope, str) and "~" not in scope)
    if not (terms := absent(upper.terms, stage.terms.terms) if are_labels else addable(stage.terms, upper)):
        raise FormulaError("no terms in scope for adding to object")
    return _table("additions", stage, terms, stage.additions(terms, upper.variables, request), request)
