"""Properties of kernel regression, and its answers to bad input."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from rmodels import RModelsError, RModelsWarning, data, fitted, lm, predict, residuals
from rmodels.models.kernel import gradients, npreg, npregbw, npseed, npsigtest, se, smoother


def simulated(count, seed=1):
    rng = np.random.default_rng(seed)
    x = rng.standard_t(4, count)
    return pd.DataFrame({"x": x, "z": rng.normal(size=count), "y": np.sin(2 * x) + rng.normal(size=count)})


def test_local_constant_is_the_weighted_mean():
    d = simulated(50)
    weights = np.exp(-0.5 * (np.subtract.outer(d.x.to_numpy(), d.x.to_numpy()) / 0.3) ** 2)
    assert np.allclose(fitted(npreg("y ~ x", data=d, bws=0.3)), weights @ d.y / weights.sum(1), rtol=1e-12, atol=0)


def test_local_linear_with_huge_bandwidths_is_least_squares():
    d = simulated(60)
    fit, line = npreg("y ~ x + z", data=d, regtype="ll", bws=[1e8, 1e8]), lm("y ~ x + z", data=d)
    assert np.allclose(fitted(fit), fitted(line))
    assert np.allclose(gradients(fit), line.coefficients.to_numpy()[1:])


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov"])
def test_local_constant_gradient_is_the_derivative_of_the_fit(kernel):
    d = simulated(80)
    fit = npreg("y ~ x + z", data=d, bws=[0.9, 0.8], ckertype=kernel)
    above, below = (predict(fit, d.assign(z=d.z + step)) for step in (1e-6, -1e-6))
    assert np.allclose(gradients(fit)[:, 1], (above - below) / 2e-6, atol=1e-6)


@pytest.mark.parametrize("regtype", ["lc", "ll"])
def test_cross_validation_is_the_error_of_refits_without_each_row(regtype):
    d = simulated(20).clip(-2, 2)
    bw = npregbw("y ~ x", data=d, regtype=regtype)
    left_out = [predict(npreg(bw, data=d.drop(row)), d.loc[[row]]).iloc[0] for row in d.index]
    assert bw.fval == pytest.approx(np.mean((d.y - left_out) ** 2))


@pytest.mark.parametrize("regtype", ["lc", "ll"])
@pytest.mark.parametrize("width", [0.02, 0.3, 1e4])
@pytest.mark.parametrize("decimals", [0, 12])
@pytest.mark.filterwarnings("ignore:too few neighbours")
def test_condensed_sums_equal_sums_over_all_pairs(regtype, width, decimals, monkeypatch):
    d = simulated(900).round({"x": decimals}).assign(x=lambda each: each.x + 1e6)

    def results():
        fit = npreg("y ~ x", data=d, regtype=regtype, bws=width)
        bws = fit.bws
        with np.errstate(all="ignore"):
            criteria = [bws.smoother.criterion(name, bws.widths, bws.response) for name in ("cv.ls", "cv.aic")]
        return np.concatenate((fitted(fit), se(fit), gradients(fit)[:, 0], criteria))

    condensed = results()
    monkeypatch.setattr(smoother, "_FEWEST_TO_CONDENSE", 10**9)
    assert np.allclose(condensed, results(), rtol=1e-8, atol=1e-7)


def test_memory_is_linear_in_the_rows():
    d = simulated(4000)
    npreg("y ~ x + z", data=d[:20], bws=[1, 1])
    tracemalloc.start()
    se(npreg("y ~ x + z", data=d, bws=[1, 1]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * 8 * len(d)


def test_results_keep_the_index_and_are_frozen():
    d = data("airquality").sample(frac=1, random_state=1)
    fit = npreg("Ozone ~ Wind", data=d, bws=2)
    before, complete = repr(fit.summary()), d.Ozone.dropna()
    assert np.allclose((fitted(fit) + residuals(fit))[complete.index], complete)
    d["Wind"] = 0.0
    fit.bw[0] = gradients(fit)[0, 0] = 99
    assert repr(pickle.loads(pickle.dumps(fit)).summary()) == before
    assert gradients(fit)[0, 0] != 99


def test_the_same_seed_gives_the_same_restarts():
    histories = []
    for seed in (7, 7, 8):
        npseed(seed)
        histories.append(npregbw("mpg ~ wt + hp", data=data("mtcars")).history)
    assert histories[0] == histories[1] != histories[2]


def test_points_that_are_missing_or_out_of_reach_get_na():
    fit = npreg("dist ~ speed", data=data("cars"), bws=2, ckertype="uniform")
    with pytest.warns(RModelsWarning, match="any weight at 1 point"):
        predicted = predict(fit, {"speed": [10, None, 100]})
    assert predicted.isna().tolist() == [False, True, True]


def test_significance_finds_the_predictor_that_matters():
    d = simulated(200).assign(y=lambda each: each.y + each.x)
    p_values = npsigtest("y ~ x + z", data=d, bws=[0.5, 0.8], boot_num=99).P
    assert p_values[0] < 0.02 < 0.1 < p_values[1]


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("mpg ~ wt * hp", {}, "joined by '\\+'"),
        ("mpg ~ 1", {}, "joined by '\\+'"),
        ("mpg ~ poly(wt, 2)", {}, "several columns"),
        ("mpg ~ I(0 * wt)", {}, "one value"),
        ("I(0 * mpg) ~ wt", {}, "constant response"),
        ("mpg ~ log(am)", {}, "log\\(am\\)"),
        ("factor(am) ~ wt", {}, "a factor"),
        ("mpg ~ wt", {"bws": [1, 2]}, "length of bandwidth"),
        ("mpg ~ wt", {"bws": -1}, "positive"),
        ("mpg ~ wt", {"bws": "wide"}, "must be numbers"),
        ("mpg ~ factor(am)", {"bws": 0.7}, "from 0 to 0.5"),
        ("mpg ~ wt", {"regtype": "quadratic"}, "‘lc’, ‘ll’"),
        ("mpg ~ wt", {"regtipe": "ll"}, "did you mean 'regtype'"),
        ("mpg ~ wt", {"bwtype": "adaptive_nn"}, "fixed"),
        ("mpg ~ wt", {"nmulti": 1.5}, "whole number"),
        (None, {}, "give a formula"),
    ],
)
def test_bad_input_names_its_cause(formula, options, words):
    with pytest.raises(RModelsError, match=words):
        npreg(formula, data=data("mtcars"), **options)


def test_a_search_that_does_not_converge_says_so():
    with pytest.warns(RModelsWarning, match="wt, hp did not converge"):
        npregbw("mpg ~ wt + hp", data=data("mtcars"), itmax=1, bws=[0.01, 1], nmulti=1, remin=False)


def test_one_number_is_one_new_point():
    fit = npreg("dist ~ speed", data=data("cars"), bws=3)
    assert predict(fit, 10).tolist() == predict(fit, {"speed": [10]}).tolist()


def test_a_search_on_a_flat_criterion_ends_where_np_does():
    found = npregbw("mpg ~ am", data=data("mtcars"), ckertype="uniform")
    assert repr(found.bw) == "[1] 0.8955849"  # from np 0.60-20
