"""R's functions that make and change factors, on values. Formulas and the public functions share them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_count
from rmodels.core.limits import MAX_COLUMNS, check_size
from rmodels.errors import DataError, some_of
from rmodels.values.dates import cut_times
from rmodels.values.kinds import Factor, Logical, Value, numbers, to_factor
from rmodels.values.operators import crossed, scalar
from rmodels.values.times import Times


def texts(value: Value) -> list[str]:
    """R's `as.character`, without the missing elements."""
    coded = to_factor(value)
    return [coded.levels[code] for code in coded.codes.tolist() if code >= 0]


def factor(
    x: Value,
    levels: Value | None = None,
    labels: Value | None = None,
    exclude: Value | None = None,
    ordered: bool | None = None,
) -> Factor:
    coded = to_factor(x)
    wanted = coded.used_levels() if levels is None else texts(levels)
    excluded = () if exclude is None else texts(exclude)
    return recoded(coded, wanted, None if labels is None else texts(labels), excluded, ordered)


def recoded(
    coded: Factor,
    levels: Sequence[str],
    labels: Sequence[str] | None,
    excluded: Sequence[str | None],
    ordered: bool | None,
) -> Factor:
    """What `factor` does once its arguments are text."""
    unwanted = set(excluded)
    wanted = [level for level in levels if level not in unwanted]
    if len(set(wanted)) < len(wanted):
        number = pd.Index(wanted, dtype=object).duplicated().argmax() + 1
        raise DataError(f"factor level [{number}] is duplicated among {some_of(levels)}")
    coded = coded.with_levels(wanted)
    if labels is not None:
        coded = labelled(coded, labels)
    return coded.replace(ordered=coded.ordered if ordered is None else ordered, contrast=None)


def labelled(coded: Factor, labels: Sequence[str]) -> Factor:
    count = len(coded.levels)
    if len(labels) == 1 and not count:
        return coded.replace(levels=tuple(labels))
    if len(labels) == 1 != count:
        labels = [f"{labels[0]}{number + 1}" for number in range(count)]
    if len(labels) != count:
        raise DataError(f"invalid 'labels'; length {len(labels)} should be 1 or {count}")
    return coded.replace(levels=tuple(labels)).with_levels(dict.fromkeys(labels))


def ordered(x: Value, levels: Value | None = None, labels: Value | None = None) -> Factor:
    return factor(x, levels, labels, ordered=True)


def relevel(x: Value, ref: Value) -> Factor:
    if not isinstance(x, Factor) or x.ordered:
        raise DataError("'relevel' only for unordered factors; use factor(x) first")
    if isinstance(ref, Factor):
        first = "".join(texts(ref)[:1])
        if first not in x.levels:
            raise DataError(f"'{first}' must be an existing level: {some_of(x.levels)}")
    else:
        position = int(scalar(ref, "'ref'"))
        if not 1 <= position <= len(x.levels):
            raise DataError(f"ref = {position} must be in 1L:{len(x.levels)}")
        first = x.levels[position - 1]
    return x.with_levels(dict.fromkeys((first, *x.levels))).replace(is_text=False)


def add_na(x: Value, ifany: bool = False) -> Factor:
    return with_missing_level(to_factor(x), "NA", ifany)


def with_missing_level(coded: Factor, level: str | None, ifany: bool) -> Factor:
    """R's values hold this level as None, and a model's variables as text."""
    missing = coded.codes < 0
    if ifany and not missing.any():
        return coded
    levels = tuple(dict.fromkeys((*coded.levels, level)))
    return coded.replace(codes=np.where(missing, levels.index(level), coded.codes), levels=levels)


def interaction(*values: Value, drop: bool = False, sep: str = ".", lex_order: bool = False) -> Factor:
    combined = crossed([to_factor(value) for value in values], sep, first_fastest=not lex_order)
    return combined.without_unused_levels() if drop else combined


def cut(
    x: Value,
    breaks: Value,
    labels: Value | bool | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Value:
    if isinstance(labels, Logical) and len(labels.values) == 1:
        labels = bool(labels.values.all())
    if isinstance(x, Times) and not x.clock.is_difference:
        periods = cut_times(x, breaks).replace(ordered=ordered_result)
        return periods if labels is None or isinstance(labels, bool) else labelled(periods, texts(labels))
    dig_lab = min(check_count(dig_lab, "dig_lab"), 22)
    values, edges = numbers(x, "cut()").ravel(), np.sort(numbers(breaks, "'breaks'").ravel())
    edges = _even_edges(values, edges[0]) if len(edges) == 1 else edges[~np.isnan(edges)]
    if len(edges) < 2 or (edges[1:] == edges[:-1]).any():
        raise DataError("'breaks' are not unique")
    codes = np.searchsorted(edges, values, side="left" if right else "right") - 1
    codes[codes == len(edges) - 1] = -1
    if include_lowest:
        codes[values == edges[0 if right else -1]] = 0 if right else len(edges) - 2
    if labels is False:
        return np.where(codes < 0, np.nan, codes + 1)
    names = _intervals(edges, dig_lab, right, include_lowest)
    coded = Factor(codes=codes, levels=tuple(names), ordered=ordered_result)
    if labels is None or labels is True:
        return coded
    if len(texts(labels)) != len(names):
        raise DataError("number of intervals and length of 'labels' differ")
    return labelled(coded, texts(labels))


def _even_edges(values: np.ndarray, count: float) -> np.ndarray:
    """Equal intervals over the range, whose ends move out by a thousandth of it."""
    if not count >= 2 or np.isnan(values).all():
        raise DataError("invalid number of intervals")
    check_size("the number of intervals", count, MAX_COLUMNS)
    low, high = np.nanmin(values), np.nanmax(values)
    margin = (high - low or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, int(count) + 1)
    return np.concatenate(([low - margin], np.linspace(low, high, int(count) + 1)[1:-1], [high + margin]))


def _intervals(edges: np.ndarray, fewest_digits: int, right: bool, include_lowest: bool) -> list[str]:
    for digits in range(fewest_digits, max(12, fewest_digits) + 1):
        ends = [f"{edge + 0.0:.{digits}g}".replace("inf", "Inf") for edge in edges]
        if edges[0] == -np.inf and edges[-1] == np.inf:  # R gives the two a common width
            ends[-1] = " Inf"
        if len(set(ends)) == len(ends):
            break
    else:
        return [f"Range_{number}" for number in range(1, len(edges))]
    names = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(ends)]
    if include_lowest:
        end = 0 if right else -1
        names[end] = f"[{names[end][1:-1]}]"
    return names
