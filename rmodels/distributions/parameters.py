"""The arguments of distributions, as arrays that recycle in R's way."""

from numbers import Real

import numpy as np

from rmodels.core.limits import check_size, longest_vector
from rmodels.errors import ArgumentError
from rmodels.numerics import Floats
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers


def as_numbers(x: object, name: str) -> Floats:
    """A vector or matrix of doubles."""
    return numbers(to_value(x, name), f"'{name}'")


def recycled(values: Floats, count: int) -> Floats:
    """A flat vector of this length, or of length 1, which numpy recycles itself."""
    values = values.ravel("F")
    return values if len(values) in (1, count) else np.resize(values, count)


def as_count(n: object, name: str) -> int:
    if not (isinstance(n, Real) and float(n) >= 0):
        raise ArgumentError(f"invalid arguments: '{name}' must be a number from 0 up, not {n!r}")
    check_size("the number of draws", float(n), longest_vector.get())
    return int(float(n))


def gamma_scale(rate: object, scale: object) -> object:
    """The scale of a gamma distribution, which may be given as its rate."""
    if rate is None:
        return 1 if scale is None else scale
    if scale is not None:
        raise ArgumentError("specify 'rate' or 'scale' but not both")
    return 1 / (np.float64(rate) if isinstance(rate, float | int) else as_numbers(rate, "rate"))
