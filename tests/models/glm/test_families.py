"""Derivatives against finite differences, and likelihoods against scipy's densities."""

import pickle

import numpy as np
import pytest
from scipy import stats

import rmodels as rm
from rmodels.models.glm.distributions import Response

LINKS = ["logit", "probit", "cauchit", "cloglog", "log", "identity", "sqrt", "inverse", "1/mu^2", rm.power(1 / 3)]
MEANS = np.array([0.15, 0.4, 0.85])
STEP = 1e-6


def assert_successive_derivatives(function, at):
    values, above, below = (np.array(function(x)) for x in (at, at + STEP, at - STEP))
    np.testing.assert_allclose(values[1:], (above - below)[:-1] / (2 * STEP), rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("link", LINKS)
def test_a_link_has_its_inverse_and_derivatives(link):
    family = pickle.loads(pickle.dumps(rm.quasi(link)))
    np.testing.assert_allclose(family.linkinv(family.linkfun(MEANS)), MEANS)

    def inverse_and_derivatives(eta):
        slope = family.mu_eta(eta)
        return family.linkinv(eta), slope, *(slope * bend for bend in family.link_function.bends(eta))

    assert_successive_derivatives(inverse_and_derivatives, family.linkfun(MEANS))


@pytest.mark.parametrize("variance", ["constant", "mu(1-mu)", "mu", "mu^2", "mu^3"])
def test_the_variance_has_its_derivatives_and_defines_the_deviance(variance):
    family, y = rm.quasi(variance=variance), np.array([0.3, 0.2, 0.9])
    assert_successive_derivatives(lambda mu: (family.variance(mu), *family.variance_derivatives(mu)), MEANS)
    assert_successive_derivatives(lambda mu: (family.dev_resids(y, mu), 2 * (mu - y) / family.variance(mu)), MEANS)


@pytest.mark.parametrize(
    ("family", "density"),
    [
        (rm.gaussian(), lambda y, scale: stats.norm.logpdf(y, y, np.sqrt(scale))),
        (rm.Gamma(), lambda y, scale: stats.gamma.logpdf(y, 1 / scale, scale=y * scale)),
        (rm.inverse_gaussian(), lambda y, scale: stats.invgauss.logpdf(y, y * scale, scale=1 / scale)),
    ],
)
def test_the_saturated_likelihood_is_the_density_at_the_data(family, density):
    response = Response(y=np.array([1.0, 2.5, 4.0]), weights=np.array([1.0, 2.0, 0.5]))
    expected = density(response.y, 0.7 / response.weights).sum()
    assert family.saturated_log_likelihood(response, 0.7)[0] == pytest.approx(expected)
    assert_successive_derivatives(lambda scale: family.saturated_log_likelihood(response, scale), 0.7)
