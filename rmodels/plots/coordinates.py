"""The many forms in which R takes points: two vectors, one, a table, a list with x and y, or a formula."""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rmodels.core.types import MatrixLike, VectorLike
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError, DataError
from rmodels.evaluation.environment import Environment
from rmodels.evaluation.evaluate import evaluate
from rmodels.formulas.frame import build_frame
from rmodels.formulas.terms import expand_terms
from rmodels.language.call import Call
from rmodels.language.formula import Formula, to_formula
from rmodels.language.nodes import Name
from rmodels.numerics import Floats, Integers
from rmodels.plots.style import Style
from rmodels.printing.result import Result
from rmodels.values.inputs import as_table, is_foreign, to_value
from rmodels.values.kinds import Columns, Factor, Value, length, numbers, take, to_python

Points: TypeAlias = MatrixLike | Formula | Result | date
Places: TypeAlias = VectorLike | date
_ROW = ".row"


class Variable(NamedTuple):
    label: str
    value: Value

    @property
    def positions(self) -> Floats:
        """One number for each row. A factor's levels are at 1, 2, 3 and so on."""
        if isinstance(self.value, Factor):
            return np.where(self.value.codes < 0, np.nan, self.value.codes + 1.0)
        values = numbers(self.value)
        if values.size != len(values):
            raise DataError(f"{self.label} has {values.shape[1]} columns: use matplot() or matlines()")
        return values.flatten()


def is_formula(x: object) -> bool:
    return isinstance(x, Formula) or (isinstance(x, str) and "~" in x)


def columns_in(x: Any) -> list[Variable] | None:
    """The columns of a table or a matrix, or None for a vector."""
    if isinstance(x, pd.DataFrame | Mapping) or (is_foreign(x) and hasattr(x, "schema")):
        table = as_table(x, "x")
        return [Variable(name, table.column(name)) for name in table.names]
    if isinstance(x, np.ndarray) and x.ndim == 2:
        return [Variable(f"var {at + 1}", to_value(column, "x")) for at, column in enumerate(x.T)]
    return None


def formula_variables(formula: Any, data: Any, subset: Any, style: Style) -> tuple[list[Variable], bool, Style]:
    """A formula's variables, with missing values kept; whether the first is a response; and the style on those rows.

    As in R, `col`, `bg`, `pch` and `cex` may name a column of the data.
    """
    environment = Environment.of(data, formula)
    table = environment.table
    terms = expand_terms(to_formula(formula), None if table is None else table.names)
    used = [label for label in terms.variables if label == terms.response or any(label in t for t in terms.terms)]
    variables = [Variable(terms.plain_name(label), evaluate(terms.variables[label], environment)) for label in used]
    if not variables:
        raise ArgumentError(f"the formula {terms.formula} has no variable to plot")
    check_lengths(variables)
    count = length(variables[0].value)
    rows: slice | Integers = slice(None)
    if subset is not None:
        numbered = Environment(table, {_ROW: np.arange(count)})
        frame = build_frame(Formula(None, Name(_ROW)), numbered, subset, na_action="na.omit")
        rows = numbers(frame.values[_ROW]).astype(int)
    for name in ("col", "bg", "pch", "cex"):
        given = vars(style).get(name)
        if isinstance(given, str) and table is not None and given in table:
            column = table.column(given)
            is_group = isinstance(column, Factor) and not (column.is_text and _are_colours(column))
            given = Variable(given, column).positions if is_group else to_python(column)
        if np.ndim(given) and len(given) == count:  # type: ignore[arg-type]
            style = style.replace(**{name: pd.Series(given).iloc[rows]})
    return [Variable(label, take(value, rows)) for label, value in variables], terms.response is not None, style


def _are_colours(column: Factor) -> bool:
    from matplotlib.colors import is_color_like

    return all(len(level) > 2 and is_color_like(level) for level in column.levels)


def check_lengths(variables: list[Variable]) -> None:
    first, *others = variables
    for other in others:
        if length(other.value) != length(first.value):
            raise DataError(
                f"'x' and 'y' lengths differ: {first.label} has {length(first.value)} values, "
                f"and {other.label} has {length(other.value)}"
            )


def against_index(y: Variable) -> tuple[Variable, Variable]:
    return Variable("Index", np.arange(1.0, length(y.value) + 1)), y


def coordinates(function: str, x: Any, y: Any, labelled: bool = False) -> tuple[Variable, Variable]:
    """R's `xy.coords`. Labels need the caller's source, so they are read only if `labelled`."""
    x_text, y_text = Call.leading(function, {"x": x, "y": y}) if labelled else ("x", "y")
    if y is not None:
        pair = [Variable(x_text, to_value(x, "x")), Variable(y_text, to_value(y, "y"))]
    elif isinstance(x, Result) and not {"x", "y"} <= set(x.field_names()):
        no_method(function, x)
    elif isinstance(x, Result) or (isinstance(x, Mapping) and "x" in x and "y" in x):
        pair = [Variable(f"{x_text}${name}", to_value(x[name], name)) for name in "xy"]
    elif (columns := columns_in(x)) is None:
        value = to_value(x, "x")
        if isinstance(value, Columns):
            return coordinates(function, value.values, None)
        return against_index(Variable(x_text, value))
    elif not columns:
        raise DataError("'x' has no columns to plot")
    else:
        pair = columns[:2] if len(columns) > 1 else list(against_index(columns[0]))
    check_lengths(pair)
    return pair[0], pair[1]
