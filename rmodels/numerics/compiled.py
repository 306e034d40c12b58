"""numba for the few loops that cannot be vectorised. Modules that import this one are loaded on first use.

Where there is no numba, as in Pyodide, the same loops run as plain Python.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

try:
    import numba
    from numba.extending import register_jitable
except ImportError:
    numba = None

F = TypeVar("F", bound=Callable[..., Any])

ANY_ORDER = {"reassoc", "contract"}
"""The `fastmath` flags that let sums use vector instructions, and leave NaN and infinity their meaning."""


@cache
def _fingerprint(folder: Path) -> str:
    sources = (path.read_bytes() for path in (Path(__file__), *sorted(folder.glob("*.py"))))
    return hashlib.sha256(b"".join(sources)).hexdigest()[:12]


def compiled(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, with IEEE division, without the GIL, and cached on disk wherever numba may write."""
    options = {"nogil": True, "error_model": "numpy"} | options

    def compile_lazily(function: F) -> F:
        if numba is None:
            return function
        # numba's cache notices a change in the function's own file only, and not in the files beside it that it calls.
        function.__qualname__ = f"{function.__name__}_{_fingerprint(Path(function.__code__.co_filename).parent)}"
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # neither the installation nor the user's cache folder is writable
            return numba.njit(**options)(function)

    return compile_lazily


def _called_by_compiled(**options: Any) -> Any:
    """Such a function gets no wrapper for Python, and so compiles quickly."""
    return register_jitable(error_model="numpy", **options) if numba else lambda function: function


inner = _called_by_compiled()
inlined = _called_by_compiled(forceinline=True, fastmath=False)
summing = _called_by_compiled(forceinline=True, fastmath=ANY_ORDER)
