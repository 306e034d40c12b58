"""What every model fitted from a formula shares: its frame, its design, and refitting."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rmodels import generics
from rmodels.design.environment import Environment
from rmodels.design.factors import texts
from rmodels.design.frame import ModelFrame, build_frame
from rmodels.design.inputs import Table, as_table, snapshot, to_value
from rmodels.design.matrix import Design, DesignMatrix, build_design
from rmodels.design.terms import Terms, expand_terms, update_formula
from rmodels.design.values import Columns, Factor, to_factor
from rmodels.errors import ArgumentError, DataError, FieldError, some_of, suggestion
from rmodels.generics import HasVerbs
from rmodels.numerics import Floats
from rmodels.printing.containers import Frame, Matrix, NamedList, NamedVector
from rmodels.printing.layout import named_vector_text
from rmodels.printing.numbers import format_numbers
from rmodels.syntax.arguments import check_level
from rmodels.syntax.boundary import matched_keywords
from rmodels.syntax.call import Call
from rmodels.syntax.formula import Formula, place_of, placed, to_formula
from rmodels.syntax.nodes import DOT, Name, Node, names_in
from rmodels.syntax.parser import parse

_R_TEXT = ("subset", "weights", "offset", "etastart", "mustart")


class FormulaModel(HasVerbs):
    """A model of a formula's terms."""

    call: Call
    frame: ModelFrame
    design: Design
    fitter: Callable[..., Any]
    """The public function that made the fit, decorated with `records_call`."""
    settings: dict[str, Any]
    """Snapshots of the fitter's arguments, other than the formula and those that the frame keeps."""

    search_path: Any = None
    """The moves that led here, if `step` made the fit."""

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
    def model(self) -> Frame:
        return self.frame.table()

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

    def refit(self, call: Call, formula: Formula, **changes: Any) -> Any:
        """Fit again on the data that this fit saw, with another formula or other arguments."""
        if changes.get("data") is not None and not isinstance(changes["data"], Environment):
            changes["data"] = self.frame.environment.with_table(as_table(changes["data"]))
        given = {name: value for name, value in self.frame.arguments.items() if value is not None}
        arguments = {"data": self.frame.environment} | given | self.settings | changes
        return self.fitter.__wrapped__(call, formula, **arguments)  # type: ignore[attr-defined]


def updated_data(frame: ModelFrame, change: Any, new: Formula, changes: dict[str, Any]) -> Environment:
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


@generics.update.register(FormulaModel)
def update(call: Call, /, x: FormulaModel, formula: Any = None, **changes: Any) -> Any:
    changes, shown = matched_changes(x.fitter, call, changes)
    new = to_formula(x.formula)
    if formula is not None:
        new = update_formula(new, to_formula(formula))
        shown["formula"] = new.node
    changes["data"] = updated_data(x.frame, formula, new, changes)
    return x.refit(x.call.updated(**shown).ordered(list(inspect.signature(x.fitter).parameters)), new, **changes)


def matched_changes(
    fitter: Callable[..., Any], call: Call, changes: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Node | None]]:
    """The changes under the fitter's names for them, and how the new call shows each."""
    matched = matched_keywords(fitter, changes, "update")
    shown = dict(zip(matched, (call.arguments[name] for name in changes)))
    shown |= {name: parse(value) for name, value in matched.items() if name in _R_TEXT and isinstance(value, str)}
    return matched, {name: None if matched[name] is None else node for name, node in shown.items()}


@generics.update.register(str, Formula)
def _update_formula(old: Any, new: Any) -> Formula:
    return placed(update_formula(to_formula(old), to_formula(new)), place_of(old))


@generics.model_frame.register(FormulaModel)
def _fitted_frame(fit: FormulaModel) -> Frame:
    return fit.frame.table()


@generics.model_matrix.register(FormulaModel)
def _fitted_matrix(fit: FormulaModel, data: Any = None) -> Matrix:
    return (fit.rows if data is None else fit.design.on(fit.frame.for_new_data(data))).labelled()


@generics.model_frame.register(object)
def _formula_frame(
    formula: Any, data: Any = None, subset: Any = None, na_action: Any = None, *, xlev: Any = None
) -> Frame:
    return _with_levels(build_frame(formula, data, subset, na_action=na_action, drop_unused_levels=False), xlev).table()


@generics.model_matrix.register(object)
def _formula_matrix(
    formula: Any, data: Any = None, contrasts_arg: Any = None, xlev: Any = None, *, contrasts: Any = None
) -> Matrix:
    frame = _with_levels(build_frame(*_from_model_frame(formula, data), drop_unused_levels=False), xlev)
    return build_design(frame, contrasts_arg or contrasts).on(frame).labelled()


def _from_model_frame(formula: Any, data: Any) -> tuple[Any, Any]:
    """What `model_frame` gives has its variables evaluated already, each in columns named after it."""
    if not isinstance(data, Frame):
        return formula, data
    table = as_table(data)
    terms, columns = expand_terms(to_formula(formula), table.names), {}
    for label in terms.variables:
        name = terms.plain_name(label)
        parts = [each for each in table.names if each.startswith(f"{name}.") and name.endswith(")")]
        if name not in table and not parts:
            return formula, data
        suffixes = tuple(part.removeprefix(f"{name}.") for part in parts)
        columns[label] = Columns(values=data[parts].to_numpy(float), names=suffixes) if parts else table.column(name)
    return terms.replace(variables={label: Name(label) for label in columns}), Table(columns, table.rows)


def _with_levels(frame: ModelFrame, xlev: Any) -> ModelFrame:
    values = dict(frame.values)
    for label, given in dict(xlev or {}).items():
        if label in values:
            factor, levels = to_factor(values[label]), texts(to_value(given, "xlev"))
            if new := [level for level in factor.used_levels() if level not in levels]:
                raise DataError(f"factor {label} has new level{'s' * (len(new) > 1)} {some_of(new)}")
            values[label] = factor.with_levels(levels)
    return frame.replace(values=values)


def coefficients_text(names: Sequence[str], values: Floats, digits: int) -> str:
    """The coefficients as a printed fit shows them."""
    return named_vector_text(names, format_numbers(values, digits), gap=2)


def chosen_positions(names: Sequence[str], parm: Any, argument: str = "parm") -> list[int]:
    """The positions of the coefficients or terms that `parm` names, or numbers from 1 as R does.

    Negative numbers leave those out.
    """
    if parm is None:
        return list(range(len(names)))
    wanted = np.atleast_1d(np.asarray(parm, dtype=object)).tolist()
    if wanted and all(each in range(-len(names), 0) for each in wanted):
        return [position for position in range(len(names)) if -1 - position not in wanted]
    positions = []
    for each in wanted:
        if isinstance(each, str) and each in names:
            positions.append(names.index(each))
        elif not isinstance(each, str) and each in range(1, len(names) + 1):
            positions.append(int(each) - 1)
        else:
            raise ArgumentError(
                f"'{argument}' must be names, or numbers from 1 to {len(names)}, "
                f"not {each!r}{suggestion(str(each), names)}"
            )
    return positions


def interval_table(names: Sequence[str], lower: Any, upper: Any, level: float) -> Matrix:
    """Confidence limits under R's headings, such as `2.5 %`."""
    tail = (1 - check_level(level)) / 2
    percents = (100 * tail, 100 * (1 - tail))
    decimals = max(len(f"{float(f'{p:.3g}'):.10f}".rstrip("0").partition(".")[2]) for p in percents)
    columns = [f"{percent:.{decimals}f} %" for percent in percents]
    return Matrix(np.array((lower, upper)).T, index=names, columns=columns, copy=False)


def named(values: Any, names: Sequence[str]) -> NamedVector:
    """A copy of the values under these names."""
    return NamedVector(values, index=names, copy=True)
