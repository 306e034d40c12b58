"""Shapes that are added to a plot by hand: arrows, rectangles and polygons."""

import numpy as np

from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError
from rmodels.plots.coordinates import Places, Points, coordinates
from rmodels.plots.device import current_panel, drawing, style_of
from rmodels.plots.panel import draw_areas, draw_boxes, draw_segments
from rmodels.plots.style import Axes, colour, recycled
from rmodels.plots.times import corners_along, places_along


@drawing
def arrows(
    x0: Places,
    y0: Places,
    x1: Places | None = None,
    y1: Places | None = None,
    length: float = 0.25,
    angle: float = 30,
    code: int = 2,
    **options: object,
) -> Axes:
    """Add an arrow from each (x0, y0) to its (x1, y1) (R's `arrows`). `angle=90, code=3` gives error bars.

    Args:
        x0, y0: The arrows start here.
        x1, y1: They end here. Each is the same as the start by default.
        length: This is the length of a head's edges, in inches.
        angle: This is the angle between an edge and the shaft, in degrees.
        code: The head is at the start (1), at the end (2) or at both (3).
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot([3, 1, 2])
    >>> ax = arrows(2, 1, 2, 2, angle=90, code=3, length=0.05)
    """
    from matplotlib.path import Path

    style = style_of(options, "arrows")
    if code not in range(4):
        raise ArgumentError("invalid arrow head specification: 'code' must be 0, 1, 2 or 3")
    ax = current_panel(style.ax)
    x0, y0, x1, y1 = corners_along(ax, "arrows", x0, y0, x1, y1)
    draw_segments(ax, x0, y0, x1, y1, style)
    starts, ends = np.column_stack((x0, y0)), np.column_stack((x1, y1))
    for tips, tails in [(starts, ends)] * (code in (1, 3)) + [(ends, starts)] * (code in (2, 3)):
        shafts = ax.transData.transform(tails) - ax.transData.transform(tips)
        for tip, (across, up), col in zip(tips, shafts, recycled(style.col, len(tips))):
            if np.hypot(across, up) > 0:
                turns = np.arctan2(up, across) + np.radians([angle, -angle])
                left, right = np.column_stack((np.cos(turns), np.sin(turns)))
                size = 144 * length * np.abs([left, right]).max()  # matplotlib scales a marker into a unit square
                look = {"markeredgecolor": colour(col), "markeredgewidth": 0.75 * recycled(style.lwd, 1)[0]}
                ax.plot(*tip, marker=Path([left, (0, 0), right]), markersize=size, markerfacecolor="none", **look)
    return ax


@drawing
def rect(
    xleft: Places,
    ybottom: Places,
    xright: Places,
    ytop: Places,
    density: VectorLike | None = None,
    angle: VectorLike = 45,
    border: VectorLike | None = 1,
    **options: object,
) -> Axes:
    """Add rectangles, which `col` fills (R's `rect`).

    Args:
        xleft, ybottom, xright, ytop: These are the places of their sides.
        density: A positive number shades them with lines.
        angle: This is the slope of those lines, in degrees.
        border: This is the colour of their edges, and None leaves these out.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot(data("cars"))
    >>> len(rect(10, 20, 15, 40, col="gray").collections)
    1
    """
    style = style_of(options, "rect").over(col=None)
    ax = current_panel(style.ax)
    return draw_boxes(ax, *corners_along(ax, "rect", xleft, ybottom, xright, ytop), style, border, density, angle)


@drawing
def polygon(
    x: Points,
    y: Places | None = None,
    density: VectorLike | None = None,
    angle: VectorLike = 45,
    border: VectorLike | None = 1,
    **options: object,
) -> Axes:
    """Add a polygon, which `col` fills, such as a confidence band (R's `polygon`). A missing value starts another.

    Args:
        x: Give the corners' positions across, or anything with `x` and `y`.
        y: These are their heights.
        density: A positive number shades it with lines.
        angle: This is the slope of those lines, in degrees.
        border: This is the colour of its edges, and None leaves these out.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> ax = plot(data("cars"))
    >>> len(polygon([10, 15, 20], [20, 80, 20], col="gray").collections)
    1
    """
    style = style_of(options, "polygon").over(col=None)
    ax = current_panel(style.ax)
    sides = zip(coordinates("polygon", x, y), (ax.xaxis, ax.yaxis))
    corners = np.column_stack([places_along(variable.value, "x", scale) for variable, scale in sides])
    pieces = np.split(corners, np.flatnonzero(np.isnan(corners).any(axis=1)))
    outlines = [piece[~np.isnan(piece).any(axis=1)] for piece in pieces]
    return draw_areas(ax, [outline for outline in outlines if len(outline)], style, border, density, angle)
