"""The weighted cross-products of [Z X], split into the first block's effects and the rest.

The rest, A, is the further blocks' effects and then X. A block's effects are ordered with the level varying fastest.
"""

from functools import reduce
from operator import add
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from rmodels.models.mixed.effects import RandomEffects
from rmodels.numerics import Floats, Integers

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Across: TypeAlias = "Floats | csr_array"
_MOST_DENSE_CELLS = 200_000
_MOST_PAIRS = 10_000_000


class Products(NamedTuple):
    own: Floats
    """Z1'WZ1, which is a small matrix for each level, with the level as the last axis."""
    across: list[Across]
    """Z1'WA, as a matrix with a row for each level, for each of the first block's effects. It is sparse if large."""
    rest: Floats
    """A'WA."""
    pairs: "list[list[csr_array]] | None" = None
    """If `across` is sparse enough: for each two of its matrices, a row for each level with the outer product of their
    rows, folded onto one triangle and flattened. Sums over the levels are then one product with a vector."""

    def weighted_sum(self, matrices: Floats) -> Floats:
        """B'KB, where B is `across` and K has a small matrix for each level."""
        if self.pairs is None:
            parts = (dense(a.T @ _combined(self.across, row)) for a, row in zip(self.across, matrices))
            return reduce(add, parts)
        parts = (pair.T @ (k / 2) for row, weights in zip(self.pairs, matrices) for pair, k in zip(row, weights))
        half = reduce(add, parts).reshape(self.rest.shape)
        return half + half.T

    def by_level(self, square: Floats) -> Floats:
        """Each level's small matrix on the diagonal of B H B', for a symmetric H."""
        if self.pairs is None:
            passed = [sampled_product(b, square) for b in self.across]
            return np.array([[(a * b).sum(axis=1) for b in self.across] for a in passed])
        return np.array([[pair @ square.ravel("K") for pair in row] for row in self.pairs])


class Projection(NamedTuple):
    """Z1' and A' times a vector."""

    first: Floats
    rest: Floats


def further_entries(random: RandomEffects) -> list[tuple[Integers, Floats]]:
    """For each effect of the further blocks, every row's column in A and its value there."""
    return [
        (span.start + at * block.shape[1] + block.factor.codes.astype(np.intp), values)
        for block, span in zip(random.blocks[1:], random.further_spans)
        for at, values in enumerate(block.values)
    ]


def cross_products(random: RandomEffects, x: Floats, weights: Floats | None) -> Products:
    """`x` has a row for each column of X."""
    first, entries, further = random.blocks[0], further_entries(random), random.further_size
    weighted = first.values if weights is None else first.values * weights
    own = np.empty((len(weighted), *first.shape))
    for a, b in zip(*np.triu_indices(len(weighted))):
        own[a, b] = own[b, a] = first.totals(weighted[a] * first.values[b])
    size = further + len(x)
    rest, weighted_x = np.zeros((size, size)), x if weights is None else x * weights
    rest[further:, further:] = weighted_x @ x.T
    for columns, values in entries:
        for at, column in enumerate(weighted_x, further):
            rest[at, :further] += np.bincount(columns, values * column, further)
        for other_columns, others in entries:
            np.add.at(
                rest.ravel(), columns * size + other_columns, values * others * (1 if weights is None else weights)
            )
    rest[:further, further:] = rest[further:, :further].T
    across = [_across(random, entries, x, values) for values in weighted]
    return Products(own, across, rest, None if isinstance(across[0], np.ndarray) else _pairs(across))


def _across(random: RandomEffects, entries: list[tuple[Integers, Floats]], x: Floats, weighted: Floats) -> Across:
    first = random.blocks[0]
    levels = first.shape[1]
    with_x = np.array([first.totals(weighted * column) for column in x]).reshape(len(x), levels).T
    if not entries:
        return with_x
    rows = np.tile(first.factor.codes, len(entries))
    columns = np.concatenate([columns for columns, _ in entries])
    cells = np.concatenate([weighted * values for _, values in entries])
    if levels * random.further_size <= _MOST_DENSE_CELLS:
        with_z = np.bincount(columns * levels + rows, cells, levels * random.further_size)
        return np.hstack((with_z.reshape(-1, levels).T, with_x))
    from scipy import sparse

    # Zeros stay stored, so that the matrices of all the effects have one pattern.
    x_rows, x_columns = np.indices(with_x.shape).reshape(2, -1)
    places = np.append(rows, x_rows), np.append(columns, x_columns + random.further_size)
    return sparse.csr_array((np.append(cells, with_x.ravel()), places), (levels, random.further_size + len(x)))


def _pairs(across: "list[csr_array]") -> "list[list[csr_array]] | None":
    from scipy.sparse import csr_array

    pattern, (levels, size) = across[0], across[0].shape
    counts = np.diff(pattern.indptr).astype(np.intp)
    sizes = counts * (counts + 1) // 2
    if sizes.sum() * len(across) ** 2 > _MOST_PAIRS:
        return None
    # Each stored cell meets itself and those after it in its row.
    cells = np.arange(pattern.nnz)
    partners = np.repeat(pattern.indptr[1:], counts) - cells
    starts = np.cumsum(partners) - partners
    second = np.arange(sizes.sum()) - np.repeat(starts - cells, partners)
    columns = pattern.indices.astype(np.int32)
    layout = np.repeat(columns * size, partners) + columns[second], np.append(0, np.cumsum(sizes)).astype(np.int32)

    def folded(a: Floats, b: Floats) -> "csr_array":
        values = np.repeat(a, partners) * b[second]
        values += values if a is b else np.repeat(b, partners) * a[second]
        values[starts] /= 2
        return csr_array((values, *layout), (levels, size * size))

    return [[folded(a.data, b.data) for b in across] for a in across]


def _combined(across: list[Across], weights: Floats) -> Across:
    return reduce(add, (b * k[:, None] for b, k in zip(across, weights)))


def project(random: RandomEffects, x: Floats, row_values: Floats) -> Projection:
    first, *further = (block.project(row_values) for block in random.blocks)
    return Projection(first, np.concatenate([*(each.ravel() for each in further), x @ row_values]))


def dense(matrix: Across) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def sampled_product(matrix: Across, square: Floats) -> Across:
    """`matrix` times `square`, but only in the cells that `matrix` stores."""
    if isinstance(matrix, np.ndarray):
        return (square.T @ matrix.T).T
    product, step = matrix.copy(), max(1, _MOST_DENSE_CELLS // len(square))
    for start in range(0, matrix.shape[0], step):
        part = matrix[start : start + step]
        rows = np.repeat(np.arange(part.shape[0]), np.diff(part.indptr))
        product.data[matrix.indptr[start] :][: part.nnz] = (part @ square)[rows, part.indices]
    return product
