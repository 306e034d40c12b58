"""Arguments are matched as R matches them, in every public function."""

import pytest

import rmodels as r

cars = r.data("cars")


def test_names_come_first_then_prefixes_then_positions():
    fit = r.glm("dist ~ speed", cars, fam=r.poisson, max=30)
    assert " ".join(repr(fit.call).split()) == "glm(formula = dist ~ speed, family = poisson, data = cars, maxit = 30)"
    assert r.pnorm(1, 2, mean=3, lower=False) == r.pnorm(1, 3, 2, False)
    assert repr(r.update(fit, weight="speed").call).count("weights = speed") == 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.lm("dist ~ speed", cars, m="qr"), "matches multiple formal arguments.*method or model"),
        (lambda: r.pnorm(1, lower=True, lowe=True), "unused argument 'lowe'|multiple actual"),
        (lambda: r.sd([1, 2], True, 3), "unused argument"),
        (lambda: r.lm(data=cars), 'argument "formula" is missing'),
        (lambda: r.sd(cars["speed"], cars["dist"]), "'na_rm' must be True or False"),
        (lambda: r.curve(None), "must be a function"),
        (lambda: r.SSlogis("a", {}, None, 1), "SSlogis"),
    ],
)
def test_mistakes_are_named(call, words):
    with pytest.raises(r.ArgumentError, match=words):
        call()


def test_an_error_in_the_users_own_function_stays_as_it_is():
    with pytest.raises(KeyError):
        r.cv_glm(cars, r.glm("dist ~ speed", data=cars), cost=lambda y, fitted: {}[0])
