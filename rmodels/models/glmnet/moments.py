"""Sums of squares and products, which are all that a Gaussian path needs of the rows. Those of folds add up."""

from typing import NamedTuple

import numpy as np

from rmodels.models.glmnet.observations import Observations
from rmodels.numerics import Floats
from rmodels.numerics.rows import DenseRows
from rmodels.numerics.threads import one_blas_thread

_LEAST_WORK_FOR_THREADS = 10**8
_NOISE = 1e-13  # a variance below this share of the mean square is rounding error


class Moments(NamedTuple):
    """The weighted products of [x - origin, y - origin, 1]. An origin among the data keeps the digits of variances."""

    products: Floats
    origin: Floats
    nobs: int

    def centered(self) -> tuple[Floats, Floats]:
        """The means and the covariances of x and y. A constant column has a variance of exactly zero."""
        averages = self.products / self.products[-1, -1]
        means = averages[-1, :-1]
        covariances = averages[:-1, :-1] - means * means[:, None]
        constant = covariances.diagonal() <= _NOISE * averages.diagonal()[:-1]
        covariances[constant] = covariances[:, constant] = 0
        return means + self.origin, covariances


def origin_of(seen: Observations) -> Floats:
    """The medians of a few rows. Sparse columns stay as they are."""
    few = slice(None, None, max(1, len(seen.y) // 15))
    y = _target(seen)[few]
    x = seen.x[few] if isinstance(seen.x, np.ndarray) else np.zeros((len(y), seen.x.shape[1]))
    return np.sort(np.hstack((x, y)), axis=0)[len(y) // 2]


def _target(seen: Observations) -> Floats:
    return seen.y if seen.offset is None else seen.y - seen.offset


class _Shifted(DenseRows):
    def __init__(self, values: Floats, origin: Floats) -> None:
        super().__init__(values)
        self.origin = origin

    def fill(self, out: Floats, rows: slice) -> None:
        np.subtract(self.values[rows].T, self.origin[:, None], out=out.T)


def moments_of(seen: Observations, origin: Floats) -> Moments:
    x, y, weights = seen.x, _target(seen) - origin[-1], seen.weights
    if not isinstance(x, np.ndarray):
        from scipy import sparse

        joined = sparse.hstack((x, sparse.csc_array(np.hstack((y, np.ones_like(y))))), format="csr")
        return Moments((joined.T @ (sparse.diags_array(weights) @ joined)).toarray(), origin, len(y))
    if len(y) * len(origin) ** 2 < _LEAST_WORK_FOR_THREADS:
        return Moments(_dense_products(x, y, weights, origin), origin, len(y))
    from concurrent.futures import ThreadPoolExecutor

    first, second = slice(len(y) // 2), slice(len(y) // 2, None)
    with one_blas_thread(*x.shape), ThreadPoolExecutor(1) as pool:
        other = pool.submit(_dense_products, x[second], y[second], weights[second], origin)
        return Moments(_dense_products(x[first], y[first], weights[first], origin) + other.result(), origin, len(y))


def _dense_products(x: Floats, y: Floats, weights: Floats, origin: Floats) -> Floats:
    roots = None if (weights == 1).all() else np.sqrt(weights)[:, None]
    products = np.zeros((len(origin) + 1,) * 2)
    with np.errstate(all="ignore"):  # a new thread starts with numpy's warnings on
        for rows, block in _Shifted(x, origin[:-1]).blocks(spare_columns=2):
            block[:, -2:-1], block[:, -1] = y[rows], 1
            if roots is not None:
                block *= roots[rows]
            products += block.T @ block
    return products
