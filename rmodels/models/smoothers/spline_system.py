"""The penalized least squares problem of a smoothing spline on [0, 1]: (X'WX + lambda P) c = X'Wy.

X holds cubic B-splines, and P the integrals of the products of their second derivatives. Both products are
band matrices, formed once, so each trial of lambda costs a pass over the coefficients and one over the rows.
"""

from typing import NamedTuple

import numpy as np

from rmodels.models.smoothers import spline_loops
from rmodels.numerics import Floats, Integers

# R integrates the penalty with this in place of 1/3, which moves its results in the fourth digit.
_THIRD = 0.333


class Basis(NamedTuple):
    """The four B-splines that are not zero at each point, or their derivatives."""

    values: Floats
    firsts: Integers

    @classmethod
    def at(cls, knots: Floats, x: Floats, derivative: int = 0, firsts: Integers | None = None) -> "Basis":
        firsts = knots[4:-4].searchsorted(x, "right") if firsts is None else firsts
        values = np.empty((len(x), 4))
        spline_loops.evaluate_basis(knots, x, firsts, derivative, values)
        return cls(values, firsts)

    def times(self, coefficients: Floats) -> Floats:
        curve = np.empty(len(self.values))
        spline_loops.combine(self.values, self.firsts, coefficients, curve)
        return curve

    def products(self, size: int, weights: Floats, y: Floats) -> tuple[Floats, Floats]:
        band, moments = np.zeros((size, 4)), np.zeros(size)
        spline_loops.add_products(self.values, self.firsts, weights, y, band, moments)
        return band, moments


def curve_at(knots: Floats, coefficients: Floats, x: Floats, derivative: int) -> Floats:
    """The spline or a derivative, continued as a straight line outside [0, 1]."""
    inside = np.clip(x, 0, 1)
    curve = Basis.at(knots, inside, derivative).times(coefficients)
    outside = np.flatnonzero(np.abs(x - inside) > 0)
    if derivative == 0 and len(outside):
        curve[outside] += (x - inside)[outside] * Basis.at(knots, inside[outside], 1).times(coefficients)
    elif derivative > 1:
        curve[outside] = 0
    return np.where(np.isnan(x), np.nan, curve)


def _penalty(knots: Floats) -> Floats:
    """On an interval of width h, a line with middle m and rise r has the square integral h (m^2 + r^2 / 12)."""
    intervals, widths = np.arange(len(knots) - 7), knots[4:-3] - knots[3:-4]
    left, right = (Basis.at(knots, ends, 2, intervals).values for ends in (knots[3:-4], knots[4:-3]))
    both = Basis(np.concatenate(((left + right) / 2, right - left)), np.concatenate((intervals, intervals)))
    weights = np.concatenate((widths, widths * (_THIRD - 0.25)))
    return both.products(len(knots) - 4, weights, weights)[0]


class Trial(NamedTuple):
    """The solution for one lambda."""

    lambda_: float
    coefficients: Floats
    curve: Floats
    leverages: Floats
    df: float
    squares: float
    left_out_squares: float


class SplineSystem:
    """The problem for distinct, increasing points."""

    def __init__(self, knots: Floats, x: Floats, y: Floats, weights: Floats) -> None:
        self.y, self.weights = y, weights
        self.basis = Basis.at(knots, x)
        self.products, self.moments = self.basis.products(len(knots) - 4, weights, y)
        self.penalty = _penalty(knots)
        self.ratio = float(self.products[2:-3, 0].sum() / self.penalty[2:-3, 0].sum())
        """The lambda at which fit and penalty weigh about the same."""

    def solve(self, lambda_: float) -> Trial:
        coefficients, inverse = np.empty(len(self.moments)), np.empty(self.products.shape)
        spline_loops.solve_band(self.products, self.penalty, lambda_, self.moments, coefficients, inverse)
        curve, leverages = self.basis.times(coefficients), np.empty(len(self.y))
        sums = spline_loops.assess(*self.basis, self.weights, self.y, curve, inverse, leverages)
        return Trial(lambda_, coefficients, curve, leverages, *sums)
