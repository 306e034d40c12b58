"""The search for bandwidths: np's starting points, first directions and restarts (see R's `?npregbw`)."""

import math
from typing import NamedTuple

import numpy as np

from rmodels.errors import DataError, FitError, warn
from rmodels.models.kernel.powell import Tolerances, minimise
from rmodels.models.kernel.restarts import RESTARTS
from rmodels.models.kernel.smoother import Smoother
from rmodels.numerics import Floats

_CONTINUOUS_STRETCH, _DISCRETE_STRETCH = 2.5 * (3 - math.sqrt(5)), 0.25 * (3 - math.sqrt(5))
_PENALTY = 10


class Search(NamedTuple):
    """How to search, under np's names."""

    bwmethod: str
    nmulti: int | None
    remin: bool
    limits: Tolerances


def find_bandwidths(
    smoother: Smoother, y: Floats, search: Search, start: Floats | None = None
) -> tuple[Floats, list[float]]:
    """The best bandwidths, and the criterion's lowest value from each start."""
    x = smoother.x
    if len(y) < 3 or y.min() == y.max():
        raise DataError("bandwidths cannot be chosen from under 3 rows or a constant response: give them with bws=")
    largest, reference = smoother.method.largest(x), x.reference_widths()
    continuous, bounds = len(reference), np.array(largest[len(reference) :])
    first = np.concatenate((0.5 * reference, 0.375 * bounds)) if start is None else start
    room = np.minimum(first[continuous:], 1 - first[continuous:])
    lengths = np.concatenate((first[:continuous] * _CONTINUOUS_STRETCH, room * _DISCRETE_STRETCH))
    starts = [(first, lengths)]
    with RESTARTS.lock:
        for _ in range(1, search.nmulti or min(5, len(largest))):
            shares = [*RESTARTS.uniform(0.1, 2, continuous), *RESTARTS.uniform(0.1, 0.9, len(bounds))]
            stretches = [0.5 + RESTARTS.chi_squared(3) for _ in reference] + RESTARTS.uniform(0.1, 1, len(bounds))
            starts.append((np.concatenate((reference, bounds)) * shares, lengths * stretches))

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
    for origin, stretched in starts:
        point, value, converged = minimise(criterion, origin, list(np.diag(stretched)), search.limits)
        if search.remin:
            point, value, converged = minimise(criterion, point, list(np.diag(lengths)), search.limits)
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
