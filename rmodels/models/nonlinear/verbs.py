"""The verbs on a nonlinear model."""

import math
from typing import Any

import numpy as np
from scipy import special

from rmodels import generics
from rmodels.design.frame import ModelFrame
from rmodels.errors import ArgumentError, DataError
from rmodels.models.base import matched_changes, updated_data
from rmodels.models.likelihood import LogLikelihood, normal_log_likelihood
from rmodels.models.linear.anova import differences
from rmodels.models.nonlinear.fit import NonlinearModel, nls
from rmodels.numerics import Floats
from rmodels.printing import render
from rmodels.printing.containers import AnovaTable, Array, Frame, Matrix, Vector
from rmodels.printing.numbers import undefined
from rmodels.syntax.arguments import choose
from rmodels.syntax.call import Call
from rmodels.syntax.deparser import deparse
from rmodels.syntax.formula import Formula, to_formula
from rmodels.syntax.nodes import DOT, Node, Unary, rewritten


class UnnamedRows(Vector):
    """Values on the data's own index that print as `nls` gives them: without names, and with attributes."""

    @property
    def _constructor(self) -> type:
        return UnnamedRows

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        return render.array_text(self.to_numpy(), digits, quote) + render.attributes_text(self._attributes, digits)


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


@generics.vcov.register(NonlinearModel)
def _covariance(fit: NonlinearModel) -> Matrix:
    return Matrix(fit.solution.unscaled_covariance() * fit.dispersion, index=fit.names, columns=fit.names)


@generics.model_frame.register(NonlinearModel)
def _frame(fit: NonlinearModel) -> Frame:
    return fit.model


@generics.logLik.register(NonlinearModel)
def _log_likelihood(fit: NonlinearModel) -> LogLikelihood:
    value = normal_log_likelihood(fit.deviance, fit.nobs, fit.frame.weights)
    return LogLikelihood.of(value, len(fit.names) + 1, fit.nobs)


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


def _substituted(side: Node | None, old: Node | None) -> Node | None:
    if side is None or side == DOT or old is None:
        return old
    return rewritten(side, lambda node: Unary("(", old) if node == DOT else None)


@generics.update.register(NonlinearModel)
def update(call: Call, /, x: NonlinearModel, formula: Any = None, **changes: Any) -> NonlinearModel:
    """The formula is arithmetic, so its dots are filled in, and nothing is simplified."""
    changes, shown = matched_changes(nls, call, changes)
    new = x.formula
    if formula is not None:
        change = to_formula(formula)
        predictors = _substituted(change.predictors, new.predictors) or new.predictors
        new = Formula(_substituted(change.response, new.response), predictors)
        shown["formula"] = new.node
    changes["data"] = updated_data(x.frame, formula, new, changes)
    given = {name: x.frame.arguments[name] for name in ("subset", "weights", "na_action")}
    arguments = given | x.settings | changes
    return nls.__wrapped__(x.call.updated(**shown), new, **arguments)  # type: ignore[attr-defined]
