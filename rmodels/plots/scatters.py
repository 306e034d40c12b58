"""Plots of points and curves: `plot` of data, `pairs`, `matplot` and `curve`."""

from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.limits import check_size
from rmodels.errors import ArgumentError, DataError
from rmodels.evaluation.environment import Environment
from rmodels.evaluation.evaluate import evaluate
from rmodels.language.parser import parse
from rmodels.models.smoothers.scatter import lowess
from rmodels.numerics import Floats
from rmodels.plots.coordinates import (
    Variable,
    against_index,
    as_written,
    columns_in,
    coordinates,
    formula_variables,
    is_formula,
)
from rmodels.plots.device import current_panel, device, drawing, panel_in, style_of, unechoed
from rmodels.plots.distributions import bars, boxes_by_group
from rmodels.plots.panel import draw, draw_line, font, open_panel, scatter
from rmodels.plots.style import Axes, Style, recycled
from rmodels.plots.times import along, mark_times
from rmodels.plots.verb import plots
from rmodels.printing.containers import Matrix
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Factor, numbers, on_clock
from rmodels.values.times import Times

MAX_PAIRED_COLUMNS = 30


@plots.register(object)
@unechoed
def _plot(x: Any, y: Any = None, type: Any = None, *, data: Any = None, subset: Any = None, **options: Any) -> Any:
    style = style_of(options | {"type": type}, "plot")
    if is_formula(x):
        variables, has_response, style = formula_variables(x, data if y is None else y, subset, style)
        if not has_response or len(variables) == 1:
            return _plot_columns(variables, style)
        response, *predictors = variables
        if style.has_one_ax and len(predictors) > 1:
            raise ArgumentError("'ax' holds one panel, and the formula has several predictors")
        panels = [_plot_pair(predictor, response, style) for predictor in predictors]
        return panels if len(panels) > 1 else panels[0]
    if data is not None or subset is not None:
        raise ArgumentError("'data' and 'subset' need a formula, such as plot(\"y ~ x\", data=d)")
    is_table = not isinstance(x, Matrix | np.ndarray) and not (isinstance(x, Mapping) and "x" in x and "y" in x)
    if y is None and is_table and (columns := columns_in(x)):
        return _plot_columns(columns, style)
    first, second = coordinates("plot", x, y, labelled=True)
    return (
        _plot_columns([second], style)
        if y is None and isinstance(second.value, Factor)
        else _plot_pair(first, second, style)
    )


def _plot_columns(columns: list[Variable], style: Style) -> Any:
    if len(columns) > 2:
        return _scatter_matrix(columns, style)
    if len(columns) == 2:
        return _plot_pair(columns[0], columns[1], style)
    if isinstance(factor := columns[0].value, Factor):
        return bars(np.bincount(factor.codes + 1, minlength=len(factor.levels) + 1)[1:], factor.levels, style)
    return _plot_pair(*against_index(columns[0]), style)


def _plot_pair(x: Variable, y: Variable, style: Style) -> Axes:
    style = style.over(xlab=x.label, ylab=y.label)
    if isinstance(x.value, Factor) and not isinstance(y.value, Factor):
        return boxes_by_group(y.positions, x.value, style)
    limits = {
        name: on_clock(to_value(given, name), each.value.clock).values
        for name, given, each in (("xlim", style.xlim, x), ("ylim", style.ylim, y))
        if given is not None and isinstance(each.value, Times)
    }
    ax = scatter(x.positions, y.positions, style.replace(**limits))
    mark_times(ax.xaxis, x.value)
    mark_times(ax.yaxis, y.value)
    return ax


@drawing
def pairs(
    x: Any,
    labels: Any = None,
    panel: Callable[..., Any] | None = None,
    *,
    data: Any = None,
    subset: Any = None,
    lower_panel: Any = True,
    upper_panel: Any = True,
    **options: Any,
) -> Any:
    """A matrix of scatter plots of a table's columns, or of a formula's variables (R's `pairs`).

    `panel(x, y, **options)`, such as `panel_smooth`, draws each one. `lower_panel` and `upper_panel` replace it on
    one side, where None leaves that side empty. The result is a square array of axes.

    >>> pairs(data("trees")).shape
    (3, 3)
    """
    style = style_of(options, "pairs")
    if is_formula(x):
        if isinstance(labels, pd.DataFrame):  # R's formula method takes the data second
            data, labels = labels, None
        columns, _, style = formula_variables(x, data, subset, style)
    else:
        columns = columns_in(x) or []
    if len(columns) < 2:
        raise DataError("only one column in the argument to 'pairs'")
    if labels is not None:
        columns = [Variable(str(label), old.value) for label, old in zip(recycled(labels, len(columns)), columns)]
    sides = [(panel or True) if given is True else given for given in (lower_panel, upper_panel)]
    return _scatter_matrix(columns, style, *sides)


def _scatter_matrix(columns: list[Variable], style: Style, lower: Any = True, upper: Any = True) -> Any:
    count, values = len(columns), [column.positions for column in columns]
    check_size("the number of columns in a scatter-plot matrix", count, MAX_PAIRED_COLUMNS, "choose fewer")
    if style.has_one_ax:
        raise ArgumentError("'ax' holds one panel, and a scatter-plot matrix needs a square array of them")
    panels = np.full((count, count), None)
    given: Any = None if style.ax is None else np.reshape([style.ax.take() for _ in panels.flat], panels.shape)
    figure = device().new_page() if given is None else given[0, 0].figure
    marks = {name: value for name, value in vars(style).items() if name in ("col", "bg", "pch", "cex", "lwd")}
    outer = (4, 4, 4 if style.main is None else 6, 4)
    # The names are as large as the longest allows.
    name_size = min(2.0, 95 / count / max(len(column.label) for column in columns))
    for row, column in np.ndindex(count, count):
        painter = lower if row > column else upper
        if row != column and not painter:
            continue
        ax = panels[row, column] = (
            panel_in(figure, (count, count), (row, column), (0.5,) * 4, outer) if given is None else given[row, column]
        )
        # Scales alternate between the sides of the page.
        on_top, on_right = column % 2 == 1, row % 2 == 0
        has_x, has_y = row == (0 if on_top else count - 1), column == (count - 1 if on_right else 0)
        open_panel(
            values[column],
            values[row],
            style.replace(ax=ax, main=None, xaxt="s" if has_x else "n", yaxt="s" if has_y else "n"),
        )
        mark_times(ax.xaxis, columns[column].value, has_x)
        mark_times(ax.yaxis, columns[row].value, has_y)
        if has_x and on_top:
            ax.xaxis.tick_top()
        if has_y and on_right:
            ax.yaxis.tick_right()
        if row == column:
            ax.text(
                0.5, 0.5, columns[row].label, transform=ax.transAxes, ha="center", va="center", **font(ax, name_size)
            )
        elif painter is True:
            draw(ax, values[column], values[row], style)
        else:
            painter(values[column], values[row], **marks)
    if style.main is not None:
        figure.suptitle(style.main, weight="bold", parse_math=False)
    return panels


def draw_smooth(ax: Axes, x: Floats, y: Floats, share: float = 2 / 3, passes: int = 3, col: Any = 2) -> None:
    if (finite := np.isfinite(x) & np.isfinite(y)).any():
        smooth = lowess(x[finite], y[finite], share, passes)
        draw_line(ax, np.asarray(smooth.x), np.asarray(smooth.y), col)


@drawing
def panel_smooth(x: Any, y: Any, col_smooth: Any = 2, span: float = 2 / 3, iter: int = 3, **options: Any) -> Axes:
    """Add points and their lowess curve, as a `panel` for `pairs` (R's `panel.smooth`).

    >>> len(pairs(data("cars"), panel=panel_smooth)[0, 1].lines)
    2
    """
    style = style_of(options, "panel_smooth")
    x, y = (variable.positions for variable in coordinates("panel_smooth", x, y))
    draw_smooth(ax := draw(current_panel(style.ax), x, y, style), x, y, span, iter, col_smooth)
    return ax


def draw_columns(ax: Axes, x: Floats, y: Floats, style: Style) -> Axes:
    """Each column of `y` against the same column of `x`, taking the styles in turn."""
    style = style.over(col=range(1, 7), lty=range(1, 6), pch=list("1234567890abcdefghijklmnopqrstuvwxyz"))
    count = max(x.shape[1], y.shape[1])
    kinds = list(style.type) if isinstance(style.type, str) else style.type
    turns = {name: recycled(getattr(style, name), count) for name in ("col", "lty", "lwd", "pch", "cex", "bg")}
    for at, kind in enumerate(recycled(kinds, count)):
        own = Style(type=kind, **{name: values[at] for name, values in turns.items()})
        draw(ax, x[:, at % x.shape[1]], y[:, at % y.shape[1]], own)
    return ax


def _matrices(x: Any, y: Any) -> tuple[Floats, Floats]:
    given = [numbers(to_value(each, name), f"'{name}'") for each, name in ((x, "x"), (y, "y")) if each is not None]
    x, y = given if len(given) == 2 else (np.arange(1.0, len(given[0]) + 1), given[0])
    if len(x) != len(y):
        raise DataError(f"'x' and 'y' must have same number of rows, and have {len(x)} and {len(y)}")
    return np.column_stack([x]), np.column_stack([y])


@drawing
def matplot(x: Any, y: Any = None, type: Any = "p", *, add: bool = False, **options: Any) -> Axes:
    """Plot the columns of one matrix against those of another, or against a vector (R's `matplot`).

    >>> x = np.linspace(0, 1, 101)
    >>> len(matplot(x, bs(x, df=6), type="l").lines)
    6
    """
    style, texts = style_of(options | {"type": type}, "matplot"), as_written("matplot", x=x, y=y)
    style = style.over(ylab=texts[0]) if y is None else style.over(xlab=texts[0], ylab=texts[1])
    if add:
        return _add_columns(x, y, style)
    across, up = _matrices(x, y)
    ax = draw_columns(open_panel(across, up, style), across, up, style)
    mark_times(ax.xaxis, to_value(x, "x"), y is not None)
    return ax


def _add_columns(x: Any, y: Any, style: Style) -> Axes:
    ax = current_panel(style.ax)
    return draw_columns(ax, *_matrices(x if y is None else along(ax.xaxis, to_value(x, "x")), y), style)


@drawing
def matlines(x: Any, y: Any = None, type: Any = "l", **options: Any) -> Axes:
    """Add a line for each column of a matrix, such as a fit and its interval (R's `matlines`).

    >>> cars = data("cars"); ax = plot(cars)
    >>> len(matlines(cars["speed"], predict(lm("dist ~ speed", data=cars), interval="confidence")).lines)
    4
    """
    style = style_of(options | {"type": type}, "matlines")
    return _add_columns(x, y, style)


@drawing
def curve(expr: Any, from_: Any = None, to: Any = None, n: int = 101, add: bool = False, **options: Any) -> Axes:
    """Draw a function, or R text in `x`, between two limits (R's `curve`).

    >>> curve("x^2", 0, 2).lines[0].get_xydata()[-1]
    array([2., 4.])
    """
    if not (isinstance(expr, str) or callable(expr)):
        raise ArgumentError(f"'expr' must be a function, or R text in x, not {type(expr).__name__}")
    style = style_of(options, "curve")
    ends = (0, 1) if style.xlim is None else style.xlim
    if add:
        low, high = current_panel(style.ax).get_xlim()
        ends = (low + (high - low) / 27, high - (high - low) / 27)  # without the margins of 4%
    check_size("'n'", n, 10**7)
    x = np.linspace(ends[0] if from_ is None else from_, ends[1] if to is None else to, int(n))
    y = evaluate(parse(expr), Environment(None, {"x": x})) if isinstance(expr, str) else to_value(expr(x), "expr")
    if (y := numbers(y).ravel()).shape != x.shape:
        raise DataError("'expr' did not evaluate to an object of length 'n'")
    style = style.over(
        type="l", xlab="x", ylab=expr if isinstance(expr, str) else f"{getattr(expr, '__name__', 'f')}(x)"
    )
    return draw(current_panel(style.ax), x, y, style) if add else scatter(x, y, style)


plots.register(FunctionType, np.ufunc)(curve.__wrapped__)  # type: ignore[attr-defined]
