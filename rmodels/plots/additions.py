"""What is added to a plot by hand: lines, points, text and legends."""

from typing import Any

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.verbs import call_verb
from rmodels.errors import ArgumentError, warn
from rmodels.numerics import Floats
from rmodels.plots.coordinates import against_index, coordinates, formula_variables, is_formula
from rmodels.plots.device import current_panel, drawing, style_of
from rmodels.plots.panel import add_titles, draw, draw_rug, draw_rule, draw_segments, draw_text, font, marker_look
from rmodels.plots.style import Axes, Style, colour, each, line_look, recycled
from rmodels.plots.times import along
from rmodels.printing.render import label_text
from rmodels.printing.result import Result
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers

_CORNERS = {
    "bottomright": "lower right", "bottom": "lower center", "bottomleft": "lower left", "left": "center left",
    "topleft": "upper left", "top": "upper center", "topright": "upper right", "right": "center right",
    "center": "center",
}  # fmt: skip


def _vector(given: Any, name: str, axis: Any = None) -> Floats:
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
def lines(x: Any, y: Any = None, type: str = "l", *, data: Any = None, subset: Any = None, **options: Any) -> Axes:
    """Add a line through points, in their order (R's `lines`).

    Give two vectors, a formula, or anything with `x` and `y`, such as a `lowess` or a `smooth_spline`.

    >>> cars = data("cars"); ax = plot(cars)
    >>> len(lines(lowess(cars), col="red", lty=2).lines)
    2
    """
    x, y, style = _places("lines", x, y, data, subset, style_of(options | {"type": type}, "lines"))
    return draw(current_panel(style.ax), x, y, style)


@drawing
def points(x: Any, y: Any = None, type: str = "p", *, data: Any = None, subset: Any = None, **options: Any) -> Axes:
    """Add points, given as for `lines` (R's `points`).

    >>> ax = plot(data("cars"))
    >>> points(15, 40, pch=19, col=2).lines[-1].get_xydata()
    array([[15., 40.]])
    """
    x, y, style = _places("points", x, y, data, subset, style_of(options | {"type": type}, "points"))
    return draw(current_panel(style.ax), x, y, style)


@drawing
def abline(
    a: Any = None, b: Any = None, h: Any = None, v: Any = None, reg: Any = None, coef: Any = None, **options: Any
) -> Axes:
    """Add a fit's line, the line of intercept `a` and slope `b`, or lines at heights `h` or places `v` (R's `abline`).

    >>> cars = data("cars"); ax = plot(cars)
    >>> len(abline(lm("dist ~ speed", data=cars), col="blue").lines)
    2
    """
    style = style_of(options, "abline")
    ax = current_panel(style.ax)
    line = next((given for given in (reg, coef, a) if given is not None), None)
    if isinstance(line, Result):
        values = _vector(call_verb("get_coef", line), "reg")
        if len(values) > 2:
            warn(f"only using the first two of {len(values)} regression coefficients")
        if len(values) == 1:  # a line through the origin or, for y ~ 1, a level one
            values = np.append(values, 0.0) if "(Intercept)" in call_verb("get_coef", line) else np.append(0.0, values)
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
def segments(x0: Any, y0: Any, x1: Any = None, y1: Any = None, **options: Any) -> Axes:
    """Add a segment from each (x0, y0) to its (x1, y1), such as a residual (R's `segments`).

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
def rug(x: Any, side: int = 1, **options: Any) -> Axes:
    """Mark each value along the bottom (1), left (2), top (3) or right (4) of the plot (R's `rug`).

    >>> cars = data("cars"); ax = plot(cars)
    >>> ax = rug(cars["speed"])
    """
    style = style_of(options, "rug")
    if side not in (1, 2, 3, 4):
        raise ArgumentError(f"'side' must be 1, 2, 3 or 4, not {side!r}")
    draw_rug(
        ax := current_panel(style.ax), _vector(x, "x", ax.xaxis if side % 2 else ax.yaxis), each(style.col)[0], side
    )
    return ax


@drawing
def text(
    x: Any, y: Any = None, labels: Any = None, *, pos: Any = None, offset: float = 0.5, data: Any = None, **options: Any
) -> Axes:
    """Write labels on points or, with `pos` from 1 to 4, below, left of, above or right of them (R's `text`).

    >>> ax = plot(data("cars"))
    >>> text(10, 100, "fast", pos=4).texts[-1].get_text()
    'fast'
    """
    x, y, style = _places("text", x, y, data, None, style_of(options, "text"))
    ax = current_panel(style.ax)
    words = range(1, len(x) + 1) if labels is None else np.asarray(labels, dtype=object)
    for across, up, word, side, cex, col in zip(
        x, y, *(recycled(given, len(x)) for given in (words, pos, style.cex, style.col))
    ):
        if word is not None and np.isfinite(across + up):
            draw_text(ax, across, up, label_text(word), side, cex, col, offset)
    return ax


@drawing
def title(main: Any = None, sub: Any = None, xlab: Any = None, ylab: Any = None, **options: Any) -> Axes:
    """Add a title or the labels of the axes (R's `title`).

    >>> ax = plot(data("cars"))
    >>> title("Stopping distance").get_title()
    'Stopping distance'
    """
    style = style_of(options | {"main": main, "sub": sub, "xlab": xlab, "ylab": ylab}, "title")
    add_titles(ax := current_panel(style.ax), style)
    return ax


@drawing
def legend(
    x: Any,
    y: Any = None,
    legend: Any = None,
    fill: Any = None,
    *,
    title: str | None = None,
    horiz: bool = False,
    ncol: int = 1,
    inset: float = 0.0,
    pt_bg: Any = None,
    **options: Any,
) -> Any:
    """Add a legend at a place such as "topleft", or with its top left corner at (x, y) (R's `legend`).

    Its keys are lines if `lty` or `lwd` is given, symbols if `pch` is, and boxes if `fill` is.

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
        place = {
            "loc": _CORNERS[choose(x, tuple(_CORNERS), "x")],
            "bbox_to_anchor": (inset, inset, 1 - 2 * inset, 1 - 2 * inset),
        }
    else:
        place = {"loc": "upper left", "bbox_to_anchor": (x, y), "bbox_transform": ax.transData}
    points = font(ax, each(style.cex)[0])["fontsize"]
    box = legends.Legend(
        ax,
        keys,
        names,
        title=title,
        ncols=len(names) if horiz else ncol,
        fontsize=points,
        title_fontsize=points,
        frameon=style.bty != "n",
        fancybox=False,
        edgecolor=colour(1),
        framealpha=1,
        borderaxespad=0,
        **place,
    )
    for label in (*box.get_texts(), box.get_title()):
        label.set_parse_math(False)
    if ax.legend_ is not None:  # R keeps the earlier legends
        ax.add_artist(ax.legend_)
    ax.legend_ = box
    return box
