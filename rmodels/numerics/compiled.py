"""numba for the few loops that cannot be vectorised. Modules that import this one are loaded on first use."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, with IEEE division, without the GIL, and cached on disk wherever numba may write."""
    options = {"nogil": True, "error_model": "numpy"} | options

    def compile_lazily(function: F) -> F:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # neither the installation nor the user's cache folder is writable
            return numba.njit(**options)(function)

    return compile_lazily
