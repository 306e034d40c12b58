"""R's `merge`."""

from typing import Any

import numpy as np
import pandas as pd

from rmodels.errors import ArgumentError, DataError
from rmodels.numerics import Integers
from rmodels.values.binding import stacked
from rmodels.values.calling import r_function
from rmodels.values.coercion import texts_of
from rmodels.values.frames import as_data_frame
from rmodels.values.indexing import take_rows
from rmodels.values.lists import factored
from rmodels.values.matrices import check_cells
from rmodels.values.rvector import RVector, character, frame_of
from rmodels.values.sets import row_codes

Columns = list[tuple[str, RVector]]
_NOT_GIVEN = character([])


def _keys_and_rest(x: RVector, by: RVector) -> tuple[Columns, Columns]:
    """Number 0 and the name "row.names" both stand for the row names."""
    columns = [("Row.names", character(x.row_labels())), *x.items()]
    names = ["row.names", *(name for name, _ in x.items())]
    chosen: list[Any] = (np.flatnonzero(by.array) + 1).tolist() if by.kind == "logical" else by.tolist()
    if by.kind == "character":
        if any(names.count(name) != 1 for name in chosen):
            wanted = "uniquely valid columns" if len(chosen) > 1 else "a uniquely valid column"
            raise ArgumentError(f"'by' must specify {wanted}")
        chosen = list(map(names.index, chosen))
    elif not all(at in range(len(names)) for at in chosen):
        raise ArgumentError("'by' must match numbers of columns")
    return [columns[int(at)] for at in chosen], [each for at, each in enumerate(columns) if at and at not in chosen]


def _pairs(left: Integers, right: Integers) -> tuple[Integers, Integers]:
    """The rows of each side that have equal codes, grouped by code."""
    counts = np.bincount(right, minlength=left.max(initial=0) + 1)
    rows = np.argsort(left, kind="stable")
    repeats = counts[left[rows]]
    check_cells((repeats.sum(),), "merge")
    starts = (np.cumsum(counts) - counts)[left[rows]] - (np.cumsum(repeats) - repeats)
    return np.repeat(rows, repeats), np.argsort(right, kind="stable")[
        np.repeat(starts, repeats) + np.arange(repeats.sum())
    ]


def _ranks(keys: list[RVector]) -> Integers:
    """One key sorts by its values. Several sort as their text does, so that 10 comes before 9."""
    if len(keys) > 1:
        keys = [character("\t".join(cell or "NA" for cell in row) for row in zip(*map(texts_of, keys)))]
    codes = factored(keys[0]).codes
    return np.where(codes < 0, codes.max(initial=0) + 1, codes)


@r_function
def merge(
    x: RVector,
    y: RVector,
    by: RVector = _NOT_GIVEN,
    by_x: RVector | None = None,
    by_y: RVector | None = None,
    all: bool = False,
    all_x: bool | None = None,
    all_y: bool | None = None,
    sort: bool = True,
    suffixes: RVector | None = None,
) -> RVector:
    """The rows of two data frames that agree in some columns, which by default are those that both have."""
    x, y = as_data_frame(x), as_data_frame(y)
    if by is _NOT_GIVEN:
        by = character(name for name, _ in x.items() if name in dict(y.items()))
    x_keys, x_rest = _keys_and_rest(x, by if by_x is None else by_x)
    y_keys, y_rest = _keys_and_rest(y, by if by_y is None else by_y)
    if len(x_keys) != len(y_keys):
        raise DataError("'by.x' and 'by.y' specify different numbers of columns")
    pairs = [[first, second] for (_, first), (_, second) in zip(x_keys, y_keys)]
    if pairs:
        compared = [stacked(pair, pair[0].bare()) for pair in pairs]
        codes = pd.factorize(row_codes(frame_of(compared, dict(x_keys))))[0]
        left, right = _pairs(codes[: x.nrow], codes[x.nrow :])
        matches = len(left)
        if all if all_x is None else all_x:
            left, right = _with_unmatched(left, right, x.nrow)
        if all if all_y is None else all_y:
            right, left = _with_unmatched(right, left, y.nrow)
        only_y = right[left < 0]
        keys = [
            stacked([a.take(left[left >= 0]), b.take(only_y)], a) if len(only_y) else a.take(left) for a, b in pairs
        ]
        if sort:  # a factor sorts as text, unless unmatched rows were added
            order = np.argsort(
                _ranks([key.take(left) for key in compared] if len(left) == matches else keys), kind="stable"
            )
            left, right, keys = left[order], right[order], [key.take(order) for key in keys]
    else:
        check_cells((x.nrow, y.nrow), "merge")
        keys, (left, right) = [], np.indices((x.nrow, y.nrow)).reshape(2, -1, order="F")
    first, second = (".x", ".y") if suffixes is None else suffixes.array
    shared = dict(x_rest).keys() & dict(y_rest).keys()
    names = [name for name, _ in x_keys] + [name + first * (name in shared) for name, _ in x_rest]
    names += [name + second * (name in shared or name in names) for name, _ in y_rest]
    columns = [*keys, *(take_rows(each, left) for _, each in x_rest), *(take_rows(each, right) for _, each in y_rest)]
    return frame_of(columns, names)


def _with_unmatched(own: Integers, other: Integers, count: int) -> tuple[Integers, Integers]:
    alone = np.setdiff1d(np.arange(count), own)
    return np.append(own, alone), np.append(other, np.full(len(alone), -1))
