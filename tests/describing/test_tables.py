"""Tables and their tests: agreement with mathematics, bad input, and limits. R's text is in the transcripts."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest

import rmodels as rm
from rmodels.errors import ArgumentError, DataError, FormulaError, LimitError

mtcars = rm.data("mtcars")
counts = rm.xtabs("~ cyl + am", mtcars)


@pytest.mark.parametrize(
    "table", [[[3, 1, 0], [1, 2, 4], [0, 2, 1]], [[2, 2, 2], [2, 2, 2]], [[4, 0, 1, 2], [0, 3, 3, 1]]]
)
def test_fisher_adds_up_the_tables_that_are_no_more_likely(table):
    def ways(cells):
        return math.factorial(cells.sum()) // math.prod(map(math.factorial, cells.flat))

    table, every = np.array(table), []
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    for free in itertools.product(range(columns.max() + 1), repeat=(len(rows) - 1) * (len(columns) - 1)):
        top = np.reshape(free, (len(rows) - 1, -1))
        top = np.column_stack([top, rows[:-1] - top.sum(axis=1)])
        if (cells := np.vstack([top, columns - top.sum(axis=0)])).min() >= 0:
            every.append(ways(cells))
    expected = sum(each for each in every if each <= ways(table)) / sum(every)
    assert rm.fisher_test(table).p_value == pytest.approx(expected)


def test_a_simulated_fisher_test_is_near_the_exact_one():
    rm.set_seed(1)
    table = [[3, 1, 0], [1, 2, 4], [0, 2, 1]]
    simulated = rm.fisher_test(table, simulate_p_value=True, B=20_000)
    assert simulated.p_value == pytest.approx(rm.fisher_test(table).p_value, abs=0.01)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov", "triangular", "biweight", "cosine", "optcosine"])
def test_a_kernel_has_unit_mass_and_the_bandwidth_as_its_deviation(kernel):
    found = rm.density([0], bw=2, kernel=kernel, n=4096, cut=6)
    step = found.x[1] - found.x[0]
    assert (found.y.sum() * step, found.y @ found.x**2 * step) == pytest.approx((1, 4), rel=1e-3)


def test_margins_take_arrays_and_the_tables_of_pandas():
    crossed = pd.crosstab(mtcars["cyl"], mtcars["am"])
    assert rm.addmargins(crossed).loc["Sum"].tolist() == [19, 13, 32]
    assert rm.margin_table(crossed, 2).tolist() == [19, 13]
    assert rm.prop_table(crossed, 2).loc[8, 0] == rm.prop_table(crossed.to_numpy(), 2)[2, 0] == 12 / 19
    assert rm.prop_table([[1, 3], [1, 1]], 1).tolist() == [[0.25, 0.75], [0.5, 0.5]]


def test_a_flat_table_is_a_data_frame():
    assert rm.ftable(rm.data("Titanic")).loc[("Crew", "Male", "Adult"), ("No",)] == 670


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: rm.xtabs("~ cyl * am", mtcars), FormulaError, "interactions are not allowed"),
        (lambda: rm.xtabs("Species ~ Petal.Width", rm.data("iris")), DataError, "left side"),
        (lambda: rm.margin_table(counts, 3), ArgumentError, "from 1 to 2"),
        (lambda: rm.addmargins(counts, "gear"), ArgumentError, "must name dimensions"),
        (lambda: rm.addmargins([1, 2]), DataError, "array or table"),
        (lambda: rm.addmargins(counts, FUN=3), ArgumentError, "must be a function"),
        (lambda: rm.ftable(counts, row_vars=1, col_vars=1), ArgumentError, "both"),
        (lambda: rm.ftable("~ cyl", mtcars), FormulaError, "both left and right"),
        (lambda: rm.fisher_test([[1, -1], [2, 3]]), DataError, "nonnegative"),
        (lambda: rm.fisher_test([1, 2, 3]), ArgumentError, "'y' must be given"),
        (lambda: rm.fisher_test(np.full((6, 6), 500)), LimitError, "simulate_p_value"),
        (lambda: rm.fisher_test(np.full((2, 2), 1e9)), LimitError, "chi-squared"),
        (lambda: rm.mcnemar_test(counts), DataError, "square"),
        (lambda: rm.mantelhaen_test(counts), DataError, "3 dimensions"),
        (lambda: rm.mantelhaen_test(np.zeros((2, 2, 2))), DataError, "each stratum"),
        (lambda: rm.binom_test(5, 3), DataError, "positive integer >= 'x'"),
        (lambda: rm.binom_test(2.5, 3), DataError, "integer"),
        (lambda: rm.prop_test([5, 1], [3, 4]), DataError, "greater than"),
        (lambda: rm.prop_test(1, 4, p=1), ArgumentError, r"in \(0,1\)"),
        (lambda: rm.ks_test([1, 2], "normal"), ArgumentError, "pnorm"),
        (lambda: rm.ks_test([1, 2]), ArgumentError, "'y' is missing"),
        (lambda: rm.ks_test(np.arange(2e4), np.arange(2e4), exact=True), LimitError, "exact=False"),
        (lambda: rm.density([1, None, 3]), DataError, "na_rm"),
        (lambda: rm.density([1]), DataError, "at least 2 points"),
        (lambda: rm.density([1, 2], bw=0), ArgumentError, "not positive"),
        (lambda: rm.density([1, 2], n=10**9), LimitError, "places"),
        (lambda: rm.ecdf([np.nan]), DataError, "non-missing"),
        (lambda: rm.acf([1, None, 3], plot=False), DataError, "missing values"),
        (lambda: rm.acf(mtcars, plot=False), DataError, "one series"),
        (lambda: rm.Box_test([1, 2, 4], lag=3), ArgumentError, "length of the series"),
        (lambda: rm.weighted_mean([1, 2], [1]), DataError, "same length"),
        (lambda: rm.cov2cor([1, 2]), DataError, "square"),
    ],
)
def test_bad_input_names_its_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()
