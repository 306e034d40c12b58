"""Predictions from a loess fit, and the comparison of several."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from rmodels.core.types import MatrixLike
from rmodels.errors import ArgumentError, DataError, FormulaError
from rmodels.formulas.frame import ModelFrame
from rmodels.language.deparser import deparse
from rmodels.models.smoothers.points import unnamed
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable, Array, NamedList, NamedVector, Vector
from rmodels.printing.numbers import format_number, round_decimals, undefined
from rmodels.printing.render import bracketed_rows
from rmodels.values.inputs import as_table, is_foreign, to_value
from rmodels.values.kinds import Columns, Factor, numbers

if TYPE_CHECKING:
    from rmodels.models.smoothers.loess_fit import Loess


def predictors_of(frame: ModelFrame) -> tuple[Floats, tuple[str, ...]]:
    """The variables in the terms, side by side. As in R, `a * b` means what `a + b` does."""
    used = {label for term in frame.terms.terms for label in term}
    columns, names = [], []
    for label in filter(used.__contains__, frame.terms.variables):
        value = frame.values[label]
        if isinstance(value, Factor):
            raise DataError(f"predictors must all be numeric, and {label} is {'text' if value.is_text else 'a factor'}")
        columns.append(numbers(value))
        count = columns[-1].shape[1] if isinstance(value, Columns) else 1
        suffixes = getattr(value, "names", None) or range(1, count + 1)
        names += [label] if count == 1 else [f"{label}{suffix}" for suffix in suffixes]
    if not 1 <= len(names) <= 4:
        raise FormulaError(f"only 1-4 predictors are allowed, and {frame.terms.formula} has {len(names)}")
    return np.column_stack(columns), tuple(names)


def prediction(fit: "Loess", newdata: MatrixLike | None, se: bool) -> NamedVector | Vector | Array | NamedList:
    regression = fit.regression
    points, label = (regression.x, fit.frame.rows.vector) if newdata is None else _new_points(fit, newdata)
    if regression.tree is None:
        usable = np.isfinite(points).all(axis=1)
    else:  # the interpolated surface ends where the data does
        usable = ((points >= regression.tree.least) & (points <= regression.tree.greatest)).all(axis=1)
    values, errors = np.full((2, len(points)), np.nan)
    if len(points := points.compress(usable, axis=0)):
        targets, blend = regression.blend(points)
        local_fits = fit.local_fits
        if regression.tree is None:
            local_fits = regression.local_fits(targets, fit.response, fit.prior_weights * fit.robustness)
        values[usable] = blend.of(local_fits)
        if se:
            errors[usable] = fit.s * np.sqrt(regression.variances(points, fit.prior_weights, fit.robustness))
    if not se:
        return label(values)
    return NamedList({"fit": label(values), "se.fit": label(errors), "residual.scale": fit.s, "df": fit.lookup_df})


def _new_points(fit: "Loess", newdata: MatrixLike) -> tuple[Floats, Callable[[Floats], NamedVector | Vector | Array]]:
    """The scaled predictors, from a table or as bare numbers, and a function that labels a value for each."""
    is_table = isinstance(newdata, pd.DataFrame | Mapping) or (is_foreign(newdata) and hasattr(newdata, "columns"))
    if is_table:
        frame = fit.frame.for_new_data(as_table(newdata, "newdata"))
        points, rows = predictors_of(frame)[0], frame.rows
        # R loses the row names of a new table with exactly two rows.
        is_bare_pair = len(points) == 2 and rows.index.equals(pd.RangeIndex(2))
        return points / fit.divisors, (lambda values: unnamed(values, rows.index)) if is_bare_pair else rows.vector
    points = numbers(to_value(newdata, "newdata"), "'newdata'")
    points = points[:, None] if points.ndim == 1 else points
    if points.shape[1] != len(fit.names):
        raise DataError(f"'newdata' must have a column for each of {', '.join(fit.names)}")
    if isinstance(newdata, pd.Series):
        return points / fit.divisors, lambda values: unnamed(values, newdata.index)
    return points / fit.divisors, lambda values: values.view(Array)


def comparison(fits: list["Loess"]) -> AnovaTable:
    """Approximate F tests between successive fits (Cleveland and Devlin 1988)."""
    if len(fits) == 1:
        raise ArgumentError("no models to compare: give anova two or more loess fits")
    largest = max(reversed(fits), key=lambda fit: fit.enp)
    one_deltas, two_deltas, scales = np.array([(fit.one_delta, fit.two_delta, fit.s) for fit in fits]).T
    sums, steps = scales**2 * one_deltas, np.abs(np.diff(one_deltas))
    ratios = np.abs(np.diff(sums)) / steps / largest.s**2
    p_values = fdtrc(steps**2 / np.abs(np.diff(two_deltas)), largest.lookup_df, ratios)
    columns = {
        "ENP": [round_decimals(fit.enp, 2) for fit in fits],
        "RSS": sums,
        "F-value": [np.nan, *undefined(ratios)],
        "Pr(>F)": [np.nan, *undefined(p_values)],
    }
    models = "".join(f"Model {at + 1}: {deparse(fit.call.node)}\n" for at, fit in enumerate(fits))
    denominator = format_number(round_decimals(largest.lookup_df, 2))
    heading = f"{models}\nAnalysis of Variance:   denominator df {denominator}\n\n"
    return AnovaTable.of(columns, bracketed_rows(range(len(fits))), heading)
