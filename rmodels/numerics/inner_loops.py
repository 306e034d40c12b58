"""Decorators for the functions that compiled loops call. Modules that import this one are loaded on first use.

Such a function gets no wrapper for Python, and so compiles quickly. It may not allocate, since it counts no
references, which would cost more than its work.
"""

from numba.extending import register_jitable

ANY_ORDER = {"reassoc", "contract"}
"""The `fastmath` flags that let sums use vector instructions, and leave NaN and infinity their meaning."""

inner = register_jitable(error_model="numpy", _nrt=False)
inlined = register_jitable(forceinline=True, error_model="numpy", _nrt=False, fastmath=False)
summing = register_jitable(forceinline=True, error_model="numpy", _nrt=False, fastmath=ANY_ORDER)
