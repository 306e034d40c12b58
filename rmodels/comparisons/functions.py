"""Linear functions of a model's coefficients: their values, errors and degrees of freedom."""

from collections.abc import Callable
from functools import cached_property
from typing import Self

import numpy as np

from rmodels.core.records import Record
from rmodels.numerics import Booleans, Floats, Integers


class Basis(Record):
    """The coefficients. `root` times its transpose is their covariance."""

    values: Floats
    root: Floats
    df: float | Callable[[Floats], float]
    """A number, or a function of a contrast in a matrix of one row."""
    null_space: Floats | None = None
    """With aliased coefficients, the directions that the data say nothing of, in columns."""


class LinearFunctions(Record):
    """`rows` times the coefficients, plus `offset`. A curved function is held as its tangent: the delta method."""

    basis: Basis
    rows: Floats
    offset: Floats

    @cached_property
    def is_estimable(self) -> Booleans:
        if self.basis.null_space is None:
            return np.isfinite(self.offset)
        outside = np.linalg.norm(self.rows @ self.basis.null_space, axis=1)
        return np.isfinite(self.offset) & (outside <= 1e-6 * np.linalg.norm(self.rows, axis=1))

    @cached_property
    def linear_values(self) -> Floats:
        """Those that cannot be estimated too, which have meaning only in a combination that can."""
        return self.rows @ self.basis.values + self.offset

    @property
    def values(self) -> Floats:
        return np.where(self.is_estimable, self.linear_values, np.nan)

    @cached_property
    def root(self) -> Floats:
        return self.rows @ self.basis.root

    @property
    def errors(self) -> Floats:
        return np.where(self.is_estimable, np.linalg.norm(self.root, axis=1), np.nan)

    @cached_property
    def df(self) -> Floats:
        df = self.basis.df
        return np.where(self.is_estimable, [df(row[None]) for row in self.rows] if callable(df) else df, np.nan)

    def take(self, rows: Integers | Booleans) -> Self:
        return self.replace(rows=self.rows[rows], offset=self.offset[rows])

    def combined(self, weights: Floats, groups: Integers) -> Self:
        """Each row of `weights` applied to each row of `groups`, which holds row numbers."""
        stacked, offset = self.rows[groups], self.offset[groups]
        rows = weights @ stacked
        rows[np.abs(rows) < 1e-12 * (np.abs(weights) @ np.abs(stacked))] = 0  # what cancels must leave no noise
        is_lost = ~np.isfinite(offset)
        offset = np.where(is_lost @ (weights.T != 0), np.nan, np.where(is_lost, 0, offset) @ weights.T)
        return self.replace(rows=rows.reshape(-1, self.rows.shape[1]), offset=offset.ravel())

    @classmethod
    def tangent(cls, basis: Basis, values: Floats, slopes: Floats) -> Self:
        """The functions that have these values, and these derivatives in the coefficients."""
        return cls(basis=basis, rows=slopes, offset=values - slopes @ basis.values)
