"""The small verbs on a generalized linear model, and its predictions."""

import math
from typing import Any

import numpy as np

from rmodels import generics
from rmodels.errors import ArgumentError
from rmodels.generics.dispatch import Verb, no_method
from rmodels.models.base import chosen_positions
from rmodels.models.generalized.families import Family, gaussian
from rmodels.models.generalized.fit import GeneralizedModel
from rmodels.models.generalized.summary import chosen_dispersion
from rmodels.models.likelihood import LogLikelihood
from rmodels.models.linear.fit import LinearModel
from rmodels.models.linear.prediction import doubtful_rows, linear_predictions, term_predictions
from rmodels.models.linear.verbs import covariance_matrix
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector
from rmodels.printing.numbers import undefined
from rmodels.syntax.arguments import choose


@Verb
def family(x: Any, /) -> Family:
    """The family of a fit (R's `family`).

    >>> family(glm("am ~ wt", binomial, data("mtcars"))).link
    'logit'
    """
    if isinstance(x, LinearModel):
        return gaussian()
    return x.family if isinstance(getattr(x, "family", None), Family) else no_method("family", x)


@generics.coef.register(GeneralizedModel)
def _coefficients(fit: GeneralizedModel, complete: bool = True) -> NamedVector:
    return fit.coefficients if complete else fit.coefficients.iloc[fit.solution.kept]


@generics.vcov.register(GeneralizedModel)
def _covariance(fit: GeneralizedModel, complete: bool = True, dispersion: float | None = None) -> Matrix:
    return covariance_matrix(fit.design.names, fit.solution, chosen_dispersion(fit, dispersion), complete)


@generics.fitted.register(GeneralizedModel)
def _fitted(fit: GeneralizedModel) -> NamedVector | Matrix:
    return fit.frame.padded(fit.estimate.mu)


@generics.residuals.register(GeneralizedModel)
def _residuals(fit: GeneralizedModel, type: str = "deviance") -> NamedVector | Matrix:
    kind = choose(type, ("deviance", "pearson", "working", "response", "partial"), "type")
    if kind != "partial":
        return fit.frame.padded(fit.residuals_of(kind))
    terms, _, constant = term_predictions(fit, fit.rows)
    partial = fit.frame.padded(terms + fit.estimate.working_residuals[:, None], fit.design.labels)
    return partial.with_attributes({"constant": constant})


@generics.weights.register(GeneralizedModel)
def _weights(fit: GeneralizedModel, type: str = "prior") -> NamedVector | Matrix:
    is_prior = choose(type, ("prior", "working"), "type") == "prior"
    return fit.frame.padded(fit.response.weights if is_prior else fit.estimate.working_weights)


@generics.nobs.register(GeneralizedModel)
def _rows_used(fit: GeneralizedModel) -> int:
    return fit.nobs


@generics.sigma.register(GeneralizedModel)
def _sigma(fit: GeneralizedModel) -> float:
    return undefined(math.sqrt(chosen_dispersion(fit, None)))


@generics.logLik.register(GeneralizedModel)
def _log_likelihood(fit: GeneralizedModel) -> LogLikelihood:
    parameters = fit.rank + fit.family.estimates_dispersion
    return LogLikelihood.of(parameters - fit.aic / 2, parameters, len(fit.frame))


@generics.extractAIC.register(GeneralizedModel)
def _extract_aic(fit: GeneralizedModel, scale: float = 0, k: float = 2) -> Array:
    used = len(fit.frame) - fit.df_residual  # R counts rows of zero weight here
    return np.array([used, fit.aic + (k - 2) * used]).view(Array)


@generics.predict.register(GeneralizedModel)
def _predict(
    fit: GeneralizedModel,
    newdata: Any = None,
    type: str = "link",
    se_fit: bool = False,
    dispersion: float | None = None,
    terms: Any = None,
    interval: Any = None,
) -> Any:
    if interval is not None:
        raise ArgumentError("predict() has no 'interval' for a glm, and R ignores it: use se_fit=True")
    kind = choose(type, ("link", "response", "terms"), "type")
    frame = fit.frame if newdata is None else fit.frame.for_new_data(newdata)
    rows = fit.design.on(frame)
    columns: Any = None
    if kind == "terms":
        chosen = chosen_positions(fit.design.labels, terms, "terms")
        values, unscaled, constant = term_predictions(fit, rows)
        values, unscaled = values[:, chosen], unscaled[:, chosen]
        columns, attributes = [fit.design.labels[at] for at in chosen], {"constant": constant}
    else:
        eta = fit.estimate.eta if newdata is None else linear_predictions(fit, rows)
        values = fit.family.linkinv(eta) if kind == "response" else eta
        attributes = {} if newdata is None else doubtful_rows(fit, rows)
    predictions = frame.padded(values, columns).with_attributes(attributes)
    if not se_fit:
        return predictions
    scale = undefined(math.sqrt(chosen_dispersion(fit, dispersion)))
    errors = scale * np.sqrt(unscaled if kind == "terms" else rows.squared_norms(fit.solution.covariance_root()))
    if kind == "response":
        errors *= np.abs(fit.family.mu_eta(eta))
    # With one row or one coefficient R loses the errors' names, and gets them back only from a varying slope.
    shown: Any = frame.padded(errors, columns)
    if (kind == "link" or (kind == "response" and fit.family.link == "identity")) and 1 in (len(frame), fit.rank):
        shown = np.array(shown).view(Array)
    return NamedList({"fit": predictions, "se.fit": shown, "residual.scale": scale})
