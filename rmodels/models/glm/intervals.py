"""Confidence intervals from the profile likelihood."""

import math
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from rmodels.core.arguments import check_level, choose, chosen_positions
from rmodels.core.types import Selection
from rmodels.errors import FitError
from rmodels.inference.estimates import interval_table
from rmodels.inference.profiles import profile_limits
from rmodels.models.glm.irls import Control, columns_of, held, irls
from rmodels.models.glm.summary import chosen_dispersion
from rmodels.numerics import Floats
from rmodels.numerics.rows import Rows
from rmodels.printing.containers import Matrix, NamedVector

if TYPE_CHECKING:
    from rmodels.models.glm.fit import GeneralizedModel

_MOST_STEPS = 9
_STEPS_TO_REACH = 5
_DEVIANCE_NOISE = 1e-3


def profile_intervals(fit: "GeneralizedModel", parm: Selection | None, level: float, test: str) -> Matrix | NamedVector:
    chosen, tail = chosen_positions(fit.design.names, parm), (1 - check_level(level)) / 2
    by_score = choose(test, ("LRT", "Rao"), "test") == "Rao"
    dispersion, x = chosen_dispersion(fit, None), held(fit.rows)
    df = len(fit.frame) - len(fit.design.names)
    # The profile runs well past the limits: to where the tail is a quarter as large.
    reach = -special.stdtrit(df, tail / 4) if fit.family.estimates_dispersion else -special.ndtri(tail / 4)
    if not 0 < reach * dispersion < math.inf:
        raise FitError("the profile needs residual variation, and this fit is exact or has no degrees of freedom")
    limits = np.full((len(chosen), 2), np.nan)
    for row, column in enumerate(chosen):
        if column in fit.solution.kept:
            values, statistics = _profile(fit, x, column, reach, by_score)
            limits[row] = profile_limits(values, statistics, special.ndtri([tail, 1 - tail]))
    table = interval_table([fit.design.names[column] for column in chosen], limits[:, 0], limits[:, 1], level)
    return table.iloc[0] if len(chosen) == 1 else table


def _profile(fit: "GeneralizedModel", x: Rows, column: int, reach: float, by_score: bool) -> tuple[Floats, Floats]:
    """Values of one coefficient, stepped out to each side until the statistic passes `reach`, and that statistic."""
    solution, base = fit.solution, fit.frame.offset
    others = held(columns_of(x, solution.kept[solution.kept != column]))
    fixed = columns_of(x, [column]).dense()[:, 0]
    estimate = solution.coefficients[column]
    stride = reach / _STEPS_TO_REACH * fit.estimates.errors()[column]
    points = [(estimate, 0.0)]
    # Newton's method ends on the same deviance from any near start, so it may start where the last two fits point.
    is_newton = fit.family.is_canonical and fit.family.is_always_valid and fit.iteration_control == Control()
    for sign in (-1, 1):
        eta = last = fit.estimate.eta
        for step in range(1, _MOST_STEPS + 1):
            value = estimate + sign * step * stride
            offset = fixed * value if base is None else base + fixed * value
            trial = irls(others, fit.response, fit.family, offset, fit.iteration_control, eta=eta)
            change, last = trial.eta - last, trial.eta
            eta = last + change if is_newton and not by_score and np.abs(change).max() < 1 else last
            loss = (trial.score_statistic(x, False) if by_score else trial.deviance - fit.deviance) / fit.dispersion
            if loss <= -_DEVIANCE_NOISE:
                raise FitError("profiling has found a better solution, so original fit had not converged")
            points.append((value, sign * math.sqrt(max(loss, 0.0))))
            if loss >= reach * reach:
                break
    values, statistics = np.array(points).T
    return values, statistics
