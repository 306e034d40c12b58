"""R's arithmetic, comparison, logic and indexing."""

import operator
from collections.abc import Callable, Sequence

import numpy as np

from rmodels.core.limits import MAX_CELLS, MAX_MADE_LENGTH, check_size
from rmodels.errors import DataError, FormulaError
from rmodels.numerics import Floats, Integers
from rmodels.values.inputs import Table
from rmodels.values.kinds import (
    Columns,
    Factor,
    Logical,
    Value,
    dictionary_order,
    length,
    missing_rows,
    numbers,
    on_one_clock,
    take,
    timed,
    to_factor,
)
from rmodels.values.times import DAYS, Times, difference

_ARITHMETIC: dict[str, Callable[..., np.ndarray]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow,
    "%%": operator.mod, "%/%": operator.floordiv,
}  # fmt: skip
_COMPARISONS: dict[str, Callable[..., np.ndarray]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le,
    ">=": operator.ge,
}  # fmt: skip


def recycled(*arrays: np.ndarray) -> list[np.ndarray]:
    """Arrays repeated to the longest one's length, ready to broadcast against each other."""
    longest = max(map(len, arrays)) if all(map(len, arrays)) else 0
    rank = max(array.ndim for array in arrays)
    ready = []
    for array in arrays:
        if len(array) not in (1, longest):
            if longest and longest % len(array):
                raise DataError(
                    f"longer object length is not a multiple of shorter object length ({longest}, {len(array)})"
                )
            array = np.resize(array, (longest, *array.shape[1:]))
        ready.append(array[:, None] if array.ndim < rank else array)
    return ready


def shaped_like(values: Floats, *sources: object) -> Value:
    """A computed array as a value, with the column names of the first source that has some."""
    if values.ndim == 1:
        return values
    names = (source.names for source in sources if isinstance(source, Columns) and source.names)
    return Columns(values=values, names=next((each for each in names if len(each) == values.shape[1]), None))


def scalar(value: object, use: str) -> float:
    values = numbers(value, use)
    if values.size != 1 or not np.isfinite(values).all():
        raise DataError(f"{use} must be one finite number")
    return values.item()


def unary(symbol: str, value: Value) -> Value:
    values = numbers(value, f"unary operator '{symbol}'")
    if symbol == "!":
        return Logical.of(values.ravel() == 0, np.isnan(values.ravel()))
    values = -values if symbol == "-" else values
    return value.replace(values=values) if isinstance(value, Times) else shaped_like(values, value)


def binary(symbol: str, left: Value, right: Value) -> Value:
    if isinstance(left, Times) or isinstance(right, Times):
        return with_times(symbol, left, right)
    if symbol == "%in%":
        return _member(left, right)
    if symbol == ":":
        if isinstance(left, Factor) and isinstance(right, Factor):
            return crossed([left, right], ":", first_fastest=False)
        start, stop = scalar(left, "each side of ':'"), scalar(right, "each side of ':'")
        return sequence(start, 1 if stop >= start else -1, np.floor(abs(stop - start) + 1e-10) + 1)
    if symbol in _COMPARISONS and (isinstance(left, Factor) or isinstance(right, Factor)):
        left, right = _ranks(symbol, left, right)
    first, second = (numbers(side, f"binary operator '{symbol}'") for side in (left, right))
    if symbol == "%*%":
        check_size("the number of cells in the product", len(first) * second[0].size, MAX_CELLS)
        return shaped_like(np.atleast_1d(first @ second), right)
    first, second = recycled(first, second)
    if symbol in _ARITHMETIC:
        # A plain number lets numpy use its quick forms for squares and roots.
        result = _ARITHMETIC[symbol](first, second.item() if second.size == 1 else second)
        return shaped_like(result, left, right)
    missing = np.isnan(first) | np.isnan(second)
    if missing.ndim == 2:
        if missing.shape[1] > 1:
            raise DataError(f"'{symbol}' on a matrix is not supported in a formula")
        first, second, missing = first.ravel(), second.ravel(), missing.ravel()
    if symbol in _COMPARISONS:
        return Logical.of(_COMPARISONS[symbol](first, second), missing)
    if symbol[0] == "&":
        truth = (first != 0) & (second != 0)
        return Logical.of(truth, missing & truth)
    if symbol[0] == "|":
        truth = (np.abs(first) > 0) | (np.abs(second) > 0)
        return Logical.of(truth, missing & ~truth)
    raise FormulaError(f'could not find function "{symbol}"')


def with_times(symbol: str, left: Value, right: Value) -> Value:
    """Two times meet in one unit. A number counts in the unit of the time that it meets."""
    clocks = [side.clock for side in (left, right) if isinstance(side, Times)]
    instants = [clock for clock in clocks if not clock.is_difference]
    if symbol in ("+", "-") and len(clocks) == 2 and len(instants) == 1:  # a time, moved by a difference
        step = DAYS._replace(unit=instants[0].unit)
        sides = (
            side.on(step) if isinstance(side, Times) and side.clock.is_difference else side for side in (left, right)
        )
        return Times(values=numbers(binary(symbol, *map(numbers, sides))), clock=instants[0])
    if symbol in _ARITHMETIC and instants and (symbol != "-" and (symbol != "+" or len(instants) == 2)):
        raise DataError(f'{symbol} not defined for "{instants[0].kind}" objects: use as.numeric() first')
    is_moved = len(clocks) == 1 and not isinstance(left, Factor) and not isinstance(right, Factor)
    clock, (left, right) = on_one_clock(left, right)
    assert clock is not None
    if symbol == "-" and instants and not is_moved:
        return difference(clock, *recycled(numbers(left), numbers(right)))
    result = binary(symbol, numbers(left), numbers(right))
    return timed(numbers(result), clock) if symbol in ("+", "-") or (symbol in ("*", "/") and is_moved) else result


def sequence(start: float, step: float, count: float) -> Floats:
    check_size("the length of the sequence", count, MAX_MADE_LENGTH)
    return start + step * np.arange(count, dtype=float)


def _ranks(symbol: str, left: Value, right: Value) -> tuple[Floats, Floats]:
    """Text or factors as numbers that compare as they do."""
    sides = to_factor(left), to_factor(right)
    factors = [side for side in (left, right) if isinstance(side, Factor) and not side.is_text]
    order: Sequence[str] = sorted({*sides[0].levels, *sides[1].levels}, key=dictionary_order)
    if factors and symbol not in ("==", "!="):
        if not factors[0].ordered:
            raise DataError(f"‘{symbol}’ not meaningful for factors")
        order = factors[0].levels
    rank = {level: float(position) for position, level in enumerate(order)}
    first, second = (side.per_level([rank.get(level, np.nan) for level in side.levels]) for side in sides)
    return first, second


def _member(left: Value, right: Value) -> Logical:
    if isinstance(left, Factor) or isinstance(right, Factor):
        left, right = _ranks("==", left, right)
    found = np.isin(numbers(left), numbers(right))
    return Logical.of(found | missing_rows(left) if missing_rows(right).any() else found)


def crossed(factors: Sequence[Factor], separator: str, first_fastest: bool = True) -> Factor:
    """A factor with a level for each combination of levels."""
    result = factors[0]
    for factor in factors[1:]:
        outer, inner = len(result.levels), len(factor.levels)
        check_size("the number of combined levels", outer * inner, MAX_MADE_LENGTH // 50)
        if not (len(result.codes) and len(factor.codes)) and len(result.codes) + len(factor.codes):
            raise DataError("one of the factors to cross has no values")
        first, second = recycled(result.codes, factor.codes)
        if first_fastest:
            codes = first + outer * second
            levels = [a + separator + b for b in factor.levels for a in result.levels]
        else:
            codes = first * inner + second
            levels = [a + separator + b for a in result.levels for b in factor.levels]
        result = Factor(codes=np.where((first < 0) | (second < 0), -1, codes), levels=tuple(levels))
    return result


def positions(index: Value | None, size: int, names: Callable[[], Sequence[str]] = tuple) -> Integers:
    """The positions, from 0, that an R index picks. A missing truth value picks nothing."""
    if index is None:
        return np.arange(size)
    if isinstance(index, Factor) and not index.is_text:  # as in R, a factor picks by its codes
        index = np.add(index.codes, 1, dtype=float)
    if isinstance(index, Factor):
        known = {name: position for position, name in enumerate(names())}
        for name in index.used_levels():
            if name not in known:
                raise DataError(f"subscript out of bounds: nothing is named '{name}'")
        return index.per_level([known.get(name, -1) for name in index.levels], -1)[index.codes >= 0]
    values = numbers(index, "'['").ravel()
    if isinstance(index, Logical):
        if len(values) != size and (not len(values) or size % len(values)):
            raise DataError(f"a logical index of length {len(values)} does not fit {size} elements")
        return np.flatnonzero(np.resize(values, size) == 1)
    values = np.trunc(values[np.abs(values) >= 1])
    if (values < 0).any():
        if (values > 0).any():
            raise DataError("can't mix positive and negative subscripts")
        return np.flatnonzero(~np.isin(np.arange(size), -values - 1))
    if (values > size).any():
        raise DataError(f"subscript out of bounds: {values.max():.0f} is past the last, {size}")
    return values.astype(np.intp) - 1


def subscript(target: Value | Table, indexes: Sequence[Value | None], name: str) -> Value | Table:
    """`x[i]`, `m[i, j]`, `d[j]` or `d[i, j]`. One column of a matrix or table comes out as a vector."""
    if isinstance(target, Table) and len(indexes) in (1, 2):
        chosen = [target.names[at] for at in positions(indexes[-1], len(target.names), lambda: target.names)]
        columns = {column: target.column(column) for column in chosen}
        if len(indexes) == 2 and indexes[0] is not None and columns:
            rows = positions(indexes[0], length(columns[chosen[0]]), target.rows.names if target.rows else tuple)
            columns = {column: take(value, rows) for column, value in columns.items()}
        return columns[chosen[0]] if len(columns) == 1 else Table(columns)
    if isinstance(target, Columns) and len(indexes) == 2:
        names = target.names or ()
        rows = positions(indexes[0], target.values.shape[0])
        picked = positions(indexes[1], target.values.shape[1], lambda: names)
        values = target.values[np.ix_(rows, picked)]
        if len(picked) == 1:
            return values[:, 0]
        return Columns(values=values, names=tuple(names[at] for at in picked) if names else None)
    if isinstance(target, Table) or len(indexes) != 1:
        raise DataError(f"incorrect number of dimensions in an index of '{name}'")
    vector = target.values.ravel("F") if isinstance(target, Columns) else target
    return take(vector, positions(indexes[0], length(vector)))
