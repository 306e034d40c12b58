"""`regsubsets`: from a formula or a matrix to the best subsets of its columns."""

import inspect
import string
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from rmodels.design.frame import build_frame
from rmodels.design.inputs import to_value
from rmodels.design.matrix import INTERCEPT, DesignMatrix, build_design
from rmodels.design.values import Columns
from rmodels.errors import ArgumentError, DataError, LimitError, some_of, warn
from rmodels.models.base import chosen_positions
from rmodels.numerics.least_squares import reduce_rows
from rmodels.selection.checks import check_count
from rmodels.selection.leaps import methods
from rmodels.selection.leaps.results import SubsetSearch
from rmodels.selection.pool import net_response
from rmodels.selection.regressions import Group, Regressions
from rmodels.syntax.arguments import check_names, choose, records_call
from rmodels.syntax.call import Call
from rmodels.syntax.formula import Formula

MAX_NBEST = 1000
_METHODS = {"exhaustive": methods.exhaustive, "backward": methods.backward, "forward": methods.forward}


@records_call
def regsubsets(call: Call, /, *args: Any, **options: Any) -> SubsetSearch:
    """The `nbest` best subsets of each size up to `nvmax` of a design's columns (leaps' `regsubsets`).

    Give a formula and `data`, or a matrix `x` and a response `y`. `method` is "exhaustive", "forward" or
    "backward". `force_in` and `force_out` name columns, number them from 1, or mark them with truth values.
    `summary` gives `which`, `rsq`, `rss`, `adjr2`, `cp` and `bic`; `coef(result, id)` takes its row numbers.

    >>> best = regsubsets("mpg ~ .", data=data("mtcars"), nvmax=3)
    >>> summary(best).bic
    [1] -37.79462 -46.34824 -46.77323
    >>> coef(best, 3)
    (Intercept)          wt        qsec          am
       9.617781   -3.916504    1.225886    2.935837
    """
    # The call is shown as it was written, without names for positional arguments, so `_search` binds them.
    check_names(_search, options, "regsubsets")
    return _search(call, *args, **options)


def _search(
    call: Call,
    /,
    x: Any,
    data: Any = None,
    weights: Any = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: Any = None,
    force_out: Any = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    nested: bool | None = None,
    *,
    y: Any = None,
    subset: Any = None,
    na_action: Any = None,
) -> SubsetSearch:
    method, keep = choose(method, tuple(_METHODS), "method"), check_count(nbest, "nbest")
    if keep > MAX_NBEST:
        raise LimitError(f"'nbest' is {keep:,}, past the limit of {MAX_NBEST:,}")
    is_formula = isinstance(x, str | Formula) or type(x).__module__.startswith("formulaic.")
    if is_formula and y is not None:
        raise ArgumentError("'y' goes with a matrix: a formula has its own response")
    source = (x, data) if is_formula else _as_formula(x, data if y is None else y)
    frame = build_frame(*source, subset, weights, na_action=na_action or (None if is_formula else "na.fail"))
    rows = _without_intercept(build_design(frame).on(frame)) if not intercept else build_design(frame).on(frame)
    constant = [0] if rows.has_intercept else []
    names = (
        rows.design.names
        if is_formula
        else [INTERCEPT] * len(constant) + _column_names(x, rows.shape[1] - len(constant))
    )
    if (response := net_response(frame)).ndim > 1:
        raise DataError("regsubsets() takes one response")
    used = len(frame) if frame.weights is None else int(np.count_nonzero(frame.weights))
    regressions = Regressions(reduce_rows(rows, response, frame.weights), used)
    forced = constant + _marked(names, len(constant), force_in, "force_in")
    banned = _marked(names, len(constant), force_out, "force_out")
    if both := [names[column] for column in forced if column in banned]:
        raise ArgumentError(f"Can't force the same variable in and out: {some_of(both)}")
    free = sorted(set(range(len(names))).difference(forced, banned))
    order = forced + free + banned
    whole = regressions.solve(order)
    dependent = _dependent(order, whole.kept.tolist(), forced, names)
    independent = [column for column in free if column not in dependent]
    if not independent:
        raise ArgumentError("there is no column to choose from")
    forced_count = len(forced) - len(constant)
    most = min(
        len(independent), len(names) if nvmax is None else check_count(nvmax, "nvmax", forced_count + 1) - forced_count
    )
    problem = methods.Problem(
        regressions, forced, free, independent, most, keep, keep == 1 if nested is None else nested
    )
    if method == "exhaustive":
        methods.check_exhaustive(problem, really_big)
    found = _ranked(problem, _METHODS[method](problem))
    return SubsetSearch(
        call=call if is_formula else None,
        method=method,
        nbest=keep,
        nvmax=len(forced) + most,
        intercept=rows.has_intercept,
        names=tuple(names),
        order=tuple(order),
        dependent=tuple(dependent),
        forced_in=tuple(forced),
        forced_out=tuple(banned),
        subsets=tuple(subset for _, subset in found),
        subset_rss=np.array([rss for rss, _ in found]),
        regressions=regressions,
        nullrss=regressions.fit(constant)[0],
        sserr=regressions.fit(order)[0],
    )


regsubsets.__signature__ = inspect.signature(
    _search
).replace(  # type: ignore[attr-defined]
    parameters=list(inspect.signature(_search).parameters.values())[1:]
)


def _as_formula(x: Any, y: Any) -> tuple[str, dict[str, Any]]:
    if y is None:
        raise ArgumentError("regsubsets() needs a formula and 'data', or a matrix 'x' and a response 'y'")
    if not isinstance(to_value(x, "x"), Columns):
        raise DataError("'x' must be a numeric matrix, with a column for each predictor")
    return "y ~ x", {"y": y, "x": x}


def _column_names(x: Any, count: int) -> list[str]:
    """The matrix's own names, or else leaps': a, b, c..."""
    if names := getattr(to_value(x, "x"), "names", None):
        return list(names)
    return list(string.ascii_lowercase[:count]) if count <= 26 else [f"X{at + 1}" for at in range(count)]


def _without_intercept(rows: DesignMatrix) -> DesignMatrix:
    """The same columns but the first, so that factors keep their contrasts."""
    design = rows.design
    if not design.intercept:
        return rows
    spans = [slice(span.start - 1, span.stop - 1) for span in design.spans]
    return design.replace(intercept=False, names=design.names[1:], spans=spans).on(rows.frame)


def _marked(names: list[str], first: int, given: Any, argument: str) -> Group:
    """The columns that an argument picks from those after the intercept."""
    if given is None:
        return []
    if pd.api.types.infer_dtype(np.ravel(given)) == "boolean":
        if np.size(given) != len(names) - first:
            raise ArgumentError(f"'{argument}' has {np.size(given)} truth values for {len(names) - first} columns")
        given = np.flatnonzero(given) + 1
    return sorted({first + at for at in chosen_positions(names[first:], given, argument)})


def _dependent(order: Group, kept: list[int], forced: Group, names: list[str]) -> Group:
    dependent = [order[at] for at in sorted(set(range(len(order))).difference(kept))]
    if stuck := [names[column] for column in dependent if column in forced]:
        raise DataError(f"Linear dependency in force.in variable(s): {some_of(stuck)}")
    if dependent:
        listed = some_of([names[column] for column in dependent])
        warn(f"{len(dependent)}  linear dependencies found: the other columns determine {listed}")
    return dependent


def _ranked(problem: methods.Problem, subsets: Iterable[Group]) -> list[tuple[float, tuple[int, ...]]]:
    """The best few of each size, with their residual sums of squares. A subset with a dependency is left out."""
    scored = []
    for subset in dict.fromkeys(tuple(problem.forced + sorted(subset)) for subset in subsets):
        rss, rank = problem.regressions.fit(list(subset))
        if rank == len(subset):
            scored.append((rank, rss, subset))
    by_size = groupby(sorted(scored), key=lambda entry: entry[0])
    return [(rss, subset) for _, entries in by_size for _, rss, subset in list(entries)[: problem.keep]]
