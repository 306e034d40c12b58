"""The sparse form of a design."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import rmodels as r
from rmodels.errors import DataError
from rmodels.formulas.frame import build_frame
from rmodels.formulas.matrix import build_design


@pytest.mark.parametrize(
    "terms",
    [
        "1",
        "0",
        "wt * factor(cyl) * I(am > 0)",
        "0 + factor(gear):poly(hp, 2) + vs",
        "C(factor(cyl), helmert) * ordered(gear) + C(factor(carb), sum)",
        "factor(cyl) / cbind(wt, am)",
    ],
)
def test_it_equals_the_dense_form(terms):
    frame = build_frame(f"mpg ~ {terms}", r.data("mtcars"))
    matrix = build_design(frame).on(frame)
    np.testing.assert_array_equal(matrix.sparse().toarray(), matrix.dense())


def test_many_levels_take_little_memory():
    levels = 30_000
    data = {"g": pd.Categorical(np.arange(2 * levels) % levels), "x": np.arange(1.0, 2 * levels + 1)}
    frame = build_frame("~ g + g:x", data)
    tracemalloc.start()
    matrix = build_design(frame, sparse=True).on(frame).sparse()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert matrix.shape == (2 * levels, 2 * levels) and matrix.nnz == 6 * levels - 2
    assert peak < 100e6  # the contrasts alone would take 7 GB if dense


def test_missing_values_are_refused():
    frame = build_frame("mpg ~ wt", r.data("mtcars"))
    with pytest.raises(DataError, match="wt is missing in row 2"):
        build_design(frame).on(frame.for_new_data({"wt": [1, np.nan]})).sparse()
