import numpy as np
import pytest

from rmodels import MSEP, RMSEP, coef, data, drop, hatvalues, lm, pcr, plsr, resid, summary, validationplot
from rmodels.errors import RModelsError, RModelsWarning

cars = data("mtcars")


@pytest.mark.parametrize("fitter", [pcr, plsr])
def test_all_components_give_least_squares_and_its_press(fitter):
    fit, line = fitter("mpg ~ .", data=cars, validation="LOO"), lm("mpg ~ .", data=cars)
    assert drop(coef(fit, intercept=True)).to_numpy() == pytest.approx(coef(line).to_numpy())
    assert MSEP(fit).val[0, 0, -1] == pytest.approx(np.mean((resid(line) / (1 - hatvalues(line))) ** 2))


@pytest.mark.parametrize("fitter", [pcr, plsr])
def test_components_past_the_rank_add_nothing(fitter):
    with pytest.warns(RModelsWarning, match="only 2 components"):
        errors = RMSEP(fitter("mpg ~ wt + hp + I(wt + hp)", data=cars, validation="LOO")).val
    assert errors[0, 0, 3] == pytest.approx(errors[0, 0, 2])


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("mpg ~ wt", {"ncomp": 3}, "allow at most 1"),
        ("factor(am) ~ wt", {}, "must be numeric"),
        ("mpg ~ wt + I(0 * hp)", {"scale": True}, "same in every row"),
        ("mpg ~ wt + I(carb == 8)", {"scale": True, "validation": "LOO"}, "once a segment is left out"),
        ("mpg ~ wt", {"validation": "CV", "segments": 40}, "more segments than observations"),
        ("mpg ~ wt", {"validation": "CV", "segments": [range(16), range(16, 32)]}, "from 1 to 32"),
        ("mpg ~ wt + offset(hp)", {}, "offset"),
    ],
)
def test_bad_input_names_its_cause(formula, options, message):
    with pytest.raises(RModelsError, match=message):
        pcr(formula, data=cars, **options)


def test_the_plot_and_the_exports_show_the_errors():
    fit = plsr("mpg ~ wt + hp", data=cars, validation="LOO")
    assert validationplot(fit, legendpos="topright").lines[0].get_ydata() == pytest.approx(
        np.array(RMSEP(fit).val)[0, 0]
    )
    assert all("2 comps" in each.to_markdown() for each in (summary(fit), RMSEP(fit), coef(fit)))
