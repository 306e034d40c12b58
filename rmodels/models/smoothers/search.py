"""Brent's (1973) search for a minimum on an interval.

R reports the count of steps and keeps the last trial, so the steps themselves must agree with R's. scipy's
version has a fixed relative tolerance, which is not R's.
"""

import math
from collections.abc import Callable

_GOLDEN = (3 - math.sqrt(5)) / 2
_WORST = 1e300


def minimize(
    function: Callable[[float], float], low: float, high: float, tol: float, eps: float, maxit: int
) -> tuple[float, float, int]:
    """The best point found, its value, and the number of iterations."""

    def finite(point: float) -> float:
        value = function(point)
        return value if math.isfinite(value) else _WORST

    left, right = low, high
    best = second = third = low + _GOLDEN * (high - low)
    at_best = at_second = at_third = finite(best)
    step = earlier_step = 0.0
    for iteration in range(1, maxit + 2):
        middle, least_step = (left + right) / 2, eps * abs(best) + tol / 3
        if abs(best - middle) <= 2 * least_step - (right - left) / 2 or iteration > maxit:
            break
        near, far = (best - second) * (at_best - at_third), (best - third) * (at_best - at_second)
        to_vertex = ((best - second) * near - (best - third) * far) / (2 * (far - near)) if far != near else math.nan
        if (
            abs(earlier_step) > least_step
            and abs(to_vertex) < abs(earlier_step) / 2
            and left < best + to_vertex < right
        ):
            earlier_step, step = step, to_vertex
            if min(best + step - left, right - best - step) < 2 * least_step:
                step = math.copysign(least_step, middle - best)
        else:
            earlier_step = (left if best >= middle else right) - best
            step = _GOLDEN * earlier_step
        trial = best + math.copysign(max(abs(step), least_step), step)
        value = finite(trial)
        if value <= at_best:
            left, right = (best, right) if trial >= best else (left, best)
            third, at_third, second, at_second, best, at_best = second, at_second, best, at_best, trial, value
        else:
            left, right = (trial, right) if trial < best else (left, trial)
            if value <= at_second or second == best:
                third, at_third, second, at_second = second, at_second, trial, value
            elif value <= at_third or third in (best, second):
                third, at_third = trial, value
    return best, at_best, iteration
