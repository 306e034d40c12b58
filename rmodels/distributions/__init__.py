"""Distributions, and R's stream of random numbers."""

# ruff: noqa: F403, F405
from rmodels.distributions.distributions import *
from rmodels.distributions.draws import rbeta, rbinom, rchisq, rexp, rf, rgamma, rlogis, rnorm, rpois, rt, runif
from rmodels.distributions.sampling import RowNumbers, sample, set_seed

__all__ = [
    "RowNumbers",
    "dbeta", "dbinom", "dchisq", "dexp", "df", "dgamma", "dlogis", "dnorm", "dpois", "dt", "dunif", "pbeta",
    "pbinom", "pchisq", "pexp", "pf", "pgamma", "plogis", "pnorm", "ppois", "pt", "punif", "qbeta", "qbinom",
    "qchisq", "qexp", "qf", "qgamma", "qlogis", "qnorm", "qpois", "qt", "qunif", "rbeta", "rbinom", "rchisq",
    "rexp", "rf", "rgamma", "rlogis", "rnorm", "rpois", "rt", "runif", "sample", "set_seed",
]  # fmt: skip
