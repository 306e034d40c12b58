"""Sampling with unequal probabilities, by the three methods that R chooses between."""

import numpy as np

from rmodels.distributions.stream import Stream, fitting
from rmodels.numerics import Floats, Integers

_MANY_LIKELY = 200  # with more likely values than this, R changes to the alias method


def weighted_positions(stream: Stream, chances: Floats, size: int, replace: bool) -> Integers:
    """Positions from 0, drawn with these probabilities, which sum to 1."""
    count = len(chances)
    if replace and np.count_nonzero(count * chances > 0.1) > _MANY_LIKELY:
        heights, aliases = fitting(_alias_table, count)(count * chances)
        return stream.fill(fitting(_draw_by_alias, size), np.empty(size, np.int64), heights, aliases)
    order = fitting(_descending_by_heap, 10 * count)(chances)
    if replace:
        return order[np.searchsorted(np.cumsum(chances[order])[:-1], stream.uniform(size))]
    return fitting(_without_replacement, size * count // 10)(stream.uniform(size), chances[order], order)


def _descending_by_heap(values: Floats) -> Integers:
    """The order of a heapsort (Williams 1964; Floyd 1964). It is not stable, and the draws depend on how ties fall."""
    order = np.arange(len(values))
    unheaped, end = len(values) // 2, len(values)
    while end > 1:
        if unheaped:
            unheaped -= 1
        else:
            end -= 1
            order[0], order[end] = order[end], order[0]
        parent = unheaped
        while 2 * parent + 1 < end:
            child = 2 * parent + 1
            if child + 1 < end and values[order[child + 1]] < values[order[child]]:
                child += 1
            if values[order[child]] >= values[order[parent]]:
                break
            order[parent], order[child] = order[child], order[parent]
            parent = child
    return order


def _without_replacement(uniforms: Floats, chances: Floats, order: Integers) -> Integers:
    out = np.empty(len(uniforms), np.int64)
    total, last = 1.0, len(chances) - 1
    for draw in range(len(uniforms)):
        chosen, mass = 0, chances[0]
        while chosen < last and mass < total * uniforms[draw]:
            chosen += 1
            mass += chances[chosen]
        out[draw] = order[chosen]
        total -= chances[chosen]
        for later in range(chosen, last):
            chances[later], order[later] = chances[later + 1], order[later + 1]
        last -= 1
    return out


def _alias_table(heights: Floats) -> tuple[Floats, Integers]:
    """Walker's (1977) table: each column below height 1 is topped up from one that is above."""
    aliases = np.arange(len(heights))
    queue = np.concatenate((np.flatnonzero(heights < 1), np.flatnonzero(heights >= 1)[::-1]))
    donor = np.count_nonzero(heights < 1)
    for place in range(len(heights) - 1):
        if donor <= place or donor == len(heights):
            break
        aliases[queue[place]] = queue[donor]
        heights[queue[donor]] += heights[queue[place]] - 1
        if heights[queue[donor]] < 1:
            donor += 1
    return heights, aliases


def _draw_by_alias(uniforms: Floats, out: Integers, done: int, heights: Floats, aliases: Integers) -> tuple[int, int]:
    """Pick a column as `Stream.sample` would, and with one more uniform choose between it and its alias."""
    used, bits = 0, int(np.ceil(np.log2(len(heights))))
    while done < len(out) and used + bits // 16 + 1 < len(uniforms):
        column = 0
        for _ in range(bits // 16 + 1):
            column = (column << 16 | int(uniforms[used] * 65536)) & ((1 << bits) - 1)
            used += 1
        if column < len(heights):
            out[done] = column if uniforms[used] < heights[column] else aliases[column]
            done, used = done + 1, used + 1
    return done, used
