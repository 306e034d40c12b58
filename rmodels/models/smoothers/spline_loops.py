"""The compiled loops of `smooth_spline`.

At any point four cubic B-splines are not zero: a row of `values`, for the coefficients from `firsts` on.
A symmetric band matrix is held as `band[i, k] = M[i, i + k]`, for k from 0 to 3.
"""

import math

import numpy as np

from rmodels.numerics import Floats, Integers
from rmodels.numerics.compiled import compiled


@compiled()
def evaluate_basis(knots: Floats, x: Floats, firsts: Integers, derivative: int, values: Floats) -> None:
    """De Boor's recurrence, whose last `derivative` steps differentiate."""
    for row in range(len(x)):
        left = firsts[row] + 3
        values[row, 0] = 1.0
        for degree in range(1, 4):
            carried = 0.0
            for at in range(degree):
                low, high = knots[left + 1 + at - degree], knots[left + 1 + at]
                share = values[row, at] / (high - low)
                if degree + derivative > 3:
                    values[row, at], carried = carried - degree * share, degree * share
                else:
                    values[row, at], carried = carried + (high - x[row]) * share, (x[row] - low) * share
            values[row, degree] = carried


@compiled()
def add_products(values: Floats, firsts: Integers, weights: Floats, y: Floats, band: Floats, moments: Floats) -> None:
    """Add X'WX to the band, and X'Wy to the moments."""
    for row in range(len(y)):
        first = firsts[row]
        for i in range(4):
            weighted = weights[row] * values[row, i]
            moments[first + i] += weighted * y[row]
            for j in range(i, 4):
                band[first + i, j - i] += weighted * values[row, j]


@compiled()
def combine(values: Floats, firsts: Integers, coefficients: Floats, curve: Floats) -> None:
    for row in range(len(curve)):
        total = 0.0
        for i in range(4):
            total += values[row, i] * coefficients[firsts[row] + i]
        curve[row] = total


@compiled()
def solve_band(
    products: Floats, penalty: Floats, lambda_: float, moments: Floats, solution: Floats, inverse: Floats
) -> None:
    """Solve by the Cholesky factor R'R, and find the band of the inverse (Hutchinson and de Hoog 1985).

    Both are NaN or infinite if the penalized products are not positive definite.
    """
    count, factor = len(moments), np.empty(products.shape)
    for i in range(count):
        for k in range(min(4, count - i)):
            total = 0.0
            for j in range(min(3 - k, i), 0, -1):
                total += factor[i - j, j] * factor[i - j, j + k]
            total = products[i, k] + lambda_ * penalty[i, k] - total
            factor[i, k] = total / factor[i, 0] if k else math.sqrt(total)
        total = 0.0
        for j in range(min(3, i), 0, -1):
            total += factor[i - j, j] * solution[i - j]
        solution[i] = (moments[i] - total) / factor[i, 0]
    for i in range(count - 1, -1, -1):
        reach = min(4, count - i)
        for j in range(reach - 1, 0, -1):
            solution[i] -= factor[i, j] * solution[i + j]
        solution[i] /= factor[i, 0]
        for k in range(reach - 1, -1, -1):
            total = 1 / factor[i, 0] if k == 0 else 0.0
            for j in range(1, reach):
                total -= factor[i, j] * inverse[i + min(j, k), abs(j - k)]
            inverse[i, k] = total / factor[i, 0]


@compiled()
def assess(
    values: Floats, firsts: Integers, weights: Floats, y: Floats, curve: Floats, inverse: Floats, leverages: Floats
) -> tuple[float, float, float]:
    """Fill in the leverages. Return their sum, and the weighted squares of the errors, plain and left out."""
    trace = squares = left_out = 0.0
    for row in range(len(y)):
        total = 0.0
        for i in range(4):
            inner = inverse[firsts[row] + i, 0] * values[row, i]
            for j in range(i + 1, 4):
                inner += 2 * inverse[firsts[row] + i, j - i] * values[row, j]
            total += inner * values[row, i]
        leverages[row] = total * weights[row]
        square = weights[row] * (y[row] - curve[row]) ** 2
        trace += leverages[row]
        squares += square
        left_out += square / (1 - leverages[row]) ** 2
    return trace, squares, left_out
