"""Making tibbles, and binding them."""

import numpy as np

from rmodels.base.in_data import in_data
from rmodels.base.tidyverse.tables import recycled, stacked
from rmodels.core.boundary import has_effects
from rmodels.errors import DataError
from rmodels.printing.text import say
from rmodels.values.calling import R_FUNCTIONS, Dots, r_function
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector, character, frame_of, integer, logical, r_list
from rmodels.values.tibbles import glimpse_text, groups_of, is_tibble, made_tibble


def _frame(columns: dict[str, RVector], like: RVector | None = None) -> RVector:
    """A tibble, unless it is to be like a plain data frame."""
    rows = next((column.nrow for column in columns.values() if column.nrow != 1), 1)
    frame = frame_of([recycled(column, rows) for column in columns.values()], columns)
    if like is None or not like.is_frame:
        return made_tibble(frame)
    return made_tibble(frame, groups_of(like)) if is_tibble(like) else frame


def _columns(dots: Dots) -> dict[str, RVector]:
    columns: dict[str, RVector] = {}
    for name, given in dots.pairs():
        value = as_vector(in_data(r_list(columns.values(), names=columns), given) if callable(given) else given)
        value = R_FUNCTIONS["as_data_frame"](value) if value.is_matrix and not name else value
        for label, column in value.items() if value.is_frame else [(name, value)] * (value.kind != "NULL"):
            if not label or label in columns:
                raise DataError(f"each column needs a name of its own, and '{label}' is none")
            columns[label] = column
    return columns


@r_function
def tibble(dots: Dots) -> RVector:
    """A tibble. A column may be a function of those before it, as in `tibble(x=c(1, 2), y=lambda x: 2 * x)`."""
    return _frame(_columns(dots))


@r_function
def as_tibble(x: RVector, rownames: str | None = None) -> RVector:
    """A data frame, a matrix, a list or a table as a tibble. `rownames` names a column for the row names."""
    if "table" in x.classes:
        frame = R_FUNCTIONS["as_data_frame"](x, stringsAsFactors=False)
        return made_tibble(frame.replace(names=[*frame.names[:-1], "n"]))
    frame = x if x.is_list else R_FUNCTIONS["as_data_frame"](x) if x.is_matrix else frame_of([x], ["value"])
    labels = {rownames: character(frame.row_labels())} if rownames else {}
    return _frame(labels | dict(frame.items()))


@r_function
def rownames_to_column(_data: RVector, var: str = "rowname") -> RVector:
    """A data frame with its row names as its first column (tibble's `rownames_to_column`)."""
    return _frame({var: character(_data.row_labels())} | dict(_data.items()), _data)


@r_function
def rowid_to_column(_data: RVector, var: str = "rowid") -> RVector:
    """A data frame with its row numbers as its first column (tibble's `rowid_to_column`)."""
    return _frame({var: integer(np.arange(_data.nrow) + 1)} | dict(_data.items()), _data)


@r_function
def column_to_rownames(_data: RVector, var: str = "rowname") -> RVector:
    """A data frame with one column as its row names (tibble's `column_to_rownames`)."""
    others = {name: column for name, column in _data.items() if name != var}
    return frame_of(others.values(), others, R_FUNCTIONS["as_character"](_data[var]).array)


@r_function
def bind_cols(dots: Dots) -> RVector:
    """Tables and named vectors side by side (dplyr's `bind_cols`)."""
    first = dots.values[0]
    return _frame(_columns(dots), first).replace(row_names=first.row_names)


@r_function
def bind_rows(dots: Dots) -> RVector:
    """Tables one under another, with NA for a column that one lacks (dplyr's `bind_rows`)."""
    pairs = [(name, x) for name, x in dots.pairs() if name != ".id" and x is not None]
    if len(pairs) == 1 and pairs[0][1].is_list and all(getattr(x, "is_frame", False) for x in pairs[0][1].held):
        pairs = pairs[0][1].items()
    frames = [x if x.is_frame else as_tibble(R_FUNCTIONS["as_list"](x)) for _, x in pairs]
    parts = [dict(frame.items()) for frame in frames]
    if ".id" in dots.names:
        title, labels = dict(dots.pairs())[".id"].item(), [name or str(at + 1) for at, (name, _) in enumerate(pairs)]
        parts = [{title: character([label] * x.nrow)} | part for label, x, part in zip(labels, frames, parts)]
    names = dict.fromkeys(name for part in parts for name in part)
    gaps = [logical(np.full(frame.nrow, np.nan)) for frame in frames]
    bound = _frame({name: stacked([x.get(name, gap) for x, gap in zip(parts, gaps)]) for name in names}, frames[0])
    rows = [label for frame in frames for label in frame.row_labels()]
    is_named = not is_tibble(bound) and len(set(rows)) == len(rows) and not any(map(str.isdigit, rows))
    return bound.replace(row_names=rows) if is_named else bound


@r_function
def add_row(_data: RVector, dots: Dots) -> object:
    """A table with more rows at its end (tibble's `add_row`)."""
    if others := [name for name in dots.names if name not in dict(_data.items())]:
        raise DataError(f"add_row() takes only the table's columns here, and not '{others[0]}'")
    return bind_rows(_data, _frame(_columns(dots)))


@r_function
def all_combinations(dots: Dots) -> RVector:
    """A tibble of all combinations, in which the first vector varies slowest (tidyr's `expand_grid`)."""
    if not all(dots.names) or any(each.is_list for each in dots.values):
        raise DataError("expand_grid() takes named vectors here")
    places = np.indices([len(each) for each in dots.values])
    return _frame({name: x.take(at.ravel()) for (name, x), at in zip(dots.pairs(), places)})


@has_effects
@r_function
def glimpse(x: RVector) -> object:
    """Print each column's type and first values on a line (dplyr's `glimpse`)."""
    if x.is_frame:
        say(glimpse_text(x))
    else:
        R_FUNCTIONS["str_"](x)
    return R_FUNCTIONS["invisible"](x)
