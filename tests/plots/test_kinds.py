"""What `plot` does for any kind of result: its help, its axes of dates, and models that it has never heard of."""

import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import rmodels as r
from rmodels.core.matching import parameters_of
from rmodels.inference.regression import HasWorkingRegression, Regression
from rmodels.plots.style import PARAMETERS
from rmodels.plots.verb import plots

STEPS = np.arange(60.0)
DAYS = pd.DataFrame({"day": pd.date_range("2015-01-01", periods=60, freq="MS"), "z": np.sin(STEPS * 7)})
DAYS["y"] = np.sin(STEPS / 9) + np.cos(STEPS * 5) / 4


def explained(function):
    return {name for names in re.findall(r"^ +([\w, ]+): \S", function.__doc__, re.M) for name in names.split(", ")}


def test_help_explains_every_argument():
    methods = plots._registry.registry.values()
    assert {name for method in methods for name in parameters_of(method).named[1:]} <= explained(r.plot)
    assert set(PARAMETERS) <= explained(r.par)


@pytest.mark.parametrize(
    "draw",
    [
        lambda: r.plot(r.gam("y ~ s(day)", data=DAYS), select=1),
        lambda: r.plot(r.gam("y ~ day + s(z)", data=DAYS), all_terms=True, select=2),
        lambda: r.plot(r.gam("y ~ te(day, z)", data=DAYS), select=1),
        lambda: r.plot(r.gam("y ~ te(day, z)", data=DAYS), select=1, scheme=1),
        lambda: r.plot(r.npreg("y ~ day", data=DAYS)),
        lambda: r.plot(r.npreg("y ~ day + z", data=DAYS)),
    ],
)
def test_a_date_predictor_shows_dates(draw):
    ax = draw()
    ticks = {label.get_text(): place for label, place in zip(ax.get_xticklabels(), ax.get_xticks())}
    assert ticks["2017"] == 47 * 365 + 12  # days since 1970
    ax.figure.canvas.draw()


@pytest.mark.parametrize("fitter, formula", [(r.gam, "y ~ s(day)"), (r.npreg, "y ~ day")])
def test_the_limits_of_a_date_predictor_are_dates(fitter, formula):
    (ax,) = np.ravel(r.plot(fitter(formula, data=DAYS), xlim=["2017-01-01", "2018-01-01"], xaxs="i"))
    assert ax.get_xlim() == (47 * 365 + 12, 48 * 365 + 12)


class Newcomer(SimpleNamespace, HasWorkingRegression):
    def working_regression(self):
        return Regression(self)


def test_a_working_regression_is_enough_for_residual_plots():
    fit = r.lm("mpg ~ wt + offset(hp / 100)", data=r.data("mtcars"), weights="cyl")
    needed = ("frame", "design", "rows", "solution", "df_residual", "dispersion", "weighted_residuals")
    panels = r.plot(Newcomer(**{name: getattr(fit, name) for name in needed}), which=range(1, 7))
    assert len(panels) == 6
    np.testing.assert_allclose(panels[0].lines[0].get_xydata().T, [r.fitted(fit), r.residuals(fit)])
