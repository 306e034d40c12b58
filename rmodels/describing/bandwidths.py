"""Rules for the bandwidth of a density estimate."""

import math

import numpy as np
from scipy import special

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.types import VectorLike
from rmodels.describing.samples import sample
from rmodels.errors import DataError
from rmodels.numerics import Floats
from rmodels.numerics.bracketed_root import bracketed_root
from rmodels.numerics.quantiles import quantiles

_BINS = 1000


def _spreads(x: object) -> tuple[Floats, float, float]:
    """The values, their standard deviation, and the distance between their quartiles."""
    values = sample(x)
    if len(values) < 2:
        raise DataError("need at least 2 points to select a bandwidth automatically")
    if not np.isfinite(values).all():
        raise DataError("'x' contains missing or infinite values")
    lower, upper = quantiles(values, (0.25, 0.75))
    return values, float(values.std(ddof=1)) if np.ptp(values) else 0.0, upper - lower


@public
def bw_nrd0(x: VectorLike) -> float:
    """Silverman's rule of thumb for a bandwidth, which `density` uses by default (R's `bw.nrd0`).

    Args:
        x: The sample.

    >>> round(bw_nrd0(data("faithful")["eruptions"]), 4)
    0.3348
    """
    values, deviation, quartiles = _spreads(x)
    return 0.9 * (min(deviation, quartiles / 1.34) or deviation or abs(float(values[0])) or 1) * len(values) ** -0.2


@public
def bw_nrd(x: VectorLike) -> float:
    """Scott's rule of thumb for a bandwidth (R's `bw.nrd`).

    Args:
        x: The sample.

    >>> round(bw_nrd(data("faithful")["eruptions"]), 4)
    0.3943
    """
    values, deviation, quartiles = _spreads(x)
    return 1.06 * min(deviation, quartiles / 1.34) * len(values) ** -0.2


@public
def bw_SJ(x: VectorLike, *, method: str = "ste") -> float:
    """The bandwidth of Sheather and Jones (1991), from pilot estimates of the density's curvature (R's `bw.SJ`).

    Args:
        x: The sample.
        method: "ste" solves their equation, and "dpi" plugs one estimate in.

    >>> round(bw_SJ(data("faithful")["eruptions"]), 4)
    0.14
    """
    values, deviation, quartiles = _spreads(x)
    count, scale, step = len(values), min(deviation, quartiles / 1.349), 1.01 * np.ptp(values) / _BINS
    if not scale:
        raise DataError("sample is too sparse for the bandwidth of Sheather and Jones: its quartiles are equal")
    bins = np.trunc(values / step)
    sizes = np.bincount((bins - bins.min()).astype(int)).astype(float)
    pairs, distances = np.correlate(sizes, sizes, "full"), step * np.arange(1 - len(sizes), len(sizes))

    def roughness(order: int, width: float) -> float:
        """The integral of the square of the density's derivative of half this order."""
        z = distances / width
        total = pairs @ (special.eval_hermitenorm(order, z) * np.exp(-z * z / 2))
        return abs(total) / (count * (count - 1) * width ** (order + 1) * math.sqrt(2 * math.pi))

    def best(pilot: float) -> float:
        return (2 * math.sqrt(math.pi) * count * roughness(4, pilot)) ** -0.2

    third = roughness(6, 1.23 * scale * count ** (-1 / 9))
    if choose(method, ("ste", "dpi"), "method") == "dpi":
        return float(best((2.394 / (count * third)) ** (1 / 7)))
    factor = 1.357 * (roughness(4, 1.24 * scale * count ** (-1 / 7)) / third) ** (1 / 7)

    def gap(width: float) -> float:
        return best(factor * width ** (5 / 7)) - width

    high = 1.144 * scale * count**-0.2  # the oversmoothed bandwidth of Terrell (1990)
    low = high / 10
    for attempt in range(100):
        if gap(low) * gap(high) <= 0:
            return bracketed_root(gap, low, high, low / 10)
        low, high = (low / 1.2, high) if attempt % 2 else (low, high * 1.2)
    raise DataError("the equation of Sheather and Jones has no solution for this sample: give 'bw' as a number")
