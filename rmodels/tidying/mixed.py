"""`tidy`, `glance` and `augment` for mixed models, with broom.mixed's columns."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_level, choose
from rmodels.core.types import Data
from rmodels.inference.estimates import critical_value
from rmodels.inference.likelihood import AIC, BIC
from rmodels.models.mixed import LinearMixedModel, MixedModel
from rmodels.tidying.observations import on_fitted_rows
from rmodels.tidying.verbs import TidyFrame, augment_methods, glance_methods, one_row, table, tidy_methods

_NAMES = {"Estimate": "estimate", "Std. Error": "std.error", "t value": "statistic", "z value": "statistic", "df": "df"}


@tidy_methods.register(MixedModel)
def _tidy(
    fit: MixedModel,
    effects: str | Sequence[str] = ("ran_pars", "fixed"),
    conf_int: bool = False,
    conf_level: float = 0.95,
    exponentiate: bool = False,
) -> TidyFrame:
    """The limits are Wald's, and only for the fixed effects."""
    kinds = [choose(each, ("fixed", "ran_pars"), "effects") for each in np.atleast_1d(np.asarray(effects)).tolist()]
    found = {_NAMES.get(name, "p.value"): values for name, values in fit.summary(False).columns.items()}
    found = {name: found[name] for name in ("estimate", "std.error", "statistic", "df", "p.value") if name in found}
    if conf_int:
        margins = found["std.error"] * critical_value(found.get("df", np.inf), check_level(conf_level, "conf_level"))
        found |= {"conf.low": found["estimate"] - margins, "conf.high": found["estimate"] + margins}
    if exponentiate:
        found |= {name: np.exp(found[name]) for name in ("estimate", "conf.low", "conf.high") if name in found}
        found["std.error"] = found["std.error"] * found["estimate"]
    fixed = table({"effect": "fixed", "term": fit.estimates.kept_names} | found)
    if "ran_pars" not in kinds:
        return fixed
    parts = fit.VarCorr().as_data_frame()
    pairs = zip(parts["var1"].fillna("Observation"), parts["var2"].fillna(""))
    terms = [f"cor__{first}.{second}" if second else f"sd__{first}" for first, second in pairs]
    random = table({"effect": "ran_pars", "group": parts["grp"], "term": terms, "estimate": parts["sdcor"]})
    if "fixed" not in kinds:
        return random
    return TidyFrame(pd.concat((fixed, random), ignore_index=True)[["effect", "group", "term", *found]])


@glance_methods.register(MixedModel)
def _glance(fit: MixedModel) -> TidyFrame:
    deviance = fit.criterion_value if fit.has_scale else float(np.square(fit.residual_array("deviance")).sum())
    measures = {"nobs": fit.nobs, "sigma": fit.sigma, "logLik": fit.log_likelihood, "AIC": AIC(fit), "BIC": BIC(fit)}
    return one_row(measures | {"REMLcrit" if fit.by_reml else "deviance": deviance, "df.residual": fit.df_residual})


@augment_methods.register(MixedModel)
def _augment(fit: MixedModel, data: Data | None = None) -> TidyFrame:
    columns = {".fitted": fit.linear_predictor, ".resid": fit.residual_array(None)}
    if isinstance(fit, LinearMixedModel):
        columns |= {".hat": fit.leverages, ".cooksd": fit.distances}
    return on_fitted_rows(fit.frame, data, columns | {".fixed": fit.fixed_predictor})
