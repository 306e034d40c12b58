"""What the mathematics says of a nonlinear fit, and what bad input gets."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import interpolate

import rmodels as rm
from rmodels.inference.profiles import profile_limits

DECAY = "mpg ~ a + b * exp(-k * wt)"
START = {"a": 10, "b": 40, "k": 0.5}


def falling(x, rate):
    return np.exp(-rate * x)


def test_a_linear_formula_gives_what_lm_gives():
    cars = rm.data("cars")
    fit = rm.nls("dist ~ a + b * speed", cars, {"a": 0, "b": 1}, weights="speed")
    linear = rm.lm("dist ~ speed", cars, weights="speed")
    np.testing.assert_allclose(rm.summary(fit).coefficients, rm.summary(linear).coefficients, rtol=1e-5)
    np.testing.assert_allclose(rm.confint(fit), rm.confint(linear), rtol=1e-5)
    assert rm.AIC(fit) == pytest.approx(rm.AIC(linear))


def test_every_way_of_writing_a_model_finds_one_optimum():
    cars = rm.data("mtcars")
    weight, one = cars["wt"], 1  # noqa: F841 (the formula finds them)
    expected = rm.fitted(rm.nls(DECAY, cars, START))
    for fit in (
        rm.nls(DECAY, cars, START, algorithm="port"),
        rm.nls(DECAY, cars, START, {"nDcentral": True}),
        rm.nls("mpg ~ cbind(1, exp(-k * wt))", cars, {"k": 0.5}, algorithm="plinear"),
        rm.nls("mpg ~ a + b * falling(wt, k)", cars, START),
        rm.nls("cars$mpg ~ a * one + b * exp(-k * weight)", start=START),
        rm.nls("mpg ~ p[1] + p[2] * exp(-p[3] * wt)", cars, {"p": [10, 40, 0.5]}),
        rm.nls("mpg ~ SSasymp(wt, a, b, k)", cars),
        rm.nls("mpg ~ SSasymp(wt, a, b, k)", cars, {"k": -1, "b": 50, "a": 7}),
        rm.nls("mpg ~ 2 * SSasymp(wt, a, b, k)", cars, {"a": 3, "b": 25, "k": -1}),
    ):
        np.testing.assert_allclose(rm.fitted(fit), expected, rtol=1e-4)
        assert repr(pickle.loads(pickle.dumps(fit))) == repr(fit)


def test_noiseless_data_need_a_scale_offset_and_then_give_the_truth():
    exact = pd.DataFrame({"x": np.arange(1.0, 11)}).assign(y=lambda d: 3 * d["x"] ** 0.7)
    with pytest.raises(rm.RModelsError, match="scaleOffset"):
        rm.nls("y ~ a * x^b", exact, {"a": 1, "b": 1}, {"tol": 1e-12})
    fit = rm.nls("y ~ a * x^b", exact, {"a": 1, "b": 1}, {"scaleOffset": 1})
    np.testing.assert_allclose(rm.coef(fit), [3, 0.7], rtol=1e-5)


def test_a_fit_is_frozen_and_keeps_the_index():
    air = rm.data("airquality").sample(frac=1, random_state=1)
    fit = rm.nls("Ozone ~ exp(a + b * Wind)", air, {"a": 5, "b": -0.1})
    complete = air.dropna(subset="Ozone")
    air.loc[:, "Wind"] = 1.0
    pd.testing.assert_series_equal(rm.predict(fit, complete), rm.fitted(fit))
    np.testing.assert_allclose(rm.coef(rm.update(fit)), rm.coef(fit))


def test_update_fills_in_the_dots_as_arithmetic():
    fit = rm.nls("dist ~ a + b * speed", rm.data("cars"), {"a": 0, "b": 1})
    assert repr(rm.formula(rm.update(fit, ". ~ 2 * ."))) == "dist ~ 2 * (a + b * speed)"


def test_the_profile_spline_is_exact_for_a_cubic():
    cubic, values = np.polynomial.Polynomial([0, 1, 0.1, 0.05]), np.array([-3, -1.5, 0, 0.5, 2, 3])
    grid = np.linspace(-3, 3, 18)
    expected = interpolate.interp1d(cubic(grid), grid)([-2, 2])
    np.testing.assert_allclose(profile_limits(values, cubic(values), np.array([-2, 2])), expected)


@pytest.mark.parametrize(
    ("formula", "arguments", "words"),
    [
        (DECAY, {"start": [10, 40, 0.5]}, "must name the parameters"),
        (DECAY, {"start": START | {"k": None}}, "'k' must be a finite number"),
        (DECAY, {"start": START | {"z": 1}}, "does not use z"),
        (DECAY, {"start": START, "control": {"max_iter": 5}}, "did you mean 'maxiter'"),
        (DECAY, {"start": START, "algorithm": "port", "lower": 20}, "violates constraints"),
        (DECAY, {"start": START, "algorithm": "port", "lower": {"z": 0}}, "'lower' must be names"),
        (DECAY, {"start": START, "subset": "1:2"}, "2 rows cannot determine 3"),
        ("mpg ~ SSlogis(am, a, b, k)", {}, "too few distinct"),
        ("mpg ~ SSlogis(wt, a, b)", {}, "missing"),
        ("log(am) ~ a * wt", {"start": {"a": 1}}, "NA/NaN/Inf in 'y'"),
        ("factor(am) ~ a * wt", {"start": {"a": 1}}, "not meaningful for factors"),
        ("mpg ~ wt", {}, "no starting values"),
    ],
)
def test_bad_input_is_refused_with_its_cause(formula, arguments, words):
    with pytest.raises(rm.RModelsError, match=words):
        rm.nls(formula, rm.data("mtcars"), **arguments)
