"""The sums over pairs of points. One row of weights exists at a time, so memory is linear in n.

At a point x, let d be the offsets of the sources' continuous predictors from x, and w their kernel weights.
The local linear fit solves (Z'WZ) b = Z'Wy for Z = [1, d], and the local constant fit is that with Z = [1].
"""

import math

import numpy as np

from rmodels.numerics import Booleans, Floats, Integers
from rmodels.numerics.compiled import compiled

_TAYLOR = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
_LOG2_HIGH, _LOG2_LOW = 0.693147180369123816490, 1.90821492927058770002e-10
_UNDERFLOW = -700.0
_SINGULAR = 2e-15  # a pivot that is this share of its diagonal element is rounding noise


@compiled(fastmath={"contract"})
def _scale_by_exp(weights: Floats, exponents: Floats, bits: Integers) -> None:
    """weights *= exp(exponents), in a form that vectorises as calls to the C library do not."""
    for j in range(len(weights)):
        exponent = max(exponents[j], _UNDERFLOW)
        twos = np.floor(exponent * (1 / math.log(2)) + 0.5)
        rest = exponent - twos * _LOG2_HIGH - twos * _LOG2_LOW
        series = 0.0
        for coefficient in _TAYLOR:
            series = series * rest + coefficient
        weights[j] *= series if exponent > _UNDERFLOW else 0.0
        bits[j] = np.int64(np.int32(twos) + 1023) << 52
    powers_of_two = bits.view(np.float64)
    for j in range(len(weights)):
        weights[j] *= powers_of_two[j]


@compiled(fastmath={"contract", "reassoc"})
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for j in range(len(left)):
        total += left[j] * right[j]
    return total


@compiled(fastmath={"contract"})
def _weigh(
    point: Floats, sources: Floats, continuous: Floats, discrete: Floats, weights: Floats, exponents: Floats
) -> None:
    """The product kernel, as weights times exp(exponents). `kernels.ProductKernel` explains the parameters."""
    for j in range(len(weights)):
        weights[j], exponents[j] = 1.0, 0.0
    for a in range(len(continuous)):
        height, curvature, decay, reach = continuous[a, 0], continuous[a, 1], continuous[a, 2], continuous[a, 3]
        centre, column = point[a], sources[a]
        for j in range(len(weights)):
            square = (column[j] - centre) ** 2
            weights[j] *= height * (1 - curvature * square) if square < reach else 0.0
            exponents[j] -= decay * square
    for a in range(len(discrete)):
        same, other, decay = discrete[a, 0], discrete[a, 1], discrete[a, 2]
        centre, column = point[len(continuous) + a], sources[len(continuous) + a]
        for j in range(len(weights)):
            weights[j] *= same if column[j] == centre else other
            exponents[j] -= decay * abs(column[j] - centre)


@compiled()
def _factorise(moments: Floats, ridge: float, factor: Floats) -> bool:
    """moments + ridge I = L D L', with D on the diagonal of `factor`. False if that matrix is singular."""
    for a in range(len(moments)):
        for b in range(a + 1):
            rest = moments[a, b] + (ridge if a == b else 0.0)
            for c in range(b):
                rest -= factor[a, c] * factor[c, c] * factor[b, c]
            factor[a, b] = rest if a == b else rest / factor[b, b]
        if not factor[a, a] > _SINGULAR * moments[a, a]:
            return False
    return True


@compiled()
def _solve(factor: Floats, vector: Floats) -> None:
    for a in range(len(vector)):
        for b in range(a):
            vector[a] -= factor[a, b] * vector[b]
    for a in range(len(vector) - 1, -1, -1):
        vector[a] /= factor[a, a]
        for b in range(a + 1, len(vector)):
            vector[a] -= factor[b, a] * vector[b]


@compiled()
def fit_points(
    points: Floats,
    left_out: Integers,
    sources: Floats,
    masses: Floats,
    totals: Floats,
    continuous: Floats,
    discrete: Floats,
    linear: bool,
    ridge: float,
    estimates: Floats,
    measures: Floats,
    halt: Booleans,
) -> None:
    """Fit at each point, without the source `left_out` where that is not -1.

    A source stands for `masses` rows, whose responses sum to its column of `totals`. `estimates[point, response]`
    gets the level, then the slopes if it has room. `measures[:, point]` gets the sum of the weights, the leverage
    per unit of weight, and the last pivot.
    """
    count, size = len(masses), estimates.shape[2]
    tilted, scratch, bits = np.empty((size, count)), np.empty(count), np.empty(count, np.int64)
    moments, factor, unit = np.empty((size, size)), np.empty((size, size)), np.empty(size)
    weights = tilted[0]
    for i in range(len(points)):
        if halt[0]:
            return
        _weigh(points[i], sources, continuous, discrete, weights, scratch)
        _scale_by_exp(weights, scratch, bits)
        if left_out[i] >= 0:
            weights[left_out[i]] = 0.0
        mass = moments[0, 0] = _dot(weights, masses)
        for a in range(1, size):
            centre, column, row = points[i, a - 1], sources[a - 1], tilted[a]
            for j in range(count):
                row[j] = weights[j] * (column[j] - centre)
            if linear:
                for j in range(count):
                    scratch[j] = masses[j] * (column[j] - centre)
                for b in range(a + 1):
                    moments[a, b] = _dot(tilted[b], scratch)
            else:  # the derivatives of the weights
                curvature, decay = continuous[a - 1, 1], continuous[a - 1, 2]
                for j in range(count):
                    if row[j] != 0:
                        row[j] *= 2 * (decay + curvature / (1 - curvature * (column[j] - centre) ** 2))
                moments[a, 0] = _dot(row, masses)
        added = 0.0
        measures[0, i], measures[1, i], measures[2, i] = mass, 1 / mass, mass
        if linear:
            while not _factorise(moments, added, factor) and added < 1e3:
                added += ridge
            for a in range(size):
                unit[a] = a == 0
            _solve(factor, unit)
            measures[1, i], measures[2, i] = unit[0], 0.0 if added else factor[size - 1, size - 1]
        for response in range(len(totals)):
            fit = estimates[i, response]
            for a in range(size):
                fit[a] = _dot(tilted[a], totals[response])
            if linear:
                fit[0] *= 1 + added / (mass + added)  # so that a ridge shrinks towards the local mean, not zero
                _solve(factor, fit)
            elif mass > 0:
                fit[0] /= mass
                for a in range(1, size):
                    fit[a] = (fit[a] - moments[a, 0] * fit[0]) / mass
