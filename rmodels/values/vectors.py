"""A model's variables as numbers and as matrices."""

import numpy as np

from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.errors import warn
from rmodels.numerics import Floats
from rmodels.values.dates import in_units
from rmodels.values.inputs import Table
from rmodels.values.kinds import (
    Columns,
    Factor,
    Logical,
    Value,
    missing_rows,
    numbers,
    text_as_number,
)
from rmodels.values.operators import recycled
from rmodels.values.times import Times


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


def complete_cases(*x: Value | Table) -> Logical:
    columns = [column for each in x for column in (map(each.column, each.names) if isinstance(each, Table) else [each])]
    return Logical.of(~np.any([missing_rows(column) for column in columns], axis=0))
