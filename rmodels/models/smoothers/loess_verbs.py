"""`summary`, `predict`, `anova` and the other verbs on a loess fit."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from rmodels import generics
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.language.deparser import deparse
from rmodels.models.smoothers.loess_fit import Loess, predictors_of
from rmodels.models.smoothers.points import unnamed
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable, Array, NamedList
from rmodels.printing.numbers import format_number, round_decimals, undefined
from rmodels.printing.render import bracketed_rows, label_text
from rmodels.values.inputs import as_table, is_foreign, to_value
from rmodels.values.kinds import numbers


class LoessSummary(Loess):
    """The result of `summary` on a loess fit: the same fields, printed with the settings."""

    def r_text(self, digits: int | None = None) -> str:
        given = self.parameters
        trace = format_number(round_decimals(self.trace_hat, 2))
        iterations = f"\t    iterations = {given['iterations']}" if given["family"] != "gaussian" else ""
        cell = f"\t  cell = {format_number(given['cell'])}" if given["surface"] == "interpolate" else ""
        return super().r_text(digits) + (
            f"Trace of smoother matrix: {trace}  ({given['trace.hat']})\n\n"
            "Control settings:\n"
            f"  span     :  {format_number(given['span'])} \n"
            f"  degree   :  {given['degree']} \n"
            f"  family   :  {given['family']}{iterations}\n"
            f"  surface  :  {given['surface']}{cell}\n"
            f"  normalize:  {label_text(given['normalize'])}\n"
            f" parametric:  {' '.join(map(label_text, given['parametric']))}\n"
            f"drop.square:  {' '.join(map(label_text, given['drop.square']))} \n"
        )


@generics.summary.register(Loess)
def _summary(fit: Loess) -> LoessSummary:
    return fit.recast(LoessSummary)


@generics.fitted.register(Loess)
def _fitted(fit: Loess) -> Any:
    padded = fit.frame.padded(fit.fitted_array)
    return unnamed(padded.to_numpy(), padded.index)


@generics.residuals.register(Loess)
def _residuals(fit: Loess) -> Any:
    return fit.frame.padded(fit.response - fit.fitted_array)


@generics.nobs.register(Loess)
def _nobs(fit: Loess) -> int:
    return fit.n


@generics.model_matrix.register(Loess)
def _model_matrix(fit: Loess) -> Any:
    no_method("model_matrix", fit)


@generics.predict.register(Loess)
def _predict(fit: Loess, newdata: Any = None, se: bool = False) -> Any:
    if newdata is None and not se:
        return _fitted(fit)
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
    parts = {"fit": label(values), "se.fit": label(errors), "residual.scale": fit.s, "df": _lookup_df(fit)}
    return NamedList(parts)


def _lookup_df(fit: Loess) -> float:
    return float(np.divide(fit.one_delta**2, fit.two_delta))


def _new_points(fit: Loess, newdata: Any) -> tuple[Floats, Any]:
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


@generics.anova.register(Loess)
def _anova(first: Loess, *others: Any) -> AnovaTable:
    """Approximate F tests between successive fits (Cleveland and Devlin 1988)."""
    if not all(isinstance(other, Loess) for other in others):
        raise ArgumentError("a loess fit can be compared only with other loess fits")
    fits = [first, *(other for other in others if other.terms.response == first.terms.response)]
    if len(fits) <= len(others):
        warn("models with a response that differs from that of model 1 were removed")
    if len(fits) == 1:
        raise ArgumentError("no models to compare: give anova two or more loess fits")
    if any(fit.n != first.n for fit in fits):
        raise DataError("models were not all fitted to the same size of dataset")
    largest = max(reversed(fits), key=lambda fit: fit.enp)
    one_deltas, two_deltas, scales = np.array([(fit.one_delta, fit.two_delta, fit.s) for fit in fits]).T
    sums, steps = scales**2 * one_deltas, np.abs(np.diff(one_deltas))
    ratios = np.abs(np.diff(sums)) / steps / largest.s**2
    p_values = fdtrc(steps**2 / np.abs(np.diff(two_deltas)), _lookup_df(largest), ratios)
    columns = {
        "ENP": [round_decimals(fit.enp, 2) for fit in fits],
        "RSS": sums,
        "F-value": [np.nan, *undefined(ratios)],
        "Pr(>F)": [np.nan, *undefined(p_values)],
    }
    models = "".join(f"Model {at + 1}: {deparse(fit.call.node)}\n" for at, fit in enumerate(fits))
    denominator = format_number(round_decimals(_lookup_df(largest), 2))
    heading = f"{models}\nAnalysis of Variance:   denominator df {denominator}\n\n"
    return AnovaTable.of(columns, bracketed_rows(range(len(fits))), heading)
