"""`step` and `stepAIC`, which make the same moves and differ in the table of them."""

import math
from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np

from rmodels.core import progress
from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import has_effects, public
from rmodels.core.types import Data
from rmodels.errors import ArgumentError, FitError
from rmodels.formulas.terms import Term, Terms
from rmodels.printing.numbers import format_number, round_decimals
from rmodels.printing.text import say
from rmodels.selection.regressions import without_noise
from rmodels.selection.steps.path import SearchPath, Visit
from rmodels.selection.steps.scope import Bounds, addable, bounds, changed, droppable
from rmodels.selection.steps.single_terms import checked_request, stage_of
from rmodels.selection.steps.stage import Columns, M, Request, Stage, rows_changed

Move = tuple[str, Term]
"""A sign and a term."""
Show = Callable[[Stage, list[str], Columns], None]

_MASS_HEADINGS = {"Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"}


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
        names = [stage.label(*moves[row - 1]) if row else "<none>" for row in rows]
        show(stage, names, {heading: values[rows] for heading, values in table.items()})
    return moves[rows[0] - 1] if rows[0] else None


def _show_table(renamed: dict[str, str], stage: Stage, names: list[str], table: Columns) -> None:
    if renamed and "RSS" in table:  # MASS has a capital here for an lm only
        renamed = renamed | {"F value": "F Value"}
    say(stage.table_text(names, {renamed.get(each, each): values for each, values in table.items()}))


def _model_text(stage: Stage, criterion: float) -> str:
    return f"AIC={format_number(round_decimals(criterion, 2))}\n{stage.terms.formula}\n\n"


def _search(
    name: str, fit: M, scope: Bounds, scale: float, direction: str | None, trace: float,
    keep: Callable[[M, float], object] | None, steps: int, k: float, test: str,
) -> M:  # fmt: skip
    """The final fit, with the path to it and any field that `keep` asks for."""
    stage = stage_of(fit, name)
    request = checked_request(stage, scale, k, test)._replace(trace=bool(trace))
    if keep and not callable(keep):
        raise ArgumentError(f"'keep' must be a function of a fit and its AIC, not {keep!r}")
    show = partial(_show_table, _MASS_HEADINGS if name == "stepAIC" else {}) if trace else None
    lower, upper = bounds(stage.terms, scope)
    direction = direction or ("backward" if scope is None else "both")
    direction = choose(direction, ("both", "backward", "forward"), "direction")
    criterion, most = stage.criterion(request), check_count(steps, "steps", 0)
    if math.isnan(criterion):
        raise FitError(f"AIC is not defined for this model, so '{name}' cannot proceed: it has no likelihood")
    if criterion == -math.inf:
        raise FitError(f"AIC is -infinity for this model, so '{name}' cannot proceed: it fits the data exactly")
    path = [Visit("", stage.df_residual, stage.deviance, criterion)]
    kept = [keep(cast(M, stage.model()), criterion)] if keep else []
    if trace:
        say(f"Start:  {_model_text(stage, criterion)}")
    progress.count_steps("steps")
    while len(path) <= most and (move := _best_move(stage, lower, upper, direction, request, show)):
        variables = stage.terms.variables | (upper.variables if upper else {})
        before, stage = stage, stage.moved(changed(stage.terms, *move, variables))
        if stage.rows != before.rows:
            raise rows_changed(stage.label(*move), before.rows, stage.rows)
        criterion = stage.criterion(request)
        if trace:
            say(f"\nStep:  {_model_text(stage, criterion)}")
        # A table may promise more than the fit gives, as when a dispersion is estimated afresh.
        if criterion >= path[-1].criterion + 1e-7:
            break
        # Dropping an aliased term changes nothing, though arithmetic would leave noise.
        deviance = path[-1].deviance if stage.df_residual == before.df_residual else stage.deviance
        path.append(Visit(stage.label(*move), stage.df_residual, deviance, criterion))
        kept += [keep(cast(M, stage.model()), criterion)] if keep else []
        progress.advance()
    final = cast(M, stage.model())
    heading = stage.scaled_criterion if request.scale else "AIC"
    found = SearchPath(tuple(path), heading, (fit.formula, final.formula), name)
    return final.replace(search_path=found, search_kept=tuple(kept) if keep else None)


@has_effects
@public
def step(
    object: M,
    scope: Bounds = None,
    scale: float = 0,
    direction: str | None = None,
    trace: float = 1,
    keep: Callable[[M, float], object] | None = None,
    steps: int = 1000,
    k: float = 2,
    *,
    test: str = "none",
    data: Data | None = None,
) -> M:
    """Drop and add terms of a fit while that lowers the AIC (R's `step`).

    The result is the final fit, with the moves in `.anova`.

    Args:
        object: A fit by `lm` or `glm`, or any other fit of a formula's terms that has a likelihood.
        scope: The largest model, as a formula or a fit, or a dict of the "lower" and "upper" ones.
        scale: A known dispersion. With 0 it is estimated.
        direction: The search goes "both" ways, "forward", or "backward", which is the default without a scope.
        trace: Whether to print each step.
        keep: A function of a fit and its AIC, whose value for each model on the way goes in the list `.keep`.
        steps: The most moves to make.
        k: The AIC's penalty for each degree of freedom. `np.log(n)` gives the BIC.
        test: A test of `drop1` to show in the trace.
        data: It has no effect, as in R: the fit keeps its own.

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
    object: M,
    scope: Bounds = None,
    scale: float = 0,
    direction: str | None = None,
    trace: float = 1,
    keep: Callable[[M, float], object] | None = None,
    steps: int = 1000,
    *,
    k: float = 2,
    test: str = "none",
    data: Data | None = None,
) -> M:
    """The search of `step`, with the first and last formulas over its `.anova` (MASS's `stepAIC`).

    Args:
        object: A fit by `lm` or `glm`, or any other fit of a formula's terms that has a likelihood.
        scope: The largest model, as a formula or a fit, or a dict of the "lower" and "upper" ones.
        scale: A known dispersion. With 0 it is estimated.
        direction: The search goes "both" ways, "forward", or "backward", which is the default without a scope.
        trace: Whether to print each step.
        keep: A function of a fit and its AIC, whose value for each model on the way goes in the list `.keep`.
        steps: The most moves to make.
        k: The AIC's penalty for each degree of freedom. `np.log(n)` gives the BIC.
        test: A test of `drop1` to show in the trace.
        data: It has no effect, as in R: the fit keeps its own.

    >>> formula(stepAIC(lm("mpg ~ 1", data=data("mtcars")), "~ wt + hp + drat", trace=False))
    mpg ~ wt + hp
    """
    return _search("stepAIC", object, scope, scale, direction, trace, keep, steps, k, test)
