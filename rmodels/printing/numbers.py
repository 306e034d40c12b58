"""Numbers as R formats and rounds them.

Python has one NaN where R has two. A plain NaN prints as `NA`. A result that is undefined rather than missing
is marked with `undefined`, which gives it a payload that survives arithmetic and prints as `NaN`.
"""

import math
import struct
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from rmodels.language.digits import number_pattern
from rmodels.printing.settings import settings

_PAYLOAD = b"NaN"
UNDEFINED: float = struct.unpack("<d", _PAYLOAD + b"\0\0\0\xf8\x7f")[0]


def undefined(values: Any) -> Any:
    """The number or array, with its NaNs marked to print as `NaN` instead of `NA`."""
    if isinstance(values, np.ndarray):
        gaps = np.isnan(values)
        return np.where(gaps, UNDEFINED, values) if np.count_nonzero(gaps) else np.array(values, float)
    return float(values) if values == values else UNDEFINED


def special_text(value: float, na: str = "NA") -> str:
    """The text of a number that is not finite."""
    if value == value:
        return "Inf" if value > 0 else "-Inf"
    return "NaN" if struct.pack("<d", value).startswith(_PAYLOAD) else na


def format_numbers(
    values: Iterable[float], digits: int | None = None, nsmall: int = 0, scipen: int | None = None
) -> list[str]:
    """Numbers with a common notation, decimals and width (R's `format`)."""
    numbers = values.tolist() if isinstance(values, np.ndarray) else list(values)
    if not numbers:
        return []
    finite = list(filter(math.isfinite, numbers))
    scipen = settings["scipen"] if scipen is None else scipen
    pattern, width = number_pattern(finite, digits or settings["digits"], scipen, nsmall)
    # Adding zero turns -0.0 into 0.0.
    if len(finite) == len(numbers):
        return [(pattern % (value + 0.0)).rjust(width) for value in numbers]
    cells = [pattern % (value + 0.0) if math.isfinite(value) else special_text(value) for value in numbers]
    width = max(width if finite else 0, *(len(special_text(x)) for x in numbers if not math.isfinite(x)))
    return [cell.rjust(width) for cell in cells]


def format_number(value: float, digits: int | None = None, nsmall: int = 0) -> str:
    """One number, as R's `format` or `cat` writes it."""
    return format_numbers([float(value)], digits, nsmall)[0]


def format_general(value: float, digits: int, width: int | None = None) -> str:
    """C's %g, padded as R's `formatC(value, digits=)` pads it."""
    text = f"{value:.{digits}g}" if math.isfinite(value) else special_text(value)
    return text.rjust(digits + 1 if width is None else width)


def format_p_values(values: Iterable[float], digits: int, eps: float = sys.float_info.epsilon) -> list[str]:
    """P-values as R's `format.pval` writes them: large and small ones apart, and a bound for the tiniest."""
    numbers = list(map(float, values))
    texts = ["NA"] * len(numbers)
    smallest_fixed = 1e-4 if digits > 1 else 1e-3
    widest = 0
    for fixed in (True, False):
        group = [at for at, value in enumerate(numbers) if value >= eps and (value >= smallest_fixed) == fixed]
        for at, text in zip(group, format_numbers(map(numbers.__getitem__, group), digits)):
            texts[at] = text
            widest = max(widest, len(text))
    if tiny := [at for at, value in enumerate(numbers) if value < eps]:
        digits = max(1, digits - 2)
        if widest and digits > 1 and digits + 6 > widest:
            digits = max(1, widest - 7)
        bound = ("<" if digits == 1 and widest <= 6 else "< ") + format_number(eps, digits)
        for at in tiny:
            texts[at] = bound
    return texts


def format_p_value(value: float, digits: int) -> str:
    return format_p_values((value,), digits)[0]


def round_decimals(value: float, decimals: int) -> float:
    """R's `round`: the nearer neighbour as doubles measure it, and the even one in a tie."""
    size = abs(value)
    if not 0 < size < math.inf or decimals > 308 or decimals + math.log10(size) > 15:
        return value
    scale = 10.0**decimals
    floor = math.floor(size * scale)
    below, above = floor / scale, math.ceil(size * scale) / scale
    down, up = size - below, above - size
    return math.copysign(below if down < up or (down == up and floor % 2 == 0) else above, value)


def round_significant(value: float, digits: int) -> float:
    """R's `signif`."""
    if not 0 < abs(value) < math.inf or digits > 17:
        return value
    decimals = max(1, digits) - 1 - math.floor(math.log10(abs(value)))
    if decimals > 308:
        return round(value, decimals)
    scale = 10.0 ** abs(decimals)
    return round(value * scale) / scale if decimals > 0 else round(value / scale) * scale


def zap_small(values: Iterable[float], digits: int) -> list[float]:
    """Round to `digits` significant digits of the largest, so that noise becomes zero (R's `zapsmall`)."""
    numbers = list(map(float, values))
    largest = max([0.0, *map(abs, numbers)])  # no NaN beats the zero
    decimals = math.floor(max(0.0, digits - math.log10(largest)) + 0.5) if largest else digits
    return [round_decimals(number, decimals) for number in numbers]
