"""R's choice of digits and notation for a set of numbers. The deparser and every printer share it.

Each number needs the fewest significant digits, at most `digits`, that show it as precisely as `digits`
would. The set then takes fixed notation unless that is wider than scientific by more than `scipen`.
"""

import math
from collections.abc import Sequence


def number_pattern(finite: Sequence[float], digits: int, scipen: int = 0, nsmall: int = 0) -> tuple[str, int]:
    """The %-pattern that suits all of these finite numbers, and the width of the widest."""
    scientific = f"%.{digits - 1}e"
    sizes = sorted(set(map(abs, finite)) - {0}) or [1]  # zero is laid out as one is
    decimals, most_significant = 0, 1
    for size in sizes:
        mantissa, _, power = (scientific % size).partition("e")
        significant = len(mantissa.rstrip("0")) - 1 or 1
        decimals = max(decimals, significant - int(power) - 1)
        most_significant = max(most_significant, significant)
        if significant == digits:  # no larger number can need more decimals
            break
    lowest, largest = min(finite) if finite else 0, sizes[-1]
    left = _whole_places(largest, digits)
    if -lowest == largest or (lowest < 0 and _whole_places(-lowest, digits) == left):
        left += 1
    long_exponent = (largest > 9e99 and (scientific % largest)[-4] != "e") or (
        decimals > 99 and (scientific % sizes[0])[-4] != "e"
    )
    scientific_width = (lowest < 0) + most_significant + (most_significant > 1) + 4 + long_exponent
    if left + decimals + (decimals > 0) > scientific_width + scipen:
        return f"%.{most_significant - 1}e", scientific_width
    decimals = max(decimals, nsmall)
    return f"%.{decimals}f", left + decimals + (decimals > 0)


def _whole_places(size: float, digits: int) -> int:
    """The places before the point, once a positive number is rounded to `digits`."""
    if size < 9:
        return 1
    if size < 1e15 and (whole := str(int(size)))[0] != "9":  # which no rounding makes longer
        return len(whole)
    exponent = int(f"{size:.{digits - 1}e}".partition("e")[2])
    # 99999.7 rounds up to 1e+05, yet takes five places before the point in fixed notation.
    return exponent + 1 - (0 < exponent <= 22 and size < 10.0**exponent - 0.5 / 10.0 ** max(0, digits - exponent))


def number_as_text(value: float) -> str:
    """A number as R's `as.character` writes it, with up to 15 significant digits."""
    if math.isnan(value):
        return "NA"
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    if abs(value) < 1e5 and value == int(value):  # too short for scientific notation
        return str(int(value))
    return number_pattern((value,), 15)[0] % (value + 0.0)
