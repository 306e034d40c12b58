"""From the observations and the smooths to an estimate: choose the smoothness, and keep what inference needs."""

import math
import warnings
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from rmodels.core.records import Record
from rmodels.errors import FitError, RModelsWarning, warn
from rmodels.models.gam.criteria import Criterion, Trial
from rmodels.models.gam.penalties import Penalties, build_penalties
from rmodels.models.gam.regression import Observations
from rmodels.models.gam.search import CONVERGED, ITERATION_LIMIT, Search, search_linear, search_outer
from rmodels.models.gam.smooths import Smooth
from rmodels.models.glm.distributions import Response
from rmodels.models.glm.families import CountFamily, Family
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import invert_triangle

_SMOOTHING_PRIOR_PRECISION = 0.1
_SEPARATED = 1e-4
_LOG_THETA_RANGE = (-8, 16)


class Convergence(Record):
    """How the search for the smoothing parameters ended."""

    outcome: str
    iterations: int
    gradient: Floats
    hessian: Floats


class Estimate(Record):
    """A finished fit, without its model matrix."""

    family: Family
    response: Response
    method: str
    optimizer: str
    score: float
    convergence: Convergence | None
    """None where there was nothing to search for."""
    converged: bool
    penalties: Penalties
    logs: Floats
    """Those of the free smoothing parameters."""
    coefficients: Floats
    eta: Floats
    deviance: float
    scale: float
    scale_is_estimated: bool
    likelihood_scale: float | None
    """The scale that REML or ML searched for."""
    r: Floats
    """The triangle of the model matrix under Fisher's weights."""
    root: Floats
    """The Bayesian covariance is `scale` times this times its transpose."""
    slopes: Floats | None
    """The derivatives of the coefficients in `logs`, after REML or ML."""

    @cached_property
    def mu(self) -> Floats:
        return self.family.linkinv(self.eta)

    @cached_property
    def working_weights(self) -> Floats:
        return self.response.weights * np.square(self.family.mu_eta(self.eta)) / self.family.variance(self.mu)

    @property
    def working_residuals(self) -> Floats:
        """Those of Newton's method, as in R. They differ from glm's if the link is not canonical."""
        family, mu = self.family, self.mu
        errors, slope = self.response.y - mu, family.mu_eta(self.eta)
        if family.is_canonical:
            return errors / slope
        link_bend = family.link_function.bends(self.eta)[0] / slope
        return errors / slope / (1 - errors * (link_bend - family.variance_derivatives(mu)[0] / family.variance(mu)))

    @cached_property
    def unscaled(self) -> Floats:
        return self.root @ self.root.T

    @cached_property
    def shrinkage(self) -> Floats:
        """F, which takes the unpenalized coefficients to the penalized ones."""
        return self.root @ ((self.r @ self.root).T @ self.r)

    @property
    def edf(self) -> Floats:
        return self.shrinkage.diagonal()

    @cached_property
    def reference_edf(self) -> Floats:
        """The diagonal of 2F - FF, which allows for smoothing bias."""
        return 2 * self.edf - np.einsum("ij,ji->i", self.shrinkage, self.shrinkage)

    @property
    def bayesian(self) -> Floats:
        return self.scale * self.unscaled

    @cached_property
    def frequentist(self) -> Floats:
        half = self.unscaled @ self.r.T
        return self.scale * (half @ half.T)

    @cached_property
    def corrected(self) -> Floats | None:
        """The Bayesian covariance with the uncertainty of `logs` added (Wood, Pya and Säfken 2016)."""
        if self.slopes is None or self.convergence is None:
            return None
        count = len(self.logs)
        values, vectors = np.linalg.eigh(self.convergence.hessian)
        vectors, precisions = vectors[:count], np.maximum(values, 0)
        spread = (vectors * np.where(values > 0, 1 / precisions, 0)) @ vectors.T
        # The second term is a poor approximation where the criterion is flat, and a weak prior keeps it small.
        tempered = vectors / np.sqrt(precisions + _SMOOTHING_PRIOR_PRECISION)
        return self.bayesian + self.slopes @ spread @ self.slopes.T + self.scale * self._root_variation(tempered)

    def _root_variation(self, spread_root: Floats) -> Floats | float:
        """The variance that `logs` give to the inverse Cholesky factor of X'WX + S."""
        matrices = self.penalties.matrices(self.logs)
        triangle, failed = lapack.dpotrf(self.r.T @ self.r + sum(matrices))
        if failed:
            return 0.0
        inverse = invert_triangle(triangle)
        upper_half = np.triu(np.ones_like(inverse)) - np.eye(len(inverse)) / 2
        slopes = [inverse @ (upper_half * (inverse.T @ matrices[at] @ inverse)) for at in self.penalties.free]
        return sum(each @ each.T for each in np.tensordot(spread_root.T, np.array(slopes), 1))

    @cached_property
    def corrected_edf(self) -> Floats | None:
        if self.corrected is None:
            return None
        edf = np.einsum("ij,ij->i", self.corrected, self.r.T @ self.r) / self.scale
        return self.reference_edf if edf.sum() > self.reference_edf.sum() else edf


def estimate(
    data: Observations, smooths: Sequence[Smooth], method: str, scale: float | None, sp: object, gamma: float
) -> Estimate:
    """`scale` is None where it is unknown."""
    name = method if method != "GCV.Cp" else "GCV" if scale is None else "UBRE"
    is_direct = data.is_linear and method == "GCV.Cp"
    penalties = build_penalties(smooths, sp, data.start.triangle[:, :-1], is_direct)
    count = data.response.nobs if is_direct else len(data.response.y)
    criterion = Criterion(name=name, data=data, penalties=penalties, gamma=gamma, scale=scale, count=count)
    trial, search = criterion.at(_start(criterion, is_direct)), None
    if len(trial.position):
        if not np.isfinite(trial.score):
            raise FitError(
                f"the {name} score is not finite: the model fits the response exactly, or its units are extreme"
            )
        search = search_linear(trial) if is_direct else search_outer(trial)
        trial = search.best
        _report(search, is_direct)
    if not trial.fit.converged:
        warn("Algorithm did not converge: try another link, or a smaller k")
    if data.family.distribution.varfun == "mu(1-mu)" and trial.fit.deviance < _SEPARATED and data.response.is_binary:
        warn("fitted probabilities numerically 0 or 1 occurred: the terms separate the two classes")
    if name == "GCV" and gamma > 1 and gamma * trial.edf >= count:
        warn("gamma times the degrees of freedom exceeds the number of rows, where GCV has no meaning: reduce gamma")
    coefficients = penalties.axes @ trial.fit.coordinates
    return Estimate(
        family=data.family,
        response=data.response,
        method=name,
        optimizer="magic" if is_direct else "outer newton",
        score=float(trial.score),
        convergence=search and Convergence(**{field: getattr(search, field) for field in search._fields[1:]}),
        converged=trial.fit.converged,
        penalties=penalties,
        logs=trial.position[: len(penalties.free)],
        coefficients=coefficients,
        eta=data.at(coefficients).eta if data.is_linear else trial.fit.state.eta,
        deviance=float(trial.fit.deviance),
        scale=float(scale or trial.scale_estimate),
        scale_is_estimated=scale is None,
        likelihood_scale=float(np.exp(trial.position[-1])) if criterion.searches_scale else None,
        r=trial.fit.state.triangle[:-1, :-1],
        root=penalties.axes @ trial.fit.fisher,
        slopes=trial.coefficient_slopes if criterion.is_likelihood and len(penalties.free) else None,
    )


def estimate_with_theta(
    data: Observations, family: CountFamily, smooths: Sequence[Smooth], method: str, sp: object, gamma: float
) -> Estimate:
    """The negative binomial's theta minimizes the same criterion as the smoothing parameters (Wood et al. 2016)."""
    from scipy.optimize import minimize_scalar

    def at(log_theta: float) -> Estimate:
        return estimate(data.replace(family=family.with_theta(math.exp(log_theta))), smooths, method, 1.0, sp, gamma)

    with warnings.catch_warnings(action="ignore", category=RModelsWarning):  # of fits that are not kept
        best = minimize_scalar(lambda log: at(log).score, bounds=_LOG_THETA_RANGE, options={"xatol": 1e-5})
    return at(best.x)


def _start(criterion: Criterion, is_direct: bool) -> Floats:
    data, response = criterion.data, criterion.data.response
    # R's direct search chooses its start without the weights.
    columns = data.x.values if is_direct and (response.weights != 1).any() else data.start.triangle[:, :-1]
    logs = criterion.penalties.starting_logs(np.einsum("ij,ij->j", columns, columns))
    if not criterion.searches_scale:
        return logs
    constant = data.family.deviance(response, np.full(len(response.y), response.y.mean()))
    return np.append(logs, np.log(constant / len(response.y) / 10))


def _report(search: Search, is_direct: bool) -> None:
    """The direct search ends with a failed step whenever it has reached the minimum to rounding error."""
    if search.outcome == CONVERGED or (is_direct and search.outcome != ITERATION_LIMIT):
        return
    problem = (
        "Iteration limit reached without full convergence - check carefully"
        if search.outcome == ITERATION_LIMIT
        else "Fitting terminated with step failure - check results carefully"
    )
    warn(f"{problem}: {_least_settled(search.best)}")


def _least_settled(trial: Trial) -> str:
    penalties = trial.criterion.penalties
    if not len(penalties.free):
        return "the scale did not settle; give it with scale="
    slopes = np.abs(trial.derivatives[0][: len(penalties.free)])
    label = penalties.each[penalties.free[slopes.argmax()]].smooth.label
    return f"the smoothness of {label} did not settle; try a smaller k, another method, or a fixed sp"
