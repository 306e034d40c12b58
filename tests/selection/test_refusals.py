"""Bad input, and searches that could not finish."""

import numpy as np
import pandas as pd
import pytest

import rmodels as r

mtcars = r.data("mtcars")
fit = r.lm("mpg ~ wt + hp + drat", data=mtcars)


def noise(rows, columns):
    values = np.random.default_rng(0).standard_normal((rows, columns + 1))
    return pd.DataFrame(values, columns=["y", *(f"x{at}" for at in range(columns))])


@pytest.mark.parametrize("search", [r.ols_step_all_possible, r.ols_step_best_subset])
def test_all_subsets_of_forty_terms_are_refused(search):
    full = r.lm("y ~ .", data=noise(100, 40))
    with pytest.raises(r.LimitError, match=r"1,099,511,627,775 subsets.*regsubsets"):
        search(full)
    assert "x" in str(search(full, max_order=2))


def test_a_large_exhaustive_search_must_be_asked_for():
    table = noise(200, 60).assign(y=lambda d: d.y + d.iloc[:, 1:9].sum(axis=1))
    with pytest.raises(r.LimitError, match=r"must specify really\.big=T"):
        r.regsubsets("y ~ .", data=table)
    assert r.coef(r.regsubsets("y ~ .", data=table, really_big=True), 8).index[1:].tolist() == list(table)[1:9]
    with pytest.raises(r.LimitError, match="past the limit"):
        r.regsubsets("y ~ .", data=table, nvmax=60, really_big=True)
    with pytest.raises(r.LimitError, match="so few rows"), pytest.warns(r.RModelsWarning):
        r.regsubsets("y ~ .", data=noise(30, 45), nvmax=20)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: r.step("mpg ~ wt"), "a fit by lm.. or glm.."),
        (lambda: r.step(fit, direction="sideways"), "should be one of"),
        (lambda: r.step(fit, k=None), "'k' must be a number"),
        (lambda: r.step(fit, scope={"uper": "~ ."}), "'lower' and 'upper'"),
        (lambda: r.step(fit, "~ . + qsek", trace=0), "did you mean 'qsec'"),
        (lambda: r.drop1(r.lm("cbind(mpg, hp) ~ wt", data=mtcars)), "one response"),
        (lambda: r.add1(fit, "~ ."), "no terms in scope"),
        (lambda: r.ols_step_both_p(r.glm("am ~ wt", "binomial", mtcars)), "OLS linear regression"),
        (lambda: r.ols_step_both_p(fit, pent=5), "'pent' must be a number, at least 0 and at most 1"),
        (lambda: r.ols_step_both_p(fit, pent=0.1, p_enter=0.2), "same threshold"),
        (lambda: r.ols_step_both_p(fit, p_entr=0.2), "did you mean 'p_enter'"),
        (lambda: r.ols_step_both_aic(fit, include="drt"), "did you mean 'drat'"),
        (lambda: r.ols_step_both_aic(fit, include="wt", exclude=1), "both included and excluded"),
        (lambda: r.ols_step_both_aic(r.lm("mpg ~ 1", data=mtcars)), "no terms"),
        (lambda: r.ols_step_best_subset(r.lm("I(0 * wt + 0.1) ~ hp", data=mtcars)), "response is constant"),
        (lambda: r.ols_step_backward_p(r.lm("y ~ .", data=noise(4, 5))), "no residual degrees of freedom"),
        (lambda: r.regsubsets("mpg ~ .", mtcars, nvmx=3), "did you mean 'nvmax'"),
        (lambda: r.regsubsets("mpg ~ .", mtcars, nvmax=0), "'nvmax' must be a whole number"),
        (lambda: r.regsubsets("mpg ~ .", mtcars, force_in=0), "numbers from 1 to 10"),
        (lambda: r.regsubsets("mpg ~ .", mtcars, force_in=1, force_out="cyl"), "in and out: cyl"),
        (lambda: r.regsubsets("mpg ~ 1", mtcars), "no column"),
        (lambda: r.regsubsets(mtcars), "needs a response"),
        (lambda: r.coef(r.regsubsets("mpg ~ .", mtcars), 9), "rows 1 to 8"),
    ],
)
def test_bad_input_names_its_cause(attempt, words):
    with pytest.raises(r.RModelsError, match=words):
        attempt()
