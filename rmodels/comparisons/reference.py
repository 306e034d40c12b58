"""The reference grid: a model's predictions at every combination of its predictors' reference levels."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rmodels.comparisons.bases import Fit, basis_of, predictions
from rmodels.comparisons.cells import Combinations, Names, listed
from rmodels.comparisons.functions import Basis, LinearFunctions
from rmodels.comparisons.grid import EmmGrid, EmmList, first_grid, nesting_text
from rmodels.comparisons.predictors import MOST_GRID_CELLS, Predictors, Reduction
from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import public
from rmodels.core.limits import check_size
from rmodels.core.matching import parameters_of
from rmodels.core.types import VectorLike
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError, suggestion
from rmodels.formulas.frame import OFFSET, ModelFrame
from rmodels.inference.coefficient_tests import Covariance
from rmodels.numerics import Floats
from rmodels.printing.text import tell
from rmodels.values.kinds import numbers


class Slope(NamedTuple):
    """The variable or term of a trend, and the step of its difference quotient."""

    name: str
    step: float | None


@public
def ref_grid(
    object: Fit,
    at: Mapping[str, VectorLike] | None = None,
    cov_reduce: Reduction = True,
    cov_keep: Names = "2",
    *,
    vcov: Covariance | None = None,
    offset: float | None = None,
    nesting: bool | None = True,
    regrid: str | None = None,
    mode: str | None = None,
    lmer_df: str | None = None,
    **options: object,
) -> EmmGrid:
    """A model's predictions for each combination of its factors, at the means of its covariates (emmeans' `ref_grid`).

    Args:
        object: The fit.
        at: Other values for some predictors, such as `{"age": [20, 40]}`.
        cov_reduce: A function that gives a covariate's values in place of its mean. False keeps them all.
        cov_keep: The covariates that keep all their values. "2" stands for those with at most two.
        vcov: Another covariance matrix, or a function such as `vcovHC` that makes one from the fit.
        offset: A number in place of the model's offset.
        nesting: None treats nested factors as crossed.
        regrid: "response" transforms the predictions back before anything is averaged.
        mode: For `polr`, "latent", "linear.predictor", "cum.prob", "exc.prob", "prob" or "mean.class". For
            `multinom`, "prob" or "latent".
        lmer_df: For `lmer`, "kenward-roger", "satterthwaite" or "asymptotic".
        **options: Defaults for `summary`, such as `type`.

    >>> ref_grid(lm("mpg ~ factor(cyl) + wt", data=data("mtcars")))
    'emmGrid' object with variables:
        cyl = 4, 6, 8
        wt = 3.2172
    """
    shape = {"vcov": vcov, "offset": offset, "nesting": nesting, "regrid": regrid, "mode": mode, "lmer_df": lmer_df}
    return grid_of(object, {"at": at, "cov_reduce": cov_reduce, "cov_keep": cov_keep} | shape | options)


def _built(
    fit: Fit,
    slope: Slope | None,
    at: Mapping[str, VectorLike] | None = None,
    cov_reduce: Reduction = True,
    cov_keep: Names = "2",
    vcov: Covariance | None = None,
    offset: float | None = None,
    nesting: bool | None = True,
    regrid: str | None = None,
    mode: str | None = None,
    lmer_df: str | None = None,
) -> EmmGrid:
    if not isinstance(at, Mapping | None):
        raise ArgumentError("'at' must be a dict, such as {\"age\": [20, 40]}")
    predictors = Predictors(fit)
    crossed = predictors.crossing(at or {}, cov_reduce, listed(cov_keep))
    cells = crossed.count * len(fit.estimates.names)
    check_size("the reference grid's rows times the coefficients", cells, MOST_GRID_CELLS, "use 'at' for fewer levels")
    observed, weights = predictors.observed(crossed)
    if nests := predictors.nesting() if nesting else {}:
        tell(f"NOTE: A nesting structure was detected in the fitted model:\n    {nesting_text(nests)}")
    for inner, outer in nests.items():
        crossed = crossed.take(np.isin(crossed.keys([inner, *outer]), observed.keys([inner, *outer])))
    keys = crossed.keys(list(observed.levels))
    counts = np.bincount(observed.keys(list(observed.levels)), weights, keys.max() + 1)[keys]
    basis, notes = basis_of(fit, vcov, lmer_df)

    def predicted(frame: ModelFrame) -> EmmGrid:
        grid = predictions(fit, basis, crossed, _with_offset(frame, fit.frame, offset), mode)
        return grid if regrid is None else regridded(grid, regrid)

    grid = predicted(predictors.frame_on(crossed))
    if slope:
        frame, step = _stepped(predictors, crossed, slope)
        low, high = grid.functions, predicted(frame).functions
        slopes = low.replace(rows=(high.rows - low.rows) / step, offset=(high.offset - low.offset) / step)
        grid = grid.replace(functions=slopes, scale=None, heading=f"{slope.name}.trend")
    is_linear = grid.combinations is crossed and mode in (None, "latent") and regrid is None
    counts = np.resize(counts, grid.combinations.count)
    return grid.replace(
        counts=counts, nesting=nests, terms=predictors.terms if is_linear else None, notes=notes, is_reference=True
    )


def _with_offset(frame: ModelFrame, fitted: ModelFrame, offset: float | None) -> ModelFrame:
    """An offset that was an argument of the fit stands at its mean."""
    values = frame.values
    if offset is not None:
        values = {label: value for label, value in values.items() if label not in frame.terms.offsets}
    elif OFFSET in fitted.values:
        offset = numbers(fitted.values[OFFSET]).mean()
    return frame if offset is None else frame.replace(values=values | {OFFSET: np.full(len(frame), offset)})


def _stepped(predictors: Predictors, grid: Combinations, slope: Slope) -> tuple[ModelFrame, float]:
    """The frame a small step along a covariate, or along a term such as `log(x)`."""
    name, known = (
        slope.name,
        {label: predictors.frame.values[label] for label in predictors.sources} | predictors.values,
    )
    if not isinstance(fitted := known.get(name), np.ndarray) or name in predictors.factors:
        raise ArgumentError(
            f"'var' must be a numeric predictor of the model, not {name}{suggestion(name, set(known) - {name})}"
        )
    step = 0.001 * np.ptp(fitted) if slope.step is None else check_number(slope.step, "delta_var", above=0)
    if name in grid.levels:
        return predictors.frame_on(grid.replace(levels=grid.levels | {name: grid.levels[name] + step})), step
    frame = predictors.frame_on(grid)
    return frame.replace(values=frame.values | {name: numbers(frame.values[name]) + step}), step


def regridded(grid: EmmGrid, transform: str) -> EmmGrid:
    if choose(transform, ("response", "unlink", "mu", "none"), "transform") == "none" or grid.scale is None:
        return grid
    values, slopes = grid.scale.back(grid.functions.values)
    functions = grid.functions.tangent(
        grid.functions.basis, values, np.nan_to_num(slopes)[:, None] * grid.functions.rows
    )
    return grid.replace(functions=functions, scale=None, heading=grid.scale.heading, terms=None)


@public
def regrid(object: EmmGrid | EmmList, transform: str = "response") -> EmmGrid:
    """Move a grid to the scale of the response, so that later means and contrasts are on it (emmeans' `regrid`).

    Args:
        object: The grid.
        transform: "response", or "none" to leave it as it is.

    >>> predict(regrid(emmeans(lm("log(breaks) ~ wool", data=data("warpbreaks")), "wool")))
    [1] 27.58961 23.69551
    """
    grid = regridded(first_grid(object, "regrid"), transform)
    if not callable((old := grid.functions).basis.df):
        return grid
    # As in R, a later contrast gets the fewest degrees of freedom among its means, which become the coefficients.
    basis = Basis(values=np.nan_to_num(old.values), root=old.root, df=partial(_fewest_df, old.df))
    functions = LinearFunctions(basis=basis, rows=np.eye(len(old.rows)), offset=0 * old.values)
    notes = [re.sub(r"method: ([\w-]+)$", r"method: inherited from \1 when re-gridding", note) for note in grid.notes]
    return grid.replace(functions=functions, notes=notes)


def _fewest_df(df: Floats, contrast: Floats) -> float:
    return df[contrast[0] != 0].min(initial=np.inf)


def grid_of(x: object, options: Mapping[str, Any], slope: Slope | None = None) -> EmmGrid:
    """A grid as it is, or a model's reference grid. The options are those of `ref_grid`."""
    options = {name.rstrip("._"): value for name, value in options.items()}  # R's `vcov.`
    shape = {name: options.pop(name) for name in parameters_of(_built).positional[2:] if name in options}
    if isinstance(x, Fit):
        return _built(x, slope, **shape).with_options(**options)
    if not isinstance(x, EmmGrid | EmmList) or slope:
        no_method("ref_grid", x)
    if shape:
        raise ArgumentError(f"'{next(iter(shape))}' shapes the reference grid, so it must be given with the model")
    return first_grid(x, "emmeans").with_options(**options)
