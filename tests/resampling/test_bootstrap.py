"""What transcripts cannot show: pandas' labels, bad input, and the shortcut for linear models."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rmodels as rm

pytestmark = pytest.mark.filterwarnings("ignore::rmodels.RModelsWarning")
CARS = rm.data("mtcars")
X = CARS["mpg"].to_numpy()


def average(x, i):
    return np.mean(x[i])


def seeded(function, *args, **options):
    rm.set_seed(1)
    return function(*args, **options)


@pytest.mark.parametrize("data", [list(X), CARS["mpg"], pd.Series(X, range(31, -1, -1)), pd.Series(X, range(5, 37))])
def test_positions_are_never_taken_for_labels(data):
    np.testing.assert_allclose(seeded(rm.boot, data, average, 9).t, seeded(rm.boot, X, average, 9).t)


def test_a_statistic_that_edits_its_data_spoils_nothing():
    def shuffled(d, i):
        d["mpg"] = d["mpg"].to_numpy()[i]
        return d["mpg"].mean()

    d = CARS.copy()
    np.testing.assert_allclose(seeded(rm.boot, d, shuffled, 9).t, seeded(rm.boot, X, average, 9).t)
    assert d.equals(CARS)


def test_text_strata_are_resampled_within_themselves():
    groups = np.resize(["b", "a", "c"], 32)
    found = rm.boot(groups, lambda x, i: [(x[i] == x).all(), len(set(i))], 20, strata=groups).t
    assert found[:, 0].all() and found[:, 1].max() < 32


@pytest.mark.parametrize("method", ["case", "residual"])
@pytest.mark.parametrize("formula", ["mpg ~ wt * hp + offset(qsec)", "mpg ~ factor(gear) * wt"])
def test_the_shortcut_for_lm_agrees_with_refitting(formula, method):
    fit = rm.lm(formula, CARS, weights="carb")
    slow = seeded(rm.Boot, fit, lambda each: rm.coef(each), R=60, method=method)
    np.testing.assert_allclose(seeded(rm.Boot, fit, R=60, method=method).t, slow.t, rtol=1e-7)


def test_results_pickle():
    result = seeded(rm.boot, X, average, 99)
    for each in (result, rm.boot_ci(result), rm.summary(result), rm.confint(result)):
        assert repr(pickle.loads(pickle.dumps(each))) == repr(each)


def test_the_plot_has_a_break_at_the_original_value():
    result = seeded(rm.boot, X, average, 99)
    bars, dots = rm.plot(result)
    assert bars.lines[0].get_xdata()[0] == X.mean() and dots.get_ylabel() == "t*"
    rm.graphics_off()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: rm.boot([], average, 9), "no data"),
        (lambda: rm.boot(X, "mean", 9), "must be a function"),
        (lambda: rm.boot(X, average, 0), "'R' must be a whole number"),
        (lambda: rm.boot(X, average, 10**9), "resampled rows"),
        (lambda: rm.boot(X, average, 9, strata=[1, 2]), "each of the 32 rows"),
        (lambda: rm.boot(X, average, 9, weights=X), "importance"),
        (lambda: rm.boot(X, np.mean, 9, sim="parametric"), "needs 'ran_gen'"),
        (lambda: rm.boot(X, lambda x, i: None, 9), "one or more numbers"),
        (lambda: rm.boot(X, lambda x, i: np.unique(i), 9), "32 values on the data"),
        (lambda: rm.boot_ci(X), "result of boot"),
        (lambda: rm.boot_ci(rm.boot(X, average, 9), conf=95), "between 0 and 1"),
        (lambda: rm.boot_ci(rm.boot(X, average, 9), index=0), "numbers from 1"),
        (lambda: rm.boot_ci(rm.boot(X, average, 9), level=0.9), "unused argument 'level'"),
        (lambda: rm.Boot(rm.lm("Ozone ~ Wind", rm.data("airquality"))), "missing values"),
        (lambda: rm.Boot(rm.lm("mpg ~ wt", CARS, subset="am == 1")), "subset"),
        (lambda: rm.Boot(rm.glm("am ~ wt", "binomial", CARS), method="residual"), "residual bootstrap"),
        (lambda: rm.Boot(rm.lm("mpg ~ factor(carb)", CARS), method="residual"), "leverage"),
        (lambda: rm.simulate(rm.glm("carb ~ wt", "quasipoisson", CARS)), "not implemented"),
        (lambda: rm.mvrnorm(2, [0, 0], [[1, 2], [2, 1]]), "not positive definite"),
        (lambda: rm.mvrnorm(2, [0, 0, 0], np.eye(2)), "incompatible"),
        (lambda: rm.rmultinom(1, 5, [1, -1]), "negative probability"),
        (lambda: rm.rnbinom(1, 5, 0.5, 3), "both specified"),
        (lambda: rm.rhyper(1, 3e9, 5, 3), "fewer than"),
        (lambda: rm.sample_int(-1), "invalid first argument"),
    ],
)
def test_bad_input_names_its_cause(mistake, message):
    with pytest.raises(rm.RModelsError, match=message):
        mistake()
