"""Confidence intervals from the profile t function (Bates and Watts 1988, section 6.1)."""

import math
from typing import TYPE_CHECKING

import numpy as np

from rmodels.core.arguments import chosen_positions
from rmodels.core.types import Selection
from rmodels.errors import ArgumentError, FitError
from rmodels.inference.estimates import critical_value, interval_table
from rmodels.inference.profiles import profile_limits
from rmodels.models.nls.gauss_newton import bounded_search, gauss_newton
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix, NamedVector

if TYPE_CHECKING:
    from rmodels.models.nls.fit import NonlinearModel

_MOST_STEPS = 100
_STEPS_TO_REACH = 5
_FARTHEST = 10
"""A profile is given up this many times further out than a linear model's would end."""
_LEAST_RISE = 0.1


def profile_intervals(fit: "NonlinearModel", parm: Selection | None, level: float) -> Matrix | NamedVector:
    if fit.point.linear is not None:
        raise ArgumentError(
            'confint() cannot profile a "plinear" fit: refit from its estimates with all parameters named'
        )
    if not fit.dispersion > 0:
        raise FitError("the profile needs residual variation, and this fit is exact or has no degrees of freedom")
    chosen = chosen_positions(fit.names, parm)
    cutoffs = np.array([-1, 1]) * critical_value(fit.df_residual, level)
    reach = float(critical_value(fit.df_residual, 1 - (1 - level) / 4))  # where the tails are a quarter as large
    limits = np.array([profile_limits(*_profile(fit, at, reach), cutoffs) for at in chosen]).reshape(-1, 2)
    table = interval_table([fit.names[at] for at in chosen], limits[:, 0], limits[:, 1], level)
    table.columns = [name.replace(" ", "") for name in table.columns]
    return table.iloc[0] if len(chosen) == 1 else table


def _profile(fit: "NonlinearModel", at: int, reach: float) -> tuple[Floats, Floats]:
    """Step one parameter out to each side, along the line through the last two points, in even steps of t."""
    best, rise = fit.point.parameters, reach / _STEPS_TO_REACH
    error = fit.estimates.errors()[at]
    lower, upper = (-math.inf, math.inf) if fit.bounds is None else fit.bounds
    points = [(best[at], 0.0)]
    for sign in (-1, 1):
        last, last_t, guess = best, 0.0, best.copy()
        guess[at] += sign * rise * error
        for _ in range(_MOST_STEPS):
            guess = np.clip(guess, lower, upper)
            if guess[at] == last[at] or abs(guess[at] - best[at]) > _FARTHEST * reach * error:
                break
            found, deviance = _fit_others(fit, guess, at)
            t = sign * np.sqrt((deviance - fit.deviance) / fit.dispersion)
            if not abs(t - last_t) >= _LEAST_RISE:
                break
            points.append((found[at], t))
            if abs(t) > reach:
                break
            guess, last, last_t = found + (found - last) * rise / abs(t - last_t), found, t
    values, statistics = np.array(points).T
    return values, statistics


def _fit_others(fit: "NonlinearModel", guess: Floats, at: int) -> tuple[Floats, float]:
    """The best parameters, and their deviance, with one held at its guess."""
    free = np.arange(len(guess)) != at

    def filled(others: Floats) -> Floats:
        parameters = guess.copy()
        parameters[free] = others
        return parameters

    whole, exact = fit.problem, fit.problem.exact_gradient
    problem = whole.replace(
        curve=lambda others: whole.curve(filled(others)),
        exact_gradient=exact and (lambda others: exact(filled(others))[:, free]),
    )
    try:
        if fit.bounds is None or not free.any():
            point, _ = gauss_newton(problem, guess[free], fit.iteration_control)
        else:
            point, _ = bounded_search(problem, guess[free], fit.bounds[:, free], fit.iteration_control)
    except FitError as error:
        cause = str(error).partition("; ")[0]
        raise FitError(
            f"{cause}, while profiling {fit.names[at]} at {guess[at]:g}; confint_default() gives Wald intervals"
        ) from None
    return filled(point.parameters), point.deviance
