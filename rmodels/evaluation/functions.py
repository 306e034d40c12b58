"""The fixed table of functions that a formula may call, under R's names with underscores for dots.

Arguments arrive as values. A parameter annotated `bool`, `int`, `float` or `str` gets that Python scalar.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import special

from rmodels.core.verbs import call_verb
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import quantiles
from rmodels.numerics.sums import accurate_mean, accurate_sum
from rmodels.values import comparing, dates, factors, formatting, mathematics, sequences, sets, statistics, vectors  # noqa: F401  # they register their functions
from rmodels.values.inputs import Table, to_value
from rmodels.values.kinds import Columns, Factor, Logical, Value, length, missing_rows, numbers, take, to_factor
from rmodels.values.mathematics import elementwise, reduction, statistic
from rmodels.values.operators import binary, scalar, sequence


def _average_by_group(x: Value, by: Value) -> Floats:
    groups = to_factor(by)
    return groups.per_level(factors.group_means(x, groups).tolist())


_MATHEMATICAL: dict[str, Callable[[Floats], Floats]] = {
    "exp": np.exp, "expm1": np.expm1, "log10": np.log10, "log2": np.log2, "log1p": np.log1p, "sqrt": np.sqrt,
    "abs": np.abs, "sign": np.sign, "floor": np.floor, "ceiling": np.ceil, "trunc": np.trunc, "sin": np.sin,
    "cos": np.cos, "tan": np.tan, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "sinh": np.sinh,
    "cosh": np.cosh, "tanh": np.tanh, "asinh": np.arcsinh, "acosh": np.arccosh, "atanh": np.arctanh,
    "gamma": special.gamma, "lgamma": special.gammaln, "plogis": special.expit, "qlogis": special.logit,
    "cumsum": np.cumsum, "cumprod": np.cumprod, "cummax": np.maximum.accumulate,
    "cummin": np.minimum.accumulate, "factorial": lambda values: special.gamma(values + 1),
}  # fmt: skip

FUNCTIONS: dict[str, Callable[..., object]] = {
    **{name: elementwise(name, compute) for name, compute in _MATHEMATICAL.items()},
    "I": lambda x: x.replace(replay=None) if isinstance(x, Columns) else x,
    "offset": lambda x: x,
    "log": mathematics.log,
    "logb": mathematics.log,
    "round": mathematics.rounded,
    "signif": mathematics.signif,
    "mean": statistic("mean", accurate_mean),
    "median": statistic("median", np.median),
    "sd": statistic("sd", lambda values: values.std(ddof=1), 2),
    "var": statistic("var", lambda values: values.var(ddof=1), 2),
    "mad": statistic("mad", mathematics.median_deviation),
    "which_max": statistic("which.max", lambda values: np.nanargmax(values) + 1.0),
    "which_min": statistic("which.min", lambda values: np.nanargmin(values) + 1.0),
    "sum": reduction("sum", accurate_sum, 0),
    "prod": reduction("prod", np.prod, 0),
    "min": reduction("min", np.min),
    "max": reduction("max", np.max),
    "range": reduction("range", lambda values: [values.min(), values.max()]),
    "IQR": statistic("IQR", lambda values: np.diff(quantiles(values, (0.25, 0.75))) + 0 * values.sum()),
    "quantile": mathematics.quantile,
    "pmax": mathematics.parallel("pmax", np.maximum, np.fmax),
    "pmin": mathematics.parallel("pmin", np.minimum, np.fmin),
    "rank": lambda x: pd.Series(numbers(x, "rank()")).rank(na_option="bottom").to_numpy(),
    "diff": vectors.diff,
    "rev": lambda x: take(x, slice(None, None, -1)),
    "sort": vectors.sort,
    "unique": lambda x: take(x, np.sort(np.unique(to_factor(x).codes, return_index=True)[1])),
    "order": vectors.order,
    "replace": vectors.replace,
    "gl": vectors.generate_levels,
    "rowSums": lambda x: vectors.as_matrix(x).values.sum(axis=1),
    "rowMeans": lambda x: vectors.as_matrix(x).values.mean(axis=1),
    "length": vectors.row_count,
    "nrow": vectors.row_count,
    "c": vectors.concatenate,
    "seq": vectors.seq,
    "seq_along": lambda x: sequence(1, 1, length(x)),
    "seq_len": lambda x: sequence(1, 1, scalar(x, "seq_len()")),
    "rep": vectors.rep,
    "which": lambda x: np.flatnonzero(numbers(x, "which()") == 1) + 1.0,
    "ifelse": vectors.ifelse,
    "is_na": lambda x: Logical.of(missing_rows(x)),
    "is_finite": lambda x: Logical.of(np.isfinite(numbers(x, "is.finite()"))),
    "as_numeric": vectors.as_numeric,
    "as_double": vectors.as_numeric,
    "as_integer": lambda x: np.trunc(vectors.as_numeric(x)),
    "as_logical": lambda x: Logical.of(numbers(x, "as.logical()").ravel() != 0, missing_rows(x)),
    "as_Date": dates.as_date,
    "as_POSIXct": dates.as_time,
    "difftime": dates.difftime,
    "format": dates.formatted,
    "months": lambda x: dates.formatted(x, "%B"),
    "weekdays": lambda x: dates.formatted(x, "%A"),
    "unclass": lambda x: x if isinstance(x, Factor) and x.is_text else vectors.as_numeric(x),
    "as_character": vectors.as_character,
    "as_matrix": vectors.as_matrix,
    "as_vector": lambda x: vectors.as_character(x) if isinstance(x, Factor) else vectors.concatenate(x),
    "unname": lambda x: vectors.as_matrix(x).replace(names=None) if isinstance(x, Columns | Table) else x,
    "rownames": vectors.row_names,
    "row_names": vectors.row_names,
    "complete_cases": vectors.complete_cases,
    "paste": vectors.paste,
    "paste0": lambda *x: vectors.paste(*x, sep=""),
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
    "square": elementwise("square", np.square),
    "cbrt": elementwise("cbrt", np.cbrt),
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
