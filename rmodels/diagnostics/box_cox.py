"""The profile likelihood of Box and Cox's (1964) power transformation of the response."""

from importlib import import_module

import numpy as np

from rmodels.core.boundary import has_effects, public
from rmodels.core.types import Data, FormulaLike, VectorLike
from rmodels.diagnostics.fits import least_squares_fit
from rmodels.errors import ArgumentError, DataError
from rmodels.inference.profiles import cubic_spline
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
    object: FormulaLike,
    lambda_: VectorLike | None = None,
    plotit: bool = True,
    interp: bool | None = None,
    *,
    data: Data | None = None,
    **plot_options: object,
) -> BoxCoxProfile:
    """The log-likelihood of each power of the response, for an lm or a formula on `data` (MASS's `boxcox`).

    Args:
        object: An `lm` fit, or a formula.
        lambda_: The powers, which run from -2 to 2 by 0.1 unless given.
        plotit: Whether to draw the curve.
        interp: Whether a spline interpolates it to 100 powers. By default, a drawn curve of fewer is interpolated.
        data: The table that holds the formula's variables.
        **plot_options: Options for drawing the curve.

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
    if interp is None:
        interp = plotit and len(powers) < _INTERPOLATED_POINTS
    if interp and np.ptp(powers):
        knots, first = np.unique(powers, return_index=True)
        powers = np.linspace(knots[0], knots[-1], _INTERPOLATED_POINTS)
        likelihoods = cubic_spline(knots, likelihoods[first], powers)
    profile = BoxCoxProfile(x=powers.view(Array), y=likelihoods.view(Array))
    if plotit:
        import_module("rmodels.plots").plot(profile, **plot_options)
    return profile
