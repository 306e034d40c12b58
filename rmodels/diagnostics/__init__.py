"""Tests of a linear model's assumptions."""

from rmodels.diagnostics.autocorrelation import dwtest
from rmodels.diagnostics.box_cox import boxcox
from rmodels.diagnostics.heteroskedasticity import bptest, ncvTest

__all__ = [
    "boxcox", "bptest", "dwtest", "ncvTest",
]  # fmt: skip
