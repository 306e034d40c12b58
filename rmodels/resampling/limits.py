"""Confidence limits from replicates (Davison and Hinkley 1997, chapter 5).

Each function gives a row for each level. It ends with the two limits, after the ranks of any replicates used.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from rmodels.errors import FitError, warn
from rmodels.numerics import Floats


def tails(levels: Floats) -> Floats:
    return (1 + np.outer(levels, [-1, 1])) / 2


def order_statistics(values: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """The ranks (R + 1) p, and the values there, interpolated on the normal scale."""
    ordered = np.sort(values[np.isfinite(values)])
    count = len(ordered)
    ranks = (count + 1) * chances
    if ((ranks <= 1) | (ranks >= count)).any():
        warn("extreme order statistics used as endpoints")
    return np.round(ranks, 2), np.interp(ndtri(chances), ndtri(np.arange(1, count + 1) / (count + 1)), ordered)


def normal_limits(original: float, values: Floats, levels: Floats, variance: float | None = None) -> Floats:
    """Corrected for bias."""
    spread = values.std(ddof=1) if variance is None else np.sqrt(variance)
    return 2 * original - values.mean() + spread * ndtri(tails(levels))


def basic_limits(original: float, values: Floats, levels: Floats) -> Floats:
    """The percentiles, reflected about the original value."""
    ranks, found = order_statistics(values, tails(-levels))
    return np.hstack([ranks, 2 * original - found])


def studentized_limits(original: float, values: Floats, levels: Floats, variance: float, variances: Floats) -> Floats:
    """From the percentiles of the replicates, each over its own standard error."""
    ranks, found = order_statistics((values - original) / np.sqrt(variances), tails(-levels))
    return np.hstack([ranks, original - np.sqrt(variance) * found])


def percentile_limits(values: Floats, levels: Floats) -> Floats:
    return np.hstack(order_statistics(values, tails(levels)))


def adjusted_limits(original: float, values: Floats, levels: Floats, influence: Floats) -> Floats:
    """The percentiles corrected for bias and for skewness, or BCa."""
    bias = ndtri(np.mean(values < original))
    if not np.isfinite(bias):
        raise FitError("estimated adjustment 'w' is infinite: all replicates lie on one side of the original value")
    acceleration = np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5)
    if not np.isfinite(acceleration):
        raise FitError("estimated adjustment 'a' is NA: the rows' influence cannot be found, so try a larger R")
    shifted = bias + ndtri(tails(levels))
    return np.hstack(order_statistics(values, ndtr(bias + shifted / (1 - acceleration * shifted))))
