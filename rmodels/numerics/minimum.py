"""Brent's search for a minimum on an interval, from Algorithms for Minimization without Derivatives (1973), chapter 5.

R prints where the search stops, and sometimes its count of steps, so the steps themselves must agree with R's.
Each of scipy's versions fixes one of the two tolerances, and so stops elsewhere.
"""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

_GOLDEN = (3 - math.sqrt(5)) / 2
_WORST = 1e300


class Trial(NamedTuple):
    point: float
    value: float


def _to_vertex(best: Trial, second: Trial, third: Trial) -> float:
    """The step from `best` to the vertex of the parabola through three trials, or NaN if they lie on a line."""
    to_second, to_third = best.point - second.point, best.point - third.point
    near, far = to_second * (best.value - third.value), to_third * (best.value - second.value)
    return (to_second * near - to_third * far) / (2 * (far - near)) if far != near else math.nan


def lowest_between(
    function: Callable[[float], float],
    low: float,
    high: float,
    *,
    relative: float,
    absolute: float,
    most_steps: int = sys.maxsize,
    start: Trial | None = None,
    section: float = _GOLDEN,
) -> tuple[Trial, int]:
    """The best trial and the count of trials, by parabolic steps where they behave and golden sections elsewhere.

    No step from x is shorter than `relative` |x| + `absolute`, and the search ends when the minimum is within two
    such steps. R's `tol` is three times `absolute`. `start` is a trial inside the interval, if one is known.
    """

    def trial_at(point: float) -> Trial:
        value = function(point)
        return Trial(point, value if math.isfinite(value) else _WORST)

    best = second = third = start or trial_at(low + section * (high - low))
    step = earlier_step = 0.0
    for count in range(1, most_steps + 2):
        middle, least_step = (low + high) / 2, relative * abs(best.point) + absolute
        if abs(best.point - middle) <= 2 * least_step - (high - low) / 2 or count > most_steps:
            break
        to_vertex = _to_vertex(best, second, third)
        vertex = best.point + to_vertex
        if abs(earlier_step) > max(least_step, 2 * abs(to_vertex)) and low < vertex < high:
            is_at_edge = min(vertex - low, high - vertex) < 2 * least_step
            earlier_step, step = step, math.copysign(least_step, middle - best.point) if is_at_edge else to_vertex
        else:
            earlier_step = (low if best.point >= middle else high) - best.point
            step = section * earlier_step
        trial = trial_at(best.point + math.copysign(max(abs(step), least_step), step))
        if trial.value <= best.value:
            low, high = (best.point, high) if trial.point >= best.point else (low, best.point)
            best, second, third = trial, best, second
        else:
            low, high = (trial.point, high) if trial.point < best.point else (low, trial.point)
            if trial.value <= second.value or second.point == best.point:
                second, third = trial, second
            elif trial.value <= third.value or third.point in (best.point, second.point):
                third = trial
    return best, count
