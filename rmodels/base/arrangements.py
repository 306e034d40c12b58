"""Samples, jitter, combinations and runs."""

import itertools
import math

import numpy as np

from rmodels.describing.structure import structure_text
from rmodels.distributions import sampling
from rmodels.distributions.stream import SHARED
from rmodels.errors import ArgumentError, DataError
from rmodels.numerics import Integers
from rmodels.printing.containers import NamedList
from rmodels.values.calling import NO_DOTS, Dots, Function, r_function
from rmodels.values.combining import check_length, combined
from rmodels.values.conversion import as_vector
from rmodels.values.ordering import rearranged
from rmodels.values.rvector import RVector, integer, objects, r_list
from rmodels.values.sequences import rep, seq_len


@r_function
def sample_int(n: int, size: int | None = None, replace: bool = False, prob: RVector | None = None) -> RVector:
    """Draw from the numbers 1 to `n`."""
    return integer(_positions(n, size, replace, prob) + 1)


def _positions(population: int, size: int | None, replace: bool, prob: RVector | None) -> Integers:
    return sampling.drawn_positions(max(population, 0), size, replace, None if prob is None else prob.array)


@r_function
def sample(x: RVector, size: int | None = None, replace: bool = False, prob: RVector | None = None) -> RVector:
    """Draw from the elements of `x`, or from 1 to `x` if it is one number."""
    if len(x) == 1 and x.is_numeric and 1 <= float(x) < np.inf:
        return integer(_positions(int(x), size, replace, prob) + 1)
    return rearranged(x, _positions(len(x), size, replace, prob))


@r_function
def jitter(x: RVector, factor: float = 1, amount: float | None = None) -> RVector:
    """The numbers with uniform noise of up to `amount`, by default a fifth of the smallest gap between them."""
    if not len(x):
        return x
    if not x.is_numeric:
        raise DataError("'x' must be numeric")
    finite = x.array[np.isfinite(x.array)]
    spread = np.ptp(finite) or abs(finite[0]) or 1
    if amount is None:
        distinct = np.unique(np.round(finite, 3 - math.floor(math.log10(spread))))
        gap = np.diff(distinct).min() if len(distinct) > 1 else (distinct[0] or spread) / 10
        amount = factor / 5 * abs(gap)
    elif not amount:
        amount = factor * spread / 50
    return x.replace(x.array + (2 * amount * SHARED.uniform(len(x)) - amount), "double")


@r_function
def combn(x: RVector, m: int, FUN: Function | None = None, simplify: bool = True, dots: Dots = NO_DOTS) -> RVector:
    """Every choice of `m` elements, or a function of each, as the columns of a matrix."""
    if len(x) == 1 and x.is_numeric and float(x) > 0 and float(x).is_integer():
        x = seq_len(x)
    if not 0 <= m <= len(x):
        raise ArgumentError("m < 0" if m < 0 else "n < m")
    count = math.comb(len(x), m)
    check_length("combn", min(count * max(m, 1), 1e300))
    picks = np.fromiter(itertools.chain.from_iterable(itertools.combinations(range(len(x)), m)), np.intp)
    if FUN is None and simplify:
        return x.take(picks).replace(names=None, dim=(m, count))
    choices = [x.take(row) if FUN is None else dots.call(FUN, x.take(row)) for row in picks.reshape(count, m)]
    if not simplify:
        return r_list(choices)
    first = as_vector(choices[0])
    shape = first.dim or ((len(first),) if len(first) > 1 else ())
    return combined(Dots(choices), use_names=False).replace(dim=(*shape, count))


class Runs(NamedList):
    """The lengths and the values of runs."""

    def r_text(self, digits: int | None = None) -> str:
        return "Run Length Encoding\n" + "".join(f"  {name:7}:{structure_text(each)}" for name, each in self.items())


@r_function
def rle(x: RVector) -> RVector:
    """The lengths and the values of the runs of equal elements. Each NA is a run of its own."""
    if x.is_list or x.classes or x.dim:
        raise DataError("'x' must be a vector of an atomic type")
    ends = np.flatnonzero(np.append(x.array[1:] != x.array[:-1], True) | x.missing()) if len(x) else np.arange(0)
    names = None if x.names is None else objects([*x.names, ""])[ends + 1]
    parts = {"lengths": integer(np.diff(ends, prepend=-1), names=names), "values": x.take(ends)}
    runs = r_list(parts.values(), names=parts, classes=("rle",))
    runs.origin = Runs(parts)
    return runs


@r_function
def inverse_rle(x: RVector) -> RVector:
    """The vector that has these runs."""
    return rep(x["values"], x["lengths"])
