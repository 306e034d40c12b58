"""What every basis offers, and the bases that are made from others or from factors."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rmodels.core.records import Record
from rmodels.numerics import Floats
from rmodels.values.kinds import Factor, Value, numbers

Values = dict[str, Value]


class Basis(Record):
    """Functions of some variables of a frame."""

    def at(self, values: Values) -> Floats:
        """A row for each function and a column for each observation, so that long runs are contiguous."""
        raise NotImplementedError


class Penalized(NamedTuple):
    """A basis, its values on the data, and its penalties."""

    basis: Basis
    values: Floats
    penalties: list[Floats]
    ranks: list[int]
    null_dimension: int
    """How many independent functions no penalty touches."""

    def combined(self, weights: Floats) -> "Penalized":
        """The basis of the combinations in the columns of `weights`."""
        penalties = [weights.T @ each @ weights for each in self.penalties]
        basis = Combinations(basis=self.basis, weights=weights)
        return self._replace(basis=basis, values=weights.T @ self.values, penalties=penalties)

    def centred(self) -> "Penalized":
        """The functions that sum to zero over the data."""
        size = len(self.values) - 1
        return self.combined(complement(np.add.reduce(self.values, axis=1)[:, None]))._replace(
            ranks=[min(rank, size) for rank in self.ranks], null_dimension=max(0, self.null_dimension - 1)
        )


def complement(columns: Floats) -> Floats:
    """Orthonormal vectors that are orthogonal to the columns, as Householder's QR gives them."""
    size, count = columns.shape
    reflectors, scales, *_ = lapack.dgeqrf(columns)
    return lapack.dormqr("L", "N", reflectors, scales, np.eye(size, size - count, -count), size)[0]


def shrunk(penalty: Floats, null_weights: Sequence[float]) -> Floats:
    """The penalty with its zero eigenvalues raised to these fractions of the smallest positive one."""
    values, vectors, *_ = lapack.dsyevr(penalty, lower=1)
    values[: len(null_weights)] = values[len(null_weights)] * np.array(null_weights)
    return (vectors * values) @ vectors.T


def row_products(factors: Sequence[Floats]) -> Floats:
    """All products of one row from each factor, the last factor varying fastest."""
    return reduce(lambda left, right: (left[:, None] * right).reshape(len(left) * len(right), -1), factors)


class Combinations(Basis):
    basis: Basis
    weights: Floats

    def at(self, values: Values) -> Floats:
        return self.weights.T @ self.basis.at(values)


class TensorProduct(Basis):
    margins: Sequence[Basis]

    def at(self, values: Values) -> Floats:
        return row_products([margin.at(values) for margin in self.margins])


class RandomEffect(Basis):
    """The columns of the variables' interaction, with an indicator for every level of a factor."""

    variables: Sequence[str]

    def at(self, values: Values) -> Floats:
        return row_products([_indicators(values[label]) for label in reversed(self.variables)])


def _indicators(value: Value) -> Floats:
    if not isinstance(value, Factor):
        return numbers(value).reshape(1, -1)
    return np.where(value.codes < 0, np.nan, value.codes == np.arange(len(value.levels))[:, None])
