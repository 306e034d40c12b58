"""R's `is.*` and `as.*`, and the operators that Python has no sign for."""

from collections.abc import Callable

import numpy as np

from rmodels.errors import ArgumentError, DataError
from rmodels.printing.numbers import UNDEFINED
from rmodels.values import arithmetic, sets
from rmodels.values.calling import r_function, register
from rmodels.values.coercion import cells_as, coerce, texts_of, times_of
from rmodels.values.conversion import as_vector
from rmodels.values.dates import in_units
from rmodels.values.objects import RObject
from rmodels.values.rvector import KINDS, Kind, RVector, character, double, integer, is_nan, logical, null, r_list

SPECIAL_VALUES = {
    "NA": logical(np.nan), "NA_integer_": integer(np.nan), "NA_real_": double(np.nan),
    "NA_character_": character([None]), "NaN": double(UNDEFINED), "Inf": double(np.inf), "pi": double(np.pi),
}  # fmt: skip
_TESTS: dict[str, Callable[[RVector], bool]] = {
    "numeric": lambda x: x.is_numeric,
    "double": lambda x: x.kind == "double",
    "integer": lambda x: x.kind == "integer" and not x.is_factor,
    "logical": lambda x: x.kind == "logical",
    "character": lambda x: x.kind == "character",
    "factor": lambda x: x.is_factor,
    "ordered": lambda x: x.is_ordered,
    "matrix": lambda x: x.is_matrix,
    "array": lambda x: x.dim is not None,
    "table": lambda x: "table" in x.classes,
    "data_frame": lambda x: x.is_frame,
    "atomic": lambda x: x.kind not in ("list", "NULL"),
    "vector": lambda x: (
        x.kind != "NULL" and not any(value for name, value in x.fields().items() if name not in ("names", "row_names"))
    ),
}
_CELL_TESTS: dict[str, Callable[[RVector], np.ndarray]] = {
    "na": RVector.missing,
    "nan": lambda x: is_nan(x.array) if x.kind == "double" else np.zeros(len(x)),
    "finite": lambda x: np.zeros(len(x)) if x.array.dtype == object else np.isfinite(x.array),
    "infinite": lambda x: np.zeros(len(x)) if x.array.dtype == object else np.isinf(x.array),
}


def _register_test(name: str, test: Callable[[RVector], bool]) -> None:
    register(f"is_{name}", lambda x: isinstance(x, RVector) and test(x))


def _register_cell_test(name: str, test: Callable[[RVector], np.ndarray]) -> None:
    def tested(x: RVector) -> RVector:
        if x.is_frame and name == "na":
            return arithmetic.truth_matrix(x, [test(column) for column in x.array])
        if x.is_list and name != "na":
            raise DataError("default method not implemented for type 'list'")
        return logical(test(x), names=x.names, dim=x.dim, dimnames=x.dimnames, titles=x.titles)

    register(f"is_{name}", tested)


def _register_coercion(name: str, kind: Kind) -> None:
    def coerced(x: RVector, units: str | None = None) -> RVector:
        if units is not None and x.is_time:
            return RVector(in_units(times_of(x), units).values, kind)
        if kind == "character" or (kind == "logical" and x.is_factor):
            x = character(texts_of(x))
        return RVector(cells_as(x, kind), kind)

    register(f"as_{name}", coerced)


for _name, _test in _TESTS.items():
    _register_test(_name, _test)
for _name, _cell_test in _CELL_TESTS.items():
    _register_cell_test(_name, _cell_test)
for _kind in KINDS[1:-1]:
    _register_coercion(_kind, _kind)
_register_coercion("numeric", "double")
register("is_null", lambda x: x is None or (getattr(x, "kind", "") == "NULL" and isinstance(x, RVector)))
register("is_list", lambda x: isinstance(x, RObject) or (isinstance(x, RVector) and x.is_list))
register("is_function", lambda x: callable(x))


@r_function
def typeof(x: object) -> str:
    return x.kind if isinstance(x, RVector) else "NULL" if x is None else "closure" if callable(x) else "list"


@r_function
def mode(x: object) -> str:
    kind = typeof(x).item()
    return {"integer": "numeric", "double": "numeric", "closure": "function"}.get(kind, kind)


@r_function
def as_list(x: object) -> RVector:
    value = as_vector(x)
    return r_list(cells_as(value if value.is_factor or value.is_time else value.bare(), "list"), names=value.names)


@r_function
def as_vector_(x: RVector, mode: str = "any") -> RVector:
    if mode == "list" or (mode == "any" and x.is_list):
        return as_list(x)
    kinds: dict[str, Kind] = {"any": "character" if x.is_factor else x.kind, "numeric": "double"}
    if (kind := kinds.get(mode, mode)) not in KINDS:
        raise ArgumentError(f"vector: cannot make a vector of mode '{mode}'.")
    return character(texts_of(x)) if x.is_factor and kind == "character" else coerce(x, kind).bare()


@r_function
def copy(x: object) -> object:
    """A value of your own, to assign into. Its cells are copied only when they are first changed."""
    return null() if x is None else x


@r_function
def colon(from_: RVector, to: RVector) -> RVector:
    """R's `from:to`."""
    return arithmetic.span(from_, to)


def not_(x: object) -> RVector:
    """R's `!x`."""
    return arithmetic.unary("!", x)


register("not_", not_)


@r_function
def is_in(x: RVector, table: RVector) -> RVector:
    """R's `x %in% table`."""
    return sets.is_element(x, table)
