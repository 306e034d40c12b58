"""Penalized regression: `glmnet`, `cv_glmnet` and `lm_ridge`."""

from rmodels.models.penalized import prediction, summary, updating  # noqa: F401 (they register the verbs)
from rmodels.models.penalized.cross_validation import cv_glmnet
from rmodels.models.penalized.fit import glmnet
from rmodels.models.penalized.ridge import lm_ridge, select

__all__ = ["cv_glmnet", "glmnet", "lm_ridge", "select"]
