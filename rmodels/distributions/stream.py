"""R's default stream of random numbers: the Mersenne Twister, normals by inversion and indices by rejection.

`SHARED` is the stream that `set_seed` starts. Code that needs draws of its own makes a `Stream(seed)`.
"""

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from scipy.special import ndtri

from rmodels.numerics import Floats, Integers

_WORDS = 624
_BLOCK = 1 << 15  # uniforms at a time, so that they stay in the processor's cache
_SMALLEST = 0.5 / (2**32 - 1)  # stands in for a word of zero
_FEW = 250_000  # Python takes this many steps in about the time that numba takes to load
_steps_taken: Counter[Callable[..., Any]] = Counter()

Loop = Callable[..., tuple[int, int]]
"""`loop(uniforms, out, done, ...)` goes on filling `out`, and returns how far it got and how many uniforms it used."""


class Stream:
    """The draws that R makes after `set.seed(seed)`. Without a seed they differ from run to run."""

    def __init__(self, seed: int | None = None) -> None:
        self._lock = threading.RLock()
        self.seed(seed)

    def seed(self, seed: int | None) -> None:
        with self._lock:
            self.is_seeded = seed is not None
            self._twister = np.random.MT19937(None if seed is None else 0)
            self._ahead: Floats = np.empty(0)
            if seed is not None:
                # The state is terms 52 to 675 of the sequence x -> 69069 x + 1, modulo 2^32.
                powers = np.cumprod(np.r_[1, np.full(51 + _WORDS, 69069)].astype(np.uint64))
                terms = powers[1:] * np.uint64(seed % 2**32) + np.cumsum(powers[:-1])
                key = terms[51:].astype(np.uint32)
                self._twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": _WORDS}}

    @contextmanager
    def seeded(self, seed: int | None) -> Iterator[None]:
        """Draw from this seed, if there is one, and afterwards go on from where the stream was."""
        with self._lock:
            before = self.is_seeded, self._twister, self._ahead
            if seed is not None:
                self.seed(seed)
            try:
                yield
            finally:
                if seed is not None:
                    self.is_seeded, self._twister, self._ahead = before

    def _peek(self, count: int) -> Floats:
        """The next uniforms, which stay in the stream."""
        if count > len(self._ahead):
            words = self._twister.random_raw(max(count - len(self._ahead), _WORDS))
            fresh: Floats = words.view(np.int64) * np.float64(2.0**-32)
            np.maximum(fresh, _SMALLEST, out=fresh)
            self._ahead = np.concatenate([self._ahead, fresh]) if len(self._ahead) else fresh
        return self._ahead[:count]

    def uniform(self, count: int) -> Floats:
        """R's `runif(count)`."""
        out = np.empty(count)
        with self._lock:
            for start in range(0, count, _BLOCK):
                part = out[start : start + _BLOCK]
                part[:] = self._peek(len(part))
                self._ahead = self._ahead[len(part) :]
        return out

    def normal(self, count: int) -> Floats:
        """R's `rnorm(count)`. One uniform has too few bits for the tails, so each draw joins two."""
        out = np.empty(count)
        with self._lock:
            for start in range(0, count, _BLOCK):
                part = out[start : start + _BLOCK]
                pairs = self.uniform(2 * len(part))
                ndtri((np.floor(pairs[::2] * 2**27) + pairs[1::2]) / 2**27, out=part)
        return out

    def fill(self, loop: Loop, out: Any, *parameters: Any) -> Any:
        """Run a loop whose draws take varying numbers of uniforms, until `out` is full."""
        done, spare = 0, 64
        with self._lock:
            while done < len(out):
                uniforms = self._peek(min(4 * (len(out) - done), _BLOCK) + spare)
                reached, used = loop(uniforms, out, done, *parameters)
                self._ahead = self._ahead[used:]
                done, spare = reached, spare if reached > done else 2 * spare
        return out

    def sample(self, population: int, size: int | None = None, replace: bool = False) -> Integers:
        """R's `sample(population, size, replace) - 1`: positions that count from 0."""
        size = population if size is None else size
        if replace:
            return self._with_replacement(population, size)
        if size < 2 or (population > 1e7 and size <= population / 2):
            return self._distinct(population, size)
        loop = fitting(_draw_from_urn, size)
        urn = np.arange(population, dtype=np.int64)
        return self.fill(_draw_from_views if loop is _draw_from_urn else loop, np.empty(size, np.int64), urn)

    def _with_replacement(self, population: int, size: int) -> Integers:
        return self.fill(_draw_below, np.empty(size, np.int64), population)

    def _distinct(self, population: int, size: int) -> Integers:
        """A few of very many: repeats are drawn again."""
        seen: dict[int, None] = {}
        with self._lock:
            while len(seen) < size:
                seen.update(dict.fromkeys(self._with_replacement(population, size - len(seen)).tolist()))
        return np.array(list(seen), dtype=np.int64)


def _draw_below(uniforms: Floats, out: Integers, done: int, population: int) -> tuple[int, int]:
    """A try joins 16 bits from each of a few uniforms, and is rejected if the number is too large."""
    bits = (population - 1).bit_length()
    words = bits // 16 + 1
    parts = (uniforms[: len(uniforms) // words * words] * 65536).astype(np.int64)
    tries = parts[::words]
    for word in range(1, words):
        tries = tries << 16 | parts[word::words]
    tries &= (1 << bits) - 1
    taken = (tries < population).nonzero()[0][: len(out) - done]
    out[done : done + len(taken)] = tries[taken]
    done += len(taken)
    return done, words * (taken.item(-1) + 1 if done == len(out) else len(tries))


def _draw_from_urn(uniforms: Floats, out: Integers, done: int, urn: Integers) -> tuple[int, int]:
    """The same tries one at a time, since the bound falls with each draw."""
    used, bits, left = 0, 0, len(urn) - done
    while 1 << bits < left:
        bits += 1
    while done < len(out) and used + bits // 16 < len(uniforms):
        position = 0
        for _ in range(bits // 16 + 1):
            position = (position << 16 | int(uniforms[used] * 65536)) & ((1 << bits) - 1)
            used += 1
        if position < left:
            left -= 1
            out[done], urn[position] = urn[position], urn[left]
            done += 1
            if bits and 1 << (bits - 1) >= left:
                bits -= 1
    return done, used


def _draw_from_views(uniforms: Floats, out: Integers, done: int, urn: Integers) -> tuple[int, int]:
    """Plain Python reads the cells of a memoryview several times more quickly than those of an array."""
    return _draw_from_urn(uniforms.data, out.data, done, urn.data)  # type: ignore[arg-type]


def fitting(loop: Callable[..., Any], steps: int) -> Callable[..., Any]:
    """The loop as it is while there is little to do, and compiled after a large job or many small ones."""
    _steps_taken[loop] += steps
    is_loaded = sys.modules.get("numba") is not None  # and then a loop is read from its cache in a moment
    return loop if _steps_taken[loop] <= _FEW / (10 if is_loaded else 1) else _compile(loop)


@cache
def _compile(loop: Callable[..., Any]) -> Callable[..., Any]:
    from rmodels.numerics.compiled import compiled

    return compiled()(loop)


SHARED = Stream()


def _after_fork() -> None:
    """Workers would otherwise all go on with their parent's draws."""
    SHARED._lock = threading.RLock()
    if not SHARED.is_seeded:
        SHARED.seed(None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
