"""The one stepwise search, and the rules that steer it.

A round adds a term, removes one, or does both in that order. A term that has left never returns, so the search
ends after at most two moves for each term, whatever the thresholds.
"""

from typing import NamedTuple

import numpy as np

from rmodels.core import progress
from rmodels.formulas.terms import Term
from rmodels.numerics import Floats
from rmodels.selection.olsrr.candidates import Candidates, Scores, Trial
from rmodels.selection.regressions import without_noise


class ByPValue(NamedTuple):
    """The term with the largest F enters if its p-value is small enough, and the largest p-value leaves."""

    enter: float
    remove: float
    hierarchical: bool = False
    """Whether terms enter in the formula's order, and leave in the opposite order."""

    def choice(self, trial: Trial, adding: bool) -> int | None:
        if adding:
            at = 0 if self.hierarchical else _first_least(-trial.statistics)
            return at if trial.p_values[at] <= self.enter and trial.statistics[at] > 0 else None
        at = len(trial.terms) - 1 - (0 if self.hierarchical else _first_least(-trial.p_values[::-1]))
        return at if trial.p_values[at] > self.remove else None


class ByCriterion(NamedTuple):
    """The move that most improves a measure of `Scores` is made."""

    name: str
    """As in the names of olsrr's functions."""
    measure: str
    label: str
    sign: int
    """1 if smaller is better, and -1 if larger is."""

    def losses(self, scores: Scores) -> Floats:
        return self.sign * getattr(scores, self.measure)

    def choice(self, trial: Trial, adding: bool) -> int | None:
        losses, is_aliased = self.losses(trial.scores), trial.scores.rank == trial.current.rank
        if not adding and is_aliased.any():
            return int(np.flatnonzero(is_aliased)[-1])
        at = _first_least(np.where(is_aliased, np.inf, losses))
        return at if not is_aliased[at] and losses[at] < self.losses(trial.current)[0] else None


Rule = ByPValue | ByCriterion


def _first_least(values: Floats) -> int:
    """The first of the smallest values, where rounding noise decides no tie."""
    return int(np.argmin(without_noise(np.where(np.isnan(values), np.inf, values))))


class Move(NamedTuple):
    term: Term
    added: bool
    model: list[Term]
    """The terms after the move."""


class Commentary:
    """The silent commentary, and the events of a search."""

    def started(self, chosen: list[Term]) -> None: ...

    def tried(self, trial: Trial, adding: bool) -> None: ...

    def moved(self, moves: list[Move], scores: Scores, at: int, is_last: bool) -> None: ...

    def stuck(self) -> None: ...

    def finished(self, moves: list[Move], chosen: list[Term]) -> None: ...


def search(
    candidates: Candidates, rule: Rule, direction: str, forced: list[Term], free: list[Term], commentary: Commentary
) -> list[Move]:
    backward = direction == "backward"
    chosen = [term for term in candidates.terms if term in forced or term in free] if backward else list(forced)
    waiting = [] if backward else list(free)
    moves: list[Move] = []

    def attempt(adding: bool) -> bool:
        nonlocal chosen
        terms = waiting if adding else [term for term in chosen if term not in forced]
        if not terms:
            return False
        trial = candidates.trial(chosen, terms, adding)
        commentary.tried(trial, adding)
        if (at := rule.choice(trial, adding)) is None:
            return False
        term = terms.pop(at)
        chosen = [*chosen, term] if adding else [other for other in chosen if other != term]
        moves.append(Move(term, adding, chosen))
        commentary.moved(moves, trial.scores, at, is_last=adding and not waiting)
        return True

    commentary.started(chosen)
    progress.count_steps("steps")
    while backward or waiting:
        if not attempt(adding=not backward):
            commentary.stuck()
            break
        if direction == "both" and len(chosen) > 1:
            attempt(adding=False)
        progress.advance()
    commentary.finished(moves, chosen)
    return moves
