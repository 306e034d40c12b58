"""Pictures of a sample's density, of its distribution function, and of its quantiles against another's."""

import numpy as np

from rmodels.core.types import VectorLike
from rmodels.describing.densities import Density, EmpiricalDistribution
from rmodels.describing.samples import sample
from rmodels.errors import DataError
from rmodels.language.call import Call
from rmodels.language.deparser import deparse
from rmodels.plots.device import InvisibleList, current_panel, drawing, style_of
from rmodels.plots.panel import draw, draw_rule, draw_segments, open_panel, scatter
from rmodels.plots.style import Axes, Style
from rmodels.plots.verb import plots
from rmodels.printing.containers import Array, NamedList
from rmodels.printing.numbers import format_general


@plots.register(Density)
def _plot_density(x: Density, *, zero_line: bool = True, **options: object) -> Axes:
    below = f"N = {x.n}   Bandwidth = {format_general(x.bw, 4, 0)}"
    style = style_of(options, "plot").over(type="l", main=deparse(x.call.node), xlab=below, ylab="Density")
    ax = scatter(x.x, x.y, style)
    if zero_line:
        draw_rule(ax, Style(col="gray", lwd=0.3), 0, 0)
    return ax


@plots.register(EmpiricalDistribution)
def plot_steps(
    x: EmpiricalDistribution,
    *,
    verticals: bool = False,
    do_points: bool | None = None,
    add: bool = False,
    **options: object,
) -> Axes:
    style = style_of(options, "plot").over(main=x.call, xlab="x", ylab="Fn(x)", pch=19)
    room = max(0.08 * np.ptp(x.x), np.median(np.diff(x.x))) if len(x.x) > 1 else abs(x.x[0]) / 16
    ax = current_panel(style.ax) if add else open_panel([x.x[0] - room, x.x[-1] + room], [0, 1], style)
    left, right = ax.get_xlim()
    edges, heights = np.array([min(left, x.x[0]), *x.x, max(right, x.x[-1])]), np.append(0, x.y)
    draw_segments(ax, edges[:-1], heights, edges[1:], heights, style)
    if verticals:
        draw_segments(ax, x.x, heights[:-1], x.x, x.y, style)
    if len(x.x) < 1000 if do_points is None else do_points:
        draw(ax, x.x, x.y, style.replace(type="p"))
    for height in (0, 1):
        draw_rule(ax, Style(col="gray70", lty=2), height, 0)
    return ax


@drawing
def qqplot(x: VectorLike, y: VectorLike, plot_it: bool = True, **options: object) -> NamedList:
    """Plot the quantiles of two samples against each other (R's `qqplot`). It gives the points as `x` and `y`.

    Args:
        x: This sample goes across. It may be a distribution's quantiles at `ppoints`.
        y: This sample goes up. The longer of the two is interpolated to the length of the shorter.
        plot_it: False draws nothing.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> qqplot([3, 1, 2], [10, 20, 40, 80], plot_it=False).y
    [1] 10 30 80
    """
    samples = np.sort(sample(x, na_rm=True)), np.sort(sample(y, "y", na_rm=True))
    if not (count := min(map(len, samples))):
        raise DataError("'x' and 'y' must each have a value that is not missing")
    across, up = (np.interp(np.linspace(0, len(each) - 1, count), np.arange(len(each)), each) for each in samples)
    xlab, ylab = Call.leading("qqplot", {"x": x, "y": y})
    style = style_of(options, "qqplot").over(xlab=xlab, ylab=ylab)
    if plot_it:
        scatter(across, up, style)
    return InvisibleList(x=across.view(Array), y=up.view(Array))
