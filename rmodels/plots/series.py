"""Autocorrelations, which R draws as soon as it has them."""

import numpy as np
from scipy import special

from rmodels.core.arguments import check_number, choose
from rmodels.core.types import NaAction, VectorLike
from rmodels.describing import autocorrelation
from rmodels.describing.autocorrelation import Autocorrelations
from rmodels.errors import DataError
from rmodels.language.call import Call
from rmodels.plots.device import drawing, style_of
from rmodels.plots.panel import draw, draw_rule, open_panel
from rmodels.plots.style import Axes, Style
from rmodels.plots.verb import plots
from rmodels.printing.containers import Array
from rmodels.printing.invisible import Invisible

_HEIGHTS = {"correlation": "ACF", "covariance": "ACF (cov)", "partial": "Partial ACF"}


class _Drawn(Invisible, Autocorrelations):
    """Autocorrelations that have been drawn, and so are not printed."""


@plots.register(Autocorrelations)
def _plot(x: Autocorrelations, *, ci: float = 0.95, ci_col: str | int = "blue", **options: object) -> Axes:
    style = style_of(options, "plot").over(type="h", main=f"Series  {x.series}", xlab="Lag", ylab=_HEIGHTS[x.type])
    lags, heights = np.ravel(x.lag), np.ravel(x.acf)
    reach = special.ndtri((1 + check_number(ci, "ci", 0, 1)) / 2) / np.sqrt(x.n_used)
    limits = [-reach, reach] if ci and x.type != "covariance" else []
    ax = draw(open_panel(lags, [*heights, *limits], style), lags, heights, style)
    draw_rule(ax, Style(), 0, 0)
    for limit in limits:
        draw_rule(ax, Style(col=ci_col, lty=2), limit, 0)
    return ax


def _found(
    function: str, x: object, lag_max: int | None, kind: str, plot: bool, na_action: NaAction, demean: bool
) -> Autocorrelations:
    values, first = autocorrelation.one_series(x), int(kind == "partial")
    action = choose(getattr(na_action, "__name__", na_action), ("na.fail", "na.pass"), "na_action")
    if action == "na.fail" and np.isnan(values).any():
        raise DataError('missing values in object: pass na_action="na.pass" to use the complete pairs')
    last = autocorrelation.last_lag(len(values), lag_max, first)
    measure = autocorrelation.covariances if kind == "covariance" else autocorrelation.correlations
    found = measure(values, last, demean)
    found = autocorrelation.partial_correlations(found) if first else found
    found, lags = (each.reshape(-1, 1, 1).view(Array) for each in (found, np.arange(first, last + 1.0)))
    (series,) = Call.leading(function, {"x": x})
    return (_Drawn if plot else Autocorrelations)(acf=found, type=kind, n_used=len(values), lag=lags, series=series)


@drawing
def acf(
    x: VectorLike,
    lag_max: int | None = None,
    type: str = "correlation",
    plot: bool = True,
    na_action: NaAction = "na.fail",
    demean: bool = True,
    *,
    ci: float = 0.95,
    **options: object,
) -> Autocorrelations:
    """Find and draw a series' correlation with itself at each lag (R's `acf`).

    Args:
        x: This is the series, such as a fit's residuals.
        lag_max: This is the last lag, which is 10 log10(n) by default.
        type: It is "correlation", "covariance" or "partial".
        plot: False draws nothing.
        na_action: "na.pass" allows missing values.
        demean: False measures from zero, and not from the mean.
        ci: The dashed lines hold this share of the correlations of pure noise.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> acf(data("mtcars")["mpg"], lag_max=2, plot=False).acf.ravel()
    [1] 1.00000000 0.49650359 0.09979667
    """
    found = _found("acf", x, lag_max, choose(type, tuple(_HEIGHTS), "type"), plot, na_action, demean)
    if plot:
        _plot(found, ci=ci, **options)  # type: ignore[arg-type]
    return found


@drawing
def pacf(
    x: VectorLike,
    lag_max: int | None = None,
    plot: bool = True,
    na_action: NaAction = "na.fail",
    *,
    ci: float = 0.95,
    **options: object,
) -> Autocorrelations:
    """Find and draw a series' correlation with itself at each lag, given the lags between (R's `pacf`).

    Args:
        x: This is the series.
        lag_max: This is the last lag, which is 10 log10(n) by default.
        plot: False draws nothing.
        na_action: "na.pass" allows missing values.
        ci: The dashed lines hold this share of the correlations of pure noise.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> pacf(data("mtcars")["mpg"], lag_max=3, plot=False).acf.round(3).ravel().tolist()
    [0.497, -0.195, -0.572]
    """
    found = _found("pacf", x, lag_max, "partial", plot, na_action, True)
    if plot:
        _plot(found, ci=ci, **options)  # type: ignore[arg-type]
    return found
