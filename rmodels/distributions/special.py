"""What `scipy.special` lacks: densities that keep their digits for large counts, and logs of tails that underflow."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from rmodels.numerics import Booleans, Floats

_FRACTION_TERMS = 60  # ample where a tail is below 1e-300


def log_poisson(x: Floats, mean: Floats) -> Floats:
    """log(mean^x e^-mean / x!) for real x, by Loader's (2000) saddle-point form where x is large."""
    logs = special.xlogy(x, mean) - mean - special.gammaln(x + 1)
    if np.count_nonzero(x > 100):
        stirling = (1 / 12 - (1 / 360 - 1 / 1260 / x**2) / x**2) / x
        saddle = x * np.log1p((mean - x) / x) - (mean - x) - stirling - 0.5 * np.log(2 * np.pi * x)
        logs = np.where((x > 100) & (mean > x / 10), saddle, logs)
    return np.where(np.isinf(mean) | np.isinf(x), -np.inf, logs)


def log_binomial(x: Floats, size: Floats, chance: Floats, complement: Floats) -> Floats:
    """A binomial count is one of two Poisson counts, given their sum."""
    return log_poisson(x, size * chance) + log_poisson(size - x, size * complement) - log_poisson(size, size)


def log_small_beta_tail(x: Floats, complement: Floats, a: Floats, b: Floats) -> Floats:
    """log I_x(a, b) far below the mean, by the continued fraction of DLMF 8.17.22."""
    fraction: Any = 1.0
    for m in range(_FRACTION_TERMS, -1, -1):
        fraction = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / fraction
        if m:
            fraction = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / fraction
    return a * np.log(x) + b * np.log(complement) - special.betaln(a, b) - np.log(a * fraction)


def log_small_gamma_tail(x: Floats, shape: Floats, lower: bool) -> Floats:
    """The log of a far tail of the gamma distribution, by the continued fractions of DLMF 8.9."""
    fraction: Any = 1.0
    for m in range(_FRACTION_TERMS, 0, -1):
        if lower:
            fraction = shape + 2 * m - 2 - (shape + m - 1) * x / (shape + 2 * m - 1 + m * x / fraction)
        else:
            fraction = x + 2 * m - 1 - shape - m * (m - shape) / fraction
    return np.where(np.isinf(x), -np.inf, log_poisson(shape, x) + np.log(shape / fraction))


def first_count(is_enough: Callable[[Floats], Booleans], guess: Floats, most: Floats | float) -> Floats:
    """The least whole number, from 0 to `most`, that is enough. The search widens from a guess, and then halves."""
    high = np.clip(np.nan_to_num(np.round(guess), posinf=0), 0, most)
    enough = is_enough(high)
    low, high = np.where(enough, -1, high), np.where(enough, high, most)
    reach = 1.0
    while True:
        middle = np.floor((low + high) / 2)
        trial = np.where(enough, np.maximum(high - reach, middle), np.minimum(low + reach, middle))
        is_open = (low < middle) & (middle < high) | np.isinf(high) & (reach < np.inf)
        if not is_open.any():
            return high
        passed = is_enough(trial)
        low, high = np.where(is_open & ~passed, trial, low), np.where(is_open & passed, trial, high)
        reach *= 2


def first_double(is_enough: Callable[[Floats], Booleans], count: int) -> Floats:
    """The least double that is enough, by halving the range of their bit patterns, which are in the same order."""
    high = np.full(count, np.inf).view(np.int64)
    low = -high
    for _ in range(64):
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        passed = is_enough(np.copysign(np.abs(middle).view(float), middle))
        low, high = np.where(passed, low, middle), np.where(passed, middle, high)
    return np.copysign(np.abs(high).view(float), high)
