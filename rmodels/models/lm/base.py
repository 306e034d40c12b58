"""What the fits of `lm`, to one response or several, share with each other and with those of `rlm`, `nls` and `glm`."""

import math
from functools import cached_property
from typing import Generic, TypeVar, cast

import numpy as np
from scipy.linalg import lapack

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.types import Selection
from rmodels.errors import warn
from rmodels.inference.estimates import HasEstimates
from rmodels.inference.likelihood import HasLikelihood, LogLikelihood, normal_log_likelihood
from rmodels.inference.prediction import HasLinearPredictor, term_prediction
from rmodels.inference.refitting import FormulaModel, FrameModel
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import Solution, row_space
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector
from rmodels.printing.layout import coefficients_text
from rmodels.printing.numbers import undefined
from rmodels.printing.settings import fewer_digits
from rmodels.values.kinds import Columns

Values = TypeVar("Values", bound=NamedVector | Matrix)
"""What holds a value for each row and response."""


class ResidualModel(FrameModel, HasEstimates):
    """A fit whose residuals are the response less the fitted values. Arrays have a column for each of several."""

    response: Floats
    nobs: int

    @property
    def rank(self) -> int:
        raise NotImplementedError

    @cached_property
    def fitted_array(self) -> Floats:
        raise NotImplementedError

    @cached_property
    def residual_array(self) -> Floats:
        return self.response - self.fitted_array

    @property
    def weighted_residuals(self) -> Floats:
        weights = self.frame.weights
        return self.residual_array if weights is None else (self.residual_array.T * np.sqrt(weights)).T

    @property
    def weights(self) -> Array | None:
        return None if self.frame.weights is None else self.frame.weights.copy().view(Array)

    @property
    def df_residual(self) -> int:
        return self.nobs - self.rank


class NormalModel(ResidualModel, HasLikelihood):
    """A fit to one response, whose likelihood is that of normal errors."""

    @property
    def deviance(self) -> float:
        return float(self.weighted_residuals @ self.weighted_residuals)

    @property
    def log_likelihood(self) -> LogLikelihood:
        value = normal_log_likelihood(self.deviance, self.nobs, self.frame.weights)
        return LogLikelihood.of(undefined(value), self.rank + 1, self.nobs)

    @property
    def dispersion(self) -> float:
        """The estimate of the error variance."""
        return self.deviance / (self.nobs - self.rank) if self.nobs > self.rank else undefined(np.nan)

    @public
    def get_deviance(self) -> float:
        """The residual sum of squares."""
        return self.deviance

    @public
    def get_sigma(self) -> float:
        """The residual standard error, from the deviance."""
        return undefined(math.sqrt(self.dispersion))


class NumericModel(FormulaModel, ResidualModel, Generic[Values]):
    """A fit of a formula's terms, whose residuals and fitted values carry the rows' names."""

    @property
    def response_names(self) -> list[str] | None:
        response = self.frame.response
        return list(response.names) if isinstance(response, Columns) and response.names else None

    def _by_row(self, values: Floats) -> Values:
        rows = self.frame.rows
        return cast(Values, rows.vector(values) if values.ndim == 1 else rows.matrix(values, self.response_names))

    @property
    def residuals(self) -> Values:
        return self._by_row(self.residual_array)

    @property
    def fitted_values(self) -> Values:
        return self._by_row(self.fitted_array)

    @public
    def get_fitted(self) -> Values:
        """The fitted values, on the data's own index."""
        return cast(Values, self.frame.padded(self.fitted_array, self.response_names))

    @public
    def get_residuals(self, type: str = "working") -> Values:
        """The residuals, on the data's own index.

        Args:
            type: "working" and "response" are the plain residuals, and "deviance" and "pearson" multiply them by the
                roots of the weights. "partial" adds each term's share of the fit, in a matrix with a column for each.
        """
        kind = choose(type, ("working", "response", "deviance", "pearson", "partial"), "type")
        if kind == "partial" and isinstance(self, HasLinearPredictor):
            terms = term_prediction(self, self.frame)
            return cast(Values, terms.labelled(terms.values + self.residual_array[:, None]))
        values = self.weighted_residuals if kind in ("deviance", "pearson") else self.residual_array
        return cast(Values, self.frame.padded(values, self.response_names))

    @public
    def get_weights(self) -> Array | None:
        """The weights, or None if the fit has none."""
        return None if self.weights is None else np.array(self.frame.padded(self.weights)).view(Array)


class SolvedModel(FormulaModel):
    """A fit that ends in a least-squares solution: that of `lm`, or the last step of `glm`."""

    triangle: Floats
    """The weighted design and response, less any offset, reduced by `reduce_rows`."""
    solution: Solution

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def x(self) -> Matrix:
        return self.rows.labelled()

    @property
    def offset(self) -> Array | None:
        return None if self.frame.offset is None else self.frame.offset.view(Array)

    def row_space(self) -> Floats:
        return row_space(self.triangle, self.solution)


class LeastSquaresModel(SolvedModel, NumericModel[Values]):
    """What `lm` gives for one response or several."""

    r_fields = (
        "coefficients", "residuals", "effects", "rank", "fitted_values", "assign", "df_residual", "weights",
        "offset", "contrasts", "xlevels", "call", "terms", "model", "na_action", "x", "y", "qr",
    )  # fmt: skip

    @cached_property
    def fitted_array(self) -> Floats:
        values = self.rows.times(self.solution.usable_coefficients())
        if (offset := self.frame.offset) is not None:
            values.T[:] += offset
        if self.df_residual == 0:  # exactly, where arithmetic would leave noise
            weights = self.frame.weights
            used = slice(None) if weights is None else weights > 0
            values[used] = self.response[used]
        return values

    @property
    def y(self) -> Values:
        return self._by_row(self.response)

    def householder(self) -> tuple[Floats, Floats, Floats]:
        """LAPACK's reflectors and scales for the weighted rows, with aliased columns last; and the weights' roots."""
        root = np.ones(len(self.frame)) if self.frame.weights is None else np.sqrt(self.frame.weights)
        x = (self.rows.dense()[:, self._pivot] * root[:, None])[root > 0]
        reflectors, scales = lapack.dgeqrf(x)[:2] if x.size else (x, np.empty(0))
        return reflectors, scales, root

    @property
    def _pivot(self) -> Integers:
        return np.append(self.solution.kept, np.setdiff1d(np.arange(len(self.design.names)), self.solution.kept))

    @property
    def qr(self) -> NamedList:
        """R's compact form, in which each reflector is stored times its scale."""
        factored, scales, root = self.householder()
        factored[:, : len(scales)] += np.tril(factored[:, : len(scales)], -1) * (scales - 1)
        matrix = self.frame.rows.take(root > 0).matrix(factored, [self.design.names[at] for at in self._pivot])
        parts = {"qr": matrix.with_attributes({"assign": self.assign}), "qraux": scales.view(Array)}
        return NamedList(parts, pivot=(self._pivot + 1).view(Array), tol=self.settings["tol"], rank=self.rank)

    @property
    def assign(self) -> Array:
        return self.design.assign.copy().view(Array)

    def coefficient_text(self, digits: int) -> str:
        return coefficients_text(self.design.names, self.solution.coefficients, digits)

    def r_text(self, digits: int | None = None) -> str:
        if not self.design.names:
            return f"\nCall:\n{self.call}\n\nNo coefficients\n\n"
        return f"\nCall:\n{self.call}\n\nCoefficients:\n{self.coefficient_text(digits or fewer_digits())}\n"

    @public
    def confint(self, parm: Selection | None = None, level: float = 0.95) -> Matrix:
        """Confidence intervals for the coefficients, from the t distribution.

        Args:
            parm: Their names, or numbers from 1. The default is all.
            level: The confidence level.
        """
        if not self.df_residual:
            warn("NaNs produced: the fit has no residual degrees of freedom")
        return self.estimates.intervals(parm, level)
