"""Properties of the descriptions and tests, independent checks of their distributions, and bad input."""

import itertools
import math
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import special, stats

import rmodels as rm
from rmodels.distributions.studentized_range import StudentizedRange
from rmodels.hypothesis import rank_distributions

MTCARS, PLANTS = rm.data("mtcars"), rm.data("PlantGrowth")


@pytest.mark.parametrize(("means", "df"), [(3, 2), (4, 7), (15, 40), (100, 3), (100, 900), (1000, 5000)])
def test_studentized_range_agrees_with_adaptive_quadrature(means, df):
    q = np.linspace(0.5, 12, 200)
    distribution = StudentizedRange(means, df)
    expected = stats.studentized_range.sf(q[30::50], means, df)
    np.testing.assert_allclose(distribution.upper_tail(q[30::50]), expected, rtol=0, atol=3e-9)
    np.testing.assert_allclose(distribution.upper_tail(q)[30::50], expected, rtol=0, atol=3e-9)


@pytest.mark.parametrize("level", [0.1, 0.5, 0.95, 0.999])
@pytest.mark.parametrize("df", [2, 10, 500])
def test_the_range_of_two_is_students_t(level, df):
    expected = math.sqrt(2) * special.stdtrit(df, (1 + level) / 2)
    assert StudentizedRange(2, df).quantile(level) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(("m", "n"), [(1, 1), (3, 5), (49, 49), (49, 200), (60, 70)])
def test_rank_sum_chances(m, n):
    chances = rank_distributions.rank_sum(m, n)
    values = np.arange(m * n + 1)
    assert chances.sum() == pytest.approx(1, rel=1e-10)
    assert chances[0] == pytest.approx(1 / math.comb(m + n, m), rel=1e-12, abs=0)
    assert chances @ (values - m * n / 2) ** 2 == pytest.approx(m * n * (m + n + 1) / 12, rel=1e-10)


def test_spearman_tails_count_permutations():
    sums = np.array([((np.array(order) - np.arange(6)) ** 2).sum() for order in itertools.permutations(range(6))])
    assert rank_distributions.spearman_tails(6, 20) == pytest.approx(((sums <= 20).mean(), (sums >= 20).mean()))


def test_a_pooled_t_test_is_a_regression_and_a_tukey_interval():
    test = rm.t_test("mpg ~ am", data=MTCARS, var_equal=True)
    fit = rm.aov("mpg ~ factor(am)", data=MTCARS)
    assert test.statistic**2 == pytest.approx(rm.summary(fit)[0]["F value"].iloc[0])
    assert rm.TukeyHSD(fit)["factor(am)"].iloc[0, 1:].tolist() == pytest.approx([*-test.conf_int[::-1], test.p_value])


@pytest.mark.filterwarnings("ignore:Chi-squared")
def test_simulated_p_values_follow_the_seed_and_the_exact_chance():
    def simulated(counts):
        rm.set_seed(1)
        return rm.chisq_test(counts, simulate_p_value=True, B=20000).p_value

    assert simulated([8, 2]) == simulated([8, 2]) == pytest.approx(2 * 56 / 1024, abs=0.01)
    assert simulated(np.array([[3, 1], [1, 3]])) == pytest.approx(34 / 70, abs=0.015)


@pytest.mark.filterwarnings("ignore:Chi-squared")
@pytest.mark.parametrize(
    "make",
    [
        rm.summary,
        rm.cor,
        rm.scale,
        lambda d: rm.summary(d["mpg"]),
        lambda d: rm.table(d["cyl"], d["am"], d["vs"]),
        lambda d: rm.t_test(d["mpg"]),
        lambda d: rm.t_test(d["mpg"]).statistic,
        lambda d: rm.chisq_test(d["cyl"], d["am"]),
        lambda d: rm.aov("mpg ~ factor(cyl)", data=d),
        lambda d: rm.summary(rm.aov("mpg ~ factor(cyl)", data=d)),
        lambda d: rm.TukeyHSD(rm.aov("mpg ~ factor(cyl)", data=d)),
    ],
)
def test_results_are_frozen_and_pickle_and_take_polars(make):
    d = MTCARS.reset_index(drop=True)
    result = make(d)
    text = repr(result)
    d.iloc[:, :] = 0.0
    assert repr(result) == repr(pickle.loads(pickle.dumps(result))) == text
    d = pl.DataFrame(MTCARS.to_dict("list"))
    assert repr(make(d)) == text


def test_scale_and_cut_line_up_with_a_shuffled_index():
    d = MTCARS.sample(frac=1, random_state=1)
    d["z"], d["band"] = rm.scale(d["mpg"]), rm.cut(d["mpg"], [0, 20, 40])
    pd.testing.assert_series_equal(d["z"], (d["mpg"] - d["mpg"].mean()) / d["mpg"].std(), check_names=False)
    assert ((d["band"] == "(0,20]") == (d["mpg"] <= 20)).all()


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: rm.mean(PLANTS["group"]), "is a factor"),
        (lambda: rm.mean(1, 2, 3), "pass a list"),
        (lambda: rm.sd(MTCARS), "11 columns"),
        (lambda: rm.cor(PLANTS), "column 'group'"),
        (lambda: rm.quantile([1, 2], 95), "outside"),
        (lambda: rm.quantile([1, 2], type=10), "1 to 9"),
        (lambda: rm.table([1, 2], [1]), "same length"),
        (lambda: rm.table(*[range(1000)] * 4), "limit"),
        (lambda: rm.prop_table(rm.table([1], [2]), 0), "from 1 to 2"),
        (lambda: rm.summary(len), "no applicable method"),
        (lambda: rm.t_test([1, 2], [1, 2, 3], paired=True), "same length"),
        (lambda: rm.t_test("mpg ~ am", data=MTCARS, paired=True), "cannot use 'paired'"),
        (lambda: rm.t_test([1, 2], conf_level=95), "between 0 and 1"),
        (lambda: rm.t_test([1, 2], var_equals=True), "did you mean 'var_equal'"),
        (lambda: rm.wilcox_test(np.arange(500), np.arange(500) + 0.5, exact=True), "exact=False"),
        (lambda: rm.cor_test("mpg ~ wt", data=MTCARS), "~ x \\+ y"),
        (lambda: rm.kruskal_test([1, 2], [1, 1]), "same group"),
        (lambda: rm.aov("mpg ~ wt", data=MTCARS, subsets="am == 1"), "did you mean 'subset'"),
        (lambda: rm.TukeyHSD(rm.aov("weight ~ group", data=PLANTS), "groups"), "did you mean 'group'"),
    ],
)
def test_bad_input_names_its_cause(attempt, words):
    with pytest.raises(rm.RModelsError, match=words):
        attempt()
