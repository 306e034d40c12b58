"""Forms of input, labels of results, and refusals."""

import pickle

import numpy as np
import pytest
from scipy import sparse

import rmodels
from rmodels import RModelsError, coef, cv_glmnet, glmnet, lm_ridge, model_matrix, predict, summary

CARS, AIR = rmodels.data("mtcars"), rmodels.data("airquality")
X, Y = CARS[["wt", "hp", "qsec"]], CARS["mpg"]


def test_a_formula_fits_its_design_matrix():
    text = "mpg ~ factor(cyl) + poly(wt, 2) + offset(qsec / 10)"
    design = model_matrix(text, data=CARS).iloc[:, 1:]
    by_formula, by_matrix = glmnet(text, CARS), glmnet(design, Y, offset=CARS["qsec"] / 10)
    expected = predict(by_matrix, design[:3], s=0.1, newoffset=CARS["qsec"][:3] / 10).to_numpy()
    assert predict(by_formula, CARS[:3], s=0.1).to_numpy() == pytest.approx(expected)
    assert predict(by_formula, s=0.1).index.equals(CARS.index)
    assert "data = CARS" in repr(by_formula)


def test_a_formula_may_drop_the_intercept():
    assert not glmnet("mpg ~ wt + hp - 1", data=CARS).a0.any()
    assert glmnet("mpg ~ wt + hp - 1", data=CARS, intercept=True).a0.all()


def test_rows_are_dropped_only_on_request():
    fit = cv_glmnet("Ozone ~ .", data=AIR, na_action="na.omit", foldid=np.arange(len(AIR)) % 5)
    assert fit.glmnet_fit.nobs == len(AIR.dropna())


def test_new_columns_are_matched_by_name():
    fit = glmnet(X, Y)
    assert predict(fit, X[["qsec", "wt", "hp"]]).to_numpy() == pytest.approx(predict(fit, X).to_numpy())


def test_a_missing_predictor_gives_a_missing_class():
    fit = glmnet(X, CARS["am"], "binomial")
    classes = predict(fit, X[:2].assign(wt=[np.nan, 1.0]), s=0.05, type="class").iloc[:, 0]
    assert classes.isna().tolist() == [True, False]


@pytest.mark.parametrize("fitter", [glmnet, cv_glmnet])
def test_results_are_frozen_and_can_be_pickled(fitter):
    x, y = X.to_numpy(copy=True), Y.to_numpy(copy=True)
    fit = fitter(x, y, type_gaussian="naive")
    assert (x == X.to_numpy()).all()
    before = repr(summary(fit)) + repr(coef(fit))
    table = coef(fit)
    x[:], y[:], fit.lambda_[:], table.iloc[:] = 0, 0, 0, 0
    fit = pickle.loads(pickle.dumps(fit))
    assert repr(summary(fit)) + repr(coef(fit)) == before


def test_the_first_to_enter_is_the_most_correlated():
    entry = summary(glmnet("mpg ~ .", data=CARS)).entry
    assert entry.index[0] == CARS.corr()["mpg"].drop("mpg").abs().idxmax()
    assert entry["Step"].is_monotonic_increasing


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("x has missing values: see Solar.R in rows 5", lambda: glmnet(AIR[["Solar.R", "Wind"]], AIR["Temp"])),
        ("x has missing values: see Solar.R", lambda: cv_glmnet(AIR[["Solar.R", "Wind"]], AIR["Temp"])),
        ("x has missing values: see V1", lambda: glmnet(sparse.csr_array(AIR.to_numpy()), AIR["Temp"], "poisson")),
        ("x has infinite values: see hp", lambda: glmnet(X.assign(hp=np.inf), Y)),
        ("y has missing values: see rows 5", lambda: glmnet(AIR[["Temp", "Wind"]], AIR["Ozone"])),
        ("Ozone is missing", lambda: glmnet("Ozone ~ .", data=AIR)),
        ("2 or more columns", lambda: glmnet(X["wt"], Y)),
        ("2 or more columns", lambda: glmnet("mpg ~ wt", data=CARS)),
        ("column 'name' holds text", lambda: glmnet(X.assign(name=CARS.index), Y)),
        ("in another order", lambda: glmnet(X, Y.sort_values())),
        ("y is constant", lambda: glmnet(X, np.full(32, 0.1))),
        ("y is constant", lambda: glmnet(X, np.full(32, 0.1), type_gaussian="naive")),
        ("y is constant", lambda: glmnet(X, np.full(32, 3), "poisson")),
        ("y is constant", lambda: glmnet(X, np.ones(32), "binomial")),
        ("class '6' has 1", lambda: glmnet(X, CARS["carb"], "multinomial")),
        ("25 classes in 32 rows", lambda: glmnet(X, Y, "multinomial")),
        (
            "once fold 1 is left out",
            lambda: cv_glmnet(X, np.arange(32) < 8, family="binomial", foldid=np.arange(32) // 8),
        ),
        ("y must be numeric", lambda: glmnet(X, CARS.index)),
        ("negative weights", lambda: glmnet(X, Y, weights=Y - 20)),
        ("did you mean 'alpha'", lambda: cv_glmnet(X, Y, alpa=0)),
        ("did you mean 'thresh'", lambda: glmnet(X, Y, control={"tresh": 1})),
        ("past the limit", lambda: glmnet(X, Y, nlambda=1e9)),
        ("a number for each of the 32 rows", lambda: cv_glmnet(X, Y, foldid=[1, 2, 3])),
        ("needs the result of cv_glmnet", lambda: coef(glmnet(X, Y), s="lambda.min")),
        ("supply original argument", lambda: coef(glmnet(X, Y), s=1, exact=True)),
        ("collinear", lambda: lm_ridge("mpg ~ wt + I(2 * wt)", data=CARS)),
        ("constant predictor", lambda: lm_ridge("mpg ~ wt + I(0 * wt + 3)", data=CARS, lambda_=1)),
    ],
)
def test_bad_input_is_refused_with_its_cause(words, call):
    with pytest.raises(RModelsError, match=words):
        call()
