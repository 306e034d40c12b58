"""P-values adjusted for their number, as defined by Wright (1992) and Benjamini and Yekutieli (2001)."""

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import public
from rmodels.core.limits import MAX_MADE_LENGTH, check_size
from rmodels.core.types import VectorLike
from rmodels.numerics import Floats
from rmodels.printing.containers import NamedVector, Vector
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers

METHODS = ("holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none")
_MOST_FOR_HOMMEL = 50_000


@public
def p_adjust(p: VectorLike, method: str = "holm", n: int | None = None) -> Vector | NamedVector:
    """Adjust p-values for the number of tests (R's `p.adjust`).

    Args:
        p: The p-values. Missing ones stay missing, and do not count.
        method: "holm", "hochberg", "hommel", "bonferroni", "BH" (or "fdr"), "BY" or "none".
        n: The number of tests, if there were more than these.

    >>> p_adjust([0.01, 0.02, 0.04], "holm")
    [1] 0.03 0.04 0.04
    """
    values = numbers(to_value(p, "p"), "'p'").ravel(order="F")
    if n is not None:
        n = check_count(n, "n", int(np.count_nonzero(~np.isnan(values))))
        check_size("the number of tests", n, MAX_MADE_LENGTH)
    adjusted = adjusted_p_values(values, choose(method, METHODS, "method"), n)
    if not isinstance(p, pd.Series):
        return Vector(adjusted)
    is_named = isinstance(p, NamedVector) or p.index.dtype.kind not in "iu"
    return (NamedVector if is_named else Vector)(adjusted, index=p.index)


def adjusted_p_values(p: Floats, method: str, n: int | None = None) -> Floats:
    """`p_adjust` on an array, for one of `METHODS`."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    rising, ranks, n = p[order], np.arange(1, len(order) + 1), n or len(order)
    if method == "none" or n <= 1:
        return p.copy()
    if method == "bonferroni":
        found = n * rising
    elif method == "holm":
        found = np.maximum.accumulate((n + 1 - ranks) * rising)
    elif method == "hommel":
        found = _hommel(rising, n)
    else:
        factors = n + 1 - ranks if method == "hochberg" else n / ranks
        dependence = (1 / np.arange(1, n + 1)).sum() if method == "BY" else 1
        found = np.minimum.accumulate((dependence * factors * rising)[::-1])[::-1]
    adjusted = p.copy()
    adjusted[order] = np.minimum(found, 1)
    return adjusted


def _hommel(rising: Floats, n: int) -> Floats:
    """The largest Simes p-value of a set that holds each test. The worst set of a size adds the largest others."""
    check_size("the number of tests for Hommel's method", n, _MOST_FOR_HOMMEL, 'use "hochberg"')
    padded, ranks, found = np.append(rising, np.ones(n - len(rising))), np.arange(1, n + 1), rising
    for size in range(2, n + 1):
        found = np.maximum(found, size * np.minimum(rising, (padded[-size:] / ranks[:size]).min()))
    return found
