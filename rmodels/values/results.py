"""What R calls each kind of result, and the order of its fields, where ours differ. Scripts print both."""

from collections.abc import Sequence

from rmodels.printing.result import Result

R_CLASSES = {
    "LinearModel": "lm", "MultipleResponseModel": "mlm lm", "LinearSummary": "summary.lm",
    "GeneralizedModel": "glm lm", "GeneralizedSummary": "summary.glm", "Family": "family",
    "NegativeBinomialModel": "negbin glm lm", "NegativeBinomialSummary": "summary.negbin summary.glm",
    "VarianceModel": "aov lm", "VarianceSummary": "summary.aov listof", "TukeyIntervals": "TukeyHSD multicomp",
    "MultipleVarianceModel": "maov aov mlm lm", "ManovaModel": "manova maov aov mlm lm",
    "ManovaSummary": "summary.manova", "StratifiedModel": "aovlist listof", "ModelTables": "tables_aov list.of",
    "RobustModel": "rlm lm", "RobustSummary": "summary.rlm", "RidgeModel": "ridgelm",
    "AdditiveModel": "gam glm lm", "AdditiveSummary": "summary.gam", "AdditiveTermTests": "anova.gam",
    "NonlinearModel": "nls", "NonlinearSummary": "summary.nls", "Loess": "loess", "LoessSummary": "summary.loess",
    "SmoothingSpline": "smooth.spline", "PrincipalComponents": "prcomp", "PrincipalComponentsSummary": "summary.prcomp",
    "EigenComponents": "princomp", "EigenComponentsSummary": "summary.princomp", "ComponentRegression": "mvr",
    "OrdinalModel": "polr", "OrdinalSummary": "summary.polr", "MultinomialModel": "multinom nnet",
    "MultinomialSummary": "summary.multinom", "MixedSummary": "summary.merMod", "SubsetSummary": "summary.regsubsets",
    "CrossValidatedNet": "cv.glmnet", "InfluenceMeasures": "infl", "FormulaTerms": "terms formula",
    "HypothesisTest": "htest", "PairwiseTests": "pairwise.htest", "PowerCalculation": "power.htest",
    "Bootstrap": "boot", "BootstrapIntervals": "bootci", "EmmGrid": "emmGrid", "GeneralHypotheses": "glht",
    "SimultaneousTests": "summary.glht glht", "SimultaneousIntervals": "confint.glht glht", "Integral": "integrate",
    "Density": "density", "EmpiricalDistribution": "ecdf stepfun function", "Autocorrelations": "acf",
    "TableSummary": "summary.table", "VectorSummary": "summaryDefault table", "FrameSummary": "table",
    "AnovaTable": "anova data.frame", "LogLikelihood": "logLik", "FlatTable": "ftable",
}  # fmt: skip
"""By the name of our class, since those stand above this module."""
_PATH_CLASSES = {"gaussian": "elnet", "binomial": "lognet", "poisson": "fishnet", "multinomial": "multnet"}

_LM_REST = "assign qr df_residual na_action offset contrasts xlevels call terms model"
_FIELD_ORDERS = {
    "lm": f"coefficients residuals effects rank fitted_values {_LM_REST}",
    "weighted lm": f"coefficients residuals fitted_values effects weights rank {_LM_REST}",
    "summary.lm": "call terms weights residuals coefficients aliased sigma df r_squared adj_r_squared fstatistic "
    "cov_unscaled correlation na_action",
    "glm": "coefficients residuals fitted_values effects R rank qr family linear_predictors deviance aic null_deviance "
    "iter weights prior_weights df_residual df_null y converged boundary model na_action call formula terms data "
    "offset control method contrasts xlevels",
    "summary.glm": "call terms family deviance aic contrasts df_residual null_deviance df_null iter na_action "
    "deviance_resid coefficients aliased dispersion df cov_unscaled cov_scaled correlation",
    "t_test": "statistic parameter p_value conf_int estimate null_value stderr alternative method data_name",
    "htest": "statistic parameter p_value estimate null_value alternative method data_name conf_int observed expected "
    "residuals stdres",
}


def r_classes(result: object) -> tuple[str, ...]:
    """R's `class` of one of rmodels' results, or nothing if it has none of its own."""
    kinds = [kind.__name__ for kind in type(result).__mro__]
    if hasattr(type(result), "r_class"):
        return (result.r_class,)  # type: ignore[attr-defined]
    if "ElasticNet" in kinds:
        return (*filter(None, [_PATH_CLASSES.get(str(getattr(result, "family", "")))]), "glmnet")
    return next((tuple(R_CLASSES[kind].split()) for kind in kinds if kind in R_CLASSES), ())


def r_fields(result: Result) -> Sequence[str]:
    """The names of the fields that R's object has too, in its order."""
    ours, kind = result.field_names(), (*r_classes(result), "")[0]
    if kind in ("lm", "mlm", "aov"):
        kind = "lm" if getattr(result, "weights", None) is None else "weighted lm"
    elif kind == "htest" and "stderr" in ours:
        kind = "t_test"
    if not getattr(result, "shows_correlation", True):  # R's summary has it only when asked
        ours = [name for name in ours if name != "correlation"]
    if kind not in _FIELD_ORDERS:
        return ours
    ordered = [name for name in _FIELD_ORDERS[kind].split() if name in ours and hasattr(result, name)]
    return list(dict.fromkeys((*ordered, *ours))) if kind == "htest" else ordered
