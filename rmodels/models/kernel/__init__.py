"""Kernel regression as R's package np does it: `npregbw`, `npreg` and `npsigtest`."""

from rmodels.models.kernel.bandwidth import npregbw
from rmodels.models.kernel.regression import gradients, npreg, se
from rmodels.models.kernel.restarts import npseed
from rmodels.models.kernel.significance import npsigtest

__all__ = ["gradients", "npreg", "npregbw", "npseed", "npsigtest", "se"]
