"""The mathematics of each distribution, on arrays. Each tail is worked out directly, never as 1 minus the other."""

from typing import Any

import numpy as np
from scipy import special

from rmodels.distributions.special import (
    first_count,
    first_double,
    log_binomial,
    log_poisson,
    log_small_beta_tail,
    log_small_gamma_tail,
)
from rmodels.numerics import Booleans, Floats

_TINY = 1e-300
_FUZZ = 8 * np.finfo(float).eps  # so that a quantile of a rounded probability is still the count that gave it
WHOLE_TOLERANCE = 1e-7


class Law:
    """A distribution. Results need only be right where it `is_valid`."""

    is_discrete = False

    def is_valid(self) -> Booleans:
        raise NotImplementedError

    def log_density(self, x: Floats) -> Floats:
        raise NotImplementedError

    def tail(self, x: Floats, lower: bool) -> Floats:
        raise NotImplementedError

    def quantile(self, p: Floats, lower: bool) -> Floats:
        raise NotImplementedError

    def density(self, x: Floats) -> Floats:
        return np.exp(self.log_density(x))

    def log_small_tail(self, x: Floats, lower: bool) -> Floats:
        """The log of a tail that may be too small for a double."""
        return np.log(self.tail(x, lower))

    def log_tail(self, x: Floats, lower: bool) -> Floats:
        tail = self.tail(x, lower)
        logs = np.where(tail > 0.5, np.log1p(-self.tail(x, not lower)), np.log(tail))
        if (tail < _TINY).any():
            small = self.log_small_tail(x, lower)
            return np.where((tail < _TINY) & (small < -600), small, logs)
        return logs

    def quantile_of_log(self, logs: Floats, lower: bool) -> Floats:
        values = np.where(logs > -0.5, self.quantile(-np.expm1(logs), not lower), self.quantile(np.exp(logs), lower))
        if (is_far := (logs < np.log(_TINY)) & (logs > -np.inf)).any():
            found = first_double(lambda x: (self.log_tail(x, lower) >= logs) == lower, len(values))
            return np.where(is_far, np.round(found) if self.is_discrete else found, values)
        return values


class Shifted(Law):
    """A symmetric law with a location and a scale. A scale of zero puts all the mass at the location."""

    def __init__(self, location: Floats, scale: Floats) -> None:
        self.location, self.scale = location, scale

    def is_valid(self) -> Booleans:
        return self.scale >= 0

    def standard(self, x: Floats, lower: bool = True) -> Floats:
        z = (x - self.location) / self.scale
        if not self.scale.all():
            z = np.where((self.scale == 0) & (x == self.location), np.inf, z)
        return z if lower else -z

    def restored(self, z: Floats, lower: bool) -> Floats:
        return self.location + np.where(np.isinf(z), z, self.scale * z) * (1 if lower else -1)


class Normal(Shifted):
    def log_density(self, x: Floats) -> Floats:
        logs = -0.5 * self.standard(x) ** 2 - np.log(self.scale * np.sqrt(2 * np.pi))
        return logs if self.scale.all() else np.where(self.scale, logs, np.where(x == self.location, np.inf, -np.inf))

    def tail(self, x: Floats, lower: bool) -> Floats:
        return special.ndtr(self.standard(x, lower))

    def log_tail(self, x: Floats, lower: bool) -> Floats:
        return special.log_ndtr(self.standard(x, lower))

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self.restored(special.ndtri(p), lower)

    def quantile_of_log(self, logs: Floats, lower: bool) -> Floats:
        return self.restored(special.ndtri_exp(logs), lower)


class Logistic(Shifted):
    def is_valid(self) -> Booleans:
        return self.scale > 0

    def log_density(self, x: Floats) -> Floats:
        distance = np.abs(self.standard(x))
        return -distance - 2 * np.log1p(np.exp(-distance)) - np.log(self.scale)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return special.expit(self.standard(x, lower))

    def log_tail(self, x: Floats, lower: bool) -> Floats:
        return special.log_expit(self.standard(x, lower))

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self.restored(special.logit(p), lower)


class Uniform(Law):
    def __init__(self, low: Floats, high: Floats) -> None:
        self.low, self.high, self.width = low, high, high - low

    def is_valid(self) -> Booleans:
        return self.width >= 0

    def density(self, x: Floats) -> Floats:
        return np.where(self.width > 0, ((self.low <= x) & (x <= self.high)) / self.width, np.nan)

    def log_density(self, x: Floats) -> Floats:
        return np.log(self.density(x))

    def tail(self, x: Floats, lower: bool) -> Floats:
        inside = np.clip((x - self.low if lower else self.high - x) / self.width, 0, 1)
        return np.where(x >= self.high, float(lower), inside)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self.low + (p if lower else 1 - p) * self.width


class Exponential(Law):
    def __init__(self, rate: Floats) -> None:
        self.rate = rate

    def is_valid(self) -> Booleans:
        return self.rate >= 0

    def log_density(self, x: Floats) -> Floats:
        return np.where(x < 0, -np.inf, np.log(self.rate) - self.rate * x)

    def tail(self, x: Floats, lower: bool) -> Floats:
        logs = -self.rate * np.maximum(x, 0)
        return -np.expm1(logs) if lower else np.exp(logs)

    def log_small_tail(self, x: Floats, lower: bool) -> Floats:
        return super().log_small_tail(x, lower) if lower else -self.rate * x

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return -(np.log1p(-p) if lower else np.log(p)) / self.rate


class Gamma(Law):
    """A shape of zero puts all the mass at zero."""

    def __init__(self, shape: Floats, scale: Any) -> None:
        self.shape, self.scale = shape, scale

    def is_valid(self) -> Booleans:
        return (self.shape >= 0) & (self.scale > 0)

    def log_density(self, x: Floats) -> Floats:
        at_zero = special.xlogy(self.shape - 1, 0) - np.log(self.scale)
        inside = log_poisson(self.shape, x / self.scale) + np.log(self.shape) - np.log(x)
        return np.where(x > 0, inside, np.where(x == 0, at_zero, -np.inf))

    def tail(self, x: Floats, lower: bool) -> Floats:
        inside = (special.gammainc if lower else special.gammaincc)(self.shape, x / self.scale)
        return np.where(x > 0, inside, float(not lower))

    def log_small_tail(self, x: Floats, lower: bool) -> Floats:
        return log_small_gamma_tail(x / self.scale, self.shape, lower)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        inverse = special.gammaincinv if lower else special.gammainccinv
        return np.where(self.shape > 0, self.scale * inverse(self.shape, p), np.where(p == lower, np.inf, 0))


class Beta(Law):
    def __init__(self, a: Any, b: Any) -> None:
        self.a, self.b = a, b

    def is_valid(self) -> Booleans:
        return (self.a > 0) & (self.b > 0)

    def split(self, x: Floats) -> tuple[Floats, Floats]:
        """The beta variable and its complement, each to full precision."""
        x = np.clip(x, 0, 1)
        return x, 1 - x

    def log_density(self, x: Floats) -> Floats:
        logs = special.xlogy(self.a - 1, x) + special.xlog1py(self.b - 1, -x) - special.betaln(self.a, self.b)
        return np.where((x < 0) | (x > 1), -np.inf, logs)

    def tail(self, x: Floats, lower: bool) -> Floats:
        (share, rest), a, b = self.split(x), self.a, self.b
        if not lower:
            share, rest, a, b = rest, share, b, a
        # Where the rest is tiny, `share` has lost the digits that matter.
        return special.betaincc(b, a, rest, out=special.betainc(a, b, share), where=rest < 1e-4)

    def log_small_tail(self, x: Floats, lower: bool) -> Floats:
        share, rest = self.split(x)
        return log_small_beta_tail(*((share, rest, self.a, self.b) if lower else (rest, share, self.b, self.a)))

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return (special.betaincinv if lower else special.betainccinv)(self.a, self.b, p)


class BetaOrLimit(Beta):
    """A shape of 0 or infinity puts half of the mass at `first` and half at `last`, which are mostly one point."""

    def __init__(self, a: Floats, b: Floats) -> None:
        super().__init__(a, b)
        self.is_limit = (np.minimum(a, b) == 0) | (np.maximum(a, b) == np.inf)
        self.first = np.where(a == b, 0.5 * (a > 0), a > b)
        self.last = np.where(a == b, 1 - self.first, self.first)

    def is_valid(self) -> Booleans:
        return (self.a >= 0) & (self.b >= 0)

    def log_density(self, x: Floats) -> Floats:
        at_mass = (x == self.first) | (x == self.last)
        return np.where(self.is_limit, np.where(at_mass, np.inf, -np.inf), super().log_density(x))

    def tail(self, x: Floats, lower: bool) -> Floats:
        below = (x >= self.first) / 2 + (x >= self.last) / 2
        return np.where(self.is_limit, below if lower else 1 - below, super().tail(x, lower))

    def quantile(self, p: Floats, lower: bool) -> Floats:
        below = p if lower else 1 - p
        mass = np.select(
            [below % 1 == 0, below < 0.5, below > 0.5], [below, self.first, self.last], self.first / 2 + self.last / 2
        )
        return np.where(self.is_limit, mass, super().quantile(p, lower))


class Fisher(Beta):
    """df1 F / (df1 F + df2) is a beta variable. Infinite degrees of freedom are taken as very many."""

    def __init__(self, df1: Floats, df2: Floats) -> None:
        super().__init__(np.minimum(df1 / 2, 1e15), np.minimum(df2 / 2, 1e15))

    def split(self, x: Floats) -> tuple[Floats, Floats]:
        odds = np.maximum(x, 0) * (self.a / self.b)
        return 1 / (1 + 1 / odds), 1 / (1 + odds)

    def log_density(self, x: Floats) -> Floats:
        a, b = self.a, self.b
        inside = log_binomial(a, a + b, *self.split(x)) + np.log(a * b / (a + b)) - np.log(x)
        large = np.maximum(a, b) > 1e9  # a + b has lost the smaller one's digits
        if large.any():
            smaller = np.minimum(a, b)
            limit = log_poisson(smaller, np.where(a < b, a * x, b / x)) + np.log(smaller / x)
            inside = np.where(large, limit, inside)
        return np.where(x > 0, inside, np.where(x == 0, special.xlogy(a - 1, 0), -np.inf))

    def quantile(self, p: Floats, lower: bool) -> Floats:
        share = super().quantile(p, lower)
        rest = Beta(self.b, self.a).quantile(p, not lower) if (share > 0.9999).any() else 1 - share
        return share / rest * (self.b / self.a)


_FAR_OUT = 1e50


class Student(Law):
    def __init__(self, df: Floats) -> None:
        self.df = df

    def is_valid(self) -> Booleans:
        return self.df > 0

    def log_density(self, x: Floats) -> Floats:
        df = np.minimum(self.df, 1e18)
        return np.log(special.poch(df / 2, 0.5) / np.sqrt(df * np.pi)) - (df + 1) / 2 * np.log1p(x * x / df)

    def tail(self, x: Floats, lower: bool) -> Floats:
        tails = special.stdtr(self.df, x if lower else -x)
        is_far = ((-x if lower else x) > _FAR_OUT) & (self.df < np.inf)
        return np.where(is_far, np.exp(self._log_far_tail(x)), tails) if is_far.any() else tails

    def _log_far_tail(self, x: Floats | float) -> Floats:
        """Where x squared could overflow, the tail is a power of x."""
        return (self.df / 2 - 1) * np.log(self.df) - special.betaln(self.df / 2, 0.5) - self.df * np.log(np.abs(x))

    def log_small_tail(self, x: Floats, lower: bool) -> Floats:
        logs = Fisher(np.ones(1), self.df).log_small_tail(x * x, False) - np.log(2)
        logs = np.where(np.abs(x) > _FAR_OUT, self._log_far_tail(x), logs)
        return np.where(self.df > 1e12, special.log_ndtr(-np.abs(x)), logs)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        smaller_tail = np.minimum(p, 1 - p)
        sizes = np.sqrt(Fisher(np.ones(1), self.df).quantile(2 * smaller_tail, False))
        if (is_far := sizes > _FAR_OUT).any():
            sizes = np.where(is_far, np.exp((self._log_far_tail(1.0) - np.log(smaller_tail)) / self.df), sizes)
        return np.copysign(sizes, p - 0.5 if lower else 0.5 - p)


class Count(Law):
    """A law on the whole numbers up to `most`, whose tails are those of a continuous law."""

    is_discrete = True
    most: Floats | float
    moments: tuple[Any, Any, Any]
    """The mean, the variance, and the third central moment over the variance."""

    def dual(self, count: Floats) -> tuple[Law, Floats]:
        """A law and a point whose upper tail is this law's lower tail at `count`."""
        raise NotImplementedError

    def tail(self, x: Floats, lower: bool) -> Floats:
        count = np.floor(x + WHOLE_TOLERANCE)
        if self.moments[0].size == 1 < len(count) and np.ptp(count) < len(count) // 2 - 1:  # work out each count once
            least = count.min()
            return self.tail(np.arange(least, count.max() + 1), lower)[(count - least).astype(int)]
        law, point = self.dual(count)
        return np.where(count < 0, float(not lower), np.where(count >= self.most, lower, law.tail(point, not lower)))

    def log_small_tail(self, x: Floats, lower: bool) -> Floats:
        count = np.floor(x + WHOLE_TOLERANCE)
        law, point = self.dual(count)
        return np.where((count < 0) | (count >= self.most), -np.inf, law.log_small_tail(point, not lower))

    def quantile(self, p: Floats, lower: bool) -> Floats:
        (mean, variance, skew), z = self.moments, special.ndtri(p) * (1 if lower else -1)
        guess = mean + np.sqrt(variance) * z + skew * (z * z - 1) / 6  # Cornish and Fisher's expansion
        is_open = (p > 0) & (p < 1) & self.is_valid()

        def is_enough(count: Floats) -> Booleans:
            tail = self.tail(count, lower)
            return (tail >= p * (1 - _FUZZ) if lower else tail <= p * (1 + _FUZZ)) | ~is_open

        found = first_count(is_enough, guess, np.where(is_open, self.most, 0))
        return np.where((p == lower) & ((mean > 0) | (self.most < np.inf)), self.most, found)


class Binomial(Count):
    def __init__(self, size: Floats, chance: Floats) -> None:
        self.size, self.most, self.chance = size, np.rint(size), chance
        self.moments = (size * chance, size * chance * (1 - chance), 1 - 2 * chance)

    def is_valid(self) -> Booleans:
        return (self.size >= 0) & is_whole(self.size) & (self.chance >= 0) & (self.chance <= 1)

    def log_density(self, x: Floats) -> Floats:
        logs = log_binomial(x, np.rint(self.size), self.chance, 1 - self.chance)
        return np.where((x < 0) | (x > self.most), -np.inf, logs)

    def dual(self, count: Floats) -> tuple[Law, Floats]:
        return Beta(count + 1, self.most - count), self.chance


class Poisson(Count):
    most = np.inf

    def __init__(self, mean: Floats) -> None:
        self.mean, self.moments = mean, (mean, mean, 1)

    def is_valid(self) -> Booleans:
        return self.mean >= 0

    def log_density(self, x: Floats) -> Floats:
        return np.where(x < 0, -np.inf, log_poisson(x, self.mean))

    def dual(self, count: Floats) -> tuple[Law, Floats]:
        return Gamma(count + 1, 1), self.mean


def is_whole(x: Floats) -> Booleans:
    return np.abs(x - np.rint(x)) <= WHOLE_TOLERANCE * np.maximum(1, np.abs(x))
