"""Summaries, tables and correlations of data, and its factors."""

from rmodels.describing.correlation import cor, cov, sd, var
from rmodels.describing.counts import Counts, CrossTable, prop_table, table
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
from rmodels.describing.independence import TableSummary
from rmodels.describing.location import mean, median, quantile
from rmodels.describing.matrices import cbind, diag
from rmodels.describing.recoding import cut, scale
from rmodels.describing.structure import str_
from rmodels.describing.summaries import FrameSummary, VectorSummary
from rmodels.describing.viewing import complete_cases, head, na_exclude, na_fail, na_omit, na_pass, signif, tail

__all__ = [
    "Counts", "CrossTable", "FrameSummary", "TableSummary", "VectorSummary",
    "addNA", "as_factor", "cbind", "complete_cases", "contr_SAS", "contr_helmert", "contr_poly", "contr_sum",
    "contr_treatment", "contrasts", "cor", "cov", "cut", "diag", "droplevels", "factor", "head", "interaction",
    "levels", "mean", "median", "na_exclude", "na_fail", "na_omit", "na_pass", "nlevels", "ordered", "prop_table",
    "quantile", "relevel", "scale", "sd", "signif", "str_", "table", "tail", "var",
]  # fmt: skip
