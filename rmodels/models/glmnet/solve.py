"""From observations to a path of coefficients: standardize, run the compiled path, and return to the data's scale.

This module loads numba, and so is itself loaded on first use.
"""

import math
from typing import NamedTuple

import numpy as np

from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.errors import DataError, FitError, warn
from rmodels.models.glmnet import descent
from rmodels.models.glmnet.coefficients import Path
from rmodels.models.glmnet.descent import Columns, Penalty, Quadratic, Search
from rmodels.models.glmnet.families import FAMILIES, deviances, mean_of, null_intercepts
from rmodels.models.glmnet.likelihoods import GAUSSIAN, Likelihood
from rmodels.models.glmnet.moments import Moments, moments_of, origin_of
from rmodels.models.glmnet.observations import Observations
from rmodels.models.glmnet.options import Options
from rmodels.models.glmnet.path import Schedule, Screen, follow_path
from rmodels.numerics import Floats
from rmodels.numerics.stopping import stoppable

_LINE = 8  # doubles in a line of the cache
_CONSTANT_RESPONSE = "y is constant; gaussian glmnet fails at standardization step"


class _Standardized(NamedTuple):
    """A problem on the scale that the path works on, with what is needed to undo that."""

    columns: Columns
    data: Likelihood
    means: Floats
    deviations: Floats
    lengths: Floats
    intercepts: Floats
    y_center: float
    y_scale: float
    null_loss: float
    null_deviance: float
    nobs: int


def solve(seen: Observations, options: Options, moments: Moments | None = None) -> Path:
    """The path for these rows. If `moments` are given, they stand for the rows."""
    if not options.by_covariance:
        return _follow(_from_rows(seen, options), options)
    moments = moments or moments_of(seen, origin_of(seen))
    if not np.isfinite(moments.products).all():
        raise seen.refuse_values()
    return _follow(_from_moments(moments, options), options)


def _from_moments(moments: Moments, options: Options) -> _Standardized:
    means, products = moments.centered()
    deviations, width = np.sqrt(products.diagonal()[:-1]), len(means) - 1
    if not options.intercept:
        products, means = products + means * means[:, None], np.zeros_like(means)
    variance = products[-1, -1]
    if not variance > 0:
        raise DataError(_CONSTANT_RESPONSE)
    scales, y_scale = _scales(deviations, options), np.sqrt(variance)
    gram = products[:-1, :-1] / scales / scales[:, None]
    gradients = products[-1:, :-1] / scales / y_scale
    nothing, no_rows = np.empty(0), np.empty((1, 0))
    starts = np.arange(width) * width
    columns = Columns(descent.GRAM, gram.ravel(), starts, starts + width, np.empty(0, np.int64), nothing)
    data = Likelihood(GAUSSIAN, gradients, nothing, no_rows, no_rows, no_rows, nothing)
    null_deviance = variance * moments.products[-1, -1]
    return _Standardized(
        columns, data, means[:-1], deviations, np.zeros(width), np.zeros(1), means[-1], y_scale, 1.0, null_deviance,
        moments.nobs,
    )  # fmt: skip


def _scales(deviations: Floats, options: Options) -> Floats:
    return np.where(deviations > 0, deviations, 1) if options.standardize else np.ones(len(deviations))


def _aligned(count: int) -> Floats:
    """An empty vector that starts a line of the cache, so that no wide load straddles two."""
    room = np.empty(count + _LINE)
    start = -(room.ctypes.data // room.itemsize) % _LINE
    return room[start : start + count]


def _copied_columns(seen: Observations) -> Columns:
    """The predictors, followed by a column of ones."""
    x, (count, width) = seen.x, seen.x.shape
    centers = np.zeros(width + 1)
    if isinstance(x, np.ndarray):
        stride = -(-count // _LINE) * _LINE
        values = _aligned((width + 1) * stride)
        grid, starts = values.reshape(-1, stride), np.arange(width + 1) * stride
        grid[:-1, :count], grid[-1] = x.T, 1
        return Columns(descent.DENSE, values, starts, starts + count, np.empty(0, np.int64), centers)
    x, centers[-1] = x.tocsc(copy=True), -1
    x.sum_duplicates()
    starts = np.append(x.indptr, x.nnz).astype(np.int64)
    return Columns(descent.SPARSE, x.data, starts[:-1], starts[1:], x.indices.astype(np.int64), centers)


def _from_rows(seen: Observations, options: Options) -> _Standardized:
    seen.check_response()
    (count, width), total = seen.x.shape, seen.weights.sum()
    columns, weights, found = _copied_columns(seen), seen.weights / total, np.empty((3, width))
    descent.center_and_scale(columns, weights, options.intercept, options.standardize, found)
    if not np.isfinite(found).all():
        raise seen.refuse_values()
    family, y = seen.family, seen.y
    links = np.zeros(y.shape) if seen.offset is None else seen.offset
    intercepts, y_center, y_scale = np.zeros(y.shape[1]), 0.0, 1.0
    if family == "gaussian":
        y, links = y - links, np.zeros(y.shape)
        if options.intercept:
            origin = y[weights.argmax(), 0]
            y_center = origin + weights @ (y[:, 0] - origin)
        y_scale = np.sqrt(weights @ np.square(y[:, 0] - y_center))
        if not 0 < y_scale < np.inf:
            raise seen.refuse_values() if y_scale else DataError(_CONSTANT_RESPONSE)
        y = (y - y_center) / y_scale
    elif options.intercept:
        intercepts = null_intercepts(family, y, weights, seen.offset)
    links = links + intercepts
    if family == "multinomial":
        links = np.maximum(links - links.max(axis=1, keepdims=True), -200)
    deviance = float(weights @ deviances(family, y, mean_of(family, links)))
    if not np.isfinite(deviance):
        raise DataError("the offset is too large: it should be on the scale of the linear predictor, as log(n) is")
    if deviance <= 1e-14 * np.abs(y).max():
        raise DataError("y is constant: the model with no predictors fits it exactly")
    y, links = y.T.copy(), links.T.copy()
    data = Likelihood(FAMILIES.index(family), y, weights, links, np.exp(links), np.zeros(y.shape), np.zeros(len(y)))
    means = found[0] if options.intercept else np.zeros(width)
    return _Standardized(
        columns, data, means, found[1], found[2], intercepts, y_center, y_scale,
        1.0 if family == "gaussian" else deviance / 2, deviance * total * y_scale**2, count,
    )  # fmt: skip


def _schedule(problem: _Standardized, options: Options) -> Schedule:
    control, width = options.control, len(problem.means)
    if options.lambdas is None:
        span = options.lambda_min_ratio
        span = (0.01 if problem.nobs < width else 1e-4) if span is None else span
        lambdas = np.empty(options.nlambda)
        ratio = max(span, control["eps"], 1e-300) ** (1 / max(1, options.nlambda - 1))
    else:
        lambdas, ratio = options.lambdas / problem.y_scale, 0.0
    fewest, most = int(max(2, min(control["mnlam"], len(lambdas)))), int(min(control["dfmax"], width))
    return Schedule(
        lambdas, float(ratio), problem.null_loss, fewest, float(control["fdev"]), float(control["devmax"]), most
    )


def _follow(problem: _Standardized, options: Options) -> Path:
    columns, data, control = problem.columns, problem.data, options.control
    width, classes, rows = len(problem.means), len(data.y), len(data.weights)
    factors = np.where(problem.deviations > 0, options.factors, np.inf)
    if np.isinf(factors).all():
        raise DataError("All used predictors have zero variance")
    units = _scales(problem.deviations, options) / problem.y_scale
    extended = np.empty((3, width + 1))
    extended[:, :-1], extended[:, -1] = (factors, options.lower * units, options.upper * units), (0, -np.inf, np.inf)
    moves_intercept = options.intercept and data.family != GAUSSIAN  # centring has settled a Gaussian one
    penalty = Penalty(options.alpha, extended[0], extended[1], extended[2], moves_intercept)
    search = Search(
        np.zeros(width + 1, bool), np.zeros(width + 1, bool), np.empty(int(min(control["pmax"], width)), np.int64),
        np.zeros(3, np.int64), control["thresh"] * problem.null_loss, int(min(control["maxit"], 2**62)),
        np.zeros(1, bool),
    )  # fmt: skip
    search.strong[-1] = search.is_active[-1] = True
    model = Quadratic(_aligned(rows), _aligned(rows), _aligned(rows), np.zeros(width + 1), np.zeros(3))
    model.moved[:] = 0
    by_rows, before = None if columns.form == descent.GRAM else data, np.empty(width + 1)
    if by_rows is None:
        model, before = model._replace(residuals=data.y[0].copy()), data.y[0]
        search.strong[:-1] = factors < np.inf
    screen = Screen(np.zeros((classes, width)), np.full((classes, width), -1.0), problem.lengths)
    schedule = _schedule(problem, options)
    shape = (len(schedule.lambdas), classes, len(search.active) + 1)
    check_size("the number of coefficients on the path", math.prod(shape), MAX_CELLS, "set 'pmax' or 'nlambda' lower")
    beta, saved, explained = np.zeros((classes, width + 1)), np.zeros(shape), np.zeros(shape[0])
    beta[:, -1] = problem.intercepts
    rest = (screen, schedule, beta, before, saved, explained)
    steps, outcome = stoppable(
        columns.values.size * classes * search.most_passes // 100,  # few paths take a hundredth of their allowance
        lambda halt: follow_path(columns, by_rows, model, penalty, search._replace(halt=halt), *rest),
    )
    code = _report(outcome, steps, control)
    active = search.active[: search.counts[descent.ACTIVE]]
    values = saved[:steps, :, : len(active) + 1].copy()
    values[:, :, 1:] /= units[active]
    values[:, :, 0] += problem.y_center - values[:, :, 1:] @ problem.means[active]
    if classes > 1:
        values[:, :, 0] -= values[:, :, 0].mean(axis=1, keepdims=True)
    lambdas = schedule.lambdas[:steps] * problem.y_scale if options.lambdas is None else options.lambdas[:steps]
    if options.lambdas is None and steps > 2:
        lambdas[0] = lambdas[1] / schedule.ratio
    if not np.isfinite(values).all():
        raise FitError("the path diverged; try larger lambdas, or check the scale of the offset")
    passes = int(search.counts[descent.PASSES])
    return Path(lambdas, active, values, explained[:steps], float(problem.null_deviance), passes, code)


def _report(outcome: int, steps: int, control: dict[str, float]) -> int:
    """Warn of a path that was cut short, and return R's code for the cause."""
    if outcome == descent.SOLVED:
        return 0
    place = f"{steps + 1}th lambda value"
    if outcome == descent.TOO_MANY_PASSES:
        code, cause = -steps - 1, f"Convergence for {place} not reached after maxit={control['maxit']:.0f} iterations"
    else:
        code = -steps - 10_001
        cause = f"Number of nonzero coefficients along the path exceeds pmax={control['pmax']:.0f} at {place}"
    if not steps:
        raise FitError(cause)
    warn(f"{cause}; solutions for larger lambdas returned")
    return code
