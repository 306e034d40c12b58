"""Pictures of a distribution: normal quantiles and histograms."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, overload

import numpy as np
from scipy import special

from rmodels.core.arguments import choose
from rmodels.core.limits import check_size
from rmodels.core.types import ArrayLike, VectorLike
from rmodels.describing.spread import plotting_positions
from rmodels.errors import ArgumentError, DataError
from rmodels.language.call import Call
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import quantiles
from rmodels.plots.device import InvisibleList, current_panel, drawing, style_of
from rmodels.plots.panel import (
    draw_boxes,
    draw_rule,
    draw_text,
    open_panel,
    pretty,
    scatter,
)
from rmodels.plots.style import Axes, Style
from rmodels.printing.containers import Array, NamedList
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers

MAX_BARS = 100_000


def _sample(given: object, name: str) -> Floats:
    values = numbers(to_value(given, name), f"'{name}'").flatten()
    if not np.isfinite(values).any():
        raise DataError(f"{name} is empty or has only NAs")
    return values


def expected_scores(y: Floats, quantile: Callable[[Floats], Floats] = special.ndtri) -> Floats:
    """Each value's quantile at R's plotting positions (`ppoints`), and NaN where it is missing."""
    count = np.count_nonzero(y == y)
    scores = np.full(len(y), np.nan)
    scores[np.argsort(y, kind="stable")[:count]] = quantile(plotting_positions(int(count)))
    return scores


def quartile_line(
    y: Floats, quantile: Callable[[Floats], ArrayLike] = special.ndtri, probs: Sequence[float] = (0.25, 0.75)
) -> tuple[float, float]:
    """The intercept and slope of the line through two quantiles."""
    across, up = np.asarray(quantile(np.array(probs))), quantiles(y[y == y], probs)
    slope = (up[1] - up[0]) / (across[1] - across[0])
    return up[0] - slope * across[0], slope


@overload
def qqnorm(y: VectorLike, *, plot_it: Literal[False], datax: bool = False, **options: object) -> NamedList: ...
@overload
def qqnorm(y: VectorLike, *, plot_it: Literal[True] = True, datax: bool = False, **options: object) -> Axes: ...
@drawing
def qqnorm(y: VectorLike, *, plot_it: bool = True, datax: bool = False, **options: object) -> Axes | NamedList:
    """Plot a sample against normal quantiles (R's `qqnorm`). With `plot_it=False`, give the points as `x` and `y`.

    Args:
        y: This is the sample.
        plot_it: False draws nothing, and gives the points.
        datax: True puts the sample on the horizontal axis.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> qqnorm([4, 1, 2], plot_it=False).x
    [1]  0.8694238 -0.8694238  0.0000000
    """
    values = _sample(y, "y")
    sides = [(expected_scores(values), "Theoretical Quantiles"), (values, "Sample Quantiles")]
    (x, xlab), (y, ylab) = reversed(sides) if datax else sides
    style = style_of(options, "qqnorm").over(main="Normal Q-Q Plot", xlab=xlab, ylab=ylab)
    return scatter(x, y, style) if plot_it else NamedList(x=x.view(Array), y=y.view(Array))


@drawing
def qqline(
    y: VectorLike,
    datax: bool = False,
    distribution: Callable[[Floats], ArrayLike] = special.ndtri,
    probs: Sequence[float] = (0.25, 0.75),
    **options: object,
) -> Axes:
    """Add the line through the quartiles to a plot of quantiles (R's `qqline`).

    Args:
        y: This is the sample.
        datax: True puts the sample on the horizontal axis.
        distribution: This is the quantile function to compare with.
        probs: The line passes through the quantiles at these two probabilities.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> errors = resid(lm("dist ~ speed", data=data("cars")))
    >>> ax = qqnorm(errors); ax = qqline(errors, col="red")
    """
    style = style_of(options, "qqline")
    intercept, slope = quartile_line(_sample(y, "y"), distribution, probs)
    draw_rule(ax := current_panel(style.ax), style, *((-intercept / slope, 1 / slope) if datax else (intercept, slope)))
    return ax


def _breaks(values: Floats, given: object) -> Floats:
    if isinstance(given, str):
        rule = choose(given.lower(), ("sturges", "scott", "fd", "freedman-diaconis"), "breaks")
        spread = 3.5 * values.std(ddof=1) if rule == "scott" else 2 * np.ptp(quantiles(values, (0.25, 0.75)))
        by_width = np.ptp(values) * len(values) ** (1 / 3) / spread if spread > 0 else 1
        given = max(1, math.ceil(math.log2(len(values)) + 1 if rule == "sturges" else by_width))
    breaks = np.unique(_sample(given, "breaks"))
    if not np.isfinite(breaks).all() or (len(breaks) == 1 and breaks[0] < 1):
        raise ArgumentError("invalid number of 'breaks': give a count from 1, or finite break points")
    check_size("the number of bars", breaks[0] if len(breaks) == 1 else len(breaks), MAX_BARS)
    return pretty(values.min(), values.max(), int(breaks[0])) if len(breaks) == 1 else breaks


def histogram(values: Floats, breaks: object = "Sturges", right: bool = True) -> dict[str, np.ndarray]:
    values = values[np.isfinite(values)]
    edges = _breaks(values, breaks)
    widths = np.diff(edges)
    fuzz = 1e-7 * np.median(widths)  # a value on a break belongs to the closed side, whatever rounding did to either
    if values.min() < edges[0] - fuzz or values.max() > edges[-1] + fuzz:
        raise DataError("some 'x' not counted; maybe 'breaks' do not span range of 'x'")
    counts = np.bincount(np.searchsorted(edges[1:-1] + (fuzz if right else -fuzz), values), minlength=len(widths))
    density = counts / len(values) / widths
    return {"breaks": edges, "counts": counts, "density": density, "mids": edges[:-1] + widths / 2}


def draw_histogram(
    bins: dict[str, np.ndarray], freq: bool, style: Style, border: object = 1, add: bool = False
) -> Axes:
    edges, heights = bins["breaks"], bins["counts" if freq else "density"]
    style = style.over(col="lightgray", ylab="Frequency" if freq else "Density", frame_plot=False)
    ax = current_panel(style.ax) if add else open_panel(edges, [0, heights.max()], style)
    return draw_boxes(ax, edges[:-1], 0 * heights, edges[1:], heights, style, border)


@drawing
def hist(
    x: VectorLike,
    breaks: VectorLike = "Sturges",
    freq: bool | None = None,
    probability: bool | None = None,
    *,
    prob: bool | None = None,
    right: bool = True,
    nclass: int | None = None,
    include_lowest: bool = True,
    labels: bool = False,
    border: str | int | None = 1,
    plot: bool = True,
    add: bool = False,
    **options: object,
) -> NamedList:
    """A histogram, with R's breaks (R's `hist`). It gives `breaks`, `counts`, `density`, `mids` and the axes `ax`.

    Args:
        x: These are the values.
        breaks: Give a suggested count, the break points, or the rule "Sturges", "Scott" or "FD".
        freq: True shows counts and False densities. The default is counts if the bars are equally wide.
        probability: True shows densities.
        prob: It is short for `probability`.
        right: True counts a value on a break in the bar to its left.
        nclass: It is another name for a count of `breaks`.
        include_lowest: It is accepted as in R, but a value on the outermost break always counts.
        labels: True writes each bar's height above it.
        border: This is the colour of the bars' edges.
        plot: False only counts.
        add: True adds to the current plot.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> hist(data("mtcars")["mpg"]).counts
    [1]  6 12  8  2  4
    """
    bins, (name,) = histogram(_sample(x, "x"), nclass or breaks, right), Call.leading("hist", {"x": x})
    widths = np.diff(bins["breaks"])
    is_even = bool(np.ptp(widths) < 1e-7 * widths.sum())
    found = {key: values.view(Array) for key, values in bins.items()} | {"xname": name, "equidist": is_even}
    style = style_of(options, "hist").over(main=f"Histogram of {name}", xlab=name)
    if not plot:
        return NamedList(found)
    freq = is_even and not (probability or prob) if freq is None else freq
    ax = draw_histogram(bins, freq, style, border, add)
    for middle, height in zip(bins["mids"], bins["counts" if freq else "density"]) if labels else ():
        draw_text(ax, middle, height, round(height, 3), 3)
    return InvisibleList(found, ax=ax)
