"""Public functions whose modules load on first use.

`from rmodels import *` needs an object for every name. Loading every area to get them would add a tenth to the
time that a script with one `lm` takes, so most names are stand-ins that behave as the function does.
Families and psi functions are not, because models know them by identity.
"""

from functools import cached_property
from importlib import import_module
from typing import Any

from rmodels.generics import plot


class Deferred:
    def __init__(self, area: str, name: str) -> None:
        self._area, self.__name__ = area, name

    @cached_property
    def __wrapped__(self) -> Any:
        return getattr(import_module(f"rmodels.{self._area}"), self.__name__)

    # A property, so that no frame of ours stands between the caller and the function.
    __call__ = property(lambda self: self.__wrapped__)
    # These two let help() and inspect treat the stand-in as the function.
    __class__ = property(lambda self: type(self.__wrapped__))  # type: ignore[assignment]
    __doc__ = property(lambda self: self.__wrapped__.__doc__)  # type: ignore[assignment]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return Deferred, (self._area, self.__name__)

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"


@plot.register(object)
def _first_plot(*args: Any, **options: Any) -> Any:
    """Loading the plots registers them all, and replaces this."""
    import_module("rmodels.plots")
    return plot(*args, **options)
