"""Predictions from a linear predictor, with standard errors and intervals."""

from typing import Any

import numpy as np

from rmodels import generics
from rmodels.core.arguments import check_number, choose
from rmodels.core.pairing import check_pairing
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.formulas.frame import ModelFrame, argument_value
from rmodels.inference.prediction import linear_prediction, term_prediction
from rmodels.language.parser import parse
from rmodels.models.lm.fit import LinearModel, MultipleResponseModel
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix, NamedList
from rmodels.printing.numbers import undefined
from rmodels.values.kinds import numbers


def _per_row(given: Any, frame: ModelFrame, argument: str) -> Floats:
    """One number that is not negative, or one for each row, from an array or R text."""
    given = given.lstrip("~ ") if isinstance(given, str) else given
    environment = frame.environment.for_new_call([parse(given)] if isinstance(given, str) else [])
    check_pairing({"newdata": frame.rows.index, argument: given})
    values = numbers(argument_value(given, environment, argument), f"'{argument}'").ravel()
    if frame.complete is not None and len(values) == len(frame.offered):
        values = values[frame.complete]
    if len(values) not in (1, len(frame)):
        raise DataError(f"'{argument}' has {len(values)} values for {len(frame)} rows")
    if (values < 0).any():
        raise DataError(f"'{argument}' must not be negative")
    return values


def _prediction_weights(fit: LinearModel, frame: ModelFrame, weights: Any) -> Any:
    if frame is fit.frame:
        warn("predictions on current data refer to _future_ responses")
    if weights is not None:
        return _per_row(weights, frame, "weights")
    if fit.frame.weights is None:
        return 1.0
    if frame is fit.frame:
        warn("assuming prediction variance inversely proportional to weights used for fitting")
        return fit.frame.weights
    warn("Assuming constant prediction variance even though model fit is weighted")
    return 1.0


@generics.predict.register(LinearModel)
def _predict(
    fit: LinearModel,
    newdata: Any = None,
    se_fit: bool = False,
    scale: float | None = None,
    df: float = np.inf,
    interval: str = "none",
    level: float = 0.95,
    type: str = "response",
    terms: Any = None,
    na_action: Any = "na.pass",
    pred_var: Any = None,
    weights: Any = None,
) -> Any:
    interval = choose(interval, ("none", "confidence", "prediction"), "interval")
    by_term = choose(type, ("response", "terms"), "type") == "terms"
    frame = fit.frame if newdata is None else fit.frame.for_new_data(newdata).complete_rows(na_action)
    estimates = fit.estimates
    if scale is not None:
        estimates = estimates.replace(scale=check_number(scale, "scale") ** 2, df=df)
    if by_term:
        found = term_prediction(fit, frame, terms, estimates)
    else:
        found = linear_prediction(fit, frame, se_fit or interval != "none", estimates)
        found = found.replace(values=fit.fitted_array) if newdata is None else found
    result = NamedList(fit=found.labelled())
    # R loses the names of the standard errors where it reuses the fit's own rows, or has one row or column.
    loses_names = not by_term and (1 in (len(frame), fit.rank) or (newdata is None and fit.frame.weights is None))
    if se_fit or by_term:
        result["se.fit"] = found.labelled_errors(not loses_names)
    if interval != "none":
        noise: Floats | float = 0.0
        if interval == "prediction" and pred_var is None:
            noise = estimates.scale / _prediction_weights(fit, frame, weights)
        elif interval == "prediction":
            noise = _per_row(pred_var, frame, "pred_var")
        limits = found.limits(estimates.df, level, noise)
        result |= (
            dict(zip(("lwr", "upr"), map(found.labelled, limits))) if by_term else {"fit": found.with_limits(limits)}
        )
    if not (se_fit or "lwr" in result):
        return result["fit"]
    result |= {"df": estimates.df, "residual.scale": undefined(np.sqrt(estimates.scale))}
    return result


@generics.predict.register(MultipleResponseModel)
def _predict_each(fit: MultipleResponseModel, newdata: Any = None, se_fit: bool = False) -> Matrix:
    if se_fit:
        raise ArgumentError("the 'se.fit' argument is not yet implemented for \"mlm\" objects")
    frame = fit.frame if newdata is None else fit.frame.for_new_data(newdata)
    values = [linear_prediction(each, frame, False).values for each in fit.each_response()]
    return frame.padded(np.array(values).T, fit.response_names)
