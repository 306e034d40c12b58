"""Properties of loess, lowess and ksmooth, and what they refuse."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rmodels import (
    ArgumentError,
    DataError,
    FitError,
    LimitError,
    RModelsWarning,
    data,
    fitted,
    ksmooth,
    lm,
    loess,
    lowess,
    predict,
    resid,
    update,
)


def simulated(rows=120):
    return pd.DataFrame(np.random.default_rng(1).normal(size=(rows, 3)), columns=["a", "b", "y"])


@pytest.mark.parametrize(("surface", "product"), [("interpolate", "a * a"), ("direct", "a * b")])
def test_local_quadratics_reproduce_a_quadratic(surface, product):
    table = simulated().eval(f"y = 1 + a - 2 * {product} + b * b")
    assert np.allclose(fitted(loess("y ~ a + b", table, surface=surface)), table["y"], atol=1e-10)


def test_a_huge_span_is_least_squares():
    table = simulated()
    local = predict(loess("y ~ a", table, span=1e8, degree=1, statistics="exact"), table, se=True)
    line = predict(lm("y ~ a", table), table, se_fit=True)
    assert np.allclose(local.fit, line.fit)
    assert np.allclose(local.se_fit, line.se_fit)


def test_the_statistics_are_those_of_the_smoother_matrix():
    table = simulated(40)
    smoother = np.column_stack([fitted(loess("y ~ a + b", table.assign(y=unit))) for unit in np.eye(40)])
    fit, rest = loess("y ~ a + b", table, statistics="exact"), np.eye(40) - smoother
    assert fit.trace_hat == pytest.approx(np.trace(smoother))
    assert fit.one_delta == pytest.approx(np.sum(rest**2))
    assert fit.two_delta == pytest.approx(np.sum((rest @ rest.T) ** 2))
    assert np.allclose(predict(fit, se=True).se_fit, fit.s * np.linalg.norm(smoother, axis=1))


def test_the_surface_is_continuous_between_cells_of_different_sizes():
    fit = loess("y ~ a + b", simulated(400), span=0.3)
    line = np.linspace(-1, 1, 20001)
    assert np.abs(np.diff(predict(fit, np.column_stack((line, 0.3 - 0.7 * line))))).max() < 1e-3


def test_the_symmetric_family_ignores_the_size_of_an_outlier():
    fits = [
        loess("y ~ a", simulated().replace(simulated()["y"][0], size), family="s", iterations=30) for size in (50, 90)
    ]
    assert np.allclose(fitted(fits[0]), fitted(fits[1]), atol=1e-6)


def test_results_follow_the_index_and_are_frozen():
    table = data("airquality").sample(frac=1, random_state=1)
    fit = loess("Ozone ~ Wind", table)
    expected, text = table["Ozone"].dropna().copy(), repr(fit)
    table.loc[:, "Ozone"] = 0
    values = fit.fitted
    values.iloc[0] = fit.weights[0] = 99
    again = pickle.loads(pickle.dumps(fit))
    assert repr(again) == text
    assert fitted(again).index.equals(expected.index)
    assert np.allclose(fitted(again) + resid(again), expected.astype(float))
    assert update(fit, span=0.75).s == fit.s


def test_a_row_of_zero_weight_has_no_say():
    table, weights = simulated(), np.r_[0, np.ones(119)]
    moved = table.assign(y=np.r_[1e3, table["y"][1:]])
    first, second = (predict(loess("y ~ a", each, weights), [0.0], se=True) for each in (table, moved))
    assert np.allclose([first.fit, first.se_fit], [second.fit, second.se_fit])


def test_singular_local_fits_warn_and_give_the_group_means():
    cars = data("mtcars")
    with pytest.warns(RModelsWarning, match="pseudoinverse used at 3.98; neighborhood radius 4.02"):
        fit = loess("mpg ~ cyl", cars)
    assert fitted(fit)[cars["cyl"] == 6].iloc[0] == pytest.approx(cars["mpg"][cars["cyl"] == 6].mean())


@pytest.mark.parametrize(
    ("formula", "options", "error", "words"),
    [
        ("mpg ~ am", {"span": 0.3}, FitError, "make span bigger"),
        ("mpg ~ wt", {"span": -1}, ArgumentError, "'span' must be a number, above 0"),
        ("mpg ~ log(am)", {}, DataError, "Inf"),
        ("mpg ~ wt + hp", {"parametric": "hq"}, ArgumentError, "must be names"),
        ("mpg ~ wt + I(carb > 6)", {}, DataError, "cannot normalize"),
        ("mpg ~ wt", {"control": {"cells": 1}}, ArgumentError, "did you mean 'cell'"),
    ],
)
def test_loess_names_the_cause(formula, options, error, words):
    with pytest.raises(error, match=words):
        loess(formula, data("mtcars"), **options)


def test_exact_statistics_on_too_many_rows_are_refused():
    with pytest.raises(LimitError, match="approximate"):
        loess("y ~ a", simulated(20_000), statistics="exact")


def test_lowess_keeps_a_line_despite_an_outlier():
    x = np.arange(50.0)
    y = 3 + 2 * x + 0.01 * np.sin(7 * x) + 100 * (x == 20)
    assert np.allclose(lowess(x[::-1], y[::-1]).y, 3 + 2 * x, atol=0.01)


def test_the_box_kernel_is_a_moving_average():
    y = np.random.default_rng(1).normal(size=30)
    smooth = ksmooth(np.arange(30), y, bandwidth=2, x_points=np.arange(1, 29))
    assert np.allclose(smooth.y, np.convolve(y, np.ones(3) / 3, "valid"))


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [([1, 2], [1, 2, 3], "lengths differ"), ([1, 2], [1, None], "value 2 of 'y'"), (["a", "b"], [1, 2], "text")],
)
def test_lowess_names_the_cause(x, y, words):
    with pytest.raises(DataError, match=words):
        lowess(x, y)


def test_endless_passes_are_refused():
    with pytest.raises(ArgumentError, match=r"'iter' .* at most 100000"):
        lowess([1, 2, 3], [2, 1, 4], iter=1e300)
