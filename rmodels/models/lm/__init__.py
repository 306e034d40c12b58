"""Linear models."""

from rmodels.models.lm.aliases import Aliases, alias
from rmodels.models.lm.fit import LinearModel, MultipleResponseModel, lm
from rmodels.models.lm.levels import dummy_coef
from rmodels.models.lm.matlab import MatlabModel, RSquared, fitlm
from rmodels.models.lm.summary import LinearSummary, SummaryList

__all__ = [
    "Aliases",
    "LinearModel",
    "LinearSummary",
    "MatlabModel",
    "MultipleResponseModel",
    "RSquared",
    "SummaryList",
    "alias",
    "dummy_coef",
    "fitlm",
    "lm",
]  # fmt: skip
