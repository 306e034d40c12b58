"""`glm` and its result."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, cast

import numpy as np

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import matched_keywords, public, reads_columns, records_call
from rmodels.core.matching import passes_on
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, Selection, VectorLike
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError, FitError, warn
from rmodels.formulas.frame import ModelFrame, argument_value, build_frame
from rmodels.formulas.matrix import DesignMatrix, build_design
from rmodels.inference.coefficients import CoefficientTable
from rmodels.inference.comparison import comparable
from rmodels.inference.estimates import Estimates
from rmodels.inference.likelihood import LogLikelihood
from rmodels.inference.prediction import linear_prediction, term_prediction
from rmodels.inference.regression import HasWorkingRegression, Regression
from rmodels.inference.simulation import HasSimulation
from rmodels.language.call import Call
from rmodels.models.glm.anova import deviance_table
from rmodels.models.glm.base import FamilyModel
from rmodels.models.glm.distributions import Response
from rmodels.models.glm.families import Family, FamilyLike, gaussian, to_family
from rmodels.models.glm.intervals import profile_intervals
from rmodels.models.glm.irls import Control, Estimate, chunks, irls
from rmodels.models.glm.response import prepare_response, starting_means
from rmodels.models.glm.simulation import family_draws
from rmodels.models.glm.summary import GeneralizedSummary, chosen_dispersion
from rmodels.models.glm.working import WorkingRegression
from rmodels.models.lm.base import SolvedModel
from rmodels.models.lm.fit import LinearModel
from rmodels.numerics import Floats
from rmodels.numerics.rows import DenseRows, Rows
from rmodels.printing.containers import AnovaTable, Frame, Matrix, NamedList, NamedVector
from rmodels.printing.layout import coefficients_text
from rmodels.printing.numbers import format_number, round_significant, undefined
from rmodels.printing.result import prints_if_unused
from rmodels.printing.settings import fewer_digits
from rmodels.values.inputs import snapshot, to_value
from rmodels.values.kinds import numbers


class GeneralizedModel(SolvedModel, FamilyModel, HasWorkingRegression, HasSimulation):
    """The result of `glm`."""

    estimate: Estimate
    iteration_control: Control
    null_deviance: float
    iter: int
    boundary: bool
    method = "glm.fit"

    r_fields: ClassVar[tuple[str, ...]] = (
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

    def working_regression(self) -> Regression:
        return WorkingRegression(self)

    @property
    def log_likelihood(self) -> LogLikelihood:
        parameters = self.rank + self.family.counts_dispersion
        return LogLikelihood.of(parameters - self.aic / 2, parameters, len(self.frame))

    @property
    def R(self) -> Matrix:
        names = [self.design.names[column] for column in self.solution.kept]
        return Matrix(np.triu(self.solution.r), index=names, columns=names)

    @property
    def data(self) -> Frame | None:
        table = self.frame.environment.table
        return None if table is None else Frame(table.frame(), copy=True)

    @property
    def df_residual(self) -> int:
        return self.estimate.df_residual

    @property
    def aic(self) -> float:
        return self.estimate.aic

    @property
    def control(self) -> NamedList:
        return NamedList(self.iteration_control._asdict())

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

    def simulated(self, count: int) -> Frame:
        return family_draws(self, count, self.dispersion)

    def estimate_on(self, x: Rows) -> Estimate:
        """Fit other columns to this fit's rows, response and offset, from the family's own start."""
        family, eta = self.family, None
        if self.response.trials is not None:  # R's refits see only the proportions and their total weights
            eta = family.linkfun(starting_means(family, self.response.replace(trials=None)))
        return irls(x, self.response, family, self.frame.offset, self.iteration_control, eta=eta)

    @prints_if_unused
    @public
    def summary(self, dispersion: float | None = None, correlation: bool = False) -> GeneralizedSummary:
        """The coefficients with their tests, the deviances and the AIC.

        Args:
            dispersion: A known dispersion to use in place of the fit's.
            correlation: Whether to print the correlations of the coefficients too.
        """
        df = self.df_residual if dispersion is None and self.family.estimates_dispersion else None
        found = self.estimates.replace(scale=chosen_dispersion(self, dispersion))
        table = CoefficientTable.of(found.names, found.kept, found.values[found.kept], found.errors()[found.kept], df)
        names = ("call", "family", "contrasts", "deviance", "null_deviance", "aic", "df_residual", "df_null", "iter")
        copied = {name: getattr(self, name) for name in names}
        return GeneralizedSummary(
            fit=self, table=table, dispersion=found.scale, shows_correlation=correlation, **copied
        )

    @public
    def vcov(self, complete: bool = True, dispersion: float | None = None) -> Matrix:
        """The covariance matrix of the coefficients.

        Args:
            complete: Whether to keep the aliased ones, as rows and columns of NA.
            dispersion: A known dispersion to use in place of the fit's.
        """
        return self.estimates.replace(scale=chosen_dispersion(self, dispersion)).covariance_matrix(complete)

    @public
    def confint(self, parm: Selection | None = None, level: float = 0.95, test: str = "LRT") -> Matrix | NamedVector:
        """Intervals for the coefficients, from the profile likelihood.

        Args:
            parm: Their names, or numbers from 1. The default is all.
            level: The confidence level.
            test: The statistic to profile: "LRT" for the likelihood ratio, or "Rao" for the score.
        """
        return profile_intervals(self, parm, level, test)

    @public
    @reads_columns
    def predict(
        self,
        newdata: Data | None = None,
        type: str = "link",
        se_fit: bool = False,
        dispersion: float | None = None,
        terms: Selection | None = None,
        interval: None = None,
    ) -> NamedVector | Matrix | NamedList:
        """Predict for new rows, or for the fitted ones.

        Args:
            newdata: A table with the predictors.
            type: The scale is "link" or "response", and "terms" gives each term's share.
            se_fit: Whether to give a list with the standard errors too.
            dispersion: A known dispersion for those errors.
            terms: The terms that `type="terms"` gives. The default is all.
            interval: It is refused, since R ignores it for a glm.
        """
        if interval is not None:
            raise ArgumentError("predict() has no 'interval' for a glm, and R ignores it: use se_fit=True")
        kind = choose(type, ("link", "response", "terms"), "type")
        frame = self.frame if newdata is None else self.frame.for_new_data(newdata)
        estimates = self.estimates.replace(scale=chosen_dispersion(self, dispersion)) if se_fit else self.estimates
        if kind == "terms":
            found = term_prediction(self, frame, terms, estimates)
        else:
            found = linear_prediction(self, frame, se_fit, estimates)
            found = found.replace(values=self.estimate.eta) if newdata is None else found
            found = found.through(self.link) if kind == "response" else found
        if not se_fit:
            return found.labelled()
        # With one row or one coefficient R loses the errors' names, and gets them back only from a varying slope.
        is_flat = kind == "link" or (kind == "response" and self.family.link == "identity")
        errors = found.labelled_errors(not (is_flat and 1 in (len(frame), self.rank)))
        scale = undefined(math.sqrt(estimates.scale))
        return NamedList({"fit": found.labelled(), "se.fit": errors, "residual.scale": scale})

    @public
    def get_anova(
        self, *others: FamilyModel, dispersion: float | None = None, test: str | bool | None = None
    ) -> AnovaTable:
        """The analysis of deviance: of this fit's terms in order, or of several fits.

        Args:
            *others: More fits, each of which is compared with the one before.
            dispersion: A known dispersion to use in place of the largest fit's.
            test: It is "Chisq", "LRT", "Rao", "F", "Cp", or False for none. The default suits the family.
        """
        fits = cast(list[GeneralizedModel], [self, *others])  # a gam has what a comparison reads
        return deviance_table(comparable(fits, GeneralizedModel), dispersion, test)

    @public
    def get_fitted(self) -> NamedVector | Matrix:
        """The fitted means."""
        return self.frame.padded(self.estimate.mu)

    @public
    def get_residuals(self, type: str = "deviance") -> NamedVector | Matrix:
        """The residuals.

        Args:
            type: It is "deviance", "pearson", "working", "response" or "partial".
        """
        kind = choose(type, ("deviance", "pearson", "working", "response", "partial"), "type")
        if kind != "partial":
            return self.frame.padded(self.residuals_of(kind))
        terms = term_prediction(self, self.frame)
        return terms.labelled(terms.values + self.estimate.working_residuals[:, None])

    @public
    def get_sigma(self) -> float:
        """The square root of the dispersion."""
        return undefined(math.sqrt(chosen_dispersion(self, None)))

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
def family(object: FamilyModel | LinearModel | GeneralizedSummary) -> Family:
    """The family of a fit (R's `family`).

    Args:
        object: The result of `glm`, `gam` or `lm`.

    >>> family(glm("am ~ wt", binomial, data("mtcars"))).link
    'logit'
    """
    if isinstance(object, LinearModel):
        return gaussian()
    return object.family if isinstance(getattr(object, "family", None), Family) else no_method("family", object)


@public
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> NamedList:
    """When `glm` stops (R's `glm.control`).

    Args:
        epsilon: It stops at a relative change in deviance below this.
        maxit: It stops after this many steps.
        trace: Whether to print the deviance at each step.

    >>> glm_control(maxit=50).maxit
    50
    """
    if check_number(epsilon, "epsilon") <= 0:
        raise ArgumentError(f"value of 'epsilon' must be > 0, not {epsilon!r}")
    if check_number(maxit, "maxit") < 1:
        raise ArgumentError(f"maximum number of iterations must be > 0, not {maxit!r}")
    return NamedList(epsilon=float(epsilon), maxit=int(maxit), trace=bool(trace))


def control_entries(given: object) -> dict[str, Any]:
    """A `control` argument, which is a dict or None."""
    if given is not None and not isinstance(given, Mapping):
        raise ArgumentError(f"'control' must be a dict, such as {{\"maxit\": 200}}, not {given!r}")
    return dict(given or {})


def starting_coefficients(start: VectorLike, names: list[str]) -> Floats:
    values = numbers(to_value(start, "start"), "'start'").ravel()
    if len(values) != len(names):
        quoted = ", ".join(f'"{name}"' for name in names)
        listed = quoted if len(names) == 1 else f"c({quoted})"
        raise ArgumentError(f"length of 'start' should equal {len(names)} and correspond to initial coefs for {listed}")
    return np.nan_to_num(values)  # an earlier fit's aliased coefficients are NA


def on_fitted_rows(frame: ModelFrame, given: VectorLike, name: str) -> Floats:
    """An argument with a value for each row, as R text or an array, on the rows that the frame kept."""
    values = numbers(argument_value(given, frame.environment, name), f"'{name}'").ravel()
    if len(values) == len(frame.offered) and frame.complete is not None:
        values = values[frame.complete]
    if len(values) != len(frame) or not np.isfinite(values).all():
        raise ArgumentError(f"'{name}' must hold a finite number for each of the {len(frame)} rows that are fitted")
    return values


def first_estimate(
    x: DesignMatrix, response: Response, family: Family, control: Control,
    start: VectorLike | None, etastart: VectorLike | None, mustart: VectorLike | None,
) -> Estimate:  # fmt: skip
    """The fit from whichever start the user gave."""
    first = None if start is None else starting_coefficients(start, x.design.names)
    eta = None
    if etastart is not None:
        eta = on_fitted_rows(x.frame, etastart, "etastart")
    elif mustart is not None and start is None:
        eta = family.linkfun(on_fitted_rows(x.frame, mustart, "mustart"))
    return irls(x, response, family, x.frame.offset, control, start=first, eta=eta)


def null_deviance_of(estimate: Estimate, intercept: bool, offset: Floats | None, control: Control) -> float:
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
@reads_columns
def glm(
    call: Call,
    /,
    formula: FormulaLike,
    family: FamilyLike = gaussian,
    data: Data | None = None,
    weights: VectorLike | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    start: VectorLike | None = None,
    etastart: VectorLike | None = None,
    mustart: VectorLike | None = None,
    offset: VectorLike | None = None,
    control: Mapping[str, object] | None = None,
    model: bool = True,
    method: str = "glm.fit",
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Contrasts | None = None,
    **controls: object,
) -> GeneralizedModel:
    """Fit a generalized linear model (R's `glm`).

    Args:
        formula: The model, such as "y ~ x + g".
        family: A function, a call or a name: `binomial`, `binomial(link="probit")` or "binomial".
        data: The table that holds the variables.
        weights: The prior weights, as R text or an array. For proportions they are the numbers of trials.
        subset: The rows to use, as R text or an array.
        na_action: What to do with incomplete rows: "na.omit", "na.exclude" or "na.fail".
        start: The coefficients to start from.
        etastart: The linear predictors to start from.
        mustart: The means to start from.
        offset: A known part of the linear predictor, as R text or an array.
        control: A dict of `glm_control`'s arguments.
        model: It changes nothing, since the field `model` is always there.
        method: It must be "glm.fit".
        x: It changes nothing, since the field `x` is always there.
        y: It changes nothing, since the field `y` is always there.
        singular_ok: Whether aliased columns get NA, or are an error.
        contrasts: A dict from factors to names such as "contr.sum", or to matrices.
        **controls: `glm_control`'s arguments may also be given directly.

    >>> coef(glm("am ~ wt", family=binomial, data=data("mtcars")))
    (Intercept)          wt
       12.04037    -4.02397
    """
    choose(method, ("glm.fit",), "method")
    rules: dict[str, Any] = matched_keywords(glm_control, control_entries(control)) | controls
    family, limits = to_family(family), Control(**glm_control(**rules))
    if family.estimates_theta:
        raise ArgumentError("only gam() estimates the theta of nb(): give glm() a known one, as in negbin(2)")
    frame = build_frame(formula, data, subset, weights, offset, na_action)
    response = prepare_response(family, frame)
    design = build_design(frame, contrasts)
    estimate = first_estimate(design.on(frame), response, family, limits, start, etastart, mustart)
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
        triangle=estimate.triangle,
        solution=estimate.solution,
        iter=estimate.iterations,
        boundary=estimate.boundary,
        iteration_control=limits,
        null_deviance=null_deviance_of(estimate, design.intercept, frame.offset, limits),
    )
