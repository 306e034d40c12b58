"""The deviance and the REML criterion of a linear mixed model, with exact gradients."""

import math
from typing import NamedTuple

import numpy as np

from rmodels.models.mixed.cholesky import Cholesky, Modes
from rmodels.models.mixed.effects import RandomEffects
from rmodels.models.mixed.fixed import FixedEffects
from rmodels.models.mixed.products import cross_products, project
from rmodels.models.mixed.search import Minimum, minimize
from rmodels.models.mixed.start import scoring_step
from rmodels.numerics import Floats


class Point(NamedTuple):
    """The model at one theta."""

    factor: Cholesky
    modes: Modes
    squares: float
    """The penalized sum of squares."""
    variance: float
    deviance: float


class Criterion:
    """It reads the rows once. Coefficients are counted from `origin`, those of least squares, to save digits."""

    def __init__(self, random: RandomEffects, fixed: FixedEffects, y: Floats, weights: Floats | None) -> None:
        x = fixed.x
        self.random, self.origin, self.count = random, x @ y / len(y), len(y)
        left = y - self.origin @ x
        weighted = left if weights is None else left * weights
        self.products, self.target = cross_products(random, x, weights), project(random, x, weighted)
        self.total = float(weighted @ left)
        self.constant = 0.0 if weights is None else -float(np.log(weights).sum())
        # REML's determinant is that of the columns as they were given.
        self.units = -2 * float(np.log(np.abs(fixed.to_coefficients.diagonal())).sum())

    def df(self, reml: bool) -> int:
        return self.count - reml * len(self.origin)

    def at(self, theta: Floats, reml: bool, sigma: float | None = None, beta: Floats | None = None) -> Point:
        """Sigma and beta take their best values unless they are given."""
        factor = Cholesky(self.random, self.products, theta)
        modes = factor.solve(self.target, None if beta is None else beta - self.origin)
        squares, df = self.total - modes.explained, self.df(reml)
        if not squares > 0:
            raise np.linalg.LinAlgError("the model fits the response exactly")
        variance = squares / df if sigma is None else sigma**2
        determinants = factor.log_determinant + reml * (factor.fixed_log_determinant + self.units)
        deviance = determinants + self.constant + df * math.log(2 * math.pi * variance) + squares / variance
        return Point(factor, modes, squares, variance, deviance)

    def _determinant_gradient(self, point: Point, reml: bool) -> Floats:
        return (point.factor.with_beta if reml else point.factor.given_beta).gradient

    def gradient(self, point: Point, reml: bool) -> Floats:
        """In theta, then log sigma, then beta."""
        modes, weight = point.modes, 2 / point.variance
        in_squares = self.random.gathered([scores @ u.T for scores, u in zip(modes.scores, modes.spherical)])
        in_theta = self._determinant_gradient(point, reml) - weight * in_squares
        in_sigma = 2 * self.df(reml) - weight * point.squares
        return np.concatenate((in_theta, [in_sigma], -weight * modes.beta_scores))

    def search(self, reml: bool, most: int) -> Minimum:
        """Find theta."""
        scaling = self.random.scaling

        def objective(scaled: Floats) -> tuple[float, Floats]:
            point = self.at(scaling @ scaled, reml)
            return point.deviance, self.gradient(point, reml)[: len(scaled)] @ scaling

        first = self.at(scaling @ self.random.start, reml)
        parts = self.gradient(first, reml)[: len(scaling)], self._determinant_gradient(first, reml)
        del first  # its factor may be large
        gradient, determinant_gradient = (part @ scaling for part in parts)
        start, curvature = scoring_step(self.random, gradient, determinant_gradient)
        found = minimize(objective, start, most, curvature)
        if determinant_gradient[self.random.on_diagonal].min() < 1e-8:
            found = found._replace(failure="a random effect is among the fixed effects too, so its variance is unknown")
        return found._replace(at=self.random.settled(found.at), evaluations=found.evaluations + 1)
