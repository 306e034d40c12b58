"""Kernel estimates, their standard errors and the criteria for bandwidths, on arrays.

Responses are the rows of a matrix, so that the samples of a bootstrap share their weights.
"""

import math
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from rmodels.models.kernel.condensing import condense
from rmodels.models.kernel.kernels import Method, ProductKernel
from rmodels.models.kernel.predictors import Predictors
from rmodels.numerics import Floats, Integers
from rmodels.numerics.stopping import stoppable

_FEWEST_TO_CONDENSE = 300
_CONDENSED_SUPPORT = 1e-5  # condensed sums are exact to 1e-15 of all the weight, so below this they lose digits


class LocalFits(NamedTuple):
    estimates: Floats
    """By point, by response, the level and then any slopes."""
    mass: Floats
    """The sum of the weights at each point."""
    leverage: Floats
    pivot: Floats
    """Zero where a local line was not determined, and so took a ridge."""

    @property
    def levels(self) -> Floats:
        return self.estimates[:, :, 0]


class Smoother:
    """A method on its training predictors. Bandwidths are in the order of `x.values`."""

    def __init__(self, x: Predictors, method: Method) -> None:
        self.x, self.method = x, method
        self.points = x.values.T.copy()
        self.linear = method.regtype == "ll" and bool(x.continuous)

    @cached_property
    def _order(self) -> Integers:
        return np.argsort(self.x.values[0])

    def _sum(
        self, kernel: ProductKernel, points: Floats, left_out: Integers, sources: Floats, values: Floats,
        linear: bool, size: int,
    ) -> tuple[Floats, Floats]:  # fmt: skip
        from rmodels.models.kernel.loops import fit_points

        estimates, measures = np.empty((len(points), len(values) - 1, size)), np.empty((3, len(points)))
        ridge = 1 / len(self.points)
        given = (points, left_out, sources, values[0], values[1:], *kernel, linear, ridge, estimates, measures)
        stoppable(len(points) * values.size * size, partial(fit_points, *given))
        return estimates, measures

    def fit(
        self, bandwidths: Floats, y: Floats, points: Floats | None = None, *, slopes: bool = False,
        constant: bool = False, leave_out: bool = False, density: bool = True,
    ) -> LocalFits:  # fmt: skip
        """Local fits at `points` or the training rows. `constant` overrides the method's estimator."""
        x, count = self.x, len(self.points)
        points = self.points if points is None else points
        kernel, linear = self.method.kernel(x, bandwidths, density), self.linear and not constant
        size = 1 + len(x.continuous) if linear or slopes else 1
        values = np.ones((len(y) + 1, count))
        values[1:] = y
        nobody = np.full(len(points), -1)
        left_out = np.arange(count) if leave_out else nobody
        is_one_gaussian = len(x.values) == len(x.continuous) == 1 and self.method.ckertype == "gaussian"
        if not is_one_gaussian or min(count, len(points)) < _FEWEST_TO_CONDENSE:
            estimates, measures = self._sum(kernel, points, left_out, x.values, values, linear, size)
            return LocalFits(estimates, measures[0], measures[1] * kernel.peak, measures[2])
        ordered = x.values[0, self._order]
        origin = ordered[count // 2]  # nodes far from zero would be rounded
        nodes, sums = condense(ordered - origin, values[:, self._order], bandwidths[0])
        estimates, measures = self._sum(kernel, points - origin, nobody, nodes[None], sums, linear, size)
        support = measures[2] / (min(bandwidths[0], ordered[-1] - ordered[0]) ** 2 if linear else 1)
        trusted = np.minimum(measures[0], support) > _CONDENSED_SUPPORT * count * kernel.peak
        if leave_out:
            leverage = measures[1] * kernel.peak
            estimates[:, :, 0] = ((estimates[:, :, 0].T - leverage * y) / (1 - leverage)).T
            trusted &= leverage < 0.9
        if len(rest := np.flatnonzero(~trusted)):
            exact = self._sum(kernel, points[rest], left_out[rest], x.values, values, linear, size)
            estimates[rest], measures[:, rest] = exact
        return LocalFits(estimates, measures[0], measures[1] * kernel.peak, measures[2])

    def criterion(self, bwmethod: str, bandwidths: Floats, y: Floats) -> float:
        """The leave-one-out squared error, or the corrected AIC of Hurvich, Simonoff and Tsai (1998)."""
        fits = self.fit(bandwidths, y[None], leave_out=bwmethod == "cv.ls", density=False)
        residuals = y - fits.levels[:, 0]
        error = float(residuals @ residuals) / len(y)
        if bwmethod == "cv.ls":
            return error
        trace = float(fits.leverage.sum())
        return float(np.log(error)) + (len(y) + trace) / (len(y) - trace - 2) if trace + 2 < len(y) else math.inf

    def errors(self, bandwidths: Floats, y: Floats, points: Floats | None = None) -> Floats:
        """Asymptotic standard errors of the levels, by point and response, from the local variance of y."""
        centred = y - y.mean(axis=1, keepdims=True)
        fits = self.fit(bandwidths, np.vstack((centred, centred**2)), points, constant=True, density=False)
        variances = np.maximum(fits.levels[:, len(y) :] - fits.levels[:, : len(y)] ** 2, 0)
        return np.sqrt(variances * self.method.shape.roughness ** len(self.x.continuous) / fits.mass[:, None])

    def gradient_error_ratios(self, bandwidths: Floats) -> Floats:
        """Each gradient's standard error over that of the level. np gives none for factors, and reports zero."""
        ratios, shape, count = np.zeros(len(bandwidths)), self.method.shape, len(self.x.continuous)
        ratios[:count] = math.sqrt(shape.difference / shape.roughness) / bandwidths[:count]
        return ratios

    def gradients(self, bandwidths: Floats, y: Floats, wanted: Integers, points: Floats | None = None) -> Floats:
        """By point, response and wanted predictor: the slope, or for a factor the effect of the point's level.

        An unordered level is compared with the first, and an ordered one with the one below (the lowest, above).
        """
        fits = self.fit(bandwidths, y, points, slopes=True)
        gradients = np.empty((*fits.levels.shape, len(wanted)))
        for column, at in enumerate(wanted):
            if at in self.x.continuous:
                gradients[:, :, column] = fits.estimates[:, :, at + 1]
                continue
            moved, levels = (self.points if points is None else points).copy(), self.x.levels[at]
            rank = np.searchsorted(levels[:-1], moved[:, at])
            moved[:, at] = levels[np.abs(rank - 1) if at in self.x.ordered else 0]
            change = fits.levels - self.fit(bandwidths, y, moved).levels
            gradients[:, :, column] = np.where((rank[:, None] == 0) & (at in self.x.ordered), -change, change)
        return gradients
