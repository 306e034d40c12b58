"""`lowess` and `ksmooth`: smoothers that return the points of a curve."""

from functools import partial

import numpy as np

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import public
from rmodels.core.limits import MAX_MADE_LENGTH, check_repeats, check_size
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import ArgumentError
from rmodels.models.smoothers.points import as_points, as_vector, check_finite, clock_of, in_order
from rmodels.models.smoothers.robustness import bisquare_weights, outlier_limit
from rmodels.numerics.stopping import stoppable
from rmodels.printing.containers import Array, NamedList

# Both kernels have their quartiles at a quarter of the bandwidth.
_NORMAL_DEVIATION_PER_BANDWIDTH = 0.3706506


@public
def lowess(
    x: MatrixLike, y: VectorLike | None = None, f: float = 2 / 3, iter: int = 3, delta: float | None = None
) -> NamedList:
    """Cleveland's robust locally linear smoother, as the sorted `x` and the smooth `y` (R's `lowess`).

    Args:
        x: The predictor or, alone, a table of both coordinates.
        y: The response.
        f: The share of the points to which each line is fitted.
        iter: The number of further passes that discount outliers.
        delta: Points this close to the last fit are interpolated. The default is 1% of the range.

    >>> cars = data("cars")
    >>> head(lowess(cars["speed"], cars["dist"]).y, 4)
    [1]  4.965459  4.965459 13.124495 13.124495
    """
    from rmodels.models.smoothers.scatter_loops import local_lines

    x, y = in_order(*as_points(x, y))
    window = max(2, min(len(x), int(min(check_number(f, "f", above=0), 1) * len(x) + 1e-7)))
    delta = 0.01 * (x[-1] - x[0]) if delta is None else check_number(delta, "delta", least=0)
    robustness, smooth = np.ones(len(x)), y.copy()
    for remaining in range(check_repeats(iter, "iter", 0), -1, -1) if len(x) > 1 else ():
        stoppable(len(x) * window, partial(local_lines, x, y, robustness, window, delta, smooth))
        if remaining:
            sizes = np.abs(y - smooth)
            limit = outlier_limit(sizes)
            if limit <= 1e-7 * sizes.sum() / len(x):  # most points are fitted exactly
                break
            robustness = bisquare_weights(sizes, limit)
    return NamedList(x=x.view(Array), y=smooth.view(Array))


@public
def ksmooth(
    x: VectorLike,
    y: VectorLike,
    kernel: str = "box",
    bandwidth: float = 0.5,
    range_x: VectorLike | None = None,
    n_points: int | None = None,
    x_points: VectorLike | None = None,
) -> NamedList:
    """The Nadaraya-Watson average with a "box" or "normal" kernel (R's `ksmooth`).

    It is NA where no data is in reach.

    Args:
        x: The predictor.
        y: The response.
        kernel: Its shape: "box" or "normal".
        bandwidth: The kernel's quartiles lie a quarter of this from its centre.
        range_x: The two ends of the curve. The default is the range of `x`.
        n_points: The number of evenly spaced points. The default is that of the data, and at least 100.
        x_points: The points at which to evaluate the curve, in place of those.

    >>> cars = data("cars")
    >>> ksmooth(cars["speed"], cars["dist"], "normal", bandwidth=4, n_points=2).y
    [1]  6.910699 87.610439
    """
    from rmodels.models.smoothers.scatter_loops import kernel_averages

    clock = clock_of(x)
    x, y = in_order(*as_points(x, y))
    bandwidth = check_number(bandwidth, "bandwidth", above=0)
    if x_points is None:
        count = max(100, len(x)) if n_points is None else int(check_number(n_points, "n_points", least=1))
        check_size("'n_points'", count, MAX_MADE_LENGTH)
        ends = x[[0, -1]] if range_x is None else check_finite(as_vector(range_x, "range_x", clock), "range_x")
        if len(ends) != 2:
            raise ArgumentError(f"'range_x' must be two numbers, not {len(ends)}")
        x_points = np.linspace(ends[0], ends[1], count)
    targets = np.sort(check_finite(as_vector(x_points, "x_points", clock), "x_points"))
    is_box = choose(kernel, ("box", "normal"), "kernel") == "box"
    deviation = np.inf if is_box else _NORMAL_DEVIATION_PER_BANDWIDTH * bandwidth
    reach = bandwidth / 2 if is_box else 4 * deviation
    averages = np.full(len(targets), np.nan)
    stoppable(len(x) * len(targets), partial(kernel_averages, x, y, targets, reach, deviation, averages))
    return NamedList(x=targets.view(Array), y=averages.view(Array))
