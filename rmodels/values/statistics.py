"""Means, quantiles and spreads, on R's values. `rmodels.describing` shares the arithmetic."""

import sys

import numpy as np

from rmodels.core.arguments import check_count
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import QUARTILES, quantiles
from rmodels.numerics.sums import accurate_mean
from rmodels.printing.numbers import UNDEFINED, format_numbers, undefined
from rmodels.values.calling import r_function
from rmodels.values.coercion import cells_as, numbers_of
from rmodels.values.ordering import sort
from rmodels.values.reductions import in_class_of, reduced, sum_
from rmodels.values.rvector import RVector, double, mark_undefined

_FUZZ = 4 * sys.float_info.epsilon
# Hyndman and Fan (1996): the kth of n values stands at probability (k - a) / (n + 1 - a - b).
_PLOTTING_POSITIONS = {4: (0, 1), 5: (1 / 2, 1 / 2), 6: (0, 0), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}
_NORMAL_MAD = 1.4826


def _present(x: RVector, name: str, na_rm: bool) -> Floats:
    cells = numbers_of(x, name)
    return cells[~np.isnan(cells)] if na_rm else cells


def middle(values: Floats) -> float:
    """The median, which is NA if any value is, or if there are none."""
    return quantiles(values, (0.5,))[0] if len(values) and not np.isnan(values).any() else np.nan


def trimmed_mean(values: Floats, trim: float = 0) -> float:
    """The mean in extended precision, as R's is."""
    if not len(values):
        return UNDEFINED
    if trim >= 0.5 or (trim > 0 and np.isnan(values).any()):
        return middle(values)
    dropped = int(len(values) * trim)
    return reduced(accurate_mean, np.sort(values)[dropped:-dropped] if dropped > 0 else values)


def variance(values: Floats, na_rm: bool = False) -> float:
    present = values[~missing] if (missing := np.isnan(values)).any() else values
    if len(present) < 2 or (missing.any() and not na_rm):
        return np.nan
    return undefined(float(present.var(ddof=1)))


def sample_quantiles(values: Floats, wanted: Floats, type: int) -> Floats:
    if np.isnan(values).any():
        raise DataError("missing values and NaN's not allowed if 'na.rm' is FALSE: pass na_rm=True")
    if (np.abs(wanted - 0.5) > 0.5 + 25 * _FUZZ).any():
        raise ArgumentError("'probs' outside [0,1]")
    if type not in range(1, 10):
        raise ArgumentError(f"'type' must be a whole number from 1 to 9, not {type!r}")
    wanted, known = wanted.clip(0, 1), ~np.isnan(wanted)
    found = np.full(len(wanted), np.nan)
    if len(values):
        found[known] = mark_undefined(
            np.array(quantiles(values, wanted[known]) if type == 7 else _other_type(values, wanted[known], type))
        )
    return found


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


def percentages(wanted: Floats, digits: int) -> list[str]:
    """The names of quantiles."""
    digits = check_count(digits, "digits")
    if len(wanted) < 100:
        percents = [np.format_float_positional(100 * p, digits, False, False, "-") for p in wanted]
    else:
        percents = format_numbers(100 * wanted, digits)
    return ["" if np.isnan(p) else f"{text.strip()}%" for text, p in zip(percents, wanted)]


@r_function
def mean(x: RVector, trim: float = 0, na_rm: bool = False) -> RVector:
    """The mean, after dropping a share `trim` of the values from each end."""
    if x.is_factor or x.kind in ("NULL", "character", "list"):
        warn("argument is not numeric or logical: returning NA")
        return double(np.nan)
    return in_class_of(trimmed_mean(_present(x, "mean", na_rm), trim), x)


@r_function
def median(x: RVector, na_rm: bool = False) -> RVector:
    """The middle value."""
    if x.is_factor or x.is_list:
        raise DataError("need numeric data")
    count = len(x) - x.missing().sum()
    if not count or (count < len(x) and not na_rm):
        return x.take(np.array([-1])).replace(names=None)
    if x.kind != "double" and count % 2:
        return sort(x.bare()).take(np.array([count // 2]))
    if x.kind == "character":
        return mean(x)
    return in_class_of(middle(_present(x, "median", na_rm)), x)


@r_function
def quantile(
    x: RVector, probs: RVector | None = None, na_rm: bool = False, names: bool = True, type: int = 7, digits: int = 7
) -> RVector:
    """Sample quantiles, by one of the nine definitions in Hyndman and Fan (1996)."""
    if x.is_factor:
        raise DataError("(unordered) factors are not allowed")
    wanted = np.array(QUARTILES) if probs is None else numbers_of(probs, "quantile")
    found = in_class_of(sample_quantiles(_present(x, "quantile", na_rm), wanted, type), x)
    return found.replace(names=percentages(wanted, digits)) if names and len(wanted) else found


@r_function
def IQR(x: RVector, na_rm: bool = False, type: int = 7) -> RVector:
    """The distance between the quartiles."""
    lower, upper = sample_quantiles(_present(x, "IQR", na_rm), np.array([0.25, 0.75]), type)
    return double(mark_undefined(upper - lower, lower, upper))


@r_function
def sd(x: RVector, na_rm: bool = False) -> RVector:
    """The standard deviation, with n - 1 in the denominator."""
    return double(np.sqrt(variance(numbers_of(x, "sd") if x.is_factor else cells_as(x, "double"), na_rm)))


@r_function
def mad(x: RVector, center: float | None = None, constant: float = _NORMAL_MAD, na_rm: bool = False) -> RVector:
    """The median distance from the median, scaled to estimate a normal standard deviation."""
    cells = _present(x, "mad", na_rm)
    return double(constant * middle(np.abs(cells - (middle(cells) if center is None else center))))


@r_function
def weighted_mean(x: RVector, w: RVector | None = None, na_rm: bool = False) -> RVector:
    """The mean under some weights. A value whose weight is zero counts for nothing, even if it is missing."""
    if w is None:
        return mean(x, na_rm=na_rm)
    if len(x) != len(w):
        raise DataError("'x' and 'w' must have the same length")
    cells, weights = numbers_of(x, "weighted.mean"), numbers_of(w, "weighted.mean")
    kept = (weights != 0) & ~(np.isnan(cells) & na_rm)
    return sum_(double(cells[kept] * weights[kept])) / sum_(double(weights[kept]))


@r_function
def fivenum(x: RVector, na_rm: bool = True) -> RVector:
    """Tukey's five numbers: the extremes, the hinges and the median."""
    ranked = sort(x).replace(kind="double") if len(numbers_of(x, "fivenum")) else x
    if not (count := len(ranked)) or (count < len(x) and not na_rm):
        return double(np.full(5, np.nan))
    hinge = (count + 3) // 2 / 2
    depths = np.array([1, hinge, (count + 1) / 2, count + 1 - hinge, count]) - 1
    return (ranked.take(np.floor(depths).astype(np.intp)) + ranked.take(np.ceil(depths).astype(np.intp))) / 2
