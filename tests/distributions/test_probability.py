"""Identities of the distributions, and the manners of the stream."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import rmodels
from rmodels import RModelsError, RModelsWarning, lm, pnorm, qnorm, rgamma, rnorm, runif, sample, set_seed
from rmodels.distributions import stream
from rmodels.distributions.stream import Stream

CONTINUOUS = [
    ("norm", (1, 2)), ("logis", (1, 2)), ("unif", (-1, 3)), ("exp", (2,)), ("gamma", (2.5, 3)), ("beta", (2, 5)),
    ("t", (4.5,)), ("f", (3, 9)), ("chisq", (3,)), ("t", (6, 1.5)), ("f", (3, 9, 2)), ("chisq", (3, 2)),
    ("beta", (2, 5, 3)),
]  # fmt: skip
DISCRETE = [("binom", (30, 0.3)), ("binom", (400, 0.6)), ("pois", (4.5,)), ("pois", (120,))]
CHANCES = np.array([1e-4, 0.1, 0.5, 0.975])


def functions(name):
    return [getattr(rmodels, kind + name) for kind in "dpqr"]


@pytest.mark.parametrize(("name", "parameters"), CONTINUOUS)
def test_quantiles_invert_tails_whose_slope_is_the_density(name, parameters):
    d, p, q, _ = functions(name)
    x = np.asarray(q(CHANCES, *parameters))
    assert np.allclose(p(x, *parameters), CHANCES, rtol=1e-7, atol=0)
    assert np.allclose(q(np.log1p(-CHANCES), *parameters, lower_tail=False, log_p=True), x)
    assert np.allclose((p(x + 1e-7, *parameters) - p(x - 1e-7, *parameters)) / 2e-7, d(x, *parameters), rtol=1e-4)


@pytest.mark.parametrize(("name", "parameters"), DISCRETE)
def test_tails_of_counts_are_sums_and_quantiles_undo_them(name, parameters):
    d, p, q, _ = functions(name)
    counts = np.arange(q(0.9999, *parameters))
    assert np.allclose(np.cumsum(d(counts, *parameters)), p(counts, *parameters), rtol=1e-10, atol=0)
    assert (q(p(counts, *parameters), *parameters) == counts).all()


@pytest.mark.parametrize(("name", "parameters"), CONTINUOUS + DISCRETE)
def test_draws_follow_their_distribution(name, parameters):
    _, p, q, r = functions(name)
    set_seed(1)
    draws, cuts = r(40_000, *parameters), q(CHANCES, *parameters)
    assert np.allclose((draws[:, None] <= cuts).mean(axis=0), p(cuts, *parameters), atol=0.01)


def test_logs_of_tails_too_small_for_a_double():
    assert rmodels.pchisq(5000, 2, lower_tail=False, log_p=True) == pytest.approx(-2500)
    assert rmodels.qchisq(-2500, 2, lower_tail=False, log_p=True) == pytest.approx(5000)
    assert rmodels.pbinom(0, 5000, 0.5, log_p=True) == pytest.approx(5000 * np.log(0.5))


def test_results_keep_labels_and_single_numbers_are_floats():
    assert pnorm(pd.Series([0.0, 1], index=["a", "b"]))["a"] == 0.5
    assert pnorm(pd.DataFrame({"u": [0.0, 1], "v": [2, 0]})).loc[1, "v"] == 0.5
    assert type(pnorm(0)) is float


def test_impossible_arguments_warn_and_missing_ones_do_not():
    assert np.isnan(qnorm([None, 0.5])[0])
    with pytest.warns(RModelsWarning, match="NaNs produced"):
        assert np.isnan(qnorm(2))


def test_draws_in_pieces_are_the_draws_at_once():
    set_seed(5)
    pieces = np.concatenate([rgamma(count, 2) for count in (1, 30_000, 7, 0, 500)])
    set_seed(5)
    assert (pieces == rgamma(len(pieces), 2)).all()


def test_other_generators_are_left_alone():
    state = np.random.get_state()[1].copy()
    set_seed(3)
    private = Stream(3).uniform(4)
    assert (runif(4) == private).all()
    assert (np.random.get_state()[1] == state).all()


def test_threads_share_the_stream_without_repeats():
    set_seed(2)
    with ThreadPoolExecutor(4) as pool:
        drawn = np.concatenate(list(pool.map(rnorm, [5000] * 8)))
    assert (np.sort(drawn) == np.sort(Stream(2).normal(40_000))).all()


def test_a_sample_of_numbers_is_read_as_row_numbers():
    cars, rows = rmodels.data("cars"), sample(50, 20)
    assert lm("dist ~ speed", data=cars, subset=rows).residuals.index.equals(cars.index[rows - 1])


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("larger than the population", lambda: sample(3, 4)),
        ("incorrect number of probabilities", lambda: sample(3, prob=[1, 2])),
        ("too few positive probabilities", lambda: sample(3, prob=[1, 0, 1])),
        ("cannot sample from a DataFrame", lambda: sample(rmodels.data("cars"))),
        ("'n' must be a number from 0 up", lambda: rnorm(-1)),
        ("past the limit", lambda: rnorm(1e12)),
        ("past the limit", lambda: sample(1e12)),
        ("not a valid integer", lambda: set_seed(2**40)),
        ("non-numeric argument", lambda: pnorm("a")),
        ("not both", lambda: rmodels.dgamma(1, 1, rate=2, scale=3)),
    ],
)
def test_bad_input_is_refused_with_its_cause(words, call):
    with pytest.raises(RModelsError, match=words):
        call()


@pytest.mark.parametrize(
    "draw",
    [
        lambda: rmodels.sample(70_000, 300),
        lambda: rmodels.rexp(300),
        lambda: rmodels.rgamma(300, [0.3, 2, 50]),
        lambda: rmodels.rbeta(300, [0.5, 3], [0.7, 2, 9]),
        lambda: rmodels.rpois(300, [0.2, 9, 400]),
        lambda: rmodels.rbinom(300, [1, 20, 900], 0.4),
        lambda: rmodels.rt(300, [3, 0.003]),
        lambda: rmodels.rbeta(300, 1e-5, 0.5),
        lambda: rmodels.rmultinom(30, 50, [1, 2, 3]),
    ],
)
def test_draws_are_the_same_before_and_after_their_loop_is_compiled(draw, monkeypatch):
    found = []
    for steps in (10**18, 0):
        monkeypatch.setattr(stream, "_FEW", steps)
        rmodels.set_seed(5)
        found.append([*np.ravel(draw()), *rmodels.runif(1)])
    assert found[0] == pytest.approx(found[1], rel=1e-14)
