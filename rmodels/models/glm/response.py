"""From a frame's response to the numbers that a family fits, and the means that the fit starts from."""

import numpy as np

from rmodels.errors import DataError, FitError, some_of, warn
from rmodels.formulas import checks
from rmodels.formulas.frame import ModelFrame
from rmodels.models.glm.distributions import Response, fractional
from rmodels.models.glm.families import CountFamily, Family
from rmodels.numerics import Booleans, Floats
from rmodels.values.kinds import Factor, numbers

_BINOMIALS = ("binomial", "quasibinomial")
_WHOLE_WITHIN = 1e-3
_NOT_POSITIVE = {
    "Gamma": "non-positive values not allowed for the 'Gamma' family",
    "inverse.gaussian": "positive values only are allowed for the 'inverse.gaussian' family",
}
_NEGATIVE = {
    "poisson": "negative values not allowed for the 'Poisson' family",
    "quasipoisson": "negative values not allowed for the 'quasiPoisson' family",
}


def prepare_response(family: Family, frame: ModelFrame) -> Response:
    """The response and prior weights, refused if they lie outside the family's range."""
    y, weights = _numbers(family, frame), frame.weights
    weights = np.ones(len(y)) if weights is None else weights
    if family.family in _BINOMIALS:
        response = (_proportions if y.ndim == 1 else _counts)(family, frame, y, weights)
    else:
        if y.ndim > 1:
            raise DataError(f"the {family.family} family takes a response of one column, not {y.shape[1]}")
        if family.family in _NOT_POSITIVE:
            _refuse(y <= 0, _NOT_POSITIVE[family.family], frame)
        if family.family in _NEGATIVE:
            _refuse(y < 0, _NEGATIVE[family.family], frame)
        if isinstance(family, CountFamily):
            _refuse(y < 0, "negative values not allowed for the negative binomial family", frame)
        if family.family == "poisson" and (faulty := fractional(y)).any():
            listed = some_of([f"non-integer x = {value:f}" for value in y[faulty][:3]])
            warn(f"{listed}: see {checks.rows_at(frame.rows, faulty)}; quasipoisson takes such values")
        response = Response(y=y, weights=weights)
    if not response.nobs:
        raise DataError("no observations informative: every row has zero weight")
    return response


def _numbers(family: Family, frame: ModelFrame) -> Floats:
    value, label = frame.response, frame.terms.response or ""
    if isinstance(value, Factor):
        checks.check_not_mostly_numbers(label, value, frame.rows)
        if family.family not in _BINOMIALS:
            raise DataError(
                f"NA/NaN/Inf in 'y': the response {label} is {'text' if value.is_text else 'a factor'}, and the "
                f"{family.family} family needs numbers; for two classes use family=binomial"
            )
        if value.is_text and len(value.levels) != 2:
            raise DataError(
                f"y values must be 0 <= y <= 1: {label} is text, and not of two classes ({some_of(value.levels)}); "
                f"factor({label}) would set the first against the rest"
            )
        return (value.codes > 0).astype(float)
    y = numbers(value)
    if label in frame.infinite:
        checks.check_finite("y", label, y, frame.rows)
    return y.ravel() if y.size == len(y) else y


def _refuse(faulty: Booleans, message: str, frame: ModelFrame) -> None:
    if faulty.any():
        raise DataError(f"{message}: see {frame.terms.response} in {checks.rows_at(frame.rows, faulty)}")


def _warn_unless_whole(family: Family, counts: Floats, what: str) -> None:
    if not family.is_quasi and not np.abs(counts - np.rint(counts)).max() <= _WHOLE_WITHIN:
        warn(f"non-integer {what} in a binomial glm!")


def _proportions(family: Family, frame: ModelFrame, y: Floats, weights: Floats) -> Response:
    if not weights.all():
        y = np.where(weights == 0, 0.0, y)
    _refuse((y < 0) | (y > 1), "y values must be 0 <= y <= 1", frame)
    _warn_unless_whole(family, weights * y, "#successes")
    return Response(y=y, weights=weights)


def _counts(family: Family, frame: ModelFrame, counts: Floats, weights: Floats) -> Response:
    if counts.shape[1] != 2:
        raise DataError(
            f"for the '{family.family}' family, y must be a vector of 0 and 1's\n"
            "or a 2 column matrix where col 1 is no. successes and col 2 is no. failures"
        )
    _refuse(counts.min(axis=1) < 0, "negative counts of successes or failures are not allowed", frame)
    _warn_unless_whole(family, counts, "counts")
    trials = counts[:, 0] + counts[:, 1]
    return Response(y=counts[:, 0] / np.where(trials == 0, 1.0, trials), weights=weights * trials, trials=trials)


def starting_means(family: Family, response: Response) -> Floats:
    """R's starting values: the response, moved inside the range of the mean."""
    y, variance = response.y, family.distribution.varfun
    if family.family in _BINOMIALS:
        trials = response.weights if response.trials is None else response.trials
        return (trials * y + 0.5) / (trials + 1)
    if family.family in _NEGATIVE:
        return y + 0.1
    if isinstance(family, CountFamily):
        return y + (y == 0) / 6
    if family.family == "quasi" and variance != "constant":
        return np.clip(y, 0.001, 0.999) if variance == "mu(1-mu)" else y + 0.1 * (y == 0)
    if (family.link == "log" and (y <= 0).any()) or (family.link == "inverse" and not y.all()):
        raise FitError(
            f"cannot find valid starting values: please specify some; the {family.link} link is not defined at "
            "every value of the response, so give `start` or `mustart`"
        )
    return y
