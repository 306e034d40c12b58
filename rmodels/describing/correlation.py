"""Variances, covariances and correlations."""

import math
from collections.abc import Sequence
from typing import TypeAlias, overload

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.describing.samples import midranks, numeric, sample
from rmodels.errors import DataError, warn
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix
from rmodels.printing.numbers import UNDEFINED, undefined

METHODS = ("pearson", "kendall", "spearman")
_USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
_MOST_ROWS_FOR_SIGNS = 300
Column: TypeAlias = pd.Series | np.ndarray | Sequence[float | None]


@overload
def cor(x: Column, y: Column, use: str = ..., method: str = ...) -> float: ...
@overload
def cor(x: MatrixLike, y: MatrixLike | None = None, use: str = ..., method: str = ...) -> Matrix | Array: ...
@public
def cor(
    x: MatrixLike, y: MatrixLike | None = None, use: str = "everything", method: str = "pearson"
) -> float | Matrix | Array:
    """The correlation of two vectors, or those of the columns of one or two tables (R's `cor`).

    Args:
        x: A numeric vector, matrix or table.
        y: Another with as many rows. The default is `x` itself.
        use: The rule for missing values: "everything", "all.obs", "complete.obs", "na.or.complete" or
            "pairwise.complete.obs".
        method: It is "pearson", "kendall" or "spearman".

    >>> cor(data("cars"))
              speed      dist
    speed 1.0000000 0.8068949
    dist  0.8068949 1.0000000
    """
    return _association(x, y, use, method, scaled=True)


@overload
def cov(x: Column, y: Column, use: str = ..., method: str = ...) -> float: ...
@overload
def cov(x: MatrixLike, y: MatrixLike | None = None, use: str = ..., method: str = ...) -> Matrix | Array: ...
@public
def cov(
    x: MatrixLike, y: MatrixLike | None = None, use: str = "everything", method: str = "pearson"
) -> float | Matrix | Array:
    """The covariance of two vectors, or those of the columns of one or two tables (R's `cov`).

    Args:
        x: A numeric vector, matrix or table.
        y: Another with as many rows. The default is `x` itself.
        use: The rule for missing values: "everything", "all.obs", "complete.obs", "na.or.complete" or
            "pairwise.complete.obs".
        method: It is "pearson", "kendall" or "spearman".

    >>> cov([1, 2, 3], [2, 4, 9])
    3.5
    """
    return _association(x, y, use, method, scaled=False)


@overload
def var(x: Column, y: Column | None = None, na_rm: bool = ..., use: str | None = None) -> float: ...
@overload
def var(x: MatrixLike, y: MatrixLike | None = None, na_rm: bool = ..., use: str | None = None) -> Matrix | Array: ...
@public
def var(
    x: MatrixLike, y: MatrixLike | None = None, na_rm: bool = False, use: str | None = None
) -> float | Matrix | Array:
    """The variance of a vector, with divisor n - 1, or the covariances of a table (R's `var`).

    Args:
        x: A numeric vector, matrix or table.
        y: Another with as many rows. The default is `x` itself.
        na_rm: Whether to drop the incomplete rows first.
        use: The rule for missing values, as in `cor`. It overrides `na_rm`.

    >>> var([1, 2, 6])
    7.0
    """
    use = use or ("na.or.complete" if na_rm else "everything")
    return _association(x, y, use, "pearson", scaled=False, allow_vector=True)


@public
def sd(x: VectorLike, na_rm: bool = False) -> float:
    """The standard deviation, with divisor n - 1 (R's `sd`).

    Args:
        x: A numeric vector.
        na_rm: Whether to drop missing values first. Otherwise they make the result NA.

    >>> sd([2, 4, 6, None], na_rm=True)
    2.0
    """
    return math.sqrt(var(sample(x, na_rm=na_rm)))


def _association(
    x: object, y: object, use: str, method: str, scaled: bool, allow_vector: bool = False
) -> float | Matrix | Array:
    use, method = choose(use, _USES, "use"), choose(method, METHODS, "method")
    first = numeric(x)
    second = first if y is None else numeric(y, "y")
    if y is None and first.values.ndim == 1 and not allow_vector:
        raise DataError("supply both 'x' and 'y' or a matrix-like 'x'")
    if len(first.values) != len(second.values):
        raise DataError(f"incompatible dimensions: 'x' has {len(first.values)} rows and 'y' {len(second.values)}")
    left, right = (each if each.ndim == 2 else each[:, None] for each in (first.values, second.values))
    right = left if y is None else right  # one array, so that only half of the pairs are worked out
    check_size("the number of pairs of columns", left.shape[1] * right.shape[1], MAX_CELLS)
    values = _with_missing(left, right, use, method, scaled)
    if first.values.ndim == second.values.ndim == 1:
        return values.item()
    if first.names is None and second.names is None:
        return values.view(Array)
    return Matrix(values, index=first.names, columns=second.names, copy=False).without_row_names()


def _with_missing(x: Floats, y: Floats, use: str, method: str, scaled: bool) -> Floats:
    """Every column of `x` against every column of `y`, under one of R's rules for missing values."""
    x_gaps = np.isnan(x)
    y_gaps = x_gaps if y is x else np.isnan(y)
    if not (x_gaps.any() or y_gaps.any()):
        return _complete(x, y, method, scaled, unit_diagonal=use != "pairwise.complete.obs")
    if use == "all.obs":
        raise DataError("missing observations in cov/cor")
    if use in ("complete.obs", "na.or.complete"):
        rows = ~(x_gaps.any(axis=1) | y_gaps.any(axis=1))
        if use == "complete.obs" and not rows.any():
            raise DataError("no complete element pairs")
        kept = x[rows]
        return _complete(kept, kept if y is x else y[rows], method, scaled, unit_diagonal=True)
    if use == "pairwise.complete.obs" and method == "pearson" and (quick := _masked(x, y, scaled)) is not None:
        return quick
    values = np.full((x.shape[1], y.shape[1]), np.nan)
    # Columns with the same gaps share their rows, and so are done together.
    y_groups = _by_gaps(y_gaps)
    for x_at, x_columns in enumerate(y_groups if y is x else _by_gaps(x_gaps)):
        for y_columns in y_groups[x_at:] if y is x else y_groups:
            rows = ~(x_gaps[:, x_columns[0]] | y_gaps[:, y_columns[0]])
            if use != "everything" or rows.all():
                block = _complete(x[:, x_columns][rows], y[:, y_columns][rows], method, scaled)
                values[np.ix_(x_columns, y_columns)] = block
                if y is x:
                    values[np.ix_(y_columns, x_columns)] = block.T
    if scaled and y is x and use == "everything" and len(x) > 1:
        np.fill_diagonal(values, 1)
    return values


def _masked(x: Floats, y: Floats, scaled: bool) -> Floats | None:
    """All pairs at once, from sums over the rows that each shares. None if some pair would lose digits that way."""
    (left, in_left), (right, in_right) = _about_mean(x), _about_mean(y)
    counts, x_sums, y_sums = in_left.T @ in_right, left.T @ in_right, in_left.T @ right
    x_raw, y_raw = np.square(left).T @ in_right, in_left.T @ np.square(right)
    x_squares, y_squares = x_raw - np.square(x_sums) / counts, y_raw - np.square(y_sums) / counts
    if not ((x_squares > x_raw / 100) & (y_squares > y_raw / 100)).all():
        return None
    products = left.T @ right - x_sums * y_sums / counts
    values = (products / (np.sqrt(x_squares) * np.sqrt(y_squares))).clip(-1, 1) if scaled else products / (counts - 1)
    if y is x:
        values = (values + values.T) / 2
        np.fill_diagonal(values, 1 if scaled else values.diagonal())
    return values


def _about_mean(x: Floats) -> tuple[Floats, Floats]:
    """The columns less their means, with zeros in the gaps, and 1 for each cell that is there."""
    present = ~np.isnan(x)
    return np.where(present, x - np.nansum(x, axis=0) / present.sum(axis=0), 0.0), present.astype(float)


def _by_gaps(gaps: np.ndarray) -> list[list[int]]:
    groups: dict[bytes, list[int]] = {}
    for at, column in enumerate(gaps.T):
        groups.setdefault(column.tobytes(), []).append(at)
    return list(groups.values())


def _complete(x: Floats, y: Floats, method: str, scaled: bool, unit_diagonal: bool = False) -> Floats:
    if len(x) < 2:
        return np.full((x.shape[1], y.shape[1]), np.nan)
    if method == "kendall":
        products, x_squares, y_squares = _concordance(x, y)
    else:
        left = _centred(x, method)
        right = left if y is x else _centred(y, method)
        products = left.T @ right
        x_squares = products.diagonal().copy() if y is x else np.einsum("ij,ij->j", left, left)
        y_squares = x_squares if y is x else np.einsum("ij,ij->j", right, right)
    divisor = 1 if method == "kendall" else len(x) - 1
    products /= divisor
    if not scaled:
        return undefined(products)
    products /= np.sqrt(x_squares / divisor)[:, None] * np.sqrt(y_squares / divisor)
    values = products.clip(-1, 1, out=products)
    values[np.isnan(values)] = UNDEFINED
    if not (x_squares.all() and y_squares.all()):
        warn("the standard deviation is zero")
        values[x_squares == 0] = values[:, y_squares == 0] = np.nan
    if y is x and unit_diagonal:
        np.fill_diagonal(values, 1)
    return values


def _centred(x: Floats, method: str) -> Floats:
    if method == "spearman":
        x = np.array([midranks(column)[0] for column in x.T]).T
    centred = x - x[0]  # so that a constant column becomes exactly zero
    centred -= np.add.reduce(centred) / len(x)
    return centred


def _concordance(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """Over ordered pairs of rows: the sums of products of signs, and each column's count of untied pairs."""
    count = len(x)
    x_ranks, y_ranks = ([midranks(column) for column in each.T] for each in (x, y))
    x_untied, y_untied = (np.array([count**2 - ties @ ties for _, ties in each]) for each in (x_ranks, y_ranks))
    if count <= _MOST_ROWS_FOR_SIGNS and count**2 * max(x.shape[1], y.shape[1]) < 2e7:
        left, right = (np.array([np.sign(r[:, None] - r).ravel() for r, _ in each]) for each in (x_ranks, y_ranks))
        return left @ right.T, x_untied, y_untied
    from scipy.stats import kendalltau

    taus = np.array([[kendalltau(a, b, method="asymptotic")[0] for b, _ in y_ranks] for a, _ in x_ranks])
    return np.rint(np.nan_to_num(taus) * np.sqrt(np.outer(x_untied, y_untied))), x_untied, y_untied
