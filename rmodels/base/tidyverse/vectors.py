"""dplyr's and tidyr's functions of vectors."""

import numpy as np
import pandas as pd

from rmodels.base.tidyverse.tables import cells_of, recycled, stacked, vector_of
from rmodels.errors import DataError
from rmodels.values.calling import R_FUNCTIONS, Dots, r_function
from rmodels.values.coercion import coerce, texts_of
from rmodels.values.rvector import RVector, double, integer, logical


def case_when(*cases: tuple[object, object], default: object = None) -> RVector:
    """For each element, the value of the first (condition, value) pair that holds (dplyr's `case_when`)."""
    conditions = [vector_of(condition) for condition, _ in cases]
    values = [*(vector_of(value) for _, value in cases), logical(np.nan) if default is None else vector_of(default)]
    if any(condition.kind != "logical" for condition in conditions):
        raise DataError("each condition must be a logical vector")
    size = next((len(each) for each in conditions + values if len(each) != 1), 1)
    first = np.argmax([*(recycled(each, size).array == 1 for each in conditions), np.ones(size, bool)], axis=0)
    return stacked([recycled(value, size) for value in values]).take(first * size + np.arange(size))


@r_function
def if_else(condition: RVector, true: RVector, false: RVector, missing: RVector | None = None) -> RVector:
    """Like `ifelse`, but factors and dates stay so (dplyr's `if_else`)."""
    return case_when((condition, true), (~condition, false), default=missing)


@r_function
def coalesce(dots: Dots) -> RVector:
    """The first value that is not NA, element by element (dplyr's `coalesce`)."""
    return case_when(*((logical(~each.missing()), each) for each in dots.values))


@r_function
def replace_na(data: RVector, replace: RVector) -> RVector:
    """A vector with a value in place of NA (tidyr's `replace_na`)."""
    if data.is_frame:
        for name, value in replace.items():
            data = data.copy()
            data[name] = replace_na(data[name], value)
        return data
    filled = coalesce(data, replace)
    if data.is_factor:
        return R_FUNCTIONS["factor"](filled, levels=list(data.levels or ()), ordered=data.is_ordered)
    return coerce(filled, "integer") if data.kind == "integer" and not (filled.array % 1).any() else filled


@r_function
def na_if(x: RVector, y: RVector) -> RVector:
    """A vector with NA wherever it equals `y` (dplyr's `na_if`)."""
    return x.take(np.where(vector_of(x == y).array == 1, -1, np.arange(len(x))))


@r_function
def between(x: RVector, left: RVector, right: RVector) -> RVector:
    """Whether each element lies within two bounds, both included (dplyr's `between`)."""
    return vector_of(x >= left) & (x <= right)


def _shifted(x: RVector, by: int, default: RVector | None) -> RVector:
    places = np.arange(len(x)) + by
    inside = (places >= 0) & (places < len(x))
    moved = x.take(np.where(inside, places, -1))
    return moved if default is None else case_when((logical(inside), moved), default=default)


@r_function
def lag_by(x: RVector, n: int = 1, default: RVector | None = None) -> RVector:
    """The element `n` places before each (dplyr's `lag`)."""
    return _shifted(x, -n, default)


@r_function
def lead(x: RVector, n: int = 1, default: RVector | None = None) -> RVector:
    """The element `n` places after each (dplyr's `lead`)."""
    return _shifted(x, n, default)


@r_function
def nth(x: RVector, n: int) -> RVector:
    """An element, counted from the end if `n` is negative, or NA (dplyr's `nth`)."""
    if x.is_list:
        raise DataError("nth(), first() and last() take a vector here")
    place = n - 1 if n >= 0 else len(x) + n
    return x.take(np.array([place if 0 <= place < len(x) else -1]))


@r_function
def first(x: RVector) -> RVector:
    """The first element, or NA (dplyr's `first`)."""
    return nth(x, 1)


@r_function
def last(x: RVector) -> RVector:
    """The last element, or NA (dplyr's `last`)."""
    return nth(x, -1)


@r_function
def n_distinct(x: RVector, dots: Dots, na_rm: bool = False) -> int:
    """The number of distinct values, or of distinct combinations (dplyr's `n_distinct`)."""
    vectors = list(x.held) if x.is_frame else [x, *dots.values]
    return sum(not (na_rm and None in row) for row in set(zip(*map(texts_of, vectors))))


def _ranks(x: RVector, method: str) -> np.ndarray:
    codes = pd.factorize(pd.Series(cells_of(x)), sort=True)[0]
    return pd.Series(np.where(codes < 0, np.nan, codes)).rank(method=method).to_numpy()


@r_function
def desc(x: RVector) -> RVector:
    """Numbers that sort the other way round (dplyr's `desc`)."""
    return -x if x.is_numeric else double(-_ranks(x, "min"))


@r_function
def min_rank(x: RVector) -> RVector:
    """Ranks, with the lowest for all that tie (dplyr's `min_rank`)."""
    return integer(_ranks(x, "min"))


@r_function
def dense_rank(x: RVector) -> RVector:
    """Ranks with no gaps after ties (dplyr's `dense_rank`)."""
    return integer(_ranks(x, "dense"))


@r_function
def row_number(x: RVector) -> RVector:
    """Ranks, with ties in their order (dplyr's `row_number`)."""
    return integer(_ranks(x, "first"))


@r_function
def ntile(x: RVector, n: int) -> RVector:
    """Bins of equal size by rank, with the larger ones first (dplyr's `ntile`)."""
    ranks = _ranks(x, "first")
    size, larger = divmod(int((~x.missing()).sum()), n)
    ends = np.cumsum(size + (np.arange(n) < larger))
    return integer(np.where(x.missing(), np.nan, np.searchsorted(ends, ranks) + 1))
