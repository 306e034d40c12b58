"""np's own stream of random numbers, from which a search draws its restarts. It is apart from `set_seed`'s."""

import itertools
import math
import threading
from collections import deque
from collections.abc import Iterator

from rmodels.core.arguments import check_count
from rmodels.core.boundary import has_effects, public

# np's restarts depend on each of these.
_MODULUS, _SEED_ORIGIN, _SCATTER, _DISCARDED = 10**9, 161803398, 21, 220


def _uniforms(seed: int) -> Iterator[float]:
    """The recurrence x[n] = x[n - 55] - x[n - 24] of Knuth (1981), The Art of Computer Programming 2, section 3.6."""
    terms = [abs(_SEED_ORIGIN - abs(seed)) % _MODULUS, 1]
    while len(terms) < 55:
        terms.append((terms[-2] - terms[-1]) % _MODULUS)
    recent = deque((terms[_SCATTER * n % 55] for n in range(1, 56)), maxlen=55)
    for count in itertools.count():
        recent.append((recent[-55] - recent[-24]) % _MODULUS)
        if count >= _DISCARDED:
            yield recent[-1] / _MODULUS


def _squared_normals(uniforms: Iterator[float]) -> Iterator[float]:
    """By the polar method of Marsaglia and Bray (1964)."""
    while True:
        first, second = ((2 * next(uniforms) - 1) ** 2 for _ in range(2))
        if 0 < (radius := first + second) < 1:
            yield from (-2 * math.log(radius) / radius * each for each in (second, first))


class Restarts:
    """Hold `lock` while drawing."""

    def __init__(self, seed: int) -> None:
        self.lock = threading.Lock()
        self.seed(seed)

    def seed(self, seed: int) -> None:
        with self.lock:
            self._uniforms = _uniforms(seed)
            self._squares = _squared_normals(self._uniforms)

    def uniform(self, low: float, high: float, count: int) -> list[float]:
        return [low + (high - low) * each for each in itertools.islice(self._uniforms, count)]

    def chi_squared(self, df: int) -> float:
        return sum(itertools.islice(self._squares, df))


RESTARTS = Restarts(42)


@has_effects
@public
def npseed(seed: int) -> None:
    """Seed the restarts of bandwidth searches, which begin at `npseed(42)` as in R (np's `npseed`).

    Args:
        seed: A whole number.

    >>> npseed(42)
    >>> npregbw("mpg ~ wt + hp", data=data("mtcars")).bw
    [1]  0.2401582 16.6352986
    """
    RESTARTS.seed(check_count(seed, "seed", -(2**31)))
