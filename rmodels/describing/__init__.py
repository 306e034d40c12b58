"""Summaries, tables and correlations of data, and its factors."""

from rmodels.describing import independence  # noqa: F401 (they register the verbs)
from rmodels.describing.correlation import cor, cov, sd, var
from rmodels.describing.counts import prop_table, table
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
from rmodels.describing.location import mean, median, quantile
from rmodels.describing.matrices import cbind, diag
from rmodels.describing.recoding import cut, scale
from rmodels.describing.structure import str_
from rmodels.describing.viewing import complete_cases, head, na_exclude, na_fail, na_omit, na_pass, signif, tail

__all__ = [
    "addNA", "as_factor", "cbind", "complete_cases", "contr_SAS", "contr_helmert", "contr_poly", "contr_sum",
    "contr_treatment", "contrasts", "cor", "cov", "cut", "diag", "droplevels", "factor", "head", "interaction",
    "levels", "mean", "median", "na_exclude", "na_fail", "na_omit", "na_pass", "nlevels", "ordered", "prop_table",
    "quantile", "relevel", "scale", "sd", "signif", "str_", "table", "tail", "var",
]  # fmt: skip
