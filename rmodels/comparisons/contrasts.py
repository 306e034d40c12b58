"""Contrasts among the rows of a grid."""

import itertools
import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from rmodels.comparisons.cells import Combinations, Names, listed, text_levels
from rmodels.comparisons.families import ADJUSTMENTS, Comparisons, family
from rmodels.comparisons.grid import EmmGrid, EmmList, Grouping, first_grid
from rmodels.comparisons.predictors import MOST_GRID_CELLS
from rmodels.comparisons.summaries import Settings
from rmodels.core.arguments import check_number, choose, chosen_positions
from rmodels.core.boundary import public
from rmodels.core.limits import check_size
from rmodels.core.types import Selection, VectorLike
from rmodels.errors import ArgumentError
from rmodels.numerics import Floats
from rmodels.printing.numbers import format_number
from rmodels.values.kinds import text_as_number

Method: TypeAlias = str | Mapping[str, VectorLike] | Sequence[VectorLike] | pd.DataFrame
_STILL = (
    "Note: contrasts are still on the {} scale. Consider using\n"
    "      regrid() if you want contrasts of back-transformed estimates."
)


@public
def contrast(
    object: EmmGrid | EmmList,
    method: Method = "eff",
    interaction: bool | Names | Mapping[str, str] = False,
    by: Grouping = ...,
    *,
    name: str = "contrast",
    simple: Names | None = None,
    ratios: bool = True,
    reverse: bool = False,
    ref: Selection | None = None,
    exclude: Selection | None = None,
    include: Selection | None = None,
    **options: object,
) -> EmmGrid | EmmList:
    """Compare marginal means, within each group of `by` (emmeans' `contrast`).

    Args:
        object: The result of `emmeans`, `emtrends` or `contrast`.
        method: "pairwise", "revpairwise", "trt.vs.ctrl", "trt.vs.ctrlk", "consec", "mean_chg", "poly", "helmert",
            "eff" or "del.eff", or a dict with the coefficients of each of your own contrasts.
        interaction: A family for each factor, or one for all, to get contrasts of contrasts. True uses `method`.
        by: The variables within whose groups to compare, or None. The default is those of the grid.
        name: The heading of the contrasts' labels.
        simple: The factors to compare within all the others, or "each" for each in turn.
        ratios: False keeps differences on a log or logit scale from being transformed back to ratios.
        reverse: Whether to subtract the other way round.
        ref: The control of "trt.vs.ctrl", by its label or its number from 1.
        exclude, include: The levels to leave out, or the only ones to use.
        **options: Defaults for `summary`, such as `adjust`.

    >>> predict(contrast(emmeans(lm("weight ~ group", data=data("PlantGrowth")), "group"), "trt.vs.ctrl"))
    [1] -0.371  0.494
    """
    grid = first_grid(object, "contrast").with_options(by)

    def within(by: Sequence[str]) -> EmmGrid:
        compared, groups = _grouped(grid.combinations, by)
        if interaction:
            labels, weights = _interactions(compared, method if interaction is True else interaction, reverse)
            adjust = "none"
        else:
            (names, weights), adjust = _comparisons(_labels(compared), method, reverse, ref, exclude, include)
            labels = Combinations.crossing({name: text_levels(names)})
        if not len(weights):
            raise ArgumentError("there is nothing to compare: each group has only one estimate")
        check_size(
            "the contrasts times the coefficients",
            len(groups) * len(weights) * grid.functions.rows.shape[1],
            MOST_GRID_CELLS,
        )
        scale, notes = grid.scale and grid.scale.of_differences(), list(grid.notes)
        if grid.scale and not (scale and ratios and np.abs(weights.sum(axis=1)).max() < 1e-3):
            scale, notes = None, notes if interaction else [_STILL.format(grid.scale.name), *notes]
        combinations = labels.within(grid.combinations.take(groups[:, 0], by))
        settings = Settings(
            infer=(False, True), adjust=adjust, type=grid.settings.type, level=grid.settings.level, df=grid.settings.df
        )
        return grid.replace(
            combinations=combinations, functions=grid.functions.combined(weights, groups), heading="estimate",
            counts=np.ones(combinations.count), scale=scale, notes=notes, by=by, terms=None, nesting={},
            settings=settings.changed(options), contrast_names=[*labels.levels, *grid.contrast_names],
            pairwise_by=by if adjust == "tukey" else None, compared=(compared, weights), is_reference=False,
        )  # fmt: skip

    names = list(grid.combinations.levels)
    if simple == "each":
        return EmmList({
            f"simple contrasts for {each}": within([other for other in names if other != each]) for each in names
        })  # fmt: skip
    return within(
        grid.by if simple is None else [each for each in names if each not in grid.combinations.known(simple)]
    )


def pairwise(x: EmmGrid | EmmList, reverse: bool = False, **options: object) -> EmmGrid | EmmList:
    """`pairs` of a grid."""
    return contrast(x, "pairwise", reverse=reverse, **options)  # type: ignore[arg-type]


def _grouped(rows: Combinations, by: Sequence[str]) -> tuple[Combinations, np.ndarray]:
    """What is compared in each group, and the groups' row numbers."""
    groups, names = rows.groups(by), [name for name in rows.levels if name not in by]
    keys = rows.keys(names)
    if any(not np.array_equal(keys[group], keys[groups[0]]) for group in groups[1:]):
        raise ArgumentError(
            f"the groups of {', '.join(by)} have different levels: choose one with 'at', or pass by=None"
        )
    if not names:
        raise ArgumentError("there is nothing to compare: every variable is in 'by'")
    return rows.take(groups[0], names), np.array(groups)


def _labels(rows: Combinations) -> list[str]:
    """A number gets its variable's name before it, and a label with an operator in it gets parentheses."""
    columns = []
    for name in rows.levels:
        texts = rows.texts(name)
        is_numeric = not any(np.isnan(text_as_number(text)) for text in set(texts))
        columns.append([name + text for text in texts] if is_numeric else texts)
    return [f"({label})" if re.search(r"[-+*/]", label) else label for label in map(" ".join, zip(*columns))]


def _comparisons(
    levels: list[str],
    method: Method,
    reverse: bool,
    ref: Selection | None,
    exclude: Selection | None,
    include: Selection | None,
) -> tuple[Comparisons, str]:
    """The contrasts, and their usual adjustment."""
    if not isinstance(method, str):
        is_named = isinstance(method, Mapping | pd.DataFrame)
        given = dict(method) if is_named else {_as_call(row): row for row in method}  # type: ignore[arg-type]
        rows = [np.asarray(row, float).ravel() for row in given.values()]
        if any(len(row) != len(levels) or not np.isfinite(row).all() for row in rows):
            raise ArgumentError(
                f"Nonconforming number of contrast coefficients: each contrast needs {len(levels)} numbers"
            )
        return Comparisons(list(map(str, given)), np.array(rows)), "none"
    method = choose(method, tuple(ADJUSTMENTS), "method")
    dropped = [] if exclude is None else chosen_positions(levels, exclude, "exclude")
    used = [at for at in sorted(chosen_positions(levels, include, "include")) if at not in dropped]
    controls = [] if ref is None else chosen_positions(levels, ref, "ref")
    if not set(controls) <= set(used):
        raise ArgumentError("'ref' is among the levels that are left out")
    found = family(method, [levels[at] for at in used], reverse, [used.index(at) for at in controls])
    weights = np.zeros((len(found.names), len(levels)))
    weights[:, used] = found.weights
    return Comparisons(found.names, weights), ADJUSTMENTS[method]


def _as_call(row: object) -> str:
    return f"c({', '.join(format_number(value, 15) for value in np.asarray(row, float).ravel())})"


def _interactions(compared: Combinations, given: object, reverse: bool) -> tuple[Combinations, Floats]:
    """The products of a family of contrasts for each factor, with the first factor's varying fastest."""
    names = compared.varying()
    kinds = listed([given[name] for name in names] if isinstance(given, Mapping) else given)  # type: ignore[arg-type]
    labels, weights = Combinations.crossing({}), np.ones((1, compared.count))
    for name, kind in zip(names, itertools.cycle(kinds)):
        kind = choose(kind, tuple(ADJUSTMENTS), "interaction")
        part = family(kind, _labels(Combinations.crossing({name: compared.levels[name]})), reverse)
        check_size("the number of coefficients in the contrasts", weights.size * len(part.names), MOST_GRID_CELLS)
        weights = (weights * part.weights[:, None, compared.codes[name]]).reshape(-1, compared.count)
        labels = labels.within(Combinations.crossing({f"{name}_{kind}": text_levels(part.names)}))
    return labels, weights


@public
def eff_size(object: EmmGrid | EmmList, sigma: float, edf: float, method: Method = "pairwise") -> EmmGrid:
    """Cohen's effect sizes: contrasts divided by a standard deviation (emmeans' `eff_size`).

    Args:
        object: The result of `emmeans`.
        sigma: The standard deviation, such as `sigma(fit)`.
        edf: The degrees of freedom of `sigma`, whose uncertainty widens the intervals.
        method: The contrasts, as for `contrast`.

    >>> fit = lm("weight ~ group", data=data("PlantGrowth"))
    >>> predict(eff_size(emmeans(fit, "group"), sigma(fit), 27))
    [1]  0.5951477 -0.7924609 -1.3876086
    """
    sigma, edf = check_number(sigma, "sigma", above=0), np.inf if edf == np.inf else check_number(edf, "edf", above=0)
    grid = first_grid(contrast(first_grid(object, "eff_size").replace(scale=None), method), "eff_size")
    old, basis = grid.functions, grid.functions.basis
    # log(sigma) joins the coefficients as one more, which is independent of them.
    root = np.pad(basis.root, (0, 1))
    root[-1, -1] = (2 * edf) ** -0.5
    df = basis.df if not callable(basis.df) else float(np.nanmin(old.df))
    wider = basis.replace(values=np.append(basis.values, 0), root=root, df=df, null_space=None)
    slopes = np.column_stack((old.rows, -old.linear_values)) / sigma
    return grid.replace(
        functions=old.tangent(wider, old.values / sigma, slopes), heading="effect.size",
        settings=grid.settings.replace(infer=(True, False), adjust="none"),
        notes=[*grid.notes, f"sigma used for effect sizes: {format_number(sigma, 4)}"],
    )  # fmt: skip
