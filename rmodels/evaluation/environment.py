"""Where the names in a formula are found: the data, then the caller's variables, then attached tables."""

from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.boundary import as_argument, has_effects, public
from rmodels.core.types import Data
from rmodels.errors import ArgumentError, DataError, FormulaError, suggestion
from rmodels.language.caller import Found, Place
from rmodels.language.formula import place_of, to_formula
from rmodels.language.nodes import Name, Node, functions_in, names_in
from rmodels.values import constants
from rmodels.values.calling import is_users_function, refuse_effects
from rmodels.values.inputs import Table, as_table, is_foreign, snapshot
from rmodels.values.kinds import Value, on_clock
from rmodels.values.objects import RObject
from rmodels.values.rvector import RVector
from rmodels.values.times import Clock, Times
from rmodels.values.types import SPECIAL_VALUES

CONSTANTS = {"T": True, "F": False, **constants.CONSTANTS, **SPECIAL_VALUES}
_LIBRARIES = ("rmodels", "numpy", "scipy", "pandas")
_attached: list[tuple[Data, Table]] = []


@has_effects
@public
def attach(what: Data) -> None:
    """Make a table's columns, as they are now, visible to formulas (R's `attach`).

    Args:
        what: The table is a DataFrame, a dict of columns, or a table of polars or Arrow.

    >>> cars = data("cars")
    >>> attach(cars)
    >>> nobs(lm("dist ~ speed"))
    50
    >>> detach(cars)
    """
    _attached.insert(0, (what, as_table(what, "what")))


@has_effects
@public
def detach(name: Data | str | None = None) -> None:
    """Undo `attach` for a table, or for the latest one (R's `detach`).

    Args:
        name: This is the table, or the name of the variable that holds it. The default is the latest one.

    >>> attach(data("cars"))
    >>> detach()
    """
    table = next((found.value for found in Place.here().find(name)), name) if isinstance(name, str) else name
    for position, (original, _) in enumerate(_attached):
        if table is None or original is table:
            del _attached[position]
            return
    raise ArgumentError("invalid 'name' argument: that table is not attached")


class Environment:
    """The data of one fit. It keeps a snapshot of each outside variable that it finds, for refits.

    A function is remembered under its name with `()` added.
    """

    module: Mapping[str, object] = {}
    """The globals of the caller in which a variable was found, and `global_names` those found there."""
    global_names: frozenset[str] = frozenset()
    is_new_data = False

    def __init__(self, table: Table | None, remembered: Mapping[str, Any] | None = None) -> None:
        self.table = table
        self.remembered = dict(remembered or {})
        self.clocks: dict[Node, Clock] = {}
        """The unit in which each date or time was first seen."""
        self._used: set[str] = set()

    @classmethod
    def of(cls, data: object, formula: object = None) -> "Environment":
        """A new environment for a `data` argument, which a refit gives as the old environment."""
        if isinstance(data, Environment):
            return data.with_table(data.table)
        environment = cls(None if data is None else as_table(data).unused())
        if place := place_of(formula):
            environment._look_up_again([to_formula(formula).node], place)
        return environment

    def with_table(self, table: Table | None) -> "Environment":
        """The same outside variables and units, for another fit."""
        remembered = {key: x.unused() if isinstance(x, Table) else x for key, x in self.remembered.items()}
        other = Environment(table and table.unused(), remembered)
        other.module, other.global_names, other.clocks = self.module, self.global_names, dict(self.clocks)
        return other

    def for_new_call(self, new: Iterable[Node], kept: Iterable[Node] = (), place: Place | None = None) -> "Environment":
        """Names in the `new` expressions mean what they mean now. The `kept` ones must not change with them."""
        other = self.with_table(self.table)
        changed = other._look_up_again(new, place or Place.here())
        for key in changed.intersection(key for node in kept for key in _keys_in(node)):
            # R would see one variable in both places only if both are the same global.
            is_same_global = key in self.global_names & other.global_names and other.module is self.module
            if key in self.remembered and not is_same_global and not _same(self.remembered[key], other.remembered[key]):
                raise FormulaError(
                    f"'{key}' had another value where the fit was made, which the rest of the model still uses: "
                    "give one of the two another name, or write the whole formula out"
                )
        return other

    def _look_up_again(self, nodes: Iterable[Node], place: Place) -> set[str]:
        keys = {key for node in nodes for key in _keys_in(node) if key not in (self.table or ())}
        found = {key for key in keys if self._remember(key, place)}
        self.clocks = {node: clock for node, clock in self.clocks.items() if found.isdisjoint(names_in(node))}
        return found

    def _remember(self, key: str, place: Place) -> bool:
        name = key.removesuffix("()")
        wanted = _is_variable if name == key else is_users_function
        found: Found | None = next((each for each in place.find(name) if wanted(each.value)), None)
        if found is None:
            return False
        value = found.value
        if isinstance(value, RObject) or (hasattr(value, "plain") and callable(value)):
            value = as_argument(value)
        is_table = isinstance(value, pd.DataFrame | Mapping) or (is_foreign(value) and hasattr(value, "schema"))
        self.remembered[key] = as_table(value) if is_table else snapshot(value)
        self.global_names = self.global_names | {key} if found.is_global else self.global_names - {key}
        self.module = place.module if found.is_global else self.module
        return True

    def take_over(self, other: "Environment") -> None:
        """Remember the outside variables that were used in a copy of this environment."""
        self.remembered |= {key: other.remembered[key] for key in other._used - self._used}
        self.global_names, self.module = self.global_names | other.global_names, self.module or other.module
        self._used |= other._used

    def place(self) -> Place:
        """Where the fit was made: its function's variables as they were, and the module's as they are."""
        used = {key: value for key, value in self.remembered.items() if key not in self.global_names or not self.module}
        variables = {key.removesuffix("()"): x.source if isinstance(x, Table) else x for key, x in used.items()}
        return Place((variables,), self.module)

    def variable(self, name: str) -> object:
        """A column of the data as a value, or an outside variable as the user holds it."""
        if self.table is not None:
            if name in self.table:
                return self.table.variable(name)
            self.table.refuse_lost(name)
        if name not in self.remembered and not self._remember(name, Place.here()):
            self.remembered[name] = self._attached_or_constant(name)
        self._used.add(name)
        return self.remembered[name]

    def has_variable(self, name: str) -> bool:
        tables = [self.table or (), self.remembered, CONSTANTS, *(table for _, table in _attached)]
        return any(name in table for table in tables) or self._remember(name, Place.here())

    def _attached_or_constant(self, name: str) -> object:
        for _, table in _attached:
            if name in table:
                return table.raw(name)
        if name in CONSTANTS:
            return CONSTANTS[name]
        tables = [table for _, table in _attached] if self.table is None else [self.table]
        hint = suggestion(name, (column for table in tables for column in table.names))
        raise FormulaError(f"object '{name}' not found{hint or ('' if tables else '; is `data` missing?')}")

    def function(self, name: str, from_libraries: bool = True) -> Callable[..., object] | None:
        """One of the caller's own functions: never a class, a builtin or part of Python's library."""
        key = f"{name}()"
        if key not in self.remembered and not self._remember(key, Place.here()):
            return None
        function = self.remembered[key]
        if not from_libraries and (getattr(function, "__module__", None) or "numpy").partition(".")[0] in _LIBRARIES:
            return None
        # `from rmodels import *` gives the caller names for functions that no formula should reach.
        refuse_effects(function, name)
        self._used.add(key)
        return function

    def in_known_unit(self, node: Node, value: Value) -> Value:
        """The value of an expression, with any times in the unit that the fit first saw them in."""
        clock = self.clocks.get(node) if self.clocks else None
        if clock is not None and self.is_new_data:
            return on_clock(value, clock)
        if not isinstance(value, Times):
            return value
        if self.is_new_data and isinstance(node, Name):
            raise DataError(f"'{node.name}' holds dates or times in 'newdata', but the fit saw none in it")
        if clock is None or clock.is_difference != value.clock.is_difference:
            clock = self.clocks[node] = value.clock
        return value.on(clock)

    def labelled_sources(self) -> dict[str, pd.Series | pd.DataFrame]:
        """The pandas objects that variables came from, other than a DataFrame given as the data."""
        found = {} if self.table is None else self.table.used_series()
        for name, x in self.remembered.items():
            if name in self._used and isinstance(x, Table):
                found |= {name: x.source} if isinstance(x.source, pd.DataFrame) else x.used_series()
            elif name in self._used and isinstance(x, pd.Series):
                found[name] = x
            elif name in self._used and isinstance(x, RVector) and x.names is not None and not x.is_list:
                found[name] = as_argument(x.replace(dim=None, classes=None, levels=None))
        return found

    def __getstate__(self) -> dict[str, object]:
        remembered = {key: value for key, value in self.remembered.items() if key in self._used}
        return {"table": self.table, "remembered": remembered, "clocks": self.clocks, "_used": self._used}


def _keys_in(node: Node) -> set[str]:
    return {*names_in(node, fields=False), *(f"{name}()" for name in functions_in(node))}


def _is_variable(found: object) -> bool:
    return not callable(found) and not isinstance(found, ModuleType)


def _same(old: Any, new: Any) -> bool:
    old, new = (each.source if isinstance(each, Table) else each for each in (old, new))
    old, new = as_argument(old), as_argument(new)
    return old is new or pd.DataFrame([old] if np.ndim(old) == 0 else old).equals(
        pd.DataFrame([new] if np.ndim(new) == 0 else new)
    )
