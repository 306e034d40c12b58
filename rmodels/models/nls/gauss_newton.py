"""Nonlinear least squares by Gauss-Newton steps, with R's step halving and stopping rule.

The search stops when the relative offset is small (Bates and Watts 1988): the length of the residual's part in
the tangent plane, over that of the rest.
"""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rmodels.core.records import Record
from rmodels.errors import FitError, warn
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import Solution, invert_triangle, reduce_rows, solve_reduced
from rmodels.numerics.rows import DenseRows
from rmodels.printing.numbers import format_number
from rmodels.printing.text import say

Curve = Callable[[Floats], Floats]
_FORWARD_STEP = math.sqrt(sys.float_info.epsilon)
_CENTRAL_STEP = sys.float_info.epsilon ** (1 / 3)


class Control(NamedTuple):
    maxiter: int = 50
    tol: float = 1e-5
    minFactor: float = 1 / 1024
    printEval: bool = False
    warnOnly: bool = False
    scaleOffset: float = 0.0
    nDcentral: bool = False


class Convergence(NamedTuple):
    """How the search ended, under R's names."""

    isConv: bool
    finIter: int
    finTol: float
    stopCode: int
    stopMessage: str


class Point(NamedTuple):
    """The problem, linearised at some values of the parameters that are searched."""

    parameters: Floats
    deviance: float
    step: Solution
    """The regression of the residuals on the gradient."""
    linear: Floats | None = None
    """The best linear coefficients of a partially linear model."""

    @property
    def estimates(self) -> Floats:
        return self.parameters if self.linear is None else np.concatenate((self.parameters, self.linear))

    @property
    def is_singular(self) -> bool:
        return self.step.rank < len(self.parameters)


def regress(x: Floats, y: Floats, weights: Floats | None) -> Solution:
    return solve_reduced(reduce_rows(DenseRows(x), y, weights), x.shape[1], rows=len(y))


def differences(curve: Curve, parameters: Floats, values: Floats, central: bool) -> Floats:
    """The curve's slopes by R's finite differences, with the parameters along the last axis."""
    slopes = np.empty((len(parameters), *values.shape))
    for at, value in enumerate(parameters.tolist()):
        change, moved = (abs(value) or 1.0) * (_CENTRAL_STEP if central else _FORWARD_STEP), parameters.copy()
        moved[at] = value + change
        above = curve(moved)
        moved[at] = value - change
        slopes[at] = (above - curve(moved)) / (2 * change) if central else (above - values) / change
    return slopes.transpose(*range(1, slopes.ndim), 0)


class Problem(Record):
    """Make `curve(parameters)` near `y`."""

    curve: Curve
    y: Floats
    weights: Floats | None = None
    central: bool = False
    exact_gradient: Curve | None = None

    def linearised(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The curve and its gradient."""
        values = self.curve(parameters)
        if self.exact_gradient is None:
            gradient = differences(self.curve, parameters, values, self.central)
        else:
            gradient = self.exact_gradient(parameters)
        if not (np.isfinite(values).all() and np.isfinite(gradient).all()):
            raise FitError(
                "Missing value or an infinity produced when evaluating the model, at the parameters "
                f"({_listed(parameters)}); try other starting values"
            )
        return values, gradient

    def sum_of_squares(self, residuals: Floats) -> float:
        return float(residuals @ (residuals if self.weights is None else residuals * self.weights))

    def at(self, parameters: Floats) -> Point:
        values, gradient = self.linearised(parameters)
        residuals = self.y - values
        return Point(parameters, self.sum_of_squares(residuals), regress(gradient, residuals, self.weights))


class PartiallyLinearProblem(Problem):
    """The curve gives columns, whose coefficients are projected out (Golub and Pereyra 1973)."""

    def at(self, parameters: Floats) -> Point:
        columns, slopes = self.linearised(parameters)
        inner = regress(columns, self.y, self.weights)
        if inner.rank < columns.shape[1]:
            raise FitError("singular matrix 'a' in solve: the linear terms are collinear; try other starting values")
        residuals = self.y - columns @ inner.coefficients
        weights = np.ones(len(residuals)) if self.weights is None else self.weights
        direct = np.einsum("ijk,j->ik", slopes, inner.coefficients)
        pull = np.einsum("ijk,i->jk", slopes, weights * residuals) - (columns.T * weights) @ direct
        inverse = invert_triangle(inner.r)
        gradient = direct + columns @ (inverse @ (inverse.T @ pull))
        step = regress(gradient, residuals, self.weights)
        return Point(parameters, self.sum_of_squares(residuals), step, inner.coefficients)


def _listed(values: Floats) -> str:
    return " ".join(format_number(value) for value in values)


def _relative_offset(point: Point, rows: int, control: Control) -> float:
    effects, size = point.step.effects, len(point.estimates)
    if not len(effects):
        return 0.0
    ratio = effects @ effects / ((rows - size) * control.scaleOffset**2 + point.step.rss)
    # Only for a partially linear model does R divide each part by its degrees of freedom.
    return float(np.sqrt(ratio if point.linear is None else ratio * (rows - size) / size))


def first_point(problem: Problem, start: Floats) -> Point:
    point = problem.at(start)
    if point.is_singular:
        raise FitError(
            "singular gradient matrix at initial parameter estimates: some parameters cannot be told apart there; "
            "try other starting values, or fewer parameters"
        )
    return point


def gauss_newton(problem: Problem, start: Floats, control: Control, trace: bool = False) -> tuple[Point, Convergence]:
    point, factor, evaluations = first_point(problem, start), 1.0, 0

    def report() -> float:
        offset = _relative_offset(point, len(problem.y), control)
        if trace:
            say(f"{point.deviance:<#11.7g} ({offset:.2e}): par = ({_listed(point.estimates)})\n")
        return offset

    def stopped(code: int, iterations: int, message: str) -> tuple[Point, Convergence]:
        if not control.warnOnly:
            if point.deviance <= 1e-20 * problem.sum_of_squares(problem.y):
                raise FitError(f'{message}; the data have no noise, so give control={{"scaleOffset": 1}}')
            raise FitError(f"{message}; try other starting values")
        warn(message)
        return point, Convergence(False, iterations, offset, code, message)

    latest = report()
    for iteration in range(control.maxiter):
        if (offset := latest) <= control.tol:
            return point, Convergence(True, iteration, offset, 0, "converged")
        tries = 0
        while factor >= control.minFactor:
            trial = problem.at(point.parameters + factor * point.step.coefficients)
            if trial.is_singular:
                return stopped(1, iteration, "singular gradient")
            tries, evaluations = tries + 1, evaluations + 1
            if control.printEval:
                say(
                    f"  It. {iteration + 1:3}, fac= {factor:11.6g}, eval (no.,total): ({tries:2},{evaluations:3}): "
                    f"new dev = {trial.deviance:g}\n"
                )
            if trial.deviance <= point.deviance:
                point, factor = trial, min(2 * factor, 1.0)
                break
            factor /= 2
        latest = report()
        if factor < control.minFactor:
            return stopped(2, iteration, f"step factor {factor:g} reduced below 'minFactor' of {control.minFactor:g}")
    return stopped(3, control.maxiter, f"number of iterations exceeded maximum of {control.maxiter}")


# The Port library's words for the tests that scipy numbers 1 to 4.
_BOUNDED_ENDINGS = {
    1: (6, "absolute function convergence (6)"),
    2: (4, "relative convergence (4)"),
    3: (3, "X-convergence (3)"),
    4: (5, "both X and relative convergence (5)"),
}


def bounded_search(problem: Problem, start: Floats, bounds: Floats, control: Control) -> tuple[Point, Convergence]:
    """Search between a row of lower and a row of upper bounds, by scipy's trust regions."""
    from scipy import optimize

    if (start < bounds[0]).any() or (start > bounds[1]).any():
        raise FitError("Convergence failure: initial par violates constraints: `start` must lie within the bounds")
    first_point(problem, start)
    root = np.ones(len(problem.y)) if problem.weights is None else np.sqrt(problem.weights)
    found = optimize.least_squares(
        lambda parameters: root * (problem.curve(parameters) - problem.y),
        start,
        lambda parameters: root[:, None] * problem.linearised(parameters)[1],
        bounds,
        ftol=1e-12,
        xtol=1e-12,
        gtol=1e-15,
        x_scale="jac",
        max_nfev=10 * control.maxiter,
    )
    code, message = _BOUNDED_ENDINGS.get(found.status, (9, "function evaluation limit reached without convergence (9)"))
    if not found.success:
        if not control.warnOnly:
            raise FitError(f"Convergence failure: {message}")
        warn(f"Convergence failure: {message}")
    # The search stays strictly inside, so a parameter that a bound holds is put on it.
    point = problem.at(np.select([found.active_mask < 0, found.active_mask > 0], list(bounds), found.x))
    return point, Convergence(bool(found.success), int(found.njev), math.nan, code, message)
