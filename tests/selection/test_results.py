"""The results of searches are frozen, and their tables can be exported."""

import pickle

import pytest

import rmodels
from rmodels import RModelsError, data, lm, regsubsets, step, stepAIC, summary

FIT = lm("mpg ~ wt + hp + drat", data=data("mtcars"))


@pytest.mark.parametrize("search", [step, stepAIC])
def test_editing_the_path_changes_nothing(search):
    best = search(FIT, trace=0)
    before, table = repr(best.anova), best.anova
    table["AIC"] = 0.0
    assert repr(best.anova) == repr(pickle.loads(pickle.dumps(best))["anova"]) == before


def test_only_a_search_has_a_path():
    assert not hasattr(FIT, "anova")
    assert not hasattr(rmodels.update(step(FIT, trace=0), ". ~ . - hp"), "anova")


def test_keep_must_be_a_function():
    with pytest.raises(RModelsError, match="'keep' must be a function"):
        step(FIT, keep="aic")


@pytest.mark.parametrize("name", ["ols_regress", "ols_step_both_aic", "ols_step_all_possible", "ols_step_best_subset"])
def test_olsrr_exports_the_cells_that_it_prints(name):
    found = getattr(rmodels, name)(FIT)
    last_row = [cell.strip() for cell in found.to_markdown().splitlines()[-1].strip("|").split("|")]
    assert len(last_row) > 5
    assert all(cell in repr(found) for cell in last_row)


def test_regsubsets_exports_its_stars():
    cells = summary(regsubsets("mpg ~ wt + hp + drat", data=data("mtcars"))).cells()
    assert dict(zip(cells.column_names, cells.columns)) == {
        "wt": ["*"] * 3,
        "hp": ["", "*", "*"],
        "drat": ["", "", "*"],
    }
