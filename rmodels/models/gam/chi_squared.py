"""Tail probabilities of weighted sums of chi-squared variables, by the method of Davies (1980).

The distribution function is a trapezoidal sum over the characteristic function. Chernoff bounds on the tails
choose its spacing, and a bound on the truncation error chooses its length. Where that would be long, the sum is
smoothed by a normal variable, and a short auxiliary sum takes the smoothing out again.

The result is within 2e-5. The error shows in the small p-values that R prints, so the searches for the spacing
and the length use the paper's grids.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special

_ACCURACY = 2e-5
_MOST_TERMS = 100_000
_EIGHTH_LOG_2 = math.log(2) / 8


def upper_tail(bound: float, weights: Sequence[float], dfs: Sequence[float]) -> float:
    """The chance that the sum of `weights` times chi-squared variables on `dfs` exceeds `bound`."""
    terms = [(float(weight), float(df)) for weight, df in zip(weights, dfs) if weight and df]
    if not math.isfinite(bound + sum(weight for weight, _ in terms)):
        return math.nan
    below = _Sum(terms, float(bound)).distribution() if terms else float(bound >= 0)
    return _matching_moments(bound, terms) if below is None else max(0.0, 1 - below)


def _matching_moments(bound: float, terms: list[tuple[float, float]]) -> float:
    """The fallback of Liu, Tang and Zhang (2009): one chi-squared variable with the same skewness."""
    first, second, third = (sum(df * weight**power for weight, df in terms) for power in (1, 2, 3))
    df = second**3 / third**2
    point = max(0.0, df + (bound - first) * third / abs(third) * math.sqrt(df / second))
    return float(special.chdtrc(df, point) if third > 0 else special.chdtr(df, point))


class _Sum:
    """A weighted sum, plus a normal variable whose variance grows as smoothing is added."""

    def __init__(self, terms: list[tuple[float, float]], bound: float) -> None:
        self.terms, self.bound, self.variance = terms, bound, 0.0
        self.largest, self.smallest = max(0.0, *(w for w, _ in terms)), min(0.0, *(w for w, _ in terms))
        self.mean = sum(weight * df for weight, df in terms)

    def distribution(self) -> float | None:
        """The chance of falling below the bound, or None if that takes too many terms."""
        spread = math.sqrt(sum(2 * df * weight * weight for weight, df in self.terms))
        accuracy, upper, lower = _ACCURACY, 4.5 / spread, -4.5 / spread
        reach = self.reach(16 / spread, accuracy / 2)
        if self.bound and max(self.largest, -self.smallest) > 0.07 * spread:
            smoothing = accuracy / 4 / self.smoothing_error(self.bound)
            if smoothing and self.truncation_error(reach, smoothing) < accuracy / 5:
                self.variance += smoothing
                reach = self.reach(reach, accuracy / 4)
        accuracy /= 2
        total, budget = 0.0, float(_MOST_TERMS)
        while True:
            upper, top = self.cutoff(upper, accuracy)
            if top < self.bound:
                return 1.0
            lower, bottom = self.cutoff(lower, accuracy)
            if bottom > self.bound:
                return 0.0
            spacing = 2 * math.pi / max(top - self.bound, self.bound - bottom)
            few = 3 / math.sqrt(accuracy)
            if reach / spacing <= 1.5 * few:
                break
            if few > budget:
                return None
            count = math.floor(few + 0.5)
            period = 2 * math.pi * count / reach
            if period <= abs(self.bound):
                break
            errors = self.smoothing_error(self.bound - period) + self.smoothing_error(self.bound + period)
            if not (smoothing := 0.3 * accuracy / errors):
                break
            total += self.integral(count, reach / count, smoothing)
            accuracy, budget = 0.67 * accuracy, budget - few
            self.variance += smoothing
            reach = self.reach(reach, accuracy / 4)
            accuracy *= 0.75
        if reach / spacing > budget:
            return None
        return 0.5 - total - self.integral(math.floor(reach / spacing + 0.5), spacing)

    def integral(self, count: int, spacing: float, smoothing: float | None = None) -> float:
        """The trapezoidal sum, or what that much smoothing takes from it."""
        points = (np.arange(count + 1) + 0.5) * spacing
        weights, dfs = np.array(self.terms).T
        scaled = 2 * weights[:, None] * points
        sizes = np.exp(-self.variance / 2 * points * points - dfs @ np.log1p(scaled * scaled) / 4) / points
        if smoothing is not None:
            sizes *= -np.expm1(-smoothing / 2 * points * points)
        return float(sizes @ np.sin(dfs @ np.arctan(scaled) / 2 - self.bound * points)) * spacing / math.pi

    def chernoff(self, tilt: float) -> tuple[float, float]:
        """A bound on the chance of passing a point, and that point."""
        point = tilt * self.variance
        exponent = tilt * point
        for weight, df in self.terms:
            x = 2 * tilt * weight
            point += weight * df / (1 - x)
            exponent += df * (x / (1 - x) + math.log1p(-x))
        return math.exp(-exponent / 2), point

    def cutoff(self, outer: float, accuracy: float) -> tuple[float, float]:
        """A point with less than `accuracy` beyond it, on the side of the sign of `outer`, and where to look next."""
        pole = 2 * (self.largest if outer > 0 else self.smallest)
        inner, near = 0.0, self.mean
        while (found := self.chernoff(outer / (1 + outer * pole)))[0] > accuracy:
            inner, near, outer = outer, found[1], 2 * outer
        far = found[1]
        while (near - self.mean) / (far - self.mean) < 0.9:
            middle = (inner + outer) / 2
            chance, point = self.chernoff(middle / (1 + middle * pole))
            if chance > accuracy:
                inner, near = middle, point
            else:
                outer, far = middle, point
        return outer, far

    def truncation_error(self, reach: float, smoothing: float = 0.0) -> float:
        """The least of three bounds on what the integral has beyond `reach`."""
        normal = (self.variance + smoothing) * reach * reach
        shared, powers, exact, count = 2 * normal, 0.0, 0.0, 0.0
        for weight, df in self.terms:
            x = (2 * reach * weight) ** 2
            if x > 1:
                powers, exact, count = powers + df * math.log(x), exact + df * math.log1p(x), count + df
            else:
                shared += df * math.log1p(x)
        modulus = math.exp(-(shared + exact) / 4) / math.pi
        by_powers = 2 * math.exp(-(shared + powers) / 4) / (math.pi * count) if count else 1.0
        return min(
            by_powers, 2.5 * modulus if exact > 1 else 1.0, 2 * modulus / normal if normal > 2 * modulus else 1.0
        )

    def reach(self, guess: float, accuracy: float) -> float:
        """Nearly the shortest range of integration that is accurate enough."""
        if self.truncation_error(guess / 4) > accuracy:
            while self.truncation_error(guess) > accuracy:
                guess *= 4
        else:
            guess /= 4
            while self.truncation_error(guess / 4) <= accuracy:
                guess /= 4
        for divisor in (2, 1.4, 1.2, 1.1):
            if self.truncation_error(guess / divisor) <= accuracy:
                guess /= divisor
        return guess

    def smoothing_error(self, point: float) -> float:
        """The error at a point for each unit of variance that smoothing adds. Infinite where there is no bound."""
        distance, count = abs(point), 0.0
        ascending = sorted(self.terms, key=lambda term: abs(term[0]))
        for at, (weight, df) in enumerate(ascending):
            if weight * point > 0:
                left, least = distance - abs(weight) * df, abs(weight) / _EIGHTH_LOG_2
                if left <= least:
                    distance = min(distance, least)
                    count = (distance - left) / abs(weight) + sum(df for _, df in ascending[at + 1 :])
                    break
                distance = left
        return math.inf if count > 100 else 2 ** (count / 4) / math.pi / distance / distance
