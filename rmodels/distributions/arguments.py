"""The help and the types that the d, p, q and r functions share, since their arguments mean the same throughout."""

import inspect
from collections.abc import Callable
from typing import ParamSpec, Protocol, TypeAlias, TypeVar, cast, overload

import numpy as np
import pandas as pd

from rmodels.core.boundary import public
from rmodels.printing.containers import Array

P = ParamSpec("P")
T = TypeVar("T")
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
    meanings = "".join(f"    {name}: {_MEANINGS[name]}\n" for name in inspect.signature(function).parameters)
    function.__doc__ = f"{summary}\n\nArgs:\n{meanings}\n{example}"
    return public(function)


def elementwise(function: Callable[P, Values]) -> Elementwise[P]:
    """Like `explained`, and a type checker learns which calls give a float."""
    return cast(Elementwise[P], explained(function))
