"""R's `[<-`, `[[<-` and `$<-`. These change a value in place, and leave it as it was if they fail."""

from collections.abc import Sequence

import numpy as np

from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.numerics import Integers
from rmodels.printing.render import made_unique
from rmodels.values import coercion, conversion, indexing
from rmodels.values.rvector import Kind, RVector, Whole, integer, logical, null, objects, r_list

_NOT_A_MULTIPLE = "number of items to replace is not a multiple of replacement length"


def check_changeable(x: object) -> RVector:
    if not isinstance(x, RVector) or x.is_constant:
        raise ArgumentError("only an R value of your own can be assigned into: write x = copy(x) first")
    if x.owner is not None:
        vars(x.owner).pop("origin", None)
    return x


def become(x: RVector, other: RVector) -> None:
    state = vars(other.copy())
    vars(x).clear()
    vars(x).update(state)


def writable(x: RVector, size: int, kind: Kind) -> np.ndarray:
    """The cells, grown to `size`, in a buffer that only `x` has. It doubles when it is full."""
    count = len(x.held)
    if size > count and x.is_column:
        raise DataError(f"replacement has {size} rows, data has {count}")
    if x.buffer is None or size > len(x.buffer) or kind != x.kind:
        check_size("the length of the vector", size, MAX_CELLS)
        cells = coercion.cells_as(x, kind)
        room = max(size, 2 * count) if size > count else count
        x.buffer = np.full(room, None if cells.dtype == object else np.nan)
        x.buffer[:count], x.kind = cells, kind
        vars(x).pop("origin", None)
    x.held = x.buffer[: max(size, count)]
    if size > count:
        if x.dim is not None:
            x.dim = x.dimnames = x.titles = None
            x.classes = tuple(name for name in x.classes if name != "table")
        if x.names is not None:
            x.names = np.append(x.names, objects([""] * (size - count)))
    return x.held


def _fitted_to(x: RVector, value: RVector) -> RVector:
    """What goes into a factor is its codes, and into dates their numbers."""
    if x.levels is not None:
        known = {level: at + 1.0 for at, level in enumerate(x.levels)}
        codes = np.array([known.get(text, np.nan) for text in coercion.texts_of(value)])
        if (np.isnan(codes) & ~value.missing()).any():
            warn("invalid factor level, NA generated")
        return RVector(codes, "integer")
    if x.is_time and (value.kind == "character" or value.is_time):
        return RVector(conversion.on_clock(conversion.as_value(value), coercion.times_of(x).clock).values, "double")
    return value


def _store(x: RVector, places: Integers, value: RVector, size: int = 0) -> None:
    if np.count_nonzero(places < 0):
        if len(value) > 1:
            raise DataError("NAs are not allowed in subscripted assignments")
        places = places[places >= 0]
    if len(places) and not len(value):
        raise DataError("replacement has length zero")
    value = _fitted_to(x, value)
    kind = coercion.common_kind((x, value))
    cells = coercion.cells_as(value, kind)
    cells = cells if len(cells) == len(places) else np.resize(cells, len(places))
    cells = r_list(cells).held if kind == "list" else cells
    writable(x, max(size, places.max(initial=-1) + 1), kind)[places] = cells


def _with_new_names(index: RVector | None, places: Integers, size: int) -> tuple[Integers, list[str]]:
    """Names that are not there yet get places past the end."""
    if index is None or index.kind != "character":
        return places, []
    new = {name: size + at for at, name in enumerate(dict.fromkeys(index.held[places < 0]))}
    return np.array([new.get(name, at) for name, at in zip(index.held, places)], dtype=np.intp), list(new)


def _remove(x: RVector, places: Integers) -> None:
    kept = np.setdiff1d(np.arange(len(x)), places)
    rows = x.row_labels() if x.is_frame and not len(kept) else x.row_names
    become(x, x.replace(x.held[kept], names=None if x.names is None else x.names[kept], dim=None, row_names=rows))


def assign(x: RVector, given: Sequence[object], new: object) -> None:
    """R's `x[...] <- new`."""
    indexes, value = [indexing.as_index(each) for each in given], conversion.as_r(new)
    value = null() if value is None else value if isinstance(value, RVector) else r_list([value])
    if x.is_frame:
        return _into_frame(x, indexes, value)
    if len(indexes) > 1:
        if len(indexes) != len(x.dim or ()):
            raise DataError(f"incorrect number of subscripts{' on matrix' * (len(indexes) == 2)}")
        places = indexing.block_positions(x, indexes)[1]
        if len(value) and len(places) % len(value):
            raise DataError(_NOT_A_MULTIPLE)
        return _store(x, places, value)
    index, count = indexes[0], len(x)
    places = indexing.cell_positions(x, index)
    if x.is_list and value.kind == "NULL":
        return _remove(x, places)
    places, names = _with_new_names(index, places, count)
    _store(x, places, value, len(index) if index is not None and index.kind == "logical" else 0)
    if len(value) and len(places) % len(value):
        warn(_NOT_A_MULTIPLE)
    if names:
        x.names = np.append(objects([""] * count) if x.names is None else x.names[:count], objects(names))


def assign_element(x: RVector, given: Sequence[object], new: object) -> None:
    """R's `x[[...]] <- new`."""
    value = conversion.as_r(new)
    value = None if isinstance(value, RVector) and value.kind == "NULL" else value
    fills_list = x.is_list and not x.classes and value is not None and len(given) == 1  # as loops often do
    if fills_list and type(number := given[0]) is Whole and 1 <= number <= len(x) + 1:
        writable(x, number, "list")[number - 1] = r_list([value]).held[0]
        return None
    if len(given) == 1:
        index = indexing.as_index(given[0])
        place = indexing.one_position(index, len(x), x.names)
        given = [index if place < 0 else place + 1]
    if x.is_frame and len(given) == 2:
        return assign(x, given, value)
    if x.is_list or x.kind == "NULL" or not isinstance(value, RVector | None) or getattr(value, "is_list", False):
        return assign(x, given, None if value is None else r_list([value]))
    if value is not None and len(value) > 1:
        raise DataError("more elements supplied than there are to replace")
    assign(x, given, value)


def assign_by_name(x: RVector, key: object, value: object) -> None:
    """Python's `x[key] = value`."""
    check_changeable(x)
    if type(key) is str and (x.is_list or x.kind == "NULL"):
        return assign_element(x, [key], value)
    indexing.check_key(key)
    assign(x, key if isinstance(key, tuple) else [key], value)


def _as_column(value: RVector, rows: int) -> RVector:
    count = value.nrow
    if count != rows and (not count or count > rows or rows % count):
        raise DataError(f"replacement has {count} row{'s' * (count != 1)}, data has {rows}")
    if count != rows:
        value = indexing.take_rows(value, np.resize(np.arange(count), rows))
    return value if value.is_frame or value.dim else value.replace(names=None)


def _shares(value: RVector, rows: int, count: int) -> list[RVector]:
    """What each of some columns gets: an element of a list, or the next cells of a vector."""
    if value.is_list:
        if len(value) > count:
            warn(f"provided {len(value)} variables to replace {count} variables")
        return [conversion.as_vector(each) for each in np.resize(value.held, count)]
    cells = rows * count
    if cells and (not len(value) or cells % len(value)):
        raise DataError(f"replacement has {len(value)} {'rows, data has' if count == 1 else 'items, need'} {cells}")
    return [value.take(places) for places in np.resize(np.arange(len(value)), (count, rows))]


def _into_frame(x: RVector, indexes: Sequence[RVector | None], value: RVector) -> None:
    if len(indexes) > 2:
        raise DataError("incorrect number of subscripts")
    if len(indexes) == 1 and indexes[0] is not None and indexes[0].is_matrix:
        return _into_cells(x, indexes[0], value)
    by_row = indexes[0] if len(indexes) == 2 else None
    columns = indexing.positions(indexes[-1], len(x), x.names)
    if value.kind == "NULL" and by_row is None:
        return _remove(x, columns)
    columns, added = _with_new_names(indexes[-1], columns, len(x))
    rows, labels = _with_new_names(by_row, indexing.row_positions(x, by_row), x.nrow)
    if (columns < 0).any() or (rows < 0).any():
        raise DataError("missing values are not allowed in subscripted assignments of data frames")
    width, height = max(len(x), columns.max(initial=-1) + 1), max(x.nrow, rows.max(initial=-1) + 1)
    if len(set(columns[columns >= len(x)])) < width - len(x):
        raise DataError("new columns would leave holes after existing columns")
    held = list(x.held)
    if height > x.nrow:
        held = [indexing.take_rows(each, indexing.within(np.arange(height), x.nrow)) for each in held]
    held += [logical(np.full(height, np.nan)) for _ in range(width - len(x))]
    shares = (
        [_as_column(share, len(rows)) for share in _shares(value, len(rows), len(columns))]
        if len(rows) or by_row is None
        else []
    )
    for at, share in zip(columns, shares):
        if by_row is None:
            held[at] = share
        else:
            if at >= len(x):
                held[at] = share.take(np.full(height, -1)).replace(names=None)
            index = integer(rows + 1)
            assign(held[at], [index, indexing.EMPTY] if held[at].is_matrix else [index], share)
    if height > x.nrow and (labels or x.row_names is not None):
        x.row_names = objects(made_unique([*x.row_labels(), *(labels or map(str, range(x.nrow + 1, height + 1)))]))
    x.names = objects(
        [*(() if x.names is None else x.names), *(added or (f"V{at + 1}" for at in range(len(x), width)))]
    )
    x.held = objects(held)
    for stale in ("origin", "buffer"):
        vars(x).pop(stale, None)


def _into_cells(x: RVector, index: RVector, value: RVector) -> None:
    """As in `d[is.na(d)] <- 0`."""
    chosen = indexing.cell_positions(RVector(np.empty(x.nrow * len(x)), "double", dim=(x.nrow, len(x))), index)
    chosen = chosen[chosen >= 0]
    if len(value) != 1 and len(value) != len(chosen):
        raise DataError("'value' is the wrong length")
    changed = x.replace()
    for at in np.unique(chosen // x.nrow):
        own = np.flatnonzero(chosen // x.nrow == at)
        assign(changed.held[at], [chosen[own] % x.nrow + 1], value.take(own % len(value)))
    become(x, changed)
