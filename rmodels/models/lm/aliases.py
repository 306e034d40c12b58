"""`alias`: how the aliased columns of a design follow from the others."""

import math
from fractions import Fraction

import numpy as np

from rmodels.core.boundary import public
from rmodels.core.types import Data, FormulaLike
from rmodels.core.verbs import no_method
from rmodels.language.formula import Formula
from rmodels.models.lm.base import SolvedModel
from rmodels.models.lm.fit import lm
from rmodels.printing.containers import Matrix
from rmodels.printing.layout import matrix_text
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells
from rmodels.printing.text import justified

# The defaults on the help page of MASS's `fractions`.
_MOST_CYCLES, _LARGEST_QUOTIENT = 10, 2000


def _fraction(value: float) -> Fraction:
    """The continued fraction, cut short where what is left is small."""
    quotients, rest = [math.floor(value)], value % 1
    while len(quotients) <= _MOST_CYCLES and rest > 1 / _LARGEST_QUOTIENT:
        whole, rest = divmod(1 / rest, 1)
        quotients.append(int(whole))
    found = Fraction(quotients.pop())
    for quotient in reversed(quotients):
        found = quotient + 1 / found
    return found


class FractionMatrix(Matrix):
    """A matrix that prints its numbers as fractions."""

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        cells, _ = justified([str(_fraction(value)) for value in self.to_numpy().ravel("F")])
        columns = np.reshape(cells, self.shape[::-1]).tolist()
        return matrix_text(self.row_names(), list(self.columns), columns, right=False)


class Aliases(Result):
    """The result of `alias`. `Complete` has a row for each aliased column, and is None if there is none."""

    Model: Formula
    Complete: FractionMatrix | None

    def cells(self, digits: int | None = None) -> Cells:
        return Cells([], [], []) if self.Complete is None else self.Complete.cells(digits)

    def r_text(self, digits: int | None = None) -> str:
        complete = "" if self.Complete is None else f"Complete :\n{self.Complete.r_text()}\n"
        return f"Model :\n{self.Model}\n\n{complete}"


@public
def alias(object: SolvedModel | FormulaLike, data: Data | None = None) -> Aliases:
    """Write each aliased column of a design as a combination of the others (R's `alias`).

    Args:
        object: A fit of `lm`, `aov` or `glm`, or a formula.
        data: The table that holds a formula's variables.

    >>> alias(lm("mpg ~ wt + I(wt / 2)", data=data("mtcars"))).Complete
            (Intercept) wt
    I(wt/2)   0         1/2
    """
    if isinstance(object, Result) and not isinstance(object, SolvedModel):
        no_method("alias", object)
    fit = object if isinstance(object, SolvedModel) else lm(object, data)
    names, kept = np.array(fit.design.names), fit.solution.kept
    aliased = np.setdiff1d(np.arange(len(names)), kept)
    if not len(aliased):
        return Aliases(Model=fit.formula, Complete=None)
    q, r = np.linalg.qr(fit.triangle[:, kept])
    weights = np.linalg.solve(r, q.T @ fit.triangle[:, aliased]).T
    lengths = np.linalg.norm(fit.triangle, axis=0)
    weights[np.abs(weights) * lengths[kept] < 1e-10 * lengths[aliased, None]] = 0  # rounding error
    return Aliases(Model=fit.formula, Complete=FractionMatrix(weights, index=names[aliased], columns=names[kept]))
