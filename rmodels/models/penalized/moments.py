"""Sums of squares and products, which are all that a Gaussian path needs of the rows. Those of folds add up."""

from typing import Any, NamedTuple

import numpy as np

from rmodels.models.penalized.observations import Observations
from rmodels.numerics import Floats
from rmodels.numerics.rows import DenseRows

_NOISE = 1e-13  # a variance below this share of the mean square is rounding error


class Moments(NamedTuple):
    """The weighted products of [x - origin, y - origin, 1]. An origin among the data keeps the digits of variances."""

    products: Floats
    origin: Floats
    count: int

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
    y = _target(seen) - origin[-1]
    roots = None if (seen.weights == 1).all() else np.sqrt(seen.weights)[:, None]
    if not isinstance(seen.x, np.ndarray):
        return Moments(_sparse_products(seen.x, y, seen.weights), origin, len(y))
    products = np.zeros((len(origin) + 1,) * 2)
    for rows, block in _Shifted(seen.x, origin[:-1]).blocks(spare_columns=2):
        block[:, -2:-1], block[:, -1] = y[rows], 1
        if roots is not None:
            block *= roots[rows]
        products += block.T @ block
    return Moments(products, origin, len(y))


def _sparse_products(x: Any, y: Floats, weights: Floats) -> Floats:
    from scipy import sparse

    joined = sparse.hstack((x, sparse.csc_array(np.hstack((y, np.ones_like(y))))), format="csr")
    return (joined.T @ (sparse.diags_array(weights) @ joined)).toarray()
