"""R's density, distribution and quantile functions. Single numbers give a float, and vectors recycle."""

import numpy as np

from rmodels.distributions import laws
from rmodels.distributions.evaluate import density, probability, quantile
from rmodels.distributions.noncentral import Noncentral, NoncentralBeta
from rmodels.distributions.parameters import Reals, Values, elementwise, gamma_scale
from rmodels.numerics import Floats


def _student(df: Floats, ncp: Floats) -> laws.Law:
    return Noncentral("nct", df, ncp) if np.count_nonzero(ncp) else laws.Student(df)


def _fisher(df1: Floats, df2: Floats, ncp: Floats) -> laws.Law:
    return Noncentral("ncf", df1, df2, ncp) if np.count_nonzero(ncp) else laws.Fisher(df1, df2)


def _chi_squared(df: Floats, ncp: Floats) -> laws.Law:
    return Noncentral("ncx2", df, ncp) if np.count_nonzero(ncp) else laws.Gamma(df / 2, 2)


def _beta(shape1: Floats, shape2: Floats, ncp: Floats) -> laws.Law:
    return NoncentralBeta(shape1, shape2, ncp) if np.count_nonzero(ncp) else laws.BetaOrLimit(shape1, shape2)


@elementwise
def dnorm(x: Reals, mean: Reals = 0, sd: Reals = 1, log: bool = False) -> Values:
    """The normal density (R's `dnorm`).

    >>> rprint(dnorm(1.5))
    [1] 0.1295176
    """
    return density(laws.Normal, x, log, mean=mean, sd=sd)


@elementwise
def pnorm(q: Reals, mean: Reals = 0, sd: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The normal distribution function (R's `pnorm`).

    >>> rprint(pnorm(1.5))
    [1] 0.9331928
    """
    return probability(laws.Normal, q, lower_tail, log_p, mean=mean, sd=sd)


@elementwise
def qnorm(p: Reals, mean: Reals = 0, sd: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The normal quantile function (R's `qnorm`).

    >>> rprint(qnorm(0.95))
    [1] 1.644854
    """
    return quantile(laws.Normal, p, lower_tail, log_p, mean=mean, sd=sd)


@elementwise
def dt(x: Reals, df: Reals, ncp: Reals = 0, log: bool = False) -> Values:
    """The t density (R's `dt`).

    >>> rprint(dt(2, df=10))
    [1] 0.06114577
    """
    return density(_student, x, log, df=df, ncp=ncp)


@elementwise
def pt(q: Reals, df: Reals, ncp: Reals = 0, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The t distribution function (R's `pt`).

    >>> rprint(pt(2, df=10))
    [1] 0.963306
    """
    return probability(_student, q, lower_tail, log_p, df=df, ncp=ncp)


@elementwise
def qt(p: Reals, df: Reals, ncp: Reals = 0, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The t quantile function (R's `qt`).

    >>> rprint(qt(0.95, df=10))
    [1] 1.812461
    """
    return quantile(_student, p, lower_tail, log_p, df=df, ncp=ncp)


@elementwise
def df(x: Reals, df1: Reals, df2: Reals, ncp: Reals = 0, log: bool = False) -> Values:
    """The F density (R's `df`).

    >>> rprint(df(4.2, 3, 26))
    [1] 0.01419155
    """
    return density(_fisher, x, log, df1=df1, df2=df2, ncp=ncp)


@elementwise
def pf(q: Reals, df1: Reals, df2: Reals, ncp: Reals = 0, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The F distribution function (R's `pf`).

    >>> rprint(pf(4.2, 3, 26))
    [1] 0.9849793
    """
    return probability(_fisher, q, lower_tail, log_p, df1=df1, df2=df2, ncp=ncp)


@elementwise
def qf(p: Reals, df1: Reals, df2: Reals, ncp: Reals = 0, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The F quantile function (R's `qf`).

    >>> rprint(qf(0.95, 3, 26))
    [1] 2.975154
    """
    return quantile(_fisher, p, lower_tail, log_p, df1=df1, df2=df2, ncp=ncp)


@elementwise
def dchisq(x: Reals, df: Reals, ncp: Reals = 0, log: bool = False) -> Values:
    """The chi-squared density (R's `dchisq`).

    >>> rprint(dchisq(7.9, df=2))
    [1] 0.009627351
    """
    return density(_chi_squared, x, log, df=df, ncp=ncp)


@elementwise
def pchisq(q: Reals, df: Reals, ncp: Reals = 0, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The chi-squared distribution function (R's `pchisq`).

    >>> rprint(pchisq(7.9, df=2))
    [1] 0.9807453
    """
    return probability(_chi_squared, q, lower_tail, log_p, df=df, ncp=ncp)


@elementwise
def qchisq(p: Reals, df: Reals, ncp: Reals = 0, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The chi-squared quantile function (R's `qchisq`).

    >>> rprint(qchisq(0.95, df=2))
    [1] 5.991465
    """
    return quantile(_chi_squared, p, lower_tail, log_p, df=df, ncp=ncp)


@elementwise
def dbinom(x: Reals, size: Reals, prob: Reals, log: bool = False) -> Values:
    """The binomial probability of `x` (R's `dbinom`).

    >>> rprint(dbinom(3, 10, 0.5))
    [1] 0.1171875
    """
    return density(laws.Binomial, x, log, size=size, prob=prob)


@elementwise
def pbinom(q: Reals, size: Reals, prob: Reals, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The binomial distribution function (R's `pbinom`).

    >>> rprint(pbinom(3, 10, 0.5))
    [1] 0.171875
    """
    return probability(laws.Binomial, q, lower_tail, log_p, size=size, prob=prob)


@elementwise
def qbinom(p: Reals, size: Reals, prob: Reals, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The binomial quantile function (R's `qbinom`).

    >>> rprint(qbinom(0.95, 10, 0.5))
    [1] 8
    """
    return quantile(laws.Binomial, p, lower_tail, log_p, size=size, prob=prob)


@elementwise
def dpois(x: Reals, lambda_: Reals, log: bool = False) -> Values:
    """The Poisson probability of `x` (R's `dpois`).

    >>> rprint(dpois(2, 3.5))
    [1] 0.184959
    """
    return density(laws.Poisson, x, log, lambda_=lambda_)


@elementwise
def ppois(q: Reals, lambda_: Reals, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The Poisson distribution function (R's `ppois`).

    >>> rprint(ppois(2, 3.5))
    [1] 0.3208472
    """
    return probability(laws.Poisson, q, lower_tail, log_p, lambda_=lambda_)


@elementwise
def qpois(p: Reals, lambda_: Reals, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The Poisson quantile function (R's `qpois`).

    >>> rprint(qpois(0.95, 3.5))
    [1] 7
    """
    return quantile(laws.Poisson, p, lower_tail, log_p, lambda_=lambda_)


@elementwise
def dexp(x: Reals, rate: Reals = 1, log: bool = False) -> Values:
    """The exponential density (R's `dexp`).

    >>> rprint(dexp(1, rate=2))
    [1] 0.2706706
    """
    return density(laws.Exponential, x, log, rate=rate)


@elementwise
def pexp(q: Reals, rate: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The exponential distribution function (R's `pexp`).

    >>> rprint(pexp(1, rate=2))
    [1] 0.8646647
    """
    return probability(laws.Exponential, q, lower_tail, log_p, rate=rate)


@elementwise
def qexp(p: Reals, rate: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The exponential quantile function (R's `qexp`).

    >>> rprint(qexp(0.95, rate=2))
    [1] 1.497866
    """
    return quantile(laws.Exponential, p, lower_tail, log_p, rate=rate)


@elementwise
def dunif(x: Reals, min: Reals = 0, max: Reals = 1, log: bool = False) -> Values:
    """The uniform density (R's `dunif`).

    >>> rprint(dunif(1, 0, 4))
    [1] 0.25
    """
    return density(laws.Uniform, x, log, min=min, max=max)


@elementwise
def punif(q: Reals, min: Reals = 0, max: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The uniform distribution function (R's `punif`).

    >>> rprint(punif(1, 0, 4))
    [1] 0.25
    """
    return probability(laws.Uniform, q, lower_tail, log_p, min=min, max=max)


@elementwise
def qunif(p: Reals, min: Reals = 0, max: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The uniform quantile function (R's `qunif`).

    >>> rprint(qunif(0.95, 0, 4))
    [1] 3.8
    """
    return quantile(laws.Uniform, p, lower_tail, log_p, min=min, max=max)


@elementwise
def dgamma(x: Reals, shape: Reals, rate: Reals | None = None, scale: Reals | None = None, log: bool = False) -> Values:
    """The gamma density (R's `dgamma`).

    >>> rprint(dgamma(2, shape=3))
    [1] 0.2706706
    """
    return density(laws.Gamma, x, log, shape=shape, scale=gamma_scale(rate, scale))


@elementwise
def pgamma(
    q: Reals,
    shape: Reals,
    rate: Reals | None = None,
    scale: Reals | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The gamma distribution function (R's `pgamma`).

    >>> rprint(pgamma(2, shape=3))
    [1] 0.3233236
    """
    return probability(laws.Gamma, q, lower_tail, log_p, shape=shape, scale=gamma_scale(rate, scale))


@elementwise
def qgamma(
    p: Reals,
    shape: Reals,
    rate: Reals | None = None,
    scale: Reals | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The gamma quantile function (R's `qgamma`).

    >>> rprint(qgamma(0.95, shape=3))
    [1] 6.295794
    """
    return quantile(laws.Gamma, p, lower_tail, log_p, shape=shape, scale=gamma_scale(rate, scale))


@elementwise
def dbeta(x: Reals, shape1: Reals, shape2: Reals, ncp: Reals = 0, log: bool = False) -> Values:
    """The beta density (R's `dbeta`).

    >>> rprint(dbeta(0.3, 2, 5))
    [1] 2.1609
    """
    return density(_beta, x, log, shape1=shape1, shape2=shape2, ncp=ncp)


@elementwise
def pbeta(
    q: Reals,
    shape1: Reals,
    shape2: Reals,
    ncp: Reals = 0,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The beta distribution function (R's `pbeta`).

    >>> rprint(pbeta(0.3, 2, 5))
    [1] 0.579825
    """
    return probability(_beta, q, lower_tail, log_p, shape1=shape1, shape2=shape2, ncp=ncp)


@elementwise
def qbeta(
    p: Reals,
    shape1: Reals,
    shape2: Reals,
    ncp: Reals = 0,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The beta quantile function (R's `qbeta`).

    >>> rprint(qbeta(0.95, 2, 5))
    [1] 0.5818034
    """
    return quantile(_beta, p, lower_tail, log_p, shape1=shape1, shape2=shape2, ncp=ncp)


@elementwise
def dlogis(x: Reals, location: Reals = 0, scale: Reals = 1, log: bool = False) -> Values:
    """The logistic density (R's `dlogis`).

    >>> rprint(dlogis(1))
    [1] 0.1966119
    """
    return density(laws.Logistic, x, log, location=location, scale=scale)


@elementwise
def plogis(q: Reals, location: Reals = 0, scale: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The logistic distribution function (R's `plogis`).

    >>> rprint(plogis(1))
    [1] 0.7310586
    """
    return probability(laws.Logistic, q, lower_tail, log_p, location=location, scale=scale)


@elementwise
def qlogis(p: Reals, location: Reals = 0, scale: Reals = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The logistic quantile function (R's `qlogis`).

    >>> rprint(qlogis(0.95))
    [1] 2.944439
    """
    return quantile(laws.Logistic, p, lower_tail, log_p, location=location, scale=scale)
