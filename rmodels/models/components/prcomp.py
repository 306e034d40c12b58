"""`prcomp`: principal components by the singular value decomposition.

The signs of LAPACK's singular vectors follow from its Householder steps. On an n x p matrix those steps see
the rows below the first p only through their cross-products. So a tall matrix is replaced by its first p rows
over the triangular factor of the rest: 2p rows, with the same singular values, vectors and signs.
"""

from functools import cached_property
from typing import Literal, cast

import numpy as np
from scipy.linalg import lapack

from rmodels.core.arguments import check_count, check_number
from rmodels.core.boundary import public
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, VectorLike
from rmodels.errors import ArgumentError, DataError
from rmodels.models.components.results import Components, Importance
from rmodels.models.components.variables import Variables, is_formula, read_variables
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import reduce_rows
from rmodels.numerics.rows import DenseRows
from rmodels.numerics.threads import one_blas_thread
from rmodels.printing.containers import Array, Matrix
from rmodels.printing.render import render
from rmodels.printing.result import prints_if_unused
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers

_FEWEST_CELLS_TO_REDUCE = 30_000


class PrincipalComponents(Components):
    """The result of `prcomp`. The rotation and the scores are computed when first wanted."""

    standardized: Floats
    reduced: Floats
    """`standardized`, or fewer rows with the same decomposition."""
    has_scores: bool

    r_fields = ("sdev", "rotation", "center", "scale", "x")
    prefix = "PC"

    @cached_property
    def axes(self) -> Floats:
        return np.linalg.svd(self.reduced, full_matrices=False).Vh[: self.kept].T

    @property
    def sdev(self) -> Array:
        return self.deviations.copy().view(Array)

    @property
    def rotation(self) -> Matrix:
        return self.variables.by_column(self.axes, self.component_names)

    @property
    def x(self) -> Matrix:
        """The scores. They are None after `retx=False`, which is too rare to trouble every script's types with."""
        scores = self.variables.by_row(self.standardized @ self.axes, self.component_names) if self.has_scores else None
        return cast(Matrix, scores)

    def r_text(self, digits: int | None = None, print_x: bool = False) -> str:
        text = f"Standard deviations (1, .., p={len(self.deviations)}):\n{render(self.deviations, digits)}"
        text += f"\nRotation (n x k) = ({self.variables.count} x {self.kept}):\n{render(self.rotation, digits)}"
        return text + (f"\nRotated variables:\n{render(self.x, digits)}" if print_x and self.has_scores else "")

    @prints_if_unused
    @public
    def summary(self) -> "PrincipalComponentsSummary":
        """Each component's standard deviation and share of the variance."""
        return self.recast(PrincipalComponentsSummary)

    @public
    def predict(self, newdata: MatrixLike | None = None) -> Matrix:
        """The scores on each component.

        Args:
            newdata: Other rows than the fitted ones.
        """
        if newdata is not None:
            return self._new_scores(newdata, self.axes)
        if (scores := self.x) is None:
            raise ArgumentError("no scores are available: refit with 'retx=TRUE'")
        return scores


class PrincipalComponentsSummary(Importance, PrincipalComponents):
    """The result of `summary` on a `prcomp`."""

    r_fields = (*PrincipalComponents.r_fields, "importance")  # type: ignore[assignment]
    decimals = 5

    def cells(self, digits: int | None = None) -> Cells:
        return super().cells(digits or fewer_digits())

    def r_text(self, digits: int | None = None) -> str:  # type: ignore[override]
        total = len(self.deviations)
        some = f"first k={self.kept} (out of {total}) " if self.kept < total else ""
        return f"Importance of {some}components:\n{self.cells(digits).text()}"


@public
def prcomp(
    x: MatrixLike | FormulaLike | None = None,
    retx: bool | Data = True,
    center: bool | VectorLike = True,
    scale: bool | VectorLike = False,
    tol: float | None = None,
    rank: int | None = None,
    *,
    formula: FormulaLike | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
) -> PrincipalComponents:
    """Principal components of a matrix, a table, or a one-sided formula on `data` (R's `prcomp`).

    Args:
        x: A matrix, a table, or a one-sided formula.
        retx: Whether to keep the scores. After a formula, the data may stand here, as in R.
        center: Whether to subtract the means, or a number to subtract from each column.
        scale: Whether to scale to unit variance, or a number to divide each column by.
        tol: A component is kept only if its standard deviation exceeds this share of the first's.
        rank: The most components to keep.
        formula: Another name for `x`.
        data: The table that holds the formula's variables.
        subset: The rows to use, as R text or as values.
        na_action: What to do with rows that have missing values, such as "na.exclude".

    >>> summary(prcomp(data("USArrests"), scale=True))
    Importance of components:
                              PC1    PC2     PC3     PC4
    Standard deviation     1.5749 0.9949 0.59713 0.41645
    Proportion of Variance 0.6201 0.2474 0.08914 0.04336
    Cumulative Proportion  0.6201 0.8675 0.95664 1.00000
    """
    x = formula if x is None else x
    if is_formula(x) and not isinstance(retx, bool):  # R's formula method takes the data second
        data, retx = retx, True
    rank = None if rank is None else check_count(rank, "rank")
    if tol is not None and check_number(tol, "tol", least=0) >= 1:
        raise ArgumentError(f"'tol' must be below 1, or no component is kept: it is {tol!r}")
    values, variables = read_variables(x, data, subset, na_action)
    standardized, centres, scales = _standardize(values, variables, center, scale)
    reduced = _fewer_rows(standardized)
    deviations = _singular_values(reduced) / np.sqrt(max(1, len(values) - 1))
    kept = len(deviations) if tol is None else int(np.sum(deviations > tol * deviations[0]))
    return PrincipalComponents(
        variables=variables,
        standardized=standardized,
        reduced=reduced,
        deviations=deviations,
        centres=centres,
        scales=scales,
        kept=kept if rank is None else min(kept, rank),
        has_scores=bool(retx),
    )


def _standardize(
    values: Floats, variables: Variables, center: object, scale: object
) -> tuple[Floats, Floats | None, Floats | None]:
    """A centred and scaled copy, and the centres and scales, which are None if not wanted."""
    means = variables.column_means(values)
    centres, scales = _per_column(center, "center", variables), _per_column(scale, "scale", variables)
    flat = variables.constant_columns(values) if centres is True and scales is True else ""
    centres = means if centres is True else centres
    standardized = values - (0.0 if centres is None else centres)
    if scales is None:
        return standardized, centres, None
    if scales is True:
        scales = np.sqrt(np.einsum("ij,ij->j", standardized, standardized) / max(1, len(values) - 1))
    if flat or not scales.all():
        flat = flat or variables.name_of(int(np.argmin(scales != 0)))
        raise DataError(f"cannot rescale a constant/zero column to unit variance: see column {flat}")
    if not np.isfinite(scales).all():
        raise DataError(f"column {variables.name_of(int(np.argmax(scales)))} is too large for its squares to be summed")
    standardized /= scales
    return standardized, centres, scales


def _per_column(given: object, argument: str, variables: Variables) -> Floats | Literal[True] | None:
    """True, None for False, or a number for each column."""
    if isinstance(given, bool | np.bool_):
        return True if given else None
    values = numbers(to_value(given, argument), f"'{argument}'").flatten()
    if len(values) != variables.count or not np.isfinite(values).all():
        raise ArgumentError(
            f"length of '{argument}' must equal the number of columns of 'x': "
            f"give True, False or {variables.count} finite numbers"
        )
    return values


def _fewer_rows(values: Floats) -> Floats:
    rows, columns = values.shape
    if rows <= 3 * columns or values.size < _FEWEST_CELLS_TO_REDUCE:
        return values
    rest = values[columns:]
    return np.vstack((values[:columns], reduce_rows(DenseRows(rest), rest[:, :0])))


def _singular_values(values: Floats) -> Floats:
    rows, columns = values.shape
    with one_blas_thread(rows, columns):
        if columns > 3 * rows:  # the recursive QR is several times as quick as the one inside the SVD
            values = np.triu(lapack.dgeqrt(min(rows, 16), values.T)[0][:rows])
        return np.asarray(np.linalg.svd(values, compute_uv=False), float)
