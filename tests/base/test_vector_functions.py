"""The base functions on vectors and text: their refusals, their files, and their use in formulas."""

import numpy as np
import pytest

import rmodels
from rmodels import base as r
from rmodels.errors import FormulaError, LimitError, RModelsError


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.seq(1, 5, by=-1), "wrong sign in 'by' argument"),
        (lambda: r.seq(1, 2, 3, 4), "too many arguments"),
        (lambda: r.rep(r.c(1, 2), times=r.c(1, 2, 3)), "invalid 'times' argument"),
        (lambda: r.numeric(-1), "invalid 'length' argument"),
        (lambda: r.order(r.c(1, 2), r.c(1, 2, 3)), "argument lengths differ"),
        (lambda: r.which(1), "argument to 'which' is not logical"),
        (lambda: r.sum("a"), "invalid 'type' (character) of argument"),
        (lambda: r.max(r.factor("a")), "‘max’ not meaningful for factors"),
        (lambda: r.round("a"), "non-numeric argument to mathematical function"),
        (lambda: r.sprintf("%d", 1.5), "invalid format '%d'; use format %f, %e, %g or %a for numeric objects"),
        (lambda: r.sprintf("%s %s", 1), "too few arguments"),
        (lambda: r.grepl("(", "a"), "invalid regular expression '('"),
        (lambda: r.factor("a", levels=r.c("a", "a")), "factor level [2] is duplicated"),
        (lambda: r.combn(3, 4), "n < m"),
        (lambda: r.writeLines(1), "can only write character objects"),
    ],
)
def test_bad_input_gets_rs_message(call, words):
    with pytest.raises(RModelsError) as caught:
        call()
    assert words in str(caught.value)


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.seq(1, 1e12),
        lambda: r.rep(1, 1e12),
        lambda: r.numeric(1e12),
        lambda: r.combn(100, 50),
        lambda: r.gl(1e6, 1e6),
        lambda: r.strrep("abc", 1e9),
        lambda: r.sprintf("%999999999d", 1),
        lambda: r.tabulate(2e9),
    ],
)
def test_what_is_too_long_is_refused_before_it_is_made(call):
    with pytest.raises(LimitError):
        call()


def test_cat_and_write_lines_write_files(tmp_path):
    path = tmp_path / "notes.txt"
    r.writeLines(r.c("a", "é"), str(path))
    r.cat(1 / 3, "\n", file=str(path), append=True)
    assert path.read_text(encoding="utf-8") == "a\né\n0.3333333 \n"


@pytest.mark.parametrize("text", ["cat(speed)", "writeLines('a')"])
def test_a_formula_cannot_write(text):
    with pytest.raises(FormulaError):
        rmodels.lm(f"dist ~ {text}", data=rmodels.data("cars"))


def test_a_formula_calls_the_text_functions():
    cars = rmodels.data("cars")
    fit = rmodels.lm("dist ~ nchar(sprintf('%d', speed))", data=cars)
    slow, fast = cars.groupby(cars["speed"] >= 10)["dist"].mean()
    assert fit.coefficients.iloc[1] == pytest.approx(fast - slow)


def test_no_function_changes_its_argument():
    x = r.c(b=3, a=np.nan, c=1)
    for function in (r.sort, r.rank, r.cumsum, r.round, r.abs, r.rev, r.pmax, r.factor, r.format):
        function(x)
    assert r.identical(x, r.c(b=3, a=np.nan, c=1))
