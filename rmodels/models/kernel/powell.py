"""Powell's (1964) direction-set minimiser, with golden bracketing and Brent's (1973) search along each line.

The criteria are flat and have several minima, so the path decides the digits and sometimes the minimum. These are
the textbook steps with np's stopping rules, which scipy's versions cannot be given.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from rmodels.numerics import Floats

_GROWTH, _SECTION, _MOST_GROWTH = 1.618034, 0.381966, 100.0

Line = Callable[[float], float]


class Tolerances(NamedTuple):
    itmax: int
    ftol: float
    tol: float
    small: float


class Trial(NamedTuple):
    step: float
    value: float


def _try(line: Line, step: float) -> Trial:
    return Trial(step, line(step))


def _parabola(a: Trial, b: Trial, c: Trial) -> tuple[float, float]:
    """The offset from `b` of the vertex of the parabola through three trials, as a fraction."""
    left, right = (b.step - a.step) * (b.value - c.value), (b.step - c.step) * (b.value - a.value)
    return (b.step - a.step) * left - (b.step - c.step) * right, 2 * (right - left)


def _bracket(line: Line, start: float) -> tuple[Trial, Trial, Trial]:
    """Walk downhill from steps 0 and 1 until the middle of three trials is the lowest."""

    def beyond(near: Trial, far: Trial) -> Trial:
        return _try(line, far.step + _GROWTH * (far.step - near.step))

    back, middle = Trial(0.0, start), _try(line, 1.0)
    if middle.value > back.value:
        back, middle = middle, back
    front = beyond(back, middle)
    while middle.value > front.value:
        numerator, denominator = _parabola(back, middle, front)
        stride = front.step - middle.step
        share = numerator / math.copysign(max(abs(denominator), 2e-20), denominator) / stride
        if share <= 0 or share == 1:
            trial = beyond(middle, front)
        else:
            trial = _try(line, middle.step + min(share, _MOST_GROWTH) * stride)
        if 0 < share < 1:
            if trial.value < front.value:
                return middle, trial, front
            if trial.value > middle.value:
                return back, middle, trial
            trial = beyond(middle, front)
        elif 1 < share < _MOST_GROWTH and trial.value < front.value:
            middle, front, trial = front, trial, beyond(front, trial)
        back, middle, front = middle, front, trial
    return back, middle, front


def _lowest_on(line: Line, start: float, limits: Tolerances) -> Trial:
    """Parabolic steps where they behave, and golden sections where they do not."""
    back, best, front = _bracket(line, start)
    low, high = sorted((back.step, front.step))
    second = third = best
    move = earlier = 0.0
    for _ in range(limits.itmax):
        centre, least = (low + high) / 2, limits.tol * abs(best.step) + limits.small
        if abs(best.step - centre) <= 2 * least - (high - low) / 2:
            break
        numerator, denominator = _parabola(second, best, third)
        offset = numerator / denominator if denominator else math.inf
        if abs(earlier) > least and abs(offset) < abs(earlier) / 2 and low < best.step + offset < high:
            is_at_edge = min(best.step + offset - low, high - best.step - offset) < 2 * least
            earlier, move = move, math.copysign(least, centre - best.step) if is_at_edge else offset
        else:
            earlier = (low if best.step >= centre else high) - best.step
            move = _SECTION * earlier
        trial = _try(line, best.step + math.copysign(max(abs(move), least), move))
        if trial.value <= best.value:
            low, high = (best.step, high) if trial.step >= best.step else (low, best.step)
            best, second, third = trial, best, second
        else:
            low, high = (trial.step, high) if trial.step < best.step else (low, trial.step)
            if trial.value <= second.value or second.step == best.step:
                second, third = trial, second
            elif trial.value <= third.value or third.step in (best.step, second.step):
                third = trial
    return best


def minimise(
    function: Callable[[Floats], float], point: Floats, directions: list[Floats], limits: Tolerances
) -> tuple[Floats, float, bool]:
    """The lowest point found, its value, and whether the search converged."""
    value, origin, directions = function(point), point, list(directions)

    def descend(direction: Floats) -> float:
        """Move to the lowest point along a direction, and say what that gained."""
        nonlocal point, value
        start = value
        if direction.any():
            step, value = _lowest_on(lambda step: function(point + step * direction), start, limits)
            point = point + step * direction
        return start - value

    for _ in range(limits.itmax):
        before, gains = value, [descend(direction) for direction in directions]
        if 2 * abs(before - value) <= limits.ftol * (abs(before) + abs(value)):
            return point, value, True
        ahead, overall, origin = function(2 * point - origin), point - origin, point
        gain = max(gains)
        # Powell's test of whether the sweep's overall move is worth following.
        curvature = before - 2 * value + ahead
        if ahead < before and 2 * curvature * (before - value - gain) ** 2 < gain * (before - ahead) ** 2:
            descend(overall)
            # Powell would keep it in place of the best direction. np's searches go on without either, or the last.
            directions[gains.index(gain)] = directions[-1] = 0 * overall
    return point, value, False
