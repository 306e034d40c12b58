"""Means, medians and quantiles."""

import sys
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_count
from rmodels.core.boundary import public
from rmodels.core.types import VectorLike
from rmodels.describing.samples import sample
from rmodels.errors import ArgumentError, DataError
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import QUARTILES, quantiles
from rmodels.numerics.sums import accurate_mean
from rmodels.printing.containers import Array, NamedVector
from rmodels.printing.numbers import UNDEFINED, format_numbers, undefined
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Value
from rmodels.values.times import Times

_FUZZ = 4 * sys.float_info.epsilon
# Hyndman and Fan (1996): the kth of n values stands at probability (k - a) / (n + 1 - a - b).
_PLOTTING_POSITIONS = {4: (0, 1), 5: (1 / 2, 1 / 2), 6: (0, 0), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}


def average(values: Floats) -> float:
    """The mean in extended precision, as R's is. None may be missing."""
    return undefined(float(accurate_mean(values))) if len(values) else UNDEFINED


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
    if np.isnan(values).any():
        return np.nan
    if trim >= 0.5:
        return median(values)
    dropped = int(len(values) * trim)
    return average(np.sort(values)[dropped:-dropped] if dropped > 0 else values)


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
    values = sample(x, na_rm=na_rm)
    return quantiles(values, (0.5,))[0] if len(values) and not np.isnan(values).any() else np.nan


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
    if np.isnan(values).any():
        raise DataError("missing values and NaN's not allowed if 'na.rm' is FALSE: pass na_rm=True")
    if (np.abs(wanted - 0.5) > 0.5 + 25 * _FUZZ).any():
        raise ArgumentError("'probs' outside [0,1]")
    if type not in range(1, 10):
        raise ArgumentError(f"'type' must be a whole number from 1 to 9, not {type!r}")
    wanted, known = wanted.clip(0, 1), ~np.isnan(wanted)
    found = np.full(len(wanted), np.nan)
    if len(values):
        found[known] = quantiles(values, wanted[known]) if type == 7 else _other_type(values, wanted[known], type)
    if not names:
        return found.view(Array)
    digits = check_count(digits, "digits")
    if len(wanted) < 100:
        percents = [np.format_float_positional(100 * p, digits, False, False, "-") for p in wanted]
    else:
        percents = format_numbers(100 * wanted, digits)
    return NamedVector(found, index=[f"{text.strip()}%" if given else "" for text, given in zip(percents, known)])


def _other_type(values: Floats, probabilities: Floats, kind: int) -> Floats:
    count = len(values)
    if kind <= 3:
        position = count * probabilities - 0.5 * (kind == 3)
        below = np.floor(position * (1 + _FUZZ))
        if kind == 3:  # the nearest value, and the even one in a tie
            share = 1.0 * ((position != below) | (below % 2 == 1))
        else:  # at a jump, type 1 takes the lower value and type 2 the middle
            share = np.where(position > below, 1.0, 0.5 if kind == 2 else 0.0)
    else:
        a, b = _PLOTTING_POSITIONS[kind]
        position = a + probabilities * (count + 1 - a - b)
        below = np.floor(position + _FUZZ)
        share = np.where(np.abs(position - below) < _FUZZ, 0, position - below)
    low, high = np.sort(values).take([below.astype(int) - 1, below.astype(int)], mode="clip")
    return np.select([(share == 0) | (low == high), share == 1], [low, high], (1 - share) * low + share * high)
