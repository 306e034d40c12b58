"""Users' vectors and matrices as numbers."""

import numpy as np

from rmodels.errors import DataError
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix
from rmodels.values.inputs import as_table, is_foreign, snapshot, to_value
from rmodels.values.kinds import Columns, Factor, numbers


def numeric(x: object, name: str = "x") -> Columns:
    """A vector, matrix or table as numbers with their column names. A vector keeps its one dimension."""
    x = snapshot(x) if is_foreign(x) else x
    value = as_table(x).matrix(name) if isinstance(x, dict) else to_value(x, name)
    if isinstance(value, Factor):
        raise DataError(f"'{name}' must be numeric, but it {'holds text' if value.is_text else 'is a factor'}")
    return value if isinstance(value, Columns) else Columns(values=numbers(value))


def sample(x: object, name: str = "x", na_rm: bool = False) -> Floats:
    """All the numbers in `x` as one vector. Several columns of a data frame are refused, as R refuses them."""
    found = numeric(x, name)
    if found.names and len(found.names) > 1 and not isinstance(x, Matrix):
        raise DataError(f"'{name}' must be a numeric vector, not a table of {len(found.names)} columns: choose one")
    values = found.values.ravel("F")
    return values[~np.isnan(values)] if na_rm else values


def midranks(values: Floats) -> tuple[Floats, Floats]:
    """Ranks from 1, averaged within ties, and the size of each group of equal values. None may be missing."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group], sizes.astype(float)
