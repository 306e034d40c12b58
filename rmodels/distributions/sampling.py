"""`set_seed` and `sample`."""

from numbers import Real
from typing import Any, overload

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, public
from rmodels.core.types import VectorLike
from rmodels.distributions.parameters import as_count, as_numbers
from rmodels.distributions.stream import SHARED
from rmodels.distributions.weighted import weighted_positions
from rmodels.errors import ArgumentError
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Array
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector


class RowNumbers(Array):
    """Numbers drawn from 1 to n, which `subset=` reads as R's row numbers. The negative leaves them out.

    Any other arithmetic gives a plain `Array`, in place too.
    """

    counts_from_one = True

    def __neg__(self) -> "RowNumbers":
        return np.negative(self).view(RowNumbers)

    def __iadd__(self, other: Any) -> Array:  # type: ignore[override,misc]
        return np.add(self, other)

    def __isub__(self, other: Any) -> Array:  # type: ignore[override,misc]
        return np.subtract(self, other)


@has_effects
@public
def set_seed(seed: int | None) -> None:
    """Start the stream of random numbers that R's `set.seed` starts. numpy's own generators are left alone.

    Args:
        seed: A whole number, or None for a stream that differs from run to run.

    >>> set_seed(42)
    >>> runif(3)
    [1] 0.9148060 0.9370754 0.2861395
    """
    SHARED.seed(checked_seed(seed))


def checked_seed(seed: int | None) -> int | None:
    if seed is not None and not (isinstance(seed, Real) and abs(float(seed)) < 2**31):
        raise ArgumentError(f"supplied seed is not a valid integer: {seed!r}")
    return None if seed is None else int(seed)


@overload
def sample(x: pd.Series, size: int | None = None, replace: bool = False, prob: VectorLike | None = None) -> RVector: ...
@overload
def sample(x: VectorLike, size: int | None = None, replace: bool = False, prob: VectorLike | None = None) -> Array: ...  # type: ignore[overload-cannot-match]
@public
def sample(
    x: Any, size: int | None = None, replace: bool = False, prob: VectorLike | None = None
) -> Array | RVector | pd.Categorical:
    """Draw from the elements of `x`, or from 1 to `x` if it is a number (R's `sample`).

    A Series gives an R vector, which pairs by position, so that a shuffled column stays shuffled.

    Args:
        x: The values to draw from, or their number.
        size: The number of draws. The default is as many as there are values.
        replace: Whether a value can be drawn again.
        prob: A weight for each value. By default all are equally likely.

    >>> set_seed(1)
    >>> sample(10, 4)
    [1] 9 4 7 1
    """
    if isinstance(x, pd.DataFrame | dict | set):
        raise ArgumentError(f"cannot sample from a {type(x).__name__}; for rows, use d.iloc[sample(len(d), size) - 1]")
    is_number = isinstance(x, Real) and 1 <= float(x) < 2**52
    if not (is_number or isinstance(x, pd.Series | pd.Categorical | range)):
        x = np.ravel(x, "F")
    positions = drawn_positions(int(x) if is_number else len(x), size, replace, prob)
    if is_number:
        return (positions + 1).view(RowNumbers)
    if isinstance(x, range):  # R's 1:n is range(1, n + 1)
        return (x.start + x.step * positions).view(RowNumbers if x.start == 1 else Array)
    if isinstance(x, np.ndarray):
        return x[positions].view(RowNumbers if isinstance(x, RowNumbers) else Array)
    # pandas would align a Series back into its old order. A Categorical has no labels, and keeps its levels.
    if isinstance(x.dtype, pd.CategoricalDtype):
        return pd.Categorical(x).take(positions)
    return as_vector(x).take(positions)


@public
def sample_int(n: int, size: int | None = None, replace: bool = False, prob: VectorLike | None = None) -> Array:
    """Draw from the numbers 1 to `n` (R's `sample.int`).

    Args:
        n: The largest number.
        size: The number of draws. The default is `n`.
        replace: Whether a number can be drawn again.
        prob: A weight for each number. By default all are equally likely.

    >>> set_seed(1)
    >>> sample_int(10, 4)
    [1] 9 4 7 1
    """
    if not 0 <= n < 2**52:
        raise ArgumentError(f"invalid first argument: 'n' must be a number from 0 up, not {n}")
    return np.asarray(sample(range(1, int(n) + 1), size, replace, prob)).view(RowNumbers)


def drawn_positions(population: int, size: int | None, replace: bool, prob: VectorLike | None) -> Integers:
    """What `sample` draws, as positions from 0."""
    size = as_count(population if size is None else size, "size")
    if size > population and not replace:
        raise ArgumentError("cannot take a sample larger than the population when 'replace = FALSE'")
    if size and not population:
        raise ArgumentError("invalid first argument: there is nothing to sample from")
    if prob is None:
        return SHARED.sample(population, size, bool(replace))
    chances = checked_chances(prob, population, 1 if replace else size)
    return weighted_positions(SHARED, chances, size, bool(replace))


def checked_chances(prob: VectorLike, population: int, needed: int) -> Floats:
    weights = as_numbers(prob, "prob").ravel("F")
    if len(weights) != population:
        raise ArgumentError(f"incorrect number of probabilities: {len(weights)} for {population} values")
    if not np.isfinite(weights).all():
        raise ArgumentError("NA in probability vector")
    if (weights < 0).any():
        raise ArgumentError("negative probability")
    if np.count_nonzero(weights) < max(needed, 1):
        raise ArgumentError("too few positive probabilities")
    return weights / np.cumsum(weights)[-1]
