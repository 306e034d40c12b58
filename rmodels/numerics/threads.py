"""One BLAS thread, for work that is made of many middling products.

numpy and scipy each bring a pool of BLAS threads, which spin for a while after a job. Work that goes back and forth
between the two makes each wait for the other, and then takes several times as long as on one thread.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

_FEWEST_CELLS = 5_000  # BLAS itself gives less than this to one thread
_MOST_COLUMNS = 500  # beyond this, each product is large enough to gain from threads
_lock = threading.Lock()
_holders = 0
_limit = ExitStack()


def one_blas_thread(rows: int, columns: int) -> AbstractContextManager[None]:
    """A context for work on a matrix of this shape. A small or a very large one needs none."""
    return _limited() if rows * columns >= _FEWEST_CELLS and min(rows, columns) <= _MOST_COLUMNS else nullcontext()


@contextmanager
def _limited() -> Iterator[None]:
    """The setting belongs to the whole process, so the last of several threads to leave puts it back."""
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


@cache
def _libraries() -> "ThreadpoolController":
    import scipy.linalg  # noqa: F401 (only a library that is loaded can be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
