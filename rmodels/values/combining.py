"""R's functions that put vectors together."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from rmodels.core.limits import check_size, longest_vector
from rmodels.errors import ArgumentError
from rmodels.values import assignment
from rmodels.values.calling import Dots, r_function, register
from rmodels.values.coercion import cells_as, common_kind
from rmodels.values.conversion import as_value, from_value
from rmodels.values.kinds import on_one_clock
from rmodels.values.rvector import KINDS, NUMBER_KINDS, Kind, RVector, factor_of, logical, null, objects, r_list


def check_length(function: str, length: float) -> None:
    check_size(f"the length of {function}()", length, longest_vector.get())


def stretched(cells: np.ndarray, length: int) -> np.ndarray:
    """The cells recycled to a length, or NA if there are none. The result may be a view, and is only for reading."""
    if len(cells) == length:
        return cells
    if not len(cells):
        cells = np.array([None if cells.dtype == object else np.nan])
    return np.broadcast_to(cells, length) if len(cells) == 1 else np.resize(cells, length)


def shaped_as(cells: np.ndarray, kind: Kind, like: RVector) -> RVector:
    """New cells under another value's names and dimensions."""
    classes = like.classes if "table" in like.classes else ()
    return like.replace(cells, kind, levels=None, classes=classes, attributes=None, row_names=None)


def in_one_unit(values: Sequence[RVector]) -> Sequence[RVector]:
    """If the first value is a date or a time, all the values on one clock."""
    if not (values and values[0].is_time):
        return values
    if any(x.kind == "logical" and not x.missing().all() for x in values):
        raise ArgumentError(f"do not know how to convert 'e' to class “{values[0].classes[0]}”")
    timed = on_one_clock(*(as_value(x.replace(dim=None, dimnames=None)) for x in values))[1]
    return [from_value(each).replace(names=x.names) for each, x in zip(timed, values)]


def _parts(name: str, x: object, recursive: bool) -> list[RVector]:
    """The vectors that an argument holds, under its name."""
    if isinstance(x, RVector) and x.is_list and recursive:
        inner = [part for tag, each in x.items() for part in _parts(tag, each, True)]
        return _under_name(name, inner, _untagged(x))
    parts = [] if x is None else [x if isinstance(x, RVector) else r_list([x])]
    return _under_name(name, parts, sum(map(len, parts)))


def _untagged(x: object) -> int:
    """The number of cells that lie under no name of a list. R numbers them only if there are several."""
    if not isinstance(x, RVector):
        return int(x is not None)
    return sum(_untagged(each) for tag, each in x.items() if not tag) if x.is_list else len(x)


def _under_name(name: str, parts: list[RVector], total: int) -> list[RVector]:
    """R's `c(a = c(x = 1, 2))` has the names `a.x` and `a2`."""
    if not name:
        return parts
    done, renamed = 0, []
    for x in parts:
        own = enumerate([""] * len(x) if x.names is None else x.names, done + 1)
        names = [
            f"{name}.{'NA' if tag is None else tag}" if tag != "" else f"{name}{at if total > 1 else ''}"
            for at, tag in own
        ]
        renamed.append(x.replace(dim=None, dimnames=None, names=names))
        done += len(x)
    return renamed


def combined(dots: Dots, recursive: bool = False, use_names: bool = True) -> RVector:
    """R's `c`, and with `recursive` its `unlist`."""
    if len(dots.values) > 1 and not any(dots.names) and all(map(_is_bare_number, dots.values)):  # as most are
        check_length("c", sum(map(len, cells := [x.array for x in dots.values])))
        return RVector(np.concatenate(cells), common_kind(dots.values))
    parts = [each for name, x in dots.pairs() for each in _parts(name, x, recursive) if each.kind != "NULL"]
    total = sum(map(len, parts))
    check_length("c", total)
    if not parts:
        return null()
    names = None
    if use_names and total and any(x.names is not None for x in parts):
        names = np.concatenate([objects([""] * len(x)) if x.names is None else x.names for x in parts])
    if all(x.is_factor for x in parts):
        return _joined_factors(parts).replace(names=names)
    kind = common_kind(parts)
    if parts[0].is_time and all(x.is_time or not (recursive or x.is_list) for x in parts):
        timed = in_one_unit(parts)
        return timed[0].replace(np.concatenate([x.array for x in timed]), names=names)
    return RVector(np.concatenate([cells_as(x.bare(), kind) for x in parts]), kind, names=names)


def _is_bare_number(x: object) -> bool:
    return type(x) is RVector and x.kind in NUMBER_KINDS and not x.fields()


def _joined_factors(parts: Sequence[RVector]) -> RVector:
    levels = dict.fromkeys(level for x in parts for level in x.levels or ())
    positions = {level: at for at, level in enumerate(levels)}
    codes = [np.array([*map(positions.get, x.levels or ()), -1])[x.codes] for x in parts]
    return factor_of(np.concatenate(codes), levels, all(x.is_ordered and x.levels == parts[0].levels for x in parts))


@r_function
def c(dots: Dots, recursive: bool = False, use_names: bool = True) -> RVector:
    """The arguments as one vector, of the first type that holds them all. After a factor, lists are flattened."""
    first = dots.values[0] if len(dots) else None
    if isinstance(first, RVector) and first.is_time and any(getattr(x, "kind", "") == "list" for x in dots.values):
        raise ArgumentError(f"do not know how to convert 'e' to class “{first.classes[0]}”")
    return combined(dots, recursive or (isinstance(first, RVector) and first.is_factor), use_names)


@r_function
def append(x: RVector, values: RVector, after: int | None = None) -> RVector:
    """The vector with more values, after a position or at its end."""
    if after is None or after >= len(x):
        return combined(Dots([x, values]))
    if after < 0:
        raise ArgumentError("invalid 'after' argument")
    before, rest = x.take(np.arange(after)), x.take(np.arange(after, len(x)))
    return combined(Dots([before, values, rest] if after else [values, x]))


@r_function
def replace(x: RVector, list: RVector, values: object) -> RVector:
    """A copy of `x` in which `x[list]` is `values`."""
    changed = x.copy()
    assignment.assign(changed, [list], values)
    return changed


@r_function
def set_is_na(x: RVector, value: RVector) -> RVector:
    """R's `is.na<-`: a copy of `x` in which `x[value]` is NA."""
    return replace(x, value, logical(np.nan))


@r_function
def ifelse(test: RVector, yes: RVector, no: RVector) -> RVector:
    """`yes` where the test holds, and `no` where it does not, in the shape of the test."""
    truth = cells_as(test, "logical")
    yes, no = in_one_unit([yes, no]) if yes.is_time and no.is_time else (yes, no)
    used = [(rows, x) for rows, x in ((truth == 1, yes), (truth == 0, no)) if rows.any()]
    if any(x.kind == "NULL" for _, x in used):
        raise ArgumentError("replacement has length zero")
    kind = max(common_kind(x for _, x in used), "logical", key=KINDS.index)
    cells = np.full(len(truth), None if kind in ("character", "list") else np.nan)
    for rows, x in used:
        np.copyto(cells, stretched(cells_as(x.bare(), kind), len(truth)), where=rows)
    return shaped_as(cells, kind, test)


def _blank(kind: Kind, length: float = 0) -> RVector:
    if not length >= 0:
        raise ArgumentError("invalid 'length' argument")
    check_length(kind, length)
    return RVector(np.full(int(length), "", object) if kind == "character" else np.zeros(int(length)), kind)


for _kind in KINDS[1:-1]:
    _maker = partial(_blank, _kind)
    _maker.__doc__ = f"A {_kind} vector of this length, of zeros or their like."
    register(_kind, _maker)
    if _kind == "double":
        register("numeric", _maker)
