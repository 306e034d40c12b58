"""Newton's method over the logs of the smoothing parameters, with a backtracking line search.

The method is that of Nocedal and Wright (2006, sections 3.1 and 3.4), as Wood (2004, 2011) applies it. The criteria
are flat far out and often have several minima, so the printed digits depend on the path and on where it stops. The
constants marked "as R" are those without which fits to simulated data print other digits than R's.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from rmodels.models.gam.criteria import Trial
from rmodels.numerics import Booleans, Floats

CONVERGED, STEP_FAILED, ITERATION_LIMIT = "full convergence", "step failed", "iteration limit reached"
_MOST_ITERATIONS = 200
_MOST_HALVINGS = 25
_LONGEST_STEP = 5  # as R
_LINEAR_TOLERANCE, _FEWEST_LINEAR_ITERATIONS = 1e-7, 4  # as R
_NEWTON_TRIES = 3  # as R
_STRIDE, _MOST_STRIDES = 2.0, 5  # as R
_OUTER_TOLERANCE = 1e-6  # as R
_LEVEL, _SETTLED = 5, 0.1  # as R, in multiples of the tolerance
_MOST_MODEL_ERROR = 0.8  # as R


class Search(NamedTuple):
    best: Trial
    outcome: str
    iterations: int
    gradient: Floats
    """The one that is reported."""
    hessian: Floats


def _is_convex(trial: Trial, moving: Booleans | slice = slice(None)) -> bool:
    return bool(np.linalg.eigvalsh(trial.derivatives[1][moving][:, moving])[0] > 0)


def _newton(trial: Trial, moving: Booleans | slice = slice(None)) -> Floats:
    """Newton's step in some parameters, with the Hessian's eigenvalues made positive so that it leads downhill."""
    gradient, hessian = trial.derivatives
    values, vectors = np.linalg.eigh(hessian[moving][:, moving])
    curvatures = np.maximum(np.abs(values), np.abs(values).max() * np.finfo(float).eps)
    step = np.zeros(len(gradient))
    step[moving] = -vectors @ (gradient[moving] @ vectors / curvatures)
    return step / max(1.0, np.abs(step).max() / _LONGEST_STEP)


def _steepest(trial: Trial) -> Floats:
    gradient = trial.derivatives[0]
    return -gradient / np.abs(gradient).max()


def _backtrack(trial: Trial, step: Floats, tries: int = _MOST_HALVINGS) -> Iterator[Trial]:
    """The points that improve on `trial`, at the whole step, at half of it, and so on."""
    if np.isfinite(step).all():
        for halvings in range(tries):
            point = trial.criterion.at(trial.position + step / 2**halvings, trial)
            if point.score < trial.score:
                yield point


def search_linear(trial: Trial) -> Search:
    """For GCV and UBRE in Gaussian models: Newton's step where the score is convex, and steepest descent elsewhere."""
    outcome = ITERATION_LIMIT
    for iteration in range(2, _MOST_ITERATIONS + 1):  # R counts the start as the first
        last = trial
        by_newton = _backtrack(last, _newton(last), _NEWTON_TRIES) if _is_convex(last) else ()
        trial = next(chain(by_newton, _backtrack(last, _steepest(last))), last)
        if iteration >= _FEWEST_LINEAR_ITERATIONS and last.score - trial.score <= _LINEAR_TOLERANCE * (1 + trial.score):
            outcome = STEP_FAILED if trial is last else CONVERGED
            break
    return Search(_towards_limits(trial), outcome, iteration, last.derivatives[0], trial.derivatives[1])


def _towards_limits(trial: Trial) -> Trial:
    """A minimum may lie at zero or infinity, which Newton's method only creeps towards. Try strides that way."""
    for stride in np.diag(np.where(trial.derivatives[0] < 0, _STRIDE, -_STRIDE)):
        for _ in range(_MOST_STRIDES):
            further = trial.criterion.as_summed(trial.position + stride)
            if not further.score < trial.score:
                break
            trial = further
    return trial


def search_outer(trial: Trial) -> Search:
    """For all other models: Newton's step, or steepest descent where the score is not convex and that does better."""
    for iteration in range(1, _MOST_ITERATIONS + 1):
        last, moving = trial, _unsettled(trial)
        points = _backtrack(last, _newton(last, moving))
        trial = next((point for point in points if _is_as_predicted(last, point)), last)
        if not _is_convex(last, moving):
            trial = min(trial, _line_minimum(last, _steepest(last)), key=lambda point: point.score)
        if trial is last:
            return Search(trial, STEP_FAILED, iteration, *trial.derivatives)
        if _is_level(trial) and last.score - trial.score <= _tolerance(trial):
            return Search(trial, CONVERGED, iteration, *trial.derivatives)
    return Search(trial, ITERATION_LIMIT, _MOST_ITERATIONS, *trial.derivatives)


def _tolerance(trial: Trial) -> float:
    """The change in the score that counts as none. The scale's part keeps it from vanishing with the score."""
    scale = trial.scale_estimate
    return _OUTER_TOLERANCE * (abs(trial.score) + abs(np.log(scale) if trial.criterion.is_likelihood else scale))


def _is_level(trial: Trial) -> bool:
    return bool(np.abs(trial.derivatives[0]).max() <= _LEVEL * _tolerance(trial))


def _unsettled(trial: Trial) -> Booleans | slice:
    """A parameter that the score no longer depends on waits until the others have caught up (Wood 2011)."""
    gradient, hessian = trial.derivatives
    if _is_level(trial):
        return slice(None)
    return ~(np.maximum(np.abs(gradient), np.abs(hessian.diagonal())) <= _SETTLED * _tolerance(trial))


def _is_as_predicted(trial: Trial, point: Trial) -> bool:
    """Whether the quadratic model holds this far. A step beyond that can land on a plateau and stay there."""
    (gradient, hessian), step = trial.derivatives, point.position - trial.position
    predicted, change = float(gradient @ step + step @ hessian @ step / 2), point.score - trial.score
    return abs(predicted - change) < _MOST_MODEL_ERROR * (max(abs(predicted), abs(change)) + _tolerance(trial))


def _line_minimum(trial: Trial, step: Floats) -> Trial:
    """Backtrack for as long as the score keeps falling."""
    best = trial
    for point in _backtrack(trial, step):
        if point.score >= best.score:
            break
        best = point
    return best
