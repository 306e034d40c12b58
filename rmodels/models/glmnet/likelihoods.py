"""Each family's log-likelihood as a quadratic about the current fit, for the compiled path."""

import math
from typing import NamedTuple

import numpy as np

from rmodels.models.glmnet.descent import RESIDUAL_SUM, SHIFT, WEIGHT_SUM, Penalty, Quadratic
from rmodels.numerics import Floats
from rmodels.numerics.compiled import inner, summing

GAUSSIAN, BINOMIAL, POISSON, MULTINOMIAL = range(4)  # in the order of `families.FAMILIES`
LEAST_CHANCE = 1e-9  # a probability nearer to 0 or 1 than this is taken to be there
_LEAST_ODDS = LEAST_CHANCE / (1 - LEAST_CHANCE)
_LARGEST_SUM = 1e100
_EXP_SERIES = np.array([1 / math.factorial(power) for power in range(12, -1, -1)])


class Likelihood(NamedTuple):
    """Arrays have a row for each class of a multinomial response, and otherwise one row."""

    family: int
    y: Floats
    weights: Floats
    """They sum to 1."""
    links: Floats
    odds: Floats
    """For a multinomial response, `exp(links)`, held back from making a class certain or impossible."""
    means: Floats
    drifts: Floats
    """How far the weighted residuals have travelled since the start."""


@summing
def _logistic(link: float) -> float:
    """1 / (1 + exp(-link)), wherever that is not taken to be 0 or 1, by a series that vector instructions can sum."""
    small, power = -min(max(link, -21.0), 21.0) / 64, 0.0
    for coefficient in _EXP_SERIES:
        power = power * small + coefficient
    for _ in range(6):
        power *= power
    return 1 / (1 + power)


@summing
def _find_means(data: Likelihood, k: int, out: Floats) -> None:
    links = data.links[k]
    if data.family == BINOMIAL:
        for i in range(len(out)):
            out[i] = _logistic(links[i])
    elif data.family == MULTINOMIAL:
        for i in range(len(out)):
            total = 0.0
            for other in range(len(data.y)):
                total += data.odds[other, i]
            out[i] = data.odds[k, i] / total
    else:
        for i in range(len(out)):
            out[i] = np.exp(min(links[i], 700.0)) if data.family == POISSON else links[i]


@inner
def expand(data: Likelihood, model: Quadratic, k: int) -> None:
    """Make `model` the quadratic for class `k`, with the other classes held still."""
    _find_means(data, k, model.residuals)
    _weigh(data, model, k)


@summing
def _weigh(data: Likelihood, model: Quadratic, k: int) -> None:
    """Turn the means, which wait in `model.residuals`, into residuals and weights."""
    travelled, residual_sum, weight_sum = 0.0, 0.0, 0.0
    lowest, highest = LEAST_CHANCE, 1 - LEAST_CHANCE
    if data.family == MULTINOMIAL:  # a little further in, to take in the odds that were held back
        lowest, highest = lowest * (1 + lowest), highest * highest
    for i in range(len(data.weights)):
        mean, weight = model.residuals[i], data.weights[i]
        variance = 1.0 if data.family == GAUSSIAN else mean
        if data.family == BINOMIAL or data.family == MULTINOMIAL:
            mean = 0.0 if mean < lowest else 1.0 if mean > highest else mean
            variance = mean * (1 - mean)
        change = weight * (mean - data.means[k, i])
        data.means[k, i] = mean
        model.residuals[i], model.weights[i] = weight * (data.y[k, i] - mean), weight * variance
        travelled += change * change
        residual_sum += model.residuals[i]
        weight_sum += model.weights[i]
    data.drifts[k] += np.sqrt(travelled)
    model.sums[RESIDUAL_SUM], model.sums[WEIGHT_SUM], model.curvatures[-1] = residual_sum, weight_sum, weight_sum


@inner
def accept(data: Likelihood, model: Quadratic, k: int) -> None:
    """Add the moves made on the quadratic to the linear predictor of class `k`."""
    for i in range(len(data.weights)):
        data.links[k, i] += model.moved[i] + model.sums[SHIFT]
        model.moved[i] = 0.0
        if data.family != MULTINOMIAL:
            continue
        others = 0.0
        for other in range(len(data.y)):
            others += data.odds[other, i] * (other != k)
        odds = np.exp(data.links[k, i])
        data.odds[k, i] = min(max(odds, others * _LEAST_ODDS), others / _LEAST_ODDS)
        if not 1 / _LARGEST_SUM < others < _LARGEST_SUM:  # only the ratios between classes matter
            for other in range(len(data.y)):
                data.links[other, i] -= np.log(others)
                data.odds[other, i] /= others
    model.sums[SHIFT] = 0.0


@inner
def loss(data: Likelihood) -> float:
    """The residual sum of squares, or else minus the log-likelihood, up to a constant."""
    total = 0.0
    for k in range(len(data.y)):
        for i in range(len(data.weights)):
            y, mean, weight = data.y[k, i], data.means[k, i], data.weights[i]
            if data.family == GAUSSIAN:
                total += weight * (y - mean) * (y - mean)
            elif data.family == POISSON:
                total += weight * (mean - y * data.links[k, i])
            else:
                mean = min(max(mean, LEAST_CHANCE), 1 - LEAST_CHANCE)
                if y > 0:
                    total -= weight * y * np.log(mean)
                if y < 1 and data.family == BINOMIAL:
                    total -= weight * (1 - y) * np.log(1 - mean)
    return total


@inner
def recenter(beta: Floats, penalty: Penalty, j: int) -> None:
    """Shift one column's coefficients in all classes alike, which leaves the fit, to where their penalty is least.

    That lies between their mean and their median (Theorem 1 of Friedman, Hastie and Tibshirani 2010).
    """
    count, alpha = len(beta), penalty.alpha if penalty.factors[j] > 0 else 0.0
    mean, lowest, highest = 0.0, np.inf, -np.inf
    for k in range(count):
        mean, lowest, highest = mean + beta[k, j] / count, min(lowest, beta[k, j]), max(highest, beta[k, j])
    # The penalty's slope rises with the shift. Find the values on either side of where it passes zero.
    left, right, balance = lowest, highest, 0
    for k in range(count):
        value, below, above = beta[k, j], 0, 0
        for other in range(count):
            below, above = below + (beta[other, j] < value), above + (beta[other, j] > value)
        ridge = (1 - alpha) * count * (value - mean)
        if ridge + alpha * (2 * below - count) <= 0 and value >= left:
            left, balance = value, count - 2 * above
        if ridge + alpha * (count - 2 * above) >= 0:
            right = min(right, value)
    shift = (left + right) / 2
    if alpha < 1:
        shift = max(left, min(right, mean - alpha * balance / ((1 - alpha) * count)))
    shift = max(highest - penalty.upper[j], min(lowest - penalty.lower[j], shift))
    for k in range(count):
        beta[k, j] -= shift
