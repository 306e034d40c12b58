"""The small verbs on a linear model."""

import math
from typing import Any

import numpy as np

from rmodels import generics
from rmodels.core.arguments import check_number, choose
from rmodels.errors import warn
from rmodels.inference.likelihood import LogLikelihood, normal_log_likelihood
from rmodels.inference.prediction import term_prediction
from rmodels.models.lm.fit import LeastSquaresModel, LinearModel, MultipleResponseModel
from rmodels.models.lm.summary import LinearSummary
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix, NamedVector, named
from rmodels.printing.numbers import undefined


@generics.coef.register(MultipleResponseModel)
def _coefficients(fit: Any, complete: bool = True) -> NamedVector | Matrix:
    return fit.coefficients if complete else fit.coefficients.iloc[fit.solution.kept]


@generics.vcov.register(LinearSummary)
def _summarized_covariance(summary: LinearSummary, complete: bool = True) -> Matrix:
    return summary.fit.vcov(complete)


@generics.confint.register(LeastSquaresModel)
def _intervals(fit: Any, parm: Any = None, level: float = 0.95) -> Matrix:
    if not fit.df_residual:
        warn("NaNs produced: the fit has no residual degrees of freedom")
    return fit.estimates.intervals(parm, level)


@generics.fitted.register(LeastSquaresModel)
def _fitted(fit: LeastSquaresModel) -> NamedVector | Matrix:
    return fit.frame.padded(fit.fitted_array, fit.response_names)


@generics.residuals.register(LeastSquaresModel)
def _residuals(fit: LeastSquaresModel, type: str = "working") -> NamedVector | Matrix:
    kind = choose(type, ("working", "response", "deviance", "pearson", "partial"), "type")
    if kind == "partial" and isinstance(fit, LinearModel):
        terms = term_prediction(fit, fit.frame)
        return terms.labelled(terms.values + fit.residual_array[:, None])
    values = fit.weighted_residuals if kind in ("deviance", "pearson") else fit.residual_array
    return fit.frame.padded(values, fit.response_names)


@generics.weights.register(LeastSquaresModel)
def _weights(fit: LeastSquaresModel) -> Array | None:
    weights = fit.frame.weights
    return None if weights is None else np.array(fit.frame.padded(weights)).view(Array)


@generics.nobs.register(LeastSquaresModel)
def _rows_used(fit: LeastSquaresModel) -> int:
    return fit.nobs


@generics.deviance.register(LeastSquaresModel)
def _deviance(fit: Any) -> Any:
    return fit.deviance if isinstance(fit, LinearModel) else _per_response(fit, fit.solution.rss)


@generics.sigma.register(LeastSquaresModel)
def _sigma(fit: Any) -> Any:
    if isinstance(fit, LinearModel):
        return undefined(math.sqrt(fit.dispersion))
    return _per_response(fit, np.sqrt(fit.solution.rss / fit.df_residual))


def _per_response(fit: MultipleResponseModel, values: Floats) -> NamedVector | Array:
    return named(values, fit.response_names) if fit.response_names else values.copy().view(Array)


@generics.logLik.register(LinearModel)
def _log_likelihood(fit: LinearModel, REML: bool = False) -> LogLikelihood:
    count = fit.df_residual if REML else fit.nobs
    value = normal_log_likelihood(fit.deviance, count, fit.frame.weights)
    if REML:
        value -= np.log(np.abs(fit.solution.r.diagonal())).sum()
    return LogLikelihood.of(undefined(value), fit.rank + 1, count)


def selection_criterion(rss: Any, rank: Any, rows: int, scale: float = 0, k: float = 2) -> Any:
    """The AIC that `step` uses for linear models, or Mallows' Cp when `scale` is the error variance."""
    return (rss / scale - rows if scale > 0 else rows * np.log(rss / rows)) + k * rank


@generics.extractAIC.register(LinearModel)
def _extract_aic(fit: LinearModel, scale: float = 0, k: float = 2) -> Array:
    scale, k = check_number(scale, "scale"), check_number(k, "k")
    rows = len(fit.frame)  # R counts rows of zero weight here
    used = rows - fit.df_residual
    return np.array([used, selection_criterion(fit.deviance, used, rows, scale, k)]).view(Array)
