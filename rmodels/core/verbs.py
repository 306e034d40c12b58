"""R's generic functions are methods of our results, to which `rmodels.verbs` forwards.

A method has the verb's name, or `get_` before it where R has a field of that name: `fit.residuals` is the field, and
`fit.get_residuals()` is what `residuals(fit)` calls.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn, ParamSpec, TypeVar

from rmodels.core.boundary import as_argument
from rmodels.errors import ArgumentError

P = ParamSpec("P")
T = TypeVar("T")
_SUBJECTS = ("object", "x", "model", "mod", "fit", "formula")


def method_of(x: object, name: str) -> Callable[..., Any] | None:
    """One of our own methods. A DataFrame's `plot` and `update` are not."""
    method = getattr(type(x), name, None)
    return getattr(x, name) if getattr(method, "is_public", False) else None


def no_method(verb: str, x: object) -> NoReturn:
    raise ArgumentError(
        f"no applicable method for '{verb.removeprefix('get_')}' applied to an object of class {type(x).__name__}"
    )


def call_verb(name: str, x: object, /, *args: object, **options: object) -> Any:
    x = as_argument(x)
    return (method_of(x, name) or no_method(name, x))(*args, **options)


def verb(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a generic function, whose first argument may go by any of R's names for it."""

    @wraps(function)
    def called(*args: Any, **options: Any) -> T:
        __tracebackhide__ = True
        if not args or "object" in options:
            if (subject := next((name for name in _SUBJECTS if name in options), None)) is None:
                raise ArgumentError(f"{function.__name__}() needs something to work on as its first argument")
            args = (options.pop(subject), *args)
        return function(as_argument(args[0], "object"), *args[1:], **options)

    vars(called)["is_verb"] = True
    return called
