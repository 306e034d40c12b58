"""Pivots in tidyr's order of rows and columns, which `melt` and `pivot` do not keep."""

from collections.abc import Callable, Sequence

import numpy as np

from rmodels.base.tidyverse.groups import group_numbers
from rmodels.base.tidyverse.selecting import Selection, selected
from rmodels.base.tidyverse.tables import Table, stacked, vector_of
from rmodels.errors import DataError
from rmodels.values.calling import R_FUNCTIONS
from rmodels.values.coercion import texts_of
from rmodels.values.rvector import character


def longer(
    table: Table,
    cols: Selection,
    names_to: str = "name",
    values_to: str = "value",
    names_prefix: str = "",
    values_drop_na: bool = False,
    by_column: bool = False,
) -> Table:
    """Some columns stacked into one, row by row (`pivot_longer`) or column by column (`gather`)."""
    names = selected(table, cols)
    order = np.arange(len(names) * len(table)).reshape(len(names), -1).ravel("C" if by_column else "F")
    which, rows = np.divmod(order, max(len(table), 1))
    kept = {name: vector_of(column).take(rows) for name, column in table.items() if name not in names}
    if not names or names_to in kept or values_to in kept:
        raise DataError("a pivot needs at least one column, and new names that the table does not have")
    labels = R_FUNCTIONS["sub"](f"^{names_prefix}", "", character(names)).take(which)
    values = stacked([vector_of(table[name]) for name in names]).take(order)
    long = table.like(kept | {names_to: labels, values_to: values})
    return long.dropna(subset=[values_to]) if values_drop_na else long


def wider(
    table: Table,
    names_from: Selection = ("name",),
    values_from: Selection = ("value",),
    id_cols: Selection | None = None,
    names_prefix: str = "",
    names_sep: str = "_",
    values_fill: object = None,
    sort: bool = False,
) -> Table:
    """A column for each name, in order of appearance (`pivot_wider`) or sorted (`spread`)."""
    keys, values = selected(table, names_from), selected(table, values_from)
    others = table.drop(columns=keys + values)
    ids = list(others.columns) if id_cols is None else selected(others, id_cols)
    texts = [name for name in ids + keys if sort and vector_of(table[name]).kind == "character"]
    ordered = table.assign(**{name: R_FUNCTIONS["as_factor"](table[name]) for name in texts})  # in R's alphabet
    rows, places = group_numbers(ordered, ids, sort), group_numbers(ordered, keys, sort)
    gap = "<NA>" if sort else "NA"
    first_rows, first_places = (np.unique(each, return_index=True)[1] for each in (rows, places))
    cells = np.full((len(first_places), len(first_rows)), -1 if values_fill is None else len(table))
    cells[places, rows] = np.arange(len(table))
    if table.duplicated(ids + keys).any():
        raise DataError("values are not uniquely identified: summarise the duplicates first")
    parts = zip(*(texts_of(vector_of(table[key]).take(first_places)) for key in keys))
    labels = [names_prefix + names_sep.join(gap if text is None else text for text in each) for each in parts]
    wide = {name: vector_of(table[name]).take(first_rows) for name in ids}
    for name in values:
        column = vector_of(table[name])
        if values_fill is not None:
            column = stacked([column, R_FUNCTIONS["replace_na"](column.take(np.array([-1])), values_fill)])
        prefix = name + names_sep if len(values) > 1 else ""
        wide |= {prefix + label: column.take(at) for label, at in zip(labels, cells)}
    return table.like(wide)


def matching(other: Table, on: Sequence[str] | None = None, keep: bool = True) -> Callable[[Table], np.ndarray]:
    """A mask for `.loc` of the rows that another table has (`semi_join`), or with `keep=False` lacks (`anti_join`)."""

    def rows(table: Table) -> np.ndarray:
        keys = list(on or table.columns.intersection(other.columns))
        found = table[keys].merge(other[keys].drop_duplicates().assign(_found=1), "left", keys)
        return found["_found"].notna().to_numpy() == keep

    return rows
