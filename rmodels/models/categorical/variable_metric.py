"""The variable metric (BFGS) minimiser of Nash, Compact Numerical Methods for Computers (1990), algorithm 21.

R's `polr` and `multinom` print the point at which this method stops, which is some five digits from the minimum.
scipy's BFGS has another line search, and so stops elsewhere.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rmodels.errors import FitError
from rmodels.numerics import Floats
from rmodels.printing.text import say

Objective = Callable[[Floats], tuple[float, Callable[[], Floats]]]
"""It gives the value at a point, and a function for the gradient there, which most trial points never need."""

_SHRINK, _SUFFICIENT_FALL = 0.2, 1e-4
_YARDSTICK = 10.0  # a move that vanishes beside this is no move


class Stopping(NamedTuple):
    maxit: int = 100
    reltol: float = math.sqrt(np.finfo(float).eps)
    abstol: float = -math.inf
    report: int = 0
    """The value is printed at every so many iterations, or never for 0."""


class Minimum(NamedTuple):
    point: Floats
    value: float
    converged: bool


def _backtrack(
    objective: Objective, point: Floats, value: float, direction: Floats, slope: float
) -> tuple[Floats, float, Callable[[], Floats]] | None:
    """The longest step of 1, 1/5, 1/25, ... that falls far enough, with the value and the gradient at its end."""
    length = 1.0
    while (_YARDSTICK + (point + (step := length * direction)) != _YARDSTICK + point).any():
        reached, gradient = objective(point + step)
        if reached <= value + slope * length * _SUFFICIENT_FALL:
            return step, reached, gradient
        length *= _SHRINK
    return None


def _updated(inverse: Floats, step: Floats, change: Floats) -> Floats:
    """The BFGS update of the inverse Hessian, after a step that changed the gradient by `change`."""
    curvature, image = step @ change, inverse @ change
    mixed = np.outer(image, step)
    return inverse + ((1 + image @ change / curvature) * np.outer(step, step) - mixed - mixed.T) / curvature


def minimise(objective: Objective, point: Floats, rule: Stopping) -> Minimum:
    """Descend until even a step down the gradient gains nothing."""
    value, gradient_there = objective(point)
    if not math.isfinite(value):
        raise FitError("initial value in 'vmmin' is not finite: the starting values give some row no probability")
    if not rule.maxit:
        return Minimum(point, value, True)
    if rule.report:
        say(f"initial  value {value:f} \n")
    gradient, iteration = gradient_there(), 1
    inverse, updates = np.eye(len(point)), 0
    is_stuck = False
    while not is_stuck and iteration < max(2, rule.maxit):
        if not 0 < updates <= 2 * len(point):
            inverse, updates = np.eye(len(point)), 0
        direction, has_gained = -inverse @ gradient, False
        slope = float(direction @ gradient)
        if -math.inf < slope < 0 and (found := _backtrack(objective, point, value, direction, slope)):
            step, reached, gradient_there = found
            has_gained = reached > rule.abstol and abs(reached - value) > rule.reltol * (abs(value) + rule.reltol)
            point, value = point + step, reached
        if has_gained:
            before, gradient, iteration = gradient, gradient_there(), iteration + 1
            updates = updates + 1 if step @ (gradient - before) > 0 else 0
            inverse = _updated(inverse, step, gradient - before) if updates else inverse
        else:
            is_stuck, updates = not updates, 0
        if rule.report and iteration % rule.report == 0:
            say(f"iter{iteration:4} value {value:f}\n")
    converged = iteration < rule.maxit
    if rule.report:
        say(f"final  value {value:f} \n" + ("converged\n" if converged else f"stopped after {iteration} iterations\n"))
    return Minimum(point, value, converged)
