"""Fewer sources with the same Gaussian sums, which makes a fit on one predictor linear in n.

Over an interval of a few bandwidths, the kernel times any low power of the offset equals its polynomial
interpolant at Chebyshev nodes t, to rounding. So a sum of f(x_j) y_j over the interval is the sum of f(t_m) Y_m,
where Y_m adds up y_j times the m-th Lagrange polynomial at x_j (Fong and Darve's black-box multipole method).
"""

import numpy as np

from rmodels.numerics import Floats

_INTERVAL = 6  # bandwidths
_COUNT = 40
_ANGLES = (np.arange(_COUNT) + 0.5) * np.pi / _COUNT
_NODES = np.cos(_ANGLES)
_TO_LAGRANGE = np.cos(np.outer(np.arange(_COUNT), _ANGLES)) * np.r_[1, np.full(_COUNT - 1, 2)][:, None] / _COUNT


def condense(x: Floats, values: Floats, bandwidth: float) -> tuple[Floats, Floats]:
    """New positions and values that stand for the columns of `values` at the sorted positions `x`."""
    intervals = np.floor((x - x[0]) / (_INTERVAL * bandwidth))
    edges = np.concatenate(([0], np.flatnonzero(np.diff(intervals)) + 1, [len(x)]))
    counts = np.diff(edges)
    halves = (x[edges[1:] - 1] - x[edges[:-1]]) / 2
    centres = x[edges[:-1]] + halves
    inside = (x - centres.repeat(counts)) / np.where(halves > 0, halves, 1).repeat(counts)
    polynomials = np.polynomial.chebyshev.chebvander(inside, _COUNT - 1)
    sparse = (counts <= _COUNT).repeat(counts)
    positions, sums = [x[sparse]], [values[:, sparse]]
    for at in np.flatnonzero(counts > _COUNT):
        rows = slice(edges[at], edges[at + 1])
        positions.append(centres[at] + halves[at] * _NODES)
        sums.append(values[:, rows] @ polynomials[rows] @ _TO_LAGRANGE)
    return np.concatenate(positions), np.ascontiguousarray(np.hstack(sums))
