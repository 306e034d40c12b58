"""Influence, collinearity, tests of terms and tests of a regression's assumptions."""

from rmodels.diagnostics.autocorrelation import dwtest
from rmodels.diagnostics.box_cox import boxcox
from rmodels.diagnostics.collinearity import vif
from rmodels.diagnostics.heteroskedasticity import bptest, ncvTest
from rmodels.diagnostics.hypotheses import linearHypothesis
from rmodels.diagnostics.influence_table import influence_measures
from rmodels.diagnostics.measures import (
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
from rmodels.diagnostics.normality import shapiro_test
from rmodels.diagnostics.outliers import outlierTest
from rmodels.diagnostics.robust import coeftest, hccm, vcovHC
from rmodels.diagnostics.term_tests import Anova

__all__ = [
    "Anova", "boxcox", "bptest", "coeftest", "cooks_distance", "covratio", "dfbeta", "dfbetas", "dffits", "dwtest",
    "hatvalues", "hccm", "influence", "influence_measures", "linearHypothesis", "lm_influence", "ncvTest",
    "outlierTest", "rstandard", "rstudent", "shapiro_test", "stdres", "studres", "vcovHC", "vif",
]  # fmt: skip
