"""The small verbs on a linear model."""

import math
from typing import Any

import numpy as np
from scipy import special

from rmodels import generics
from rmodels.errors import warn
from rmodels.models.base import chosen_positions, interval_table, named
from rmodels.models.likelihood import LogLikelihood, normal_log_likelihood
from rmodels.models.linear.fit import LeastSquaresModel, LinearModel, MultipleResponseModel
from rmodels.models.linear.prediction import term_predictions
from rmodels.models.linear.summary import LinearSummary
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import Solution
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.numbers import undefined
from rmodels.syntax.arguments import check_level, check_number, choose


def full_covariance(solution: Solution, dispersion: float) -> Floats:
    """The coefficients' covariance, with NA in the rows and columns of aliased ones."""
    size, estimable = len(solution.coefficients), undefined(solution.unscaled_covariance() * dispersion)
    if solution.rank == size:
        return estimable
    covariance = np.full((size, size), np.nan)
    covariance[np.ix_(solution.kept, solution.kept)] = estimable
    return covariance


def covariance_matrix(names: list[str], solution: Solution, dispersion: float, complete: bool = True) -> Matrix:
    matrix = Matrix(full_covariance(solution, dispersion), index=names, columns=names, copy=False)
    return matrix if complete else matrix.iloc[solution.kept, solution.kept]


@generics.coef.register(LeastSquaresModel)
def _coefficients(fit: Any, complete: bool = True) -> NamedVector | Matrix:
    return fit.coefficients if complete else fit.coefficients.iloc[fit.solution.kept]


@generics.vcov.register(LinearModel)
def _covariance(fit: LinearModel, complete: bool = True) -> Matrix:
    return covariance_matrix(fit.design.names, fit.solution, fit.dispersion, complete)


@generics.vcov.register(LinearSummary)
def _summarized_covariance(summary: LinearSummary, complete: bool = True) -> Matrix:
    return _covariance(summary.fit, complete)


@generics.vcov.register(MultipleResponseModel)
def _joint_covariance(fit: MultipleResponseModel) -> Matrix:
    names, values = _named_covariance(fit)
    return Matrix(values, index=names, columns=names)


def _named_covariance(fit: LeastSquaresModel) -> tuple[list[str], np.ndarray]:
    if isinstance(fit, LinearModel):
        return fit.design.names, full_covariance(fit.solution, fit.dispersion)
    residuals = fit.weighted_residuals
    responses = fit.response_names or [""] * residuals.shape[1]
    names = [f"{response}:{name}" for response in responses for name in fit.design.names]
    return names, np.kron(residuals.T @ residuals / fit.df_residual, full_covariance(fit.solution, 1.0))


@generics.confint.register(LeastSquaresModel)
def _intervals(fit: LeastSquaresModel, parm: Any = None, level: float = 0.95) -> Matrix:
    if not fit.df_residual:
        warn("NaNs produced: the fit has no residual degrees of freedom")
    names, covariance = _named_covariance(fit)
    chosen = chosen_positions(names, parm)
    estimates = fit.solution.coefficients.ravel("F")[chosen]
    quantile = undefined(special.stdtrit(fit.df_residual, (1 + check_level(level)) / 2))
    margins = np.where(np.isnan(estimates), np.nan, np.sqrt(covariance.diagonal()[chosen]) * quantile)
    return interval_table([names[at] for at in chosen], estimates - margins, estimates + margins, level)


@generics.fitted.register(LeastSquaresModel)
def _fitted(fit: LeastSquaresModel) -> NamedVector | Matrix:
    return fit.frame.padded(fit.fitted_array, fit.response_names)


@generics.residuals.register(LeastSquaresModel)
def _residuals(fit: LeastSquaresModel, type: str = "working") -> NamedVector | Matrix:
    kind = choose(type, ("working", "response", "deviance", "pearson", "partial"), "type")
    if kind == "partial" and isinstance(fit, LinearModel):
        terms, _, constant = term_predictions(fit, fit.rows)
        partial = fit.frame.padded(terms + fit.residual_array[:, None], fit.design.labels)
        return partial.with_attributes({"constant": constant})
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
