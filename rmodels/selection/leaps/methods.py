"""The three ways in which `regsubsets` finds subsets of columns. Each returns the subsets worth recording."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rmodels.errors import LimitError
from rmodels.selection.checks import count_text, subset_count
from rmodels.selection.progress import Progress
from rmodels.selection.regressions import Group, Regressions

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


def exhaustive(problem: Problem) -> Iterator[Group]:
    from rmodels.selection.leaps.branch_and_bound import best_subsets

    regressions, free = problem.regressions, problem.free
    left, _ = regressions.residuals(problem.forced, [*free, -1])
    lengths = np.linalg.norm(left, axis=0)
    is_usable = np.append(np.square(lengths[:-1]) > regressions.negligible[free], True)
    free = [column for column, usable in zip(free, is_usable) if usable]
    # A trace of ridge on dependent columns makes the triangle invertible, and lets their equals win ties.
    ridge = np.diag([*(0.0 if column in problem.independent else _RIDGE for column in free), 0.0])
    scaled = (left / np.where(lengths > 0, lengths, 1.0))[:, is_usable]
    for subset in best_subsets(np.linalg.qr(np.vstack((scaled, ridge)), mode="r"), problem.most, problem.keep):
        yield [free[at] for at in subset]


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


def _leading(problem: Problem, order: Group) -> Iterator[Group]:
    """leaps also records the first one, two, three... columns of each order that it passes through."""
    if not problem.nested:
        yield from (order[:size] for size in range(1, min(problem.most, len(order)) + 1))


def forward(problem: Problem) -> Iterator[Group]:
    chosen: Group = []
    waiting = list(problem.free)
    yield from _leading(problem, waiting)
    with Progress("steps", problem.most) as progress:
        for _ in range(problem.most):
            rss, rank = problem.regressions.with_each(problem.forced + chosen, [[column] for column in waiting])
            # Earlier columns win the ties that rounding would decide.
            losses = np.where(rank[1:] > rank[0], rss[1:] * (1 + 1e-13 * np.arange(len(waiting))), np.inf)
            ranked = np.argsort(losses, kind="stable")[: problem.keep].tolist()
            yield from ([*chosen, waiting[at]] for at in ranked)
            chosen.append(waiting.pop(ranked[0]))
            yield from _leading(problem, chosen + waiting)
            progress.advance()


def backward(problem: Problem) -> Iterator[Group]:
    chosen = list(problem.independent)
    with Progress("steps", len(chosen)) as progress:
        while chosen:
            yield from _leading(problem, chosen)
            if len(chosen) <= problem.most:
                yield list(chosen)
            rss, _ = problem.regressions.without_each(problem.forced + chosen, [[column] for column in chosen])
            del chosen[int(np.argmin(rss[1:]))]
            progress.advance()
