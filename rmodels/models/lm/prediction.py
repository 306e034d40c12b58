"""What R's `predict` for a linear model adds: the variance of a new response, and the shape of the result."""

import numpy as np

from rmodels.core.pairing import check_pairing
from rmodels.core.types import VectorLike
from rmodels.errors import DataError, warn
from rmodels.formulas.frame import ModelFrame, argument_value
from rmodels.inference.estimates import Estimates
from rmodels.inference.prediction import Prediction
from rmodels.language.parser import parse
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix, NamedList, NamedVector
from rmodels.printing.numbers import undefined
from rmodels.values.kinds import numbers


def _per_row(given: VectorLike, frame: ModelFrame, argument: str) -> Floats:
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


def prediction_noise(
    fitted: ModelFrame, frame: ModelFrame, variance: float, pred_var: VectorLike | None, weights: VectorLike | None
) -> Floats | float:
    """The variance of a new response in each row of `frame`, where one of unit weight has `variance`."""
    if pred_var is not None:
        return _per_row(pred_var, frame, "pred_var")
    if frame is fitted:
        warn("predictions on current data refer to _future_ responses")
    if weights is not None:
        return variance / _per_row(weights, frame, "weights")
    if fitted.weights is None:
        return variance
    if frame is fitted:
        warn("assuming prediction variance inversely proportional to weights used for fitting")
        return variance / fitted.weights
    warn("Assuming constant prediction variance even though model fit is weighted")
    return variance


def labelled_prediction(
    found: Prediction, limits: tuple[Floats, Floats] | None, estimates: Estimates, se_fit: bool, names_errors: bool
) -> NamedVector | Matrix | NamedList:
    """The values alone, or a list where there are standard errors or limits for each term."""
    term_limits = {}
    if limits is not None and found.columns is not None:
        term_limits = {"lwr": found.labelled(limits[0]), "upr": found.labelled(limits[1])}
    values = found.labelled() if limits is None or term_limits else found.with_limits(limits)
    if not (se_fit or term_limits):
        return values
    spread = {"df": estimates.df, "residual.scale": undefined(np.sqrt(estimates.scale))}
    return NamedList({"fit": values, "se.fit": found.labelled_errors(names_errors), **term_limits, **spread})
