"""R's manners for the arguments of public functions: suggestions, shortened options and recorded calls."""

import inspect
import math
import reprlib
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from numbers import Real
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from rmodels.errors import ArgumentError, suggestion
from rmodels.syntax.call import Call

P = ParamSpec("P")
T = TypeVar("T")

_FLAG_TYPES = (bool, bool | None)
_TRUTH_VALUES = (Real, np.bool_, type(None))


def check_names(function: Callable[..., Any], given: Mapping[str, Any], shown_as: str = "") -> None:
    """Refuse a keyword that the function does not take, and suggest the nearest that it does.

    Refuse too a flag that is no truth value: Python would read "FALSE" as true.
    """
    function = inspect.unwrap(function)
    code, where = function.__code__, shown_as or function.__name__
    known = code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount]
    for name, value in given.items():
        if name not in known and not code.co_flags & inspect.CO_VARKEYWORDS:
            raise ArgumentError(f"unused argument '{name}' in {where}(){suggestion(name, known)}")
        if function.__annotations__.get(name) in _FLAG_TYPES and not isinstance(value, _TRUTH_VALUES):
            raise ArgumentError(f"'{name}' must be True or False in {where}(), not {reprlib.repr(value)}")


def public(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function that users call: unknown keywords get a suggestion, and numpy does not warn."""

    @wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        if kwargs:
            check_names(function, kwargs)
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)

    return checked


def records_call(function: Callable[Concatenate[Call, P], T]) -> Callable[P, T]:
    """Like `public`, and pass the user's `Call` as a first, positional-only argument that users do not see.

    The undecorated function stays reachable as `__wrapped__`, for refits that bring their own call.
    """
    signature = inspect.signature(function)
    visible = list(signature.parameters.values())[1:]
    names = [each.name for each in visible if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    positional = function.__code__.co_argcount - 1
    checked = public(function)

    @wraps(function)
    def recording(*args: P.args, **kwargs: P.kwargs) -> T:
        # Extra positional arguments get R's names for them: ..1, ..2 and so on.
        extra = [f"..{number + 1}" for number in range(len(args) - positional)]
        order = [*names[:positional], *extra, *names[positional:]]
        call = Call.capture(function.__name__, order, dict(zip(order, args)) | kwargs)
        return checked(call, *args, **kwargs)

    recording.__signature__ = signature.replace(parameters=visible)  # type: ignore[attr-defined]
    return recording


def choose(value: Any, choices: Sequence[str], argument: str) -> str:
    """The choice that `value` is, or uniquely begins (R's `match.arg`). `_` may stand for `.`."""
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    if isinstance(value, str):
        if value in choices:
            return value
        begun = [choice for choice in choices if choice.replace("_", ".").startswith(value.replace("_", "."))]
        if len(begun) == 1:
            return begun[0]
    listed = ", ".join(f"‘{choice}’" for choice in choices)
    raise ArgumentError(f"'{argument}' should be one of {listed}, not {value!r}")


def check_level(level: Any, argument: str = "level") -> float:
    """A confidence level, which lies between 0 and 1."""
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise ArgumentError(f"'{argument}' must be a number between 0 and 1, such as 0.95, not {level!r}")
    return float(level)


def check_number(
    value: Any, argument: str, least: float = -math.inf, most: float = math.inf, *, above: float = -math.inf
) -> float:
    """A finite number from `least` to `most`, and greater than `above`."""
    if isinstance(value, Real) and math.isfinite(number := float(value)) and least <= number <= most and number > above:
        return number
    bounds = (("at least", least), ("above", above), ("at most", most))
    allowed = " and ".join(f"{words} {bound:g}" for words, bound in bounds if math.isfinite(bound))
    raise ArgumentError(f"'{argument}' must be a number{allowed and ', ' + allowed}, not {value!r}")


def check_count(value: Any, argument: str, least: int = 1) -> int:
    """A whole number of at least `least`."""
    if not (isinstance(value, Real) and least <= float(value) < math.inf and float(value).is_integer()):
        raise ArgumentError(f"'{argument}' must be a whole number of at least {least}, not {value!r}")
    return int(float(value))
