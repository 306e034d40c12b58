"""Iteratively reweighted least squares, with R's starting values, step halving and stopping rule.

Each step regresses the working response z = eta + (y - mu) / mu' on the design, with weights w mu'^2 / V(mu).
As in R, the weights and the triangle that a fit keeps are those of its last step, and not those at the
estimate. Standard errors come from them, so their last digits depend on it.

Rows are handled in chunks, and the means are never stored, so a fit holds only a few vectors of full length.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rmodels.core.records import Record
from rmodels.errors import FitError, warn
from rmodels.inference.links import EPSILON
from rmodels.models.glm.distributions import Response
from rmodels.models.glm.families import Family
from rmodels.models.glm.response import starting_means
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import Solution, reduce_rows, solve_reduced
from rmodels.numerics.rows import DenseRows, Rows
from rmodels.numerics.threads import one_blas_thread
from rmodels.printing.numbers import format_number
from rmodels.printing.text import say

_CHUNK_ROWS = 16_384
_MOST_CELLS_HELD = 100_000


class Control(NamedTuple):
    epsilon: float = 1e-8
    maxit: int = 25
    trace: bool = False


class Estimate(Record):
    """Where the iteration stopped."""

    family: Family
    response: Response
    eta: Floats
    """The linear predictor, offset included."""
    working_weights: Floats
    triangle: Floats
    solution: Solution
    deviance: float
    iterations: int
    converged: bool
    boundary: bool

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df_residual(self) -> int:
        return self.response.nobs - self.rank

    @cached_property
    def mu(self) -> Floats:
        mu = np.empty(len(self.eta))
        with np.errstate(all="ignore"):
            for rows in chunks(len(mu)):
                mu[rows] = self.family.linkinv(self.eta[rows])
        return mu

    @property
    def working_residuals(self) -> Floats:
        with np.errstate(all="ignore"):
            return (self.response.y - self.mu) / self.family.mu_eta(self.eta)

    @cached_property
    def aic(self) -> float:
        with np.errstate(all="ignore"):
            return self.family.aic(self.response, self.mu, self.deviance) + 2 * self.rank

    def score_statistic(self, larger: Rows, has_same_intercept: bool = True) -> float:
        """Rao's statistic, unscaled, for the columns that `larger` adds to this fit's."""
        triangle = reduce_rows(larger, self.working_residuals, self.working_weights)
        effects = solve_reduced(triangle, larger.shape[1], _aliasing_tolerance(Control()), self.response.nobs).effects
        return float(np.square(effects[int(larger.has_intercept and has_same_intercept) :]).sum())


def chunks(count: int) -> Iterator[slice]:
    return map(slice, range(0, count, _CHUNK_ROWS), range(_CHUNK_ROWS, count + _CHUNK_ROWS, _CHUNK_ROWS))


def held(x: Rows) -> Rows:
    """The matrix in memory if it is small, since every step reads it twice."""
    if isinstance(x, DenseRows) or x.shape[0] * x.shape[1] > _MOST_CELLS_HELD:
        return x
    return DenseRows(x.dense(), x.has_intercept)


class _ChosenColumns(Rows):
    def __init__(self, whole: Rows, chosen: Integers, has_intercept: bool) -> None:
        self.whole, self.chosen, self.has_intercept = whole, chosen, has_intercept
        self.shape = (whole.shape[0], len(chosen))

    def fill(self, out: Floats, rows: slice) -> None:
        step = max(1, _MOST_CELLS_HELD // self.whole.shape[1])
        for start in range(0, len(out), step):
            part = out[start : start + step]
            block = np.empty((len(part), self.whole.shape[1]), order="F")
            self.whole.fill(block, slice(rows.start + start, rows.start + start + len(part)))
            part[:] = block[:, self.chosen]


def columns_of(x: Rows, chosen: Integers | Sequence[int]) -> Rows:
    """Some columns of a matrix, in the order given."""
    columns = np.asarray(chosen, dtype=np.intp)
    has_intercept = x.has_intercept and len(columns) > 0 and bool(columns[0] == 0)
    if isinstance(x, DenseRows):
        return DenseRows(x.values[:, columns], has_intercept)
    return _ChosenColumns(x, columns, has_intercept)


def _aliasing_tolerance(control: Control) -> float:
    return min(1e-7, control.epsilon / 1000)


class _Point(NamedTuple):
    """A linear predictor, and how well it fits."""

    eta: Floats
    deviance: float
    is_valid: bool


class _Problem(Record):
    x: Rows
    response: Response
    family: Family
    offset: Floats | None

    def at_coefficients(self, coefficients: Floats) -> _Point:
        eta = self.x.times(coefficients)
        if self.offset is not None:
            eta += self.offset
        return self.at(eta)

    def at(self, eta: Floats) -> _Point:
        family, response = self.family, self.response
        deviance, is_valid = 0.0, True
        for rows in chunks(len(eta)):
            mu = family.linkinv(eta[rows])
            part = family.distribution.deviance(response, mu, rows)
            if (family.is_always_valid and math.isfinite(part)) or family.is_valid(eta[rows], mu):
                deviance += part
            else:  # the quick forms of the deviance hold only for valid means
                deviance += family.dev_resids(response.y[rows], mu, response.weights[rows]).sum()
                is_valid = False
        return _Point(eta, deviance, is_valid)

    def reduce(self, eta: Floats, weights: Floats) -> Floats:
        """The triangle of the working regression at `eta`. This fills `weights`, and turns `eta` into z."""
        family, response = self.family, self.response
        for rows in chunks(len(eta)):
            z, w = eta[rows], weights[rows]
            mu, slope = family.link_function.means_and_slopes(z)
            np.divide(response.weights[rows] * slope * slope, family.variance(mu), out=w)
            z += (response.y[rows] - mu) / slope
            if self.offset is not None:
                z -= self.offset[rows]
            if np.count_nonzero(w > 0) < len(w):
                idle = (response.weights[rows] == 0) | (slope == 0)
                z[idle] = w[idle] = 0.0
        triangle = reduce_rows(self.x, eta, weights, square=False)
        if np.count_nonzero(np.isfinite(triangle)) < triangle.size:
            raise FitError(
                "NA/NaN/Inf in 'x': the weighted predictors overflowed, or the variance is not positive; "
                "rescale the predictors, or give `start`"
            )
        return triangle

    def step_back(self, point: _Point, new: Floats, old: Floats | None, control: Control) -> tuple[_Point, Floats]:
        """Halve the step until the deviance is finite and the means are valid."""
        if old is None:
            raise FitError(
                "no valid set of coefficients has been found: please supply starting values; the first step left "
                f"the range of the {self.family.family} family under the {self.family.link} link, so give `start`"
            )
        faults = (
            (lambda: not math.isfinite(point.deviance), "step size truncated due to divergence"),
            (lambda: not point.is_valid, "step size truncated: out of bounds"),
        )
        for loop, (is_faulty, message) in enumerate(faults, 1):
            halvings = 0
            while is_faulty():
                if not halvings:
                    warn(message)
                if (halvings := halvings + 1) > control.maxit:
                    raise FitError(f"inner loop {loop}; cannot correct step size")
                new = (new + old) / 2
                point = self.at_coefficients(new)
            if halvings and control.trace:
                say(f"Step halved: new deviance = {format_number(point.deviance)}\n")
        return point, new


def irls(
    x: Rows,
    response: Response,
    family: Family,
    offset: Floats | None = None,
    control: Control = Control(),  # noqa: B008 (it is immutable)
    *,
    start: Floats | None = None,
    eta: Floats | None = None,
) -> Estimate:
    """Fit from the linear predictor `eta`, or else the coefficients `start`, or else the family's own start."""
    problem = _Problem(x=held(x), response=response, family=family, offset=offset)
    count, columns = x.shape
    if not columns:
        point = problem.at_coefficients(np.empty(0))
    elif eta is not None:
        point, start = problem.at(eta.copy()), None
    elif start is not None:
        point = problem.at_coefficients(start)
    else:
        point = problem.at(family.linkfun(starting_means(family, response)))
    if not point.is_valid:
        raise FitError(
            "cannot find valid starting values: please specify some"
            if columns
            else "invalid linear predictor values in empty model"
        )
    weights, converged, boundary = np.empty(count), False, not columns
    is_linear = family.link == "identity" and family.distribution.varfun == "constant"
    with one_blas_thread(count, columns):
        for iteration in range(1, control.maxit + 1):
            before = point.deviance
            if iteration == 1 or not is_linear:  # least squares would only repeat its first step
                triangle = problem.reduce(point.eta, weights)
                solution = solve_reduced(triangle, columns, _aliasing_tolerance(control), response.nobs)
                coefficients = solution.usable_coefficients()
                del point  # frees the working response
                point = problem.at_coefficients(coefficients)
            if control.trace and columns:
                say(f"Deviance = {format_number(point.deviance)} Iterations - {iteration}\n")
            if not (point.is_valid and math.isfinite(point.deviance)):
                point, coefficients = problem.step_back(point, coefficients, start, control)
                solution = solution._replace(
                    coefficients=np.where(np.isnan(solution.coefficients), np.nan, coefficients)
                )
                boundary = True
            if converged := abs(point.deviance - before) / (0.1 + abs(point.deviance)) < control.epsilon:
                break
            start = coefficients
    estimate = Estimate(
        family=family,
        response=response,
        eta=point.eta,
        working_weights=weights,
        triangle=triangle,
        solution=solution,
        deviance=float(point.deviance),
        iterations=iteration if columns else 0,
        converged=bool(converged),
        boundary=boundary,
    )
    if columns:
        _warn_of_trouble(estimate)
    return estimate


def _warn_of_trouble(estimate: Estimate) -> None:
    if not estimate.converged:
        warn("glm.fit: algorithm did not converge")
    if estimate.boundary:
        warn("glm.fit: algorithm stopped at boundary value")
    family, margin = estimate.family, 10 * EPSILON
    if not family.estimates_dispersion:
        extremes = family.linkinv(np.array([estimate.eta.min(), estimate.eta.max()]))
        if family.family == "binomial" and (extremes.min() < margin or extremes.max() > 1 - margin):
            warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
        if family.family == "poisson" and extremes.min() < margin:
            warn("glm.fit: fitted rates numerically 0 occurred")
