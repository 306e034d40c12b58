"""The distinct points of a smoothing spline, and the knots chosen among them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rmodels.core.arguments import check_number
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError, DataError
from rmodels.models.smoothers.points import as_vector, check_finite
from rmodels.numerics import Floats, Integers
from rmodels.numerics.quantiles import quantiles

# The count of knots grows geometrically between these counts of points, and with a fifth root beyond.
_POINT_COUNTS, _KNOT_COUNTS = (50, 200, 800, 3200), (50, 100, 140, 200)


class Pooled(NamedTuple):
    """Rows whose x agree to within `tol`, as one point each, in increasing order."""

    x: Floats
    y: Floats
    weights: Floats
    point_of_row: Integers
    within: float
    """The weighted sum of squares of the rows about their points."""
    tol: float


def scaled_weights(given: VectorLike | None, count: int) -> Floats:
    """Weights whose positive ones average 1."""
    if given is None:
        return np.ones(count)
    weights = check_finite(as_vector(given, "w"), "w")
    if len(weights) != count:
        raise DataError(f"lengths of 'x' and 'w' must match: they are {count} and {len(weights)}")
    if weights.min() < 0:
        raise DataError(f"all weights should be non-negative, and weight {np.argmax(weights < 0) + 1} is not")
    if not weights.any():
        raise DataError("some weights should be positive")
    return weights * np.count_nonzero(weights) / weights.sum()


def pool(x: Floats, y: Floats, weights: Floats, tol: float | None) -> Pooled:
    order = x.argsort()
    ordered = x[order]
    if tol is None:
        lower, upper = quantiles(ordered, (0.25, 0.75))
        tol = 1e-6 * (upper - lower)
        if not tol:
            raise DataError("'tol' must be strictly positive and finite: the quartiles of 'x' are equal, so give one")
    bins = np.rint((ordered - x.sum() / len(x)) / check_number(tol, "tol", above=0))
    is_new = np.concatenate(([True], bins[1:] != bins[:-1]))
    count = np.count_nonzero(is_new)
    if count < 4:
        raise DataError(f"need at least four unique 'x' values, and there are {count}")
    points = np.empty(len(x), np.intp)
    points[order] = is_new.cumsum() - 1
    first_rows = np.full(count, len(x))
    np.minimum.at(first_rows, points, np.arange(len(x)))
    totals = np.bincount(points, weights).astype(float, copy=False)
    means = np.bincount(points, weights * y) / np.where(totals > 0, totals, 1)
    return Pooled(x[first_rows], means, totals, points, float(weights @ np.square(y - means[points])), tol)


def default_knot_count(points: int) -> int:
    if points < _POINT_COUNTS[0]:
        return points
    if points >= _POINT_COUNTS[-1]:
        return int(_KNOT_COUNTS[-1] + (points - _POINT_COUNTS[-1]) ** 0.2)
    return int(2 ** float(np.interp(points, _POINT_COUNTS, [math.log2(count) for count in _KNOT_COUNTS])))


def knot_sequence(x: Floats, all_knots: VectorLike, nknots: int | Callable[[int], float] | None) -> Floats:
    """Knots among the scaled points, with each end four times."""
    if not isinstance(all_knots, bool | np.bool_):
        inner = as_vector(all_knots, "all_knots")
        if len(inner) < 4 or not (np.diff(inner) > 0).all() or inner[0] != 0 or inner[-1] != 1:
            raise ArgumentError("numeric 'all.knots' must be strictly increasing, from 0 to 1, and at least four")
    elif all_knots:
        inner = x
    else:
        rule = default_knot_count if nknots is None else nknots
        count = int(check_number(rule(len(x)) if callable(rule) else rule, "nknots", least=4))
        if count > len(x):
            raise ArgumentError(f"cannot use more inner knots than unique 'x' values, of which there are {len(x)}")
        inner = x if count == len(x) else x[np.linspace(1, len(x), count).astype(np.intp) - 1]
    return np.concatenate((np.zeros(3), inner, np.ones(3)))
