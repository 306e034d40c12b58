"""Local polynomial regression as a linear map from responses to a surface (Cleveland and Devlin 1988)."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.core.records import Record
from rmodels.errors import FitError, warn
from rmodels.models.smoothers.loess_tree import Blend, Tree
from rmodels.numerics import Booleans, Floats

_BLOCK_CELLS = 16_000
_LEAST_EIGENVALUE = 1e-4  # so that cross-products keep twelve digits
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
        return int(len(self.x) * min(1, self.span) + 1e-5)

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
        columns, root_weights, singular = np.ascontiguousarray(self.x.T), np.sqrt(weights), []
        for start in range(0, len(targets), step):
            block = targets[start : start + step]
            offsets = columns[:, None] - block.T[:, :, None]
            roots, radii = self._root_tricubes(offsets)
            roots *= root_weights
            inverse, conditions = _pseudoinverse(self._weighted_design(offsets, roots), outputs)
            singular += [(block[at], radii.item(at), found) for at, found in conditions.items() if found <= _SINGULAR]
            inverse *= roots[:, None]
            yield start, inverse if self.degree else np.pad(inverse, ((0, 0), (0, outputs - 1), (0, 0)))
        if warns and singular:
            _warn_of_singularities(singular)

    def _root_tricubes(self, offsets: Floats) -> tuple[Floats, Floats]:
        """The square root of each row's tricube weight about each target, and each target's squared radius."""
        local = offsets if self.is_local.all() else offsets[self.is_local]
        shares, last = np.einsum("ijk,ijk->jk", local, local), self.neighbours - 1
        radii = np.partition(shares, last)[:, last, None] * max(1, self.span)
        if not radii.all():  # R goes on, to a surface that means nothing
            raise FitError("zero-width neighborhood. make span bigger: more points share one value than a span holds")
        shares /= radii
        shares *= np.sqrt(shares)
        closeness = 1 - np.minimum(shares, 1, out=shares)
        closeness *= np.sqrt(closeness)
        return closeness, radii

    def _weighted_design(self, offsets: Floats, roots: Floats) -> Floats:
        design = np.empty((len(self.monomials) + 1, *roots.shape))
        design[0] = roots
        for at, (first, *other) in enumerate(self.monomials):
            np.multiply(offsets[first], design[other[0] + 1] if other else roots, out=design[at + 1])
        return design.swapaxes(0, 1)

    def local_fits(self, targets: Floats, y: Floats, weights: Floats) -> Floats:
        return np.concatenate([maps @ y for _, maps in self.operators(targets, weights)])

    def fits_and_trace(self, targets: Floats, blend: Blend, y: Floats, weights: Floats) -> tuple[Floats, float]:
        """The local fits, and the trace of the smoother matrix, for a blend at the data's own points."""
        fits, trace, used = [], 0.0, blend.vertices.ravel()
        by_vertex = used.astype(np.min_scalar_type(len(targets))).argsort(kind="stable")  # a radix sort, if narrow
        ends = np.bincount(used + 1, minlength=len(targets) + 1).cumsum()
        for start, maps in self.operators(targets, weights, warns=True):
            fits.append(maps @ y)
            rows, slots = np.divmod(by_vertex[ends[start] : ends[start + len(maps)]], blend.vertices.shape[1])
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
        root = np.transpose(np.linalg.qr(stacked.T, mode="r"))
        parts = np.array_split(points, 1 + len(points) * len(root) // (64 * _BLOCK_CELLS))
        blends = (self.tree.blend(part).dense(len(self.tree.vertices)) for part in parts)
        return np.concatenate([np.square(blend @ root).sum(axis=1) for blend in blends])


def _pseudoinverse(design: Floats, rows: int) -> tuple[Floats, dict[int, float]]:
    """The first rows of each design's pseudoinverse, after its terms are scaled to one length.

    Cross-products serve most designs. The rest take the SVD, and their reciprocal conditions are returned.
    """
    products = np.einsum("ijn,ikn->ijk", design, design) if design.shape[1] < 5 else design @ design.mT
    lengths = np.sqrt(products.diagonal(0, 1, 2))[:, :, None]
    if not lengths[:, 0].all():  # R goes on, with zero for the surface
        raise FitError("all data on boundary of neighborhood. make span bigger: a local fit has no point of any weight")
    lengths[lengths == 0] = 1
    if not np.isfinite(products).all():
        raise FitError("the predictors of loess are too large for their powers to fit in a double: rescale them")
    squares, vectors = np.linalg.eigh(products / lengths / lengths.mT)
    vectors /= lengths
    inverse = (vectors[:, :rows] / squares[:, None]) @ vectors.mT @ design
    (hard,) = np.nonzero(squares[:, 0] < _LEAST_EIGENVALUE)
    left, values, right = np.linalg.svd((design[hard] / lengths[hard]).mT, full_matrices=False)
    reciprocals = np.where(values > _SINGULAR * values[:, :1], 1 / values, 0)
    inverse[hard] = (right.mT * reciprocals[:, None] / lengths[hard])[:, :rows] @ left.mT
    return inverse, dict(zip(hard.tolist(), (values[:, -1] / values[:, 0]).tolist()))


def _warn_of_singularities(found: list[tuple[Floats, float, float]]) -> None:
    point, squared_radius, condition = found[0]
    message = (
        f"pseudoinverse used at {' '.join(f'{each:.5g}' for each in point)}; "
        f"neighborhood radius {squared_radius**0.5:.5g}; reciprocal condition number  {condition:.5g}. "
    )
    if len(found) > 1:
        message += f"There are other near singularities as well. {found[1][1]:.5g}. "
    warn(message + "Too few distinct points carry weight there: use a larger span or a lower degree")
