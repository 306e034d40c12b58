"""The components of a regression, by the singular value decomposition or by the kernel algorithm.

Both need only the cross-products of the centred columns. So any matrix with those cross-products, such as the triangle
of a QR decomposition, may stand for the rows. The kernel algorithm is that of Dayal and MacGregor (1997).
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from rmodels.numerics import Floats

_NOISE = 1e-13


class Components(NamedTuple):
    """Each has a column for each component. One past the rank of X has no part in the regression."""

    projection: Floats
    """It turns centred rows into scores."""
    loadings: Floats
    y_loadings: Floats
    sizes: Floats
    """The sum of the squared scores."""

    def shares(self) -> Floats:
        """What each component adds to the coefficients: predictors by responses by components."""
        return self.projection[:, None, :] * self.y_loadings


def principal(x: Floats, y: Floats, count: int) -> Components:
    left, lengths, right = np.linalg.svd(x, full_matrices=False)
    axes, lengths = right[:count].T, np.where(lengths > _NOISE * lengths[0], lengths, 0.0)[:count]
    return Components(axes, axes, y.T @ left[:, :count] / np.where(lengths > 0, lengths, np.inf), np.square(lengths))


def partial(x: Floats, y: Floats, count: int) -> Components:
    projection, loadings = np.zeros((2, x.shape[1], count))
    y_loadings, sizes = np.zeros((y.shape[1], count)), np.zeros(count)
    products, least = x.T @ y, np.square(_NOISE * np.linalg.norm(x))
    for at in range(count):
        weights = products[:, 0] if y.shape[1] == 1 else _leading_direction(products)
        if not weights.any():
            break
        weights = weights / np.linalg.norm(weights)
        direction = weights - projection @ (weights @ loadings)
        scores = x @ direction
        if (size := scores @ scores) <= least:
            break
        projection[:, at], sizes[at] = direction, size
        loadings[:, at], y_loadings[:, at] = scores @ x / size, direction @ products / size
        products = products - size * np.outer(loadings[:, at], y_loadings[:, at])
    return Components(projection, loadings, y_loadings, sizes)


def _leading_direction(products: Floats) -> Floats:
    """The first left singular vector, from the smaller of the two eigenproblems, which gives it R's sign."""
    if products.shape[1] < len(products):
        return products @ linalg.eigh(products.T @ products)[1][:, -1]
    return linalg.eigh(products @ products.T)[1][:, -1]


METHODS = {"svdpc": principal, "kernelpls": partial}
