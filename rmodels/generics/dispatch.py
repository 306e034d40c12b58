"""Functions that choose their implementation by the type of their first argument, as R's generics do."""

import sys
from collections.abc import Callable
from functools import singledispatch, update_wrapper
from types import MethodType
from typing import Any, NoReturn, TypeVar

from rmodels.errors import ArgumentError
from rmodels.printing.render import rprint
from rmodels.syntax.boundary import enter
from rmodels.syntax.site import discards_value

F = TypeVar("F", bound=Callable[..., Any])

# What R's generics call the argument that they dispatch on.
_FIRST_ARGUMENTS = ("object", "x", "model", "mod", "fit", "formula")


class Verb:
    """A generic function. The decorated body serves the types that nothing is registered for."""

    __name__: str

    def __init__(self, default: Callable[..., Any]) -> None:
        self._registry = singledispatch(default)
        update_wrapper(self, default)

    def register(self, *kinds: type) -> Callable[[F], F]:
        def add(implementation: F) -> F:
            for kind in kinds:
                self._registry.register(kind, implementation)
            return implementation

        return add

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        subject = next((name for name in _FIRST_ARGUMENTS if name in kwargs and (not args or name == "object")), None)
        if subject is None and not args:
            raise ArgumentError(f"{self.__name__}() needs something to work on as its first argument")
        if subject is not None:
            args = (kwargs.pop(subject), *args)
        return enter(self._registry.dispatch(type(args[0])), self.__name__, args, kwargs)

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        """A verb that is a class attribute works as a method."""
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"


class PrintingVerb(Verb):
    """A verb that prints its value when the caller throws that value away, as R does at top level."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        value = super().__call__(*args, **kwargs)
        if discards_value(sys._getframe(1), self):
            rprint(value)
        return value


def no_method(verb: str, x: Any) -> NoReturn:
    raise ArgumentError(f"no applicable method for '{verb}' applied to an object of class {type(x).__name__}")
