"""The d, p and q functions of the distributions in `further_laws`."""

import numpy as np

from rmodels.distributions.evaluate import MakeLaw, density, probability, quantile
from rmodels.distributions.further_laws import Cauchy, Hypergeometric, LogNormal, NegativeBinomial, Weibull
from rmodels.distributions.parameters import Reals, Values, elementwise, failure_odds, prob_or_mu
from rmodels.numerics import Floats


def _geometric(prob: Floats) -> NegativeBinomial:
    return _by_chance(np.ones(1), prob)


def _by_chance(size: Floats, prob: Floats) -> NegativeBinomial:
    return NegativeBinomial(size, failure_odds(prob))


def _by_mean(size: Floats, mu: Floats) -> NegativeBinomial:
    size = np.minimum(size, 1e18)  # an infinite size gives the Poisson distribution
    return NegativeBinomial(size, np.where(size, mu / size, 0))


def _negative_binomial(mu: Reals | None) -> MakeLaw:
    return _by_chance if mu is None else _by_mean


@elementwise
def dcauchy(x: Reals, location: Reals = 0, scale: Reals = 1, log: bool = False) -> Values:
    """The Cauchy density (R's `dcauchy`).

    >>> rprint(dcauchy(2))
    [1] 0.06366198
    """
    return density(Cauchy, x, log, location=location, scale=scale)


@elementwise
def pcauchy(q: Reals, location: Reals = 0, scale: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The Cauchy distribution function (R's `pcauchy`).

    >>> rprint(pcauchy(2))
    [1] 0.8524164
    """
    return probability(Cauchy, q, lower_tail, log_p, location=location, scale=scale)


@elementwise
def qcauchy(p: Reals, location: Reals = 0, scale: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The Cauchy quantile function (R's `qcauchy`).

    >>> rprint(qcauchy(0.95))
    [1] 6.313752
    """
    return quantile(Cauchy, p, lower_tail, log_p, location=location, scale=scale)


@elementwise
def dlnorm(x: Reals, meanlog: Reals = 0, sdlog: Reals = 1, log: bool = False) -> Values:
    """The log-normal density (R's `dlnorm`).

    >>> rprint(dlnorm(2))
    [1] 0.156874
    """
    return density(LogNormal, x, log, meanlog=meanlog, sdlog=sdlog)


@elementwise
def plnorm(q: Reals, meanlog: Reals = 0, sdlog: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The log-normal distribution function (R's `plnorm`).

    >>> rprint(plnorm(2))
    [1] 0.7558914
    """
    return probability(LogNormal, q, lower_tail, log_p, meanlog=meanlog, sdlog=sdlog)


@elementwise
def qlnorm(p: Reals, meanlog: Reals = 0, sdlog: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The log-normal quantile function (R's `qlnorm`).

    >>> rprint(qlnorm(0.95))
    [1] 5.180252
    """
    return quantile(LogNormal, p, lower_tail, log_p, meanlog=meanlog, sdlog=sdlog)


@elementwise
def dweibull(x: Reals, shape: Reals, scale: Reals = 1, log: bool = False) -> Values:
    """The Weibull density (R's `dweibull`).

    >>> rprint(dweibull(2, shape=1.5))
    [1] 0.1253822
    """
    return density(Weibull, x, log, shape=shape, scale=scale)


@elementwise
def pweibull(q: Reals, shape: Reals, scale: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The Weibull distribution function (R's `pweibull`).

    >>> rprint(pweibull(2, shape=1.5))
    [1] 0.9408943
    """
    return probability(Weibull, q, lower_tail, log_p, shape=shape, scale=scale)


@elementwise
def qweibull(p: Reals, shape: Reals, scale: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The Weibull quantile function (R's `qweibull`).

    >>> rprint(qweibull(0.95, shape=1.5))
    [1] 2.078111
    """
    return quantile(Weibull, p, lower_tail, log_p, shape=shape, scale=scale)


@elementwise
def dgeom(x: Reals, prob: Reals, log: bool = False) -> Values:
    """The geometric probability of `x` (R's `dgeom`).

    >>> rprint(dgeom(2, prob=0.2))
    [1] 0.128
    """
    return density(_geometric, x, log, prob=prob)


@elementwise
def pgeom(q: Reals, prob: Reals, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The geometric distribution function (R's `pgeom`).

    >>> rprint(pgeom(2, prob=0.2))
    [1] 0.488
    """
    return probability(_geometric, q, lower_tail, log_p, prob=prob)


@elementwise
def qgeom(p: Reals, prob: Reals, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The geometric quantile function (R's `qgeom`).

    >>> rprint(qgeom(0.95, prob=0.2))
    [1] 13
    """
    return quantile(_geometric, p, lower_tail, log_p, prob=prob)


@elementwise
def dnbinom(x: Reals, size: Reals, prob: Reals | None = None, mu: Reals | None = None, log: bool = False) -> Values:
    """The negative binomial probability of `x` (R's `dnbinom`).

    >>> rprint(dnbinom(2, size=3, mu=4))
    [1] 0.1542215
    """
    return density(_negative_binomial(mu), x, log, size=size, **prob_or_mu(prob, mu))


@elementwise
def pnbinom(
    q: Reals,
    size: Reals,
    prob: Reals | None = None,
    mu: Reals | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The negative binomial distribution function (R's `pnbinom`).

    >>> rprint(pnbinom(2, size=3, mu=4))
    [1] 0.3678824
    """
    return probability(_negative_binomial(mu), q, lower_tail, log_p, size=size, **prob_or_mu(prob, mu))


@elementwise
def qnbinom(
    p: Reals,
    size: Reals,
    prob: Reals | None = None,
    mu: Reals | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The negative binomial quantile function (R's `qnbinom`).

    >>> rprint(qnbinom(0.95, size=3, mu=4))
    [1] 10
    """
    return quantile(_negative_binomial(mu), p, lower_tail, log_p, size=size, **prob_or_mu(prob, mu))


@elementwise
def dhyper(x: Reals, m: Reals, n: Reals, k: Reals, log: bool = False) -> Values:
    """The hypergeometric probability of `x` (R's `dhyper`).

    >>> rprint(dhyper(4, 10, 7, 8))
    [1] 0.3023447
    """
    return density(Hypergeometric, x, log, m=m, n=n, k=k)


@elementwise
def phyper(q: Reals, m: Reals, n: Reals, k: Reals, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The hypergeometric distribution function (R's `phyper`).

    >>> rprint(phyper(4, 10, 7, 8))
    [1] 0.4193747
    """
    return probability(Hypergeometric, q, lower_tail, log_p, m=m, n=n, k=k)


@elementwise
def qhyper(p: Reals, m: Reals, n: Reals, k: Reals, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The hypergeometric quantile function (R's `qhyper`).

    >>> rprint(qhyper(0.95, 10, 7, 8))
    [1] 6
    """
    return quantile(Hypergeometric, p, lower_tail, log_p, m=m, n=n, k=k)
