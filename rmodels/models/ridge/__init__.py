"""Ridge regression as MASS fits it."""

from rmodels.models.ridge.fit import RidgeModel, lm_ridge, select

__all__ = ["RidgeModel", "lm_ridge", "select"]
