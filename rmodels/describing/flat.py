"""Flat tables, which show any number of factors on one page."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rmodels.core.boundary import public, records_call
from rmodels.core.types import Data, MatrixLike, NaAction, Selection, VectorLike
from rmodels.describing.counts import Counts, CrossTable, dimensions, packed, table, unpacked
from rmodels.describing.tabulating import xtabs
from rmodels.errors import ArgumentError, FormulaError
from rmodels.formulas.terms import expand_terms
from rmodels.language.call import Call
from rmodels.language.formula import Formula, to_formula
from rmodels.printing.containers import Frame, Matrix
from rmodels.printing.render import format_cells
from rmodels.printing.text import justified
from rmodels.values.inputs import as_table


def _factors(index: pd.Index) -> list[tuple[str, list[str]]]:
    """Each factor's name, and its levels wherever a new run of them starts."""
    if not isinstance(index, pd.MultiIndex):
        return [] if index.name is None else [(str(index.name), list(map(str, index)))]
    starts = np.logical_or.accumulate(np.diff(np.array(index.codes), prepend=-1) != 0)
    levels = (index.get_level_values(at).astype(str) for at in range(index.nlevels))
    return [(name or "", np.where(new, each, "").tolist()) for name, new, each in zip(index.names, starts, levels)]


class FlatTable(Matrix):
    """The result of `ftable`: a DataFrame with a MultiIndex on each side."""

    @property
    def _constructor(self) -> type:
        return FlatTable

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        down, across = _factors(self.index), _factors(self.columns)
        cells = justified(format_cells(self.to_numpy().ravel("F"), digits)[0])[0]
        height = len(self)
        columns = [justified([""] * len(across) + [name, *levels], right=False)[0] for name, levels in down]
        columns.append(justified([name for name, _ in across] + [""] * (height + 1), right=False)[0])
        for at in range(self.shape[1]):
            heading = [levels[at] for _, levels in across]
            columns.append(justified([*heading, "", *cells[at * height : (at + 1) * height]])[0])
        return "".join(" ".join(row) + "\n" for row in zip(*columns))

    def unflattened(self) -> Counts | CrossTable:
        sides = [side for side in self.axes if isinstance(side, pd.MultiIndex)]
        axes = [side.unique(at) for side in sides for at in range(side.nlevels)]
        return packed(self.to_numpy().reshape([len(axis) for axis in axes]), axes)

    @public
    def as_data_frame(self) -> Frame:
        """A row for each cell, with a column for each factor."""
        return self.unflattened().as_data_frame()


def _side(axes: Sequence[pd.Index]) -> pd.Index:
    return pd.MultiIndex.from_product(axes) if axes else pd.Index([""])


def _names_in(formula: Formula, every: Sequence[str]) -> tuple[list[str], list[str]]:
    """The variables to the right and to the left of the tilde. A dot stands for those that the other side omits."""
    if formula.response is None:
        raise FormulaError("'formula' must have both left and right hand sides")
    right, left = (expand_terms(Formula(None, side), every) for side in (formula.predictors, formula.response))
    if any(len(term) > 1 for term in (*right.terms, *left.terms)):
        raise FormulaError("interactions are not allowed: join the factors with +")
    rows, columns = ([label for term in side.terms for label in term] for side in (right, left))
    if len(rows) > len(columns):
        return [label for label in rows if label not in columns], columns
    return rows, [label for label in columns if label not in rows]


@records_call
def ftable(
    call: Call,
    /,
    *x: MatrixLike | Formula,
    row_vars: Selection | None = None,
    col_vars: Selection | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction = "na.omit",
    **named: VectorLike,
) -> FlatTable:
    """A table of any number of factors on one page (R's `ftable`).

    Args:
        *x: A `table`, what `table` takes, or a formula such as "across ~ down + further".
        row_vars: The factors that go down the side, by name or by number from 1. By default all but the last do.
        col_vars: The factors that go across the top. A factor that is in neither place is added over.
        data: The rows, or the table of counts, that a formula's variables come from.
        subset: The rows to use with a formula: a condition as R text, or a vector.
        na_action: What to do with a formula's incomplete rows.
        **named: More vectors, whose keywords name their factors.

    >>> ftable("Survived ~ Sex + Age", data("Titanic"))
                 Survived   No  Yes
    Sex    Age
    Male   Child            35   29
           Adult          1329  338
    Female Child            17   28
           Adult           109  316
    """
    first = x[0] if x else None
    if isinstance(first, str | Formula):
        source = x[1] if len(x) > 1 else data
        if isinstance(source, Counts | CrossTable):
            row_vars, col_vars = _names_in(to_formula(first), [axis.name for axis in unpacked(source)[1]])
            first = source
        else:
            down, across = _names_in(to_formula(first), [] if source is None else as_table(source).names)
            first = xtabs("~" + "+".join(down + across), source, subset, na_action=na_action)  # type: ignore[arg-type]
            row_vars = list(range(1, len(down) + 1))
    elif isinstance(first, Matrix):
        first = CrossTable(first)
    counted = first if isinstance(first, Counts | CrossTable) else vars(table)["__wrapped__"](call, *x, **named)
    values, axes = unpacked(counted)
    titles, every = [axis.name for axis in axes], range(len(axes))
    rows, columns = dimensions(row_vars, titles, "row_vars"), dimensions(col_vars, titles, "col_vars")
    if set(rows) & set(columns):
        raise ArgumentError("a factor cannot be in both 'row_vars' and 'col_vars'")
    if col_vars is None:
        columns = [every[-1]] if row_vars is None else [at for at in every if at not in rows]
    if row_vars is None:
        rows = [at for at in every if at not in columns]
    kept = len(rows + columns)
    cells = np.moveaxis(values, rows + columns, range(kept)).sum(tuple(every[kept:]))
    index, top = _side([axes[at] for at in rows]), _side([axes[at] for at in columns])
    return FlatTable(cells.reshape(len(index), len(top)), index=index, columns=top)
