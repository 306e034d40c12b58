"""`gam` and its result."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import public, records_call
from rmodels.errors import ArgumentError, suggestion, warn
from rmodels.evaluation.environment import Environment
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.matrix import build_design
from rmodels.formulas.terms import expand_terms
from rmodels.inference.deletion import cooks_formula
from rmodels.inference.estimates import Estimates
from rmodels.inference.likelihood import LogLikelihood
from rmodels.language.call import Call
from rmodels.language.digits import number_pattern
from rmodels.language.formula import to_formula
from rmodels.language.spelling import python_name
from rmodels.models.gam.estimation import Estimate, estimate, estimate_with_theta
from rmodels.models.gam.layout import AdditiveRows, Layout, build_layout
from rmodels.models.gam.regression import Observations
from rmodels.models.gam.smooths import Smooth
from rmodels.models.gam.specification import SmoothCall, split_terms
from rmodels.models.glm.base import FamilyModel
from rmodels.models.glm.families import CountFamily, gaussian, to_family
from rmodels.models.glm.fit import control_entries
from rmodels.models.glm.irls import Control, irls
from rmodels.models.glm.response import prepare_response
from rmodels.numerics import Floats
from rmodels.numerics.rows import DenseRows
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector, Vector, named
from rmodels.printing.numbers import format_number, round_decimals, undefined
from rmodels.values.inputs import as_table, snapshot, to_value
from rmodels.values.kinds import numbers

_EDF_PER_LINE = 7
_EFFORT = ("maxit", "epsilon", "nthreads", "mgcv_tol", "mgcv_half", "keepData")


class AdditiveModel(FamilyModel):
    """The result of `gam`. Its `design` is that of the parametric terms."""

    layout: Layout
    estimate: Estimate

    compares_with_any = True
    """`anova` of an `lm` or a `glm` accepts it as another model."""

    r_fields = (
        "coefficients", "residuals", "fitted_values", "family", "linear_predictors", "deviance", "null_deviance",
        "weights", "prior_weights", "df_null", "y", "converged", "sig2", "scale", "edf", "edf1", "edf2", "hat", "R",
        "sp", "full_sp", "nsdf", "Ve", "Vp", "Vc", "gcv_ubre", "aic", "rank", "scale_estimated", "method", "smooth",
        "formula", "model", "terms", "xlevels", "offset", "df_residual", "optimizer", "outer_info", "call",
    )  # fmt: skip

    @cached_property
    def estimates(self) -> Estimates:
        values, root = self.estimate.coefficients, self.estimate.root
        return Estimates(
            names=self.layout.names, values=values, root=root, scale=self.scale, residual_df=self.df_residual
        )

    @property
    def term_spans(self) -> dict[str, slice]:
        return self.layout.spans

    def rows_on(self, frame: ModelFrame) -> AdditiveRows:
        return AdditiveRows(self.layout, frame)

    @property
    def log_likelihood(self) -> LogLikelihood:
        found = self.estimate
        used = found.edf if found.corrected_edf is None else found.corrected_edf
        df = min(float(used.sum()), len(used)) + self.scale_estimated + self.family.estimates_theta
        return LogLikelihood.of(found.edf.sum() + self.scale_estimated - self.aic / 2, df, len(self.frame))

    @property
    def model_rows(self) -> AdditiveRows:
        """The whole model matrix of the fitted rows."""
        return AdditiveRows(self.layout, self.frame)

    @property
    def mu(self) -> Floats:
        return self.estimate.mu

    def by_row(self, values: Floats) -> Vector:
        """mgcv's vectors have no names, so these keep the data's index and do not print it."""
        return Vector(values, index=self.frame.rows.index, name=self.terms.response, copy=True)

    def padded(self, values: Floats, from_fit: bool = False) -> Vector | NamedVector:
        """With gaps under `na.exclude`. R's direct search names what comes `from_fit` if there is a random effect."""
        is_named = from_fit and self.optimizer == "magic" and any(each.is_random for each in self.layout.smooths)
        return self.frame.padded(values) if is_named else Vector(self.frame.padded(values), name=self.terms.response)

    @property
    def coefficients(self) -> NamedVector:
        return named(self.estimate.coefficients, self.layout.names)

    @property
    def hat(self) -> Vector:
        return self.by_row(self.estimate.working_weights * self.model_rows.squared_norms(self.estimate.root))

    @public
    def hatvalues(self) -> Vector:
        """The leverages."""
        return self.hat

    influence = hatvalues

    @public
    def cooks_distance(self) -> Vector:
        """How far each row moves the fit."""
        return cooks_formula(self.residuals_of("pearson"), self.hat, 1 - self.hat, self.scale, self.edf.sum())

    @property
    def offset(self) -> Vector:
        return self.by_row(np.zeros(len(self.frame)) if self.frame.offset is None else self.frame.offset)

    @cached_property
    def null_deviance(self) -> float:
        response, offset, count = self.response, self.frame.offset, len(self.frame)
        with np.errstate(all="ignore"):
            if not self.design.intercept and self.optimizer == "magic":
                return self.family.deviance(
                    response, self.family.linkinv(np.zeros(count) if offset is None else offset)
                )
            if self.design.intercept and offset is not None:
                return irls(DenseRows(np.ones((count, 1)), True), response, self.family, offset, Control()).deviance
            return self.family.deviance(
                response, np.full(count, response.weights @ response.y / response.weights.sum())
            )

    @cached_property
    def df_residual(self) -> float:
        return len(self.frame) - float(self.estimate.edf.sum())

    @property
    def scale(self) -> float:
        return undefined(self.estimate.scale)

    sig2 = dispersion = scale

    @property
    def scale_estimated(self) -> bool:
        return self.estimate.scale_is_estimated

    @property
    def edf(self) -> NamedVector:
        return named(self.estimate.edf, self.layout.names)

    @property
    def edf1(self) -> NamedVector:
        return named(self.estimate.reference_edf, self.layout.names)

    @property
    def edf2(self) -> Array | None:
        with np.errstate(all="ignore"):
            return _array(self.estimate.corrected_edf)

    @property
    def R(self) -> Matrix:
        return Matrix(self.estimate.r, index=self.layout.names, columns=self.layout.names, copy=True)

    @property
    def Vp(self) -> Array | None:
        return _array(self.estimate.bayesian)

    @property
    def Ve(self) -> Array | None:
        return _array(self.estimate.frequentist)

    @property
    def Vc(self) -> Array | None:
        with np.errstate(all="ignore"):
            return _array(self.estimate.corrected)

    @property
    def sp(self) -> NamedVector:
        """The smoothing parameters that were estimated."""
        return self.full_sp.iloc[self.estimate.penalties.free]

    @property
    def full_sp(self) -> NamedVector:
        penalties = self.estimate.penalties
        values = penalties.given.copy()
        values[penalties.free] = np.exp(self.estimate.logs)
        return named(values, [each.name for each in penalties.each])

    @property
    def nsdf(self) -> int:
        return len(self.design.names)

    @property
    def gcv_ubre(self) -> NamedVector:
        return named([self.estimate.score], [self.settings["method"]])

    @cached_property
    def aic(self) -> float:
        found, deviance = self.estimate, self.deviance
        # The family estimates its scale as a mean deviance, and R makes that come out as the fit's own scale.
        if self.family.scale_parameters and not (self.family.family == "gaussian" and found.scale_is_estimated):
            deviance = (found.likelihood_scale or found.scale) * self.response.weights.sum()
        with np.errstate(all="ignore"):
            return self.family.aic(self.response, self.mu, deviance) + 2 * float(found.edf.sum())

    @property
    def rank(self) -> int:
        return self.estimate.root.shape[1]

    @property
    def method(self) -> str:
        return self.estimate.method

    @property
    def optimizer(self) -> str:
        return self.estimate.optimizer

    @property
    def outer_info(self) -> NamedList | None:
        if (end := self.estimate.convergence) is None:
            return None
        return NamedList(conv=end.outcome, iter=end.iterations, grad=_array(end.gradient), hess=_array(end.hessian))

    @property
    def smooth(self) -> list[NamedList]:
        return [_described(each) for each in self.layout.smooths]

    def heading(self) -> str:
        return f"{self.family.r_text()}Formula:\n{self.formula}\n"

    def r_text(self, digits: int | None = None) -> str:
        edf, size = self.estimate.edf, len(self.layout.names)
        text = f"Total model degrees of freedom {format_number(edf.sum())} \n"
        if self.layout.smooths:
            shares = [round_decimals(float(edf[each.span].sum()), 4) + 0.0 for each in self.layout.smooths]
            pattern, width = number_pattern(shares, 3, 100, 0)
            cells = (
                f"{pattern % each:>{width}} " + "\n" * (at % _EDF_PER_LINE == 0) for at, each in enumerate(shares, 1)
            )
            total = format_number(round_decimals(float(edf.sum()), 2))
            text = f"\nEstimated degrees of freedom:\n{''.join(cells)} total = {total} \n"
        rank = f"rank: {self.rank}/{size}" if self.rank < size else ""
        return (
            f"{self.heading()}{text}\n{self.method} score: {format_number(undefined(self.estimate.score))}     {rank}\n"
        )


def _array(values: Floats | None) -> Array | None:
    return None if values is None else values.copy().view(Array)


def _described(smooth: Smooth) -> NamedList:
    """The main fields of one of mgcv's smooth objects. Positions count from 1, as they do there."""
    fields = {"label": smooth.label, "term": list(smooth.term), "by": smooth.by or "NA", "dim": len(smooth.term)}
    fields |= {"df": smooth.size, "first.para": smooth.start + 1, "last.para": smooth.span.stop}
    fields |= {"S": [_array(each) for each in smooth.penalties], "rank": list(smooth.ranks)}
    return NamedList(fields | {"null.space.dim": smooth.null_dimension})


@records_call
def gam(
    call: Call,
    /,
    formula: Any,
    family: Any = gaussian,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = None,
    offset: Any = None,
    method: str = "GCV.Cp",
    *,
    control: Any = None,
    scale: float = 0,
    select: bool = False,
    knots: Any = None,
    sp: Any = None,
    gamma: float = 1,
    drop_unused_levels: bool = True,
    bs: Any = None,
    k: Any = None,
) -> AdditiveModel:
    """Fit a generalized additive model (mgcv's `gam`).

    The formula may hold `s()`, `te()` and `ti()`. `method` is "GCV.Cp", "REML" or "ML". `scale` is the known
    dispersion, or negative to estimate it. `sp` fixes smoothing parameters, except where it is negative. `gamma`
    above 1 gives smoother fits, and `select` lets whole terms shrink away. `knots` maps variables to their knots.
    `bs` and `k` belong inside `s()`: here R ignores them, and so does this function, with a warning.

    >>> fit = gam("Ozone ~ s(Temp) + s(Wind)", data=data("airquality"), method="REML")
    >>> summary(fit).s_table[["edf", "F"]].round(2)
             edf     F
    s(Temp) 3.43 15.94
    s(Wind) 3.39 10.54
    """
    family, method = to_family(family), choose(method, ("GCV.Cp", "REML", "ML"), "method")
    _check_control(control)
    fitted_by = "REML" if family.is_extended and method == "GCV.Cp" else method
    gamma, scale = check_number(gamma, "gamma", above=0), check_number(scale, "scale")
    environment = Environment.of(data, formula)
    terms = expand_terms(to_formula(formula), None if environment.table is None else environment.table.names)
    terms, calls = split_terms(terms)
    _warn_of_misplaced(call, calls, bs=bs, k=k)
    frame = build_frame(terms, environment, subset, weights, offset, na_action, drop_unused_levels=drop_unused_levels)
    response, design = prepare_response(family, frame), build_design(frame)
    layout, x = build_layout(frame, design, calls, _given_knots(knots, frame), bool(select))
    _warn_if_too_wide(layout, response.nobs)
    offset = frame.offset
    observations = Observations(x=x, response=response, offset=0.0 if offset is None else offset, family=family)
    has_unit_scale = not family.estimates_dispersion and (scale == 0 or fitted_by != "GCV.Cp")
    known = 1.0 if has_unit_scale else scale if scale > 0 else None
    settings = {"family": family, "method": method, "scale": scale, "select": select, "gamma": gamma}
    if isinstance(family, CountFamily) and family.estimates_theta:
        found = estimate_with_theta(observations, family, layout.smooths, fitted_by, sp, gamma)
    else:
        found = estimate(observations, layout.smooths, fitted_by, known, sp, gamma)
    return AdditiveModel(
        call=call,
        frame=frame,
        design=design,
        fitter=gam,
        settings=settings | {"knots": snapshot(knots), "sp": snapshot(sp), "drop_unused_levels": drop_unused_levels},
        layout=layout,
        estimate=found,
    )


def _check_control(control: Any) -> None:
    """The fit always runs until it settles, so the limits on its effort change nothing. Other entries would."""
    for name in control_entries(control):
        if python_name(name) not in _EFFORT:
            raise ArgumentError(f"gam() has no control '{name}': it accepts {', '.join(_EFFORT)}")


def _warn_of_misplaced(call: Call, smooths: tuple[SmoothCall, ...], **given: Any) -> None:
    for name, value in given.items():
        if value is not None:
            variables = ", ".join(smooths[0].variables) if smooths else "x"
            shown = f'"{value}"' if isinstance(value, str) else call.text_of(name)
            warn(f"gam() ignores '{name}', as R does: s({variables}, {name}={shown}) is the way to ask for it")


def _warn_if_too_wide(layout: Layout, rows: int) -> None:
    if len(layout.names) > rows:
        widest = max(layout.smooths, key=lambda each: each.size, default=None)
        cure = "drop some terms" if widest is None else f"reduce k, as in {widest.label}, which has {widest.size}"
        warn(f"Model has more coefficients than data ({len(layout.names)} for {rows} rows): {cure}")


def _given_knots(knots: Any, frame: ModelFrame) -> dict[str, Floats]:
    if knots is None:
        return {}
    if not isinstance(knots, Mapping) and not hasattr(knots, "columns"):
        raise ArgumentError("'knots' must map variables to their knots, as in {\"x\": [0, 12]}")
    table, found = as_table(knots, "knots"), {}
    labels = {frame.terms.plain_name(label): label for label in frame.terms.variables}
    for name in table.names:
        values = numbers(to_value(table.raw(name), "knots"), "'knots'").ravel()
        if not len(values) or not np.isfinite(values).all():
            raise ArgumentError(f"the knots of {name} must be finite numbers")
        if name in labels:
            found[labels[name]] = values.copy()
        elif name not in (frame.environment.table or (name,)):  # `update` may have dropped a column's term
            raise ArgumentError(f"variable '{name}' in 'knots' is absent{suggestion(name, labels)}")
    return found
