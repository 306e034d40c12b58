"""Polynomial and spline bases, and scaling. Each learns its state once, and replays it on new data."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np

from rmodels.core.limits import MAX_CELLS, MAX_COLUMNS, check_size
from rmodels.errors import DataError, warn
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import quantiles
from rmodels.numerics.sums import accurate_mean
from rmodels.values.kinds import Columns

if TYPE_CHECKING:
    from scipy.interpolate import BSpline

Recurrence = tuple[Floats, Floats]
"""The centres and squared norms that define orthogonal polynomials: R's `alpha` and `norm2`."""


def _numbered(values: Floats, replay: Callable[..., Columns]) -> Columns:
    return Columns(values=values, names=tuple(str(at + 1) for at in range(values.shape[1])), replay=replay)


def check_shape(rows: int, columns: float) -> None:
    check_size("the number of columns in the basis", columns, MAX_COLUMNS)
    check_size("the number of cells in the basis", rows * columns, MAX_CELLS)


def polynomial(inputs: list[Floats], degree: int, raw: bool) -> Columns:
    """R's `poly`: orthonormal on the data unless `raw`, with all products up to `degree` for several inputs."""
    if degree < 1:
        raise DataError("'degree' must be at least 1")
    variables = _variables(inputs)
    check_shape(len(variables[0]), min((degree + 1) ** min(len(variables), 64), 10**18))
    if raw:
        return polynomial_at(*inputs, degree=degree, recurrences=[None] * len(variables))
    each, recurrences = zip(*(_orthogonal(x, degree) for x in variables))
    return _products(each, degree, recurrences, len(inputs))


def _variables(inputs: Sequence[Floats]) -> list[Floats]:
    return [column for x in inputs for column in (x.T if x.ndim == 2 else (x,))]


def _orthogonal(x: Floats, degree: int) -> tuple[list[Floats], Recurrence]:
    """The polynomials of degree 0 to `degree` that are orthonormal on `x`, and how to make them elsewhere."""
    from formulaic.transforms import poly

    if not np.isfinite(x).all():
        raise DataError("missing values are not allowed in 'poly'")
    if degree >= len(np.unique(x)):
        raise DataError("'degree' must be less than number of unique points")
    state: dict[str, dict[int, float]] = {}
    values = poly(x, degree, _state=state)  # `_state` is formulaic's documented way for a transform to remember
    centres = [state["alpha"][power] for power in range(degree)]
    norms = [1, *(state["norms2"][power] for power in range(degree + 1))]
    return [np.ones_like(x), *np.asarray(values).T], (np.array(centres), np.array(norms))


def _powers(x: Floats, degree: int, recurrence: Recurrence | None) -> list[Floats]:
    """The polynomials of degree 0 to `degree`."""
    if recurrence is None:
        return [x**power for power in range(degree + 1)]
    from formulaic.transforms import poly

    centres, norms = recurrence
    return [np.ones_like(x), *np.asarray(poly(x, degree, _state={"alpha": centres, "norms2": norms[1:]})).T]


def polynomial_at(*inputs: Floats, degree: int, recurrences: Sequence[Recurrence | None]) -> Columns:
    each = [_powers(x, degree, recurrence) for x, recurrence in zip(_variables(inputs), recurrences)]
    return _products(each, degree, recurrences, len(inputs))


def _products(
    each: Sequence[list[Floats]], degree: int, recurrences: Sequence[Recurrence | None], inputs: int
) -> Columns:
    every = (powers[::-1] for powers in itertools.product(range(degree + 1), repeat=len(each)))
    chosen = [powers for powers in every if 0 < sum(powers) <= degree]
    columns = [reduce(np.multiply, (basis[power] for basis, power in zip(each, powers))) for powers in chosen]
    return Columns(
        values=np.array(columns).T,
        names=tuple(".".join(map(str, powers)) for powers in chosen),
        replay=partial(polynomial_at, degree=degree, recurrences=recurrences),
        inputs=inputs,
    )


def _place_knots(
    x: Floats, df: int | None, spent: int, knots: Floats | None, boundary: Floats | None
) -> tuple[Floats, Floats]:
    """Interior and boundary knots. `df` less `spent` interior knots go at quantiles of the data."""
    present = x[~np.isnan(x)]
    if not len(present) or not np.isfinite(present).all():
        raise DataError("a spline basis needs finite values")
    low, high = np.sort(boundary) if boundary is not None else (present.min(), present.max())
    if low == high:
        raise DataError("a spline basis needs at least two distinct values")
    if knots is None:
        count = 0 if df is None else df - spent
        if count < 0:
            warn(f"'df' was too small; have used {spent}")
        check_shape(len(x), count + spent)
        probabilities = np.linspace(0, 1, max(0, count) + 2)[1:-1]
        inside = present[(present >= low) & (present <= high)]
        if count > 0 and not len(inside):
            raise DataError(f"no value of 'x' lies between the boundary knots {low:g} and {high:g}")
        knots = _off_the_boundary(np.array(quantiles(inside, probabilities)), low, high)
    check_shape(len(x), len(knots) + spent)
    return np.sort(knots), np.array([low, high])


def _off_the_boundary(knots: Floats, low: float, high: float) -> Floats:
    """R moves a knot that ties with a boundary an eighth of the way to the nearest other knot."""
    for edge, side in ((low, "left"), (high, "right")):
        tied = knots == edge
        if tied.all() and tied.any():
            warn(f"all interior knots match {side} boundary knot")
        elif tied.any():
            others = knots[~tied]
            knots = np.where(tied, edge + (others[np.argmin(np.abs(others - edge))] - edge) / 8, knots)
            warn("shoving 'interior' knots matching boundary knots to inside")
    return knots


def _spline(knots: Floats, boundary: Floats, degree: int) -> "BSpline":
    """All the B-splines, as one vector-valued function that continues its end polynomials outwards."""
    from scipy.interpolate import BSpline

    sequence = np.sort(np.concatenate((np.repeat(boundary, degree + 1), knots)))
    return BSpline(sequence, np.eye(len(sequence) - degree - 1), degree)


def b_spline(
    x: Floats, df: int | None, knots: Floats | None, degree: int, intercept: bool, boundary: Floats | None
) -> Columns:
    """R's `bs`."""
    if degree < 1:
        raise DataError("'degree' must be integer >= 1")
    knots, boundary = _place_knots(x, df, degree + intercept, knots, boundary)
    return b_spline_at(x, knots=knots, boundary=boundary, degree=degree, intercept=intercept)


def b_spline_at(x: Floats, *, knots: Floats, boundary: Floats, degree: int, intercept: bool) -> Columns:
    if ((x < boundary[0]) | (x > boundary[1])).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    values = _spline(knots, boundary, degree)(x)[:, int(not intercept) :]
    return _numbered(values, partial(b_spline_at, knots=knots, boundary=boundary, degree=degree, intercept=intercept))


def natural_spline(
    x: Floats, df: int | None, knots: Floats | None, intercept: bool, boundary: Floats | None
) -> Columns:
    """R's `ns`."""
    knots, boundary = _place_knots(x, df, 1 + intercept, knots, boundary)
    return natural_spline_at(x, knots=knots, boundary=boundary, intercept=intercept)


def natural_spline_at(x: Floats, *, knots: Floats, boundary: Floats, intercept: bool) -> Columns:
    """Cubic B-splines, linear outside the boundary, rotated into the space with no curvature there."""
    spline, first = _spline(knots, boundary, 3), int(not intercept)
    inside = np.clip(x, *boundary)
    values = spline(inside)
    outside = np.flatnonzero(np.abs(x - inside) > 0)
    values[outside] += (x - inside)[outside, None] * spline(inside[outside], 1)
    rotation = np.linalg.qr(spline(boundary, 2)[:, first:].T, mode="complete").Q[:, 2:]
    replay = partial(natural_spline_at, knots=knots, boundary=boundary, intercept=intercept)
    return _numbered(values[:, first:] @ rotation, replay)


def cubic_spline(x: Floats, *, state: dict[str, object], **options: object) -> Columns:
    """formulaic's `cr`. It fills an empty `state` with its knots, and replays a full one."""
    from formulaic.transforms import natural_cubic_spline

    present = np.isfinite(x)
    columns = natural_cubic_spline(x[present], **options, _state=state)
    values = np.full((len(x), len(columns)), np.nan)
    values[present] = np.column_stack(list(columns.values()))
    return _numbered(values, partial(cubic_spline, state=state))


def scaled(x: Floats, names: tuple[str, ...] | None, center: bool | Floats, scale: bool | Floats) -> Columns:
    """R's `scale`. True means the mean, or the root mean square of what centring leaves."""
    values = x.reshape(len(x), -1)
    for argument, given in (("center", center), ("scale", scale)):
        if not isinstance(given, bool) and len(given) != values.shape[1]:
            raise DataError(f"length of '{argument}' must equal the number of columns of 'x'")
    missing = np.isnan(values)
    present, total = (len(values) - missing.sum(axis=0), np.nansum) if missing.any() else (len(values), np.add.reduce)
    centres = None if isinstance(center, bool) else center
    if center is True:  # with R's extra digits, so that a value at the mean becomes exactly zero
        centres = np.nansum(values, axis=0) / present if missing.any() or not present else accurate_mean(values)
    centred = values if centres is None else values - centres
    if centres is not None and not np.isfinite(centres).all():  # Inf less Inf counts as missing
        present, total = (~np.isnan(centred)).sum(axis=0), np.nansum
    spread = np.sqrt(total(centred**2, axis=0) / np.maximum(1, present - 1)) if scale is True else scale
    return scaled_at(values, names=names, center=centres, scale=None if spread is False else spread)


def scaled_at(
    x: Floats, *, names: tuple[str, ...] | None, center: Floats | None, scale: Floats | bool | None
) -> Columns:
    values = (x.reshape(len(x), -1) - (0 if center is None else center)) / (1 if scale is None else scale)
    return Columns(values=values, names=names, replay=partial(scaled_at, names=names, center=center, scale=scale))
