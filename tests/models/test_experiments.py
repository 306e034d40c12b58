"""Designed experiments: what holds by mathematics, the plots, and bad input."""

import numpy as np
import pandas as pd
import pytest

import rmodels as rm
from rmodels import base

NPK, TEETH, CARS = rm.data("npk"), rm.data("ToothGrowth"), rm.data("mtcars")
PEAS = rm.aov("yield ~ block + N", data=NPK)


def test_many_subjects_give_the_paired_t_test():
    before, after = np.random.default_rng(1).normal(size=(2, 30_000))
    d = pd.DataFrame({"y": np.append(before, after), "id": np.tile(range(30_000), 2), "t": np.repeat([0, 1], 30_000)})
    table = rm.aov("y ~ factor(t) + Error(factor(id) / factor(t))", data=d).summary()[1].table
    assert table["F value"].iloc[0] == pytest.approx(rm.t_test(before, after, paired=True).statistic ** 2)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_a_covariates_unit_does_not_change_the_strata(unit):
    tables = [rm.aov(f"mpg ~ I(wt * {each}) + Error(factor(cyl))", data=CARS).summary() for each in (1, unit)]
    np.testing.assert_allclose(tables[0][0].table, tables[1][0].table)


def test_the_range_of_two_means_is_a_t_statistic():
    assert rm.ptukey(3, 2, 2) == pytest.approx(2 * rm.pt(3 / 2**0.5, 2) - 1)


def test_results_give_r_values_through_base():
    found = base.summary(base.aov("yield ~ N + Error(block)", data=base.data("npk")))
    assert base.at(base.at(found["Error: Within"])[[1]]["Df"])[2].item() == 17


def test_interaction_plot_joins_the_cell_means():
    ax = rm.interaction_plot(TEETH["dose"], TEETH["supp"], TEETH["len"])
    means = TEETH.groupby(["supp", "dose"], observed=True)["len"].mean()
    np.testing.assert_allclose([line.get_ydata() for line in ax.lines[:2]], means.unstack())
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["VC", "OJ"]


def test_termplot_draws_a_transformed_term_against_its_variable_on_the_fitted_rows():
    air = rm.data("airquality")
    fit = rm.lm("Ozone ~ log(Wind)", data=air, subset="Month > 5")
    (ax,) = rm.termplot(fit)
    wind, share = ax.lines[0].get_data()
    np.testing.assert_array_equal(wind, np.unique(air["Wind"][air["Ozone"].notna() & (air["Month"] > 5)]))
    np.testing.assert_allclose(np.diff(share) / np.diff(np.log(wind)), fit.coefficients.iloc[1])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: rm.aov("yield ~ N + Error(block) + Error(P)", data=NPK), "2 Error terms"),
        (lambda: rm.aov("yield ~ N * Error(block)", data=NPK), "cannot be part of the interaction"),
        (lambda: rm.aov("mpg ~ wt + Error(cyl)", data=CARS, weights="hp"), "weights and offsets"),
        (lambda: rm.aov("cbind(mpg, hp) ~ wt + Error(cyl)", data=CARS), "one response"),
        (lambda: rm.manova("mpg ~ wt", data=CARS), "need multiple responses"),
        (lambda: PEAS.summary(split={"blok": {"a": 1}}), "unknown name.*block"),
        (lambda: PEAS.summary(split={"block": {"a": 0}}), "from 1 to 5"),
        (lambda: rm.model_tables(PEAS, cterms="P"), "'cterms'"),
        (lambda: rm.model_tables(rm.aov("yield ~ N + Error(block)", data=NPK[1:])), "several strata"),
        (lambda: rm.pairwise_t_test([1, 2, 3], [1, 2]), "same length"),
        (lambda: rm.pairwise_t_test([1, 2], [1, 2], pool_sd=True, paired=True), "incompatible"),
        (lambda: rm.bartlett_test("mpg ~ carb", data=CARS), "at least 2 observations"),
        (lambda: rm.var_test([1], [1, 2]), "not enough 'x'"),
        (lambda: rm.friedman_test("yield ~ N | block", data=NPK), "unreplicated complete block"),
        (lambda: rm.friedman_test("yield ~ N", data=NPK), "group \\| block"),
        (lambda: rm.power_t_test(delta=1), "exactly one"),
        (lambda: rm.power_t_test(delta=-1, power=0.8, alternative="one.sided"), "no value of 'n'"),
        (lambda: rm.contr_poly(3, scores=[1, 1, 2]), "different numbers"),
        (lambda: rm.interaction_plot([1, 2], [1], [1, 2]), "same length"),
    ],
)
def test_bad_input_names_its_cause(call, words):
    with pytest.raises(rm.RModelsError, match=words):
        call()
