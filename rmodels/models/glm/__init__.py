"""Generalized linear models and their families."""

from rmodels.models.glm import anova, intervals  # noqa: F401 (they register the verbs)
from rmodels.models.glm.cross_validation import cv_glm
from rmodels.models.glm.families import (
    Family,
    Gamma,
    binomial,
    gaussian,
    inverse_gaussian,
    nb,
    negbin,
    poisson,
    quasi,
    quasibinomial,
    quasipoisson,
)
from rmodels.models.glm.fit import GeneralizedModel, glm, glm_control
from rmodels.models.glm.summary import GeneralizedSummary
from rmodels.models.glm.verbs import family

__all__ = [
    "Family", "Gamma", "GeneralizedModel", "GeneralizedSummary", "binomial", "cv_glm", "family", "gaussian", "glm",
    "glm_control", "inverse_gaussian", "nb", "negbin", "poisson", "quasi", "quasibinomial", "quasipoisson",
]  # fmt: skip
