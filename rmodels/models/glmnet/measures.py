"""The measures of error that `cv_glmnet` offers."""

import numpy as np

from rmodels.core.arguments import choose
from rmodels.errors import warn
from rmodels.models.glmnet.families import deviances, mean_of
from rmodels.numerics import Floats

_AVAILABLE = {
    "gaussian": ("mse", "deviance", "mae"),
    "binomial": ("deviance", "class", "auc", "mse", "mae"),
    "poisson": ("deviance", "mse", "mae"),
    "multinomial": ("deviance", "class", "mse", "mae"),
}
_TITLES = {"mse": "Mean-Squared Error", "mae": "Mean Absolute Error", "class": "Misclassification Error", "auc": "AUC"}
_LEAST_CHANCE = 1e-5  # so that one confident mistake does not decide the deviance
_FEWEST_ROWS_FOR_AUC = 10


def chosen_measure(asked: str, family: str, rows_per_fold: float) -> str:
    measure = choose(asked, ("default", "mse", "deviance", "class", "auc", "mae", "C"), "type_measure")
    available = _AVAILABLE[family]
    if measure not in available:
        if measure != "default":
            warn(
                f"Only {', '.join(available)} available as type.measure for {family.title()} models; "
                f"{available[0]} used instead"
            )
        return available[0]
    if measure == "auc" and rows_per_fold < _FEWEST_ROWS_FOR_AUC:
        warn(
            "Too few (< 10) observations per fold for type.measure='auc' in cv.lognet; changed to "
            "type.measure='deviance'. Alternatively, use smaller value for nfolds"
        )
        return "deviance"
    return measure


def measure_title(measure: str, family: str) -> str:
    return _TITLES.get(measure) or ("Mean-squared Error" if family == "gaussian" else f"{family.title()} Deviance")


def row_errors(measure: str, family: str, y: Floats, links: Floats) -> Floats:
    """The error of each row at each lambda."""
    y, means = y[:, None], mean_of(family, links)
    if measure == "deviance":
        is_chance = family in ("binomial", "multinomial")
        return deviances(family, y, np.clip(means, _LEAST_CHANCE, 1 - _LEAST_CHANCE) if is_chance else means)
    if measure == "class" and family == "binomial":
        return np.where(means > 0.5, 1 - y, y)[:, :, 0]
    if measure == "class":
        return 1 - np.take_along_axis(y[:, 0], links.argmax(axis=2), axis=1)
    misses = means - y
    errors = np.square(misses, out=misses) if measure == "mse" else np.abs(misses, out=misses)
    if family == "multinomial":
        return errors.sum(axis=2)
    return 2 * errors[:, :, 0] if family == "binomial" else errors[:, :, 0]  # a miss counts in both classes


def areas_under_curve(y: Floats, weights: Floats, links: Floats) -> Floats:
    """At each lambda, the chance that a case scores above a control, with ties counting half."""
    order = np.argsort(links.T, axis=1)
    scores = np.take_along_axis(links.T, order, axis=1)
    cases, controls = (weights * y)[order], (weights * (1 - y))[order]
    through = np.cumsum(controls, axis=1)
    rises = np.diff(scores, axis=1, prepend=-np.inf, append=np.inf) > 0
    below = np.maximum.accumulate(np.where(rises[:, :-1], through - controls, 0), axis=1)
    not_above = np.minimum.accumulate(np.where(rises[:, 1:], through, np.inf)[:, ::-1], axis=1)[:, ::-1]
    return (cases * (below + not_above)).sum(axis=1) / (2 * (weights @ y) * (weights @ (1 - y)))
