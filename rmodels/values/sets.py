"""R's functions that ask which values are the same."""

import numpy as np
import pandas as pd

from rmodels.errors import DataError
from rmodels.numerics import Booleans, Integers
from rmodels.values import indexing
from rmodels.values.calling import Dots, r_function
from rmodels.values.coercion import cells_as, common_kind, texts_of
from rmodels.values.combining import check_length, combined
from rmodels.values.conversion import flat_columns
from rmodels.values.rvector import RVector, character, integer, is_nan, logical, null


def _codes(x: RVector) -> Integers:
    """Numbers from 0 that are equal where the elements are. NA equals NA, and NaN equals NaN."""
    cells = texts_of(x) if x.is_list else x.array
    codes = pd.factorize(cells)[0] + 2
    return codes if cells.dtype == object else codes - is_nan(cells)


def row_codes(x: RVector) -> Integers:
    """Numbers that are equal where the rows of a data frame or matrix are, or the elements of a vector."""
    if not (x.is_frame or x.is_matrix):
        return _codes(x)
    columns = [column for _, column in flat_columns(x)] if x.is_frame else [RVector(each, x.kind) for each in x.grid.T]
    codes = np.zeros(x.nrow, np.intp)
    for column in columns:
        codes = pd.factorize(codes * (x.nrow + 2) + _codes(column))[0]
    return codes


def _repeats(x: RVector, from_last: bool = False) -> Booleans:
    return pd.Index(row_codes(x)).duplicated("last" if from_last else "first")


@r_function
def duplicated(x: RVector, fromLast: bool = False) -> RVector:
    """Whether each element, or each row, equals an earlier one."""
    if x.is_matrix:
        return logical(_repeats(x, fromLast), dim=(x.nrow,), dimnames=x.dimnames and x.dimnames[:1])
    return logical(_repeats(x, fromLast))


@r_function
def anyDuplicated(x: RVector) -> int:
    """The position of the first element that equals an earlier one, or 0."""
    return int(np.argmax(np.append(False, _repeats(x))))


@r_function
def unique(x: RVector, fromLast: bool = False) -> RVector:
    """The elements, or the rows, without their repeats."""
    kept = np.flatnonzero(~_repeats(x, fromLast))
    return indexing.take_rows(x, kept) if x.is_frame or x.is_matrix else x.take(kept).replace(names=None)


def positions_in(x: RVector, table: RVector) -> Integers:
    """Where each element first stands in the table, from 0, or -1. A factor counts by its labels."""
    if x.is_factor:
        return positions_in(character([*(x.levels or ()), None]), table)[x.codes]
    is_text = table.is_factor or common_kind([x, table]) in ("character", "list")
    known, sought = (texts_of(each) if is_text else each.array for each in (table, x))
    firsts = np.flatnonzero(~pd.Index(known, dtype=known.dtype).duplicated())
    index = pd.Index(known[firsts], dtype=known.dtype)
    found = np.append(firsts, -1)[index.get_indexer(pd.Index(sought, dtype=known.dtype, copy=False))]
    if not is_text and (missing := np.isnan(sought)).any():  # pandas has one NaN, and R has two
        na, nan = (
            np.append(np.flatnonzero(np.isnan(known) & (is_nan(known) == each)), -1)[0] for each in (False, True)
        )
        found[missing] = np.where(is_nan(sought[missing]), nan, na)
    return found


@r_function
def match(x: RVector, table: RVector, nomatch: float = np.nan) -> RVector:
    """The position of each element's first match in `table`."""
    found = positions_in(x, table)
    return integer(np.where(found < 0, nomatch, found + 1))


@r_function
def is_element(el: RVector, table: RVector) -> RVector:
    """Whether each element is in `table`."""
    return logical(positions_in(el, table) >= 0)


def _members(x: RVector, y: RVector) -> list[RVector]:
    """Two sets as plain vectors, unless they are factors or dates of one class."""
    if (x.is_factor or x.is_time) and x.classes[-1:] == y.classes[-1:]:
        return [x, y]
    return [character(texts_of(each)) if each.is_factor else each.bare() for each in (x, y)]


@r_function
def union(x: RVector, y: RVector) -> RVector:
    """The values that are in either."""
    return unique(combined(Dots(_members(x, y))))


@r_function
def intersect(x: RVector, y: RVector) -> RVector:
    """The values that are in both."""
    if "NULL" in (x.kind, y.kind):
        return null()
    x, y = _members(x, y)
    shared = unique(x.take(np.flatnonzero(positions_in(x, y) >= 0)))
    return combined(Dots([shared, y.take(np.arange(0))]), use_names=False)


@r_function
def setdiff(x: RVector, y: RVector) -> RVector:
    """The values of `x` that are not in `y`."""
    x, y = _members(x, y)
    return unique(x.take(np.flatnonzero(positions_in(x, y) < 0)))


@r_function
def setequal(x: RVector, y: RVector) -> bool:
    """Whether both have the same values, in any order."""
    return bool((positions_in(x, y) >= 0).all() and (positions_in(y, x) >= 0).all())


@r_function
def tabulate(bin: RVector, nbins: int | None = None) -> RVector:
    """How often each of the numbers from 1 to `nbins` occurs."""
    if not (bin.is_numeric or bin.is_factor):
        raise DataError("'bin' must be numeric or a factor")
    cells = cells_as(bin, "integer")
    count = int(np.nanmax(cells, initial=1)) if nbins is None else nbins
    check_length("tabulate", count)
    return integer(np.bincount(cells[(cells >= 1) & (cells <= count)].astype(np.intp) - 1, minlength=count))
