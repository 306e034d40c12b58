"""The points that smoothers take, and the forms in which they give values back."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any, cast

import numpy as np
import pandas as pd

from rmodels.core.pairing import check_pairing
from rmodels.errors import DataError
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Vector
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers, on_clock, on_one_clock
from rmodels.values.times import Clock


def clock_of(given: Any) -> Clock | None:
    """The unit of a column of dates or times."""
    return None if isinstance(given, Mapping) or np.ndim(given) > 1 else on_one_clock(to_value(given, "x"))[0]


def as_vector(given: object, argument: str, clock: Clock | None = None) -> Floats:
    """The numbers in any column, which may share memory with it. Times are counted on `clock`, if given."""
    value = to_value(given, argument)
    values = numbers(value if clock is None else on_clock(value, clock), f"'{argument}'")
    if values.size != len(values):
        raise DataError(f"'{argument}' must be one column, not {values.shape[1]}")
    return values.ravel()


def check_finite(values: Floats, argument: str) -> Floats:
    if not (finite := np.isfinite(values)).all():
        at = int(np.argmin(finite))
        raise DataError(
            f"missing or infinite values in inputs are not allowed: value {at + 1} of '{argument}' is {values[at]}"
        )
    return values


def as_points(x: object, y: object) -> tuple[Floats, Floats]:
    """Finite coordinates (R's `xy.coords`). Alone, `x` holds both, or is a series to set against 1, 2, 3, ..."""
    if y is None:
        if isinstance(x, Mapping):
            if not ("x" in x and "y" in x):
                raise DataError("'x' is a list, but does not have components 'x' and 'y'")
            x, y = x["x"], x["y"]
        else:
            values = numbers(to_value(x, "x"), "'x'")
            x, y = (np.arange(1.0, len(values) + 1), values) if values.size == len(values) else values.T[:2]
    check_pairing({"x": x, "y": y})
    xs, ys = as_vector(x, "x"), as_vector(y, "y")
    if len(xs) != len(ys):
        raise DataError(f"'x' and 'y' lengths differ: {len(xs)} and {len(ys)}")
    if not len(xs):
        raise DataError("invalid input: 'x' has no values")
    return check_finite(xs, "x"), check_finite(ys, "y")


def in_order(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    order = np.argsort(x, kind="stable")
    return x[order], y[order]


def copy_of(path: str) -> Array:
    """A field that gives users a copy of the array at this path, so that they cannot change the result."""
    return cast(Array, property(lambda result: attrgetter(path)(result).copy().view(Array)))


def unnamed(values: Floats, index: pd.Index) -> Vector:
    """A copy of the values on the data's index, which prints without names, as smoothers' values do in R."""
    return Vector(values, index=index, name="", copy=True)
