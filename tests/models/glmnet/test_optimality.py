"""The Karush-Kuhn-Tucker conditions of the elastic net (Friedman, Hastie and Tibshirani 2010), on simulated data."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit, softmax

from rmodels import coef, cv_glmnet, deviance, glmnet, lm_ridge, predict

FAMILIES = ["gaussian", "binomial", "poisson", "multinomial"]
MEANS = {
    "gaussian": lambda link: link,
    "binomial": expit,
    "poisson": np.exp,
    "multinomial": lambda link: softmax(link, 1),
}


def simulated(family, seed, rows=120, width=6):
    """Predictors with many zeros, the response as given, and the response with a column for each class."""
    rng = np.random.default_rng(seed)
    x = (rng.normal(1, 1, (rows, width)) + rng.normal(size=(rows, 1))) * (rng.random((rows, width)) < 0.6)
    link = 0.5 * x[:, 0] - 0.4 * x[:, 1]
    if family == "multinomial":
        y = np.argsort(np.argsort(link + rng.normal(size=rows))) * 3 // rows
        return x, y, np.eye(3)[y]
    noisy = link + rng.logistic(size=rows)
    y = {"gaussian": noisy, "binomial": 1.0 * (noisy > 0), "poisson": rng.poisson(np.exp(link / 2))}[family]
    return x, y, y[:, None]


def coefficients(fit):
    """By lambda, row and class."""
    tables = coef(fit)
    return np.array([*tables.values()] if isinstance(tables, dict) else [tables]).T


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    alpha=st.sampled_from([0, 0.3, 1]),
    standardize=st.booleans(),
    intercept=st.booleans(),
    form=st.sampled_from(["covariance", "naive", "sparse"]),
    limit=st.sampled_from([np.inf, 0.2]),
)
def test_every_step_of_the_path_is_optimal(family, seed, alpha, standardize, intercept, form, limit):
    x, y, outcomes = simulated(family, seed)
    rng = np.random.default_rng(seed + 1)
    weights, offset = rng.uniform(0, 2, len(y)), rng.normal(0, 0.2, outcomes.shape)
    factors = np.array([1, 2, 0, 0.5, 1, 1.5])
    fit = glmnet(
        sparse.csr_array(x) if form == "sparse" else x, y, family, weights, offset, alpha, nlambda=8,
        standardize=standardize, intercept=intercept, penalty_factor=factors, lower_limits=-limit, upper_limits=limit,
        thresh=1e-15, maxit=10**7, type_gaussian="covariance" if form == "covariance" else "naive",
    )  # fmt: skip
    weights = weights / weights.sum()
    scales = np.sqrt(weights @ (x - weights @ x) ** 2)[:, None] if standardize else 1
    target = (outcomes - offset)[:, 0]
    unit = np.sqrt(weights @ (target - intercept * (weights @ target)) ** 2) if family == "gaussian" else 1
    for size, values in zip(fit.lambda_[1:], coefficients(fit)[1:]):
        beta, strength = values[1:], size * factors[:, None]
        residuals = weights[:, None] * (outcomes - MEANS[family](offset + values[0] + x @ beta))
        pull = x.T @ residuals / scales - strength * (1 - alpha) * beta * scales / unit
        assert np.abs(residuals.sum(axis=0) if intercept else values[0]).max() < 1e-5
        assert np.abs(beta).max() <= limit + 1e-12
        # No coefficient that may rise, or fall, would lower the objective by doing so.
        assert (pull - strength * alpha * np.where(beta < 0, -1, 1))[beta < limit - 1e-12].max() < 1e-5
        assert (-pull - strength * alpha * np.where(beta > 0, -1, 1))[beta > 1e-12 - limit].max() < 1e-5


@pytest.mark.parametrize("family", FAMILIES)
def test_screening_misses_no_column_of_a_wide_matrix(family):
    x, y, outcomes = simulated(family, 1, rows=45, width=700)
    fit = glmnet(x, y, family, thresh=1e-13, nlambda=30, maxit=10**7)
    for size, values in zip(fit.lambda_, coefficients(fit)):
        residuals = outcomes - MEANS[family](values[0] + x @ values[1:])
        assert np.abs((x / x.std(axis=0)).T @ residuals / len(y)).max() == pytest.approx(size, abs=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_whole_weights_are_repeated_rows(family):
    x, y, _ = simulated(family, 2)
    counts = np.arange(len(y)) % 3
    weighted, repeated = glmnet(x, y, family, counts), glmnet(x.repeat(counts, axis=0), y.repeat(counts), family)
    assert coefficients(weighted) == pytest.approx(coefficients(repeated), abs=1e-9)
    assert np.asarray(deviance(weighted)) == pytest.approx(np.asarray(deviance(repeated)))


@pytest.mark.parametrize("method", ["covariance", "naive"])
def test_a_distant_origin_changes_no_slope(method):
    x, y, _ = simulated("gaussian", 3, rows=12_000, width=100)
    near, far = (glmnet(x + shift, y + shift, nlambda=5, type_gaussian=method) for shift in (0, 1e8))
    assert coefficients(far)[:, 1:] == pytest.approx(coefficients(near)[:, 1:], abs=1e-6)


@pytest.mark.parametrize("method", ["covariance", "naive"])
def test_a_column_that_is_constant_where_there_is_weight_never_enters(method):
    x, y, _ = simulated("gaussian", 4)
    x[:, 2], x[0, 2] = 0.1, 7
    fit = glmnet(x, y, weights=np.arange(len(y)), alpha=0, type_gaussian=method)
    assert not coefficients(fit)[:, 3].any()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_shared_fold_sums_give_the_errors_of_separate_fits(form):
    x, y, _ = simulated("gaussian", 5)
    folds, sizes = np.arange(len(y)) % 4, [0.3, 0.1, 0.01]
    x[:, 3] = 0.1 * (np.arange(len(y)) == 1)  # constant once its fold is left out
    held_out = np.empty((len(y), 3))
    for fold in range(4):
        held_out[folds == fold] = predict(glmnet(x[folds != fold], y[folds != fold], lambda_=sizes), x[folds == fold])
    fit = cv_glmnet(form(x), y, lambda_=sizes, foldid=folds + 1, keep=True)
    assert fit.fit_preval.to_numpy() == pytest.approx(held_out)
    assert np.asarray(fit.cvm) == pytest.approx(np.mean((held_out.T - y) ** 2, axis=1))


@pytest.mark.parametrize("rows", [8, 40])
def test_lm_ridge_solves_the_ridge_equations(rows):
    x, y, _ = simulated("gaussian", 6, rows=rows, width=8)
    fit = lm_ridge("y ~ .", data={"y": y} | {f"x{at}": column for at, column in enumerate(x.T)}, lambda_=2.5)
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    assert fit.coef.to_numpy() == pytest.approx(np.linalg.solve(z.T @ z + 2.5 * np.eye(8), z.T @ y))
