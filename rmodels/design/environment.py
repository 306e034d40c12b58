"""Where the names in a formula are found: the data, then the caller's variables, then attached tables."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from rmodels.design.inputs import Table, as_table, snapshot
from rmodels.errors import ArgumentError, FormulaError, suggestion
from rmodels.syntax import caller
from rmodels.syntax.arguments import public

_CONSTANTS = {"pi": np.pi, "T": True, "F": False, "Inf": np.inf, "NA": None, "NaN": None, "NA_real_": None}
_SHELLS = ("IPython", "ipykernel", "_sitebuiltins")
_SIDE_EFFECTS = re.compile(r"\.(cli|reading|plots|printing|environment)\.|\.(plot|set_seed|gam_check|boxcox)$")
_attached: list[tuple[Any, Table]] = []


@public
def attach(what: Any) -> None:
    """Make a table's columns, as they are now, visible to formulas (R's `attach`).

    >>> cars = data("cars")
    >>> attach(cars)
    >>> nobs(lm("dist ~ speed"))
    50
    >>> detach(cars)
    """
    _attached.insert(0, (what, as_table(what, "what")))


@public
def detach(name: Any = None) -> None:
    """Undo `attach` for a table, or for the latest one (R's `detach`).

    >>> attach(data("cars"))
    >>> detach()
    """
    if isinstance(name, str):
        name = next((scope[name] for scope in caller.scopes() if name in scope), name)
    for position, (original, _) in enumerate(_attached):
        if name is None or original is name:
            del _attached[position]
            return
    raise ArgumentError("invalid 'name' argument: that table is not attached")


class Environment:
    """The data of one fit. It keeps a snapshot of each outside variable that it finds, for refits."""

    def __init__(self, table: Table | None, remembered: Mapping[str, Any] | None = None) -> None:
        self.table = table
        self.remembered = dict(remembered or {})

    @classmethod
    def of(cls, data: Any) -> "Environment":
        """A new environment for a `data` argument, which a refit gives as the old environment."""
        if isinstance(data, Environment):
            return cls(data.table, data.remembered)
        return cls(None if data is None else as_table(data))

    def variable(self, name: str) -> Any:
        """A column of the data as a value, or an outside variable as the user holds it."""
        if self.table is not None and name in self.table:
            return self.table.column(name)
        if name not in self.remembered:
            self.remembered[name] = snapshot(self._outside(name))
        return self.remembered[name]

    def _outside(self, name: str) -> Any:
        for found in _callers_objects(name):
            if not callable(found) and not isinstance(found, ModuleType):
                return found
        for _, table in _attached:
            if name in table:
                return table.raw(name)
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        tables = [table for _, table in _attached] if self.table is None else [self.table]
        hint = suggestion(name, (column for table in tables for column in table.names))
        raise FormulaError(f"object '{name}' not found{hint or ('' if tables else '; is `data` missing?')}")

    def function(self, name: str) -> Callable[..., Any] | None:
        """One of the caller's own functions: never a class, a builtin or part of Python's library."""
        key = f"{name}()"
        if key not in self.remembered:
            for found in _callers_objects(name):
                package = (getattr(found, "__module__", None) or "").partition(".")[0]
                is_plumbing = package in sys.stdlib_module_names or package in _SHELLS
                is_python = hasattr(found, "__code__") or hasattr(found, "__wrapped__")
                if isinstance(found, np.ufunc) or (callable(found) and is_python and not is_plumbing):
                    _check_harmless(name, found)
                    self.remembered[key] = found
                    break
        return self.remembered.get(key)

    def labelled_sources(self) -> Iterator[pd.Series | pd.DataFrame]:
        """The pandas objects that variables came from, when the data itself has no row labels."""
        columns = () if self.table is None or self.table.index is not None else self.table.source.values()
        return (x for x in (*columns, *self.remembered.values()) if isinstance(x, pd.Series | pd.DataFrame))


def _check_harmless(name: str, function: Any) -> None:
    """`from rmodels import *` gives the caller names for functions that no formula should reach."""
    original = inspect.unwrap(function)
    path = f"{getattr(original, '__module__', '')}.{getattr(original, '__name__', '')}"
    if path.startswith("rmodels.") and _SIDE_EFFECTS.search(path):
        raise FormulaError(f"a formula cannot call {name}(), which reads files, draws, prints or changes settings")


def _callers_objects(name: str) -> Iterator[Any]:
    if not name.startswith("_"):
        for scope in caller.scopes():
            yield from (scope[spelling] for spelling in (name, name.replace(".", "_")) if spelling in scope)
