"""Implementations chosen by the class of the first argument, for verbs that stand above the models they serve."""

from collections.abc import Callable, Mapping
from functools import singledispatch
from typing import Any, TypeVar

from rmodels.core.boundary import as_argument, enter
from rmodels.core.verbs import no_method

F = TypeVar("F", bound=Callable[..., Any])


class Implementations:
    def __init__(self, verb: str) -> None:
        self.verb = verb
        self._registry = singledispatch(lambda x, *args, **options: no_method(verb, x))

    def register(self, *kinds: type) -> Callable[[F], F]:
        def add(implementation: F) -> F:
            for kind in kinds:
                self._registry.register(kind, implementation)
            return implementation

        return add

    def call(self, x: object, args: tuple[object, ...], options: Mapping[str, object]) -> Any:
        __tracebackhide__ = True
        return enter(self._registry.dispatch(type(as_argument(x))), self.verb, (x, *args), options)
