"""The lasso, ridge and elastic net along a path of penalties."""

from rmodels.models.glmnet import prediction  # noqa: F401 (they register the verbs)
from rmodels.models.glmnet.cross_validation import CrossValidatedNet, cv_glmnet
from rmodels.models.glmnet.fit import ElasticNet, glmnet
from rmodels.models.glmnet.summary import PathSummary

__all__ = [
    "CrossValidatedNet", "ElasticNet", "PathSummary", "cv_glmnet", "glmnet",
]  # fmt: skip
