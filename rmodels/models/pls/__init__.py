"""Principal component regression and partial least squares."""

from rmodels.models.pls.fit import ComponentRegression, ComponentSummary, explvar, pcr, plsr, scores
from rmodels.models.pls.measures import MSEP, R2, RMSEP, ValidationMeasure

__all__ = [
    "MSEP", "R2", "RMSEP", "ComponentRegression", "ComponentSummary", "ValidationMeasure", "explvar", "pcr",
    "plsr", "scores",
]  # fmt: skip
