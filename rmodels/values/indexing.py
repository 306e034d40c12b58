"""R's `[`, `[[` and `$`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rmodels.errors import ArgumentError, DataError, suggestion
from rmodels.numerics import Integers
from rmodels.printing.containers import AnovaTable
from rmodels.printing.render import made_unique
from rmodels.values import arithmetic, conversion, flattening
from rmodels.values.rvector import RVector, Whole, frame_of, objects, picked

EMPTY = slice(None)
"""An index that is left out, as in `m[1, ]`."""
_FARTHEST = 2.0**52


def as_index(given: object) -> RVector | None:
    """An index as an R value, or None if it is left out. A slice is R's `a:b`."""
    if not isinstance(given, slice):
        return conversion.as_vector(given)
    if given.start is None and given.stop is None and given.step is None:
        return None
    if given.start is None or given.stop is None or given.step is not None:
        raise ArgumentError("in at(), a:b needs both ends and no step; use seq()")
    return arithmetic.span(given.start, given.stop)


def positions(index: RVector | None, size: int, names: Sequence[str] | np.ndarray | None = None) -> Integers:
    """The positions from 0 that an index picks. They may pass the end, and are -1 for NA or an unknown name."""
    if index is None:
        return np.arange(size)
    cells = index.held
    if index.is_list:
        raise DataError("invalid subscript type 'list'")
    if index.kind == "character":
        if len(cells) == 1 and cells[0] and isinstance(names, np.ndarray):  # too few to pay for a dict
            return np.append((names == cells[0]).nonzero()[0], -1)[:1]
        known = {} if names is None else {name: at for at, name in reversed(list(enumerate(names))) if name}
        return np.array([known.get(name, -1) for name in cells], dtype=np.intp)
    if index.kind == "logical":
        cells = np.resize(cells, size) if 0 < len(cells) < size else cells
        chosen = cells.nonzero()[0]
        chosen[np.isnan(cells[chosen])] = -1
        return chosen
    if len(cells) == 1 and 1 <= (number := abs(cells.item())) <= size:  # one element, or all but one
        place = int(number) - 1
        return np.array([place]) if cells.item() > 0 else np.delete(np.arange(size), place)
    if np.count_nonzero((cells >= 1) & (cells < _FARTHEST)) == len(cells):
        return cells.astype(np.intp) - 1
    cells = np.where(np.isinf(cells), np.nan, np.trunc(cells))
    cells = cells[cells != 0]
    if not (cells < 0).any():
        return np.fmax(np.minimum(cells, _FARTHEST), 0).astype(np.intp) - 1
    if not (cells < 0).all():
        raise DataError("can't mix positive and negative subscripts")
    kept = np.ones(size, bool)
    kept[(-cells[cells >= -size]).astype(np.intp) - 1] = False
    return np.flatnonzero(kept)


def within(places: Integers, size: int) -> Integers:
    return np.where(places < size, places, -1)


def bounded(index: RVector | None, size: int, names: np.ndarray | None) -> Integers:
    """Positions along one dimension of an array, which cannot pass its end."""
    if index is not None and index.kind == "logical" and len(index) > size:
        raise DataError("(subscript) logical subscript too long")
    places = positions(index, size, names)
    if np.count_nonzero(places >= size) or (index is not None and index.kind == "character" and (places < 0).any()):
        raise DataError("subscript out of bounds")
    return places


def cell_positions(x: RVector, index: RVector | None) -> Integers:
    """Positions in a vector, where a matrix may give one cell of an array in each of its rows."""
    if index is None or not (x.dim and index.is_matrix and index.ncol == len(x.dim) and index.kind != "logical"):
        return positions(index, len(x), x.names)
    grid = index.grid
    if index.kind != "character":
        if (grid < 0).any():
            raise DataError("negative values are not allowed in a matrix subscript")
        grid = grid[(grid != 0).all(axis=1)]
    axes = zip(grid.T, x.dim, x.dimnames or [None] * len(x.dim))
    places = np.array([bounded(RVector(cells, index.kind), size, names) for cells, size, names in axes])
    return np.where((places < 0).any(axis=0), -1, np.ravel_multi_index(tuple(places), x.dim, "clip", "F"))


def block_positions(x: RVector, indexes: Sequence[RVector | None]) -> tuple[list[Integers], Integers]:
    """The positions along each dimension of an array, and those of the cells where they cross."""
    if len(indexes) != len(x.dim or ()):
        raise DataError("incorrect number of dimensions")
    axes = list(map(bounded, indexes, x.dim or (), x.dimnames or [None] * len(indexes)))
    cells, stride = axes[0], 1
    for places, size in zip(axes[1:], x.dim or ()):
        stride *= size
        cells = np.add.outer(places * stride, cells)
    for axis, places in enumerate(reversed(axes)):
        if np.count_nonzero(missing := places < 0):
            np.moveaxis(cells, axis, 0)[missing] = -1
    return axes, cells.ravel()


def single_position(x: RVector, key: object) -> int | None:
    """The position of a cell that plain numbers pick within bounds. Loops are full of these."""
    if type(key) is not tuple:
        return _plain_position(key, len(x.held))
    if len(key) == 2 and x.dim and len(x.dim) == 2:
        row, column = map(_plain_position, key, x.dim)
        if row is not None and column is not None:
            return row + column * x.dim[0]
    return None


def _plain_position(key: object, size: int) -> int | None:
    if type(key) is Whole or type(key) is int:
        return int(key) - 1 if 1 <= key <= size else None
    number = None if getattr(key, "kind", "") == "logical" else arithmetic.plain_number(key)
    return int(number) - 1 if number is not None and 1 <= number <= size else None


def single_cell(x: RVector, key: object) -> RVector | None:
    """What `subset` gives where plain numbers pick one cell, found quickly. None leaves the case to `subset`."""
    if x.classes or (place := single_position(x, key)) is None:
        return None
    if x.dimnames is not None and (type(key) is not tuple or any(each is None for each in x.dimnames)):
        return None
    cell = RVector(x.held[place : place + 1].copy(), x.kind)
    if x.names is not None and type(key) is not tuple:
        cell.names = x.names[place : place + 1].copy()
    return cell


def subset(x: RVector, given: Sequence[object], drop: bool | None = None) -> Any:
    """R's `x[...]`."""
    indexes = [as_index(each) for each in given]
    if x.kind == "NULL":
        return None
    if x.is_frame:
        return _of_frame(x, indexes, drop)
    if len(indexes) > 1:
        return _of_array(x, indexes, drop is not False)
    if indexes[0] is None:
        return x.copy()
    taken = x.take(within(cell_positions(x, indexes[0]), len(x)))
    if x.dim and len(x.dim) == 1 and (len(taken) > 1 or drop is False):
        return taken.replace(dim=[len(taken)], titles=x.titles, classes=x.classes)
    if drop and x.levels is not None:
        used, codes = np.unique(np.append(-1, taken.codes), return_inverse=True)
        return taken.replace(np.where(codes, codes, np.nan)[1:], levels=[x.levels[at] for at in used[1:]])
    return taken


def _of_array(x: RVector, indexes: Sequence[RVector | None], drop: bool) -> RVector:
    axes, cells = block_positions(x, indexes)
    taken = x.take(cells)
    names = [each if each is None else picked(each, at) for each, at in zip(x.dimnames or [None] * len(axes), axes)]
    kept = [axis for axis, places in enumerate(axes) if len(places) != 1 or not drop]
    if len(kept) < 2:
        candidates = [names[axis] for axis in kept] or [each for each in names if each is not None]
        return taken.replace(names=candidates[0] if len(candidates) == 1 and len(taken) else None)
    return taken.replace(
        dim=[len(axes[axis]) for axis in kept],
        dimnames=[names[axis] for axis in kept],
        titles=x.titles and [x.titles[axis] for axis in kept],
        classes=x.classes if "table" in x.classes else taken.classes,
    )


def take_rows(x: RVector, rows: Integers) -> RVector:
    """Rows of a data frame or a matrix, or elements of a vector, by position from 0. -1 gives NA."""
    if x.dim is None and not x.classes:
        return x.take(rows)
    if x.is_matrix:
        return _of_array(x, [RVector(np.where(rows < 0, np.nan, rows + 1), "integer"), None], False)
    if not x.is_frame:
        return x.take(rows)
    if "tbl_df" in x.classes:
        return x.with_new_elements((take_rows(column, rows) for column in x.held), row_names=None)
    labels = picked(x.row_names, rows) if x.row_names is not None else rows + 1
    names = made_unique([str(label or "NA") for label in labels.tolist()])
    return x.with_new_elements((take_rows(column, rows) for column in x.held), row_names=names)


def row_positions(x: RVector, index: RVector | None) -> Integers:
    by_name = index is not None and index.kind == "character"
    return positions(index, x.nrow, x.row_labels() if by_name else None)


def _of_frame(x: RVector, indexes: Sequence[RVector | None], drop: bool | None) -> Any:
    if len(indexes) > 2:
        raise DataError("incorrect number of dimensions")
    if len(indexes) == 1 and indexes[0] is not None and indexes[0].is_matrix:
        return subset(flattening.frame_matrix(x), indexes)
    columns = within(positions(indexes[-1], len(x), x.names), len(x))
    names = objects(() if x.names is None else x.names)
    if (columns < 0).any():
        asked = (
            str(indexes[-1].held[columns < 0][0]) if indexes[-1] is not None and indexes[-1].kind == "character" else ""
        )
        raise DataError(f"undefined columns selected{asked and f': no column {asked!r}{suggestion(asked, names)}'}")
    rows = None if len(indexes) == 1 or indexes[0] is None else within(row_positions(x, indexes[0]), x.nrow)
    if "tbl_df" in x.classes and not drop:  # a tibble stays one
        part = x.replace(x.held[columns], names=names[columns])
        return part if rows is None else take_rows(part, rows)
    if len(indexes) == 2 and len(columns) == 1 and drop is not False:
        column = x.held[columns[0]]
        return column.copy() if rows is None else take_rows(column, rows)
    part = frame_of([], made_unique(list(names[columns])), x.row_names if len(columns) else x.row_labels())
    part.held = x.held[columns]  # shared only until the next line
    part = part.copy() if rows is None else take_rows(part, rows)
    if isinstance(x.origin, AnovaTable) and (rows is None or (rows >= 0).all()):
        part.origin = x.origin.iloc[EMPTY if rows is None else rows, columns]
    return part.replace(classes=None, row_names=None) if drop and len(indexes) == 2 and part.nrow == 1 else part


def one_position(index: RVector | None, size: int, names: np.ndarray | None) -> int:
    if index is not None and index.kind == "logical":
        index = RVector(index.array, "integer")
    places = positions(index, size, names)
    if index is None or len(index) != 1 or len(places) != 1:
        many = "more" if len(places) > 1 else "less"
        raise DataError(f"attempt to select {many} than one element; at(x)[[i]] is R's x[[i]], so use c() for several")
    return int(places[0])


def element(x: RVector, given: Sequence[object]) -> Any:
    """R's `x[[...]]`. An element of a list is the list's own, so that assigning into it changes the list."""
    indexes = [as_index(each) for each in given]
    if x.kind == "NULL":
        return None
    if len(indexes) == 2 and x.is_frame:
        return element(element(x, given[1:]), [one_position(indexes[0], x.nrow, x.row_labels()) + 1])
    if len(indexes) > 1:
        if len(indexes) != len(x.dim or ()):
            raise DataError("incorrect number of subscripts; at(x)[[i]] is R's x[[i]], so use c() for several")
        return element(
            _of_array(x, indexes, True),
            [one_position(None, 0, None)] if any(i is None or len(i) != 1 for i in indexes) else [1],
        )
    index = indexes[0]
    if x.is_list and index is not None and len(index) > 1:
        return element(element(x, [index.take(np.arange(1))]), [index.take(np.arange(1, len(index)))])
    place = one_position(index, len(x), x.names)
    if place >= len(x) or (place < 0 and not x.is_list and index is not None and index.kind == "character"):
        raise DataError("subscript out of bounds")
    if x.is_list:
        return None if place < 0 else _own(x, place)
    return x.take(np.array([place])).replace(names=None)


def _own(x: RVector, place: int) -> Any:
    if x.is_frame:
        x.held[place].is_column = True
    if isinstance(x.held[place], RVector) and x.origin is not None:
        x.held[place].owner = x
    return x.held[place]


def field(x: RVector, name: str) -> Any:
    """R's `x$name`, which a unique prefix also finds."""
    names = [] if x.names is None else x.names.tolist()
    found = (
        [names.index(name)] if name in names else [at for at, each in enumerate(names) if (each or "").startswith(name)]
    )
    return _own(x, found[0]) if len(found) == 1 and (name in names or "tbl_df" not in x.classes) else None


def check_key(key: object) -> None:
    """Python's `[]` takes names and truth values, which mean the same in both languages."""
    for part in key if isinstance(key, tuple) else (key,):
        index = (
            None
            if isinstance(part, slice) and part == EMPTY
            else part
            if isinstance(part, slice)
            else conversion.as_r(part)
        )
        if index is not None and getattr(index, "kind", "") not in ("character", "logical"):
            raise ArgumentError(
                "positions in [] could count from 0 or from 1: write at(x)[i] to count from 1 as R does"
            )


def by_name(x: RVector, key: object) -> Any:
    """Python's `x[key]`."""
    if type(key) is str and x.is_list:
        return field(x, key)
    check_key(key)
    return subset(x, key if isinstance(key, tuple) else [key])
