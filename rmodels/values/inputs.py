"""Users' columns and tables, of any library and type, as values."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.pairing import LABELLED, PANDAS_COPIES_ON_WRITE
from rmodels.errors import DataError, suggestion
from rmodels.numerics import Booleans, Floats
from rmodels.printing.render import has_numbered_columns, is_numbering, label_text, series_values
from rmodels.values import rvector
from rmodels.values.kinds import Columns, Factor, Logical, Value, numbers
from rmodels.values.labels import RowLabels
from rmodels.values.rvector import RVector
from rmodels.values.times import DAYS, Times

_DAY = np.timedelta64(1, "D")
_DOUBLE = np.dtype(float)
_MANY_COLUMNS, _FEW_ROWS = 25, 5_000  # once so many columns of such a table are read, the rest are read together
_LONGEST_EXACT = 2**53
_NUMERIC_KINDS = ("floating", "integer", "mixed-integer-float", "decimal", "integer-na", "empty")


def to_value(x: object, name: str) -> Value:
    """Any vector or matrix as a value. The result may share memory with `x`: see `snapshot`."""
    if type(x) is np.ndarray and x.ndim == 1 and x.dtype == _DOUBLE:
        return x
    if isinstance(x, RVector):
        return rvector.conversion.as_value(x, name)
    if isinstance(x, float) or (isinstance(x, int) and type(x) is not bool and abs(x) < _LONGEST_EXACT):
        return np.array([float(x)])
    if isinstance(x, pd.Series | pd.Index):
        x = x.values if isinstance(x.dtype, np.dtype) else x.array
    if isinstance(x, np.ndarray):
        return _from_array(x, name)
    if isinstance(x, Logical | Factor | Columns | Times):
        return x
    if isinstance(x, pd.arrays.ArrowExtensionArray) and str(x.dtype).startswith("dictionary"):
        x = _from_foreign(x.__arrow_array__())
    if isinstance(x, pd.Categorical):
        levels = [label_text(level) for level in x.categories.tolist()]
        return Factor(codes=x.codes.astype(np.intp), levels=tuple(levels), ordered=bool(x.ordered))
    if isinstance(x, pd.api.extensions.ExtensionArray):
        return _from_cells(x, name)
    if isinstance(x, pd.DataFrame | Table):
        return as_table(x).matrix(name)
    if isinstance(x, str | Real | Decimal | np.generic | date | timedelta) or x is None or x is pd.NA:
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
        return _from_numbers(x)
    return Logical(values=x.astype(float)) if x.dtype.kind == "b" else _from_cells(x, name)


def _from_numbers(x: np.ndarray) -> Floats | Factor:
    """Doubles. Integers so long that doubles would merge them can only be identifiers, and become text."""
    values = x.astype(float, copy=False)
    if x.dtype == np.float32:
        return _as_typed(values)
    if x.dtype.kind in "iu" and x.itemsize == 8 and len(x) and max(values.max(), -values.min()) >= _LONGEST_EXACT:
        codes, distinct = pd.factorize(x)
        if len(pd.unique(values)) < len(distinct):
            return Factor.of_text(codes, list(map(str, distinct.tolist())))
    return values


def _as_typed(values: Floats) -> Floats:
    """Single-precision numbers as the short decimals that they stand for: 0.2, and not 0.200000003.

    Measurements that fill all their digits are left as they are, which the first of them show.
    """

    def shortened(exact: Floats, digits: int) -> tuple[Floats, Booleans]:
        places = digits - 1 - np.floor(np.log10(np.abs(exact)))
        up, down = 10.0 ** np.maximum(places, 0), 10.0 ** np.maximum(-places, 0)
        short = np.rint(exact * up / down) * down / up
        return short, short.astype(np.float32) == exact

    with np.errstate(all="ignore"):
        first = values[:1000][np.abs(values[:1000]) > 0]
        if len(first) and shortened(first, 6)[1].mean() < 0.25 and not shortened(first, 7)[1].all():
            return values
        (six, six_will_do), (seven, seven_will_do) = shortened(values, 6), shortened(values, 7)
    return np.select([six_will_do, seven_will_do], [six, seven], values)


def _from_cells(cells: Any, name: str) -> Value:
    """A column whose type has to be found from its cells: nullable, Arrow or object."""
    kind = "timedelta" if cells.dtype.kind == "m" else pd.api.types.infer_dtype(cells)
    if kind in ("mixed", "mixed-integer", "unknown-array"):  # perhaps only because of the missing cells
        kind = pd.api.types.infer_dtype(np.asarray(cells[~pd.isna(cells)], dtype=object))
    if kind in (*_NUMERIC_KINDS, "boolean"):
        present = ~np.asarray(pd.isna(cells))
        values = np.full(len(cells), np.nan)
        given = np.asarray(cells[present], dtype=getattr(cells.dtype, "numpy_dtype", None))
        fits_int64 = kind == "integer" and len(given) and -(2**63) <= given.min() <= given.max() < 2**63
        found = _from_numbers(given.astype(np.int64) if fits_int64 else given)
        if isinstance(found, Factor):
            values[present] = found.codes
            return found.replace(codes=np.nan_to_num(values, nan=-1).astype(np.intp))
        values[present] = found
        return Logical(values=values) if kind == "boolean" else values
    if kind.startswith("timedelta"):
        return Times(values=np.asarray(pd.to_timedelta(cells) / _DAY, dtype=float), clock=DAYS)
    if kind.startswith("date"):
        return Times.of_cells(cells)
    try:
        codes, distinct = pd.factorize(cells)
    except TypeError:
        raise DataError(f"invalid type (list) for variable '{name}'") from None
    if kind == "complex":
        raise DataError(f"complex variables are not currently allowed: '{name}'")
    return Factor.of_text(codes, [label_text(cell) for cell in distinct])


def is_foreign(x: object) -> bool:
    return type(x).__module__.partition(".")[0] in ("polars", "pyarrow", "narwhals")


def _foreign_table(x: object) -> Any:
    """A snapshot of a polars or Arrow table, or None for anything else."""
    import narwhals

    native = narwhals.from_native(x, pass_through=True)
    if isinstance(native, narwhals.LazyFrame):
        return native.collect()
    return native.select(narwhals.all()) if isinstance(native, narwhals.DataFrame) else None


def _from_foreign(x: Any) -> Any:
    """A polars or Arrow column as an array or Categorical, or such a table as a dict of them."""
    import narwhals

    if (table := _foreign_table(x)) is not None:
        return dict(_ForeignColumns(table))
    column = narwhals.from_native(x, series_only=True, pass_through=True)
    native = narwhals.to_native(column, pass_through=True)
    if str(getattr(native, "type", "")).startswith("dictionary"):
        return native.to_pandas().array
    if not isinstance(column, narwhals.Series):
        return np.array(x)
    if isinstance(column.dtype, narwhals.Enum):
        return pd.Categorical(column.to_list(), list(column.dtype.categories))
    if column.dtype.is_numeric():
        return np.array(column.to_numpy())
    return np.fromiter(column.to_list(), dtype=object, count=len(column))


def snapshot(x: Any) -> Any:
    """A copy that later edits to `x` cannot reach. pandas 3 makes one without touching the data."""
    if isinstance(x, LABELLED):
        return x.copy(deep=not PANDAS_COPIES_ON_WRITE)
    if isinstance(x, RVector):
        return x.copy()
    if isinstance(x, np.ndarray):
        return x.copy("K")
    if isinstance(x, list | pd.api.extensions.ExtensionArray):
        return x.copy()
    if isinstance(x, Mapping):
        return {name: snapshot(column) for name, column in x.items()}
    return _from_foreign(x) if is_foreign(x) else x


class _ForeignColumns(Mapping[str, Any]):
    """A polars or Arrow table, whose columns are converted one at a time."""

    def __init__(self, table: Any) -> None:
        self._table = table

    def __getitem__(self, name: str) -> Any:
        return _from_foreign(self._table[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._table.columns)

    def __len__(self) -> int:
        return len(self._table.columns)


class Table:
    """Named columns, converted to values when first used. `rows` is None if they have no row labels."""

    lost: frozenset[str] = frozenset()
    """The names of the columns that a pickle left out."""

    def __init__(self, source: pd.DataFrame | Mapping[Any, Any], rows: RowLabels | None = None) -> None:
        self.source = source
        self.rows = rows or (RowLabels.of(source) if isinstance(source, pd.DataFrame) else None)
        self._keys = keys = source.columns.tolist() if isinstance(source, pd.DataFrame) else list(source)
        self.names = [key if type(key) is str else label_text(key) for key in keys]
        self._positions = dict(zip(self.names, range(len(keys))))
        if isinstance(source, pd.DataFrame) and is_numbering(source.columns):  # `0` is also V1
            numbered = [f"V{key + 1}" for key in keys]
            self._positions |= zip(numbered, range(len(keys)))
            self.names = numbered if has_numbered_columns(source) else self.names
        self._columns: dict[str, object] = {}
        self._values: dict[str, Value] = {}
        self._used: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def unused(self) -> "Table":
        """The same table, for another fit."""
        other = Table.__new__(Table)  # `copy` would go through `__reduce__`, and lose the unused columns
        vars(other).update(vars(self), _used=set())
        return other

    def __reduce__(self) -> tuple[type, tuple[Any, RowLabels | None], dict[str, frozenset[str]]]:
        """A pickle holds only the columns that were used."""
        kept = {name: self.raw(name) for name in self._positions if name in self._used}
        source = pd.DataFrame(kept, index=self.source.index) if isinstance(self.source, pd.DataFrame) else kept
        return Table, (source, self.rows), {"lost": self.lost.union(self.names) - kept.keys(), "_used": set(kept)}  # type: ignore[dict-item]

    def _position(self, name: str) -> int:
        if len(self._positions) < len(self.names) and self.names.count(name) > 1:
            raise DataError(f"duplicated name '{name}' in the data: rename one of those columns")
        return self._positions[name]

    def refuse_lost(self, name: str) -> None:
        if name in self.lost:
            raise DataError(f"the pickle of this fit left out '{name}', which the fit did not use: pass data= again")

    def raw(self, name: str) -> Any:
        """A column as the user gave it."""
        self._used.add(name)
        if name not in self._columns:
            key = self._keys[position := self._position(name)]
            if type(key) is not str and isinstance(self.source, pd.DataFrame):
                self._columns[name] = self.source.iloc[:, position]
            else:  # which is several times quicker
                self._columns[name] = self.source[key]
        return self._columns[name]

    def column(self, name: str) -> Value:
        self._used.add(name)
        if len(self._values) == _MANY_COLUMNS:
            self._read_doubles()
        if name not in self._values:
            cells = self.raw(name)
            if isinstance(self.source, pd.DataFrame):
                cells = series_values(cells)
            self._values[name] = to_value(cells, name)
        return self._values[name]

    def _read_doubles(self) -> None:
        """Take all the columns of doubles at once. On a short table, that costs about as much as ten single ones."""
        source = self.source
        if isinstance(source, pd.DataFrame) and len(source) <= _FEW_ROWS and len(self._positions) == len(self.names):
            places = np.flatnonzero(source.dtypes.to_numpy() == _DOUBLE).tolist()
            columns = np.ascontiguousarray(source.iloc[:, places].to_numpy(float).T)
            self._values |= zip(map(self.names.__getitem__, places), columns)

    def variable(self, name: str) -> "Value | RVector":
        """As `column`, but an R value stays one."""
        if isinstance(self.source, dict) and isinstance(found := self.raw(name), RVector):
            return found
        return self.column(name)

    def used_series(self) -> dict[str, pd.Series | pd.DataFrame]:
        """Those of the used columns that have row labels of their own, as a dict's may."""
        columns = {} if self.rows is not None else {name: self.raw(name) for name in self.names if name in self._used}
        return {name: x for name, x in columns.items() if isinstance(x, pd.Series | pd.DataFrame)}

    def whole(self) -> object:
        """The table as a DataFrame or a dict, for a function of the user's."""
        self._used.update(self.names)
        return snapshot(self.source)

    def frame(self) -> pd.DataFrame:
        if isinstance(self.source, pd.DataFrame):
            return pd.DataFrame(self.source)
        if any(isinstance(column, RVector) for column in self.source.values()):
            return rvector.conversion.as_r(self).to_pandas()
        return pd.DataFrame(dict(self.source))

    def full_name(self, prefix: str) -> str:
        """The column that `prefix` is or uniquely begins, as with R's `$`."""
        self.refuse_lost(prefix)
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
            self._used.update(self.names)
            values = self.source.to_numpy(dtype=float)
            return Columns(values=values, names=None if has_numbered_columns(self.source) else tuple(self.names))
        columns = []
        for column in self.names:
            value = self.column(column)
            if isinstance(value, Factor):
                raise DataError(f"'{name}' must be numeric, but its column '{column}' holds text or a factor")
            if isinstance(value, Times) and not value.clock.is_difference:
                raise DataError(f"'{name}' must be numeric, but its column '{column}' holds dates: choose their unit")
            columns.append(numbers(value))
        if len({len(column) for column in columns}) != 1:
            raise DataError(f"the columns of '{name}' must be at least one, and of one length")
        return Columns(values=np.column_stack(columns), names=tuple(self.names))


def as_table(data: object, argument: str = "data") -> Table:
    """A snapshot of a pandas, polars or Arrow table, or of a dict of columns."""
    if isinstance(data, Table):
        return data
    if isinstance(data, RVector) and data.is_list:
        return rvector.conversion.to_table(data)
    if is_foreign(data) and (foreign := _foreign_table(data)) is not None:
        return Table(_ForeignColumns(foreign))
    frozen = snapshot(data)
    if argument == "newdata" and isinstance(frozen, pd.Series):  # one row, as d.iloc[2] gives it
        frozen = pd.DataFrame([frozen.tolist()], index=[frozen.name or 0], columns=frozen.index)
        return Table(frozen, RowLabels(index=frozen.index))
    if isinstance(frozen, dict) and argument == "newdata":  # as in data.frame(), a single value is repeated
        count = max((len(cells) for cells in frozen.values() if np.ndim(cells)), default=1)
        frozen = {name: cells if np.ndim(cells) else [cells] * count for name, cells in frozen.items()}
    if isinstance(frozen, pd.DataFrame | Mapping):
        return Table(frozen)
    raise DataError(f"'{argument}' must be a data.frame (a DataFrame or a dict), not {type(data).__name__}")
