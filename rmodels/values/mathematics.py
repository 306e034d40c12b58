"""R's mathematical functions and summaries, on values."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rmodels.errors import DataError, warn
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import QUARTILES, quantiles
from rmodels.printing.numbers import round_decimals, round_significant
from rmodels.values.kinds import Columns, Value, numbers, on_one_clock, timed
from rmodels.values.operators import recycled, shaped_like

_IN_OWN_UNIT = ("min", "max", "range", "mean", "median", "sum")


def elementwise(name: str, compute: Callable[[Floats], Floats]) -> Callable[[Value], Value]:
    def apply(x: Value) -> Value:
        values = numbers(x, f"mathematical function {name}()")
        result = compute(values)
        if (undefined := np.count_nonzero(np.isnan(result))) and undefined > np.count_nonzero(np.isnan(values)):
            warn("NaNs produced")
        return shaped_like(result, x)

    return apply


def reduction(name: str, compute: Callable[[Floats], ArrayLike], fewest: int = 1) -> Callable[..., Value]:
    """A summary of all its arguments together, which is NA for fewer than `fewest` values."""

    def apply(*x: Value, na_rm: bool = False) -> Value:
        clock, sides = on_one_clock(*x)
        values = np.concatenate([numbers(each, f"{name}()").ravel() for each in sides])
        if na_rm:
            values = values[~np.isnan(values)]
        result = np.atleast_1d(compute(values) if len(values) >= fewest else np.nan)
        return timed(result, clock if name in _IN_OWN_UNIT else None)

    return apply


def statistic(name: str, compute: Callable[[Floats], ArrayLike], fewest: int = 1) -> Callable[..., Value]:
    """A summary of one vector. Unlike `sum` and `max`, R gives a second argument of these another meaning."""
    reduce = reduction(name, compute, fewest)

    def apply(x: Value, *, na_rm: bool = False) -> Value:
        if name == "var" and isinstance(x, Columns) and x.values.shape[1] > 1:
            raise DataError("var() in a formula takes one vector, not a matrix")
        return reduce(x, na_rm=na_rm)

    return apply


def parallel(name: str, strict: np.ufunc, lenient: np.ufunc) -> Callable[..., Value]:
    def apply(*x: Value, na_rm: bool = False) -> Value:
        clock, sides = on_one_clock(*x)
        arrays = np.broadcast_arrays(*recycled(*(numbers(each, f"{name}()") for each in sides)))
        result = (lenient if na_rm else strict).reduce(arrays)
        return timed(result, clock) if clock else shaped_like(result, *x)

    return apply


def log(x: Value, base: float | None = None) -> Value:
    exact = {None: np.log, 2.0: np.log2, 10.0: np.log10}
    return elementwise("log", exact.get(base) or (lambda values: np.log(values) / np.log(base or 0)))(x)


def rounded(x: Value, digits: int = 0) -> Value:
    values, digits = numbers(x, "round()"), max(-308, min(digits, 308))
    result = np.round(values, digits)
    if digits:  # numpy and R part ways near a tie, such as round(0.15, 1), and where scaling overflows
        doubtful = ~(np.abs(values * 10.0**digits % 1 - 0.5) > 1e-3)
        result[doubtful] = [round_decimals(value, digits) for value in values[doubtful].tolist()]
    return shaped_like(result, x)


def signif(x: Value, digits: int = 6) -> Value:
    return shaped_like(np.vectorize(round_significant, otypes=[float])(numbers(x, "signif()"), digits), x)


def quantile(x: Value, probs: Value | None = None, na_rm: bool = False, names: bool = True) -> Value:
    values = numbers(x, "quantile()").ravel()
    present = values[~np.isnan(values)]
    if not len(present) or (len(present) < len(values) and not na_rm):
        raise DataError("missing values and NaN's not allowed if 'na.rm' is FALSE")
    wanted = np.array(QUARTILES) if probs is None else numbers(probs)
    if not ((wanted >= 0) & (wanted <= 1)).all():
        raise DataError("'probs' outside [0,1]")
    return timed(np.array(quantiles(present, wanted)), on_one_clock(x)[0])


def median_deviation(values: Floats) -> float:
    """R's `mad`, scaled to estimate a normal standard deviation."""
    return 1.4826 * float(np.median(np.abs(values - np.median(values))))
