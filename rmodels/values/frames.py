"""R's functions that make data frames, and that take some rows of a value."""

import math
from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
import pandas as pd

from rmodels.core.verbs import method_of
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.language.call import written_arguments
from rmodels.language.caller import user_frame
from rmodels.language.deparser import deparse
from rmodels.language.nodes import Apply, Constant, Node
from rmodels.language.site import written_call
from rmodels.numerics import Booleans
from rmodels.values.calling import NO_DOTS, Dots, formula_functions, r_function
from rmodels.values.coercion import cells_as, texts_of
from rmodels.values.conversion import as_vector
from rmodels.values.indexing import subset, take_rows
from rmodels.values.lists import factored, joined
from rmodels.values.matrices import axis_names, check_cells
from rmodels.values.rvector import RVector, character, factor_of, frame_of, integer, logical, r_list
from rmodels.values.syntactic import syntactic_names

_NOT_GIVEN = logical([])


def as_column(x: RVector) -> RVector:
    """A value without the names that a data frame's column does not keep."""
    return x if x.is_matrix else x.replace(dim=None, dimnames=None, titles=None, names=None)


def _columns_of(x: RVector) -> tuple[list[tuple[str, RVector]], np.ndarray | None]:
    """The columns that a value gives to a data frame, with empty names where it has none, and its row names."""
    if "table" in x.classes and x.dim:
        x = as_data_frame_table(x)
    elif x.is_list and not x.is_frame and "AsIs" not in x.classes:
        x = framed(Dots(x.array, x.names), check_names=False)
    if x.is_frame:
        return x.items(), x.row_names
    if x.dim is None or len(x.dim) == 1 or (x.is_matrix and "AsIs" in x.classes):
        return [("", as_column(x))], x.names
    grid = x.array.reshape(x.nrow, math.prod(x.dim[1:]), order="F")
    labels = [""] * grid.shape[1]
    if x.dimnames and all(each is not None for each in x.dimnames[1:]):
        crossed = pd.MultiIndex.from_product(x.dimnames[:0:-1])
        labels = [".".join(map(str, each[::-1])) for each in crossed]
    rows = axis_names(x, 0)
    if rows is not None and not pd.Index(rows).is_unique:
        rows = np.array(syntactic_names([each or "" for each in rows]), dtype=object)
    return [(label, RVector(cells, x.kind)) for label, cells in zip(labels, grid.T)], rows


def argument_written(function: str, position: int, value: RVector) -> Node | None:
    """What the user wrote for a positional argument of the current call, if that can be seen."""
    written = written_call(user_frame(), function)
    if written and position < len(written.positional) and formula_functions.get() is None:
        return written.positional[position]
    return written_arguments(function, [value])[0]


def _written(x: RVector, expression: Node | None) -> str:
    """What names a column that was given no name."""
    if isinstance(expression, Apply) and expression.function == "I":
        expression = expression.arguments[0][1]
    if expression is not None:
        return deparse(expression)
    if x.kind == "character" and len(x) == 1:
        return deparse(Constant(x.item()))
    return cells_as(r_list([x.take(np.arange(min(len(x), 100)))]), "character")[0]


def _are_usable(row_names: np.ndarray | None) -> bool:
    return row_names is not None and any(row_names) and pd.Index(row_names).is_unique and None not in row_names


def framed(dots: Dots, check_names: bool = True) -> RVector:
    """Values side by side as a data frame. Short ones are repeated, and the first with names names the rows."""
    columns: list[RVector] = []
    names: list[str] = []
    found, sizes = [], []
    expressions = [None] * len(dots) if all(dots.names) else dots.expressions()
    for (name, value), expression in zip(dots.pairs(), expressions):
        x = as_vector(value)
        own, rows = ([], None) if x.kind == "NULL" else _columns_of(x)
        if len(own) == 1:
            names.append(own[0][0] or name or _written(x, expression))
        else:
            numbered = "V{}" if any(label for label, _ in own) else "{}"
            names += [f"{name}." * bool(name) + (label or numbered.format(at)) for at, (label, _) in enumerate(own, 1)]
        columns += [column for _, column in own]
        sizes.append(own[0][1].nrow if own else x.nrow)
        found += [rows] * _are_usable(rows)
    count = max(sizes, default=0)
    if count and any(not size or count % size for size in sizes):
        raise DataError(f"arguments imply differing number of rows: {', '.join(map(str, dict.fromkeys(sizes)))}")
    row_names = next((rows for rows in found if rows is not None and len(rows) == count), None)
    if found and row_names is None:
        warn("row names were found from a short variable and have been discarded")
    check_cells((count, len(columns)), "data.frame")
    columns = [x if x.nrow == count else take_rows(x, np.arange(count) % x.nrow) for x in columns]
    return frame_of(columns, syntactic_names(names) if check_names else names, row_names)


def finished(frame: RVector, row_names: RVector = _NOT_GIVEN, as_factors: bool = False) -> RVector:
    """A data frame with other row names, which may be one of its columns, and perhaps with its text as factors."""
    items = [(name, factored(x) if as_factors and x.kind == "character" else x) for name, x in frame.items()]
    rows = frame.row_names if row_names is _NOT_GIVEN else None
    if len(row_names) == 1 and frame.nrow != 1:
        names, chosen = [name for name, _ in items], row_names.item()
        if chosen not in (*names, *range(1, len(names) + 1)):
            raise ArgumentError("'row.names' should specify one of the variables")
        row_names = items.pop(names.index(chosen) if chosen in names else int(chosen) - 1)[1]
    if len(row_names):
        if items and len(row_names) != frame.nrow:
            raise DataError("row names supplied are of the wrong length")
        rows = texts_of(row_names)
        if row_names.missing().any():
            raise DataError("row names contain missing values")
        if (repeated := pd.Index(rows).duplicated()).any():
            raise DataError(f"duplicate row.names: {', '.join(pd.unique(rows[repeated]))}")
    return frame_of([x for _, x in items], [name for name, _ in items], rows)


@r_function
def data_frame(
    dots: Dots, row_names: RVector = _NOT_GIVEN, check_names: bool = True, stringsAsFactors: bool = False
) -> RVector:
    """A data frame of vectors, matrices, lists and other data frames. A plain variable names its own column."""
    return finished(framed(dots, check_names), row_names, stringsAsFactors)


@r_function
def as_data_frame(x: RVector, row_names: RVector | None = None, dots: Dots = NO_DOTS) -> RVector:
    """A matrix, a list or a vector as a data frame, or a table as one with a row for each cell."""
    options = {name.replace(".", "_"): value for name, value in dots.pairs()}
    if "table" in x.classes and x.dim:
        return as_data_frame_table(x, row_names, **options)
    if method := method_of(x.origin, "as_data_frame"):
        return as_vector(method())
    if x.is_frame:
        frame = x.replace(classes=("data.frame",), attributes=None if "tbl_df" in x.classes else x.attributes)
    elif x.is_list or x.kind == "NULL":
        frame = framed(Dots(x.array, options.get("col_names", x.names)), bool(options.get("check_names", True)))
    else:
        own, rows = _columns_of(x)
        names = [label or f"V{at}" for at, (label, _) in enumerate(own, 1)]
        if len(x.dim or ()) < 2:
            names = [_written(x, argument_written("as_data_frame", 0, x))]
        frame = frame_of([column for _, column in own], names, rows if _are_usable(rows) else None)
    as_factors = bool(options.get("stringsAsFactors", False)) and not x.is_frame
    return finished(frame, _NOT_GIVEN if row_names is None else row_names, as_factors)


def lettered(size: int) -> list[str]:
    return [ascii_uppercase[at % 26] + str(at // 26 or "") for at in range(size)]


@r_function
def as_data_frame_table(
    x: RVector, row_names: RVector | None = None, responseName: str = "Freq", stringsAsFactors: bool = True
) -> RVector:
    """An array as a data frame with a column for each dimension, and a row for each cell."""
    dim = x.dim or (len(x),)
    labels = [lettered(size) if (own := axis_names(x, axis)) is None else own for axis, size in enumerate(dim)]
    grid = expand_grid(r_list(map(character, labels), names=x.titles), stringsAsFactors=stringsAsFactors)
    frame = frame_of([*grid.array, x.bare()], syntactic_names([*grid.names, responseName]))
    return finished(frame, _NOT_GIVEN if row_names is None else row_names, False)


@r_function
def expand_grid(dots: Dots, stringsAsFactors: bool = True, KEEP_OUT_ATTRS: bool = True) -> RVector:
    """A data frame of all combinations of some vectors, of which the first varies fastest."""
    given = [(name, as_vector(x)) for name, x in dots.pairs()]
    if len(given) == 1 and given[0][1].is_list:
        given = given[0][1].items()
    sizes = [len(x) for _, x in given]
    check_cells((*sizes, len(sizes)), "expand.grid")
    columns = []
    for (_, x), positions in zip(given, np.indices(sizes)):
        if stringsAsFactors and x.kind == "character":
            x = factor_of(*pd.factorize(x.array))
        columns.append(as_column(x.take(positions.ravel("F"))))
    return frame_of(columns, [name or f"Var{at}" for at, (name, _) in enumerate(given, 1)])


@r_function
def stack(x: RVector) -> RVector:
    """The vectors of a list or a data frame in one column, `values`, beside their names in `ind`."""
    kept = [(name, each) for name, each in x.items() if each is not None and not each.classes and not each.dim]
    if not kept:
        raise DataError("no vector columns were selected")
    if len(kept) < len(x):
        warn("non-vector columns will be ignored")
    codes, levels = pd.factorize(np.array([name for name, _ in kept], dtype=object))
    origins = factor_of(np.repeat(codes, [len(each) for _, each in kept]), levels)
    return frame_of([joined([each for _, each in kept]), origins], ("values", "ind"))


def _end(x: RVector, n: RVector | None, is_last: bool, keep_numbers: bool = False) -> RVector:
    sizes = (x.nrow, x.ncol) if x.is_frame else x.dim or (len(x),)
    counts = [6.0] if n is None else n.array.tolist()
    if not 0 < len(counts) <= len(sizes) or (n is not None and (not n.is_numeric or n.missing().all())):
        raise ArgumentError("invalid 'n' - must contain at least one non-missing element, got none.")
    picks = []
    for size, count in zip(sizes, [*counts, *[np.inf] * len(sizes)]):
        kept = int(max(size + count, 0) if count < 0 else min(size, count))
        picks.append(np.arange(size - kept, size) if is_last else np.arange(kept))
    part = as_vector(subset(x, [integer(each + 1) for each in picks], drop=False))
    if keep_numbers and x.is_matrix and axis_names(x, 0) is None:
        labels = [f"[{at + 1},]".rjust(len(f"[{x.nrow},]")) for at in picks[0]]
        return part.replace(dimnames=(labels, axis_names(part, 1)))
    return part


@r_function
def head(x: RVector, n: RVector | None = None) -> RVector:
    """The first six elements or rows, or the first `n`. A negative `n` says how many to drop from the end."""
    return _end(x, n, False)


@r_function
def tail(x: RVector, n: RVector | None = None, keepnums: bool = True) -> RVector:
    """The last six elements or rows, or the last `n`. A negative `n` says how many to drop from the start."""
    return _end(x, n, True, keepnums)


def incomplete(values: Sequence[RVector]) -> Booleans:
    """Whether each row has a missing cell in any of these."""
    if len({x.nrow for x in values}) != 1:
        raise DataError(
            "not all arguments have the same length" if len(values) else "no input has determined the number of cases"
        )
    gaps = np.zeros(values[0].nrow, dtype=bool)
    for x in values:
        if len(x):
            gaps |= incomplete(list(x.array)) if x.is_frame else x.missing().reshape(x.nrow, -1, order="F").any(axis=1)
    return gaps


@r_function
def complete_cases(dots: Dots) -> RVector:
    """Whether each row has no missing value in any of the arguments."""
    return logical(~incomplete([as_vector(x) for x in dots.values]))


@r_function
def na_omit(object: RVector) -> RVector:
    """The complete rows. The attribute `na.action` says which were dropped."""
    gaps = incomplete([object])
    if object.is_list and not object.is_frame:
        return object
    if not gaps.any():  # a data frame's row names are no longer automatic, even so
        return object.replace(row_names=object.row_labels()) if object.is_frame else object
    names = object.row_labels() if object.is_frame else axis_names(object, 0)
    dropped = integer(np.flatnonzero(gaps) + 1, names=None if names is None else names[gaps], classes=("omit",))
    kept = take_rows(object, np.flatnonzero(~gaps))
    return kept.replace(attributes={**kept.attributes, "na.action": dropped})
