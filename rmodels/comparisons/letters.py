"""Compact letter displays, by Piepho's (2004) algorithm: levels that share a letter were not shown to differ."""

import itertools
import string
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from rmodels.comparisons.cells import text_levels
from rmodels.comparisons.contrasts import pairwise
from rmodels.comparisons.general import GeneralHypotheses, SimultaneousIntervals
from rmodels.comparisons.grid import EmmGrid, EmmList, first_grid
from rmodels.comparisons.layout import GridSummary
from rmodels.comparisons.summaries import Summariser
from rmodels.core.arguments import check_level
from rmodels.core.boundary import public
from rmodels.core.limits import check_size
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError
from rmodels.numerics import Booleans
from rmodels.printing.containers import Matrix, NamedList, named
from rmodels.printing.numbers import format_number
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells

_MOST_GROUPS = 1_000
_CAUTION = (
    "NOTE: If two or more means share the same grouping symbol,\n      then we cannot show them to be different.\n"
    "      But we also did not show them to be the same."
)


class LetterDisplay(Result):
    """The `cld` of a `glht`. `mcletters.Letters` has each level's letters."""

    mcletters: NamedList
    r_fields: ClassVar = ("mcletters",)

    def cells(self, digits: int | None = None) -> Cells:
        return self.mcletters.Letters.cells()

    def r_text(self, digits: int | None = None) -> str:
        return self.mcletters.Letters.r_text()


@public
def cld(
    object: GeneralHypotheses | EmmGrid | EmmList,
    level: float | None = None,
    decreasing: bool = False,
    *,
    alpha: float = 0.05,
    Letters: VectorLike | None = None,
    sort: bool = True,
    reversed: bool = False,
    **options: object,
) -> LetterDisplay | GridSummary:
    """Letters for all pairwise comparisons: levels that share one were not shown to differ (multcomp's `cld`).

    Args:
        object: A `glht` of "Tukey" comparisons, its `summary` or `confint`, or the result of `emmeans`.
        level: For a `glht`, the significance level, 0.05 by default. For marginal means, the confidence level.
        decreasing, reversed: Either starts the letters from the last level of a `glht`, or from the highest mean.
        alpha: The significance level.
        Letters: The symbols. The default is letters for a `glht`, and digits for marginal means.
        sort: Whether to put marginal means in order.
        **options: For marginal means, those of `summary`, such as `adjust`.

    >>> cld(glht(aov("weight ~ group", data=data("PlantGrowth")), mcp(group="Tukey")))
    ctrl trt1 trt2
    "ab"  "a"  "b"
    """
    symbols = [] if Letters is None else [str(each) for each in np.ravel(np.asarray(Letters))]
    symbols = list(symbols[0]) if len(symbols) == 1 else symbols
    if not isinstance(object, GeneralHypotheses):
        grid, symbols = (
            first_grid(object, "cld"),
            symbols or list("1234567890" + string.ascii_uppercase + string.ascii_lowercase),
        )
        return _of_means(
            grid, check_level(alpha, "alpha"), symbols, sort, decreasing or reversed, options | {"level": level}
        )
    if options:
        raise ArgumentError(f"unused argument '{next(iter(options))}' in cld() of a glht")
    return _of_hypotheses(
        object,
        check_level(alpha if level is None else level),
        symbols or list(string.ascii_letters),
        decreasing or reversed,
    )


def _of_hypotheses(x: GeneralHypotheses, alpha: float, symbols: Sequence[str], decreasing: bool) -> LetterDisplay:
    levels, weights = x.statements.among_levels or ((), np.empty((0, 0)))
    pairs = [tuple(np.flatnonzero(row).tolist()) for row in weights]
    if not pairs or set(pairs) != set(itertools.combinations(range(len(levels)), 2)):
        raise ArgumentError('cld() needs all pairs of one factor, as from mcp(group="Tukey")')
    if isinstance(x, SimultaneousIntervals):
        differs = (x.table[:, 1] > 0) | (x.table[:, 2] < 0)
    else:
        differs = x.tests().table[:, 3] < alpha
    members = _groups(len(levels), list(itertools.compress(pairs, differs)))
    if decreasing:
        members = members[:, np.argsort(-members.argmax(axis=0), kind="stable")]
    names = _symbols(symbols, members.shape[1])
    return LetterDisplay(mcletters=NamedList(
        Letters=named(["".join(itertools.compress(names, row)) for row in members], levels),
        monospacedLetters=named(_aligned(members, names), levels),
        LetterMatrix=Matrix(members, index=levels, columns=names),
    ))  # fmt: skip


def _of_means(
    grid: EmmGrid, alpha: float, symbols: Sequence[str], sort: bool, decreasing: bool, options: dict[str, object]
) -> GridSummary:
    grid = grid.with_options(**options)  # type: ignore[arg-type]
    means, tests = Summariser(grid), Summariser(first_grid(pairwise(grid, adjust=options.get("adjust")), "cld"))
    groups, order, marks = grid.combinations.groups(grid.by), [], []
    for rows, p in zip(groups, tests.columns["p.value"].reshape(len(groups), -1)):
        values = means.columns[means.heading][rows]
        ranked = np.argsort(-values if decreasing else values, kind="stable") if sort else np.arange(len(rows))
        pairs = np.argsort(ranked)[np.transpose(np.triu_indices(len(rows), 1))[p < alpha]]
        members = _groups(len(rows), sorted(np.sort(pairs).tolist())) & ~np.isnan(values[ranked, None])
        marks += [f" {text}" for text in _aligned(members, _symbols(symbols, members.shape[1]))]
        order += rows[ranked].tolist()
    columns = {name: column[order] for name, column in means.columns.items()} | {".group": text_levels(marks)}
    notes = [
        *dict.fromkeys(means.notes + tests.notes),
        f"significance level used: alpha = {format_number(alpha)}",
        _CAUTION,
    ]
    return GridSummary.of(columns, means.heading, grid.by, notes)


def _groups(count: int, different: Sequence[Sequence[int]]) -> Booleans:
    """A row for each level and a column for each letter, such that just the pairs that differ share none."""
    groups = [frozenset(range(count))]
    for first, second in different:
        whole = [group for group in groups if not {first, second} <= group]
        split = [group - {level} for group in groups if {first, second} <= group for level in (second, first)]
        groups = whole + [part for part in split if not any(part <= other for other in whole)]
        check_size("the number of letters", len(groups), _MOST_GROUPS)
    members = np.array([[level in group for group in sorted(groups, key=sorted)] for level in range(count)])
    for level, letter in np.argwhere(members.T)[:, ::-1]:  # sweep away the letters that say nothing new
        others = members[level] & (np.arange(len(groups)) != letter)
        if members[np.ix_(members[:, letter], others)].any(axis=1).all():
            members[level, letter] = False
    return members[:, members.any(axis=0)]


def _symbols(symbols: Sequence[str], count: int) -> list[str]:
    """When they run out, they start again after a dot."""
    return ["." * (at // len(symbols)) + symbols[at % len(symbols)] for at in range(count)]


def _aligned(members: Booleans, names: Sequence[str]) -> list[str]:
    return ["".join(name if has else " " * len(name) for name, has in zip(names, row)) for row in members]
