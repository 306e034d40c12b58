"""glmnet's families: their means, null models and measures of error. Classes run along the last axis."""

import numpy as np
from scipy.special import expit, softmax, xlogy

from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError, FitError
from rmodels.models.glm.families import Family, FamilyLike, to_family
from rmodels.numerics import Floats

FAMILIES = ("gaussian", "binomial", "poisson", "multinomial")
_LINKS = {"gaussian": "identity", "binomial": "logit", "poisson": "log"}
_MOST_NEWTON_STEPS = 200


def family_name(family: FamilyLike | list[str]) -> str:
    """A name, or one of `glm`'s families with its usual link."""
    if not (callable(family) or isinstance(family, Family)):
        return choose(family, FAMILIES, "family")
    given = to_family(family)
    name = choose(given.family, FAMILIES, "family")
    if given.link != _LINKS[name]:
        raise ArgumentError(f"glmnet fits the {name} family with the {_LINKS[name]} link only, not {given.link}")
    return name


def mean_of(family: str, links: Floats) -> Floats:
    if family == "multinomial":
        return softmax(links, axis=-1)
    return links if family == "gaussian" else expit(links) if family == "binomial" else np.exp(links)


def deviances(family: str, y: Floats, means: Floats) -> Floats:
    """Each row's deviance."""
    if family == "gaussian":
        return np.square(y - means)[..., 0]
    halves = xlogy(y, y) - y * np.log(np.maximum(means, 1e-300))
    if family == "binomial":
        halves += xlogy(1 - y, 1 - y) - (1 - y) * np.log(np.maximum(1 - means, 1e-300))
    elif family == "poisson":
        halves += means - y
    return 2 * halves.sum(axis=-1)


def null_intercepts(family: str, y: Floats, weights: Floats, offset: Floats | None) -> Floats:
    """The intercepts of the model with no predictors, for weights that sum to 1."""
    shares = weights @ y
    if family == "poisson":
        return np.log(shares if offset is None else shares / (weights @ np.exp(offset)))
    intercepts = np.log(shares / (1 - shares) if family == "binomial" else shares)
    if offset is None:
        return intercepts
    intercepts -= weights @ offset
    for _ in range(_MOST_NEWTON_STEPS):
        means = mean_of(family, offset + intercepts)
        information = np.diag(weights @ means) - (means.T * weights) @ means
        step = np.linalg.lstsq(information, shares - weights @ means, rcond=1e-12)[0]
        intercepts += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            return intercepts
    raise FitError("the intercept does not converge with this offset: is it on the scale of the linear predictor?")
