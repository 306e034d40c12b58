"""The numeric matrix that a principal components analysis starts from, given as such or by a formula."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rmodels.core.records import Record
from rmodels.core.types import MatrixLike
from rmodels.errors import ArgumentError, DataError, FormulaError, some_of
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.matrix import Design, build_design
from rmodels.numerics import Floats
from rmodels.numerics.sums import accurate_mean
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.render import index_text, is_numbering
from rmodels.values.inputs import as_table, is_foreign, to_value
from rmodels.values.kinds import Columns, Factor, numbers
from rmodels.values.times import Times

_FEWEST_CELLS_FOR_BLAS = 50_000


class Variables(Record):
    """The names of the rows and columns of a matrix, and how to find the same columns in new data."""

    names: Sequence[str] | None
    count: int
    index: pd.Index
    frame: ModelFrame | None = None
    design: Design | None = None

    def name_of(self, column: int) -> str:
        return f"'{self.names[column]}'" if self.names else str(column + 1)

    def vector(self, values: Floats) -> NamedVector | Array:
        """One value for each column."""
        return NamedVector(values, index=self.names, copy=True) if self.names else values.copy().view(Array)

    def by_column(self, values: Floats, components: Sequence[str], kind: type[Matrix] = Matrix) -> Matrix:
        return kind(values, index=self.names, columns=components, copy=True).without_row_names()

    def by_row(self, values: Floats, components: Sequence[str]) -> Matrix:
        if self.frame is not None:
            return self.frame.padded(values, components)  # type: ignore[return-value]
        return on_index(values, self.index, components)

    def matching(self, newdata: MatrixLike) -> tuple[Floats, pd.Index]:
        """The same columns of other rows: by name where both have names, and otherwise by position."""
        if self.frame is not None and self.design is not None:
            frame = self.frame.for_new_data(newdata)
            return self.design.on(frame).dense(), frame.rows.index
        if self.names and (isinstance(newdata, pd.DataFrame | Mapping) or is_foreign(newdata)):
            table = as_table(newdata, "newdata")
            if absent := [name for name in self.names if name not in table]:
                raise DataError(
                    "'newdata' does not have named columns matching one or more of the original columns: "
                    f"it lacks {some_of(absent)}"
                )
            if table.names != list(self.names):
                newdata = pd.DataFrame({name: table.raw(name) for name in self.names})
        values, found = read_matrix(newdata, "newdata")
        if found.count != self.count:
            raise DataError(f"'newdata' does not have the correct number of columns: {found.count}, not {self.count}")
        return values, found.index

    def column_means(self, values: Floats, complaint: str = "infinite or missing values in 'x'") -> Floats:
        """The means, which also show in one pass whether every value is finite."""
        # R's long sums decide how a short decimal such as 3.5965625 is rounded.
        if values.size < _FEWEST_CELLS_FOR_BLAS:
            means = accurate_mean(values)
        else:
            means = np.ones(len(values)) @ values / len(values)
        if not np.isfinite(means).all():
            column = int(np.argmin(np.isfinite(means)))
            row = int(np.argmin(np.isfinite(values[:, column])))
            name = index_text(self.index[row : row + 1])[0]
            raise DataError(f"{complaint}: see column {self.name_of(column)}, row {name}")
        return means

    def constant_columns(self, values: Floats) -> str:
        """The names of the columns that do not vary, whose spread rounding may leave just above zero."""
        suspects = np.flatnonzero(values[0] == values[-1])
        constant = suspects[(values[:, suspects] == values[0, suspects]).all(axis=0)]
        return some_of([self.name_of(column) for column in constant])


def on_index(values: Floats, index: pd.Index, components: Sequence[str]) -> Matrix:
    """As in R, rows that are merely counted from 1 have no names."""
    matrix = Matrix(values, index=index, columns=components)
    is_counted = is_numbering(index) and index.equals(pd.RangeIndex(len(index)))
    return matrix.without_row_names() if is_counted else matrix


def read_matrix(x: object, argument: str = "x") -> tuple[Floats, Variables]:
    """A table, array or list of rows as numbers, which may share memory with it."""
    if isinstance(x, list | tuple) and x and isinstance(x[0], list | tuple | np.ndarray):
        x = np.array(x, dtype=object)
    value = as_table(x).matrix(argument) if isinstance(x, Mapping) else to_value(x, argument)
    if isinstance(value, Factor):
        raise DataError(f"'{argument}' must be numeric, but it holds text or a factor")
    values = numbers(value)
    values = values[:, None] if values.ndim == 1 else values
    if not values.size:
        raise DataError(f"a dimension is zero: '{argument}' has {len(values)} rows and {values.shape[1]} columns")
    index = x.index if isinstance(x, pd.DataFrame | pd.Series) else pd.RangeIndex(len(values))
    names = value.names if isinstance(value, Columns) else None
    return values, Variables(names=names and list(names), count=values.shape[1], index=index)


def is_formula(x: object) -> bool:
    return isinstance(x, str) or type(x).__name__.endswith("Formula")


def read_variables(x: object, data: object, subset: object, na_action: object) -> tuple[Floats, Variables]:
    """The matrix that `x` is or, as a one-sided formula, describes."""
    if x is None:
        raise ArgumentError('argument "x" is missing, with no default')
    if not is_formula(x):
        if not (data is None and subset is None and na_action is None):
            raise ArgumentError("'data', 'subset' and 'na_action' go with a formula, such as \"~ a + b\" or \"~ .\"")
        return read_matrix(x)
    frame = build_frame(x, data, subset, na_action=na_action)
    if frame.terms.response is not None:
        raise FormulaError(f"response not allowed in formula: remove '{frame.terms.response}' from the left of '~'")
    if not frame.terms.terms:
        raise FormulaError(f"the formula {frame.terms.formula} has no variables")
    for label in (label for term in frame.terms.terms for label in term):
        if not isinstance(frame.values[label], np.ndarray | Columns | Times):
            raise DataError(f"PCA applies only to numerical variables, and '{label}' is not one")
    frame = frame.replace(terms=frame.terms.replace(intercept=False))
    design = build_design(frame, None)
    names, index = list(design.names), frame.rows.index
    return design.on(frame).dense(), Variables(names=names, count=len(names), index=index, frame=frame, design=design)
