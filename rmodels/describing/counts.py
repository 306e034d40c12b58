"""Contingency tables."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.boundary import public, records_call
from rmodels.core.limits import MAX_MADE_LENGTH, check_size
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.describing.independence import TableSummary, table_summary
from rmodels.errors import ArgumentError, DataError
from rmodels.language.call import Call
from rmodels.language.nodes import Name
from rmodels.printing.containers import Frame, Matrix, NamedVector
from rmodels.printing.layout import matrix_text, named_vector_text
from rmodels.printing.render import format_cells, index_text
from rmodels.printing.result import prints_if_unused
from rmodels.printing.text import justified
from rmodels.values.conversion import PandasTables, as_vector, to_pandas
from rmodels.values.factors import texts
from rmodels.values.frames import as_data_frame_table
from rmodels.values.inputs import as_table, is_foreign, snapshot, to_value
from rmodels.values.kinds import Factor, Value, to_factor


class _Tabulated:
    _attributes: Mapping[str, object]

    @property
    def _constructor(self) -> type:
        return type(self)

    @prints_if_unused
    @public
    def summary(self) -> TableSummary:
        """Count the cases, and test the factors for independence if there are several."""
        return table_summary(unpacked(self)[0], str(self._attributes.get("call", "")))

    @public
    def as_data_frame(self, responseName: str = "Freq") -> Frame:
        """A row for each cell, with a column for each factor.

        Args:
            responseName: The name of the column of counts.
        """
        return to_pandas(as_data_frame_table(as_vector(self), responseName=responseName))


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


PandasTables.kinds, PandasTables.packed, PandasTables.unpacked = (Counts, CrossTable), packed, unpacked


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


def cross_count(factors: Sequence[Factor], weights: np.ndarray | None = None) -> np.ndarray:
    """The number of rows, or their total weight, at each combination of levels. A missing level does not count."""
    if len({len(factor.codes) for factor in factors}) > 1:
        raise DataError("all arguments must have the same length")
    shape = [len(factor.levels) for factor in factors]
    check_size("the number of cells in the table", math.prod(shape), MAX_MADE_LENGTH)
    cell = factors[0].codes
    for factor in factors[1:]:
        cell = cell * len(factor.levels) + factor.codes
    if min(factor.codes.min(initial=0) for factor in factors) < 0:
        complete = np.logical_and.reduce([factor.codes >= 0 for factor in factors])
        cell, weights = cell[complete], None if weights is None else weights[complete]
    return np.bincount(cell, weights, math.prod(shape)).reshape(shape)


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
    factors = [counted_levels(value, excluded, use_missing) for value in values]
    return packed(cross_count(factors), [axis_of(factor, title or None) for factor, title in zip(factors, titles)])


def axis_of(factor: Factor, title: str | None) -> pd.Index:
    return pd.Index(factor.levels, dtype=object, name=title)


def counted_levels(value: Value, excluded: Sequence[str], use_missing: str) -> Factor:
    factor = to_factor(value)
    if use_missing == "always" or (use_missing == "ifany" and (factor.codes < 0).any()):
        codes = np.where(factor.codes < 0, len(factor.levels), factor.codes)
        factor = factor.replace(codes=codes, levels=tuple(dict.fromkeys((*factor.levels, "<NA>"))))
    return factor.with_levels(level for level in factor.levels if level not in excluded) if excluded else factor


def dimensions(chosen: object, titles: Sequence[object], argument: str = "margin") -> list[int]:
    """The positions, from 0, of the dimensions that are given by name or by number."""
    given = [] if chosen is None else np.ravel(np.array(chosen, dtype=object)).tolist()
    found = [list(titles).index(each) + 1 if each in titles else each for each in given]
    if not all(each in range(1, len(titles) + 1) for each in found) or len(set(found)) < len(found):
        raise ArgumentError(f"'{argument}' must name dimensions, or count them from 1 to {len(titles)}, once each")
    return [int(each) - 1 for each in found]
