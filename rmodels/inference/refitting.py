"""Models that can be fitted again, and what those of a formula's terms share."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from rmodels.core.boundary import matched_keywords, public
from rmodels.core.matching import parameters_of
from rmodels.core.types import Data, FormulaLike
from rmodels.errors import ArgumentError, FieldError
from rmodels.evaluation.environment import Environment
from rmodels.formulas.frame import ModelFrame
from rmodels.formulas.matrix import Design, DesignMatrix
from rmodels.formulas.terms import Terms, update_formula
from rmodels.language.call import Call
from rmodels.language.formula import Formula, place_of, placed, to_formula
from rmodels.language.nodes import DOT, names_in
from rmodels.language.parser import parse
from rmodels.printing.containers import Frame, Matrix, NamedList, NamedVector
from rmodels.printing.result import Plotted
from rmodels.values.inputs import as_table, snapshot
from rmodels.values.kinds import Factor

_R_TEXT = ("subset", "weights", "offset", "etastart", "mustart")


class Refittable(Plotted):
    """A model that knows how it was made. It gets `update`."""

    call: Call
    fitter: Callable[..., Any]
    """The public function that made the fit, decorated with `records_call`."""
    settings: dict[str, Any]
    """Snapshots of the fitter's arguments, other than the formula and those that the frame keeps."""

    @property
    def source_frame(self) -> ModelFrame | None:
        """The frame, if the fit came from a formula."""
        raise NotImplementedError

    def changed_formula(self, change: Formula | None) -> Formula | None:
        """The fit's formula, if it has one, after a change in which `.` stands for a side of it."""
        if (frame := self.source_frame) is None:
            if change is not None:
                raise ArgumentError("this fit came from a matrix, and has no formula to update")
            return None
        return frame.terms.formula if change is None else update_formula(frame.terms.formula, change)

    def refit(self, call: Call, formula: Formula | None, **changes: Any) -> Self:
        """Fit again on the data that this fit saw, with another formula or other arguments."""
        given: dict[str, Any] = {}
        if (frame := self.source_frame) is not None:
            given = {name: value for name, value in frame.arguments.items() if value is not None}
            given[parameters_of(self.fitter).positional[0]] = formula
            data = frame.environment if changes.get("data") is None else changes["data"]
            changes["data"] = data if isinstance(data, Environment) else frame.environment.with_table(as_table(data))
        arguments = {name: value for name, value in (given | self.settings | changes).items() if value is not None}
        if absent := [name for name in parameters_of(self.fitter).required if name not in arguments]:
            raise ArgumentError(f"a fit keeps no copy of so large a matrix: give update() {absent[0]}= and y= again")
        return inspect.unwrap(self.fitter)(call, **arguments)

    @public
    def update(self, formula: FormulaLike | None = None, **changes: object) -> Self:
        """Fit again with a changed formula or arguments, on the data that the fit saw.

        Args:
            formula: The new formula, in which `.` stands for that side of the old one.
            **changes: Arguments of the function that made the fit. None takes one back to its default.
        """
        matched, parameters = matched_keywords(self.fitter, changes, "update"), parameters_of(self.fitter)
        written = Call.capture("update", matched, dict(zip(matched, changes))).arguments
        shown = {name: None if matched[name] is None else node for name, node in written.items()}
        new = self.changed_formula(None if formula is None else to_formula(formula))
        if new is not None and (frame := self.source_frame) is not None:
            matched["data"] = _current_data(frame, formula, new, matched)
            shown |= {} if formula is None else {parameters.positional[0]: new.node}
        return self.refit(self.call.updated(**shown).ordered(parameters.named), new, **matched)


def _current_data(frame: ModelFrame, change: Any, new: Formula, changes: dict[str, Any]) -> Environment:
    """The data of a refit, in which the names that the new call mentions have their current values."""
    environment = frame.environment
    if changes.get("data") is not None:
        environment = environment.with_table(as_table(changes["data"]))
    texts = {
        name: parse(x) for name, x in (frame.arguments | changes).items() if name in _R_TEXT and isinstance(x, str)
    }
    kept = [node for name, node in texts.items() if name not in changes]
    if change is None:
        kept.append(new.node)
    else:
        written = to_formula(change)
        sides = ((written.response or DOT, frame.terms.formula.response), (written.predictors, new.predictors))
        kept += [old for side, old in sides if old and DOT.name in names_in(side)]
        environment = environment.for_new_call([written.node], kept, place_of(change))
    return environment.for_new_call([node for name, node in texts.items() if name in changes], kept)


class FrameModel(Refittable):
    """A model that keeps the variables of its formula."""

    frame: ModelFrame

    @property
    def source_frame(self) -> ModelFrame:
        return self.frame

    @property
    def model(self) -> Frame:
        return self.frame.table()

    @public
    def model_frame(self) -> Frame:
        """The variables of the fit, on the rows that it used."""
        return self.frame.table()


class FormulaModel(FrameModel):
    """A model of a formula's terms."""

    design: Design
    search_path: Any = None
    """The moves that led here, if `step` made the fit."""
    search_kept: tuple[object, ...] | None = None

    def field_names(self) -> Sequence[str]:
        searched = {"anova": self.search_path, "keep": self.search_kept}
        return [*super().field_names(), *(name for name, value in searched.items() if value is not None)]

    @property
    def keep(self) -> list[object]:
        if self.search_kept is None:
            raise FieldError("only the result of step(keep=) has the field 'keep'")
        return list(self.search_kept)

    @property
    def anova(self) -> Frame:
        if self.search_path is None:
            raise FieldError("only the result of step() has the field 'anova': call anova(fit)")
        return self.search_path.table()

    @property
    def terms(self) -> Terms:
        return self.frame.terms

    @property
    def formula(self) -> Formula:
        return placed(self.frame.terms.formula, self.frame.environment.place())

    @property
    def contrasts(self) -> NamedList | None:
        return NamedList(snapshot(self.design.contrasts)) or None

    @property
    def xlevels(self) -> NamedList:
        values = self.frame.values
        labels = (label for label in self.terms.variables if label != self.terms.response)
        return NamedList({label: list(x.levels) for label in labels if isinstance(x := values[label], Factor)})

    @property
    def na_action(self) -> NamedVector | None:
        """The positions, from 1, of the rows dropped for missing values."""
        frame = self.frame
        if frame.complete is None:
            return None
        dropped = np.delete(np.arange(len(frame.offered)), frame.complete)
        kind = frame.arguments["na_action"].removeprefix("na.")
        return frame.offered.take(dropped).vector(dropped + 1).with_attributes({"class": kind})

    @property
    def rows(self) -> DesignMatrix:
        """The design matrix of the fitted rows."""
        return self.design.on(self.frame)

    @public
    def model_matrix(self, data: Data | None = None) -> Matrix:
        """The design matrix.

        Args:
            data: Other rows than the fitted ones.
        """
        return (self.rows if data is None else self.design.on(self.frame.for_new_data(data))).labelled()
