"""What the mathematics says of a glm, and what bad input gets."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rmodels as rm
from rmodels.models.glm.irls import columns_of


def simulated(rows, columns=3):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    return table.assign(y=(rng.random(rows) < 1 / (1 + np.exp(-table["x0"]))).astype(float))


@pytest.mark.parametrize(
    ("response", "family"),
    [("am", rm.binomial("probit")), ("carb", rm.poisson), ("mpg", "Gamma"), ("mpg", "inverse.gaussian")],
)
def test_the_score_is_zero_at_the_estimate(response, family):
    fit = rm.glm(f"{response} ~ wt + drat", family, rm.data("mtcars"), weights="gear", epsilon=1e-14)
    terms = rm.model_matrix(fit).to_numpy().T * (fit.weights * fit.residuals).to_numpy()
    np.testing.assert_allclose(terms.sum(axis=1) / np.abs(terms).sum(axis=1), 0, atol=1e-6)
    assert (rm.resid(fit) ** 2).sum() == pytest.approx(fit.deviance)


def test_a_table_of_many_blocks_has_zero_score_and_refits_some_columns():
    table = simulated(40_000)
    fit = rm.glm("y ~ .", rm.binomial, table)
    np.testing.assert_allclose(rm.model_matrix(fit).T @ rm.resid(fit, "response") / len(table), 0, atol=1e-8)
    part = fit.estimate_on(columns_of(fit.rows, [0, 3, 1]))
    np.testing.assert_allclose(part.solution.coefficients, rm.coef(rm.glm("y ~ x2 + x0", rm.binomial, table)))
    assert fit.null_deviance == pytest.approx(rm.glm("y ~ 1", rm.binomial, table).deviance)


def test_the_gaussian_family_is_least_squares():
    cars = rm.data("cars")
    fit, linear = rm.glm("dist ~ speed", data=cars, weights="speed"), rm.lm("dist ~ speed", cars, weights="speed")
    np.testing.assert_allclose(rm.summary(fit).coefficients, rm.summary(linear).coefficients)
    assert rm.AIC(fit) == pytest.approx(rm.AIC(linear))


def test_weights_are_repeated_rows():
    cars = rm.data("mtcars")
    weighted = rm.glm("carb ~ wt", rm.poisson, cars, weights="gear")
    repeated = rm.glm("carb ~ wt", rm.poisson, cars.loc[cars.index.repeat(cars["gear"].astype(int))])
    np.testing.assert_allclose(rm.summary(weighted).coefficients, rm.summary(repeated).coefficients)


def test_profile_limits_raise_the_deviance_by_the_chi_squared_quantile():
    cars = rm.data("mtcars")
    fit = rm.glm("am ~ wt", rm.binomial, cars)
    for limit in rm.confint(fit, "wt"):
        held = rm.glm("am ~ 1", rm.binomial, cars, offset=limit * cars["wt"])
        assert held.deviance - fit.deviance == pytest.approx(stats.chi2.ppf(0.95, 1), rel=2e-3)


def test_leaving_one_out_of_a_linear_model_gives_the_press_statistic():
    cars = rm.data("mtcars")
    fit = rm.glm("mpg ~ poly(wt, 2) + factor(cyl)", data=cars)
    x = rm.model_matrix(fit).to_numpy()
    press = np.mean((rm.resid(fit) / (1 - np.diag(x @ np.linalg.pinv(x)))) ** 2)
    assert rm.cv_glm(cars, fit).delta[0] == pytest.approx(press)


def test_a_fold_that_holds_a_whole_level_is_refused():
    cars = rm.data("mtcars")
    with pytest.raises(rm.RModelsError, match="new level"):
        rm.cv_glm(cars, rm.glm("mpg ~ factor(carb)", data=cars))


def test_a_fit_is_frozen_and_pickles_and_keeps_the_index():
    air = rm.data("airquality").sample(frac=1, random_state=1)
    fit = rm.glm("Ozone ~ Temp", rm.Gamma("log"), air)
    text, complete = repr(rm.summary(fit)), air.dropna(subset="Ozone")
    air.loc[:, "Ozone"] = 1.0
    copy = pickle.loads(pickle.dumps(fit))
    assert repr(rm.summary(copy)) == text
    assert rm.fitted(copy).index.equals(complete.index)
    np.testing.assert_allclose(rm.predict(copy, complete, type="response"), rm.fitted(fit))
    np.testing.assert_allclose(rm.coef(rm.update(copy)), rm.coef(fit))


def test_text_of_two_classes_is_a_factor():
    cars = rm.data("mtcars").assign(gearbox=lambda d: np.where(d["am"] == 1, "manual", "automatic"))
    np.testing.assert_allclose(*(rm.coef(rm.glm(f"{y} ~ wt", rm.binomial, cars)) for y in ("gearbox", "am")))


@pytest.mark.parametrize("columns", [3, 20])
def test_peak_memory_is_near_the_size_of_the_design(columns):
    table = simulated(200_000, columns).copy()  # pandas 2 takes room to join its blocks on a first copy
    tracemalloc.start()
    repr(rm.summary(rm.glm("y ~ .", rm.binomial, table)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # pandas before 3 must copy the data to freeze it.
    snapshot = table.to_numpy().nbytes * (int(pd.__version__.partition(".")[0]) < 3)
    assert peak - snapshot < 1.5 * 8 * len(table) * (columns + 1)


@pytest.mark.parametrize(
    ("formula", "arguments", "words"),
    [
        ("am ~ wt", {"family": "binomal"}, "did you mean 'binomial'"),
        ("am ~ wt", {"control": {"maxiter": 5}}, "did you mean 'maxit'"),
        ("am ~ wt", {"maxit": 0}, "must be > 0"),
        ("am ~ wt", {"weights": "0 * wt"}, "weight is zero"),
        ("am ~ wt", {"mustart": [1, 2]}, "each of the 32 rows"),
        ("am ~ wt + I(2 * wt)", {"singular_ok": False}, "singular fit"),
        ("gear ~ wt", {"family": "binomial"}, "0 <= y <= 1: see gear in rows Mazda RX4"),
        ("cbind(carb, 4 - carb) ~ wt", {"family": "binomial"}, "negative counts.*Ferrari Dino"),
        ("cbind(am, vs) ~ wt", {"family": "poisson"}, "one column"),
        ("factor(am) ~ wt", {}, "family=binomial"),
        ("as.character(gear) ~ wt", {"family": "binomial"}, "not of two classes"),
        ("log(am) ~ wt", {}, "NA/NaN/Inf in 'y'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(formula, arguments, words):
    with pytest.raises(rm.RModelsError, match=words):
        rm.glm(formula, data=rm.data("mtcars"), **arguments)


def test_cross_validation_refuses_rows_that_the_fit_dropped():
    air = rm.data("airquality")
    with pytest.raises(rm.RModelsError, match="153 rows, and the fit used 116"):
        rm.cv_glm(air, rm.glm("Ozone ~ Temp", data=air))


def test_an_exact_fit_has_no_profile():
    with pytest.raises(rm.RModelsError, match="exact"):
        rm.confint(rm.glm("y ~ x", data={"x": [1, 2, 3, 4], "y": [1, 1, 1, 1]}))
