"""Penalized least squares by a blocked Cholesky factor (Bates, Mächler, Bolker and Walker, 2015, section 3).

The effects are b = Lambda u, and the problem is to minimise |y - X beta - Z Lambda u|^2 + |u|^2. The first block's
levels do not meet each other, so each is eliminated by itself. With G, B and C for the three cross-products,

    M = T'GT + I,    K = T M^-1 T'    for each level, and    S = C - B'KB

is what is left of the rest. Lambda'S Lambda, with ones added for the effects, is factored as a dense matrix.
Nothing here returns to the rows, except `leverages`.
"""

from functools import cached_property, reduce
from operator import add
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rmodels.models.mixed.effects import RandomEffects
from rmodels.models.mixed.products import Products, Projection, further_entries, sampled_product
from rmodels.numerics import Floats


class Modes(NamedTuple):
    """A solution. The lists have an array for each block."""

    beta: Floats
    spherical: list[Floats]
    """u."""
    effects: list[Floats]
    """b."""
    scores: list[Floats]
    """Z'W times the residuals."""
    beta_scores: Floats
    explained: float
    """y'Wy less the penalized sum of squares."""


class Cholesky:
    """The factor at one theta. It raises `LinAlgError` where rounding leaves no positive definite matrix."""

    def __init__(self, random: RandomEffects, products: Products, theta: Floats) -> None:
        self.random, self.products, self.further = random, products, random.further_size
        self.templates = random.templates(theta)
        first = self.templates[0]
        inverse, self.log_determinant = _inverted(_sandwiched(first.T, products.own) + np.eye(len(first))[:, :, None])
        self.inverse = inverse
        """M^-1."""
        self.shrinkage = _sandwiched(first, inverse)
        """K."""
        self.reduced = products.weighted_sum(self.shrinkage)
        """S."""
        np.subtract(products.rest, self.reduced, out=self.reduced)
        system = self.scaled(self.scaled(self.reduced).T, copy=False)
        np.einsum("ii->i", system)[: self.further] += 1
        upper, failed = lapack.dpotrf(system, overwrite_a=bool(self.further)) if system.size else (system, 0)
        self.upper: Floats = upper
        if failed:
            raise np.linalg.LinAlgError("Downdated VtV is not positive definite")
        logs = 2 * np.log(self.upper.diagonal())
        self.log_determinant += logs[: self.further].sum()
        """That of Lambda'Z'WZ Lambda + I."""
        self.fixed_log_determinant = float(logs[self.further :].sum())

    @property
    def fixed_triangle(self) -> Floats:
        """The factor of X'V^-1 X."""
        return self.upper[self.further :, self.further :]

    def scaled(self, values: Floats, transposed: bool = True, copy: bool = True) -> Floats:
        """Lambda', or Lambda, times an array with a row for each column of the rest."""
        if not self.further:
            return values
        # A block with one effect only scales its rows, and one pass does that for all such blocks.
        scaled = np.multiply(values.T, self._scales, out=None if copy else values.T).T
        for span, template in zip(self.random.further_spans, self.templates[1:]):
            if len(template) > 1:
                part = scaled[span].reshape(len(template), -1)
                scaled[span] = ((template.T if transposed else template) @ part).reshape(scaled[span].shape)
        return scaled

    @cached_property
    def _scales(self) -> Floats:
        scales = np.ones(len(self.products.rest))
        for span, template in zip(self.random.further_spans, self.templates[1:]):
            scales[span] = template.item() if len(template) == 1 else 1.0
        return scales

    def _by_block(self, first: Floats, rest: Floats) -> list[Floats]:
        further = zip(self.random.further_spans, self.random.blocks[1:])
        return [first, *(rest[span].reshape(block.shape) for span, block in further)]

    def solve(self, target: Projection, beta: Floats | None = None) -> Modes:
        """The solution for the response whose weighted projection is `target`, with `beta` held if it is given."""
        across, further = self.products.across, self.further
        alone = np.einsum("abl,bl->al", self.shrinkage, target.first)
        left = target.rest - reduce(add, (b.T @ row for b, row in zip(across, alone)))
        halfway = _solved(self.upper, self.scaled(left), transposed=True)
        explained = np.vdot(alone, target.first) + halfway @ halfway
        if beta is not None:
            held = self.fixed_triangle @ beta
            explained -= np.square(halfway[further:] - held).sum()
            halfway[further:] = held
        rest = self.scaled(spherical := _solved(self.upper, halfway), transposed=False)
        remaining = target.first - np.array([b @ rest for b in across])
        first_spherical = np.einsum("abl,bl->al", self.inverse, self.templates[0].T @ remaining)
        first = self.templates[0] @ first_spherical
        scores = left - np.einsum("ij,j", self.reduced, rest)  # `@` would wake numpy's threads beside scipy's
        return Modes(
            beta=rest[further:],
            spherical=self._by_block(first_spherical, spherical),
            effects=self._by_block(first, rest),
            scores=self._by_block(remaining - np.einsum("abl,bl->al", self.products.own, first), scores),
            beta_scores=scores[further:],
            explained=float(explained),
        )

    @cached_property
    def given_beta(self) -> "Uncertainty":
        return Uncertainty(self, self.further)

    @cached_property
    def with_beta(self) -> "Uncertainty":
        return Uncertainty(self, len(self.upper))


class Uncertainty:
    """The inverse of the system in the effects and the first `size` columns of the rest, and what follows from it."""

    def __init__(self, factor: Cholesky, size: int) -> None:
        self.random, self.own, self.shrinkage = factor.random, factor.products.own, factor.shrinkage
        self.reduced, self.first_half = factor.reduced, np.einsum("ab,bcl->acl", factor.templates[0], factor.inverse)
        self.products, inverse = factor.products, np.empty(factor.upper.shape, order="F")
        inverse[size:] = inverse[:, size:] = 0
        if size:
            half = lapack.dpotri(factor.upper[:size, :size])[0]
            np.add(half, half.T, out=inverse[:size, :size])
            np.einsum("ii->i", inverse)[:] /= 2
        self.rest_half = factor.scaled(inverse, transposed=False, copy=False)
        self.rest = factor.scaled(self.rest_half.T, transposed=False)
        """H, the covariance of the rest's coefficients, over sigma^2."""
        self.passed = self.products.by_level(self.rest)
        """BHB' for each level."""

    @cached_property
    def gradient(self) -> Floats:
        """That of the log determinant, in theta."""
        kept = self.own - self.passed + _times(self.own, _times(self.shrinkage, self.passed))
        slopes = [2 * np.einsum("abl,bcl->ac", kept, self.first_half)]
        for span, block in zip(self.random.further_spans, self.random.blocks[1:]):
            left, right = self.reduced[span].reshape(*block.shape, -1), self.rest_half.T[span].reshape(*block.shape, -1)
            slopes.append(2 * np.einsum("alm,blm->ab", left, right))
        return self.random.gathered(slopes)

    def variances(self) -> list[Floats]:
        """The covariance of each level's effects, over sigma^2, for each block."""
        found = [self.shrinkage + _times(self.shrinkage, _times(self.passed, self.shrinkage))]
        for span, block in zip(self.random.further_spans, self.random.blocks[1:]):
            found.append(np.einsum("albl->abl", self.rest[span, span].reshape(block.shape * 2)))
        return found

    def leverages(self, x: Floats, rows: RandomEffects | None = None) -> Floats:
        """The variance of each row's linear predictor, over sigma^2. The rows are the fitted ones unless given."""
        # Other rows may pair levels that the fitted ones did not, and so need all of BH.
        passed = [sampled_product(b, self.rest) if rows is None else b @ self.rest for b in self.products.across]
        rows = rows or self.random
        codes, values = rows.blocks[0].factor.codes, rows.blocks[0].values
        total = np.einsum("an,abn,bn->n", values, self.variances()[0].take(codes, axis=2), values)
        entries = further_entries(rows) + [(np.full(len(codes), at), x) for at, x in enumerate(x, rows.further_size)]
        shrunk = np.einsum("abn,bn->an", self.shrinkage.take(codes, axis=2), values) if entries else values
        for columns, entry in entries:
            total -= 2 * entry * sum(weight * across[codes, columns] for weight, across in zip(shrunk, passed))
            total += entry * sum(other * self.rest[columns, others] for others, other in entries)
        return total


def _times(left: Floats, right: Floats) -> Floats:
    return np.einsum("abl,bcl->acl", left, right)


def _sandwiched(outer: Floats, matrices: Floats) -> Floats:
    """`outer` times each level's matrix times the transpose of `outer`."""
    return outer @ (outer @ matrices.reshape(len(outer), -1)).reshape(matrices.shape)


def _inverted(matrices: Floats) -> tuple[Floats, float]:
    """Each level's inverse, by sweeping in place, and the sum of the log determinants."""
    total = 0.0
    for at in range(len(matrices)):
        pivot = matrices[at, at].copy()
        row = matrices[at] / pivot
        total += np.log(pivot).sum()
        matrices -= matrices[:, at, None] * row
        matrices[at] = matrices[:, at] = row
        matrices[at, at] = -1 / pivot
    return -matrices, total


def _solved(upper: Floats, values: Floats, transposed: bool = False) -> Floats:
    return lapack.dtrtrs(upper, values, trans=int(transposed))[0] if len(values) else values
