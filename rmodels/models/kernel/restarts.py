"""np's own stream of random numbers, from which a search draws its restarts. It is apart from `set_seed`'s."""

import itertools
import math
import threading
from collections.abc import Iterator

from rmodels.core.arguments import check_count
from rmodels.core.boundary import has_effects, public

_MODULUS = 10**9


def _uniforms(seed: int) -> Iterator[float]:
    """Knuth's subtractive generator (The Art of Computer Programming, section 3.6)."""
    state, previous, current = [0] * 55, abs(161803398 - abs(seed)) % _MODULUS, 1
    state[54] = previous
    for index in range(1, 55):
        state[21 * index % 55 - 1] = current
        previous, current = current, (previous - current) % _MODULUS
    for count in itertools.count():
        at = count % 55
        state[at] = (state[at] - state[(at + 31) % 55]) % _MODULUS
        if count >= 4 * 55:
            yield state[at] / _MODULUS


def _squared_normals(uniforms: Iterator[float]) -> Iterator[float]:
    """By Marsaglia's polar method."""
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

    >>> npseed(42)
    >>> npregbw("mpg ~ wt + hp", data=data("mtcars")).bw
    [1]  0.2401582 16.6352986
    """
    RESTARTS.seed(check_count(seed, "seed", -(2**31)))
