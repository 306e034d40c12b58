"""Putting a fit's columns beside the rows that they belong to."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.pairing import check_pairing
from rmodels.core.types import Data
from rmodels.errors import DataError
from rmodels.numerics import Integers
from rmodels.tidying.verbs import TidyFrame
from rmodels.values.inputs import as_table


def beside(data: Data, columns: Mapping[str, Any], shows_names: bool = True) -> TidyFrame:
    """A copy of a table, on its own index, with more columns. Row names other than 1 to n become a column too."""
    table = as_table(data)
    found = TidyFrame(table.frame())
    names = [] if table.rows is None else table.rows.names()
    if shows_names and any(name != str(number) for number, name in enumerate(names, 1)):
        found = found.drop(columns=".rownames", errors="ignore")
        found.insert(0, ".rownames", names)
    if shows_names and found.index.is_unique:  # as in a tibble, the rows print as their positions
        found.numbered_by(found.index)
    return found.assign(**{name: np.array(values) for name, values in columns.items() if values is not None})


def beside_fitted(
    data: Data, rows: pd.Index, columns: Mapping[str, Any], complete: Integers | None = None
) -> TidyFrame:
    """Like `beside` for values on the fitted `rows`, with NA in rows of `data` that the fit did not use.

    `complete` gives the positions of the fitted rows in a table that still has its incomplete rows.
    """
    index = as_table(data).frame().index
    if len(index) == len(rows):
        check_pairing({"the fit": rows, "data": index})
        return beside(data, columns)
    positions = index.get_indexer(rows) if index.is_unique and rows.is_unique else None
    if positions is None and complete is not None and complete[-1] < len(index) and index[complete].equals(rows):
        positions = complete
    if positions is None or positions.min() < 0:
        raise DataError(
            f"'data' has {len(index)} rows, and the fit's {len(rows)} cannot be found among them: "
            "give the table that was fitted, or other rows as 'newdata'"
        )
    spread = {name: np.full(len(index), np.nan) for name, values in columns.items() if values is not None}
    for name, values in spread.items():
        values[positions] = columns[name]
    return beside(data, spread)
