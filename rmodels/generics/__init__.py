"""R's generic functions. Each model registers its own implementations with them."""

from typing import Any

from rmodels.errors import FieldError
from rmodels.generics.dispatch import PrintingVerb, Verb, no_method
from rmodels.printing.result import Result
from rmodels.syntax.boundary import has_effects
from rmodels.syntax.formula import place_of, placed, to_formula

__all__ = [
    "anova", "as_formula", "coef", "coefficients", "confint", "deviance", "df_residual", "extractAIC", "fitted",
    "fitted_values", "formula", "logLik", "model_frame", "model_matrix", "nobs", "plot", "predict", "resid",
    "residuals", "sigma", "summary", "update", "vcov", "weights",
]  # fmt: skip


def _field(verb: str, x: Any, name: str) -> Any:
    try:
        return x[name] if isinstance(x, Result) else no_method(verb, x)
    except FieldError:
        no_method(verb, x)


@PrintingVerb
def summary(x: Any, /, *args: Any, **options: Any) -> Any:
    """Summarise a model or data (R's `summary`). It prints when its value is not used.

    >>> summary(lm("dist ~ speed", data=data("cars"))).r_squared
    0.65107...
    """
    no_method("summary", x)


@Verb
def coef(x: Any, /) -> Any:
    """A model's coefficients, or a summary's coefficient table (R's `coef`).

    >>> coef(lm("dist ~ speed", data=data("cars")))
    (Intercept)       speed
     -17.579095    3.932409
    """
    return _field("coef", x, "coefficients")


@Verb
def vcov(x: Any, /, *args: Any, **options: Any) -> Any:
    """The covariance matrix of the coefficients (R's `vcov`).

    >>> vcov(lm("dist ~ speed", data=data("cars")))
                (Intercept)      speed
    (Intercept)   45.676514 -2.6588234
    speed         -2.658823  0.1726509
    """
    no_method("vcov", x)


@Verb
def confint(x: Any, /, *args: Any, **options: Any) -> Any:
    """Confidence intervals for the coefficients `parm`, at `level` (R's `confint`).

    >>> confint(lm("dist ~ speed", data=data("cars")), "speed")
             2.5 %   97.5 %
    speed 3.096964 4.767853
    """
    no_method("confint", x)


@Verb
def fitted(x: Any, /) -> Any:
    """Fitted values, on the data's own index (R's `fitted`).

    >>> head(fitted(lm("dist ~ speed", data=data("cars"))), 3)
            1         2         3
    -1.849460 -1.849460  9.947766
    """
    return _field("fitted", x, "fitted")


@Verb
def residuals(x: Any, /) -> Any:
    """Residuals of the given `type`, on the data's own index (R's `residuals` and `resid`).

    >>> head(resid(lm("dist ~ speed", data=data("cars"))), 3)
            1         2         3
     3.849460 11.849460 -5.947766
    """
    return _field("residuals", x, "residuals")


@Verb
def weights(x: Any, /) -> Any:
    """The weights of a fit, or None if it has none (R's `weights`).

    >>> head(weights(lm("dist ~ speed", data=data("cars"), weights="1 / speed")), 2)
    [1] 0.25 0.25
    """
    return _field("weights", x, "weights")


@Verb
def predict(x: Any, /, *args: Any, **options: Any) -> Any:
    """Predictions for `newdata`, or for the fitted rows (R's `predict`).

    >>> predict(lm("dist ~ speed", data=data("cars")), {"speed": [21]}, interval="confidence")
           fit      lwr      upr
    1 65.00149 58.59738 71.40559
    """
    no_method("predict", x)


@Verb
def anova(x: Any, /, *others: Any, **options: Any) -> Any:
    """The sequential table of one fit, or a comparison of several (R's `anova`).

    >>> anova(lm("dist ~ speed", data=data("cars")))["F value"]
    [1] 89.56711       NA
    """
    no_method("anova", x)


@Verb
def update(x: Any, /, *args: Any, **changes: Any) -> Any:
    """Refit with a changed formula or arguments, on the data that the fit saw (R's `update`).

    >>> formula(update(lm("mpg ~ wt + hp", data=data("mtcars")), ". ~ . - hp + qsec"))
    mpg ~ wt + qsec
    """
    no_method("update", x)


@Verb
def logLik(x: Any, /, *args: Any, **options: Any) -> Any:
    """The log-likelihood: a float with the attributes `df` and `nobs` (R's `logLik`).

    >>> logLik(lm("dist ~ speed", data=data("cars")))
    'log Lik.' -206.5784 (df=3)
    """
    no_method("logLik", x)


@Verb
def extractAIC(x: Any, /, *args: Any, **options: Any) -> Any:
    """The degrees of freedom and the AIC that `step` uses (R's `extractAIC`).

    >>> extractAIC(lm("dist ~ speed", data=data("cars")))
    [1]   2.000 275.263
    """
    no_method("extractAIC", x)


@Verb
def deviance(x: Any, /) -> Any:
    """The deviance, which for `lm` is the residual sum of squares (R's `deviance`).

    >>> rprint(deviance(lm("dist ~ speed", data=data("cars"))))
    [1] 11353.52
    """
    return _field("deviance", x, "deviance")


@Verb
def df_residual(x: Any, /) -> Any:
    """The residual degrees of freedom (R's `df.residual`).

    >>> df_residual(lm("dist ~ speed", data=data("cars")))
    48
    """
    return _field("df_residual", x, "df_residual")


@Verb
def sigma(x: Any, /) -> Any:
    """The residual standard deviation (R's `sigma`).

    >>> rprint(sigma(lm("dist ~ speed", data=data("cars"))))
    [1] 15.37959
    """
    no_method("sigma", x)


@Verb
def nobs(x: Any, /) -> Any:
    """The number of rows that the fit used, less those of zero weight (R's `nobs`).

    >>> nobs(lm("Ozone ~ Wind", data=data("airquality")))
    116
    """
    return _field("nobs", x, "nobs")


@Verb
def formula(x: Any, /) -> Any:
    """A model's formula with `.` written out, or text as a formula (R's `formula`).

    >>> formula(lm("dist ~ .", data=data("cars")))
    dist ~ speed
    """
    return placed(to_formula(x), place_of(x))


@Verb
def model_frame(x: Any, /, *args: Any, **options: Any) -> Any:
    """The variables of a fit, or of a formula on `data`, after dropping rows (R's `model.frame`).

    >>> head(model_frame("log(dist) ~ speed", data=data("cars")), 1)
      log(dist) speed
    1 0.6931472     4
    """
    no_method("model_frame", x)


@Verb
def model_matrix(x: Any, /, *args: Any, **options: Any) -> Any:
    """The design matrix of a fit, or of a formula on `data` (R's `model.matrix`).

    >>> head(model_matrix("~ tension", data=data("warpbreaks")), 1)
      (Intercept) tensionM tensionH
    1           1        0        0
    """
    no_method("model_matrix", x)


@has_effects
@Verb
def plot(x: Any, /, *args: Any, **options: Any) -> Any:
    """Draw a result, a formula or points (R's `plot`).

    >>> plot("dist ~ speed", data=data("cars")).get_xlabel()
    'speed'
    """
    no_method("plot", x)


as_formula = formula
coefficients = coef
fitted_values = fitted
resid = residuals


class HasVerbs(Result):
    """A result with `summary`, `predict`, `confint` and `plot` as methods."""

    summary = summary
    predict = predict
    confint = confint
    plot = plot
