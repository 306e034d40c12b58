"""The penalized fit at given smoothing parameters.

With E the weighted roots of the penalties and R the triangle of the weighted rows, the QR decomposition of E
stacked on R gives a triangular P with P P' = (X'WX + E'E)^-1. A Gaussian model with the identity link reduces
its rows once. Any other iterates, by Newton's method.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rmodels.core.records import Record
from rmodels.errors import FitError
from rmodels.models.glm.distributions import Response
from rmodels.models.glm.families import Family
from rmodels.models.glm.response import starting_means
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import invert_triangle, reduce_rows, upper_part
from rmodels.numerics.rows import DenseRows

_MOST_ITERATIONS = 200
_MOST_HALVINGS = 60
_SETTLED = 1e-15
_CREEPING = 1e-8


class Observations(Record):
    """What a fit is made from."""

    x: DenseRows
    response: Response
    offset: Floats | float
    family: Family

    @cached_property
    def is_linear(self) -> bool:
        return self.family.family == "gaussian" and self.family.link == "identity"

    @cached_property
    def start(self) -> "Linearized":
        y, family = self.response.y, self.family
        if family.family == "gaussian" and family.link in ("log", "inverse"):  # the link may be undefined at y
            nudge = 0.01 * y.std(ddof=1)
            means = np.maximum(y, nudge) if family.link == "log" else np.where(y == 0, nudge, y)
        else:
            means = starting_means(family, self.response)
        return Linearized(data=self, eta=family.linkfun(means))

    def at(self, coefficients: Floats) -> "Linearized":
        return Linearized(data=self, eta=self.x.times(coefficients) + self.offset)


class Linearized(Record):
    """The weighted least-squares problem at a linear predictor."""

    data: Observations
    eta: Floats

    @cached_property
    def mu(self) -> Floats:
        return self.data.family.linkinv(self.eta)

    @cached_property
    def slope(self) -> Floats:
        return self.data.family.mu_eta(self.eta)

    @cached_property
    def deviance(self) -> float:
        """Infinite where the means are out of the family's range."""
        family = self.data.family
        value = family.deviance(self.data.response, self.mu) if family.is_valid(self.eta, self.mu) else math.inf
        return math.inf if math.isnan(value) else value

    @cached_property
    def weights(self) -> Floats:
        """Fisher's: the expected curvature."""
        if self.data.is_linear:
            return self.data.response.weights
        return self.data.response.weights * self.slope * self.slope / self.data.family.variance(self.mu)

    @cached_property
    def residuals(self) -> Floats:
        """On the scale of the linear predictor."""
        return (self.data.response.y - self.mu) / self.slope

    @cached_property
    def triangle(self) -> Floats:
        data = self.data
        working = data.response.y if data.is_linear else self.eta + self.residuals
        triangle = reduce_rows(data.x, working - data.offset, None if (self.weights == 1).all() else self.weights)
        if not np.isfinite(triangle).all():
            raise FitError("non-finite values in the weighted model matrix: rescale the response or the predictors")
        return triangle

    @cached_property
    def curvatures(self) -> tuple[Floats, Floats]:
        """Fisher's weights and Newton's, each with its first two derivatives in eta.

        With t = mu' / V, Fisher's weight is mu' t and Newton's is mu' t - (y - mu) t'. Below, `bend`, `twist` and
        `fourth` are derivatives of mu over mu', v1 to v3 are those of V in eta over V, and t1 to t3 those of t over t.
        """
        family, slope = self.data.family, self.slope
        bend, twist, fourth = family.link_function.bends(self.eta)
        if family.is_canonical:  # t is constant
            fisher = np.array((self.weights, self.weights * bend, self.weights * twist))
            return fisher, fisher
        first, second, third = np.array(family.variance_derivatives(self.mu)) * (slope / family.variance(self.mu))
        v1 = first
        v2 = second * slope + first * bend
        v3 = third * slope * slope + 3 * second * slope * bend + first * twist
        t1 = bend - v1
        t2 = twist - 2 * t1 * v1 - v2
        t3 = fourth - 3 * t2 * v1 - 3 * t1 * v2 - v3
        fisher = np.array((np.ones_like(t1), bend + t1, twist + 2 * bend * t1 + t2))
        extra = np.array((np.zeros_like(t1), t1, bend * t1 + 2 * t2)) - self.residuals * np.array((t1, t2, t3))
        return fisher * self.weights, (fisher + extra) * self.weights


class PenalizedFit(NamedTuple):
    """Everything here is in the coordinates of `Penalties`."""

    coordinates: Floats
    deviance: float
    roots: Floats
    """E."""
    fisher: Floats
    """P under Fisher's weights, which give the degrees of freedom and the covariance."""
    newton: Floats
    """P under Newton's weights, which give the derivatives and the Laplace approximation."""
    state: Linearized
    converged: bool = True


def inverse_factor(stacked: Floats, size: int) -> tuple[Floats, Floats]:
    """P for the first `size` columns, and the least-squares coefficients of any other columns on them."""
    if not size:
        return np.empty((0, 0)), np.empty((0, stacked.shape[1]))
    factored = lapack.dgeqrf(stacked, lwork=64 * stacked.shape[1])[0]
    inverse = invert_triangle(upper_part(factored[:size, :size]))
    return inverse, inverse @ factored[:size, size:]


def _solve(triangle: Floats, axes: Floats, roots: Floats) -> tuple[Floats, Floats]:
    count, size = roots.shape
    stacked = np.zeros((count + len(triangle), size + 1), order="F")
    stacked[:count, :size] = roots
    stacked[count:, :size] = triangle[:, :-1] @ axes
    stacked[count:, size] = triangle[:, -1]
    inverse, solution = inverse_factor(stacked, size)
    return inverse, solution[:, 0]


def fit_penalized(data: Observations, axes: Floats, roots: Floats, near: PenalizedFit | None) -> PenalizedFit:
    """Fit under the penalty with these roots. `near` is an earlier fit to start from."""
    if data.is_linear:
        triangle = data.start.triangle
        inverse, coordinates = _solve(triangle, axes, roots)
        residuals = triangle[:, -1] - triangle[:, :-1] @ (axes @ coordinates)
        return PenalizedFit(coordinates, np.square(residuals).sum(), roots, inverse, inverse, data.start)
    coordinates, state = _first_guess(data, axes, roots) if near is None else (near.coordinates, near.state)
    objective, promised = state.deviance + np.square(roots @ coordinates).sum(), math.inf
    floor = 0.0 if data.family.distribution.has_scale else 0.1
    for _ in range(_MOST_ITERATIONS):
        fisher, target = _solve(state.triangle, axes, roots)
        step = target - coordinates
        whitened = lapack.dtrtrs(fisher, step)[0]
        newton = fisher
        if not data.family.is_canonical and (change := _newton_change(state, axes @ fisher)) is not None:
            newton, whitened = fisher @ change, change.T @ whitened
            step = newton @ whitened
        fit = PenalizedFit(coordinates, state.deviance, roots, fisher, newton, state)
        # Where estimates run off to infinity, the gains shrink slowly and never vanish.
        before, promised = promised, whitened @ whitened
        if promised <= (objective + floor) * (_CREEPING if promised > before / 10 else _SETTLED):
            return fit
        for _ in range(_MOST_HALVINGS):
            trial = data.at(axes @ (coordinates + step))
            value = trial.deviance + np.square(roots @ (coordinates + step)).sum()
            if value <= objective * (1 + 1e-11):
                break
            step = step / 2
        else:
            return fit
        coordinates, state, objective = coordinates + step, trial, value
    return fit._replace(converged=False)


def _newton_change(state: Linearized, inverse: Floats) -> Floats | None:
    """The triangle that turns Fisher's P into Newton's, which allows for negative weights. None if there is none."""
    rows = inverse.T @ state.data.x.values.T
    curvature = np.eye(len(rows)) + (rows * (state.curvatures[1][0] - state.weights)) @ rows.T
    triangle, failed = lapack.dpotrf(curvature)
    return None if failed else invert_triangle(triangle)


def _first_guess(data: Observations, axes: Floats, roots: Floats) -> tuple[Floats, Linearized]:
    """One step from the family's starting means, drawn towards a constant fit until its means are valid."""
    coordinates = _solve(data.start.triangle, axes, roots)[1]
    constant = None
    for _ in range(_MOST_HALVINGS):
        state = data.at(axes @ coordinates)
        if state.deviance < math.inf:
            return coordinates, state
        if constant is None:
            level = data.family.linkfun(np.full(len(state.eta), data.start.mu.mean()))
            constant = _solve(reduce_rows(data.x, level), axes, roots)[1]
        coordinates = (coordinates + constant) / 2
    raise FitError(f"no valid set of coefficients has been found for the {data.family.link} link: try another link")
