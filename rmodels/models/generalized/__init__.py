"""Generalized linear models and their families."""

from rmodels.models.generalized.families import (
    Gamma,
    binomial,
    gaussian,
    inverse_gaussian,
    poisson,
    quasi,
    quasibinomial,
    quasipoisson,
)
from rmodels.models.generalized.links import power

__all__ = [
    "Gamma", "binomial", "gaussian", "inverse_gaussian", "poisson", "power", "quasi", "quasibinomial", "quasipoisson",
]  # fmt: skip
