"""R's density, distribution and quantile functions. Single numbers give a float, and vectors recycle."""

from typing import Any

import numpy as np

from rmodels.core.boundary import public
from rmodels.distributions.evaluate import density, probability, quantile
from rmodels.distributions.laws import (
    BetaOrLimit,
    Binomial,
    Exponential,
    Fisher,
    Gamma,
    Law,
    Logistic,
    Normal,
    Poisson,
    Student,
    Uniform,
)
from rmodels.distributions.noncentral import Noncentral, NoncentralBeta
from rmodels.distributions.parameters import gamma_scale
from rmodels.numerics import Floats


def _student(df: Floats, ncp: Floats) -> Law:
    return Noncentral("nct", df, ncp) if np.count_nonzero(ncp) else Student(df)


def _fisher(df1: Floats, df2: Floats, ncp: Floats) -> Law:
    return Noncentral("ncf", df1, df2, ncp) if np.count_nonzero(ncp) else Fisher(df1, df2)


def _chi_squared(df: Floats, ncp: Floats) -> Law:
    return Noncentral("ncx2", df, ncp) if np.count_nonzero(ncp) else Gamma(df / 2, 2)


def _beta(shape1: Floats, shape2: Floats, ncp: Floats) -> Law:
    return NoncentralBeta(shape1, shape2, ncp) if np.count_nonzero(ncp) else BetaOrLimit(shape1, shape2)


@public
def dnorm(x: Any, mean: Any = 0, sd: Any = 1, log: bool = False) -> Any:
    """The normal density (R's `dnorm`).

    >>> rprint(dnorm(1.5))
    [1] 0.1295176
    """
    return density(Normal, x, log, mean=mean, sd=sd)


@public
def pnorm(q: Any, mean: Any = 0, sd: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The normal distribution function (R's `pnorm`).

    >>> rprint(pnorm(1.5))
    [1] 0.9331928
    """
    return probability(Normal, q, lower_tail, log_p, mean=mean, sd=sd)


@public
def qnorm(p: Any, mean: Any = 0, sd: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The normal quantile function (R's `qnorm`).

    >>> rprint(qnorm(0.95))
    [1] 1.644854
    """
    return quantile(Normal, p, lower_tail, log_p, mean=mean, sd=sd)


@public
def dt(x: Any, df: Any, ncp: Any = 0, log: bool = False) -> Any:
    """The t density (R's `dt`).

    >>> rprint(dt(2, df=10))
    [1] 0.06114577
    """
    return density(_student, x, log, df=df, ncp=ncp)


@public
def pt(q: Any, df: Any, ncp: Any = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The t distribution function (R's `pt`).

    >>> rprint(pt(2, df=10))
    [1] 0.963306
    """
    return probability(_student, q, lower_tail, log_p, df=df, ncp=ncp)


@public
def qt(p: Any, df: Any, ncp: Any = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The t quantile function (R's `qt`).

    >>> rprint(qt(0.95, df=10))
    [1] 1.812461
    """
    return quantile(_student, p, lower_tail, log_p, df=df, ncp=ncp)


@public
def df(x: Any, df1: Any, df2: Any, ncp: Any = 0, log: bool = False) -> Any:
    """The F density (R's `df`).

    >>> rprint(df(4.2, 3, 26))
    [1] 0.01419155
    """
    return density(_fisher, x, log, df1=df1, df2=df2, ncp=ncp)


@public
def pf(q: Any, df1: Any, df2: Any, ncp: Any = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The F distribution function (R's `pf`).

    >>> rprint(pf(4.2, 3, 26))
    [1] 0.9849793
    """
    return probability(_fisher, q, lower_tail, log_p, df1=df1, df2=df2, ncp=ncp)


@public
def qf(p: Any, df1: Any, df2: Any, ncp: Any = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The F quantile function (R's `qf`).

    >>> rprint(qf(0.95, 3, 26))
    [1] 2.975154
    """
    return quantile(_fisher, p, lower_tail, log_p, df1=df1, df2=df2, ncp=ncp)


@public
def dchisq(x: Any, df: Any, ncp: Any = 0, log: bool = False) -> Any:
    """The chi-squared density (R's `dchisq`).

    >>> rprint(dchisq(7.9, df=2))
    [1] 0.009627351
    """
    return density(_chi_squared, x, log, df=df, ncp=ncp)


@public
def pchisq(q: Any, df: Any, ncp: Any = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The chi-squared distribution function (R's `pchisq`).

    >>> rprint(pchisq(7.9, df=2))
    [1] 0.9807453
    """
    return probability(_chi_squared, q, lower_tail, log_p, df=df, ncp=ncp)


@public
def qchisq(p: Any, df: Any, ncp: Any = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The chi-squared quantile function (R's `qchisq`).

    >>> rprint(qchisq(0.95, df=2))
    [1] 5.991465
    """
    return quantile(_chi_squared, p, lower_tail, log_p, df=df, ncp=ncp)


@public
def dbinom(x: Any, size: Any, prob: Any, log: bool = False) -> Any:
    """The binomial probability of `x` (R's `dbinom`).

    >>> rprint(dbinom(3, 10, 0.5))
    [1] 0.1171875
    """
    return density(Binomial, x, log, size=size, prob=prob)


@public
def pbinom(q: Any, size: Any, prob: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The binomial distribution function (R's `pbinom`).

    >>> rprint(pbinom(3, 10, 0.5))
    [1] 0.171875
    """
    return probability(Binomial, q, lower_tail, log_p, size=size, prob=prob)


@public
def qbinom(p: Any, size: Any, prob: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The binomial quantile function (R's `qbinom`).

    >>> rprint(qbinom(0.95, 10, 0.5))
    [1] 8
    """
    return quantile(Binomial, p, lower_tail, log_p, size=size, prob=prob)


@public
def dpois(x: Any, lambda_: Any, log: bool = False) -> Any:
    """The Poisson probability of `x` (R's `dpois`).

    >>> rprint(dpois(2, 3.5))
    [1] 0.184959
    """
    return density(Poisson, x, log, lambda_=lambda_)


@public
def ppois(q: Any, lambda_: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The Poisson distribution function (R's `ppois`).

    >>> rprint(ppois(2, 3.5))
    [1] 0.3208472
    """
    return probability(Poisson, q, lower_tail, log_p, lambda_=lambda_)


@public
def qpois(p: Any, lambda_: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The Poisson quantile function (R's `qpois`).

    >>> rprint(qpois(0.95, 3.5))
    [1] 7
    """
    return quantile(Poisson, p, lower_tail, log_p, lambda_=lambda_)


@public
def dexp(x: Any, rate: Any = 1, log: bool = False) -> Any:
    """The exponential density (R's `dexp`).

    >>> rprint(dexp(1, rate=2))
    [1] 0.2706706
    """
    return density(Exponential, x, log, rate=rate)


@public
def pexp(q: Any, rate: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The exponential distribution function (R's `pexp`).

    >>> rprint(pexp(1, rate=2))
    [1] 0.8646647
    """
    return probability(Exponential, q, lower_tail, log_p, rate=rate)


@public
def qexp(p: Any, rate: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The exponential quantile function (R's `qexp`).

    >>> rprint(qexp(0.95, rate=2))
    [1] 1.497866
    """
    return quantile(Exponential, p, lower_tail, log_p, rate=rate)


@public
def dunif(x: Any, min: Any = 0, max: Any = 1, log: bool = False) -> Any:
    """The uniform density (R's `dunif`).

    >>> rprint(dunif(1, 0, 4))
    [1] 0.25
    """
    return density(Uniform, x, log, min=min, max=max)


@public
def punif(q: Any, min: Any = 0, max: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The uniform distribution function (R's `punif`).

    >>> rprint(punif(1, 0, 4))
    [1] 0.25
    """
    return probability(Uniform, q, lower_tail, log_p, min=min, max=max)


@public
def qunif(p: Any, min: Any = 0, max: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The uniform quantile function (R's `qunif`).

    >>> rprint(qunif(0.95, 0, 4))
    [1] 3.8
    """
    return quantile(Uniform, p, lower_tail, log_p, min=min, max=max)


@public
def dgamma(x: Any, shape: Any, rate: Any = None, scale: Any = None, log: bool = False) -> Any:
    """The gamma density (R's `dgamma`).

    >>> rprint(dgamma(2, shape=3))
    [1] 0.2706706
    """
    return density(Gamma, x, log, shape=shape, scale=gamma_scale(rate, scale))


@public
def pgamma(
    q: Any, shape: Any, rate: Any = None, scale: Any = None, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The gamma distribution function (R's `pgamma`).

    >>> rprint(pgamma(2, shape=3))
    [1] 0.3233236
    """
    return probability(Gamma, q, lower_tail, log_p, shape=shape, scale=gamma_scale(rate, scale))


@public
def qgamma(
    p: Any, shape: Any, rate: Any = None, scale: Any = None, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """The gamma quantile function (R's `qgamma`).

    >>> rprint(qgamma(0.95, shape=3))
    [1] 6.295794
    """
    return quantile(Gamma, p, lower_tail, log_p, shape=shape, scale=gamma_scale(rate, scale))


@public
def dbeta(x: Any, shape1: Any, shape2: Any, ncp: Any = 0, log: bool = False) -> Any:
    """The beta density (R's `dbeta`).

    >>> rprint(dbeta(0.3, 2, 5))
    [1] 2.1609
    """
    return density(_beta, x, log, shape1=shape1, shape2=shape2, ncp=ncp)


@public
def pbeta(q: Any, shape1: Any, shape2: Any, ncp: Any = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The beta distribution function (R's `pbeta`).

    >>> rprint(pbeta(0.3, 2, 5))
    [1] 0.579825
    """
    return probability(_beta, q, lower_tail, log_p, shape1=shape1, shape2=shape2, ncp=ncp)


@public
def qbeta(p: Any, shape1: Any, shape2: Any, ncp: Any = 0, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The beta quantile function (R's `qbeta`).

    >>> rprint(qbeta(0.95, 2, 5))
    [1] 0.5818034
    """
    return quantile(_beta, p, lower_tail, log_p, shape1=shape1, shape2=shape2, ncp=ncp)


@public
def dlogis(x: Any, location: Any = 0, scale: Any = 1, log: bool = False) -> Any:
    """The logistic density (R's `dlogis`).

    >>> rprint(dlogis(1))
    [1] 0.1966119
    """
    return density(Logistic, x, log, location=location, scale=scale)


@public
def plogis(q: Any, location: Any = 0, scale: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The logistic distribution function (R's `plogis`).

    >>> rprint(plogis(1))
    [1] 0.7310586
    """
    return probability(Logistic, q, lower_tail, log_p, location=location, scale=scale)


@public
def qlogis(p: Any, location: Any = 0, scale: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The logistic quantile function (R's `qlogis`).

    >>> rprint(qlogis(0.95))
    [1] 2.944439
    """
    return quantile(Logistic, p, lower_tail, log_p, location=location, scale=scale)
