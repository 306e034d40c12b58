"""What the fits of `glm` and `gam` share: a family, and the vectors that follow from its means."""

from typing import Any, cast

import numpy as np

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import public
from rmodels.inference.likelihood import HasLikelihood
from rmodels.inference.links import Link
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.inference.refitting import FormulaModel
from rmodels.models.glm.distributions import Response
from rmodels.models.glm.families import Family
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, NamedVector, Vector


class FamilyModel(FormulaModel, HasLinearPredictor, HasLikelihood):
    """A model whose response follows a family."""

    estimate: Any
    """It has `family`, `response`, `eta`, `mu`, `working_weights`, `working_residuals`, `deviance` and `converged`."""

    def by_row(self, values: Floats) -> NamedVector | Vector:
        return self.frame.rows.vector(values)

    def padded(self, values: Floats) -> NamedVector | Vector:
        return cast(NamedVector, self.frame.padded(values))

    @property
    def family(self) -> Family:
        return self.estimate.family

    @property
    def link(self) -> Link:
        return self.family.link_function

    @property
    def response(self) -> Response:
        return self.estimate.response

    @property
    def nobs(self) -> int:
        return self.response.nobs

    @property
    def df_null(self) -> int:
        return self.nobs - self.design.intercept

    @property
    def df_residual(self) -> float:
        raise NotImplementedError

    @property
    def aic(self) -> float:
        raise NotImplementedError

    @property
    def deviance(self) -> float:
        return self.estimate.deviance

    @property
    def converged(self) -> bool:
        return self.estimate.converged

    @property
    def residuals(self) -> NamedVector | Vector:
        """The working residuals, as in R. The function `residuals` gives deviance residuals."""
        return self.by_row(self.estimate.working_residuals)

    @property
    def fitted_values(self) -> NamedVector | Vector:
        return self.by_row(self.estimate.mu)

    @property
    def linear_predictors(self) -> NamedVector | Vector:
        return self.by_row(self.estimate.eta)

    @property
    def weights(self) -> NamedVector | Vector:
        """The working weights, as in R. The function `weights` gives the prior weights."""
        return self.by_row(self.estimate.working_weights)

    @property
    def prior_weights(self) -> NamedVector | Vector:
        return self.by_row(self.response.weights)

    @property
    def y(self) -> NamedVector | Vector:
        return self.by_row(self.response.y)

    def residuals_of(self, kind: str) -> Floats:
        """The "deviance", "pearson", "working" or "response" residuals of the fitted rows."""
        y, weights, mu = self.response.y, self.response.weights, self.estimate.mu
        if kind == "working":
            return self.estimate.working_residuals
        if kind == "response":
            return y - mu
        if kind == "pearson":
            return (y - mu) * np.sqrt(weights) / np.sqrt(self.family.variance(mu))
        return np.copysign(np.sqrt(np.maximum(self.family.dev_resids(y, mu, weights), 0.0)), y - mu)

    @public
    def get_weights(self, type: str = "prior") -> NamedVector | Vector:
        """The weights of the rows.

        Args:
            type: It is "prior" for those given, or "working" for those of the last step.
        """
        is_prior = choose(type, ("prior", "working"), "type") == "prior"
        return self.padded(self.response.weights if is_prior else self.estimate.working_weights)

    @public
    def extractAIC(self, scale: float = 0, k: float = 2) -> Array:
        """The degrees of freedom and the AIC that `step` uses.

        Args:
            scale: It changes nothing, since only a linear model uses it.
            k: The penalty for each degree of freedom.
        """
        used = len(self.frame) - self.df_residual  # R counts rows of zero weight here
        return np.array([used, self.aic + (check_number(k, "k") - 2) * used]).view(Array)
