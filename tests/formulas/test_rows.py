"""The right rows are chosen, paired and named, and columns keep their identity."""

import copy
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import rmodels as r

cars, mtcars = r.data("cars"), r.data("mtcars")


def test_subset_takes_masks_text_and_samples():
    r.set_seed(1)
    rows = r.sample(40, 5)  # 4, 39, 1, 34, 23 in R
    for subset in (rows, "rows", "c(4, 39, 1, 34, 23)", cars.index.isin(rows - 1)):
        assert set(r.resid(r.lm("dist ~ speed", cars, subset=subset)).index) == {3, 38, 0, 33, 22}
    assert r.nobs(r.lm("dist ~ speed", cars, subset=-rows)) == 45
    shifted = rows.copy()
    shifted -= 1
    for subset in (sorted(rows), shifted, range(1, 9), cars.index[:9]):
        with pytest.raises(r.ArgumentError, match=r"data=d\.iloc\[rows\].*subset=\"rows\""):
            r.lm("dist ~ speed", cars, subset=subset)


@pytest.mark.parametrize(
    "call",
    [
        lambda a, b: r.lm("y ~ x", data={"y": a["mpg"], "x": b["wt"]}),
        lambda a, b: r.lm("a$mpg ~ b$wt"),
        lambda a, b: r.lm("mpg ~ wt", a, weights=b["wt"]),
        lambda a, b: r.cor_test(a["mpg"], b["wt"]),
        lambda a, b: r.wilcox_test(a["mpg"], b["qsec"], paired=True),
        lambda a, b: r.table(a["cyl"], gears=b["am"]),
        lambda a, b: r.plot(a["mpg"], b["wt"]),
        lambda a, b: r.dnorm(a["mpg"], b["wt"]),
        lambda a, b: r.cv_glm(b, r.glm("mpg ~ wt", data=a)),
    ],
)
def test_the_same_rows_in_another_order_are_refused(call):
    with pytest.raises(r.DataError, match="another order"):
        call(mtcars, mtcars.sort_values("wt"))


def test_samples_that_are_not_paired_may_come_in_any_order():
    assert r.t_test(mtcars["mpg"], mtcars["mpg"].sort_values()).p_value == approx(1)
    assert abs(r.cor(mtcars["mpg"], r.sample(mtcars["mpg"]))) < 1


def test_an_index_from_one_prints_as_it_is():
    from_r = cars.set_axis(range(1, 51))
    for d in (from_r, cars, cars.iloc[1:]):
        assert repr(r.outlierTest(r.lm("dist ~ speed", d))).splitlines()[-1].split()[0] == "49"
        assert repr(r.tail(d, 1)).splitlines()[-1].split()[0] == "50"


@pytest.mark.parametrize("convert", [lambda table: table, lambda table: table.to_pandas(types_mapper=pd.ArrowDtype)])
def test_an_arrow_dictionary_keeps_its_order(convert):
    d = mtcars.assign(gears=pd.Categorical.from_codes(mtcars["am"].astype(int), ["no", "a yes"]))
    assert r.coef(r.glm("gears ~ wt", r.binomial, convert(pa.Table.from_pandas(d)))).iloc[1] == approx(-4.02397)


def test_columns_that_are_not_used_are_not_converted():
    assert r.nobs(r.lm("y ~ x", pl.DataFrame({"x": [1, 2, 4], "y": [1, 3, 2], "tags": [[1], [1, 2], []]}))) == 3


@pytest.mark.parametrize("dtype", ["float32", "Float32"])
def test_single_precision_is_read_as_typed(dtype):
    d = pd.DataFrame({"dose": pd.array([0.1, 0.2, 0.3], dtype), "y": [1, 2, 4]})
    assert r.nobs(r.lm("y ~ 1", d, subset="dose <= 0.2")) == 2
    assert r.levels(r.factor(d["dose"])).tolist() == ["0.1", "0.2", "0.3"]


@pytest.mark.parametrize("first", [2024010100000001, 2**62 + 1])
def test_long_identifiers_stay_apart(first):
    assert r.levels(r.factor(pd.Series([first, first + 1]))).tolist() == [str(first), str(first + 1)]


def test_years_can_name_columns():
    assert r.coef(r.lm("`2020` ~ `2019`", cars.set_axis([2019, 2020], axis=1))).iloc[1] == approx(3.932409)


def test_new_columns_must_be_the_fitted_ones():
    with pytest.raises(r.DataError, match="lacks the column wt"):
        r.predict(r.glmnet(mtcars[["wt", "hp"]], mtcars["mpg"]), mtcars[["hp", "qsec"]], s=0.1)


@pytest.mark.parametrize(
    "fit",
    [
        lambda d: r.summary(r.lm("mpg ~ . - secret", d)),
        lambda d: r.lm("d$mpg ~ d$wt"),
        lambda d: r.glm("am ~ wt", r.binomial, pl.from_pandas(d)),
        lambda d: r.gam("mpg ~ s(wt)", data=d.to_dict("series")),
        lambda d: r.nls("mpg ~ a + b / wt", d, {"a": 1, "b": 1}),
        lambda d: r.cv_glmnet("mpg ~ wt + hp", data=d),
        lambda d: r.loess("mpg ~ wt", d),
        lambda d: r.npreg("mpg ~ wt", data=d),
        lambda d: r.prcomp("~ mpg + wt", data=d),
        lambda d: r.ols_step_forward_p(r.lm("mpg ~ wt + hp", d)),
        lambda d: r.update(r.lm("mpg ~ wt + I(secret > 'ID-2')", d), "mpg ~ wt"),
    ],
)
def test_a_pickle_holds_no_unused_column(fit):
    made = fit(mtcars.assign(secret=[f"ID-{row}-private" for row in range(32)]))
    assert b"-private" not in (stored := pickle.dumps(made))
    assert repr(pickle.loads(stored)) == repr(made)


def test_a_pickled_fit_asks_for_the_columns_that_it_left_out():
    fit, hp = r.lm("mpg ~ wt", mtcars), np.arange(32)  # noqa: F841 (it must not stand in)
    with pytest.raises(r.DataError, match="data="):
        r.update(pickle.loads(pickle.dumps(fit)), ". ~ . + hp")
    assert r.coef(r.update(copy.deepcopy(fit), ". ~ . + hp")).iloc[2] == approx(-0.03177295)


def test_a_pickle_of_another_version_is_refused(monkeypatch):
    stored = pickle.dumps(r.lm("mpg ~ wt", mtcars))
    monkeypatch.setattr("rmodels.version.__version__", "9.9")
    with pytest.raises(r.DataError, match=r"this is 9\.9"):
        pickle.loads(stored)


@pytest.mark.parametrize("fit", [r.lm, lambda *given: r.lm_ridge(*given, lambda_=1), lambda f, d: r.glm(f, data=d)])
def test_wide_data_needs_no_square_matrix(fit):
    d = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 1500)))
    fit("V1 ~ .", d.iloc[:, :5])
    tracemalloc.start()
    fit("V1 ~ .", d)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 1500**2 / 2
