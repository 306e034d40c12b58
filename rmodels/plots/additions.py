"""What is added to a plot by hand: lines, points, text and legends."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.types import Data, VectorLike
from rmodels.core.verbs import call_verb
from rmodels.errors import ArgumentError, warn
from rmodels.numerics import Floats
from rmodels.plots.coordinates import Places, Points, against_index, coordinates, formula_variables, is_formula
from rmodels.plots.device import current_panel, drawing, style_of
from rmodels.plots.panel import add_titles, draw, draw_rug, draw_rule, draw_segments, draw_text, font, marker_look
from rmodels.plots.style import Axes, Style, colour, each, line_look, recycled
from rmodels.plots.times import along
from rmodels.printing.render import label_text
from rmodels.printing.result import Result
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers

if TYPE_CHECKING:
    from matplotlib.legend import Legend

_CORNERS = {
    "bottomright": "lower right", "bottom": "lower center", "bottomleft": "lower left", "left": "center left",
    "topleft": "upper left", "top": "upper center", "topright": "upper right", "right": "center right",
    "center": "center",
}  # fmt: skip


def _vector(given: object, name: str, axis: Any = None) -> Floats:
    return numbers(along(axis, to_value(given, name)), f"'{name}'").flatten()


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
    x: Points,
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
        values = _vector(coefficients := call_verb("get_coef", line), "reg")
        if len(values) > 2:
            warn(f"only using the first two of {len(values)} regression coefficients")
        if len(values) == 1:  # a line through the origin or, for y ~ 1, a level one
            values = np.append(values, 0.0) if "(Intercept)" in coefficients else np.append(0.0, values)
        line, b = values[:2], None
    if line is not None or b is not None:
        values = np.concatenate([_vector(given, "a") for given in (line, b) if given is not None])
        if len(values) < 2 or not np.isfinite(values[:2]).all():
            raise ArgumentError("'a' and 'b' must be finite: give a fit, or an intercept and a slope")
        draw_rule(ax, style, values[0], values[1])
    for places, rule, axis in ((h, ax.axhline, ax.yaxis), (v, ax.axvline, ax.xaxis)):
        values = np.empty(0) if places is None else _vector(places, "h and v", axis)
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
    ax, given = current_panel(style.ax), (x0, y0, x0 if x1 is None else x1, y0 if y1 is None else y1)
    ends = [_vector(places, "segments", axis) for places, axis in zip(given, (ax.xaxis, ax.yaxis) * 2)]
    x0, y0, x1, y1 = (np.resize(values, max(map(len, ends))) for values in ends)
    draw_segments(ax, x0, y0, x1, y1, style)
    return ax


@drawing
def rug(x: Places, side: int = 1, **options: object) -> Axes:
    """Mark each value along the bottom (1), left (2), top (3) or right (4) of the plot (R's `rug`).

    Args:
        x: These are the values to mark.
        side: It numbers the side, from 1 to 4.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> cars = data("cars"); ax = plot(cars)
    >>> ax = rug(cars["speed"])
    """
    style = style_of(options, "rug")
    if side not in (1, 2, 3, 4):
        raise ArgumentError(f"'side' must be 1, 2, 3 or 4, not {side!r}")
    ax = current_panel(style.ax)
    draw_rug(ax, _vector(x, "x", ax.xaxis if side % 2 else ax.yaxis), each(style.col)[0], side)
    return ax


@drawing
def text(
    x: Points,
    y: Places | Data | None = None,
    labels: VectorLike | None = None,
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
    across, up, style = _places("text", x, y, data, None, style_of(options, "text"))
    ax = current_panel(style.ax)
    words = range(1, len(across) + 1) if labels is None else np.asarray(labels, dtype=object)
    looks = (recycled(given, len(across)) for given in (words, pos, style.cex, style.col))
    for right, height, word, side, cex, col in zip(across, up, *looks):
        if word is not None and np.isfinite(right + height):
            draw_text(ax, right, height, label_text(word), side, cex, col, offset)
    return ax


@drawing
def title(
    main: VectorLike | None = None,
    sub: VectorLike | None = None,
    xlab: VectorLike | None = None,
    ylab: VectorLike | None = None,
    **options: object,
) -> Axes:
    """Add a title or the labels of the axes (R's `title`).

    Args:
        main: This is the title.
        sub: This line goes below the plot.
        xlab: It labels the horizontal axis.
        ylab: It labels the vertical axis.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot(data("cars"))
    >>> title("Stopping distance").get_title()
    'Stopping distance'
    """
    style = style_of(options | {"main": main, "sub": sub, "xlab": xlab, "ylab": ylab}, "title")
    add_titles(ax := current_panel(style.ax), style)
    return ax


@drawing
def legend(
    x: str | float,
    y: VectorLike | None = None,
    legend: VectorLike | None = None,
    fill: VectorLike | None = None,
    *,
    title: str | None = None,
    horiz: bool = False,
    ncol: int = 1,
    inset: float = 0.0,
    pt_bg: VectorLike | None = None,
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
    names = [label_text(word) for word in np.ravel(np.asarray(words, dtype=object))]
    lty, pch = style.lty if "lty" in options or "lwd" in options else 0, options.get("pch")
    turns = zip(*(recycled(given, len(names)) for given in (style.col, lty, style.lwd, pch, pt_bg, fill)))
    keys = [
        Line2D([], [], **line_look(col, kind, width), **marker_look(ax, symbol, col, bg, each(style.cex)[0]))
        if box is None
        else Patch(facecolor=colour(box), edgecolor=colour(1), linewidth=0.75)
        for col, kind, width, symbol, bg, box in turns
    ]
    place: dict[str, Any]
    if isinstance(x, str):
        room = (inset, inset, 1 - 2 * inset, 1 - 2 * inset)
        place = {"loc": _CORNERS[choose(x, tuple(_CORNERS), "x")], "bbox_to_anchor": room}
    else:
        place = {"loc": "upper left", "bbox_to_anchor": (x, y), "bbox_transform": ax.transData}
    points = font(ax, each(style.cex)[0])["fontsize"]
    place |= {"ncols": len(names) if horiz else ncol, "borderaxespad": 0}
    frame: dict[str, Any] = {"frameon": style.bty != "n", "fancybox": False, "edgecolor": colour(1), "framealpha": 1}
    box = legends.Legend(ax, keys, names, title=title, fontsize=points, title_fontsize=points, **frame, **place)
    for label in (*box.get_texts(), box.get_title()):
        label.set_parse_math(False)
    if ax.legend_ is not None:  # R keeps the earlier legends
        ax.add_artist(ax.legend_)
    ax.legend_ = box
    return box
