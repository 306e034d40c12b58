"""Random draws from distributions, on R's stream."""

from typing import Any

import numpy as np

from rmodels.basics.probability.parameters import as_count, as_numbers, recycled
from rmodels.basics.probability.stream import SHARED
from rmodels.errors import warn
from rmodels.numerics import Floats
from rmodels.printing.containers import Array
from rmodels.syntax.arguments import public


def _prepared(n: Any, **parameters: Any) -> tuple[int, list[Floats]]:
    """The number of draws, which is the length of `n` if that is a vector, and the parameters recycled to it."""
    count = int(np.size(n)) if np.size(n) != 1 else as_count(np.ravel(n).tolist()[0], "n")
    given = [as_numbers(value, name) for name, value in parameters.items()]
    return count, [recycled(each if each.size else np.array([np.nan]), count) for each in given]


def _finished(values: Floats) -> Array:
    if np.isnan(values).any():
        warn("NAs produced")
    return values.view(Array)


def _shifted(draw: Any, count: int, location: Floats, scale: Floats) -> Array:
    """`location + scale * draw`. As in R, a fixed or impossible value takes nothing from the stream."""
    possible = np.isfinite(scale) & (scale >= 0) & ~np.isnan(location)
    varies = possible & (scale > 0) & np.isfinite(location)
    if varies.all():
        values = draw(count)
    else:
        varies = np.broadcast_to(varies, count)
        values = np.zeros(count) + np.where(possible, 0, np.nan)
        values[varies] = draw(np.count_nonzero(varies))
    values *= scale
    values += location
    return _finished(values)


@public
def runif(n: Any, min: Any = 0, max: Any = 1) -> Array:
    """Uniform draws: R's `runif`.

    >>> set_seed(1)
    >>> runif(2, 0, 10)
    [1] 2.655087 3.721239
    """
    count, (low, high) = _prepared(n, min=min, max=max)
    return _shifted(SHARED.uniform, count, low, high - low)


@public
def rnorm(n: Any, mean: Any = 0, sd: Any = 1) -> Array:
    """Normal draws: R's `rnorm`.

    >>> set_seed(1)
    >>> rnorm(3)
    [1] -0.6264538  0.1836433 -0.8356286
    """
    count, (center, spread) = _prepared(n, mean=mean, sd=sd)
    return _shifted(SHARED.normal, count, center, spread)
