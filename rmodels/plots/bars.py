"""Pictures of amounts by category: bars, dots, pies and mosaics."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.types import Data, MatrixLike, VectorLike
from rmodels.describing.counts import Counts, CrossTable, cross_count, unpacked
from rmodels.errors import ArgumentError, DataError
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.numerics import Floats
from rmodels.plots.additions import legend
from rmodels.plots.colours import gray_colors
from rmodels.plots.coordinates import formula_variables, is_formula
from rmodels.plots.device import current_panel, drawing, style_of
from rmodels.plots.panel import draw, draw_areas, draw_boxes, draw_line, draw_text, font, name_axis, open_panel, turned
from rmodels.plots.style import Axes, Labels, Style, each, recycled
from rmodels.plots.verb import plots
from rmodels.printing.render import index_text, is_numbering
from rmodels.reading.r_files import as_plain
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Factor, numbers, text_as_number, to_factor
from rmodels.values.rvector import RVector

_PIE_COLOURS = ("white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk")


def _amounts(given: Any, name: str) -> tuple[Floats, list[list[str]]]:
    """A vector, matrix or table as an array, and the names along each of its sides, where it has them."""
    given = as_plain(given) if isinstance(given, RVector) else given
    if isinstance(given, pd.Series | pd.DataFrame):
        values, sides = unpacked(given)
        is_table = isinstance(given, Counts | CrossTable)
        names = [[] if is_numbering(side) and not is_table else index_text(side) for side in sides]
    else:
        values = np.asarray(given)
        names = [[] for _ in range(max(values.ndim, 1))]
    if not values.size:
        raise DataError(f"'{name}' has no values")
    return numbers(to_value(values.ravel(), name), f"'{name}'").reshape(values.shape or 1), names


def bars(heights: Any, names: Sequence[str] | None, style: Style) -> Axes:
    """Bars one unit wide and a fifth apart, as R places them."""
    return barplot(np.asarray(heights), names or None, **vars(style))


@drawing
def barplot(
    height: MatrixLike,
    names_arg: Labels | None = None,
    *,
    width: VectorLike = 1,
    space: VectorLike | None = None,
    legend_text: Labels | None = None,
    beside: bool = False,
    horiz: bool = False,
    density: VectorLike | None = None,
    angle: VectorLike = 45,
    border: VectorLike | None = 1,
    cex_names: float | None = None,
    add: bool = False,
    args_legend: dict[str, Any] | None = None,
    **options: object,
) -> Axes:
    """A bar for each number, or a stack or group of bars for each column (R's `barplot`).

    The `midpoints` of the axes that it returns are the middles of the bars.

    Args:
        height: Give a vector, a matrix or a table of one or two factors.
        names_arg: These go under the bars in place of the heights' own names.
        width: These are the widths of the bars.
        space: This is the gap before each bar, in bars. With `beside`, give the gaps within and between groups.
        legend_text: These label a legend, and True takes the names of the rows.
        beside: True puts a column's bars side by side.
        horiz: True lays the bars on their sides.
        density, angle: A positive density shades the bars with lines at this angle.
        border: This is the colour of the bars' edges.
        cex_names: It scales the names.
        add: True adds to the current plot.
        args_legend: These are further arguments for `legend`.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> barplot([3, 1, 2]).midpoints
    array([0.7, 1.9, 3.1])
    """
    values, names = _amounts(height, "height")
    if values.ndim > 2:
        raise DataError("'height' must be a vector or a matrix")
    rows, columns = (stacks := np.atleast_2d(values)).shape
    style = style_of(options, "barplot").over(col=gray_colors(rows) if values.ndim == 2 else "gray", frame_plot=False)
    grouped = beside and values.ndim == 2
    gaps = np.ravel(np.asarray(((0, 1) if grouped else 0.2) if space is None else space, dtype=float))
    if grouped:
        stacks = stacks.T.reshape(1, -1)
        gaps = np.append(gaps[1], np.full(rows - 1, gaps[0])) if len(gaps) == 2 else gaps
    widths = np.resize(np.asarray(width, dtype=float), stacks.shape[1])
    rights = np.cumsum(widths + np.resize(gaps, len(widths)) * widths.mean())
    tops = np.cumsum(stacks, axis=0)
    floor = np.nanmin(tops) * 0.9 if style.log else 0.0
    bottoms = np.vstack((np.full(len(widths), floor), tops[:-1]))
    middles = rights - widths / 2
    if add:
        ax = current_panel(style.ax)
    else:
        extents = turned(np.array([rights[0] - widths[0], rights[-1]]), np.append(tops, floor), horiz)
        ax = open_panel(*extents, style=style.over(**{"xaxs" if horiz else "yaxs": "i"}))
        labels = names[-1] if names_arg is None else each(names_arg)
        places = middles.reshape(columns, -1).mean(axis=1) if len(labels) == columns else middles
        if labels and len(labels) != len(places):
            raise ArgumentError(f"incorrect number of names: give {columns}, not {len(labels)}")
        name_axis(ax, horiz, places[: len(labels)], labels, style.replace(cex_axis=cex_names or style.cex_axis), False)
    across = (np.repeat(rights - widths, len(stacks)), np.repeat(rights, len(stacks)))
    (left, right), (bottom, top) = turned(across, (bottoms.T.ravel(), tops.T.ravel()), horiz)
    fills = recycled(style.col, rows) if len(stacks) > 1 else style.col
    draw_boxes(ax, left, bottom, right, top, style.replace(col=fills), border, density, angle)
    if (keys := names[0] if legend_text is True else each(legend_text)) and keys[0] not in (None, False):
        step = -1 if len(stacks) > 1 and not horiz else 1  # in the order of the stack
        shown: dict[str, Any] = {
            "x": "topright",
            "legend": keys[::step],
            "fill": recycled(style.col, len(keys))[::step],
            "ax": ax,
        }
        legend(**shown | {name.replace(".", "_"): value for name, value in (args_legend or {}).items()})
    vars(ax)["midpoints"] = middles.reshape(columns, rows).T if grouped else middles
    return ax


@drawing
def dotchart(
    x: MatrixLike,
    labels: Labels | None = None,
    groups: VectorLike | None = None,
    color: VectorLike = 1,
    **options: object,
) -> Axes:
    """Cleveland's dot plot, with a row for each number (R's `dotchart`).

    Args:
        x: Give a vector, or a matrix or table whose columns are groups.
        labels: These name the rows in place of the numbers' own names.
        groups: This factor puts the rows of a vector in groups.
        color: These colour the dots.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> [label.get_text() for label in dotchart([3, 1], ["a", "b"]).get_yticklabels()]
    ['a', 'b']
    """
    values, names = _amounts(x, "x")
    if values.ndim > 2:
        raise DataError("'x' must be a numeric vector or matrix")
    style = style_of(options, "dotchart").over(col=color)
    words = recycled((names[0] or "") if labels is None else labels, values.size)
    codes, headings = np.zeros(values.size, dtype=int), []
    if values.ndim == 2:
        codes, headings = np.arange(values.size) // len(values), names[1] or [""] * values.shape[1]
    elif groups is not None:
        factor = to_factor(to_value(groups, "groups"))
        codes, headings = np.resize(factor.codes, values.size), list(factor.levels)
    # The first group is on top, and each has two spare rows for its heading.
    heights = np.argsort(np.argsort(-codes, kind="stable")) + 1.0 + 2 * (codes.max() - codes)
    ax = open_panel(values, [0, heights.max() + 1 + bool(headings)], style.replace(yaxs="i", las=1))
    titled = {heights[codes == code].max() + 1: name for code, name in enumerate(headings) if code in codes}
    name_axis(ax, True, [*heights, *titled], [*words, *titled.values()], style)
    for heading in ax.get_yticklabels()[len(heights) :]:
        heading.set_fontweight("bold")
    ax.tick_params("y", length=0)
    ax.hlines(heights, *ax.get_xlim(), colors="lightgray", linestyles="dotted", linewidth=0.75)
    return draw(ax, values.T.ravel(), heights, style)


@drawing
def pie(
    x: VectorLike,
    labels: Labels | None = None,
    *,
    radius: float = 0.8,
    clockwise: bool = False,
    init_angle: float | None = None,
    border: VectorLike | None = 1,
    **options: object,
) -> Axes:
    """A pie chart (R's `pie`).

    Args:
        x: These are the sizes of the slices.
        labels: These name the slices in place of the sizes' own names.
        radius: The panel has room for a radius of 1.
        clockwise: True goes round as a clock does.
        init_angle: The first slice starts at this angle: 0 by default, or 90 if `clockwise`.
        border: This is the colour of the slices' edges.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> [label.get_text() for label in pie([3, 1], ["yes", "no"]).texts]
    ['yes', 'no']
    """
    sizes, names = _amounts(x, "x")
    if not ((sizes >= 0).all() and sizes.sum() > 0):
        raise DataError("'x' values must be positive.")
    style = style_of(options, "pie").over(col=_PIE_COLOURS, axes=False, asp=1)
    start = np.radians(90 * clockwise if init_angle is None else init_angle)
    turns = start + (-2 if clockwise else 2) * np.pi * np.append(0, np.cumsum(sizes)) / sizes.sum()
    arcs = radius * np.exp(1j * np.linspace(turns[:-1], turns[1:], 101, axis=1))
    ax = open_panel([-1, 1], [-1, 1], style)
    draw_areas(ax, [np.column_stack((arc.real, arc.imag)) for arc in np.pad(arcs, ((0, 0), (0, 1)))], style, border)
    for spot, word in zip(arcs[:, 50], (names[0] or range(1, sizes.size + 1)) if labels is None else each(labels)):
        if word not in (None, ""):
            draw_line(ax, spot.real * np.array([1, 1.05]), spot.imag * np.array([1, 1.05]))
            draw_text(ax, 1.1 * spot.real, 1.1 * spot.imag, word, 2 if spot.real < 0 else 4, each(style.cex)[0], 1, 0)
    return ax


@drawing
def mosaicplot(
    x: MatrixLike | Formula,
    data: Data | None = None,
    *,
    color: VectorLike | None = None,
    shade: bool = False,
    **options: object,
) -> Axes:
    """A tile for each cell of a table, with an area in proportion to its count (R's `mosaicplot`).

    Args:
        x: Give a table, or a formula such as "~ a + b".
        data: This data frame or table holds the variables of a formula.
        color: These colour the levels of the last factor, and True takes grays.
        shade: True colours cells blue or red whose Pearson residuals under independence pass 2 and 4.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> len(mosaicplot("~ cyl + am", data=data("mtcars")).collections[0].get_paths())
    6
    """
    style = style_of(options, "mosaicplot")
    style = style.over(main=None if "main" in options else Call.leading("mosaicplot", {"x": x})[0])
    x, data = (as_plain(each) if isinstance(each, RVector) else each for each in (x, data))
    if is_formula(x):
        weights = data if isinstance(data, Counts | CrossTable) else None
        if weights is not None:
            cells, sides = unpacked(weights)
            ordered = [pd.CategoricalIndex(side, side, name=side.name) for side in sides]
            data = pd.MultiIndex.from_product(ordered).to_frame(index=False)
        variables, _, style = formula_variables(x, data, None, style)
        factors = [to_factor(variable.value) for variable in variables]
        counts = cross_count(factors)
        if weights is not None:
            counts = np.zeros(counts.shape)
            np.add.at(counts, tuple(factor.codes for factor in factors), cells.ravel())
        names, titles = [list(factor.levels) for factor in factors], [variable.label for variable in variables]
    else:
        counts, names = _amounts(x, "x")
        titles = [side.name for side in unpacked(x)[1]] if isinstance(x, pd.Series | pd.DataFrame) else []
    if not ((counts >= 0).all() and counts.sum() > 0):
        raise DataError("a mosaic needs counts that are not missing, negative or all zero")
    fills = gray_colors(counts.shape[-1]) if color is True else "gray" if color is None or color is False else color
    fills = _shades(counts) if shade else recycled(fills, counts.shape[-1])
    style = style.over(cex_axis=0.66, xpd=True, col=fills, **dict(zip(("xlab", "ylab"), titles)))
    ax = open_panel([0, 1], [0, 1], style.replace(axes=False, xaxs="i", yaxs="i"))
    tiles = _tiles(counts, np.array([[0.0, 1.0], [1.0, 0.0]]), 0)
    draw_boxes(ax, *tiles.reshape(-1, 4).T[[0, 2, 1, 3]], style)
    for depth, levels in enumerate(names[:4]):  # along the top, the left, the bottom and the right
        outermost = tuple(
            slice(None) if at == depth else -(depth == 3 or (at, depth) == (1, 2)) for at in range(depth + 1)
        )
        ends = tiles[outermost][..., depth % 2, :].reshape(counts.shape[depth], -1)
        for level, middle in zip(levels, (ends.min(axis=1) + ends.max(axis=1)) / 2):
            spot = ((middle, 1.025), (-0.025, middle), (middle, -0.025), (1.025, middle))[depth]
            turn = 90 * (style.las not in ((0, 1), (1, 2))[depth % 2])
            across, up = (("center", "bottom"), ("right", "center"), ("center", "top"), ("left", "center"))[depth]
            ax.text(spot[0], spot[1], level, ha=across, va=up, rotation=turn, **font(ax, style.cex_axis))
    return ax


def _tiles(counts: Floats, room: Floats, depth: int) -> Floats:
    """Each cell's two ends across and two ends down. The factors split the room across and down in turn."""
    if not counts.ndim:
        return room
    totals, (start, end) = counts.reshape(len(counts), -1).sum(axis=1), room[depth % 2]
    gap = min(0.02, 0.2 / len(counts))
    shares = (totals / totals.sum() if totals.any() else totals) * (1 - gap * (len(counts) - 1))
    stops = np.cumsum(shares + gap) - gap
    rooms = np.tile(room, (len(counts), 1, 1))
    rooms[:, depth % 2] = start + (end - start) * np.column_stack((stops - shares, stops))
    return np.array([_tiles(np.asarray(part), own, depth + 1) for part, own in zip(counts, rooms)])


def _shades(counts: Floats) -> np.ndarray:
    expected = np.full(counts.shape, float(counts.sum()))
    for side in range(counts.ndim):
        expected *= counts.sum(axis=tuple(set(range(counts.ndim)) - {side}), keepdims=True) / counts.sum()
    residuals = np.nan_to_num((counts - expected) / np.sqrt(expected))
    return np.array(["#FF4040", "#FFB0B0", "white", "#B0B0FF", "#4040FF"])[np.digitize(residuals, (-4, -2, 2, 4))]


@plots.register(Counts, CrossTable)
def plot_table(x: Any, type: str = "h", **options: Any) -> Axes:
    counts, (names, *others) = _amounts(x, "x")
    (text,) = Call.leading("plot", {"x": x})
    if others:
        return mosaicplot(x, main=options.pop("main", text), **options)
    places = np.array([text_as_number(name) for name in names])
    places = np.arange(1.0, len(names) + 1) if np.isnan(places).any() else places
    style = style_of(options, "plot").over(
        type=type, lwd=2, xlab=(x.titles or [None])[0] if isinstance(x, RVector) else x.index.name, ylab=text
    )
    name_axis(ax := open_panel(places, [0, counts.max()], style), False, places, names, style)
    return draw(ax, places, counts, style)


def spines(groups: Factor, y: Factor, style: Style) -> Axes:
    """The shares of a factor's levels in each group, on bars as wide as the groups are large (R's `spineplot`)."""
    counts = cross_count([groups, y]).astype(float)
    tiles = _tiles(counts, np.array([[0.0, 1.0], [1.0, 0.0]]), 0)
    style = style.over(col=gray_colors(len(y.levels), rev=True), xaxs="i", yaxs="i", frame_plot=False)
    ax = open_panel([0, 1], [0, 1], style)
    name_axis(ax, False, tiles[:, 0, 0].mean(axis=1), groups.levels, style, False)
    shares = counts.sum(axis=0) / counts.sum()
    name_axis(ax, True, 1 - np.cumsum(shares) + shares / 2, y.levels, style, False)
    return draw_boxes(ax, *tiles.reshape(-1, 4).T[[0, 2, 1, 3]], style.replace(col=recycled(style.col, len(y.levels))))
