"""All of a model's penalties, in the coordinates that the fit works in.

Each smooth's coefficients are rotated into those that its penalties touch and those that they leave free, and
the penalized ones of all smooths come first. A penalty is then exactly zero on the free coordinates, so that
a huge smoothing parameter cannot leak rounding error into them. Directions that neither the data nor a penalty
determine get no coordinate.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rmodels.core.records import Record
from rmodels.errors import ArgumentError
from rmodels.models.gam.smooths import NULL_EIGENVALUE, Smooth, balanced_sum
from rmodels.numerics import Floats, Integers

_EPSILON = float(np.finfo(float).eps)
_ALIASED = 1e-10
_TYPICAL_FREEDOM = 0.4


class Penalty(NamedTuple):
    name: str
    smooth: Smooth
    matrix: Floats
    rank: int


class Penalties(Record):
    """The total penalty is the squared length of `weighted(log_smoothing) @ coordinates`."""

    each: Sequence[Penalty]
    given: Floats
    """The smoothing parameters that are fixed, with NaN for those to estimate."""
    free: Integers
    fixed_logs: Floats
    roots: Floats
    """The square roots of the penalties, one under another."""
    owners: Integers
    """The penalty that each row of `roots` belongs to."""
    membership: Floats
    """For each free smoothing parameter, ones in the rows of `roots` that it multiplies."""
    rank: int
    """How many coordinates are penalized."""
    axes: Floats
    """The coefficients are `axes @ coordinates`."""

    def logs(self, free_logs: Floats) -> Floats:
        logs = self.fixed_logs.copy()
        logs[self.free] = free_logs
        return logs

    def weighted(self, free_logs: Floats) -> Floats:
        return self.roots * np.exp(self.logs(free_logs) / 2)[self.owners, None]

    def as_summed(self, free_logs: Floats) -> Floats:
        """A root of the total penalty without the parts that are lost in rounding beside its largest.

        A fixed smoothing parameter may be large enough to wipe out all the others, so then nothing is dropped.
        """
        roots = self.weighted(free_logs)
        if len(self.free) < len(self.each):
            return roots
        whole = roots @ self.axes.T
        factor, pivots, rank, _ = lapack.dpstrf(whole.T @ whole)
        return roots if rank >= self.rank else np.triu(factor[:rank]) @ self.axes[pivots - 1]

    def matrices(self, free_logs: Floats) -> list[Floats]:
        """Each penalty times its smoothing parameter, as a matrix over all the coefficients."""
        out = np.zeros((len(self.each), len(self.axes), len(self.axes)))
        for whole, penalty, log in zip(out, self.each, self.logs(free_logs)):
            whole[penalty.smooth.span, penalty.smooth.span] = np.exp(log) * penalty.matrix
        return list(out)

    def starting_logs(self, squares: Floats) -> Floats:
        """Smoothing parameters that balance each penalty against `squares`, the diagonal of X'WX.

        They are then moved together, by powers of ten, until a typical coefficient is 40% free.
        """
        if not len(self.free):
            return np.empty(0)
        start, total = np.empty(len(self.each)), np.zeros(len(squares))
        for at, (_, smooth, matrix, _) in enumerate(self.each):
            sizes, diagonal = np.abs(matrix), matrix.diagonal()
            touched = np.minimum(np.add.reduce(sizes) / len(sizes), diagonal) > _EPSILON**0.8 * sizes.max()
            start[at] = (squares[smooth.span] @ touched or 1.0) / (diagonal @ touched)
            total[smooth.span] += start[at] * diagonal * touched
        ratios, factor = (total / squares)[(total > 0) & (squares > 0)], 1.0
        for step, direction in ((10.0, 1), (0.1, -1)):
            while direction * (np.add.reduce(1 / (1 + factor * ratios)) - _TYPICAL_FREEDOM * len(ratios)) > 0:
                factor *= step
        return np.log(start * factor)[self.free]


def build_penalties(smooths: Sequence[Smooth], sp: object, r: Floats, is_direct: bool) -> Penalties:
    """`r` has the cross-products of the model matrix.

    R's direct search keeps a penalty's tiniest eigenvalues, and takes the shortest solution where the coefficients
    are not identifiable. Its outer search takes those eigenvalues for zero, and sets some coefficients to zero.
    """
    each = [
        Penalty(f"{smooth.label}{at + 1}" if len(smooth.penalties) > 1 else smooth.label, smooth, matrix, rank)
        for smooth in smooths
        for at, (matrix, rank) in enumerate(zip(smooth.penalties, smooth.ranks))
    ]
    size = r.shape[1]
    axes, penalized = np.eye(size), np.zeros(size, bool)
    roots, row = np.zeros((sum(penalty.rank for penalty in each), size)), 0
    for smooth in smooths:
        if smooth.penalties:
            axes[smooth.span, smooth.span], parts = _rotation(smooth, is_direct)
            columns = slice(smooth.start, smooth.start + parts.shape[1])
            roots[row : row + len(parts), columns], penalized[columns] = parts, True
            row += len(parts)
    free_axes = _identifiable(axes[:, ~penalized], r, shortest=is_direct)
    given = _given_smoothing(smooths, sp, len(each))
    free = np.flatnonzero(np.isnan(given))
    logs = np.log(given)
    for at in np.flatnonzero(given == 0):  # too small to matter, and yet it has a logarithm
        squares = np.square(r[:, each[at].smooth.span]).sum()
        logs[at] = np.log(0.1 * _EPSILON * squares / np.linalg.norm(each[at].matrix))
    owners = np.repeat(np.arange(len(each)), [penalty.rank for penalty in each])
    return Penalties(
        each=each,
        given=given,
        free=free,
        fixed_logs=logs,
        roots=np.concatenate((roots[:, penalized], np.zeros((len(roots), free_axes.shape[1]))), axis=1),
        owners=owners,
        membership=(owners == free[:, None]).astype(float),
        rank=int(penalized.sum()),
        axes=np.concatenate((axes[:, penalized], free_axes), axis=1),
    )


def _descending(matrix: Floats) -> tuple[Floats, Floats]:
    values, vectors, _ = lapack.dsyevd(matrix)
    return np.maximum(values[::-1], values[-1] * _EPSILON**2), vectors[:, ::-1]


def _rotation(smooth: Smooth, keeps_tiny: bool) -> tuple[Floats, Floats]:
    """A smooth's axes, the penalized ones first, and its penalties' square roots on those."""
    first, *others = smooth.penalties
    values, axes = _descending(balanced_sum(smooth.penalties) if others else first)
    rank = max(int(np.count_nonzero(values > values[0] * NULL_EIGENVALUE)), max(smooth.ranks) if keeps_tiny else 0)
    if not others:
        return axes, np.diag(np.sqrt(values[: smooth.ranks[0]]))[:, :rank]
    penalized = axes[:, :rank]
    parts = []
    for penalty, rank in zip(smooth.penalties, smooth.ranks):
        values, vectors = _descending(penalty)
        parts.append((vectors[:, :rank] * np.sqrt(values[:rank])).T @ penalized)
    return axes, np.concatenate(parts)


def _identifiable(axes: Floats, r: Floats, shortest: bool) -> Floats:
    """As many of the unpenalized axes as the data can tell apart."""
    if not axes.size:
        return axes
    columns = r @ axes
    lengths = np.hypot.reduce(r, axis=0) @ np.abs(axes)
    factored, pivots, *_ = lapack.dgeqp3(columns / np.where(lengths > 0, lengths, 1.0))
    rank = np.count_nonzero(np.abs(factored.diagonal()) > _ALIASED)
    if rank == axes.shape[1]:
        return axes
    if shortest:
        return axes @ np.linalg.svd(columns, full_matrices=False).Vh[:rank].T
    # Among columns that repeat each other R keeps the longest, and the first of equals.
    favoured = lapack.dgeqp3(columns * (1 - 1e-12 * np.arange(axes.shape[1])))[1]
    sound = np.linalg.matrix_rank(columns[:, favoured[:rank] - 1] / lengths[favoured[:rank] - 1], _ALIASED) == rank
    return axes[:, np.sort((favoured if sound else pivots)[:rank] - 1)]


def _given_smoothing(smooths: Sequence[Smooth], sp: object, count: int) -> Floats:
    """The `sp` of `gam`, overruled by those in the terms. A negative one is to be estimated."""
    given = np.full(count, np.nan) if sp is None else _checked(sp, count, "the model")
    start = 0
    for smooth in smooths:
        stop = start + len(smooth.penalties)
        if smooth.smoothing is not None and smooth.penalties:
            given[start:stop] = _checked(smooth.smoothing, stop - start, smooth.label)
        start = stop
    return np.where(given < 0, np.nan, given)


def _checked(sp: object, count: int, owner: str) -> Floats:
    try:
        values = np.array(sp, dtype=float).ravel()
    except (TypeError, ValueError):
        raise ArgumentError(f"'sp' must be numbers, not {sp!r}") from None
    if len(values) != count or not np.isfinite(values).all():
        place = "" if owner == "the model" else " for a smooth term"
        raise ArgumentError(
            f"incorrect number of smoothing parameters supplied{place}: "
            f"'sp' needs {count} finite number{'' if count == 1 else 's'} "
            f"for {owner}, one for each penalty, and negative for those to estimate"
        )
    return values
