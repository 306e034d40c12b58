"""The model frame: a formula's variables, evaluated, on the rows that the fit will use."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.pairing import check_pairing
from rmodels.core.records import Record
from rmodels.errors import ArgumentError, DataError, FormulaError
from rmodels.evaluation.environment import Environment
from rmodels.evaluation.evaluate import evaluate
from rmodels.formulas import checks
from rmodels.formulas.terms import Terms, expand_terms
from rmodels.language.formula import to_formula
from rmodels.language.nodes import names_in
from rmodels.language.parser import parse
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Frame, Matrix, NamedVector
from rmodels.printing.settings import NA_ACTIONS, settings
from rmodels.printing.text import counted
from rmodels.values.inputs import as_table, snapshot, to_value
from rmodels.values.kinds import Columns, Factor, Logical, Value, length, missing_rows, numbers, take, to_python
from rmodels.values.labels import RowLabels
from rmodels.values.operators import positions

WEIGHTS, OFFSET = "(weights)", "(offset)"


class ModelFrame(Record):
    """The values of a model's variables, by label, with `(weights)` and `(offset)` if those were given."""

    terms: Terms
    values: dict[str, Value]
    rows: RowLabels
    """The rows kept."""
    offered: RowLabels
    """The rows after `subset`, before those with missing values went."""
    complete: Integers | None = None
    """The positions of the rows kept among those offered, if any went."""
    infinite: tuple[str, ...] = ()
    """The variables that may hold an infinite value."""
    environment: Environment
    arguments: dict[str, Any]
    """`subset`, `weights`, `offset` and `na_action` as given, for refits."""

    def __len__(self) -> int:
        return len(self.rows.index)

    @property
    def response(self) -> Value:
        if self.terms.response is None:
            raise FormulaError(f"the formula {self.terms.formula} has no response to the left of '~'")
        return self.values[self.terms.response]

    @property
    def weights(self) -> Floats | None:
        return numbers(self.values[WEIGHTS], "'weights'").ravel() if WEIGHTS in self.values else None

    @property
    def offset(self) -> Floats | None:
        """The sum of the offsets in the formula and the argument."""
        labels = [label for label in (*self.terms.offsets, OFFSET) if label in self.values]
        return np.sum([numbers(self.values[label], "'offset'").ravel() for label in labels], 0) if labels else None

    @property
    def deleted(self) -> int:
        return len(self.offered) - len(self)

    @property
    def deleted_note(self) -> str:
        """R's sentence on dropped rows, or nothing."""
        return f"{counted(self.deleted, 'observation')} deleted due to missingness" if self.deleted else ""

    def padded(
        self, values: Floats, columns: Sequence[str] | None = None, fill: float = np.nan
    ) -> NamedVector | Matrix:
        """Values for the kept rows, labelled, with `fill` in the dropped rows under `na.exclude`."""
        labels = self.rows
        if self.complete is not None and self.arguments["na_action"] == "na.exclude":
            labels, kept = self.offered, values
            values = np.full((len(labels), *kept.shape[1:]), fill)
            values[self.complete] = kept
        return labels.vector(values) if values.ndim == 1 else labels.matrix(values, columns)

    def table(self) -> Frame:
        """The frame as users see it, with a column for each column of a matrix."""
        columns: dict[str, object] = {}
        for label, value in self.values.items():
            name = self.terms.plain_name(label)
            if isinstance(value, Columns):
                count = value.values.shape[1]
                suffixes = [""] if count == 1 else [f".{each}" for each in value.names or range(1, count + 1)]
                columns |= {name + suffix: column for suffix, column in zip(suffixes, value.values.T)}
            else:
                columns[name] = to_python(value)
        return Frame(columns, index=self.rows.index.view(), copy=True).numbered_by(self.rows.numbered_by)

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds no column that the fit did not use."""
        variables = {label: node for label, node in self.terms.variables.items() if label not in self.terms.removed}
        values = {label: value for label, value in self.values.items() if label not in self.terms.removed}
        return vars(self) | {"terms": self.terms.replace(variables=variables), "values": values}

    def for_new_data(self, newdata: object, labels: Iterable[str] | None = None) -> "ModelFrame":
        """The predictors and offsets, or the variables in `labels`, on new rows.

        Bases and levels are those of this frame. Rows with missing values stay.
        """
        environment = self.environment.with_table(as_table(newdata, "newdata"))
        environment.is_new_data = True
        nodes = {label: node for label, node in self.terms.variables.items() if label != self.terms.response}
        if isinstance(self.arguments["offset"], str):
            nodes[OFFSET] = parse(self.arguments["offset"])
        elif self.arguments["offset"] is not None:
            raise DataError("an offset given as an array cannot follow new data: put offset(x) in the formula")
        values = {}
        for label in nodes if labels is None else labels:
            node, old = nodes.get(label) or self.terms.variables[label], self.values[label]
            checks.check_new_columns(label, list(names_in(node, fields=False)), environment, self.environment)
            new = evaluate(node, environment, old if isinstance(old, Columns) else None)
            values[label] = checks.like_fitted(label, new, old)
        rows = _row_labels(environment, values)
        check_pairing(environment.labelled_sources())
        return self.replace(values=values, rows=rows, offered=rows, complete=None, environment=environment)

    def complete_rows(self, na_action: object) -> "ModelFrame":
        """New rows as `predict`'s `na_action` leaves them. With "na.pass", that is all of them."""
        action = _action_name(na_action, ("na.pass", *NA_ACTIONS))
        if action == "na.pass" or (complete := _complete_positions(self.values, self.rows, action)) is None:
            return self
        values = {label: take(value, complete) for label, value in self.values.items()}
        arguments = self.arguments | {"na_action": "na.omit"}  # R pads no prediction for new data
        return self.replace(values=values, rows=self.rows.take(complete), complete=complete, arguments=arguments)


def build_frame(
    formula: object,
    data: object = None,
    subset: object = None,
    weights: object = None,
    offset: object = None,
    na_action: object = None,
    *,
    drop_unused_levels: bool = True,
    allows_missing: bool = False,
) -> ModelFrame:
    """Evaluate a formula's variables on all rows, then apply `subset`, then drop incomplete rows.

    `formula` may be `Terms` already, and `data` the `Environment` of an earlier fit.
    With `allows_missing`, `na_action` may be "na.pass", which keeps incomplete rows.
    """
    environment = Environment.of(data, formula)
    columns = None if environment.table is None else environment.table.names
    terms = formula if isinstance(formula, Terms) else expand_terms(to_formula(formula), columns)
    action = _action_name(na_action or settings["na_action"], NA_ACTIONS + ("na.pass",) * allows_missing)
    arguments = {"subset": subset, "weights": weights, "offset": offset}
    arguments = {name: given if given is None else snapshot(given) for name, given in arguments.items()}
    values = {
        label: evaluate(node, Environment.of(environment) if label in terms.removed else environment)
        for label, node in terms.variables.items()
    }
    for label, name in ((WEIGHTS, "weights"), (OFFSET, "offset")):
        if arguments[name] is not None:
            values[label] = argument_value(arguments[name], environment, name)
    offered = _row_labels(environment, values)
    for label in (WEIGHTS, OFFSET, *terms.offsets):
        if isinstance(value := values.get(label), Columns) and value.values.shape[1] != 1:
            raise DataError(f"{label} must be a numeric vector, not {value.values.shape[1]} columns")
    check_pairing({"data": offered.index} | environment.labelled_sources() | arguments)
    suspects: dict[str, Value] = {}
    if subset is not None:
        chosen, suspects["subset"] = _subset_rows(arguments["subset"], environment, offered)
        values, offered = {label: take(value, chosen) for label, value in values.items()}, offered.take(chosen)
    suspects = {label: value for label, value in (suspects | values).items() if _may_be_incomplete(value)}
    checked = {label: value for label, value in suspects.items() if action != "na.pass" or label == "subset"}
    rows, complete = offered, _complete_positions(checked, offered, action)
    if complete is not None:
        values, rows = {label: take(value, complete) for label, value in values.items()}, offered.take(complete)
    if not len(rows):
        raise DataError(f"0 (non-NA) cases: {'the data has no rows' if subset is None else 'subset keeps no row'}")
    for label, value in values.items():
        if isinstance(value, Factor) and (drop_unused_levels or value.is_text):
            values[label] = value.without_unused_levels()
    frame = ModelFrame(
        terms=terms,
        values=values,
        rows=rows,
        offered=offered,
        complete=complete,
        infinite=tuple(label for label in values if label in suspects and not isinstance(values[label], Factor)),
        environment=environment,
        arguments=arguments | {"na_action": action},
    )
    if frame.weights is not None:
        checks.check_weights(frame.weights, rows)
    return frame


def _action_name(na_action: object, choices: tuple[str, ...]) -> str:
    return choose(getattr(na_action, "__name__", na_action), choices, "na_action")


def _complete_positions(values: Mapping[str, Value], rows: RowLabels, action: str) -> Integers | None:
    """The rows with no missing value, or None if that is all of them."""
    if not values or not (missing := np.any([missing_rows(value) for value in values.values()], axis=0)).any():
        return None
    if action == "na.fail" or missing.all():
        checks.refuse_missing(values, rows, action)
    return np.flatnonzero(~missing)


def argument_value(given: object, environment: Environment, name: str) -> Value:
    """An argument that is either R text or an array."""
    return evaluate(parse(given), environment) if isinstance(given, str) else to_value(given, name)


def _may_be_incomplete(value: Value) -> bool:
    """One quick pass: any NaN or infinity spoils the sum of squares."""
    if isinstance(value, Factor):
        return value.codes.min(initial=0) < 0
    cells = numbers(value).ravel("K")
    # On a long column, `dot` would wake BLAS's threads.
    return not math.isfinite(cells.dot(cells) if len(cells) < 10_000 else np.einsum("i,i", cells, cells))


def _row_labels(environment: Environment, values: Mapping[str, Value]) -> RowLabels:
    """The data's index, or else that of the first pandas object that a variable came from."""
    table = environment.table
    rows = None if table is None else table.rows
    if not values:  # a formula such as ~ 1
        return rows or RowLabels(index=(pd.DataFrame() if table is None else table.frame()).index)
    first = next(iter(values))
    count = length(values[first])
    for label, value in values.items():
        if length(value) != count:
            raise DataError(
                f"variable lengths differ (found for '{label}'): it has {length(value)} values, "
                f"and '{first}' has {count}"
            )
    if rows is not None and len(rows) == count:
        return rows
    for source in environment.labelled_sources().values():
        if len(source) == count:
            if isinstance(source, NamedVector):
                return RowLabels.of(source)
            return RowLabels(index=source.index, numbered_by=source.index if source.index.is_unique else None)
    return RowLabels(index=pd.RangeIndex(count))


def _subset_rows(subset: object, environment: Environment, rows: RowLabels) -> tuple[Integers, Floats]:
    """The rows chosen, and NaN for each whose condition is missing: R counts those as incomplete.

    Row numbers are taken only where it is certain that they count from 1: in R text, and from `sample`.
    """
    index = argument_value(subset, environment, "subset")
    if not (isinstance(index, Logical | Factor) or isinstance(subset, str) or hasattr(subset, "counts_from_one")):
        raise ArgumentError(
            "row numbers in 'subset' could count from 0 or from 1: "
            'write data=d.iloc[rows] to count from 0, or subset="rows" to count from 1 as R does'
        )
    if isinstance(index, Logical) and not isinstance(subset, str) and length(index) != len(rows):
        raise DataError(f"'subset' has {length(index)} truth values for {len(rows)} rows")
    if isinstance(index, Logical):
        chosen = positions(Logical.of(index.values != 0), len(rows))
        return chosen, index.values[chosen % length(index)]
    chosen = positions(index, len(rows), rows.names)
    return chosen, np.ones(len(chosen))
