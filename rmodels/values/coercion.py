"""R's changes of type."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from rmodels.errors import DataError, warn
from rmodels.language.call import Verbatim
from rmodels.language.deparser import backticked, deparse, quoted
from rmodels.language.digits import number_as_text
from rmodels.language.nodes import Name
from rmodels.numerics import Floats
from rmodels.printing.numbers import UNDEFINED
from rmodels.values.rvector import KINDS, NUMBER_KINDS, Kind, RVector, is_nan, objects, picked
from rmodels.values.times import DATE, DAYS, MOMENT, SECONDS, Times

LARGEST_INTEGER = 2**31 - 1
_TRUTHS = dict.fromkeys(("TRUE", "true", "T", "True"), 1.0) | dict.fromkeys(("FALSE", "false", "F", "False"), 0.0)


def common_kind(values: Iterable[RVector]) -> Kind:
    """The first type that holds them all."""
    return max({x.kind for x in values}, key=KINDS.index, default="NULL")


def coerce(x: RVector, kind: Kind) -> RVector:
    """The value with cells of another type, and the same attributes. A factor's cells are its codes."""
    return x if x.kind == kind else x.replace(cells_as(x, kind), kind)


def cells_as(x: RVector, kind: Kind) -> np.ndarray:
    if x.kind == kind:
        return x.array
    if kind == "list":
        plain = x.replace(names=None, dim=None, dimnames=None)
        return objects(plain.take(at) for at in np.arange(len(x))[:, None])
    if x.is_list:
        return _from_list(x, kind)
    if kind == "character":
        return _as_text(x)
    if x.kind == "character":
        return _from_text(x.array, kind)
    return _narrowed(x.array, kind) if KINDS.index(kind) < KINDS.index(x.kind) else x.array


def _narrowed(cells: Floats, kind: Kind) -> Floats:
    if kind == "logical":
        return np.where(np.isnan(cells), np.nan, cells != 0)
    if (np.abs(cells) >= LARGEST_INTEGER + 1).any():
        warn("NAs introduced by coercion to integer range")
    return np.where(np.abs(cells) < LARGEST_INTEGER + 1, np.trunc(cells) + 0.0, np.nan)


def _as_text(x: RVector) -> np.ndarray:
    codes, distinct = pd.factorize(x.array)
    spell = {"logical": lambda cell: "TRUE" if cell else "FALSE", "integer": "{:.0f}".format}.get(
        x.kind, number_as_text
    )
    texts = picked(objects(map(spell, (distinct + 0.0).tolist())), codes)
    texts[is_nan(x.array)] = "NaN"
    return texts


def _from_text(cells: np.ndarray, kind: Kind) -> Floats:
    codes, distinct = pd.factorize(cells)
    if kind == "logical":
        return picked(np.array([_TRUTHS.get(text, np.nan) for text in distinct]), codes)
    read = [_number(text.strip()) for text in distinct]
    if None in read:
        warn("NAs introduced by coercion")
    numbers = picked(np.array(read, dtype=float), codes)
    return numbers if kind == "double" else _narrowed(numbers, kind)


def _number(text: str) -> float | None:
    if text in ("NA", ""):
        return np.nan
    try:
        number = float.fromhex(text) if "0x" in text.lower() else float(text)
    except ValueError:
        return None
    return None if "_" in text else number if number == number else UNDEFINED


def _from_list(x: RVector, kind: Kind) -> np.ndarray:
    if kind == "character":
        single = (isinstance(each, RVector) and each.kind == "character" and len(each) == 1 for each in x.array)
        return objects(each.item() if is_text else _written(each) for each, is_text in zip(x.array, single))
    if not all(isinstance(each, RVector) and len(each) == 1 and not each.is_list for each in x.array):
        raise DataError(f"'list' object cannot be coerced to type '{kind}'")
    return np.array([cells_as(each, kind)[0] for each in x.array], dtype=float)


def _written(x: object) -> str:
    """An element of a list as R text."""
    if isinstance(x, Verbatim):
        return x.node.name if isinstance(x.node, Name) else deparse(x.node)
    if not isinstance(x, RVector):
        return "NULL" if x is None else str(x)
    if x.kind == "integer" and len(x) > 1 and x.names is None and (np.diff(x.array) == 1).all():
        return f"{x.array[0]:.0f}:{x.array[-1]:.0f}"
    if x.is_list:
        cells = list(map(_written, x.array))
    else:
        spell = quoted if x.kind == "character" else str
        cells = ["NA" if cell is None else spell(cell) for cell in cells_as(x, "character")]
    if x.names is not None:
        cells = [f"{backticked(name)} = {cell}" if name else cell for name, cell in zip(x.names, cells)]
    if x.is_list or len(x) > 1 or x.names is not None:
        return f"{'list' if x.is_list else 'c'}({', '.join(cells)})"
    return cells[0] if cells else f"{x.kind.replace('double', 'numeric')}(0)"


def texts_of(x: RVector) -> np.ndarray:
    """The cells of R's `as.character`: a factor gives its labels, and a date is written out."""
    if x.levels is not None:
        return picked(objects(x.levels), x.codes)
    if x.is_time and "difftime" not in x.classes:
        return np.where(x.missing(), None, objects(times_of(x).texts()))  # type: ignore[call-overload]
    return cells_as(x, "character")


def numbers_of(x: RVector, use: str) -> Floats:
    """The cells of a value that must be numbers or truth values, for the function named `use`."""
    if x.is_factor:
        raise DataError(f"‘{use}’ not meaningful for factors")
    if x.kind not in NUMBER_KINDS and x.kind != "NULL":
        raise DataError(f"non-numeric argument to {use}: invalid 'type' ({x.kind}) of argument")
    return x.array


def times_of(x: RVector) -> Times:
    """Dates, times or their differences, with their clock."""
    unit, zone = (x.attributes.get(name) for name in ("units", "tzone"))
    if "difftime" in x.classes:
        clock = DAYS._replace(unit=SECONDS[unit.item()]) if isinstance(unit, RVector) else DAYS
    elif isinstance(zone, RVector) and zone.item():
        clock = MOMENT._replace(zone=pd.Timestamp(0, tz=zone.item()).tz)
    else:
        clock = DATE if "Date" in x.classes else MOMENT
    return Times(values=x.array, clock=clock)
