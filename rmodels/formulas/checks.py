"""Refusals of data that a model cannot use: R's words first, then the column and the row at fault."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NoReturn

import numpy as np

from rmodels.errors import DataError, some_of, suggestion
from rmodels.evaluation.environment import Environment
from rmodels.numerics import Booleans, Floats, Integers
from rmodels.values.kinds import Factor, Logical, Value, length, level_of_double, missing_rows, numbers, text_as_number
from rmodels.values.labels import RowLabels
from rmodels.values.times import Times

_MOST_LEVELS_OF_MIXED_TEXT = 10
_PADDED = re.compile(r"0\d")
_NUMBER_MARKS = re.compile(r"[\s'’,.%$€£]")


def rows_at(rows: RowLabels, faulty: Booleans) -> str:
    """'row 3', or 'rows 3, 7 and 2 more', by the names that R prints."""
    where = np.flatnonzero(faulty)
    more = f" and {len(where) - 5} more" if len(where) > 5 else ""
    return f"row{'s' * (len(where) > 1)} {', '.join(rows.names(where[:5]))}{more}"


def check_finite(role: str, label: str, values: Floats, rows: RowLabels) -> None:
    """`role` is R's name for the argument: 'x' or 'y'."""
    faulty = np.logical_or.reduce(~np.isfinite(values).reshape(len(values), -1), axis=1)
    if faulty.any():
        raise DataError(f"NA/NaN/Inf in '{role}': {label} is infinite in {rows_at(rows, faulty)}")


def check_weights(weights: Floats, rows: RowLabels) -> None:
    faulty = ~((weights >= 0) & (weights < np.inf))
    if faulty.any():
        raise DataError(f"missing or negative weights not allowed: see {rows_at(rows, faulty)}")
    if not weights.any():
        raise DataError("0 (non-NA) cases: every weight is zero")


def refuse_missing(values: Mapping[str, Value], rows: RowLabels, action: str) -> NoReturn:
    missing = {label: missing_rows(value) for label, value in values.items()}
    worst_first = sorted((label for label in missing if missing[label].any()), key=lambda each: -missing[each].sum())
    places = some_of([f"{label} is missing in {rows_at(rows, missing[label])}" for label in worst_first], 3)
    raise DataError(f"{'missing values in object' if action == 'na.fail' else '0 (non-NA) cases'}: {places}")


def check_not_mostly_numbers(label: str, text: Factor, rows: RowLabels) -> None:
    """Refuse a column of measurements that a few stray cells, or the way its numbers are written, turned into text."""
    if not text.is_text or len(text.levels) <= _MOST_LEVELS_OF_MIXED_TEXT:
        return
    if sum(bool(_PADDED.match(level)) for level in text.levels) > 1:  # codes, such as 01A and 02
        return
    numeric = sum(not math.isnan(text_as_number(_NUMBER_MARKS.sub("", level))) for level in text.levels)
    if numeric > len(text.levels) / 2 and (cells := stray_cells(text, rows)):
        raise DataError(
            f"'{label}' is text, though it mostly holds numbers: it has {cells}. "
            f"Mend those cells, or write factor({label}) to ask for a factor"
        )


def stray_cells(text: Factor, rows: RowLabels) -> str:
    """The cells that are not numbers, and their rows, or nothing."""
    stray = [math.isnan(text_as_number(level)) for level in text.levels]
    cells = some_of([repr(level) for level, is_stray in zip(text.levels, stray) if is_stray])
    return cells and f"{cells} in {rows_at(rows, text.per_level(stray, False))}"


def check_new_columns(label: str, names: Sequence[str], new: Environment, old: Environment) -> None:
    """A variable must come from the new data. R would go on with the old values, and predict those."""
    assert new.table is not None
    absent = [name for name in names if name not in new.table]
    if len(absent) < len(names):  # the rest may be constants from outside the data
        absent = [name for name in absent if name in (old.table or ())]
    elif absent and ("$" in label or "[" in label):
        raise DataError(
            f"'newdata' had no variable {label}, and the variables found have the fitted rows: "
            "refit with bare column names and data="
        )
    if absent:
        raise DataError(f"object '{absent[0]}' not found in 'newdata'{suggestion(absent[0], new.table.names)}")


def _kind(value: Value) -> str:
    return "factor" if isinstance(value, Factor) else "logical" if isinstance(value, Logical) else "numeric"


def like_fitted(label: str, new: Value, old: Value) -> Value:
    """A variable on new rows, with the levels that it was fitted with."""
    if isinstance(new, np.ndarray | Times) and isinstance(old, np.ndarray | Times):
        return new
    if _kind(new) != _kind(old):
        if not missing_rows(new).all():
            raise DataError(
                f'variable \'{label}\' was fitted with type "{_kind(old)}" but type "{_kind(new)}" was supplied'
            )
        if isinstance(old, Factor):
            return old.replace(codes=np.full(length(new), -1))
        blank = np.full(length(new), np.nan)
        return Logical(values=blank) if isinstance(old, Logical) else blank
    if isinstance(new, Factor) and isinstance(old, Factor):
        return old.replace(codes=new.codes if new.levels == old.levels else _fitted_codes(label, new, old))
    if numbers(new)[:1].size not in (0, numbers(old)[:1].size):
        raise DataError(f"variable '{label}' has another number of columns than it was fitted with")
    return new


def _fitted_codes(label: str, new: Factor, old: Factor) -> Integers:
    """The codes of new values among the fitted levels, whether a number came as an integer or a double."""
    known = {level_of_double(level): level for level in old.levels} | {level: level for level in old.levels}
    new = new.replace(levels=tuple(known.get(each, known.get(level_of_double(each), each)) for each in new.levels))
    if unknown := [level for level in new.used_levels() if level not in known]:
        raise DataError(
            f"factor {label} has new level{'s' * (len(unknown) > 1)} {some_of(unknown)}; "
            f"it was fitted with {some_of(old.levels, 10)}"
        )
    return new.with_levels(old.levels).codes
