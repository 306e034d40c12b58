"""Kernel regression as R's package np does it: `npregbw`, `npreg` and `npsigtest`."""

from rmodels.models.kernel.bandwidth import Bandwidths, BandwidthSummary, npregbw
from rmodels.models.kernel.fitting import npreg
from rmodels.models.kernel.regression import KernelRegression, KernelSummary, gradients, se
from rmodels.models.kernel.restarts import npseed
from rmodels.models.kernel.significance import SignificanceTest, npsigtest

__all__ = [
    "BandwidthSummary", "Bandwidths", "KernelRegression", "KernelSummary", "SignificanceTest", "gradients", "npreg",
    "npregbw", "npseed", "npsigtest", "se",
]  # fmt: skip
