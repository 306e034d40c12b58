"""Properties of smoothing splines and of the bases, and what they refuse."""

import pickle

import numpy as np
import pytest
from scipy.interpolate import make_smoothing_spline

from rmodels import ArgumentError, DataError, FitError, bs, data, fitted, ns, poly, predict, resid, smooth_spline

X = np.linspace(0, 1, 30) ** 1.3
Y = np.sin(6 * X) + np.random.default_rng(1).normal(0, 0.2, 30)


def test_the_fit_minimises_the_penalized_sum_of_squares():
    # The tolerance allows for R's 0.333 in the integral of the penalty.
    assert np.allclose(smooth_spline(X, Y, lambda_=1e-3).y, make_smoothing_spline(X, Y, lam=1e-3)(X), atol=1e-3)


def test_leverages_give_the_errors_of_leaving_rows_out():
    fit = smooth_spline(X, Y, lambda_=1e-3, cv=True)
    # The weights are rescaled to average 1 over those that are positive, so lambda keeps its meaning.
    errors = [Y[row] - smooth_spline(X, Y, w=np.arange(30) != row, lambda_=1e-3).y[row] for row in range(30)]
    assert fit.cv_crit == pytest.approx(np.mean(np.square(errors)))


def test_the_search_finds_a_minimum():
    fit = smooth_spline(X, Y)
    assert all(fit.cv_crit < smooth_spline(X, Y, spar=fit.spar + step).cv_crit for step in (-0.01, 0.01))


@pytest.mark.parametrize("order", [1, 2, 3])
def test_derivatives_agree_with_finite_differences(order):
    fit, points, step = smooth_spline(5 * X, Y, df=7), np.array([-1, 0.77, 2.3, 4.1, 6]), 1e-5
    above, below = (predict(fit, points + each, order - 1).y for each in (step, -step))
    assert np.allclose(predict(fit, points, order).y, (above - below) / (2 * step), atol=1e-6)


def test_repeated_rows_act_as_weights():
    counts = np.arange(30) % 3 + 1
    repeated = smooth_spline(np.repeat(X, counts), np.repeat(Y, counts), spar=0.6)
    assert np.allclose(repeated.y, smooth_spline(X, Y, w=counts, spar=0.6).y)


def test_results_follow_the_index_and_are_frozen():
    cars = data("mtcars").sample(frac=1, random_state=1)
    y = cars["mpg"].to_numpy(copy=True)
    fit = smooth_spline(cars["wt"], y, df=4)
    y[:] = fit.y[:] = 0
    again = pickle.loads(pickle.dumps(fit))
    assert fitted(again).index.equals(cars.index)
    assert np.allclose(fitted(again) + resid(again), cars["mpg"])
    assert np.allclose(predict(again, cars["wt"]).y, fitted(again))


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"w": -np.ones(30)}, DataError, "non-negative"),
        ({"w": [1, 2]}, DataError, "must match"),
        ({"nknots": 31}, ArgumentError, "more inner knots"),
        ({"cv": [True, False]}, ArgumentError, "'cv' must be True"),
        ({"control_spar": [0, 1]}, ArgumentError, "must be a dict"),
        ({"spar": 50}, FitError, "too large"),
        ({"df": "4"}, ArgumentError, "'df' must be a number"),
        ({"control_spar": {"hihg": 2}}, ArgumentError, "did you mean 'high'"),
    ],
)
def test_smooth_spline_names_the_cause(options, error, words):
    with pytest.raises(error, match=words):
        smooth_spline(X, Y, **options)


def test_b_splines_sum_to_one_and_polynomials_are_orthonormal():
    assert np.allclose(bs(X, df=6, intercept=True).sum(axis=1), 1)
    values = poly(X, 4).to_numpy()
    assert np.allclose(values.T @ values, np.eye(4))


@pytest.mark.parametrize("basis", [lambda: bs(X, 5), lambda: ns(X, 3), lambda: poly(X, 3)])
def test_a_pickled_basis_predicts_its_own_rows(basis):
    again = pickle.loads(pickle.dumps(basis()))
    assert np.allclose(predict(again, X[3:9]), basis().iloc[3:9])


def test_poly_takes_the_coefficients_of_an_earlier_basis():
    basis = poly(X, 3)
    assert np.allclose(poly(X[:2], 3, coefs=basis.coefs), basis.iloc[:2])
