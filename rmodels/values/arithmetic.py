"""R's arithmetic, comparison and logic."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.limits import MAX_CELLS, check_size, longest_vector
from rmodels.errors import DataError, FormulaError, warn
from rmodels.numerics import Floats, Integers
from rmodels.printing.numbers import UNDEFINED
from rmodels.values import coercion, conversion, operators
from rmodels.values.kinds import dictionary_order
from rmodels.values.rvector import (
    Kind,
    RVector,
    Whole,
    double,
    frame_of,
    logical,
    mark_undefined,
    picked,
    shaped,
)

ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow,
    "%%": operator.mod, "%/%": operator.floordiv,
}  # fmt: skip
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le,
    ">=": operator.ge,
}  # fmt: skip
_UFUNCS = {
    np.add: "+", np.subtract: "-", np.multiply: "*", np.divide: "/", np.power: "^", np.remainder: "%%",
    np.floor_divide: "%/%", np.matmul: "%*%", np.equal: "==", np.not_equal: "!=", np.less: "<", np.greater: ">",
    np.less_equal: "<=", np.greater_equal: ">=", np.bitwise_and: "&", np.bitwise_or: "|",
}  # fmt: skip
_NUMBERS = ("NULL", "logical", "integer", "double")


def plain_number(x: object) -> float | None:
    """The value of a Python number, or of an R number with no attributes. Loops are full of these."""
    if type(x) is RVector:
        return x.held.item() if len(x.held) == 1 and x.kind in _NUMBERS and len(x.__dict__) == 2 else None
    return float(x) if type(x) is float or type(x) is int or type(x) is Whole else None


def binary(symbol: str, left: object, right: object) -> RVector:
    if (first := plain_number(left)) is not None and (second := plain_number(right)) is not None:
        if symbol in ("+", "-", "*", "/") and second and math.isfinite(number := ARITHMETIC[symbol](first, second)):
            kind = _result_kind(symbol, getattr(left, "kind", "double"), getattr(right, "kind", "double"))
            if kind == "double" or abs(number) <= coercion.LARGEST_INTEGER:
                return RVector(np.array([number]), kind)
        elif symbol in COMPARISONS and first == first and second == second:
            return RVector(np.array([float(COMPARISONS[symbol](first, second))]), "logical")
    return _binary(symbol, conversion.as_vector(left), conversion.as_vector(right))


def _result_kind(symbol: str, *kinds: str) -> Kind:
    return "double" if symbol in "/^" or "double" in kinds else "integer"


@np.errstate(all="ignore")
def _binary(symbol: str, left: RVector, right: RVector) -> RVector:
    if symbol == "%*%":
        return _product(left, right)
    if symbol not in ARITHMETIC and symbol not in COMPARISONS and symbol not in ("&", "|"):
        raise FormulaError(f'could not find function "{symbol}"')
    if (left.classes or right.classes) and (special := _by_class(symbol, left, right)) is not None:
        return special
    count = max(len(left.held), len(right.held)) if len(left.held) and len(right.held) else 0
    fields = _shared_fields(left, right, count, symbol in ARITHMETIC)
    if symbol in ("==", "!=") and left.kind == right.kind == "character":
        first, second = recycled(left.array, right.array)
        return logical(COMPARISONS[symbol](first, second), pd.isna(first) | pd.isna(second), **fields)
    if symbol in COMPARISONS:
        first, second = recycled(*_comparable(symbol, left, right))
        return logical(COMPARISONS[symbol](first, second), np.isnan(first) | np.isnan(second), **fields)
    if left.kind not in _NUMBERS or right.kind not in _NUMBERS:
        if symbol in ARITHMETIC:
            raise DataError("non-numeric argument to binary operator")
        raise DataError("operations are possible only for numeric, logical or complex types")
    first, second = recycled(left.array, right.array)
    if symbol in ARITHMETIC:
        kind = _result_kind(symbol, left.kind, right.kind)
        result = RVector(_computed(symbol, first, second, kind), kind, **fields)
        if count == 1 and isinstance(origin := right.origin if left.origin is None else left.origin, float):
            result.origin = float.__new__(type(origin), result.held[0])  # -2 * logLik(fit) still prints as one
            vars(result.origin).update(vars(origin))
        return result
    missing = np.isnan(first) | np.isnan(second)
    if symbol == "&":
        truth = (first != 0) & (second != 0)
        return logical(truth, missing & truth, **fields)
    truth = (np.abs(first) > 0) | (np.abs(second) > 0)
    return logical(truth, missing & ~truth, **fields)


def _by_class(symbol: str, left: RVector, right: RVector) -> RVector | None:
    """The result where data frames, times or factors have a rule of their own."""
    if left.is_frame or right.is_frame:
        return _by_column(symbol, left, right)
    if left.is_time or right.is_time:
        result = conversion.from_value(operators.with_times(symbol, *map(conversion.as_value, (left, right))))
        return result.replace(names=_shared_fields(left, right, len(result), False).get("names"))
    if not (left.is_factor or right.is_factor) or _is_meaningful(symbol, left, right):
        return None
    ordered = left.is_ordered or right.is_ordered
    warn(f"'{symbol}' is not meaningful for ordered factors" if ordered else f"‘{symbol}’ not meaningful for factors")
    return logical(np.full(max(len(left), len(right)), np.nan))


def recycled(*arrays: np.ndarray) -> list[np.ndarray]:
    """Arrays repeated to the longest one's length. One of a single cell is left for numpy to broadcast."""
    lengths = set(map(len, arrays)) - {1}
    if len(lengths) < 2:
        return list(arrays)
    longest = max(lengths) if all(lengths) else 0
    if longest and any(longest % length for length in lengths):
        warn("longer object length is not a multiple of shorter object length")
    return [array if len(array) in (1, longest) else np.resize(array, longest) for array in arrays]


def _computed(symbol: str, first: Floats, second: Floats, kind: Kind) -> Floats:
    # A plain number lets numpy use its quick forms for squares and roots.
    result = ARITHMETIC[symbol](first, second.item() if second.size == 1 else second)
    if symbol == "%/%":
        result = np.where(np.isinf(first), first / second, result)
    if kind == "double":
        return mark_undefined(result, first, second)
    if (beyond := np.abs(result) > coercion.LARGEST_INTEGER).any() and symbol != "%/%":
        warn("NAs produced by integer overflow")
    return np.where(beyond, np.nan, result + 0.0)


def _shared_fields(left: RVector, right: RVector, count: int, keeps_all: bool) -> dict[str, Any]:
    """The attributes of a result: those of the left side, or else of the right, if it has the result's length."""
    if not (left.fields() or right.fields()):
        return {}
    if left.dim and right.dim and left.dim != right.dim:
        raise DataError("non-conformable arrays")
    for side in (left, right):
        if side.dim and len(side) < count and (len(side) != 1 or not keeps_all):
            raise DataError(f"dims [product {len(side)}] do not match the length of object [{count}]")
    fields: dict[str, Any] = {}
    for side in (right, left):
        fields |= side.fields() if len(side) == count and not side.is_factor else {}
    kept = ("names",) if "dim" not in fields else ("dim", "dimnames", "titles")
    return {name: x for name, x in fields.items() if name in kept or (keeps_all and name in ("classes", "attributes"))}


def _is_meaningful(symbol: str, left: RVector, right: RVector) -> bool:
    is_ordered = all(side.is_ordered for side in (left, right) if side.is_factor)
    return symbol in ("==", "!=") or (symbol in COMPARISONS and is_ordered)


def _comparable(symbol: str, left: RVector, right: RVector) -> Sequence[Floats]:
    """Both sides as numbers that compare as they do."""
    if left.is_list or right.is_list:
        left, right = (conversion.as_vector(list(x.array)) if x.is_list else x for x in (left, right))
        if left.is_list or right.is_list:
            raise DataError("comparison of these types is not implemented")
    if "character" not in (left.kind, right.kind) and left.levels is None and right.levels is None:
        return left.array, right.array
    if left.is_factor or right.is_factor:  # beside a factor, NaN is missing and not the text "NaN"
        left, right = (
            x.replace(np.where(x.missing(), np.nan, x.array)) if x.kind == "double" else x for x in (left, right)
        )
    is_equality = symbol in ("==", "!=")
    arranged = set if is_equality else list
    if left.levels and right.levels and arranged(left.levels) != arranged(right.levels):
        raise DataError("level sets of factors are different")
    coded = [(x.codes, x.levels) if x.levels is not None else pd.factorize(coercion.texts_of(x)) for x in (left, right)]
    order: Sequence[str] | None = None if is_equality else left.levels or right.levels
    order = order or sorted(
        {str(text) for _, texts in coded for text in texts}, key=None if is_equality else dictionary_order
    )
    rank = {text: float(position) for position, text in enumerate(order or ())}
    return [picked(np.array([rank.get(text, np.nan) for text in texts]), codes) for codes, texts in coded]


def _by_column(symbol: str, left: RVector, right: RVector) -> RVector:
    """Arithmetic on a data frame gives a data frame, and a comparison gives a matrix."""
    frame = left if left.is_frame else right
    rows, count = frame.nrow, len(frame)

    def columns(x: RVector) -> Sequence[RVector]:
        if x.is_frame and (x.nrow, len(x)) != (rows, count):
            raise DataError(f"‘{symbol}’ only defined for equally-sized data frames")
        if x.is_list:
            return list(np.resize(x.array, count))
        if len(x) == 1:
            return [x.take(np.zeros(1, int)).replace(names=None)] * count
        places = np.resize(np.arange(len(x)), (count, rows))
        return [x.take(each).replace(names=None) for each in places]

    results = [_binary(symbol, first, second) for first, second in zip(columns(left), columns(right))]
    if symbol in ARITHMETIC:
        return frame_of(results, frame.names, frame.row_names)  # type: ignore[arg-type]
    return truth_matrix(frame, [each.array for each in results])


def truth_matrix(frame: RVector, columns: Sequence[np.ndarray]) -> RVector:
    """A truth value for each cell of a data frame."""
    return logical(np.ravel(columns), dim=(frame.nrow, len(frame)), dimnames=(frame.row_names, frame.names))


def _product(left: RVector, right: RVector) -> RVector:
    """A vector is a row or a column, whichever fits."""
    if left.kind not in _NUMBERS[1:] or right.kind not in _NUMBERS[1:]:
        raise DataError("requires numeric/complex matrix/vector arguments")
    first, second = (x.grid if x.is_matrix else x.array for x in (left, right))
    if first.ndim == 1:
        first = first[None, :] if len(first) == len(second) else first[:, None]
    if second.ndim == 1:
        second = second[:, None] if len(second) == first.shape[1] else second[None, :]
    if first.shape[1] != len(second):
        raise DataError("non-conformable arguments")
    check_size("the number of cells in the product", len(first) * second.shape[1], MAX_CELLS)
    sides = [(left, 0), (right, 1)]
    dimnames = [x.dimnames[axis] if x.is_matrix and x.dimnames else None for x, axis in sides]
    titles = [x.titles[axis] if x.is_matrix and x.titles else "" for x, axis in sides]
    product = (second.T @ first.T).T
    if (gaps := np.isnan(product)).any():  # BLAS does not keep NA and NaN apart. In R, the first such term decides.
        (in_row, of_row), (in_column, of_column) = _first_gaps(first), _first_gaps(second.T)
        product[gaps] = np.where(np.less.outer(in_row, in_column), of_row[:, None], of_column)[gaps]
    return shaped(product, dimnames=dimnames, titles=titles if any(titles) else None)


def _first_gaps(grid: Floats) -> tuple[Integers, Floats]:
    """The position and the value of each row's first NA or NaN. A row that has none gives NaN, past its end."""
    padded = np.column_stack([grid, np.full(len(grid), UNDEFINED)])
    places = np.isnan(padded).argmax(axis=1)
    return places, padded[np.arange(len(grid)), places]


def unary(symbol: str, given: object) -> RVector:
    x = conversion.as_vector(given)
    if x.is_frame:
        columns = [unary(symbol, column) for column in x.array]
        return truth_matrix(x, [each.array for each in columns]) if symbol == "!" else x.replace(columns)  # type: ignore[arg-type]
    if x.is_factor:
        warn(f"‘{symbol}’ not meaningful for factors")
        return logical(np.full(len(x), np.nan))
    if x.kind not in _NUMBERS[1:]:
        raise DataError("invalid argument type" if symbol == "!" else "invalid argument to unary operator")
    if symbol == "!":
        return x.replace(np.where(np.isnan(x.array), np.nan, x.array == 0), "logical")
    if x.kind == "double":
        return x.replace(-x.array if symbol == "-" else x.array)
    return x.replace(0 - x.array if symbol == "-" else x.array, "integer")


def span(start: object, stop: object) -> RVector:
    """R's `start:stop`."""
    sides = [conversion.as_vector(start), conversion.as_vector(stop)]
    if all(side.is_factor for side in sides):
        return conversion.from_value(operators.crossed([conversion.as_value(x) for x in sides], ":", False))  # type: ignore[misc]
    if not all(map(len, sides)):
        raise DataError("argument of length 0")
    if (longest := max(map(len, sides))) > 1:
        warn(f"numerical expression has {longest} elements: only the first used")
    first, last = (coercion.cells_as(side, "double")[0] for side in sides)
    if first != first or last != last:
        raise DataError("NA/NaN argument")
    count = np.floor(abs(last - first) + 1e-10) + 1
    check_size("the length of the sequence", count, longest_vector.get())
    is_whole = first.is_integer() and max(abs(first), abs(last)) <= coercion.LARGEST_INTEGER
    return RVector(first + np.arange(count) * (1 if last >= first else -1), "integer" if is_whole else "double")


def through_numpy(function: np.ufunc, method: str, inputs: Sequence[object], options: Mapping[str, Any]) -> object:
    """numpy's operators follow R's rules, and its functions of one vector keep the attributes."""
    if method == "__call__" and not options and function in _UFUNCS:
        return binary(_UFUNCS[function], *inputs)
    result = getattr(function, method)(*(np.asarray(x) if isinstance(x, RVector) else x for x in inputs), **options)
    x = inputs[0]
    is_by_cell = method == "__call__" and not options and len(inputs) == 1
    if is_by_cell and isinstance(x, RVector) and isinstance(result, np.ndarray) and result.dtype.kind == "f":
        return double(mark_undefined(result.ravel("F"), x.array), **x.fields())
    return result
