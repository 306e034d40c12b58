"""What rmodels learns from its caller: source, names, variables, and whether a summary is thrown away."""

import gc
import pickle
import subprocess
import sys
import weakref
from functools import partial

import pytest

from rmodels import ArgumentError, attach, coef, data, detach, head, lm, summary, update

LINES = 'from rmodels import *\nd = data("cars")\nfit = lm("dist ~ speed", data=d)\n'


@pytest.mark.parametrize("mode", ["script", "repl", "command"])
def test_a_summary_appears_once_wherever_it_is_called(mode, tmp_path):
    source = LINES + "summary(fit)\nfit.summary()\nprint(summary(fit))\nkept = summary(fit)\n"
    (tmp_path / "script.py").write_text(source)
    arguments = {"script": [tmp_path / "script.py"], "repl": ["-i"], "command": ["-c", source]}[mode]
    done = subprocess.run([sys.executable, *arguments], input=source.encode(), capture_output=True, check=True)
    assert done.stdout.count(b"lm(formula = dist ~ speed, data = d)") == 3


def test_a_console_without_typographic_quotes_gets_plain_ones(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    source = LINES + 'summary(lm("dist ~ \\u00e2ge", data=d.rename(columns={"speed": "\\u00e2ge"})))'
    assert b"0 '***' 0.001" in subprocess.run([sys.executable, "-c", source], capture_output=True, check=True).stdout


def test_only_a_discarded_summary_prints(capsys):
    fit = lm("dist ~ speed", data=data("cars"))
    kept = summary(fit)
    assert not capsys.readouterr().out
    summary(fit)
    assert capsys.readouterr().out == f"{kept}\n"


def test_a_call_through_another_function_uses_the_callers_names():
    cars = data("cars")
    assert repr(partial(lm, data=cars)("dist ~ speed").call) == "lm(formula = dist ~ speed, data = cars)"
    assert repr(lm(*["dist ~ speed", cars]).call) == "lm(formula = dist ~ speed, data = cars)"


def test_a_fit_keeps_no_frame_alive():
    class Local:
        pass

    def fit_in_a_function():
        local = Local()
        return lm("dist ~ speed", data=data("cars")), weakref.ref(local)

    fit, local = fit_in_a_function()
    gc.collect()
    assert local() is None
    assert pickle.loads(pickle.dumps(fit)).df_residual == 48


def test_names_resolve_in_the_data_then_the_caller_then_attached_tables():
    attach({"x": [1, 2, 3], "y": [3, 6, 9]})
    try:
        assert coef(lm("y ~ 0 + x"))["x"] == pytest.approx(3)
        y = [2, 4, 6]  # noqa: F841
        assert [coef(lm("y ~ 0 + x"))["x"] for _ in "a"] == pytest.approx([2])
        assert coef(lm("y ~ 0 + x", data={"y": [5, 10, 15]}))["x"] == pytest.approx(5)
    finally:
        detach()


def test_update_uses_the_variables_that_the_fit_saw():
    def fitted_elsewhere():
        x, y = [1, 2, 3], [2, 4, 6]  # noqa: F841
        return lm("y ~ x")

    x = [9, 1, 5]  # noqa: F841
    assert coef(update(fitted_elsewhere(), ". ~ . - 1"))["x"] == pytest.approx(2)


def test_an_unknown_argument_gets_the_nearest_name():
    with pytest.raises(ArgumentError, match="did you mean 'weights'"):
        lm("dist ~ speed", data("cars"), wieghts="speed")
    with pytest.raises(ArgumentError, match="did you mean 'se_fit'"):
        lm("dist ~ speed", data("cars")).predict(sefit=True)


@pytest.mark.parametrize("flag", ["FALSE", [False]])
def test_a_flag_must_be_a_truth_value(flag):
    with pytest.raises(ArgumentError, match="'se_fit' must be True or False"):
        lm("dist ~ speed", data("cars")).predict(se_fit=flag)


def test_two_calls_in_one_loop_keep_their_own_text_and_labels():
    first, second = data("cars"), data("cars")
    for _ in range(2):
        fits = lm("dist ~ speed", data=first), lm("dist ~ speed", data=head(second, 9))
        assert [str(fit.call).partition("data = ")[2] for fit in fits] == ["first)", "head(second, 9))"]
        found = coef(fits[0])
        assert found.index.name is None
        found.index.name = "term"
