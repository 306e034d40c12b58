"""Checks on the values of single arguments."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from rmodels.errors import ArgumentError, suggestion

_REAL = (float, int, Real)  # the abstract class alone is slow to test


def choose(value: Any, choices: Sequence[str], argument: str) -> str:
    """The choice that `value` is, or uniquely begins (R's `match.arg`). `_` may stand for `.`."""
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    if isinstance(value, str):
        if value in choices:
            return value
        begun = [choice for choice in choices if choice.replace("_", ".").startswith(value.replace("_", "."))]
        if len(begun) == 1:
            return begun[0]
    listed = ", ".join(f"‘{choice}’" for choice in choices)
    raise ArgumentError(f"'{argument}' should be one of {listed}, not {value!r}")


def check_level(level: Any, argument: str = "level") -> float:
    """A confidence level, which lies between 0 and 1."""
    if not (isinstance(level, _REAL) and 0 < float(level) < 1):
        raise ArgumentError(f"'{argument}' must be a number between 0 and 1, such as 0.95, not {level!r}")
    return float(level)


def check_number(
    value: Any, argument: str, least: float = -math.inf, most: float = math.inf, *, above: float = -math.inf
) -> float:
    """A finite number from `least` to `most`, and greater than `above`."""
    number = float(value) if isinstance(value, _REAL) else math.nan
    if math.isfinite(number) and least <= number <= most and number > above:
        return number
    bounds = (("at least", least), ("above", above), ("at most", most))
    allowed = " and ".join(f"{words} {bound:g}" for words, bound in bounds if math.isfinite(bound))
    raise ArgumentError(f"'{argument}' must be a number{allowed and ', ' + allowed}, not {value!r}")


def check_count(value: Any, argument: str, least: int = 1) -> int:
    """A whole number of at least `least`."""
    if not (isinstance(value, _REAL) and least <= float(value) < math.inf and float(value).is_integer()):
        raise ArgumentError(f"'{argument}' must be a whole number of at least {least}, not {value!r}")
    return int(float(value))


def chosen_positions(names: Sequence[str], parm: Any, argument: str = "parm") -> list[int]:
    """The positions of the coefficients or terms that `parm` names, or numbers from 1 as R does.

    Negative numbers leave those out.
    """
    if parm is None:
        return list(range(len(names)))
    wanted = np.atleast_1d(np.asarray(parm, dtype=object)).tolist()
    if wanted and all(each in range(-len(names), 0) for each in wanted):
        return [position for position in range(len(names)) if -1 - position not in wanted]
    positions = []
    for each in wanted:
        if isinstance(each, str) and each in names:
            positions.append(names.index(each))
        elif not isinstance(each, str) and each in range(1, len(names) + 1):
            positions.append(int(each) - 1)
        else:
            raise ArgumentError(
                f"'{argument}' must be names, or numbers from 1 to {len(names)}, "
                f"not {each!r}{suggestion(str(each), names)}"
            )
    return positions
