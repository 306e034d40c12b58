"""Estimated marginal means (Searle, Speed and Milliken 1980): averages of the rows of a reference grid."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from rmodels.comparisons.bases import Fit
from rmodels.comparisons.cells import Combinations, Names, listed, text_levels
from rmodels.comparisons.contrasts import Method, contrast
from rmodels.comparisons.grid import EmmGrid, EmmList
from rmodels.comparisons.reference import Slope, grid_of
from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError
from rmodels.language.deparser import deparse
from rmodels.language.formula import Formula, to_formula
from rmodels.language.nodes import Chain, Node, names_in
from rmodels.numerics import Floats
from rmodels.printing.text import tell

Specs: TypeAlias = str | Formula | Sequence[str | Formula]
_WEIGHTS = ("equal", "proportional", "outer", "cells", "flat")
_FOR_CONTRASTS = ("adjust", "ref", "reverse", "exclude", "include", "interaction", "ratios")
_TITLES = {"pairwise": "pairwise differences", "revpairwise": "pairwise differences", "poly": "polynomial contrasts",
           "trt.vs.ctrl": "differences from control", "eff": "differences from grand mean"}  # fmt: skip


@public
def emmeans(
    object: Fit | EmmGrid | EmmList,
    specs: Specs,
    by: Names | None = None,
    *,
    contr: Method | None = None,
    weights: VectorLike = "equal",
    **options: object,
) -> EmmGrid | EmmList:
    """The means of a factor's levels, adjusted for the rest of the model (emmeans' `emmeans`).

    Args:
        object: A fit, or a grid.
        specs: The factors, as names or as a formula such as "~ a | b", which gives `a` within each level of `b`.
            A family of contrasts to the left, as in "pairwise ~ a", gives a list of the means and their contrasts.
        by: The variables that split the result into groups.
        contr: Contrasts to go with the means, as for `contrast`.
        weights: Those of the levels that are averaged over: "equal", "proportional", "outer", "cells", "flat",
            or a number for each.
        **options: Those of `ref_grid`, such as `at`, and defaults for `summary`, such as `type` and `adjust`.

    >>> predict(emmeans(lm("breaks ~ wool + tension", data=data("warpbreaks")), "~ tension"))
    [1] 36.38889 26.38889 21.66667
    """
    return _means(object, specs, by, contr, weights, options)


@public
def emtrends(
    object: Fit,
    specs: Specs,
    var: str,
    delta_var: float | None = None,
    *,
    by: Names | None = None,
    contr: Method | None = None,
    weights: VectorLike = "equal",
    **options: object,
) -> EmmGrid | EmmList:
    """The slope of a covariate at each level of other predictors (emmeans' `emtrends`).

    Args:
        object: The fit.
        specs, by, contr, weights: As for `emmeans`.
        var: The covariate, or a term such as "log(x)".
        delta_var: The step over which the slope is taken. The default is a thousandth of the range.
        **options: Those of `ref_grid`, and defaults for `summary`.

    >>> predict(emtrends(lm("mpg ~ wt * am", data=data("mtcars")), "~ am", var="wt"))
    [1] -3.785908 -9.084268
    """
    return _means(object, specs, by, contr, weights, options, Slope(var, delta_var))


def _means(
    x: object, specs: Specs, by: Names | None, contr: Method | None, weights: VectorLike, options: dict[str, object],
    slope: Slope | None = None,
) -> EmmGrid | EmmList:  # fmt: skip
    several = [specs] if isinstance(specs, str | Formula) else list(specs)
    are_formulas = all(isinstance(each, Formula) or "~" in each for each in several)
    requests = list(map(read_specs, several)) if are_formulas else [(None, list(map(str, several)), [])]
    has_contrasts = contr is not None or any(left is not None for left, _, _ in requests)
    for_contrasts = {name: options.pop(name) for name in _FOR_CONTRASTS if has_contrasts and name in options}
    reference = grid_of(x, {"infer": (True, False)} | options, slope)
    for_contrasts |= {name: options[name] for name in ("infer", "side", "null", "delta") if name in options}
    found, title = EmmList(), "emtrends" if slope else "emmeans"
    for left, names, grouping in requests:
        means, method = marginal(reference, names, listed(by) or grouping, weights), deparse(left) if left else contr
        if not slope:
            _mention_interactions(reference, means)
        if not are_formulas or isinstance(specs, str | Formula):
            if method is None:
                return means
            return EmmList({title: means, "contrasts": contrast(means, method, **for_contrasts)})  # type: ignore[arg-type]
        subject = " | ".join(", ".join(part) for part in (names, grouping) if part)
        found[f"{title} of {subject}"] = means
        if method is not None:
            name = f"{_TITLES.get(str(method), 'contrasts')} of {subject}"
            found[name] = contrast(means, method, name="1", **for_contrasts)  # type: ignore[arg-type]
    return found


def read_specs(specs: str | Formula) -> tuple[Node | None, list[str], list[str]]:
    """The left side of a formula, the variables on its right, and those after a bar."""
    formula = to_formula(specs)
    right = formula.predictors
    first, *others = right.operands if isinstance(right, Chain) and right.operators[0] == "|" else (right,)
    return formula.response, list(names_in(first)), [name for node in others for name in names_in(node)]


def marginal(grid: EmmGrid, names: Sequence[str], by: Sequence[str], weights: VectorLike = "equal") -> EmmGrid:
    """The average over all other variables."""
    rows = grid.combinations
    kept = rows.known([name for name in (*names, *by) if name != "1"])
    kept = list(dict.fromkeys([*kept, *(outer for name in kept for outer in grid.nesting.get(name, ()))]))
    averaged = [name for name in rows.varying() if name not in kept]
    groups = rows.groups(kept)
    order, starts = np.concatenate(groups), np.cumsum([0, *map(len, groups[:-1])])
    shares = _weights(grid, averaged, weights)[order]
    shares = shares / np.repeat(np.add.reduceat(shares, starts), list(map(len, groups)))
    functions = grid.functions.replace(
        rows=np.add.reduceat(np.nan_to_num(shares)[:, None] * grid.functions.rows[order], starts),
        offset=np.add.reduceat(np.where(shares == 0, 0, shares * grid.functions.offset[order]), starts),
    )
    return grid.replace(
        combinations=rows.take(order[starts], kept) if kept else Combinations.crossing({"1": text_levels(["overall"])}),
        functions=functions, counts=np.add.reduceat(grid.counts[order], starts), by=list(by), pairwise_by=None,
        heading="emmean" if grid.heading == "prediction" else grid.heading, averaged=[*grid.averaged, *averaged],
        nesting={name: outer for name, outer in grid.nesting.items() if name in kept},
        compared=None, is_reference=False,
    )  # fmt: skip


def _weights(grid: EmmGrid, averaged: Sequence[str], weights: VectorLike) -> Floats:
    """One for each row of the grid."""
    rows = grid.combinations

    def totals(names: Sequence[str]) -> Floats:
        return np.bincount(rows.keys(names), grid.counts).astype(float)[rows.keys(names)]

    if not averaged:
        return np.ones(rows.count)
    if not isinstance(weights, str):
        given, keys = np.asarray(weights, float).ravel(), rows.keys(averaged)
        if len(given) != keys.max() + 1 or not (given >= 0).all():
            raise ArgumentError(f"'weights' needs {keys.max() + 1} numbers, none negative, for {', '.join(averaged)}")
        return given[keys]
    match choose(weights, _WEIGHTS, "weights"):
        case "proportional":
            return totals(averaged)
        case "outer":
            return np.prod([totals([name]) for name in averaged], axis=0)
        case "cells":
            return grid.counts
        case "flat":
            return np.sign(grid.counts)
    return _equal_weights(rows, {name: outer for name, outer in grid.nesting.items() if name in averaged})


def _equal_weights(rows: Combinations, nesting: Mapping[str, Sequence[str]]) -> Floats:
    """The levels of a nested factor share the weight of the level that holds them."""
    weights = np.ones(rows.count)
    for name, outer in nesting.items():
        for group in rows.groups(outer):
            weights[group] /= len(np.unique(rows.codes[name][group]))
    return weights


def _mention_interactions(reference: EmmGrid, means: EmmGrid) -> None:
    kept = set(means.combinations.levels)
    if not reference.nesting and any(kept < term for term in reference.terms or ()):
        tell("NOTE: Results may be misleading due to involvement in interactions")
