"""`regsubsets`: from a formula or a matrix to the best subsets of its columns."""

import string
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np

from rmodels.core.arguments import check_count, choose, chosen_positions
from rmodels.core.boundary import records_call
from rmodels.core.types import FormulaLike, MatrixLike, NaAction, Selection, VectorLike
from rmodels.errors import ArgumentError, DataError, LimitError, some_of, warn
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.matrix import INTERCEPT, DesignMatrix, build_design
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.language.from_formulaic import is_formulaic
from rmodels.selection.leaps import methods
from rmodels.selection.leaps.results import SubsetSearch
from rmodels.selection.pool import regressions_on
from rmodels.selection.regressions import Group, Regressions
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Columns

MAX_NBEST = 1000
_METHODS = {"exhaustive": methods.exhaustive, "backward": methods.backward, "forward": methods.forward}


@records_call
def regsubsets(
    call: Call,
    /,
    x: FormulaLike | MatrixLike,
    data: MatrixLike | None = None,
    weights: VectorLike | None = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: Selection | None = None,
    force_out: Selection | None = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    nested: bool | None = None,
    *,
    y: VectorLike | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
) -> SubsetSearch:
    """The `nbest` best subsets of each size up to `nvmax` of a design's columns (leaps' `regsubsets`).

    `summary` gives `which`, `rsq`, `rss`, `adjr2`, `cp` and `bic`; `coef(result, id)` takes its row numbers.

    Args:
        x: A formula, or a matrix of predictors.
        data: The table that holds the formula's variables.
        weights: The weights of the rows.
        nbest: The number of subsets to keep of each size.
        nvmax: The largest size, or None for all the columns.
        force_in: The columns that every subset has, as names, numbers from 1 or truth values.
        force_out: The columns that no subset has.
        intercept: Whether the models have an intercept.
        method: The search is "exhaustive", "forward" or "backward".
        really_big: Whether to allow a slow exhaustive search of over 50 columns.
        nested: Whether a stepwise search reports only the models on its path. It does by default if `nbest` is 1.
        y: The response, if `x` is a matrix.
        subset: The rows to use, as R text or as values.
        na_action: What to do with rows that have missing values, such as "na.exclude".

    >>> best = regsubsets("mpg ~ .", data=data("mtcars"), nvmax=3)
    >>> summary(best).bic
    [1] -37.79462 -46.34824 -46.77320
    >>> coef(best, 3)
    (Intercept)          wt        qsec          am
       9.617781   -3.916504    1.225886    2.935837
    """
    method, keep = choose(method, tuple(_METHODS), "method"), check_count(nbest, "nbest")
    if keep > MAX_NBEST:
        raise LimitError(f"'nbest' is {keep:,}, past the limit of {MAX_NBEST:,}")
    if is_formula := isinstance(x, str | Formula) or is_formulaic(x):
        if y is not None:
            raise ArgumentError("'y' goes with a matrix: a formula has its own response")
        rows = _design_matrix(build_frame(x, data, subset, weights, na_action=na_action), intercept)
        names = rows.design.names
    else:
        table = _as_table(x, data if y is None else y)
        rows = _design_matrix(build_frame("y ~ x", table, subset, weights, na_action=na_action), intercept)
        names = [INTERCEPT] * rows.has_intercept + _column_names(rows.frame.values["x"])
    regressions, constant = regressions_on(rows), [0] * rows.has_intercept
    nullrss = regressions.total(constant)

    forced = constant + _marked(names, len(constant), force_in, "force_in")
    banned = _marked(names, len(constant), force_out, "force_out")
    if both := [names[column] for column in forced if column in banned]:
        raise ArgumentError(f"Can't force the same variable in and out: {some_of(both)}")
    free = sorted(set(range(len(names))).difference(forced, banned))
    order = forced + free + banned
    dependent = _dependent(regressions, order, forced, names)
    if not (independent := [column for column in free if column not in dependent]):
        raise ArgumentError("there is no column to choose from")
    largest = len(names) - len(dependent)
    if nvmax is not None:
        largest = min(largest, check_count(nvmax, "nvmax", len(forced) - len(constant) + 1) + len(constant))

    most, is_nested = min(len(independent), largest - len(forced)), keep == 1 if nested is None else nested
    problem = methods.Problem(regressions, forced, free, independent, most, keep, is_nested)
    if method == "exhaustive":
        methods.check_exhaustive(problem, really_big)
    found = _ranked(problem, _METHODS[method](problem))
    _warn_of_detours(found, len(forced) - len(constant))
    return SubsetSearch(
        call=_as_written(call) if is_formula else None,
        method=method,
        nbest=keep,
        nvmax=largest,
        intercept=rows.has_intercept,
        names=tuple(names),
        order=tuple(order),
        dependent=tuple(dependent),
        forced_in=tuple(forced),
        forced_out=tuple(banned),
        subsets=tuple((*forced, *each.columns) for each in found),
        subset_rss=np.array([each.rss for each in found]),
        regressions=regressions,
        nn=regressions.rows,
        nullrss=nullrss,
        sserr=regressions.fit(order)[0],
    )


def _as_written(call: Call) -> Call:
    """leaps names only the arguments that were given by name."""
    names = {name: place if isinstance(place, str) else f"..{place}" for name, place in call.places.items()}
    if next(iter(names)) != "x":  # Python must name a formula that follows a keyword, where R does not
        names["x"] = "..x"
    return Call("regsubsets_formula", {shown: call.arguments[name] for name, shown in names.items()})


def _as_table(x: object, y: object) -> dict[str, object]:
    if y is None:
        raise ArgumentError("a matrix 'x' needs a response 'y'")
    if not isinstance(to_value(x, "x"), Columns):
        raise DataError("'x' must be a formula, or a numeric matrix with a column for each predictor")
    return {"y": y, "x": x}


def _column_names(x: Any) -> list[str]:
    """A matrix's own names, or else leaps': letters while they last."""
    count = x.values.shape[1]
    return list(x.names or (string.ascii_lowercase[:count] if count <= 26 else [str(at + 1) for at in range(count)]))


def _design_matrix(frame: ModelFrame, intercept: bool) -> DesignMatrix:
    """Where `intercept` is false, only the first column goes, and factors keep their contrasts."""
    design = build_design(frame)
    if design.intercept and not intercept:
        spans = [slice(span.start - 1, span.stop - 1) for span in design.spans]
        design = design.replace(intercept=False, names=design.names[1:], spans=spans)
    return design.on(frame)


def _marked(names: list[str], first: int, given: Selection | None, argument: str) -> Group:
    """The columns that an argument picks from those after the intercept."""
    if given is None:
        return []
    if np.asarray(given).dtype == bool:
        if np.size(given) != len(names) - first:
            raise ArgumentError(f"'{argument}' has {np.size(given)} truth values for {len(names) - first} columns")
        given = np.flatnonzero(given) + 1
    return sorted({first + at for at in chosen_positions(names[first:], given, argument)})


def _dependent(regressions: Regressions, order: Group, forced: Group, names: list[str]) -> Group:
    """The columns that those before them determine."""
    dependent = np.delete(order, regressions.solve(order).kept).tolist()
    if stuck := [names[column] for column in dependent if column in forced]:
        raise DataError(f"Linear dependency in force.in variable(s): {some_of(stuck)}")
    if dependent:
        listed = some_of([names[column] for column in dependent])
        warn(f"{len(dependent)}  linear dependencies found: the other columns determine {listed}")
    return dependent


def _ranked(problem: methods.Problem, found: Iterable[methods.Found]) -> list[methods.Found]:
    """The best few of each size, from the smallest size and the best fit on."""
    distinct: dict[frozenset[int], methods.Found] = {}
    for each in found:
        if not each.is_incidental or frozenset(each.columns) not in distinct:
            distinct[frozenset(each.columns)] = each
    ordered = sorted(distinct.values(), key=lambda each: (len(each.columns), each.rss))
    by_size = groupby(ordered, key=lambda each: len(each.columns))
    return [each for _, group in by_size for each in list(group)[: problem.keep]]


def _warn_of_detours(found: list[methods.Found], forced: int) -> None:
    best = {len(each.columns): each for each in reversed(found)}
    if sizes := [str(size + forced) for size in sorted(best) if best[size].is_incidental]:
        warn(f"model with initial ({','.join(sizes)}) variables was better, and is reported")
