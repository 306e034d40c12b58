"""Fisher's exact p-value for a table of any size, by the network of Mehta and Patel (1983).

A table is a path that fills one column at each step. A node is the sorted row totals that are still to be placed.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from rmodels.core.limits import check_size
from rmodels.numerics import Floats, Integers

MAX_STEPS = 10_000_000
_CURE = "pass simulate_p_value=True, or use chisq_test"
_TIE = 1e-7


class _Column(NamedTuple):
    """The ways to fill a column. Those from node k are at `starts[k]:starts[k + 1]`."""

    starts: Integers
    targets: Integers
    logs: Floats
    """The logarithm of the chance of each way, given its node."""


def _ranges(firsts: Integers, counts: Integers, used: int, cost: float = 1) -> tuple[Integers, Integers]:
    """Runs of consecutive numbers laid end to end: the run that each belongs to, and the numbers."""
    check_size("the number of steps in the exact test", cost * (used + counts.sum()), MAX_STEPS, _CURE)
    runs = np.repeat(np.arange(len(counts)), counts)
    return runs, np.arange(len(runs)) + (firsts - np.cumsum(counts) + counts)[runs]


def _network(rows: Integers, columns: Integers, factorials: Floats) -> list[_Column]:
    """The last column has no choices, and is left out."""

    def log_choose(n: Integers, k: Integers) -> Floats:
        return factorials[n] - factorials[k] - factorials[n - k]

    nodes, network, used = np.sort(rows)[None], [], 0
    for total in columns[:-1]:
        sources, left, wanted = np.arange(len(nodes)), nodes, np.full(len(nodes), total)
        logs = np.full(len(nodes), -log_choose(nodes[0].sum(), total))
        for row in range(len(rows)):
            least = np.maximum(0, wanted - left[:, row + 1 :].sum(axis=1))
            ways, cells = _ranges(least, np.minimum(wanted, left[:, row]) - least + 1, used, len(rows) / 2)
            sources, left, wanted = sources[ways], left[ways], wanted[ways] - cells
            logs = logs[ways] + log_choose(left[:, row], cells)
            left[:, row] -= cells
        starts, used = np.searchsorted(sources, np.arange(len(nodes) + 1)), used + len(logs)
        left.sort(axis=1)
        order = np.lexsort(left.T)
        is_new = np.append(True, np.diff(left[order], axis=0).any(axis=1))
        nodes, targets = left[order[is_new]], np.empty_like(order)
        targets[order] = np.cumsum(is_new) - 1
        network.append(_Column(starts, targets, logs))
    return network


def _bounds(network: list[_Column]) -> list[tuple[Floats, Floats]]:
    """For each way to fill each column, the least and the most likely path that starts with it."""
    bounds = [(network[-1].logs, network[-1].logs)]
    for column, following in zip(network[-2::-1], network[::-1]):
        least, most = (pick.reduceat(x, following.starts[:-1]) for pick, x in zip((np.minimum, np.maximum), bounds[0]))
        bounds.insert(0, (column.logs + least[column.targets], column.logs + most[column.targets]))
    return bounds


def exact_p_value(counts: Floats) -> float:
    """The chance of the tables with these margins that are no more likely than this one. No margin may be zero."""
    check_size("the total count in the exact test", counts.sum(), MAX_STEPS, _CURE)
    table = (counts if len(counts) <= counts.shape[1] else counts.T).astype(np.intp)
    rows, columns = table.sum(axis=1), np.sort(table.sum(axis=0))
    factorials = special.gammaln(np.arange(table.sum() + 1) + 1)
    seen = factorials[rows].sum() + factorials[columns].sum() - factorials[-1] - factorials[table].sum() + _TIE
    network, p_value, used = _network(rows, columns, factorials), 0.0, 0
    # The undecided beginnings of paths, sorted: their node, the log chance of one, and the chance of all like it.
    nodes, pasts, masses = np.zeros(1, np.intp), np.zeros(1), np.ones(1)
    for column, (least, most) in zip(network, _bounds(network)):
        firsts, counts_open = np.zeros((2, len(column.logs)), np.intp)
        present, edges = np.unique(nodes, return_index=True)
        for node, start, stop in zip(present, edges, [*edges[1:], len(nodes)]):
            ways = slice(column.starts[node], column.starts[node + 1])
            certain, possible = (np.searchsorted(pasts[start:stop], seen - x[ways], "right") for x in (most, least))
            p_value += np.append(0, np.cumsum(masses[start:stop]))[certain] @ np.exp(column.logs[ways])
            firsts[ways], counts_open[ways] = start + certain, possible - certain
        taken, paths = _ranges(firsts, counts_open, used)
        used += len(paths)
        if not len(paths):
            break
        nodes, pasts = column.targets[taken], pasts[paths] + column.logs[taken]
        order = np.lexsort((pasts, nodes))
        nodes, pasts, masses = nodes[order], pasts[order], (masses[paths] * np.exp(column.logs[taken]))[order]
        distinct = np.flatnonzero(np.append(True, (np.diff(nodes) != 0) | (np.diff(pasts) > _TIE / 1000)))
        nodes, pasts, masses = nodes[distinct], pasts[distinct], np.add.reduceat(masses, distinct)
    return min(1.0, float(p_value))
