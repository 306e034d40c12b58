"""The compiled path: warm starts down the lambdas, Newton steps at each, and strong rules (Tibshirani et al. 2012).

A column joins the strong set when its gradient passes alpha (2 lambda - previous lambda), or, once the fit has
settled, alpha lambda. Most columns come nowhere near. A gradient changes by at most the column's length times the
distance that the residuals travel, so it is worked out again only when that bound could pass.
"""

from typing import NamedTuple

import numpy as np

from rmodels.models.glmnet.descent import (
    ACTIVE,
    DENSE,
    HAS_CYCLED,
    SATURATED,
    SOLVED,
    WEIGHT_SUM,
    Columns,
    Penalty,
    Quadratic,
    Search,
    descend,
    measure,
    measure_dense,
)
from rmodels.models.glmnet.likelihoods import (
    GAUSSIAN,
    LEAST_CHANCE,
    MULTINOMIAL,
    POISSON,
    Likelihood,
    accept,
    expand,
    loss,
    recenter,
)
from rmodels.numerics import Floats
from rmodels.numerics.compiled import compiled, inner

HUGE_LAMBDA = 9.9e35  # the first fit, with only the unpenalized columns
_LEAST_ALPHA = 1e-3  # ridge has no lambda at which everything is zero


class Screen(NamedTuple):
    """For each class and column, the size of the gradient when last worked out, and the drift at that time."""

    slopes: Floats
    drifts: Floats
    lengths: Floats


class Schedule(NamedTuple):
    """With a `ratio` of 0 the lambdas are given. Otherwise they are filled in, and the path may end early."""

    lambdas: Floats
    ratio: float
    null_loss: float
    fewest_steps: int
    least_gain: float
    most_explained: float
    most_nonzero: int


@inner
def _refresh(
    columns: Columns, data: Likelihood, model: Quadratic, penalty: Penalty, search: Search, screen: Screen, level: float
) -> None:
    """Work out each gradient outside the strong set that could be above `level`."""
    (_, values, starts, stops, _, _), (residuals, weights, moved, _, _) = columns, model
    for k in range(len(data.y)):
        if data.family == MULTINOMIAL:
            expand(data, model, k)
        for j in range(len(screen.lengths)):
            drift = data.drifts[k] - screen.drifts[k, j]
            bound = screen.slopes[k, j] + screen.lengths[j] * drift
            if bound > level * penalty.factors[j] and drift and not search.strong[j]:
                if columns.form == DENSE:
                    x = values[starts[j] : stops[j]]
                    screen.slopes[k, j] = abs(measure_dense(x, x, 0.0, residuals, weights, moved)[0])
                else:
                    screen.slopes[k, j] = abs(measure(columns, model, j, j, 0.0)[0])
                screen.drifts[k, j] = data.drifts[k]


@inner
def _admit(penalty: Penalty, search: Search, screen: Screen, level: float) -> bool:
    joined = 0
    for k in range(len(screen.slopes)):
        for j in range(len(screen.lengths)):  # without branches, so that it uses vector instructions
            passes = screen.slopes[k, j] > level * penalty.factors[j]
            joined += passes > search.strong[j]
            search.strong[j] |= passes
    return joined > 0


@inner
def _newton_round(
    columns: Columns, data: Likelihood, model: Quadratic, penalty: Penalty, search: Search, beta: Floats,
    before: Floats, size: float,
) -> tuple[int, bool]:  # fmt: skip
    """One Newton step for each class. Returns the outcome, and whether any coefficient moved much."""
    outcome, moved, width = SATURATED, False, len(before) - 1
    for k in range(len(beta)):
        if data.family == MULTINOMIAL:
            expand(data, model, k)
            if model.sums[WEIGHT_SUM] <= LEAST_CHANCE:
                continue
        for j in range(width + 1):
            before[j] = beta[k, j]
        outcome = descend(columns, model, penalty, search, beta[k], size, np.bool_(False))
        if outcome != SOLVED:
            return outcome, moved
        accept(data, model, k)
        if data.family != MULTINOMIAL:
            expand(data, model, k)
            if data.family != POISSON and model.sums[WEIGHT_SUM] <= LEAST_CHANCE:
                return SATURATED, moved
        for j in range(width + 1):
            step = beta[k, j] - before[j]
            moved |= model.curvatures[j] * step * step >= search.tolerance
    if data.family == MULTINOMIAL:
        for j in search.active[: search.counts[ACTIVE]]:
            recenter(beta, penalty, j)
    return outcome, moved


@inner
def _is_finished(family: int, schedule: Schedule, explained: Floats, step: int, nonzero: int) -> bool:
    """R's rules for ending a path, which differ by family in how they measure too small a gain."""
    if not schedule.ratio or step + 1 < schedule.fewest_steps:
        return False
    now = explained[step]
    if nonzero > schedule.most_nonzero or now > schedule.most_explained:
        return True
    if family == POISSON:
        return now - explained[step + 1 - schedule.fewest_steps] < 10 * schedule.least_gain * now
    return now - explained[step - 1] < schedule.least_gain * (now if family == GAUSSIAN else 1.0)


@compiled()
def follow_path(
    columns: Columns, data: Likelihood | None, model: Quadratic, penalty: Penalty, search: Search, screen: Screen,
    schedule: Schedule, beta: Floats, before: Floats, saved: Floats, explained: Floats,
) -> tuple[int, int]:  # fmt: skip
    """Fill `saved[step, class]` with the intercept and the active coefficients. Returns the steps and the outcome.

    In the `GRAM` form there is no `data` and nothing to screen, and `before` holds the first gradients. numba then
    leaves out each branch under `data is not None`, so the commonest path compiles in under half the time.
    """
    width, lambdas = len(screen.lengths), schedule.lambdas
    family, first_loss, size = GAUSSIAN, 0.0, 0.0
    if data is not None:
        expand(data, model, np.int64(0))
        _refresh(columns, data, model, penalty, search, screen, np.float64(0))
        family, first_loss = data.family, loss(data)
    for step in range(len(lambdas)):
        previous = size
        if schedule.ratio and step == 1:
            if data is not None:
                _refresh(columns, data, model, penalty, search, screen, np.float64(0))
            previous = 0.0
            for k in range(len(beta)):
                for j in range(width):
                    if 0 < penalty.factors[j] < np.inf:
                        slope = abs(model.residuals[j]) if data is None else screen.slopes[k, j]
                        previous = max(previous, slope / penalty.factors[j] / max(penalty.alpha, _LEAST_ALPHA))
        if schedule.ratio:
            lambdas[step] = previous * schedule.ratio if step else HUGE_LAMBDA
        size = lambdas[step]
        level, is_first, outcome = max(0.0, penalty.alpha * (2 * size - previous)), True, SOLVED
        while outcome == SOLVED:
            has_joined = False
            if data is not None:
                _refresh(columns, data, model, penalty, search, screen, level)
                has_joined = _admit(penalty, search, screen, level)
            if not (has_joined or is_first):
                break
            if family == GAUSSIAN:
                active_only = is_first and search.counts[HAS_CYCLED] > 0
                outcome = descend(columns, model, penalty, search, beta[0], size, active_only)
            if data is not None:
                moving = family != GAUSSIAN
                if not moving:
                    accept(data, model, np.int64(0))
                    expand(data, model, np.int64(0))
                while moving and outcome == SOLVED:
                    outcome, moving = _newton_round(columns, data, model, penalty, search, beta, before, size)
            level, is_first = penalty.alpha * size, False
        if outcome > SATURATED:
            return step, outcome
        nonzero, gain = 0, 0.0
        for place in range(search.counts[ACTIVE]):
            j, is_used = search.active[place], False
            for k in range(len(beta)):
                saved[step, k, place + 1] = beta[k, j]
                is_used |= beta[k, j] != 0
            nonzero += is_used
            if data is None:
                gain += beta[0, j] * (before[j] + model.residuals[j])
        for k in range(len(beta)):
            saved[step, k, 0] = beta[k, width]
        explained[step] = gain if data is None else (first_loss - loss(data)) / schedule.null_loss
        if outcome == SATURATED or _is_finished(family, schedule, explained, step, nonzero):
            return step + 1, SOLVED
    return len(lambdas), SOLVED
