"""The deviance of a generalized linear mixed model, by Laplace's approximation or adaptive Gauss-Hermite quadrature.

Laplace's is d(y, mu) + |u|^2 + log det(Lambda'Z'WZ Lambda + I) at the conditional mode u. The determinant depends
on the mode through the weights W. One more solution with the same factor, the adjoint, carries that dependence to
every parameter at once, so the gradient is exact.
"""

from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.linalg import block_diag, solve

from rmodels.models.glm.distributions import Response
from rmodels.models.glm.families import Family
from rmodels.models.glm.response import starting_means
from rmodels.models.mixed.cholesky import Cholesky
from rmodels.models.mixed.effects import RandomEffects
from rmodels.models.mixed.products import cross_products, project
from rmodels.models.mixed.search import Minimum, minimize
from rmodels.models.mixed.start import scoring_step
from rmodels.numerics import Floats

_MOST_STEPS = 100
_TOLERANCE = 1e-9  # in the linear predictor
_ROUGH_TOLERANCE = 1.5  # for a start, even where separation moves it by one at every step


class Slopes(NamedTuple):
    """Derivatives in each row's linear predictor."""

    score: Floats
    expected: Floats
    """Fisher's weights, W."""
    observed: Floats
    """Newton's weights."""
    change: Floats
    """The derivative of W."""


class Mode(NamedTuple):
    beta: Floats
    spherical: list[Floats]
    effects: list[Floats]
    eta: Floats
    penalized: float
    """The deviance plus |u|^2."""
    slopes: Slopes
    factor: Cholesky
    """With Fisher's weights."""


class Laplace:
    def __init__(self, random: RandomEffects, x: Floats, response: Response, family: Family, offset: Floats | None):
        self.random, self.x, self.response, self.family = random, x, response, family
        self.offset = np.zeros(len(response.y)) if offset is None else offset

    def _slopes(self, eta: Floats) -> Slopes:
        family, mu, rate = self.family, self.family.linkinv(eta), self.family.mu_eta(eta)
        ratio = rate / family.variance(mu)
        score, expected = self.response.weights * ratio * (self.response.y - mu), self.response.weights * ratio * rate
        bend = family.link_function.bends(eta)[0]
        if family.is_canonical:
            return Slopes(score, expected, expected, expected * bend)
        unusual = bend - family.variance_derivatives(mu)[0] * ratio
        return Slopes(score, expected, expected - score * unusual, expected * (bend + unusual))

    def _penalized(self, eta: Floats, spherical: list[Floats]) -> float:
        mu = self.family.linkinv(eta)
        if not (self.family.is_always_valid or self.family.is_valid(eta, mu)):
            return np.inf
        return self.family.deviance(self.response, mu) + sum(float(np.vdot(u, u)) for u in spherical)

    def factor(self, theta: Floats, x: Floats, weights: Floats) -> Cholesky:
        return Cholesky(self.random, cross_products(self.random, x, weights), theta)

    def first_guess(self, theta: Floats) -> tuple[Floats, list[Floats]]:
        """Beta and u after one step from the means that `glm` starts from."""
        eta = self.family.linkfun(starting_means(self.family, self.response))
        slopes = self._slopes(eta)
        working = slopes.expected * (eta - self.offset) + slopes.score
        found = self.factor(theta, self.x, slopes.expected).solve(project(self.random, self.x, working))
        return found.beta, found.spherical

    def mode(
        self, theta: Floats, beta: Floats, spherical: list[Floats], joint: bool, tolerance: float = _TOLERANCE
    ) -> Mode:
        """Newton's method for u, and for beta too if `joint`, from the values given."""
        x, known = (self.x, self.offset) if joint else (self.x[:0], self.offset + beta @ self.x)
        templates = self.random.templates(theta)
        eta = self.offset + beta @ self.x + self.random.times(list(map(np.matmul, templates, spherical)))
        penalized = self._penalized(eta, spherical)
        for _ in range(_MOST_STEPS):
            if not np.isfinite(penalized):
                break
            slopes = self._slopes(eta)
            weights = np.maximum(slopes.observed, slopes.expected / 100)
            factor = self.factor(theta, x, weights)
            new = factor.solve(project(self.random, x, weights * (eta - known) + slopes.score))
            step = known + new.beta @ x + self.random.times(new.effects) - eta
            if np.abs(step).max() < tolerance:
                factor = factor if self.family.is_canonical else self.factor(theta, x, slopes.expected)
                penalized = self._penalized(eta + step, new.spherical)
                return Mode(new.beta if joint else beta, new.spherical, new.effects, eta, penalized, slopes, factor)
            for share in 0.5 ** np.arange(30):
                moved = [old + share * (u - old) for old, u in zip(spherical, new.spherical)]
                if (lower := self._penalized(eta + share * step, moved)) <= penalized * (1 + 1e-12):
                    break
            eta, spherical, penalized = eta + share * step, moved, lower
            beta = beta + share * (new.beta - beta) if joint else beta
        raise np.linalg.LinAlgError("pwrssUpdate did not converge in (maxit) iterations")

    def deviance(self, theta: Floats, mode: Mode, points: int) -> tuple[float, Floats]:
        """With its gradient in theta and beta. With no `points`, the mode must be the joint one."""
        if points > 1:
            return self._by_quadrature(theta[0], mode, points)
        random, slopes, x = self.random, mode.slopes, self.x[:0] if points else self.x
        pull = mode.factor.given_beta.leverages(self.x[:0]) * slopes.change
        newton = mode.factor if self.family.is_canonical else self.factor(theta, x, slopes.observed)
        adjoint = newton.solve(project(random, x, pull))
        in_eta = pull - slopes.observed * (adjoint.beta @ x + random.times(adjoint.effects)) - 2 * slopes.score
        parts = zip(random.blocks, mode.spherical, adjoint.spherical)
        through_mode = [block.project(in_eta) @ u.T + block.project(slopes.score) @ v.T for block, u, v in parts]
        in_theta = mode.factor.given_beta.gradient + random.gathered(through_mode)
        return mode.penalized + mode.factor.log_determinant, np.append(in_theta, self.x @ in_eta)

    def _by_quadrature(self, theta: float, mode: Mode, points: int) -> tuple[float, Floats]:
        """Each level's integral over its one effect, at nodes about the mode, spread by the curvature there."""
        (block,), slopes, family = self.random.blocks, mode.slopes, self.family
        z, codes, centre = block.values[0], block.factor.codes, mode.spherical[0][0]
        information = block.totals(slopes.expected * z * z)
        variance = 1 / (1 + theta**2 * information)
        nodes, weights = special.roots_hermitenorm(points)
        places = centre + np.sqrt(variance) * nodes[:, None]
        eta = mode.eta + theta * z * (places - centre)[:, codes]
        mu = family.linkinv(eta)
        losses = np.array(list(map(block.totals, family.dev_resids(self.response.y, mu, self.response.weights))))
        logs = (np.log(weights / weights.sum()) + nodes**2 / 2)[:, None] - (losses + places**2) / 2
        totals = np.logaddexp.reduce(logs)
        shares = np.exp(logs - totals)
        in_eta = -2 * self.response.weights * (self.response.y - mu) * family.mu_eta(eta) / family.variance(mu)
        in_effect = np.array(list(map(block.totals, in_eta * z)))
        in_place = shares * (theta * in_effect + 2 * places)
        in_precision = variance * (1 - np.sqrt(variance) * (nodes @ in_place) / 2)
        pull = in_precision[codes] * (theta * z) ** 2 * slopes.change
        adjoint = theta * block.totals(z * pull) + in_place.sum(axis=0)
        adjoint /= 1 + theta**2 * block.totals(slopes.observed * z * z)
        through_mode = pull - slopes.observed * theta * z * adjoint[codes]
        in_theta = np.vdot(shares * places, in_effect) + 2 * theta * in_precision @ information
        in_theta += block.totals(z * through_mode) @ centre + block.totals(z * slopes.score) @ adjoint
        in_beta = self.x @ (through_mode + np.einsum("qn,qn->n", shares[:, codes], in_eta))
        return float(-2 * totals.sum() - np.log(variance).sum()), np.append(in_theta, in_beta)


class Surface:
    """The deviance as a function of the scaled theta and then, unless `points` is 0, beta.

    Each search for a mode starts from the last one.
    """

    def __init__(self, model: Laplace, points: int, beta: Floats, spherical: list[Floats]) -> None:
        self.model, self.points, self.beta, self.spherical = model, points, beta, spherical

    def mode(self, theta: Floats, beta: Floats) -> Mode:
        found = self.model.mode(theta, beta if self.points else self.beta, self.spherical, joint=not self.points)
        self.beta, self.spherical = found.beta, found.spherical
        return found

    def search(self, most: int) -> Minimum:
        """The minimum, from one step of scoring."""
        random, x = self.model.random, self.model.x
        theta = random.scaling @ random.start
        mode = self.model.mode(theta, self.beta, self.spherical, joint=True, tolerance=_ROUGH_TOLERANCE)
        parts = self.model.deviance(theta, mode, 0)[1][: len(theta)], mode.factor.given_beta.gradient
        start, curvature = scoring_step(random, *(part @ random.scaling for part in parts))
        theta, self.beta = random.scaling @ start, mode.beta
        self.spherical = [solve(each, b) for each, b in zip(random.templates(theta), mode.effects)]
        if self.points:
            triangle = self.model.factor(theta, x, mode.slopes.expected).fixed_triangle
            start, curvature = np.append(start, self.beta), block_diag(curvature, 2 * triangle.T @ triangle)
        return minimize(self, start, most, curvature)

    def __call__(self, at: Floats) -> tuple[float, Floats]:
        scaling = self.model.random.scaling
        theta = scaling @ at[: len(scaling)]
        value, gradient = self.model.deviance(theta, self.mode(theta, at[len(scaling) :]), self.points)
        return value, np.append(gradient[: len(scaling)] @ scaling, gradient[len(scaling) : len(at)])
