"""Tests of a grid's estimates, one by one or jointly, and joint tests of a model's terms."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg

from rmodels.comparisons.bases import Fit
from rmodels.comparisons.cells import Combinations, Names, text_levels
from rmodels.comparisons.functions import LinearFunctions
from rmodels.comparisons.grid import EmmGrid, EmmList, Grouping, first_grid
from rmodels.comparisons.layout import GridSummary
from rmodels.comparisons.maximum import f_tail
from rmodels.comparisons.means import marginal
from rmodels.comparisons.reference import grid_of
from rmodels.core.boundary import public
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError
from rmodels.numerics import Floats
from rmodels.printing.containers import NamedList

_NOTES = {"d": "d: df1 reduced due to linear dependence", "e": "e: df1 reduced due to non-estimability"}


class JointTest(NamedTuple):
    tested: LinearFunctions
    """Independent functions that can be estimated, and span all such combinations of those asked for."""
    is_dependent: bool
    is_incomplete: bool

    @classmethod
    def of(cls, functions: LinearFunctions) -> "JointTest":
        tested = independent = _independent(functions.take(np.isfinite(functions.offset)))
        if (null_space := functions.basis.null_space) is not None and not tested.is_estimable.all():
            lengths = np.linalg.norm(tested.rows, axis=1)
            left, sizes, _ = np.linalg.svd(tested.rows / lengths[:, None] @ null_space)
            tested = _combined(tested, left.T[np.count_nonzero(sizes > 1e-6) :] / lengths)
        return cls(tested, len(independent.rows) < len(functions.rows), len(tested.rows) < len(independent.rows))

    @property
    def rank(self) -> int:
        return len(self.tested.rows)

    @property
    def df(self) -> float:
        """The fewest that any function has, once they are made orthogonal."""
        df = self.tested.basis.df
        if not callable(df) or not self.rank:
            return np.nan if callable(df) else df
        return min(df(row[None]) for row in np.linalg.qr(self.tested.rows.T).Q.T)

    def statistic(self) -> float:
        """Wald's, divided by its degrees of freedom."""
        if not self.rank:
            return np.nan
        triangle = np.linalg.qr(self.tested.root.T, mode="r")
        return np.square(linalg.solve_triangular(triangle, self.tested.linear_values, "T", check_finite=False)).mean()


def _combined(functions: LinearFunctions, weights: Floats) -> LinearFunctions:
    return functions.combined(weights, np.arange(len(functions.rows))[None])


def _independent(functions: LinearFunctions) -> LinearFunctions:
    """The first functions that span them all."""
    rows = functions.rows / (np.abs(functions.rows).max(axis=0, initial=0) + 1e-300)
    spanned, kept = np.empty((0, rows.shape[1])), []
    for at, row in enumerate(rows):
        if (size := np.linalg.norm(rest := row - spanned @ row @ spanned)) > 1e-7 * np.linalg.norm(row):
            spanned = np.vstack((spanned, rest / size))
            kept.append(at)
    return functions.take(np.array(kept, np.intp))


def _table(labels: Combinations, tests: Sequence[JointTest], by: Sequence[str], df: float | None) -> GridSummary:
    ranks, ratios = np.array([each.rank for each in tests]), np.array([each.statistic() for each in tests])
    df2 = np.array([df or each.df for each in tests])
    usable = np.where(np.isnan(df2), np.inf, df2)
    columns = {name: labels.column(name) for name in labels.levels} | {
        "df1": ranks,
        "df2": df2,
        "F.ratio": ratios.round(3),
    }
    if np.isinf(usable[ranks > 0]).any():
        # R's table of terms multiplies the F that it has rounded.
        columns["Chisq"] = np.round((ratios.round(3) if "model term" in columns else ratios) * ranks, 3)
    columns["p.value"] = np.array([f_tail(*each) for each in zip(ratios, ranks, usable)])
    marks = [(" d" if each.is_dependent else "  ") + (" e" if each.is_incomplete else "  ") for each in tests]
    if notes := [note for mark, note in _NOTES.items() if mark in "".join(marks)]:
        columns["note"] = text_levels(marks)
    return GridSummary.of(columns, "", by, notes)


@public
def test(
    object: EmmGrid | EmmList,
    null: VectorLike | None = None,
    joint: bool = False,
    *,
    by: Grouping = ...,
    **options: object,
) -> GridSummary | NamedList:
    """Test marginal means or contrasts (emmeans' `test`).

    Args:
        object: The result of `emmeans`, `emtrends` or `contrast`.
        null: The value that is tested, on the scale of the link. The default is zero.
        joint: Whether to make one F test of all the estimates in each group.
        by: The variables that make the groups, or None.
        **options: Those of `summary`, such as `adjust`, `side` and `delta`.

    >>> test(pairs(emmeans(lm("weight ~ group", data=data("PlantGrowth")), "group")), joint=True)["F.ratio"]
    [1] 4.846
    """
    if isinstance(object, EmmList):
        return NamedList({name: test(grid, null, joint, by=by, **options) for name, grid in object.items()})
    grid = first_grid(object, "test").with_options(by, null=null, **options)
    if not joint:
        return grid.summary((False, True))
    functions = grid.functions.replace(
        offset=grid.functions.offset - np.resize(grid.settings.null, grid.combinations.count)
    )
    groups = grid.combinations.groups(grid.by)
    labels = grid.combinations.take(np.array([rows[0] for rows in groups]), grid.by)
    return _table(labels, [JointTest.of(functions.take(rows)) for rows in groups], (), grid.settings.df)


vars(test)["__test__"] = False  # or pytest would collect it wherever it is imported


def _around_mean(values: Floats) -> Floats:
    return values.mean() + np.array([-1.0, 1.0])


@public
def joint_tests(
    object: Fit | EmmGrid | EmmList, by: Names | None = None, *, weights: VectorLike = "equal", **options: object
) -> GridSummary:
    """A type III table of tests, from the contrasts of each term's marginal means (emmeans' `joint_tests`).

    Args:
        object: A fit, or a grid.
        by: The variables within whose groups the others are tested.
        weights: Those of the levels that are averaged over, as for `emmeans`.
        **options: Those of `ref_grid`.

    >>> joint_tests(lm("breaks ~ wool * tension", data=data("warpbreaks")))["F.ratio"]
    [1] 3.765 8.498 4.189
    """
    is_model = isinstance(object, Fit)
    grid = grid_of(object, {"cov_reduce": _around_mean} | options if is_model else options)
    by, names, tests, firsts = grid.combinations.known(by), list[str](), list[JointTest](), list[int]()
    terms = _testable_terms(grid, by)
    for rows in grid.combinations.groups(by):
        part = grid.replace(
            combinations=grid.combinations.take(rows), functions=grid.functions.take(rows), counts=grid.counts[rows]
        )
        found = {":".join(term): _term_test(part, term, weights) for term in terms}
        found = {name: each for name, each in found.items() if each.rank}
        if not part.functions.is_estimable.all() and (rest := _confounded(part.functions, list(found.values()))).rank:
            found["(confounded)"] = rest
        names, tests, firsts = [*names, *found], [*tests, *found.values()], firsts + [rows[0]] * len(found)
    if not tests:
        raise ArgumentError("There are no factors to test")
    labels = Combinations.crossing({"model term": text_levels(names)}).beside(
        grid.combinations.take(np.array(firsts), by)
    )
    return _table(labels, tests, by, grid.settings.df)


def _testable_terms(grid: EmmGrid, by: Sequence[str]) -> list[Sequence[str]]:
    """The sets of variables that may interact, the smallest first."""
    names = [name for name in grid.combinations.varying() if name not in by]
    found = set[tuple[str, ...]]()
    for term in grid.terms or [frozenset(names)]:
        inside = [name for name in names if name in term or any(name in grid.nesting.get(each, ()) for each in term)]
        found.update(*(itertools.combinations(inside, size + 1) for size in range(len(inside))))
    whole = (
        term for term in found if all(outer in (*term, *by) for name in term for outer in grid.nesting.get(name, ()))
    )
    return sorted(whole, key=lambda term: (len(term), [names.index(name) for name in term]))


def _term_test(grid: EmmGrid, term: Sequence[str], weights: VectorLike) -> JointTest:
    """Of the interaction contrasts of a term's factors, within the factors that they are nested in."""
    means = marginal(grid, term, (), weights)
    rows, outer = means.combinations, [each for name in term for each in grid.nesting.get(name, ())]
    blocks = []
    for group in rows.groups(outer):
        block = np.ones((1, len(group)))
        for name in (name for name in term if name not in outer):
            codes = rows.codes[name][group]
            steps = np.diff((np.unique(codes)[:, None] == codes).astype(float), axis=0)
            block = (block * steps[:, None]).reshape(-1, len(group))
        blocks.append(np.zeros((len(block), rows.count)))
        blocks[-1][:, group] = block
    return JointTest.of(_combined(means.functions, np.vstack(blocks)))


def _confounded(cells: LinearFunctions, tests: Sequence[JointTest]) -> JointTest:
    """The contrasts among the cells that can be estimated, and are uncorrelated with those of every term."""
    cells = cells.take(cells.is_estimable)
    steps = _independent(cells.replace(rows=np.diff(cells.rows, axis=0), offset=np.diff(cells.offset)))
    if tests:
        covariance = np.vstack([each.tested.root for each in tests]) @ steps.root.T
        steps = _combined(steps, linalg.null_space(covariance, 1e-9).T)
    return JointTest(steps, False, False)
