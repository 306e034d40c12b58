"""R's manners for the d, p and q functions: recycling, names, and NaN with a warning for impossible arguments."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rmodels.distributions.laws import Law, is_whole
from rmodels.distributions.parameters import Values, as_numbers, recycled
from rmodels.errors import warn
from rmodels.numerics import Floats
from rmodels.printing.containers import Array
from rmodels.printing.numbers import undefined

MakeLaw = Callable[..., Law]


def density(make: MakeLaw, x: object, log: bool, **parameters: object) -> Values:
    def compute(law: Law, points: Floats) -> Floats:
        if law.is_discrete:
            is_between = ~is_whole(points) & np.isfinite(points)
            if is_between.any():
                warn(f"non-integer x = {points[is_between][0]:f}")
            points = np.where(is_between, -1, np.rint(points))
        return law.log_density(points) if log else law.density(points)

    return _evaluated(compute, make, {"x": x} | parameters)


def probability(make: MakeLaw, q: object, lower_tail: bool, log_p: bool, **parameters: object) -> Values:
    def compute(law: Law, points: Floats) -> Floats:
        if log_p:
            return law.log_tail(points, bool(lower_tail))
        tails = law.tail(points, bool(lower_tail))
        if not tails.all():  # scipy gives up just above the smallest doubles
            tails = np.where(tails == 0, np.fmax(np.exp(law.log_tail(points, bool(lower_tail))), 0), tails)
        return tails

    return _evaluated(compute, make, {"q": q} | parameters)


def quantile(make: MakeLaw, p: object, lower_tail: bool, log_p: bool, **parameters: object) -> Values:
    def compute(law: Law, points: Floats) -> Floats:
        values = (law.quantile_of_log if log_p else law.quantile)(points, bool(lower_tail))
        return np.where(points > 0 if log_p else (points < 0) | (points > 1), np.nan, values)

    return _evaluated(compute, make, {"p": p} | parameters)


def _evaluated(compute: Callable[[Law, Floats], Floats], make: MakeLaw, arguments: dict[str, Any]) -> Values:
    """The result has the shape and the labels of the first argument that is as long as it."""
    arrays = [as_numbers(value, name) for name, value in arguments.items()]
    sizes = [array.size for array in arrays]
    if not all(sizes):
        return np.empty(0).view(Array)
    points, *parameters = flat = [recycled(array, max(sizes)) for array in arrays]
    law = make(*parameters)
    values = np.where(law.is_valid(), compute(law, points), np.nan) + 0.0
    if any(np.isnan(array).any() for array in (values, *flat)):
        # A missing argument gives a missing value. Any other gap is R's NaN, with a warning.
        if (np.isnan(values) & ~np.isnan(np.broadcast_arrays(*flat)).any(axis=0)).any():
            warn("NaNs produced")
            values = undefined(values)
        for array in flat:
            values = np.where(np.isnan(array), array, values)
    longest = sizes.index(max(sizes))
    given = list(arguments.values())[longest]
    values = values.reshape(arrays[longest].shape, order="F")
    if isinstance(given, pd.Series | pd.DataFrame):
        return type(given)(values, *given.axes).__finalize__(given)
    is_single = values.size == 1 and not any(map(np.ndim, arguments.values()))
    return values.item() if is_single else values.view(Array)
