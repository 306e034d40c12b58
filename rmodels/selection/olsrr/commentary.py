"""What a stepwise search prints as it runs, under `progress` and `details`."""

from collections.abc import Sequence

import numpy as np

from rmodels.formulas.terms import Term
from rmodels.printing.numbers import format_number
from rmodels.printing.text import pad_left, say
from rmodels.selection.olsrr.candidates import Candidates, Scores, Trial
from rmodels.selection.olsrr.layout import Column, Table, fixed, labels_column, numbers_column, underlined
from rmodels.selection.olsrr.search import ByCriterion, ByPValue, Commentary, Move, Rule

# The title, the heading of the moves, and what there is no more to do.
_WORDS = {
    "forward": ("Forward Selection Method", "Variables Entered", "added"),
    "backward": ("Backward Elimination Method", "Variables Removed", "removed"),
    "both": ("Stepwise Selection Method", "Variables Added/Removed", "added or removed"),
}


def labels_of(terms: Sequence[Term]) -> list[str]:
    return [":".join(term) for term in terms]


def score_columns(scores: Scores) -> list[Column]:
    shown = {"AIC": scores.aic, "SBC": scores.sbc, "SBIC": scores.sbic, "R2": scores.rsquare, "Adj. R2": scores.adjr}
    return [numbers_column(name, values, 5 if "R2" in name else 3) for name, values in shown.items()]


def _facts(width: int, facts: dict[str, object]) -> str:
    return "".join(f"{name:{width}}=> {value} \n" for name, value in facts.items()) + "\n"


class Brief(Commentary):
    """`progress`: a line for each move."""

    def __init__(self, candidates: Candidates, rule: Rule, direction: str, listed: list[Term]) -> None:
        self.candidates, self.rule, self.direction, self.listed = candidates, rule, direction, listed
        self.title, self.heading, self.exhausted = _WORDS[direction]

    def started(self, chosen: list[Term]) -> None:
        numbered = "".join(f"{at}. {label} \n" for at, label in enumerate(labels_of(self.listed), 1))
        say(f"{underlined(self.title)}Candidate Terms: \n\n{numbered}\n\n{self.opening(chosen)}")

    def opening(self, chosen: list[Term]) -> str:
        return f"{self.heading}: \n\n"

    def moved(self, moves: list[Move], scores: Scores, at: int, is_last: bool) -> None:
        how = ("added " if moves[-1].added else "removed ") * (self.direction == "both")
        say(f"=> {':'.join(moves[-1].term)} {how}\n")

    def stuck(self) -> None:
        say(f"\nNo more variables to be {self.exhausted}.\n")


class Detailed(Brief):
    """`details`: each model on the way, and the tables that led to it."""

    def _formula(self, terms: list[Term]) -> str:
        return f"{self.candidates.full.terms.response} ~ {' + '.join(labels_of(terms)) or 1}"

    def opening(self, chosen: list[Term]) -> str:
        scores, facts = self.candidates.score_each([chosen]), {"Step": 0, "Model": self._formula(chosen)}
        if isinstance(self.rule, ByPValue):
            text = _facts(7, facts | {"R2": fixed(scores.rsquare[0], 3, padded=False)})
        else:
            text = _facts(9, facts | {self.rule.label: format_number(getattr(scores, self.rule.measure)[0])})
        return f"{text}Initiating stepwise selection... \n\n"

    def tried(self, trial: Trial, adding: bool) -> None:
        if isinstance(self.rule, ByCriterion):
            losses = self.rule.losses(trial.scores)
            order = np.arange(len(losses)) if self.direction == "both" else np.argsort(losses, kind="stable")
            columns = [Column("DF", ["1"] * len(order), pad_left), *score_columns(trial.scores.take(order))]
            title = "Table: Adding New Variables" if adding else "Table: Removing Existing Variables"
        elif self.direction == "forward":
            order = np.arange(1) if self.rule.hierarchical else np.argsort(trial.p_values, kind="stable")
            scores, title = trial.scores.take(order), "Selection Metrics Table"
            columns = [
                numbers_column("Pr(>|t|)", trial.p_values[order], 5),
                numbers_column("R-Squared", scores.rsquare, 3),
                numbers_column("Adj. R-Squared", scores.adjr, 3),
                numbers_column("AIC", scores.aic, 3),
            ]
        else:
            return
        names = labels_column("Predictor", labels_of([trial.terms[at] for at in order]))
        say(Table([names, *columns]).text(title) + "\n")

    def moved(self, moves: list[Move], scores: Scores, at: int, is_last: bool) -> None:
        move, rule = moves[-1], self.rule
        if isinstance(rule, ByCriterion):
            if is_last and self.direction == "forward":
                return
            width, verb = 9, "Added" if move.added else "Removed"
            label, value = rule.label, fixed(getattr(scores, rule.measure)[at], 5, padded=False)
        else:
            width, verb, decimals = (10, "Selected", 3) if move.added else (9, "Removed", 5)
            label, value = "R2", fixed(scores.rsquare[at], decimals, padded=False)
        facts = {"Step": len(moves), verb: ":".join(move.term), "Model": self._formula(move.model)}
        if isinstance(rule, ByPValue) and self.direction == "both" and not move.added:
            say(_facts(width, facts).removesuffix("\n") + _facts(2, {"": value}))  # olsrr leaves out this label
        else:
            say(_facts(width, facts | {label: value}))

    def finished(self, moves: list[Move], chosen: list[Term]) -> None:
        if isinstance(self.rule, ByPValue) and self.direction == "both":
            return
        backward = self.direction == "backward"
        terms = [move.term for move in moves] if backward else chosen
        heading = f"Variables {'Removed' if backward else 'Selected'}: \n\n" if terms else ""
        say(f"\n{heading}" + "".join(f"=> {label} \n" for label in labels_of(terms)))
