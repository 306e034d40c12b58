"""Part of a value: its first or last rows, its complete rows, or fewer of its digits."""

import sys
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public
from rmodels.errors import ArgumentError, DataError
from rmodels.printing.containers import Array, Frame, Matrix, Vector
from rmodels.printing.numbers import round_significant
from rmodels.printing.render import numbering_of
from rmodels.printing.result import Printed
from rmodels.values import mathematics, vectors
from rmodels.values.inputs import PANDAS_COPIES_ON_WRITE, as_table, is_foreign, snapshot, to_value
from rmodels.values.kinds import numbers


def _count(n: Any) -> int:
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
        return part if isinstance(x, Printed) else (Frame if x.ndim == 2 else Vector)(part).numbered_by(numbering_of(x))
    if isinstance(x, list | tuple | range | pd.Categorical | pd.Index):
        return x[rows]
    if isinstance(x, np.ndarray) and x.ndim:
        return x[rows].copy().view(Array)
    raise ArgumentError(f"head() and tail() take a vector, matrix or table, not {type(x).__name__}")


@public
def head(x: Any, n: int = 6) -> Any:
    """The first `n` elements or rows, or all but the last `-n` (R's `head`).

    >>> head(data("cars"), 2)
      speed dist
    1     4    2
    2     4   10
    """
    return _part(x, slice(_count(n)))


@public
def tail(x: Any, n: int = 6) -> Any:
    """The last `n` elements or rows, or all but the first `-n` (R's `tail`).

    >>> tail(data("cars"), 1)
       speed dist
    50    25   85
    """
    return _part(x, slice(-count, None) if (count := _count(n)) else slice(0))


@public
def complete_cases(x: Any) -> Array:
    """Whether each row has no missing value (R's `complete.cases`).

    >>> complete_cases([1, None])
    [1]  TRUE FALSE
    """
    is_table = isinstance(x, pd.DataFrame | dict) or hasattr(x, "columns")
    return (vectors.complete_cases(as_table(x) if is_table else to_value(x, "x")).values == 1).view(Array)


@public
def na_omit(x: Any) -> Any:
    """The complete rows (R's `na.omit`). As `na_action`, it drops the others from a fit.

    >>> len(na_omit(data("airquality")))
    111
    """
    x = snapshot(x)
    x = pd.DataFrame(x) if isinstance(x, dict) else x if getattr(x, "ndim", 0) else np.atleast_1d(x)
    return x[np.asarray(complete_cases(x))]


@public
def na_exclude(x: Any) -> Any:
    """The complete rows (R's `na.exclude`). As `na_action`, it also pads residuals and fitted values with NA.

    >>> len(resid(lm("Ozone ~ Wind", data=data("airquality"), na_action=na_exclude)))
    153
    """
    return na_omit(x)


@public
def na_pass(x: Any) -> Any:
    """`x` as it is (R's `na.pass`). As `na_action` in `predict`, it keeps the incomplete rows, which get NA.

    >>> len(na_pass(data("airquality")))
    153
    """
    return x


@public
def na_fail(x: Any) -> Any:
    """`x` itself, or an error if a value is missing (R's `na.fail`).

    >>> len(na_fail(data("cars")))
    50
    """
    if not complete_cases(x).all():
        raise DataError("missing values in object")
    return x


@public
def signif(x: Any, digits: int = 6) -> Any:
    """Round to significant digits (R's `signif`).

    >>> signif(123456.0, 2)
    120000.0
    """
    digits = int(check_number(digits, "digits"))
    if isinstance(x, pd.DataFrame | pd.Series):
        return x.map(lambda value: round_significant(value, digits) if isinstance(value, int | float) else value)
    rounded = numbers(mathematics.signif(to_value(x, "x"), digits))
    return rounded.view(Array) if np.ndim(x) else rounded.item()
