"""The verbs on a nonlinear model."""

import math
from typing import Any

import numpy as np
from scipy import special

from rmodels import generics
from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError, DataError
from rmodels.formulas.frame import ModelFrame
from rmodels.inference.comparison import differences
from rmodels.language.deparser import deparse
from rmodels.models.nls.fit import NonlinearModel
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable, Array, Frame, Matrix, UnnamedRows
from rmodels.printing.numbers import undefined


def _by_row(frame: ModelFrame, values: Floats, **attributes: Any) -> UnnamedRows:
    return UnnamedRows(frame.padded(values)).with_attributes(attributes)


@generics.fitted.register(NonlinearModel)
def _fitted(fit: NonlinearModel) -> UnnamedRows:
    return _by_row(fit.frame, fit.fitted_array, label="Fitted values")


@generics.residuals.register(NonlinearModel)
def _residuals(fit: NonlinearModel, type: str = "response") -> UnnamedRows:
    if choose(type, ("response", "pearson"), "type") == "response":
        return _by_row(fit.frame, fit.residual_array, label="Residuals")
    return _by_row(fit.frame, fit.weighted_residuals / _sigma(fit), label="Standardized residuals")


@generics.predict.register(NonlinearModel)
def _predict(fit: NonlinearModel, newdata: Any = None) -> UnnamedRows:
    if newdata is None:
        return _by_row(fit.frame, fit.fitted_array)
    expression = fit.expression.on(newdata)
    values = fit.predictions(expression)
    if fit.problem.exact_gradient is None:
        return _by_row(expression.frame, values)
    gradient = Matrix(expression.exact_gradient(fit.point.parameters), columns=fit.names).without_row_names()
    return _by_row(expression.frame, values, gradient=gradient)


@generics.weights.register(NonlinearModel)
def _weights(fit: NonlinearModel) -> Array | None:
    return None if fit.weights is None else fit.weights.view(Array)


@generics.nobs.register(NonlinearModel)
def _rows_used(fit: NonlinearModel) -> int:
    return fit.nobs


@generics.sigma.register(NonlinearModel)
def _sigma(fit: NonlinearModel) -> float:
    return undefined(math.sqrt(fit.dispersion))


@generics.model_frame.register(NonlinearModel)
def _frame(fit: NonlinearModel) -> Frame:
    return fit.model


@generics.anova.register(NonlinearModel)
def _anova(fit: NonlinearModel, *others: Any) -> AnovaTable:
    """Each fit against the one before, on the error variance of the larger of the two."""
    fits = [fit, *others]
    if not others or not all(isinstance(each, NonlinearModel) for each in others):
        raise ArgumentError('anova is only defined for sequences of "nls" objects: give two or more')
    if any(each.formula.response != fit.formula.response or len(each.frame) != len(fit.frame) for each in others):
        raise DataError("models were not all fitted to the same size of dataset, with the same response")
    df, rss = np.array([(each.df_residual, each.deviance) for each in fits], dtype=float).T
    df_change, change = differences(df), differences(rss)
    larger = np.arange(len(fits)) - (df_change < 0)
    ratios = np.where(df_change == 0, np.nan, change / df_change / (rss / df)[larger])
    columns = {"Res.Df": df, "Res.Sum Sq": rss, "Df": df_change, "Sum Sq": change, "F value": ratios}
    columns["Pr(>F)"] = special.fdtrc(np.abs(df_change), df[larger], np.maximum(ratios, 0.0))
    models = "".join(f"Model {at + 1}: {deparse(each.formula.node)}\n" for at, each in enumerate(fits))
    return AnovaTable.of(columns, None, f"Analysis of Variance Table\n\n{models}")
