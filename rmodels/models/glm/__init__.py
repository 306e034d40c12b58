"""Generalized linear models and their families."""

from rmodels.models.glm.cross_validation import cv_glm
from rmodels.models.glm.families import (
    CountFamily,
    Family,
    Gamma,
    binomial,
    gaussian,
    inverse_gaussian,
    nb,
    negative_binomial,
    negbin,
    poisson,
    quasi,
    quasibinomial,
    quasipoisson,
)
from rmodels.models.glm.fit import GeneralizedModel, family, glm, glm_control
from rmodels.models.glm.summary import GeneralizedSummary

__all__ = [
    "CountFamily", "Family", "Gamma", "GeneralizedModel", "GeneralizedSummary", "binomial", "cv_glm", "family",
    "gaussian", "glm", "glm_control", "inverse_gaussian", "nb", "negative_binomial", "negbin", "poisson", "quasi",
    "quasibinomial", "quasipoisson",
]  # fmt: skip
