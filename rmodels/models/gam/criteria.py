"""GCV, UBRE, REML and ML, with their exact first and second derivatives in rho = log(sp) (Wood 2011).

Let H = X'WX + S, with S the sum of the S_j = exp(rho_j) times penalty j, and H^-1 = P P'. In the coordinates
u = P^-1 b, where H is the identity, S_j becomes M_j, and the derivative of H in rho_j becomes A_j = M_j + T_j,
where T_j comes from the change in the weights. Differentiating the equation that b solves gives

    u_j = -M_j u        u_jk = -(A_j u_k + M_k u_j) + [j = k] u_j

and all else is traces of products of these small matrices. Only T_j needs the rows.
"""

import math
from functools import cached_property

import numpy as np

from rmodels.core.records import Record
from rmodels.models.gam.penalties import Penalties
from rmodels.models.gam.regression import Observations, PenalizedFit, fit_penalized, inverse_factor
from rmodels.numerics import Floats

_CELLS_AT_A_TIME = 30_000  # which fit the cache
Derivatives = tuple[Floats, Floats]
"""A gradient and a Hessian."""


class Criterion(Record):
    """What the smoothing parameters minimize. REML and ML also search over the log of an unknown scale, last."""

    name: str
    data: Observations
    penalties: Penalties
    gamma: float
    scale: float | None
    count: int
    """The number of observations."""

    @property
    def is_likelihood(self) -> bool:
        return self.name in ("REML", "ML")

    @property
    def searches_scale(self) -> bool:
        return self.is_likelihood and self.scale is None

    def at(self, position: Floats, near: "Trial | None" = None) -> "Trial":
        logs = position[: len(self.penalties.free)]
        fit = fit_penalized(
            self.data, self.penalties.axes, self.penalties.weighted(logs), None if near is None else near.fit
        )
        return (LikelihoodTrial if self.is_likelihood else RiskTrial)(criterion=self, position=position, fit=fit)

    def as_summed(self, position: Floats) -> "Trial":
        """The point as R's direct search sees it, which has a score and no derivatives."""
        fit = fit_penalized(self.data, self.penalties.axes, self.penalties.as_summed(position), None)
        return RiskTrial(criterion=self, position=position, fit=fit)


class Trial(Record):
    """The criterion at one point. Nothing is computed until it is asked for."""

    criterion: Criterion
    position: Floats
    fit: PenalizedFit

    @cached_property
    def score(self) -> float:
        raise NotImplementedError

    @cached_property
    def derivatives(self) -> Derivatives:
        raise NotImplementedError

    @cached_property
    def edf(self) -> float:
        """The trace of the influence matrix."""
        whitened = self.fit.roots @ self.fit.fisher
        return len(self.fit.fisher) - np.vdot(whitened, whitened)

    @cached_property
    def scale_estimate(self) -> float:
        """Pearson's, with the correction of Fletcher (2012)."""
        data, state, df = self.criterion.data, self.fit.state, self.criterion.count - self.edf
        if data.is_linear:
            return self.fit.deviance / df
        residuals = data.response.y - state.mu
        scaled = residuals / data.family.variance(state.mu)
        skew = max(-0.9, float(np.mean(data.family.variance_derivatives(state.mu)[0] * scaled)))
        return np.vdot(data.response.weights * residuals, scaled) / df / (1 + skew)

    @cached_property
    def _penalty_shares(self) -> Floats:
        """Each free penalty's part of E b, as a row."""
        return self.criterion.penalties.membership * (self.fit.roots @ self.fit.coordinates)

    @cached_property
    def _roots(self) -> Floats:
        return self.fit.roots @ self.fit.newton

    @cached_property
    def _penalties(self) -> Floats:
        """The M_j."""
        return _products(self._roots, self.criterion.penalties.membership)

    @cached_property
    def _moves(self) -> Floats:
        """The u_j."""
        return -self._penalty_shares @ self._roots

    @property
    def coefficient_slopes(self) -> Floats:
        """The derivatives of the coefficients in rho, as columns."""
        return self.criterion.penalties.axes @ self.fit.newton @ self._moves.T

    def _whitened_rows(self, inverse: Floats) -> Floats:
        return (self.criterion.penalties.axes @ inverse).T @ self.criterion.data.x.values.T

    @cached_property
    def _rows(self) -> Floats:
        return self._whitened_rows(self.fit.newton)

    @cached_property
    def _eta_moves(self) -> Floats:
        return self._moves @ self._rows

    def _weight_changes(self, rows: Floats, curvatures: Floats) -> Floats:
        """The T_j."""
        weights, step = curvatures[1] * self._eta_moves, max(256, _CELLS_AT_A_TIME // len(rows))
        changes = np.zeros((len(weights), len(rows), len(rows)))
        for start in range(0, rows.shape[1], step):
            part = rows[:, start : start + step]
            changes += (part * weights[:, None, start : start + step]) @ part.T
        return changes

    @cached_property
    def _changes(self) -> Floats:
        """The A_j."""
        if self.criterion.data.is_linear:
            return self._penalties
        return self._penalties + self._weight_changes(self._rows, self.fit.state.curvatures[1])

    def _along_second_moves(self, vector: Floats) -> Floats:
        """The product of a vector with each u_jk."""
        moves = self._moves
        return np.diag(moves @ vector) - self._changes @ vector @ moves.T - moves @ (self._penalties @ vector).T

    def _second_weight_changes(self, leverages: Floats, curvatures: Floats) -> Floats:
        """The sum over the rows of `leverages` times the second derivatives of the weights in rho."""
        direct = (self._eta_moves * (leverages * curvatures[2])) @ self._eta_moves.T
        return direct + self._along_second_moves(self._rows @ (leverages * curvatures[1]))


def _products(roots: Floats, membership: Floats) -> Floats:
    """The cross-products of each penalty's rows."""
    parts = [roots[chosen > 0] for chosen in membership]
    return np.array([part.T @ part for part in parts]).reshape(len(parts), roots.shape[1], roots.shape[1])


def _traces(matrices: Floats) -> Floats:
    return matrices.trace(axis1=1, axis2=2)


def _pair_traces(symmetric: Floats, others: Floats) -> Floats:
    """The trace of the product of each of the first with each of the second."""
    shape = (len(symmetric), symmetric.shape[1] ** 2)
    return symmetric.reshape(shape) @ others.reshape(shape).T


class RiskTrial(Trial):
    """GCV or UBRE, which are functions of the deviance and the effective degrees of freedom."""

    @cached_property
    def score(self) -> float:
        count, scale, used = self.criterion.count, self.criterion.scale, self.criterion.gamma * self.edf
        if scale is None:
            return count * self.fit.deviance / (count - used) ** 2
        return (self.fit.deviance + 2 * scale * used) / count - scale

    @cached_property
    def derivatives(self) -> Derivatives:
        count, scale, gamma = self.criterion.count, self.criterion.scale, self.criterion.gamma
        (deviance1, deviance2), (edf1, edf2) = self._deviance_derivatives(), self._edf_derivatives()
        if scale is not None:
            return (deviance1 + 2 * scale * gamma * edf1) / count, (deviance2 + 2 * scale * gamma * edf2) / count
        left = count - gamma * self.edf
        factor, rate, deviance = count / left**2, 2 * gamma / left, self.fit.deviance
        cross = deviance1[:, None] * edf1
        hessian = deviance2 + rate * (cross + cross.T + deviance * (edf2 + 1.5 * rate * edf1[:, None] * edf1))
        return factor * (deviance1 + rate * deviance * edf1), factor * hessian

    def _deviance_derivatives(self) -> Derivatives:
        """At the fit, the deviance has the gradient -2 S b and the Hessian 2 (H - S) in b."""
        moves, pull = self._moves, self.fit.roots @ self.fit.coordinates @ self._roots
        penalized = moves @ self._roots.T
        return -2 * moves @ pull, 2 * (moves @ moves.T - penalized @ penalized.T - self._along_second_moves(pull))

    def _edf_derivatives(self) -> Derivatives:
        """The degrees of freedom are the rank less tr(H^-1 S), under Fisher's weights."""
        fit, is_linear = self.fit, self.criterion.data.is_linear
        if self.criterion.data.family.is_canonical:
            roots, penalties, changes = self._roots, self._penalties, self._changes
            rows = None if is_linear else self._rows
        else:
            roots, rows = fit.roots @ fit.fisher, self._whitened_rows(fit.fisher)
            penalties = _products(roots, self.criterion.penalties.membership)
            changes = penalties + self._weight_changes(rows, fit.state.curvatures[0])
        total = roots.T @ roots
        weighted, mixed, own = changes @ total, _pair_traces(changes, penalties), _traces(penalties)
        hessian = mixed + mixed.T - 2 * _pair_traces(changes, weighted) + np.diag((penalties * total).sum((1, 2)) - own)
        if rows is not None:
            hessian += self._second_weight_changes(np.einsum("ij,ij->j", total @ rows, rows), fit.state.curvatures[0])
        return _traces(weighted) - own, hessian


class LikelihoodTrial(Trial):
    """The negative log of the Laplace approximation. REML integrates out all coefficients, ML the penalized ones."""

    @property
    def scale(self) -> float:
        return self.criterion.scale or float(np.exp(self.position[-1]))

    @property
    def _integrated(self) -> int:
        return len(self.fit.newton) if self.criterion.name == "REML" else self.criterion.penalties.rank

    @property
    def _unpenalized(self) -> int:
        """How many of the coefficients that are integrated out have no penalty."""
        penalties = self.criterion.penalties
        return len(penalties.axes) - penalties.rank if self.criterion.name == "REML" else 0

    @cached_property
    def _misfit(self) -> float:
        """The penalized deviance over twice the scale."""
        penalty = self.fit.roots @ self.fit.coordinates
        return (self.fit.deviance + np.vdot(penalty, penalty)) / (2 * self.scale)

    @cached_property
    def _saturated(self) -> tuple[float, float, float]:
        data = self.criterion.data
        return data.family.saturated_log_likelihood(data.response, np.float64(self.scale))

    @cached_property
    def _prior(self) -> Floats:
        """P for the penalties alone."""
        rank = self.criterion.penalties.rank
        return inverse_factor(self.fit.roots[:, :rank], rank)[0]

    @cached_property
    def score(self) -> float:
        gamma = self.criterion.gamma
        prior, posterior = self._prior.diagonal(), self.fit.newton.diagonal()[: self._integrated]
        determinants = np.log(np.abs(prior)).sum() - np.log(np.abs(posterior)).sum()
        constant = self._unpenalized / 2 * np.log(2 * math.pi * self.scale / gamma)
        return (self._misfit - self._saturated[0]) / gamma + determinants - constant

    @cached_property
    def derivatives(self) -> Derivatives:
        gamma, scale, size = self.criterion.gamma, self.scale, self._integrated
        penalties = self.criterion.penalties
        misfit1 = np.square(self._penalty_shares).sum(axis=1) / (2 * scale)
        misfit2 = np.diag(misfit1) - self._moves @ self._moves.T / scale
        changes = self._changes[:, :size, :size]
        priors = _products(self.fit.roots[:, : penalties.rank] @ self._prior, penalties.membership)
        determinants1 = _traces(changes) - _traces(priors)
        determinants2 = np.diag(_traces(self._penalties[:, :size, :size]) - _traces(priors))
        determinants2 += _pair_traces(priors, priors) - _pair_traces(changes, changes)
        if not self.criterion.data.is_linear:
            leverages = np.einsum("ij,ij->j", self._rows[:size], self._rows[:size])
            determinants2 += self._second_weight_changes(leverages, self.fit.state.curvatures[1])
        gradient, hessian = misfit1 / gamma + determinants1 / 2, misfit2 / gamma + determinants2 / 2
        if not self.criterion.searches_scale:
            return gradient, hessian
        _, saturated1, saturated2 = self._saturated
        whole = np.empty((len(gradient) + 1,) * 2)
        whole[:-1, :-1] = hessian
        whole[-1, :-1] = whole[:-1, -1] = -misfit1 / gamma
        whole[-1, -1] = (self._misfit - scale * saturated1 - scale * scale * saturated2) / gamma
        return np.append(gradient, -(self._misfit + scale * saturated1) / gamma - self._unpenalized / 2), whole
