"""Confidence intervals from the profile likelihood."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from rmodels.core.arguments import check_level, choose, chosen_positions
from rmodels.core.types import Selection
from rmodels.errors import FitError
from rmodels.inference.estimates import Estimates, interval_table
from rmodels.inference.profiles import profile_limits
from rmodels.models.glm.families import CountFamily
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


Losses = Callable[[int, Floats], Iterator[float]]
"""Given a coefficient's position and values that step away from its estimate, the scaled loss of fit at each."""


def stepped_intervals(
    found: Estimates, parm: Selection | None, level: float, df: float, losses: Losses
) -> Matrix | NamedVector:
    """Step each coefficient out to both sides, well past its limits: to where a t tail is a quarter as large."""
    chosen, tail = chosen_positions(found.names, parm), (1 - check_level(level)) / 2
    reach = -(special.stdtrit(df, tail / 4) if df < math.inf else special.ndtri(tail / 4))
    if not 0 < reach * found.scale < math.inf:
        raise FitError("the profile needs residual variation, and this fit is exact or has no degrees of freedom")
    limits, strides = np.full((len(chosen), 2), np.nan), reach / _STEPS_TO_REACH * found.errors()
    for row, column in enumerate(chosen):
        if column not in found.kept:
            continue
        points = [(found.values[column], 0.0)]
        for sign in (-1, 1):
            values = found.values[column] + sign * np.arange(1, _MOST_STEPS + 1) * strides[column]
            for value, loss in zip(values, losses(column, values)):
                if loss <= -_DEVIANCE_NOISE:
                    raise FitError("profiling has found a better solution, so original fit had not converged")
                points.append((value, sign * math.sqrt(max(loss, 0.0))))
                if loss >= reach * reach:
                    break
        values, statistics = np.array(points).T
        limits[row] = profile_limits(values, statistics, special.ndtri([tail, 1 - tail]))
    table = interval_table([found.names[column] for column in chosen], limits[:, 0], limits[:, 1], level)
    return table.iloc[0] if len(chosen) == 1 else table


def profile_intervals(fit: "GeneralizedModel", parm: Selection | None, level: float, test: str) -> Matrix | NamedVector:
    by_score = choose(test, ("LRT", "Rao"), "test") == "Rao"
    found = fit.estimates.replace(scale=chosen_dispersion(fit, None))
    is_normal = not (fit.family.estimates_dispersion or isinstance(fit.family, CountFamily))
    df = math.inf if is_normal else len(fit.frame) - len(fit.design.names)
    return stepped_intervals(found, parm, level, df, partial(_losses, fit, held(fit.rows), by_score))


def _losses(fit: "GeneralizedModel", x: Rows, by_score: bool, column: int, values: Floats) -> Iterator[float]:
    kept, base = fit.solution.kept, fit.frame.offset
    others, fixed = held(columns_of(x, kept[kept != column])), columns_of(x, [column]).dense()[:, 0]
    # Newton's method ends on the same deviance from any near start, so it may start where the last two fits point.
    is_newton = fit.family.is_canonical and fit.family.is_always_valid and fit.iteration_control == Control()
    eta = last = fit.estimate.eta
    for value in values:
        offset = fixed * value if base is None else base + fixed * value
        trial = irls(others, fit.response, fit.family, offset, fit.iteration_control, eta=eta)
        change, last = trial.eta - last, trial.eta
        eta = last + change if is_newton and not by_score and np.abs(change).max() < 1 else last
        yield (trial.score_statistic(x, False) if by_score else trial.deviance - fit.deviance) / fit.dispersion
