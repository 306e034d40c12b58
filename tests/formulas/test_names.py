"""A formula takes the variable that was meant, or refuses."""

import pickle
import runpy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx

import rmodels as r
from rmodels import gam, lm, npseed, plot, rnorm, rprint, step, str_  # noqa: F401 (formulas name them)

cars, mtcars = r.data("cars"), r.data("mtcars")
degree = 1  # shares its name with variables below


def polynomial(degree):
    return lm("dist ~ poly(speed, degree)", cars)


def test_names_in_a_new_call_are_current():
    fit = lm("dist ~ speed", cars)
    for k in (1, 2, 3):
        fit = r.update(fit, ". ~ poly(speed, k)")
        assert len(r.coef(fit)) == k + 1


@pytest.mark.parametrize("fitter", [lm, r.glm, r.rlm, gam])
def test_iterated_weights_move(fitter):
    fit = fitter("dist ~ speed", data=cars)
    for power in (1, 2):
        w = cars["speed"] ** -float(power)
        fit = r.update(fit, weights="w")
        assert r.coef(fit).tolist() == approx(r.coef(fitter("dist ~ speed", data=cars, weights=w)).tolist())


def test_a_new_name_does_not_change_an_old_term():
    with pytest.raises(r.FormulaError, match="'degree' had another value"):
        r.update(polynomial(3), ". ~ . + I(sin(speed)^degree)")


def test_a_global_does_not_stand_in_for_a_closures_variable():
    def make(degree):
        return lambda: lm("dist ~ poly(speed, degree)", cars)

    def in_a_thread(degree):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(lambda: lm("dist ~ poly(speed, degree)", cars)).result()

    for call in (make(3), lambda: in_a_thread(3)):
        with pytest.raises(r.FormulaError, match="degree=degree"):
            call()


def test_other_globals_reach_a_closure():
    def make():
        return lambda: lm("dist ~ poly(speed, degree)", cars)

    assert len(r.coef(make()())) == 2


def test_loops_and_pipes_find_their_variables():
    sizes = [[len(r.coef(lm("dist ~ poly(speed, degree)", d))) for d in [cars]] for degree in (2, 3)]
    assert sizes == [[3], [4]]
    degree = 4  # noqa: F841
    assert len(r.coef(cars.pipe((lm, "data"), "dist ~ poly(speed, degree)"))) == 5


def test_a_formula_keeps_the_variables_of_its_place():
    def make(degree):
        return r.as_formula("dist ~ poly(speed, degree)")

    for formula in (
        make(3),
        r.formula(polynomial(3)),
        r.update(make(3), "log(.) ~ ."),
        pickle.loads(pickle.dumps(make(3))),
    ):
        assert len(r.coef(lm(formula, cars))) == len(r.coef(gam(formula, data=cars))) == 4


@pytest.mark.parametrize(("old", "new"), [("binomial", "gaussian"), ("> 3", "> 4"), ("> 3", "< 3")])
def test_the_call_line_is_never_that_of_an_edited_script(old, new, tmp_path):
    source = 'from rmodels import *\nd = data("mtcars")\nfit = lambda: glm("am ~ wt", binomial, d[d.gear > 3])\n'
    (script := tmp_path / "analysis.py").write_text(source)
    fit = runpy.run_path(str(script))["fit"]
    before = fit()
    script.write_text(source.replace(old, new) + "\n")
    assert "binomial, data = d[d$gear > 3" in " ".join(repr(before.call).split())
    assert new not in repr(fit().call)


def test_random_effects_are_refused():
    for fitter in (lm, r.glm, gam):
        with pytest.raises(r.FormulaError, match="lmer"):
            fitter("mpg ~ wt + (1 + wt || cyl)", data=mtcars)


def test_numpys_variance_divides_by_n():
    assert r.model_frame("~ I(wt / np.var(wt))", mtcars).iloc[0, 0] == approx(2.62 / np.var(mtcars["wt"].to_numpy()))


@pytest.mark.parametrize("call", ["npseed(1)", "str_(wt)", "rprint(wt)", "plot(wt)", "step(wt)"])
def test_a_formula_cannot_print_draw_or_change_settings(call):
    with pytest.raises(r.FormulaError, match="cannot call"):
        lm(f"mpg ~ I(length({call}))", mtcars)


@pytest.mark.parametrize("call", ["rnorm(6e7)", "rep(1:3, times = c(1, 0, 0), each = 2e7)", "r.sample(6e7)"])
def test_any_vector_made_in_a_formula_keeps_to_the_limit(call):
    r_sample = r.sample  # noqa: F841
    with pytest.raises(r.LimitError):
        lm(f"mpg ~ I(length({call}))", mtcars)


def test_outside_names_after_a_dot_come_last_in_an_interaction():
    cars = r.data("cars")
    extra = np.arange(50.0)  # noqa: F841 (the formula names it)
    assert r.coef(r.lm("dist ~ . + extra:log(speed)", cars)).index[-1] == "log(speed):extra"  # as in R
