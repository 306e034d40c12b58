"""Many regressions of one response, all from the triangle that `reduce_rows` makes of the data.

Dropping column j from a fit raises its residual sum of squares by b_j^2 / V_jj, where V is the unscaled
covariance. Adding a column lowers it by the projection of the residuals on what the fit leaves of that column.
So one factorisation scores every neighbour of a model.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lapack

from rmodels.errors import FitError
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import Solution, invert_triangle, solve_columns

Group = list[int]
"""Columns that enter and leave together."""

_BATCH_CELLS = 200_000


class Fits(NamedTuple):
    """The deviance (for least squares, the residual sum of squares) and the rank of some models."""

    deviance: Floats
    rank: Integers

    @classmethod
    def of(cls, pairs: Sequence[tuple[float, int]]) -> "Fits":
        return cls(np.array([each[0] for each in pairs], dtype=float), np.array([each[1] for each in pairs], dtype=int))


def without_noise(values: Floats) -> Floats:
    """Twelve digits, so that equivalent models tie and keep their order."""
    fractions, exponents = np.frexp(values)
    return np.ldexp(fractions.round(12), exponents)


def triangle_of(columns: Floats) -> Floats:
    return np.triu(lapack.dgeqrf(columns)[0][: columns.shape[1]])


class Regressions:
    """Regressions of a triangle's last column on others. `rows` is the number of rows behind it."""

    def __init__(self, triangle: Floats, rows: int, tol: float = 1e-7) -> None:
        self.triangle, self.rows, self.tol = triangle, rows, tol
        self.negligible = tol**2 * np.einsum("ij,ij->j", triangle, triangle)

    def solve(self, columns: Group) -> Solution:
        return solve_columns(self.triangle, np.array(columns, dtype=np.intp), self.tol, self.rows)

    def fit(self, columns: Group) -> tuple[float, int]:
        """The residual sum of squares and the rank."""
        return self._measured(self.solve(columns))

    def total(self, constant: Group) -> float:
        """The sum of squares that a search sets out to explain. `constant` is the first column, or empty."""
        squares = np.square(self.triangle[:, -1])
        if not (total := float(squares[len(constant) :].sum())) > 1e-28 * squares.sum():
            raise FitError("the response is constant, so no term can explain any of it")
        return total

    def _measured(self, solution: Solution) -> tuple[float, int]:
        return float(solution.rss) if solution.rank < self.rows else 0.0, solution.rank

    def without_each(self, columns: Group, groups: Sequence[Group]) -> Fits:
        """The fit on `columns`, and then on those without each group in turn."""
        solution = self.solve(columns)
        rss, rank = self._measured(solution)
        pairs = [(rss, rank)]
        if rank < len(columns):  # an aliased column may take the place of the one dropped
            for gone in map(set, groups):
                smaller = self.fit([column for column in columns if column not in gone])
                pairs.append(smaller if smaller[1] < rank else (rss, rank))
            return Fits.of(pairs)
        root, coefficients = invert_triangle(solution.r), solution.coefficients
        rises = (np.square(coefficients) / np.einsum("ij,ij->i", root, root)).tolist()
        place = {column: at for at, column in enumerate(columns)}
        for group in groups:
            if len(group) == 1:
                rise = rises[place[group[0]]]
            else:
                places = [place[column] for column in group]
                factor = triangle_of(root[places].T)
                rise = np.square(lapack.dtrtrs(factor, coefficients[places], trans=1)[0]).sum()
            pairs.append((rss + rise, rank - len(group)))
        return Fits.of(pairs)

    def with_each(self, columns: Group, groups: Sequence[Group]) -> Fits:
        """The fit on `columns`, and then on those with each group in turn."""
        firsts = [group[0] for group in groups]
        left, rank = self.residuals(columns, [*firsts, -1])
        response = left[:, -1]
        lengths = np.einsum("ij,ij->j", left, left)
        usable = (lengths[:-1] > self.negligible[firsts]) & (rank < self.rows)
        slopes = np.where(usable, response @ left[:, :-1] / lengths[:-1], 0.0)
        after = response[:, None] - left[:, :-1] * slopes
        rss = np.append(lengths[-1], np.where(usable, np.einsum("ij,ij->j", after, after), lengths[-1]))
        ranks = rank + np.append(0, usable)
        for at, group in enumerate(groups, 1):
            if len(group) > 1:
                rss[at], ranks[at] = larger if (larger := self.fit(columns + group))[1] > rank else (rss[0], rank)
        return Fits(np.where(ranks < self.rows, rss, 0.0), ranks)

    def residuals(self, columns: Group, others: Group) -> tuple[Floats, int]:
        """What a regression on `columns` leaves of the `others`, in an orthonormal basis, and its rank."""
        kept = [columns[at] for at in self.solve(columns).kept.tolist()]
        left = self.triangle[:, others]
        if kept:
            reflectors, scales, *_ = lapack.dgeqrf(self.triangle[:, kept])
            left = lapack.dormqr("L", "T", reflectors, scales, left, 32 * len(others))[0]
        return left[len(kept) :], len(kept)

    def every_subset(self, columns: Group, groups: Sequence[Group], most: int) -> Iterator[tuple[Integers, Fits]]:
        """Batches of the fits on `columns` and from one to `most` groups, each with a row of group numbers.

        A row is padded with -1. Every subset so far either skips the next group or takes it, which is one
        step of modified Gram-Schmidt on all of them at once.
        """
        left, rank = self.residuals(columns, [*(column for group in groups for column in group), -1])
        stack: list[tuple[Any, ...]] = [(0, triangle_of(left).T[None], np.full((1, most), -1), np.array([rank]))]
        while stack:
            number, left, members, ranks = stack.pop()
            group, sizes = groups[number], np.count_nonzero(members >= 0, axis=1)
            can_grow = sizes + 1 < most
            grown, grown_ranks = left if can_grow.any() else left[:, [*range(len(group)), -1]], ranks
            for column in group:
                pivot, rest = grown[:, :1], grown[:, 1:]
                lengths = np.einsum("sij,sij->s", pivot, pivot)
                usable = (lengths > self.negligible[column]) & (grown_ranks < self.rows)
                slopes = np.einsum("sij,sj->si", rest, pivot[:, 0]) / np.where(usable, lengths, np.inf)[:, None]
                grown, grown_ranks = rest - slopes[:, :, None] * pivot, grown_ranks + usable
            grown_members = members.copy()
            grown_members[np.arange(len(sizes)), sizes] = number
            rss = np.einsum("sj,sj->s", grown[:, -1], grown[:, -1])
            yield grown_members, Fits(np.where(grown_ranks < self.rows, rss, 0.0), grown_ranks)
            if number + 1 < len(groups):
                batches: list[tuple[Any, ...]] = [(left[:, len(group) :], members, ranks)]
                if can_grow.any():
                    batches.append((grown[can_grow], grown_members[can_grow], grown_ranks[can_grow]))
                if left.size < _BATCH_CELLS:
                    batches = [tuple(map(np.concatenate, zip(*batches)))]
                stack += [(number + 1, *batch) for batch in batches]
