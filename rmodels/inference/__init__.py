"""What models get from the protocols that they answer to: tests, intervals, predictions and influence."""

from rmodels.inference.coefficient_tests import CoefficientTests, coeftest
from rmodels.inference.collinearity import vif
from rmodels.inference.estimates import confint_default
from rmodels.inference.hypotheses import linearHypothesis
from rmodels.inference.influence import (
    cooks_distance,
    covratio,
    dfbeta,
    dfbetas,
    dffits,
    hatvalues,
    influence,
    lm_influence,
    rstandard,
    rstudent,
    stdres,
    studres,
)
from rmodels.inference.influence_table import InfluenceMeasures, InfluentialRows, influence_measures
from rmodels.inference.likelihood import AIC, BIC, LogLikelihood
from rmodels.inference.links import power
from rmodels.inference.outliers import OutlierTest, outlierTest
from rmodels.inference.sandwich import hccm, vcovHC
from rmodels.inference.term_tests import Anova

__all__ = [
    "AIC", "BIC", "Anova", "CoefficientTests", "InfluenceMeasures", "InfluentialRows", "LogLikelihood",
    "OutlierTest", "coeftest", "confint_default", "cooks_distance", "covratio", "dfbeta", "dfbetas", "dffits",
    "hatvalues", "hccm", "influence", "influence_measures", "linearHypothesis", "lm_influence", "outlierTest", "power",
    "rstandard", "rstudent", "stdres", "studres", "vcovHC", "vif",
]  # fmt: skip
