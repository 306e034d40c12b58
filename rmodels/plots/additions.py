"""What is added to a plot by hand: lines, points, text and legends."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.types import Data, VectorLike
from rmodels.core.verbs import call_verb
from rmodels.describing.densities import EmpiricalDistribution
from rmodels.errors import ArgumentError, warn
from rmodels.language.nodes import Node
from rmodels.numerics import Floats
from rmodels.plots.coordinates import Places, Points, against_index, coordinates, formula_variables, is_formula
from rmodels.plots.device import current_panel, drawing, style_of
from rmodels.plots.notation import typeset
from rmodels.plots.panel import (
    add_titles,
    draw,
    draw_rug,
    draw_rule,
    draw_segments,
    draw_text,
    font,
    marker_look,
    title_look,
)
from rmodels.plots.samples import plot_steps
from rmodels.plots.style import Axes, Labels, Style, colour, each, line_look, recycled, side_name
from rmodels.plots.times import along, corners_along, places_along
from rmodels.printing.containers import Array
from rmodels.printing.result import Result

if TYPE_CHECKING:
    from matplotlib.legend import Legend

_CORNERS = {
    "bottomright": "lower right", "bottom": "lower center", "bottomleft": "lower left", "left": "center left",
    "topleft": "upper left", "top": "upper center", "topright": "upper right", "right": "center right",
    "center": "center",
}  # fmt: skip


def _are_words(given: object) -> bool:
    return isinstance(each(given)[0], str | Node)


def _places(function: str, x: Any, y: Any, data: Any, subset: Any, style: Style) -> tuple[Floats, Floats, Style]:
    if is_formula(x):
        variables, has_response, style = formula_variables(x, data if y is None else y, subset, style)
        if not has_response or len(variables) > 2:
            raise ArgumentError(f'{function}() needs a formula with one variable on each side, such as "y ~ x"')
        x, y = variables[::-1] if len(variables) == 2 else against_index(variables[0])
    else:
        x, y = coordinates(function, x, y)
    ax = current_panel(style.ax)
    x, y = (each._replace(value=along(axis, each.value)) for each, axis in ((x, ax.xaxis), (y, ax.yaxis)))
    return x.positions, y.positions, style


@drawing
def lines(
    x: Points | EmpiricalDistribution,
    y: Places | Data | None = None,
    type: str = "l",
    *,
    data: Data | None = None,
    subset: VectorLike | None = None,
    **options: object,
) -> Axes:
    """Add a line through points, in their order (R's `lines`).

    Args:
        x: Give the positions across, a formula, or anything with `x` and `y`, such as a `lowess`.
        y: These are the heights.
        type: "l" draws lines, "b" adds points, and "s" draws steps.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> cars = data("cars"); ax = plot(cars)
    >>> len(lines(lowess(cars), col="red", lty=2).lines)
    2
    """
    if isinstance(x, EmpiricalDistribution):
        return plot_steps(x, add=True, **options)  # type: ignore[arg-type]
    across, up, style = _places("lines", x, y, data, subset, style_of(options | {"type": type}, "lines"))
    return draw(current_panel(style.ax), across, up, style)


@drawing
def points(
    x: Points,
    y: Places | Data | None = None,
    type: str = "p",
    *,
    data: Data | None = None,
    subset: VectorLike | None = None,
    **options: object,
) -> Axes:
    """Add points, given as for `lines` (R's `points`).

    Args:
        x: Give the positions across, a formula, or anything with `x` and `y`.
        y: These are the heights.
        type: "p" draws points, and "b" joins them.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot(data("cars"))
    >>> points(15, 40, pch=19, col=2).lines[-1].get_xydata()
    array([[15., 40.]])
    """
    across, up, style = _places("points", x, y, data, subset, style_of(options | {"type": type}, "points"))
    return draw(current_panel(style.ax), across, up, style)


@drawing
def abline(
    a: VectorLike | Result | None = None,
    b: VectorLike | None = None,
    h: Places | None = None,
    v: Places | None = None,
    reg: Result | None = None,
    coef: VectorLike | None = None,
    **options: object,
) -> Axes:
    """Add a fit's line, the line of intercept `a` and slope `b`, or lines at heights `h` or places `v` (R's `abline`).

    Args:
        a: Give the intercept, or a fit.
        b: This is the slope.
        h: These are the heights of level lines.
        v: These are the places of upright lines.
        reg: The first two coefficients of this fit give the line.
        coef: It holds the intercept and the slope.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> cars = data("cars"); ax = plot(cars)
    >>> len(abline(lm("dist ~ speed", data=cars), col="blue").lines)
    2
    """
    style = style_of(options, "abline")
    ax = current_panel(style.ax)
    line = next((given for given in (reg, coef, a) if given is not None), None)
    if isinstance(line, Result):
        values = places_along(coefficients := call_verb("get_coef", line), "reg")
        if len(values) > 2:
            warn(f"only using the first two of {len(values)} regression coefficients")
        if len(values) == 1:  # a line through the origin or, for y ~ 1, a level one
            values = np.append(values, 0.0) if "(Intercept)" in coefficients else np.append(0.0, values)
        line, b = values[:2], None
    if line is not None or b is not None:
        values = np.concatenate([places_along(given, "a") for given in (line, b) if given is not None])
        if len(values) < 2 or not np.isfinite(values[:2]).all():
            raise ArgumentError("'a' and 'b' must be finite: give a fit, or an intercept and a slope")
        draw_rule(ax, style, values[0], values[1])
    for places, rule, axis in ((h, ax.axhline, ax.yaxis), (v, ax.axvline, ax.xaxis)):
        values = np.empty(0) if places is None else places_along(places, "h and v", axis)
        for place, *look in zip(values, *(recycled(given, len(values)) for given in (style.col, style.lty, style.lwd))):
            rule(place, **line_look(*look))
    return ax


@drawing
def segments(x0: Places, y0: Places, x1: Places | None = None, y1: Places | None = None, **options: object) -> Axes:
    """Add a segment from each (x0, y0) to its (x1, y1), such as a residual (R's `segments`).

    Args:
        x0: The segments start at these positions across.
        y0: They start at these heights.
        x1: They end at these positions across, which are `x0` by default.
        y1: They end at these heights, which are `y0` by default.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> cars = data("cars"); ax = plot(cars)
    >>> ax = segments(cars["speed"], cars["dist"], y1=fitted(lm("dist ~ speed", data=cars)), col="gray")
    """
    style = style_of(options, "segments")
    ax = current_panel(style.ax)
    draw_segments(ax, *corners_along(ax, "segments", x0, y0, x1, y1), style=style)
    return ax


@drawing
def rug(x: Places, side: int = 1, *, ticksize: float = 0.03, **options: object) -> Axes:
    """Mark each value along the bottom (1), left (2), top (3) or right (4) of the plot (R's `rug`).

    Args:
        x: These are the values to mark.
        side: It numbers the side, from 1 to 4.
        ticksize: It is accepted as in R, but the marks keep their length.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> cars = data("cars"); ax = plot(cars)
    >>> ax = rug(cars["speed"])
    """
    style = style_of(options, "rug")
    side_name(side)
    ax = current_panel(style.ax)
    draw_rug(ax, places_along(x, "x", ax.xaxis if side % 2 else ax.yaxis), each(style.col)[0], side)
    return ax


@drawing
def text(
    x: Points,
    y: Places | Data | None = None,
    labels: Labels | None = None,
    *,
    pos: VectorLike | None = None,
    offset: float = 0.5,
    data: Data | None = None,
    **options: object,
) -> Axes:
    """Write labels on points or, with `pos` from 1 to 4, below, left of, above or right of them (R's `text`).

    Args:
        x: Give the positions across, a formula, or anything with `x` and `y`.
        y: These are the heights.
        labels: These are the words. The default numbers the points.
        pos: It puts a label below (1), left of (2), above (3) or right of (4) its point.
        offset: This is the gap that `pos` leaves, in characters.
        data: This table holds the variables of a formula.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot(data("cars"))
    >>> text(10, 100, "fast", pos=4).texts[-1].get_text()
    'fast'
    """
    if labels is None and y is not None and not is_formula(x) and (getattr(x, "ndim", 1) == 2 or _are_words(y)):
        y, labels = None, y  # as in text(xy, names)
    across, up, style = _places("text", x, y, data, None, style_of(options, "text"))
    ax = current_panel(style.ax)
    words = range(1, len(across) + 1) if labels is None else np.asarray(labels, dtype=object)
    looks = (recycled(given, len(across)) for given in (words, pos, style.cex, style.col))
    for right, height, word, side, cex, col in zip(across, up, *looks):
        if word is not None and np.isfinite(right + height):
            draw_text(ax, right, height, word, side, cex, col, offset, style)
    return ax


@drawing
def identify(x: Points, y: Places | None = None, labels: Labels | None = None, n: int = 1, **options: object) -> Array:
    """Give no points, as R does in a script, where nobody can click on them (R's `identify`). `text` labels points.

    Args:
        x, y: These are the points.
        labels: These would name them.
        n: This many would be chosen.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> identify([1, 2], [3, 4])
    integer(0)
    """
    return np.empty(0, dtype=int).view(Array)


@drawing
def title(
    main: Labels | None = None,
    sub: Labels | None = None,
    xlab: Labels | None = None,
    ylab: Labels | None = None,
    line: float | None = None,
    outer: bool = False,
    **options: object,
) -> Axes:
    """Add a title or the labels of the axes (R's `title`).

    Args:
        main: This is the title.
        sub: This line goes below the plot.
        xlab: It labels the horizontal axis.
        ylab: It labels the vertical axis.
        line: It is accepted as in R, but the words keep their places.
        outer: True puts the title above the whole page.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot(data("cars"))
    >>> title("Stopping distance").get_title()
    'Stopping distance'
    """
    style = style_of(options | {"main": main, "sub": sub, "xlab": xlab, "ylab": ylab}, "title")
    add_titles(ax := current_panel(style.ax), style.replace(main=None) if outer else style)
    if outer and main is not None:
        words, look = title_look(ax, main, style.cex_main, style.col_main, style.font_main)
        ax.figure.suptitle(words, **look)
    return ax


@drawing
def legend(
    x: str | float,
    y: Labels | None = None,
    legend: Labels | None = None,
    fill: VectorLike | None = None,
    *,
    title: Labels | None = None,
    horiz: bool = False,
    ncol: int = 1,
    inset: VectorLike = 0.0,
    pt_bg: VectorLike | None = None,
    pt_cex: VectorLike | None = None,
    text_col: VectorLike = 1,
    border: VectorLike | None = 1,
    box_lty: int | str = 1,
    box_col: VectorLike | None = 1,
    xjust: float = 0,
    yjust: float = 1,
    x_intersp: float = 1,
    y_intersp: float = 1,
    seg_len: float = 2,
    merge: bool = True,
    **options: object,
) -> "Legend":
    """Add a legend at a place such as "topleft", or with its top left corner at (x, y) (R's `legend`).

    Args:
        x: Give a place such as "topleft", or the position of the left edge.
        y: This is the height of the top edge.
        legend: These are the labels. Their keys are lines if `lty` or `lwd` is given, and symbols if `pch` is.
        fill: These colours make the keys filled boxes.
        title: It heads the legend.
        horiz: True puts the keys in one row.
        ncol: This is the number of columns.
        inset: This is the gap from the frame, as a share of the panel.
        pt_bg: These colours fill the symbols 21 to 25.
        pt_cex: It scales the symbols.
        text_col: These colour the labels.
        border: This is the colour of the filled boxes' edges.
        box_lty, box_col: These are the line type and the colour of the frame.
        xjust, yjust: The point (x, y) is this share of the way across and up the legend: 0, 0.5 or 1.
        x_intersp, y_intersp: They scale the gaps after the keys and between the rows.
        seg_len: This is the length of a line, in characters.
        merge: It is accepted as in R, but symbols are always on their lines.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot(data("cars"))
    >>> len(legend("topleft", legend=["line", "smooth"], col=[1, 2], lty=1).get_texts())
    2
    """
    from matplotlib import legend as legends
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    style = style_of(options, "legend")
    ax, words = current_panel(style.ax), y if legend is None and isinstance(x, str) else legend
    if words is None:
        raise ArgumentError('argument "legend" is missing, with no default')
    (*names, heading), is_math = typeset([*np.ravel(np.asarray(words, dtype=object)), each(title)[0] or ""])
    sizes = style.cex if pt_cex is None else pt_cex
    lty, pch = style.lty if "lty" in options or "lwd" in options else 0, options.get("pch")
    turns = zip(*(recycled(given, len(names)) for given in (style.col, lty, style.lwd, pch, pt_bg, sizes, fill)))
    keys = [
        Line2D([], [], **line_look(col, kind, width), **marker_look(ax, symbol, col, bg, cex))
        if box is None
        else Patch(facecolor=colour(box), edgecolor=colour(each(border)[0]), linewidth=0.75)
        for col, kind, width, symbol, bg, cex, box in turns
    ]
    place: dict[str, Any]
    if isinstance(x, str):
        across, up = recycled(inset, 2)
        room = (across, up, 1 - 2 * across, 1 - 2 * up)
        place = {"loc": _CORNERS[choose(x, tuple(_CORNERS), "x")], "bbox_to_anchor": room}
    else:
        corner = ("bottom", "", "top")[round(2 * yjust)] + ("left", "", "right")[round(2 * xjust)]
        place = {"loc": _CORNERS[corner or "center"], "bbox_to_anchor": (x, y), "bbox_transform": ax.transData}
    points = font(ax, each(style.cex)[0])["fontsize"]
    place |= {"ncols": len(names) if horiz else int(ncol), "borderaxespad": 0, "handlelength": seg_len}
    place |= {"handletextpad": 0.8 * x_intersp, "labelspacing": y_intersp - 0.5}
    frame: dict[str, Any] = {"frameon": style.bty != "n", "fancybox": False, "framealpha": 1}
    frame |= {
        "edgecolor": colour(each(box_col)[0] if box_lty else None),
        "facecolor": colour(options.get("bg", "paper")),
    }
    box = legends.Legend(ax, keys, names, title=heading, fontsize=points, title_fontsize=points, **frame, **place)
    for label, col in zip((box.get_title(), *box.get_texts()), (1, *recycled(text_col, len(names)))):
        label.set(parse_math=is_math, color=colour(col))
    if ax.legend_ is not None:  # R keeps the earlier legends
        ax.add_artist(ax.legend_)
    ax.legend_ = box
    return box
