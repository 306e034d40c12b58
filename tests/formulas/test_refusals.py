"""Input that would give a wrong answer, or do harm, is refused with its cause."""

import numpy as np
import pandas as pd
import pytest

import rmodels
from rmodels import ArgumentError, DataError, FormulaError, data, head, lm, predict


@pytest.mark.parametrize("pattern", ["1 {},41", "1\xa0{}", "1'{}.5", "{}%", "${}.50", "1.{},40"])
def test_numbers_written_as_text_do_not_become_a_factor(pattern):
    table = pd.DataFrame({"y": np.arange(30), "x": [pattern.format(100 + row) for row in range(30)]})
    with pytest.raises(DataError, match="'x' is text, though it mostly holds numbers"):
        lm("y ~ x", table)


@pytest.mark.parametrize("pattern", ["2020-01-{:02}", "1/{}/2020"])
def test_dates_written_as_text_are_a_factor(pattern):
    table = pd.DataFrame({"y": np.arange(30), "x": [pattern.format(1 + row % 15) for row in range(30)]})
    assert lm("y ~ x", table).rank == 15


def test_a_short_text_response_has_its_stray_cells_named():
    with pytest.raises(DataError, match=r"'n/a' in row 3"):
        lm("y ~ x", {"y": ["1", "2", "n/a", "4"], "x": [1, 2, 3, 4]})


@pytest.mark.parametrize("argument", ["weights", "offset"])
def test_weights_and_offsets_have_one_column(argument):
    with pytest.raises(DataError, match="not 2 columns"):
        lm("dist ~ speed", data("cars"), **{argument: np.ones((50, 2))})


@pytest.mark.parametrize("name", ["read_csv", "pdf", "plot", "dev_off", "options", "attach", "detach", "set_seed"])
def test_a_formula_cannot_call_what_has_side_effects(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    harmless = getattr(rmodels, name)  # noqa: F841 - the formula finds it
    with pytest.raises(FormulaError, match=r"cannot call|could not find function"):
        lm("dist ~ harmless(speed)", data("cars"))


def test_bad_arguments_are_named():
    cars = data("cars")
    fit = lm("dist ~ speed", cars)
    with pytest.raises(ArgumentError, match="'se_fit' must be True or False"):
        predict(fit, cars, "confidence")
    with pytest.raises(ArgumentError, match="did you mean 'se_fit'"):
        predict(fit, cars, sefit=True)
    with pytest.raises(DataError, match="'pred_var' has 3 values for 50 rows"):
        predict(fit, cars, interval="prediction", pred_var=[1, 2, 3])
    with pytest.raises(ArgumentError, match="'n' must be a number"):
        head(cars, "a")


@pytest.mark.parametrize("summary", ["mean(speed, dist)", "var(speed, dist)", "var(cbind(speed, dist))"])
def test_a_second_vector_is_not_pooled_into_a_summary_of_one(summary):
    with pytest.raises((ArgumentError, FormulaError, DataError), match=r"unused argument|one vector|invalid 'trim'"):
        lm(f"dist ~ I(speed - {summary})", data("cars"))


def test_codes_that_are_padded_with_zeros_are_a_factor():
    codes = ["01A", "01B", *(f"{number:02}" for number in range(2, 14))]
    table = pd.DataFrame({"y": np.arange(28), "unit": codes * 2})
    assert lm("y ~ unit", table).coefficients.index[1:].tolist() == [f"unit{code}" for code in codes[1:]]
