"""The model matrix of an additive model: the parametric columns, then each smooth's."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import linalg

from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.core.records import Record
from rmodels.errors import FormulaError, warn
from rmodels.formulas.frame import ModelFrame
from rmodels.formulas.matrix import Design
from rmodels.models.gam.bases import Combinations
from rmodels.models.gam.smooths import MAX_COEFFICIENTS, Smooth, balanced_sum, build_smooths
from rmodels.models.gam.specification import SmoothCall, specify
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import reduce_rows
from rmodels.numerics.rows import DenseRows, Rows
from rmodels.values.kinds import take

_TOLERANCE = float(np.finfo(float).eps) ** 0.5
_NOISE = float(np.finfo(float).eps) ** 0.75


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
    """A layout on the rows of a frame. A smooth whose variables the frame lacks has columns of zeros."""

    def __init__(self, layout: Layout, frame: ModelFrame) -> None:
        self.layout, self.frame = layout, frame
        self.shape = (len(frame), len(layout.names))
        self.has_intercept = layout.design.intercept

    def fill(self, out: Floats, rows: slice) -> None:
        design = self.layout.design
        design.on(self.frame).fill(out[:, : len(design.names)], rows)
        for smooth in self.layout.smooths:
            values = {
                label: take(self.frame.values[label], rows) for label in smooth.variables if label in self.frame.values
            }
            out.T[smooth.span] = smooth.at(values) if len(values) == len(set(smooth.variables)) else 0.0


def build_layout(
    frame: ModelFrame, design: Design, calls: Sequence[SmoothCall], knots: dict[str, Floats], select: bool
) -> tuple[Layout, DenseRows]:
    """The layout, and its matrix on the fitted rows."""
    count = len(design.names)
    check_size("the number of coefficients", count, MAX_COEFFICIENTS)
    smooths, blocks = [], [design.on(frame).dense().T]
    for call in calls:
        for smooth, values in build_smooths(specify(call, frame.environment), frame, knots, select):
            smooths.append(smooth)
            blocks.append(values)
            count += smooth.size
            check_size("the number of coefficients", count, MAX_COEFFICIENTS, "reduce k")
            check_size("the number of cells in the model matrix", count * len(frame), MAX_CELLS, "reduce k")
    if not count:
        raise FormulaError(f"the model {frame.terms.formula} has no coefficients")
    _drop_repeated_functions(smooths, blocks, design.intercept)
    starts = np.cumsum([len(block) for block in blocks]).tolist()
    placed = [smooth.replace(start=start) for smooth, start in zip(smooths, starts) if smooth.size]
    return Layout(design=design, smooths=placed), DenseRows(np.concatenate(blocks).T, design.intercept)


def _drop_repeated_functions(smooths: list[Smooth], blocks: list[Floats], intercept: bool) -> None:
    """Where smooths share a variable, as in s(x) + s(x, z), the later loses the unpenalized functions that repeat."""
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
            involved = [*earlier, at]
            columns = np.concatenate(constant + [blocks[each + 1] for each in involved]).T
            roots = [_balanced_root(smooths[each], blocks[each + 1]) for each in involved]
            kept = _independent(columns, linalg.block_diag(np.zeros((len(constant),) * 2), *roots), smooths[at].size)
            if len(kept) < smooths[at].size:
                smooths[at], blocks[at + 1] = _restricted(smooths[at], kept), blocks[at + 1][kept]


def _spans_constant(columns: Floats) -> bool:
    ones = np.ones(columns.shape[1])
    return bool(len(columns)) and np.allclose(np.linalg.lstsq(columns.T, ones)[0] @ columns, ones)


def _balanced_root(smooth: Smooth, values: Floats) -> Floats:
    """A square root of the smooth's penalties, each brought to the size of its columns."""
    total = np.zeros((smooth.size, smooth.size))
    for penalty in smooth.penalties:
        touched = penalty.any(axis=0)
        total += penalty * (np.abs(values[touched]).mean() ** 2 / np.abs(penalty[touched][:, touched]).mean())
    eigenvalues, vectors = np.linalg.eigh(total)
    return (vectors * np.sqrt(np.where(eigenvalues > eigenvalues.max(initial=0) * _NOISE, eigenvalues, 0))).T


def _independent(columns: Floats, roots: Floats, count: int) -> list[int]:
    """Those of the last `count` columns that a pivoted QR keeps, once the others are projected out."""
    size = columns.shape[1]
    stacked = np.concatenate((reduce_rows(DenseRows(columns), np.empty((len(columns), 0))), roots))
    r, pivots = linalg.qr(linalg.qr(stacked, mode="r")[0][size - count : size, -count:], mode="r", pivoting=True)
    threshold, rank = _TOLERANCE * np.linalg.norm(stacked[:, :-count], axis=0).max(initial=0), count
    while rank and np.abs(r[rank - 1 :, rank - 1 :]).mean() < threshold:
        rank -= 1
    return sorted(pivots[:rank].tolist())


def _restricted(smooth: Smooth, kept: list[int]) -> Smooth:
    parts = [each[np.ix_(kept, kept)] for each in smooth.penalties if kept]
    penalties = [each for each in parts if each.any()]
    return smooth.replace(
        basis=Combinations(basis=smooth.basis, weights=np.eye(smooth.size)[:, kept]),
        size=len(kept),
        penalties=penalties,
        ranks=[_rank(each) for each in penalties],
        null_dimension=len(kept) - _rank(balanced_sum(penalties)) if penalties else smooth.null_dimension,
    )


def _rank(penalty: Floats) -> int:
    return int(np.linalg.matrix_rank(penalty, rtol=_NOISE, hermitian=True))
