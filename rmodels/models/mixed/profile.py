"""Confidence limits from the profile likelihood, for standard deviations, correlations and fixed effects.

Adding a multiple of (g - target)^2 to the deviance and minimising gives a point that lies exactly on the profile of
g. So one unconstrained search serves for every quantity, and each limit is a root in the target.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import special

from rmodels.models.mixed.effects import RandomEffects, RandomTerm
from rmodels.models.mixed.search import Objective, hessian, minimize, positive_inverse
from rmodels.numerics import Floats

if TYPE_CHECKING:
    from rmodels.models.mixed.base import MixedModel

_STIFFNESS = 100.0
_MOST_EVALUATIONS = 400


class Likelihood(NamedTuple):
    """The deviance in the scaled theta, then beta / `unit` and, if there is a sigma, log(sigma / `unit`)."""

    objective: Objective
    best: Floats
    unit: float


class Quantity(NamedTuple):
    name: str
    measure: Callable[[Floats], tuple[float, Floats]]
    """Its value and gradient."""
    bounds: tuple[float, float] = (-math.inf, math.inf)
    is_variance: bool = False
    """Then the limits are those of its square root."""


def quantities(fit: "MixedModel", unit: float, signames: bool) -> list[Quantity]:
    """In lme4's order. `unit` is that of the fit's `Likelihood`."""
    found, random = [], fit.random
    for term in random.terms:
        names, group = term.design.names, term.bar.group
        for at, name in enumerate(names):
            measure = partial(_variance, random, term, at, unit, fit.has_scale)
            found.append(Quantity(f"sd_{name}|{group}", measure, (0, math.inf), True))
        for a, b in combinations(range(len(names)), 2):
            found.append(
                Quantity(f"cor_{names[b]}.{names[a]}|{group}", partial(_correlation, random, term, a, b), (-1, 1))
            )
    if signames:
        found = [each._replace(name=f".sig{at:02}") for at, each in enumerate(found, 1)]
    if fit.has_scale:
        found.append(
            Quantity(".sigma" if signames else "sigma", partial(_residual_variance, unit), (0, math.inf), True)
        )
    rows = np.pad(fit.fixed.to_coefficients * unit, ((0, 0), (random.parameter_count, int(fit.has_scale))))
    return found + [Quantity(name, partial(_linear, row)) for name, row in zip(fit.estimates.kept_names, rows)]


def _linear(row: Floats, at: Floats) -> tuple[float, Floats]:
    return float(row @ at), row


def _residual_variance(unit: float, at: Floats) -> tuple[float, Floats]:
    value = (unit * math.exp(at[-1])) ** 2
    return value, np.append(np.zeros(len(at) - 1), 2 * value)


def _product(random: RandomEffects, term: RandomTerm, a: int, b: int, at: Floats) -> tuple[float, Floats]:
    """One cell of a term's T T'."""
    template, gradient = term.template(random.scaling @ at[: random.parameter_count]), np.zeros(len(at))
    slopes = np.zeros(template.shape)
    slopes[a] += template[b]
    slopes[b] += template[a]
    gradient[: random.parameter_count] = slopes[term.cells] @ random.scaling[term.parameters]
    return template[a] @ template[b], gradient


def _variance(
    random: RandomEffects, term: RandomTerm, a: int, unit: float, has_scale: bool, at: Floats
) -> tuple[float, Floats]:
    value, gradient = _product(random, term, a, a, at)
    scale, scale_gradient = _residual_variance(unit, at) if has_scale else (1.0, np.zeros(len(at)))
    return value * scale, gradient * scale + value * scale_gradient


def _correlation(random: RandomEffects, term: RandomTerm, a: int, b: int, at: Floats) -> tuple[float, Floats]:
    (both, in_both), (first, in_first), (second, in_second) = (
        _product(random, term, *pair, at) for pair in ((a, b), (a, a), (b, b))
    )
    spread = np.sqrt(first * second)
    return both / spread, (in_both - both * (in_first / first + in_second / second) / 2) / spread


class Profile:
    def __init__(self, likelihood: Likelihood, random: RandomEffects, level: float) -> None:
        self.objective, self.random = likelihood.objective, random
        found = minimize(self.objective, self._off_boundary(likelihood.best))
        self.best, self.lowest, self.curvature = found.at, found.value, hessian(self.objective, found.at)
        self.cutoff = special.ndtri((1 + level) / 2)

    def _off_boundary(self, at: Floats) -> Floats:
        """A search cannot leave a point where a variance is exactly zero, since its gradient vanishes there."""
        at, diagonal = at.copy(), self.random.on_diagonal
        at[diagonal] = np.where(np.abs(at[diagonal]) < 0.01, 0.01, at[diagonal])
        return at

    def limits(self, quantity: Quantity) -> Floats:
        covariance, (value, gradient) = 2 * positive_inverse(self.curvature), quantity.measure(self.best)
        error = math.sqrt(gradient @ covariance @ gradient)
        if quantity.is_variance:  # at zero, only its curvature says how fast it grows
            error += np.vdot(hessian(quantity.measure, self.best), covariance) / 2
        elif quantity.bounds == (-1, 1):
            error = min(0.5, max(0.01, error)) if math.isfinite(error) else 0.5
        found = np.array([self._limit(quantity, value, error, side) for side in (-1, 1)])
        return np.sqrt(found) if quantity.is_variance else found

    def _limit(self, quantity: Quantity, estimate: float, error: float, side: int) -> float:
        from scipy.optimize import brentq

        bound, weight, starts = quantity.bounds[side > 0], _STIFFNESS / error**2, {0.0: self.best}

        @cache
        def point(distance: float) -> tuple[float, float]:
            """How far past the cutoff the profile is, and the quantity's value, for a target so many errors away."""
            if distance == 0:
                return -self.cutoff, estimate
            target = estimate + side * distance * error

            def penalized(at: Floats) -> tuple[float, Floats]:
                (deviance, slopes), (value, gradient) = self.objective(at), quantity.measure(at)
                return deviance + weight * (value - target) ** 2, slopes + 2 * weight * (value - target) * gradient

            start = self._off_boundary(starts[max(each for each in starts if each < distance)])
            gradient = quantity.measure(start)[1]
            curvature = self.curvature + 2 * weight * np.outer(gradient, gradient)
            starts[distance] = at = minimize(penalized, start, _MOST_EVALUATIONS, curvature).at
            return math.sqrt(max(0.0, self.objective(at)[0] - self.lowest)) - self.cutoff, quantity.measure(at)[0]

        near, far = 0.0, self.cutoff / 2
        for _ in range(15):
            excess, value = point(far)
            if excess > 0:
                return point(brentq(lambda distance: point(distance)[0], near, far, xtol=1e-6))[1]
            if abs(value - bound) < 1e-7 * error:
                break
            near, far = far, 2 * far
        return bound
