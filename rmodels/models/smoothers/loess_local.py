"""Local polynomial regression as a linear map from responses to a surface (Cleveland and Devlin 1988)."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from rmodels.design.limits import MAX_CELLS, check_size
from rmodels.errors import FitError, warn
from rmodels.models.smoothers.loess_tree import Blend, Tree
from rmodels.numerics import Booleans, Floats
from rmodels.printing.result import Record

_BLOCK_CELLS = 100_000
_SINGULAR = 100 * np.finfo(float).eps


class LocalRegression(Record):
    """The neighbourhoods and polynomials of a fit. Without a tree, every point gets a local fit of its own."""

    x: Floats
    """The predictors, scaled."""
    span: float
    degree: int
    is_local: Booleans
    """The predictors that count in distances."""
    has_square: Booleans
    tree: Tree | None

    @property
    def neighbours(self) -> int:
        return min(len(self.x), int(len(self.x) * self.span + 1e-5))

    @cached_property
    def monomials(self) -> list[tuple[int, ...]]:
        """The axes multiplied in each term after the constant."""
        axes = range(self.x.shape[1])
        products = [(i, j) for i in axes for j in axes[i:] if i < j or self.has_square[i]]
        return [*((axis,) for axis in axes if self.degree), *(products if self.degree == 2 else ())]

    def blend(self, points: Floats) -> tuple[Floats, Blend]:
        """Where to make local fits, and how they combine at these points."""
        if self.tree is not None:
            return self.tree.vertices, self.tree.blend(points)
        return points, Blend(np.arange(len(points))[:, None], np.ones((len(points), 1, 1)))

    def operators(self, targets: Floats, weights: Floats, warns: bool = False) -> Iterator[tuple[int, Floats]]:
        """For each block of targets, its start and the maps from the responses to the values and slopes there."""
        count, dimensions = self.x.shape
        outputs, step = 1 if self.tree is None else dimensions + 1, max(1, _BLOCK_CELLS // count)
        columns, singular = np.ascontiguousarray(self.x.T), []
        for start in range(0, len(targets), step):
            block = targets[start : start + step]
            each = np.arange(len(block))[:, None]
            distances = np.square(columns[self.is_local] - block[:, self.is_local, None]).sum(axis=1)
            near = distances.argpartition(self.neighbours - 1)[:, : self.neighbours]
            distances = distances[each, near]
            radii = distances[:, -1:] * max(1, self.span)
            shares = distances / radii
            closeness = 1 - shares * np.sqrt(shares)
            roots = closeness * np.sqrt(closeness * weights[near])
            _check_neighbourhoods(radii, roots)
            offsets = columns[:, near] - block.T[:, :, None]
            inverse, conditions = _pseudoinverse(self._weighted_design(offsets, roots), outputs)
            singular += [(block[at], radii.item(at), conditions[at]) for at in np.flatnonzero(conditions <= _SINGULAR)]
            maps = np.zeros((len(block), outputs, count))
            for output in range(inverse.shape[1]):
                maps[each, output, near] = inverse[:, output] * roots
            yield start, maps
        if warns and singular:
            _warn_of_singularities(singular)

    def _weighted_design(self, offsets: Floats, roots: Floats) -> Floats:
        design = np.empty((len(roots), len(self.monomials) + 1, roots.shape[1]))
        design[:, 0] = roots
        for at, (first, *other) in enumerate(self.monomials):
            np.multiply(offsets[first], design[:, other[0] + 1] if other else roots, out=design[:, at + 1])
        return design

    def local_fits(self, targets: Floats, y: Floats, weights: Floats) -> Floats:
        return np.concatenate([maps @ y for _, maps in self.operators(targets, weights)])

    def fits_and_trace(self, targets: Floats, blend: Blend, y: Floats, weights: Floats) -> tuple[Floats, float]:
        """The local fits, and the trace of the smoother matrix, for a blend at the data's own points."""
        fits, trace = [], 0.0
        for start, maps in self.operators(targets, weights, warns=True):
            fits.append(maps @ y)
            rows, slots = np.nonzero((blend.vertices >= start) & (blend.vertices < start + len(maps)))
            trace += np.vdot(blend.weights[rows, slots], maps[blend.vertices[rows, slots] - start, :, rows])
        return np.concatenate(fits), float(trace)

    def _stacked_operators(self, targets: Floats, weights: Floats) -> Floats:
        cells = targets.size * len(self.x) + len(targets) * len(self.x)
        check_size("the number of cells in loess's operator", cells, MAX_CELLS, "use a larger span or fewer rows")
        return np.concatenate([maps for _, maps in self.operators(targets, weights)]).reshape(-1, len(self.x))

    def smoother_matrix(self, weights: Floats) -> Floats:
        cure = 'use statistics="approximate"'
        check_size("the number of cells in loess's smoother matrices", 3 * len(self.x) ** 2, MAX_CELLS, cure)
        targets, blend = self.blend(self.x)
        stacked = self._stacked_operators(targets, weights)
        return stacked if self.tree is None else blend.dense(len(targets)) @ stacked

    def variances(self, points: Floats, weights: Floats, robustness: Floats) -> Floats:
        """The variance of the surface at these points, if a response of weight 1 has variance 1.

        As in R, only the direct surface allows for the weights against outliers.
        """
        noise = np.where(weights > 0, 1 / weights, 0)
        if self.tree is None:
            blocks = (maps[:, 0] for _, maps in self.operators(points, weights * robustness))
            return np.concatenate([np.square(block) @ noise for block in blocks])
        stacked = self._stacked_operators(self.tree.vertices, weights) * np.sqrt(noise)
        root = np.linalg.qr(stacked.T, mode="r").T
        parts = np.array_split(points, 1 + len(points) * len(root) // (10 * _BLOCK_CELLS))
        blends = (self.tree.blend(part).dense(len(self.tree.vertices)) for part in parts)
        return np.concatenate([np.square(blend @ root).sum(axis=1) for blend in blends])


def _pseudoinverse(design: Floats, rows: int) -> tuple[Floats, Floats]:
    """The first rows of each design's pseudoinverse, after equalising its terms, and its reciprocal condition."""
    lengths = np.sqrt(np.einsum("ijk,ijk->ij", design, design))[:, :, None]
    lengths[lengths == 0] = 1
    left, values, right = np.linalg.svd((design / lengths).mT, full_matrices=False)
    reciprocals = np.where(values > _SINGULAR * values[:, :1], 1 / values, 0)
    inverse = (right.mT * reciprocals[:, None] / lengths)[:, :rows] @ left.mT
    return inverse, values[:, -1] / values[:, 0] * (values.shape[1] == design.shape[1])


def _check_neighbourhoods(radii: Floats, roots: Floats) -> None:
    """R goes on in these cases, with zero for the surface."""
    if not radii.all():
        raise FitError("zero-width neighborhood. make span bigger: more points share one value than a span holds")
    if not roots.any(axis=1).all():
        raise FitError("all data on boundary of neighborhood. make span bigger: a local fit has no point of any weight")


def _warn_of_singularities(found: list[tuple[Floats, float, float]]) -> None:
    point, squared_radius, condition = found[0]
    message = (
        f"pseudoinverse used at {' '.join(f'{each:.5g}' for each in point)}; "
        f"neighborhood radius {squared_radius**0.5:.5g}; reciprocal condition number  {condition:.5g}. "
    )
    if len(found) > 1:
        message += f"There are other near singularities as well. {found[1][1]:.5g}. "
    warn(message + "Too few distinct points carry weight there: use a larger span or a lower degree")
