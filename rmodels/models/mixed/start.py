"""A starting point for the search, from one step of Fisher scoring that takes every level as an average one.

With Q for a level's share of Z'V^-1 Z, the information on a term's covariance S is about levels * tr(Q dS Q dS). In a
balanced design with a known sigma, the step lands on the estimate.
"""

import numpy as np

from rmodels.models.mixed.effects import RandomEffects
from rmodels.numerics import Floats

_SMALLEST_VARIANCE = 0.01


def scoring_step(random: RandomEffects, gradient: Floats, determinant_gradient: Floats) -> tuple[Floats, Floats]:
    """The scaled theta and a guess at the Hessian there, from gradients in the scaled theta at `random.start`."""
    at, curvature = random.start, np.zeros((random.parameter_count,) * 2)
    for term in random.terms:
        levels, (rows, columns) = random.blocks[term.block].shape[1], term.cells
        slope, precision = (term.template(each) / (2 * levels) for each in (gradient, determinant_gradient))
        slope[columns, rows] = slope[rows, columns]
        values, vectors = np.linalg.eigh(precision)
        values = np.clip(values, 1e-3, 1 - 1e-9)  # it is zero for a grouping that is among the fixed effects too
        spread, identity = vectors / values @ vectors.T, np.eye(len(values))
        values, vectors = np.linalg.eigh(identity - spread @ slope @ spread)
        covariance = vectors * np.maximum(values, _SMALLEST_VARIANCE) @ vectors.T
        template, changes = np.linalg.cholesky(covariance), np.zeros((len(rows), *identity.shape))
        changes[np.arange(len(rows)), rows] = template.T[columns]
        changes = np.linalg.inv(spread - identity + covariance) @ (changes + changes.transpose(0, 2, 1))
        at[term.parameters] = template[rows, columns]
        curvature[term.parameters, term.parameters] = levels * np.einsum("iab,jba->ij", changes, changes)
    return at, curvature
