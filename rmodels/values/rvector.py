"""R's values. As in R, a factor, a matrix, a table and a data frame are all vectors with attributes.

Cells are shared freely and never written, except by indexed assignment, into a buffer that nobody else has seen.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rmodels.core.boundary import matched_keywords
from rmodels.errors import ArgumentError, DataError, FieldError
from rmodels.numerics import Booleans, Floats, Integers
from rmodels.printing.export import Exported
from rmodels.printing.numbers import UNDEFINED
from rmodels.printing.render import render
from rmodels.printing.result import Printed, match_field
from rmodels.printing.tables import Cells

Kind: TypeAlias = Literal["NULL", "logical", "integer", "double", "character", "list"]
KINDS: tuple[Kind, ...] = ("NULL", "logical", "integer", "double", "character", "list")
"""Each holds all that those before it do."""
NUMBER_KINDS = ("logical", "integer", "double")
_PAYLOAD = np.array(UNDEFINED).view(np.int64) & 0xFFFFFF
_FIELDS = frozenset(("names", "dim", "dimnames", "titles", "levels", "classes", "row_names", "attributes"))
_TIMES = frozenset(("Date", "POSIXct", "difftime"))


def objects(items: Iterable[object]) -> np.ndarray:
    """A flat array of Python objects, which numpy does not look into."""
    if isinstance(items, np.ndarray):
        return items.astype(object, copy=False)
    return np.fromiter(items, dtype=object)


def _operator(symbol: str, reflected: bool = False) -> Callable[["RVector", object], "RVector"]:
    if reflected:
        return lambda self, other: arithmetic.binary(symbol, other, self)
    return lambda self, other: arithmetic.binary(symbol, self, other)


def _staying_whole(operation: Callable[[int, int], int]) -> Callable[[int, int], int]:
    def apply(left: int, right: int) -> int:
        result = operation(left, right)
        return Whole(result) if type(right) is Whole and abs(result) < 2**31 else result

    return apply


class Whole(int):
    """What a loop over R's integers gives. A bare Python `int` would count as a double."""

    kind = "integer"
    __add__, __sub__, __mul__ = map(_staying_whole, (int.__add__, int.__sub__, int.__mul__))
    __floordiv__, __mod__ = map(_staying_whole, (int.__floordiv__, int.__mod__))

    def __neg__(self) -> "Whole":
        return Whole(-int(self))


class RVector(Printed, Exported):
    """An R value. It counts from 1 under `at`, and pairs with others by position.

    Logical, integer and double cells are all held as doubles, with NaN for NA. Text has None for NA.
    """

    names: np.ndarray | None = None
    dim: tuple[int, ...] | None = None
    dimnames: tuple[np.ndarray | None, ...] | None = None
    titles: tuple[str, ...] | None = None
    """The names of the dimensions."""
    levels: tuple[str, ...] | None = None
    classes: tuple[str, ...] = ()
    row_names: np.ndarray | None = None
    attributes: Mapping[str, object] = {}
    origin: object = None
    """The result that this value still equals, if that prints in a way of its own."""
    buffer: np.ndarray | None = None
    """The array that `held` is the start of, while no other value shares it."""

    owner: "RVector | None" = None
    """The list whose `origin` no longer holds once this element changes."""
    is_column = False
    """Whether it is a data frame's own column, which cannot grow by itself."""
    is_constant = False
    """Whether it is one such as `NA`, which no assignment may change."""

    counts_from_one = True
    __pandas_priority__ = 5000
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, array: np.ndarray, kind: Kind, **fields: object) -> None:
        self.held = objects(map(_own_element, array)) if kind == "list" else array
        self.kind = kind
        if fields:
            self._set(fields)

    def _set(self, fields: Mapping[str, Any]) -> None:
        own = vars(self)
        for name, value in fields.items():
            if name not in _FIELDS:
                raise TypeError(f"an R value has no field '{name}'")
            if name == "dimnames" and value is not None:
                value = tuple(None if each is None or not len(each) else objects(each) for each in value)
                value = value if any(each is not None for each in value) else None
            if value is None or (name in ("classes", "attributes") and not value):
                own.pop(name, None)
            elif name in ("names", "row_names"):
                own[name] = objects(value)
            else:
                own[name] = value if name == "attributes" else tuple(map(int, value) if name == "dim" else value)
        if self.dim is not None and len(self.dim) == 1:  # its names are its dimnames
            if "dimnames" in fields:
                self.names = self.dimnames and self.dimnames[0]  # type: ignore[assignment]
            else:
                self.dimnames = None if self.names is None else (self.names,)

    @property
    def array(self) -> np.ndarray:
        """The cells, column by column. They must not be changed."""
        if self.buffer is not None:
            del self.buffer
        return self.held

    @property
    def grid(self) -> np.ndarray:
        """The cells in the shape of `dim`."""
        return self.array.reshape(self.dim or -1, order="F")

    @property
    def codes(self) -> Integers:
        """A factor's levels by their positions from 0, with -1 for NA."""
        return np.fmax(self.held, 0).astype(np.intp) - 1

    @property
    def is_factor(self) -> bool:
        return "factor" in self.classes

    @property
    def is_ordered(self) -> bool:
        return "ordered" in self.classes

    @property
    def is_frame(self) -> bool:
        return "data.frame" in self.classes

    @property
    def is_list(self) -> bool:
        return self.kind == "list"

    @property
    def is_matrix(self) -> bool:
        return self.dim is not None and len(self.dim) == 2

    @property
    def is_time(self) -> bool:
        return not _TIMES.isdisjoint(self.classes)

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("integer", "double") and not (self.is_factor or self.is_time)

    @property
    def nrow(self) -> int:
        if not self.is_frame:
            return self.dim[0] if self.dim else len(self.held)
        if self.row_names is not None:
            return len(self.row_names)
        return self.held[0].nrow if len(self.held) else 0

    @property
    def ncol(self) -> int:
        return len(self.held) if self.is_frame else self.dim[1] if self.dim and len(self.dim) > 1 else 1

    def fields(self) -> dict[str, Any]:
        """The attributes that it has, as the constructor takes them."""
        own = vars(self)
        return {} if len(own) == 2 else {name: value for name, value in own.items() if name in _FIELDS}

    def replace(self, array: np.ndarray | None = None, kind: Kind | None = None, **changes: object) -> "RVector":
        """Another value, with the same cells and attributes but for those given."""
        other = RVector(self.array if array is None else array, kind or self.kind)
        if len(vars(self)) > 2:
            vars(other).update(self.fields())
        if changes:
            other._set(changes)
        return other

    def copy(self) -> "RVector":
        other = self.replace()
        if self.origin is not None:
            other.origin = self.origin
        return other

    __copy__ = copy

    def with_new_elements(self, elements: Iterable["RVector"], **changes: object) -> "RVector":
        """Like `replace`, for a list of elements that nothing else holds, and that therefore need no copies."""
        other = self.replace(self.held[:0], "list", **changes)
        other.held = objects(elements)
        return other

    def bare(self) -> "RVector":
        return RVector(self.array, self.kind)

    def take(self, positions: Integers) -> "RVector":
        """The elements at positions from 0, as a vector of the same class. -1 gives NA."""
        taken = RVector(picked(self.held, positions), self.kind)
        if self.names is not None:
            taken.names = picked(self.names, positions)
        if self.classes and (self.is_factor or self.is_time or "noquote" in self.classes):
            taken._set({"levels": self.levels, "classes": self.classes, "attributes": self.attributes})
        return taken

    def missing(self) -> Booleans:
        if self.is_list:
            single = (isinstance(x, RVector) and len(x) == 1 and not x.is_list and x.missing()[0] for x in self.held)
            return np.fromiter(single, dtype=bool)
        return pd.isna(self.held) if self.kind == "character" else np.isnan(self.held)

    def items(self) -> list[tuple[str, Any]]:
        """A list's elements with their names, which are empty if it has none."""
        return list(zip([""] * len(self) if self.names is None else self.names, self.held))

    def row_labels(self) -> np.ndarray:
        """A data frame's row names, automatic or not."""
        return objects(map(str, range(1, self.nrow + 1))) if self.row_names is None else self.row_names

    def tolist(self) -> list[Any]:
        """The elements as Python's own values, with None for NA. A factor gives its labels."""
        if self.is_factor and self.levels is not None:
            return picked(objects(self.levels), self.codes).tolist()
        cells = self.held.tolist()
        if self.kind in ("logical", "integer"):
            convert = bool if self.kind == "logical" else int
            return [convert(cell) if cell == cell else None for cell in cells]
        return cells

    def item(self) -> Any:
        if len(self.held) != 1:
            raise ArgumentError(f"one value is needed here, not {len(self.held)}")
        return self.tolist()[0]

    def to_pandas(self) -> object:
        """The value as a Series or a DataFrame, an array if it has no names, or a dict or a list for a list."""
        return conversion.to_pandas(self)

    def as_argument(self, name: str = "") -> object:
        """The value as rmodels' own functions take it, for their parameter of this name."""
        return conversion.to_argument(self, name)

    def r_text(self, digits: int | None = None, **options: object) -> str:
        if self.origin is not None:
            return render(self.origin, digits, **options)
        if "tbl_df" in self.classes:
            return tibbles.text_of(self, **matched_keywords(tibbles.text_of, options, "print"))
        return display.text_of(self, digits, **matched_keywords(display.text_of, options, "print"))

    def cells(self, digits: int | None = None) -> Cells:
        return conversion.to_pandas(self).cells(digits)

    def __len__(self) -> int:
        return len(self.held)

    def __iter__(self) -> Iterator[Any]:
        cells = self.tolist()
        if self.is_list:
            return map(_own_element, cells)
        if self.kind == "integer" and not self.is_factor:
            return (self.take(np.array([at])) if cell is None else Whole(cell) for at, cell in enumerate(cells))
        return (self.take(np.array([at])) if cell is None else cell for at, cell in enumerate(cells))

    def __bool__(self) -> bool:
        if len(self.held) != 1:
            raise DataError("the condition has length > 1" if len(self.held) else "argument is of length zero")
        cell = self.held[0] if self.kind in NUMBER_KINDS else coercion.coerce(self, "logical").held[0]
        if cell != cell:
            raise DataError("missing value where TRUE/FALSE needed")
        return bool(cell)

    def __float__(self) -> float:
        if len(self.held) != 1 or self.kind not in NUMBER_KINDS:
            raise ArgumentError(f"one number is needed here, not {len(self.held)} of type {self.kind}")
        return self.held.item()

    def __int__(self) -> int:
        return int(float(self))

    def __index__(self) -> int:
        if not float(self).is_integer():
            raise ArgumentError(f"a whole number is needed here, not {float(self)}")
        return int(self)

    def __format__(self, specification: str) -> str:
        return format(self.item(), specification) if len(self) == 1 else format(str(self), specification)

    def __array__(self, dtype: np.dtype | None = None, copy: bool | None = None) -> np.ndarray:
        return np.array(conversion.to_numpy(self), dtype=dtype)

    def __array_ufunc__(self, function: np.ufunc, method: str, *inputs: object, **options: object) -> object:
        return arithmetic.through_numpy(function, method, inputs, options)

    def __getitem__(self, key: object) -> Any:
        return indexing.by_name(self, key)

    def __setitem__(self, key: object, value: object) -> None:
        assignment.assign_by_name(self, key, value)

    if not TYPE_CHECKING:  # so that mypy still finds misspelt fields

        def __getattr__(self, name: str) -> Any:
            if name[0] == "_" or vars(self).get("kind") != "list" or self.names is None:
                raise FieldError(f"an R vector has no field '{name}'; to_pandas() gives a pandas object")
            return self[match_field(name, [each for each in self.names if each], "the list")]

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __pow__, __rpow__ = _operator("^"), _operator("^", True)
    __mod__, __rmod__ = _operator("%%"), _operator("%%", True)
    __floordiv__, __rfloordiv__ = _operator("%/%"), _operator("%/%", True)
    __matmul__, __rmatmul__ = _operator("%*%"), _operator("%*%", True)
    __and__, __rand__ = _operator("&"), _operator("&", True)
    __or__, __ror__ = _operator("|"), _operator("|", True)
    __eq__, __ne__ = _operator("=="), _operator("!=")  # type: ignore[assignment]
    __lt__, __le__, __gt__, __ge__ = _operator("<"), _operator("<="), _operator(">"), _operator(">=")

    def __abs__(self) -> "RVector":
        return self.replace(np.abs(coercion.numbers_of(self, "abs")))

    def __neg__(self) -> "RVector":
        return arithmetic.unary("-", self)

    def __pos__(self) -> "RVector":
        return arithmetic.unary("+", self)

    def __invert__(self) -> "RVector":
        return arithmetic.unary("!", self)


def _own_element(x: object) -> object:
    """A list holds values of its own, so that assigning into one changes no other list."""
    if isinstance(x, RVector):
        return None if x.kind == "NULL" else x.copy()
    return conversion.as_r(x)


def picked(cells: np.ndarray, positions: Integers) -> np.ndarray:
    """The cells at some positions, with NA at -1."""
    na = None if cells.dtype.hasobject else np.nan
    if not len(cells):
        return np.full(positions.shape, na)
    taken = cells[positions]
    taken[positions < 0] = na
    return taken


def is_nan(cells: Floats) -> Booleans:
    """Which cells are R's NaN, and not its NA."""
    return np.isnan(cells) & (cells.view(np.int64) & 0xFFFFFF == _PAYLOAD)


def mark_undefined(result: Floats, *inputs: ArrayLike) -> Floats:
    """The result, with R's NaN wherever it is not a number though no input was missing."""
    fresh = np.isnan(result)
    if not np.count_nonzero(fresh):
        return result
    for each in inputs:
        fresh = fresh & ~np.isnan(each)
    return np.where(fresh, UNDEFINED, result)


def _flat(cells: ArrayLike) -> Floats:
    return np.asarray(cells, dtype=float).ravel("F")


def null() -> RVector:
    return RVector(np.empty(0), "NULL")


def double(cells: ArrayLike, **fields: object) -> RVector:
    return RVector(_flat(cells), "double", **fields)


def integer(cells: ArrayLike, **fields: object) -> RVector:
    return RVector(_flat(cells), "integer", **fields)


def logical(cells: ArrayLike, missing: ArrayLike | None = None, **fields: object) -> RVector:
    return RVector(_flat(cells if missing is None else np.where(missing, np.nan, cells)), "logical", **fields)


def character(cells: Iterable[str | None], **fields: object) -> RVector:
    return RVector(objects([cells] if isinstance(cells, str) else cells), "character", **fields)


def r_list(elements: Iterable[object], **fields: object) -> RVector:
    return RVector(objects(elements), "list", **fields)


def factor_of(codes: Integers, levels: Iterable[str], ordered: bool = False, **fields: object) -> RVector:
    """A factor from codes that count from 0, with -1 for NA."""
    classes = ("ordered", "factor") if ordered else ("factor",)
    cells = codes + 1.0
    cells[codes < 0] = np.nan
    return RVector(cells, "integer", levels=levels, classes=classes, **fields)


def shaped(grid: np.ndarray, kind: Kind | None = None, **fields: object) -> RVector:
    """A matrix or an array. Without a `kind`, that follows from the array's type."""
    kinds: dict[str, Kind] = {"b": "logical", "i": "integer", "u": "integer", "f": "double"}
    kind = kind or kinds.get(grid.dtype.kind, "character")
    return RVector(_flat(grid) if kind in NUMBER_KINDS else objects(grid.ravel("F")), kind, dim=grid.shape, **fields)


def frame_of(columns: Iterable[object], names: Iterable[str], row_names: Iterable[str] | None = None) -> RVector:
    """A data frame of columns that already have one length."""
    return r_list(columns, names=names, row_names=row_names, classes=("data.frame",))


# Last, because these are written in terms of the class whose operators they serve.
from rmodels.values import arithmetic, assignment, coercion, conversion, display, indexing, tibbles  # noqa: E402
