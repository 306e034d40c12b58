"""Predictions from a linear predictor, with standard errors and intervals."""

from typing import Any, Protocol

import numpy as np
from scipy import special

from rmodels import generics
from rmodels.design.frame import ModelFrame, argument_value
from rmodels.design.matrix import Design, DesignMatrix
from rmodels.design.values import numbers
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.models.base import chosen_positions, named
from rmodels.models.linear.fit import LinearModel, MultipleResponseModel
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import Solution, invert_triangle
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector
from rmodels.printing.numbers import undefined
from rmodels.syntax.arguments import check_level, check_number, choose
from rmodels.syntax.pairing import check_pairing
from rmodels.syntax.parser import parse

_ESTIMABLE_TOLERANCE = 1e-6


class LinearPredictor(Protocol):
    """A fit whose coefficients came from the least-squares core."""

    @property
    def frame(self) -> ModelFrame: ...
    @property
    def design(self) -> Design: ...
    @property
    def triangle(self) -> Floats: ...
    @property
    def solution(self) -> Solution: ...


def linear_predictions(fit: LinearPredictor, rows: DesignMatrix) -> Floats:
    """X b plus the offset. As in R, a missing value in an aliased column does no harm."""
    solution = fit.solution
    if solution.rank == rows.shape[1]:
        values = rows.times(solution.coefficients)
    else:
        values = rows.dense()[:, solution.kept] @ solution.coefficients[solution.kept]
    return values if rows.frame.offset is None else (values.T + rows.frame.offset).T


def doubtful_rows(fit: LinearPredictor, rows: DesignMatrix) -> dict[str, Any]:
    """R's "non-estim" attribute: the rows whose prediction depends on which aliased columns were dropped."""
    solution, size = fit.solution, rows.shape[1]
    if solution.rank == size:
        return {}
    # A row can be estimated if it lies in the span of the fitted rows.
    spanned = np.linalg.qr(fit.triangle[:, :size].T @ (fit.triangle[:, solution.kept] @ invert_triangle(solution.r))).Q
    x = rows.dense()
    outside = np.linalg.norm(x - x @ spanned @ spanned.T, axis=1)
    doubtful = np.flatnonzero(outside > _ESTIMABLE_TOLERANCE * np.linalg.norm(x, axis=1))
    if not len(doubtful):
        return {}
    warn('prediction from rank-deficient fit; attr(*, "non-estim") has doubtful cases')
    return {"non-estim": named(doubtful + 1, rows.frame.rows.names(doubtful))}


def term_predictions(fit: LinearPredictor, rows: DesignMatrix) -> tuple[Floats, Floats, float]:
    """Each term's centred share of the prediction, its unscaled variance, and the constant that is left."""
    x, coefficients = rows.dense(), fit.solution.usable_coefficients()
    constant = 0.0
    if fit.design.intercept:
        means = sum(block.sum(axis=0) for _, block in fit.design.on(fit.frame).blocks()) / len(fit.frame)
        x -= means
        constant = float(means @ coefficients)
    root = fit.solution.covariance_root()
    shares, variances = np.empty((2, len(x), len(fit.design.spans)))
    for at, span in enumerate(fit.design.spans):
        shares[:, at] = x[:, span] @ coefficients[span]
        variances[:, at] = np.einsum("ij,ij->i", x[:, span] @ (root[span] @ root[span].T), x[:, span])
    return shares, variances, constant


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
    rows = fit.design.on(frame)
    variance, df = (fit.dispersion, fit.df_residual) if scale is None else (check_number(scale, "scale") ** 2, df)
    columns: Any = None
    if by_term:
        chosen = chosen_positions(fit.design.labels, terms, "terms")
        values, unscaled, constant = term_predictions(fit, rows)
        values, unscaled = values[:, chosen], unscaled[:, chosen]
        columns, attributes = [fit.design.labels[at] for at in chosen], {"constant": constant}
    else:
        values = fit.fitted_array if newdata is None else linear_predictions(fit, rows)
        attributes = {} if newdata is None else doubtful_rows(fit, rows)

    def labelled(estimates: Floats) -> NamedVector | Matrix:
        return frame.padded(estimates, columns).with_attributes(attributes)

    if not se_fit and interval == "none":
        return labelled(values)
    if not by_term:
        unscaled = rows.squared_norms(fit.solution.covariance_root())
    errors = spread = np.sqrt(unscaled * variance)
    limits = {}
    if interval == "prediction":
        if pred_var is None:
            noise = variance / _prediction_weights(fit, frame, weights)
        else:
            noise = _per_row(pred_var, frame, "pred_var")
        spread = np.sqrt(np.square(errors).T + noise).T
    if interval != "none":
        margin = spread * undefined(special.stdtrit(df, (1 + check_level(level)) / 2))
        limits = {"lwr": values - margin, "upr": values + margin}
    if limits and not by_term:  # one table holds the predictions and their limits
        predictions, limits = frame.padded(np.array((values, *limits.values())).T, ["fit", *limits]), {}
        if not se_fit:
            return predictions
    else:
        predictions = labelled(values)
    result = NamedList({"fit": predictions, "se.fit": frame.padded(errors, columns)})
    # R loses the names of the standard errors where it reuses the fit's own rows, or has one row or column.
    if not by_term and (1 in (len(frame), fit.rank) or (newdata is None and fit.frame.weights is None)):
        result["se.fit"] = np.array(result["se.fit"]).view(Array)
    result |= {name: labelled(limit) for name, limit in limits.items()}
    result |= {"df": df, "residual.scale": undefined(np.sqrt(variance))}
    return result


@generics.predict.register(MultipleResponseModel)
def _predict_each(fit: MultipleResponseModel, newdata: Any = None, se_fit: bool = False) -> Matrix:
    if se_fit:
        raise ArgumentError("the 'se.fit' argument is not yet implemented for \"mlm\" objects")
    frame = fit.frame if newdata is None else fit.frame.for_new_data(newdata)
    return frame.padded(linear_predictions(fit, fit.design.on(frame)), fit.response_names)
