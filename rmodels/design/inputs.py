"""Users' columns and tables, of any library and type, as values."""

from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rmodels.design.values import Columns, Factor, Logical, Value
from rmodels.errors import DataError, suggestion
from rmodels.printing.render import column_values, is_numbering, label_text

PANDAS_COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3
_DAY = np.timedelta64(1, "D")
_NUMERIC_KINDS = ("floating", "integer", "mixed-integer-float", "decimal", "integer-na", "empty")


def to_value(x: Any, name: str) -> Value:
    """Any vector or matrix as a value. The result may share memory with `x`: see `snapshot`."""
    if type(x) is np.ndarray and x.ndim == 1 and x.dtype == float:
        return x
    if isinstance(x, float):
        return np.array([x])
    if isinstance(x, pd.Series | pd.Index):
        x = x.values if isinstance(x.dtype, np.dtype) else x.array
    if isinstance(x, np.ndarray):
        return _from_array(x, name)
    if isinstance(x, Logical | Factor | Columns):
        return x
    if isinstance(x, pd.Categorical):
        levels = [label_text(level) for level in x.categories.tolist()]
        return Factor(codes=x.codes.astype(np.intp), levels=tuple(levels), ordered=bool(x.ordered))
    if isinstance(x, pd.api.extensions.ExtensionArray):
        return _from_cells(x, name)
    if isinstance(x, pd.DataFrame | Table):
        return as_table(x).matrix(name)
    if isinstance(x, str | Real | Decimal | np.generic) or x is None or x is pd.NA:
        x = [x]
    if isinstance(x, list | tuple | range):
        return _from_array(np.array(x, dtype=object), name)
    if is_foreign(x):
        return to_value(_from_foreign(x), name)
    raise DataError(f"invalid type ({type(x).__name__}) for variable '{name}'")


def _from_array(x: np.ndarray, name: str) -> Value:
    if isinstance(x, np.ma.MaskedArray):
        x = np.array(x.tolist(), dtype=object)
    x = np.atleast_1d(np.asarray(x))
    if x.ndim == 2:
        if x.dtype.kind in "fiub":
            return Columns(values=x.astype(float, copy=False))
        return Table(dict(enumerate(x.T))).matrix(name).replace(names=None)
    if x.ndim > 2:
        raise DataError(f"invalid type (array of {x.ndim} dimensions) for variable '{name}'")
    if x.dtype.kind in "fiu":
        return x.astype(float, copy=False)
    return Logical(values=x.astype(float)) if x.dtype.kind == "b" else _from_cells(x, name)


def _from_cells(cells: Any, name: str) -> Value:
    """A column whose type has to be found from its cells: nullable, Arrow or object."""
    kind = "timedelta" if cells.dtype.kind == "m" else pd.api.types.infer_dtype(cells)
    if kind in ("mixed", "mixed-integer", "unknown-array"):  # perhaps only because of the missing cells
        kind = pd.api.types.infer_dtype(np.asarray(cells[~pd.isna(cells)], dtype=object))
    if kind in (*_NUMERIC_KINDS, "boolean"):
        present = ~np.asarray(pd.isna(cells))
        values = np.full(len(cells), np.nan)
        values[present] = np.asarray(cells[present], dtype=float)
        return Logical(values=values) if kind == "boolean" else values
    if kind.startswith("timedelta"):
        return np.asarray(pd.to_timedelta(cells) / _DAY, dtype=float)
    if kind.startswith("date"):
        # R counts dates in days since 1970, and times in seconds.
        times = pd.DatetimeIndex(pd.to_datetime(np.asarray(cells), utc=True))
        seconds = np.asarray((times - pd.Timestamp(0, tz="UTC")).total_seconds(), dtype=float)
        return seconds if np.nansum(seconds % 86400) else seconds / 86400
    try:
        codes, distinct = pd.factorize(cells)
    except TypeError:
        raise DataError(f"invalid type (list) for variable '{name}'") from None
    if kind == "complex":
        raise DataError(f"complex variables are not currently allowed: '{name}'")
    return Factor.of_text(codes, [label_text(cell) for cell in distinct])


def is_foreign(x: Any) -> bool:
    return type(x).__module__.partition(".")[0] in ("polars", "pyarrow", "narwhals")


def _from_foreign(x: Any) -> Any:
    """A polars or Arrow column as an array or Categorical, or such a table as a dict of them."""
    import narwhals

    native = narwhals.from_native(x, allow_series=True, pass_through=True)
    if isinstance(native, narwhals.LazyFrame):
        native = native.collect()
    if isinstance(native, narwhals.DataFrame):
        return {name: _from_foreign(native[name]) for name in native.columns}
    if not isinstance(native, narwhals.Series):
        return np.array(x)
    if isinstance(native.dtype, narwhals.Enum):
        return pd.Categorical(native.to_list(), list(native.dtype.categories))
    return np.array(native.to_numpy() if native.dtype.is_numeric() else native.to_list())


def snapshot(x: Any) -> Any:
    """A copy that later edits to `x` cannot reach. pandas 3 makes one without touching the data."""
    if isinstance(x, pd.DataFrame | pd.Series):
        return x.copy(deep=not PANDAS_COPIES_ON_WRITE)
    if isinstance(x, np.ndarray):
        return x.copy("K")
    if isinstance(x, list | pd.api.extensions.ExtensionArray):
        return x.copy()
    if isinstance(x, Mapping):
        return {name: snapshot(column) for name, column in x.items()}
    return _from_foreign(x) if is_foreign(x) else x


class Table:
    """Named columns, converted to values when first used. `index` is None if they have no row labels."""

    def __init__(self, source: pd.DataFrame | Mapping[Any, Any]) -> None:
        self.source = source
        self.index = source.index if isinstance(source, pd.DataFrame) else None
        self._keys = keys = source.columns.tolist() if isinstance(source, pd.DataFrame) else list(source)
        is_numbered = isinstance(source, pd.DataFrame) and is_numbering(source.columns)
        self.names = [f"V{key + 1}" if is_numbered else str(key) for key in keys]
        self._positions = dict(zip(self.names, range(len(keys))))
        self._values: dict[str, Value] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def _position(self, name: str) -> int:
        if len(self._positions) < len(self.names) and self.names.count(name) > 1:
            raise DataError(f"duplicated name '{name}' in the data: rename one of those columns")
        return self._positions[name]

    def raw(self, name: str) -> Any:
        """A column as the user gave it."""
        return self.source[self._keys[self._position(name)]]

    def column(self, name: str) -> Value:
        if name not in self._values:
            is_frame = self.index is not None
            cells = column_values(self.source, self._position(name)) if is_frame else self.raw(name)
            self._values[name] = to_value(cells, name)
        return self._values[name]

    def full_name(self, prefix: str) -> str:
        """The column that `prefix` is or uniquely begins, as with R's `$`."""
        begun = [prefix] if prefix in self else [name for name in self._positions if name.startswith(prefix)]
        if len(begun) != 1:
            hint = f"; it could be {' or '.join(begun[:5])}" if begun else suggestion(prefix, self.names)
            raise DataError(f"undefined columns selected: no column '{prefix}'{hint}")
        return begun[0]

    def matrix(self, name: str) -> Columns:
        """All columns side by side, which must be numeric."""
        if isinstance(self.source, pd.DataFrame) and all(
            isinstance(dtype, np.dtype) and dtype.kind in "fiub" for dtype in set(self.source.dtypes)
        ):
            values = self.source.to_numpy(dtype=float)
            return Columns(values=values, names=None if is_numbering(self.source.columns) else tuple(self.names))
        columns = []
        for column in self.names:
            value = self.column(column)
            if isinstance(value, Factor):
                raise DataError(f"'{name}' must be numeric, but its column '{column}' holds text or a factor")
            columns.append(value if isinstance(value, np.ndarray) else value.values)
        if len({len(column) for column in columns}) != 1:
            raise DataError(f"the columns of '{name}' must be at least one, and of one length")
        return Columns(values=np.column_stack(columns), names=tuple(self.names))


def as_table(data: Any, argument: str = "data") -> Table:
    """A snapshot of a pandas, polars or Arrow table, or of a dict of columns."""
    if isinstance(data, Table):
        return data
    frozen = snapshot(data)
    if argument == "newdata" and isinstance(frozen, pd.Series):  # one row, as d.iloc[2] gives it
        frozen = pd.DataFrame([frozen.tolist()], index=[frozen.name or 0], columns=frozen.index)
    if isinstance(frozen, dict) and argument == "newdata":  # as in data.frame(), a single value is repeated
        count = max((len(cells) for cells in frozen.values() if np.ndim(cells)), default=1)
        frozen = {name: cells if np.ndim(cells) else [cells] * count for name, cells in frozen.items()}
    if isinstance(frozen, pd.DataFrame | Mapping):
        return Table(frozen)
    raise DataError(f"'{argument}' must be a data.frame (a DataFrame or a dict), not {type(data).__name__}")
