"""Other machines: no extended precision, no numba, forked workers; and notebooks."""

import math
import os
import subprocess
import sys
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from pytest import approx

import rmodels as r
from rmodels.numerics.sums import accurate_mean, accurate_sum

cars = r.data("cars")
fit = r.lm("dist ~ speed", cars)


def python(source):
    return subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("count", [30, 300])
def test_sums_are_rounded_once(count):
    for values in np.random.default_rng(1).normal(size=(200, count)).round(2) * 10.0 ** np.arange(-100, 100)[:, None]:
        assert accurate_sum(values) == math.fsum(values)
        assert accurate_mean(values) == float(sum(map(Fraction, values)) / count)


def test_without_numba_the_loops_run_as_python():
    source = 'from rmodels import *; d = data("mtcars"); print(glmnet(d[["wt", "hp"]], d["mpg"]), lowess(d["wt"]))'
    assert python("import sys; sys.modules['numba'] = None; " + source) == python(source)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_unseeded_workers_draw_other_numbers():
    assert (
        len(set(python("import os, rmodels as r; r.runif(1); os.fork() and os.wait(); print(r.runif(1)[0])").split()))
        == 2
    )


def test_far_tails_and_gross_outliers_keep_their_digits():
    assert r.qt(1e-300, 1) == approx(-1 / (np.pi * 1e-300))
    assert r.pt(-1e200, 1) == approx(1 / (np.pi * 1e200), rel=1e-12, abs=0)
    spoilt = cars.assign(speed=cars["speed"].mask(cars.index == 5, 99999999))
    others = r.predict(r.lm("dist ~ speed", spoilt.drop(5)), spoilt.loc[[5]], se_fit=True)
    expected = (10 - others.fit.iloc[0]) / np.hypot(others.se_fit[0], others.residual_scale)
    assert r.rstudent(r.lm("dist ~ speed", spoilt)).iloc[5] == approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.par(mfrow=(2, 2)),
        lambda: r.options(digits=7),
        lambda: r.hist(cars["dist"]),
        lambda: r.plot(fit),
        lambda: r.plot(cars),
        lambda: r.pairs(cars),
    ],
)
def test_a_notebook_shows_no_invisible_value(call, capsys):
    assert not DisplayFormatter().format(call())[0]
    assert not capsys.readouterr().out


def test_a_summary_that_is_handed_on_is_quiet(capsys):
    [].extend(map(r.summary, [cars]))
    assert not capsys.readouterr().out


def test_a_mistake_shows_few_of_our_frames():
    with pytest.raises(r.FormulaError) as caught:
        r.lm("dist ~ log(sped)", cars)
    assert len(caught.traceback) <= 3


def test_long_tables_are_cut():
    r.options(max_print=8)
    assert "omitted 1 row ]" in repr(r.anova(fit))


def test_tables_take_pandas_keywords(tmp_path):
    table = r.tidy(r.lm("dist ~ `<b>`", cars.rename(columns={"speed": "<b>"})))
    assert table.to_markdown(index=False).split()[:2] == ["|", "term"]
    html = table.to_html(index=False, classes="wide", float_format="{:.1f}".format)
    assert all(part in html for part in ('wide"', "<td>3.9</td>", "&lt;b&gt;"))
    table.to_html(tmp_path / "table.html")
    assert (tmp_path / "table.html").read_text() == table.to_html()


def test_plots_follow_matplotlibs_style_and_take_any_axes():
    with plt.style.context(["dark_background", {"figure.figsize": (3, 2)}]):
        ax = r.plot("dist ~ speed", data=cars)
        assert (ax.lines[0].get_markeredgecolor(), *ax.figure.get_size_inches()) == ("white", 3, 2)
    four = plt.figure().subfigures(1, 2)[0].subplots(2, 2)
    r.plot(fit, ax=four)
    assert all(ax.has_data() for ax in four.flat)
