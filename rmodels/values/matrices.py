"""R's functions that make and rearrange matrices and arrays."""

import math
from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from rmodels.core.limits import check_size, longest_vector
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.numerics.sums import accurate_mean, accurate_sum
from rmodels.printing.numbers import UNDEFINED
from rmodels.values.calling import r_function, register
from rmodels.values.coercion import cells_as, common_kind, numbers_of, texts_of
from rmodels.values.conversion import as_vector, flat_columns
from rmodels.values.flattening import frame_matrix, side_by_side
from rmodels.values.lists import factored, without_class
from rmodels.values.rvector import NUMBER_KINDS, RVector, double, integer, logical, picked, shaped


class Axes(TypedDict):
    dim: Sequence[int]
    dimnames: Sequence[np.ndarray | None]
    titles: Sequence[str] | None


def axis_names(x: RVector, axis: int) -> np.ndarray | None:
    """The names along one dimension. A plain vector has only its own."""
    if x.dim is None:
        return x.names if axis == 0 else None
    return x.dimnames[axis] if x.dimnames else None


def axes_of(*parts: tuple[RVector, Sequence[int]]) -> Axes:
    """The sizes, names and titles of some dimensions of some arrays, one after another."""
    pairs = [(x, axis) for x, axes in parts for axis in axes]
    return {
        "dim": [x.dim[axis] if x.dim else len(x) for x, axis in pairs],
        "dimnames": [axis_names(x, axis) for x, axis in pairs],
        "titles": [x.titles[axis] if x.titles else "" for x, axis in pairs]
        if any(x.titles for x, _ in pairs)
        else None,
    }


def margins(x: RVector, margin: RVector) -> list[int]:
    """Dimensions that are given by number or by title, as positions from 0."""
    every = list(range(len(x.dim or (1,))))
    if margin.kind == "character":
        if not set(margin.array) <= set(x.titles or ()):
            raise ArgumentError("not all elements of 'MARGIN' are names of dimensions")
        return [(x.titles or ()).index(title) for title in margin.array]
    numbers = margin.array.tolist()
    if not all(abs(number) - 1 in every for number in numbers):
        raise ArgumentError("'MARGIN' does not match dim(X)")
    if numbers and numbers[0] < 0:
        return [axis for axis in every if -axis - 1 not in numbers]
    return [int(number) - 1 for number in numbers]


def check_cells(dim: Sequence[int], where: str) -> None:
    check_size(f"the number of cells in {where}()", math.prod(dim), longest_vector.get())


def _filled(data: RVector | None, dim: Sequence[int], where: str) -> RVector:
    check_cells(dim, where)
    data, size = logical(np.nan) if data is None else without_class(data), math.prod(dim)
    cells = data.array if len(data) else picked(data.array, np.array([-1]))
    return RVector(cells if len(cells) == size else np.resize(cells, size), data.kind, dim=dim)


def _with_dimnames(x: RVector, dimnames: RVector | None) -> RVector:
    if dimnames is None or x.dim is None:
        return x
    if not dimnames.is_list:
        raise ArgumentError("'dimnames' must be a list")
    if len(dimnames) > len(x.dim):
        raise ArgumentError(f"length of 'dimnames' [{len(dimnames)}] must match that of 'dims' [{len(x.dim)}]")
    spare = len(x.dim) - len(dimnames)
    names = [None if each is None else texts_of(as_vector(each)) for each in dimnames.array] + [None] * spare
    for number, (each, size) in enumerate(zip(names, x.dim), 1):
        if each is not None and len(each) not in (0, size):
            raise ArgumentError(f"length of 'dimnames' [{number}] not equal to array extent")
    return x.replace(dimnames=names, titles=None if dimnames.names is None else [*dimnames.names, *[""] * spare])


@r_function
def matrix(
    data: RVector | None = None,
    nrow: int | None = None,
    ncol: int | None = None,
    byrow: bool = False,
    dimnames: RVector | None = None,
) -> RVector:
    """A matrix that is filled with `data`, column by column unless `byrow`."""
    count = 1 if data is None else len(data)
    for name, size in (("nrow", nrow), ("ncol", ncol)):
        if size is not None and size < 0:
            raise ArgumentError(f"invalid '{name}' value (< 0)")
    if nrow is None:
        ncol = 1 if ncol is None else ncol
        nrow = -(-count // max(ncol, 1))
    elif ncol is None:
        ncol = -(-count // max(nrow, 1))
    if count > 1 and count != nrow * ncol:
        _warn_of_misfit(count, nrow, ncol)
    made = t(_filled(data, (ncol, nrow), "matrix")) if byrow else _filled(data, (nrow, ncol), "matrix")
    return _with_dimnames(made, dimnames)


def _warn_of_misfit(count: int, rows: int, columns: int) -> None:
    if not rows * columns:
        return warn("non-empty data for zero-extent matrix")
    if rows * columns % count == 0:
        return None
    for size, word in ((rows, "rows"), (columns, "columns")):
        if max(size, count) % min(size, count):
            return warn(f"data length [{count}] is not a sub-multiple or multiple of the number of {word} [{size}]")
    return warn(f"data length differs from size of matrix: [{count} != {rows} x {columns}]")


@r_function
def array(data: RVector | None = None, dim: RVector | None = None, dimnames: RVector | None = None) -> RVector:
    """An array of any number of dimensions, of which the first varies fastest."""
    sizes = np.array([1 if data is None else len(data)]) if dim is None else numbers_of(dim, "array")
    if not len(sizes) or not (sizes >= 0).all():
        raise ArgumentError("negative length vectors are not allowed" if len(sizes) else "'dim' cannot be of length 0")
    return _with_dimnames(_filled(data, [int(size) for size in sizes], "array"), dimnames)


@r_function
def aperm(a: RVector, perm: RVector | None = None) -> RVector:
    """An array with its dimensions in another order, which by default is the reverse."""
    if a.dim is None:
        raise ArgumentError("invalid first argument, must be an array")
    order = list(range(len(a.dim)))[::-1] if perm is None else margins(a, perm)
    if sorted(order) != list(range(len(a.dim))):
        raise ArgumentError("invalid 'perm' argument")
    return a.replace(a.grid.transpose(order).ravel("F"), **axes_of((a, order)))


@r_function
def t(x: RVector) -> RVector:
    """The transpose. A vector counts as one column."""
    x = as_matrix(x) if x.is_frame else x
    if x.dim is None or len(x.dim) == 1:
        return x.replace(dim=(1, len(x)), names=None, dimnames=(None, x.names), titles=x.titles and ("", *x.titles))
    if not x.is_matrix:
        raise DataError("argument is not a matrix")
    return x.replace(x.grid.T.ravel("F"), **axes_of((x, (1, 0))))


@r_function
def drop(x: RVector) -> RVector:
    """An array without its dimensions of size one."""
    if x.dim is None or 1 not in x.dim:
        return x
    kept = [axis for axis, size in enumerate(x.dim) if size != 1]
    if len(kept) > 1:
        return x.replace(**axes_of((x, kept)))
    names = [each for axis in kept or range(len(x.dim)) if (each := axis_names(x, axis)) is not None]
    return x.bare().replace(names=names[0] if len(names) == 1 else None)


@r_function
def as_matrix(x: RVector) -> RVector:
    """A data frame as a matrix, which holds text unless all columns are numbers; or a vector as one column."""
    if x.is_frame:
        return frame_matrix(x)
    if x.is_matrix:
        return x
    names = x.names
    return without_class(x).replace(dim=(len(x), 1), dimnames=(names, None))


@r_function
def data_matrix(frame: RVector) -> RVector:
    """A data frame as a matrix of numbers, with codes for factors and text."""
    if not frame.is_frame:
        return as_matrix(frame)
    columns = [(name, factored(x) if x.kind == "character" else x) for name, x in flat_columns(frame)]
    return side_by_side(frame, [(name, integer(x.array) if x.kind == "logical" else x) for name, x in columns])


@r_function
def embed(x: RVector, dimension: int = 1) -> RVector:
    """A series beside its lags: each row has a value and then the `dimension` - 1 before it."""
    if x.is_list or not 1 <= dimension <= x.nrow:
        raise ArgumentError("'x' is not a vector or matrix" if x.is_list else "wrong embedding dimension")
    check_cells((len(x), dimension), "embed")
    grid = x.array.reshape(x.nrow, -1, order="F")
    return shaped(np.hstack([grid[dimension - 1 - lag : x.nrow - lag] for lag in range(dimension)]), x.kind)


def _positions(x: RVector) -> np.ndarray:
    if not (x.is_matrix or x.is_frame):
        raise DataError("a matrix-like object is required as argument to 'row'/'col'")
    return np.indices((x.nrow, x.ncol)) + 1


@r_function
def row(x: RVector) -> RVector:
    """The number of each cell's row."""
    return shaped(_positions(x)[0])


@r_function
def col(x: RVector) -> RVector:
    """The number of each cell's column."""
    return shaped(_positions(x)[1])


@r_function
def lower_tri(x: RVector, diag: bool = False) -> RVector:
    """Whether each cell is below the diagonal, or with `diag` on it."""
    return shaped(np.tri(x.nrow, x.ncol, diag - 1, dtype=bool))


@r_function
def upper_tri(x: RVector, diag: bool = False) -> RVector:
    """Whether each cell is above the diagonal, or with `diag` on it."""
    return shaped(~np.tri(x.nrow, x.ncol, -diag, dtype=bool))


@r_function
def diag(x: RVector | None = None, nrow: int | None = None, ncol: int | None = None, names: bool = True) -> RVector:
    """A matrix's diagonal, a vector as a diagonal matrix, or for a number the identity."""
    x = double(1) if x is None else as_matrix(x) if x.is_frame else x
    if x.is_matrix:
        if nrow is not None or ncol is not None:
            raise ArgumentError("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        cells = x.grid.diagonal().copy()
        rows, columns = (None if each is None else list(each[: len(cells)]) for each in x.dimnames or (None, None))
        return RVector(cells, x.kind, names=rows if names and rows == columns else None)
    values = numbers_of(x, "diag")
    if len(x) == 1 and nrow is None and ncol is None:
        if not 0 <= values[0] < np.inf:
            raise ArgumentError(
                "invalid 'nrow' value (< 0)" if values[0] < 0 else "invalid 'nrow' value (too large or NA)"
            )
        return diag(1, nrow=int(values[0]))
    size = len(x) if nrow is None else nrow
    check_cells(dim := (size, size if ncol is None else ncol), "diag")
    grid = np.zeros(dim, order="F")
    np.fill_diagonal(grid, values)
    return shaped(grid, x.kind)


@r_function
def set_diag(x: RVector, value: RVector) -> RVector:
    """A matrix with another diagonal (R's `diag<-`)."""
    if not x.is_matrix:
        raise DataError("only matrix diagonals can be replaced")
    if len(value) not in (1, min(x.nrow, x.ncol)):
        raise DataError("replacement diagonal has wrong length")
    kind = common_kind((x, value))
    grid = cells_as(x, kind).reshape(x.nrow, x.ncol, order="F").copy("F")
    np.fill_diagonal(grid, cells_as(value, kind))
    return x.replace(grid.ravel("F"), kind)


def _register_totals(name: str) -> None:
    def totals(x: RVector, na_rm: bool = False, dims: int = 1) -> RVector:
        x = as_matrix(x) if x.is_frame else x
        if x.dim is None or len(x.dim) < 2:
            raise DataError("'x' must be an array of at least two dimensions")
        if x.kind not in NUMBER_KINDS:
            raise DataError("'x' must be numeric or complex")
        if not 1 <= dims < len(x.dim):
            raise ArgumentError("invalid 'dims'")
        grid = x.array.reshape(math.prod(x.dim[:dims]), math.prod(x.dim[dims:]), order="F")
        grid, kept = (grid.T, range(dims)) if name.startswith("row") else (grid, range(dims, len(x.dim)))
        if na_rm or not len(grid):
            present = ~np.isnan(grid)
            result, counts = accurate_sum(np.where(present, grid, 0)), present.sum(axis=0)
            result = result if name.endswith("Sums") else np.where(counts, result / counts, UNDEFINED)
        else:
            result = accurate_sum(grid) if name.endswith("Sums") else accurate_mean(grid)
        return double(result, **axes_of((x, kept))) if len(kept) > 1 else double(result, names=axis_names(x, kept[0]))

    totals.__doc__ = f"The {name[3:].lower()} of the {name[:3].replace('col', 'column')}s of a matrix or a data frame."
    register(name, totals)


for _name in ("rowSums", "colSums", "rowMeans", "colMeans"):
    _register_totals(_name)
