"""`tidy` and `glance` for the models of categories."""

import numpy as np
from scipy import special

from rmodels.core.arguments import check_level
from rmodels.models.categorical import MultinomialModel, OrdinalModel
from rmodels.tidying.estimates import coefficient_rows
from rmodels.tidying.overall import likelihood_columns
from rmodels.tidying.verbs import TidyFrame, glance_methods, one_row, tidy_methods


@tidy_methods.register(OrdinalModel)
def _ordinal(
    fit: OrdinalModel, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> TidyFrame:
    tests, slopes = fit.summary().coefficients, len(fit.columns)
    limits = np.full((len(tests), 2), np.nan)
    if conf_int:
        limits[:slopes] = fit.confint(level=check_level(conf_level, "conf_level"))
    rows = coefficient_rows(tests.index, tests.to_numpy(), limits if conf_int else None, exponentiate)
    rows["coef.type"] = ["coefficient"] * slopes + ["scale"] * (len(tests) - slopes)
    return rows


@tidy_methods.register(MultinomialModel)
def _multinomial(
    fit: MultinomialModel, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> TidyFrame:
    found, names = fit.estimates, fit.design.names
    ratios = found.values / found.errors()
    tests = np.column_stack((found.values, found.errors(), ratios, 2 * special.ndtr(-np.abs(ratios))))
    limits = found.intervals(None, check_level(conf_level, "conf_level")) if conf_int else None
    rows = coefficient_rows(names * (len(fit.lev) - 1), tests, limits, exponentiate)
    rows.insert(0, "y.level", np.repeat(fit.lev[1:], len(names)))
    return rows


@glance_methods.register(OrdinalModel)
def _ordinal_overall(fit: OrdinalModel) -> TidyFrame:
    return one_row({"edf": fit.edf} | likelihood_columns(fit))


@glance_methods.register(MultinomialModel)
def _multinomial_overall(fit: MultinomialModel) -> TidyFrame:
    return one_row({"edf": float(fit.edf), "deviance": fit.deviance, "AIC": fit.AIC, "nobs": fit.nobs})
