"""The mathematics of the Cauchy, log-normal, Weibull, negative binomial and hypergeometric distributions."""

import numpy as np
from scipy import special

from rmodels.distributions.laws import WHOLE_TOLERANCE, Beta, Count, Exponential, Law, Normal, Shifted, is_whole
from rmodels.distributions.special import log_binomial
from rmodels.numerics import Booleans, Floats


class Cauchy(Shifted):
    def is_valid(self) -> Booleans:
        return self.scale > 0

    def log_density(self, x: Floats) -> Floats:
        return -np.log1p(self.standard(x) ** 2) - np.log(np.pi * self.scale)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return np.arctan2(1, -self.standard(x, lower)) / np.pi

    def quantile(self, p: Floats, lower: bool) -> Floats:
        smaller = np.minimum(p, 1 - p)
        return self.restored(np.copysign((smaller < 0.5) / np.tan(np.pi * smaller), p - 0.5), lower)


class LogNormal(Law):
    def __init__(self, meanlog: Floats, sdlog: Floats) -> None:
        self.normal = Normal(meanlog, sdlog)

    def is_valid(self) -> Booleans:
        return self.normal.is_valid()

    def log_density(self, x: Floats) -> Floats:
        return np.where(x > 0, self.normal.log_density(np.log(x)) - np.log(x), -np.inf)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return self.normal.tail(np.log(np.maximum(x, 0)), lower)

    def log_tail(self, x: Floats, lower: bool) -> Floats:
        return self.normal.log_tail(np.log(np.maximum(x, 0)), lower)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return np.exp(self.normal.quantile(p, lower))


class Weibull(Law):
    """(x / scale)^shape is exponential."""

    _unit = Exponential(np.ones(1))

    def __init__(self, shape: Floats, scale: Floats) -> None:
        self.shape, self.scale = shape, scale

    def is_valid(self) -> Booleans:
        return (self.shape > 0) & (self.scale > 0)

    def _hazard(self, x: Floats) -> Floats:
        return (np.maximum(x, 0) / self.scale) ** self.shape

    def log_density(self, x: Floats) -> Floats:
        logs = np.log(self.shape / self.scale) + special.xlogy(self.shape - 1, x / self.scale) - self._hazard(x)
        return np.where((x < 0) | np.isinf(x), -np.inf, logs)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return self._unit.tail(self._hazard(x), lower)

    def log_tail(self, x: Floats, lower: bool) -> Floats:
        return self._unit.log_tail(self._hazard(x), lower)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self.scale * self._unit.quantile(p, lower) ** (1 / self.shape)


class _Odds(Beta):
    """The odds of a beta variable."""

    def split(self, x: Floats) -> tuple[Floats, Floats]:
        return 1 / (1 + 1 / x), 1 / (1 + x)


class NegativeBinomial(Count):
    """The number of failures before `size` successes, where `odds` are those of a failure."""

    most = np.inf

    def __init__(self, size: Floats, odds: Floats) -> None:
        self.size, self.odds = size, odds
        self.moments = (size * odds, size * odds * (1 + odds), 1 + 2 * odds)

    def is_valid(self) -> Booleans:
        return (self.size >= 0) & (self.odds >= 0) & (self.odds < np.inf)

    def log_density(self, x: Floats) -> Floats:
        size, odds = self.size, self.odds
        ways = -special.betaln(size, x + 1) - np.log(size + x)
        logs = np.where(x > 0, ways - x * np.log1p(1 / odds), 0) - size * np.log1p(odds)
        return np.where((x < 0) | np.isinf(x), -np.inf, logs)

    def dual(self, count: Floats) -> tuple[Law, Floats]:
        return _Odds(count + 1, np.where(self.size, self.size, 1)), self.odds * (self.size > 0)


class Hypergeometric(Count):
    """The number of white balls among those drawn without replacement."""

    def __init__(self, white: Floats, black: Floats, drawn: Floats) -> None:
        self.given = white, black, drawn
        self.white, self.black, self.drawn = white, black, drawn = np.rint(white), np.rint(black), np.rint(drawn)
        self.total = np.maximum(white + black, 1)
        self.least, self.most = np.maximum(drawn - black, 0), np.minimum(drawn, white)
        mean = drawn * white / self.total
        self.moments = (mean, mean * black * (self.total - drawn) / self.total**2, 0)

    def is_valid(self) -> Booleans:
        return (self.white >= 0) & (self.black >= 0) & (self.drawn >= 0) & (self.least <= self.most)

    def log_density(self, x: Floats) -> Floats:
        """It is one of two binomial counts with the same chance, given their sum."""
        chances = self.drawn / self.total, 1 - self.drawn / self.total
        logs = log_binomial(x, self.white, *chances) + log_binomial(self.drawn - x, self.black, *chances)
        logs = logs - log_binomial(self.drawn, self.white + self.black, *chances)
        logs = np.where((x < self.least) | (x > self.most), -np.inf, logs)
        return np.where(is_whole(self.given[0]) & is_whole(self.given[1]) & is_whole(self.given[2]), logs, np.nan)

    def _scipy(self, function: str, x: Floats) -> Floats:
        from scipy.stats import hypergeom

        return getattr(hypergeom, function)(np.floor(x + WHOLE_TOLERANCE), self.total, self.white, self.drawn)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return self._scipy("cdf" if lower else "sf", x)

    def log_small_tail(self, x: Floats, lower: bool) -> Floats:
        return self._scipy("logcdf" if lower else "logsf", x)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        # A sum of probabilities is less exact than the tails of the other counts.
        eased = np.where((p > 0) & (p < 1), np.minimum(p * (1 - 1e-13 if lower else 1 + 1e-13), 1), p)
        return np.maximum(super().quantile(eased, lower), self.least)
