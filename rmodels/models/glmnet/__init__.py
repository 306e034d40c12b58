"""The lasso, ridge and elastic net along a path of penalties."""

from rmodels.models.glmnet.coefficients import ClassArray, NumberedMatrix, SparseMatrix
from rmodels.models.glmnet.cross_validation import CrossValidatedNet, cv_glmnet
from rmodels.models.glmnet.fit import ElasticNet, glmnet
from rmodels.models.glmnet.summary import PathSummary

__all__ = [
    "ClassArray", "CrossValidatedNet", "ElasticNet", "NumberedMatrix", "PathSummary", "SparseMatrix", "cv_glmnet",
    "glmnet",
]  # fmt: skip
