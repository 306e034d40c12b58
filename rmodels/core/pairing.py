"""What we need to know of pandas' objects, and the check on those whose rows are paired."""

from collections.abc import Mapping
from itertools import combinations

import pandas as pd

from rmodels.errors import DataError

PANDAS_COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3
LABELLED = (pd.Series, pd.DataFrame)
DRAWN = "drawn at random"
"""A key of `attrs`, on a pandas object that stands for one of R's values, which pair by position."""


def check_pairing(given: Mapping[str, object]) -> None:
    """Refuse the same rows in two orders: pandas would pair them by label, and R by position."""
    indexes: dict[str, pd.Index] = {}
    for name, each in given.items():
        index = each.index if isinstance(each, LABELLED) and DRAWN not in each.attrs else each
        if isinstance(index, pd.Index) and not any(map(index.equals, indexes.values())):
            indexes[name] = index
    for (first, rows), (second, others) in combinations(indexes.items(), 2):
        if len(rows) == len(others) and rows.nlevels == others.nlevels and _have_same_labels(rows, others):
            first, second = (f"argument {name[2:]}" if name[:2] == ".." else f"'{name}'" for name in (first, second))
            raise DataError(
                f"{second} has the same row labels as {first} in another order; "
                "use .reindex() to match by label, or .to_numpy() to match by position"
            )


def _have_same_labels(rows: pd.Index, others: pd.Index) -> bool:
    return bool(rows.isin(others).all() and others.isin(rows).all())
