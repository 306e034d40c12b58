"""The likelihood of a cumulative link model, P(Y <= k) = F(zeta_k - x b) (McCullagh, 1980).

The parameters are the slopes, the first threshold, and the logs of the gaps to the others, which keeps them in order.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from rmodels.core.records import Record
from rmodels.errors import FitError
from rmodels.models.glm.distributions import Response
from rmodels.models.glm.families import binomial
from rmodels.models.glm.irls import irls
from rmodels.numerics import Floats, Integers
from rmodels.numerics.rows import DenseRows

_FAR = 100.0  # R's infinity, which shows in the heavy tails of the Cauchy distribution
_DIFFERENCE = 1e-3
_LOGISTIC_SPREAD = 1.7  # about how many times wider the logistic distribution is than the normal


class Latent(NamedTuple):
    """The distribution of the hidden response, and the link of the binary fit that gives starting values."""

    cdf: Callable[[Floats], Floats]
    density: Callable[[Floats], Floats]
    starting_link: str


LATENT = {
    "logistic": Latent(lambda z: 1 / (1 + np.exp(-z)), lambda z: (e := np.exp(-np.abs(z))) / np.square(1 + e), "logit"),
    "probit": Latent(special.ndtr, lambda z: np.exp(-z * z / 2) / math.sqrt(2 * math.pi), "probit"),
    "loglog": Latent(lambda z: np.exp(-np.exp(-z)), lambda z: np.exp(-z - np.exp(-z)), "probit"),
    "cloglog": Latent(lambda z: -np.expm1(-np.exp(z)), lambda z: np.exp(z - np.exp(z)), "probit"),
    "cauchit": Latent(lambda z: np.arctan2(1, -z) / math.pi, lambda z: 1 / (math.pi * (1 + z * z)), "cauchit"),
}


class Cumulative(Record):
    """The data of a fit. `x` has no intercept."""

    x: Floats
    codes: Integers
    categories: int
    weights: Floats
    offset: Floats
    method: str

    def thresholds(self, point: Floats) -> Floats:
        first = self.x.shape[1]
        return np.cumsum(np.append(point[first], np.exp(point[first + 1 :])))

    def point_of(self, slopes: Floats, thresholds: Floats) -> Floats:
        return np.concatenate((slopes, thresholds[:1], np.log(np.diff(thresholds))))

    def jacobian(self, point: Floats) -> Floats:
        """The derivatives of the slopes and thresholds in the parameters."""
        first, matrix = self.x.shape[1], np.eye(len(point))
        matrix[first:, first:] = np.tri(self.categories - 1) * np.append(1.0, np.exp(point[first + 1 :]))
        return matrix

    def __call__(self, point: Floats) -> tuple[float, Callable[[], Floats]]:
        """Minus the log-likelihood, and a function for its gradient."""
        latent, first = LATENT[self.method], self.x.shape[1]
        eta = self.x @ point[:first] + self.offset
        cuts = np.concatenate(([-np.inf], self.thresholds(point), [np.inf]))
        upper, lower = np.minimum(cuts[1:][self.codes] - eta, _FAR), np.maximum(cuts[self.codes] - eta, -_FAR)
        chances = latent.cdf(upper) - latent.cdf(lower)

        def gradient() -> Floats:
            shares = self.weights / chances
            above, below = latent.density(upper) * shares, latent.density(lower) * shares
            tops, bottoms = (np.bincount(self.codes, each, self.categories) for each in (above, below))
            return np.append((above - below) @ self.x, bottoms[1:] - tops[:-1]) @ self.jacobian(point)

        return -float(self.weights @ np.log(chances)) if chances.min() > 0 else math.inf, gradient

    def hessian(self, point: Floats) -> Floats:
        """By central differences, with R's step unless that is too coarse for a predictor of large values."""
        sizes = np.append(np.sqrt(np.square(self.x).mean(axis=0)), np.ones(self.categories - 1))
        steps = np.where(sizes * _DIFFERENCE > 0.25, _DIFFERENCE / sizes, _DIFFERENCE)
        rows = np.array([self(point + step)[1]() - self(point - step)[1]() for step in np.diag(steps)])
        rows /= 2 * steps[:, None]
        return (rows + rows.T) / 2

    def start(self) -> tuple[Integers, Floats]:
        """The columns that are not aliased, and parameters from a binary fit of the upper categories to them."""
        middle, count = self.categories // 2, len(self.codes)
        x = DenseRows(np.asfortranarray(np.column_stack((np.ones(count), self.x))), has_intercept=True)
        response = Response(y=(self.codes >= middle).astype(float), weights=self.weights)
        fit = irls(x, response, binomial(LATENT[self.method].starting_link), self.offset)
        if not fit.converged:
            raise FitError(
                "attempt to find suitable starting values failed: the predictors may separate the lower categories "
                "from the upper ones; give `start`, or drop a predictor"
            )
        found, kept = fit.solution.coefficients, fit.solution.kept[1:]
        spacing = special.logit(np.arange(1, self.categories) / self.categories)
        spacing /= 1.0 if self.method == "logistic" else _LOGISTIC_SPREAD
        return kept - 1, self.point_of(found[kept], spacing - spacing[middle - 1] - found[0])
