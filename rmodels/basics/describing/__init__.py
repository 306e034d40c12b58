"""Summaries, tables and correlations of data."""

from rmodels.basics.describing.correlation import cor, cov, sd, var

__all__ = ["cor", "cov", "sd", "var"]
