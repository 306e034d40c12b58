"""R's functions that make lists and take them apart."""

from collections.abc import Sequence

import numpy as np

from rmodels.core.limits import check_size, longest_vector
from rmodels.errors import ArgumentError
from rmodels.values.calling import Dots, r_function
from rmodels.values.coercion import cells_as, texts_of
from rmodels.values.combining import combined
from rmodels.values.conversion import as_value, from_value
from rmodels.values.kinds import Factor, to_factor
from rmodels.values.ordering import sort
from rmodels.values.rvector import RVector, character, objects, r_list
from rmodels.values.sets import positions_in, unique


def elements(x: RVector) -> np.ndarray:
    """The elements of a list, or each cell of a vector as a value of its own."""
    return cells_as(x, "list")


def without_class(x: RVector) -> RVector:
    """The cells alone, where a factor gives its labels."""
    return character(texts_of(x)) if x.is_factor else x.bare()


def coded(x: RVector) -> Factor:
    """The cells as codes into the text of their sorted values, among which NA counts too, as None."""
    flat = x.replace(dim=None, dimnames=None, names=None)
    if x.kind == "character" and not x.missing().any():
        return to_factor(as_value(flat))
    distinct = sort(unique(flat), na_last=True)
    levels = texts_of(distinct).tolist()
    found = Factor(codes=positions_in(flat, distinct), levels=tuple(levels), ordered=x.is_ordered)
    return found.with_levels(dict.fromkeys(levels))  # numbers that differ may read the same


def factored(x: RVector) -> RVector:
    """R's `as.factor`."""
    if x.is_factor:
        return x
    found = coded(x)
    return from_value(found.with_levels(level for level in found.levels if level is not None))


def joined(parts: Sequence[object]) -> RVector:
    """The cells of some values, end to end and without names. Factors stay factors if all of them are."""
    cells = combined(Dots(parts), use_names=False)
    return cells.bare() if cells.is_time else cells


@r_function
def list_(dots: Dots) -> RVector:
    """A list of the arguments, under their names."""
    return r_list(dots.values, names=dots.names if any(dots.names) else None)


@r_function
def vector(mode: str = "logical", length: int = 0) -> RVector:
    """A vector of one type that is filled with zeros, or a list that is filled with NULL."""
    if length < 0:
        raise ArgumentError("invalid 'length' argument")
    check_size("the length of vector()", length, longest_vector.get())
    match mode:
        case "list" | "character":
            return RVector(objects([None if mode == "list" else ""] * length), mode)
        case "logical" | "integer" | "double" | "numeric":
            return RVector(np.zeros(length), "double" if mode == "numeric" else mode)
    raise ArgumentError(f"vector: cannot make a vector of mode '{mode}'.")


@r_function
def unlist(x: RVector, recursive: bool = True, use_names: bool = True) -> RVector | None:
    """All the cells of a list in one vector, under names that join those of each level."""
    if not x.is_list:
        return None if x.kind == "NULL" else x
    cells = combined(Dots(x.array, x.names), recursive, use_names)
    return None if cells.kind == "NULL" else cells.replace(classes=None, attributes=None) if cells.is_time else cells
