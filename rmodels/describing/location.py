"""Means, medians and quantiles."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.boundary import public
from rmodels.core.types import VectorLike
from rmodels.describing.samples import sample
from rmodels.errors import ArgumentError
from rmodels.numerics.quantiles import QUARTILES
from rmodels.printing.containers import Array, NamedVector
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Value
from rmodels.values.statistics import middle, percentages, sample_quantiles, trimmed_mean
from rmodels.values.times import Times


def _times(x: Any) -> Value | None:
    is_numeric = isinstance(x, dict) or getattr(getattr(x, "dtype", None), "kind", "O") in "fiub"
    return None if is_numeric or np.ndim(x) > 1 else to_value(x, "x")


def _as_time(number: float, like: Times) -> pd.Timestamp | pd.Timedelta:
    return like.replace(values=np.array([number])).stamps()[0]


@public
def mean(x: VectorLike, trim: float = 0, na_rm: bool = False) -> float:
    """The mean, or a trimmed mean (R's `mean`).

    Args:
        x: The numbers. Dates give a `pd.Timestamp`, and durations a `pd.Timedelta`.
        trim: The share of the values to drop from each end, up to 0.5.
        na_rm: Whether to drop missing values first. Otherwise they make the result NA.

    >>> mean([1, 2, 6, None], na_rm=True)
    3.0
    """
    if isinstance(times := _times(x), Times):
        return _as_time(mean(times.values, trim, na_rm), times)
    values = sample(x, na_rm=na_rm)
    if not (isinstance(trim, Real) and float(trim) <= 0.5):
        raise ArgumentError("'trim' must be one number up to 0.5; to average several numbers, pass a list")
    return trimmed_mean(values, trim)


@public
def median(x: VectorLike, na_rm: bool = False) -> float:
    """The middle value (R's `median`).

    Args:
        x: The numbers. Dates give a `pd.Timestamp`, and durations a `pd.Timedelta`.
        na_rm: Whether to drop missing values first. Otherwise they make the result NA.

    >>> median([1, 2, 4, 9])
    3.0
    """
    if isinstance(times := _times(x), Times):
        return _as_time(median(times.values, na_rm), times)
    return middle(sample(x, na_rm=na_rm))


@public
def quantile(
    x: VectorLike,
    probs: VectorLike = QUARTILES,
    na_rm: bool = False,
    names: bool = True,
    type: int = 7,
    digits: int = 7,
) -> NamedVector | Array:
    """Sample quantiles (R's `quantile`).

    Args:
        x: A numeric vector.
        probs: The probabilities, from 0 to 1.
        na_rm: Whether to drop missing values first. Otherwise they are an error.
        names: Whether to label the quantiles with their percentages.
        type: The definition, from 1 to 9, in Hyndman and Fan (1996).
        digits: The significant digits of the labels.

    >>> quantile(data("cars")["dist"], [0.025, 0.975])
      2.5%  97.5%
     5.350 92.775
    """
    values, wanted = sample(x, na_rm=na_rm), sample(probs, "probs")
    found = sample_quantiles(values, wanted, type)
    return NamedVector(found, index=percentages(wanted, digits)) if names else found.view(Array)
