"""The fixed effects' design, made orthonormal so that cross-products keep their digits."""

from typing import NamedTuple

import numpy as np

from rmodels.errors import warn
from rmodels.formulas.matrix import DesignMatrix
from rmodels.inference.estimates import Estimates
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import invert_triangle, reduce_rows, solve_reduced
from rmodels.numerics.rows import DenseRows
from rmodels.printing.text import tell

_SCALES_DIFFER = (
    "Some predictor variables are on very different scales: consider rescaling. \n"
    "You may also use (g)lmerControl(autoscale = TRUE) to improve numerical stability."
)


class FixedEffects(NamedTuple):
    names: list[str]
    kept: Integers
    """The columns that are not aliased."""
    x: Floats
    """A row for each kept column. They are orthogonal, with a mean square of one."""
    to_coefficients: Floats
    """It turns coefficients of `x` into those of the kept columns."""
    notes: tuple[str, ...]
    """What lme4 prints as "fit warnings"."""

    def estimates(self, beta: Floats, root: Floats, scale: float) -> Estimates:
        """From the coefficients of `x` and a root of their covariance."""
        values, full_root = np.full(len(self.names), np.nan), np.zeros((len(self.names), root.shape[1]))
        values[self.kept], full_root[self.kept] = self.to_coefficients @ beta, self.to_coefficients @ root
        return Estimates(names=self.names, values=values, root=full_root, scale=scale)


def build_fixed(rows: DesignMatrix, y: Floats) -> FixedEffects:
    x, (count, columns) = rows.dense(), rows.shape
    triangle = reduce_rows(DenseRows(x, rows.has_intercept), y)
    solution, notes = solve_reduced(triangle, columns, rows=count), []
    if dropped := columns - solution.rank:
        what = "column / coefficient" if dropped == 1 else "columns / coefficients"
        notes.append(f"fixed-effect model matrix is rank deficient so dropping {dropped} {what}")
        tell(notes[-1])
        x = x[:, solution.kept]
    if _differ_in_scale(x):
        notes.append(_SCALES_DIFFER)
        warn(_SCALES_DIFFER.partition("\n")[0])
    transform = invert_triangle(solution.r) * np.sqrt(count)
    return FixedEffects(rows.design.names, solution.kept, transform.T @ x.T, transform, tuple(notes))


def _differ_in_scale(x: Floats) -> bool:
    """Whether the spreads of columns that are not indicators differ a thousandfold, from each other or from one."""
    spreads = [1.0, *(column.std(ddof=1) for column in x.T if not ((column == 0) | (column == 1)).all())]
    return max(spreads) > 1000 * min(spread for spread in spreads if spread > 0)
