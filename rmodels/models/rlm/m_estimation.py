"""M-estimates of regression by iterated weighted least squares (Huber 1981, chapter 7)."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from rmodels.core.records import Record
from rmodels.errors import FitError, warn
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import Solution, reduce_rows, solve_reduced
from rmodels.numerics.rows import Rows

_NORMAL_QUARTILE = 0.6745
_MAD_FACTOR = 1.4826


class Method(NamedTuple):
    psi: partial[Floats]
    scale_est: str
    """One of "MAD", "Huber" or "proposal 2" (which are the same), or "fixed"."""
    k2: float
    maxit: int
    acc: float
    test_vec: str


class Sample(Record):
    """Rows to fit. Weights count repeats of a row if `are_counts`, and are otherwise inverse variances."""

    x: Rows
    y: Floats
    weights: Floats | None
    are_counts: bool

    @property
    def counts(self) -> Floats:
        return self.weights if self.are_counts and self.weights is not None else np.ones(len(self.y))

    def solve(self, down_weights: Floats | None = None) -> Solution:
        weights = self.weights
        if down_weights is not None:
            weights = down_weights if weights is None else weights * down_weights
        solution = solve_reduced(reduce_rows(self.x, self.y, weights), self.x.shape[1], rows=len(self.y))
        if solution.rank < self.x.shape[1] and down_weights is not None:
            raise FitError("'rlm' gave zero weight to all the rows that determine some coefficient; use psi_huber")
        return solution

    def residuals(self, coefficients: Floats) -> Floats:
        """Residuals of equal variance."""
        residuals = self.y - self.x.times(coefficients)
        return residuals if self.are_counts or self.weights is None else residuals * np.sqrt(self.weights)

    def median_size(self, residuals: Floats) -> float:
        sizes = np.abs(residuals)
        if not self.are_counts or self.weights is None:
            sizes.partition(half := len(sizes) // 2)  # np.median would partition about two places, at every step
            return float(sizes[half] if len(sizes) % 2 else (sizes[:half].max() + sizes[half]) / 2)
        order = np.argsort(sizes, kind="stable")
        shares = np.cumsum(self.weights[order]) / self.weights.sum()
        at = np.count_nonzero(shares < 0.5)
        return float(sizes[order[at]] if shares[at] > 0.5 else sizes[order[at : at + 2]].mean())


class Estimate(NamedTuple):
    coefficients: Floats
    residuals: Floats
    """Of equal variance."""
    down_weights: Floats
    scale: float
    changes: list[float]
    converged: bool


def _huber_scale(sample: Sample, residuals: Floats, scale: float, k: float) -> float:
    """One step towards Huber's proposal 2, which is consistent at the normal distribution."""
    inside = 2 * special.ndtr(k) - 1
    expected = inside + k * k * (1 - inside) - 2 * k * math.exp(-k * k / 2) / math.sqrt(2 * math.pi)
    counts, clipped = sample.counts, np.minimum(np.square(residuals), (k * scale) ** 2)
    return float(np.sqrt(counts @ clipped / ((counts.sum() - sample.x.shape[1]) * expected)))


def m_estimate(sample: Sample, coefficients: Floats, method: Method, scale: float | None = None) -> Estimate:
    """Reweight from these coefficients until the vector that `test_vec` names settles."""
    residuals, down_weights = sample.residuals(coefficients), np.ones(len(sample.y))
    if scale is None:
        scale = sample.median_size(residuals) * (1 / _NORMAL_QUARTILE if sample.are_counts else _MAD_FACTOR)
    changes: list[float] = []
    for _ in range(method.maxit):
        before = {"resid": residuals, "coef": coefficients, "w": down_weights}[method.test_vec]
        if method.scale_est == "MAD":
            scale = sample.median_size(residuals) / _NORMAL_QUARTILE
        elif method.scale_est != "fixed":
            scale = _huber_scale(sample, residuals, scale, method.k2)
        if not scale > 0:  # most rows are fitted exactly
            return Estimate(coefficients, residuals, down_weights, 0.0, changes, True)
        down_weights = np.asarray(method.psi(residuals / scale), dtype=float)
        coefficients = sample.solve(down_weights).coefficients
        residuals = sample.residuals(coefficients)
        change = {"resid": residuals, "coef": coefficients, "w": down_weights}[method.test_vec] - before
        changes.append(math.sqrt(change @ change / max(1e-20, before @ before)))
        if changes[-1] <= method.acc:
            return Estimate(coefficients, residuals, down_weights, scale, changes, True)
    warn(f"'rlm' failed to converge in {method.maxit} steps")
    return Estimate(coefficients, residuals, down_weights, scale, changes, False)


def standard_deviation(sample: Sample, estimate: Estimate, psi: Callable[..., Floats]) -> float:
    """What takes the place of sigma in the standard errors, with Huber's correction for small samples."""
    counts, columns, scaled = sample.counts, sample.x.shape[1], estimate.residuals / estimate.scale
    total, slopes = counts.sum(), psi(scaled, deriv=1)
    mean = counts @ slopes / total
    correction = 1 + columns * (counts @ np.square(slopes - mean)) / (total - 1) / (total * mean * mean)
    return float(np.sqrt(counts @ np.square(estimate.residuals * psi(scaled)) / (total - columns)) * correction / mean)
