"""R's functions that sort values, and find their places."""

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError, DataError
from rmodels.numerics import Floats, Integers
from rmodels.values import indexing
from rmodels.values.calling import Dots, r_function
from rmodels.values.coercion import cells_as
from rmodels.values.conversion import as_vector
from rmodels.values.kinds import dictionary_order
from rmodels.values.rvector import RVector, integer, logical, objects, picked, shaped

_TRUE, _NA = logical(True), logical(np.nan)


def sort_keys(x: RVector) -> Floats:
    """Numbers that sort as the elements do, with NaN for NA."""
    if x.is_list:
        raise DataError("unimplemented type 'list' in 'orderVector1': 'x' must be atomic")
    if x.kind != "character":
        return x.array
    codes, distinct = pd.factorize(x.array)
    ranks = np.argsort(sorted(range(len(distinct)), key=lambda at: dictionary_order(distinct[at])))
    return picked(ranks.astype(float), codes)


def rearranged(x: RVector, positions: Integers) -> RVector:
    """R's `x[positions + 1]`, under which a table of one dimension stays a table."""
    return indexing.subset(x, [integer(positions + 1)]) if x.dim or x.is_frame else x.take(positions)


def _ordering(keys: list[Floats], na_last: RVector) -> Integers:
    if len(set(map(len, keys))) > 1:
        raise DataError("argument lengths differ")
    last = na_last.item()
    if last is not None and not last:
        keys = [part for key in keys for part in (1.0 * ~np.isnan(key), key)]
    positions = np.lexsort(keys[::-1])
    return positions[~np.logical_or.reduce(np.isnan(keys))[positions]] if last is None else positions


@r_function
def order(dots: Dots, na_last: RVector = _TRUE, decreasing: RVector | None = None, method: str = "auto") -> RVector:
    """The positions that sort the first vector, with ties broken by the others."""
    keys = [sort_keys(as_vector(x)) for x in dots.values]
    falling = np.resize(False if decreasing is None else cells_as(decreasing, "logical"), len(keys))
    return integer(
        _ordering([-key if falls else key for key, falls in zip(keys, falling)], na_last) + 1 if keys else []
    )


@r_function
def sort(x: RVector, decreasing: bool = False, na_last: RVector = _NA, method: str = "auto") -> RVector:
    """The values in order, without the missing ones unless `na_last` places them."""
    keys = sort_keys(x)
    return rearranged(x, _ordering([-keys if decreasing else keys], na_last))


@r_function
def is_unsorted(x: RVector, na_rm: bool = False, strictly: bool = False) -> RVector:
    """Whether some value is below the one before it."""
    keys = sort_keys(x)
    present = keys[~np.isnan(keys)]
    falls = (np.less_equal if strictly else np.less)(present[1:], present[:-1])
    return logical(falls.any(), len(keys) > max(1, len(present)) and not na_rm)


@r_function
def rev(x: RVector) -> RVector:
    """The elements, last first."""
    return rearranged(x, np.arange(len(x))[::-1])


@r_function
def rank(x: RVector, na_last: RVector = _TRUE, ties_method: str = "average") -> RVector:
    """Each value's place in the sorted vector. Ties get the mean of their places, or as `ties_method` says."""
    method = choose(ties_method, ("average", "first", "last", "max", "min"), "ties.method")
    backwards = slice(None, None, -1 if method == "last" else 1)
    ranks = (
        pd.Series(sort_keys(x)[backwards]).rank(method=method.replace("last", "first")).to_numpy(copy=True)[backwards]
    )
    missing, last = x.missing(), na_last.item()
    if last not in (None, "keep"):
        ranks += 0 if last else missing.sum()
        ranks[missing] = np.arange(1, missing.sum() + 1) + ((~missing).sum() if last else 0)
    ranked = RVector(ranks.copy(), "double" if method == "average" else "integer", names=x.names)
    return ranked.take(np.flatnonzero(~missing)) if last is None else ranked


def _places(x: RVector, positions: Integers) -> RVector:
    return integer(positions + 1, names=None if x.names is None else x.names[positions])


@r_function
def which(x: RVector, arr_ind: bool = False, useNames: bool = True) -> RVector:
    """The positions of the true elements, or with `arr_ind` their rows and columns."""
    if x.kind != "logical":
        raise DataError("argument to 'which' is not logical")
    positions = np.flatnonzero(x.array == 1)
    if not (arr_ind and x.dim):
        return _places(x if useNames else x.bare(), positions)
    indexes = np.column_stack(np.unravel_index(positions, x.dim, order="F"))
    rows = x.dimnames and x.dimnames[0]
    titles = ["row", "col"] if x.is_matrix else [f"dim{at + 1}" for at in range(len(x.dim))]
    names = None if rows is None else objects(rows)[indexes[:, 0]], x.titles if x.titles and any(x.titles) else titles
    return shaped(indexes + 1, dimnames=names if useNames else None)


def _first_largest(x: RVector, cells: Floats) -> RVector:
    if np.isnan(cells).all():
        return integer([])
    return _places(x, np.array([np.argmax(cells == np.nanmax(cells))]))


@r_function
def which_max(x: RVector) -> RVector:
    """The position of the first largest value."""
    return _first_largest(x, cells_as(x, "double"))


@r_function
def which_min(x: RVector) -> RVector:
    """The position of the first smallest value."""
    return _first_largest(x, -cells_as(x, "double"))


@r_function
def findInterval(
    x: RVector, vec: RVector, rightmost_closed: bool = False, all_inside: bool = False, left_open: bool = False
) -> RVector:
    """For each value, how many of the sorted `vec` are not above it."""
    values, edges = cells_as(x, "double"), cells_as(vec, "double")
    if np.isnan(edges).any() or (edges[1:] < edges[:-1]).any():
        raise ArgumentError("'vec' must be sorted non-decreasingly and not contain NAs")
    found = np.searchsorted(edges, values, side="left" if left_open else "right")
    if rightmost_closed and len(edges):
        found[values == edges[0 if left_open else -1]] = 1 if left_open else len(edges) - 1
    return integer(np.where(np.isnan(values), np.nan, found.clip(1, len(edges) - 1) if all_inside else found))
