"""`predict`, `fitted` and `residuals` on a smoothing spline."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rmodels import generics
from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError
from rmodels.models.smoothers.points import as_vector, unnamed
from rmodels.models.smoothers.spline_fit import SmoothingSpline
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, NamedList, Vector


def by_row(fit: SmoothingSpline, values: Floats) -> Vector | Array:
    """A value for each row, on the index of the data if it had one."""
    return values.view(Array) if fit.index is None else unnamed(values, fit.index)


@generics.predict.register(SmoothingSpline)
def _predict(fit: SmoothingSpline, x: Any = None, deriv: int = 0) -> NamedList:
    from rmodels.models.smoothers.spline_system import curve_at

    if deriv not in range(4):
        raise ArgumentError(f"'deriv' must be between 0 and 3, not {deriv!r}")
    if isinstance(x, Mapping) and len(x) == 1:
        (x,) = x.values()
    points = fit.pooled.x if x is None else as_vector(x, "x", fit.clock)
    least, spread = fit.pooled.x[0], fit.pooled.x[-1] - fit.pooled.x[0]
    curve = curve_at(fit.knots, fit.coefficients, (points - least) / spread, int(deriv)) / spread**deriv
    return NamedList(x=points.copy().view(Array), y=curve.view(Array))


@generics.fitted.register(SmoothingSpline)
def _fitted(fit: SmoothingSpline) -> Vector | Array:
    return by_row(fit, fit.curve[fit.pooled.point_of_row])


@generics.residuals.register(SmoothingSpline)
def _residuals(fit: SmoothingSpline, type: str = "working") -> Vector | Array:
    errors = fit.rows["y"] - fit.curve[fit.pooled.point_of_row]
    if choose(type, ("working", "response", "deviance", "pearson"), "type") in ("deviance", "pearson"):
        errors *= np.sqrt(fit.rows["w"])
    return by_row(fit, errors)


@generics.nobs.register(SmoothingSpline)
def _nobs(fit: SmoothingSpline) -> int:
    return fit.n


@generics.hatvalues.register(SmoothingSpline)
def _hatvalues(fit: SmoothingSpline) -> Vector | Array:
    """As in R, rows that tie in x each get the leverage of their whole group."""
    return by_row(fit, np.interp(fit.rows["x"], fit.pooled.x, fit.leverages))
