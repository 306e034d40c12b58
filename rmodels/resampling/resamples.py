"""Which rows each resample holds, drawn in R's order, and how much each row moves a statistic.

The measures of influence are those of Davison and Hinkley (1997), section 2.7.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.distributions.stream import SHARED
from rmodels.numerics import Floats, Integers

_BLOCK = 1 << 20
_NUDGE = 0.001


def members(strata: Integers) -> list[Integers]:
    """The rows of each stratum."""
    return np.split(np.argsort(strata, kind="stable"), np.cumsum(np.bincount(strata))[:-1])


def empty_resamples(count: int, rows: int) -> Integers:
    check_size("the number of resampled rows (R times the rows of the data)", count * rows, MAX_CELLS)
    return np.empty((count, rows), np.min_scalar_type(rows))


def draw_resamples(sim: str, count: int, strata: Integers) -> Integers:
    """A row of positions for each resample. A row is only ever replaced by one of its own stratum."""
    positions = empty_resamples(count, len(strata))
    for rows in members(strata):
        size = len(rows)
        if size == 1:
            positions[:, rows] = rows
        elif sim == "permutation":
            positions[:, rows] = [rows[SHARED.sample(size)] for _ in range(count)]
        elif sim == "balanced":  # a shuffle of `count` copies of the data
            positions[:, rows] = rows[SHARED.sample(count * size) % size].reshape(count, size)
        else:  # every resample gets its first row before any gets its second
            for part in np.array_split(rows, min(size, count * size // _BLOCK + 1)):
                positions[:, part] = rows[SHARED.sample(size, count * len(part), True)].reshape(-1, count).T
    return positions


def frequencies(positions: Integers) -> Integers:
    """How often each resample holds each row."""
    count, rows = positions.shape
    return np.bincount((positions + rows * np.arange(count)[:, None]).ravel(), minlength=count * rows).reshape(-1, rows)


def stratum_sizes(strata: Integers) -> Integers:
    """The size of each row's stratum."""
    return np.bincount(strata)[strata]


def regression_influence(positions: Integers, values: Floats, strata: Integers) -> Floats:
    """The slopes of the replicates on the shares of the rows. They sum to zero in each stratum."""
    is_finite, groups = np.isfinite(values), members(strata)
    free = np.concatenate([rows[1:] for rows in groups])
    shares = (frequencies(positions[is_finite]) / stratum_sizes(strata))[:, free]
    centred = values[is_finite] - values[is_finite].mean()
    slopes, _, rank, _ = linalg.lstsq(shares - shares.mean(axis=0), centred, cond=1e-9, lapack_driver="gelsy")
    influence = np.zeros(len(strata))
    influence[free] = slopes if rank == len(free) else np.nan
    for rows in groups:
        influence[rows] -= influence[rows].mean()
    return influence


def jackknife_influence(on_rows: Callable[[Integers], float], original: float, strata: Integers) -> Floats:
    """From leaving each row out."""
    every = np.arange(len(strata))
    return (stratum_sizes(strata) - 1) * (original - np.array([on_rows(np.delete(every, row)) for row in every]))


def derivative_influence(on_weights: Callable[[Floats], float], original: float, strata: Integers) -> Floats:
    """From moving a little of its stratum's weight to each row."""
    step, even, changed = _NUDGE / len(strata), 1 / stratum_sizes(strata), []
    for row, stratum in enumerate(strata):
        weights = np.where(strata == stratum, (1 - step) * even, even)
        weights[row] += step
        changed.append(on_weights(weights))
    return (np.array(changed) - original) / step
