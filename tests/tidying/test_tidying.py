"""Tidy tables are ordinary DataFrames that line up with the data."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rmodels import RModelsError, aov, augment, data, fitted, gam, glance, glm, lm, loess, nls, rlm, tidy

FITTERS = {
    "lm": lambda d, **more: lm("Ozone ~ Wind", data=d, **more),
    "aov": lambda d, **more: aov("Ozone ~ Wind", data=d, **more),
    "glm": lambda d, **more: glm("Ozone ~ Wind", data=d, **more),
    "gam": lambda d, **more: gam("Ozone ~ s(Wind)", data=d, **more),
    "rlm": lambda d, **more: rlm("Ozone ~ Wind", data=d, **more),
    "loess": lambda d, **more: loess("Ozone ~ Wind", data=d, **more),
    "nls": lambda d, **more: nls("Ozone ~ a + b / Wind", data=d, start={"a": 1, "b": 1}, **more),
}


@pytest.mark.parametrize("kind", FITTERS)
@pytest.mark.parametrize("na_action", ["na.omit", "na.exclude"])
@pytest.mark.parametrize("labels", ["shuffled", "repeated"])
def test_augment_lines_up_with_data_that_has_incomplete_rows(kind, na_action, labels):
    d = data("airquality").sample(frac=1, random_state=1)
    d = d.set_index("Month", drop=False) if labels == "repeated" else d
    fit = FITTERS[kind](d, na_action=na_action)
    whole, used = augment(fit, data=d), augment(fit)
    assert whole.index.equals(d.index)
    assert used.index.equals(d.dropna(subset="Ozone").index)
    assert np.allclose(whole[".fitted"].to_numpy() + whole[".resid"].to_numpy(), d.Ozone, equal_nan=True)
    assert np.allclose(used[".fitted"], fitted(fit).dropna())
    assert ".fitted" not in d


def test_augment_finds_a_subset_in_the_whole_table():
    d = data("mtcars")
    assert augment(lm("mpg ~ wt", data=d, subset="am == 1"), data=d).fitted.notna().equals(d.am == 1)


def test_augment_refuses_other_rows():
    d = data("mtcars")
    fit = lm("mpg ~ wt", data=d)
    with pytest.raises(RModelsError, match="newdata"):
        augment(fit, data=d[:5])
    with pytest.raises(RModelsError, match="order"):
        augment(fit, data=d[::-1])


def test_columns_answer_to_both_spellings():
    found = tidy(lm("mpg ~ wt + hp", data=data("mtcars")))
    assert isinstance(found, pd.DataFrame)
    assert found.p_value.equals(found["p.value"])
    assert list(found[found["p_value"] < 1e-4][["term", "std_error"]]) == ["term", "std.error"]
    assert pickle.loads(pickle.dumps(found)).equals(found)
    assert not hasattr(found, "q_value")


def test_editing_a_table_leaves_the_fit_alone():
    fit = lm("mpg ~ wt", data=data("mtcars"))
    for verb in (tidy, glance, augment):
        before, edited = repr(verb(fit)), verb(fit)
        edited.iloc[0, -2] = 0
        assert repr(verb(fit)) == before


def test_bad_arguments_name_their_cause():
    fit = lm("mpg ~ wt", data=data("mtcars"))
    with pytest.raises(RModelsError, match="did you mean 'conf_int'"):
        tidy(fit, confint=True)
    with pytest.raises(RModelsError, match="conf_level"):
        tidy(fit, conf_int=True, conf_level=95)
    with pytest.raises(RModelsError, match="no applicable method for 'tidy'"):
        tidy(loess("dist ~ speed", data=data("cars")))
