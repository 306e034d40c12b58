"""Changes of scale that scripts apply by hand: the logit, Box and Cox's powers, and a link's functions."""

import numpy as np
import pandas as pd
from scipy import special

from rmodels.core.boundary import public
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import ArgumentError, DataError
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Frame, Matrix, NamedVector, Vector
from rmodels.printing.numbers import format_number, round_decimals
from rmodels.values.inputs import as_table, to_value
from rmodels.values.kinds import numbers

Transformed = Array | Vector | NamedVector | Matrix | Frame


def numbers_in(x: MatrixLike, name: str) -> Floats:
    """The numbers of a vector, a matrix or a table."""
    return numbers(as_table(x, name).matrix(name) if isinstance(x, pd.DataFrame) else to_value(x, name), f"'{name}'")


def labelled_like(x: MatrixLike, values: Floats) -> Transformed:
    """New values under the labels of `x`."""
    if isinstance(x, pd.Series):
        if isinstance(x, NamedVector):
            return NamedVector(values, index=x.index).numbered_by(x._numbered_by)
        return Vector(values, index=x.index)
    if isinstance(x, pd.DataFrame):
        return (Matrix if isinstance(x, Matrix) else Frame)(values, index=x.index, columns=x.columns)
    return values.view(Array)


@public
def logit(x: MatrixLike) -> Transformed:
    """The log odds of chances, with NA for those that are not strictly between 0 and 1 (faraway's `logit`).

    Args:
        x: The chances.

    >>> logit([0.1, 0.5])
    [1] -2.197225  0.000000
    """
    chances = numbers_in(x, "x")
    return labelled_like(x, np.where((chances > 0) & (chances < 1), special.logit(chances), np.nan))


@public
def ilogit(x: MatrixLike) -> Transformed:
    """The chances that have these log odds (faraway's `ilogit`).

    Args:
        x: The log odds.

    >>> ilogit([-2, 0])
    [1] 0.1192029 0.5000000
    """
    return labelled_like(x, special.expit(numbers_in(x, "x")))


@public
def bcPower(U: MatrixLike, lambda_: VectorLike, jacobian_adjusted: bool = False) -> Transformed:
    """Box and Cox's transformation (U^lambda - 1) / lambda, which is the log for zero (car's `bcPower`).

    Args:
        U: Positive numbers: a vector, or a table.
        lambda_: The power, or one for each column.
        jacobian_adjusted: Whether to divide by the geometric mean to the power lambda - 1.

    >>> bcPower([1, 2.5, 10], 0.5)
    [1] 0.000000 1.162278 4.324555
    """
    values, powers = numbers_in(U, "U"), numbers_in(lambda_, "lambda_")
    if (values <= 0).any():
        raise DataError("First argument must be strictly positive.")
    if len(powers) != (count := 1 if values.ndim == 1 else values.shape[1]):
        raise ArgumentError(f"'lambda_' must have one power for each column, which makes {count}")
    changed = special.boxcox(values, np.where(np.abs(powers) <= 1e-6, 0, powers))
    if jacobian_adjusted:
        changed *= np.exp(np.nanmean(np.log(values), axis=0) * (1 - powers))
    if values.ndim == 1:
        return labelled_like(U, changed)
    names = U.columns if isinstance(U, pd.DataFrame) else [f"Z{at + 1}" for at in range(count)]
    columns = [f"{name}^{format_number(round_decimals(power, 2))}" for name, power in zip(names, powers)]
    if isinstance(U, pd.DataFrame):
        return (Matrix if isinstance(U, Matrix) else Frame)(changed, index=U.index, columns=columns)
    return Matrix(changed, columns=columns).without_row_names()
