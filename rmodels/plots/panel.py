"""One panel in R's manner: its frame, axes and titles, and the marks that go in it."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.numerics import Floats
from rmodels.plots.device import new_panel, text_scale
from rmodels.plots.notation import typeset
from rmodels.plots.style import Axes, Style, colour, each, line_look, recycled, size, symbol

T = TypeVar("T")
_FONT_ENLARGEMENT = 1.1
_SYMBOL_POINTS = 5.4
_MOST_VECTOR_POINTS = 20_000  # more are stored as an image, which keeps a PDF small and quick
_PLACES = {
    None: (0, 0, "center", "center"),
    1: (0, -1, "center", "top"),
    2: (-1, 0, "right", "center"),
    3: (0, 1, "center", "bottom"),
    4: (1, 0, "left", "center"),
}


def font(ax: Axes, cex: float = 1.0) -> dict[str, Any]:
    """matplotlib's keywords for text. Names from the data stay text, whatever dollar signs they hold."""
    from matplotlib import rcParams

    return {"fontsize": _FONT_ENLARGEMENT * rcParams["font.size"] * text_scale(ax) * cex, "parse_math": False}


def _face(number: int) -> dict[str, Any]:
    return {"weight": "bold" if number in (2, 4) else "normal", "style": "italic" if number in (3, 4) else "normal"}


def text_look(ax: Axes, style: Style, is_math: bool) -> dict[str, Any]:
    """matplotlib's keywords for added text. `adj` runs from 0 to 1, across and then upwards."""
    across, up = (round(2 * min(max(0.5 if share is None else share, 0), 1)) for share in [*each(style.adj), None][:2])
    place = {"ha": ("left", "center", "right")[across], "va": ("bottom", "center", "top")[up], "rotation": style.srt}
    return (
        font(ax, style.cex) | _face(each(style.font)[0]) | place | {"color": colour(style.col), "parse_math": is_math}
    )


def turned(across: T, up: T, on_its_side: bool) -> tuple[T, T]:
    return (up, across) if on_its_side else (across, up)


def span(values: object, extend: float = 0.0) -> tuple[float, float]:
    """The range of the finite values, widened by a share of itself, or (0, 1) if there are none."""
    values = np.asarray(values, dtype=float)
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 1.0)
    return low - extend * (high - low), high + extend * (high - low)


def pretty(low: float, high: float, count: float = 5) -> Floats:
    """About `count` steps of 1, 2 or 5 times a power of ten that cover the range (R's `pretty`)."""
    cell = (high - low) / count or abs(high) or 1.0
    power = 10.0 ** np.floor(np.log10(cell))
    unit = power * next(step for step in (1, 2, 5, 10) if cell <= 1.4 * step * power * (1 + 1e-10))
    first, last = np.floor(low / unit + 1e-7), np.ceil(high / unit - 1e-7)
    return np.arange(min(first, last - 1), last + 1) * unit + 0.0


def _limits(values: object, given: object, name: str, is_log: bool, is_tight: bool) -> Floats:
    if given is None:
        values = np.asarray(values, dtype=float)
        if is_log and (omitted := int(np.count_nonzero(values <= 0))):
            warn(f"{omitted} {name} value{'s' * (omitted > 1)} <= 0 omitted from logarithmic plot")
            values = values[values > 0]
        if not np.isfinite(values).any():
            raise DataError(f"need finite '{name}lim' values: there is no finite {name} to plot")
        given = span(values)
    ends = np.asarray(given)
    if ends.shape != (2,) or ends.dtype.kind not in "fiu" or not np.isfinite(ends).all() or (is_log and min(ends) <= 0):
        raise ArgumentError(
            f"invalid '{name}lim' value: give two finite numbers, positive on a log scale, not {given!r}"
        )
    ends = np.log10(ends) if is_log else ends.astype(float)
    if abs(ends[1] - ends[0]) <= 1e-14 * abs(ends[0]):
        ends = ends + np.array([-1, 1]) * (0.4 * abs(ends[0]) or 1)
    if not is_tight:
        ends = ends + np.array([-0.04, 0.04]) * (ends[1] - ends[0])
    return 10**ends if is_log else ends


def open_panel(x: object, y: object, style: Style) -> Axes:
    """Start a plot whose limits hold these values. As in R, what is added later does not move them."""
    xlim = _limits(x, style.xlim, "x", "x" in style.log, style.xaxs == "i")
    ylim = _limits(y, style.ylim, "y", "y" in style.log, style.yaxs == "i")
    ax = new_panel(style.ax)
    for name in style.log:
        ax.set(**{f"{choose(name, ('x', 'y'), 'log')}scale": "log"})
    ax.set(xlim=xlim, ylim=ylim)
    if style.asp:
        ax.set_aspect(style.asp, adjustable="box")
    dress_axis(ax, ax.xaxis, style, style.axes and style.xaxt != "n")
    dress_axis(ax, ax.yaxis, style, style.axes and style.yaxt != "n")
    boxed = (style.axes if style.frame_plot is None else style.frame_plot) and style.bty != "n"
    for side, spine in ax.spines.items():
        spine.set(linewidth=0.75, visible=style.axes if side in ("left", "bottom") else boxed and style.bty != "l")
    if style.ann:
        add_titles(ax, style)
    return ax


def dress_axis(ax: Axes, axis: Any, style: Style, shown: bool = True, like: Any = None) -> None:
    from matplotlib import ticker

    is_x = axis.axis_name == "x"
    points = font(ax, style.cex_axis)["fontsize"]
    length = 72 * ax.bbox.size[int(not is_x)] / ax.figure.dpi
    upright = style.las in ((0, 1) if is_x else (1, 2))
    # The steps of R's `pretty`, and fewer of them where their labels would collide.
    even = ticker.MaxNLocator(int(np.clip(length / (2.6 * points), 2, 7)), steps=(1, 2, 5, 10))
    if not shown:
        axis.set_ticks([])
    elif (like or axis).get_scale() == "log":
        low, high = np.sort(np.log10((like or axis).get_view_interval()))
        decades = np.floor(high) - np.ceil(low)
        multiples = (1, 2, 5) if decades <= 2 else (1, 5) if decades == 3 else (1,)
        axis.set_major_locator(even if high - low <= 1 else ticker.LogLocator(subs=multiples, numticks=12))
        axis.set_major_formatter(partial(_log_label, axis, points / length, upright == is_x))
    else:
        axis.set_major_locator(even)
        if isinstance(formatter := axis.get_major_formatter(), ticker.ScalarFormatter):
            formatter.set_useOffset(False)
    axis.set_minor_locator(ticker.NullLocator())
    angle = 0 if upright else 90
    axis.set_tick_params(labelsize=points, labelrotation=angle, length=0.55 * points, width=0.75, pad=0.5 * points)
    axis.set_tick_params(labelcolor=colour(style.col_axis))
    if not (is_x or upright):
        axis.majorTicks[0].label1.set_verticalalignment("center")  # later ticks copy the first
        axis.majorTicks[0].label2.set_verticalalignment("center")


def _log_label(axis: Any, font_share: float, is_along: bool, value: float, _: object) -> str:
    """A tick's number or, as in R, nothing where it would touch the one before. `font_share` is of the whole axis."""
    low, high = sorted(axis.get_view_interval())
    end = -np.inf
    for tick in axis.get_majorticklocs():
        if low <= tick <= high:
            place = np.log(tick / low) / np.log(high / low) / font_share
            reach = 0.32 * len(f"{tick:g}") + 0.2 if is_along else 0.6
            if place - reach >= end:
                end = place + reach
            elif tick == value:
                return ""
    return f"{value:g}"


def name_ticks(axis: Any, places: Any, names: Iterable[object]) -> None:
    words, is_math = typeset(names)
    axis.set_ticks(places, words, parse_math=is_math)


def name_axis(ax: Axes, upright: bool, places: Any, names: Iterable[object], style: Style, line: bool = True) -> None:
    """Put names in place of an axis's numbers, unless the style leaves that axis out."""
    axis, kind = (ax.yaxis, style.yaxt) if upright else (ax.xaxis, style.xaxt)
    if kind != "n" and (style.axes or not line):
        low, high = axis.get_view_interval()
        name_ticks(axis, places, names)
        axis.set_view_interval(low, high, ignore=True)
        axis.set_tick_params(labelsize=font(ax, style.cex_axis)["fontsize"])
    if not line:
        axis.set_tick_params(length=0)
        ax.spines["left" if upright else "bottom"].set_visible(False)


def title_look(ax: Axes, text: object, cex: float, col: object, face: int) -> tuple[str, dict[str, Any]]:
    lines, is_math = typeset(line for line in each(text) if line is not None)
    return "\n".join(lines), font(ax, cex) | _face(face) | {"color": colour(col), "parse_math": is_math}


def add_titles(ax: Axes, style: Style) -> None:
    gap = font(ax)["fontsize"]
    if style.main is not None:
        words, look = title_look(ax, style.main, style.cex_main, style.col_main, style.font_main)
        ax.set_title(words, pad=1.8 * gap, **look)
    for label, axis in ((style.xlab, ax.xaxis), (style.ylab, ax.yaxis)):
        if label is not None:
            words, look = title_look(ax, label, style.cex_lab, style.col_lab, style.font_lab)
            axis.set_label_text(words, **look)
            axis.labelpad = gap * (1 if len(axis.get_ticklocs()) else 3)  # room for what `axis` may add
    if style.sub is not None:
        words, look = title_look(ax, style.sub, style.cex_sub, style.col_sub, 1)
        ax.annotate(words, (0.5, 0), (0, -5.7 * gap), "axes fraction", "offset points", ha="center", **look)


def draw(ax: Axes, x: Floats, y: Floats, style: Style) -> Axes:
    """Points, lines or both, as the style's `type` says."""
    kind = choose(str(style.type)[:1], ("p", "l", "b", "o", "c", "h", "s", "S", "n"), "type")
    if kind in "lbocsS":
        steps = {"s": "steps-post", "S": "steps-pre"}.get(kind, "default")
        ax.plot(x, y, drawstyle=steps, **line_look(style.col, style.lty, style.lwd))
    if kind == "h":
        draw_segments(ax, x, np.zeros(len(x)), x, y, style)
    if kind in "pbo":
        _draw_points(ax, x, y, style, colour("paper") if kind == "b" else "none")
    return ax


def draw_line(ax: Axes, x: ArrayLike, y: ArrayLike, col: object = 1, lty: object = 1, lwd: object = 1) -> None:
    ax.plot(x, y, **line_look(col, lty, lwd))


def draw_segments(ax: Axes, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, style: Style) -> None:
    """One broken line for each colour, which is much quicker than a line for each segment."""
    x0, y0, x1, y1 = np.broadcast_arrays(*np.atleast_1d(x0, y0, x1, y1))
    colours, gaps = np.array(recycled(style.col, len(x0)), dtype=object), np.full(len(x0), np.nan)
    for each_colour in dict.fromkeys(colours):
        x, y = (np.column_stack((*ends, gaps))[colours == each_colour].ravel() for ends in ((x0, x1), (y0, y1)))
        ax.plot(x, y, solid_capstyle="butt", **line_look(each_colour, style.lty, style.lwd))


def draw_areas(
    ax: Axes, outlines: Sequence[Floats], style: Style, border: object = 1, density: object = None, angle: object = 45
) -> Axes:
    """Polygons filled by `col` or, with a positive `density`, shaded by lines at the nearest multiple of 45 degrees."""
    from matplotlib.collections import PolyCollection

    edges = [1 if one is True else None if one is False else one for one in each(border)]
    look: dict[str, Any] = line_look(1, style.lty, style.lwd) | {"clip_on": style.xpd is False}
    del look["color"]
    if density is None:
        fills, edges = ([colour(one) for one in colours] for colours in (each(style.col), edges))
        ax.add_collection(PolyCollection(outlines, facecolors=fills, edgecolors=edges, **look), autolim=False)
        return ax
    for outline, col, lines, turn in zip(
        outlines, *(recycled(one, len(outlines)) for one in (style.col, density, angle))
    ):
        hatch = "-/|\\"[round(turn / 45) % 4] * int(np.clip(np.ceil((lines or 0) / 8), 0, 8))
        ax.fill(*outline.T, fill=False, hatch=hatch, edgecolor=colour(col or 1), **look)
    return ax


def draw_boxes(
    ax: Axes, left: Floats, bottom: Floats, right: Floats, top: Floats, style: Style, *edges_and_shading: object
) -> Axes:
    corners = np.array([(left, left, right, right), (bottom, top, top, bottom)]).T
    return draw_areas(ax, list(corners), style, *edges_and_shading)


def marker_look(ax: Axes, pch: Any, col: object, bg: object, cex: object, hollow: str = "none") -> dict[str, Any]:
    marker, factor, fill = symbol(pch)
    return {
        "marker": marker,
        "markersize": _SYMBOL_POINTS * factor * size(cex, "cex") * text_scale(ax),
        "markeredgecolor": colour(col),
        "markerfacecolor": colour(col if fill == "col" else bg) if fill else hollow,
        "markeredgewidth": 0.75,
    }


def _draw_points(ax: Axes, x: Floats, y: Floats, style: Style, hollow: str) -> None:
    """One artist for each look, since matplotlib stamps identical markers quickly."""
    parameters = [each(value) for value in (style.pch, style.col, style.bg, style.cex)]
    groups: dict[tuple[Any, ...], Any] = {tuple(values[0] for values in parameters): slice(None)}
    if any(len(values) > 1 for values in parameters):
        groups = {}
        for row, look in enumerate(zip(*(recycled(values, len(x)) for values in parameters))):
            groups.setdefault(look, []).append(row)
    is_dense = len(x) > _MOST_VECTOR_POINTS
    looks = [(marker_look(ax, pch, col, bg, cex, hollow), rows) for (pch, col, bg, cex), rows in groups.items()]
    if len(looks) <= 100:
        for keywords, rows in looks:
            ax.plot(x[rows], y[rows], linestyle="none", rasterized=is_dense, **keywords)
        return
    for marker in {keywords["marker"] for keywords, _ in looks} - {"none"}:  # a scale of colours or sizes
        rows, own = zip(*((row, keywords) for keywords, rows in looks if keywords["marker"] == marker for row in rows))
        sizes, edges, faces = ([one[f"marker{name}"] for one in own] for name in ("size", "edgecolor", "facecolor"))
        points = ax.scatter(x[list(rows)], y[list(rows)], np.square(sizes), marker=marker, rasterized=is_dense)
        points.set(edgecolors=edges, facecolors=faces, linewidths=0.75)


def draw_text(
    ax: Axes,
    x: float,
    y: float,
    text: object,
    pos: int | None = None,
    cex: float = 1.0,
    col: object = 1,
    offset: float = 0.5,
    style: Style | None = None,
) -> None:
    """Text on a point or, with `pos` from 1 to 4, below, left of, above or right of it."""
    if pos not in _PLACES:
        raise ArgumentError(f"invalid 'pos' value {pos!r}: give 1, 2, 3 or 4")
    across, up, horizontal, vertical = _PLACES[pos]
    gap = offset * font(ax)["fontsize"]
    (words,), is_math = typeset([text])
    look = text_look(ax, (style or Style()).replace(cex=cex, col=col), is_math)
    look |= {"ha": horizontal, "va": vertical} if pos else {"rotation_mode": "anchor"}
    ax.annotate(words, (x, y), (across * gap, up * gap), textcoords="offset points", annotation_clip=False, **look)


def draw_rule(ax: Axes, style: Style, intercept: float, slope: float) -> None:
    """A straight line across the panel. On a log axis, it is straight in the logarithms, as in R."""
    x = np.array(ax.get_xlim())
    y = intercept + slope * (np.log10(x) if ax.get_xscale() == "log" else x)
    ax.plot(x, 10**y if ax.get_yscale() == "log" else y, **line_look(style.col, style.lty, style.lwd))


def draw_rug(ax: Axes, x: Floats, col: object = 1, side: int = 1) -> None:
    """A short tick at each value, along the bottom (1), left (2), top (3) or right (4)."""
    marker = {1: 2, 2: 1, 3: 3, 4: 0}[side]  # matplotlib's numbers for ticks that point inwards
    edge = np.full(len(x), float(side > 2))
    place, transform = ((x, edge), ax.get_xaxis_transform()) if side % 2 else ((edge, x), ax.get_yaxis_transform())
    look: dict[str, Any] = {"marker": marker, "markersize": 9 * text_scale(ax), "markeredgewidth": 0.4}
    is_dense = len(x) > _MOST_VECTOR_POINTS
    ax.plot(*place, transform=transform, linestyle="none", color=colour(col), rasterized=is_dense, **look)


def scatter(x: Floats, y: Floats, style: Style) -> Axes:
    return draw(open_panel(x, y, style), x, y, style)


def surface(
    x: Floats,
    y: Floats,
    z: Floats,
    zlab: str,
    theta: float,
    phi: float,
    style: Style,
    border: object = 1,
    shade: bool = False,
    scale: Sequence[object] | None = None,
) -> Axes:
    """A perspective view of heights `z[i, j]`, from the direction that R's `persp` would take.

    `scale` has colours for the heights, from the lowest.
    """
    from matplotlib.colors import ListedColormap

    ax: Any = new_panel(style.ax)  # matplotlib's Axes3D has no types
    if ax.name != "3d":
        if style.ax is not None:
            raise ArgumentError("a surface needs 'ax' to have projection=\"3d\"")
        flat, ax = ax, ax.figure.add_axes(ax.get_position().expanded(1.15, 1.15), projection="3d")
        ax.rmodels_text_scale = text_scale(flat)
        flat.remove()
    fill: dict[str, object] = {"color": colour(each(style.over(col="paper").col)[0])}
    if scale is not None:
        fill = {"cmap": ListedColormap([colour(one) for one in scale])}
    ax.plot_surface(
        *np.meshgrid(x, y, indexing="ij"), z, edgecolor=colour(each(border)[0]), linewidth=0.3, shade=shade, **fill
    )
    ax.view_init(phi, theta - 90)
    ax.set_zlabel(zlab, **font(ax))
    ax.tick_params(labelsize=font(ax, 0.8)["fontsize"])
    ax.grid(False)
    add_titles(ax, style)
    return ax
