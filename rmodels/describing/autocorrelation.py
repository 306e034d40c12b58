"""A series' correlations with its own past."""

import math

import numpy as np

from rmodels.core.arguments import check_count
from rmodels.core.limits import check_size
from rmodels.describing.samples import numeric
from rmodels.errors import DataError
from rmodels.numerics import Floats
from rmodels.printing.containers import Array
from rmodels.printing.layout import named_vector_text
from rmodels.printing.numbers import format_numbers, round_decimals, undefined
from rmodels.printing.result import Plotted
from rmodels.printing.text import single_quoted

MAX_PRODUCTS = 20_000_000_000
_TITLES = {"correlation": "Autocorrelations", "covariance": "Autocovariances", "partial": "Partial autocorrelations"}


class Autocorrelations(Plotted):
    """The result of `acf` or `pacf`. As in R, `acf` and `lag` have three dimensions, of which the first is the lag."""

    acf: Array
    type: str
    n_used: int
    lag: Array
    series: str

    def r_text(self, digits: int | None = None) -> str:
        values, digits = self.acf.ravel().tolist(), digits or 3
        if self.type != "covariance":
            values = [round_decimals(value, digits) for value in values]
        table = named_vector_text([f"{lag:.0f}" for lag in self.lag.flat], format_numbers(values, digits))
        return f"\n{_TITLES[self.type]} of series {single_quoted(self.series)}, by lag\n\n{table}"


def one_series(x: object) -> Floats:
    values = numeric(x).values
    if values.size != len(values):
        raise DataError(f"'x' must be one series, not {values.shape[1]} columns")
    if np.isinf(values).any() or np.isnan(values).all():
        raise DataError("'x' must have values, and none that is infinite")
    return values.ravel()


def last_lag(count: int, wanted: int | None, least: int) -> int:
    wanted = math.floor(10 * math.log10(count)) if wanted is None else wanted
    return check_count(min(wanted, count - 1), "lag_max", least)


def covariances(values: Floats, last: int, demean: bool = True) -> Floats:
    """At the lags from 0 to `last`. A pair with a missing value is left out of the sum and of its divisor."""
    check_size("the length of the series times the number of lags", len(values) * last, MAX_PRODUCTS)

    def lagged_sums(x: Floats) -> Floats:
        return np.array([x[lag:] @ x[: len(x) - lag] for lag in range(last + 1)])

    present, lags = ~np.isnan(values), np.arange(last + 1)
    centred = np.where(present, values - (values[present].mean() if demean else 0), 0)
    pairs = len(values) - lags if present.all() else lagged_sums(present.astype(float))
    return np.where(pairs > 0, lagged_sums(centred) / (pairs + lags), np.nan)


def correlations(values: Floats, last: int, demean: bool = True) -> Floats:
    found = covariances(values, last, demean)
    return np.clip(found / found[0], -1, 1) if found[0] else undefined(found * np.nan)


def partial_correlations(plain: Floats) -> Floats:
    """From lag 1, by the recursion of Durbin (1960) on the correlations from lag 0."""
    slopes, found = np.zeros(0), np.zeros(len(plain) - 1)
    for lag in range(1, len(plain)):
        found[lag - 1] = newest = (plain[lag] - slopes @ plain[lag - 1 : 0 : -1]) / (1 - slopes @ plain[1:lag])
        slopes = np.append(slopes - newest * slopes[::-1], newest)
    return found
