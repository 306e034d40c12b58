"""Checks of the numbers that steer a search."""

import math
from numbers import Real
from typing import Any

from rmodels.errors import ArgumentError


def check_number(value: Any, argument: str, least: float = 0, most: float = math.inf) -> float:
    if not (isinstance(value, Real) and least <= float(value) <= most and math.isfinite(value)):
        allowed = f"from {least} to {most}" if math.isfinite(most) else f"of at least {least}"
        raise ArgumentError(f"'{argument}' must be a number {allowed}, not {value!r}")
    return float(value)


def check_count(value: Any, argument: str, least: int = 1) -> int:
    if not (isinstance(value, Real) and least <= float(value) < math.inf and float(value).is_integer()):
        raise ArgumentError(f"'{argument}' must be a whole number of at least {least}, not {value!r}")
    return int(float(value))


def subset_count(items: int, most: int) -> int:
    """The number of subsets that have from one to `most` of the items."""
    return 2**items - 1 if most >= items else sum(math.comb(items, size) for size in range(1, most + 1))


def count_text(count: int) -> str:
    return f"{count:,}" if count < 10**18 else f"about 10^{math.log10(count):.0f}"
