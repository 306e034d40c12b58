"""Tests of a linear model's assumptions, and what to do where they fail."""

from rmodels.diagnostics.autocorrelation import dwtest
from rmodels.diagnostics.box_cox import BoxCoxProfile, boxcox
from rmodels.diagnostics.clusters import vcovCL
from rmodels.diagnostics.heteroskedasticity import VarianceScoreTest, bptest, ncvTest
from rmodels.diagnostics.overlap import Collinearity, concurvity, ols_coll_diag
from rmodels.diagnostics.powers import PowerSummary, PowerTransform, powerTransform, testTransform
from rmodels.diagnostics.serial import SerialCorrelation, durbinWatsonTest

__all__ = [
    "BoxCoxProfile", "Collinearity", "PowerSummary", "PowerTransform", "SerialCorrelation", "VarianceScoreTest",
    "boxcox", "bptest", "concurvity", "durbinWatsonTest", "dwtest", "ncvTest", "ols_coll_diag", "powerTransform",
    "testTransform", "vcovCL",
]  # fmt: skip
