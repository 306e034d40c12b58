"""Brent's root finder, from Algorithms for Minimization without Derivatives (1973), chapter 4.

R's `uniroot` uses it with a loose tolerance, so its steps decide the printed digits. scipy's variant takes others.
"""

import math
import sys
from collections.abc import Callable


def bracketed_root(function: Callable[[float], float], low: float, high: float, tolerance: float) -> float:
    """A point within `tolerance` of a change of sign between `low` and `high`."""
    return search_for_root(function, low, high, tolerance)[0]


def search_for_root(
    function: Callable[[float], float], low: float, high: float, tolerance: float, most_steps: int = 1000
) -> tuple[float, int, float]:
    """That point, the count of steps, and the width of the last bracket, which is NaN if the steps ran out."""
    last, f_last, best, f_best = low, function(low), high, function(high)
    far, f_far = last, f_last  # the root stays between `best` and `far`
    for count in range(most_steps + 1):
        last_step = best - last
        if abs(f_far) < abs(f_best):
            last, f_last = best, f_best
            best, f_best, far, f_far = far, f_far, best, f_best
        least, step = 2 * sys.float_info.epsilon * abs(best) + tolerance / 2, (far - best) / 2
        if abs(step) <= least or f_best == 0:
            return float(best), count, abs(far - best)
        if abs(last_step) >= least and abs(f_last) > abs(f_best):
            s = f_best / f_last
            if last == far:  # the secant
                p, q = 2 * step * s, 1 - s
            else:  # the inverse quadratic
                t, r = f_last / f_far, f_best / f_far
                p, q = s * (2 * step * t * (t - r) - (best - last) * (r - 1)), (t - 1) * (r - 1) * (s - 1)
            p, q = abs(p), -q if p > 0 else q
            if 2 * p < min(3 * step * q - abs(least * q), abs(last_step * q)):
                step = p / q
        last, f_last = best, f_best
        best += math.copysign(max(abs(step), least), step)
        f_best = function(best)
        if f_best * f_far > 0:
            far, f_far = last, f_last
    return float(best), most_steps, math.nan
