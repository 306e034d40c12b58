"""Plots of penalised fits: the paths of the coefficients, and the cross-validated error."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError, warn
from rmodels.models.glmnet.cross_validation import CrossValidatedNet
from rmodels.models.glmnet.fit import ElasticNet
from rmodels.models.ridge.fit import RidgeModel
from rmodels.numerics import Floats, Integers
from rmodels.plots.device import style_of
from rmodels.plots.panel import draw, draw_segments, draw_text, dress_axis, name_ticks, open_panel
from rmodels.plots.scatters import draw_columns
from rmodels.plots.style import Axes, Style, line_look
from rmodels.plots.verb import plots

_MOST_COUNTS = 16


def _log_lambda(lambdas: ArrayLike, sign: int) -> tuple[Floats, str]:
    if sign not in (-1, 1):
        raise ArgumentError(f"'sign_lambda' must be -1 or 1, not {sign!r}")
    return sign * np.log(np.asarray(lambdas)), "Log(λ)" if sign > 0 else "−Log(λ)"


def _counts_on_top(ax: Axes, places: Floats, counts: Integers, style: Style) -> Any:
    """How many coefficients are not zero."""
    top = ax.secondary_xaxis("top").xaxis
    dress_axis(ax, top, style)
    name_ticks(top, places, [str(count) for count in counts])
    return top


@plots.register(ElasticNet)
def _plot_path(
    fit: ElasticNet, xvar: str = "lambda", label: bool = False, sign_lambda: int = -1, **options: object
) -> Axes | list[Axes] | None:
    xvar, style = choose(xvar, ("lambda", "norm", "dev"), "xvar"), style_of(options, "plot").over(type="l", lty=1)
    slopes, is_multinomial = fit.path.values[:, :, 1:], fit.family == "multinomial"
    if not slopes.any():
        warn("No plot produced since all coefficients zero")
        return None
    style.check_room(slopes.shape[1], ", and a multinomial fit has one for each class")
    x, xlab = _log_lambda(fit.path.lambdas, sign_lambda)
    if xvar == "norm":
        x, xlab = np.abs(slopes).sum(axis=(1, 2)), "L1 Norm"
    elif xvar == "dev":
        x, xlab = fit.path.explained, "Fraction Deviance Explained"
    panels, order = [], np.argsort(fit.path.active)
    for at, values in enumerate(slopes.swapaxes(0, 1)):
        used = order[values[:, order].any(axis=0)]
        ylab = f"Coefficients: Response {fit.classes[at]}" if is_multinomial else "Coefficients"
        panels.append(ax := open_panel(x, values[:, used] if len(used) else [0], style.over(xlab=xlab, ylab=ylab)))
        if len(used):
            draw_columns(ax, x[:, None], values[:, used], style)
        # Each tick gets the count of the first model at or past it.
        ticks, forward = ax.get_xticks(), -1 if xvar == "lambda" and sign_lambda > 0 else 1
        ticks = ticks[(ticks >= min(ax.get_xlim())) & (ticks <= max(ax.get_xlim()))]
        steps = np.minimum(np.searchsorted(forward * x, forward * ticks), len(x) - 1)
        _counts_on_top(ax, ticks, np.count_nonzero(values[steps], axis=1), style)
        for column in used if label else ():
            draw_text(ax, x[-1], values[-1, column], str(fit.path.active[column] + 1), 3 + forward, 0.6, offset=0.3)
    return panels if is_multinomial else panels[0]


@plots.register(CrossValidatedNet)
def _plot_errors(fit: CrossValidatedNet, sign_lambda: int = -1, **options: object) -> Axes:
    (x, xlab), (errors, lower, upper) = _log_lambda(fit.lambda_, sign_lambda), np.array([fit.cvm, fit.cvlo, fit.cvup])
    style = style_of(options, "plot").over(xlab=xlab, ylab=fit.name.iloc[0], pch=20, col="red")
    ax, bars, cap = open_panel(x, [lower, upper], style), Style(col="darkgray"), 0.01 * np.ptp(x)
    draw_segments(ax, x, lower, x, upper, bars)
    for ends in (lower, upper):
        draw_segments(ax, x - cap, ends, x + cap, ends, bars)
    draw(ax, x, errors, style)
    some = slice(None, None, -(-len(x) // _MOST_COUNTS))
    _counts_on_top(ax, x[some], fit.nzero.to_numpy()[some], style).set_tick_params(length=0)
    for place in _log_lambda([fit.lambda_min, fit.lambda_1se], sign_lambda)[0]:
        ax.axvline(place, **line_look(1, 3, 1))
    return ax


@plots.register(RidgeModel)
def _plot_ridge(fit: RidgeModel, **options: object) -> Axes:
    style = style_of(options, "plot").over(type="l", xlab="x$lambda", ylab="t(x$coef)")
    return draw_columns(open_panel(fit.penalties, fit.scaled, style), fit.penalties[:, None], fit.scaled, style)
