"""emmeans' named families of contrasts among the levels of a factor."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rmodels.core.limits import check_size
from rmodels.numerics import Floats

_MOST_COEFFICIENTS = 50_000_000
_DEGREES = ("linear", "quadratic", "cubic", "quartic", "degree 5", "degree 6")
ADJUSTMENTS = {
    **dict.fromkeys(("pairwise", "revpairwise", "tukey"), "tukey"),
    **dict.fromkeys(("trt.vs.ctrl", "trt.vs.ctrl1", "trt.vs.ctrlk", "dunnett"), "dunnettx"),
    **dict.fromkeys(("consec", "mean_chg"), "mvt"),
    **dict.fromkeys(("eff", "del.eff"), "fdr"),
    **dict.fromkeys(("poly", "helmert", "identity"), "none"),
}
"""The families, each with its usual adjustment."""


class Comparisons(NamedTuple):
    names: Sequence[str]
    weights: Floats
    """A row for each contrast, and a column for each level."""


def differences(
    levels: Sequence[str], first: Sequence[int] | np.ndarray, second: Sequence[int] | np.ndarray
) -> Comparisons:
    check_size("the number of coefficients in the contrasts", len(first) * len(levels), _MOST_COEFFICIENTS)
    unit = np.eye(len(levels))
    return Comparisons([f"{levels[a]} - {levels[b]}" for a, b in zip(first, second)], unit[first] - unit[second])


def family(method: str, levels: Sequence[str], reverse: bool = False, ref: Sequence[int] | None = None) -> Comparisons:
    """`ref` holds the places of the controls."""
    count = len(levels)
    check_size("the number of coefficients in the contrasts", count * count, _MOST_COEFFICIENTS)
    unit, steps = np.eye(count), np.arange(1, count)
    match method:
        case "pairwise" | "tukey" | "revpairwise":
            is_reversed = reverse or method == "revpairwise"
            return differences(levels, *(np.tril_indices(count, -1) if is_reversed else np.triu_indices(count, 1)))
        case "consec":
            return differences(levels, steps - 1, steps) if reverse else differences(levels, steps, steps - 1)
        case "eff" | "del.eff":
            weights = (unit - 1 / count) * (1 if method == "eff" else count / (count - 1))
            return Comparisons([f"{level} effect" for level in levels], weights)
        case "mean_chg":
            weights = np.where(np.arange(count) < steps[:, None], -1 / steps[:, None], 1 / (count - steps[:, None]))
            return Comparisons([f"{a}|{b}" for a, b in pairwise(levels)], -weights if reverse else weights)
        case "helmert":
            return Comparisons(
                [f"{level} vs earlier" for level in levels[1:]], steps[:, None] * unit[1:] - np.tri(count - 1, count)
            )
        case "poly":
            return Comparisons(_DEGREES[: count - 1], _whole_polynomials(count))
        case "identity":
            return Comparisons(levels, unit)
    ref = list(ref or [count - 1 if method == "trt.vs.ctrlk" else 0])
    control = levels[ref[0]] if len(ref) == 1 else f"avg({','.join(levels[at] for at in ref)})"
    others = [at for at in range(count) if at not in ref]
    names = [f"{control} - {levels[at]}" if reverse else f"{levels[at]} - {control}" for at in others]
    return Comparisons(names, (unit[others] - unit[ref].mean(axis=0)) * (-1 if reverse else 1))


def _whole_polynomials(count: int) -> Floats:
    """The orthogonal polynomials of the textbooks' tables, in their smallest whole numbers, by their recurrence."""
    x = np.array([Fraction(2 * at - count + 1, 2) for at in range(count)])
    older, old, rows = 0 * x, x**0, []
    for degree in range(min(count - 1, len(_DEGREES))):
        older, old = old, x * old - older * Fraction(degree**2 * (count**2 - degree**2), 4 * (4 * degree**2 - 1))
        rows.append(
            old * Fraction(math.lcm(*(each.denominator for each in old)), math.gcd(*(each.numerator for each in old)))
        )
    return np.array(rows, float)
