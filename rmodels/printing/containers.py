"""Thin subclasses of pandas' and numpy's containers that print as R's vectors, matrices and tables do.

`_metadata` and the `_constructor` names are those that pandas documents for subclasses, in "Extending pandas".
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rmodels.core.pairing import PANDAS_COPIES_ON_WRITE, check_pairing
from rmodels.printing import render
from rmodels.printing.export import Exported
from rmodels.printing.result import Printed, match_field
from rmodels.printing.tables import Cells, anova_cells

_MOST_NAMES_KEPT = 200


class _Decorated(Printed, Exported):
    """What R keeps beside the values, and pandas carries through its operations."""

    _metadata: ClassVar = ["_attributes", "_numbered_by", "_bracketed", "_heading", "_is_end"]
    _attributes: Mapping[str, object] = {}
    _numbered_by: pd.Index | None = None
    _bracketed = False
    _heading = ""
    _is_end = False
    index: pd.Index
    shape: tuple[int, ...]

    @property
    def _constructor(self) -> type:
        return type(self)

    def with_attributes(self, attributes: Mapping[str, object]) -> Self:
        """Print these after the values, as `attr(,"name")`."""
        self._attributes = attributes
        return self

    def numbered_by(self, index: pd.Index | None) -> Self:
        """Print each row's position in `index` instead of its label."""
        self._numbered_by = index
        return self

    def paired_by_position(self) -> Self:
        """Mark the first or last rows of something, which meet other rows by position, as in a lagged difference."""
        self._is_end = True
        return self

    def row_names(self) -> list[str]:
        return render.index_text(self.index, self._numbered_by)

    def cells(self, digits: int | None = None) -> Cells:
        table = pd.DataFrame(self)
        cells = render.frame_cells(table, digits)._replace(row_names=self.row_names())
        return cells if len(self.shape) == 2 else cells._replace(column_names=[str(getattr(self, "name", 0) or "")])

    def __finalize__(self, other: object, method: str | None = None, **options: object) -> Self:
        super().__finalize__(other, method, **options)  # type: ignore[misc]
        # As in R, a part loses the attributes of the whole.
        if (self._attributes or self._heading) and getattr(other, "shape", None) != self.shape:
            self._attributes = {}
            if getattr(other, "shape", ())[1:] != self.shape[1:]:
                self._heading = ""
        return self

    def _repr_html_(self) -> None:
        """Notebooks show R's text, not pandas' table."""

    def __getitem__(self, key: Any) -> Any:
        """A table also takes a row name and a column name."""
        is_cell = type(key) is tuple and len(key) == 2 == len(self.shape) and all(type(each) is str for each in key)
        table: Any = self
        return table.loc[key] if is_cell and table.columns.nlevels == 1 else super().__getitem__(key)  # type: ignore[misc]

    def __matmul__(self, other: Any) -> Any:
        return NotImplemented if hasattr(type(other), "as_argument") else _product(self, other)

    def __rmatmul__(self, other: Any) -> Any:
        return _product(other, self)


def _product(left: Any, right: Any) -> Any:
    """Names play no part in a product, but label its rows and columns."""
    values = np.asarray(left) @ np.asarray(right)
    rows = left.index if isinstance(left, pd.DataFrame) else None
    columns = right.columns if isinstance(right, pd.DataFrame) else None
    if values.ndim == 2:
        return Matrix(values, index=rows, columns=columns).numbered_by(getattr(left, "_numbered_by", None))
    return NamedVector(values, index=rows if np.ndim(left) == 2 else columns) if values.ndim else values


def _partner(x: Any, other: Any) -> Any:
    """The other side of an operator, without its labels where R's pairing by position is what is meant."""
    if not isinstance(other, pd.Series | pd.DataFrame | np.ndarray) or other.shape[:1] != x.shape[:1]:
        return other
    if isinstance(x, Matrix) and x.shape[1] == 1 and other.ndim == 1:
        check_pairing({"the matrix": x, "the vector": other})
        return np.asarray(other)[:, None]
    is_end = x._is_end or getattr(other, "_is_end", False)
    if is_end and not isinstance(other, np.ndarray) and other.shape == x.shape and not x.index.isin(other.index).all():
        return other.set_axis(x.index)
    return other


def _pairing(name: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: getattr(super(_Decorated, self), name)(_partner(self, other))


_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
for _name in (*_ARITHMETIC, *(f"r{each}" for each in _ARITHMETIC), "eq", "ne", "lt", "le", "gt", "ge"):
    setattr(_Decorated, f"__{_name}__", _pairing(f"__{_name}__"))


class Vector(_Decorated, pd.Series):
    """A Series that prints without names, as a column of an R data frame does."""

    _metadata: ClassVar = [*pd.Series._metadata, *_Decorated._metadata]

    @property
    def _constructor_expanddim(self) -> type:
        return Frame

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        return render.series_text(self, digits, quote)


class NamedVector(_Decorated, pd.Series):
    """A Series that prints as R's named vector."""

    _metadata: ClassVar = [*pd.Series._metadata, *_Decorated._metadata]

    @property
    def _constructor(self) -> type:
        return NamedVector  # what is computed from a subclass, such as a summary, prints plainly

    @property
    def _constructor_expanddim(self) -> type:
        return Matrix

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        values = render.values_text(render.series_values(self), self.row_names(), digits, quote)
        return values + render.attributes_text(self._attributes, digits)


class Matrix(_Decorated, pd.DataFrame):
    """A DataFrame that prints as R's matrix. Unnamed integer columns print as `[,1]`."""

    _constructor_sliced = NamedVector

    @property
    def _constructor(self) -> type:
        return Matrix

    def without_row_names(self) -> Self:
        """Print rows as `[1,]`."""
        self._bracketed = True
        return self

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        names = None if self._bracketed and render.is_numbering(self.index) else self.row_names()
        return render.table_text(self, names, digits, quote) + render.attributes_text(self._attributes, digits)


class Frame(_Decorated, pd.DataFrame):
    """A DataFrame that prints as R's data frame."""

    _constructor_sliced = Vector

    def r_text(self, digits: int | None = None, row_names: bool = True, right: bool = True) -> str:
        return render.frame_text(self, digits, row_names, right)


class AnovaTable(_Decorated, pd.DataFrame):
    """A DataFrame that prints as R's `anova` class: a heading, blanks for NA, and significance stars."""

    _constructor_sliced = Vector

    @classmethod
    def of(cls, columns: Mapping[str, object], rows: Sequence[str] | None, heading: str) -> Self:
        """A table of these columns. `heading` is printed as it is, and so ends with its own newline."""
        values = np.array(list(columns.values()), dtype=float).T
        table = cls(values, None if rows is None else index_of(rows), index_of(list(columns)), copy=False)
        table._heading = heading
        return table

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        values = self.values
        if not values.size or values.dtype.kind not in "fiu":
            return render.frame_cells(self, digits)
        return anova_cells(self.row_names(), render.index_text(self.columns), values, digits, signif_stars)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None, signif_legend: bool = True) -> str:
        return self._heading + self.cells(digits, signif_stars).text(signif_legend)

    def __getattr__(self, name: str) -> Any:
        """A unique prefix finds a column, as in R's `anova(fit)$F`."""
        if name[0].isupper() and name not in self.columns:
            return self[match_field(name, render.index_text(self.columns), "the table")]
        return super().__getattr__(name)


class Array(Printed, Exported, np.ndarray):
    """An array that prints as R's vector or matrix without names. Make one with `values.view(Array)`."""

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        return render.array_text(self, digits, quote)

    def cells(self, digits: int | None = None) -> Cells:
        return Frame(np.asarray(self).reshape(len(self), -1)).cells(digits)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else array.view(Array)


class NamedList(Printed, Exported, dict[str, Any]):
    """R's list: a dict under R's names, whose elements are attributes too (`p.se_fit`, `p["se.fit"]`)."""

    def r_text(self, digits: int | None = None) -> str:
        return render.list_text(self, digits)

    def exported_tables(self, digits: int | None = None) -> dict[str, Cells]:
        """A table for each element, under its name."""
        tables: dict[str, Cells] = {}
        for name, part in self.items():
            if np.isscalar(part):
                part = named([part], [""])
            elif not isinstance(part, Exported):
                part = Frame(part) if isinstance(part, pd.DataFrame | pd.Series) else np.atleast_1d(part).view(Array)
            tables |= {f"{name} {title}".strip(): cells for title, cells in part.exported_tables(digits).items()}
        return tables

    def __getattr__(self, name: str) -> Any:
        return self[match_field(name, list(self), "the list")]

    __missing__ = __getattr__


def named(values: object, names: Sequence[str]) -> NamedVector:
    """A copy of the values under these names."""
    return NamedVector(values, index=index_of(names), copy=True)


def named_matrix(values: np.ndarray, rows: Sequence[str], columns: Sequence[str]) -> Matrix:
    """A copy of the values under these names."""
    return Matrix(values, index=index_of(rows), columns=index_of(columns), copy=True)


def index_of(names: Sequence[str]) -> pd.Index:
    """An index of its own for each result. Copying one is several times quicker than reading the names again."""
    if isinstance(names, list | tuple) and len(names) <= _MOST_NAMES_KEPT and set(map(type, names)) == {str}:
        kept = _kept_index(tuple(names))
        return kept.view() if PANDAS_COPIES_ON_WRITE else kept.copy(deep=True)  # pandas 2 lets labels be overwritten
    return pd.Index(names)


@lru_cache(maxsize=256)
def _kept_index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)


class UnnamedRows(Vector):
    """Values on the data's own index that print as `nls` gives them: without names, and with attributes."""

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        return render.array_text(self.to_numpy(), digits, quote) + render.attributes_text(self._attributes, digits)
