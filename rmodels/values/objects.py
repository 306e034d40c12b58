"""The boundary of `rmodels.base`: what rmodels' functions and results' fields give, as R's values."""

from collections.abc import Callable
from functools import wraps
from types import FunctionType, MethodType
from typing import Any

from rmodels.core.boundary import as_argument
from rmodels.core.verbs import method_of
from rmodels.errors import ArgumentError, FieldError
from rmodels.language.spelling import python_name, r_name
from rmodels.printing.invisible import Invisible, is_drawing
from rmodels.printing.render import render
from rmodels.printing.result import Printed, Result, prints_if_unused
from rmodels.values.calling import Named
from rmodels.values.conversion import as_r
from rmodels.values.results import r_classes, r_fields
from rmodels.values.rvector import RVector, integer, r_list


class RObject(Printed):
    """A fit or another result, whose fields and methods give R's values."""

    __iter__ = None

    def __init__(self, result: Result) -> None:
        vars(self)["_result"] = result

    def as_argument(self, name: str = "") -> Result:
        return self._result

    def as_list(self) -> RVector:
        """The fields that are not NULL, under R's names, or else the table that a grid of means stands for."""
        if as_frame := method_of(self._result, "as_data_frame"):
            table = as_r(as_frame())
            table.origin = self._result
            return table
        if "summary.aov" in r_classes(self._result) and "table" in self._result.field_names():
            return r_list([self["table"]])  # with no name, so that unlist() gives "Pr(>F)1"
        fields = {r_name(name): self[name] for name in r_fields(self._result)}
        present = {name: value for name, value in fields.items() if value is not None}
        return r_list(present.values(), names=present)

    def r_text(self, digits: int | None = None, **options: object) -> str:
        return render(self._result, digits, **options)

    def __getitem__(self, name: str) -> Any:
        if not isinstance(name, str):
            raise ArgumentError("a result's fields go by name; write at(x)[[i]] to count from 1 as R does")
        try:
            return given(self._result[name])
        except FieldError:
            # An ambiguous prefix is NULL in R. Any other unknown name may be a field that only R has.
            if sum(field.startswith(python_name(name)) for field in self._result.field_names()) > 1:
                return None
            raise

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_":
            raise FieldError(name)
        found = getattr(self._result, name)
        return found if name.startswith("to_") or name == "cells" else given(found)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._result, name, value)

    def __dir__(self) -> list[str]:
        return dir(self._result)


class InvisibleVector(Invisible, RVector):
    """A value that R returns without printing."""


class _InvisibleObject(Invisible, RObject):
    """A result that R returns without printing."""


def given(x: object) -> Any:
    """What one of rmodels' functions gives, for a user of `rmodels.base`."""
    if isinstance(x, Result):
        return (_InvisibleObject if isinstance(x, Invisible) else RObject)(x)
    if isinstance(x, FunctionType | MethodType):
        return giving_r_values(x)
    if type(x) is int and abs(x) < 2**31:
        return integer(x)
    if type(x).__module__.startswith("rmodels.plots") and not isinstance(x, dict):
        return x
    value = as_r(x)
    if isinstance(value, RVector) and value.is_list and not value.is_frame:
        if len(value) and all(map(is_drawing, value.held)):
            return x
        for place, each in enumerate(value.held):
            value.held[place] = given(each) if isinstance(each, Result | RVector) else each
    if isinstance(x, Invisible) and isinstance(value, RVector):
        value.__class__ = InvisibleVector
    return value


def _taking_r_values(x: object) -> object:
    """A function of the user's that rmodels will call, such as a statistic to bootstrap."""
    if not isinstance(x, FunctionType) or (x.__module__ or "").partition(".")[0] == "rmodels":
        return x

    @wraps(x)
    def called(*args: object, **kwargs: object) -> object:
        return as_argument(x(*map(given, args), **{name: given(value) for name, value in kwargs.items()}))

    return called


def giving_r_values(function: Callable[..., object]) -> Callable[..., Any]:
    @wraps(function)
    def called(*args: object, **kwargs: object) -> object:
        __tracebackhide__ = True
        if Named in map(type, args):
            every = [each if isinstance(each, Named) else Named("", each) for each in args]
            kwargs = {each.name: each.value for each in every if each.name} | kwargs
            args = tuple(each.value for each in every if not each.name)
        keywords = {name: _taking_r_values(value) for name, value in kwargs.items()}
        return given(function(*map(_taking_r_values, args), **keywords))

    entered = prints_if_unused(called) if hasattr(function, "prints_if_unused") else called
    vars(entered)["plain"] = function
    return entered
