"""Regression modelling with R's formulas and R's exact output. Start with `from rmodels import *`."""

from typing import TYPE_CHECKING

# First, because OpenBLAS's threads spin for a while after loading: numpy's have stopped by the time scipy's start.
import pandas as _pandas  # noqa: F401

from rmodels.basics.datasets import *
from rmodels.basics.describing import *
from rmodels.basics.factors import *
from rmodels.basics.matrices import *
from rmodels.basics.viewing import *
from rmodels.deferred import Deferred as _Deferred
from rmodels.design.environment import attach, detach
from rmodels.errors import (
    ArgumentError,
    DataError,
    FieldError,
    FitError,
    FormulaError,
    LimitError,
    RModelsError,
    RModelsWarning,
)
from rmodels.generics import *
from rmodels.models.fitlm import fitlm
from rmodels.models.generalized import *
from rmodels.models.likelihood import *
from rmodels.models.linear import *
from rmodels.models.nonlinear import *
from rmodels.models.variance import *
from rmodels.printing.render import rprint
from rmodels.printing.settings import getOption, options
from rmodels.version import __version__ as __version__

if TYPE_CHECKING:
    from rmodels.basics.hypothesis import *
    from rmodels.basics.probability import *
    from rmodels.basics.reading import *
    from rmodels.diagnostics import *
    from rmodels.models.additive import *
    from rmodels.models.components import *
    from rmodels.models.kernel import *
    from rmodels.models.penalized import *
    from rmodels.models.smoothers import *
    from rmodels.plots import *
    from rmodels.selection import *
    from rmodels.tidying import *

_DEFERRED = {
    "basics.hypothesis": ["chisq_test", "cor_test", "kruskal_test", "leveneTest", "t_test", "wilcox_test"],
    "basics.probability": [
        "dbeta", "dbinom", "dchisq", "dexp", "df", "dgamma", "dlogis", "dnorm", "dpois", "dt", "dunif", "pbeta",
        "pbinom", "pchisq", "pexp", "pf", "pgamma", "plogis", "pnorm", "ppois", "pt", "punif", "qbeta", "qbinom",
        "qchisq", "qexp", "qf", "qgamma", "qlogis", "qnorm", "qpois", "qt", "qunif", "rbeta", "rbinom", "rchisq",
        "rexp", "rf", "rgamma", "rlogis", "rnorm", "rpois", "rt", "runif", "sample", "set_seed",
    ],
    "basics.reading": ["read_csv", "read_csv2", "read_delim", "read_table"],
    "diagnostics": [
        "Anova", "boxcox", "bptest", "coeftest", "cooks_distance", "covratio", "dfbeta", "dfbetas", "dffits", "dwtest",
        "hatvalues", "hccm", "influence", "influence_measures", "linearHypothesis", "lm_influence", "ncvTest",
        "outlierTest", "rstandard", "rstudent", "shapiro_test", "stdres", "studres", "vcovHC", "vif",
    ],
    "models.additive": ["gam", "gam_check", "k_check"],
    "models.components": ["eigen", "loadings", "prcomp", "princomp", "svd"],
    "models.kernel": ["gradients", "npreg", "npregbw", "npseed", "npsigtest", "se"],
    "models.penalized": ["cv_glmnet", "glmnet", "lm_ridge", "select"],
    "models.smoothers": ["bs", "ksmooth", "loess", "loess_control", "lowess", "ns", "poly", "smooth_spline"],
    "plots": [
        "abline", "barplot", "biplot", "boxplot", "curve", "dev_off", "graphics_off", "hist", "legend", "lines",
        "matlines", "matplot", "pairs", "panel_smooth", "par", "pdf", "png", "points", "qqline", "qqnorm", "rug",
        "screeplot", "segments", "text", "title",
    ],
    "selection": [
        "add1", "drop1", "ols_regress", "ols_step_all_possible", "ols_step_backward_adj_r2", "ols_step_backward_aic",
        "ols_step_backward_p", "ols_step_best_subset", "ols_step_both_adj_r2", "ols_step_both_aic", "ols_step_both_p",
        "ols_step_forward_adj_r2", "ols_step_forward_aic", "ols_step_forward_p", "ols_vif_tol", "regsubsets", "step",
        "stepAIC",
    ],
    "tidying": ["augment", "glance", "tidy"],
}  # fmt: skip
globals().update({name: _Deferred(area, name) for area, names in _DEFERRED.items() for name in names})

__all__ = [
    "AIC",
    "BIC",
    "ArgumentError",
    "DataError",
    "FieldError",
    "FitError",
    "FormulaError",
    "Gamma",
    "LimitError",
    "RModelsError",
    "RModelsWarning",
    "SSasymp",
    "SSasympOff",
    "SSasympOrig",
    "SSbiexp",
    "SSfol",
    "SSfpl",
    "SSgompertz",
    "SSlogis",
    "SSmicmen",
    "SSweibull",
    "TukeyHSD",
    "addNA",
    "anova",
    "aov",
    "as_factor",
    "as_formula",
    "attach",
    "binomial",
    "cbind",
    "coef",
    "coefficients",
    "complete_cases",
    "confint",
    "confint_default",
    "contr_SAS",
    "contr_helmert",
    "contr_poly",
    "contr_sum",
    "contr_treatment",
    "contrasts",
    "cor",
    "cov",
    "cut",
    "cv_glm",
    "data",
    "detach",
    "deviance",
    "df_residual",
    "diag",
    "droplevels",
    "extractAIC",
    "factor",
    "family",
    "fitlm",
    "fitted",
    "fitted_values",
    "formula",
    "gaussian",
    "getOption",
    "glm",
    "glm_control",
    "head",
    "interaction",
    "inverse_gaussian",
    "levels",
    "lm",
    "logLik",
    "mean",
    "median",
    "model_frame",
    "model_matrix",
    "na_exclude",
    "na_fail",
    "na_omit",
    "na_pass",
    "nb",
    "negbin",
    "nlevels",
    "nls",
    "nls_control",
    "nobs",
    "options",
    "ordered",
    "plot",
    "poisson",
    "power",
    "predict",
    "prop_table",
    "psi_bisquare",
    "psi_hampel",
    "psi_huber",
    "quantile",
    "quasi",
    "quasibinomial",
    "quasipoisson",
    "relevel",
    "resid",
    "residuals",
    "rlm",
    "rprint",
    "scale",
    "sd",
    "sigma",
    "signif",
    "str_",
    "summary",
    "summary_lm",
    "table",
    "tail",
    "update",
    "var",
    "vcov",
    "weights",
]  # fmt: skip
__all__ += [name for names in _DEFERRED.values() for name in names]
