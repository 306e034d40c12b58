"""The least-squares core of lm, glm, gam and selection.

`reduce_rows` turns the n rows of sqrt(W) [X y] into a small upper triangle T with the same sums of squares
and products. Any regression of y on columns of X gives the same answer on T as on the rows, so
`solve_reduced`, and every search, works on T alone.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from rmodels.numerics import Booleans, Floats, Integers
from rmodels.numerics.rows import Rows
from rmodels.numerics.shifted import ShiftedRows
from rmodels.numerics.sums import accurate_products
from rmodels.numerics.threads import one_blas_thread

_FEWEST_CELLS_FOR_PRODUCTS = 30_000
# Cross-products lose about log10(inflation) digits, so this keeps twelve.
_MOST_VARIANCE_INFLATION = 1e4
_NEARLY_ALIASED = 1e-5


def reduce_rows(x: Rows, y: Floats, weights: Floats | None = None, square: bool = True) -> Floats:
    """The triangle of sqrt(weights) [x y], where y has any number of columns.

    Large problems use cross-products, which are several times faster, unless those would lose accuracy.
    Unless it must be `square`, the triangle of wide data has no more rows than the data.
    """
    count, responses = x.shape[0], y[:, None] if y.ndim == 1 else y
    rows, triangle = ShiftedRows(x, responses, weights), None
    size = len(rows.shift)
    with one_blas_thread(count, size):
        if count < size and not square:
            stacked = np.vstack([block.copy() for _, block in rows.blocks()])
            triangle = np.triu(lapack.dgeqrf(stacked, 64 * size, overwrite_a=1)[0])
        elif count > size and count * size >= _FEWEST_CELLS_FOR_PRODUCTS:
            triangle = _accurate_root(rows.products())
        if triangle is None:
            triangle = np.zeros((size, size), order="F")
            for _, block in rows.blocks():
                triangle = lapack.dtpqrt(0, min(size, 8 + size // 16), triangle, block, 1, 1)[0]
    triangle[0] += triangle[0, 0] * rows.shift  # the shift changed only this row
    return triangle


def squared(triangle: Floats) -> Floats:
    """The triangle of wide data, with rows of zeros added."""
    return np.vstack((triangle, np.zeros((triangle.shape[1] - len(triangle), triangle.shape[1]))))


def _accurate_root(products: Floats) -> Floats | None:
    triangle, failed = lapack.dpotrf(products)
    if failed:
        return None
    inflation = np.square(invert_triangle(triangle)).sum(axis=1) * products.diagonal()
    return triangle if inflation.max() < _MOST_VARIANCE_INFLATION else None


def upper_part(matrix: Floats) -> Floats:
    """`np.triu`, which takes longer than the factorisation of a small matrix."""
    return np.where(_upper_cells(*matrix.shape), matrix, 0.0) if matrix.size < 2500 else np.triu(matrix)


@lru_cache(maxsize=64)
def _upper_cells(rows: int, columns: int) -> Booleans:
    return np.triu(np.ones((rows, columns), bool))


def invert_triangle(triangle: Floats) -> Floats:
    return lapack.dtrtri(triangle)[0] if triangle.size else triangle


class Solution(NamedTuple):
    """A solved regression. With one response, `coefficients` and `effects` are vectors and `rss` a number."""

    coefficients: Floats
    """NaN for aliased columns."""
    kept: Integers
    """The columns that are not aliased, in order."""
    r: Floats
    """The triangular factor of the kept columns."""
    effects: Floats
    """The part of the response along each kept column, after those before it."""
    rss: Floats

    @property
    def rank(self) -> int:
        return len(self.kept)

    def usable_coefficients(self) -> Floats:
        """The coefficients with zero for aliased columns, ready to multiply."""
        if self.rank == len(self.coefficients):
            return self.coefficients
        return np.where(np.isnan(self.coefficients), 0.0, self.coefficients)

    def covariance_root(self) -> Floats:
        """A matrix T, with a row for every column, such that T T' is the unscaled covariance."""
        root = np.zeros((len(self.coefficients), self.rank))
        root[self.kept] = invert_triangle(self.r)
        return root

    def unscaled_covariance(self) -> Floats:
        """The inverse of X'WX over the kept columns."""
        inverse = invert_triangle(self.r)
        return inverse @ inverse.T


def solve_reduced(triangle: Floats, columns: int, tol: float = 1e-7, rows: int | None = None) -> Solution:
    """Regress the columns of `triangle` after the first `columns` on those.

    R's rule for aliasing applies: from left to right, a column is dropped if what the kept columns leave of it
    is shorter than `tol` times its own length. No more than `rows` columns are kept.
    """
    most = min(columns, len(triangle), columns if rows is None else rows)
    predictors = triangle[:, :columns]
    thresholds = tol * _column_lengths(predictors)
    if most == columns == np.count_nonzero(np.abs(predictors.diagonal()) > thresholds):
        kept, r = np.arange(columns), predictors[:columns]
    else:
        triangle, kept = _drop_aliased(triangle, thresholds, most)
        r = triangle[: len(kept), kept]
    rank = len(kept)
    responses = triangle[:, columns] if triangle.shape[1] == columns + 1 else triangle[:, columns:]
    effects = responses[:rank]
    coefficients = estimable = lapack.dtrtrs(r, effects)[0] if rank else effects.copy()
    if rank < columns:
        coefficients = np.full((columns, *responses.shape[1:]), np.nan)
        coefficients[kept] = estimable
    return Solution(coefficients, kept, r, effects, np.add.reduce(np.square(responses[rank:])))


def _column_lengths(matrix: Floats) -> Floats:
    """`hypot` cannot overflow, but is slow on a large matrix."""
    if matrix.size > 400:
        lengths = np.sqrt(np.einsum("ij,ij->j", matrix, matrix))
        if lengths.min() > 1e-140 and lengths.max() < np.inf:
            return lengths
    return np.hypot.reduce(matrix, axis=0, initial=0)


def _drop_aliased(triangle: Floats, thresholds: Floats, most: int) -> tuple[Floats, Integers]:
    """Skip each aliased column, and reflect the later ones so that the kept columns stay triangular."""
    work = triangle.copy()
    kept: list[int] = []
    for column, threshold in enumerate(thresholds):
        if len(kept) == most:
            break
        # Each skipped column leaves one more entry below the diagonal.
        band = work[len(kept) : column + 1, column:]
        if blas.dnrm2(band[:, 0]) <= threshold:
            continue
        kept.append(column)
        if len(band) > 1:
            length, below, scale = lapack.dlarfg(len(band), band[0, 0], band[1:, 0].copy())
            direction = np.concatenate(([1.0], below))
            band -= np.outer(scale * direction, direction @ band)
            band[0, 0], band[1:, 0] = length, 0.0
    return work, np.array(kept, dtype=np.intp)


def refined(solution: Solution, x: Rows, y: Floats, weights: Floats | None = None) -> Solution:
    """Where a column is nearly aliased, correct the coefficients with residuals in extended precision."""
    r, kept = solution.r, solution.kept
    if not np.count_nonzero(np.abs(r.diagonal()) < _NEARLY_ALIASED * _column_lengths(r)):
        return solution
    current = solution.usable_coefficients().reshape(x.shape[1], -1)
    gradient, rest = np.zeros((2, *current.shape))
    for rows, block in x.blocks():
        for at, response in enumerate(y[rows].reshape(len(block), -1).T):
            leading, small = accurate_products(np.vstack((block.T, response)), np.append(-current[:, at], 1.0))
            residuals = leading + small
            lost = small - (residuals - leading)
            if weights is not None:
                residuals, lost = residuals * weights[rows], lost * weights[rows]
            leading, small = accurate_products(block, residuals)
            gradient[:, at] += leading
            rest[:, at] += small + lost @ block
    coefficients = solution.coefficients.copy()
    coefficients[kept] += lapack.dpotrs(r, (gradient + rest)[kept])[0].reshape(coefficients[kept].shape)
    return solution._replace(coefficients=coefficients)


def solve_columns(triangle: Floats, chosen: Integers, tol: float = 1e-7, rows: int | None = None) -> Solution:
    """Regress the last column of `triangle` on the chosen ones, in the order given."""
    size = len(chosen) + 1
    factored = lapack.dgeqrf(triangle[:, np.append(chosen, -1)], overwrite_a=1)[0]
    return solve_reduced(upper_part(factored[:size]), size - 1, tol, rows)


def row_space(triangle: Floats, solution: Solution) -> Floats:
    """Orthonormal columns that span the rows of the predictors."""
    directions = triangle[:, solution.kept] @ invert_triangle(solution.r)
    return np.linalg.qr(triangle[:, : len(solution.coefficients)].T @ directions).Q
