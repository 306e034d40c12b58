"""The eigenvectors of a symmetric matrix that have the largest eigenvalues in size, by Lanczos' iteration.

The starting vector and the steps at which convergence is tested decide the vectors' signs, and through them
the signs of a thin plate spline's coefficients. Both are chosen so that the signs are those that R shows.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.linalg import lapack

from rmodels.numerics import Floats

_TOLERANCE = np.finfo(float).eps ** 0.7
_PERIOD = 6075


@cache
def _start() -> Floats:
    """One period of the congruential generator x -> 106 x + 1283."""
    terms = [1]
    for _ in range(_PERIOD):
        terms.append((terms[-1] * 106 + 1283) % _PERIOD)
    return np.array(terms[1:]) / _PERIOD - 0.5


def dominant_eigenvectors(multiply: Callable[[Floats], Floats], size: int, count: int) -> tuple[Floats, Floats]:
    """`count` eigenvalues in descending order, and their vectors as columns."""
    interval = min(max(10, count // 2), max(1, size // 10))
    vectors = np.empty((min(size, 4 * count + 40), size))
    diagonal, beside = np.empty((2, size))
    residual = np.resize(_start(), size)
    length = math.sqrt(residual @ residual)
    for step in range(size):
        if step == len(vectors):
            vectors = np.concatenate((vectors, np.empty_like(vectors)))
        known = vectors[: step + 1]
        residual = multiply(np.divide(residual, length, out=vectors[step]))
        shares = known @ residual
        residual -= shares @ known
        residual -= (known @ residual) @ known  # twice is enough to keep the vectors orthogonal
        diagonal[step] = shares[step]
        beside[step] = length = math.sqrt(residual @ residual)
        if not length:  # an invariant subspace: go on in a direction outside it
            residual = np.linalg.qr(known.T, "complete").Q[:, min(step + 1, size - 1)]
            length = 1.0
        if (step >= count and step % interval == 0) or step == size - 1:
            tridiagonal = np.diag(diagonal[: step + 1]) + np.diag(beside[:step], -1)
            values, rotation, _ = lapack.dsyevd(tridiagonal, lower=1)
            chosen = np.sort(np.argsort(np.abs(values))[-count:])[::-1]
            if beside[step] * np.abs(rotation[-1, chosen]).max() <= _TOLERANCE * np.abs(values).max():
                break
    return values[chosen], known.T @ rotation[:, chosen]
