"""Linear and generalized linear mixed models."""

from rmodels.models.mixed.accessors import REMLcrit, VarCorr, fixef, isSingular, ngrps, ranef
from rmodels.models.mixed.base import MixedModel
from rmodels.models.mixed.control import glmerControl, lmerControl
from rmodels.models.mixed.generalized import GeneralizedMixedModel, glmer
from rmodels.models.mixed.linear import LinearMixedModel, lmer
from rmodels.models.mixed.summary import MixedSummary
from rmodels.models.mixed.tested import ranova

__all__ = [
    "GeneralizedMixedModel", "LinearMixedModel", "MixedModel", "MixedSummary", "REMLcrit", "VarCorr", "fixef", "glmer",
    "glmerControl", "isSingular", "lmer", "lmerControl", "ngrps", "ranef", "ranova",
]  # fmt: skip
