"""Models of counts and of categories: the negative binomial, proportional odds and the multinomial logit."""

from rmodels.models.categorical.counts import NegativeBinomialModel, NegativeBinomialSummary, glm_nb
from rmodels.models.categorical.multinomial import MultinomialModel, MultinomialSummary, multinom
from rmodels.models.categorical.ordinal import OrdinalModel, OrdinalSummary, polr

__all__ = [
    "MultinomialModel", "MultinomialSummary", "NegativeBinomialModel", "NegativeBinomialSummary", "OrdinalModel",
    "OrdinalSummary", "glm_nb", "multinom", "polr",
]  # fmt: skip
