"""Tests of terms and assumptions against their definitions, and their refusals."""

import numpy as np
import pytest
from scipy import stats

import rmodels as r

MTCARS = r.data("mtcars")
FIT = r.lm("mpg ~ wt + hp + qsec", data=MTCARS)


def test_a_hypothesis_is_the_comparison_with_the_restricted_fit():
    restricted = r.lm("mpg ~ I(wt + 2 * hp) + offset(qsec / 2)", data=MTCARS)
    found = r.linearHypothesis(FIT, ["2 * wt = hp", "qsec - 1 = -0.5"])
    assert found["F"].iloc[1] == pytest.approx(r.anova(restricted, FIT)["F"].iloc[1])


def test_type_two_tests_do_not_depend_on_contrasts():
    formula = "mpg ~ factor(cyl) * wt"
    fits = (r.lm(formula, data=MTCARS, contrasts={"factor(cyl)": each}) for each in ("contr.sum", "contr.treatment"))
    assert np.allclose(*(r.Anova(fit)["Sum Sq"] for fit in fits))


def test_inflation_in_a_table_is_that_of_the_regression_on_the_other_columns():
    expected = 1 / (1 - r.summary(r.lm("wt ~ hp + qsec", data=MTCARS)).r_squared)
    assert r.vif(MTCARS[["wt", "hp", "qsec"]])["VIF"].iloc[0] == pytest.approx(expected)


def test_columns_that_determine_each_other_have_infinite_inflation():
    found = r.vif(MTCARS[["wt", "hp"]].assign(twice=2 * MTCARS["wt"]))["VIF"].tolist()
    assert found == [np.inf, pytest.approx(1 / (1 - MTCARS["wt"].corr(MTCARS["hp"]) ** 2)), np.inf]


@pytest.mark.parametrize("count", [3, 4, 5, 6, 11, 12, 200, 5000])
def test_shapiro_agrees_with_scipy(count):
    sample = np.random.default_rng(count).gamma(30, size=count)
    found, expected = r.shapiro_test(sample), stats.shapiro(sample)
    assert (found.statistic, found.p_value) == pytest.approx(tuple(expected), rel=1e-3)


def test_the_exact_durbin_watson_p_value_is_the_share_of_simulated_statistics_below():
    basis = np.linalg.qr(r.model_matrix(FIT).to_numpy())[0]
    errors = np.random.default_rng(0).normal(size=(32, 100_000))
    errors -= basis @ (basis.T @ errors)
    simulated = np.square(np.diff(errors, axis=0)).sum(axis=0) / np.square(errors).sum(axis=0)
    found = r.dwtest(FIT)
    assert found.p_value == pytest.approx(np.mean(simulated < found.statistic), abs=0.002)


def test_aliased_columns_and_offsets_leave_the_residuals_to_decide():
    plain = r.lm("I(mpg - hp / 9) ~ wt", data=MTCARS)
    awkward = r.lm("mpg ~ wt + I(2 * wt) + offset(hp / 9)", data=MTCARS)
    for test in (r.dwtest, r.bptest):
        assert test(awkward).p_value == pytest.approx(test(plain).p_value)


def test_weighted_box_cox_follows_the_likelihood_of_the_transformed_fits():
    profile = r.boxcox(r.lm("mpg ~ wt", data=MTCARS, weights="hp"), [0, 1], plotit=False)
    logged, plain = (r.logLik(r.lm(f"{y} ~ wt", data=MTCARS, weights="hp")) for y in ("log(mpg)", "mpg"))
    assert profile.y[0] - profile.y[1] == pytest.approx(logged - np.log(MTCARS["mpg"]).sum() - plain)


def test_a_variance_formula_is_read_on_the_rows_of_the_fit():
    air = r.data("airquality")
    fits = (
        r.lm("Ozone ~ Wind", data=air, subset="Month > 5"),
        r.lm("Ozone ~ Wind", data=air[(air["Month"] > 5) & air["Ozone"].notna()]),
    )
    first, second = (r.ncvTest(fit, "~ Temp + factor(Month)").ChiSquare for fit in fits)
    assert first == pytest.approx(second)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: r.hatvalues(MTCARS), "needs an lm"),
        (lambda: r.vif(r.data("iris")), "'Species' holds text"),
        (lambda: r.linearHypothesis(FIT, "qsecc = 0"), "did you mean 'qsec'"),
        (lambda: r.linearHypothesis(FIT, "wt = hp = 0"), "more than one ="),
        (lambda: r.linearHypothesis(FIT, "wt ="), "not well formed"),
        (lambda: r.linearHypothesis(FIT, ["wt", "2 wt"]), "follows from the others"),
        (lambda: r.linearHypothesis(FIT, [1, 0]), "needs 4 numbers"),
        (lambda: r.coeftest(FIT, r.vcov(r.lm("mpg ~ wt", data=MTCARS))), "another fit"),
        (lambda: r.Anova(FIT, type=1), "should be one of"),
        (lambda: r.boxcox("am ~ wt", data=MTCARS), "must be positive, and is 0 in row Hornet 4 Drive"),
        (lambda: r.ncvTest(r.lm("Wind ~ Temp", data=r.data("airquality")), "~ Ozone"), "missing values"),
        (lambda: r.dwtest("y ~ 1", data={"y": np.arange(3000) % 7}, exact=True), "past the limit"),
        (lambda: r.shapiro_test([1, 2]), "between 3 and 5000"),
    ],
)
def test_bad_input_is_named(attempt, words):
    with pytest.raises(r.RModelsError, match=words):
        attempt()
