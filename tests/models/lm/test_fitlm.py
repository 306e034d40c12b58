"""`fitlm` is least squares under MATLAB's names."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rmodels import RModelsError, data, predict, summary
from rmodels.models.lm.matlab import fitlm

RNG = np.random.default_rng(1)
X, Y = RNG.normal(size=(47, 3)), RNG.normal(size=47)


@pytest.mark.parametrize("y", [Y, Y[:, None], Y[None], Y.tolist()])
def test_arrays_give_the_least_squares_fit(y):
    model, design = fitlm(X, y), np.column_stack((np.ones(47), X))
    estimates, (rss,), *_ = np.linalg.lstsq(design, Y)
    assert model.Coefficients.index.tolist() == ["(Intercept)", "x1", "x2", "x3"]
    assert np.allclose(model.Coefficients.Estimate, estimates)
    assert np.allclose(model.Coefficients.SE**2, np.linalg.inv(design.T @ design).diagonal() * rss / 43)
    assert np.allclose(model.Fitted, design @ estimates)
    assert model.Rsquared == pytest.approx((1 - rss / 47 / Y.var(), 1 - rss / 43 / Y.var(ddof=1)))
    assert np.allclose(predict(model, X[:2]), model.Fitted[:2])


def test_model_specifications():
    assert fitlm(X[:, :2], Y, "quadratic").CoefficientNames[1:] == ["x1", "x2", "I(x1^2)", "I(x2^2)", "x1:x2"]
    assert fitlm(X, Y, "y ~ x3").CoefficientNames == ["(Intercept)", "x3"]
    assert fitlm(X[:, 0], Y, Intercept=False).CoefficientNames == ["x1"]
    assert fitlm(X, Y, "constant").Coefficients.Estimate.iloc[0] == pytest.approx(Y.mean())


def test_a_table_keeps_its_names_and_ends_with_the_response():
    cars = data("cars").rename(columns={"speed": "top speed"})
    assert "lm(formula = dist ~ `top speed`)" in repr(summary(pickle.loads(pickle.dumps(fitlm(cars)))))


def test_fitted_values_line_up_with_rows_that_are_missing():
    y = pd.Series(Y, index=np.arange(47) * 2).mask(np.arange(47) == 3)
    model = fitlm(X, y)
    assert model.NumObservations == 46
    assert model.Fitted.isna().equals(y.isna())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [((X,), "needs the response"), ((X.T, Y), "lengths differ"), ((X, X), "one vector"), ((X, Y, "cubic"), "linear")],
)
def test_bad_input_names_its_cause(arguments, words):
    with pytest.raises(RModelsError, match=words):
        fitlm(*arguments)
