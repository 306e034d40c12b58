"""A formula's terms as users see them, formulas made from terms, and what a frame or a design holds."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rmodels.core.boundary import public
from rmodels.core.types import Data, FormulaLike, MatrixLike
from rmodels.errors import ArgumentError, DataError
from rmodels.formulas.terms import Terms, expand_terms
from rmodels.inference.transformations import numbers_in
from rmodels.language.formula import Formula, place_of, placed, to_formula
from rmodels.numerics.least_squares import reduce_rows, solve_reduced
from rmodels.numerics.rows import DenseRows
from rmodels.printing.containers import Array, Frame, Matrix, NamedVector
from rmodels.printing.result import Result
from rmodels.values.inputs import as_table


class FormulaTerms(Result):
    """The result of `terms`. R's attributes are its fields, and it serves wherever a formula does."""

    formula: Formula
    parts: Terms

    r_fields = ("term_labels", "order", "intercept", "response", "factors")
    fields_are_attributes = True

    @property
    def term_labels(self) -> Array:
        return np.array(self.parts.labels, dtype=object).view(Array)

    @property
    def order(self) -> Array:
        return np.array([len(term) for term in self.parts.terms], dtype=int).view(Array)

    @property
    def intercept(self) -> int:
        return int(self.parts.intercept)

    @property
    def response(self) -> int:
        return int(self.parts.response is not None)

    @property
    def factors(self) -> Matrix:
        """1 where a term has a variable, or 2 if no earlier term holds the rest, so that a factor needs all levels."""
        table = Matrix(0, index=list(self.parts.variables), columns=self.parts.labels)
        for at, (label, term) in enumerate(zip(self.parts.labels, self.parts.terms)):
            for variable in term:
                rest = set(term) - {variable}
                table.loc[variable, label] = 1 if not rest or any(map(rest.issubset, self.parts.terms[:at])) else 2
        return table

    def r_text(self, digits: int | None = None) -> str:
        return f"{self.formula}\n"


@public
def terms(x: FormulaLike, data: Data | None = None) -> FormulaTerms:
    """A formula taken apart: its `term_labels`, their `order`, `intercept`, `response` and `factors` (R's `terms`).

    Args:
        x: A formula or a fit.
        data: The table whose columns `.` stands for.

    >>> terms("y ~ a * b").order
    [1] 1 1 2
    """
    parts = expand_terms(to_formula(x), None if data is None else as_table(data).names, bars=True)
    return FormulaTerms(formula=placed(parts.formula, place_of(x)), parts=parts)


@public
def labels(object: FormulaLike) -> Array:
    """The names of the terms of a fit, or of what `terms` gives (R's `labels`).

    Args:
        object: The fit or the terms.

    >>> labels(terms("y ~ a * b"))
    [1] "a"   "b"   "a:b"
    """
    return terms(object).term_labels


@public
def reformulate(termlabels: str | Sequence[str], response: str | None = None, intercept: bool = True) -> Formula:
    """The formula that is the sum of these terms (R's `reformulate`).

    Args:
        termlabels: The terms, as R text.
        response: The left side.
        intercept: False takes the intercept away.

    >>> reformulate(["wt", "factor(cyl)"], "mpg")
    mpg ~ wt + factor(cyl)
    """
    parts = np.ravel(np.asarray(termlabels, dtype=object)).tolist()
    if not all(isinstance(part, str) for part in parts):
        raise ArgumentError("'termlabels' must be a character vector")
    right = " + ".join(parts) + ("" if intercept else " - 1") if parts else str(int(bool(intercept)))
    return placed(to_formula(f"{response or ''} ~ {right}"), None)


@public
def model_response(data: pd.DataFrame) -> NamedVector | Matrix:
    """The response of a model frame, which is its first variable (R's `model.response`).

    Args:
        data: What `model_frame` gives.

    >>> head(model_response(model_frame("weight ~ height", data("women"))), 2)
      1   2
    115 117
    """
    if not isinstance(data, Frame) or not len(data.columns):
        raise ArgumentError("invalid 'data' argument: give what model_frame() gives")
    if stem := re.match(r"cbind\(.*\)\.", str(data.columns[0])):
        names = [name for name in data.columns if name.startswith(stem[0])]
        table = Matrix(data[names]).rename(columns=lambda name: name.removeprefix(stem[0]))
        return table.numbered_by(data._numbered_by)
    return NamedVector(data.iloc[:, 0]).rename(None).numbered_by(data._numbered_by)


@public
def hat(x: MatrixLike, intercept: bool = True) -> Array:
    """The leverages of the rows of a design matrix (R's `hat`).

    Args:
        x: The matrix, or one predictor.
        intercept: Whether to add a column of ones.

    >>> hat([1, 2, 3])
    [1] 0.8333333 0.3333333 0.8333333
    """
    values = numbers_in(x, "x")
    if not len(values) or not np.isfinite(values).all():
        raise DataError("hat() needs finite numbers, with none missing")
    rows = DenseRows(np.column_stack([np.ones(len(values))] * bool(intercept) + [values]), has_intercept=intercept)
    solution = solve_reduced(reduce_rows(rows, np.zeros(len(values))), rows.shape[1])
    return rows.squared_norms(solution.covariance_root()).view(Array)
