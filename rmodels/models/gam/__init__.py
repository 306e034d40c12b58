"""Generalized additive models, as mgcv fits them."""

from rmodels.models.gam.checking import AdditiveCheck, gam_check, k_check
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.gam.fitting import gam
from rmodels.models.gam.summary import AdditiveSummary, AdditiveTermTests

__all__ = ["AdditiveCheck", "AdditiveModel", "AdditiveSummary", "AdditiveTermTests", "gam", "gam_check", "k_check"]
