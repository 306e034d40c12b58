"""The best subsets of each size, by branch and bound on a tree of dropped columns.

The method is that of Gatu and Kontoghiorghes (2006), with the reordering of Hofmann, Gatu and Kontoghiorghes
(2007). A node has some fixed columns and a triangle of what they leave of its free ones and the response. The
triangle gives the residual sum of squares of each leading run of free columns. Child j fixes the first j free
columns and drops the next, so every subset appears exactly once. No subset under a node fits better than the
node's whole set, which is the bound. Putting the most useful columns first makes that bound bite early.
"""

import numpy as np

from rmodels.core import progress
from rmodels.numerics import Floats, Integers
from rmodels.numerics.compiled import compiled

_NODES_BETWEEN_PAUSES = 20_000  # so that the bar moves and Ctrl-C works


def best_subsets(triangle: Floats, most: int, keep: int) -> list[tuple[float, list[int]]]:
    """The `keep` best subsets of each size to `most`, after their sums of squares. No column may be aliased."""
    count = len(triangle) - 1
    triangles, costs = np.empty((count + 1, count + 1, count + 1)), np.empty((count + 1, count))
    orders = np.empty((count + 1, count), dtype=np.int64)
    fixed, children = np.zeros(count + 1, dtype=np.int64), np.zeros(count + 1, dtype=np.int64)
    triangles[0], orders[0] = triangle, np.arange(count)
    best, members = np.full((most + 1, keep), np.inf), np.zeros((most + 1, keep, most), dtype=np.int64)
    depth = 0
    progress.count_steps("branches")
    while depth >= 0:
        depth = _explore(depth, triangles, costs, orders, fixed, children, best, members)
        progress.advance(_NODES_BETWEEN_PAUSES)
    found = np.argwhere(np.isfinite(best)).tolist()
    return [(best[size, at], members[size, at, :size].tolist()) for size, at in found]


@compiled()
def _explore(
    depth: int,
    triangles: Floats,
    costs: Floats,
    orders: Integers,
    fixed: Integers,
    children: Integers,
    best: Floats,
    members: Integers,
) -> int:
    """Visit the node at `depth` and go on for a while. Return the depth of the next node, or -1 at the end."""
    count, most, worst = orders.shape[1], best.shape[0] - 1, best.shape[1] - 1
    work = np.empty(count)
    for _ in range(_NODES_BETWEEN_PAUSES):
        r, start = triangles[depth], fixed[depth]
        free = count - depth - start
        if start + 1 == most:
            _record_each_addition(r, free, orders[depth], start, best, members)
            children[depth] = 0
        else:
            _reorder(r, free, costs[depth], orders[depth], start, work)
            rss = r[free, free] ** 2
            for taken in range(free, 0, -1):
                if start + taken <= most:
                    _record(rss, orders[depth], start + taken, best, members)
                rss += r[taken - 1, free] ** 2
            children[depth] = min(free - 1, most - start)
        # Find the next child, here or further up, that could improve on some size.
        promising = False
        while not promising:
            if children[depth] == 0:
                depth -= 1
                if depth < 0:
                    return depth
                continue
            children[depth] -= 1
            dropped, start = children[depth], fixed[depth]
            free = count - depth - start
            bound = triangles[depth, free, free] ** 2 + costs[depth, dropped]
            for size in range(start + dropped + 1, min(start + free - 1, most) + 1):
                promising = promising or bound < best[size, worst]
        _drop(triangles[depth], free, dropped, triangles[depth + 1])
        for place in range(count - depth - 1):
            orders[depth + 1, place] = orders[depth, place + (place >= start + dropped)]
        depth += 1
        fixed[depth] = start + dropped
    return depth


@compiled()
def _record(rss: float, order: Integers, size: int, best: Floats, members: Integers) -> None:
    """Put the first `size` columns among the best of that size, if they belong there."""
    place = best.shape[1] - 1
    if rss < best[size, place]:
        while place > 0 and rss < best[size, place - 1]:
            best[size, place] = best[size, place - 1]
            for at in range(size):
                members[size, place, at] = members[size, place - 1, at]
            place -= 1
        best[size, place] = rss
        for at in range(size):
            members[size, place, at] = order[at]


@compiled()
def _record_each_addition(r: Floats, free: int, order: Integers, start: int, best: Floats, members: Integers) -> None:
    """With room for just one more column, try each instead of branching."""
    for column in range(free):
        length = product = rss = 0.0
        for row in range(column + 1):
            length += r[row, column] ** 2
            product += r[row, column] * r[row, free]
        slope = product / length
        for row in range(free + 1):
            rss += (r[row, free] - (slope * r[row, column] if row <= column else 0.0)) ** 2
        order[start] = order[start + column]
        _record(rss, order, start + 1, best, members)


@compiled(fastmath=True)
def _rotate(r: Floats, row: int, last: int) -> None:
    """Clear the entry under the diagonal in this row's column, by a Givens rotation."""
    upper, lower = r[row, row : last + 1], r[row + 1, row : last + 1]
    length = np.sqrt(upper[0] ** 2 + lower[0] ** 2)
    if length > 0:
        cosine, sine = upper[0] / length, lower[0] / length
        for at in range(len(upper)):
            upper[at], lower[at] = cosine * upper[at] + sine * lower[at], cosine * lower[at] - sine * upper[at]
        lower[0] = 0.0


@compiled()
def _drop(r: Floats, free: int, dropped: int, child: Floats) -> None:
    """The triangle of the columns after the dropped one, given those before it."""
    last = free - dropped - 1
    for row in range(last + 2):
        for column in range(max(row - 1, 0), last + 1):
            child[row, column] = r[dropped + row, dropped + 1 + column]
    for row in range(last + 1):
        _rotate(child, row, last)


@compiled(fastmath=True)
def _reorder(r: Floats, free: int, costs: Floats, order: Integers, start: int, work: Floats) -> None:
    """Find what dropping each free column would cost, and sort the columns by that, dearest first."""
    for column in range(free):
        # Forward substitution gives this column's row of the inverse.
        for at in range(column, free):
            work[at] = at == column
        coefficient = variance = 0.0
        for row in range(column, free):
            entry = work[row] / r[row, row]
            coefficient += entry * r[row, free]
            variance += entry * entry
            rest, source = work[row + 1 : free], r[row, row + 1 : free]
            for at in range(len(rest)):
                rest[at] -= entry * source[at]
        costs[column] = coefficient * coefficient / variance
    for column in range(1, free):
        left = column - 1
        while left >= 0 and costs[left] < costs[left + 1]:
            costs[left], costs[left + 1] = costs[left + 1], costs[left]
            order[start + left], order[start + left + 1] = order[start + left + 1], order[start + left]
            r[left + 1, left] = 0.0
            for row in range(left + 2):
                r[row, left], r[row, left + 1] = r[row, left + 1], r[row, left]
            _rotate(r, left, free)
            left -= 1
