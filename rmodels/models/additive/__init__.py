"""Generalized additive models, as mgcv fits them."""

from rmodels.models.additive import prediction, summary, verbs  # noqa: F401 (they register the verbs)
from rmodels.models.additive.checking import gam_check, k_check
from rmodels.models.additive.fit import gam

__all__ = ["gam", "gam_check", "k_check"]
