import numpy as np
import pytest
from scipy import sparse

from rmodels import RModelsError, coef, data, glmnet, update


def test_a_formula_and_its_subset_are_kept():
    cars = data("mtcars")
    changed = update(glmnet("mpg ~ .", cars, subset="cyl > 4"), ". ~ . - wt", alpha=0.5)
    direct = glmnet("mpg ~ .", cars[cars["cyl"] > 4].drop(columns="wt"), alpha=0.5)
    np.testing.assert_allclose(coef(changed, 0.5), coef(direct, 0.5))


def test_new_data_replace_the_old():
    cars = data("mtcars")
    changed = update(glmnet("mpg ~ wt + hp", cars), data=cars.head(20))
    np.testing.assert_array_equal(coef(changed), coef(glmnet("mpg ~ wt + hp", cars.head(20))))


@pytest.mark.parametrize("make", [np.array, sparse.csc_array])
def test_later_edits_do_not_reach_the_kept_matrix(make):
    values = np.random.default_rng(0).normal(size=(30, 4))
    x, y = make(values), values.sum(axis=1)
    fit = glmnet(x, y)
    x *= 2
    y *= 3
    np.testing.assert_array_equal(coef(update(fit)), coef(fit))


def test_a_large_matrix_must_be_given_again():
    x = np.random.default_rng(0).normal(size=(260_000, 2))
    fit = glmnet(x, x[:, 0])
    with pytest.raises(RModelsError, match="give update"):
        update(fit, alpha=0)
    assert update(fit, x=x, y=x[:, 1], nlambda=3).dim.tolist() == [2, 3]


def test_control_must_be_a_dict():
    with pytest.raises(RModelsError, match="must be a dict"):
        glmnet("mpg ~ .", data("mtcars"), control=1e-9)
