"""New responses from each family's distribution."""

import numpy as np
from scipy.special import digamma

from rmodels.distributions.draws import rgamma
from rmodels.errors import ArgumentError, FitError, warn
from rmodels.inference.simulation import binomial_draws, normal_draws, poisson_draws, repeated, simulation_table
from rmodels.models.glm.base import FamilyModel
from rmodels.numerics import Floats
from rmodels.printing.containers import Frame


def family_draws(fit: FamilyModel, count: int, dispersion: float) -> Frame:
    name, means, weights = fit.family.family, repeated(fit.estimate.mu, count), fit.response.weights
    if name == "gaussian":
        return normal_draws(fit.frame, means, dispersion)
    if name == "binomial":
        return binomial_draws(fit.frame, means, weights)
    if name == "poisson":
        if (weights != 1).any():
            warn("ignoring prior weights")
        return poisson_draws(fit.frame, means)
    if name == "Gamma":
        shapes = weights * _gamma_shape(fit.response.y / fit.estimate.mu, weights)
        return simulation_table(fit.frame, gamma_draws(means, shapes))
    raise ArgumentError(f"family '{name}' not implemented in simulate()")


def gamma_draws(means: Floats, shapes: Floats | float) -> Floats:
    return np.asarray(rgamma(means.size, shapes, scale=(means / shapes).ravel())).reshape(means.shape)


def _gamma_shape(ratios: Floats, weights: Floats) -> float:
    """The shape of greatest likelihood, given each response over its mean."""
    from scipy.optimize import brentq

    ratios, weights = ratios[weights > 0], weights[weights > 0]
    half_deviance = weights @ (ratios - 1 - np.log(ratios))
    if not half_deviance > 1e-12:
        raise FitError("the fit is exact, so there is no gamma shape to simulate with")

    def score(shape: float) -> float:
        return weights @ (np.log(weights * shape) - digamma(weights * shape)) - half_deviance

    # log x - digamma x lies between 1 / 2x and 1 / x.
    return brentq(score, len(ratios) / half_deviance / 4, 2 * len(ratios) / half_deviance)
