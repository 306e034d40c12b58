"""R's values to and from Python's, pandas' and the model frame's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.boundary import COLUMNS, as_argument
from rmodels.core.pairing import DRAWN
from rmodels.errors import DataError
from rmodels.language.call import Call, Verbatim
from rmodels.language.formula import Formula
from rmodels.language.nodes import Apply, Chain, Name, Node, Unary
from rmodels.printing import containers, render
from rmodels.printing.containers import Array, Frame, Matrix, NamedList, NamedVector, Vector
from rmodels.printing.invisible import is_drawing
from rmodels.printing.pages import Pages
from rmodels.values.coercion import LARGEST_INTEGER, cells_as, common_kind, texts_of, times_of
from rmodels.values.inputs import Table, is_foreign, snapshot, to_value
from rmodels.values.kinds import Columns, Factor, Logical, Value
from rmodels.values.kinds import on_clock as on_clock
from rmodels.values.labels import RowLabels
from rmodels.values.rvector import (
    RVector,
    Whole,
    character,
    double,
    factor_of,
    frame_of,
    logical,
    null,
    objects,
    r_list,
)
from rmodels.values.times import SECONDS, Times

_CELLS = (bool, int, float, str, np.generic, date, timedelta, type(None), type(pd.NA))
_PLAIN = (Array, Frame, Matrix, NamedList, NamedVector, Vector)


class PandasTables:
    """pandas' contingency tables, and their way from and to an array. `describing.counts` fills this in."""

    kinds: tuple[type, ...]
    packed: Callable[[np.ndarray, Sequence[pd.Index]], object]
    unpacked: Callable[[Any], tuple[np.ndarray, list[pd.Index]]]


def as_r(x: Any) -> Any:
    """Anything as an R value. None, and what R has no vector for, such as a fit or a function, stay as they are."""
    kind = type(x)
    if kind is RVector or x is None:
        return x
    if kind is float or kind is int:  # as in R, a bare 1 is a double
        return RVector(np.array([x], dtype=float), "double")
    if kind is Whole:
        return RVector(np.array([x], dtype=float), "integer")
    if kind is str:
        return character(x)
    if kind is bool:
        return logical(x)
    value = _converted(x)
    if value is not x and hasattr(kind, "r_text") and kind not in _PLAIN:
        value.origin = x
    return value


def as_vector(x: object) -> RVector:
    """Like `as_r`, where nothing but a vector will do. None gives an empty one."""
    if type(x) is RVector:
        return x
    value = null() if x is None else as_r(x)
    if as_list := getattr(type(value), "as_list", None):  # a fit is a list in R
        return as_list(value)
    if isinstance(value, Formula | Call | Verbatim):
        return r_list(map(Verbatim, _parts(value.node)))
    if not isinstance(value, RVector):
        raise DataError(f"a vector is needed here, not a {'function' if callable(x) else type(x).__name__}")
    return value


def _parts(node: Node) -> list[Node]:
    """R code as the list that it is in R: the function or the operator, and then the arguments."""
    match node:
        case Apply(function, arguments):
            return [Name(function), *(argument for _, argument in arguments)]
        case Unary(symbol, operand):
            return [Name(symbol), operand]
        case Chain((left, right), (symbol,)):
            return [Name(symbol), left, right]
        case Chain(operands, symbols):
            return [Name(symbols[-1]), Chain(operands[:-1], symbols[:-1]), operands[-1]]
    return [node]


def _converted(x: Any) -> Any:
    if type(x) is Array and x.ndim == 1 and not vars(x):
        return _column(np.array(x))
    if isinstance(x, RVector) or is_drawing(x):
        return x
    if isinstance(x, Logical | Factor | Columns | Times):
        return from_value(x)
    if isinstance(x, Table):
        names = None if x.rows is None or isinstance(x.rows.index, pd.RangeIndex) else x.rows.names()
        return frame_of([_column(x.raw(name)) for name in x.names], x.names, names)
    if isinstance(x, pd.Series):
        return _from_series(x)
    if isinstance(x, pd.DataFrame):
        return _from_matrix(x) if isinstance(x, Matrix) else _from_frame(x)
    if isinstance(x, np.ndarray) and x.ndim > 1:
        cells = _column(np.asarray(x).flatten("F")).replace(dim=x.shape)
        return (
            cells.replace(dimnames=map(render.index_text, x.dimnames), titles=x.titles) if type(x) is Pages else cells
        )
    if isinstance(x, range):
        return _column(np.arange(x.start, x.stop, x.step))
    if isinstance(x, np.ndarray | np.generic):
        level = getattr(x, "conf_level", None)  # of a test's interval
        return _column(np.array(x, ndmin=1)).replace(attributes=level and {"conf.level": double(level)})
    if isinstance(x, pd.Index | pd.api.extensions.ExtensionArray):
        return _column(x.copy())
    if isinstance(x, Mapping):  # not x.values(), which is a field of what `eigen` gives
        return r_list((x[name] for name in x), names=map(str, x))
    if isinstance(x, list | tuple):
        return _from_sequence(x)
    if isinstance(x, float):
        name = getattr(x, "name", None)
        return double(x, names=name and [name])
    if isinstance(x, _CELLS):
        return _column(objects([x]))
    if is_foreign(x):
        columns = snapshot(x)
        return _from_frame(pd.DataFrame(columns)) if isinstance(columns, dict) else as_r(columns)
    return x


def _from_sequence(x: list[object] | tuple[object, ...]) -> RVector:
    """Single values make a vector, with None for NA. Anything else makes a list."""
    if all(type(cell) in (int, float) for cell in x):
        return double(x)  # type: ignore[arg-type]
    cells = [logical(np.nan) if cell is None else as_r(cell) for cell in x]
    if not all(isinstance(cell, RVector) and len(cell) == 1 and not cell.is_list for cell in cells):
        return r_list(x)
    if any(cell.classes for cell in cells):
        return _column(objects(to_pandas(cell).tolist()[0] for cell in cells))
    kind = common_kind(cells)
    return RVector(np.concatenate([cells_as(cell, kind) for cell in cells]), kind)


def _column(cells: Any) -> RVector:
    if isinstance(cells, RVector) or not hasattr(cells, "dtype"):
        return as_vector(cells)
    if type(cells) is pd.Series and cells.dtype == np.dtype(float):
        cells = cells.to_numpy()
    if type(cells) is np.ndarray and cells.dtype == float and cells.ndim == 1:
        return RVector(cells, "double")
    if cells.dtype == object and cells.ndim == 1:
        if any(isinstance(cell, list | tuple | dict | np.ndarray | RVector) for cell in objects(cells)[:1]):
            return r_list(cells)
        if len(cells) and pd.isna(cells).all():
            return logical(np.full(len(cells), np.nan))
    value = from_value(to_value(cells, "the value"))
    is_whole = cells.dtype.kind in "iu" or (cells.dtype == object and pd.api.types.infer_dtype(cells) == "integer")
    if is_whole and value.kind == "double" and not (np.abs(value.array) > LARGEST_INTEGER).any():
        value.kind = "integer"
    return value


def from_value(x: Value) -> RVector:
    """A variable of a model frame as an R value. Numbers are not copied."""
    if isinstance(x, np.ndarray):
        return RVector(x, "double")
    if isinstance(x, Logical):
        return RVector(x.values, "logical")
    if isinstance(x, Columns):
        return double(x.values, dim=x.values.shape, dimnames=(None, x.names))
    if isinstance(x, Factor):
        if x.is_text:
            return character(x.per_level(x.levels, None))
        return factor_of(x.codes, x.levels, x.ordered, attributes=x.contrast is not None and {"contrasts": x.contrast})
    if x.clock.is_difference:
        units = next(name for name, seconds in SECONDS.items() if seconds == x.clock.unit)
        return double(x.values, classes=("difftime",), attributes={"units": character(units)})
    if x.clock.kind == "Date":
        return double(x.values, classes=("Date",))
    return double(x.values, classes=("POSIXct", "POSIXt"), attributes={"tzone": character(str(x.clock.zone or ""))})


def _attributes(x: pd.Series | pd.DataFrame) -> dict[str, object]:
    return {name: as_r(value) for name, value in x._attributes.items()} if hasattr(type(x), "r_text") else {}


def _from_series(x: pd.Series) -> RVector:
    if isinstance(x, PandasTables.kinds):
        return _from_table(x)
    value = _column(render.series_values(x).copy())
    if isinstance(x, NamedVector):
        value.names = objects(x.row_names())
    elif not isinstance(x, containers.UnnamedRows) and render.shows_names(x):
        value.names = objects(render.index_text(x.index))
    return value.replace(attributes={**value.attributes, **own}) if (own := _attributes(x)) else value


def _from_table(x: Any) -> RVector:
    grid, axes = PandasTables.unpacked(x)
    names = [[None if name == "<NA>" else name for name in render.index_text(axis)] for axis in axes]
    titles = [str(axis.name or "") for axis in axes]
    return _column(grid.flatten("F")).replace(dim=grid.shape, dimnames=names, titles=titles, classes=("table",))


def _from_matrix(x: Matrix) -> RVector:
    if isinstance(x, PandasTables.kinds):
        return _from_table(x)
    rows = None if x._bracketed and render.is_numbering(x.index) else x.row_names()
    columns = None if render.has_numbered_columns(x) else render.index_text(x.columns)
    titles = None if x.columns.name is None else (str(x.index.name or ""), str(x.columns.name))
    cells = _column(x.to_numpy().flatten("F"))
    return cells.replace(dim=x.shape, dimnames=(rows, columns), titles=titles, attributes=_attributes(x))


def _from_frame(x: pd.DataFrame) -> RVector:
    numbering, names = render.numbering_of(x), Table(x).names
    x = snapshot(pd.DataFrame(x))  # a subclass is several times slower to take apart
    is_automatic = x.shape[1] and render.is_numbering(x.index) and x.index.equals(pd.RangeIndex(len(x)))
    rows = None if is_automatic and numbering is None else render.index_text(x.index, numbering)
    return frame_of([_column(column) for _, column in x.items()], names, rows)


def _by_name(columns: list[tuple[str, Any]]) -> dict[str, Any]:
    """No column is lost for having another's name, or none."""
    names = render.made_unique([name or f"V{at + 1}" for at, (name, _) in enumerate(columns)])
    return {name: column for name, (_, column) in zip(names, columns)}


def as_value(x: RVector, name: str = "x") -> Value:
    """An R value as a variable of a model frame. Numbers are not copied."""
    if x.is_frame:
        columns = flat_columns(x)
        matrix = Table(_by_name(columns)).matrix(name)
        return matrix.replace(names=None if x.names is None else tuple(label for label, _ in columns))
    if x.is_list or x.kind == "NULL":
        raise DataError(f"invalid type ({x.kind}) for variable '{name}'")
    if x.is_factor:
        levels = tuple("NA" if level is None else level for level in x.levels or ())
        contrast = x.attributes.get("contrasts")
        if isinstance(contrast, RVector):
            contrast = contrast.item() if contrast.kind == "character" else as_value(contrast)
        return Factor(codes=x.codes, levels=levels, ordered=x.is_ordered, contrast=contrast)
    if x.is_time:
        return times_of(x)
    if x.dim is not None and len(x.dim) > 1 and (x.kind != "logical" or x.ncol > 1):
        value = to_value(x.grid, name)
        names = x.dimnames and x.dimnames[1]
        return value if names is None else value.replace(names=tuple(names))  # type: ignore[union-attr]
    if x.kind == "character":
        codes, distinct = pd.factorize(x.array)
        return Factor.of_text(codes, list(distinct))
    return Logical(values=x.array) if x.kind == "logical" else x.array


def to_numpy(x: RVector) -> np.ndarray:
    """The cells in numpy's own types, and in their shape. Integers and truth values with NA stay doubles."""
    if x.is_frame:
        return to_pandas(x).to_numpy()
    cells = x.array
    if x.is_factor:
        cells = texts_of(x)
    elif x.is_time:
        cells = times_of(x).stamps().to_numpy()
    elif x.kind in ("logical", "integer") and not np.isnan(cells).any():
        cells = cells.astype(bool if x.kind == "logical" else np.int64)
    return cells.reshape(x.dim or -1, order="F")


def pandas_cells(x: RVector) -> Any:
    """The cells as a flat array of numpy or pandas, which keeps their type and their levels."""
    if x.is_factor:
        return pd.Categorical.from_codes(x.codes, labels(x.levels or ()), x.is_ordered)
    if x.is_time:
        return times_of(x).stamps().array
    if x.kind in ("logical", "integer") and np.isnan(x.array).any():
        return pd.array(x.array, dtype="boolean" if x.kind == "logical" else "Int64")
    return to_numpy(x).ravel("F")


def labels(names: Iterable[str | None]) -> list[str]:
    return ["<NA>" if name is None else name for name in names]


def to_index(names: np.ndarray | None, count: int, title: str | None = None) -> pd.Index:
    return pd.RangeIndex(count) if names is None else pd.Index(labels(names), name=title)


def to_pandas(x: Any) -> Any:
    """An R value as the pandas or numpy object that prints the same. Anything else stays as it is."""
    if not isinstance(x, RVector):
        return x
    if x.origin is not None:
        return snapshot(x.origin) if isinstance(x.origin, pd.Series | pd.DataFrame) else x.origin
    if x.kind == "NULL":
        return None
    if x.is_frame:
        return _to_frame(x)
    if x.is_list:
        elements = map(to_pandas, x.array)
        return list(elements) if x.names is None else NamedList(zip(x.names, elements))
    if x.dim is not None and "table" in x.classes:
        every = zip(x.dimnames or [None] * len(x.dim), x.dim, x.titles or [""] * len(x.dim))
        return PandasTables.packed(to_numpy(x).copy(), [to_index(*axis) for axis in every])
    if x.is_matrix:
        rows, columns = map(to_index, x.dimnames or (None, None), x.dim or (), x.titles or (None, None))
        matrix = Matrix(to_numpy(x), index=rows, columns=columns, copy=True)
        return matrix.without_row_names() if render.is_numbering(rows) else matrix
    if x.dim is not None and len(x.dim) > 2:
        if len(x.dim) == 3 and x.dimnames and all(each is not None for each in x.dimnames):
            return Pages.of(to_numpy(x), *map(to_index, x.dimnames, x.dim), titles=x.titles)
        return to_numpy(x).copy().view(Array)
    if x.names is None:
        return Vector(pandas_cells(x), copy=True)
    return NamedVector(pandas_cells(x), index=to_index(x.names, len(x)), copy=True)


def flat_columns(x: RVector) -> list[tuple[str, RVector]]:
    """A data frame's columns, with those of any matrix or data frame in it as `name.column`."""
    flat = []
    for name, column in x.items():
        if column.is_frame:
            flat += [(f"{name}.{inner}", each) for inner, each in flat_columns(column)]
        elif column.is_matrix:
            labels = column.dimnames and column.dimnames[1]
            for at, cells in enumerate(column.grid.T):
                label = name if column.ncol == 1 else f"{name}.{at + 1 if labels is None else labels[at]}"
                flat.append((label, RVector(cells, column.kind)))
        else:
            flat.append((name, column))
    return flat


def _to_frame(x: RVector) -> Frame:
    columns = flat_columns(x)
    frame = Frame({at: pandas_cells(column) for at, (_, column) in enumerate(columns)}, index=pd.RangeIndex(x.nrow))
    frame.columns, frame.index = pd.Index([name for name, _ in columns]), to_index(x.row_names, x.nrow)
    return frame


def to_table(x: RVector) -> Table:
    """A data frame or a list as a formula's data, with its matrices and contrasts. Nothing is copied."""
    columns = {
        name: each.copy() if isinstance(each, RVector) else as_argument(each)
        for name, each in _by_name(x.items()).items()
    }
    if not x.is_frame:
        return Table(columns)
    rows = pd.RangeIndex(x.nrow) if x.row_names is None else pd.Index(x.row_names, dtype=object, copy=False)
    return Table(columns, RowLabels(index=rows))


def to_argument(x: RVector, name: str) -> object:
    """As `to_pandas`, but with Python's own scalars, lists of text and arrays where there are no names."""
    if name == "subset" and x.kind != "character":
        return x.copy()
    if name in ("what", "name") and x.is_list:  # `detach` knows a table by its identity
        return x
    if x.is_list and x.origin is None:
        if not x.is_frame:
            elements = map(as_argument, x.held)
            return list(elements) if x.names is None else NamedList(zip(x.names, elements))
        is_nested = name in ("data", "newdata") and any(each.dim or "contrasts" in each.attributes for each in x.held)
        if name == COLUMNS or is_nested:
            return to_table(x)
    if x.origin is None and x.names is None and x.dim is None and not x.classes and x.kind != "NULL":
        if len(x) == 1 and (name != "object" or x.kind == "character"):
            cell = x.item()
            return (
                np.nan
                if cell is None
                else int(cell)
                if type(cell) is float and cell.is_integer() and abs(cell) < 2**31 and name != "x"
                else cell
            )
        if x.kind == "logical" and x.missing().any():
            return np.array(x.tolist(), dtype=object)
        return x.tolist() if x.kind == "character" else to_numpy(x).copy().view(Array)
    if x.origin is None and x.is_matrix and x.dimnames is None and x.is_numeric and not x.classes:
        return to_numpy(x).copy("K").view(Array)
    converted = to_pandas(x)
    if isinstance(converted, pd.Series | pd.DataFrame):
        converted.attrs[DRAWN] = True  # R's values pair by position
    return converted
