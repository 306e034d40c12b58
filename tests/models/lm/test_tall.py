"""Tall data are read in blocks, and a factor of many levels is summed by level. The dense matrix is the reference."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from threadpoolctl import threadpool_info, threadpool_limits

import rmodels as rm

COUNT = 12_000


@pytest.fixture(scope="module")
def d():
    rng = np.random.default_rng(8)
    g, h = rng.integers(30, size=COUNT), rng.integers(3, size=COUNT)
    x, z = rng.normal(1000, 3, COUNT), rng.normal(size=COUNT)
    y = rng.normal(size=30)[g] + x / 5 + h * z + rng.normal(size=COUNT)
    columns = {"y": y, "x": x, "z": z, "w": rng.uniform(0, 2, COUNT).round(), "b": (y > np.median(y)) * 1}
    return pd.DataFrame(columns | {"g": pd.Categorical(g), "h": pd.Categorical(h), "up": z > 0})


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("contrast", ["contr.treatment", "contr.sum", "contr.helmert"])
@pytest.mark.parametrize("terms", ["g", "0 + g + z", "x + g + h * z", "poly(z, 2) + up + g + g:x"])
def test_many_levels_give_the_least_squares_fit(d, terms, contrast, weights):
    fit = rm.lm(f"y ~ {terms}", d, weights=weights, contrasts={"g": contrast})
    x, root = rm.model_matrix(fit).to_numpy(), np.sqrt(d[weights].to_numpy()) if weights else np.ones(COUNT)
    expected = np.linalg.lstsq(x * root[:, None], d["y"] * root)[0]
    assert rm.coef(fit).to_numpy() == approx(expected, rel=1e-7, abs=1e-7)
    assert rm.fitted(fit).to_numpy() == approx(x @ expected, rel=1e-10)
    inverse = np.linalg.inv(np.linalg.qr(x * root[:, None], mode="r"))
    assert np.diag(rm.summary(fit).cov_unscaled) == approx(np.square(inverse).sum(axis=1), rel=1e-7)


def test_a_logistic_fit_with_many_levels_solves_the_score_equations(d):
    fit = rm.glm("b ~ z + g", "binomial", d, control={"epsilon": 1e-12})
    assert rm.model_matrix(fit).to_numpy().T @ (d["b"] - rm.fitted(fit)).to_numpy() == approx(0, abs=1e-7)


def test_a_factor_nested_in_another_is_aliased(d):
    fit = rm.lm("y ~ g + half", d.assign(half=d["g"].astype(int) < 15))
    assert rm.coef(fit).isna().tolist() == [False] * 30 + [True]
    assert rm.fitted(fit).to_numpy() == approx(d.groupby("g", observed=True)["y"].transform("mean").to_numpy())


@pytest.mark.filterwarnings("ignore:prediction from rank-deficient")
@pytest.mark.parametrize("column", ["g", "z", "twice"])
def test_missing_values_are_predicted_alike_in_few_rows_and_in_many(d, column):
    d = d.assign(twice=2 * d["z"])
    fit, new = rm.lm("y ~ g + z + twice", d), d.assign(**{column: d[column].mask(d.index == 2)})
    assert rm.predict(fit, new).to_numpy()[:5] == approx(rm.predict(fit, new[:5]).to_numpy(), nan_ok=True)


def test_fits_leave_the_number_of_blas_threads_as_it_was(d):
    with threadpool_limits(2, "blas"):
        before = [each["num_threads"] for each in threadpool_info()]
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: rm.glm("b ~ x + z", "binomial", d), range(8)))
        with pytest.raises(rm.FitError):
            rm.glm("b ~ x + z", rm.binomial("log"), d)
        assert [each["num_threads"] for each in threadpool_info()] == before


def test_a_wide_table_of_mixed_types_gives_the_least_squares_fit():
    rng = np.random.default_rng(2)
    wide = pd.DataFrame(rng.normal(size=(90, 40))).add_prefix("x").assign(y=rng.normal(size=90))
    wide = wide.assign(x30=rng.integers(9, size=90), x35=wide["x35"] > 0, x38=wide["x38"].mask(wide.index == 4))
    kept = wide.dropna().astype(float)
    expected = np.linalg.lstsq(np.column_stack((np.ones(89), kept.drop(columns="y"))), kept["y"])[0]
    assert rm.coef(rm.lm("y ~ .", wide)).to_numpy() == approx(expected)
