"""`drop1` and `add1`."""

from collections.abc import Sequence
from typing import Any

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import has_effects, public
from rmodels.errors import ArgumentError, FormulaError
from rmodels.formulas.terms import Term
from rmodels.printing.containers import AnovaTable
from rmodels.printing.numbers import format_number
from rmodels.selection.steps.scope import absent, addable, droppable, scope_terms
from rmodels.selection.steps.stage import Columns, Request, Stage, stage_of


def checked_request(stage: Stage, scale: Any, k: Any, test: Any = None) -> Request:
    chosen = "none" if test is None else choose(test, stage.tests, "test")
    return Request(0.0 if scale is None else check_number(scale, "scale", 0), check_number(k, "k", 0), chosen)


def _table(title: str, stage: Stage, terms: Sequence[Term], columns: Columns, request: Request) -> AnovaTable:
    scale = f"\nscale:  {format_number(request.scale)} \n\n" if request.scale else ""
    heading = f"Single term {title}\n\nModel:\n{stage.terms.formula}\n{scale}"
    return AnovaTable.of(columns, ["<none>", *map(":".join, terms)], heading)


@has_effects
@public
def drop1(object: Any, scope: Any = None, scale: float = 0, *, test: str = "none", k: float = 2) -> AnovaTable:
    """What dropping each term would do to an `lm` or `glm` fit (R's `drop1`).

    `scope` is a formula or a list of term labels; by default, the terms that no interaction holds. `test` is
    "Chisq" or "F", and for `glm` also "LRT" or "Rao". `k` is the AIC's penalty, and `scale` a known dispersion.

    >>> drop1(lm("mpg ~ wt + drat", data=data("mtcars")), test="F")["Pr(>F)"]
    [1]           NA 1.589075e-06 3.308544e-01
    """
    stage = stage_of(object)
    request = checked_request(stage, scale, k, test)
    terms: Sequence[Term] = droppable(stage.terms) if scope is None else scope_terms(stage.terms, scope).terms
    if strangers := absent(terms, stage.terms.terms):
        raise FormulaError(f"scope is not a subset of term labels: the model has no {':'.join(strangers[0])}")
    own = {frozenset(term): term for term in stage.terms.terms}
    terms = [own[frozenset(term)] for term in terms]
    return _table("deletions", stage, terms, stage.deletions(terms, request), request)


@has_effects
@public
def add1(
    object: Any, scope: Any = None, scale: float = 0, test: str = "none", *, k: float = 2, data: Any = None
) -> AnovaTable:
    """What adding each term would do to an `lm` or `glm` fit (R's `add1`).

    `scope` is a larger formula or fit, or a list of term labels. The other arguments are those of `drop1`.
    As in R, `data` has no effect: the fit keeps its own.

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
