"""The search for bandwidths: np's starting points, first directions and restarts (see R's `?npregbw`)."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rmodels.errors import DataError, FitError, warn
from rmodels.models.kernel.powell import Tolerances, minimise
from rmodels.models.kernel.smoother import Smoother
from rmodels.numerics import Floats

_CONTINUOUS_STRETCH, _DISCRETE_STRETCH = 2.5 * (3 - math.sqrt(5)), 0.25 * (3 - math.sqrt(5))
_PENALTY = 10
_SEED = 42


class Search(NamedTuple):
    """How to search, under np's names."""

    bwmethod: str = "cv.ls"
    nmulti: int | None = None
    remin: bool = True
    limits: Tolerances = Tolerances(10000, 1.490116e-07, 1.490116e-04, 1.490116e-05)


def _uniforms() -> Iterator[float]:
    """Knuth's subtractive generator (TAOCP 3.6), which np seeds with 42 when R starts."""
    modulus = 10**9
    state, previous, current = [0] * 55, 161803398 - _SEED, 1
    state[54] = previous
    for index in range(1, 55):
        state[21 * index % 55 - 1] = current
        previous, current = current, (previous - current) % modulus
    for count in itertools.count():
        at = count % 55
        state[at] = (state[at] - state[(at + 31) % 55]) % modulus
        if count >= 4 * 55:
            yield state[at] / modulus


def _squared_normals(uniforms: Iterator[float]) -> Iterator[float]:
    """By Marsaglia's polar method."""
    while True:
        first, second = ((2 * next(uniforms) - 1) ** 2 for _ in range(2))
        if 0 < (radius := first + second) < 1:
            yield from (-2 * math.log(radius) / radius * each for each in (second, first))


def find_bandwidths(
    smoother: Smoother, y: Floats, search: Search, start: Floats | None = None
) -> tuple[Floats, list[float]]:
    """The best bandwidths, and the criterion's lowest value from each start."""
    x = smoother.x
    if len(y) < 3 or y.min() == y.max():
        raise DataError("bandwidths cannot be chosen from under 3 rows or a constant response: give them with bws=")
    largest, reference = smoother.method.largest(x), x.reference_widths()
    continuous, bounds = len(reference), np.array(largest[len(reference) :])
    point = first = np.concatenate((0.5 * reference, 0.375 * bounds)) if start is None else start
    uniforms = _uniforms()
    squares = _squared_normals(uniforms)

    def drawn(low: float, high: float, count: int) -> Floats:
        return np.array([low + (high - low) * next(uniforms) for _ in range(count)])

    def directions(at_random: bool) -> list[Floats]:
        room = np.minimum(first[continuous:], 1 - first[continuous:])
        lengths = np.concatenate((first[:continuous] * _CONTINUOUS_STRETCH, room * _DISCRETE_STRETCH))
        if at_random:
            lengths[:continuous] *= [0.5 + next(squares) + next(squares) + next(squares) for _ in reference]
            lengths[continuous:] *= drawn(0.1, 1, len(bounds))
        return list(np.diag(lengths))

    def criterion(point: Floats) -> float:
        widths = point.tolist()
        is_valid = all(0 <= h <= most for h, most in zip(widths, largest)) and all(widths[:continuous])
        value = smoother.criterion(search.bwmethod, point, y) if is_valid else math.inf
        return value if math.isfinite(value) else penalty

    # Invalid bandwidths score as a constant fit would with ten times its squared error.
    penalty = _PENALTY * float(y.var())
    if search.bwmethod == "cv.aic":
        penalty = float(np.log(penalty)) + len(y) / (len(y) - 2)
    found = []
    for attempt in range(search.nmulti or min(5, len(largest))):
        if attempt:
            point = np.concatenate((drawn(0.1, 2, continuous) * reference, drawn(0.1, 0.9, len(bounds)) * bounds))
        point, value, converged = minimise(criterion, point, directions(attempt > 0), search.limits)
        if search.remin:
            point, value, converged = minimise(criterion, point, directions(False), search.limits)
        found.append((value, point, converged))
    value, point, converged = min(found, key=lambda each: each[0])
    if value == penalty:
        raise FitError(
            f"no bandwidth for {', '.join(x.labels)} gives {search.bwmethod} a finite value: there are too few "
            "rows, or the fit is exact; give the bandwidths with bws="
        )
    if not converged:
        warn(f"the search for bandwidths of {', '.join(x.labels)} did not converge: raise itmax, or give bws=")
    return point, [each[0] for each in found]
