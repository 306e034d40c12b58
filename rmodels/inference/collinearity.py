"""Variance inflation factors.

Fox and Monette's (1992) generalised factor of a term is det(V) det(C), where V is the term's block of the
coefficients' unscaled covariance and C its block of the centred cross-products. For one column that is
1 / (1 - R^2), from the regression of the column on the others.
"""

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.types import MatrixLike
from rmodels.core.verbs import no_method
from rmodels.errors import DataError, FitError, warn
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import invert_triangle, reduce_rows, solve_columns, solve_reduced
from rmodels.numerics.rows import DenseRows
from rmodels.printing.containers import Frame, Matrix, NamedVector
from rmodels.printing.result import Result
from rmodels.printing.text import tell
from rmodels.values.inputs import as_table, to_value
from rmodels.values.kinds import Columns


@public
def vif(mod: HasLinearPredictor | MatrixLike, type: str = "terms") -> NamedVector | Matrix | Frame:
    """Variance inflation factors of a model's terms (car's `vif`), or of a table's columns (usdm's `vif`).

    If a term has several columns, the result is a table of generalised factors.

    Args:
        mod: A fit, or a table of numbers.
        type: Only "terms" is covered.

    >>> vif(lm("mpg ~ wt + hp + qsec", data=data("mtcars")))
          wt       hp     qsec
    2.530443 4.921956 2.873804
    """
    choose(type, ("terms",), "type")
    if isinstance(mod, HasLinearPredictor):
        return _of_fit(mod)
    return no_method("vif", mod) if isinstance(mod, Result) else _of_table(mod)


def _of_fit(fit: HasLinearPredictor) -> NamedVector | Matrix:
    design, spans, first = fit.design, fit.term_spans, int(fit.design.intercept)
    fit.estimates.refuse_aliased("drop the terms that the others determine")
    if not design.intercept:
        warn("No intercept: vifs may not be sensible.")
    if len(spans) < 2:
        raise FitError("model contains fewer than 2 terms, so none can inflate another's variance")
    if any(len(term) > 1 for term in design.terms):
        tell("there are higher-order terms (interactions) in this model")
    # Without the intercept, the covariance is root' root, and the centred cross-products are its inverse.
    root = np.asarray(np.linalg.qr(fit.estimates.root[first:].T, mode="r"))
    centred = invert_triangle(root).T
    own = [slice(span.start - first, span.stop - first) for span in spans.values()]
    factors = (np.square(centred).sum(axis=0) * np.square(root).sum(axis=0))[[span.start for span in own]]
    df = np.array([span.stop - span.start for span in own])
    if (df == 1).all():
        return NamedVector(factors, index=list(spans))
    for term in np.flatnonzero(df > 1):
        factors[term] = np.exp(_log_volume(centred[:, own[term]]) + _log_volume(root[:, own[term]]))
    values = np.column_stack((factors, df, factors ** (0.5 / df)))
    return Matrix(values, index=list(spans), columns=["GVIF", "Df", "GVIF^(1/(2*Df))"])


def _log_volume(columns: Floats) -> float:
    """The log determinant of the columns' cross-products."""
    return 2 * np.log(np.abs(np.diag(np.linalg.qr(columns, mode="r")))).sum()


def _of_table(table: MatrixLike) -> Frame:
    columns = to_value(table, "mod") if isinstance(table, np.ndarray) else as_table(table, "mod").matrix("mod")
    if not isinstance(columns, Columns) or (size := columns.values.shape[1]) < 2:
        raise DataError("vif() of a table needs at least two columns")
    values = columns.values
    if not np.isfinite(values.sum()):
        values = values[~np.isnan(values).any(axis=1)]
    if len(values) < 2 or not np.isfinite(values).all():
        raise DataError("vif() of a table needs finite numbers, and at least two rows with no missing value")
    triangle = reduce_rows(DenseRows(np.ones((len(values), 1)), has_intercept=True), values)
    names = columns.names or [f"V{number + 1}" for number in range(size)]
    return Frame({"Variables": list(names), "VIF": inflation_factors(triangle)})


def inflation_factors(triangle: Floats) -> Floats:
    """For each column of a triangle after the first, which is the constant's. A determined column gets Inf."""
    size, totals = len(triangle), np.square(triangle[1:, 1:]).sum(axis=0)
    if solve_reduced(np.column_stack((triangle, np.zeros(size))), size).rank == size:
        return totals * np.square(invert_triangle(triangle)[1:]).sum(axis=1)
    unexplained = np.array([_unexplained(triangle, column) for column in range(1, size)])
    return np.where(unexplained > 0, totals / unexplained, np.inf)


def _unexplained(triangle: Floats, column: int) -> float:
    """What the other columns leave of this one's sum of squares: exactly zero if they determine it."""
    others = np.delete(np.arange(len(triangle)), column)
    rss = float(solve_columns(np.column_stack((triangle, triangle[:, column])), others).rss)
    return rss if rss > 1e-14 * np.square(triangle[:, column]).sum() else 0.0
