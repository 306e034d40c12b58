"""Random draws from distributions, on R's stream."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import logit

from rmodels.distributions.hypergeometric import draw_from_urns
from rmodels.distributions.parameters import (
    Reals,
    as_count,
    as_numbers,
    explained,
    failure_odds,
    gamma_scale,
    prob_or_mu,
    recycled,
)
from rmodels.distributions.stream import SHARED, fitting
from rmodels.errors import ArgumentError, warn
from rmodels.numerics import Floats
from rmodels.printing.containers import Array
from rmodels.printing.numbers import undefined


def _prepared(n: Any, /, **parameters: object) -> tuple[int, list[Floats]]:
    """The number of draws, which is the length of `n` if that is a vector, and the parameters recycled to it."""
    counts = np.asarray(n).ravel()
    count = as_count(counts.item(), "n") if len(counts) == 1 else len(counts)
    given = [as_numbers(value, name) for name, value in parameters.items()]
    return count, [recycled(each if each.size else np.array([np.nan]), count) for each in given]


def _finished(values: Floats) -> Array:
    if np.count_nonzero(np.isnan(values)):
        warn("NAs produced")
        values = undefined(values)
    return values.view(Array)


def _by_rejection(name: str, n: Reals, **parameters: object) -> Floats:
    from rmodels.distributions.variates import NAMES, draw_many

    count, given = _prepared(n, **parameters)
    # The copies are of one type, so the loop is compiled once.
    first, second = given[0].copy(), given[-1].copy()
    return SHARED.fill(fitting(draw_many, 10 * count), np.empty(count), NAMES.index(name), first, second)


def _whole(values: Floats) -> Array:
    """Integers, unless some are missing or too large."""
    if (values < 2**53).all():
        return values.astype(np.int64).view(Array)
    _finished(values)
    return values.view(Array)


def _shifted(draw: Callable[[int], Floats], count: int, location: Floats, scale: Floats) -> Array:
    """`location + scale * draw`. As in R, a fixed or impossible value takes nothing from the stream."""
    varies = np.isfinite(scale) & (scale > 0) & np.isfinite(location)
    if np.count_nonzero(varies) == len(varies):
        values = draw(count)
    else:
        possible = np.isfinite(scale) & (scale >= 0) & ~np.isnan(location)
        varies = np.broadcast_to(varies, count)
        values = np.zeros(count) + np.where(possible, 0, np.nan)
        values[varies] = draw(int(varies.sum()))
    values *= scale
    values += location
    return _finished(values)


@explained
def runif(n: Reals, min: Reals = 0, max: Reals = 1) -> Array:
    """Uniform draws (R's `runif`).

    >>> set_seed(1)
    >>> runif(2, 0, 10)
    [1] 2.655087 3.721239
    """
    count, (low, high) = _prepared(n, min=min, max=max)
    return _shifted(SHARED.uniform, count, low, high - low)


@explained
def rnorm(n: Reals, mean: Reals = 0, sd: Reals = 1) -> Array:
    """Normal draws (R's `rnorm`).

    >>> set_seed(1)
    >>> rnorm(3)
    [1] -0.6264538  0.1836433 -0.8356286
    """
    count, (center, spread) = _prepared(n, mean=mean, sd=sd)
    return _shifted(SHARED.normal, count, center, spread)


@explained
def rexp(n: Reals, rate: Reals = 1) -> Array:
    """Exponential draws (R's `rexp`).

    >>> set_seed(1)
    >>> rexp(2, rate=2)
    [1] 0.3775909 0.5908214
    """
    return _finished(_by_rejection("exponential", n, scale=1 / as_numbers(rate, "rate")))


@explained
def rbinom(n: Reals, size: Reals, prob: Reals) -> Array:
    """Binomial draws (R's `rbinom`).

    >>> set_seed(1)
    >>> rbinom(5, 10, 0.3)
    [1] 2 2 3 5 2
    """
    return _whole(_by_rejection("binomial", n, size=size, prob=prob))


@explained
def rpois(n: Reals, lambda_: Reals) -> Array:
    """Poisson draws (R's `rpois`).

    >>> set_seed(1)
    >>> rpois(5, 3)
    [1] 2 2 3 5 2
    """
    return _whole(_by_rejection("poisson", n, lambda_=lambda_))


@explained
def rgamma(n: Reals, shape: Reals, rate: Reals | None = None, scale: Reals | None = None) -> Array:
    """Gamma draws (R's `rgamma`).

    >>> set_seed(1)
    >>> rgamma(2, shape=3)
    [1] 1.607601 5.044689
    """
    return _finished(_by_rejection("gamma", n, shape=shape, scale=gamma_scale(rate, scale)))


@explained
def rchisq(n: Reals, df: Reals, ncp: Reals = 0) -> Array:
    """Chi-squared draws (R's `rchisq`).

    >>> set_seed(1)
    >>> rchisq(2, df=4)
    [1] 1.661730 7.141513
    """
    return _finished(_by_rejection("chi-squared", n, df=df, ncp=ncp))


@explained
def rt(n: Reals, df: Reals, ncp: Reals | None = None) -> Array:
    """Student's t draws (R's `rt`).

    >>> set_seed(1)
    >>> rt(2, df=5)
    [1] -0.6576941 -0.5973472
    """
    if ncp is None:
        return _finished(_by_rejection("t", n, df=df))
    count, (freedom,) = _prepared(n, df=df)
    return (rnorm(count, ncp) / np.sqrt(rchisq(count, freedom) / freedom)).view(Array)


@explained
def rf(n: Reals, df1: Reals, df2: Reals, ncp: Reals | None = None) -> Array:
    """F draws (R's `rf`).

    >>> set_seed(1)
    >>> rf(2, 3, 26)
    [1] 0.231681 1.656253
    """
    if ncp is None:
        return _finished(_by_rejection("F", n, df1=df1, df2=df2))
    count, (first, second) = _prepared(n, df1=df1, df2=df2)
    return ((rchisq(count, first, ncp) / first) / (rchisq(count, second) / second)).view(Array)


@explained
def rbeta(n: Reals, shape1: Reals, shape2: Reals, ncp: Reals | None = None) -> Array:
    """Beta draws (R's `rbeta`).

    >>> set_seed(1)
    >>> rbeta(2, 2, 5)
    [1] 0.1754713 0.3242588
    """
    if ncp is None:
        return _finished(_by_rejection("beta", n, shape1=shape1, shape2=shape2))
    count, (first, second) = _prepared(n, shape1=shape1, shape2=shape2)
    part = rchisq(count, 2 * first, ncp)
    return (part / (part + rchisq(count, 2 * second))).view(Array)


@explained
def rlogis(n: Reals, location: Reals = 0, scale: Reals = 1) -> Array:
    """Logistic draws (R's `rlogis`).

    >>> set_seed(1)
    >>> rlogis(2)
    [1] -1.017531 -0.523116
    """
    count, (center, spread) = _prepared(n, location=location, scale=scale)
    return _shifted(lambda size: logit(SHARED.uniform(size)), count, center, spread)


@explained
def rcauchy(n: Reals, location: Reals = 0, scale: Reals = 1) -> Array:
    """Cauchy draws (R's `rcauchy`).

    >>> set_seed(1)
    >>> rcauchy(2)
    [1] 1.102520 2.353831
    """
    count, (center, spread) = _prepared(n, location=location, scale=scale)
    return _shifted(lambda size: np.tan(np.pi * SHARED.uniform(size)), count, center, spread)


@explained
def rlnorm(n: Reals, meanlog: Reals = 0, sdlog: Reals = 1) -> Array:
    """Log-normal draws (R's `rlnorm`).

    >>> set_seed(1)
    >>> rlnorm(2)
    [1] 0.5344838 1.2015872
    """
    count, (center, spread) = _prepared(n, meanlog=meanlog, sdlog=sdlog)
    return np.exp(_shifted(SHARED.normal, count, center, spread)).view(Array)


@explained
def rweibull(n: Reals, shape: Reals, scale: Reals = 1) -> Array:
    """Weibull draws (R's `rweibull`).

    >>> set_seed(1)
    >>> rweibull(2, shape=1.5)
    [1] 1.2070332 0.9923376
    """
    count, (power, spread) = _prepared(n, shape=shape, scale=scale)
    varies = np.broadcast_to((power > 0) & (spread > 0) & np.isfinite(power + spread), count)
    hazards = np.zeros(count)
    hazards[varies] = -np.log(SHARED.uniform(int(varies.sum())))
    return _finished(np.where(varies, spread * hazards ** (1 / power), np.where(spread == 0, 0, np.nan)))


@explained
def rgeom(n: Reals, prob: Reals) -> Array:
    """Draws of the number of failures before a success (R's `rgeom`).

    >>> set_seed(1)
    >>> rgeom(5, 0.2)
    [1]  2  2 12  0  5
    """
    return _whole(_by_rejection("geometric", n, prob=failure_odds(as_numbers(prob, "prob"))))


@explained
def rnbinom(n: Reals, size: Reals, prob: Reals | None = None, mu: Reals | None = None) -> Array:
    """Negative binomial draws (R's `rnbinom`).

    >>> set_seed(1)
    >>> rnbinom(5, size=3, mu=4)
    [1] 4 2 2 3 3
    """
    count, (shape, given) = _prepared(n, size=size, **prob_or_mu(prob, mu))
    shape = np.minimum(shape, 1e100)  # an infinite size gives the Poisson distribution
    odds = failure_odds(given) if mu is None else given / shape
    return _whole(_by_rejection("waiting", count, size=shape, odds=odds))


@explained
def rhyper(nn: Reals, m: Reals, n: Reals, k: Reals) -> Array:
    """Draws of the number of white balls among those taken from an urn (R's `rhyper`).

    >>> set_seed(1)
    >>> rhyper(5, 10, 7, 8)
    [1] 5 5 5 3 6
    """
    count, given = _prepared(nn, m=m, n=n, k=k)
    urns = np.rint(np.column_stack(np.broadcast_arrays(*given)))
    if (np.isfinite(urns) & (urns >= 2**31 - 1)).any():
        raise ArgumentError("rhyper() follows R's stream only for fewer than 2147483647 balls of each colour")
    return _whole(SHARED.fill(fitting(draw_from_urns, 10 * count), np.empty(count), urns))
