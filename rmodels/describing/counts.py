"""Contingency tables."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.boundary import public, records_call
from rmodels.core.limits import MAX_MADE_LENGTH, check_size
from rmodels.core.types import MatrixLike, Selection, VectorLike
from rmodels.describing.independence import TableSummary, table_summary
from rmodels.describing.samples import numeric
from rmodels.errors import ArgumentError, DataError
from rmodels.language.call import Call
from rmodels.language.nodes import Name
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.layout import matrix_text, named_vector_text
from rmodels.printing.numbers import undefined
from rmodels.printing.render import format_cells, index_text
from rmodels.printing.result import prints_if_unused
from rmodels.printing.text import justified
from rmodels.values.factors import texts
from rmodels.values.inputs import as_table, is_foreign, snapshot, to_value
from rmodels.values.kinds import Factor, Value, to_factor


class _Tabulated:
    @property
    def _constructor(self) -> type:
        return type(self)

    @prints_if_unused
    @public
    def summary(self) -> TableSummary:
        """Count the cases, and test the factors for independence if there are several."""
        return table_summary(unpacked(self)[0])


class Counts(_Tabulated, NamedVector):
    """A table of one factor, or of three or more under a MultiIndex."""

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        if self.empty:
            return "< table of extent 0 >\n"
        if self.index.nlevels == 1:
            return f"{self.index.name or ''}\n" + named_vector_text(self.row_names(), _cells(self.to_numpy(), digits))
        return _pages_text(*unpacked(self), digits)


class CrossTable(_Tabulated, Matrix):
    """A table of two factors."""

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        if self.empty:
            return f"< table of extent {self.shape[0]} x {self.shape[1]} >\n"
        return _pages_text(*unpacked(self), digits)


def unpacked(x: pd.Series | pd.DataFrame) -> tuple[np.ndarray, list[pd.Index]]:
    """A table as an array with a dimension for each factor, and the labels along each."""
    if x.index.nlevels == 1:
        return x.to_numpy(), list(x.axes)
    axes = [x.index.unique(at) for at in range(x.index.nlevels)]
    full = x.reindex(pd.MultiIndex.from_product(axes), fill_value=0)
    return full.to_numpy().reshape([len(axis) for axis in axes]), axes


def packed(values: np.ndarray, axes: Sequence[pd.Index]) -> Counts | CrossTable:
    if len(axes) == 2:
        return CrossTable(values, index=axes[0], columns=axes[1], copy=False)
    return Counts(values.ravel(), index=axes[0] if len(axes) == 1 else pd.MultiIndex.from_product(axes))


def _cells(values: np.ndarray, digits: int | None) -> list[str]:
    """Cells of one width, blank where undefined."""
    cells, _ = justified(format_cells(values, digits)[0])
    return ["" if gone else cell for cell, gone in zip(cells, pd.isna(values).tolist())]


def _pages_text(values: np.ndarray, axes: Sequence[pd.Index], digits: int | None) -> str:
    """The first two factors against each other, on a page for each combination of the rest."""
    cells = np.array(_cells(values.ravel(), digits), dtype=object).reshape(values.shape)
    labels, titles = [index_text(axis) for axis in axes], [str(axis.name or "") for axis in axes]
    text = ""
    for backwards in itertools.product(*map(range, values.shape[:1:-1])):
        page = backwards[::-1]
        columns = cells.T[backwards].tolist()
        body = matrix_text(labels[0], labels[1], columns, row_title=titles[0], column_title=titles[1])
        heading = ", ".join(f"{title} = {names[at]}" for title, names, at in zip(titles[2:], labels[2:], page))
        text += f", , {heading.replace('= <NA>', '= NA')}\n\n{body}\n" if page else body
    return text


def cross_count(factors: Sequence[Factor]) -> np.ndarray:
    """The number of rows at each combination of levels. Rows with a missing level do not count."""
    if len({len(factor.codes) for factor in factors}) > 1:
        raise DataError("all arguments must have the same length")
    shape = [len(factor.levels) for factor in factors]
    check_size("the number of cells in the table", math.prod(shape), MAX_MADE_LENGTH)
    cell = factors[0].codes
    for factor in factors[1:]:
        cell = cell * len(factor.levels) + factor.codes
    if min(factor.codes.min(initial=0) for factor in factors) < 0:
        cell = cell[np.logical_and.reduce([factor.codes >= 0 for factor in factors])]
    return np.bincount(cell, minlength=math.prod(shape)).reshape(shape)


@records_call
def table(
    call: Call,
    /,
    *x: MatrixLike,
    exclude: VectorLike | None = None,
    useNA: str = "no",
    dnn: str | Sequence[str] | None = None,
    **named: VectorLike,
) -> Counts | CrossTable:
    """Count the rows at each combination of some vectors, or of a table's columns (R's `table`).

    One factor gives a Series, two a DataFrame, and more a Series with a MultiIndex. Labels are text.

    Args:
        *x: The vectors, or one table. A plain variable's name becomes its dimension's.
        exclude: The levels to leave out.
        useNA: Whether to count missing values: "no", "ifany" or "always".
        dnn: A name for each dimension.
        **named: More vectors, whose keywords name their dimensions.

    >>> mtcars = data("mtcars")
    >>> table(gears=mtcars["gear"], manual=mtcars["am"])
         manual
    gears  0  1
        3 15  0
        4  4  8
        5  0  5
    """
    first = x[0] if len(x) == 1 and not named else None
    first = snapshot(first) if is_foreign(first) else first
    if isinstance(first, pd.DataFrame | Mapping) and not isinstance(first, Matrix):
        columns = as_table(first)
        titles, values = columns.names, [columns.column(name) for name in columns.names]
    else:
        written = [call.arguments[f"..{at + 1}"] for at in range(len(x))]
        titles = [node.name if isinstance(node, Name) and node.name.isidentifier() else "" for node in written]
        titles, values = [*titles, *named], [to_value(each, "x") for each in (*x, *named.values())]
    if not values:
        raise ArgumentError("nothing to tabulate")
    if dnn is not None:
        titles = np.ravel(dnn).tolist()
        if len(titles) != len(values):
            raise ArgumentError(f"'dnn' has {len(titles)} names for {len(values)} dimensions")
    use_missing = choose(useNA, ("no", "ifany", "always"), "useNA")
    excluded = [] if exclude is None else texts(to_value(exclude, "exclude"))
    if exclude is not None and len(excluded) == np.asarray(exclude).size and "useNA" not in call.arguments:
        use_missing = "ifany"  # an `exclude` without NA no longer excludes it
    factors = [_counted_levels(value, excluded, use_missing) for value in values]
    return packed(cross_count(factors), [axis_of(factor, title or None) for factor, title in zip(factors, titles)])


def axis_of(factor: Factor, title: str | None) -> pd.Index:
    return pd.Index(factor.levels, dtype=object, name=title)


def _counted_levels(value: Value, excluded: Sequence[str], use_missing: str) -> Factor:
    factor = to_factor(value)
    if use_missing == "always" or (use_missing == "ifany" and (factor.codes < 0).any()):
        codes = np.where(factor.codes < 0, len(factor.levels), factor.codes)
        factor = factor.replace(codes=codes, levels=(*factor.levels, "<NA>"))
    return factor.with_levels(level for level in factor.levels if level not in excluded) if excluded else factor


@public
def prop_table(x: MatrixLike, margin: Selection | None = None) -> Matrix | NamedVector | Array:
    """Counts as shares of their total, or of each row or column (R's `prop.table`).

    Args:
        x: A `table`, or a vector or matrix of counts.
        margin: The dimensions within which shares sum to one, by name or number: 1 is rows and 2 is columns.

    >>> prop_table(table(["a", "b", "b", "b"])).tolist()
    [0.25, 0.75]
    """
    is_table = isinstance(x, Counts | CrossTable)
    values, axes = unpacked(x) if is_table else (numeric(x).values, [])
    titles = [axis.name for axis in axes]
    kept = [titles.index(each) + 1 if each in titles else each for each in np.ravel([] if margin is None else margin)]
    if not all(each in range(1, values.ndim + 1) for each in kept):
        raise ArgumentError(f"'margin' must name dimensions, or count them from 1 to {values.ndim}")
    shares = undefined(values / values.sum(tuple(at for at in range(values.ndim) if at + 1 not in kept), keepdims=True))
    if is_table:
        return packed(shares, axes)
    if isinstance(x, pd.DataFrame):
        return Matrix(shares, index=x.index, columns=x.columns)
    return NamedVector(shares, index=x.index) if isinstance(x, pd.Series) else shares.view(Array)
