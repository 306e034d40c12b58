"""Mathematical properties of least squares, on both of the core's paths."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rmodels import coef, deviance, fitted, glm, lm, model_matrix, resid

seeded = settings(max_examples=20, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32)
sizes = st.sampled_from([30, 9000])
FORMULA = "y ~ x * g + z"
fitters = pytest.mark.parametrize("fit", [lm, lambda *args, **more: glm(*args, family="poisson", **more)])


def table(seed, rows):
    rng = np.random.default_rng(seed)
    columns = {"x": rng.normal(size=rows), "z": rng.normal(5, 1, rows), "g": np.resize(["a", "b", "c"], rows)}
    return pd.DataFrame(columns | {"y": rng.poisson(6, rows), "w": rng.integers(1, 4, rows)})


@fitters
@seeded
@given(seed=seeds, rows=sizes)
def test_row_order_does_not_matter(fit, seed, rows):
    d = table(seed, rows)
    shuffled = d.sample(frac=1, random_state=1)
    np.testing.assert_allclose(fitted(fit(FORMULA, data=shuffled)).sort_index(), fitted(fit(FORMULA, data=d)), 1e-9)


@fitters
@seeded
@given(seed=seeds, rows=sizes, power=st.integers(-100, 100))
def test_scaling_a_column_scales_its_coefficient(fit, seed, rows, power):
    d = table(seed, rows)
    scaled = coef(fit(FORMULA, data=d.assign(z=d["z"] * 10.0**power)))["z"]
    assert scaled * 10.0**power == pytest.approx(coef(fit(FORMULA, data=d))["z"], rel=1e-7)


@fitters
@seeded
@given(seed=seeds, rows=sizes)
def test_weights_equal_repeated_rows(fit, seed, rows):
    d = table(seed, rows)
    weighted, repeated = fit(FORMULA, data=d, weights="w"), fit(FORMULA, data=d.loc[d.index.repeat(d["w"])])
    np.testing.assert_allclose(coef(weighted), coef(repeated), atol=1e-9)
    assert deviance(weighted) == pytest.approx(deviance(repeated))


@pytest.mark.parametrize("noise", [1, 1e-3, 1e-6, 0])
def test_residuals_are_orthogonal_to_nearly_collinear_columns(noise):
    d = table(1, 50_000).assign(twin=lambda d: d["x"] + noise * d["w"])
    fit = lm("y ~ x + twin + g", data=d)
    assert np.isnan(coef(fit)["twin"]) == (noise == 0)
    np.testing.assert_allclose(model_matrix(fit).to_numpy().T @ resid(fit).to_numpy(), 0, atol=1e-5)
    assert deviance(fit) == pytest.approx(np.sum(resid(fit) ** 2), rel=1e-10)


def test_more_columns_than_rows_interpolates():
    rng = np.random.default_rng(1)
    fit = lm("y ~ x", data={"y": rng.normal(size=8), "x": rng.normal(size=(8, 30))})
    assert coef(fit).notna().tolist() == [True] * 8 + [False] * 23
    np.testing.assert_allclose(model_matrix(fit) @ coef(fit).fillna(0), fit.model["y"])
