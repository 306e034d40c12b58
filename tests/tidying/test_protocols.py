"""A model that `tidying` has never heard of gets its tables from the protocols."""

import math

import numpy as np
import pytest

from rmodels import RModelsError, glance, tidy
from rmodels.inference.estimates import Estimates, HasEstimates
from rmodels.inference.likelihood import HasLikelihood, LogLikelihood
from rmodels.printing.result import Result


class Plain(Result, HasEstimates, HasLikelihood):
    @property
    def estimates(self):
        return Estimates(names=["a", "b"], values=np.array([2.0, np.nan]), root=np.array([[2.0], [0.0]]), df=1)

    @property
    def log_likelihood(self):
        return LogLikelihood.of(-10.0, 3, 20)


class Particular(Plain):
    def tidy_columns(self, usual, effect: str = "fixed"):
        return {"effect": effect} | usual | {"p.value": None}

    def glance_columns(self, usual):
        return {"twice": 2 * usual["logLik"]} | usual


class Bare(Result):
    def tidy_columns(self, usual, count: int = 1):
        return usual | {"step": range(count)}


def test_estimates_give_wald_tests_and_intervals():
    found = tidy(Plain(), conf_int=True, conf_level=0.5)  # t on one degree of freedom has its quartiles at -1 and 1
    assert found["term"].tolist() == ["a", "b"]
    assert found.iloc[0, 1:].tolist() == pytest.approx([2, 2, 1, 0.5, 0, 4], abs=1e-9)
    assert found.iloc[1, 1:].isna().all()


def test_a_likelihood_gives_the_criteria():
    expected = {"logLik": -10, "AIC": 26, "BIC": 20 + 3 * math.log(20), "nobs": 20}
    assert glance(Plain()).iloc[0].to_dict() == pytest.approx(expected)


def test_a_model_chooses_its_own_columns():
    found = tidy(Particular(), conf_int=True, effect="random")
    assert list(found) == ["effect", "term", "estimate", "std.error", "statistic", "conf.low", "conf.high"]
    assert found["effect"].tolist() == ["random"] * 2
    assert glance(Particular()).iloc[0, :2].to_dict() == {"twice": -20, "logLik": -10}
    assert tidy(Bare(), count=2)["step"].tolist() == [0, 1]


@pytest.mark.parametrize("kind", [Plain, Particular, Bare])
def test_an_unknown_argument_is_refused(kind):
    with pytest.raises(RModelsError, match="unused argument 'colour'"):
        tidy(kind(), colour=1)
