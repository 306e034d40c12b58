"""The arguments of distributions, which mean the same throughout: their types, their help, and their recycling."""

import inspect
from collections.abc import Callable
from numbers import Real
from typing import ParamSpec, Protocol, TypeAlias, TypeVar, cast, overload

import numpy as np
import pandas as pd

from rmodels.core.boundary import public
from rmodels.core.limits import check_size, longest_vector
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError
from rmodels.numerics import Floats
from rmodels.printing.containers import Array
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers

P = ParamSpec("P")
T = TypeVar("T")
Reals: TypeAlias = VectorLike
"""A number, or a vector or matrix of them."""
Several: TypeAlias = Array | pd.Series | pd.DataFrame
Values: TypeAlias = float | Several

_MEANINGS = {
    "x": "The values at which to give the density or probability.",
    "q": "The values at which the tail begins.",
    "p": "The probabilities whose quantiles are wanted.",
    "n": "The number of draws. A longer vector stands for its length.",
    "log": "Whether to give the logarithm of the result.",
    "lower_tail": "Whether probabilities are P(X <= x). Otherwise they are P(X > x).",
    "log_p": "Whether probabilities are on the log scale.",
    "mean": "The mean.",
    "sd": "The standard deviation.",
    "df": "The degrees of freedom.",
    "df1": "The degrees of freedom of the numerator.",
    "df2": "The degrees of freedom of the denominator.",
    "nmeans": "The number of means in the range.",
    "nranges": "The number of ranges, of which the largest is taken.",
    "ncp": "The noncentrality parameter. The default is the central distribution.",
    "size": "The number of trials.",
    "prob": "The probability of success in each trial.",
    "lambda_": "The mean count, which is R's `lambda`.",
    "rate": "The rate, which is one over the scale. The default is 1.",
    "scale": "The scale. The default is 1.",
    "min": "The lower limit.",
    "max": "The upper limit.",
    "shape": "The shape parameter.",
    "shape1": "The first shape parameter, which pulls the mass towards 1.",
    "shape2": "The second shape parameter, which pulls the mass towards 0.",
    "location": "The centre of the distribution.",
    "meanlog": "The mean of the logarithm.",
    "sdlog": "The standard deviation of the logarithm.",
    "mu": "The mean count, which may be given in place of `prob`.",
    "m": "The number of white balls in the urn.",
    "k": "The number of balls that are taken from it.",
    "nn": "The number of draws. A longer vector stands for its length.",
}
_OWN_MEANINGS = {
    "hyper": {"n": "The number of black balls in the urn."},
    "nbinom": {"size": "The number of successes to wait for, which need not be whole."},
}


class Elementwise(Protocol[P]):
    """Single numbers give a float. Vectors recycle, and give a vector."""

    @overload
    def __call__(self, *args: float | np.number, **named: float | np.number) -> float: ...
    @overload
    def __call__(self, *args: P.args, **named: P.kwargs) -> Several: ...


def explained(function: Callable[P, T]) -> Callable[P, T]:
    """Like `public`, and the docstring gets the meaning of each argument."""
    summary, _, example = (inspect.getdoc(function) or "").partition("\n\n")
    known = _MEANINGS | _OWN_MEANINGS.get(function.__name__[1:], {})
    meanings = "".join(f"    {name}: {known[name]}\n" for name in inspect.signature(function).parameters)
    function.__doc__ = f"{summary}\n\nArgs:\n{meanings}\n{example}"
    return public(function)


def elementwise(function: Callable[P, Values]) -> Elementwise[P]:
    """Like `explained`, and a type checker learns which calls give a float."""
    return cast(Elementwise[P], explained(function))


def as_numbers(x: object, name: str) -> Floats:
    """A vector or matrix of doubles."""
    return numbers(to_value(x, name), f"'{name}'")


def recycled(values: Floats, count: int) -> Floats:
    """A flat vector of this length, or of length 1, which numpy recycles itself."""
    values = values.ravel("F")
    return values if len(values) in (1, count) else np.resize(values, count)


def as_count(n: object, name: str) -> int:
    if not (isinstance(n, (int, Real)) and float(n) >= 0):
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


def prob_or_mu(prob: Reals | None, mu: Reals | None) -> dict[str, object]:
    """Whichever of a negative binomial distribution's two parameters was given."""
    if (prob is None) == (mu is None):
        raise ArgumentError("give 'prob' or 'mu'" if mu is None else "'prob' and 'mu' both specified")
    return {"prob": prob} if mu is None else {"mu": mu}


def failure_odds(prob: Floats) -> Floats:
    return np.where(prob > 0, (1 - prob) / prob, -1)  # negative odds are impossible
