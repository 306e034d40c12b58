"""Each protocol's promises, checked on every fit that answers to it, and on a model that has nothing else."""

import math

import numpy as np
import pytest
from scipy import stats

import rmodels as rm
from rmodels.core.boundary import records_call
from rmodels.formulas.frame import build_frame
from rmodels.formulas.matrix import build_design
from rmodels.inference.estimates import Estimates, HasEstimates, root_of
from rmodels.inference.likelihood import HasLikelihood, LogLikelihood
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.inference.refitting import FormulaModel, Refittable
from rmodels.inference.regression import HasWorkingRegression
from rmodels.models.lm.fit import numeric_response

pytestmark = pytest.mark.filterwarnings("ignore::rmodels.RModelsWarning")
CARS = rm.data("mtcars").assign(gears=lambda d: rm.factor(d["gear"]))


class KnownVariance(FormulaModel, HasLinearPredictor, HasLikelihood):
    """Least squares with an error variance of one: the example of "Adding a model"."""

    x: np.ndarray
    y: np.ndarray

    @property
    def estimates(self):
        values = np.linalg.lstsq(self.x, self.y)[0]
        return Estimates(names=self.design.names, values=values, root=root_of(np.linalg.inv(self.x.T @ self.x)))

    @property
    def log_likelihood(self):
        value = stats.norm.logpdf(self.y, self.x @ self.estimates.values).sum()
        return LogLikelihood.of(value, self.x.shape[1], len(self.y))


@records_call
def known_variance(call, /, formula, data=None, na_action=None):
    frame = build_frame(formula, data, na_action=na_action)
    design = build_design(frame, None)
    x, y = design.on(frame).dense(), numeric_response(frame)
    return KnownVariance(call=call, fitter=known_variance, settings={}, frame=frame, design=design, x=x, y=y)


FITS = {
    "new": known_variance("mpg ~ wt + hp + gears", CARS),
    "lm": rm.lm("mpg ~ wt + hp + gears", CARS),
    "lm weighted": rm.lm("mpg ~ wt * hp", CARS, weights="carb"),
    "lm matrix": rm.lm("cbind(mpg, qsec) ~ wt + hp", CARS),
    "aov": rm.aov("mpg ~ wt + hp + gears", CARS),
    "glm": rm.glm("carb ~ wt + hp + gears", "poisson", CARS),
    "glm gamma": rm.glm("mpg ~ wt + hp", "Gamma", CARS),
    "glm_nb": rm.glm_nb("round(disp) ~ wt + hp", CARS),
    "polr": rm.polr("gears ~ wt + hp", CARS, Hess=True),
    "multinom": rm.multinom("factor(carb %% 3) ~ wt + hp", CARS, trace=False),
    "gam": rm.gam("mpg ~ wt + hp + s(qsec, k = 5)", data=CARS),
    "rlm": rm.rlm("mpg ~ wt + hp + gears", CARS),
    "nls": rm.nls("mpg ~ a + b / wt", CARS, start={"a": 1, "b": 10}),
    "loess": rm.loess("mpg ~ wt + hp", CARS),
    "ridge": rm.lm_ridge("mpg ~ wt + hp", CARS, lambda_=1),
    "glmnet": rm.glmnet("mpg ~ wt + hp", data=CARS),
}


def having(protocol):
    return pytest.mark.parametrize(
        "fit", [pytest.param(fit, id=name) for name, fit in FITS.items() if isinstance(fit, protocol)]
    )


@having(HasEstimates)
def test_estimates_give_wald_tests_and_intervals(fit):
    values = np.ravel(rm.coef(fit), "C" if isinstance(fit, rm.MultinomialModel) else "F")
    errors = np.sqrt(np.diag(rm.vcov(fit)))[: len(values)]  # polr's thresholds come last
    np.testing.assert_allclose(rm.coeftest(fit).iloc[:, :2], np.c_[values, errors])
    np.testing.assert_allclose(rm.confint_default(fit, level=0.9).iloc[:, 1], values + stats.norm.ppf(0.95) * errors)
    assert np.size(rm.confint(fit)) == 2 * len(values)
    test = rm.linearHypothesis(fit, np.eye(len(values))[1], test="Chisq")
    assert test["Chisq"].iloc[1] == pytest.approx((values[1] / errors[1]) ** 2)
    assert len(rm.tidy(fit))


@having(HasLinearPredictor)
def test_a_linear_predictor_gives_predictions_and_tests_of_terms(fit):
    x, found = fit.rows_on(fit.frame).dense(), rm.predict(fit, CARS, se_fit=True)
    np.testing.assert_allclose(found["fit"], x @ rm.coef(fit).to_numpy())
    if not isinstance(fit, rm.RobustModel):  # MASS's errors of prediction do not come from its vcov
        np.testing.assert_allclose(found["se.fit"], np.sqrt(np.diag(x @ rm.vcov(fit).to_numpy() @ x.T)))
    assert {"wt", "hp"} <= set(rm.Anova(fit).index)
    assert (np.asarray(rm.vif(fit)) >= 1).all()


@having(HasLikelihood)
def test_a_likelihood_gives_the_criteria(fit):
    found = rm.logLik(fit)
    assert rm.AIC(fit) == pytest.approx(-2 * float(found) + 2 * found.df)
    assert rm.BIC(fit) == pytest.approx(-2 * float(found) + math.log(len(CARS)) * found.df)
    assert len(rm.glance(fit)) == 1


@having(Refittable)
def test_refitting_on_other_data_and_back_gives_the_same_fit(fit):
    def predicted(model):
        has_no_means = isinstance(model, rm.RidgeModel | rm.OrdinalModel | rm.MultinomialModel)
        return np.asarray(rm.coef(model) if has_no_means else rm.predict(model, CARS[5:9]))

    fewer = rm.update(fit, data=CARS[3:])
    assert type(fewer) is type(fit) and not np.array_equal(predicted(fewer), predicted(fit))
    np.testing.assert_allclose(predicted(rm.update(fewer, data=CARS)), predicted(fit))


@having(HasWorkingRegression)
def test_a_working_regression_gives_influence_and_sandwiches(fit):
    assert rm.hatvalues(fit).sum() == pytest.approx(len(rm.coef(fit)))
    assert rm.cooks_distance(fit).index.equals(CARS.index)
    assert rm.vcovHC(fit).index.equals(rm.vcov(fit).index)


@having(HasEstimates)
def test_a_fit_can_be_bootstrapped(fit):
    if isinstance(fit, KnownVariance):
        with pytest.raises(rm.ArgumentError, match="takes 'subset'"):
            rm.Boot(fit)
        return
    rm.set_seed(1)
    found = rm.Boot(fit, R=2)
    rm.set_seed(1)
    by_hand = rm.update(fit, subset=rm.sample(len(CARS), 2 * len(CARS), replace=True)[::2])
    np.testing.assert_allclose(found.t.iloc[0], np.ravel(rm.coef(by_hand), "F"))


def test_a_new_model_can_be_searched():
    best = rm.step(known_variance("I(mpg / 2.5) ~ wt + hp + disp", CARS), trace=0)
    assert str(rm.formula(best)) == "I(mpg/2.5) ~ wt + hp"
