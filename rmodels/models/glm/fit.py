"""`glm` and its result."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import matched_keywords, public, records_call
from rmodels.core.matching import passes_on
from rmodels.errors import ArgumentError, FitError, warn
from rmodels.formulas.frame import ModelFrame, argument_value, build_frame
from rmodels.formulas.matrix import build_design
from rmodels.inference.estimates import Estimates
from rmodels.inference.likelihood import LogLikelihood
from rmodels.inference.regression import HasWorkingRegression, Regression
from rmodels.language.call import Call
from rmodels.models.glm.base import FamilyModel
from rmodels.models.glm.families import Family, gaussian, to_family
from rmodels.models.glm.irls import Control, Estimate, chunks, irls
from rmodels.models.glm.response import prepare_response, starting_means
from rmodels.models.glm.working import WorkingRegression
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import Solution, row_space
from rmodels.numerics.rows import DenseRows, Rows
from rmodels.printing.containers import Array, Frame, Matrix, NamedList, NamedVector, named
from rmodels.printing.layout import coefficients_text
from rmodels.printing.numbers import format_number, round_significant, undefined
from rmodels.printing.settings import fewer_digits
from rmodels.values.inputs import snapshot, to_value
from rmodels.values.kinds import numbers


class GeneralizedModel(FamilyModel, HasWorkingRegression):
    """The result of `glm`."""

    estimate: Estimate
    iteration_control: Control
    null_deviance: float
    method = "glm.fit"

    r_fields = (
        "coefficients", "residuals", "fitted_values", "R", "rank", "family", "linear_predictors", "deviance", "aic",
        "null_deviance", "iter", "weights", "prior_weights", "df_residual", "df_null", "y", "converged", "boundary",
        "model", "call", "formula", "terms", "offset", "control", "contrasts", "xlevels", "data", "x", "method",
    )  # fmt: skip

    @cached_property
    def estimates(self) -> Estimates:
        values, root = self.solution.coefficients, self.solution.covariance_root()
        return Estimates(
            names=self.design.names, values=values, root=root, scale=self.dispersion, residual_df=self.df_residual
        )

    def row_space(self) -> Floats:
        return row_space(self.triangle, self.solution)

    def working_regression(self) -> Regression:
        return WorkingRegression(self)

    @property
    def log_likelihood(self) -> LogLikelihood:
        parameters = self.rank + self.family.estimates_dispersion
        return LogLikelihood.of(parameters - self.aic / 2, parameters, len(self.frame))

    @property
    def triangle(self) -> Floats:
        """The weighted design and working response of the last step, reduced by `reduce_rows`."""
        return self.estimate.triangle

    @property
    def solution(self) -> Solution:
        return self.estimate.solution

    @property
    def coefficients(self) -> NamedVector:
        return named(self.solution.coefficients, self.design.names)

    @property
    def R(self) -> Matrix:
        names = [self.design.names[column] for column in self.solution.kept]
        return Matrix(np.triu(self.solution.r), index=names, columns=names)

    @property
    def data(self) -> Frame | None:
        table = self.frame.environment.table
        return None if table is None else Frame(table.frame(), copy=True)

    @property
    def x(self) -> Matrix:
        return self.rows.labelled()

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df_residual(self) -> int:
        return self.estimate.df_residual

    @property
    def aic(self) -> float:
        return self.estimate.aic

    @property
    def iter(self) -> int:
        return self.estimate.iterations

    @property
    def boundary(self) -> bool:
        return self.estimate.boundary

    @property
    def control(self) -> NamedList:
        return NamedList(self.iteration_control._asdict())

    @property
    def offset(self) -> Array | None:
        return None if self.frame.offset is None else self.frame.offset.view(Array)

    @cached_property
    def dispersion(self) -> float:
        """1 for the binomial and Poisson, and otherwise Pearson's estimate from the last step's weights."""
        if not self.family.estimates_dispersion:
            return 1.0
        if not self.df_residual:
            return undefined(math.nan)
        weights = self.estimate.working_weights
        squares = np.where(weights > 0, np.square(self.estimate.working_residuals), 0.0)
        return float(weights @ squares) / self.df_residual

    def residuals_of(self, kind: str) -> Floats:
        is_saturated = kind == "deviance" and not self.df_residual
        return np.zeros(len(self.frame)) if is_saturated else super().residuals_of(kind)

    def estimate_on(self, x: Rows) -> Estimate:
        """Fit other columns to this fit's rows, response and offset, from the family's own start."""
        family, eta = self.family, None
        if self.response.trials is not None:  # R's refits see only the proportions and their total weights
            eta = family.linkfun(starting_means(family, self.response.replace(trials=None)))
        return irls(x, self.response, family, self.frame.offset, self.iteration_control, eta=eta)

    def r_text(self, digits: int | None = None) -> str:
        digits = digits or fewer_digits()
        names, note = self.design.names, self.frame.deleted_note
        shown = names and "Coefficients:\n" + coefficients_text(names, self.solution.coefficients, digits)
        null, residual, aic = (
            format_number(round_significant(value, digits)) for value in (self.null_deviance, self.deviance, self.aic)
        )
        return (
            f"\nCall:  {self.call}\n\n"
            + (shown or "No coefficients\n\n")
            + f"\nDegrees of Freedom: {self.df_null} Total (i.e. Null);  {self.df_residual} Residual\n"
            + (note and f"  ({note})\n")
            + f"Null Deviance:\t    {null} \nResidual Deviance: {residual} \tAIC: {aic}\n"
        )


@public
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> NamedList:
    """When `glm` stops: at a relative change in deviance below `epsilon`, or after `maxit` steps (R's `glm.control`).

    >>> glm_control(maxit=50).maxit
    50
    """
    if check_number(epsilon, "epsilon") <= 0:
        raise ArgumentError(f"value of 'epsilon' must be > 0, not {epsilon!r}")
    if check_number(maxit, "maxit") < 1:
        raise ArgumentError(f"maximum number of iterations must be > 0, not {maxit!r}")
    return NamedList(epsilon=float(epsilon), maxit=int(maxit), trace=bool(trace))


def control_entries(given: Any) -> dict[str, Any]:
    """A `control` argument, which is a dict or None."""
    if given is not None and not isinstance(given, Mapping):
        raise ArgumentError(f"'control' must be a dict, such as {{\"maxit\": 200}}, not {given!r}")
    return dict(given or {})


def starting_coefficients(start: Any, names: list[str]) -> Floats:
    values = numbers(to_value(start, "start"), "'start'").ravel()
    if len(values) != len(names):
        quoted = ", ".join(f'"{name}"' for name in names)
        listed = quoted if len(names) == 1 else f"c({quoted})"
        raise ArgumentError(f"length of 'start' should equal {len(names)} and correspond to initial coefs for {listed}")
    return np.nan_to_num(values)  # an earlier fit's aliased coefficients are NA


def _starting_predictor(frame: ModelFrame, family: Family, etastart: Any, mustart: Any) -> Floats:
    name, given = ("mustart", mustart) if etastart is None else ("etastart", etastart)
    values = on_fitted_rows(frame, given, name)
    return family.linkfun(values) if etastart is None else values


def on_fitted_rows(frame: ModelFrame, given: Any, name: str) -> Floats:
    """An argument with a value for each row, as R text or an array, on the rows that the frame kept."""
    values = numbers(argument_value(given, frame.environment, name), f"'{name}'").ravel()
    if len(values) == len(frame.offered) and frame.complete is not None:
        values = values[frame.complete]
    if len(values) != len(frame) or not np.isfinite(values).all():
        raise ArgumentError(f"'{name}' must hold a finite number for each of the {len(frame)} rows that are fitted")
    return values


def _null_deviance(estimate: Estimate, intercept: bool, offset: Floats | None, control: Control) -> float:
    family, response = estimate.family, estimate.response
    count = len(response.y)
    if intercept and offset is not None:
        ones = DenseRows(np.broadcast_to(1.0, (count, 1)), has_intercept=True)
        null = irls(ones, response, family, offset, control, eta=estimate.eta)
        if not null.converged:
            warn("fitting to calculate the null deviance did not converge -- increase 'maxit'?")
        return null.deviance
    if offset is not None:
        return float(family.dev_resids(response.y, family.linkinv(offset), response.weights).sum())
    mean = np.array([response.weights @ response.y / response.weights.sum()])
    mu = mean if intercept else family.linkinv(np.zeros(1))
    return undefined(float(sum(family.distribution.deviance(response, mu, rows) for rows in chunks(count))))


@records_call
@passes_on(glm_control)
def glm(
    call: Call,
    /,
    formula: Any,
    family: Any = gaussian,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    offset: Any = None,
    control: Any = None,
    model: bool = True,
    method: str = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Any = None,
    **controls: Any,
) -> GeneralizedModel:
    """Fit a generalized linear model (R's `glm`).

    `family` is a function, a call or a name: `binomial`, `binomial(link="probit")` or "binomial". `control` is a
    dict of `glm_control`'s arguments, which may also be given directly. The other arguments are as for `lm`.

    >>> coef(glm("am ~ wt", family=binomial, data=data("mtcars")))
    (Intercept)          wt
       12.04037    -4.02397
    """
    choose(method, ("glm.fit",), "method")
    controls = matched_keywords(glm_control, control_entries(control)) | controls
    family, limits = to_family(family), Control(**glm_control(**controls)) if controls else Control()
    if family.estimates_theta:
        raise ArgumentError("only gam() estimates the theta of nb(): give glm() a known one, as in negbin(2)")
    frame = build_frame(formula, data, subset, weights, offset, na_action)
    response = prepare_response(family, frame)
    design, offset = build_design(frame, contrasts), frame.offset
    first = None if start is None else starting_coefficients(start, design.names)
    eta = None
    if etastart is not None or (mustart is not None and start is None):
        eta = _starting_predictor(frame, family, etastart, mustart)
    estimate = irls(design.on(frame), response, family, offset, limits, start=first, eta=eta)
    if not singular_ok and estimate.rank < len(design.names):
        aliased = [name for name, value in zip(design.names, estimate.solution.coefficients) if np.isnan(value)]
        raise FitError(f"singular fit encountered: the other columns determine {', '.join(aliased)}")
    kept = {"start": start, "etastart": etastart, "mustart": mustart, "contrasts": contrasts}
    settings = {name: snapshot(value) for name, value in kept.items() if value is not None}
    return GeneralizedModel(
        call=call,
        frame=frame,
        design=design,
        fitter=glm,
        settings=settings | {"family": family, "control": limits._asdict(), "singular_ok": singular_ok},
        estimate=estimate,
        iteration_control=limits,
        null_deviance=_null_deviance(estimate, design.intercept, offset, limits),
    )
