"""The method of conjugate directions: Powell (1964), The Computer Journal 7, section 4.

The criteria are flat and have several minima, so the path decides the digits and sometimes the minimum. scipy's
`minimize(method="Powell")` takes another path than np, and cannot be given np's tolerances.
"""

from collections.abc import Callable
from typing import NamedTuple

from rmodels.numerics import Floats
from rmodels.numerics.minimum import Trial, lowest_between

# np's last printed digits depend on this rounding of the golden section, and on this limit to a bracket's growth.
_SECTION, _MOST_GROWTH = 0.381966, 100
_FLAT_REACH = 2.618034  # the third step that `bracket` tries


class Tolerances(NamedTuple):
    """Under np's names: `ftol` is relative to the criterion, `tol` to a step, and `small` is the least step."""

    itmax: int
    ftol: float
    tol: float
    small: float


def _descend(
    function: Callable[[Floats], float], point: Floats, value: float, direction: Floats, limits: Tolerances
) -> tuple[Floats, float]:
    """The lowest point along a direction from `point`, and its value."""
    from scipy.optimize import bracket

    def along(step: float) -> float:
        return function(point + step * direction) if step else value

    if not direction.any():
        return point, value
    try:
        back, middle, front, _, lowest, *_ = map(float, bracket(along, 0.0, 1.0, grow_limit=_MOST_GROWTH))
    except RuntimeError:  # the first three trials tie, as a uniform kernel's often do, and a dip may lie between
        back, middle, front, lowest = 0.0, 1.0, _FLAT_REACH, along(1.0)
    best, _ = lowest_between(
        along,
        min(back, front),
        max(back, front),
        relative=limits.tol,
        absolute=limits.small,
        most_steps=limits.itmax,
        start=Trial(middle, lowest),
        section=_SECTION,
    )
    return point + best.point * direction, best.value


def minimise(
    function: Callable[[Floats], float], point: Floats, directions: list[Floats], limits: Tolerances
) -> tuple[Floats, float, bool]:
    """The lowest point found, its value, and whether the search converged."""
    value, origin, directions = function(point), point, list(directions)
    for _ in range(limits.itmax):
        before, gains = value, []
        for direction in directions:
            point, lower = _descend(function, point, value, direction, limits)
            gains.append(value - lower)
            value = lower
        if 2 * abs(before - value) <= limits.ftol * (abs(before) + abs(value)):
            return point, value, True
        # Powell's two conditions for following the sweep's overall move.
        ahead, overall, gain = function(2 * point - origin), point - origin, max(gains)
        origin, curvature = point, before - 2 * value + ahead
        if ahead < before and 2 * curvature * (before - value - gain) ** 2 < gain * (before - ahead) ** 2:
            point, value = _descend(function, point, value, overall, limits)
            # Powell would keep it in place of the best direction. np's searches go on without either, or the last.
            directions[gains.index(gain)] = directions[-1] = 0 * overall
    return point, value, False
