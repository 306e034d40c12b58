"""Pictures of heights on a grid: `image`, `contour` and `persp`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import DataError
from rmodels.language.call import Call
from rmodels.numerics import Floats
from rmodels.plots.device import current_panel, drawing, style_of
from rmodels.plots.panel import font, open_panel, pretty, span, surface
from rmodels.plots.style import Axes, colour, each, line_look


def _grid(x: Any, y: Any, z: Any, spare: int = 0) -> tuple[Floats, Floats, Floats]:
    """`z[i, j]` is the height at `x[i]` and `y[j]`. Each of those may have `spare` values more."""
    if z is None:
        x, y, z = (x["x"], x["y"], x["z"]) if isinstance(x, Mapping) else (None, None, x)
    if (z := np.asarray(z, dtype=float)).ndim != 2:
        raise DataError("'z' must be a matrix")
    x, y = (np.linspace(0, 1, n) if side is None else np.ravel(side).astype(float) for side, n in zip((x, y), z.shape))
    if not all((np.diff(side) > 0).all() for side in (x, y)):
        raise DataError("increasing 'x' and 'y' values expected")
    if not all(0 <= len(side) - count <= spare for side, count in zip((x, y), z.shape)):
        raise DataError(f"dimensions of 'x', 'y' and 'z' do not match: 'z' must be {len(x)} by {len(y)}")
    return x, y, z


def _edges(places: Floats, count: int) -> Floats:
    if len(places) > count:
        return places
    halves = np.diff(places) / 2 if count > 1 else np.ones(1)
    return np.concatenate(([places[0] - halves[0]], places[:-1] + halves[: count - 1], [places[-1] + halves[-1]]))


@drawing
def image(
    x: MatrixLike | None = None,
    y: VectorLike | None = None,
    z: MatrixLike | None = None,
    zlim: VectorLike | None = None,
    *,
    breaks: VectorLike | None = None,
    add: bool = False,
    **options: object,
) -> Axes:
    """A coloured cell for each number of a matrix (R's `image`). `col` runs from the lowest to the highest.

    Args:
        x, y: These are the places of the rows and the columns, or of their edges. `x` alone may be the matrix.
        z: This is the matrix.
        zlim: The colours span these two values.
        breaks: These values divide the colours, and are one more than they.
        add: True adds to the current plot.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> image([1, 2], [1, 2], np.eye(2)).get_xlim()[1].item()
    2.5
    """
    from matplotlib import colormaps, colors

    style = style_of(options, "image").over(xaxs="i", yaxs="i")
    if x is not None and y is not None:
        style = style.over(**dict(zip(("xlab", "ylab"), Call.leading("image", {"x": x, "y": y}))))
    across, up, heights = _grid(x, y, z, 1)
    across, up = _edges(across, heights.shape[0]), _edges(up, heights.shape[1])
    ax = current_panel(style.ax) if add else open_panel(across, up, style)
    shades = colormaps["YlOrRd"].resampled(12)
    if "col" in options:
        shades = colors.ListedColormap([colour(one) for one in each(style.col)])
    low, high = span(next(given for given in (breaks, zlim, heights) if given is not None))
    scale = colors.Normalize(low, high) if breaks is None else colors.BoundaryNorm(np.array(each(breaks)), shades.N)
    ax.pcolormesh(across, up, np.ma.masked_outside(heights.T, low, high), cmap=shades, norm=scale, rasterized=True)
    return ax


@drawing
def contour(
    x: MatrixLike | None = None,
    y: VectorLike | None = None,
    z: MatrixLike | None = None,
    nlevels: int = 10,
    levels: VectorLike | None = None,
    *,
    drawlabels: bool = True,
    labcex: float = 0.6,
    add: bool = False,
    **options: object,
) -> Axes:
    """Lines of equal height (R's `contour`).

    Args:
        x, y: These are the places of the rows and the columns. `x` alone may be the matrix.
        z: This is the matrix of heights.
        nlevels: About this many round heights get a line.
        levels: These heights get one instead.
        drawlabels: False leaves out the numbers on the lines.
        labcex: It scales those numbers.
        add: True adds to the current plot.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> contour(np.eye(3), nlevels=2).collections[0].levels
    array([0. , 0.5, 1. ])
    """
    style = style_of(options, "contour")
    across, up, heights = _grid(x, y, z)
    ax = current_panel(style.ax) if add else open_panel(across, up, style)
    look = line_look(style.col, style.lty, style.lwd)
    chosen = pretty(*span(heights), nlevels) if levels is None else np.unique(np.asarray(levels, dtype=float))
    inks = [colour(one) for one in each(style.col)]
    lines = ax.contour(across, up, heights.T, chosen, colors=inks, linewidths=look["linewidth"])
    lines.set_linestyle(look["linestyle"])
    if drawlabels:
        ax.clabel(lines, fmt="%g", fontsize=font(ax, labcex)["fontsize"])
    return ax


@drawing
def persp(
    x: MatrixLike | None = None,
    y: VectorLike | None = None,
    z: MatrixLike | None = None,
    *,
    zlim: VectorLike | None = None,
    zlab: str | None = None,
    theta: float = 0,
    phi: float = 15,
    expand: float = 1,
    shade: float | None = None,
    ltheta: float = -135,
    lphi: float = 0,
    border: VectorLike | None = 1,
    ticktype: str = "simple",
    **options: object,
) -> Axes:
    """A surface in perspective (R's `persp`).

    Args:
        x, y: These are the places of the rows and the columns. `x` alone may be the matrix.
        z: This is the matrix of heights.
        zlim, zlab: These are the ends and the label of the upright axis.
        theta, phi: The view is turned and raised by these angles.
        expand: It scales the height of the box.
        shade: A positive number lights the surface from one side.
        ltheta, lphi: They are accepted as in R, but the light does not move.
        border: This is the colour of the mesh.
        ticktype: "detailed" puts numbers on the axes.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> persp(np.eye(3), theta=30, zlab="height").get_zlabel()
    'height'
    """
    texts = ["X", "Y", "Z"] if z is None else Call.leading("persp", {"x": x, "y": y, "z": z})
    style = style_of(options, "persp").over(xlab=texts[0], ylab=texts[1])
    ax: Any = surface(*_grid(x, y, z), zlab or texts[2], theta, phi, style, border, bool(shade and shade > 0))
    ax.set_box_aspect((1, 1, expand))
    for name, ends in (("xlim", style.xlim), ("ylim", style.ylim), ("zlim", zlim)):
        if ends is not None:
            ax.set(**{name: each(ends)})
    if not "detailed".startswith(ticktype):
        ax.set(xticks=[], yticks=[], zticks=[])
    return ax
