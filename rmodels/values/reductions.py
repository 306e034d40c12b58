"""R's sums, extremes and tests of whole vectors, and their running forms."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from rmodels.errors import DataError, warn
from rmodels.numerics import Floats
from rmodels.numerics.sums import accurate_sum
from rmodels.printing.numbers import UNDEFINED
from rmodels.values import indexing
from rmodels.values.calling import Dots, r_function, register
from rmodels.values.coercion import LARGEST_INTEGER, cells_as, common_kind, numbers_of
from rmodels.values.combining import combined, in_one_unit, stretched
from rmodels.values.conversion import as_vector
from rmodels.values.ordering import sort_keys
from rmodels.values.rvector import RVector, character, double, integer, is_nan, logical, mark_undefined


def _pooled(dots: Dots, name: str, na_rm: bool) -> RVector:
    """All the arguments as one vector. One argument is not copied."""
    parts = [as_vector(x) for x in dots.values]
    for x in parts:
        if x.is_frame and any(column.is_factor or column.kind == "character" for column in x.array):
            raise DataError("only defined on a data frame with all numeric-alike variables")
        if x.is_list and not x.is_frame and name != "range":
            raise DataError("invalid 'type' (list) of argument")
    if parts and parts[0].is_factor and not (parts[0].is_ordered and name in ("min", "max", "range")):
        raise DataError(f"‘{name}’ not meaningful for {'ordered ' * parts[0].is_ordered}factors")
    is_nested = any(x.is_list for x in parts)
    pool = parts[0] if len(parts) == 1 and not is_nested else combined(Dots(parts), is_nested, use_names=False)
    return pool.take(np.flatnonzero(~pool.missing())) if na_rm else pool


def reduced(compute: Callable[[Floats], Floats | float], cells: Floats) -> float:
    """One number from many. Where it is not a number, NA among the cells wins over NaN."""
    if (result := float(compute(cells))) == result:
        return result
    return np.nan if (np.isnan(cells) & ~is_nan(cells)).any() else UNDEFINED


def in_class_of(cells: Floats | float, x: RVector) -> RVector:
    """Doubles, which are dates or durations if `x` is."""
    return double(cells, classes=x.classes, attributes=x.attributes) if x.is_time else double(cells)


@r_function
def sum_(dots: Dots, na_rm: bool = False) -> RVector:
    """The sum of all the values."""
    pool = _pooled(dots, "sum", na_rm)
    cells = numbers_of(pool, "sum")
    if pool.kind == "double":
        return in_class_of(reduced(accurate_sum, cells), pool)
    return double(total) if abs(total := cells.sum()) > LARGEST_INTEGER else integer(total)


@r_function
def prod(dots: Dots, na_rm: bool = False) -> RVector:
    """The product of all the values."""
    return double(reduced(np.prod, numbers_of(_pooled(dots, "prod", na_rm), "prod")))


def _extreme(pool: RVector, name: str) -> RVector:
    is_max = name == "max"
    if pool.kind == "character" and not len(pool):
        warn("no non-missing arguments, returning NA")
        return character([None])
    if not len(pool):
        warn(f"no non-missing arguments to {name}; returning {'-' * is_max}Inf")
        return double(-np.inf if is_max else np.inf)
    if pool.kind == "character" or pool.is_factor:  # argmax stops at the first NA
        return pool.take(np.array([(np.argmax if is_max else np.argmin)(sort_keys(pool))])).replace(names=None)
    found = reduced((np.maximum if is_max else np.minimum).reduce, pool.array)
    return in_class_of(found, pool) if pool.kind == "double" else integer(found)


@r_function
def max_(dots: Dots, na_rm: bool = False) -> RVector:
    """The largest of all the values."""
    return _extreme(_pooled(dots, "max", na_rm), "max")


@r_function
def min_(dots: Dots, na_rm: bool = False) -> RVector:
    """The smallest of all the values."""
    return _extreme(_pooled(dots, "min", na_rm), "min")


@r_function
def range_(dots: Dots, na_rm: bool = False, finite: bool = False) -> RVector:
    """The smallest and the largest of all the values."""
    pool = _pooled(dots, "range", na_rm or finite)
    if finite and pool.kind == "double":
        pool = pool.take(np.flatnonzero(np.isfinite(pool.array)))
    return combined(Dots([_extreme(pool, "min"), _extreme(pool, "max")]))


def _settled_by(truth: bool, dots: Dots, na_rm: bool) -> RVector:
    """One element that is `truth` settles the answer. Otherwise an NA leaves it open."""
    pool = _pooled(dots, "any" if truth else "all", False)
    if len(pool) and pool.kind in ("double", "character"):
        warn(f"coercing argument of type '{pool.kind}' to logical")
    cells = cells_as(pool, "logical")
    return logical(truth) if (cells == truth).any() else logical(not truth, not na_rm and np.isnan(cells).any())


@r_function
def any_(dots: Dots, na_rm: bool = False) -> RVector:
    """Whether some value is true."""
    return _settled_by(True, dots, na_rm)


@r_function
def all_(dots: Dots, na_rm: bool = False) -> RVector:
    """Whether every value is true."""
    return _settled_by(False, dots, na_rm)


@r_function
def xor(x: RVector, y: RVector) -> RVector:
    """Where exactly one of the two is true."""
    return (x | y) & ~(x & y)


def _running(name: str, operation: np.ufunc) -> Callable[[RVector], RVector]:
    def running(x: RVector) -> RVector:
        if x.is_factor:
            raise DataError(f"‘{name}’ not meaningful for factors")
        if x.is_frame:
            return x.replace(np.fromiter(map(running, x.array), object))
        cells = cells_as(x, "double")
        result = operation.accumulate(cells)
        if len(result) and np.isnan(result[-1]):
            is_na = np.logical_or.accumulate(np.isnan(cells) & ~is_nan(cells))
            result = np.where(is_na, np.nan, mark_undefined(result))
        if x.kind not in ("logical", "integer") or name == "cumprod":
            return double(result, names=x.names)
        if (overflown := np.logical_or.accumulate(np.abs(result) > LARGEST_INTEGER)).any():
            warn("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'")
        return integer(np.where(overflown, np.nan, result), names=x.names)

    running.__doc__ = f"The {name.removeprefix('cum')} of the values up to each one."
    return running


for _name, _operation in {"cumsum": np.add, "cumprod": np.multiply, "cummax": np.maximum, "cummin": np.minimum}.items():
    register(_name, _running(_name, _operation))


def _parallel(dots: Dots, operation: np.ufunc) -> RVector:
    parts = in_one_unit([as_vector(x) for x in dots.values])
    if not parts:
        raise DataError("no arguments")
    if any(x.is_factor or x.is_list for x in parts):
        raise DataError("invalid input type: pmin() and pmax() take numbers, dates or text")
    length = max(map(len, parts)) if all(map(len, parts)) else 0
    if length and any(length % len(x) for x in parts):
        warn("an argument will be fractionally recycled")
    kind = common_kind([*parts, integer([])])
    sides = [stretched(cells_as(x, kind), length) for x in parts]
    if kind == "character":
        pool = character(np.concatenate(sides))
        keys = sort_keys(pool)
        texts = dict(zip(keys.tolist(), pool.array))
        cells = character(map(texts.get, operation.reduce(keys.reshape(len(sides), length)).tolist())).array
    else:  # of two missing values, the later is kept
        cells = reduce(lambda best, side: operation(side, best), sides)
    return parts[0].replace(cells, kind) if len(parts[0]) == length else RVector(cells, kind)


@r_function
def pmax(dots: Dots, na_rm: bool = False) -> RVector:
    """At each position, the largest of the vectors."""
    return _parallel(dots, np.fmax if na_rm else np.maximum)


@r_function
def pmin(dots: Dots, na_rm: bool = False) -> RVector:
    """At each position, the smallest of the vectors."""
    return _parallel(dots, np.fmin if na_rm else np.minimum)


@r_function
def diff(x: RVector, lag: int = 1, differences: int = 1) -> RVector:
    """Each element or row less the one `lag` before it."""
    if lag < 1 or differences < 1:
        raise DataError("'lag' and 'differences' must be integers >= 1")
    if x.is_factor:
        raise DataError("‘diff’ not meaningful for factors")
    if lag * differences >= x.nrow:
        empty = x.take(np.arange(0))
        return empty - empty if x.is_time else empty
    for _ in range(differences):
        rows = np.arange(x.nrow)
        later, earlier = (indexing.take_rows(x, at) if x.is_matrix else x.take(at) for at in (rows[lag:], rows[:-lag]))
        x = later - earlier
    return x
