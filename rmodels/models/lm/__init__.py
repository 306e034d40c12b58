"""Linear models."""

from rmodels.models.lm.fit import LinearModel, MultipleResponseModel, lm
from rmodels.models.lm.matlab import MatlabModel, RSquared, fitlm
from rmodels.models.lm.summary import LinearSummary, SummaryList

__all__ = [
    "LinearModel", "LinearSummary", "MatlabModel", "MultipleResponseModel", "RSquared", "SummaryList", "fitlm", "lm",
]  # fmt: skip
