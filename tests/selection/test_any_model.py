"""A model that selection has never heard of gets R's default methods.

The expected text is R's, for a class whose only methods are `extractAIC`, `nobs` and `formula`.
"""

import pytest

import rmodels as r
from rmodels.core.boundary import records_call
from rmodels.inference.likelihood import HasLikelihood, LogLikelihood
from rmodels.inference.refitting import FormulaModel


class Tiny(FormulaModel, HasLikelihood):
    found: LogLikelihood

    @property
    def log_likelihood(self):
        return self.found


@records_call
def tiny(call, /, formula, data=None, na_action=None):
    fit = r.lm(formula, data, na_action=na_action)
    return Tiny(call=call, fitter=tiny, settings={}, frame=fit.frame, design=fit.design, found=r.logLik(fit))


@pytest.fixture
def fit():
    return tiny("mpg ~ wt + drat + factor(cyl)", r.data("mtcars"))


def lines(text):
    return [line.rstrip() for line in str(text).splitlines()]


def test_drop1(fit):
    assert lines(r.drop1(fit, test="Chisq", k=3))[:9] == [
        "Single term deletions",
        "",
        "Model:",
        "mpg ~ wt + drat + factor(cyl)",
        "            Df    AIC     LRT  Pr(>Chi)",
        "<none>         164.61",
        "wt           1 175.99 14.3812 0.0001493 ***",
        "drat         1 161.62  0.0127 0.9102512",
        "factor(cyl)  2 170.97 12.3584 0.0020721 **",
    ]


def test_add1_with_an_aliased_term(fit):
    assert lines(r.add1(fit, "~ . + hp + I(2 * wt)", test="Chisq"))[4:8] == [
        "          Df    AIC    LRT Pr(>Chi)",
        "<none>       158.61",
        "hp         1 155.98 4.6293  0.03143 *",
        "I(2 * wt)  0 158.61 0.0000",
    ]


def test_step(fit, capsys):
    best = r.step(fit, "~ . + hp", test="Chisq")
    assert type(best) is Tiny
    assert lines(capsys.readouterr().out)[:7] == [
        "Start:  AIC=158.61",
        "mpg ~ wt + drat + factor(cyl)",
        "",
        "              Df    AIC     LRT  Pr(>Chi)",
        "+ hp           1 155.98  4.6293 0.0314305 *",
        "- drat         1 156.62  0.0127 0.9102512",
        "<none>           158.61",
    ]
    assert lines(best.anova) == [
        "    Step Df  Deviance Resid. Df Resid. Dev      AIC",
        "1        NA        NA        26   146.6096 158.6096",
        "2   + hp -1 4.6292917        25   141.9803 155.9803",
        "3 - drat  1 0.4888994        26   142.4692 154.4692",
    ]


def test_step_aic_with_another_penalty(fit):
    assert lines(r.stepAIC(fit, k=3, trace=0).anova)[-2:] == [
        "1                             26   146.6096 164.6096",
        "2 - drat  1 0.01270617        27   146.6223 161.6223",
    ]


def test_only_a_linear_model_has_cp(fit):
    fits = (fit, r.glm("mpg ~ wt + drat", data=r.data("mtcars")), r.lm("mpg ~ wt + drat", data=r.data("mtcars")))
    assert [r.step(each, scale=5, trace=0).anova.columns[-1] for each in fits] == ["AIC", "AIC", "Cp"]


def test_refusals(fit):
    with pytest.raises(r.RModelsError, match="Chisq"):
        r.drop1(fit, test="F")
    with pytest.raises(r.RModelsError, match=r"number of rows in use has changed.*- Solar.R"):
        r.drop1(tiny("Ozone ~ Solar.R + Wind", r.data("airquality")))
    with pytest.raises(r.RModelsError, match="AIC is not defined for this model"):
        r.step(r.rlm("mpg ~ wt + drat", r.data("mtcars")))


def test_smooths_are_terms_like_any_other():
    """The AICs are mgcv's for each formula."""
    smooth = r.gam("mpg ~ s(wt) + drat + hp", data=r.data("mtcars"))
    dropped, added = r.drop1(smooth), r.add1(smooth, "~ . + s(qsec)")
    assert [*dropped.index, *added.index] == ["<none>", "s(wt)", "drat", "hp", "<none>", "s(qsec)"]
    assert [*dropped["AIC"], added["AIC"].iloc[1]] == pytest.approx(
        [150.4529, 169.5046, 149.1543, 160.4936, 144.584], abs=1e-3
    )
