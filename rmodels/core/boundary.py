"""What happens between a user's call and the function that serves it, written once for all of them."""

import inspect
import reprlib
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, wraps
from numbers import Real
from types import FunctionType
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from rmodels.core.matching import Parameters, full_names, match, parameters_of, split
from rmodels.core.pairing import LABELLED, check_pairing
from rmodels.core.progress import Work
from rmodels.errors import ArgumentError, FitError, RModelsError, is_internal, package_of
from rmodels.language.call import Call

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])

_Kind = tuple[tuple[type, ...], str]
"""The types that an argument may have, and the words for them."""
# Python would read "FALSE" as true, so a flag is checked with the rest.
_FLAG = (int, Real, np.bool_, type(None)), "True or False"
_NUMBER = (int, float, Real, np.bool_), "a number"
_TEXT = (str, list, tuple), "text"
_ANYTHING = (object,), ""
_KINDS: dict[object, _Kind] = {bool: _FLAG, int: _NUMBER, float: _NUMBER, str: _TEXT}
_KINDS |= {kind | None: ((*types, type(None)), words) for kind, (types, words) in _KINDS.items()}  # type: ignore[operator]
_PLAIN = (str, int, float, np.number)
COLUMNS = "(columns)"
"""What `as_argument` is told of a table that only a formula will read."""
MISTAKES = (RModelsError, TypeError, ValueError, AttributeError, LookupError, ArithmeticError, StopIteration)
_LIBRARIES = sys.stdlib_module_names | {"scipy", "matplotlib", "numba", "formulaic", "narwhals", "pyarrow", "dateutil"}


def public(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function or method that users call: its arguments are matched as R matches them, and checked."""

    name = function.__name__.removeprefix("get_")

    @wraps(function)
    def entered(*args: P.args, **kwargs: P.kwargs) -> T:
        __tracebackhide__ = True
        return enter(function, name, args, kwargs)

    vars(entered)["is_public"] = True
    return entered


def records_call(function: Callable[Concatenate[Call, P], T]) -> Callable[P, T]:
    """Like `public`, for a function whose first parameter, `call, /`, gets the record of the user's call.

    The undecorated function stays reachable as `__wrapped__`, for refits that bring their own call.
    """
    entered: Any = public(function)
    signature = inspect.signature(function)
    entered.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])
    return entered


def has_effects(function: F) -> F:
    """Mark a function that reads files, draws, prints or changes settings. No formula may call it."""
    vars(function)["has_effects"] = True
    return function


def reads_columns(function: F) -> F:
    """Mark a function whose `data` or `newdata` only goes to a formula. R's data frame then skips pandas."""
    vars(function)["reads_columns"] = True
    return function


class _Plan(NamedTuple):
    """How one shape of call is served, whatever its values."""

    takes_call: bool
    kinds: Mapping[str, _Kind]
    places: Mapping[str, int | str]
    """The position or keyword that each parameter is given with."""
    roles: Mapping[str, str | None]
    """What `as_argument` is told of each, or None where an R value stays as it is."""
    leading: Sequence[str]
    named: Sequence[str]
    recorded: Sequence[str]
    """As R records a call: in the order of the parameters, and what is passed on in the order given."""


@lru_cache(maxsize=1024)
def _plan(function: Callable[..., object], name: str, count: int, keywords: tuple[str, ...]) -> _Plan:
    parameters = parameters_of(function)
    places = match(parameters, list[int | str](range(count)), {key: key for key in keywords}, name)
    leading, named = split(parameters, {key: key for key in places})
    order = (*parameters.positional, *(key for key in places if key.startswith("..")), *parameters.named, *places)
    recorded = [key for key in dict.fromkeys(order) if key in places]
    roles: dict[str, str | None] = {key: key for key in places}
    if hasattr(function, "reads_columns"):
        roles |= {"data": COLUMNS, "newdata": COLUMNS}
    if name == "rprint":
        roles["x"] = None
    return _Plan(parameters.takes_call, _kinds(parameters), places, roles, leading, list(named), recorded)


def enter(function: Callable[..., T], name: str, args: Sequence[object], kwargs: Mapping[str, object]) -> T:
    """Call `function` for a user. A mistake comes back as one of our errors, without the stack of our own frames."""
    __tracebackhide__ = True
    try:
        plan = _plan(function, name, len(args), tuple(kwargs))
        written, given = {}, {}
        for key, place in plan.places.items():
            written[key] = x = kwargs[place] if isinstance(place, str) else args[place]
            given[key] = x if (role := plan.roles[key]) is None else as_argument(x, role)
        _checked(plan.kinds, given, name)
        leading = [*map(given.__getitem__, plan.leading)]
        if plan.takes_call:
            shown = {key: given[key] if isinstance(given[key], _PLAIN) else written[key] for key in plan.recorded}
            leading.insert(0, Call.capture(name, shown, plan.places))
        with np.errstate(all="ignore"), Work(name):
            return function(*leading, **{key: given[key] for key in plan.named})
    except MISTAKES as error:
        raise for_user(error, name, args, kwargs) from error.__cause__


def as_argument(x: Any, name: str = "") -> Any:
    """What a user of `rmodels.base` holds, as the functions behind it take it. Anything else stays as it is."""
    kind = type(x)
    if kind in _PLAIN:
        return x
    if hasattr(kind, "as_argument"):
        return x.as_argument(name)
    if kind is FunctionType:
        return getattr(x, "plain", x)
    if kind is dict and any(hasattr(type(each), "as_argument") for each in x.values()):
        return {key: as_argument(each) for key, each in x.items()}
    if kind in (list, tuple) and any(hasattr(each, "as_argument") for each in set(map(type, x))):
        return kind(map(as_argument, x))
    return x


def for_user(error: Exception, name: str, args: Sequence[object], kwargs: Mapping[str, object]) -> Exception:
    """One of our errors with no stack or, if the user's own code raised it, the error as it is."""
    if _passed_through_users_code(error):
        return error
    ours = error if isinstance(error, RModelsError) else _as_our_error(error, name, args, kwargs)
    return ours.with_traceback(None)


def matched_keywords(function: Callable[..., object], given: Mapping[str, Any], where: str = "") -> dict[str, Any]:
    """Keywords that are meant for `function`, under their full names, and checked."""
    parameters, where = parameters_of(function), where or function.__name__
    names = full_names(parameters, map(str, given), where)
    return _checked(_kinds(parameters), {names[str(name)]: as_argument(value) for name, value in given.items()}, where)


def _kinds(parameters: Parameters) -> dict[str, _Kind]:
    passed_on = parameters.passed_on.annotations if isinstance(parameters.passed_on, Parameters) else {}
    return {name: _KINDS.get(each, _ANYTHING) for name, each in {**passed_on, **parameters.annotations}.items()}


def _checked(kinds: Mapping[str, _Kind], given: dict[str, Any], where: str) -> dict[str, Any]:
    labelled = {}
    for name, value in given.items():
        types, words = kinds.get(name, _ANYTHING)
        if isinstance(value, types):
            if isinstance(value, LABELLED):
                labelled[name] = value
        elif isinstance(value, np.ndarray | pd.Series) and value.size == 1 and isinstance(value.item(), types):
            given[name] = value.item()  # R has no scalars, so a vector of one is what its functions give
        else:
            raise ArgumentError(f"'{name}' must be {words} in {where}(), not {_described(value)}")
    if len(labelled) > 1 and given.get("paired", "paired" not in kinds):
        check_pairing(labelled)
    return given


def _described(value: object) -> str:
    is_plain = isinstance(value, str | Real | list | tuple | None)
    return reprlib.repr(value) if is_plain else f"a {type(value).__name__}"


def _passed_through_users_code(error: Exception) -> bool:
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(not is_internal(frame) and package_of(frame) not in _LIBRARIES for frame in frames)


def _as_our_error(error: Exception, name: str, args: Sequence[object], kwargs: Mapping[str, object]) -> RModelsError:
    """The last resort, for an argument so far from what is meant that no check foresaw it."""
    if isinstance(error, ArithmeticError | np.linalg.LinAlgError):
        return FitError(f"{name}() cannot compute its result from these values: {error}")
    given = ", ".join([*map(_described, args), *(f"{key}={_described(value)}" for key, value in kwargs.items())])
    return ArgumentError(f"invalid argument in {name}({given}): {error}; see help({name}) for what it takes")
