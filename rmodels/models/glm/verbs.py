"""The small verbs on a generalized linear model, and its predictions."""

import math
from typing import Any

import numpy as np

from rmodels import generics
from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError
from rmodels.inference.prediction import linear_prediction, term_prediction
from rmodels.models.glm.families import Family, gaussian
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.models.glm.summary import chosen_dispersion
from rmodels.models.lm.fit import LinearModel
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector
from rmodels.printing.numbers import undefined


@public
def family(object: Any) -> Family:
    """The family of a fit (R's `family`).

    >>> family(glm("am ~ wt", binomial, data("mtcars"))).link
    'logit'
    """
    if isinstance(object, LinearModel):
        return gaussian()
    return object.family if isinstance(getattr(object, "family", None), Family) else no_method("family", object)


@generics.vcov.register(GeneralizedModel)
def _covariance(fit: GeneralizedModel, complete: bool = True, dispersion: float | None = None) -> Matrix:
    return fit.estimates.replace(scale=chosen_dispersion(fit, dispersion)).covariance_matrix(complete)


@generics.fitted.register(GeneralizedModel)
def _fitted(fit: GeneralizedModel) -> NamedVector | Matrix:
    return fit.frame.padded(fit.estimate.mu)


@generics.residuals.register(GeneralizedModel)
def _residuals(fit: GeneralizedModel, type: str = "deviance") -> NamedVector | Matrix:
    kind = choose(type, ("deviance", "pearson", "working", "response", "partial"), "type")
    if kind != "partial":
        return fit.frame.padded(fit.residuals_of(kind))
    terms = term_prediction(fit, fit.frame)
    return terms.labelled(terms.values + fit.estimate.working_residuals[:, None])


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
    estimates = fit.estimates.replace(scale=chosen_dispersion(fit, dispersion)) if se_fit else fit.estimates
    if kind == "terms":
        found = term_prediction(fit, frame, terms, estimates)
    else:
        found = linear_prediction(fit, frame, se_fit, estimates)
        found = found.replace(values=fit.estimate.eta) if newdata is None else found
        found = found.through(fit.link) if kind == "response" else found
    if not se_fit:
        return found.labelled()
    # With one row or one coefficient R loses the errors' names, and gets them back only from a varying slope.
    is_flat = kind == "link" or (kind == "response" and fit.family.link == "identity")
    errors = found.labelled_errors(not (is_flat and 1 in (len(frame), fit.rank)))
    return NamedList(
        {"fit": found.labelled(), "se.fit": errors, "residual.scale": undefined(math.sqrt(estimates.scale))}
    )
