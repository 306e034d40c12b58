"""The eigenvectors of a symmetric matrix that have the largest eigenvalues in size, by Lanczos' iteration.

The method is that of Golub and Van Loan (2013, sections 10.1 and 10.3), as Wood (2003) uses it. Any eigensolver gives
the same spline, but not the same signs of its coefficients. Those depend on the starting vector and on the step at
which the iteration ends, so the start, the steps between tests and the tolerance are the ones that give R's signs.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate

import numpy as np

from rmodels.numerics import Floats

Product = Callable[[Floats], Floats]
_TOLERANCE = np.finfo(float).eps ** 0.7
_MULTIPLIER, _INCREMENT, _PERIOD = 106, 1283, 6075


@cache
def _start() -> Floats:
    """One period of a linear congruential generator, centred on zero."""
    terms = accumulate(range(_PERIOD), lambda term, _: (term * _MULTIPLIER + _INCREMENT) % _PERIOD, initial=1)
    return np.array(list(terms)[1:]) / _PERIOD - 0.5


def _krylov_spaces(multiply: Product, start: Floats) -> Iterator[tuple[Floats, list[float], list[float]]]:
    """Ever larger orthonormal bases, as rows, with the diagonal and subdiagonal of the matrix in each.

    The subdiagonal has one more entry, which is the length of the part that leaves the space.
    """
    rows, diagonal, below = np.empty((64, len(start))), [], []
    direction = start / np.linalg.norm(start)
    for size in range(1, len(start) + 1):
        if size > len(rows):
            rows = np.concatenate((rows, np.empty_like(rows)))
        rows[size - 1] = direction
        basis, image = rows[:size], multiply(direction)
        diagonal.append(float(direction @ image))
        for _ in range(2):  # twice is enough to keep the basis orthogonal
            image -= (basis @ image) @ basis
        below.append(math.sqrt(image.dot(image)))
        yield basis, diagonal, below
        # Where nothing leaves the space, any direction outside it serves.
        direction = image / below[-1] if below[-1] else np.linalg.qr(basis.T, "complete").Q[:, -1]


def dominant_eigenvectors(multiply: Product, size: int, count: int) -> tuple[Floats, Floats]:
    """`count` eigenvalues in descending order, and their vectors as columns."""
    between_tests = min(max(10, count // 2), max(1, size // 10))
    for step, (basis, diagonal, below) in enumerate(_krylov_spaces(multiply, np.resize(_start(), size))):
        if (step >= count and step % between_tests == 0) or len(basis) == size:
            values, rotation = np.linalg.eigh(np.diag(diagonal) + np.diag(below[:-1], -1))
            chosen = np.sort(np.argsort(np.abs(values))[-count:])[::-1]
            residuals = below[-1] * np.abs(rotation[-1, chosen])
            if residuals.max() <= _TOLERANCE * np.abs(values).max():
                break
    return values[chosen], basis.T @ rotation[:, chosen]
