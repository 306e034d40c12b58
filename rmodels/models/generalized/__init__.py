"""Generalized linear models and their families."""

from rmodels.models.generalized import anova, summary  # noqa: F401 (they register the verbs)
from rmodels.models.generalized.cross_validation import cv_glm
from rmodels.models.generalized.families import (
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
from rmodels.models.generalized.fit import glm, glm_control
from rmodels.models.generalized.intervals import confint_default
from rmodels.models.generalized.links import power
from rmodels.models.generalized.verbs import family

__all__ = [
    "Gamma", "binomial", "confint_default", "cv_glm", "family", "gaussian", "glm", "glm_control", "inverse_gaussian",
    "nb", "negbin", "poisson", "power", "quasi", "quasibinomial", "quasipoisson",
]  # fmt: skip
