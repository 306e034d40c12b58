"""Where a pandas chain meets R's values: `as_pandas` starts it, and `to_r` ends it."""

from collections.abc import Callable, Sequence, Sized
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from rmodels.errors import DataError, suggestion
from rmodels.printing.render import made_unique
from rmodels.values import arithmetic
from rmodels.values.calling import R_FUNCTIONS
from rmodels.values.conversion import as_vector, pandas_cells
from rmodels.values.rvector import RVector, character, double, factor_of, frame_of, integer, r_list
from rmodels.values.tibbles import groups_of, is_tibble, made_tibble

_NULLABLE = {"logical": "boolean", "integer": "Int64", "character": "string"}


class _Contrasts:
    """A factor's own contrasts. As the name of its categories, they go wherever the column goes."""

    def __init__(self, value: object) -> None:
        self.value = value


def cells_of(x: RVector) -> object:
    """An R vector as the array of a column, in a type that holds NA."""
    if x.is_frame or x.ncol > 1:
        raise DataError("a column that is a matrix or a data frame cannot pass through a pandas chain")
    if x.levels is not None:
        contrasts = x.attributes.get("contrasts")
        levels = pd.Index(x.levels, dtype=object, name=None if contrasts is None else _Contrasts(contrasts))
        return pd.Categorical.from_codes(x.codes, levels, x.is_ordered)
    if x.is_time:
        return pandas_cells(x)
    return pd.array(x.array, dtype=_NULLABLE[x.kind]) if x.kind in _NULLABLE else x.array.copy()


def vector_of(x: object) -> RVector:
    """A column, or anything else, as an R vector."""
    if not isinstance(x, pd.Series):
        return as_vector(x)
    if x.dtype == np.float64:  # as it is, so that NaN stays apart from NA
        return double(x.to_numpy(copy=True))
    if isinstance(x.dtype, pd.CategoricalDtype):
        levels = x.dtype.categories
        own = isinstance(levels.name, _Contrasts) and {"contrasts": levels.name.value}
        return factor_of(x.array.codes, list(levels), x.dtype.ordered, attributes=own)
    if isinstance(x.dtype, pd.StringDtype) or (x.dtype == object and pd.api.types.infer_dtype(x) == "string"):
        return character(x.to_numpy(object, na_value=None))
    return r_list(x.to_numpy()) if x.dtype == object else as_vector(x.array)


def recycled(x: RVector, rows: int) -> RVector:
    if x.nrow not in (1, rows):
        raise DataError(f"a column must have {rows} values or 1, not {x.nrow}")
    return x if x.nrow == rows else x.take(np.zeros(rows, np.intp))


class Column(pd.Series):
    """A Series whose operators are R's: NA stays NA in a comparison, and truth values add up."""

    @property
    def _constructor(self) -> type:
        return Column

    @property
    def _constructor_expanddim(self) -> type:
        return Table

    def _like(self, x: RVector) -> "Column":
        return Column(cells_of(recycled(x, len(self))), index=self.index, name=self.name)

    def __invert__(self) -> "Column":
        return self._like(~vector_of(self))

    def __neg__(self) -> "Column":
        return self._like(-vector_of(self))

    def isin(self, values: object) -> "Column":
        return self._like(R_FUNCTIONS["is_in"](vector_of(self), vector_of(values)))


def _operator(symbol: str, step: int) -> Callable[[Column, object], Column]:
    return lambda self, other: self._like(arithmetic.binary(symbol, *[vector_of(self), vector_of(other)][::step]))


_ARITHMETIC = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "pow": "^", "mod": "%%", "floordiv": "%/%"}
for _name, _symbol in (_ARITHMETIC | {"and": "&", "or": "|"}).items():
    setattr(Column, f"__{_name}__", _operator(_symbol, 1))
    setattr(Column, f"__r{_name}__", _operator(_symbol, -1))
for _name, _symbol in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    setattr(Column, f"__{_name}__", _operator(_symbol, 1))


class Table(pd.DataFrame):
    """A DataFrame that takes R's values as columns, and merges in the order of dplyr's joins."""

    _metadata: ClassVar = ["_is_tibble", "_first_index"]
    _is_tibble = False
    _first_index: pd.Index | None = None
    _constructor_sliced = Column

    @property
    def _constructor(self) -> type:
        return Table

    def __getitem__(self, key: object) -> Column:
        return super().__getitem__(_known(key, list(self.columns)) if isinstance(key, str) else key)

    def get(self, key: str, default: object = None) -> object:
        return self[key] if key in self.columns else default

    def __setitem__(self, key: object, value: object) -> None:
        if isinstance(value, RVector | float | int | str):  # a bare 1 is a double, as in R
            value = cells_of(recycled(as_vector(value), len(self)))
        super().__setitem__(key, value)

    def duplicated(self, subset: Sequence[str] | None = None, keep: str = "first") -> pd.Series:
        return pd.Series(super().duplicated(subset, keep))  # pandas negates this, and means "not"

    def like(self, columns: dict[str, RVector]) -> Self:
        """Another table of the same class in R."""
        table = type(self)({name: cells_of(column) for name, column in columns.items()})
        table._is_tibble = self._is_tibble
        return table

    def merge(
        self,
        right: "Table",
        how: str = "inner",
        on: Sequence[str] | None = None,
        right_on: Sequence[str] | None = None,
        left_on: Sequence[str] | None = None,
        suffixes: Sequence[str] = (".x", ".y"),
    ) -> Self:
        """The left table's rows come first, in their order. The keys keep its names."""
        keys = list(on or left_on or self.columns.intersection(right.columns, sort=False))
        pairs = dict(zip(right_on or keys, keys))
        others = right.drop(columns=list(pairs))
        right = others.rename(columns={name: name + suffixes[1] for name in others if name in self}).assign(
            **{new: right[old] for old, new in pairs.items()}
        )
        left = self.rename(columns={name: name + suffixes[0] for name in others if name in self and name not in keys})
        for key in keys:  # both sides get one type, and one set of levels
            both = pd.Series(cells_of(stacked([vector_of(left[key]), vector_of(right[key])]))).array
            left[key], right[key] = both[: len(left)], both[len(left) :]
        numbered = (pd.DataFrame(each).assign(**{f" {at}": range(len(each))}) for at, each in enumerate((left, right)))
        merged = pd.merge(*numbered, how=how, on=keys).sort_values([" 0", " 1"], ignore_index=True)
        return type(self)(merged.drop(columns=[" 0", " 1"])).__finalize__(self)


def stacked(parts: Sequence[RVector]) -> RVector:
    """Vectors end to end, in their common type. A bare NA takes any type, and text does not mix with numbers."""
    typed = [part for part in parts if part.kind != "logical" or not part.missing().all()] or parts
    is_text = {part.kind == "character" or part.is_factor for part in typed}
    if len(is_text) > 1:
        raise DataError("can't combine text with numbers or truth values in one column")
    if len(typed) < len(parts):
        kept = set(map(id, typed))
        parts = [part if id(part) in kept else typed[0].take(np.full(len(part), -1)) for part in parts]
    if len({part.is_factor for part in parts}) > 1:
        parts = [R_FUNCTIONS["as_character"](part) for part in parts]
    return R_FUNCTIONS["c"](*parts).replace(names=None)


def as_pandas(x: object, groups: Sequence[str] | None = ()) -> Table:
    """An R data frame as a pandas DataFrame. `groups` are those that the chain was written for, or None for any."""
    frame = as_vector(x)
    if not frame.is_frame:
        raise DataError(f"a data frame is needed here, not a value of type {frame.kind}")
    if groups is not None and groups_of(frame) != list(groups):
        raise DataError(
            f"this table is grouped by {groups_of(frame)}, and the chain was ported for {list(groups)}: "
            "start the R pipeline with ungroup(), and then any group_by()"
        )
    if len(dict(frame.items())) < len(frame):
        raise DataError("can't transform a data frame with duplicate names")
    table = Table({name: cells_of(column) for name, column in frame.items()}, index=pd.RangeIndex(frame.nrow))
    if frame.row_names is not None:
        table.index = table._first_index = pd.Index(frame.row_names)
    table._is_tibble = is_tibble(frame)
    return table


def to_r(table: Table, tibble: bool | None = None, groups: Sequence[str] = ()) -> RVector:
    """The end of a chain as an R data frame. It is a tibble if the chain began with one, unless `tibble` says."""
    frame = frame_of([vector_of(column) for _, column in table.items()], table.columns)
    if groups or (table._is_tibble if tibble is None else tibble):
        return made_tibble(frame, groups)
    is_named = table.index.dtype.kind not in "iu" and not all(name.isdigit() for name in table.index)
    if not (is_named or table.index.equals(table._first_index)):  # dplyr numbers the rows afresh
        return frame
    return frame.replace(row_names=made_unique(list(table.index)))


def pull(table: object, column: str | int) -> RVector:
    """A column as an R vector, by its name or its position from 0 (dplyr's `pull`)."""
    frame = to_r(table) if isinstance(table, Table) else as_vector(table)
    names = [name for name, _ in frame.items()]
    return frame[names[column] if isinstance(column, int) else _known(column, names)].copy()


def piped(x: object) -> object:
    """The value itself. It marks what came down `%>%`, which a `Call:` line shows as a dot."""
    return x


def _known(name: str, names: Sequence[str]) -> str:
    if name not in names:
        raise DataError(f"object '{name}' not found{suggestion(name, names)}")
    return name


def n(table: Sized) -> RVector:
    """The number of rows, as an integer of R's (dplyr's `n`)."""
    return integer(len(table))


def where(condition: Callable[[Table], object]) -> Callable[[Table], np.ndarray]:
    """A function that gives R's truth values, as a mask for `.loc`. NA does not pass."""

    def mask(table: Table) -> np.ndarray:
        value = vector_of(condition(table))
        if value.kind != "logical":
            raise DataError(f"a condition must be logical, not {value.kind}")
        return recycled(value, len(table)).array == 1

    return mask
