"""Distributions, and R's stream of random numbers."""

from rmodels.basics.probability.draws import rnorm, runif
from rmodels.basics.probability.sampling import sample, set_seed

__all__ = ["rnorm", "runif", "sample", "set_seed"]
