"""R's functions that make, convert and rearrange vectors and matrices, on values."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rmodels.core.limits import MAX_CELLS, MAX_MADE_LENGTH, check_size
from rmodels.errors import DataError, warn
from rmodels.numerics import Floats
from rmodels.values import factors
from rmodels.values.dates import in_units
from rmodels.values.inputs import Table
from rmodels.values.kinds import (
    Columns,
    Factor,
    Logical,
    Value,
    length,
    missing_rows,
    numbers,
    on_one_clock,
    take,
    text_as_number,
    timed,
    to_factor,
)
from rmodels.values.operators import positions, recycled, sequence, shaped_like
from rmodels.values.times import DAYS, Times


def as_character(x: Value) -> Factor:
    coded = to_factor(x)
    return Factor.of_text(coded.codes, coded.levels)


def _common_codes(values: Sequence[Value]) -> tuple[list[np.ndarray], list[str]]:
    coded = [to_factor(value) for value in values]
    levels = list(dict.fromkeys(level for each in coded for level in each.levels))
    return [each.with_levels(levels).codes for each in coded], levels


def concatenate(*x: Value, **named: Value) -> Value:
    clock, values = on_one_clock(*x, *named.values())
    check_size("the length of c()", sum(map(length, values)), MAX_MADE_LENGTH)
    if any(isinstance(value, Factor) for value in values):
        codes, levels = _common_codes(values)
        return Factor.of_text(np.concatenate(codes), levels)
    joined = np.concatenate([numbers(value, "c()").ravel("F") for value in values] or [np.empty(0)])
    is_logical = values and all(isinstance(value, Logical) for value in values)
    return Logical(values=joined) if is_logical else timed(joined, clock)


def ifelse(test: Value, yes: Value, no: Value) -> Value:
    condition = numbers(test, "ifelse()").ravel()
    yes, no = on_one_clock(yes, no)[1]
    # R keeps the codes of a factor here, not its labels.
    yes, no = (as_numeric(x) if isinstance(x, Factor) and not x.is_text else x for x in (yes, no))
    if isinstance(yes, Factor) or isinstance(no, Factor):
        codes, levels = _common_codes((yes, no))
        chosen = np.where(condition != 0, *(np.resize(each, len(condition)) for each in codes))
        return Factor.of_text(np.where(np.isnan(condition), -1, chosen), levels)
    branches = (np.resize(numbers(each, "ifelse()"), len(condition)) for each in (yes, no))
    values = np.where(np.isnan(condition), np.nan, np.where(condition != 0, *branches))
    return Logical(values=values) if isinstance(yes, Logical) and isinstance(no, Logical) else values


def as_numeric(x: Value, units: str | None = None) -> Floats:
    if isinstance(x, Times) and units is not None:
        x = in_units(x, units)
    if not isinstance(x, Factor):
        return numbers(x, "as.numeric()").ravel("F")
    values = x.per_level([text_as_number(level) for level in x.levels] if x.is_text else range(1, len(x.levels) + 1))
    if (np.isnan(values) & (x.codes >= 0)).any():
        warn("NAs introduced by coercion")
    return values


def as_matrix(x: Value | Table) -> Columns:
    if isinstance(x, Table):
        return x.matrix("as.matrix()")
    return x if isinstance(x, Columns) else Columns(values=numbers(x, "as.matrix()")[:, None])


def bind_columns(named: list[tuple[str, Value | Table]]) -> Columns:
    """R's `cbind`, given a name, which may be empty, with each argument."""
    parts = [as_matrix(as_numeric(x) if isinstance(x, Factor) and not x.is_text else x) for _, x in named]
    arrays = recycled(*(part.values for part in parts))
    rows = max(map(len, arrays))
    check_size("the number of cells in cbind()", rows * sum(array.shape[1] for array in arrays), MAX_CELLS)
    names = [
        column
        for (name, x), part in zip(named, parts)
        for column in part.names or (("",) * part.values.shape[1] if isinstance(x, Columns) else (name,))
    ]
    values = np.hstack([np.broadcast_to(array, (rows, array.shape[1])) for array in arrays])
    return Columns(values=values, names=tuple(names) if any(names) else None)


def seq(from_: float = 1, to: float | None = None, by: float | None = None, length_out: int | None = None) -> Value:
    if length_out is not None:
        step = (to - from_) / max(1, length_out - 1) if to is not None else by or 1
        return sequence(from_, step, length_out)
    if to is None:
        from_, to = 1, from_
    step = by or (1 if to >= from_ else -1)
    if (to - from_) * step < 0:
        raise DataError("wrong sign in 'by' argument")
    return sequence(from_, step, np.floor((to - from_) / step + 1e-10) + 1)


def rep(x: Value, times: Value | None = None, each: int = 1, length_out: int | None = None) -> Value:
    counts = np.ones(1) if times is None else numbers(times, "'times'")
    total = length(x) * each * (counts.item() if counts.size == 1 else 1)
    check_size("the length of rep()", max(total, length(x) * each, counts.sum(), length_out or 0), MAX_MADE_LENGTH)
    rows = np.repeat(np.arange(length(x)), each)
    if length_out is not None:
        return take(x, np.resize(rows, length_out))
    return take(x, np.resize(rows, int(total)) if counts.size == 1 else np.repeat(rows, counts.astype(int)))


def paste(*x: Value, sep: str = " ") -> Factor:
    parts = recycled(*(coded.per_level(coded.levels, "NA") for coded in map(to_factor, x)))
    widest = sum(max(map(len, part), default=0) + len(sep) for part in parts)
    check_size("the number of characters in paste()", widest * max(map(len, parts), default=0), MAX_CELLS)
    codes, distinct = pd.factorize(np.array([sep.join(row) for row in zip(*np.broadcast_arrays(*parts))], object))
    return Factor.of_text(codes, list(distinct))


def row_names(x: Table) -> Factor:
    names = x.rows.names() if x.rows else []
    return Factor.of_text(np.arange(len(names)), names)


def complete_cases(*x: Value | Table) -> Logical:
    columns = [column for each in x for column in (map(each.column, each.names) if isinstance(each, Table) else [each])]
    return Logical.of(~np.any([missing_rows(column) for column in columns], axis=0))


def row_count(x: Value | Table) -> Floats:
    return np.array([float(len(x.rows or x.raw(x.names[0])) if isinstance(x, Table) else length(x))])


def order(x: Value, decreasing: bool = False) -> Floats:
    keys = np.where(x.codes < 0, np.nan, x.codes) if isinstance(x, Factor) else numbers(x, "order()").ravel()
    return np.argsort(-keys if decreasing else keys, kind="stable").astype(float) + 1


def sort(x: Value, decreasing: bool = False) -> Value:
    present = take(x, ~missing_rows(x))
    return take(present, order(present, decreasing).astype(int) - 1)


def diff(x: Value, lag: int = 1, differences: int = 1) -> Value:
    if lag < 1 or differences < 1:
        raise DataError("'lag' and 'differences' must be integers >= 1")
    values = numbers(x, "diff()")
    for _ in range(min(differences, len(values))):
        values = values[lag:] - values[:-lag]
    return timed(values, DAYS._replace(unit=x.clock.unit)) if isinstance(x, Times) else shaped_like(values, x)


def replace(x: Value, list: Value, values: Value) -> Floats:
    changed = numbers(x, "replace()").flatten()
    changed[positions(list, len(changed))] = numbers(values, "'values'")
    return changed


def generate_levels(n: int, k: int, length: int | None = None, labels: Value | None = None) -> Factor:
    """R's `gl`."""
    return factors.factor(rep(sequence(1, 1, n), each=k, length_out=length), labels=labels)
