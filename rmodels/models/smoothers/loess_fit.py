"""`loess` and its result."""

import math
from collections.abc import Mapping
from typing import Any, cast

import numpy as np

from rmodels.core.arguments import check_number, choose, chosen_positions
from rmodels.core.boundary import public, records_call
from rmodels.core.limits import check_repeats
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, Selection, VectorLike
from rmodels.errors import ArgumentError, DataError, FitError, FormulaError, warn
from rmodels.formulas import checks
from rmodels.formulas.frame import build_frame
from rmodels.formulas.matrix import build_design
from rmodels.inference.comparison import comparable
from rmodels.inference.refitting import FormulaModel
from rmodels.language.call import Call
from rmodels.language.spelling import python_name
from rmodels.models.lm.fit import numeric_response
from rmodels.models.smoothers import loess_freedom
from rmodels.models.smoothers.loess_local import LocalRegression
from rmodels.models.smoothers.loess_tree import build_tree
from rmodels.models.smoothers.loess_verbs import comparison, prediction, predictors_of
from rmodels.models.smoothers.points import copy_of, unnamed
from rmodels.models.smoothers.robustness import bisquare_weights, outlier_limit
from rmodels.numerics import Booleans, Floats
from rmodels.printing.containers import AnovaTable, Array, Matrix, NamedList, NamedVector, Vector
from rmodels.printing.numbers import format_number, round_decimals, round_significant
from rmodels.printing.render import label_text
from rmodels.printing.result import prints_if_unused
from rmodels.printing.settings import fewer_digits
from rmodels.values.inputs import snapshot


class Loess(FormulaModel):
    """The result of `loess`."""

    regression: LocalRegression
    parameters: dict[str, Any]
    names: tuple[str, ...]
    divisors: Floats
    response: Floats
    prior_weights: Floats
    robustness: Floats
    local_fits: Floats
    fitted_array: Floats
    n: int
    trace_hat: float
    one_delta: float
    two_delta: float
    s: float

    r_fields = (
        "n", "fitted", "residuals", "enp", "s", "one_delta", "two_delta", "trace_hat", "divisor", "robust", "pars",
        "call", "terms", "xnames", "x", "y", "weights",
    )  # fmt: skip

    weights = copy_of("prior_weights")
    robust = copy_of("robustness")
    divisor = copy_of("divisors")

    @property
    def enp(self) -> float:
        return self.one_delta + 2 * self.trace_hat - self.n

    @property
    def fitted(self) -> Vector:
        return unnamed(self.fitted_array, self.frame.rows.index)

    @property
    def residuals(self) -> NamedVector:
        return self.frame.rows.vector(self.response - self.fitted_array)

    @property
    def x(self) -> Matrix:
        return self.frame.rows.matrix(predictors_of(self.frame)[0], self.names)

    @property
    def y(self) -> NamedVector:
        return self.frame.rows.vector(self.response)

    @property
    def xnames(self) -> NamedVector:
        return NamedVector(self.names, index=self.names)

    @property
    def pars(self) -> NamedList:
        return NamedList(snapshot(self.parameters))

    @property
    def lookup_df(self) -> float:
        """The degrees of freedom of the t and F distributions that the fit's tests use."""
        return float(np.divide(self.one_delta**2, self.two_delta))

    @prints_if_unused
    @public
    def summary(self) -> "LoessSummary":
        """The fit, with its settings."""
        return self.recast(LoessSummary)

    @public
    def get_fitted(self) -> Vector:
        """The fitted values."""
        padded = self.frame.padded(self.fitted_array)
        return unnamed(padded.to_numpy(), padded.index)

    @public
    def get_residuals(self) -> NamedVector:
        """The response less the fitted values."""
        return cast(NamedVector, self.frame.padded(self.response - self.fitted_array))

    @public
    def get_nobs(self) -> int:
        """The number of rows in the fit."""
        return self.n

    @public
    def predict(self, newdata: MatrixLike | None = None, se: bool = False) -> NamedVector | Vector | Array | NamedList:
        """The surface at new points, or at the fitted ones. An interpolated surface is NA outside the data.

        Args:
            newdata: A table with the predictors, or their bare values.
            se: Whether to give a list with the standard errors too.
        """
        return self.get_fitted() if newdata is None and not se else prediction(self, newdata, se)

    @public
    def get_anova(self, *others: "Loess") -> AnovaTable:
        """Compare loess fits by approximate F tests.

        Args:
            *others: The other fits, of the same response on the same rows.
        """
        if not all(isinstance(other, Loess) for other in others):
            raise ArgumentError("a loess fit can be compared only with other loess fits")
        return comparison(comparable([self, *others], Loess))

    def r_text(self, digits: int | None = None) -> str:
        scale = "Standard Error" if self.parameters["family"] == "gaussian" else "Scale Estimate"
        return (
            f"Call:\n{self.call}\n\nNumber of Observations: {self.n} \n"
            f"Equivalent Number of Parameters: {format_number(round_decimals(self.enp, 2))} \n"
            f"Residual {scale}: {format_number(round_significant(self.s, digits or fewer_digits()))} \n"
        )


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


@public
def loess_control(
    surface: str = "interpolate",
    statistics: str = "approximate",
    trace_hat: str = "exact",
    cell: float = 0.2,
    iterations: int = 4,
) -> NamedList:
    """The settings of `loess`, which also takes each as a keyword (R's `loess.control`).

    Args:
        surface: "interpolate" blends the fits at the corners of cells, and "direct" fits at every point.
        statistics: How to find the degrees of freedom: "approximate", "exact" or "none".
        trace_hat: How to find the trace of the smoother matrix: "exact" or "approximate".
        cell: A cell is split if it holds more than `cell` times `span` of the rows.
        iterations: The number of passes of a robust fit.

    >>> loess_control(surface="d").surface
    'direct'
    """
    chosen = {
        "surface": choose(surface, ("interpolate", "direct"), "surface"),
        "statistics": choose(statistics, ("approximate", "exact", "none"), "statistics"),
        "trace.hat": choose(trace_hat, ("exact", "approximate"), "trace_hat"),
        "cell": check_number(cell, "cell", above=0),
        "iterations": check_repeats(iterations, "iterations"),
    }
    return NamedList(chosen)


@records_call
def loess(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    weights: VectorLike | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    model: bool = False,
    span: float | None = None,
    enp_target: float | None = None,
    degree: int = 2,
    parametric: Selection | None = False,
    drop_square: Selection | None = False,
    normalize: bool = True,
    family: str = "gaussian",
    *,
    control: Mapping[str, Any] | None = None,
    surface: str | None = None,
    statistics: str | None = None,
    trace_hat: str | None = None,
    cell: float | None = None,
    iterations: int | None = None,
) -> Loess:
    """Local polynomial regression on one to four numeric predictors (R's `loess`).

    Args:
        formula: The response and the predictors.
        data: The table that holds the variables.
        weights: A weight for each row.
        subset: The rows to use, as R text, truth values or numbers.
        na_action: What to do with missing values: "na.omit", "na.exclude" or "na.fail".
        model: It has no effect, since the model frame is always kept.
        span: The share of the rows to which each polynomial is fitted. The default is 0.75.
        enp_target: The equivalent number of parameters to aim for, in place of `span`.
        degree: The degree of the polynomials: 0, 1 or 2.
        parametric: The predictors that do not count in distances, by name, number or truth value.
        drop_square: The predictors that have no square, given in the same way.
        normalize: Whether to put several predictors on a common scale.
        family: "gaussian" fits by least squares, and "symmetric" discounts outliers.
        control: The result of `loess_control`. The keywords below override it.
        surface: "interpolate" blends the fits at the corners of cells, and "direct" fits at every point.
        statistics: How to find the degrees of freedom: "approximate", "exact" or "none".
        trace_hat: How to find the trace of the smoother matrix: "exact" or "approximate".
        cell: A cell is split if it holds more than `cell` times `span` of the rows.
        iterations: The number of passes of a robust fit.

    >>> fit = loess("dist ~ speed", data=data("cars"))
    >>> predict(fit, [10, 20])
    [1] 21.86532 56.46132
    """
    given: dict[str, Any] = {"surface": surface, "statistics": statistics, "trace_hat": trace_hat, "cell": cell}
    given = {name: value for name, value in (given | {"iterations": iterations}).items() if value is not None}
    if not isinstance(control, Mapping | None):
        raise ArgumentError(f"'control' must be a dict, or come from loess_control(), not {control!r}")
    control = loess_control(**({python_name(name): value for name, value in (control or {}).items()} | given))
    settings = {
        "span": span, "enp_target": enp_target, "degree": degree, "parametric": snapshot(parametric),
        "drop_square": snapshot(drop_square), "normalize": normalize, "family": family, "control": control,
    }  # fmt: skip
    family = choose(family, ("gaussian", "symmetric"), "family")
    frame = build_frame(formula, data, subset, weights, None, na_action)
    y, (x, names) = numeric_response(frame), predictors_of(frame)
    if y.ndim > 1 or frame.terms.offsets:
        raise FormulaError("loess takes one response and no offset")
    for name, column in zip(names, x.T):
        checks.check_finite("x", name, column, frame.rows)
    is_parametric, drops_square = _marked(parametric, names, "parametric"), _marked(drop_square, names, "drop_square")
    _check_polynomial(degree, is_parametric, drops_square)
    span = _span(span, enp_target, math.comb(len(names) + int(degree), len(names)) - int(drops_square.sum()))
    divisors = _trimmed_deviations(x, names) if normalize and len(names) > 1 else np.ones(len(names))
    x = x / divisors
    most_in_leaf = int(len(x) * min(1, span * control["cell"]))
    regression = LocalRegression(
        x=x,
        span=span,
        degree=degree,
        is_local=~is_parametric,
        has_square=~drops_square,
        tree=None if control["surface"] == "direct" else build_tree(x, most_in_leaf, ~is_parametric),
    )
    parameters = {
        "span": span, "degree": int(degree), "normalize": bool(normalize), "parametric": is_parametric.tolist(),
        "drop.square": drops_square.tolist(), "surface": control["surface"], "cell": control["cell"],
        "family": family, "trace.hat": control["trace.hat"],
        "iterations": 1 if family == "gaussian" else control["iterations"],
    }  # fmt: skip
    prior = np.ones(len(y)) if frame.weights is None else frame.weights
    return Loess(
        call=call,
        frame=frame,
        design=build_design(frame, None),
        fitter=loess,
        settings=settings,
        regression=regression,
        parameters=parameters,
        names=names,
        divisors=divisors,
        response=y,
        n=len(y),
        prior_weights=prior,
        **_estimate(regression, y, prior, parameters["iterations"], control),
    )


def _marked(given: Selection | None, names: tuple[str, ...], argument: str) -> Booleans:
    """The predictors chosen by name, by number from 1, or by a truth value for each."""
    marks = np.zeros(len(names), bool)
    if given is None:
        return marks
    if np.asarray(given).dtype != bool:
        marks[chosen_positions(names, given, argument)] = True
    elif np.size(given) in (1, len(names)):
        marks[:] = given
    else:
        raise ArgumentError(f"'{argument}' has {np.size(given)} truth values for {len(names)} predictors")
    return marks


def _check_polynomial(degree: int, is_parametric: Booleans, drops_square: Booleans) -> None:
    if degree not in (0, 1, 2):
        raise ArgumentError(f"'degree' must be 0, 1 or 2, not {degree!r}")
    if drops_square.any() and degree < 2:
        raise ArgumentError(f"specified the square of a factor predictor to be dropped when degree = {degree}")
    if drops_square.any() and len(drops_square) == 1:
        raise ArgumentError("specified the square of a predictor to be dropped with only one numeric predictor")
    if is_parametric.all():
        raise ArgumentError("specified parametric for all predictors: use lm")


def _span(span: float | None, enp_target: float | None, coefficients: int) -> float:
    if span is None:
        return 0.75 if enp_target is None else 1.2 * coefficients / check_number(enp_target, "enp_target", above=0)
    if enp_target is not None:
        warn("both 'span' and 'enp.target' specified: 'span' will be used")
    return check_number(span, "span", above=0)


def _trimmed_deviations(x: Floats, names: tuple[str, ...]) -> Floats:
    """Each predictor's standard deviation, without the tenth of its values at either end."""
    trimmed = math.ceil(0.1 * len(x))
    middle = np.sort(x, axis=0)[trimmed : len(x) - trimmed]
    for name, column in zip(names, middle.T):
        if not len(column) or column[0] == column[-1]:
            raise DataError(f"cannot normalize {name}: the middle 80% of its values are equal; use normalize=False")
    return middle.std(axis=0, ddof=1)


def _estimate(
    regression: LocalRegression, y: Floats, weights: Floats, iterations: int, control: Mapping[str, Any]
) -> dict[str, Any]:
    """The surface and its statistics, which are those of the first pass, before outliers are discounted."""
    if not regression.neighbours:
        raise FitError(f"span is too small: {regression.span:g} of {len(y)} rows is less than one row")
    if regression.neighbours <= len(regression.monomials) + 1:
        warn("span too small.   fewer data values than degrees of freedom.")
    targets, blend = regression.blend(regression.x)
    local_fits, trace = regression.fits_and_trace(targets, blend, y, weights)
    trace, one_delta, two_delta = _statistics(regression, weights, trace, control)
    fitted, robustness = blend.of(local_fits), np.ones(len(y))
    for _ in range(iterations - 1):
        sizes = np.abs(y - fitted)
        robustness = bisquare_weights(sizes, limit) if (limit := outlier_limit(sizes)) else np.ones(len(y))
        local_fits = regression.local_fits(targets, y, weights * robustness)
        fitted = blend.of(local_fits)
    errors = y - fitted
    if iterations > 1:
        pseudovalues = fitted + _pseudoresiduals(errors, weights, robustness)
        errors = pseudovalues - blend.of(regression.local_fits(targets, pseudovalues, weights))
    return {
        "local_fits": local_fits, "fitted_array": fitted, "robustness": robustness, "trace_hat": trace,
        "one_delta": one_delta, "two_delta": two_delta, "s": float(np.sqrt(weights @ errors**2 / one_delta)),
    }  # fmt: skip


def _statistics(
    regression: LocalRegression, weights: Floats, trace: float, control: Mapping[str, Any]
) -> tuple[float, float, float]:
    if control["statistics"] == "none":
        return 0.0, 0.0, 0.0
    if control["statistics"] == "exact":
        return trace, *loess_freedom.exact_deltas(regression.smoother_matrix(weights))
    count, dimensions = regression.x.shape
    coefficients = max(dimensions, len(regression.monomials)) + 1
    if control["trace.hat"] == "approximate" and regression.tree is not None:
        trace = loess_freedom.approximate_trace(regression.span, dimensions, coefficients)
    return trace, *loess_freedom.approximate_deltas(trace, count, dimensions, coefficients)


def _pseudoresiduals(errors: Floats, weights: Floats, robustness: Floats) -> Floats:
    """Residuals with which least squares has the robust fit's variance: psi over the mean slope of psi."""
    sizes = np.abs(errors) * np.sqrt(weights)
    if not (limit := outlier_limit(sizes)):
        return errors * robustness
    return errors * robustness / np.mean(np.sqrt(robustness) * (1 - 5 * np.square(sizes / limit)))
