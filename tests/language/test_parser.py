import contextlib
import warnings

import formulaic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rmodels import FormulaError, RModelsError, coef, data, lm, summary
from rmodels.evaluation.functions import FUNCTIONS
from rmodels.language.deparser import deparse, deparse_lines
from rmodels.language.parser import parse

seeded = settings(max_examples=400, derandomize=True, deadline=None, database=None)
OPERATORS = ["+", "-", "*", "/", "^", ":", "%in%", "%%", "%*%", "&", "|", "==", "<"]
ATOMS = ["mpg", "wt", "cyl", "d$hp", "d", "0", "1", "2", "-1", "1e5", "2.5", "3L", "'a'", "TRUE", "NA", "`a b`", "."]
expressions = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from(OPERATORS), inner),
        st.builds(str.format, st.sampled_from(["({})", "-{}", "!{}", "wt[{}]", "d[, {}]", "d[{}, ]"]), inner),
        st.builds("{}({})".format, st.sampled_from([*FUNCTIONS, "cbind"]), st.lists(inner, max_size=3).map(", ".join)),
    ),
    max_leaves=8,
)


@seeded
@given(expressions)
def test_deparsed_text_parses_to_the_same_tree(text):
    with contextlib.suppress(FormulaError):  # such as a < b < c
        tree = parse(text)
        assert parse(deparse(tree)) == tree == parse("\n".join(deparse_lines(tree, 20)))


@seeded
@given(
    st.text()
    | st.text("mpgwt~+-*:^()[]$,.`'\"01 ")
    | st.builds("mpg ~ {}".format, expressions)
    | st.builds("{} ~ wt".format, expressions)
)
def test_any_text_gives_a_result_or_one_of_our_errors(text):
    d = data("mtcars")
    with warnings.catch_warnings(), contextlib.suppress(RModelsError):
        warnings.simplefilter("ignore", UserWarning)
        assert "Call:" in repr(summary(lm(text, data=d)))


def test_an_error_points_at_its_place():
    with pytest.raises(FormulaError) as raised:
        lm("y ~ birth weight")
    assert str(raised.value).splitlines()[1:] == ["  y ~ birth weight", "            ^"]


@pytest.mark.parametrize(
    "term", ["eval('1')", "open('x')", "`__import__`('os')", "pytest$main", "np.load('x')", "d$T$T"]
)
def test_a_formula_reaches_no_builtin_module_or_attribute(term):
    d = data("cars")
    with pytest.raises(RModelsError):
        lm(f"dist ~ {term}", data=d)


def test_a_formulaic_formula_is_accepted():
    d = data("mtcars")
    assert coef(lm(formulaic.Formula("mpg ~ wt * np.log(hp) - 1"), d)).tolist() == pytest.approx(
        coef(lm("mpg ~ wt * log(hp) - 1", d)).tolist()
    )
