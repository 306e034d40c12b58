"""`step` and `stepAIC`, which make the same moves and differ in the table of them."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rmodels.core import progress
from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import has_effects, public
from rmodels.errors import ArgumentError, DataError, FitError
from rmodels.formulas.terms import Term, Terms
from rmodels.printing.numbers import format_number, round_decimals
from rmodels.printing.tables import anova_cells
from rmodels.printing.text import say
from rmodels.selection.regressions import without_noise
from rmodels.selection.steps.path import SearchPath, Visit
from rmodels.selection.steps.scope import addable, bounds, changed, droppable
from rmodels.selection.steps.single_terms import checked_request
from rmodels.selection.steps.stage import Columns, Request, Stage, stage_of

Move = tuple[str, Term]
"""A sign and a term."""
Show = Callable[[list[str], Columns], None]

_MASS_HEADINGS = {"Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"}


def _label(move: Move) -> str:
    return f"{move[0]} {':'.join(move[1])}"


def _best_move(
    stage: Stage, lower: Terms | None, upper: Terms | None, direction: str, request: Request, show: Show | None
) -> Move | None:
    """Compare the model with its neighbours. An aliased term goes first, with no comparison."""
    drops, adds = droppable(stage.terms, lower), [] if upper is None else addable(stage.terms, upper)
    moves: list[Move] = []
    table: Columns = {}
    if drops and direction != "forward":
        moves, table = [("-", term) for term in drops], stage.deletions(drops, request)
        if (aliased := np.flatnonzero(table["Df"] == 0)).size:
            return moves[aliased[-1] - 1]
    if upper is not None and adds and direction != "backward":
        more = stage.additions(adds, upper.variables, request)
        moves += [("+", term) for term in adds]
        table = {name: np.append(values, more[name][1:]) for name, values in table.items()} or more
    if not moves:
        return None
    rows = np.flatnonzero(table["Df"] != 0)
    rows = rows[np.argsort(without_noise(table["Cp" if "Cp" in table else "AIC"][rows]), kind="stable")]
    if show:
        names = [_label(moves[row - 1]) if row else "<none>" for row in rows]
        show(names, {heading: values[rows] for heading, values in table.items()})
    return moves[rows[0] - 1] if rows[0] else None


def _show_table(renamed: dict[str, str], names: list[str], table: Columns) -> None:
    if renamed and "RSS" in table:  # MASS has a capital here for an lm only
        renamed = renamed | {"F value": "F Value"}
    say(anova_cells(names, [renamed.get(each, each) for each in table], np.column_stack(list(table.values()))).text())


def _model_text(stage: Stage, criterion: float) -> str:
    return f"AIC={format_number(round_decimals(criterion, 2))}\n{stage.terms.formula}\n\n"


def _search(
    name: str, fit: Any, scope: Any, scale: Any, direction: Any, trace: Any, keep: Any, steps: Any, k: Any, test: Any
) -> Any:
    """The final fit, with the path to it and any field that `keep` asks for."""
    stage = stage_of(fit)
    request, is_traced = checked_request(stage, scale, k, test), bool(trace)
    if keep and not callable(keep):
        raise ArgumentError(f"'keep' must be a function of a fit and its AIC, not {keep!r}")
    show = partial(_show_table, _MASS_HEADINGS if name == "stepAIC" else {}) if is_traced else None
    lower, upper = bounds(stage.terms, scope)
    direction = direction or ("backward" if scope is None else "both")
    direction = choose(direction, ("both", "backward", "forward"), "direction")
    criterion, most = stage.criterion(request), check_count(steps, "steps", 0)
    if math.isnan(criterion) or criterion == -math.inf:
        why = "not defined" if math.isnan(criterion) else "-infinity"
        cause = "its family has no likelihood" if math.isnan(criterion) else "it fits the data exactly"
        raise FitError(f"AIC is {why} for this model, so '{name}' cannot proceed: {cause}")
    path = [Visit("", stage.df_residual, stage.deviance, criterion)]
    kept = [keep(stage.model(), criterion)] if keep else []
    if is_traced:
        say(f"Start:  {_model_text(stage, criterion)}")
    progress.count_steps("steps")
    while len(path) <= most and (move := _best_move(stage, lower, upper, direction, request, show)):
        variables = stage.terms.variables | (upper.variables if upper else {})
        before, stage = stage, stage.moved(changed(stage.terms, *move, variables))
        if stage.rows != before.rows:
            raise DataError(
                f"number of rows in use has changed: remove missing values? With {_label(move)} it went from "
                f"{before.rows} to {stage.rows}; fit the model to the complete rows"
            )
        criterion = stage.criterion(request)
        if is_traced:
            say(f"\nStep:  {_model_text(stage, criterion)}")
        # A table may promise more than the fit gives, as when a dispersion is estimated afresh.
        if criterion >= path[-1].criterion + 1e-7:
            break
        # Dropping an aliased term changes nothing, though arithmetic would leave noise.
        deviance = path[-1].deviance if stage.df_residual == before.df_residual else stage.deviance
        path.append(Visit(_label(move), stage.df_residual, deviance, criterion))
        kept += [keep(stage.model(), criterion)] if keep else []
        progress.advance()
    final = stage.model()
    found = SearchPath(tuple(path), "Cp" if request.scale else "AIC", (fit.formula, final.formula), name)
    return final.replace(search_path=found, search_kept=tuple(kept) if keep else None)


@has_effects
@public
def step(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    direction: str | None = None,
    trace: float = 1,
    keep: Callable[[Any, float], Any] | None = None,
    steps: int = 1000,
    k: float = 2,
    *,
    test: str = "none",
    data: Any = None,
) -> Any:
    """Drop and add terms of an `lm` or `glm` fit while that lowers the AIC (R's `step`).

    `scope` is the largest model, as a formula or a fit, or a dict of the "lower" and "upper" ones. `direction` is
    "both", "backward" (the default without a scope) or "forward". `k=np.log(n)` selects by BIC. The result is the
    final fit, with the moves in `.anova`, and in `.keep` a list of `keep(fit, aic)` for each model on the way.
    `test` adds the tests of `drop1` to the trace. As in R, `data` has no effect: the fit keeps its own.

    >>> best = step(lm("mpg ~ wt + hp + drat", data=data("mtcars")), trace=0)
    >>> best.anova
        Step Df Deviance Resid. Df Resid. Dev      AIC
    1        NA       NA        28   183.6819 63.91902
    2 - drat  1 11.36587        29   195.0478 63.84027
    """
    return _search("step", object, scope, scale, direction, trace, keep, steps, k, test)


@has_effects
@public
def stepAIC(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    direction: str | None = None,
    trace: float = 1,
    keep: Callable[[Any, float], Any] | None = None,
    steps: int = 1000,
    *,
    k: float = 2,
    test: str = "none",
    data: Any = None,
) -> Any:
    """The search of `step`, with the first and last formulas over its `.anova` (MASS's `stepAIC`).

    >>> formula(stepAIC(lm("mpg ~ 1", data=data("mtcars")), "~ wt + hp + drat", trace=False))
    mpg ~ wt + hp
    """
    return _search("stepAIC", object, scope, scale, direction, trace, keep, steps, k, test)
