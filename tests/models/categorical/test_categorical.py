import pickle

import numpy as np
import pytest

from rmodels import anova, coef, data, glm_nb, multinom, polr, predict, summary, vcov
from rmodels.errors import RModelsError, RModelsWarning

cars, iris = data("mtcars"), data("iris")


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda: polr("gear ~ wt", cars), "response must be a factor"),
        (lambda: polr("factor(am) ~ wt", cars), "3 or more levels"),
        (lambda: polr("factor(gear) ~ wt", cars, start=[1, 2]), "1 slopes and then 2 thresholds"),
        (lambda: polr("factor(gear) ~ wt", cars, start=[1, 2, 1]), "must increase"),
        (lambda: polr("factor(gear) ~ wt", cars, control={"steps": 1}), "unknown name"),
        (lambda: polr("factor(gear) ~ wt", cars, weights="0 * wt"), "weight"),
        (lambda: anova(polr("factor(gear) ~ wt", cars)), 'single "polr"'),
        (lambda: multinom("gear ~ wt", cars, subset="gear == 3"), "two or more classes"),
        (lambda: multinom("gear ~ wt", cars, weights="0 * wt"), "weight"),
        (lambda: multinom("cbind(am, vs) ~ wt", cars), "some case has no observations"),
        (lambda: multinom("cbind(am - 1, gear) ~ wt", cars), "not negative"),
        (lambda: multinom("gear ~ offset(wt)", cars), "offset"),
        (lambda: multinom("mag * lat ~ depth + long", data("quakes")), "categories"),
        (lambda: glm_nb("I(-carb) ~ wt", cars), "negative values"),
        (lambda: glm_nb("I(0 * carb) ~ wt", cars), "zero in every row"),
    ],
)
def test_bad_input_names_its_cause(fit, message):
    with pytest.raises(RModelsError, match=message):
        fit()


def test_separation_is_reported():
    with pytest.warns(RModelsWarning), pytest.raises(RModelsError, match="may separate"):
        polr("Species ~ .", iris)
    with pytest.warns(RModelsWarning, match="predictors separate"):
        multinom("I(Species == 'setosa') ~ Petal.Length", iris, trace=False)


def test_counts_without_extra_variation_are_reported():
    with pytest.warns(RModelsWarning, match="Poisson"):
        glm_nb("gear ~ 1", cars)


@pytest.mark.filterwarnings("ignore:the Hessian is badly scaled")
def test_standard_errors_follow_a_change_of_units():
    small, large = (polr(f"factor(gear) ~ I(wt * {unit})", cars) for unit in (1, 10_000))
    assert vcov(large).iloc[0, 0] * 1e8 == pytest.approx(vcov(small).iloc[0, 0], rel=1e-2)


def test_a_saturated_multinomial_gives_the_observed_shares():
    fit = multinom("gear ~ 1", cars, trace=False)
    assert np.exp(coef(fit)).to_numpy().ravel() == pytest.approx([12 / 15, 5 / 15], rel=1e-3)


@pytest.mark.parametrize("fitter", [polr, multinom, glm_nb])
def test_summaries_export_and_pickle(fitter):
    fit = fitter("hp ~ wt" if fitter is glm_nb else "factor(gear) ~ wt", cars)
    assert "wt" in summary(fit).to_markdown()
    assert repr(pickle.loads(pickle.dumps(summary(fit)))) == repr(summary(fit))
    assert list(predict(fit).index) == list(cars.index)
