"""`gam`: from its arguments to a fit."""

from collections.abc import Mapping

import numpy as np

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import records_call
from rmodels.core.types import Data, FormulaLike, NaAction, VectorLike
from rmodels.errors import ArgumentError, suggestion, warn
from rmodels.evaluation.environment import Environment
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.matrix import build_design
from rmodels.formulas.terms import expand_terms
from rmodels.language.call import Call
from rmodels.language.formula import to_formula
from rmodels.language.spelling import python_name
from rmodels.models.gam.estimation import estimate, estimate_with_theta
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.gam.layout import Layout, build_layout
from rmodels.models.gam.regression import Observations
from rmodels.models.gam.specification import SmoothCall, split_terms
from rmodels.models.glm.families import CountFamily, FamilyLike, gaussian, to_family
from rmodels.models.glm.fit import control_entries
from rmodels.models.glm.response import prepare_response
from rmodels.numerics import Floats
from rmodels.numerics.threads import one_blas_thread
from rmodels.values.inputs import as_table, snapshot, to_value
from rmodels.values.kinds import numbers

_EFFORT = ("maxit", "epsilon", "nthreads", "mgcv_tol", "mgcv_half", "keepData")
"""The fit always runs until it settles, so these entries of `control` change nothing. Others would."""


@records_call
def gam(
    call: Call,
    /,
    formula: FormulaLike,
    family: FamilyLike = gaussian,
    data: Data | None = None,
    weights: VectorLike | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    offset: VectorLike | None = None,
    method: str = "GCV.Cp",
    *,
    control: Mapping[str, object] | None = None,
    scale: float = 0,
    select: bool = False,
    knots: Data | None = None,
    sp: VectorLike | None = None,
    gamma: float = 1,
    drop_unused_levels: bool = True,
    bs: object = None,
    k: object = None,
) -> AdditiveModel:
    """Fit a generalized additive model (mgcv's `gam`).

    Args:
        formula: The model, which may hold `s()`, `te()` and `ti()`.
        family: Any family of `glm`, or `nb` or `negbin`.
        data: The table that holds the variables.
        weights: The prior weights, as numbers or as R text.
        subset: The rows to use, as a mask or as R text.
        na_action: What to do with rows that have missing values.
        offset: A known part of the linear predictor, which predictions leave out.
        method: What chooses the smoothness: "GCV.Cp", "REML" or "ML".
        control: Limits such as `maxit` are accepted, and change nothing.
        scale: The known dispersion, or a negative number to estimate it.
        select: Whether whole terms may shrink away.
        knots: The knots of each variable, by its name.
        sp: Fixed smoothing parameters, with negative numbers for those to estimate.
        gamma: A value above 1 gives smoother fits.
        drop_unused_levels: Whether to drop the levels of factors that no row has.
        bs: This belongs inside `s()`. Here it is ignored, as in R, with a warning.
        k: This too belongs inside `s()`, and is ignored with a warning.

    >>> fit = gam("Ozone ~ s(Temp) + s(Wind)", data=data("airquality"), method="REML")
    >>> summary(fit).s_table[["edf", "F"]].round(2)
             edf     F
    s(Temp) 3.43 15.94
    s(Wind) 3.39 10.54
    """
    family, method = to_family(family), choose(method, ("GCV.Cp", "REML", "ML"), "method")
    for name in control_entries(control):
        if python_name(name) not in _EFFORT:
            raise ArgumentError(f"gam() has no control '{name}': it accepts {', '.join(_EFFORT)}")
    fitted_by = "REML" if family.is_extended and method == "GCV.Cp" else method
    gamma, scale = check_number(gamma, "gamma", above=0), check_number(scale, "scale")
    environment = Environment.of(data, formula)
    terms = expand_terms(to_formula(formula), None if environment.table is None else environment.table.names)
    terms, calls = split_terms(terms)
    _warn_of_misplaced(call, calls, bs=bs, k=k)
    frame = build_frame(terms, environment, subset, weights, offset, na_action, drop_unused_levels=drop_unused_levels)
    response, design = prepare_response(family, frame), build_design(frame)
    with one_blas_thread(len(frame), len(design.names) + 10 * len(calls)):
        layout, x = build_layout(frame, design, calls, _given_knots(knots, frame), bool(select))
    _warn_if_too_wide(layout, response.nobs)
    shift = 0.0 if frame.offset is None else frame.offset
    observations = Observations(x=x, response=response, offset=shift, family=family)
    has_unit_scale = not family.estimates_dispersion and (scale == 0 or fitted_by != "GCV.Cp")
    known = 1.0 if has_unit_scale else scale if scale > 0 else None
    settings = {"family": family, "method": method, "scale": scale, "select": select, "gamma": gamma}
    with one_blas_thread(*x.shape):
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
        method=found.method,
        optimizer=found.optimizer,
        scale_estimated=found.scale_is_estimated,
        nsdf=len(design.names),
    )


def _warn_of_misplaced(call: Call, smooths: tuple[SmoothCall, ...], **given: object) -> None:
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


def _given_knots(knots: Data | None, frame: ModelFrame) -> dict[str, Floats]:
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
