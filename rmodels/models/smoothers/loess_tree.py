"""The k-d tree of `loess`, and the interpolation between its vertices (Cleveland and Grosse 1991).

The local fits are made only at the corners of the tree's cells. Each gives a value and a slope along every
axis, and inside a cell these are blended by cubic Hermite polynomials. The surface at a point is thus a weighted
sum of a few vertices' values and slopes, and a `Blend` holds those weights.
"""

import itertools
from typing import NamedTuple

import numpy as np

from rmodels.errors import warn
from rmodels.numerics import Booleans, Floats, Integers

_MARGIN = 0.005


class Blend(NamedTuple):
    """For each point, some vertices, and the weights on each one's value and slopes."""

    vertices: Integers
    """Points by slots."""
    weights: Floats
    """Points by slots by one more than the dimensions."""

    def of(self, local_fits: Floats) -> Floats:
        return np.einsum("ijk,ijk->i", self.weights, local_fits.take(self.vertices, axis=0))

    def dense(self, vertex_count: int) -> Floats:
        """The same weights, with a column for every vertex's value and slopes."""
        matrix = np.zeros((len(self.weights), vertex_count, self.weights.shape[2]))
        np.add.at(matrix, (np.arange(len(matrix))[:, None], self.vertices), self.weights)
        return matrix.reshape(len(matrix), -1)


class Tree(NamedTuple):
    """Arrays with a row for each cell. A leaf has an infinite cut, and is its own lower half."""

    vertices: Floats
    corners: Integers
    """Each cell's vertices, lowest first, with the first axis changing slowest."""
    axes: Integers
    cuts: Floats
    lower_halves: Integers
    """The upper half is the next cell."""
    depth: int
    least: Floats
    greatest: Floats
    """These two are the corners of the box around the data."""

    def leaves_of(self, points: Floats) -> Integers:
        cells, rows = np.zeros(len(points), np.intp), np.arange(len(points))
        for _ in range(self.depth):
            cells = self.lower_halves[cells] + (points[rows, self.axes[cells]] > self.cuts[cells])
        return cells

    def blend(self, points: Floats) -> Blend:
        corners = self.corners.take(self.leaves_of(points), axis=0)  # several times as quick as indexing
        product = Blend(corners, _hermite_weights(points, *self._boxes(corners)))
        if points.shape[1] != 2:
            return product
        # In the plane, a smaller neighbour's vertices shape the shared edge, which keeps the surface smooth there.
        edges = [self._edge(points, corners, along, side) for along in (0, 1) for side in (0, 1)]
        return Blend(*map(np.hstack, zip(Blend(corners, -product.weights), *edges)))

    def _boxes(self, corners: Integers) -> tuple[Floats, Floats]:
        """The lowest and the highest vertex of each cell."""
        return self.vertices.take(corners[:, 0], axis=0), self.vertices.take(corners[:, -1], axis=0)

    def _edge(self, points: Floats, corners: Integers, along: int, side: int) -> Blend:
        """The part of the surface that comes from the lower or upper edge that runs along an axis."""
        across, sides = 1 - along, ((0, 2), (1, 3)) if along == 0 else ((0, 1), (2, 3))
        low, high = self._boxes(corners)
        beyond = points.copy()
        beyond[:, across] = np.nextafter(high[:, across], np.inf) if side else low[:, across]
        own, facing = corners[:, sides[side]], self.corners[self.leaves_of(beyond)][:, sides[1 - side]]
        is_nearer = (self.vertices[facing, along] - self.vertices[own, along]) * (1, -1) > 0
        ends = np.where(is_nearer, facing, own)
        low[:, along], high[:, along] = self.vertices[ends, along].T
        return Blend(ends, _hermite_weights(points, low, high)[:, sides[side]])


def _hermite_weights(points: Floats, low: Floats, high: Floats) -> Floats:
    """The weights of tensor-product Hermite interpolation in each point's box, without mixed derivatives."""
    count, dimensions = points.shape
    widths = (high - low).T
    ahead = (points - low).T / widths
    behind = 1 - ahead
    on_values = np.array((behind * behind * (1 + 2 * ahead), ahead * ahead * (3 - 2 * ahead)))
    on_slopes = np.array((behind, -ahead)) * (ahead * behind * widths)
    weights = np.ones((1, dimensions + 1, count))
    for axis in range(dimensions):
        factors = np.repeat(on_values[:, axis, None], dimensions + 1, axis=1)
        factors[:, axis + 1] = on_slopes[:, axis]
        weights = (weights[:, None] * factors).reshape(-1, dimensions + 1, count)
    return weights.transpose(2, 0, 1)


def build_tree(x: Floats, most_in_leaf: int, is_local: Booleans) -> Tree:
    """Halve each cell with too many points, along the local axis on which they spread most."""
    least, greatest = x.min(axis=0), x.max(axis=0)
    margin = _MARGIN * np.maximum(greatest - least, 1e-10 * np.maximum(np.abs(least), np.abs(greatest)) + 1e-30)
    numbers: dict[tuple[float, ...], int] = {}
    cells: list[tuple[list[tuple[float, float]], Floats, int]] = []
    corners, splits, room = [], [], max(200, len(x))

    def add_cell(box: list[tuple[float, float]], points: Floats, depth: int) -> None:
        cells.append((box, points, depth))
        corners.append([numbers.setdefault(corner, len(numbers)) for corner in itertools.product(*box)])

    add_cell(list(zip((least - margin).tolist(), (greatest + margin).tolist())), x.T, 0)
    is_cramped = False
    for number, (box, points, depth) in enumerate(cells):  # the list grows, level by level
        splits.append((0, np.inf, number))
        if points.shape[1] <= most_in_leaf:
            continue
        if len(cells) + 2 > room or len(numbers) + len(corners[0]) // 2 > room:
            is_cramped = True
            continue
        axis = int(np.argmax(np.where(is_local, np.ptp(points, axis=1), -1))) if len(box) > 1 else 0
        points = points[:, points[axis].argsort()] if len(box) > 1 or not depth else points
        lower_count = _lower_count(points[axis])
        cut, (low, high) = points.item(axis, lower_count - 1), box[axis]
        if low < cut < high:
            splits[-1] = (axis, cut, len(cells))
            add_cell([*box[:axis], (low, cut), *box[axis + 1 :]], points[:, :lower_count], depth + 1)
            add_cell([*box[:axis], (cut, high), *box[axis + 1 :]], points[:, lower_count:], depth + 1)
    if is_cramped:
        warn(f"k-d tree limited by memory. {'ncmax' if len(cells) + 2 > room else 'nvmax'}= {room}")
    axes, cuts, lower_halves = map(np.array, zip(*splits))
    return Tree(np.array(list(numbers)), np.array(corners), axes, cuts, lower_halves, cells[-1][2], least, greatest)


def _lower_count(ordered: Floats) -> int:
    """Half the points, or as near to that as keeps ties together."""
    half = (len(ordered) + 1) // 2
    median = ordered[half - 1]
    below, through = int(ordered.searchsorted(median)), int(ordered.searchsorted(median, "right"))
    if through - half <= half - below:
        return through if through < len(ordered) else half
    return below or half
