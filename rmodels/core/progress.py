"""A progress bar on a terminal, for any call of ours that outlasts the user's patience.

A thread watches the clock, so that the work itself needs no code for it. Work that can count its steps may add
them with `count_steps` and `advance`.
"""

import sys
import threading
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tqdm import tqdm

PATIENCE_SECONDS = 2.0
_POLL_SECONDS = 0.2
_lock = threading.Lock()
_watched: "Work | None" = None
_watcher: threading.Thread | None = None


class Work:
    """One call of a public function. Only the outermost is watched."""

    unit = ""
    total: int | None = None
    done = 0
    bar: "tqdm | None" = None

    def __init__(self, name: str) -> None:
        self.name = name

    def __enter__(self) -> None:
        global _watched, _watcher
        if _watched is None and sys.stderr is not None and sys.stderr.isatty() and sys.platform != "emscripten":
            self.started = time.monotonic()
            with _lock:
                _watched = self
                if _watcher is None:
                    _watcher = threading.Thread(target=_watch, daemon=True)
                    _watcher.start()

    def __exit__(self, *exception: object) -> None:
        global _watched
        if _watched is self:
            with _lock:
                self.hide()
                _watched = None

    def hide(self) -> None:
        if self.bar is not None:
            self.bar.close()
        self.bar, self.started = None, time.monotonic()

    def show(self) -> None:
        if self.bar is None:
            from tqdm import tqdm

            self.bar = tqdm(desc=f"{self.name}()", bar_format="{desc}", leave=False)
            self.bar.start_t -= time.monotonic() - self.started
        self.bar.n, self.bar.total, self.bar.unit = self.done, self.total, f" {self.unit}"
        self.bar.bar_format = None if self.unit else "{desc} has worked for {elapsed}"
        self.bar.refresh()


def _watch() -> None:
    global _watcher
    while True:
        time.sleep(_POLL_SECONDS)
        with _lock:
            if _watched is None:
                _watcher = None
                return
            if time.monotonic() - _watched.started >= PATIENCE_SECONDS:
                _watched.show()


def count_steps(unit: str, total: int | None = None) -> None:
    """Say what the current work counts, and how many there will be if that is known."""
    if work := _watched:
        work.unit, work.total, work.done = unit, total, 0


def advance(steps: int = 1) -> None:
    if work := _watched:
        work.done += steps


def make_way() -> None:
    """Take the bar down before printing. Work that prints shows its own progress."""
    with _lock:
        if _watched is not None:
            _watched.hide()
