"""R's functions that read and set attributes. Each `set_f` is R's `f<-`, and gives the changed value."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rmodels.core.limits import check_size, longest_vector
from rmodels.errors import DataError
from rmodels.language.call import Call, Verbatim
from rmodels.language.formula import Formula
from rmodels.language.spelling import r_name
from rmodels.values.calling import Dots, r_function, register
from rmodels.values.coercion import coerce, texts_of
from rmodels.values.conversion import as_vector
from rmodels.values.indexing import within
from rmodels.values.objects import RObject
from rmodels.values.results import r_classes
from rmodels.values.rvector import Kind, RVector, character, integer, picked, r_list


def _text(names: Any) -> RVector | None:
    return None if names is None else character(names)


@r_function
def length(x: object) -> int:
    return len(as_vector(x)) if isinstance(x, RVector | RObject | Formula | Call | Verbatim | None) else 1


@r_function
def set_length(x: RVector, value: int) -> RVector:
    if value < 0:
        raise DataError("invalid value")
    check_size("the length of the vector", value, longest_vector.get())
    longer = x.take(within(np.arange(value), len(x)))
    return longer if x.names is None else longer.replace(names=[*x.names, *[""] * value][:value])


@r_function
def names(x: object) -> RVector | None:
    return _text(as_vector(x).names)


@r_function
def set_names(x: RVector, value: RVector | None) -> RVector:
    if value is None:
        return x.replace(names=None)
    if len(value) > len(x):
        raise DataError(f"'names' attribute [{len(value)}] must be the same length as the vector [{len(x)}]")
    return x.replace(names=picked(texts_of(value), within(np.arange(len(x)), len(value))))


@r_function
def setNames(object: RVector | None = None, nm: RVector | None = None) -> RVector:
    return set_names(nm if object is None else object, nm)


@r_function
def dim(x: RVector) -> RVector | None:
    return integer([x.nrow, x.ncol]) if x.is_frame else None if x.dim is None else integer(x.dim)


@r_function
def set_dim(x: RVector, value: RVector | None) -> RVector:
    if value is None:
        return x if x.dim is None else x.replace(dim=None, dimnames=None, titles=None, names=None)
    extents = coerce(value, "integer").array
    if not len(extents) or not (extents >= 0).all():
        raise DataError("the dims contain missing or negative values")
    if math.prod(extents) != len(x):
        raise DataError(f"dims [product {math.prod(extents):.0f}] do not match the length of object [{len(x)}]")
    return x.replace(dim=extents, names=None, dimnames=None, titles=None)


register("nrow", lambda x: x.nrow if isinstance(x, RVector) and (x.is_frame or x.dim) else None)
register("ncol", lambda x: x.ncol if isinstance(x, RVector) and (x.is_frame or len(x.dim or ()) > 1) else None)
register("NROW", lambda x: as_vector(x).nrow)
register("NCOL", lambda x: 0 if x is None else as_vector(x).ncol)


@r_function
def dimnames(x: RVector) -> RVector | None:
    every = (x.row_labels(), x.names) if x.is_frame else x.dimnames
    return None if every is None else r_list(map(_text, every), names=x.titles)


@r_function
def set_dimnames(x: RVector, value: RVector | None) -> RVector:
    if value is not None and not value.is_list:
        raise DataError("'dimnames' must be a list")
    if x.is_frame and value is not None and len(value) == 2:
        return set_colnames(set_rownames(x, value.array[0]), value.array[1])
    if value is None:
        return x.replace(dimnames=None, titles=None)
    if x.dim is None:
        raise DataError("'dimnames' applied to non-array")
    if len(value) > len(x.dim):
        raise DataError(f"length of 'dimnames' [{len(value)}] must match that of 'dims' [{len(x.dim)}]")
    value = set_length(value, len(x.dim))
    for axis, (each, size) in enumerate(zip(value.array, x.dim), 1):
        if each is not None and len(each) not in (0, size):
            raise DataError(f"length of 'dimnames' [{axis}] not equal to array extent")
    return x.replace(dimnames=[each if each is None else texts_of(each) for each in value.array], titles=value.names)


def _names_along(x: RVector, axis: int) -> RVector | None:
    every = dimnames(x)
    return every.array[axis] if every is not None and axis < len(every) else None


def _named_along(x: RVector, axis: int, value: RVector | None) -> RVector:
    if len(x.dim or ()) <= axis:
        raise DataError(
            (
                "attempt to set 'rownames' on an object with no dimensions",
                "attempt to set 'colnames' on an object with less than two dimensions",
            )[axis]
        )
    every = [value if at == axis else _names_along(x, at) for at in range(len(x.dim or ()))]
    return set_dimnames(x, r_list(every, names=x.titles))


@r_function
def rownames(x: RVector, do_NULL: bool = True, prefix: str = "row") -> RVector | None:
    found = _names_along(x, 0)
    return found if do_NULL or found is not None else character([f"{prefix}{each + 1}" for each in range(x.nrow)])


@r_function
def colnames(x: RVector, do_NULL: bool = True, prefix: str = "col") -> RVector | None:
    found = _text(x.names) if x.is_frame else _names_along(x, 1)
    return found if do_NULL or found is not None else character([f"{prefix}{each + 1}" for each in range(x.ncol)])


@r_function
def set_rownames(x: RVector, value: RVector | None) -> RVector:
    if not x.is_frame:
        return _named_along(x, 0, value)
    if value is None or (
        value.kind == "integer" and not value.classes and np.array_equal(value.array, np.arange(x.nrow) + 1)
    ):
        return x.replace(row_names=None)
    labels = texts_of(value)
    if len(labels) != x.nrow:
        raise DataError("invalid 'row.names' length")
    if value.missing().any():
        raise DataError("missing values in 'row.names' are not allowed")
    if len(set(labels)) < len(labels):
        raise DataError("duplicate 'row.names' are not allowed")
    return x.replace(row_names=labels)


@r_function
def set_colnames(x: RVector, value: RVector | None) -> RVector:
    return set_names(x, value) if x.is_frame else _named_along(x, 1, value)


register("row_names", vars(rownames)["__wrapped__"])
register("set_row_names", vars(set_rownames)["__wrapped__"])


@r_function
def unname(obj: RVector) -> RVector:
    return obj.replace(names=None, dimnames=None, titles=None)


@r_function
def levels(x: RVector) -> RVector | None:
    return _text(x.levels)


@r_function
def nlevels(x: RVector) -> int:
    return len(x.levels or ())


@r_function
def set_levels(x: RVector, value: RVector | None) -> RVector:
    """Levels that get the same name merge, and one that gets NA goes. A list names the old levels of each new one."""
    if value is None or not x.is_factor:
        return x.replace(levels=None if value is None else texts_of(value))
    old = x.levels or ()
    if value.is_list:
        renamed = {level: name for name, each in value.items() for level in texts_of(each)}
        wanted, labels = [name for name, _ in value.items()], [renamed.get(level) for level in old]
    elif len(value) < len(old):
        raise DataError("number of levels differs")
    else:
        wanted = labels = texts_of(value).tolist()
    kept = dict.fromkeys(each for each in wanted if each is not None)
    codes: dict[str | None, float] = {level: at + 1.0 for at, level in enumerate(kept)}
    return x.replace(picked(np.array([codes.get(label, np.nan) for label in labels]), x.codes), levels=codes)


def class_names(x: object) -> tuple[str, ...]:
    if isinstance(x, RVector):
        shape = ("matrix", "array") if x.is_matrix else ("array",) if x.dim else ()
        return r_classes(x.origin) or x.classes or shape or (x.kind.replace("double", "numeric"),)
    x = x.as_argument() if isinstance(x, RObject) else x
    if found := r_classes(x):
        return found
    if hasattr(type(x), "summary") and isinstance(call := getattr(x, "call", None), Call):  # a fit
        return (r_name(call.function).removesuffix(".formula"),)
    return ("NULL" if x is None else "function" if callable(x) else type(x).__name__,)


@r_function
def class_(x: object) -> RVector:
    return character(class_names(x))


@r_function
def inherits(x: object, what: RVector) -> bool:
    return not set(class_names(x)).isdisjoint(what.tolist())


@r_function
def set_class(x: RVector, value: RVector | None) -> RVector:
    wanted = [] if value is None else value.tolist()
    if wanted in (["numeric"], ["logical"], ["integer"], ["character"], ["list"]):
        kind: Kind = wanted[0] if wanted != ["numeric"] else "integer" if x.kind == "integer" else "double"
        return coerce(x, kind).replace(classes=None)
    return x.replace(classes=None if "matrix" in wanted else wanted)


def _as_is(x: RVector) -> RVector:
    """The value, marked so that `data_frame` keeps it as one column."""
    return x.replace(classes=dict.fromkeys(("AsIs", *x.classes)))


register("I", _as_is)


@r_function
def unclass(x: RVector) -> RVector:
    rows = {"row.names": _row_names(x)} if x.is_frame else {}
    return x.replace(classes=None, row_names=None, attributes={**x.attributes, **rows})


def _row_names(x: RVector) -> RVector | None:
    labels = character(x.row_labels())
    return coerce(labels, "integer") if all(map(str.isdecimal, labels.array)) else labels


_SETTERS: dict[str, Callable[..., RVector]] = {
    "names": set_names, "dim": set_dim, "dimnames": set_dimnames, "class": set_class, "row.names": set_rownames,
    "levels": lambda x, value: x.replace(levels=None if value is None else texts_of(value)),
}  # fmt: skip


@r_function
def attributes(x: object) -> RVector | None:
    value = as_vector(x)
    found = {
        "names": None if value.dim else _text(value.names),
        "dim": None if value.is_frame else dim(value),
        "dimnames": None if value.is_frame else dimnames(value),
        "levels": _text(value.levels),
        "class": _text(class_names(x) if isinstance(x, RObject) else value.classes or None),
        "row.names": _row_names(value) if value.is_frame else None,
        **value.attributes,
    }
    if isinstance(x, RObject) and hasattr(type(x.as_argument()), "fields_are_attributes"):  # as those of `terms` are
        found = dict(value.items()) | {"class": found["class"]}
    present = {name: each for name, each in found.items() if each is not None}
    return r_list(present.values(), names=present) if present else None


@r_function
def attr(x: object, which: str, exact: bool = False) -> object:
    if isinstance(x, RVector) and isinstance(x.origin, float) and which in ("df", "nobs"):  # of a log-likelihood
        return getattr(x.origin, which, None)
    if isinstance(x, RVector) and which == "sc" and hasattr(x.origin, "sc"):  # of `VarCorr`
        return getattr(x.origin, which)
    every = as_vector(attributes(x))
    found = dict(every.items()).get(which) if exact or not len(every) else every[which]
    if found is None and which not in _SETTERS and (isinstance(x, RObject) or getattr(x, "origin", None) is not None):
        raise DataError(f"this result has no attribute '{which}' here, though R's may have")
    return found


@r_function
def set_attr(x: RVector, which: str, value: object) -> RVector:
    if which in _SETTERS:
        return _SETTERS[which](x, value)
    return x.replace(
        attributes={name: each for name, each in {**x.attributes, which: value}.items() if each is not None}
    )


@r_function
def structure(Data: RVector, dots: Dots) -> RVector:
    older = {".Names": "names", ".Dim": "dim", ".Dimnames": "dimnames", ".Label": "levels"}
    for name, value in sorted(dots.pairs(), key=lambda pair: pair[0] != "class"):
        Data = set_attr(Data, older.get(name, name), value)
    return Data
