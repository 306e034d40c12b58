"""R's linear algebra, on LAPACK.

R's `qr` keeps LINPACK's layout (Dongarra, Bunch, Moler and Stewart 1979, chapter 9). It holds the same Householder
reflections as LAPACK's, with each vector scaled by its own factor, and it reflects even a column that needs none.
"""

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from rmodels.errors import ArgumentError, DataError, FitError
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import solve_reduced
from rmodels.values.calling import r_function
from rmodels.values.matrices import as_matrix, axis_names, check_cells, t
from rmodels.values.rvector import NUMBER_KINDS, RVector, double, integer, logical, r_list, shaped

EPSILON = float(np.finfo(float).eps)


def _numeric(x: RVector, name: str) -> RVector:
    x = as_matrix(x)
    if x.kind not in NUMBER_KINDS:
        raise DataError(f"'{name}' must be a numeric matrix")
    return x


def _like(values: Floats, given: RVector, rows: np.ndarray | None) -> RVector:
    """A solution, which is a vector if the right-hand side was one."""
    if given.is_matrix or given.is_frame:
        return shaped(values, dimnames=(rows, axis_names(as_matrix(given), 1)))
    return double(values, names=rows)


@r_function
def crossprod(x: RVector, y: RVector | None = None) -> RVector:
    """`t(x) @ y`, or `t(x) @ x`."""
    left = t(_numeric(x, "x"))
    return left @ (as_matrix(x) if y is None else y)


@r_function
def tcrossprod(x: RVector, y: RVector | None = None) -> RVector:
    """`x @ t(y)`, or `x @ t(x)`."""
    right = t(_numeric(x if y is None else y, "y"))
    return (x if right.nrow > 1 else as_matrix(x)) @ right


@r_function
def solve(a: RVector, b: RVector | None = None, tol: float = EPSILON) -> RVector:
    """The solution of `a @ x = b`, or without `b` the inverse."""
    if "qr" in a.classes:
        return qr_solve(a, b)
    a = _numeric(a, "a")
    size = a.nrow
    if a.ncol != size or not size:
        raise DataError(f"'a' ({size} x {a.ncol}) must be square" if size else "'a' is 0-diml")
    b = shaped(np.eye(size), dimnames=(None, axis_names(a, 0))) if b is None else b
    if b.nrow != size:
        raise DataError(f"'b' ({b.nrow} x {b.ncol}) must be compatible with 'a' ({size} x {size})")
    factors, _, solution, zero = lapack.dgesv(a.grid, _numeric(b, "b").grid)
    if zero:
        raise FitError(f"Lapack routine dgesv: system is exactly singular: U[{zero},{zero}] = 0")
    if np.isfinite(norm := np.abs(a.grid).sum(axis=0).max()) and (reciprocal := lapack.dgecon(factors, norm)[0]) < tol:
        raise FitError(f"system is computationally singular: reciprocal condition number = {reciprocal:g}")
    return _like(solution, b, axis_names(a, 1))


@r_function
def chol(x: RVector) -> RVector:
    """The upper triangle R of a positive definite matrix, such that `t(R) @ R` is `x`."""
    x = _numeric(x, "a")
    if x.nrow != x.ncol:
        raise DataError("'a' must be a square matrix")
    triangle, failed = lapack.dpotrf(x.grid)
    if failed:
        raise FitError(f"the leading minor of order {failed} is not positive")
    return x.replace(triangle.ravel("F"), "double")


@r_function
def chol2inv(x: RVector, size: int | None = None) -> RVector:
    """The inverse of a matrix, from its Cholesky factor or the triangle of a QR decomposition."""
    x = _numeric(x, "x")
    size = x.ncol if size is None else size
    for name, most in (("ncol", x.ncol), ("nrow", x.nrow)):
        if size > most:
            raise ArgumentError(f"'size' cannot exceed {name}(x) = {most}")
    inverse, zero = lapack.dpotri(x.grid[:size, :size])
    if zero:
        raise FitError(f"element ({zero}, {zero}) is zero, so the inverse cannot be computed")
    return shaped(np.triu(inverse) + np.triu(inverse, 1).T)


@r_function
def backsolve(r: RVector, x: RVector, k: int | None = None, upper_tri: bool = True, transpose: bool = False) -> RVector:
    """The solution of a system with an upper triangle, of which the first `k` rows and columns count."""
    k = r.ncol if k is None else k
    if not 0 < k <= min(r.nrow, r.ncol, x.nrow):
        raise ArgumentError("invalid 'k' argument")
    triangle, right = _numeric(r, "r").grid[:k, :k], _numeric(x, "x").grid[:k]
    solution, zero = lapack.dtrtrs(triangle, right, lower=not upper_tri, trans=transpose)
    if zero:
        raise FitError(f"singular matrix in 'backsolve'. First zero in diagonal [{zero}]")
    return shaped(solution) if x.is_matrix else double(solution)


@r_function
def forwardsolve(
    l: RVector,  # noqa: E741
    x: RVector,
    k: int | None = None,
    upper_tri: bool = False,
    transpose: bool = False,
) -> RVector:
    """The solution of a system with a lower triangle."""
    return backsolve(l, x, k, upper_tri, transpose)


def _signed_logarithm(x: RVector) -> tuple[float, float]:
    if not x.is_matrix:
        raise DataError("no applicable method for 'determinant' applied to an object that is not a matrix")
    if x.nrow != x.ncol:
        raise DataError("'x' must be a square matrix")
    sign, logarithm = np.linalg.slogdet(_numeric(x, "x").grid)
    return sign or 1.0, logarithm


@r_function
def det(x: RVector) -> RVector:
    """The determinant."""
    sign, logarithm = _signed_logarithm(x)
    return double(sign * np.exp(logarithm))


@r_function
def determinant(x: RVector, logarithm: bool = True) -> RVector:
    """The `modulus` of the determinant, by default as its logarithm, and its `sign`."""
    sign, size = _signed_logarithm(x)
    modulus = double(size if logarithm else np.exp(size), attributes={"logarithm": logical(logarithm)})
    return r_list([modulus, integer(sign)], names=("modulus", "sign"), classes=("det",))


@r_function
def ginv(X: RVector, tol: float = EPSILON**0.5) -> RVector:
    """The Moore-Penrose inverse (MASS's `ginv`)."""
    return shaped(linalg.pinv(_numeric(X, "X").grid, rtol=tol))


@r_function
def isSymmetric(object: RVector, tol: float = 100 * EPSILON) -> RVector:
    """Whether a matrix equals its transpose, in its names too."""
    if not object.is_matrix or object.nrow != object.ncol:
        return logical(False)
    rows, columns = (None if each is None else list(each) for each in object.dimnames or (None, None))
    grid = _numeric(object, "object").grid
    is_close = np.nansum(np.abs(grid - grid.T)) <= tol * np.nansum(np.abs(grid))
    return logical(rows == columns and is_close and (np.isnan(grid) == np.isnan(grid.T)).all())


@r_function
def qr(x: RVector, tol: float = 1e-7) -> RVector:
    """The QR decomposition. As in `lm`, a column that those before it explain is moved to the end."""
    x = _numeric(x, "x")
    if not np.isfinite(x.array).all():
        raise DataError("NA/NaN/Inf in foreign function call (arg 1)")
    (rows, columns), most = x.grid.shape, min(x.grid.shape)
    packed, scales = linalg.qr(x.grid, mode="raw")[0]
    kept = solve_reduced(np.pad(np.triu(packed[:most]), ((0, 0), (0, 1))), columns, tol, rows).kept
    untried = np.arange(kept[-1] + 1 if len(kept) == rows else columns, columns)
    pivot = np.concatenate((kept, untried, np.setdiff1d(np.arange(columns - len(untried)), kept)))
    if (pivot != np.arange(columns)).any():
        packed, scales = linalg.qr(x.grid[:, pivot], mode="raw")[0]
    for at in range(min(columns, rows - 1)):
        if scales[at] == 0 and packed[at, at] != 0:
            scales[at], packed[at, at:] = 2, -packed[at, at:]
        packed[at + 1 :, at] *= scales[at]
    if rows <= columns:  # these are not reflected, and keep the length of what is left of them
        scales = np.append(scales[:-1], np.abs(packed[-1, rows - 1 :]))
    names = axis_names(x, 1)
    compact = x.replace(
        packed.ravel("F"), "double", dimnames=(axis_names(x, 0), None if names is None else names[pivot])
    )
    parts = [compact, integer(len(kept)), double(scales), integer(pivot + 1)]
    return r_list(parts, names=("qr", "rank", "qraux", "pivot"), classes=("qr",))


class _Decomposition:
    """What `qr` returned, ready to use."""

    def __init__(self, given: RVector) -> None:
        if "qr" not in given.classes:
            raise ArgumentError("argument is not a QR decomposition")
        self.packed, rank, scales, pivot = given.array[:4]
        self.rank, self.scales, self.pivot = int(rank), scales.array, pivot.array.astype(int) - 1

    def reflected(self, y: RVector, transposed: bool) -> Floats:
        """Q times `y`, or its transpose times `y`."""
        if y.nrow != self.packed.nrow:
            raise DataError("'qr' and 'y' must have the same number of rows")
        values = _numeric(y, "y").grid.copy()
        if not (count := min(self.rank, self.packed.nrow - 1)):
            return values
        scales = self.scales[:count]
        vectors = self.packed.grid[:, :count] / scales
        return lapack.dormqr("L", "T" if transposed else "N", vectors, scales, values, 64 * y.ncol)[0]

    def part(self, y: RVector, dropped: slice) -> RVector:
        """`y` without what lies along some columns of Q."""
        effects = self.reflected(y, True)
        effects[dropped] = 0
        return _like(self.reflected(shaped(effects), False), y, axis_names(y, 0))


@r_function
def qr_Q(qr: RVector, complete: bool = False) -> RVector:
    """The orthonormal columns of a QR decomposition."""
    parts = _Decomposition(qr)
    rows = parts.packed.nrow
    check_cells(dim := (rows, rows if complete else min(rows, parts.packed.ncol)), "qr.Q")
    return shaped(parts.reflected(shaped(np.eye(*dim)), False))


@r_function
def qr_R(qr: RVector, complete: bool = False) -> RVector:
    """The upper triangle of a QR decomposition."""
    packed = _Decomposition(qr).packed
    rows, names = slice(None if complete else packed.ncol), axis_names(packed, 0)
    return shaped(np.triu(packed.grid[rows]), dimnames=(None if names is None else names[rows], axis_names(packed, 1)))


@r_function
def qr_X(qr: RVector) -> RVector:
    """The matrix that was decomposed."""
    parts = _Decomposition(qr)
    order, names = np.argsort(parts.pivot), axis_names(parts.packed, 1)
    restored = parts.reflected(qr_R(qr, True), False)[:, order]
    return shaped(restored, dimnames=(axis_names(parts.packed, 0), None if names is None else names[order]))


@r_function
def qr_coef(qr: RVector, y: RVector) -> RVector:
    """The least-squares coefficients, with NA for aliased columns."""
    parts = _Decomposition(qr)
    rank, names = parts.rank, axis_names(parts.packed, 1)
    coefficients = np.full((parts.packed.ncol, y.ncol), np.nan)
    effects = parts.reflected(y, True)[:rank]
    coefficients[parts.pivot[:rank]] = linalg.solve_triangular(parts.packed.grid[:rank, :rank], effects)
    return _like(coefficients, y, None if names is None else names[np.argsort(parts.pivot)])


@r_function
def qr_solve(a: RVector, b: RVector | None = None, tol: float = 1e-7) -> RVector:
    """The least-squares solution of `a @ x = b`, or without `b` the inverse."""
    a = a if "qr" in a.classes else qr(a, tol)
    parts = _Decomposition(a)
    rows, columns = parts.packed.grid.shape
    if parts.rank != min(rows, columns):
        raise FitError("singular matrix 'a' in solve")
    if b is None and rows != columns:
        raise DataError("only square matrices can be inverted")
    solution = qr_coef(a, shaped(np.eye(rows)) if b is None else b)
    return solution.replace(np.where(solution.missing(), 0, solution.array))


@r_function
def qr_qy(qr: RVector, y: RVector) -> RVector:
    """Q times `y`."""
    return _like(_Decomposition(qr).reflected(y, False), y, axis_names(y, 0))


@r_function
def qr_qty(qr: RVector, y: RVector) -> RVector:
    """The transpose of Q times `y`."""
    return _like(_Decomposition(qr).reflected(y, True), y, axis_names(y, 0))


@r_function
def qr_fitted(qr: RVector, y: RVector) -> RVector:
    """The least-squares fitted values."""
    parts = _Decomposition(qr)
    return parts.part(y, slice(parts.rank, None))


@r_function
def qr_resid(qr: RVector, y: RVector) -> RVector:
    """The least-squares residuals."""
    parts = _Decomposition(qr)
    return parts.part(y, slice(parts.rank))


@r_function
def mahalanobis(x: RVector, center: RVector, cov: RVector, inverted: bool = False) -> RVector:
    """The squared distance of each row from `center`, in the metric of a covariance matrix."""
    rows = as_matrix(x) if x.is_frame or x.is_matrix else t(x)
    if center.kind != "logical":  # FALSE leaves the rows as they are
        if len(center) != rows.ncol:
            raise DataError(f"'center' has {len(center)} values for {rows.ncol} columns")
        rows = t(t(rows) - center.bare())
    return double(((rows @ (cov if inverted else solve(cov))) * rows).grid.sum(axis=1), names=axis_names(rows, 0))
