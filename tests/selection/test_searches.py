"""The searches against models fitted one by one on the rows."""

import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import rmodels as r
from rmodels.selection import regressions

mtcars = r.data("mtcars")


def simulated(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, columns)) + rng.standard_normal((rows, 1))
    table = pd.DataFrame(x, columns=[f"x{at + 1}" for at in range(columns)])
    return table.assign(y=x @ rng.normal(0, 0.3, columns) + rng.standard_normal(rows))


def rss(table, names):
    x = np.column_stack((np.ones(len(table)), table[list(names)]))
    return np.square(table["y"] - x @ np.linalg.lstsq(x, table["y"], rcond=None)[0]).sum()


@pytest.mark.parametrize(("seed", "nvmax", "nbest"), [(0, 9, 1), (1, 4, 3), (2, 1, 4), (3, 9, 200)])
def test_branch_and_bound_finds_the_best_subsets(seed, nvmax, nbest):
    table = simulated(25, 9, seed)
    found = r.summary(r.regsubsets("y ~ .", data=table, nvmax=nvmax, nbest=nbest))
    by_size = (sorted(rss(table, each) for each in combinations(table.columns[:-1], k)) for k in range(1, nvmax + 1))
    np.testing.assert_allclose(found.rss, [value for values in by_size for value in values[:nbest]])
    which = found.which.iloc[:, 1:]
    np.testing.assert_allclose(found.rss, [rss(table, which.columns[row]) for row in which.to_numpy()])


@pytest.mark.parametrize("method", ["exhaustive", "forward"])
def test_a_dependent_column_can_be_the_best(method):
    table = simulated(40, 3).assign(both=lambda d: d.x1 + d.x2, y=lambda d: 9 * d.both + d.y, same=1.0)
    with pytest.warns(r.RModelsWarning, match="2  linear dependencies found.*both, same"):
        found = r.regsubsets("y ~ .", data=table, method=method)
    assert r.coef(found, 1).index.tolist() == ["(Intercept)", "both"]
    assert r.summary(found).rss[-1] == pytest.approx(rss(table, ["x1", "x2", "x3"]))


def test_forward_selection_sees_every_column_of_a_wide_table():
    table = simulated(15, 40).assign(y=lambda d: d.y + 50 * d.x40)
    with pytest.warns(r.RModelsWarning, match="linear dependencies"):
        assert "x40" in r.coef(r.regsubsets("y ~ .", data=table, method="forward"), 1).index


def test_a_matrix_gives_what_its_formula_gives():
    by_formula = r.regsubsets("mpg ~ wt + hp + qsec", data=mtcars, weights="carb", force_in="qsec")
    x = mtcars[["wt", "hp", "qsec"]]
    by_matrix = r.regsubsets(x, mtcars["mpg"], mtcars["carb"], force_in=[False, False, True])
    expected = r.coef(r.lm("mpg ~ qsec + wt", data=mtcars, weights="carb"))
    for found in (by_formula, by_matrix):
        pd.testing.assert_series_equal(r.coef(found, 1), expected)
    assert by_matrix.force_in["qsec"]


@pytest.mark.parametrize(
    "formula",
    [
        "mpg ~ wt + factor(cyl) + poly(hp, 2) + I(2 * wt)",
        "log(mpg) ~ wt * factor(cyl) + qsec",
        "mpg ~ 0 + wt + factor(am) + factor(vs)",
        "mpg ~ wt + hp + offset(qsec)",
    ],
)
def test_every_subset_matches_its_own_fit(formula, monkeypatch):
    monkeypatch.setattr(regressions, "_BATCH_CELLS", 40)
    full = r.lm(formula, data=mtcars, weights="carb")
    result = r.ols_step_all_possible(full).result
    assert len(result) == 2 ** len(full.terms.labels) - 1
    for row in result.itertuples():
        padded = f" {row.predictors} "
        dropped = "".join(f" - {label}" for label in full.terms.labels if f" {label} " not in padded)
        if "I(2 * wt)" in row.predictors and " wt " not in padded.replace("I(2 * wt)", ""):
            dropped += " - wt"
        fit = r.update(full, ". ~ ." + dropped)
        assert (row.aic, row.sbc) == pytest.approx((r.AIC(fit), r.BIC(fit)))
    best = r.ols_step_best_subset(full).metrics
    np.testing.assert_allclose(best["rsquare"], result.groupby("n")["rsquare"].max())


def test_predicted_r_squared_is_leave_one_out():
    fit = r.lm("mpg ~ wt + hp", data=mtcars, weights="carb")
    others = (r.lm("mpg ~ wt + hp", data=mtcars.drop(name), weights="carb") for name in mtcars.index)
    errors = [mtcars.mpg.iloc[at] - r.predict(each, mtcars).iloc[at] for at, each in enumerate(others)]
    total = r.deviance(r.lm("mpg ~ 1", data=mtcars, weights="carb"))
    assert r.ols_regress(fit).prsq == pytest.approx(1 - mtcars.carb @ np.square(errors) / total)


def test_the_search_ends_when_every_entry_is_undone():
    metrics = r.ols_step_both_p(r.lm("mpg ~ .", data=mtcars), pent=1, prem=0).metrics
    assert metrics["method"].value_counts().to_dict() == {"addition": 10, "removal": 9}


def test_a_term_after_an_interaction_is_judged_by_its_own_test():
    found = r.ols_step_forward_p(r.lm("mpg ~ wt * hp + drat", data=mtcars))
    assert found.metrics["variable"].tolist() == ["wt", "hp", "wt:hp"]  # drat's p-value is 0.997


def test_olsrr_keeps_to_the_rows_of_the_full_model():
    full = r.lm("Ozone ~ Solar.R + Wind + Day", data=r.data("airquality"))
    final = r.ols_step_forward_p(full, exclude="Solar.R").model
    assert r.nobs(final) == r.nobs(full) == 111
    np.testing.assert_allclose(r.predict(final, r.data("airquality")).loc[r.fitted(final).index], r.fitted(final))


def test_a_search_may_end_with_no_terms():
    fit = r.lm("qsec ~ drat", data=mtcars)
    assert r.ols_step_backward_aic(fit).model.terms.labels == []
    assert "Final Model Output" in str(r.ols_step_backward_p(fit))
    assert "No variables have been added" in str(r.ols_step_both_aic(fit))


def test_an_aliased_term_never_enters_and_leaves_first():
    fit = r.lm("mpg ~ wt + I(2 * wt) + hp", data=mtcars)
    for search in (r.ols_step_both_p, r.ols_step_backward_p, r.ols_step_forward_aic, r.ols_step_backward_adj_r2):
        assert search(fit).model.terms.labels == ["wt", "hp"]
    assert r.ols_vif_tol(fit)["VIF"].tolist()[:2] == [np.inf, np.inf]


def test_step_uses_the_data_that_the_fit_saw():
    def fitted():
        table = mtcars.copy()
        fit = r.lm("mpg ~ 1", data=table, weights=table["carb"], subset="hp < 300")
        table["wt"] = 0.0
        return fit

    best = r.step(fitted(), "~ wt + hp + drat", trace=0, keep=lambda fit, aic: r.extractAIC(fit)[1] - aic)
    direct = r.lm(r.formula(best), data=mtcars, weights="carb", subset="hp < 300")
    assert "wt" in best.terms.labels
    np.testing.assert_allclose(r.coef(best), r.coef(direct))
    np.testing.assert_allclose(best.keep, 0, atol=1e-9)


def test_results_survive_pickling():
    fit = r.lm("mpg ~ wt + hp + drat", data=mtcars)
    searches = (r.ols_step_both_p, r.ols_step_all_possible, r.ols_step_best_subset, r.ols_regress, r.drop1)
    results = [search(fit) for search in searches] + [r.summary(r.regsubsets("mpg ~ .", mtcars))]
    for result in results:
        assert str(pickle.loads(pickle.dumps(result))) == str(result)
    best = r.stepAIC(fit, trace=0)
    assert str(pickle.loads(pickle.dumps(best))["anova"]) == str(best.anova)
