"""The fixed table of functions that a formula may call, under R's names with underscores for dots.

Arguments arrive as values. A parameter annotated `bool`, `int`, `float` or `str` gets that Python scalar.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rmodels import generics
from rmodels.design import bases, factors
from rmodels.design.contrasts import with_contrast
from rmodels.design.inputs import Table
from rmodels.design.limits import MAX_CELLS, MAX_MADE_LENGTH, check_size
from rmodels.design.operators import binary, recycled, scalar, sequence, shaped_like
from rmodels.design.values import (
    Columns,
    Factor,
    Logical,
    Value,
    length,
    missing_rows,
    numbers,
    take,
    text_as_number,
    to_factor,
)
from rmodels.errors import DataError, warn
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import QUARTILES, quantiles
from rmodels.printing.numbers import round_significant
from rmodels.printing.render import index_text


def _elementwise(name: str, compute: Callable[[Floats], Floats]) -> Callable[[Value], Value]:
    def apply(x: Value) -> Value:
        values = numbers(x, f"mathematical function {name}()")
        result = compute(values)
        undefined = np.isnan(result)
        if undefined.any() and (undefined & ~np.isnan(values)).any():
            warn("NaNs produced")
        return shaped_like(result, x)

    return apply


def _reduction(name: str, compute: Callable[[Floats], Any], fewest: int = 1) -> Callable[..., Value]:
    def apply(*x: Value, na_rm: bool = False) -> Value:
        values = np.concatenate([numbers(each, f"{name}()").ravel() for each in x])
        if na_rm:
            values = values[~np.isnan(values)]
        return np.atleast_1d(compute(values) if len(values) >= fewest else np.nan)

    return apply


def _parallel(name: str, strict: np.ufunc, lenient: np.ufunc) -> Callable[..., Value]:
    def apply(*x: Value, na_rm: bool = False) -> Value:
        arrays = np.broadcast_arrays(*recycled(*(numbers(each, f"{name}()") for each in x)))
        return shaped_like((lenient if na_rm else strict).reduce(arrays), *x)

    return apply


def _mean(values: Floats) -> float:
    """In extended precision, as R's is: a comparison with the mean can hang on its last bit."""
    return float(values.mean(dtype=np.longdouble))


def _log(x: Value, base: float | None = None) -> Value:
    exact = {None: np.log, 2.0: np.log2, 10.0: np.log10}
    return _elementwise("log", exact.get(base) or (lambda values: np.log(values) / np.log(base or 0)))(x)


def _round(x: Value, digits: int = 0) -> Value:
    return shaped_like(np.round(numbers(x, "round()"), digits), x)


def _signif(x: Value, digits: int = 6) -> Value:
    return shaped_like(np.vectorize(round_significant, otypes=[float])(numbers(x, "signif()"), digits), x)


def _quantile(x: Value, probs: Value | None = None, na_rm: bool = False, names: bool = True) -> Value:
    values = numbers(x, "quantile()").ravel()
    present = values[~np.isnan(values)]
    if not len(present) or (len(present) < len(values) and not na_rm):
        raise DataError("missing values and NaN's not allowed if 'na.rm' is FALSE")
    wanted = np.array(QUARTILES) if probs is None else numbers(probs)
    if not ((wanted >= 0) & (wanted <= 1)).all():
        raise DataError("'probs' outside [0,1]")
    return np.array(quantiles(present, wanted))


def _text(x: Value) -> Factor:
    coded = to_factor(x)
    return Factor.of_text(coded.codes, coded.levels)


def _common_codes(values: tuple[Value, ...]) -> tuple[list[Any], list[str]]:
    coded = [to_factor(value) for value in values]
    levels = list(dict.fromkeys(level for each in coded for level in each.levels))
    return [each.with_levels(levels).codes for each in coded], levels


def _concatenate(*x: Value, **named: Value) -> Value:
    values = (*x, *named.values())
    if any(isinstance(value, Factor) for value in values):
        codes, levels = _common_codes(values)
        return Factor.of_text(np.concatenate(codes), levels)
    joined = np.concatenate([numbers(value, "c()").ravel("F") for value in values] or [np.empty(0)])
    return Logical(values=joined) if values and all(isinstance(value, Logical) for value in values) else joined


def _ifelse(test: Value, yes: Value, no: Value) -> Value:
    condition = numbers(test, "ifelse()").ravel()
    # R keeps the codes of a factor here, not its labels.
    yes, no = (_as_numeric(x) if isinstance(x, Factor) and not x.is_text else x for x in (yes, no))
    if isinstance(yes, Factor) or isinstance(no, Factor):
        codes, levels = _common_codes((yes, no))
        chosen = np.where(condition != 0, *(np.resize(each, len(condition)) for each in codes))
        return Factor.of_text(np.where(np.isnan(condition), -1, chosen), levels)
    branches = (np.resize(numbers(each, "ifelse()"), len(condition)) for each in (yes, no))
    values = np.where(np.isnan(condition), np.nan, np.where(condition != 0, *branches))
    return Logical(values=values) if isinstance(yes, Logical) and isinstance(no, Logical) else values


def _as_numeric(x: Value) -> Floats:
    if not isinstance(x, Factor):
        return numbers(x, "as.numeric()").ravel("F")
    values = x.per_level([text_as_number(level) for level in x.levels] if x.is_text else range(1, len(x.levels) + 1))
    if (np.isnan(values) & (x.codes >= 0)).any():
        warn("NAs introduced by coercion")
    return values


def _as_matrix(x: Value | Table) -> Columns:
    if isinstance(x, Table):
        return x.matrix("as.matrix()")
    return x if isinstance(x, Columns) else Columns(values=numbers(x, "as.matrix()")[:, None])


def bind_columns(named: list[tuple[str, Any]]) -> Columns:
    """R's `cbind`, given a name, which may be empty, with each argument."""
    parts = [_as_matrix(_as_numeric(x) if isinstance(x, Factor) and not x.is_text else x) for _, x in named]
    arrays = recycled(*(part.values for part in parts))
    rows = max(map(len, arrays))
    check_size("the number of cells in cbind()", rows * sum(array.shape[1] for array in arrays), MAX_CELLS)
    names = [
        column
        for (name, x), part in zip(named, parts)
        for column in part.names or (("",) * part.values.shape[1] if isinstance(x, Columns) else (name,))
    ]
    values = np.hstack([np.broadcast_to(array, (rows, array.shape[1])) for array in arrays])
    return Columns(values=values, names=tuple(names) if any(names) else None)


def _seq(from_: float = 1, to: float | None = None, by: float | None = None, length_out: int | None = None) -> Value:
    if length_out is not None:
        step = (to - from_) / max(1, length_out - 1) if to is not None else by or 1
        return sequence(from_, step, length_out)
    if to is None:
        from_, to = 1, from_
    step = by or (1 if to >= from_ else -1)
    if (to - from_) * step < 0:
        raise DataError("wrong sign in 'by' argument")
    return sequence(from_, step, np.floor((to - from_) / step + 1e-10) + 1)


def _rep(x: Value, times: Value | None = None, each: int = 1, length_out: int | None = None) -> Value:
    counts = np.ones(1) if times is None else numbers(times, "'times'")
    total = length(x) * each * (counts.item() if counts.size == 1 else 1)
    check_size("the length of rep()", max(total, counts.sum(), length_out or 0), MAX_MADE_LENGTH)
    rows = np.repeat(np.arange(length(x)), each)
    if length_out is not None:
        return take(x, np.resize(rows, length_out))
    return take(x, np.resize(rows, int(total)) if counts.size == 1 else np.repeat(rows, counts.astype(int)))


def _optional(value: Value | None, use: str) -> Floats | None:
    return None if value is None else numbers(value, use).ravel()


def _poly(*x: Value, degree: int = 1, raw: bool = False, simple: bool = False) -> Columns:
    if len(x) > 1 and length(x[-1]) == 1:
        x, degree = x[:-1], int(scalar(x[-1], "'degree'"))
    return bases.polynomial([numbers(each, "poly()") for each in x], degree, raw)


def _bs(
    x: Value,
    df: int | None = None,
    knots: Value | None = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Value | None = None,
) -> Columns:
    inner, boundary = _optional(knots, "'knots'"), _optional(Boundary_knots, "'Boundary.knots'")
    return bases.b_spline(numbers(x, "bs()").ravel(), df, inner, degree, intercept, boundary)


def _ns(
    x: Value,
    df: int | None = None,
    knots: Value | None = None,
    intercept: bool = False,
    Boundary_knots: Value | None = None,
) -> Columns:
    inner, boundary = _optional(knots, "'knots'"), _optional(Boundary_knots, "'Boundary.knots'")
    return bases.natural_spline(numbers(x, "ns()").ravel(), df, inner, intercept, boundary)


def _scale(x: Value | Table, center: Value | None = None, scale: Value | None = None) -> Columns:
    def setting(value: Value | None) -> bool | Floats:
        return True if value is None else bool(value.values.all()) if isinstance(value, Logical) else numbers(value)

    matrix = _as_matrix(x)
    return bases.scaled(matrix.values, matrix.names, setting(center), setting(scale))


def _cut(
    x: Value,
    breaks: Value,
    labels: Value | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Value:
    names = bool(labels.values.all()) if isinstance(labels, Logical) else labels
    return factors.cut(x, breaks, names, include_lowest, right, dig_lab, ordered_result)


def _paste(*x: Value, sep: str = " ") -> Factor:
    parts = recycled(*(coded.per_level(coded.levels, "NA") for coded in map(to_factor, x)))
    codes, distinct = pd.factorize(np.array([sep.join(row) for row in zip(*np.broadcast_arrays(*parts))], object))
    return Factor.of_text(codes, list(distinct))


def _average_by_group(x: Value, by: Value) -> Floats:
    groups = to_factor(by)
    return groups.per_level(factors.group_means(x, groups).tolist())


def _row_names(x: Table) -> Factor:
    names = index_text(x.index)
    return Factor.of_text(np.arange(len(names)), names)


def complete_cases(*x: Value | Table) -> Logical:
    columns = [column for each in x for column in (map(each.column, each.names) if isinstance(each, Table) else [each])]
    return Logical.of(~np.any([missing_rows(column) for column in columns], axis=0))


def _row_count(x: Value | Table) -> Floats:
    return np.array([float(length(x.column(x.names[0]) if isinstance(x, Table) else x))])


_MATHEMATICAL: dict[str, Any] = {
    "exp": np.exp, "expm1": np.expm1, "log10": np.log10, "log2": np.log2, "log1p": np.log1p, "sqrt": np.sqrt,
    "abs": np.abs, "sign": np.sign, "floor": np.floor, "ceiling": np.ceil, "trunc": np.trunc, "sin": np.sin,
    "cos": np.cos, "tan": np.tan, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "sinh": np.sinh,
    "cosh": np.cosh, "tanh": np.tanh, "asinh": np.arcsinh, "acosh": np.arccosh, "atanh": np.arctanh,
    "gamma": special.gamma, "lgamma": special.gammaln, "plogis": special.expit, "qlogis": special.logit,
    "cumsum": np.cumsum, "cumprod": np.cumprod,
}  # fmt: skip

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _elementwise(name, compute) for name, compute in _MATHEMATICAL.items()},
    "I": lambda x: x.replace(replay=None) if isinstance(x, Columns) else x,
    "offset": lambda x: x,
    "log": _log,
    "round": _round,
    "signif": _signif,
    "mean": _reduction("mean", _mean),
    "median": _reduction("median", np.median),
    "sd": _reduction("sd", lambda values: values.std(ddof=1), 2),
    "var": _reduction("var", lambda values: values.var(ddof=1), 2),
    "sum": _reduction("sum", np.sum, 0),
    "prod": _reduction("prod", np.prod, 0),
    "min": _reduction("min", np.min),
    "max": _reduction("max", np.max),
    "range": _reduction("range", lambda values: [values.min(), values.max()]),
    "IQR": _reduction("IQR", lambda values: np.diff(quantiles(values, (0.25, 0.75))) + 0 * values.sum()),
    "quantile": _quantile,
    "pmax": _parallel("pmax", np.maximum, np.fmax),
    "pmin": _parallel("pmin", np.minimum, np.fmin),
    "rank": lambda x: pd.Series(numbers(x, "rank()")).rank(na_option="bottom").to_numpy(),
    "diff": lambda x: np.diff(numbers(x, "diff()")),
    "rev": lambda x: take(x, slice(None, None, -1)),
    "sort": lambda x: np.sort(numbers(x, "sort()")[~missing_rows(x)]),
    "rowSums": lambda x: _as_matrix(x).values.sum(axis=1),
    "rowMeans": lambda x: _as_matrix(x).values.mean(axis=1),
    "length": _row_count,
    "nrow": _row_count,
    "c": _concatenate,
    "seq": _seq,
    "seq_along": lambda x: sequence(1, 1, length(x)),
    "seq_len": lambda x: sequence(1, 1, scalar(x, "seq_len()")),
    "rep": _rep,
    "which": lambda x: np.flatnonzero(numbers(x, "which()") == 1) + 1.0,
    "ifelse": _ifelse,
    "is_na": lambda x: Logical.of(missing_rows(x)),
    "is_finite": lambda x: Logical.of(np.isfinite(numbers(x, "is.finite()"))),
    "as_numeric": _as_numeric,
    "as_double": _as_numeric,
    "as_integer": lambda x: np.trunc(_as_numeric(x)),
    "as_logical": lambda x: Logical.of(numbers(x, "as.logical()").ravel() != 0, missing_rows(x)),
    "as_character": _text,
    "as_matrix": _as_matrix,
    "as_vector": lambda x: _text(x) if isinstance(x, Factor) else _concatenate(x),
    "unname": lambda x: _as_matrix(x).replace(names=None) if isinstance(x, Columns | Table) else x,
    "rownames": _row_names,
    "row_names": _row_names,
    "complete_cases": complete_cases,
    "paste": _paste,
    "paste0": lambda *x: _paste(*x, sep=""),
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
    "C": with_contrast,
    "cut": _cut,
    "scale": _scale,
    "poly": _poly,
    "polym": _poly,
    "bs": _bs,
    "ns": _ns,
}

VERBS = {name: getattr(generics, name) for name in ("coef", "fitted", "fitted_values", "predict", "resid", "residuals")}
"""These take a fitted model, and are called as the caller's own functions are."""

NUMPY_ONLY: dict[str, Callable[..., Any]] = {
    "square": _elementwise("square", np.square),
    "cbrt": _elementwise("cbrt", np.cbrt),
    "power": lambda x, y: binary("^", x, y),
}

NUMPY_SPELLINGS = {
    "absolute": "abs", "ceil": "ceiling", "arcsin": "asin", "arccos": "acos", "arctan": "atan",
    "arcsinh": "asinh", "maximum": "pmax", "minimum": "pmin", "where": "ifelse", "isnan": "is_na",
}  # fmt: skip
