"""A tall matrix that is read in blocks of rows, and so need never exist whole."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rmodels.numerics import Floats, Integers

_BLOCK_CELLS = 100_000  # fits a core's cache
_FEWEST_BLOCK_ROWS = 1024  # keeps BLAS efficient on wide matrices


class Grouping(NamedTuple):
    """A matrix whose columns in `span` are the rows of `coding` that `codes` pick, and whose `others` are the rest."""

    span: slice
    codes: Integers
    coding: Floats
    others: "Rows"


class Rows:
    """Subclasses say how to `fill` a block. `has_intercept` promises that the first column is all ones."""

    shape: tuple[int, int]
    has_intercept: bool

    def fill(self, out: Floats, rows: slice) -> None:
        """Write these rows into `out`, whose columns are contiguous."""
        raise NotImplementedError

    def blocks(self, spare_columns: int = 0) -> Iterator[tuple[slice, Floats]]:
        """Each block in turn, in one column-major buffer that the reader may overwrite."""
        count, columns = self.shape
        total = columns + spare_columns
        step = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // max(1, total))
        buffer = np.empty(min(step, count) * total)
        for start in range(0, count, step):
            rows = slice(start, min(start + step, count))
            block = buffer[: (rows.stop - start) * total].reshape(total, rows.stop - start).T
            self.fill(block[:, :columns], rows)
            yield rows, block

    @property
    def is_one_block(self) -> bool:
        return self.shape[0] * self.shape[1] <= _BLOCK_CELLS

    def grouping(self) -> Grouping | None:
        """The columns of a factor with many levels, if it has one. Sums by level can stand in for them."""
        return None

    def dense(self) -> Floats:
        """The whole matrix, column-major."""
        out = np.empty(self.shape, order="F")
        self.fill(out, slice(0, self.shape[0]))
        return out

    def times(self, coefficients: Floats) -> Floats:
        """The product with a vector or a matrix."""
        out = np.empty((self.shape[0], *coefficients.shape[1:]))
        for rows, block in self.blocks():
            np.matmul(block, coefficients, out=out[rows])
        return out

    def squared_norms(self, transform: Floats) -> Floats:
        """Each row's squared length after multiplying by `transform`: the diagonal of X T T' X'."""
        out = np.empty(self.shape[0])
        for rows, block in self.blocks():
            product = transform.T @ block.T
            np.einsum("ij,ij->j", product, product, out=out[rows])
        return out


class DenseRows(Rows):
    """A matrix that is already in memory."""

    def __init__(self, values: Floats, has_intercept: bool = False) -> None:
        self.values = values
        self.shape = (values.shape[0], values.shape[1])
        self.has_intercept = has_intercept

    def fill(self, out: Floats, rows: slice) -> None:
        out[:] = self.values[rows]

    def times(self, coefficients: Floats) -> Floats:
        return self.values @ coefficients
