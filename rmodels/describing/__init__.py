"""Summaries, tables and correlations of data, and its factors."""

from rmodels.describing.autocorrelation import Autocorrelations
from rmodels.describing.bandwidths import bw_nrd, bw_nrd0, bw_SJ
from rmodels.describing.correlation import cor, cov, sd, var
from rmodels.describing.counts import Counts, CrossTable, table
from rmodels.describing.densities import Density, EmpiricalDistribution, EmpiricalSummary, density, ecdf
from rmodels.describing.factors import (
    addNA,
    as_factor,
    contr_helmert,
    contr_poly,
    contr_SAS,
    contr_sum,
    contr_treatment,
    contrasts,
    droplevels,
    factor,
    interaction,
    levels,
    nlevels,
    ordered,
    relevel,
)
from rmodels.describing.flat import FlatTable, ftable
from rmodels.describing.independence import TableSummary
from rmodels.describing.location import mean, median, quantile
from rmodels.describing.margins import addmargins, margin_table, marginSums, prop_table, proportions
from rmodels.describing.matrices import cbind, diag, drop
from rmodels.describing.recoding import cut, scale
from rmodels.describing.spread import IQR, cov2cor, fivenum, ppoints, weighted_mean
from rmodels.describing.structure import str_
from rmodels.describing.summaries import FrameSummary, VectorSummary
from rmodels.describing.tabulating import xtabs
from rmodels.describing.viewing import complete_cases, head, na_exclude, na_fail, na_omit, na_pass, signif, tail

__all__ = [
    "IQR", "Autocorrelations", "Counts", "CrossTable", "Density", "EmpiricalDistribution", "EmpiricalSummary",
    "FlatTable", "FrameSummary", "TableSummary", "VectorSummary", "addNA", "addmargins", "as_factor", "bw_SJ", "bw_nrd",
    "bw_nrd0", "cbind", "complete_cases", "contr_SAS", "contr_helmert", "contr_poly", "contr_sum", "contr_treatment",
    "contrasts", "cor", "cov", "cov2cor", "cut", "density", "diag", "drop", "droplevels", "ecdf", "factor", "fivenum",
    "ftable", "head", "interaction", "levels", "marginSums", "margin_table", "mean", "median", "na_exclude", "na_fail",
    "na_omit", "na_pass", "nlevels", "ordered", "ppoints", "prop_table", "proportions", "quantile", "relevel", "scale",
    "sd", "signif", "str_", "table", "tail", "var", "weighted_mean", "xtabs",
]  # fmt: skip
