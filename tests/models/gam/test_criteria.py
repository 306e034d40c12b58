"""The criteria against their definitions, and their derivatives against finite differences."""

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats

from rmodels import Gamma, binomial, gam, gaussian, inverse_gaussian, poisson, quasi, quasipoisson
from rmodels.models.gam.criteria import Criterion
from rmodels.models.gam.regression import Observations
from rmodels.numerics.rows import DenseRows

TERMS = 's(x, k = 6) + te(z, v, k = 3) + s(g, bs = "re") + offset(v / 10)'
FAMILIES = [
    ("size", gaussian()), ("size", gaussian("log")), ("count", poisson()), ("count", poisson("sqrt")),
    ("count", quasipoisson()), ("yes", binomial()), ("yes", binomial("probit")), ("yes", binomial("cloglog")),
    ("yes", binomial("cauchit")), ("size", Gamma()), ("size", Gamma("log")), ("size", Gamma("identity")),
    ("size", inverse_gaussian("log")), ("size", quasi("sqrt", "mu^2")),
]  # fmt: skip


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(1)
    x, z, v = rng.random((3, 150))
    eta = np.sin(5 * x) / 2 + z * v / 2
    columns = {"size": rng.gamma(20, np.exp(eta) / 20), "count": rng.poisson(8 * np.exp(eta))}
    columns |= {"yes": rng.random(150) < stats.norm.cdf(eta), "g": rng.choice(list("abcde"), 150)}
    return pd.DataFrame(columns | {"x": x, "z": z, "v": v, "w": rng.integers(1, 4, 150)})


def criterion_of(fit, name, scale, gamma=1.0):
    x = DenseRows(fit.rows_on(fit.frame).dense(), has_intercept=True)
    data = Observations(x=x, response=fit.response, offset=fit.offset.to_numpy(), family=fit.family)
    return Criterion(name=name, data=data, penalties=fit.estimate.penalties, gamma=gamma, scale=scale, count=len(fit.y))


@pytest.mark.parametrize(("response", "family"), FAMILIES, ids=[f"{f.family}-{f.link}" for _, f in FAMILIES])
def test_derivatives_match_finite_differences(table, response, family):
    fit = gam(f"{response} ~ {TERMS}", family, table, weights="w", sp=[-1, -1, 3, -1])
    unknown = None if family.estimates_dispersion else 1.0
    for name, scale in (("GCV", None), ("UBRE", 0.7), ("REML", unknown), ("ML", unknown)):
        criterion = criterion_of(fit, name, scale, gamma=1.3)
        position = np.array([-1.0, 1.5, 2.0, -2.0])[: 3 + criterion.searches_scale]
        gradient, hessian = criterion.at(position).derivatives
        size = 2e-3
        pairs = [
            (criterion.at(position + step), criterion.at(position - step)) for step in size * np.eye(len(position))
        ]
        slopes = [(up.score - down.score) / (2 * size) for up, down in pairs]
        bends = [(up.derivatives[0] - down.derivatives[0]) / (2 * size) for up, down in pairs]
        np.testing.assert_allclose(gradient, slopes, atol=2e-4 * np.abs(gradient).max())
        np.testing.assert_allclose(hessian, bends, atol=2e-4 * np.abs(hessian).max())


@pytest.mark.parametrize("method", ["REML", "ML"])
def test_a_gaussian_score_is_the_likelihood_of_a_mixed_model(table, method):
    fit = gam('size ~ x + s(g, bs = "re")', data=table, method=method)
    x, scale = fit.rows_on(fit.frame).dense(), fit.estimate.likelihood_scale
    fixed, random = x[:, :2], x[:, 2:]
    covariance = scale * (np.eye(len(x)) + random @ random.T / fit.sp.iloc[0])
    if method == "ML":
        expected = stats.multivariate_normal(fixed @ fit.coefficients.iloc[:2], covariance).logpdf(table["size"])
    else:
        contrasts = linalg.null_space(fixed.T)
        expected = stats.multivariate_normal(cov=contrasts.T @ covariance @ contrasts).logpdf(table["size"] @ contrasts)
        expected -= np.linalg.slogdet(fixed.T @ fixed)[1] / 2
    assert fit.gcv_ubre.iloc[0] == pytest.approx(-expected)


def test_the_fit_is_penalized_least_squares_and_gcv_is_its_definition(table):
    fit = gam("size ~ s(x) + te(z, v)", data=table)
    x, y = fit.rows_on(fit.frame).dense(), table["size"].to_numpy()
    influence = x @ np.linalg.solve(x.T @ x + sum(fit.estimate.penalties.matrices(fit.estimate.logs)), x.T)
    np.testing.assert_allclose(fit.fitted_values, influence @ y, rtol=1e-6)
    np.testing.assert_allclose(fit.hat, influence.diagonal(), rtol=1e-5)
    assert fit.gcv_ubre.iloc[0] == pytest.approx(
        150 * np.sum((y - influence @ y) ** 2) / (150 - influence.trace()) ** 2
    )


@pytest.mark.parametrize("method", ["GCV.Cp", "REML", "ML"])
def test_the_search_ends_at_a_minimum(table, method):
    fit = gam("count ~ s(x)", poisson, table, method=method)
    for factor in (0.8, 1.25):
        assert (
            gam("count ~ s(x)", poisson, table, method=method, sp=fit.sp * factor).gcv_ubre.iloc[0]
            > fit.gcv_ubre.iloc[0]
        )
