"""Generalized additive models, as mgcv fits them."""

from rmodels.models.gam import (
    prediction,  # noqa: F401 (they register the verbs)
    summary,  # noqa: F401 (they register the verbs)
    verbs,  # noqa: F401 (they register the verbs)
)
from rmodels.models.gam.checking import gam_check, k_check
from rmodels.models.gam.fit import gam

__all__ = ["gam", "gam_check", "k_check"]
