"""What is added around a plot by hand: axes, words in the margins, the box and the grid."""

import numpy as np

from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError
from rmodels.plots.coordinates import Places
from rmodels.plots.device import current_panel, device, drawing, style_of
from rmodels.plots.notation import typeset
from rmodels.plots.panel import dress_axis, font, name_ticks, open_panel, text_look, turned
from rmodels.plots.style import SIDES, Axes, Labels, colour, each, line_look, recycled, side_name
from rmodels.plots.times import places_along


@drawing
def plot_new(**options: object) -> Axes:
    """Start an empty plot that runs from 0 to 1 each way (R's `plot.new`).

    Args:
        **options: These are graphical parameters, which `help(par)` explains.

    >>> plot_new().get_xlim()[1].round(2).item()
    1.04
    """
    return open_panel([0, 1], [0, 1], style_of(options, "plot_new").over(axes=False))


@drawing
def axis(
    side: int,
    at: Places | None = None,
    labels: Labels | None = True,
    tick: bool = True,
    line: float | None = None,
    pos: float | None = None,
    **options: object,
) -> Axes:
    """Add an axis below (1), left of (2), above (3) or right of (4) the plot (R's `axis`).

    Args:
        side: It numbers the side, from 1 to 4.
        at: The ticks go here. The default is at round numbers.
        labels: These go at the ticks. True writes the numbers, and False nothing.
        tick: False leaves out the ticks and their line.
        line: The axis stands this many lines out from the plot.
        pos: The axis crosses the other one at this value.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot([3, 1, 2], xaxt="n")
    >>> ax = axis(1, at=[1, 2, 3], labels=["low", "middle", "high"])
    """
    style, name = style_of(options, "axis"), side_name(side)
    ax, is_level = current_panel(style.ax), side % 2 == 1
    # An axis of its own, since R keeps the ticks that are already there.
    added = ax.secondary_xaxis(name) if is_level else ax.secondary_yaxis(name)  # type: ignore[arg-type]
    scale, parent = (added.xaxis, ax.xaxis) if is_level else (added.yaxis, ax.yaxis)
    dress_axis(ax, scale, style, like=parent)
    words = each(labels)
    is_flag = words[0] is None or isinstance(words[0], bool)
    if at is not None:
        places = places_along(at, "at", parent)
        if not is_flag and len(words) != len(places):
            raise ArgumentError(f"'at' and 'labels' lengths differ, {len(places)} != {len(words)}")
        known = np.isfinite(places)
        names = np.array(places if is_flag else words, dtype=object)[known]
        name_ticks(scale, places[known], [f"{place:.7g}" for place in names] if is_flag else names)
    elif not is_flag:
        raise ArgumentError("'labels' is supplied and not 'at'")
    ink = colour(each(style.col)[0])
    scale.set_tick_params("major", False, color=ink, **{name: tick, f"label{name}": words[0] is not False})
    added.spines[name].set(visible=tick, color=ink, linewidth=0.75)
    if pos is not None:
        share = (ax.transScale + ax.transLimits).transform((pos, pos))[int(is_level)]
        added.set_location(float(share))
    elif line:
        added.spines[name].set_position(("outward", 1.3 * line * font(ax)["fontsize"]))
    return ax


@drawing
def mtext(
    text: Labels,
    side: VectorLike = 3,
    line: VectorLike = 0,
    outer: bool = False,
    at: VectorLike | None = None,
    **options: object,
) -> Axes:
    """Write in the margin below (1), left of (2), above (3) or right of (4) the plot (R's `mtext`).

    Args:
        text: These are the words.
        side: It numbers the side, from 1 to 4.
        line: They stand this many lines out from the plot.
        outer: True writes in the margin of the page, which `par(oma=)` makes.
        at: This is their place along that side. The default is the middle, or the share `adj` of the way.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot(data("cars"))
    >>> mtext("1920s", side=4).texts[-1].get_text()
    '1920s'
    """
    style = style_of(options, "mtext")
    ax, (words, is_math) = current_panel(style.ax), typeset(each(text))
    given = (words, side, line, at, style.adj, style.cex, style.col)
    count, height = max(len(each(values)) for values in given), 1.3 * font(ax)["fontsize"]
    for word, number, out, place, adj, cex, col in zip(*(recycled(values, count) for values in given)):
        far, adj = side_name(number) in ("top", "right"), 0.5 if adj is None else adj
        upright, sign = number % 2 == 0, 1 if far else -1
        gap = height * (out + 0.2 - (device()["oma"][int(number) - 1] if outer else 0))
        frame = "figure fraction" if outer else "axes fraction"
        frames = turned(frame if outer or place is None else "data", frame, upright)
        look = text_look(ax, style.replace(cex=cex, col=col, adj=adj, srt=90 * upright), is_math)
        look |= {"va": "bottom" if number in (2, 3) else "top", "rotation_mode": "anchor", "annotation_clip": False}
        spot, shift = turned(adj if place is None else place, float(far), upright), turned(0, sign * gap, upright)
        ax.annotate(word, spot, shift, frames, "offset points", **look)
    return ax


@drawing
def box(which: str = "plot", **options: object) -> Axes:
    """Draw the frame around the plot (R's `box`).

    Args:
        which: It is accepted as in R, but the frame is always that of the plot.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot(data("cars"), axes=False)
    >>> box().spines["top"].get_visible()
    True
    """
    style = style_of(options, "box")
    ax = current_panel(style.ax)
    for name in {"n": (), "l": SIDES[:2]}.get(style.bty, SIDES):
        ax.spines[name].set(visible=True, **line_look(style.col, style.lty, style.lwd))
    return ax


@drawing
def grid(nx: float | None = None, ny: float | None = None, **options: object) -> Axes:
    """Add light lines at the ticks (R's `grid`).

    Args:
        nx: The plot is cut into this many cells across instead, and NaN leaves these lines out.
        ny: It does the same upwards, and is `nx` by default unless that is NaN.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot(data("cars"))
    >>> len(grid(2).lines)
    3
    """
    style = style_of(options, "grid").over(col="lightgray", lty="dotted")
    ax, ny = current_panel(style.ax), nx if ny is None and nx == nx else ny
    for cells, scale, rule in ((nx, ax.xaxis, ax.axvline), (ny, ax.yaxis, ax.axhline)):
        low, high = sorted(scale.get_view_interval())
        if cells == cells:
            for place in scale.get_ticklocs() if cells is None else np.linspace(low, high, int(cells) + 1):
                if low < place < high:
                    rule(place, **line_look(style.col, style.lty, style.lwd))
    return ax
