"""The small verbs on an additive model, and the comparison of several."""

import math
from typing import Any

import numpy as np

from rmodels import generics
from rmodels.core.arguments import check_number, choose
from rmodels.errors import ArgumentError, warn
from rmodels.inference.comparison import comparable, comparison_tests, differences, models_heading
from rmodels.inference.refitting import FormulaModel
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.gam.layout import AdditiveRows
from rmodels.models.gam.summary import TermTests, scale_of, summarize
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable, Array, Matrix, NamedVector, Vector


@generics.fitted.register(AdditiveModel)
def _fitted(fit: AdditiveModel) -> Vector | NamedVector:
    return fit.padded(fit.mu, from_fit=True)


@generics.residuals.register(AdditiveModel)
def _residuals(fit: AdditiveModel, type: str = "deviance") -> Vector | NamedVector:
    kind = choose(type, ("deviance", "pearson", "scaled.pearson", "working", "response"), "type")
    if kind == "scaled.pearson":
        return fit.padded(fit.residuals_of("pearson") / math.sqrt(fit.scale), from_fit=True)
    return fit.padded(fit.residuals_of(kind), from_fit=kind != "working")


@generics.weights.register(AdditiveModel)
def _weights(fit: AdditiveModel, type: str = "prior") -> Vector | NamedVector:
    is_prior = choose(type, ("prior", "working"), "type") == "prior"
    return fit.padded(fit.response.weights if is_prior else fit.estimate.working_weights)


def posterior_covariance(fit: AdditiveModel, unconditional: bool) -> Floats:
    """The Bayesian covariance. After REML or ML it can include the uncertainty of the smoothing parameters."""
    if unconditional and fit.estimate.corrected is not None:
        return fit.estimate.corrected
    return fit.estimate.bayesian


@generics.vcov.register(AdditiveModel)
def _covariance(
    fit: AdditiveModel, *, freq: bool = False, dispersion: float | None = None, unconditional: bool = False
) -> Matrix:
    values = fit.estimate.frequentist if freq else posterior_covariance(fit, unconditional)
    factor = 1.0 if dispersion is None else scale_of(fit, dispersion) / fit.scale
    return Matrix(values * factor, index=fit.layout.names, columns=fit.layout.names)


@generics.model_matrix.register(AdditiveModel)
def _model_matrix(fit: AdditiveModel, data: Any = None) -> Matrix:
    frame = fit.frame if data is None else fit.frame.for_new_data(data)
    return frame.rows.matrix(AdditiveRows(fit.layout, frame).dense(), fit.layout.names, copy=False)


@generics.nobs.register(AdditiveModel)
def _rows_used(fit: AdditiveModel) -> int:
    return fit.nobs


@generics.sigma.register(AdditiveModel)
def _sigma(fit: AdditiveModel) -> float:
    return math.sqrt(fit.scale)


@generics.extractAIC.register(AdditiveModel)
def _extract_aic(fit: AdditiveModel, scale: float = 0, k: float = 2) -> Array:
    used = len(fit.frame) - fit.df_residual
    return np.array([used, fit.aic + (check_number(k, "k") - 2) * used]).view(Array)


@generics.anova.register(AdditiveModel)
def _anova(
    fit: AdditiveModel, *others: Any, dispersion: float | None = None, test: str | None = None, freq: bool = False
) -> TermTests | AnovaTable:
    fits = comparable((fit, *others), FormulaModel)
    if not all(isinstance(each, AdditiveModel | GeneralizedModel) for each in fits):
        raise ArgumentError(
            "anova() compares a gam with other gam or glm fits; to compare it with an lm, put the lm first"
        )
    if len(fits) == 1:
        if test is not None:
            warn("test argument ignored")
        return summarize(fit, dispersion, freq).recast(TermTests)
    df, deviances = np.array([(_residual_df(each), each.deviance) for each in fits]).T
    if fit.family.is_extended:  # deviances under different thetas cannot be compared
        deviances = np.array([-2 * float(generics.logLik(each)) for each in fits])
    columns = {"Resid. Df": df, "Resid. Dev": deviances, "Df": differences(df), "Deviance": differences(deviances)}
    if fit.family.is_extended and test is None:
        return AnovaTable.of(columns, None, models_heading("Analysis of Deviance Table", fits))
    default = "F" if dispersion is None and fit.family.estimates_dispersion else "Chisq"
    test = choose(test or default, ("Chisq", "LRT", "F"), "test")
    largest = fits[df.argmin()]
    scale = scale_of(largest, dispersion)
    if test == "F" and scale == 1:
        warn(f"using F test with a '{largest.family.family}' family is inappropriate")
    columns |= comparison_tests(test, columns["Df"], columns["Deviance"], scale, np.inf if scale == 1 else df.min())
    return AnovaTable.of(columns, None, models_heading("Analysis of Deviance Table", fits))


def _residual_df(fit: AdditiveModel | GeneralizedModel) -> float:
    """Less what smoothing bias and the choice of the smoothing parameters use up."""
    if not isinstance(fit, AdditiveModel):
        return fit.df_residual
    found = fit.estimate
    choosing = 0.0 if found.corrected_edf is None else found.corrected_edf.sum() - found.edf.sum()
    return len(fit.frame) - found.reference_edf.sum() - choosing
