"""Plots of a kernel regression: each predictor's effect, with the others at their typical values."""

from contextlib import nullcontext

import numpy as np

from rmodels.core.arguments import choose
from rmodels.distributions.stream import Stream
from rmodels.errors import ArgumentError
from rmodels.models.kernel.bandwidth import Bandwidths
from rmodels.models.kernel.regression import KernelRegression
from rmodels.models.kernel.smoother import Smoother
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import quantiles
from rmodels.plots.device import own_grid, style_of
from rmodels.plots.panel import draw, draw_line, draw_segments, name_ticks, open_panel, surface
from rmodels.plots.style import Axes, Style
from rmodels.plots.times import mark_axes, open_panel_for
from rmodels.plots.verb import plots
from rmodels.values.kinds import to_factor


def _estimates(smoother: Smoother, widths: Floats, y: Floats, points: Floats, slope_of: int | None) -> Floats:
    if slope_of is not None:
        return smoother.gradients(widths, y[None], np.array([slope_of]), points)[:, 0, 0]
    fits = smoother.fit(widths, y[None], points)
    return np.where(fits.mass > 0, fits.levels[:, 0], np.nan)


def _errors(bws: Bandwidths, points: Floats, slope_of: int | None, resamples: int, seed: int) -> Floats:
    """Standard errors from resampled rows or, with no resamples, the asymptotic ones."""
    smoother, count = bws.smoother, len(bws.response)
    if not resamples:
        ratio = 1.0 if slope_of is None else smoother.gradient_error_ratios(bws.widths)[slope_of]
        return smoother.errors(bws.widths, bws.response[None], points)[:, 0] * ratio
    stream, found = Stream(seed), []
    for _ in range(resamples):
        rows = stream.sample(count, count, replace=True)
        again = Smoother(smoother.x.replace(values=smoother.x.values.take(rows, axis=1)), smoother.method)
        found.append(_estimates(again, bws.widths, bws.response[rows], points, slope_of))
    return np.ma.masked_invalid(found).std(axis=0, ddof=1).filled(np.nan)


def _panel(bws: Bandwidths, at: int, x: Floats, band: Floats, heights: Floats, style: Style) -> Axes:
    """`band` holds the estimates and then any limits."""
    label = bws.smoother.x.labels[at]
    style = style.over(xlab=bws.frame.terms.plain_name(label))
    if at in bws.smoother.x.continuous:
        ax = open_panel_for(x, heights, style, bws.frame.values[label])
        draw(ax, x, band[0], style.over(type="l"))
        for limit in band[1:]:
            draw_line(ax, x, limit, style.col, 2, style.lwd)
        return ax
    places = np.arange(1.0, len(x) + 1)
    ax = draw(open_panel([0.5, len(x) + 0.5], heights, style), places, band[0], style)
    name_ticks(ax.xaxis, places, to_factor(bws.frame.values[label]).used_levels())
    for limit in band[1:]:
        draw_segments(ax, places, band[0], places, limit, Style(lty=2))
        draw_segments(ax, places - 0.1, limit, places + 0.1, limit, Style())
    return ax


@plots.register(KernelRegression, Bandwidths)
def _plot(
    fit: KernelRegression | Bandwidths,
    *,
    gradients: bool = False,
    neval: int = 50,
    xtrim: float = 0.0,
    common_scale: bool = True,
    perspective: bool = True,
    view: str = "fixed",
    theta: float = 0,
    phi: float = 10,
    plot_errors_method: str = "none",
    plot_errors_boot_num: int = 399,
    plot_errors_style: str = "band",
    plot_par_mfrow: bool = True,
    random_seed: int = 42,
    **options: object,
) -> Axes | list[Axes]:
    bws, style = fit if isinstance(fit, Bandwidths) else fit.bws, style_of(options, "plot")
    method = choose(plot_errors_method, ("none", "bootstrap", "asymptotic"), "plot_errors_method")
    choose(view, ("fixed", "rotate"), "view")
    choose(plot_errors_style, ("band", "bar"), "plot_errors_style")
    if neval not in range(2, 1001) or plot_errors_boot_num not in range(2, 100_001) or not 0 <= xtrim < 0.5:
        raise ArgumentError("'neval' must be from 2 to 1000, 'plot_errors_boot_num' from 2, and 'xtrim' below 0.5")
    x, response = bws.smoother.x, str(np.ravel(bws.ynames)[0])
    grids = list(x.levels)
    for at in x.continuous:
        low, high = quantiles(x.values[at], (xtrim, 1 - xtrim))
        grids[at] = np.linspace(low, high, int(neval))
    if perspective and len(grids) == len(x.continuous) == 2 and not gradients and method == "none":
        points = np.stack(np.meshgrid(*grids, indexing="ij"), axis=-1)
        heights = _estimates(bws.smoother, bws.widths, bws.response, points.reshape(-1, 2), None)
        angles = f"[theta= {theta:g}, phi= {phi:g}]"
        style = style.over(xlab=x.labels[0], ylab=x.labels[1], col="lightblue", main=angles)
        ax = surface(grids[0], grids[1], heights.reshape(points.shape[:2]), response, theta, phi, style)
        return mark_axes(ax, *(bws.frame.values[label] for label in x.labels))
    style.check_room(len(grids), ", and the fit has one for each predictor")
    resamples = int(plot_errors_boot_num) if method == "bootstrap" else 0
    typical, bands = [x.typical(at) for at in range(len(grids))], []
    for at in x.places:
        points, slope_of = np.tile(np.array(typical, dtype=float), (len(grids[at]), 1)), at if gradients else None
        points[:, at] = grids[at]
        band = _estimates(bws.smoother, bws.widths, bws.response, points, slope_of)[None]
        if method != "none":
            errors = _errors(bws, points, slope_of, resamples, random_seed)
            band = band + np.outer((0, -2, 2), errors)
        bands.append(band)
    panels = []
    with own_grid(len(grids)) if len(grids) > 1 and plot_par_mfrow and style.ax is None else nullcontext():
        for number, (at, band) in enumerate(zip(x.places, bands), 1):
            own = style.over(ylab=f"Gradient Component {number} of {response}" if gradients else response)
            panels.append(_panel(bws, at, grids[at], band, np.hstack(bands) if common_scale else band, own))
    return panels if len(panels) > 1 else panels[0]
