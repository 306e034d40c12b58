"""car's plots, `halfnorm` and `vis_gam`."""

import numpy as np
import pytest
from matplotlib import pyplot

import rmodels as r

CARS, AIR = r.data("mtcars"), r.data("airquality")
FIT = r.lm("mpg ~ wt + hp + factor(cyl)", CARS)
SMOOTH = r.gam("mpg ~ s(wt) + hp + factor(am)", data=CARS)
AWKWARD = [
    r.lm("Ozone ~ poly(Wind, 2) + Solar.R + (Day > 9)", AIR, weights="Month - 5", na_action="na.exclude"),
    r.glm("Ozone ~ Wind + factor(Month) + offset(log(Temp))", r.poisson, AIR),
    r.lm("mpg ~ wt + I(2 * wt) + am - 1", CARS),
]


@pytest.fixture(autouse=True)
def closed():
    yield
    r.graphics_off()


def test_added_variable_slopes_are_the_coefficients():
    for name, points in r.avPlots(FIT).items():
        assert np.polyfit(*points.to_numpy().T, 1)[0] == pytest.approx(r.coef(FIT)[name])
    assert r.par("mfrow") == (1, 1)


@pytest.mark.parametrize("fit", AWKWARD)
@pytest.mark.parametrize("draw", [r.avPlots, r.crPlots, r.residualPlots, r.influencePlot, r.influenceIndexPlot])
def test_awkward_fits_are_drawn(draw, fit):
    assert len(draw(fit))
    assert all(ax.lines for ax in pyplot.gcf().axes)


def test_panels_go_in_the_given_axes():
    _, axes = pyplot.subplots(1, 3)
    assert list(r.crPlots(FIT, ax=axes)) == list(axes)


def test_the_envelope_uses_as_many_random_numbers_as_rs():
    r.set_seed(1)
    r.qqPlot(FIT)
    assert r.runif(1).item() == pytest.approx(0.4549541)


def test_scatterplot_has_margins_or_a_key():
    r.scatterplot("Ozone ~ Wind", AIR)
    assert len(pyplot.gcf().axes) == 3
    r.scatterplot("mpg ~ wt | cyl", CARS)
    assert [text.get_text() for text in pyplot.gca().get_legend().get_texts()] == ["4", "6", "8"]


def test_a_map_shows_the_predictions_near_the_data():
    def heights(**options):
        ax = r.vis_gam(SMOOTH, ["wt", "hp"], {"am": 1}, plot_type="contour", **options)
        return np.ma.count_masked(ax.collections[0].get_array())

    assert heights() == 0 < heights(too_far=0.1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.avPlots(FIT, "~ qsec"), "no term qsec"),
        (lambda: r.crPlots(r.lm("mpg ~ wt * hp", CARS)), "interactions"),
        (lambda: r.influencePlot(FIT, id={"m": 3}), "'id' takes"),
        (lambda: r.qqPlot(AWKWARD[1]), "not available for glm"),
        (lambda: r.qqPlot([1, 2, 3], "normal"), "'distribution'"),
        (lambda: r.halfnorm([1, 2], labs=["a"]), "1 labels"),
        (lambda: r.scatterplot("mpg ~ wt + hp", CARS), "incorrect scatterplot formula"),
        (lambda: r.vis_gam(SMOOTH, ["wt", "qsec"]), "no variable qsec"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(r.RModelsError, match=message):
        call()
