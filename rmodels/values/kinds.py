"""The values that R expressions evaluate to. A numeric vector is a plain array of doubles, NaN where missing."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rmodels.core.records import Record
from rmodels.errors import DataError, some_of
from rmodels.language.digits import number_as_text
from rmodels.numerics import Booleans, Floats, Integers
from rmodels.values.times import Clock, Times

# Spaces and signs sort before digits, in the order of the Unicode collation algorithm.
_SIGNS = "\t\n _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_SIGN_ORDER = str.maketrans(_SIGNS, "".join(map(chr, range(len(_SIGNS)))))


def dictionary_order(text: str) -> tuple[str, str, str]:
    """A sort key for R's order in an ordinary locale: by letter, then accent, then lower case first."""
    folded = text.casefold()
    letters = folded
    if not text.isascii():
        letters = "".join(c for c in unicodedata.normalize("NFD", folded) if not unicodedata.combining(c))
    return letters.translate(_SIGN_ORDER), folded, text.swapcase()


class Logical(Record):
    """Truth values as 1, 0 and NaN."""

    values: Floats

    @classmethod
    def of(cls, truth: ArrayLike, missing: ArrayLike = False) -> "Logical":
        return cls(values=np.where(missing, np.nan, truth))


class Factor(Record):
    """Codes into levels, with -1 where missing. Text is held this way too, with its levels sorted."""

    codes: Integers
    levels: tuple[str, ...]
    ordered: bool = False
    is_text: bool = False
    contrast: object = None
    """Set by `C(f, ...)`."""

    @classmethod
    def of_text(cls, codes: Integers, texts: Sequence[str]) -> "Factor":
        levels = sorted(set(texts), key=dictionary_order)
        return cls(codes=codes, levels=tuple(texts), is_text=True).with_levels(levels)

    def with_levels(self, levels: Iterable[str]) -> "Factor":
        """The same values under other levels. A value that is not among them becomes missing."""
        positions = {level: position for position, level in enumerate(levels)}
        recoding = np.array([*(positions.get(level, -1) for level in self.levels), -1])
        return self.replace(codes=recoding[self.codes], levels=tuple(positions))

    def used_levels(self) -> list[str]:
        counts = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]
        return [level for level, count in zip(self.levels, counts.tolist()) if count]

    def without_unused_levels(self) -> "Factor":
        used = self.used_levels()
        return self if len(used) == len(self.levels) else self.with_levels(used)

    def per_level(self, values: Sequence[object], missing: object = np.nan) -> np.ndarray:
        """For each row, the value of its level."""
        return np.array([*values, missing], dtype=object if missing is None else None)[self.codes]


class Columns(Record):
    """A numeric matrix, such as `cbind(a, b)` or a basis."""

    values: Floats
    names: tuple[str, ...] | None = None
    replay: Callable[..., "Columns"] | None = None
    """Makes the same basis at new values of the first `inputs` arguments."""
    inputs: int = 1


Value = Floats | Logical | Factor | Columns | Times


def length(value: Value) -> int:
    """The number of rows."""
    return len(value.codes if isinstance(value, Factor) else numbers(value))


def take(value: Value, rows: Integers | Booleans | slice) -> Value:
    if isinstance(value, np.ndarray):
        return value[rows]
    if isinstance(value, Factor):
        return value.replace(codes=value.codes[rows])
    return value.replace(values=value.values[rows])


def missing_rows(value: Value) -> Booleans:
    if isinstance(value, Factor):
        return value.codes < 0
    missing = np.isnan(numbers(value))
    return missing if missing.ndim == 1 else np.logical_or.reduce(missing, axis=1)


def numbers(value: object, use: str = "this use") -> Floats:
    """The numbers in a value. Text and factors are refused, naming `use` and the cells that are not numbers."""
    if isinstance(value, np.ndarray):
        return value
    if isinstance(value, Logical | Columns | Times):
        return value.values
    if not isinstance(value, Factor):
        raise DataError(f"non-numeric argument to {use}")
    if not value.is_text:
        raise DataError(f"non-numeric argument: {use} is not meaningful for factors")
    words = [repr(level) for level in value.levels if np.isnan(text_as_number(level))]
    raise DataError(f"non-numeric argument to {use}: it holds text{' such as ' + some_of(words, 3) if words else ''}")


def on_clock(value: Value, clock: Clock, format: str | None = None) -> Times:
    """Times, text that spells them, or numbers in the clock's own unit, as times on that clock."""
    if isinstance(value, Factor):
        spelt = Times.of_text(value.levels, format)
        value = spelt.replace(values=value.per_level(spelt.values.tolist()))
    return value.on(clock) if isinstance(value, Times) else Times(values=numbers(value).ravel(), clock=clock)


def on_one_clock(*values: Value) -> tuple[Clock | None, Sequence[Value]]:
    """If any of the values are times, the finest of their clocks, and all the values on it."""
    if not (clocks := [each.clock for each in values if isinstance(each, Times)]):
        return None, values
    texts = (each for each in values if isinstance(each, Factor))
    clocks += [Times.of_text(each.levels).clock for each in texts]
    clock = min(clocks, key=lambda each: (each.unit, each.zone is None))
    return clock, [on_clock(each, clock) for each in values]


def timed(values: Floats, clock: Clock | None) -> "Floats | Times":
    return values if clock is None else Times(values=values, clock=clock)


def text_as_number(text: str) -> float:
    try:
        return np.nan if "_" in text else float(text)
    except ValueError:
        return np.nan


def to_factor(value: Value) -> Factor:
    """R's `as.factor`."""
    if isinstance(value, Factor):
        return value.without_unused_levels().replace(is_text=False) if value.is_text else value
    if isinstance(value, Logical):
        return logical_factor(value).without_unused_levels()
    codes, distinct = pd.factorize(numbers(value, "factor()").ravel("F"), sort=True)
    # Whole numbers are most often R's integers, which never print as 1e+05.
    labels = [str(int(x)) if x.is_integer() and abs(x) < 2**31 else _level(x) for x in distinct.tolist()]
    if isinstance(value, Times) and not value.clock.is_difference:
        labels = value.replace(values=distinct).texts()
    factor = Factor(codes=codes, levels=tuple(labels))
    return factor if len(set(labels)) == len(labels) else factor.with_levels(dict.fromkeys(labels))


def _level(number: float) -> str:
    """Fifteen digits, as in R, but all of them for a long whole number, which is most often an identifier."""
    text = number_as_text(number)
    return str(int(number)) if number.is_integer() and abs(number) < 2**64 and float(text) != number else text


def level_of_double(level: str) -> str:
    """A level as R spells it when it comes from a double: 100000 is 1e+05."""
    is_round = level.endswith("00000") and level.removeprefix("-").isdecimal()
    return number_as_text(float(level)) if is_round else level


def logical_factor(value: Logical) -> Factor:
    return Factor(codes=np.where(np.isnan(value.values), -1, value.values).astype(np.intp), levels=("FALSE", "TRUE"))


def to_python(value: object) -> Any:
    """A value as a new array or Categorical, for users' hands."""
    if isinstance(value, Factor):
        if value.is_text:
            return value.per_level(value.levels, None)
        return pd.Categorical.from_codes(value.codes, value.levels, value.ordered)
    if isinstance(value, Times):
        return value.stamps().array
    if isinstance(value, Logical):
        return pd.array(value.values, dtype="boolean") if missing_rows(value).any() else value.values == 1
    return numbers(value).copy() if isinstance(value, np.ndarray | Columns) else value
