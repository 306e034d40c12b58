"""The fixed table of functions that a formula may call, under R's names with underscores for dots.

Arguments arrive as values. A parameter annotated `bool`, `int`, `float` or `str` gets that Python scalar.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import special

from rmodels.core.verbs import call_verb
from rmodels.errors import DataError
from rmodels.numerics import Floats
from rmodels.values import comparing, dates, factors, formatting, mathematics, sequences, sets, statistics, vectors  # noqa: F401  # they register their functions
from rmodels.values.conversion import as_value, from_value
from rmodels.values.inputs import Table, to_value
from rmodels.values.kinds import Columns, Factor, Logical, Value, missing_rows, numbers, to_factor
from rmodels.values.operators import binary, scalar


def _of_numbers(compute: Callable[[Floats], Floats]) -> Callable[[Value], Value]:
    return lambda x: as_value(mathematics.applied(compute.__name__, compute, from_value(x)))


def _variance(x: Value, *, na_rm: bool = False) -> Floats:
    if isinstance(x, Columns) and x.values.shape[1] > 1:
        raise DataError("var() in a formula takes one vector, not a matrix")
    return np.array([statistics.variance(numbers(x, "var()").ravel(), na_rm)])


def _average_by_group(x: Value, by: Value) -> Floats:
    groups = to_factor(by)
    return groups.per_level(factors.group_means(x, groups).tolist())


FUNCTIONS: dict[str, Callable[..., object]] = {
    "plogis": _of_numbers(special.expit),
    "qlogis": _of_numbers(special.logit),
    "I": lambda x: x.replace(replay=None) if isinstance(x, Columns) else x,
    "offset": lambda x: x,
    "var": _variance,
    "gl": factors.generate_levels,
    "rowSums": lambda x: vectors.as_matrix(x).values.sum(axis=1),
    "rowMeans": lambda x: vectors.as_matrix(x).values.mean(axis=1),
    "length": vectors.row_count,
    "nrow": vectors.row_count,
    "is_na": lambda x: Logical.of(missing_rows(x)),
    "is_finite": lambda x: Logical.of(np.isfinite(numbers(x, "is.finite()"))),
    "as_numeric": vectors.as_numeric,
    "as_double": vectors.as_numeric,
    "as_integer": lambda x: np.trunc(vectors.as_numeric(x)),
    "as_logical": lambda x: Logical.of(numbers(x, "as.logical()").ravel() != 0, missing_rows(x)),
    "unclass": lambda x: x if isinstance(x, Factor) and x.is_text else vectors.as_numeric(x),
    "as_character": vectors.as_character,
    "as_matrix": vectors.as_matrix,
    "as_vector": lambda x: vectors.as_character(x) if isinstance(x, Factor) else as_value(from_value(x).bare()),
    "unname": lambda x: vectors.as_matrix(x).replace(names=None) if isinstance(x, Columns | Table) else x,
    "rownames": vectors.row_names,
    "row_names": vectors.row_names,
    "complete_cases": vectors.complete_cases,
    "factor": factors.factor,
    "as_factor": to_factor,
    "ordered": factors.ordered,
    "as_ordered": factors.ordered,
    "droplevels": lambda x: to_factor(x).without_unused_levels(),
    "relevel": factors.relevel,
    "addNA": factors.add_na,
    "interaction": factors.interaction,
    "reorder": factors.reorder,
    "ave": _average_by_group,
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
