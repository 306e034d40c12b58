"""Attaches functions to result classes as their verbs, until each class declares its own typed methods."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from rmodels.core.boundary import public
from rmodels.core.verbs import call_verb
from rmodels.printing.result import prints_if_unused

F = TypeVar("F", bound=Callable[..., Any])
_FIELDS = ("coef", "fitted", "residuals", "weights", "anova", "deviance", "sigma", "nobs")


class _Verb:
    def __init__(self, name: str) -> None:
        self.name = f"get_{name}" if name in _FIELDS else name

    def register(self, *kinds: type) -> Callable[[F], F]:
        def add(function: F) -> F:
            renamed = wraps(function)(lambda *args, **options: function(*args, **options))
            renamed.__name__ = self.name
            for kind in kinds:
                setattr(
                    kind, self.name, prints_if_unused(public(renamed)) if self.name == "summary" else public(renamed)
                )
            return function

        return add

    def __call__(self, *args: Any, **options: Any) -> Any:
        return call_verb(self.name, *args, **options)


def __getattr__(name: str) -> Any:
    if name.startswith(("_", "pytest")):
        raise AttributeError(name)
    return _Verb(name)
