"""A glm as the weighted regression of its last step."""

from typing import TYPE_CHECKING

import numpy as np

from rmodels.inference.regression import Regression
from rmodels.models.glm.irls import columns_of
from rmodels.numerics import Floats, Integers

if TYPE_CHECKING:
    from rmodels.models.glm.fit import GeneralizedModel


class WorkingRegression(Regression):
    """The last least-squares step of a glm."""

    is_linear = False

    def __init__(self, fit: "GeneralizedModel") -> None:
        super().__init__(fit)
        self.has_unit_dispersion = not fit.family.estimates_dispersion

    @property
    def prior_weights(self) -> Floats:
        return self.fit.response.weights

    @property
    def weights(self) -> Floats:
        return self.fit.estimate.working_weights

    def residuals(self, kind: str) -> Floats:
        residuals = self.fit.residuals_of(kind)
        return residuals * np.sqrt(self.weights) if kind == "working" else residuals

    def on_columns(self, columns: Integers) -> tuple[int, float]:
        estimate = self.fit.estimate_on(columns_of(self.rows, columns))
        return estimate.rank, estimate.deviance
