"""Totals and shares along the dimensions of a table. The work is done on R's values, which keep every label."""

from collections.abc import Callable, Mapping, Sequence
from typing import SupportsFloat, TypeAlias

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, public
from rmodels.core.types import MatrixLike, Selection
from rmodels.describing.counts import Counts, CrossTable, dimensions, packed, unpacked
from rmodels.describing.flat import FlatTable
from rmodels.describing.samples import numeric
from rmodels.errors import ArgumentError, DataError
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.numbers import undefined
from rmodels.printing.text import say
from rmodels.values.calling import r_function, register
from rmodels.values.coercion import numbers_of
from rmodels.values.conversion import as_r, as_vector, to_numpy, to_pandas
from rmodels.values.frames import lettered
from rmodels.values.matrices import as_matrix, axis_names
from rmodels.values.rvector import Kind, RVector, double, shaped

Statistic: TypeAlias = Callable[..., SupportsFloat]
Statistics: TypeAlias = "Statistic | Mapping[str, Statistics] | Sequence[Statistics]"


def _as_array(x: RVector, margin: RVector | None, name: str) -> tuple[RVector, list[int]]:
    x = as_matrix(x) if x.is_frame else x
    numbers_of(x, name)
    x = x if x.dim else x.replace(dim=(len(x),), dimnames=None if x.names is None else (x.names,), names=None)
    return x, dimensions(None if margin is None else margin.tolist(), x.titles or [None] * x.grid.ndim)


@r_function
def as_table_(x: RVector) -> RVector:
    """A vector, matrix or array as a table. Levels that have no names get letters."""
    if isinstance(x.origin, FlatTable):
        return as_vector(x.origin.unflattened())
    if x.is_list or x.is_factor:
        raise DataError("cannot coerce to a table")
    sizes, given = x.dim or (len(x),), x.dimnames or ((None,) * len(x.dim) if x.dim else (x.names,))
    names = [lettered(size) if own is None else own for size, own in zip(sizes, given)]
    return x.replace(dim=sizes, dimnames=names, names=None, classes=("table",))


@r_function
def margin_table_(x: RVector, margin: RVector | None = None) -> RVector:
    """The totals at each level of some dimensions."""
    x, kept = _as_array(x, margin, "margin.table")
    kind: Kind = "double" if x.kind == "double" else "integer"
    if not kept:
        return RVector(np.array([x.array.sum()]), kind)
    totals = np.moveaxis(x.grid, kept, range(len(kept))).sum(tuple(range(len(kept), x.grid.ndim)))
    names, titles = x.dimnames and [x.dimnames[at] for at in kept], x.titles and [x.titles[at] for at in kept]
    return shaped(totals, kind, dimnames=names, titles=titles, classes=x.classes)


@r_function
def prop_table_(x: RVector, margin: RVector | None = None) -> RVector:
    """Counts as shares of their total, or of the total at each level of some dimensions."""
    array, kept = _as_array(x, margin, "prop.table")
    grid = array.grid
    shares = undefined(grid / grid.sum(tuple(at for at in range(grid.ndim) if at not in kept), keepdims=True))
    if isinstance(x.origin, FlatTable):
        return as_vector(FlatTable(shares, *x.origin.axes))
    return (array if x.is_frame else x).replace(shares.ravel("F"), "double")


@has_effects
@r_function
def addmargins_(A: RVector, margin: RVector | None = None, FUN: object = None, quiet: bool = False) -> RVector:
    """The table with its totals, or with other summaries, as further levels."""
    if not A.dim or A.is_frame:
        raise DataError("'A' must be an array or table")
    A, chosen = _as_array(A, margin, "addmargins")
    grid, chosen = A.grid, chosen or list(range(A.grid.ndim))
    names = [[""] * size if (each := axis_names(A, at)) is None else list(each) for at, size in enumerate(grid.shape)]
    if FUN is not None and len(chosen) > 1 and not quiet:
        order = "".join(f"{step}: {A.titles[at] if A.titles else ''}\n" for step, at in enumerate(chosen, 1))
        say(f"Margins computed over dimensions\nin the following order:\n{order}")
    groups = [("Sum", None)] if FUN is None else _named(FUN)
    if len(groups) not in (1, len(chosen)):
        raise ArgumentError(f"length of FUN, {len(groups)}, does not match the length of the margins, {len(chosen)}")
    for at, (name, group) in zip(chosen, groups * len(chosen)):
        functions = _named(group) if isinstance(group, RVector) else [(name, group)]
        grid = np.concatenate([grid, *(_summarised(grid, at, function) for _, function in functions)], at)
        names[at] += [name for name, _ in functions]
    return shaped(grid, "double", dimnames=names, titles=A.titles, classes=A.classes)


def _named(functions: object) -> list[tuple[str, object]]:
    """A function or a list of them, each with the name of its margin."""
    pairs = functions.items() if isinstance(functions, RVector) and functions.is_list else [("", functions)]
    found = [(name or getattr(each, "__name__", "").rstrip("_"), each) for name, each in pairs]
    if not all(callable(each) or getattr(each, "is_list", False) for _, each in found):
        raise ArgumentError("'FUN' must be a function, or a list of functions")
    return found


def _summarised(grid: np.ndarray, axis: int, function: object) -> np.ndarray:
    if not callable(function):
        return grid.sum(axis, keepdims=True)
    return np.expand_dims(np.apply_along_axis(lambda cells: float(function(double(cells))), axis, grid), axis)


def _from_python(x: object) -> RVector:
    """Nested lists, and a plain DataFrame such as pandas' `crosstab`, count as matrices."""
    if isinstance(x, pd.DataFrame) and not isinstance(x, Matrix):
        return as_vector(Matrix(numeric(x).values, *x.axes))
    return as_vector(x if isinstance(x, pd.Series | pd.DataFrame | np.ndarray) else numeric(x).values)


def _for_pandas(x: RVector) -> Matrix | NamedVector | Array:
    is_counts = x.classes and not (x.array % 1).any()
    return to_pandas(x.replace(kind="integer") if is_counts else x)


@public
def margin_table(x: MatrixLike, margin: Selection | None = None) -> Matrix | NamedVector | Array | float:
    """The totals at each level of some of a table's dimensions (R's `margin.table`).

    Args:
        x: A `table`, or a matrix of counts.
        margin: The dimensions to keep, by name or by number from 1. With none, the result is the grand total.

    >>> margin_table(data("Titanic"), "Sex")
    Sex
      Male Female
      1731    470
    """
    totals = margin_table_(_from_python(x), as_r(margin))
    return _for_pandas(totals) if totals.dim else totals.item()


@has_effects
@public
def addmargins(
    A: MatrixLike, margin: Selection | None = None, FUN: "Statistics | None" = None, quiet: bool = False
) -> Matrix | NamedVector | Array:
    """A table with its totals as further levels (R's `addmargins`).

    Args:
        A: A `table`, or a matrix of counts.
        margin: The dimensions that gain a level, by name or by number from 1. By default all do.
        FUN: A function to use in place of the sum, or one for each margin. The keys of a dict name the new levels.
        quiet: Whether to leave out the note on the order in which `FUN` was applied.

    >>> addmargins(xtabs("~ am + vs", data("mtcars")))
         vs
    am     0  1 Sum
      0   12  7  19
      1    6  7  13
      Sum 18 14  32
    """
    return _for_pandas(addmargins_(_from_python(A), as_r(margin), as_r(FUN), quiet))


@public
def prop_table(x: MatrixLike, margin: Selection | None = None) -> Matrix | NamedVector | Array:
    """Counts as shares of their total, or of each row or column (R's `prop.table`).

    Args:
        x: A `table`, or a vector or matrix of counts.
        margin: The dimensions within which shares sum to one, by name or number: 1 is rows and 2 is columns.

    >>> prop_table(table(["a", "b", "b", "b"])).tolist()
    [0.25, 0.75]
    """
    shares = to_numpy(prop_table_(_from_python(x), as_r(margin)))
    if isinstance(x, Counts | CrossTable):
        return packed(shares, unpacked(x)[1])
    if isinstance(x, pd.DataFrame):
        return (FlatTable if isinstance(x, FlatTable) else Matrix)(shares, *x.axes)
    return NamedVector(shares, x.index) if isinstance(x, pd.Series) else shares.view(Array)


marginSums, proportions = margin_table, prop_table
register("marginSums", margin_table_)
register("proportions", prop_table_)
