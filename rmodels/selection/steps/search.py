"""`step` and `stepAIC`, which make the same moves and differ in the table of them."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rmodels.design.terms import Term, Terms
from rmodels.errors import DataError, FitError
from rmodels.printing import render
from rmodels.printing.containers import Frame
from rmodels.printing.numbers import format_number, round_decimals
from rmodels.printing.tables import anova_cells
from rmodels.selection.checks import check_count
from rmodels.selection.progress import Progress, say
from rmodels.selection.regressions import without_noise
from rmodels.selection.steps.scope import addable, bounds, changed, droppable
from rmodels.selection.steps.single_terms import checked_request
from rmodels.selection.steps.stage import Columns, Request, Stage, stage_of
from rmodels.syntax.arguments import choose, public

Move = tuple[str, Term]
"""A sign and a term."""


class Visit(NamedTuple):
    move: str
    df_residual: int
    deviance: float
    criterion: float


class ModelPath(Frame):
    """The `anova` field of `stepAIC`, which has a heading and leaves NA blank."""

    @property
    def _constructor(self) -> type:
        return ModelPath

    def r_text(self, digits: int | None = None, row_names: bool = True, right: bool = True) -> str:
        cells = render.frame_cells(self, digits)
        columns = [["" if cell.strip() == "NA" else cell for cell in column] for column in cells.columns]
        return self._heading + cells._replace(columns=columns).text()


def _label(move: Move) -> str:
    return f"{move[0]} {':'.join(move[1])}"


def _best_move(
    stage: Stage, lower: Terms | None, upper: Terms | None, direction: str, request: Request, trace: bool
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
    if trace:
        names = [_label(moves[row - 1]) if row else "<none>" for row in rows]
        say(anova_cells(names, list(table), np.column_stack(list(table.values()))[rows]).text())
    return moves[rows[0] - 1] if rows[0] else None


def _model_text(stage: Stage, criterion: float) -> str:
    return f"AIC={format_number(round_decimals(criterion, 2))}\n{stage.terms.formula}\n\n"


def _search(
    fit: Any, scope: Any, scale: Any, direction: Any, trace: Any, keep: Any, steps: Any, k: Any, name: str
) -> tuple[Any, Frame, dict[str, Any]]:
    """The final fit, the table of the moves to it, and any field that `keep` asks for."""
    stage = stage_of(fit)
    request, is_traced = checked_request(stage, scale, k), bool(trace and trace > 0)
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
    with Progress("steps", wanted=not is_traced) as progress:
        while len(path) <= most and (move := _best_move(stage, lower, upper, direction, request, is_traced)):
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
    return stage.model(), _path_table(path, "Cp" if request.scale else "AIC"), {"keep": kept} if keep else {}


def _path_table(path: list[Visit], criterion: str) -> Frame:
    moves, df, deviances, criteria = zip(*path)
    columns = {"Step": moves, "Df": np.diff(df, prepend=np.nan), "Deviance": np.abs(np.diff(deviances, prepend=np.nan))}
    return Frame(columns | {"Resid. Df": df, "Resid. Dev": deviances, criterion: criteria})


def _with_fields(fit: Any, **fields: Any) -> Any:
    return fit.replace(r_fields=(*type(fit).r_fields, *fields), **fields)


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
) -> Any:
    """Drop and add terms of an `lm` or `glm` fit while that lowers the AIC (R's `step`).

    `scope` is the largest model, as a formula or a fit, or a dict of the "lower" and "upper" ones. `direction` is
    "both", "backward" (the default without a scope) or "forward". `k=np.log(n)` selects by BIC. The result is the
    final fit, with the moves in `.anova`, and in `.keep` a list of `keep(fit, aic)` for each model on the way.

    >>> best = step(lm("mpg ~ wt + hp + drat", data=data("mtcars")), trace=0)
    >>> best.anova
        Step Df Deviance Resid. Df Resid. Dev      AIC
    1        NA       NA        28   183.6819 63.91902
    2 - drat  1 11.36587        29   195.0478 63.84027
    """
    fit, table, kept = _search(object, scope, scale, direction, trace, keep, steps, k, "step")
    return _with_fields(fit, anova=table, **kept)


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
) -> Any:
    """The search of `step`, with the first and last formulas over its `.anova` (MASS's `stepAIC`).

    >>> formula(stepAIC(lm("mpg ~ 1", data=data("mtcars")), "~ wt + hp + drat", trace=False))
    mpg ~ wt + hp
    """
    fit, table, kept = _search(object, scope, scale, direction, trace, keep, steps, k, "stepAIC")
    path = ModelPath(table.assign(Df=table["Df"].abs()))
    path._heading = (
        f"Stepwise Model Path \nAnalysis of Deviance Table\n\nInitial Model:\n{object.formula}\n\n"
        f"Final Model:\n{fit.formula}\n\n\n"
    )
    return _with_fields(fit, anova=path, **kept)
