"""`glance` for models."""

import math

from scipy import special

from rmodels.core.verbs import method_of
from rmodels.inference.likelihood import AIC, BIC, HasLikelihood
from rmodels.models.aov.fit import VarianceModel
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.models.glmnet.cross_validation import CrossValidatedNet
from rmodels.models.glmnet.fit import ElasticNet
from rmodels.models.lm.fit import LinearModel
from rmodels.models.lm.summary import LinearSummary
from rmodels.models.nls.fit import NonlinearModel
from rmodels.models.rlm.fit import RobustModel
from rmodels.models.smoothers.spline_fit import SmoothingSpline
from rmodels.tidying.verbs import TidyFrame, glance_methods, one_row
from rmodels.verbs import sigma


def _measure(fit: HasLikelihood, name: str) -> object:
    """What the verb or the field of this name gives, if the model has either."""
    if method := method_of(fit, f"get_{name}"):
        return method()
    return getattr(fit, name) if name in dir(fit) else None


def likelihood_columns(fit: HasLikelihood, with_df: bool = True) -> dict[str, object]:
    """The columns that most models share."""
    return {
        "logLik": fit.log_likelihood,
        "AIC": AIC(fit),
        "BIC": BIC(fit),
        "deviance": _measure(fit, "deviance"),
        "df.residual": _measure(fit, "df_residual") if with_df else None,
        "nobs": _measure(fit, "nobs") or fit.log_likelihood.nobs,
    }


@glance_methods.register(HasLikelihood)
def _usual(fit: HasLikelihood) -> TidyFrame:
    return one_row(likelihood_columns(fit))


def _explained(found: LinearSummary) -> dict[str, object]:
    statistic, df, df_residual = found.f_test or (math.nan,) * 3
    return {
        "r.squared": found.r_squared,
        "adj.r.squared": found.adj_r_squared,
        "sigma": found.sigma,
        "statistic": statistic,
        "p.value": special.fdtrc(df, df_residual, statistic),
        "df": df,
    }


@glance_methods.register(LinearModel)
def _linear(fit: LinearModel) -> TidyFrame:
    return one_row(_explained(fit.summary()) | likelihood_columns(fit))


@glance_methods.register(LinearSummary)
def _linear_summary(found: LinearSummary) -> TidyFrame:
    return one_row(_explained(found) | {"df.residual": found.fit.df_residual, "nobs": found.fit.nobs})


@glance_methods.register(VarianceModel)
def _variance(fit: VarianceModel) -> TidyFrame:
    explained = fit.recast(LinearModel).summary().r_squared
    return one_row(likelihood_columns(fit, with_df=False) | {"r.squared": explained})


@glance_methods.register(GeneralizedModel)
def _generalized(fit: GeneralizedModel) -> TidyFrame:
    return one_row({"null.deviance": fit.null_deviance, "df.null": fit.df_null} | likelihood_columns(fit))


@glance_methods.register(AdditiveModel)
def _additive(fit: AdditiveModel) -> TidyFrame:
    found = fit.summary()
    return one_row({"df": fit.edf.sum()} | likelihood_columns(fit) | {"adj.r.squared": found.r_sq, "npar": found.np})


@glance_methods.register(NonlinearModel)
def _nonlinear(fit: NonlinearModel) -> TidyFrame:
    ending = fit.convInfo
    return one_row({"sigma": sigma(fit), "isConv": ending.isConv, "finTol": ending.finTol} | likelihood_columns(fit))


@glance_methods.register(RobustModel)
def _robust(fit: RobustModel) -> TidyFrame:
    return one_row({"sigma": fit.s, "converged": fit.converged} | likelihood_columns(fit, with_df=False))


@glance_methods.register(ElasticNet)
def _path(fit: ElasticNet) -> TidyFrame:
    return one_row({"nulldev": fit.nulldev, "npasses": fit.npasses, "nobs": fit.nobs})


@glance_methods.register(CrossValidatedNet)
def _validation(fit: CrossValidatedNet) -> TidyFrame:
    return one_row({"lambda.min": fit.lambda_min, "lambda.1se": fit.lambda_1se, "nobs": fit.glmnet_fit.nobs})


@glance_methods.register(SmoothingSpline)
def _spline(fit: SmoothingSpline) -> TidyFrame:
    names = ("df", "lambda", "cv.crit", "pen.crit", "crit", "spar")
    return one_row({name: fit[name] for name in names} | {"nobs": len(fit.x)})
