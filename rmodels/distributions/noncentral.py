"""The noncentral laws, from `scipy.stats`, which loads on first use."""

import warnings

import numpy as np

from rmodels.distributions.laws import Law
from rmodels.numerics import Booleans, Floats


class Noncentral(Law):
    """`name` is "nct", "ncx2" or "ncf". The last parameter is the noncentrality."""

    def __init__(self, name: str, *parameters: Floats) -> None:
        self.name, self.parameters = name, parameters

    def _scipy(self, function: str, x: Floats) -> Floats:
        from scipy import stats

        with warnings.catch_warnings(action="ignore"):
            return getattr(getattr(stats, self.name), function)(x, *self.parameters)

    def is_valid(self) -> Booleans:
        *freedoms, ncp = self.parameters
        return (freedoms[0] > 0) & (freedoms[-1] > 0) & ((ncp >= 0) | (self.name == "nct"))

    def log_density(self, x: Floats) -> Floats:
        return np.where(np.isinf(x), -np.inf, self._scipy("logpdf", x))

    def tail(self, x: Floats, lower: bool) -> Floats:
        return self._scipy("cdf" if lower else "sf", x)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return self._scipy("ppf" if lower else "isf", p)


class NoncentralBeta(Noncentral):
    """Its odds, times b / a, are a noncentral F."""

    def __init__(self, a: Floats, b: Floats, ncp: Floats) -> None:
        super().__init__("ncf", 2 * a, 2 * b, ncp)
        self.ratio = b / a

    def _as_f(self, x: Floats) -> Floats:
        return self.ratio * x / np.maximum(1 - x, 0)

    def log_density(self, x: Floats) -> Floats:
        return np.where(x < 1, super().log_density(self._as_f(x)) + np.log(self.ratio / (1 - x) ** 2), -np.inf)

    def tail(self, x: Floats, lower: bool) -> Floats:
        return super().tail(self._as_f(np.maximum(x, 0)), lower)

    def quantile(self, p: Floats, lower: bool) -> Floats:
        return 1 / (1 + self.ratio / super().quantile(p, lower))
