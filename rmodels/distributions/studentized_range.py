"""The distribution of the range of k normal values over an independent estimate s of their standard deviation.

    P(range < w) = k ∫ φ(z) (Φ(z) - Φ(z - w))^(k - 1) dz,        P(Q < q) = E P(range < q s).

Both integrands are smooth and vanish quickly, in z and in log s, so the trapezoid rule converges geometrically.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from rmodels.numerics import Floats
from rmodels.numerics.bracketed_root import bracketed_root

_BLOCK, _DEGREE, _WIDEST_RANGE = 256, 120, 14
# Odeh and Evans (1974), algorithm AS 70, with the constants that Copenhaver and Holland (1988) start from.
_NUMERATOR = (-0.453642210148e-4, -0.204231210125, -0.342242088547, -1.0, 0.322232421088)
_DENOMINATOR = (0.38560700634e-2, 0.103537752850, 0.531103462366, 0.588581570495, 0.993484626060e-1)


class StudentizedRange:
    def __init__(self, means: float, df: float, ranges: float = 1) -> None:
        """With several `ranges`, it is the distribution of the largest."""
        self.means, self.df, self.ranges = means, df, ranges
        self.z = np.arange(-6.5, 8.5, min(0.4, 0.9 / math.log(means + 1)))
        self.below = special.ndtr(self.z)
        density = np.exp(-(self.z**2) / 2)
        self.z_weights = density / (density @ self.below ** (means - 1))
        if df > 25_000:  # R takes s as known from here on
            self.s = self.s_weights = np.ones(1)
            return
        spread = (2 * df) ** -0.5
        log_s = np.arange(-8 * spread - 24 / df, 8 * spread, min(0.7 * spread, 0.25 / math.log(means + 1)))
        weights = np.exp(df * (log_s - np.expm1(2 * log_s) / 2))
        self.s, self.s_weights = np.exp(log_s[weights > 1e-13]), weights[weights > 1e-13] / weights.sum()

    def _range_tail(self, w: Floats) -> Floats:
        within = (self.below - special.ndtr(self.z - w[..., None])) ** (self.means - 1) @ self.z_weights
        return 1 - within**self.ranges

    def upper_tail(self, q: Floats) -> Floats:
        range_tail: Callable[[Floats], Floats] = self._range_tail
        if len(q) > _DEGREE:  # a polynomial is then cheaper than the integral, and as exact
            range_tail = np.polynomial.Chebyshev.interpolate(self._range_tail, _DEGREE, (0, _WIDEST_RANGE))
        blocks = np.array_split(q, len(q) // _BLOCK + 1)
        tails = [range_tail(np.minimum(block[:, None] * self.s, _WIDEST_RANGE)) @ self.s_weights for block in blocks]
        return np.concatenate(tails).clip(0, 1)

    def quantile(self, level: float) -> float:
        """By the secant steps of Copenhaver and Holland, whose early stop shows in R's seventh digit."""

        def excess(q: float) -> float:
            return 1 - self.upper_tail(np.array([q])).item() - level

        old = self._first_guess(level)
        at_old = excess(old)
        new = old - 1 if at_old > 0 and old > 1 else old + 1
        for _ in range(50):
            at_new = excess(new)
            if at_new == at_old:
                break
            old, at_old, new = new, at_new, max(0.0, new - at_new * (new - old) / (at_new - at_old))
            if abs(new - old) < 1e-4:
                return new
        return bracketed_root(excess, 0, 1e6, 1e-9)

    def _first_guess(self, level: float) -> float:
        """Lund and Lund (1983), algorithm AS 190."""
        y = math.sqrt(-2 * math.log((1 - level) / 2))
        t = y + float(np.polyval(_NUMERATOR, y) / np.polyval(_DENOMINATOR, y))
        inverse_df = 1 / self.df if self.df < 120 else 0
        t += (t + t**3) * inverse_df / 4
        slope = 0.8832 - 0.2368 * t + (1.208 * t - 1.214) * inverse_df
        return t * (slope * math.log(self.means - 1) + 1.4142)
