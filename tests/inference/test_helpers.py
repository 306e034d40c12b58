"""The helpers around a regression: identities that they must satisfy, and bad input."""

import numpy as np
import pytest

import rmodels as r
from rmodels import base
from rmodels.base.car import logit as car_logit

CARS, AIR = r.data("mtcars"), r.data("airquality")
FIT = r.lm("mpg ~ wt + hp", CARS)
ODDS = r.glm("am ~ wt", r.binomial, CARS)


def test_a_dropped_term_keeps_deciding_which_rows_are_used():
    formula = "Ozone ~ Wind + Solar.R"
    complete = r.lm(formula, AIR.dropna())
    for test in (r.lrtest, r.waldtest):
        assert repr(test(r.lm(formula, AIR), "Solar.R")) == repr(test(complete, "Solar.R"))


def test_clusters_of_one_row_give_whites_covariance():
    assert np.allclose(r.vcovCL(FIT), r.vcovHC(FIT, "HC1"))
    assert np.allclose(r.vcovCL(FIT, type="HC3"), r.vcovHC(FIT, "HC3"))


def test_the_delta_method_agrees_with_the_dose():
    dose, delta = r.dose_p(ODDS), r.deltaMethod(ODDS, "-Intercept / wt")
    assert np.allclose(delta.iloc[0, :2], [dose.iloc[0], dose.SE.iloc[0]], rtol=1e-9)


def test_functions_may_take_and_give_r_values():
    def squares(x, about):
        return base.sum((base.c(1, 2, about) - x) ** 2)

    assert float(base.optimize(squares, base.c(0, 9), about=6)["minimum"]) == pytest.approx(3)
    assert float(base.uniroot(base.cos, base.c(0, 2), tol=1e-9)["root"]) == pytest.approx(np.pi / 2)
    assert float(base.integrate(lambda x: base.ifelse(x > 0, x, 0), -1, 1)["value"]) == pytest.approx(0.5)


def test_a_family_takes_what_make_link_gives():
    assert r.binomial(r.make_link("probit")).link == "probit"


def test_cars_logit_squeezes_the_ends():
    with pytest.warns(match="remapped"):
        assert np.allclose(np.asarray(car_logit(base.c(0, 0.5))), [np.log(0.025 / 0.975), 0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.lrtest(r.lm("Ozone ~ Wind", AIR), r.lm("Ozone ~ Solar.R", AIR)), "same size of dataset"),
        (lambda: r.lrtest(FIT, "qsec"), "must be names"),
        (lambda: r.waldtest(FIT, r.lm("mpg ~ qsec", CARS)), "nesting"),
        (lambda: r.waldtest(FIT, r.lm("qsec ~ wt", CARS)), "response"),
        (lambda: r.waldtest(FIT, 1, 1, vcov=r.vcov(FIT)), "needs to be a function"),
        (lambda: r.vcovCL(FIT, [1, 2]), "has 2 values"),
        (lambda: r.vcovCL(FIT, np.ones(32)), "two clusters"),
        (lambda: r.vcovCL(FIT, [np.nan, *range(31)]), "NAs"),
        (lambda: r.vcovCL(ODDS, "~ cyl", "HC3"), "without weights"),
        (lambda: r.deltaMethod(FIT, "max(wt, hp)"), "derivatives table"),
        (lambda: r.deltaMethod(FIT, "wt / height"), "height"),
        (lambda: r.dose_p(ODDS, p=50), "between 0 and 1"),
        (lambda: r.bcPower([0, 1], 1), "strictly positive"),
        (lambda: r.powerTransform("am ~ wt", CARS), "strictly positive"),
        (lambda: r.powerTransform(FIT, family="yjPower"), "only family"),
        (lambda: r.durbinWatsonTest(FIT, 40), "below the number"),
        (lambda: r.concurvity(FIT), "needs a gam"),
        (lambda: r.hat([1, np.nan]), "finite"),
        (lambda: r.printCoefmat([1, 2]), "coefficient matrix"),
        (lambda: r.optimize(np.square, [1, 1]), "lower < upper"),
        (lambda: r.optimize(lambda x: [x, x], [0, 1]), "one number"),
        (lambda: r.uniroot(np.exp, [0, 1]), "opposite sign"),
        (lambda: r.uniroot(lambda x: 1, [0, 1], extendInt="yes", maxiter=20), "no sign change"),
        (lambda: r.integrate(lambda x: 1 / x, -1, 1), "non-finite"),
        (lambda: r.integrate(lambda x: 1 / x, 1, np.inf), "maximum number of subdivisions"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(r.RModelsError, match=message):
        call()
