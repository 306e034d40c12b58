"""Cyclic coordinate descent on a penalized quadratic (Friedman, Hastie and Tibshirani 2010).

With gradient g and curvature c along coordinate j, the best value of b is the soft threshold

    S(g + c b, lambda alpha f) / (c + lambda (1 - alpha) f),

clipped to its limits, where f is its penalty factor. The intercept is one more coordinate, the last, with f = 0.
R stops long before the optimum, so the order of the sweeps and the stopping rule decide the digits that it prints.
"""

from typing import NamedTuple

import numpy as np

from rmodels.numerics import Booleans, Floats, Integers
from rmodels.numerics.compiled import ANY_ORDER, compiled, inlined, inner, summing

GRAM, DENSE, SPARSE = range(3)
SHIFT, RESIDUAL_SUM, WEIGHT_SUM = range(3)
ACTIVE, PASSES, HAS_CYCLED = range(3)
SOLVED, SATURATED, TOO_MANY_PASSES, TOO_MANY_ACTIVE = range(4)


class Columns(NamedTuple):
    """Standardized predictors, or their inner products, one column after another."""

    form: int
    values: Floats
    starts: Integers
    stops: Integers
    rows: Integers
    """The row of each value of a sparse matrix."""
    centers: Floats
    """Still to be taken from sparse columns, which centring would fill."""


class Quadratic(NamedTuple):
    """Weighted least squares about the current fit."""

    residuals: Floats
    """Weighted, and as they were before any move. In the `GRAM` form, the current gradients."""
    weights: Floats
    moved: Floats
    """The change in the linear predictor, less `sums[SHIFT]`."""
    curvatures: Floats
    sums: Floats


class Penalty(NamedTuple):
    """A column that may not enter has an infinite factor."""

    alpha: float
    factors: Floats
    lower: Floats
    upper: Floats
    intercept: bool


class Search(NamedTuple):
    """The columns worth visiting, and when to give up."""

    strong: Booleans
    is_active: Booleans
    active: Integers
    """The columns that have ever been nonzero, in order of entry. Its length is the most that may be."""
    counts: Integers
    tolerance: float
    most_passes: int
    halt: Booleans


@summing
def measure_dense(
    x: Floats, moving: Floats, step: float, residuals: Floats, weights: Floats, moved: Floats
) -> tuple[float, float]:
    """As `measure`, in one loop, so that the move costs little while `x` arrives from memory.

    It takes bare arrays, since numba counts a reference to each array of a tuple at every call.
    """
    slope, curvature = 0.0, 0.0
    for i in range(len(x)):
        if step:
            moved[i] += step * moving[i]
        slope += x[i] * (residuals[i] - weights[i] * moved[i])
        curvature += weights[i] * x[i] * x[i]
    return slope, curvature


@summing
def measure(columns: Columns, model: Quadratic, j: int, last: int, step: float) -> tuple[float, float]:
    """Move column `last` by `step`, and then find the gradient and the curvature along column `j`, if not dense."""
    if step:
        _move(columns, model, last, step)
    if columns.form == GRAM:
        return model.residuals[j], columns.values[columns.starts[j] + j]
    return _measure_sparse(columns, model, j)


@inlined  # in order, since vector instructions are slow to gather scattered rows
def _measure_sparse(columns: Columns, model: Quadratic, j: int) -> tuple[float, float]:
    center, shift, slope, curvature = columns.centers[j], model.sums[SHIFT], 0.0, 0.0
    for at in range(np.uint64(columns.starts[j]), np.uint64(columns.stops[j])):  # unsigned, so never wrapped round
        x, i = columns.values[at], np.uint64(columns.rows[at])
        slope += x * (model.residuals[i] - model.weights[i] * (model.moved[i] + shift))
        curvature += model.weights[i] * x * (x - 2 * center)
    return slope - center * model.sums[RESIDUAL_SUM], curvature + center * center * model.sums[WEIGHT_SUM]


@summing
def _move(columns: Columns, model: Quadratic, j: int, step: float) -> None:
    x = columns.values[columns.starts[j] : columns.stops[j]]
    if columns.form != SPARSE:
        target, size = (model.residuals, -step) if columns.form == GRAM else (model.moved, step)
        for i in range(len(x)):
            target[i] += size * x[i]
        return
    weighted = -columns.centers[j] * model.sums[WEIGHT_SUM]
    rows = columns.rows[columns.starts[j] : columns.stops[j]]
    for at in range(len(x)):
        row = np.uint64(rows[at])
        model.moved[row] += step * x[at]
        weighted += model.weights[row] * x[at]
    model.sums[SHIFT] -= step * columns.centers[j]
    model.sums[RESIDUAL_SUM] -= step * weighted


@inner
def descend(
    columns: Columns,
    model: Quadratic,
    penalty: Penalty,
    search: Search,
    beta: Floats,
    size: float,
    active_only: bool | np.bool_,
) -> int:
    """Sweep the strong set, then the active set until it settles, and so on until a strong sweep changes little."""
    width, counts = len(beta) - 1, search.counts
    (_, values, starts, stops, _, _), (residuals, weights, moved, _, _) = columns, model
    last, step = width - 1, 0.0  # the move that is still to be made
    while True:
        if search.halt[0]:
            return TOO_MANY_PASSES
        counts[PASSES] += 1
        largest, visits = 0.0, counts[ACTIVE] if active_only else width
        for visit in range(visits + penalty.intercept):
            j = width if visit == visits else search.active[visit] if active_only else visit
            if not search.strong[j]:
                continue
            if columns.form == DENSE:
                x, moving = values[starts[j] : stops[j]], values[starts[last] : stops[last]]
                slope, curvature = measure_dense(x, moving, step, residuals, weights, moved)
            else:
                slope, curvature = measure(columns, model, j, last, step)
            model.curvatures[j], own_size, step = curvature, size * penalty.factors[j], 0.0
            pull = slope + curvature * beta[j]
            excess, new = abs(pull) - own_size * penalty.alpha, 0.0
            if excess > 0:
                new = np.copysign(excess, pull) / (curvature + own_size * (1 - penalty.alpha))
                new = max(penalty.lower[j], min(penalty.upper[j], new))
            step = new - beta[j]
            if step == 0:
                continue
            if not search.is_active[j]:
                if counts[ACTIVE] == len(search.active):
                    return TOO_MANY_ACTIVE
                search.is_active[j], search.active[counts[ACTIVE]] = True, j
                counts[ACTIVE] += 1
            beta[j], last = new, j
            largest = max(largest, curvature * step * step)
        settled = largest < search.tolerance
        if settled and not active_only:
            _move(columns, model, last, step)
            return SOLVED
        if not settled and counts[PASSES] > search.most_passes:
            return TOO_MANY_PASSES
        active_only, counts[HAS_CYCLED] = not settled, 1


@compiled(fastmath=ANY_ORDER)
def center_and_scale(columns: Columns, weights: Floats, center: bool, scale: bool, found: Floats) -> None:
    """Standardize in place. The rows of `found` get each column's mean, standard deviation and final length."""
    heaviest = weights.argmax()
    for j in range(found.shape[1]):
        x = columns.values[columns.starts[j] : columns.stops[j]]
        # Measured from one of its own values, a constant column has a variance of exactly zero.
        origin = x[heaviest] if len(x) == len(weights) else 0.0
        mean, variance, absent, squares = 0.0, 0.0, 1.0, 0.0
        if len(x) == len(weights):
            for i in range(len(x)):
                mean += weights[i] * (x[i] - origin)
            mean += origin
            for i in range(len(x)):
                variance += weights[i] * (x[i] - mean) * (x[i] - mean)
        else:
            for at in range(len(x)):
                weight = weights[columns.rows[columns.starts[j] + at]]
                mean, variance, absent = mean + weight * x[at], variance + weight * x[at] * x[at], absent - weight
            variance = variance - mean * mean if absent > 1e-14 or variance - mean * mean > 1e-14 * variance else 0.0
        factor = 1 / np.sqrt(variance) if scale and variance > 0 else 1.0
        taken = mean if center and columns.form == DENSE else 0.0
        for i in range(len(x)):
            x[i] = (x[i] - taken) * factor
            squares += x[i] * x[i]
        if center and columns.form == SPARSE:
            columns.centers[j] = mean * factor
        found[0, j], found[1, j] = mean, np.sqrt(variance)
        found[2, j] = np.sqrt(squares) + abs(columns.centers[j]) * np.sqrt(len(weights))
