"""How large a search is, and what it shows while it runs."""

import math
import sys
import time
from typing import Any, Self

from rmodels.printing.text import encodable

PATIENCE_SECONDS = 2.0


def subset_count(items: int, most: int) -> int:
    """The number of subsets that have from one to `most` of the items."""
    return 2**items - 1 if most >= items else sum(math.comb(items, size) for size in range(1, most + 1))


def count_text(count: int) -> str:
    return f"{count:,}" if count < 10**18 else f"about 10^{math.log10(count):.0f}"


def say(text: str) -> None:
    sys.stdout.write(encodable(text))


class Progress:
    """A bar on a terminal's stderr. It appears, and tqdm loads, only once a search has run for a while."""

    def __init__(self, unit: str, total: int | None = None, wanted: bool = True) -> None:
        self.unit, self.total, self.done = unit, total, 0
        self.wanted = wanted and sys.stderr is not None and sys.stderr.isatty()
        self.started = time.monotonic()
        self.bar: Any = None

    def advance(self, count: int = 1) -> None:
        self.done += count
        if self.bar is not None:
            self.bar.update(count)
        elif self.wanted and time.monotonic() - self.started >= PATIENCE_SECONDS:
            from tqdm import tqdm

            self.bar = tqdm(desc="Searching", total=self.total, initial=self.done, unit=f" {self.unit}", leave=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.bar is not None:
            self.bar.close()
