"""Looking at part of a value, or at fewer of its digits."""

from typing import Any

import numpy as np
import pandas as pd

from rmodels.design.inputs import is_foreign, snapshot
from rmodels.errors import ArgumentError
from rmodels.printing.containers import Array, Frame, Matrix, Vector
from rmodels.printing.numbers import round_significant
from rmodels.printing.result import Printed
from rmodels.syntax.arguments import public

__all__ = ["head", "signif", "tail"]


def _part(x: Any, rows: slice) -> Any:
    if is_foreign(x):
        x = snapshot(x)
    if isinstance(x, dict):
        x = Frame(x)
    if isinstance(x, np.ndarray) and x.ndim == 2 and rows.start:  # so that the rows keep their numbers
        x = Matrix(x).without_row_names()
    if isinstance(x, pd.DataFrame | pd.Series):
        part = x.iloc[rows].copy()
        return part if isinstance(x, Printed) else Frame(part) if x.ndim == 2 else Vector(part)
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
    return _part(x, slice(int(n)))


@public
def tail(x: Any, n: int = 6) -> Any:
    """The last `n` elements or rows, or all but the first `-n` (R's `tail`).

    >>> tail(data("cars"), 1)
       speed dist
    50    25   85
    """
    return _part(x, slice(-int(n), None) if n else slice(0))


@public
def signif(x: Any, digits: int = 6) -> Any:
    """Round to significant digits (R's `signif`).

    >>> signif(123456.0, 2)
    120000.0
    """

    def rounded(value: Any) -> Any:
        return round_significant(value, int(digits)) if isinstance(value, int | float) else value

    if isinstance(x, pd.DataFrame | pd.Series):
        return x.map(rounded)
    values = np.asarray(x, dtype=float)
    result = np.array([rounded(value) for value in values.ravel().tolist()]).reshape(values.shape)
    return result.view(Array) if values.ndim else result.item()
