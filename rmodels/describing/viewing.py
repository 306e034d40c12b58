"""Part of a value: its first or last rows, its complete rows, or fewer of its digits."""

import sys
from collections.abc import Sequence
from typing import Any, TypeVar, overload

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public
from rmodels.core.pairing import PANDAS_COPIES_ON_WRITE
from rmodels.core.types import MatrixLike
from rmodels.errors import ArgumentError, DataError
from rmodels.printing.containers import Array, Frame, Matrix, Vector
from rmodels.printing.numbers import round_significant
from rmodels.printing.render import numbering_of
from rmodels.printing.result import Printed
from rmodels.values import frames, mathematics
from rmodels.values.conversion import as_vector
from rmodels.values.inputs import as_table, is_foreign, snapshot, to_value
from rmodels.values.kinds import numbers

Rows = TypeVar("Rows", bound=pd.DataFrame | pd.Series | pd.Categorical | pd.Index | np.ndarray)
T = TypeVar("T")


def _count(n: float) -> int:
    return sys.maxsize if isinstance(n, float) and n == np.inf else int(check_number(n, "n"))


def _part(x: Any, rows: slice) -> Any:
    if is_foreign(x):
        x = snapshot(x)
    if isinstance(x, dict):
        x = Frame(x)
    if isinstance(x, np.ndarray) and x.ndim == 2 and rows.start:  # so that the rows keep their numbers
        x = Matrix(x).without_row_names()
    if isinstance(x, pd.DataFrame | pd.Series):
        part = x.iloc[rows] if PANDAS_COPIES_ON_WRITE else x.iloc[rows].copy()
        if not isinstance(x, Printed):
            part = (Frame if x.ndim == 2 else Vector)(part).numbered_by(numbering_of(x))
        return part.paired_by_position()
    if isinstance(x, list | tuple | range | pd.Categorical | pd.Index):
        return x[rows]
    if isinstance(x, np.ndarray) and x.ndim:
        return x[rows].copy().view(Array)
    raise ArgumentError(f"head() and tail() take a vector, matrix or table, not {type(x).__name__}")


@overload
def head(x: Rows, n: float = 6) -> Rows: ...
@overload
def head(x: MatrixLike, n: float = 6) -> Frame | Array | Sequence[object]: ...
@public
def head(x: MatrixLike, n: float = 6) -> MatrixLike:
    """The first elements or rows (R's `head`).

    Args:
        x: A vector, matrix or table.
        n: How many to keep. A negative number says how many to drop from the end.

    >>> head(data("cars"), 2)
      speed dist
    1     4    2
    2     4   10
    """
    return _part(x, slice(_count(n)))


@overload
def tail(x: Rows, n: float = 6) -> Rows: ...
@overload
def tail(x: MatrixLike, n: float = 6) -> Frame | Array | Sequence[object]: ...
@public
def tail(x: MatrixLike, n: float = 6) -> MatrixLike:
    """The last elements or rows (R's `tail`).

    Args:
        x: A vector, matrix or table.
        n: How many to keep. A negative number says how many to drop from the start.

    >>> tail(data("cars"), 1)
       speed dist
    50    25   85
    """
    return _part(x, slice(-count, None) if (count := _count(n)) else slice(0))


@public
def complete_cases(x: object) -> Array:
    """Whether each row has no missing value (R's `complete.cases`).

    Args:
        x: A vector, matrix or table.

    >>> complete_cases([1, None])
    [1]  TRUE FALSE
    """
    is_table = isinstance(x, pd.DataFrame | dict) or hasattr(x, "columns")
    return (~frames.incomplete([as_vector(as_table(x) if is_table else to_value(x, "x"))])).view(Array)


@overload
def na_omit(x: Rows) -> Rows: ...
@overload
def na_omit(x: MatrixLike) -> pd.DataFrame | np.ndarray: ...
@public
def na_omit(x: MatrixLike) -> MatrixLike:
    """The complete rows (R's `na.omit`). As `na_action`, it drops the others from a fit.

    Args:
        x: A vector, matrix or table.

    >>> len(na_omit(data("airquality")))
    111
    """
    rows = snapshot(x)
    if isinstance(rows, dict):
        rows = pd.DataFrame(rows)
    elif not getattr(rows, "ndim", 0):
        rows = np.atleast_1d(rows)
    return rows[np.asarray(complete_cases(rows))]


@overload
def na_exclude(x: Rows) -> Rows: ...
@overload
def na_exclude(x: MatrixLike) -> pd.DataFrame | np.ndarray: ...
@public
def na_exclude(x: MatrixLike) -> MatrixLike:
    """The complete rows (R's `na.exclude`). As `na_action`, it also pads residuals and fitted values with NA.

    Args:
        x: A vector, matrix or table.

    >>> len(resid(lm("Ozone ~ Wind", data=data("airquality"), na_action=na_exclude)))
    153
    """
    return na_omit(x)


@public
def na_pass(x: T) -> T:
    """`x` as it is (R's `na.pass`). As `na_action` in `predict`, it keeps the incomplete rows, which get NA.

    Args:
        x: A vector, matrix or table.

    >>> len(na_pass(data("airquality")))
    153
    """
    return x


@public
def na_fail(x: T) -> T:
    """`x` itself, or an error if a value is missing (R's `na.fail`).

    Args:
        x: A vector, matrix or table.

    >>> len(na_fail(data("cars")))
    50
    """
    if not complete_cases(x).all():
        raise DataError("missing values in object")
    return x


@overload
def signif(x: float, digits: int = 6) -> float: ...
@overload
def signif(x: Rows, digits: int = 6) -> Rows: ...
@overload
def signif(x: Sequence[float | None], digits: int = 6) -> Array: ...
@public
def signif(x: Any, digits: int = 6) -> float | MatrixLike:
    """Round to significant digits (R's `signif`).

    Args:
        x: A number, vector, matrix or table.
        digits: The number of significant digits to keep.

    >>> signif(123456.0, 2)
    120000.0
    """
    digits = int(check_number(digits, "digits"))
    if isinstance(x, pd.DataFrame | pd.Series):
        return x.map(lambda value: round_significant(value, digits) if isinstance(value, int | float) else value)
    rounded = mathematics.significant(numbers(to_value(x, "x"), "signif()"), digits)
    return rounded.view(Array) if np.ndim(x) else rounded.item()
