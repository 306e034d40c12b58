"""Each deletion statistic equals what refitting without the row gives."""

import pickle

import numpy as np
import pytest

import rmodels as r

FORMULA = "mpg ~ wt + hp + factor(am)"


@pytest.fixture
def cars():
    table = r.data("mtcars")
    return table.assign(w=table["qsec"] / 10)


def test_measures_match_refits(cars):
    fit = r.lm(FORMULA, data=cars, weights="w")
    for row in ("Valiant", "Maserati Bora"):
        without = r.lm(FORMULA, data=cars.drop(row), weights="w")
        change = (r.coef(fit) - r.coef(without)).to_numpy()
        assert np.allclose(r.dfbeta(fit).loc[row], change)
        assert r.lm_influence(fit).sigma[row] == pytest.approx(r.sigma(without))
        assert r.cooks_distance(fit)[row] == pytest.approx(change @ np.linalg.solve(r.vcov(fit), change) / 4)
        assert r.covratio(fit)[row] == pytest.approx(np.linalg.det(r.vcov(without)) / np.linalg.det(r.vcov(fit)))


def test_studentized_residual_is_the_t_value_of_a_dummy_for_its_row(cars):
    marked = r.lm(FORMULA + " + mark", data=cars.assign(mark=np.arange(32) == 5), weights="w")
    expected = r.coef(r.summary(marked)).iloc[-1, 2]
    assert r.rstudent(r.lm(FORMULA, data=cars, weights="w")).iloc[5] == pytest.approx(expected)


@pytest.mark.parametrize("measure", [r.hatvalues, r.rstudent, r.studres, r.cooks_distance, r.dfbetas, r.vcovHC])
def test_zero_weights_and_aliased_columns_change_nothing(cars, measure):
    plain = measure(r.lm(FORMULA, data=cars.iloc[3:]))
    awkward = measure(r.lm(FORMULA + " + I(2 * wt)", data=cars, weights=np.arange(32) >= 3))
    assert awkward.index.equals(plain.index)
    assert np.allclose(awkward, plain)


def test_excluded_rows_keep_their_place_beside_zero_weights(cars):
    cars.loc["Valiant", "hp"] = np.nan
    found = r.rstudent(r.lm(FORMULA, data=cars, weights=np.arange(32) >= 3, na_action="na.exclude"))
    assert found.index.equals(cars.index[3:])
    assert found.index[found.isna()].tolist() == ["Valiant"]


def test_a_gaussian_glm_has_the_measures_of_the_lm(cars):
    linear, generalized = (fitter(FORMULA, data=cars, weights="w") for fitter in (r.lm, r.glm))
    assert np.allclose(r.influence_measures(linear).infmat, r.influence_measures(generalized).infmat)


def test_leverages_of_many_rows_sum_to_the_rank():
    x, z, y = np.random.default_rng(1).normal(size=(3, 100_000))
    assert r.hatvalues(r.lm("y ~ x * z", data={"x": x, "z": z, "y": y})).sum() == pytest.approx(4)


def test_a_saturated_fit_has_no_scaled_residuals(cars):
    fit = r.lm("mpg ~ wt", data=cars.iloc[1:3])
    assert r.hatvalues(fit).tolist() == [1, 1]
    assert r.rstudent(fit).isna().all()
    for refusing in (r.outlierTest, r.influence_measures, r.Anova, r.dwtest):
        with pytest.raises(r.FitError):
            refusing(fit)


@pytest.mark.parametrize("test", [r.influence_measures, r.outlierTest, r.ncvTest, r.bptest, r.coeftest, r.Anova])
def test_results_pickle(cars, test):
    result = test(r.lm(FORMULA, data=cars))
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
