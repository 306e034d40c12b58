"""Plots of points and curves: `plot` of data, `pairs`, `matplot` and `curve`."""

from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any, cast

import numpy as np
import pandas as pd

from rmodels.core.limits import check_size
from rmodels.core.types import Data, MatrixLike, VectorLike
from rmodels.errors import ArgumentError, DataError
from rmodels.evaluation.environment import Environment
from rmodels.evaluation.evaluate import evaluate
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.language.parser import parse
from rmodels.models.smoothers.scatter import lowess
from rmodels.numerics import Floats
from rmodels.plots.bars import bars, plot_table, spines
from rmodels.plots.coordinates import Variable, against_index, columns_in, coordinates, formula_variables, is_formula
from rmodels.plots.device import current_panel, device, drawing, panel_in, style_of
from rmodels.plots.distributions import histogram
from rmodels.plots.groups import boxplot
from rmodels.plots.panel import draw, draw_line, font, open_panel, scatter, title_look
from rmodels.plots.style import Axes, Style, recycled
from rmodels.plots.times import along, mark_times, open_panel_for
from rmodels.plots.verb import plots
from rmodels.printing.containers import Matrix
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Factor, numbers
from rmodels.values.rvector import RVector

MAX_PAIRED_COLUMNS = 30


@plots.register(object)
def _plot(x: Any, y: Any = None, type: Any = None, *, data: Any = None, subset: Any = None, **options: object) -> Any:
    if isinstance(x, RVector) and "table" in x.classes:
        return plot_table(x, type or "h", **options)
    style = style_of(options | {"type": type}, "plot")
    if is_formula(x):
        variables, has_response, style = formula_variables(x, data if y is None else y, subset, style)
        if not has_response or len(variables) == 1:
            return _plot_columns(variables, style)
        response, *predictors = variables
        style.check_room(len(predictors), ", and the formula has several predictors")
        panels = [_plot_pair(predictor, response, style, True) for predictor in predictors]
        return panels if len(panels) > 1 else panels[0]
    if data is not None or subset is not None:
        raise ArgumentError("'data' and 'subset' need a formula, such as plot(\"y ~ x\", data=d)")
    is_table = not isinstance(x, Matrix | np.ndarray) and not (isinstance(x, Mapping) and "x" in x and "y" in x)
    if y is None and is_table and (columns := columns_in(x)):
        return _plot_columns(columns, style)
    first, second = coordinates("plot", x, y, labelled=True)
    if y is None and isinstance(second.value, Factor):
        return _plot_columns([second], style)
    return _plot_pair(first, second, style)


def _plot_columns(columns: list[Variable], style: Style) -> Axes | np.ndarray:
    if len(columns) > 2:
        return _scatter_matrix(columns, style)
    if len(columns) == 2:
        return _plot_pair(columns[0], columns[1], style)
    if isinstance(factor := columns[0].value, Factor):
        return bars(np.bincount(factor.codes + 1, minlength=len(factor.levels) + 1)[1:], factor.levels, style)
    return _plot_pair(*against_index(columns[0]), style)


def _plot_pair(x: Variable, y: Variable, style: Style, is_response: bool = False) -> Axes:
    style = style.over(xlab=x.label, ylab=y.label)
    across, up = x.positions, y.positions
    if isinstance(y.value, Factor) and not y.value.is_text:
        if isinstance(x.value, Factor):
            return spines(x.value, y.value, style)
        if is_response:
            edges = histogram(across)["breaks"]
            codes = np.where(np.isfinite(across), np.searchsorted(edges[1:-1], across), -1)
            return spines(Factor(codes=codes, levels=tuple(f"{edge:g}-" for edge in edges[:-1])), y.value, style)
    elif isinstance(x.value, Factor) and not isinstance(y.value, Factor):
        samples = {level: up[x.value.codes == code] for code, level in enumerate(x.value.levels)}
        return cast(Axes, boxplot(samples, **vars(style)))
    return draw(open_panel_for(across, up, style, x.value, y.value), across, up, style)


@drawing
def pairs(
    x: MatrixLike | Formula,
    labels: MatrixLike | None = None,
    panel: Callable[..., object] | None = None,
    *,
    data: Data | None = None,
    subset: VectorLike | None = None,
    lower_panel: Callable[..., object] | bool | None = True,
    upper_panel: Callable[..., object] | bool | None = True,
    **options: object,
) -> np.ndarray:
    """A matrix of scatter plots of a table's columns, or of a formula's variables (R's `pairs`).

    Args:
        x: Give a table, or a formula such as "~ a + b + c". The result is a square array of axes.
        labels: These name the variables on the diagonal.
        panel: This function of `x`, `y` and graphical parameters, such as `panel_smooth`, draws each panel.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        lower_panel: It replaces `panel` below the diagonal, and None leaves that side empty.
        upper_panel: It does the same above the diagonal.
        **options: These are graphical parameters, which `help(par)` explains.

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


def _scatter_matrix(columns: list[Variable], style: Style, lower: Any = True, upper: Any = True) -> np.ndarray:
    count, values = len(columns), [column.positions for column in columns]
    check_size("the number of columns in a scatter-plot matrix", count, MAX_PAIRED_COLUMNS, "choose fewer")
    style.check_room(count**2, ", and a scatter-plot matrix needs a square array of them")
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
        own = style.replace(ax=ax, main=None, xaxt="s" if has_x else "n", yaxt="s" if has_y else "n")
        open_panel(values[column], values[row], own)
        mark_times(ax.xaxis, columns[column].value, has_x)
        mark_times(ax.yaxis, columns[row].value, has_y)
        if has_x and on_top:
            ax.xaxis.tick_top()
        if has_y and on_right:
            ax.yaxis.tick_right()
        if row == column:
            name = columns[row].label
            ax.text(0.5, 0.5, name, transform=ax.transAxes, ha="center", va="center", **font(ax, name_size))
        elif painter is True:
            draw(ax, values[column], values[row], style)
        else:
            painter(values[column], values[row], **marks)
    if style.main is not None:
        words, look = title_look(panels[0, 0], style.main, 1.8, style.col_main, style.font_main)
        figure.suptitle(words, **look)
    return panels


def draw_smooth(
    ax: Axes, x: Floats, y: Floats, share: float = 2 / 3, passes: int = 3, col: object = 2, lty: object = 1
) -> None:
    if (finite := np.isfinite(x) & np.isfinite(y)).any():
        smooth = lowess(x[finite], y[finite], share, passes)
        draw_line(ax, np.asarray(smooth.x), np.asarray(smooth.y), col, lty)


@drawing
def panel_smooth(
    x: VectorLike, y: VectorLike, col_smooth: str | int = 2, span: float = 2 / 3, iter: int = 3, **options: object
) -> Axes:
    """Add points and their lowess curve, as a `panel` for `pairs` (R's `panel.smooth`).

    Args:
        x: These are the positions across.
        y: These are the heights.
        col_smooth: This is the colour of the curve.
        span: This share of the points shapes the curve at each place.
        iter: This many further passes play down outliers.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> len(pairs(data("cars"), panel=panel_smooth)[0, 1].lines)
    2
    """
    style = style_of(options, "panel_smooth")
    across, up = (variable.positions for variable in coordinates("panel_smooth", x, y))
    draw_smooth(ax := draw(current_panel(style.ax), across, up, style), across, up, span, iter, col_smooth, style.lty)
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
def matplot(
    x: MatrixLike, y: MatrixLike | None = None, type: str | Sequence[str] = "p", *, add: bool = False, **options: object
) -> Axes:
    """Plot the columns of one matrix against those of another, or against a vector (R's `matplot`).

    Args:
        x: These are the positions across or, without `y`, the heights.
        y: Each column holds the heights of one series.
        type: The series take these letters in turn, such as "p" for points and "l" for lines.
        add: True adds to the current plot.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> x = np.linspace(0, 1, 101)
    >>> len(matplot(x, bs(x, df=6), type="l").lines)
    6
    """
    style, texts = style_of(options | {"type": type}, "matplot"), Call.leading("matplot", {"x": x, "y": y})
    style = style.over(ylab=texts[0]) if y is None else style.over(xlab=texts[0], ylab=texts[1])
    if add:
        return _add_columns(x, y, style)
    across, up = _matrices(x, y)
    ax = draw_columns(open_panel(across, up, style), across, up, style)
    mark_times(ax.xaxis, to_value(x, "x"), y is not None)
    return ax


def _add_columns(x: object, y: object, style: Style) -> Axes:
    ax = current_panel(style.ax)
    return draw_columns(ax, *_matrices(x if y is None else along(ax.xaxis, to_value(x, "x")), y), style)


@drawing
def matlines(x: MatrixLike, y: MatrixLike | None = None, type: str | Sequence[str] = "l", **options: object) -> Axes:
    """Add a line for each column of a matrix, such as a fit and its interval (R's `matlines`).

    Args:
        x: These are the positions across or, without `y`, the heights.
        y: Each column holds the heights of one line.
        type: The series take these letters in turn, such as "p" for points and "l" for lines.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> cars = data("cars"); ax = plot(cars)
    >>> len(matlines(cars["speed"], predict(lm("dist ~ speed", data=cars), interval="confidence")).lines)
    4
    """
    return _add_columns(x, y, style_of(options | {"type": type}, "matlines"))


@drawing
def curve(
    expr: str | Callable[..., object],
    from_: float | None = None,
    to: float | None = None,
    n: int = 101,
    add: bool = False,
    **options: object,
) -> Axes:
    """Draw a function, or R text in `x`, between two limits (R's `curve`).

    Args:
        expr: Give a function of a vector, or R text such as "x^2".
        from_: The curve starts here. The default is from `xlim` or the current plot, or else 0.
        to: The curve ends here. The default is from `xlim` or the current plot, or else 1.
        n: It is drawn through this many points.
        add: True adds to the current plot.
        **options: These are graphical parameters, which `help(par)` explains.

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
    name = expr if isinstance(expr, str) else f"{getattr(expr, '__name__', 'f')}(x)"
    style = style.over(type="l", xlab="x", ylab=name)
    return draw(current_panel(style.ax), x, y, style) if add else scatter(x, y, style)


plots.register(FunctionType, np.ufunc)(curve.__wrapped__)  # type: ignore[attr-defined]
