"""The model matrix of an additive model: the parametric columns, then each smooth's."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import linalg

from rmodels.design.frame import ModelFrame
from rmodels.design.limits import MAX_CELLS, check_size
from rmodels.design.matrix import Design
from rmodels.design.values import take
from rmodels.errors import FormulaError, warn
from rmodels.models.additive.bases import Combinations
from rmodels.models.additive.smooths import MAX_COEFFICIENTS, Smooth, build_smooths
from rmodels.models.additive.specification import SmoothCall, specify
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import reduce_rows
from rmodels.numerics.rows import DenseRows, Rows
from rmodels.printing.result import Record

_TOLERANCE = float(np.finfo(float).eps) ** 0.5


class Layout(Record):
    """How a frame's variables become columns."""

    design: Design
    smooths: Sequence[Smooth]

    @cached_property
    def names(self) -> list[str]:
        return self.design.names + [f"{each.label}.{at + 1}" for each in self.smooths for at in range(each.size)]

    @cached_property
    def spans(self) -> dict[str, slice]:
        """The columns of each term, by its label."""
        return dict(zip(self.design.labels, self.design.spans)) | {each.label: each.span for each in self.smooths}


class AdditiveRows(Rows):
    """A layout on the rows of a frame."""

    def __init__(self, layout: Layout, frame: ModelFrame) -> None:
        self.layout, self.frame = layout, frame
        self.shape = (len(frame), len(layout.names))
        self.has_intercept = layout.design.intercept

    def fill(self, out: Floats, rows: slice) -> None:
        design = self.layout.design
        design.on(self.frame).fill(out[:, : len(design.names)], rows)
        for smooth in self.layout.smooths:
            values = {label: take(self.frame.values[label], rows) for label in smooth.variables}
            out.T[smooth.span] = smooth.at(values)


def build_layout(
    frame: ModelFrame, design: Design, calls: Sequence[SmoothCall], knots: dict[str, Floats], select: bool
) -> tuple[Layout, DenseRows]:
    """The layout, and its matrix on the fitted rows."""
    smooths, blocks = [], [design.on(frame).dense().T]
    count = len(design.names)
    for call in calls:
        for smooth, values in build_smooths(specify(call, frame.environment), frame, knots, select):
            smooths.append(smooth)
            blocks.append(values)
            count += smooth.size
            check_size("the number of cells in the model matrix", count * len(frame), MAX_CELLS, "reduce k")
    check_size("the number of coefficients", count, MAX_COEFFICIENTS)
    if not count:
        raise FormulaError(f"the model {frame.terms.formula} has no coefficients")
    _drop_repeated_functions(smooths, blocks, design.intercept)
    starts = np.cumsum([len(block) for block in blocks]).tolist()
    placed = [smooth.replace(start=start) for smooth, start in zip(smooths, starts) if smooth.size]
    return Layout(design=design, smooths=placed), DenseRows(np.concatenate(blocks).T, design.intercept)


def _drop_repeated_functions(smooths: list[Smooth], blocks: list[Floats], intercept: bool) -> None:
    """Where smooths share a variable, as in s(x) + s(x, z), the later loses what the earlier ones span."""
    names = [{(label, each.by, each.by_level) for label in each.term} for each in smooths]
    if len(set().union(*names)) == sum(map(len, names)):
        return
    rows = blocks[0].shape[1]
    constant = [np.ones((1, rows))] if intercept or _spans_constant(blocks[0]) else []
    order = sorted((at for at, each in enumerate(smooths) if not each.is_random), key=lambda at: len(names[at]))
    for position, at in enumerate(order):
        if earlier := [other for other in order[:position] if names[other] & names[at]]:
            if len(names[at]) == 1:
                warn(f"model has repeated 1-d smooths of same variable. See {smooths[at].label}")
            kept = _independent(np.concatenate(constant + [blocks[other + 1] for other in earlier]), blocks[at + 1])
            if len(kept) < smooths[at].size:
                smooths[at], blocks[at + 1] = _restricted(smooths[at], kept), blocks[at + 1][kept]


def _spans_constant(columns: Floats) -> bool:
    ones = np.ones(columns.shape[1])
    return bool(len(columns)) and np.allclose(np.linalg.lstsq(columns.T, ones)[0] @ columns, ones)


def _independent(earlier: Floats, own: Floats) -> list[int]:
    """The functions among `own` that a pivoted QR keeps, once `earlier` is projected out."""
    count = len(earlier)
    triangle = reduce_rows(DenseRows(earlier.T), own.T)
    r, pivots = linalg.qr(triangle[count:, count:], mode="r", pivoting=True)
    threshold, rank = _TOLERANCE * np.linalg.norm(earlier, axis=1).max(), len(own)
    while rank and np.abs(r[rank - 1 :, rank - 1 :]).mean() < threshold:
        rank -= 1
    return sorted(pivots[:rank].tolist())


def _restricted(smooth: Smooth, kept: list[int]) -> Smooth:
    parts = [each[np.ix_(kept, kept)] for each in smooth.penalties if kept]
    penalties = [each for each in parts if each.any()]
    total = sum(each / np.linalg.norm(each) for each in penalties)
    return smooth.replace(
        basis=Combinations(basis=smooth.basis, weights=np.eye(smooth.size)[:, kept]),
        size=len(kept),
        penalties=penalties,
        ranks=[_rank(each) for each in penalties],
        null_dimension=len(kept) - _rank(total) if penalties else smooth.null_dimension,
    )


def _rank(penalty: Floats) -> int:
    return int(np.linalg.matrix_rank(penalty, rtol=np.finfo(float).eps ** 0.75, hermitian=True))
