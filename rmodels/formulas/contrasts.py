"""Contrasts: the columns that stand for a factor's levels."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.linalg import blas

from rmodels.core.arguments import choose
from rmodels.core.limits import MAX_COLUMNS, check_size
from rmodels.errors import DataError
from rmodels.numerics import Floats
from rmodels.numerics.sums import accurate_sum
from rmodels.printing.settings import CONTRASTS, settings
from rmodels.values.inputs import snapshot, to_value
from rmodels.values.kinds import Columns, Factor, Value, numbers, to_factor

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_POLYNOMIAL_LEVELS = 95


class Coding(NamedTuple):
    """A row for each level and a named column for each contrast."""

    values: Floats
    suffixes: Sequence[str]


class SparseCoding(NamedTuple):
    """A coding that stays small for a factor of many levels. Its values are shared, and must not be changed."""

    values: "csr_array"
    suffixes: Sequence[str]

    def dense(self) -> Coding:
        return Coding(self.values.toarray(), self.suffixes)


def default_contrast(factor: Factor) -> object:
    return settings["contrasts"][factor.ordered] if factor.contrast is None else factor.contrast


def indicators(levels: Sequence[str], without: int | None = None) -> Coding:
    """A column for each level, or for each but one."""
    return sparse_indicators(levels, without).dense()


def sparse_indicators(levels: Sequence[str], without: int | None = None) -> SparseCoding:
    kept = [level for position, level in enumerate(levels) if position != without]
    return SparseCoding(_standard_matrix("contr.treatment", len(levels), without), kept)


def coding(contrast: object, levels: Sequence[str]) -> Coding:
    """The coding that a contrast's name, function or matrix gives to these levels."""
    return sparse_coding(contrast, levels).dense()


def sparse_coding(contrast: object, levels: Sequence[str]) -> SparseCoding:
    from scipy.sparse import csr_array

    count = len(levels)
    if callable(contrast):
        name = getattr(contrast, "__name__", "").replace("_", ".")
        contrast = name if name in CONTRASTS else contrast(count)
    kind = choose(contrast, CONTRASTS, "contrasts") if isinstance(contrast, str) else None
    if kind in ("contr.treatment", "contr.SAS"):
        return sparse_indicators(levels, 0 if kind == "contr.treatment" else count - 1)
    if kind in ("contr.sum", "contr.helmert"):
        return SparseCoding(_standard_matrix(kind, count), _numbers(count - 1))
    values, suffixes = polynomials(np.arange(float(count))) if kind == "contr.poly" else _given_coding(contrast, count)
    return SparseCoding(csr_array(values), suffixes)


@lru_cache(maxsize=64)
def _standard_matrix(kind: str, count: int, base: int | None = None) -> "csr_array":
    """formulaic's matrix for a contrast. Treatment contrasts with no `base` keep every level."""
    from formulaic.transforms.contrasts import HelmertContrasts, SumContrasts, TreatmentContrasts
    from scipy.sparse import csr_array

    maker = {"contr.sum": SumContrasts(), "contr.helmert": HelmertContrasts()}.get(kind, TreatmentContrasts(base or 0))
    is_reduced = kind != "contr.treatment" or base is not None
    # Half of a Helmert matrix is filled, and formulaic makes it much faster dense.
    matrix = maker.get_coding_matrix(list(range(count)), reduced_rank=is_reduced, sparse=kind != "contr.helmert")
    return csr_array(matrix, dtype=float)


def _numbers(count: int) -> list[str]:
    return [str(number + 1) for number in range(count)]


def polynomials(scores: Floats) -> Coding:
    """The powers of the centred scores, made orthonormal by Householder reflections.

    formulaic's recurrence is far from orthogonal by fifty levels. Reflecting one vector at a time also leaves
    the rounding noise that R prints, such as -7.850462e-17 for three levels.
    """
    if (count := len(scores)) > _MOST_POLYNOMIAL_LEVELS:
        raise DataError(
            f"orthogonal polynomials cannot be represented accurately enough for {count - 1} degrees of freedom"
        )
    powers = (scores - scores.mean()) ** np.arange(count)[:, None]
    basis = np.zeros((count, count))

    def reflect(vector: Floats, step: int) -> None:
        direction = powers[step, step:]
        blas.daxpy(direction, vector[step:], a=-blas.ddot(direction, vector[step:]) / direction[0])

    for degree, power in enumerate(powers):
        steps = range(min(degree + 1, count - 1))
        for step in range(degree):
            reflect(power, step)
        basis[degree, degree] = power[degree]
        if degree in steps:
            length = np.copysign(blas.dnrm2(power[degree:]), power[degree])
            power[degree:] *= 1 / length
            power[degree] += 1
            basis[degree, degree] = -length
        for step in reversed(steps):
            reflect(basis[degree], step)
    basis = basis.T / np.sqrt(accurate_sum(np.square(basis).T))
    return Coding(basis[:, 1:], [".L", ".Q", ".C", *(f"^{power}" for power in range(4, count))][: count - 1])


def _given_coding(contrast: object, count: int) -> Coding:
    value = to_value(snapshot(contrast), "contrasts")
    values = numbers(value, "'contrasts'")
    if len(values) != count:
        raise DataError(f"wrong number of contrast matrix rows: {len(values)} for {count} levels")
    values = values.reshape(count, -1)[:, : count - 1]
    names = value.names if isinstance(value, Columns) else None
    return Coding(values, (names or _numbers(count))[: values.shape[1]])


def with_contrast(x: Value, contr: Value | None = None, how_many: int | None = None, base: int = 1) -> Factor:
    """R's `C`. A matrix with too few columns is completed by contrasts orthogonal to it."""
    factor = to_factor(x)
    count = len(factor.levels)
    given = contr.levels[0] if isinstance(contr, Factor) else contr
    contrast = default_contrast(factor) if given is None else given
    if isinstance(contrast, str) and base == 1 and how_many is None:
        return factor.replace(contrast=contrast)
    check_size("the number of levels", count, MAX_COLUMNS)
    if base not in range(1, count + 1):
        raise DataError("baseline group number out of range")
    values, names = coding(contrast, factor.levels) if base == 1 else indicators(factor.levels, base - 1)
    with_ones = np.column_stack((np.ones(count), values))
    if np.linalg.matrix_rank(with_ones) <= len(names):
        raise DataError("singular contrast matrix")
    values = np.column_stack((values, np.linalg.qr(with_ones, mode="complete").Q[:, len(names) + 1 :]))
    names = _numbers(count) if list(names) == _numbers(len(names)) else [*names, *[""] * count]
    kept = slice(min(how_many or count, count - 1))
    return factor.replace(contrast=Columns(values=values[:, kept], names=tuple(names[kept])))
