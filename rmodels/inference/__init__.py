"""What models get from the protocols that they answer to: tests, intervals, predictions and influence."""

from rmodels.inference.calculus import Integral, integrate, optimize, uniroot
from rmodels.inference.coefficient_tests import CoefficientTests, coefci, coeftest
from rmodels.inference.collinearity import vif
from rmodels.inference.delta import DeltaEstimate, Doses, deltaMethod, dose_p
from rmodels.inference.estimates import confint_default
from rmodels.inference.formula_parts import FormulaTerms, hat, labels, model_response, reformulate, terms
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
from rmodels.inference.links import LinkFunctions, make_link, power
from rmodels.inference.nested import lrtest, waldtest
from rmodels.inference.outliers import OutlierTest, outlierTest
from rmodels.inference.reports import printCoefmat, sumary
from rmodels.inference.sandwich import hccm, vcovHC
from rmodels.inference.term_tests import Anova
from rmodels.inference.transformations import bcPower, ilogit, logit

__all__ = [
    "AIC", "BIC", "Anova", "CoefficientTests", "DeltaEstimate", "Doses", "FormulaTerms", "InfluenceMeasures",
    "InfluentialRows", "Integral", "LinkFunctions", "LogLikelihood", "OutlierTest", "bcPower", "coefci", "coeftest",
    "confint_default", "cooks_distance", "covratio", "deltaMethod", "dfbeta", "dfbetas", "dffits", "dose_p", "hat",
    "hatvalues", "hccm", "ilogit", "influence", "influence_measures", "integrate", "labels", "linearHypothesis",
    "lm_influence", "logit", "lrtest", "make_link", "model_response", "optimize", "outlierTest", "power",
    "printCoefmat", "reformulate", "rstandard", "rstudent", "stdres", "studres", "sumary", "terms", "uniroot", "vcovHC",
    "vif", "waldtest",
]  # fmt: skip
