"""`load` and `readRDS`, and R's saved objects as pandas objects."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, public
from rmodels.describing.counts import packed
from rmodels.errors import DataError, warn
from rmodels.printing.containers import NamedList
from rmodels.printing.invisible import Invisible
from rmodels.reading.serialized import NotData, Saved, saved_objects
from rmodels.reading.source import File, read_bytes
from rmodels.values.conversion import to_index, to_numpy, to_pandas
from rmodels.values.rvector import RVector


class Workspace(Invisible, NamedList):
    """The objects of a file, under their names in R."""


def as_plain(x: Any) -> Any:
    """An R value as the readers give it: a data frame is a plain DataFrame, whose integers with NA are floats."""
    if isinstance(x, pd.DataFrame) or (x is not None and x.is_frame):
        table = pd.DataFrame(to_pandas(x))
        return table.astype({name: float for name, kind in table.dtypes.items() if kind == "Int64"})
    if x is None:
        return None
    if x.is_list and x.names is not None and len(set(x.names)) == len(x):
        return NamedList({name: as_plain(element) for name, element in x.items()})
    if x.is_list:
        return list(map(as_plain, x.array))
    if x.dim and x.dimnames and ("table" in x.classes or len(x.dim) > 2):
        titles = [title or None for title in x.titles or [""] * len(x.dim)]
        return packed(to_numpy(x), list(map(to_index, x.dimnames, x.dim, titles)))
    return to_pandas(x)


def as_data(saved: Saved, name: object) -> RVector | None:
    if isinstance(saved, NotData):
        raise DataError(f"cannot read '{name}': it holds {saved.holds}, and rmodels reads only data")
    if saved is not None and "tsp" in saved.attributes:
        warn(f"'{name}' is a time series, and rmodels prints and plots it as plain numbers, without its times")
    return saved


def data_among(objects: Mapping[str, Saved]) -> dict[str, RVector | None]:
    """The objects that are data. A workspace often holds functions and fits too, which are left out with a warning."""
    found = {}
    for name, saved in objects.items():
        try:
            found[name] = as_data(saved, name)
        except DataError as refusal:
            warn(str(refusal))
    return found


def workspace_in(file: File) -> dict[str, Saved]:
    if not isinstance(objects := saved_objects(read_bytes(file), file), dict):
        raise DataError(f"'{file}' holds one object without a name: read it with readRDS()")
    return {name: saved for name, saved in objects.items() if name != ".Random.seed"}


def object_in(file: File) -> RVector | None:
    if isinstance(saved := saved_objects(read_bytes(file), file), dict):
        raise DataError(f"'{file}' holds named objects ({', '.join(saved)}): read it with load()")
    return as_data(saved, file)


def saved_names(file: File) -> list[str]:
    return list(workspace_in(file))


@has_effects
@public
def load(file: File) -> NamedList:
    """The objects in an .RData or .rda file, by name (R's `load`). Unlike R, it assigns no variables.

    Args:
        file: A path, a URL or an open file.

    >>> births = load("course.RData")["births"]  # doctest: +SKIP
    """
    return Workspace({name: as_plain(value) for name, value in data_among(workspace_in(file)).items()})


@has_effects
@public
def readRDS(file: File) -> pd.DataFrame | pd.Series | np.ndarray | NamedList | list[object] | None:
    """The object in an .rds file (R's `readRDS`).

    Args:
        file: A path, a URL or an open file.

    >>> births = readRDS("births.rds")  # doctest: +SKIP
    """
    return as_plain(object_in(file))
