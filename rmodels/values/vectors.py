"""A model's variables as numbers and as matrices."""

import numpy as np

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


def complete_cases(*x: Value | Table) -> Logical:
    columns = [column for each in x for column in (map(each.column, each.names) if isinstance(each, Table) else [each])]
    return Logical.of(~np.any([missing_rows(column) for column in columns], axis=0))
