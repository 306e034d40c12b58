"""Minimising a deviance whose gradient is known, by Newton's method with BFGS updates.

No bounds are needed: a variance is the square of a parameter, so a fit on the boundary is an ordinary minimum.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from rmodels.numerics import Floats

Objective: TypeAlias = Callable[[Floats], tuple[float, Floats]]
"""It gives a deviance and its gradient."""

_SMALLEST_GAIN = 1e-10
_LONGEST_STEP = 0.7  # a whole one would lead from the start to exactly zero, where every gradient vanishes
_HARMLESS_GAIN = 1e-4  # a hundredth of a standard error from the minimum


class Minimum(NamedTuple):
    at: Floats
    value: float
    evaluations: int
    failure: str = ""
    """Why the search stopped early, if it did."""


def hessian(objective: Objective, at: Floats, gradient: Floats | None = None) -> Floats:
    """By differences of the gradient: central ones, or rougher forward ones if the gradient at `at` is given."""
    rows = []
    for step in np.diag(1e-4 * np.maximum(np.abs(at), 0.1)):
        behind, length = (objective(at - step)[1], 2) if gradient is None else (gradient, 1)
        rows.append((objective(at + step)[1] - behind) / (length * step.sum()))
    found = np.array(rows)
    return (found + found.T) / 2


def minimize(objective: Objective, start: Floats, most: int = 10_000, curvature: Floats | None = None) -> Minimum:
    """Search from `start` with about `most` evaluations. `curvature` is a guess at the Hessian."""
    count = 0

    def counted(at: Floats) -> tuple[float, Floats]:
        nonlocal count
        count += 1
        return objective(at)

    at, (value, gradient) = start, counted(start)
    inverse = None if curvature is None else positive_inverse(curvature)
    while count < most:
        is_fresh = inverse is None
        if inverse is None:
            inverse = positive_inverse(hessian(counted, at, gradient))
        step = -inverse @ gradient
        if (gain := -step @ gradient) < _SMALLEST_GAIN:
            return Minimum(at + step, value, count)
        step /= max(1.0, np.abs(step).max() / (_LONGEST_STEP * max(1.0, np.abs(at).max())))
        if (found := _descend(counted, at, value, gradient, step)) is None:
            if is_fresh:  # rounding hides any further gain
                return Minimum(at, value, count, "" if gain < _HARMLESS_GAIN else "no step lowers the deviance")
            inverse = None
            continue
        step, value, new_gradient = found
        change = new_gradient - gradient
        at, gradient = at + step, new_gradient
        inverse = _updated(inverse, step, change) if step @ change > 0 else None
    return Minimum(at, value, count, f"it stopped after {count} evaluations")


def positive_inverse(curvature: Floats) -> Floats:
    """With every eigenvalue made positive, so that a step leads down and away from a saddle."""
    values, vectors = np.linalg.eigh(curvature)
    return vectors / np.maximum(np.abs(values), 1e-10 * np.abs(values).max() + 1e-12) @ vectors.T


def _updated(inverse: Floats, step: Floats, change: Floats) -> Floats:
    bend = step @ change
    shear = np.eye(len(step)) - step[:, None] * change / bend
    return shear @ inverse @ shear.T + step[:, None] * step / bend


def _descend(
    objective: Objective, at: Floats, value: float, gradient: Floats, step: Floats
) -> tuple[Floats, float, Floats] | None:
    """The step, shortened until it gains, with the deviance and gradient there."""
    for _ in range(12):
        slope = step @ gradient
        try:
            new_value, new_gradient = objective(at + step)
        except np.linalg.LinAlgError:
            new_value = math.inf
        if not math.isfinite(new_value):
            step = step / 4
        elif new_value <= value + 1e-4 * slope or (
            # A gain that is lost in the deviance's rounding still shows in the gradient.
            new_value - value < 1e-11 * abs(value) and abs(step @ new_gradient) < -0.5 * slope
        ):
            return step, new_value, new_gradient
        else:
            step = step * max(0.1, float(slope / (2 * (value + slope - new_value))))
    return None
