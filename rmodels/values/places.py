"""`at`, which spells R's indexing and its assignments in Python."""

from typing import Any

from rmodels.errors import ArgumentError, FieldError, suggestion
from rmodels.values import assignment, indexing
from rmodels.values.arithmetic import plain_number
from rmodels.values.calling import R_FUNCTIONS
from rmodels.values.conversion import as_r, as_vector
from rmodels.values.objects import RObject
from rmodels.values.results import r_classes
from rmodels.values.rvector import NUMBER_KINDS, RVector, Whole, null


class at:
    """R's indexing, which counts from 1: `at(x)[-1]`, `at(m)[2, :]`, `at(x)[[2]]` and `at(x).names[2] = "b"`.

    Args:
        x: The value to take a part of, or to assign into.
        drop: Whether a single row or column becomes a vector, as it does by default.
    """

    __slots__ = ("_drop", "_x")
    __iter__ = None
    _x: Any
    _drop: bool | None

    def __init__(self, x: object, drop: bool | None = None) -> None:
        _set_value(self, x)
        _set_drop(self, drop)

    def __getitem__(self, key: object) -> Any:
        x = self._x
        if isinstance(x, RObject):
            if type(key) is list and len(key) == 1 and isinstance(key[0], str):
                return x[key[0]]
            if "emmGrid" in r_classes(x.as_argument()):
                raise ArgumentError("a grid of means cannot be indexed: use `at` in emmeans(), or index its summary")
        x = as_vector(x)
        if self._drop is None and (cell := indexing.single_cell(x, key)) is not None:
            return cell
        if type(key) is list:
            return indexing.element(x, key)
        return indexing.subset(x, key if type(key) is tuple else [key], self._drop)

    def __setitem__(self, key: object, value: object) -> None:
        x = assignment.check_changeable(self._x)
        is_plain = x.buffer is not None and not x.classes and (number := _number_for(x, value)) is not None
        if is_plain and (place := indexing.single_position(x, key)) is not None:
            x.held[place] = number
        elif is_plain and type(key) in (int, Whole) and key == len(x.held) + 1:
            assignment.writable(x, key, x.kind)[-1] = number
        elif type(key) is list:
            assignment.assign_element(x, key, value)
        else:
            assignment.assign(x, key if type(key) is tuple else [key], value)

    def __getattr__(self, name: str) -> "_Part":
        _setter(name)
        return _Part(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        x = assignment.check_changeable(self._x)
        assignment.become(x, as_vector(R_FUNCTIONS[_setter(name)](x, value=value)))


# The slots themselves, because assigning to an attribute of `at` calls one of R's setters.
_set_value, _set_drop = vars(at)["_x"].__set__, vars(at)["_drop"].__set__


def _number_for(x: RVector, value: object) -> float | None:
    """The value as a cell of `x`, if it is one number that leaves the type of `x` as it is."""
    if type(value) is not RVector:
        return plain_number(value) if x.kind == "double" else None
    fits = value.kind in NUMBER_KINDS and x.kind in ("double", value.kind)
    return value.held.item() if fits and len(value.held) == 1 else None


def _setter(name: str) -> str:
    setter = f"set_{name.rstrip('_')}"
    if setter not in R_FUNCTIONS:
        known = (each[4:] for each in R_FUNCTIONS if each.startswith("set_"))
        raise FieldError(f'could not find function "{name}<-"{suggestion(name, known)}')
    return setter


class _Part:
    """What `names(x)` is in R's `names(x)[2] <- value`."""

    def __init__(self, owner: at, name: str) -> None:
        self._owner, self._name = owner, name

    def _value(self) -> RVector:
        value = as_r(R_FUNCTIONS[self._name](self._owner._x))
        return null() if value is None else value

    def __getitem__(self, key: object) -> Any:
        return at(self._value())[key]

    def __setitem__(self, key: object, new: object) -> None:
        value = self._value()
        at(value)[key] = new
        setattr(self._owner, self._name, value)
