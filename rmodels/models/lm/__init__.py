"""Linear models."""

from rmodels.models.lm import anova, multivariate, prediction, verbs  # noqa: F401 (they register the verbs)
from rmodels.models.lm.fit import LinearModel, MultipleResponseModel, lm
from rmodels.models.lm.matlab import MatlabModel, fitlm
from rmodels.models.lm.summary import LinearSummary

__all__ = [
    "LinearModel", "LinearSummary", "MatlabModel", "MultipleResponseModel", "fitlm", "lm",
]  # fmt: skip
