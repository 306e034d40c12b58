"""Cross-validation, with the correction for bias of Mevik and Cederkvist (2004).

A fit needs only the triangle of its rows of [1, X, Y]. Halving the segments again and again gives the triangle without
each one, while every row is read only log(segments) times, so that even leaving one out is cheap.
"""

from collections.abc import Iterator, Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np

from rmodels.core.arguments import check_count, choose
from rmodels.core.types import VectorLike
from rmodels.distributions.sampling import sample
from rmodels.errors import ArgumentError, DataError
from rmodels.models.pls.components import METHODS
from rmodels.numerics import Floats, Integers


class Segments(NamedTuple):
    rows: list[Integers]
    kind: str

    def sentence(self) -> str:
        return f"Cross-validated using {len(self.rows)} {self.kind} segments.\n"


class Validation(NamedTuple):
    segments: Segments
    residuals: Floats
    """Rows by responses by numbers of components."""
    adjustment: Floats
    """The mean over the segments of the mean squared error, on all rows, of the fit without that segment."""


def segments_of(count: int, segments: int | Sequence[VectorLike], kind: str) -> Segments:
    if not isinstance(segments, Real | str):
        rows = [np.ravel(np.asarray(each)) - 1 for each in segments]  # type: ignore[union-attr]
        if len(rows) < 2 or not np.array_equal(np.sort(np.concatenate(rows)), np.arange(count)):
            raise ArgumentError(f"two or more 'segments' must hold each row number from 1 to {count} exactly once")
        return Segments([each.astype(np.intp) for each in rows], "")
    if (parts := check_count(segments, "segments", 2)) > count:
        raise ArgumentError(f"Cannot have more segments than observations: {parts} segments for {count} rows")
    kind = choose(kind, ("random", "consecutive", "interleaved"), "segment_type")
    order = np.asarray(sample(count), np.intp) - 1 if kind == "random" else np.arange(count)
    rows = np.array_split(order, parts) if kind == "consecutive" else [order[at::parts] for at in range(parts)]
    return Segments(rows, "leave-one-out" if parts == count else kind)


def _triangle(*blocks: Floats) -> Floats:
    return np.asarray(np.linalg.qr(np.vstack(blocks), mode="r"))


def _without_each(outside: Floats, blocks: Sequence[Floats]) -> Iterator[Floats]:
    """For each block, the triangle of `outside` and all the other blocks."""
    if len(blocks) == 1:
        yield outside
        return
    first, second = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
    yield from _without_each(_triangle(outside, *second), first)
    yield from _without_each(_triangle(outside, *first), second)


def cross_validate(
    x: Floats, y: Floats, names: Sequence[str], segments: Segments, method: str, count: int, scale: bool, center: bool
) -> Validation:
    """Each segment's errors from the fit to the others, which are centred and scaled afresh."""
    table, first = np.column_stack((np.ones((len(x), 1)), x, y)), 1 + x.shape[1]
    blocks = [_triangle(table[rows]) for rows in segments.rows]
    whole = _triangle(*blocks)
    residuals, adjustment = np.empty((*y.shape, count)), np.zeros((y.shape[1], count))
    for rows, triangle in zip(segments.rows, _without_each(table[:0], blocks)):
        spreads = np.linalg.norm(triangle[1:, 1:first], axis=0) if scale else np.ones(x.shape[1])
        if scale and (flat := spreads <= 1e-10 * np.linalg.norm(triangle[:, 1:first], axis=0)).any():
            raise DataError(f"cannot scale {names[flat.argmax()]}, which is constant once a segment is left out")
        centred, means = triangle[int(center) :], center * triangle[0] / triangle[0, 0]
        shares = METHODS[method](centred[:, 1:first] / spreads, centred[:, first:], count).shares()
        # This map turns a row of [1, X, Y] into its errors.
        to_errors = np.zeros((table.shape[1], y.shape[1], count))
        to_errors[1:first] = -shares.cumsum(axis=2) / spreads[:, None, None]
        to_errors[first:] = np.eye(y.shape[1])[:, :, None]
        to_errors[0] = -np.tensordot(means, to_errors, 1)
        residuals[rows] = np.tensordot(table[rows], to_errors, 1)
        adjustment += len(rows) * np.square(np.tensordot(whole, to_errors, 1)).sum(axis=0)
    return Validation(segments, residuals, adjustment / len(x) ** 2)
