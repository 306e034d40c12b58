"""statsmodels' names on a fit get an error that names ours."""

import re

import pytest

import rmodels as rm

CARS = rm.data("mtcars")
FIT = rm.lm("mpg ~ wt", CARS)


@pytest.mark.parametrize("fit", [FIT, rm.glm("am ~ wt", "binomial", CARS), rm.lmer("mpg ~ wt + (1 | cyl)", CARS)])
@pytest.mark.parametrize(
    ("name", "ours"),
    [("params", "coef(fit)"), ("bse", "Std. Error"), ("pvalues", "p_value"), ("rsquared", "r_squared")],
)
def test_the_error_names_ours(fit, name, ours):
    with pytest.raises(rm.FieldError, match=f"statsmodels.*{re.escape(ours)}"):
        getattr(fit, name)


def test_a_field_that_r_has_wins():
    assert rm.glm("am ~ wt", "binomial", CARS).aic == pytest.approx(23.17608)
