"""olsrr's stepwise searches and their result."""

from typing import Protocol

import numpy as np

from rmodels.core.arguments import check_number
from rmodels.core.boundary import has_effects, public
from rmodels.core.types import Selection
from rmodels.errors import ArgumentError, FitError
from rmodels.formulas.terms import Term
from rmodels.models.lm.fit import LinearModel
from rmodels.printing.containers import Frame, NamedList
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells
from rmodels.selection.olsrr.candidates import Candidates, Scores
from rmodels.selection.olsrr.commentary import Brief, Detailed, labels_of, score_columns
from rmodels.selection.olsrr.layout import Column, Table, centre, labels_column, underlined
from rmodels.selection.olsrr.regress import report
from rmodels.selection.olsrr.search import ByCriterion, ByPValue, Commentary, Move, Rule, search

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
        labels = labels_of([move.term for move in self.moves])
        columns: dict[str, object] = {"step": np.arange(1, len(labels) + 1), "variable": labels}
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
    model: LinearModel,
    rule: Rule,
    direction: str,
    include: Selection | None,
    exclude: Selection | None,
    progress: bool,
    details: bool,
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


def _threshold(default: float, **spellings: float | None) -> float:
    """A p-value under whichever of its names was given."""
    given = {name: check_number(value, name, 0, 1) for name, value in spellings.items() if value is not None}
    if len(set(given.values())) > 1:
        raise ArgumentError(f"{' and '.join(map(repr, given))} name the same threshold: give one of them")
    return next(iter(given.values()), default)


@has_effects
@public
def ols_step_both_p(
    model: LinearModel,
    p_enter: float | None = None,
    p_remove: float | None = None,
    include: Selection | None = None,
    exclude: Selection | None = None,
    progress: bool = False,
    details: bool = False,
    *,
    pent: float | None = None,
    prem: float | None = None,
) -> StepwiseSelection:
    """Add and remove the terms of an `lm` fit by their p-values (olsrr's `ols_step_both_p`).

    Args:
        model: An `lm` fit that has all the candidate terms.
        p_enter: A term enters at or below this p-value, which is 0.1 by default.
        p_remove: A term leaves for good above this p-value, which is 0.3 by default.
        include: The terms that every model has, as names or numbers from 1.
        exclude: The terms that no model has.
        progress: Whether to print each move.
        details: Whether to print each model on the way, and the tables that led to it.
        pent: Another name for `p_enter`.
        prem: Another name for `p_remove`.

    >>> formula(ols_step_both_p(lm("mpg ~ .", data=data("mtcars")), pent=0.2, prem=0.15).model)
    mpg ~ wt + cyl + hp
    """
    rule = ByPValue(_threshold(0.1, p_enter=p_enter, pent=pent), _threshold(0.3, p_remove=p_remove, prem=prem))
    return _stepwise(model, rule, "both", include, exclude, progress, details)


@has_effects
@public
def ols_step_forward_p(
    model: LinearModel,
    p_val: float | None = None,
    include: Selection | None = None,
    exclude: Selection | None = None,
    hierarchical: bool = False,
    progress: bool = False,
    details: bool = False,
    *,
    penter: float | None = None,
    pent: float | None = None,
    p_enter: float | None = None,
) -> StepwiseSelection:
    """Add terms while one has a p-value of at most `p_val` (olsrr's `ols_step_forward_p`).

    Args:
        model: An `lm` fit that has all the candidate terms.
        p_val: The threshold, which is 0.3 by default.
        include: The terms that every model has, as names or numbers from 1.
        exclude: The terms that no model has.
        hierarchical: Whether terms enter in the formula's order.
        progress: Whether to print each move.
        details: Whether to print each model on the way, and the tables that led to it.
        penter: Another name for `p_val`.
        pent: Another name for `p_val`.
        p_enter: Another name for `p_val`.

    >>> formula(ols_step_forward_p(lm("mpg ~ .", data=data("mtcars")), p_val=0.05).model)
    mpg ~ wt + cyl
    """
    rule = ByPValue(_threshold(0.3, p_val=p_val, penter=penter, pent=pent, p_enter=p_enter), 1, hierarchical)
    return _stepwise(model, rule, "forward", include, exclude, progress, details)


@has_effects
@public
def ols_step_backward_p(
    model: LinearModel,
    p_val: float | None = None,
    include: Selection | None = None,
    exclude: Selection | None = None,
    hierarchical: bool = False,
    progress: bool = False,
    details: bool = False,
    *,
    prem: float | None = None,
    p_remove: float | None = None,
) -> StepwiseSelection:
    """Remove terms while one has a p-value above `p_val` (olsrr's `ols_step_backward_p`).

    Args:
        model: An `lm` fit that has all the candidate terms.
        p_val: The threshold, which is 0.3 by default.
        include: The terms that every model has, as names or numbers from 1.
        exclude: The terms that no model has.
        hierarchical: Whether terms leave from the end of the formula.
        progress: Whether to print each move.
        details: Whether to print each model on the way, and the tables that led to it.
        prem: Another name for `p_val`.
        p_remove: Another name for `p_val`.

    >>> formula(ols_step_backward_p(lm("mpg ~ .", data=data("mtcars")), p_val=0.05).model)
    mpg ~ wt + qsec + am
    """
    rule = ByPValue(0, _threshold(0.3, p_val=p_val, prem=prem, p_remove=p_remove), hierarchical)
    return _stepwise(model, rule, "backward", include, exclude, progress, details)


class _Search(Protocol):
    def __call__(
        self, model: LinearModel, include: Selection | None = None, exclude: Selection | None = None,
        progress: bool = False, details: bool = False,
    ) -> StepwiseSelection: ...  # fmt: skip


def _search_by(rule: ByCriterion, direction: str, example: str) -> _Search:
    """One of the six searches by a criterion, which share their arguments. `example` is its choice for mtcars."""

    def front_end(
        model: LinearModel,
        include: Selection | None = None,
        exclude: Selection | None = None,
        progress: bool = False,
        details: bool = False,
    ) -> StepwiseSelection:
        return _stepwise(model, rule, direction, include, exclude, progress, details)

    name = front_end.__name__ = front_end.__qualname__ = f"ols_step_{direction}_{rule.name}"
    moves = {"forward": "Add", "backward": "Remove", "both": "Add and remove"}[direction]
    front_end.__doc__ = f"""{moves} terms while that improves the {rule.label} (olsrr's `{name}`).

    Args:
        model: An `lm` fit that has all the candidate terms.
        include: The terms that every model has, as names or numbers from 1.
        exclude: The terms that no model has.
        progress: Whether to print each move.
        details: Whether to print each model on the way, and the tables that led to it.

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
