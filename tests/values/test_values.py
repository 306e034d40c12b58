"""R's values where they meet Python: copies, refusals, other libraries and formulas."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rmodels
from rmodels import base as r
from rmodels.base import at, c


def test_assignment_reaches_no_copy_or_part():
    x = c(1, 2, 3)
    at(x)[1] = 5
    kept, listed, array = r.copy(x), r.list(a=x), np.asarray(x)
    at(x)[2] = 9
    assert kept.tolist() == listed["a"].tolist() == array.tolist() == [5, 2, 3]
    cars = r.data("cars")
    part = at(cars)[:, 1:2]
    at(part["speed"])[1] = 0
    assert at(cars)[1, 1] == 4


def test_a_vector_grows_in_a_buffer_that_doubles():
    x, buffers = c(), []
    for count in range(1, 1001):
        at(x)[count] = count
        if not buffers or buffers[-1] is not x.buffer:
            buffers.append(x.buffer)
    assert x.tolist() == list(range(1, 1001))
    assert len(buffers) < 15


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: c(1, 2)[0], "count from 0 or from 1"),
        (lambda: bool(r.NA), "missing value where TRUE/FALSE needed"),
        (lambda: bool(c(1, 2)), "length > 1"),
        (lambda: at(r.NA).__setitem__(1, 2), "copy"),
        (lambda: at(c(1, 2))[c(-1, 1)], "can't mix"),
        (lambda: at(c(1, 2))[[3]], "subscript out of bounds"),
        (lambda: at(r.data("cars")["dist"]).__setitem__(51, 1), "replacement has 51 rows, data has 50"),
        (lambda: at(c(1, 2)).__setitem__(1e12, 1), "past the limit"),
        (lambda: c(1) + "a", "non-numeric argument to binary operator"),
    ],
)
def test_mistakes_are_refused(mistake, message):
    with pytest.raises(rmodels.RModelsError, match=message):
        mistake()


def test_other_libraries_take_values():
    x = c(a=1, b=4)
    assert np.sqrt(x).tolist() == [1, 2]
    assert np.mean(x) == 2.5
    assert (pd.Series([10, 20], index=["b", "a"]) + x).tolist() == [11, 24]
    assert pd.DataFrame(index=["b", "a"]).assign(x=x)["x"].tolist() == [1, 4]
    assert list(r.data("iris").to_pandas()["Species"].cat.categories) == ["setosa", "versicolor", "virginica"]


def test_a_fit_keeps_its_data_and_pickles():
    x, y = c(1, 2, 3, 4), c(2, 4, 6, 8)
    fit = r.lm("y ~ log(exp(x))")
    at(x)[1] = at(y)[1] = 100
    assert float(r.coef(pickle.loads(pickle.dumps(r.update(fit))))["log(exp(x))"]) == pytest.approx(2)


@pytest.mark.parametrize(
    "term",
    ["print(speed)", "sapply(speed, print)", 'sapply(speed, "cat")', 'do.call("write.csv", list(speed))',
     'sapply(speed, "options")', 'do.call("open", list("file"))'],
)  # fmt: skip
def test_formulas_reach_no_effects(term, capsys):
    with pytest.raises(rmodels.FormulaError, match=r"cannot call|could not find"):
        r.lm(f"dist ~ {term}", r.data("cars"))
    assert not capsys.readouterr().out


def test_pandas_side_pairs_by_position():
    cars = rmodels.data("cars")
    fit = rmodels.lm("dist ~ speed", cars)
    residuals, x = rmodels.resid(fit), rmodels.model_matrix(fit)
    assert np.sum((rmodels.tail(residuals, -1) - rmodels.head(residuals, -1)) ** 2) == pytest.approx(19031.06)
    assert np.trace(x @ np.linalg.inv(x.T @ x) @ x.T) == pytest.approx(2)
    assert (x[["speed"]] - cars["speed"]).to_numpy().tolist() == [[0]] * 50
    assert rmodels.coef(rmodels.summary(fit))["speed", "Estimate"] == pytest.approx(3.932409)
    rmodels.set_seed(1)
    cars["speed"] = rmodels.sample(cars["speed"])
    assert rmodels.coef(rmodels.lm("dist ~ speed", cars)).iloc[1] == pytest.approx(0.2010219)
