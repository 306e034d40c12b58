"""Recycling, sequences, crossing and the operators on times, for the variables of a model frame."""

from collections.abc import Callable, Sequence

import numpy as np

from rmodels.core.limits import MAX_MADE_LENGTH, check_size
from rmodels.errors import DataError
from rmodels.numerics import Floats, Integers
from rmodels.values import arithmetic, conversion, indexing
from rmodels.values.kinds import (
    Factor,
    Logical,
    Value,
    numbers,
    on_one_clock,
    timed,
)
from rmodels.values.times import DAYS, Times, difference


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


def scalar(value: object, use: str) -> float:
    values = numbers(value, use)
    if values.size != 1 or not np.isfinite(values).all():
        raise DataError(f"{use} must be one finite number")
    return values.item()


def binary(symbol: str, left: Value, right: Value) -> Value:
    return conversion.as_value(arithmetic.binary(symbol, conversion.from_value(left), conversion.from_value(right)))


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
    if symbol in arithmetic.ARITHMETIC and instants and (symbol != "-" and (symbol != "+" or len(instants) == 2)):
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


def positions(index: Value, size: int, names: Callable[[], Sequence[str]] = tuple) -> Integers:
    """The positions, from 0, that an R index picks, where all must exist. A missing index picks nothing."""
    given = conversion.from_value(index)
    if isinstance(index, Logical) and len(given) != size and (not len(given) or size % len(given)):
        raise DataError(f"a logical index of length {len(given)} does not fit {size} elements")
    places = indexing.positions(given, size, names() if given.kind == "character" else None)
    if given.kind == "character" and len(unknown := given.array[(places < 0) & ~given.missing()]):
        raise DataError(f"subscript out of bounds: nothing is named '{unknown[0]}'")
    if places.max(initial=-1) >= size:
        raise DataError(f"subscript out of bounds: {places.max() + 1} is past the last, {size}")
    return places[places >= 0]
