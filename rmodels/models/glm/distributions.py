"""The response distributions, each known by its variance function V(mu).

A quasi family uses a distribution's variance and deviance, and not its likelihood.
"""

import math
from functools import cached_property

import numpy as np
from scipy import special

from rmodels.core.records import Record
from rmodels.numerics import Booleans, Floats


class Response(Record):
    """A response as the fit uses it: for the binomial, proportions weighted by their numbers of trials."""

    y: Floats
    weights: Floats
    """The prior weights, which are ones if none were given."""
    trials: Floats | None = None
    """The row totals of a response given as `cbind(successes, failures)`."""

    @cached_property
    def is_binary(self) -> bool:
        return bool(((self.y == 0) | (self.y == 1)).all())

    @cached_property
    def nobs(self) -> int:
        return int(np.count_nonzero(self.weights))


def _times_log_ratio(y: Floats, mu: Floats) -> Floats:
    """y log(y / mu), which is zero where y is."""
    return y * np.log(np.where(y == 0, 1.0, y / mu))


class Distribution:
    """The variance is mu ^ `power`, unless a subclass says otherwise."""

    varfun: str
    power: int
    has_scale = True

    def variance(self, mu: Floats) -> Floats:
        return mu**self.power

    def variance_derivatives(self, mu: Floats) -> tuple[Floats, Floats, Floats]:
        """V', V'' and V'''."""
        first, second, third = (math.perm(self.power, k) * mu ** max(self.power - k, 0) for k in (1, 2, 3))
        return first, second, third

    def validmu(self, mu: Floats) -> bool:
        return bool(mu.min() > 0 and mu.max() < np.inf)

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        raise NotImplementedError

    def deviance(self, response: Response, mu: Floats, rows: slice = slice(None)) -> float:
        """The deviance of some rows, whose means are `mu`."""
        return float(response.weights[rows] @ self.unit_deviances(response.y[rows], mu))

    def log_likelihood(self, response: Response, mu: Floats, deviance: float) -> float:
        """As R's AIC has it: any scale is estimated by the mean deviance."""
        raise NotImplementedError

    def saturated(self, response: Response, scale: float) -> tuple[float, float, float]:
        """The log-likelihood at mu = y, and its first two derivatives in the scale."""
        return self.log_likelihood(response, response.y, 0.0), 0.0, 0.0


def normal_saturated(response: Response, scale: float, constant: float = 0.0) -> tuple[float, float, float]:
    """`saturated` for a density proportional to sqrt(weight / scale), with `constant` added."""
    count, weights = response.nobs, response.weights
    value = (np.log(weights[weights > 0]).sum() - count * np.log(scale)) / 2
    return float(value + constant), -count / (2 * scale), count / (2 * scale * scale)


class Normal(Distribution):
    varfun, power = "constant", 0

    def validmu(self, mu: Floats) -> bool:
        return True

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return np.square(y - mu)

    def log_likelihood(self, response: Response, mu: Floats, deviance: float) -> float:
        count = len(mu)
        return float(np.log(response.weights).sum() - count * (np.log(2 * np.pi * deviance / count) + 1)) / 2

    def saturated(self, response: Response, scale: float) -> tuple[float, float, float]:
        return normal_saturated(response, scale, -response.nobs * math.log(2 * math.pi) / 2)


class Binomial(Distribution):
    varfun, has_scale = "mu(1-mu)", False

    def variance(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def variance_derivatives(self, mu: Floats) -> tuple[Floats, Floats, Floats]:
        return 1 - 2 * mu, np.full_like(mu, -2.0), np.zeros_like(mu)

    def validmu(self, mu: Floats) -> bool:
        return bool(mu.min() > 0 and mu.max() < 1)

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_times_log_ratio(y, mu) + _times_log_ratio(1 - y, 1 - mu))

    def deviance(self, response: Response, mu: Floats, rows: slice = slice(None)) -> float:
        if not response.is_binary:
            return super().deviance(response, mu, rows)
        return -2 * float(response.weights[rows] @ np.log(np.abs(1 - response.y[rows] - mu)))

    def log_likelihood(self, response: Response, mu: Floats, deviance: float) -> float:
        weights, trials = response.weights, response.trials
        if trials is None and response.is_binary and (weights == 1).all():
            return -deviance / 2
        if trials is None or not (trials > 1).any():
            trials = weights
        total, hits = np.rint(trials), np.rint(trials * response.y)
        ways = -np.log1p(total) - special.betaln(hits + 1, total - hits + 1)
        densities = ways + special.xlogy(hits, mu) + special.xlog1py(total - hits, -mu)
        return float(np.where(trials > 0, weights / trials, 0.0) @ densities)


class Poisson(Distribution):
    varfun, power, has_scale = "mu", 1, False

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_times_log_ratio(y, mu) - (y - mu))

    def log_likelihood(self, response: Response, mu: Floats, deviance: float) -> float:
        y = response.y
        if fractional(y).any():
            return -math.inf
        return float(response.weights @ (special.xlogy(y, mu) - mu - special.gammaln(y + 1)))


class NegativeBinomial(Distribution):
    varfun, has_scale = "mu+mu^2/theta", False

    def __init__(self, theta: float) -> None:
        self.theta = theta

    def variance(self, mu: Floats) -> Floats:
        return mu + mu * mu / self.theta

    def variance_derivatives(self, mu: Floats) -> tuple[Floats, Floats, Floats]:
        return 1 + 2 * mu / self.theta, np.full_like(mu, 2 / self.theta), np.zeros_like(mu)

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_times_log_ratio(y, mu) - (y + self.theta) * np.log1p((y - mu) / (mu + self.theta)))

    def log_likelihood(self, response: Response, mu: Floats, deviance: float) -> float:
        y, theta = response.y, self.theta
        ways = -np.log(y + theta) - special.betaln(theta, y + 1)
        return float(response.weights @ (ways - theta * np.log1p(mu / theta) + special.xlogy(y, mu / (mu + theta))))


def fractional(counts: Floats) -> Booleans:
    """Which values are not whole numbers, by the tolerance of R's densities."""
    return np.abs(counts - np.rint(counts)) > 1e-9 * np.maximum(1, np.abs(counts))


class GammaDistribution(Distribution):
    varfun, power = "mu^2", 2

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        deviances = 2 * ((y - mu) / mu - np.log(np.where(y == 0, 1.0, y) / mu))
        return np.maximum(deviances, 0.0)

    def log_likelihood(self, response: Response, mu: Floats, deviance: float) -> float:
        shape = response.weights.sum() / deviance
        scaled = shape * response.y / mu
        return float(response.weights @ (shape * np.log(scaled) - scaled - np.log(response.y) - special.gammaln(shape)))

    def saturated(self, response: Response, scale: float) -> tuple[float, float, float]:
        used = response.weights > 0
        shape = response.weights[used] / scale
        value = shape * (np.log(shape) - 1) - special.gammaln(shape) - np.log(response.y[used])
        slope = np.log(shape) - special.digamma(shape)
        bend = 2 * slope + 1 - shape * special.polygamma(1, shape)
        return float(value.sum()), float(-shape @ slope / scale), float(shape @ bend / scale**2)


class InverseGaussian(Distribution):
    varfun, power = "mu^3", 3

    def validmu(self, mu: Floats) -> bool:
        return True

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return np.square(y - mu) / (y * mu * mu)

    def log_likelihood(self, response: Response, mu: Floats, deviance: float) -> float:
        total = response.weights.sum()
        spread = total * (1 + np.log(2 * np.pi * deviance / total))
        return -float(spread + 3 * response.weights @ np.log(response.y)) / 2

    def saturated(self, response: Response, scale: float) -> tuple[float, float, float]:
        return normal_saturated(response, scale, -np.log(2 * np.pi * response.y[response.weights > 0] ** 3).sum() / 2)


DISTRIBUTIONS = {kind.varfun: kind() for kind in (Normal, Binomial, Poisson, GammaDistribution, InverseGaussian)}
