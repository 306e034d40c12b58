"""R's functions that work on a value group by group."""

import math
from itertools import product

import numpy as np

from rmodels.errors import ArgumentError, DataError, warn
from rmodels.language.deparser import deparse
from rmodels.numerics import Integers
from rmodels.numerics.sums import accurate_mean
from rmodels.printing.render import render
from rmodels.printing.result import Result
from rmodels.printing.settings import getOption
from rmodels.values.applying import common_length, simplified
from rmodels.values.binding import stacked
from rmodels.values.calling import NO_DOTS, Dots, Function, r_function
from rmodels.values.coercion import cells_as, common_kind, numbers_of
from rmodels.values.conversion import as_vector
from rmodels.values.frames import argument_written, as_column, as_data_frame
from rmodels.values.indexing import take_rows
from rmodels.values.lists import factored, joined
from rmodels.values.matrices import check_cells, t
from rmodels.values.rvector import RVector, double, frame_of, integer, logical, r_list


def _members(codes: Integers, count: int) -> list[Integers]:
    """The positions in each group, in order. The code -1 is in none."""
    edges = np.cumsum(np.bincount(codes + 1, minlength=count + 1))
    narrow = codes.astype(np.int16) if count < 2**15 else codes  # which numpy sorts by counting
    return np.split(np.argsort(narrow, kind="stable"), edges[:-1])[1:]


class _Groups:
    """All combinations of the levels of one factor or of a list of them, of which the first varies fastest."""

    def __init__(self, index: RVector, size: int | None = None) -> None:
        factors = [factored(as_vector(x)) for x in (index.array if index.is_list else [index])]
        if not factors:
            raise ArgumentError("'INDEX' is of length zero")
        if size is not None and any(len(x) != size for x in factors):
            raise DataError("arguments must have same length")
        self.levels = [x.levels or () for x in factors]
        self.titles = index.names if index.is_list else None
        self.dim = [len(each) for each in self.levels]
        check_cells(self.dim, "the groups")
        codes = np.array([np.resize(x.codes, max(map(len, factors))) for x in factors])
        strides = np.cumprod([1, *self.dim[:-1]])
        self.codes = np.where((codes < 0).any(axis=0), -1, strides @ codes)

    def members(self, size: int) -> list[Integers]:
        if size and not len(self.codes):
            raise DataError("group length is 0 but data length > 0")
        if size and size % len(self.codes):
            warn("data length is not a multiple of split variable")
        return _members(np.resize(self.codes, size), math.prod(self.dim))

    def combinations(self) -> list[tuple[str, ...]]:
        return [each[::-1] for each in product(*self.levels[::-1])]

    def array_of(self, x: RVector, function: Function, dots: Dots, simplify: bool, default: RVector) -> RVector:
        """What a function gives for each group that has members."""
        members = self.members(x.nrow if x.is_frame else len(x))
        results = [dots.call(function, _part(x, rows)) for rows in members if len(rows)]
        used = np.array([len(rows) > 0 for rows in members], dtype=bool)
        if simplify and common_length(results) == 1:
            cells = joined([*(each.bare() for each in results), default])
        else:
            cells = r_list([*results, None])
        places = np.where(used, np.cumsum(used) - 1, len(results))
        return cells.take(places).replace(dim=self.dim, dimnames=self.levels, titles=self.titles)


def _part(x: RVector, positions: Integers) -> RVector:
    """A matrix is split as the vector of its cells."""
    return take_rows(x, positions) if x.is_frame else x.take(positions)


@r_function
def split(x: RVector, f: RVector, drop: bool = False, sep: str = ".") -> RVector:
    """A list of the elements or rows in each group. `drop` leaves out the empty groups."""
    groups = _Groups(f)
    members = zip(groups.combinations(), groups.members(x.nrow if x.is_frame else len(x)))
    kept = [(sep.join(levels), rows) for levels, rows in members if len(rows) or not drop]
    return r_list([_part(x, rows) for _, rows in kept], names=[name for name, _ in kept])


@r_function
def unsplit(value: RVector, f: RVector, drop: bool = False) -> RVector:
    """The parts that `split` made, back in their places."""
    groups, parts = _Groups(f), list(value.array)
    members = [rows for rows in groups.members(len(groups.codes)) if len(rows) or not drop]
    if [len(rows) for rows in members] != [x.nrow for x in parts]:
        raise DataError("number of items to replace is not a multiple of replacement length")
    places = np.full(len(groups.codes), -1)
    places[np.concatenate(members)] = np.arange(sum(map(len, members)))
    if not parts[0].is_frame:
        return stacked(parts, parts[0]).take(places)
    columns = [take_rows(stacked(pieces, pieces[0]), places) for pieces in zip(*(x.array for x in parts))]
    return frame_of(columns, parts[0].names, np.concatenate([x.row_labels() for x in parts])[places])


@r_function
def tapply(
    X: RVector,
    INDEX: RVector,
    FUN: Function | None = None,
    dots: Dots = NO_DOTS,
    default: RVector | None = None,
    simplify: bool = True,
) -> RVector:
    """An array of what a function gives for each combination of the levels of some factors."""
    groups = _Groups(INDEX, X.nrow if X.is_frame else len(X))
    if FUN is None:
        return integer(np.where(groups.codes < 0, np.nan, groups.codes + 1))
    return groups.array_of(X, FUN, dots, simplify, logical(np.nan) if default is None else default)


@r_function
def ave(x: RVector, dots: Dots, FUN: Function | None = None) -> RVector:
    """For each element, the mean of its group, or what `FUN` gives for the group."""
    members = _Groups(r_list(dots.values)).members(len(x)) if len(dots) else [np.arange(len(x))]
    members = [rows for rows in members if len(rows)]
    parts = (x.take(rows) for rows in members)
    results = [
        double(accurate_mean(numbers_of(each, "mean"))) if FUN is None else NO_DOTS.call(FUN, each) for each in parts
    ]
    kind = common_kind([x, *results])
    cells = cells_as(x, kind).copy()
    for rows, result in zip(members, results):
        if len(rows) % len(result):
            warn("number of items to replace is not a multiple of replacement length")
        cells[rows] = np.resize(cells_as(result, kind), len(rows))
    return x.replace(cells, kind)


class _ByText(Result):
    """How the result of `by` prints."""

    results: RVector
    headings: list[str]

    def r_text(self, digits: int | None = None) -> str:
        rule = "-" * int(0.75 * float(as_vector(getOption("width")))) + " \n"
        cells = cells_as(self.results, "list")
        return rule.join(heading + render(x, digits) for heading, x in zip(self.headings, cells))


@r_function
def by(data: RVector, INDICES: RVector, FUN: Function, dots: Dots, simplify: bool = True) -> RVector:
    """Like `tapply`, on the rows of a data frame. It prints each group under a heading."""
    if not INDICES.is_list:
        node = argument_written("by", 1, INDICES)
        INDICES = r_list([INDICES], names=["INDICES" if node is None or data.is_matrix else deparse(node)])
    data = as_data_frame(data) if data.is_matrix else data
    groups = _Groups(INDICES, data.nrow)
    results = groups.array_of(data, FUN, dots, simplify, logical(np.nan))
    titles = results.titles or [""] * len(groups.dim)
    headings = ["".join(f"{title}: {level}\n" for title, level in zip(titles, each)) for each in groups.combinations()]
    results.origin = _ByText(results=results.copy(), headings=headings)
    return results


def aggregated(x: RVector, by: RVector, function: Function, dots: Dots, simplify: bool) -> RVector:
    """R's `aggregate` of a data frame's columns, by a list of vectors."""
    if not x.nrow:
        raise DataError("no rows to aggregate")
    keys = [as_column(as_vector(each)) for each in by.array]
    if any(len(key) != x.nrow for key in keys):
        raise DataError("arguments must have same length")
    codes = np.array([factored(key).codes for key in keys[::-1]] or [np.zeros(x.nrow, dtype=np.intp)])
    complete = np.flatnonzero((codes >= 0).all(axis=0))
    group = np.full(x.nrow, -1)
    group[complete] = 0
    for own in codes[:, complete]:
        group[complete] = np.unique(group[complete] * (own.max(initial=0) + 1) + own, return_inverse=True)[1]
    members = _members(group, group.max() + 1)
    firsts = np.array([rows[0] for rows in members], dtype=np.intp)
    columns = [key.take(firsts) for key in keys]
    for column in x.array:
        results = r_list(dots.call(function, take_rows(column, rows)) for rows in members)
        size = common_length(results.array) if simplify else None
        if size == 1:
            results = stacked(list(results.array), results.array[0].replace(dim=None))
        columns.append(t(simplified(results)) if size and size > 1 else results)
    names = [name or f"Group.{at}" for at, (name, _) in enumerate(by.items(), 1)]
    return frame_of(columns, [*names, *(name for name, _ in x.items())])
