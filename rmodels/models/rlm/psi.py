"""The psi functions of M-estimation. Each gives the weight psi(u) / u, or with `deriv=1` the slope psi'(u)."""

from typing import cast

import numpy as np

from rmodels.core.boundary import public
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError
from rmodels.numerics import Floats


def _sizes(u: VectorLike) -> Floats:
    if u is None or np.asarray(u).dtype.kind not in "fiub":
        raise ArgumentError(f"'u' must be numbers, not {type(u).__name__}")
    return np.abs(cast(Floats, u))


@public
def psi_huber(u: VectorLike, k: float = 1.345, deriv: int = 0) -> Floats:
    """Huber's psi, which is constant beyond `k` (MASS's `psi.huber`).

    Args:
        u: The residuals, divided by their scale.
        k: Residuals beyond this size lose weight.
        deriv: 0 gives the weight psi(u) / u, and 1 gives the slope of psi.

    >>> rprint(psi_huber([0, 1, 4], k=2))
    [1] 1.0 1.0 0.5
    """
    size = _sizes(u)
    return (size <= k).astype(float) if deriv else np.minimum(1.0, k / size)


@public
def psi_hampel(u: VectorLike, a: float = 2, b: float = 4, c: float = 8, deriv: int = 0) -> Floats:
    """Hampel's psi, which is constant from `a` to `b`, and falls to zero at `c` (MASS's `psi.hampel`).

    Args:
        u: The residuals, divided by their scale.
        a: Residuals beyond this size lose weight.
        b: Beyond this size, psi falls.
        c: Residuals beyond this size have no weight.
        deriv: 0 gives the weight psi(u) / u, and 1 gives the slope of psi.

    >>> rprint(psi_hampel([0, 4, 8]))
    [1] 1.0 0.5 0.0
    """
    size = _sizes(u)
    if deriv:
        return np.select([size <= a, size <= b, size <= c], [1.0, 0.0, -a / (c - b)], 0.0)
    return np.minimum(1.0, a * np.clip((c - size) / (c - b), 0.0, 1.0) / size)


@public
def psi_bisquare(u: VectorLike, c: float = 4.685, deriv: int = 0) -> Floats:
    """Tukey's bisquare, which falls smoothly to zero at `c` (MASS's `psi.bisquare`).

    Args:
        u: The residuals, divided by their scale.
        c: Residuals beyond this size have no weight.
        deriv: 0 gives the weight psi(u) / u, and 1 gives the slope of psi.

    >>> rprint(psi_bisquare([0, 1, 2], c=2))
    [1] 1.0000 0.5625 0.0000
    """
    square = np.minimum(1.0, np.square(_sizes(u) / c))
    return (1 - square) * (1 - 5 * square if deriv else 1 - square)
