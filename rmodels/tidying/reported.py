"""What a table of models reports of one fit, for `modelsummary` and for the package maketables."""

import math

import numpy as np
import pandas as pd
from scipy import special

from rmodels.inference.coefficient_tests import Covariance, coeftest
from rmodels.inference.estimates import HasEstimates, critical_value
from rmodels.inference.likelihood import HasLikelihood
from rmodels.inference.refitting import FormulaModel
from rmodels.models.categorical import OrdinalModel
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.models.mixed import MixedModel
from rmodels.numerics import Floats
from rmodels.tidying.verbs import glance, tidy
from rmodels.verbs import formula

_MAKETABLES_NAMES = {
    "N": "nobs", "r2": "r.squared", "adj_r2": "adj.r.squared", "ll": "logLik", "aic": "AIC", "bic": "BIC",
    "df_model": "df", "df_resid": "df.residual", "null_deviance": "null.deviance", "fvalue": "statistic",
    "f_pvalue": "p.value",
}  # fmt: skip


def _summary_df(fit: HasEstimates) -> Floats | float:
    """The degrees of freedom of the tests in `summary`, which are not always `coeftest`'s."""
    if isinstance(fit, MixedModel):
        return fit.summary(False).columns.get("df", math.inf)
    if isinstance(fit, GeneralizedModel | AdditiveModel) and "t value" in fit.summary().table.columns:
        return fit.df_residual
    return fit.estimates.df


def coefficient_tests(fit: HasEstimates, vcov: Covariance | None = None, level: float = 0.95) -> pd.DataFrame:
    """Wald tests and intervals of the coefficients that are not aliased, under maketables' headings."""
    tests, df = coeftest(fit, vcov).dropna(subset="Estimate"), _summary_df(fit)
    if isinstance(fit, AdditiveModel):  # a smooth is tested whole, not by the coefficients of its basis
        tests = tests.iloc[: len(fit.summary().table.kept)]
    elif isinstance(fit, OrdinalModel) and vcov is None:  # only the summary has the cut points
        tests = fit.summary().coefficients
    values, errors, ratios = tests.to_numpy().T[:3]
    p_values, margins = 2 * special.stdtr(df, -np.abs(ratios)), errors * critical_value(df, level)
    columns = {"b": values, "se": errors, "t": ratios, "p": p_values}
    return pd.DataFrame(columns | {"ci95l": values - margins, "ci95u": values + margins}, index=tests.index)


def other_terms(fit: HasEstimates) -> dict[str, tuple[float, float]]:
    """A number and a p-value for each smooth and each parameter of the random effects."""
    if isinstance(fit, AdditiveModel):
        smooths = tidy(fit)
        return {f"edf {term}": (edf, p) for term, edf, p in zip(smooths["term"], smooths["edf"], smooths["p.value"])}
    found = {}
    if isinstance(fit, MixedModel):
        for group, first, second, _, value in fit.VarCorr().as_data_frame().fillna("").to_numpy():
            name = f"Cor {first}, {second}" if second else f"SD {first}"
            found[f"{name} | {group}" if first else "SD Residual"] = (value, math.nan)
    return found


def measures(fit: HasEstimates) -> dict[str, float]:
    """The columns of `glance` that the fit has a number for."""
    found = glance(fit).iloc[0].to_dict() if isinstance(fit, HasLikelihood) else {"nobs": getattr(fit, "nobs", np.nan)}
    return {name: float(value) for name, value in found.items() if not pd.isna(value)}


def maketables_measure(fit: HasEstimates, key: str) -> float | None:
    value = measures(fit).get(_MAKETABLES_NAMES.get(key, key))
    return int(value) if key == "N" and value is not None and value.is_integer() else value


def response_name(fit: FormulaModel) -> str:
    return str(formula(fit)).partition("~")[0].strip()
