"""The functions that work on a model's variables as they are held, under R's names with underscores for dots.

A formula looks here first, and then among the base functions, which importing their modules registers.
Arguments arrive as values. A parameter annotated `bool`, `int`, `float` or `str` gets that Python scalar.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import special

from rmodels.core.verbs import call_verb
from rmodels.errors import DataError
from rmodels.numerics import Floats
from rmodels.values import attributes, comparing, factors, formatting, mathematics, sequences, sets, statistics  # noqa: F401
from rmodels.values.conversion import as_value, from_value
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Columns, Value, numbers, to_factor
from rmodels.values.operators import binary, scalar


def _of_numbers(compute: Callable[[Floats], Floats]) -> Callable[[Value], Value]:
    return lambda x: as_value(mathematics.applied(compute.__name__, compute, from_value(x)))


def _variance(x: Value, *, na_rm: bool = False) -> Floats:
    if isinstance(x, Columns) and x.values.shape[1] > 1:
        raise DataError("var() in a formula takes one vector, not a matrix")
    return np.array([statistics.variance(numbers(x, "var()").ravel(), na_rm)])


FUNCTIONS: dict[str, Callable[..., object]] = {
    "plogis": _of_numbers(special.expit),
    "qlogis": _of_numbers(special.logit),
    "I": lambda x: x.replace(replay=None) if isinstance(x, Columns) else x,
    "offset": lambda x: x,
    "var": _variance,
    "factor": factors.factor,
    "as_factor": to_factor,
    "ordered": factors.ordered,
    "as_ordered": factors.ordered,
    "droplevels": lambda x: to_factor(x).without_unused_levels(),
    "relevel": factors.relevel,
    "addNA": factors.add_na,
    "interaction": factors.interaction,
    "cut": factors.cut,
}

FALLBACKS: dict[str, Callable[..., Value]] = {}
"""formulaic's functions that R lacks. A function of the caller's with the same name comes first."""

_VERB_METHODS = {
    "coef": "get_coef", "fitted": "get_fitted", "fitted_values": "get_fitted", "predict": "predict",
    "resid": "get_residuals", "residuals": "get_residuals",
}  # fmt: skip
VERBS = {name: partial(call_verb, method) for name, method in _VERB_METHODS.items()}
"""These take a fitted model, and are called as the caller's own functions are."""

NUMPY_ONLY: dict[str, Callable[..., Value]] = {
    "square": _of_numbers(np.square),
    "cbrt": _of_numbers(np.cbrt),
    "power": lambda x, y: binary("^", x, y),
    "var": lambda x, ddof=0: np.atleast_1d(numbers(x, "np.var()").var(ddof=scalar(to_value(ddof, "ddof"), "'ddof'"))),
    "std": lambda x, ddof=0: np.sqrt(numbers(NUMPY_ONLY["var"](x, ddof))),
    "unique": lambda x: np.unique(numbers(x, "np.unique()")),
}
"""numpy's functions that R lacks, or gives another meaning. Its variance divides by n."""

NUMPY_SPELLINGS = {
    "absolute": "abs", "ceil": "ceiling", "arcsin": "asin", "arccos": "acos", "arctan": "atan",
    "arcsinh": "asinh", "maximum": "pmax", "minimum": "pmin", "where": "ifelse", "isnan": "is_na",
}  # fmt: skip
