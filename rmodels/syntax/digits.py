"""R's choice of digits and notation for a set of numbers. The deparser and every printer share it.

Each number needs the fewest significant digits, at most `digits`, that show it as precisely as `digits`
would. The set then takes fixed notation unless that is wider than scientific by more than `scipen`.
"""

from collections.abc import Iterable


def number_pattern(finite: Iterable[float], digits: int, scipen: int = 0, nsmall: int = 0) -> tuple[str, int]:
    """The %-pattern that suits all of these finite numbers, and the width of the widest."""
    scientific = f"%.{digits - 1}e"
    left, decimals, most_significant = 1, 0, 1
    any_negative = long_exponent = False
    for value in finite:
        if not value:
            continue
        negative = value < 0
        mantissa, _, power = (scientific % abs(value)).partition("e")
        exponent = int(power)
        significant = len(mantissa.rstrip("0")) - 1 or 1
        whole = exponent + 1 if exponent > 0 else 1
        # 99999.7 rounds up to 1e+05, yet takes five places before the point in fixed notation.
        if significant == 1 and 0 < exponent <= 22:
            whole -= abs(value) < 10.0**exponent - 0.5 / 10.0 ** max(0, digits - exponent)
        # Plain comparisons: this loop is most of the time that printing takes.
        if whole + negative > left:
            left = whole + negative
        if significant - exponent - 1 > decimals:
            decimals = significant - exponent - 1
        if significant > most_significant:
            most_significant = significant
        any_negative |= negative
        long_exponent |= len(power) > 3
    scientific_width = any_negative + most_significant + (most_significant > 1) + 4 + long_exponent
    if left + decimals + (decimals > 0) > scientific_width + scipen:
        return f"%.{most_significant - 1}e", scientific_width
    decimals = max(decimals, nsmall)
    return f"%.{decimals}f", left + decimals + (decimals > 0)


def number_as_text(value: float) -> str:
    """A number as R's `as.character` writes it, with up to 15 significant digits."""
    if value != value:
        return "NA"
    if value - value != 0:
        return "Inf" if value > 0 else "-Inf"
    return number_pattern((value,), 15)[0] % (value + 0.0)
