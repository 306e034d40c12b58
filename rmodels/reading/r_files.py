"""`load` and `readRDS`, and R's saved objects as pandas objects."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, public
from rmodels.describing.counts import packed
from rmodels.errors import DataError, warn
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector
from rmodels.printing.invisible import Invisible
from rmodels.reading.serialized import Saved, saved_objects
from rmodels.reading.source import File, read_bytes
from rmodels.values.times import DATE, MOMENT, SECONDS, Clock, Times

Converter = Callable[[Saved], Any]


class Workspace(Invisible, NamedList):
    """The objects of a file, under their names in R."""


def check_is_data(saved: Saved) -> None:
    if saved.values is None and saved.kind != "NULL":
        raise DataError(f"it holds R's {saved.kind}, and only data can be read")
    if "POSIXlt" in saved.attribute("class"):
        raise DataError("it holds times of class POSIXlt: save them from R with as.POSIXct()")
    if "tsp" in saved.attributes:
        warn("a time series is read as plain numbers, without its times")


def row_names(saved: Saved) -> pd.Index:
    """Rows that R numbers 1, 2, 3 count from 0, as in every reader. Other names become text."""
    names = saved.attributes["row.names"].values
    if len(names) == 2 and names[0] is np.ma.masked:  # R's short form of 1:n
        return pd.RangeIndex(abs(int(names[1])))
    is_numbering = names.dtype != object and np.array_equal(names, np.arange(1, len(names) + 1))
    return pd.RangeIndex(len(names)) if is_numbering else pd.Index(list(map(str, names.tolist())))


def cells(saved: Saved) -> Any:
    """The elements of a vector, as a column of pandas holds them."""
    values, classes = saved.values, saved.attribute("class")
    if "factor" in classes:
        levels = ["<NA>" if level is None else str(level) for level in saved.attribute("levels")]
        return pd.Categorical.from_codes(np.ma.filled(values, 0).astype(int) - 1, levels, "ordered" in classes)
    if "Date" in classes or "POSIXct" in classes or "difftime" in classes:
        zone = pd.Timestamp(0, tz=(saved.attribute("tzone") or [""])[0] or "UTC").tzinfo
        clock = DATE if "Date" in classes else MOMENT._replace(zone=zone)
        if "difftime" in classes:
            clock = Clock("difftime", SECONDS[saved.attribute("units")[0]])
        return Times(values=np.ma.filled(values.astype(float), np.nan), clock=clock).stamps().array
    if saved.kind == "logical" and np.ma.is_masked(values):
        return pd.arrays.BooleanArray(values.data.astype(bool), values.mask)
    if saved.kind == "integer":
        return values.astype(float).filled(np.nan) if np.ma.is_masked(values) else values.data.astype(np.int64)
    return np.asarray(values)


def as_pandas(saved: Saved) -> Any:
    check_is_data(saved)
    names, classes = saved.attribute("names"), saved.attribute("class")
    if saved.kind == "NULL":
        return None
    if "data.frame" in classes:
        index = row_names(saved)
        columns = [each for name, column in zip(names, saved.values) for each in _columns(name, column)]
        table = pd.DataFrame({at: values for at, (_, values) in enumerate(columns)}, index=index)
        return table.set_axis([name for name, _ in columns], axis=1)
    if saved.kind == "list":
        items = list(map(as_pandas, saved.values))
        return NamedList(zip(names, items)) if all(names) and len(set(names)) == len(items) else items
    values, shape = cells(saved), saved.attribute("dim")
    if not shape:
        if isinstance(values, np.ndarray):
            return NamedVector(values, index=names) if names else values.view(Array)
        return NamedVector(values, index=names) if names else pd.Series(values)
    values = np.asarray(values).reshape(shape, order="F")
    if "dimnames" not in saved.attributes:
        return values.view(Array)
    sides = saved.attributes["dimnames"]
    titles = sides.attribute("names") or [None] * len(shape)
    axes = [
        pd.Index(range(count) if side.values is None else side.values, name=title or None)
        for side, title, count in zip(sides.values, titles, shape)
    ]
    return Matrix(values, *axes) if len(shape) == 2 and "table" not in classes else packed(values, axes)


def _columns(name: str, column: Saved) -> list[tuple[str, Any]]:
    """A matrix or a table inside a table becomes several columns, named as R prints them."""
    check_is_data(column)
    if len(column.attribute("dim")) == 2 or "data.frame" in column.attribute("class"):
        inner = pd.DataFrame(as_pandas(column))
        labels = [f"{name}.{label + 1 if isinstance(label, int) else label}" for label in inner.columns]
        return [(label if len(labels) > 1 else name, inner.iloc[:, at].array) for at, label in enumerate(labels)]
    if column.kind == "list":
        return [(name, np.fromiter(map(as_pandas, column.values), dtype=object))]
    return [(name, cells(column))]


def converted(saved: Saved, name: object, convert: Converter) -> Any:
    try:
        return convert(saved)
    except DataError as refusal:
        raise DataError(f"cannot read '{name}': {refusal}") from None


def data_among(objects: Mapping[str, Saved], convert: Converter) -> dict[str, Any]:
    """The objects that are data. A workspace often holds functions and fits too, which are left out with a warning."""
    found = {}
    for name, saved in objects.items():
        try:
            found[name] = converted(saved, name, convert)
        except DataError as refusal:
            warn(str(refusal))
    return found


def workspace_in(file: File) -> dict[str, Saved]:
    if isinstance(objects := saved_objects(read_bytes(file), file), Saved):
        raise DataError(f"'{file}' holds one object without a name: read it with readRDS()")
    return {name: saved for name, saved in objects.items() if name != ".Random.seed"}


def object_in(file: File) -> Saved:
    if not isinstance(saved := saved_objects(read_bytes(file), file), Saved):
        raise DataError(f"'{file}' holds named objects ({', '.join(saved)}): read it with load()")
    return saved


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
    return Workspace(data_among(workspace_in(file), as_pandas))


@has_effects
@public
def readRDS(file: File) -> pd.DataFrame | pd.Series | np.ndarray | NamedList | list[object] | None:
    """The object in an .rds file (R's `readRDS`).

    Args:
        file: A path, a URL or an open file.

    >>> births = readRDS("births.rds")  # doctest: +SKIP
    """
    return converted(object_in(file), file, as_pandas)
