"""The few matrix helpers that scripts apply to coefficients, which keep their names."""

import numpy as np
import pandas as pd

from rmodels.core.boundary import public, records_call
from rmodels.core.types import MatrixLike
from rmodels.errors import ArgumentError
from rmodels.language.call import Call
from rmodels.language.nodes import Name
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.render import is_numbering
from rmodels.values import matrices
from rmodels.values.binding import bound_columns
from rmodels.values.coercion import numbers_of
from rmodels.values.conversion import as_vector, from_value, to_pandas
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers
from rmodels.values.rvector import RVector


@records_call
def cbind(call: Call, /, *columns: MatrixLike, **named: MatrixLike) -> Matrix:
    """Numeric vectors and matrices side by side, matched by position (R's `cbind`).

    Args:
        *columns: The vectors and matrices. A plain variable's name becomes its column's.
        **named: More of them, whose keywords name their columns.

    >>> fit = lm("dist ~ speed", data=data("cars"))
    >>> cbind(Estimate=coef(fit), limits=confint(fit))
                  Estimate      2.5 %    97.5 %
    (Intercept) -17.579095 -31.167850 -3.990340
    speed         3.932409   3.096964  4.767853
    """
    given = [*columns, *named.values()]
    if not given:
        raise ArgumentError("cbind() needs at least one vector or matrix")
    written = list(call.arguments.values())[: len(columns)]
    names = [*(node.name if isinstance(node, Name) and node.name[0] != "<" else "" for node in written), *named]
    bound = as_vector(bound_columns([(name, from_value(to_value(x, name))) for name, x in zip(names, given)]))
    numbers_of(bound, "cbind()")
    labelled = [x for x in given if isinstance(x, pd.Series | pd.DataFrame) and len(x) == bound.nrow]
    matrix = Matrix(bound.grid, index=labelled[0].index if labelled else None, columns=matrices.axis_names(bound, 1))
    return matrix if any(isinstance(x, NamedVector | Matrix) for x in labelled) else matrix.without_row_names()


@public
def diag(x: MatrixLike) -> NamedVector | Array:
    """A matrix's diagonal, a vector as a diagonal matrix, or for a number the identity (R's `diag`).

    Args:
        x: A matrix, a vector, or the size of the identity matrix.

    >>> np.sqrt(diag(vcov(lm("dist ~ speed", data=data("cars")))))
    (Intercept)       speed
      6.7584402   0.4155128
    """
    value = to_value(x, "x")
    numbers(value, "diag()")
    given = from_value(value)
    if np.asarray(x).ndim == 1:  # unlike in R, a vector of one is not a size
        return _as_array(matrices.diag(given, nrow=len(given)))
    found = _as_array(matrices.diag(given))
    if isinstance(x, pd.DataFrame) and x.index.equals(x.columns) and not is_numbering(x.index):
        return NamedVector(found, index=x.index)
    return found


def _as_array(x: RVector) -> Array:
    return np.array(x).view(Array)


@public
def drop(x: MatrixLike) -> Matrix | NamedVector | Array:
    """An array or a matrix without its dimensions of length one (R's `drop`).

    Args:
        x: The array, such as the coefficients or predictions of a `pcr`.

    >>> drop(coef(pcr("mpg ~ wt + hp", data=data("mtcars"))))
             wt          hp
    -3.87783074 -0.03177295
    """
    dropped = matrices.drop(as_vector(x))
    return _as_array(dropped) if dropped.names is None and dropped.dimnames is None else to_pandas(dropped)
