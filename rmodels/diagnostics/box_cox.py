"""The profile likelihood of Box and Cox's (1964) power transformation of the response."""

from importlib import import_module
from typing import Any

import numpy as np

from rmodels.core.boundary import has_effects, public
from rmodels.diagnostics.fits import least_squares_fit
from rmodels.errors import ArgumentError, DataError
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import reduce_rows, solve_reduced
from rmodels.printing.containers import Array, NamedList
from rmodels.printing.invisible import Invisible
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers

_INTERPOLATED_POINTS = 100
_MOST_CELLS_AT_ONCE = 8_000_000


class BoxCoxProfile(Invisible, NamedList):
    """The result of `boxcox`: the powers `x` and their log-likelihoods `y`."""


@has_effects
@public
def boxcox(
    object: Any,
    lambda_: Any = None,
    plotit: bool = True,
    interp: bool | None = None,
    *,
    data: Any = None,
    **plot_options: Any,
) -> BoxCoxProfile:
    """The log-likelihood of each power of the response, for an lm or a formula on `data` (MASS's `boxcox`).

    `lambda_` runs from -2 to 2 by 0.1 unless given. The curve is drawn unless `plotit` is false, with any other
    keywords. A drawn curve of fewer than 100 powers is interpolated to 100 by a spline, unless `interp` is false.

    >>> profile = boxcox(lm("dist ~ speed", data=data("cars")), plotit=False)
    >>> rprint(profile.x[np.argmax(profile.y)])
    [1] 0.4
    """
    fit = least_squares_fit(object, data, "boxcox")
    powers = -2 + np.arange(41) * 0.1 if lambda_ is None else numbers(to_value(lambda_, "lambda_")).flatten()
    if not len(powers) or not np.isfinite(powers).all():
        raise ArgumentError("'lambda_' must be finite numbers")
    if plot_options and not plotit:
        raise ArgumentError(f"unused argument '{next(iter(plot_options))}' in boxcox() with plotit=False")
    if fit.frame.offset is not None:
        raise DataError("boxcox() cannot use a fit with an offset, which is on the scale of the untransformed response")
    weights = fit.frame.weights
    used = np.ones(len(fit.frame), dtype=bool) if weights is None else weights > 0
    if len(bad := np.flatnonzero(used & (fit.response <= 0))):
        row = fit.frame.rows.names(bad[:1])[0]
        raise DataError(f"response variable must be positive, and is {fit.response[bad[0]]:g} in row {row}")
    # Dividing by the geometric mean makes the Jacobian of every transformation one.
    logs = np.log(fit.response)
    logs = np.where(used, logs - logs[used].mean(), 0.0)
    squares = []
    for some in np.array_split(powers, min(len(powers), 1 + len(powers) * len(logs) // _MOST_CELLS_AT_ONCE)):
        responses = np.expm1(np.outer(some, logs))
        responses /= some[:, None]
        responses[some == 0] = logs
        squares.append(solve_reduced(reduce_rows(fit.rows, responses.T, weights), len(fit.design.names)).rss)
    likelihoods = -fit.nobs / 2 * np.log(np.hstack(squares))
    if (plotit and len(powers) < _INTERPOLATED_POINTS if interp is None else interp) and np.ptp(powers):
        powers, likelihoods = _interpolated(powers, likelihoods)
    profile = BoxCoxProfile(x=powers.view(Array), y=likelihoods.view(Array))
    if plotit:
        import_module("rmodels.plots").plot(profile, **plot_options)
    return profile


def _interpolated(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Forsythe, Malcolm and Moler's cubic spline: at each end, its third derivative is that of the nearest 4 points."""
    x, first = np.unique(x, return_index=True)
    y, gaps, size = y[first], np.diff(x), len(x)
    slopes = np.diff(y) / gaps
    curvatures = np.zeros(size)
    if size > 2:
        second = np.diff(slopes) / (x[2:] - x[:-2])
        third = np.diff(second) / (x[3:] - x[:-3]) if size > 3 else np.zeros(1)
        system = np.diag([-gaps[0], *2 * (gaps[1:] + gaps[:-1]), -gaps[-1]]) + np.diag(gaps, 1) + np.diag(gaps, -1)
        right = [third[0] * gaps[0] ** 2, *np.diff(slopes), -third[-1] * gaps[-1] ** 2]
        curvatures = np.linalg.solve(system, right)  # a sixth of the second derivatives
    grid = np.linspace(x[0], x[-1], _INTERPOLATED_POINTS)
    at = np.minimum(np.searchsorted(x, grid, "right"), size - 1) - 1
    ahead = (grid - x[at]) / gaps[at]
    bend = (ahead**3 - ahead) * curvatures[at + 1] + ((1 - ahead) ** 3 - (1 - ahead)) * curvatures[at]
    return grid, y[at] + ahead * (y[at + 1] - y[at]) + gaps[at] ** 2 * bend
