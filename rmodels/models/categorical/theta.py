"""Maximum likelihood for the negative binomial's theta (Venables and Ripley, 2002, section 7.4; Lawless, 1987)."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from rmodels.errors import FitError, warn
from rmodels.models.glm.distributions import Response
from rmodels.models.glm.families import CountFamily
from rmodels.models.glm.irls import Control, Estimate, irls
from rmodels.numerics import Floats
from rmodels.numerics.rows import Rows
from rmodels.printing.numbers import round_significant
from rmodels.printing.text import say

_SMALL_STEP = np.finfo(float).eps ** 0.25
_CAUSE = "the counts may vary no more than Poisson counts do, in which case use glm(family=poisson)"


class Theta(NamedTuple):
    value: float
    error: float
    trouble: str | None = None


class Counts:
    """The likelihood in theta, with the means held. Gamma functions are taken once for each distinct count."""

    def __init__(self, response: Response) -> None:
        self.y, self.weights = response.y, response.weights
        self.distinct, owners = np.unique(self.y, return_inverse=True)
        self.totals = np.bincount(owners, self.weights)

    def log_likelihood(self, theta: float, mu: Floats) -> float:
        ways = -np.log(self.distinct + theta) - special.betaln(theta, self.distinct + 1)
        rest = self.y * np.log(mu / (mu + theta)) - theta * np.log1p(mu / theta)
        return float(self.totals @ ways + self.weights @ rest)

    def _score_and_information(self, theta: float, mu: Floats) -> tuple[float, float]:
        shifted, spread = self.distinct + theta, mu + theta
        excess = (self.y - mu) / spread
        score = self.totals @ (special.digamma(shifted) - special.digamma(theta))
        information = self.totals @ (special.polygamma(1, theta) - special.polygamma(1, shifted))
        return (
            score - self.weights @ (np.log1p(mu / theta) + excess),
            information - self.weights @ ((mu / theta + excess) / spread),
        )

    def best_theta(self, mu: Floats, limit: int) -> Theta:
        """Newton's method, from an estimate by moments."""
        theta = self.weights.sum() / (self.weights @ np.square(self.y / mu - 1))
        step, information, iteration = math.inf, math.nan, 1
        while iteration < limit and abs(step) > _SMALL_STEP:
            score, information = self._score_and_information(theta := abs(theta), mu)
            step = score / information
            theta, iteration = theta + step, iteration + 1
        if not 0 < theta < math.inf:
            raise FitError(f"theta has no positive, finite estimate: {_CAUSE}")
        return Theta(
            float(theta), float(np.sqrt(1 / information)), None if iteration < limit else "iteration limit reached"
        )


def alternate(
    x: Rows, fit: Estimate, family: CountFamily, offset: Floats | None, control: Control
) -> tuple[Estimate, Theta, float]:
    """Fit the means and theta in turn, from `fit`. The last result is the log-likelihood.

    As in R, each theta comes from the means of the round before. That decides the last digits of `init.theta`.
    """
    counts, yardstick = Counts(fit.response), math.sqrt(2 * max(1, fit.df_residual))
    theta = following = counts.best_theta(fit.mu, control.maxit)
    likelihood = counts.log_likelihood(theta.value, fit.mu)
    for turn in range(1, control.maxit + 1):
        fit = irls(x, fit.response, family.with_theta(theta.value), offset, control._replace(trace=False), eta=fit.eta)
        before, likelihood = likelihood, counts.log_likelihood(following.value, fit.mu)
        change, theta = abs(likelihood - before) / yardstick + abs(following.value - theta.value), following
        if control.trace:
            deviance = family.with_theta(theta.value).deviance(fit.response, fit.mu)
            shown, deviance = (round_significant(value, 6) for value in (theta.value, deviance))
            say(f"Theta({turn}) = {shown:f}, 2(Ls - Lm) = {deviance:f}\n")
        if change <= control.epsilon:
            break
        if turn < control.maxit:
            following = counts.best_theta(fit.mu, control.maxit)
    else:
        theta = theta._replace(trouble="alternation limit reached")
    if theta.trouble:
        warn(f"{theta.trouble}: theta did not settle; {_CAUSE}")
    return fit, theta, likelihood
