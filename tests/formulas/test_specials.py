"""Special terms leave the design, and their variables join the frame."""

import numpy as np
import pytest

import rmodels as r
from rmodels.errors import FormulaError
from rmodels.formulas.frame import build_frame
from rmodels.formulas.matrix import build_design
from rmodels.formulas.specials import split_specials
from rmodels.formulas.terms import expand_terms, is_bar, update_formula
from rmodels.language.deparser import deparse
from rmodels.language.formula import Formula, to_formula

DATA = {"y": [1, 2, 3, 4, 6], "x": [1, 3, 2, 5, 4], "z": [1, np.nan, 2, 4, 8], "g": ["a", "a", None, "b", "b"]}


def variables_of(*parts):
    return [node for part in parts for node in expand_terms(Formula(None, part)).variables.values()]


def read_bar(node):
    return (deparse(node), variables_of(*node.operands)) if is_bar(node) else None


def read_error(node):
    is_error = getattr(node, "function", "") == "Error"
    return (deparse(node), variables_of(node.arguments[0][1])) if is_error else None


def split(text, read):
    return split_specials(expand_terms(to_formula(text), bars=True), read, "it", "add it instead")


@pytest.mark.parametrize(
    ("text", "read", "expected"),
    [
        ("y ~ x + (0 + log(z) | g)", read_bar, ("0 + log(z) | g",)),
        ("y ~ (1 | g) + x + (z || g)", read_bar, ("1 | g", "z || g")),
        ("y ~ x + Error(g/z)", read_error, ("Error(g/z)",)),
    ],
)
def test_rows_are_dropped_jointly_and_the_design_is_ordinary(text, read, expected):
    terms, specials = split(text, read)
    frame = build_frame(terms, DATA)
    assert specials == expected and repr(terms) == text
    assert frame.response.tolist() == [1, 4, 6] and frame.values["g"].codes.tolist() == [0, 1, 1]
    assert build_design(frame).names == ["(Intercept)", "x"]
    assert frame.for_new_data({"x": [1], "z": [1], "g": ["b"]}).values["g"].codes.tolist() == [1]


def test_offsets_and_the_intercept_stay_with_the_ordinary_terms():
    terms, _ = split("y ~ 0 + offset(x) + (1 | g)", read_bar)
    assert (terms.terms, terms.offsets, terms.intercept) == ((), ("offset(x)",), False)


def test_a_special_term_cannot_be_crossed():
    with pytest.raises(FormulaError, match=r"interaction x:Error\(g\): add it instead"):
        split("y ~ x * Error(g)", read_error)


def test_update_keeps_bars_and_lm_refuses_them():
    assert repr(update_formula(to_formula("y ~ x + (1 | g)"), to_formula(". ~ . - x"))) == "y ~ (1 | g)"
    with pytest.raises(FormulaError, match="random effect"):
        r.lm("y ~ x + (1 | g)", DATA)
