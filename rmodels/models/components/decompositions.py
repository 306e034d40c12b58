"""`eigen` and `svd`, by the LAPACK routines that R calls, and so with R's signs."""

import numpy as np
import scipy.linalg

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public
from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.core.types import MatrixLike
from rmodels.errors import DataError
from rmodels.models.components.variables import read_matrix
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, NamedList


class Eigen(NamedList):
    """The result of `eigen`."""

    @property
    def values(self) -> Array:  # type: ignore[override]
        """R's field, where a dict has a method."""
        return self["values"]

    def r_text(self, digits: int | None = None) -> str:
        return ("" if self["vectors"] is None else "eigen() decomposition\n") + super().r_text(digits)


def is_symmetric(matrix: Floats) -> bool:
    """Square, and equal to its transpose but for rounding."""
    if matrix.shape[0] != matrix.shape[1]:
        return False
    differs = matrix != matrix.T
    return bool(np.abs(matrix - matrix.T).sum() <= 100 * np.finfo(float).eps * np.abs(matrix[differs]).sum())


def symmetric_eigen(matrix: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues from the largest down, and their vectors, from the lower triangle."""
    values, vectors = scipy.linalg.eigh(matrix, driver="evr", check_finite=False)
    return values[::-1], vectors[:, ::-1]


def _finite_matrix(x: MatrixLike) -> Floats:
    values, variables = read_matrix(x)
    variables.column_means(values)
    return values


@public
def eigen(x: MatrixLike, symmetric: bool | None = None, only_values: bool = False) -> Eigen:
    """The eigenvalues, from the largest down, and eigenvectors of a square matrix (R's `eigen`).

    Args:
        x: The matrix.
        symmetric: Whether to read only the lower triangle. By default, the matrix is checked for symmetry.
        only_values: Whether to leave out the vectors.

    >>> eigen([[2, 1], [1, 2]]).values
    [1] 3 1
    """
    matrix = _finite_matrix(x)
    if matrix.shape[0] != matrix.shape[1]:
        raise DataError(f"non-square matrix in 'eigen': it is {matrix.shape[0]} by {matrix.shape[1]}")
    if symmetric is None:
        symmetric = is_symmetric(matrix)
    if only_values:
        values, vectors = (np.linalg.eigvalsh if symmetric else np.linalg.eigvals)(matrix), None
        values = values[::-1] if symmetric else values
    else:
        values, vectors = symmetric_eigen(matrix) if symmetric else np.linalg.eig(matrix)
    order = np.arange(len(values)) if symmetric else np.argsort(-np.abs(values), kind="stable")
    if not values.imag.any():
        values, vectors = values.real, None if vectors is None else vectors.real
    return Eigen(values=values[order].view(Array), vectors=None if vectors is None else vectors[:, order].view(Array))


@public
def svd(x: MatrixLike, nu: int | None = None, nv: int | None = None) -> NamedList:
    """The singular values `d`, with `nu` left vectors `u` and `nv` right vectors `v` (R's `svd`).

    Args:
        x: The matrix.
        nu: The number of left vectors. The default is the smaller dimension.
        nv: The number of right vectors, with the same default.

    >>> svd([[3, 0], [4, 5]]).d
    [1] 6.708204 2.236068
    """
    matrix = _finite_matrix(x)
    fewest = min(matrix.shape)
    counts = [
        fewest if given is None else int(check_number(given, name, 0, most))
        for given, name, most in zip((nu, nv), ("nu", "nv"), matrix.shape)
    ]
    if not any(counts):
        return NamedList(d=np.linalg.svd(matrix, compute_uv=False).view(Array))
    if is_full := max(counts) > fewest:
        check_size("the number of cells in the full set of singular vectors", max(matrix.shape) ** 2, MAX_CELLS)
    left, values, right = np.linalg.svd(matrix, full_matrices=is_full)
    parts = {"d": values, "u": left[:, : counts[0]], "v": right[: counts[1]].T}
    return NamedList({name: part.view(Array) for name, part in parts.items() if part.size})
