"""The blocked algebra against the definitions, written with dense matrices, and what users get for bad input."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import rmodels as rm
from rmodels import lmerTest
from rmodels.models.mixed import effects, products
from rmodels.models.mixed.laplace import Surface


@pytest.fixture(scope="module")
def d():
    rng = np.random.default_rng(4)
    g, h, x, z = rng.integers(15, size=200), rng.integers(8, size=200), rng.normal(size=200), rng.normal(size=200)
    e = x / 2 + rng.normal(size=15)[g] + rng.normal(size=15)[g] * x + rng.normal(size=8)[h] + rng.normal(size=8)[h] * z
    responses = {"y": e + rng.normal(size=200), "b": (e / 2 > rng.logistic(size=200)) * 1}
    return pd.DataFrame({"g": g, "h": h, "x": x, "z": z, "w": rng.uniform(1, 3, 200)} | responses)


@pytest.fixture(params=["dense", "sparse", "too many pairs"])
def storage(request, monkeypatch):
    if request.param != "dense":
        monkeypatch.setattr(products, "_MOST_DENSE_CELLS", 50)
    if request.param == "too many pairs":
        monkeypatch.setattr(products, "_MOST_PAIRS", 0)


def dense_parts(fit, d):
    """X, Z and the covariance of the effects, for y ~ x + (x | g) + (z | h)."""
    x = np.c_[np.ones(len(d)), d["x"]]
    by_g, by_h = np.eye(15)[d["g"]], np.eye(8)[d["h"]]
    z = np.hstack((by_g, by_g * d[["x"]].to_numpy(), by_h, by_h * d[["z"]].to_numpy()))
    covariance, found = np.zeros((46, 46)), rm.VarCorr(fit)
    covariance[:30, :30], covariance[30:, 30:] = np.kron(found["g"], np.eye(15)), np.kron(found["h"], np.eye(8))
    return x, z, covariance


@pytest.mark.usefixtures("storage")
def test_a_crossed_fit_is_generalized_least_squares(d):
    fit = rm.lmer("y ~ x + (x | g) + (z | h)", d, REML=False, weights="w")
    x, z, covariance = dense_parts(fit, d)
    variance = z @ covariance @ z.T + np.diag(fit.sigma**2 / d["w"])
    precision = np.linalg.inv(variance)
    beta = np.linalg.solve(x.T @ precision @ x, x.T @ precision @ d["y"])
    np.testing.assert_allclose(rm.fixef(fit), beta)
    np.testing.assert_allclose(rm.vcov(fit), np.linalg.inv(x.T @ precision @ x))
    assert float(rm.logLik(fit)) == pytest.approx(stats.multivariate_normal.logpdf(d["y"], x @ beta, variance))
    found, gain = rm.as_data_frame(rm.ranef(fit)), covariance @ z.T @ precision
    np.testing.assert_allclose(found["condval"], gain @ (d["y"] - x @ beta))
    np.testing.assert_allclose(found["condsd"] ** 2, np.diag(covariance - gain @ z @ covariance))


@pytest.mark.usefixtures("storage")
def test_errors_of_prediction_solve_hendersons_equations(d):
    fit, new = rm.lmer("y ~ x + (x | g) + (z | h)", d), d.assign(h=d["h"].to_numpy()[::-1])
    x, z, covariance = dense_parts(fit, d)
    system = np.c_[x, z].T @ np.c_[x, z] / fit.sigma**2
    system[2:, 2:] += np.linalg.inv(covariance)
    rows = np.hstack(dense_parts(fit, new)[:2])
    with pytest.warns(rm.RModelsWarning, match="other standard errors"):
        found = rm.predict(fit, new, se_fit=True)
    np.testing.assert_allclose(found.se_fit**2, np.diag(rows @ np.linalg.solve(system, rows.T)))


def assert_exact_gradient(objective, at):
    steps = np.eye(len(at)) * 1e-5
    differences = [(objective(at + step)[0] - objective(at - step)[0]) / 2e-5 for step in steps]
    np.testing.assert_allclose(objective(at)[1], differences, rtol=1e-4, atol=1e-4)


@pytest.mark.usefixtures("storage")
def test_the_linear_gradient_is_exact(d):
    objective, best, _ = rm.lmer("y ~ x + (x | g) + (z || h)", d, weights="w").likelihood()
    assert_exact_gradient(objective, best + 0.2)


@pytest.mark.usefixtures("storage")
@pytest.mark.parametrize("link", ["logit", "cloglog"])
@pytest.mark.parametrize(("bars", "points"), [("(x | g) + (1 | h)", 0), ("(x | g) + (1 | h)", 1), ("(0 + x | g)", 5)])
def test_the_generalized_gradient_is_exact(d, link, bars, points):
    fit = rm.glmer(f"b ~ x + {bars}", d, rm.binomial(link), nAGQ=points)
    at = np.append(fit.random.start, fit.beta if points else []) - 0.2
    assert_exact_gradient(Surface(fit.laplace, points, fit.beta, fit.mode.spherical), at)


def test_quadrature_reaches_the_integral(d):
    fit = rm.glmer("b ~ x + (1 | g)", d, rm.binomial, nAGQ=25)

    def density(effect, rows):
        eta = fit.fixed_predictor[rows] + effect
        return stats.bernoulli.pmf(d["b"][rows], rm.plogis(eta)).prod() * stats.norm.pdf(effect, 0, fit.theta[0])

    total = sum(
        np.log(integrate.quad(density, -6, 6, (d["g"] == level,), epsabs=0, epsrel=1e-6)[0]) for level in range(15)
    )
    assert float(rm.logLik(fit)) == pytest.approx(total)


def test_units_and_origins_change_nothing(d):
    plain = rm.lmer("y ~ x + (x | g)", d, REML=False)
    moved = rm.lmer("y ~ x + (x | g)", d.assign(x=2000 + 50 * d["x"], y=1e7 + d["y"]), REML=False)
    np.testing.assert_allclose(rm.fitted(moved) - 1e7, rm.fitted(plain), atol=1e-5)


@pytest.mark.parametrize("ddf", ["Satterthwaite", "Kenward-Roger"])
def test_pairs_get_the_paired_t_test(ddf):
    sleep = rm.data("sleep")
    found = rm.coef(rm.summary(lmerTest.lmer("extra ~ group + (1 | ID)", sleep), ddf=ddf)).iloc[1]
    paired = stats.ttest_rel(sleep["extra"][10:], sleep["extra"][:10])
    np.testing.assert_allclose(found.iloc[2:], (9, paired.statistic, paired.pvalue), rtol=1e-5)


def test_equal_weights_leave_kenward_roger_alone(d):
    plain = rm.Anova(rm.lmer("y ~ x + (x | g)", d), test="F")
    with pytest.warns(rm.RModelsWarning, match="R's numbers differ"):
        weighted = rm.Anova(rm.lmer("y ~ x + (x | g)", d, weights="0 * w + 7"), test="F")
    np.testing.assert_allclose(weighted, plain, rtol=1e-4)


def test_a_profile_stops_at_the_boundary(d):
    fit = rm.lmer("w ~ 1 + (x | h)", d)
    limits = rm.confint(fit, "theta_", quiet=True).to_numpy()
    assert limits[:2, 0].tolist() == [0, 0] and limits[2].tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda d: rm.lmer("y ~ x + (x | g)", d, control=rm.lmerControl(optCtrl={"maxeval": 2})), "stopped after"),
        (lambda d: rm.lmer("y ~ factor(g) + (1 | g)", d), "among the fixed effects too"),
        (lambda d: rm.lmer("I(g / 2) ~ x + (1 | g)", d), "residual variance"),
        (lambda d: rm.glmer("I(b * (h > 0)) ~ I(h > 0) + (1 | g)", d, rm.binomial), "separate"),
    ],
)
def test_a_failed_fit_never_looks_converged(d, make, cause):
    with pytest.warns(rm.RModelsWarning, match=f"failed to converge: .*{cause}"):
        fit = make(d)
    assert not fit.converged and "not converged" in repr(fit) and cause in repr(rm.summary(fit))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda d: rm.lmer("y ~ x:(1 | g)", d), "cannot be part of the interaction"),
        (lambda d: rm.lmer("y ~ (0 | g)", d), "no effect"),
        (lambda d: rm.lmer("y ~ (1 | g | h)", d), "more than one bar"),
        (lambda d: rm.lmer("y ~ ar1(x | g)", d), "structured covariance"),
        (lambda d: rm.lmer("cbind(y, x) ~ (1 | g)", d), "matrix-valued"),
        (lambda d: rm.lmer("I(2 * x) ~ x + (1 | g)", d), "exactly"),
        (lambda d: rm.lmer("y ~ (1 | g)", d, weights="b"), "weight of zero"),
        (lambda d: rm.lmer("y ~ (1 | g)", d, control={"a": 1}), "lmerControl"),
        (lambda d: rm.glmer("I(x > 0) ~ x + (1 | g)", d, rm.binomial), "separate"),
        (lambda d: rm.glmer("I(0 * b) ~ (1 | g)", d, rm.binomial), "Response is constant"),
        (lambda d: rm.glmer("w ~ (1 | g)", d, rm.Gamma), "binomial and poisson"),
        (lambda d: rm.predict(rm.lmer("y ~ (1 | g)", d), {"g": [99]}), "new levels detected in newdata: 99"),
        (lambda d: rm.predict(rm.lmer("y ~ x + (1 | g)", d), {"x": [1]}), "'g' not found in 'newdata'"),
        (lambda d: rm.predict(rm.lmer("y ~ (1 | g)", d), re_form="~ (1 | h)"), "not present"),
        (lambda d: rm.update(rm.lmer("y ~ x + (1 | g)", d), ". ~ x"), "No random effects"),
        (lambda d: rm.anova(rm.lmer("y ~ (1 | g)", d), rm.lmer("y ~ (1 | g)", d[1:])), "same size"),
        (lambda d: rm.Anova(rm.lmer("y ~ x + (1 | g)", d, REML=False), test="F"), "REML"),
        (lambda d: rm.step(rm.lmer("y ~ x + (1 | g)", d)), "cannot search a mixed model"),
    ],
)
def test_bad_input_is_refused_with_its_cause(d, make, cause):
    with pytest.raises(rm.RModelsError, match=cause):
        make(d)


def test_too_many_crossed_effects_are_refused(d, monkeypatch):
    monkeypatch.setattr(effects, "MOST_FURTHER_EFFECTS", 7)
    with pytest.raises(rm.LimitError, match="besides those of g would be 8"):
        rm.lmer("y ~ (1 | g) + (1 | h)", d)


def test_the_tidy_tables_hold_the_fit(d):
    fit = lmerTest.lmer("y ~ x + (x | g)", d)
    found = rm.tidy(fit, conf_int=True)
    assert list(found["term"][2:]) == ["sd__(Intercept)", "sd__x", "cor__(Intercept).x", "sd__Observation"]
    np.testing.assert_allclose(found["p.value"][:2], rm.coef(rm.summary(fit))["Pr(>|t|)"])
    assert rm.glance(fit)["REMLcrit"].item() == rm.REMLcrit(fit)
    np.testing.assert_allclose(rm.augment(fit)[".fitted"], rm.fitted(fit))


def test_the_plots_show_residuals_and_ordered_effects(d):
    fit = rm.lmer("y ~ x + (x | g) + (1 | h)", d)
    np.testing.assert_allclose(rm.plot(fit).lines[0].get_ydata(), rm.resid(fit))
    assert [ax.get_title() for ax in rm.plot(rm.ranef(fit))] == ["g", "h"]
    np.testing.assert_allclose(rm.dotplot(rm.ranef(fit))[2].lines[-1].get_xdata(), np.sort(rm.ranef(fit).h.iloc[:, 0]))
