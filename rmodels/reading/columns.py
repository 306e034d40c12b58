"""R's names and types for the columns that pandas has parsed."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError, DataError
from rmodels.printing.numbers import undefined
from rmodels.values.kinds import Factor, text_as_number, to_python

CLASSES = ("character", "factor", "numeric", "double", "integer", "logical", "Date", "POSIXct", "NULL")
_TRUTHS = {"T": True, "TRUE": True, "F": False, "FALSE": False}


def column_classes(given: Any, names: Sequence[str]) -> dict[int, str]:
    """The classes that `colClasses` sets, by position."""
    if given is None:
        return {}
    if isinstance(given, dict):
        if unknown := [name for name in given if name not in names]:
            raise ArgumentError(f"not all columns named in 'colClasses' exist: {unknown} is not in {list(names)}")
        given = [given.get(name) for name in names]
    given = [given] if isinstance(given, str) else list(given)
    recycled = zip(range(len(names)), given * len(names))
    return {at: choose(each, CLASSES, "colClasses") for at, each in recycled if not pd.isna(each)}


class Spelling(NamedTuple):
    """How a file writes its values."""

    dec: str
    thousands: str | None
    na_strings: Sequence[str]
    strip_white: bool

    def number(self, cell: str) -> float | None:
        text = cell.strip().replace("\N{MINUS SIGN}", "-")
        if self.thousands:
            text = re.sub(rf"(?<=\d){re.escape(self.thousands)}(?=\d{{3}}(?!\d))", "", text)
        if self.dec != "." and "." in text:
            return None
        value = text_as_number(text.replace(self.dec, "."))
        return undefined(value) if value == value or text in ("NaN", "nan") else None


class TextColumn:
    """A column that pandas left as text. Each distinct cell is looked at once."""

    def __init__(self, cells: np.ndarray, spelling: Spelling) -> None:
        self.codes, distinct = pd.factorize(cells)
        self.spelling = spelling
        texts = [str(cell).strip() if spelling.strip_white else str(cell) for cell in distinct.tolist()]
        self.cells = [None if text in spelling.na_strings else text for text in texts]

    def _spread(self, values: Sequence[Any], dtype: Any) -> np.ndarray:
        return np.array([*values, None], dtype=dtype)[self.codes]

    def numbers(self) -> np.ndarray | None:
        values = []
        for cell in self.cells:
            values.append(self.spelling.number(cell) if cell else np.nan)
            if values[-1] is None:
                return None
        return self._spread(values, float)

    def truths(self) -> Any:
        if not all(cell.upper() in _TRUTHS for cell in self.cells if cell):
            return None
        truths = pd.array(self._spread([_TRUTHS.get((cell or "").upper()) for cell in self.cells], object), "boolean")
        return truths if truths.isna().any() else truths.to_numpy(bool)

    def text(self) -> np.ndarray:
        return self._spread(self.cells, object)

    def factor(self) -> pd.Categorical:
        codes, levels = pd.factorize(np.array(self.cells, dtype=object))
        return to_python(Factor.of_text(np.append(codes, -1)[self.codes], levels.tolist()).replace(is_text=False))

    def guessed(self) -> Any:
        """Numbers or truth values, or None if the column is text. A lone F or T is a code, as for sex."""
        if (numbers := self.numbers()) is not None:
            return narrowed(numbers)
        if len(self.cells) < 20 and {cell for cell in self.cells if cell} not in ({"F"}, {"T"}):
            return None if any(cell in ("t", "f") for cell in self.cells) else self.truths()
        return None

    def converted(self, kind: str, name: str) -> Any:
        if kind in ("character", "factor"):
            return self.text() if kind == "character" else self.factor()
        if kind in ("Date", "POSIXct"):
            times = pd.to_datetime(
                [cell or None for cell in self.cells], format="ISO8601", errors="coerce", utc=kind != "Date"
            )
            # A time has a zone, which tells it from a date even at midnight.
            values = (times.tz_localize(None) if kind == "Date" else times).array.take(self.codes, allow_fill=True)
            wrong = [cell for cell, time in zip(self.cells, times) if cell and pd.isna(time)]
        elif kind == "logical":
            values, wrong = self.truths(), [cell for cell in self.cells if cell and cell.upper() not in _TRUTHS]
        else:
            values = self.numbers()
            read = ((cell, self.spelling.number(cell)) for cell in self.cells if cell)
            wrong = [cell for cell, number in read if number is None or (kind == "integer" and number % 1)]
        if wrong:
            raise DataError(f"expected {kind} in column '{name}', got {wrong[0]!r}: change colClasses or na_strings")
        return narrowed(values) if kind == "integer" else values


def narrowed(numbers: Any) -> np.ndarray:
    """Integers, if all the numbers are whole."""
    return numbers.astype(np.int64) if ((numbers % 1 == 0) & (np.abs(numbers) < 2**31)).all() else numbers
