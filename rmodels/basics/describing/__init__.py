"""Summaries, tables and correlations of data."""

from rmodels.basics.describing import independence, summaries  # noqa: F401 (they register the verb)
from rmodels.basics.describing.correlation import cor, cov, sd, var
from rmodels.basics.describing.counts import prop_table, table
from rmodels.basics.describing.location import mean, median, quantile
from rmodels.basics.describing.recoding import cut, scale
from rmodels.basics.describing.structure import str_

__all__ = [
    "cor", "cov", "cut", "mean", "median", "prop_table", "quantile", "scale", "sd", "str_", "table", "var",
]  # fmt: skip
