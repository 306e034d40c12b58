"""Ctrl-C for compiled loops, which cannot hear it themselves."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np

from rmodels.numerics import Booleans

T = TypeVar("T")
_STEPS_IN_A_MOMENT = 10_000_000


def stoppable(steps: int, loop: Callable[[Booleans], T]) -> T:
    """Run `loop(halt)`, which must return soon after `halt[0]` is set. `steps` is about how much it has to do.

    A long loop runs in another thread, while this one listens.
    """
    halt = np.zeros(1, bool)
    if steps < _STEPS_IN_A_MOMENT or sys.modules.get("numba") is None:
        return loop(halt)
    pool = ThreadPoolExecutor(1)
    try:
        running = pool.submit(loop, halt)
        while not running.done():
            wait([running], timeout=0.1)  # on Windows, an endless wait is deaf too
        return running.result()
    finally:
        halt[0] = True
        pool.shutdown(wait=False)
