"""What the mathematics says of a robust fit, and what bad input gets."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rmodels as rm

PSI = [rm.psi_huber, rm.psi_hampel, rm.psi_bisquare]


@pytest.mark.parametrize("psi", PSI)
def test_psi_has_its_derivative(psi):
    u = np.array([-9, -5, -3, -0.5, 0.7, 2.5, 6])
    slopes = ((u + 1e-6) * psi(u + 1e-6) - (u - 1e-6) * psi(u - 1e-6)) / 2e-6
    np.testing.assert_allclose(psi(u, deriv=1), slopes, atol=1e-6)


@pytest.mark.parametrize("psi", PSI)
def test_the_estimating_equations_hold(psi):
    fit = pickle.loads(pickle.dumps(rm.rlm("stack.loss ~ .", rm.data("stackloss"), psi=psi, acc=1e-12, maxit=500)))
    scaled = rm.resid(fit).to_numpy() / fit.s
    np.testing.assert_allclose(rm.model_matrix(fit).T @ (scaled * psi(scaled)), 0, atol=1e-6)
    assert np.median(np.abs(scaled)) == pytest.approx(0.6745)


def test_a_wide_huber_psi_is_least_squares():
    cars = rm.data("cars")
    fit = rm.update(rm.rlm("dist ~ speed", cars, weights="speed"), k=100)
    expected = rm.summary(rm.lm("dist ~ speed", cars, weights="speed")).coefficients.iloc[:, :3]
    np.testing.assert_allclose(rm.summary(fit).coefficients, expected)


def test_mm_resists_a_third_of_the_rows_at_a_far_point():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"x": rng.normal(size=300)}).assign(y=lambda d: 2 * d["x"] + rng.normal(0, 0.1, 300))
    table.iloc[:100] = rng.normal([20, -20], 0.1, (100, 2))
    np.testing.assert_allclose(rm.coef(rm.rlm("y ~ x", table, method="MM")), [0, 2], atol=0.05)


@pytest.mark.parametrize("method", ["M", "MM"])
def test_an_exact_fit_has_no_scale(method):
    fit = rm.rlm("y ~ x", {"x": [1, 2, 3, 4, 5, 6], "y": [3, 3, 3, 3, 3, 3]}, method=method)
    assert fit.s == pytest.approx(0)
    assert "Residual standard error" in repr(rm.summary(fit))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"maxiter": 5}, "did you mean 'maxit'"),
        ({"psi": "tukey"}, "should be one of"),
        ({"k": -1}, "above 0"),
        ({"c": 3}, "unused argument 'c'"),
        ({"init": [1]}, "should equal 2"),
        ({"method": "MM", "c": 1}, "at least 1.548"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, words):
    with pytest.raises(rm.RModelsError, match=words):
        rm.rlm("mpg ~ wt", rm.data("mtcars"), **arguments)


def test_confint_gives_na_as_r_does_and_names_the_cure():
    fit = rm.rlm("stack.loss ~ Air.Flow", data=rm.data("stackloss"))
    with pytest.warns(UserWarning, match="confint_default"):
        limits = fit.confint()
    assert str(limits).split() == ["2.5", "%", "97.5", "%", "(Intercept)", "NA", "NA", "Air.Flow", "NA", "NA"]
