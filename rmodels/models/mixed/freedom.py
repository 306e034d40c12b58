"""Tests of the fixed effects that allow for the variances being estimated.

Satterthwaite's method follows Kuznetsova, Brockhoff and Christensen (2017). Kenward and Roger's (1997) follows
appendix A of Halekoh and Højsgaard (2014). Both need how the coefficients' covariance changes with the variance
parameters, and the covariance of those.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import linalg

from rmodels.core.limits import check_size
from rmodels.core.records import Record
from rmodels.inference.estimates import Estimates, root_of
from rmodels.models.mixed.criterion import Criterion, Point
from rmodels.models.mixed.fixed import FixedEffects
from rmodels.models.mixed.products import dense
from rmodels.models.mixed.search import hessian
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import invert_triangle

MOST_KENWARD_ROGER_EFFECTS = 5_000


class FTest(NamedTuple):
    statistic: float
    numerator_df: int
    denominator_df: float


class SmallSample(Record):
    """Contrasts have a column for each of the `estimates`, aliased ones too."""

    estimates: Estimates
    slopes: Floats
    """The derivative of the kept coefficients' unadjusted covariance in each variance parameter."""
    parameter_covariance: Floats

    def df(self, contrasts: Floats) -> float:
        """The denominator's degrees of freedom for one contrast, or for rows of them."""
        return self.f_test(contrasts).denominator_df

    def f_test(self, contrasts: Floats) -> FTest:
        """The test that all the contrasts are zero."""
        wald, rows = self.wald(contrasts)
        scale, df = self._scale_and_df(rows) if len(rows) else (math.nan, math.nan)
        return FTest(scale * wald, len(rows), df)

    def wald(self, contrasts: Floats) -> tuple[float, Floats]:
        """The F statistic before any scaling, and the contrasts' principal components."""
        found = self.estimates
        rows = np.atleast_2d(contrasts)[:, found.kept]
        spread = rows @ found.root[found.kept] * math.sqrt(found.scale)
        lengths = np.linalg.norm(spread, axis=1, keepdims=True)
        if not lengths.any():
            return math.nan, rows[:0]
        rank = int(np.linalg.matrix_rank(spread / np.where(lengths > 0, lengths, 1), tol=1e-7))
        vectors, sizes, _ = np.linalg.svd(spread, full_matrices=False)
        rows = (vectors[:, :rank] / sizes[:rank]).T @ rows
        return float(np.square(rows @ found.values[found.kept]).mean()), rows

    def _scale_and_df(self, rows: Floats) -> tuple[float, float]:
        """For contrasts that are uncorrelated, with unit variance."""
        raise NotImplementedError


class Satterthwaite(SmallSample):
    def _scale_and_df(self, rows: Floats) -> tuple[float, float]:
        gradients = np.einsum("ra,iab,rb->ri", rows, self.slopes, rows)
        each = 2 / np.einsum("ri,ij,rj->r", gradients, self.parameter_covariance, gradients)
        if np.ptp(each) < 1e-8:
            return 1.0, float(each.mean())
        if each.min() <= 2:
            return 1.0, 2.0
        mean = (each / (each - 2)).sum()
        return 1.0, float(2 * mean / (mean - len(rows)))


class KenwardRoger(SmallSample):
    unadjusted: Floats

    def _scale_and_df(self, rows: Floats) -> tuple[float, float]:
        count, weights = len(rows), self.parameter_covariance
        changes = np.linalg.solve(rows @ self.unadjusted @ rows.T, rows @ self.slopes @ rows.T)
        traces = np.einsum("iaa->i", changes)
        first, second = traces @ weights @ traces, np.einsum("ij,iab,jba->", weights, changes, changes)
        if count == 1:
            return 1.0, float(2 / second)
        b = (first + 6 * second) / (2 * count)
        g = ((count + 1) * first - (count + 4) * second) / ((count + 2) * second)
        c1, c2, c3 = np.array([g, count - g, count + 2 - g]) / (3 * count + 2 * (1 - g))
        inverse_mean = 1 - second / count
        # With two degrees of freedom in a balanced design, both parts of this ratio vanish.
        ratio = 1.0 if abs(inverse_mean) < 1e-7 else inverse_mean / (1 - c2 * b)
        df = 4 + (count + 2) / (ratio**2 * (1 + c1 * b) / (1 - c3 * b) - 1)
        return 1.0 if abs(df - 2) < 0.01 else float(df * inverse_mean / (df - 2)), float(df)


def satterthwaite(
    criterion: Criterion, fixed: FixedEffects, theta: Floats, reml: bool, estimates: Estimates
) -> Satterthwaite:
    scaling, covariances, places = criterion.random.scaling, [], []

    def objective(at: Floats) -> tuple[float, Floats]:
        point = criterion.at(scaling @ at[:-1], reml, math.sqrt(estimates.scale) * math.exp(at[-1]))
        root = fixed.to_coefficients @ invert_triangle(point.factor.fixed_triangle)
        covariances.append(root @ root.T * point.variance)
        places.append(at)
        gradient = criterion.gradient(point, reml)
        return point.deviance, np.append(gradient[: len(theta)] @ scaling, gradient[len(theta)])

    values, vectors = np.linalg.eigh(hessian(objective, np.append(np.linalg.solve(scaling, theta), 0.0)))
    # The Hessian took a step each way in each parameter, which serves for the covariance's slopes too.
    steps = (np.array(places[1::2]) - places[::2]).diagonal()
    slopes = (np.array(covariances[1::2]) - covariances[::2]) / steps[:, None, None]
    vectors, values = vectors[:, values > 1e-8], values[values > 1e-8]
    return Satterthwaite(estimates=estimates, slopes=slopes, parameter_covariance=2 * vectors / values @ vectors.T)


def kenward_roger(criterion: Criterion, fixed: FixedEffects, point: Point, estimates: Estimates) -> KenwardRoger:
    """The response's covariance V is linear in the variances and covariances, each of which multiplies some Z E Z'.

    The method does not depend on the basis of that space, so V itself stands in for the residuals' identity matrix.
    Then all that is needed is [Z X]' V^-1 [Z X], and no matrix has a row for each observation.
    """
    random = criterion.random
    size = sum(block.size for block in random.blocks)
    check_size("the number of random effects", size, MOST_KENWARD_ROGER_EFFECTS, "use Satterthwaite's method")
    products = _marginal_products(criterion, point)
    zz, zx, xx = products[:size, :size], products[:size, size:], products[size:, size:]
    starts, pairs = np.cumsum([0, *(block.size for block in random.blocks)]), []
    for term in random.terms:
        levels = random.blocks[term.block].shape[1]
        first = starts[term.block] + term.span.start * levels
        spans = [slice(first + at * levels, first + (at + 1) * levels) for at in range(len(term.design.names))]
        pairs.append([[(spans[a], spans[b]), (spans[b], spans[a])][: 1 + (a != b)] for a, b in zip(*term.cells)])
    parts = [part for each in pairs for part in each]  # E is an identity in each of its pairs of spans
    count, covariance = len(parts) + 1, np.linalg.inv(xx)
    moved = np.zeros((count - 1, *zx.shape))
    for out, part in zip(moved, parts):
        for a, b in part:
            out[a] = zx[b]
    p = np.concatenate((zx.T @ moved, [xx]))
    q, traces = np.empty((count, count, *xx.shape)), np.empty((count, count))
    q[:-1, :-1] = moved.transpose(0, 2, 1)[:, None] @ (zz @ moved)
    q[-1] = q[:, -1] = p
    traces[:-1, :-1] = [
        [sum(np.einsum("ij,ij->", zz[b, c], zz[a, d]) for a, b in one for c, d in other) for other in parts]
        for one in parts
    ]
    traces[-1] = traces[:, -1] = [*(sum(zz[pair].trace() for pair in part) for part in parts), criterion.count]
    twice = (p @ covariance)[:, None] @ p
    information = (traces + np.einsum("ab,ijba->ij", covariance, twice - 2 * q)) / 2
    units = np.outer(*[np.sqrt(traces.diagonal())] * 2)
    weights = np.linalg.pinv(information / units, 1e-12, hermitian=True) / units
    adjusted = covariance + 2 * covariance @ np.einsum("ij,ijab->ab", weights, q - twice) @ covariance
    root = fixed.estimates(point.modes.beta, root_of(adjusted), 1.0).root
    back = fixed.to_coefficients @ covariance
    return KenwardRoger(
        estimates=estimates.replace(root=root),
        slopes=back @ p @ back.T * estimates.scale,
        parameter_covariance=weights,
        unadjusted=estimates.covariance(),
    )


def _marginal_products(criterion: Criterion, point: Point) -> Floats:
    """[Z X]' V^-1 [Z X], for sigma = 1."""
    from scipy import sparse

    (own, across, rest, _), blocks = criterion.products, criterion.random.blocks
    mixed = np.vstack([dense(each) for each in across])
    products = np.block([[np.block([[np.diag(cells) for cells in row] for row in own]), mixed], [mixed.T, rest]])
    templates = (
        sparse.kron(each, sparse.identity(block.shape[1])) for each, block in zip(point.factor.templates, blocks)
    )
    transposed = sparse.block_diag(list(templates), "csr").T
    size = transposed.shape[0]
    scaled = transposed @ products[:size]
    lower = np.linalg.cholesky(transposed @ scaled[:, :size].T + np.eye(size))
    half = linalg.solve_triangular(lower, scaled, lower=True)
    return products - half.T @ half
