"""Newton's method over the logs of the smoothing parameters.

These criteria are flat far out and often have several minima, so the path decides the answer. There are two
searches, with the step limits and stopping rules that lead to R's answers: `search_linear` for GCV and UBRE in
Gaussian models (Wood 2004), and `search_outer` for all else (Wood 2011).
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rmodels.models.gam.criteria import Trial
from rmodels.numerics import Floats

CONVERGED, STEP_FAILED, ITERATION_LIMIT = "full convergence", "step failed", "iteration limit reached"
_EPSILON = float(np.finfo(float).eps)
_LONGEST_NEWTON_STEP = 5
_LONGEST_DESCENT_STEP = 2
_LINEAR_TOLERANCE, _LINEAR_TRIES, _LINEAR_ITERATIONS = 1e-7, 15, 400
_OUTER_TOLERANCE, _OUTER_HALVINGS, _OUTER_ITERATIONS = 1e-6, 30, 200
_MOST_MODEL_ERROR = 0.8


class Search(NamedTuple):
    best: Trial
    outcome: str
    iterations: int
    gradient: Floats
    """The one that convergence was judged by."""
    hessian: Floats


def _move(trial: Trial, step: Floats) -> Trial:
    return trial.criterion.at(trial.position + step, trial)


def _newton_step(gradient: Floats, values: Floats, vectors: Floats) -> Floats:
    step = -vectors @ (gradient @ vectors / values)
    return step * min(1.0, _LONGEST_NEWTON_STEP / np.abs(step).max())


def _descent_step(gradient: Floats) -> Floats:
    return -gradient / (np.abs(gradient).max() or 1.0)


def search_linear(trial: Trial) -> Search:
    """Newton's steps where the Hessian is positive definite, and steepest descent elsewhere."""
    outcome, gain = ITERATION_LIMIT, 0.0
    for iteration in range(2, _LINEAR_ITERATIONS + 1):  # R counts the start as the first
        gradient, hessian = trial.derivatives
        better = _linear_step(trial)
        if better is not None:
            trial, gain = better, trial.score - better.score
        if iteration > 3:
            is_flat = math.sqrt(gradient @ gradient) <= _LINEAR_TOLERANCE ** (1 / 3) * (1 + abs(trial.score))
            if better is None or (is_flat and gain <= _LINEAR_TOLERANCE * (1 + trial.score)):
                outcome = STEP_FAILED if better is None else CONVERGED
                break
    last_gradient, hessian = trial.derivatives
    # A minimum may lie at zero or infinity, which Newton's method only creeps towards.
    for stride in np.diag(np.where(last_gradient < 0, 2.0, -2.0)):
        for _ in range(5):
            further = trial.criterion.as_summed(trial.position + stride)
            if not further.score < trial.score:
                break
            trial = further
    return Search(trial, outcome, iteration, gradient, hessian)


def _linear_step(trial: Trial) -> Trial | None:
    gradient, hessian = trial.derivatives
    values, vectors, _ = lapack.dsyevd(hessian)
    is_convex = values[0] > 0
    step = _newton_step(gradient, values, vectors) if is_convex else _descent_step(gradient)
    for attempt in range(1, _LINEAR_TRIES):
        if is_convex and attempt == 4:
            step = _descent_step(gradient)
        if (candidate := _move(trial, step)).score < trial.score:
            return candidate
        step = step / 2
    return None


def search_outer(trial: Trial) -> Search:
    """Newton's steps in the parameters that have not settled, with the Hessian made positive definite."""
    active = np.abs(trial.derivatives[0]) > _tolerance(trial)
    active |= not active.any()
    outcome, iteration = ITERATION_LIMIT, 0
    while outcome == ITERATION_LIMIT and iteration < _OUTER_ITERATIONS:
        iteration += 1
        better, is_indefinite = _outer_step(trial, active, iteration)
        if better is None:
            outcome = STEP_FAILED
            break
        trial, gain = better, abs(trial.score - better.score)
        slopes, bends, tolerance = np.abs(trial.derivatives[0]), trial.derivatives[1].diagonal(), _tolerance(trial)
        active = np.maximum(slopes, np.abs(bends)) > tolerance / 10
        if not is_indefinite and slopes.max() <= 5 * tolerance:
            active[:] = True
            outcome = CONVERGED if gain <= tolerance else outcome
        active[slopes.argmax()] |= not active.any()
    return Search(trial, outcome, iteration, *trial.derivatives)


def _size(trial: Trial) -> float:
    """What changes in the score are measured against."""
    scale = trial.scale_estimate
    return abs(trial.score) + abs(np.log(scale) if trial.criterion.is_likelihood else scale)


def _tolerance(trial: Trial) -> float:
    return _OUTER_TOLERANCE * _size(trial)


def _is_as_predicted(trial: Trial, candidate: Trial) -> bool:
    """Whether the quadratic model holds this far. A step beyond that can land on a plateau and stay there."""
    (gradient, hessian), step = trial.derivatives, candidate.position - trial.position
    predicted, change = float(gradient @ step + step @ hessian @ step / 2), candidate.score - trial.score
    return abs(predicted - change) < _MOST_MODEL_ERROR * (max(abs(predicted), abs(change)) + _tolerance(trial))


def _outer_step(trial: Trial, active: np.ndarray, iteration: int) -> tuple[Trial | None, bool]:
    """A better point if there is one, and whether the Hessian was clearly indefinite."""
    gradient, hessian = trial.derivatives
    values, vectors, _ = lapack.dsyevd(hessian[active][:, active])
    is_indefinite = -values[0] > math.sqrt(_EPSILON) * (_size(trial) if len(values) == 1 else abs(values[-1]))
    floor = np.abs(values).max() * _EPSILON**0.7
    is_convex = values[0] >= floor
    step, descent = np.zeros(len(gradient)), _descent_step(gradient)
    step[active] = _newton_step(gradient[active], np.maximum(np.abs(values), floor), vectors)
    found, tried_descent = None, False
    for halvings in range(_OUTER_HALVINGS + 1):
        if halvings == 4 and iteration < 10:
            length = min(float(np.linalg.norm(step)), _LONGEST_DESCENT_STEP)
            step, tried_descent = descent * (length / np.linalg.norm(descent)), True
        elif halvings:
            step = step / 2
        if not np.isfinite(step).all():
            return None, is_indefinite
        candidate = _move(trial, step)
        if candidate.score < trial.score and (halvings > 5 or _is_as_predicted(trial, candidate)):
            found = candidate
            break
    if not (is_convex or tried_descent):
        other = _line_minimum(trial, descent)
        found = other if other.score < (found or trial).score else found
    return found, is_indefinite


def _line_minimum(trial: Trial, step: Floats) -> Trial:
    """Halve the step until the score has improved and a shorter step is worse."""
    best = _move(trial, step)
    for _ in range(39):
        step = step / 2
        candidate = _move(trial, step)
        if not np.isfinite(best.score) or (candidate.score <= best.score and _is_as_predicted(trial, candidate)):
            best = candidate
        if best.score < min(trial.score, candidate.score):
            break
    return best
