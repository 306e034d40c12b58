"""The three ways in which `regsubsets` finds subsets of columns. Each yields the subsets worth recording."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rmodels.core import progress
from rmodels.errors import LimitError
from rmodels.selection.regressions import Group, Regressions, triangle_of, without_noise
from rmodels.selection.sizes import count_text, subset_count

MAX_ORDINARY_COLUMNS = 50
MAX_EXHAUSTIVE_COLUMNS = 300
MAX_BOUNDED_SUBSETS = 10**16
MAX_UNBOUNDED_SUBSETS = 10**9
_RIDGE = 1e-5


class Problem(NamedTuple):
    regressions: Regressions
    forced: Group
    """The intercept too."""
    free: Group
    independent: Group
    """The free columns that those before them do not determine."""
    most: int
    """The most free columns in a subset."""
    keep: int
    nested: bool


class Found(NamedTuple):
    rss: float
    columns: Group
    """The free ones."""
    is_incidental: bool = False
    """Whether a stepwise search only passed it on the way."""


def _refitted(problem: Problem, columns: Group, is_incidental: bool = False) -> Iterator[Found]:
    """The subset, unless it has a dependency."""
    rss, rank = problem.regressions.fit(problem.forced + columns)
    if rank == len(problem.forced) + len(columns):
        yield Found(rss, columns, is_incidental)


def exhaustive(problem: Problem) -> Iterator[Found]:
    from rmodels.selection.leaps.branch_and_bound import best_subsets

    regressions, free = problem.regressions, problem.free
    left, _ = regressions.residuals(problem.forced, [*free, -1])
    squares = np.einsum("ij,ij->j", left, left)
    is_usable = np.append(squares[:-1] > regressions.negligible[free], True)
    free = [column for column, usable in zip(free, is_usable) if usable]
    # A trace of ridge on dependent columns makes the triangle invertible, and lets their equals win ties.
    ridge = [0.0 if column in problem.independent else _RIDGE for column in free]
    scaled = left[:, is_usable] / np.sqrt(squares[is_usable])
    triangle = triangle_of(np.vstack((scaled, np.diag([*ridge, 0.0]))))
    for share, subset in best_subsets(triangle, problem.most, problem.keep):
        columns = [free[at] for at in subset]
        yield from _refitted(problem, columns) if any(ridge) else [Found(share * squares[-1], columns)]


def check_exhaustive(problem: Problem, really_big: bool) -> None:
    columns, count = len(problem.free), subset_count(len(problem.free), problem.most)
    # Where the columns can fit the rows exactly, every bound is zero and nothing is pruned.
    is_bounded = len(problem.forced) + len(problem.independent) < problem.regressions.rows
    size = f"{columns} columns have {count_text(count)} subsets of up to {problem.most}"
    cure = 'lower nvmax, or use method="forward"'
    if columns > MAX_EXHAUSTIVE_COLUMNS:
        raise LimitError(f'{size}; the limit is {MAX_EXHAUSTIVE_COLUMNS} columns, so use method="forward"')
    if count > (limit := MAX_BOUNDED_SUBSETS if is_bounded else MAX_UNBOUNDED_SUBSETS):
        raise LimitError(f"{size}, past the limit of {limit:,}{'' if is_bounded else ' for so few rows'}; {cure}")
    if columns > MAX_ORDINARY_COLUMNS and count > MAX_UNBOUNDED_SUBSETS and not really_big:
        raise LimitError(f"Exhaustive search will be S L O W, must specify really.big=T: {size}; {cure}")


def _leading(problem: Problem, order: Group) -> Iterator[Found]:
    """Unless `nested`, leaps also records the first one, two, three... columns of the order that it works in."""
    for size in () if problem.nested else range(1, min(problem.most, len(order)) + 1):
        yield from _refitted(problem, order[:size], is_incidental=True)


def forward(problem: Problem) -> Iterator[Found]:
    chosen: Group = []
    waiting = list(problem.free)
    yield from _leading(problem, waiting)
    progress.count_steps("steps", problem.most)
    for _ in range(problem.most):
        rss, rank = problem.regressions.with_each(problem.forced + chosen, [[column] for column in waiting])
        usable = np.flatnonzero(rank[1:] > rank[0])
        if not (ranked := usable[np.argsort(without_noise(rss[1:][usable]), kind="stable")].tolist()):
            return
        yield from (Found(rss[at + 1], [*chosen, waiting[at]]) for at in ranked[: problem.keep])
        chosen.append(waiting.pop(ranked[0]))
        progress.advance()


def backward(problem: Problem) -> Iterator[Found]:
    chosen = list(problem.independent)
    progress.count_steps("steps", len(chosen))
    while chosen:
        rss, _ = problem.regressions.without_each(problem.forced + chosen, [[column] for column in chosen])
        yield from _leading(problem, chosen)
        if len(chosen) <= problem.most:
            yield Found(rss[0], list(chosen))
        del chosen[int(np.argmin(rss[1:]))]
        progress.advance()
