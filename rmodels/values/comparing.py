"""R's tests of whether two values are the same."""

import numpy as np

from rmodels.core.boundary import as_argument
from rmodels.language.call import Call
from rmodels.numerics import Floats
from rmodels.printing.numbers import format_number
from rmodels.values.calling import r_function
from rmodels.values.coercion import texts_of
from rmodels.values.conversion import as_vector
from rmodels.values.objects import RObject
from rmodels.values.results import r_classes
from rmodels.values.rvector import RVector, character, is_nan, logical


def _same(x: object, y: object) -> bool:
    if isinstance(x, RVector) and isinstance(y, RVector):
        return x.kind == y.kind and _same(x.array, y.array) and _same(x.fields(), y.fields())
    if isinstance(x, dict) and isinstance(y, dict):
        return all(_same(x.get(name), y.get(name)) for name in x | y)
    if isinstance(x, np.ndarray) and isinstance(y, np.ndarray) and x.dtype == y.dtype == float:
        return np.array_equal(x, y, equal_nan=True) and np.array_equal(is_nan(x), is_nan(y))
    if isinstance(x, np.ndarray | tuple) and isinstance(y, np.ndarray | tuple):
        return len(x) == len(y) and all(map(_same, x, y))
    return x is y or (isinstance(x, str | int) and isinstance(y, str | int) and x == y)


@r_function
def identical(x: object, y: object) -> bool:
    """Whether two values have the same type, elements and attributes."""
    return _same(*(None if isinstance(each, RVector) and each.kind == "NULL" else each for each in (x, y)))


@r_function
def isTRUE(x: object) -> bool:
    """Whether the value is one TRUE."""
    return isinstance(x, RVector) and x.kind == "logical" and x.tolist() == [True]


@r_function
def isFALSE(x: object) -> bool:
    """Whether the value is one FALSE."""
    return isinstance(x, RVector) and x.kind == "logical" and x.tolist() == [False]


def _mode(x: RVector) -> str:
    return "numeric" if x.kind in ("integer", "double") else x.kind


def _class(x: RVector) -> str:
    return x.classes[0] if x.classes else "matrix" if x.is_matrix else "array" if x.dim else _mode(x)


def _mismatches(count: int, noun: str) -> list[str]:
    return [f"{count} {noun} mismatch{'es' * bool(count > 1)}"] * bool(count)


def _in_numbers(target: Floats, current: Floats, tolerance: float) -> list[str]:
    differ = (target != current) & ~np.isnan(target)
    if not differ.any():
        return []
    gap, size = np.abs(target - current)[differ].mean(), np.abs(target[differ]).mean()
    is_relative = np.isfinite(size) and size > tolerance
    gap = gap / size if is_relative else gap
    return (
        []
        if gap < tolerance
        else [f"Mean {'relative' if is_relative else 'absolute'} difference: {format_number(gap)}"]
    )


def _in_cells(target: RVector, current: RVector, tolerance: float) -> list[str]:
    is_text, found = target.kind == "character" or target.is_factor, []
    if len(target) != len(current):
        lengths, shared = f"({len(target)}, {len(current)}) differ", np.arange(min(len(target), len(current)))
        if not is_text and target.kind != "logical":
            return [f"Numeric: lengths {lengths}"]
        how = "string compare on first {}" if is_text else "comparison on first {} components"
        found.append(f"Lengths {lengths} ({how.format(len(shared))})")
        target, current = target.take(shared), current.take(shared)
    if (target.missing() != current.missing()).any():
        if target.is_factor:
            count = (target.missing() != current.missing()).sum()
            return [*found, "1, NA mismatch" if count == 1 else f"{count} NA mismatches"]
        counts = f"{current.missing().sum()} in current {target.missing().sum()} in target"
        return [*found, f"'is.NA' value mismatch: {counts}"]
    if is_text or target.kind == "logical":
        return found + _mismatches((texts_of(target) != texts_of(current)).sum(), "string" if is_text else "element")
    return _in_numbers(target.array, current.array, tolerance)


def _in_attributes(target: RVector, current: RVector, tolerance: float, check_names: bool) -> list[str]:
    found = [f"Modes: {_mode(target)}, {_mode(current)}"] * (_mode(target) != _mode(current))
    found += [f"Lengths: {len(target)}, {len(current)}"] * (len(target) != len(current))
    if check_names and target.names is not None and current.names is not None:
        found += [f"Names: {each}" for each in _in_cells(character(target.names), character(current.names), tolerance)]
    elif check_names and (target.names is not None or current.names is not None):
        has, lacks = ("current", "target") if target.names is None else ("target", "current")
        found.append(f"names for {has} but not for {lacks}")
    mine, theirs = target.fields(), current.fields()
    if not mine.keys() - {"names"} and theirs.keys() - {"names"}:
        return [*found, "Attributes: < target is NULL, current is list >"]
    differing = [name for name in mine | theirs if name != "names" and not _same(mine.get(name), theirs.get(name))]
    for name in differing:
        if name in ("dim", "levels") and name in mine and name in theirs:
            how = _in_cells(as_vector(mine[name]), as_vector(theirs[name]), tolerance)
            found += [f"Attributes: < Component “{name}”: {each} >" for each in how]
        else:
            found.append(f"Attributes: < Component “{name}” differs >")
    return found


def _code(x: object) -> object:
    """R compares two functions by their code."""
    return getattr(x := as_argument(x), "__code__", x)


def _differences(target: object, current: object, tolerance: float, attributes: bool, names: bool) -> list[str]:
    if r_classes(as_argument(target) if isinstance(target, RObject) else target)[-1:] == ("formula",):
        return ["formulas differ in contents"] * (repr(target) != repr(current))
    if isinstance(target, Call):
        return ["target, current do not match when deparsed"] * (repr(target) != repr(current))
    target, current = (as_vector(x) if isinstance(x, RObject) else x for x in (target, current))
    if not (isinstance(target, RVector) and isinstance(current, RVector)):
        return [] if _code(target) == _code(current) else ["target, current do not match"]
    if target.is_factor and not current.is_factor:
        return ["'current' is not a factor"]
    found = _in_attributes(target, current, tolerance, names) if attributes else []
    if target.is_list and current.is_list:
        if len(target) != len(current):
            found.append(f"Length mismatch: comparison on first {min(len(target), len(current))} components")
        for at, ((name, mine), theirs) in enumerate(zip(target.items(), current.array), 1):
            label = at if target.names is None else f"“{name}”"
            found += [f"Component {label}: {each}" for each in _differences(mine, theirs, tolerance, attributes, names)]
        return found
    if _mode(target) != _mode(current) or (attributes and _class(target) != _class(current)):
        return [*found, f"target is {_class(target)}, current is {_class(current)}"]
    found = [each for each in found if target.is_factor or not each.startswith("Lengths")]
    return found + _in_cells(target, current, tolerance)


@r_function
def all_equal(
    target: object,
    current: object,
    tolerance: float = 1.5e-8,
    check_attributes: bool = True,
    check_names: bool = True,
) -> RVector:
    """TRUE if two values are equal but for rounding, and otherwise text that says how they differ."""
    found = _differences(target, current, tolerance, check_attributes, check_names)
    return character(found) if found else logical(True)
