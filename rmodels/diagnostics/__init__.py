"""Tests of a linear model's assumptions."""

from rmodels.diagnostics.autocorrelation import dwtest
from rmodels.diagnostics.box_cox import BoxCoxProfile, boxcox
from rmodels.diagnostics.heteroskedasticity import VarianceScoreTest, bptest, ncvTest

__all__ = ["BoxCoxProfile", "VarianceScoreTest", "boxcox", "bptest", "dwtest", "ncvTest"]
