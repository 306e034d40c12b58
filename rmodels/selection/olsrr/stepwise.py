"""olsrr's stepwise searches and their result."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rmodels.core.arguments import check_number
from rmodels.core.boundary import has_effects, public
from rmodels.errors import ArgumentError, FitError
from rmodels.formulas.terms import Term
from rmodels.models.lm.fit import LinearModel
from rmodels.printing.containers import Frame, NamedList
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells
from rmodels.selection.olsrr.candidates import Candidates, Scores
from rmodels.selection.olsrr.commentary import Brief, Commentary, Detailed, score_columns
from rmodels.selection.olsrr.layout import Column, Table, centre, labels_column, underlined
from rmodels.selection.olsrr.regress import report
from rmodels.selection.olsrr.search import ByCriterion, ByPValue, Move, Rule, search

_AIC = ByCriterion("aic", "aic", "AIC", 1)
_ADJUSTED_R_SQUARED = ByCriterion("adj_r2", "adjr", "Adj. R2", -1)


class StepwiseSelection(Result):
    """The result of a stepwise search: its `metrics` after each step, and the final `model`."""

    direction: str
    """One of forward, backward and both."""
    criterion: str
    """One of p, aic and adj_r2."""
    moves: tuple[Move, ...]
    scores: Scores
    """Of the starting model, and then of the model after each move."""
    model: LinearModel
    full_model: LinearModel
    base_terms: tuple[Term, ...]

    r_fields = ("metrics", "model", "others")

    @property
    def metrics(self) -> Frame:
        scores = self.scores.take(slice(1, None))
        columns: dict[str, Any] = {
            "step": np.arange(1, len(self.moves) + 1),
            "variable": [":".join(move.term) for move in self.moves],
        }
        if self.direction == "both":
            columns["method"] = ["addition" if move.added else "removal" for move in self.moves]
        with np.errstate(all="ignore"):
            columns |= {"r2": scores.rsquare, "adj_r2": scores.adjr}
            columns |= {"aic": scores.aic, "sbc": scores.sbc, "sbic": scores.sbic}
            if self.criterion == "p":
                columns |= {"mallows_cp": scores.cp, "rmse": scores.rmse}
        return Frame(columns)

    @property
    def others(self) -> NamedList:
        return NamedList(base_model=Candidates(self.full_model).model(self.base_terms), full_model=self.full_model)

    def _steps_table(self) -> Table:
        labels = ["Full Model" if self.direction == "backward" else "Base Model"]
        for move in self.moves:
            labels.append(":".join(move.term) + (" (+)" if move.added else " (-)") * (self.direction == "both"))
        steps = Column("Step", [str(step) for step in range(len(labels))], justify=centre)
        return Table([steps, labels_column("Variable", labels), *score_columns(self.scores)])

    @np.errstate(all="ignore")
    def cells(self, digits: int | None = None) -> Cells:
        return self._steps_table().cells()

    def r_text(self, digits: int | None = None) -> str:
        if not self.moves:
            done = "removed from" if self.direction == "backward" else "added to"
            return f'[1] "No variables have been {done} the model."\n'
        steps = self._steps_table().text("Stepwise Summary")
        return f"\n\n {steps}\n{underlined('Final Model Output')}{report(self.model).r_text()}\n"


def _stepwise(
    model: Any, rule: Rule, direction: str, include: Any, exclude: Any, progress: bool, details: bool
) -> StepwiseSelection:
    candidates = Candidates.for_search(model)
    forced, free = candidates.restricted(include, exclude)
    allowed = [term for term in candidates.terms if term in forced or term in free]
    by_p_value, backward = isinstance(rule, ByPValue), direction == "backward"
    if backward and not candidates.full.df_residual:
        raise FitError("the model has no residual degrees of freedom, so no term can be tested: search forward")
    listed = free if direction == "forward" and not by_p_value else allowed
    voice = Detailed if details else Brief
    commentary = voice(candidates, rule, direction, listed) if details or progress else Commentary()
    moves = search(candidates, rule, direction, forced, free, commentary)
    if by_p_value and not (moves or backward or forced):
        raise FitError("None of the variables satisfy the criteria for entering the model.")
    if by_p_value and direction == "forward":  # here olsrr counts the forced terms as steps
        moves[:0] = [Move(term, True, forced[: at + 1]) for at, term in enumerate(forced)]
    models = [candidates.terms if backward else forced, *(move.model for move in moves)]
    scores = candidates.score_each(models)
    if backward and not by_p_value:  # here olsrr's SBIC takes each model's own variance
        scores = scores.replace(variance=scores.mean_square)
    final = moves[-1].model if moves else allowed if backward else forced
    if by_p_value and backward:  # here olsrr puts the forced terms first
        final = [*forced, *(term for term in final if term not in forced)]
    return StepwiseSelection(
        direction=direction,
        criterion=rule.name if isinstance(rule, ByCriterion) else "p",
        moves=tuple(moves),
        scores=scores,
        model=candidates.model(final),
        full_model=candidates.full,
        base_terms=tuple(forced),
    )


def _threshold(default: float, **spellings: Any) -> float:
    """A p-value under whichever of its names was given."""
    given = {name: check_number(value, name, 0, 1) for name, value in spellings.items() if value is not None}
    if len(set(given.values())) > 1:
        raise ArgumentError(f"{' and '.join(map(repr, given))} name the same threshold: give one of them")
    return next(iter(given.values()), default)


@has_effects
@public
def ols_step_both_p(
    model: Any,
    p_enter: float | None = None,
    p_remove: float | None = None,
    include: Any = None,
    exclude: Any = None,
    progress: bool = False,
    details: bool = False,
    *,
    pent: float | None = None,
    prem: float | None = None,
) -> StepwiseSelection:
    """Add and remove the terms of an `lm` fit by their p-values (olsrr's `ols_step_both_p`).

    A term enters at or below `p_enter` (0.1; also `pent`), and leaves for good above `p_remove` (0.3; also `prem`).
    `include` and `exclude` name terms, or number them from 1. `progress` prints each move, and `details` more.

    >>> formula(ols_step_both_p(lm("mpg ~ .", data=data("mtcars")), pent=0.2, prem=0.15).model)
    mpg ~ wt + cyl + hp
    """
    rule = ByPValue(_threshold(0.1, p_enter=p_enter, pent=pent), _threshold(0.3, p_remove=p_remove, prem=prem))
    return _stepwise(model, rule, "both", include, exclude, progress, details)


@has_effects
@public
def ols_step_forward_p(
    model: Any,
    p_val: float | None = None,
    include: Any = None,
    exclude: Any = None,
    hierarchical: bool = False,
    progress: bool = False,
    details: bool = False,
    *,
    penter: float | None = None,
    pent: float | None = None,
    p_enter: float | None = None,
) -> StepwiseSelection:
    """Add terms while one has a p-value of at most `p_val` (olsrr's `ols_step_forward_p`).

    `p_val` is 0.3 by default, and is also `penter`, `pent` or `p_enter`. With `hierarchical`, terms enter in the
    formula's order. The other arguments are those of `ols_step_both_p`.

    >>> formula(ols_step_forward_p(lm("mpg ~ .", data=data("mtcars")), p_val=0.05).model)
    mpg ~ wt + cyl
    """
    rule = ByPValue(_threshold(0.3, p_val=p_val, penter=penter, pent=pent, p_enter=p_enter), 1, hierarchical)
    return _stepwise(model, rule, "forward", include, exclude, progress, details)


@has_effects
@public
def ols_step_backward_p(
    model: Any,
    p_val: float | None = None,
    include: Any = None,
    exclude: Any = None,
    hierarchical: bool = False,
    progress: bool = False,
    details: bool = False,
    *,
    prem: float | None = None,
    p_remove: float | None = None,
) -> StepwiseSelection:
    """Remove terms while one has a p-value above `p_val` (olsrr's `ols_step_backward_p`).

    `p_val` is 0.3 by default, and is also `prem` or `p_remove`. With `hierarchical`, terms leave from the end of
    the formula. The other arguments are those of `ols_step_both_p`.

    >>> formula(ols_step_backward_p(lm("mpg ~ .", data=data("mtcars")), p_val=0.05).model)
    mpg ~ wt + qsec + am
    """
    rule = ByPValue(0, _threshold(0.3, p_val=p_val, prem=prem, p_remove=p_remove), hierarchical)
    return _stepwise(model, rule, "backward", include, exclude, progress, details)


def _search_by(rule: ByCriterion, direction: str, example: str) -> Callable[..., StepwiseSelection]:
    """One of the six searches by a criterion, which share their arguments. `example` is its choice for mtcars."""

    def front_end(
        model: Any, include: Any = None, exclude: Any = None, progress: bool = False, details: bool = False
    ) -> StepwiseSelection:
        return _stepwise(model, rule, direction, include, exclude, progress, details)

    name = front_end.__name__ = front_end.__qualname__ = f"ols_step_{direction}_{rule.name}"
    moves = {"forward": "Add", "backward": "Remove", "both": "Add and remove"}[direction]
    front_end.__doc__ = f"""{moves} terms while that improves the {rule.label} (olsrr's `{name}`).

    The arguments are those of `ols_step_both_p`.

    >>> formula({name}(lm("mpg ~ .", data=data("mtcars"))).model)
    mpg ~ {example}
    """
    return has_effects(public(front_end))


ols_step_forward_aic = _search_by(_AIC, "forward", "wt + cyl + hp")
ols_step_backward_aic = _search_by(_AIC, "backward", "wt + qsec + am")
ols_step_both_aic = _search_by(_AIC, "both", "wt + cyl + hp")
ols_step_forward_adj_r2 = _search_by(_ADJUSTED_R_SQUARED, "forward", "wt + cyl + hp + am + qsec + disp")
ols_step_backward_adj_r2 = _search_by(_ADJUSTED_R_SQUARED, "backward", "disp + hp + wt + qsec + am")
ols_step_both_adj_r2 = _search_by(_ADJUSTED_R_SQUARED, "both", "wt + hp + am + qsec + disp")
