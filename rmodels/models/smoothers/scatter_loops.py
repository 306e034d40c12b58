"""The compiled loops of `lowess` and `ksmooth`, on points sorted by x."""

import math

import numpy as np

from rmodels.numerics import Booleans, Floats
from rmodels.numerics.compiled import compiled


@compiled(fastmath={"reassoc", "contract"})
def _line_at(x: Floats, y: Floats, robustness: Floats, target: float, radius: float, least_spread: float) -> float:
    """The tricube-weighted line through these points at `target`: their mean if they barely spread, or NaN."""
    total = first = second = level = tilt = 0.0
    per_radius = 1 / radius
    for row in range(len(x)):
        offset = x[row] - target
        distance = abs(offset)
        weight = (1 - (distance * per_radius) ** 3) ** 3 if distance > 0.001 * radius else 1.0
        weight = weight * robustness[row] if distance <= 0.999 * radius else 0.0
        total += weight
        first += weight * offset
        second += weight * offset * offset
        level += weight * y[row]
        tilt += weight * offset * y[row]
    centre, mean = first / total, level / total
    variance = second / total - centre * centre
    return mean - centre * (tilt / total - centre * mean) / variance if variance > least_spread**2 else mean


@compiled()
def local_lines(
    x: Floats, y: Floats, robustness: Floats, window: int, delta: float, smooth: Floats, halt: Booleans
) -> None:
    """One pass of lowess (Cleveland 1979): fit at points about `delta` apart, and join the fits by lines."""
    count, left, done, at = len(x), 0, -1, 0
    while done < count - 1 and not halt[0]:
        while left + window < count and x[at] - x[left] > x[left + window] - x[at]:
            left += 1
        stop = left + window
        radius = max(x[at] - x[left], x[stop - 1] - x[at])
        while stop < count and x[stop] == x[at]:
            stop += 1
        value = _line_at(x[left:stop], y[left:stop], robustness[left:stop], x[at], radius, 0.001 * (x[-1] - x[0]))
        smooth[at] = y[at] if math.isnan(value) else value
        for row in range(done + 1, at):
            share = (x[row] - x[done]) / (x[at] - x[done])
            smooth[row] = share * smooth[at] + (1 - share) * smooth[done]
        done = at
        while done + 1 < count and x[done + 1] == x[at]:
            done += 1
            smooth[done] = smooth[at]
        at = done + 1
        while at + 1 < count and x[at + 1] <= x[done] + delta:
            at += 1


@compiled()
def kernel_averages(
    x: Floats, y: Floats, targets: Floats, reach: float, deviation: float, averages: Floats, halt: Booleans
) -> None:
    """Average y within `reach` of each target, with normal weights, or equal ones if `deviation` is infinite."""
    rate = -0.5 / deviation**2
    for at in range(len(targets)):
        if halt[0]:
            return
        total = level = 0.0
        for row in range(np.searchsorted(x, targets[at] - reach), np.searchsorted(x, targets[at] + reach, "right")):
            weight = math.exp(rate * (x[row] - targets[at]) ** 2) if rate else 1.0
            total += weight
            level += weight * y[row]
        if total > 0:
            averages[at] = level / total
