"""The coefficients along a path, and the tables that show them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Array, Matrix
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers
from rmodels.printing.render import index_text, table_text
from rmodels.printing.settings import settings

_MOST_NAMED_COLUMNS = 9
_BLANKS = str.maketrans(".e+", "   ")


class Path(NamedTuple):
    """Only the columns that were ever nonzero are kept."""

    lambdas: Floats
    active: Integers
    values: Floats
    """By lambda and class: the intercept, then the coefficients of the active columns."""
    explained: Floats
    null_deviance: float
    passes: int
    error_code: int

    def at(self, sizes: Floats) -> Floats:
        """The values at any lambdas: linear between those fitted, and constant beyond them."""
        known = self.lambdas[::-1]
        upper = np.minimum(np.searchsorted(known, sizes), len(known) - 1)
        lower = np.maximum(upper - 1, 0)
        gaps = known[upper] - known[lower]
        shares = np.where(gaps > 0, (np.minimum(sizes, known[-1]) - known[lower]) / gaps, 1)[:, None, None]
        return self.values[-1 - upper] * shares + self.values[-1 - lower] * (1 - shares)

    def links(self, values: Floats, x: Any, offset: Floats | None) -> Floats:
        """The linear predictors for these values, by row, lambda and class."""
        flat = values.reshape(-1, values.shape[2]).T
        if 2 * len(self.active) <= x.shape[1]:
            links = x[:, self.active] @ flat[1:]
        else:  # cheaper than copying most of x
            slopes = np.zeros((x.shape[1], flat.shape[1]))
            slopes[self.active] = flat[1:]
            links = x @ slopes
        links += flat[0]
        links = links.reshape(x.shape[0], *values.shape[:2])
        return links if offset is None else links + offset[:, None]


class SparseMatrix(Matrix):
    """A DataFrame that prints as R's `dgCMatrix`, with a dot for each zero. A zero that R stores is -0.0 here."""

    @property
    def _constructor(self) -> type:
        return SparseMatrix

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        values = self.to_numpy()
        if values.dtype.kind != "f":
            return table_text(self, self.row_names(), digits, quote)
        names = index_text(self.columns) if self.shape[1] <= _MOST_NAMED_COLUMNS else [""] * self.shape[1]
        shown = max(1, settings["max_print"] // max(1, self.shape[1]))
        table = matrix_text(self.row_names()[:shown], names, [_dotted(column, digits) for column in values[:shown].T])
        if len(self) > shown:
            table += f" ........suppressing {len(self) - shown} rows in show(); maybe adjust options(max_print=)\n"
        return f'{self.shape[0]} x {self.shape[1]} sparse Matrix of class "dgCMatrix"\n{table}'


def _dotted(column: Floats, digits: int | None) -> list[str]:
    stored = np.flatnonzero((column != 0) | np.signbit(column))
    texts = format_numbers([*(column[stored] + 0.0).tolist(), *[0.0] * (len(stored) < len(column))], digits)
    cells = [texts[-1].translate(_BLANKS).replace("0", ".", 1).replace("0", " ")] * len(column) if texts else []
    for at, text in zip(stored.tolist(), texts):
        cells[at] = text
    return cells


class NumberedMatrix(Matrix):
    """A DataFrame that keeps the data's index, where R prints no row names."""

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        return table_text(self.reset_index(drop=True), None, digits, quote)


class ClassArray(Array):
    """Predictions by row, class and lambda, which print as R's array does. `tables` has a DataFrame per lambda."""

    tables: dict[str, Matrix] | None = None

    @classmethod
    def of(cls, values: Floats, tables: Sequence[tuple[str, Matrix]]) -> "ClassArray":
        array = values.view(cls)
        array.tables = dict(tables)
        return array

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        if self.tables is None:  # a part of the array, which has lost its names
            return super().r_text(digits, quote)
        return "".join(f", , {name}\n\n{table.r_text(digits)}\n" for name, table in self.tables.items())
