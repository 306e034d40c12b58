"""Variables that R finds outside a script's own assignments: in attached tables, saved files and folders."""

import os
from pathlib import Path
from typing import NamedTuple

from rmodels import base
from rmodels.base.data_files import data
from rmodels.core.boundary import has_effects
from rmodels.errors import ArgumentError, FormulaError, warn
from rmodels.evaluation import environment
from rmodels.language.call import written_arguments
from rmodels.language.caller import Place, r_spellings, user_frame
from rmodels.language.deparser import deparse
from rmodels.values.calling import Dots, keyword_name, r_function
from rmodels.values.conversion import as_vector, to_pandas
from rmodels.values.places import at
from rmodels.values.rvector import RVector, null


class _Attached(NamedTuple):
    name: str
    table: RVector
    for_formulas: object


_search_path: list[_Attached] = []


@has_effects
@r_function
def attach(what: RVector, warn_conflicts: bool = True) -> None:
    """Make a table's columns, as they are now, visible to formulas and to `attached`."""
    if not what.is_list:
        raise ArgumentError("'attach' only works for lists and data frames")
    written, converted = written_arguments("attach", [what])[0], to_pandas(what)
    environment.attach(converted)
    _search_path.insert(0, _Attached(deparse(written) if written else "", what.copy(), converted))


@has_effects
@r_function
def detach(name: object = None) -> None:
    """Undo `attach` for a table, which may be given by its name, or else for the latest one."""
    if isinstance(name, RVector) and name.kind == "character":
        wanted = name.item()
    else:
        written = None if name is None else written_arguments("detach", [name])[0]
        wanted = written and deparse(written)
    for place, each in enumerate(_search_path):
        if wanted is None or keyword_name(wanted) == keyword_name(each.name):
            environment.detach(_search_path.pop(place).for_formulas)
            return
    raise ArgumentError("invalid 'name' argument: that table is not attached")


@has_effects
@r_function
def attached(name: str, package: str | None = None) -> object:
    """The column of this name in the latest attached table that has one, or else the package's data set or a function.

    The data set is not fetched where a column hides it, as `mpg` of mtcars hides that of ggplot2.
    """
    for column in (column for each in _search_path for label, column in each.table.items() if label == name):
        return column
    if package is not None:
        return data(name, package)
    if name[:1].isalpha() and (function := vars(base).get(keyword_name(name))) is not None:
        return function
    raise FormulaError(f"object '{name}' not found")


class at_part:
    """R's `x$name[i] <- value` and `x[[k]][i] <- value`, for a part of `x` that need not be there yet.

    Args:
        x: The data frame or list.
        part: The name or position of its column or element.
    """

    def __init__(self, x: RVector, part: object) -> None:
        self._whole, self._part = x, part

    def __setitem__(self, key: object, value: object) -> None:
        name = as_vector(self._part)
        is_named = name.kind == "character"
        is_there = name.item() in dict(self._whole.items()) if is_named else int(name) <= len(self._whole)
        found = at(self._whole)[[name]] if is_there else None
        if found is None:
            found = null()
            at(found)[key] = value
            at(self._whole)[[name]] = found
        else:
            at(found)[key] = value


@has_effects
@r_function
def define(saved: RVector) -> None:
    """Make a global variable of each element of a list, as R's `load` does."""
    user_frame().f_globals.update({keyword_name(name): value for name, value in saved.items() if name[:1].isalpha()})


@has_effects
@r_function
def assign(x: str, value: object) -> None:
    """Set the global variable with this name."""
    if not x[:1].isalpha():
        raise ArgumentError(f"a variable's name must begin with a letter here, and '{x}' does not")
    module = user_frame().f_globals
    renamed = (each for each, text in r_spellings(module).items() if text == x)
    module[next(renamed, keyword_name(x))] = value.copy() if isinstance(value, RVector) else value


@has_effects
@r_function
def get(x: str) -> object:
    """The variable, attached column or function with this name."""
    found = next(Place.here().find(x), None)
    return found.value if found else attached(x)


@has_effects
@r_function
def forget(dots: Dots) -> None:
    """Remove the global variables with these names, so that they hide no attached column (R's `rm`)."""
    for name in dots.values:
        user_frame().f_globals.pop(name.item(), None)


@has_effects
@r_function
def setwd(dir: str) -> None:
    """Change the working folder. One that is not there, as on another person's computer, gives only a warning."""
    if os.path.isdir(folder := os.path.expanduser(dir)):
        os.chdir(folder)
    else:
        warn(f"there is no folder '{dir}', so files are looked for in {Path.cwd()}")


@has_effects
@r_function
def getwd() -> str:
    """The working folder."""
    return Path.cwd().as_posix()
