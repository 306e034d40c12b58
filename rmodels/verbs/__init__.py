"""R's generic functions. Each forwards to a method of its first argument, and so takes that method's arguments."""

from contextlib import suppress
from functools import partial
from typing import Any, Literal, ParamSpec, TypeVar, overload

from rmodels.core.boundary import has_effects, public
from rmodels.core.types import Contrasts, Data, Formulaic, FormulaLike, MatrixLike, NaAction, VectorLike
from rmodels.core.verbs import call_verb, method_of, verb
from rmodels.describing import summaries
from rmodels.describing.summaries import FrameSummary
from rmodels.errors import FieldError
from rmodels.formulas import unfitted
from rmodels.formulas.terms import update_formula
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.language.formula import Formula, place_of, placed, to_formula
from rmodels.printing.containers import Array, Frame, Matrix, NamedList, NamedVector, Vector
from rmodels.printing.result import Result, prints_if_unused
from rmodels.verbs import shapes

__all__ = [
    "anova", "as_data_frame", "as_formula", "coef", "coefficients", "confint", "deviance", "df_residual", "extractAIC",
    "fitted", "fitted_values", "formula", "logLik", "model_frame", "model_matrix", "nobs", "predict", "resid",
    "residuals", "sigma", "simulate", "summary", "update", "vcov", "weights",
]  # fmt: skip

P = ParamSpec("P")
T = TypeVar("T")


def _method_or_field(name: str, field: str, x: object, args: tuple[object, ...], options: dict[str, object]) -> Any:
    """As in R, a result with no method of its own gives its field."""
    if method_of(x, name) is None and isinstance(x, Result) and not (args or options):
        with suppress(FieldError):
            return getattr(x, field)
    return call_verb(name, x, *args, **options)


def _update_formula(old: str | Formula, new: FormulaLike) -> Formula:
    return placed(update_formula(to_formula(old), to_formula(new)), place_of(old))


@overload
def summary(object: shapes.HasSummary[P, T], /, *args: P.args, **options: P.kwargs) -> T: ...
@overload
def summary(
    object: MatrixLike, /, maxsum: int | None = None, digits: int | None = None
) -> NamedVector | FrameSummary: ...
@prints_if_unused
@verb
def summary(object: Any, /, *args: Any, **options: Any) -> Any:
    """Summarise a model or data (R's `summary`). It prints when its value is not used.

    Args:
        object: A fit, a table or a vector.
        *args: What a fit's kind takes, as listed below. For data, `maxsum` is the most levels of a factor to show,
            and `digits` the significant digits.
        **options: The same, by name.

    >>> summary(lm("dist ~ speed", data=data("cars"))).r_squared
    0.65107...
    """
    return (method_of(object, "summary") or partial(summaries.summary, object))(*args, **options)


@overload
def coef(object: shapes.HasCoef[P, T], /, *args: P.args, **options: P.kwargs) -> T: ...
@overload
def coef(object: Result, /) -> NamedVector | Matrix: ...
@verb
def coef(object: Any, /, *args: Any, **options: Any) -> Any:
    """A model's coefficients, or a summary's coefficient table (R's `coef`).

    Args:
        object: The fit.
        *args: The arguments that its kind takes, as listed below.
        **options: The same, by name.

    >>> coef(lm("dist ~ speed", data=data("cars")))
    (Intercept)       speed
     -17.579095    3.932409
    """
    return _method_or_field("get_coef", "coefficients", object, args, options)


@verb
def vcov(object: shapes.HasVcov[P, T], /, *args: P.args, **options: P.kwargs) -> T:
    """The covariance matrix of the coefficients (R's `vcov`).

    Args:
        object: The fit.
        *args: The arguments that its kind takes, as listed below.
        **options: The same, by name.

    >>> vcov(lm("dist ~ speed", data=data("cars")))
                (Intercept)      speed
    (Intercept)   45.676514 -2.6588234
    speed         -2.658823  0.1726509
    """
    return call_verb("vcov", object, *args, **options)


@verb
def confint(object: shapes.HasConfint[P, T], /, *args: P.args, **options: P.kwargs) -> T:
    """Confidence intervals for the coefficients `parm`, at `level` (R's `confint`).

    Args:
        object: The fit.
        *args: The arguments that its kind takes, as listed below.
        **options: The same, by name.

    >>> confint(lm("dist ~ speed", data=data("cars")), "speed")
             2.5 %   97.5 %
    speed 3.096964 4.767853
    """
    return call_verb("confint", object, *args, **options)


@overload
def fitted(object: shapes.HasFitted[P, T], /, *args: P.args, **options: P.kwargs) -> T: ...
@overload
def fitted(object: Result, /) -> NamedVector | Vector: ...
@verb
def fitted(object: Any, /, *args: Any, **options: Any) -> Any:
    """Fitted values, on the data's own index (R's `fitted`).

    Args:
        object: The fit.
        *args: The arguments that its kind takes, as listed below.
        **options: The same, by name.

    >>> head(fitted(lm("dist ~ speed", data=data("cars"))), 3)
            1         2         3
    -1.849460 -1.849460  9.947766
    """
    return _method_or_field("get_fitted", "fitted", object, args, options)


@overload
def residuals(object: shapes.HasResiduals[P, T], /, *args: P.args, **options: P.kwargs) -> T: ...
@overload
def residuals(object: Result, /) -> NamedVector | Vector: ...
@verb
def residuals(object: Any, /, *args: Any, **options: Any) -> Any:
    """Residuals of the given `type`, on the data's own index (R's `residuals` and `resid`).

    Args:
        object: The fit.
        *args: The arguments that its kind takes, as listed below.
        **options: The same, by name.

    >>> head(resid(lm("dist ~ speed", data=data("cars"))), 3)
            1         2         3
     3.849460 11.849460 -5.947766
    """
    return _method_or_field("get_residuals", "residuals", object, args, options)


@overload
def weights(object: shapes.HasWeights[P, T], /, *args: P.args, **options: P.kwargs) -> T: ...
@overload
def weights(object: Result, /) -> Array | None: ...
@verb
def weights(object: Any, /, *args: Any, **options: Any) -> Any:
    """The weights of a fit, or None if it has none (R's `weights`).

    Args:
        object: The fit.
        *args: The arguments that its kind takes, as listed below.
        **options: The same, by name.

    >>> head(weights(lm("dist ~ speed", data=data("cars"), weights="1 / speed")), 2)
    [1] 0.25 0.25
    """
    return _method_or_field("get_weights", "weights", object, args, options)


@overload
def predict(
    object: HasLinearPredictor, /, newdata: Data | None = None, *, type: Literal["link", "response"] = ...
) -> NamedVector: ...
@overload
def predict(
    object: HasLinearPredictor, /, newdata: Data | None = None, *, se_fit: Literal[True], **options: object
) -> NamedList: ...
@overload
def predict(object: shapes.HasPredict[P, T], /, *args: P.args, **options: P.kwargs) -> T: ...
@verb
def predict(object: Any, /, *args: Any, **options: Any) -> Any:
    """Predictions for `newdata`, or for the fitted rows (R's `predict`).

    Args:
        object: The fit.
        *args: The arguments that its kind takes, as listed below.
        **options: The same, by name.

    >>> predict(lm("dist ~ speed", data=data("cars")), {"speed": [21]}, interval="confidence")
           fit      lwr      upr
    1 65.00149 58.59738 71.40559
    """
    return call_verb("predict", object, *args, **options)


@verb
def anova(object: shapes.HasAnova[P, T], /, *args: P.args, **options: P.kwargs) -> T:
    """The sequential table of one fit, or a comparison of several (R's `anova`).

    Args:
        object: The fit.
        *args: More fits, to compare with it.
        **options: The arguments that its kind takes, as listed below.

    >>> anova(lm("dist ~ speed", data=data("cars")))["F value"]
    [1] 89.56711       NA
    """
    return call_verb("get_anova", object, *args, **options)


@overload
def update(object: shapes.HasUpdate[P, T], /, *args: P.args, **options: P.kwargs) -> T: ...
@overload
def update(object: str | Formula, /, new: FormulaLike) -> Formula: ...
@verb
def update(object: Any, /, *args: Any, **options: Any) -> Any:
    """Refit with a changed formula or arguments, on the data that the fit saw (R's `update`).

    Args:
        object: A fit, or a formula.
        *args: The new formula, in which `.` stands for that side of the old one.
        **options: Arguments of the function that made the fit.

    >>> formula(update(lm("mpg ~ wt + hp", data=data("mtcars")), ". ~ . - hp + qsec"))
    mpg ~ wt + qsec
    """
    default = partial(public(_update_formula), object) if isinstance(object, str | Formula) else None
    return (default or partial(call_verb, "update", object))(*args, **options)


@verb
def logLik(object: shapes.HasLogLik[P, T], /, *args: P.args, **options: P.kwargs) -> T:
    """The log-likelihood: a float with the attributes `df` and `nobs` (R's `logLik`).

    Args:
        object: The fit.
        *args: The arguments that its kind takes, as listed below.
        **options: The same, by name.

    >>> logLik(lm("dist ~ speed", data=data("cars")))
    'log Lik.' -206.5784 (df=3)
    """
    return call_verb("logLik", object, *args, **options)


@verb
def extractAIC(object: shapes.HasExtractAIC[P, T], /, *args: P.args, **options: P.kwargs) -> T:
    """The degrees of freedom and the AIC that `step` uses (R's `extractAIC`).

    Args:
        object: The fit.
        *args: The arguments that its kind takes, as listed below.
        **options: The same, by name.

    >>> extractAIC(lm("dist ~ speed", data=data("cars")))
    [1]   2.000 275.263
    """
    return call_verb("extractAIC", object, *args, **options)


@verb
def deviance(object: Result, /) -> float:
    """The deviance, which for `lm` is the residual sum of squares (R's `deviance`).

    Args:
        object: The fit.

    >>> rprint(deviance(lm("dist ~ speed", data=data("cars"))))
    [1] 11353.52
    """
    return _method_or_field("get_deviance", "deviance", object, (), {})


@verb
def sigma(object: Result, /) -> float:
    """The residual standard deviation (R's `sigma`).

    Args:
        object: The fit.

    >>> rprint(sigma(lm("dist ~ speed", data=data("cars"))))
    [1] 15.37959
    """
    return call_verb("get_sigma", object)


@verb
def nobs(object: Result, /) -> int:
    """The number of rows that the fit used, less those of zero weight (R's `nobs`).

    Args:
        object: The fit.

    >>> nobs(lm("Ozone ~ Wind", data=data("airquality")))
    116
    """
    return _method_or_field("get_nobs", "nobs", object, (), {})


@overload
def model_frame(object: shapes.HasModelFrame[P, T], /, *args: P.args, **options: P.kwargs) -> T: ...
@overload
def model_frame(
    object: str | Formula | Formulaic,
    /,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    *,
    xlev: Data | None = None,
) -> Frame: ...
@verb
def model_frame(object: Any, /, *args: Any, **options: Any) -> Any:
    """The variables of a fit, or of a formula on `data`, after dropping rows (R's `model.frame`).

    Args:
        object: A fit, or a formula.
        *args: With a formula: `data`, the rows `subset`, and `na_action` for rows with missing values.
        **options: The same by name, and `xlev`, the levels that each factor is to have.

    >>> head(model_frame("log(dist) ~ speed", data=data("cars")), 1)
      log(dist) speed
    1 0.6931472     4
    """
    return (method_of(object, "model_frame") or partial(unfitted.model_frame, object))(*args, **options)


@overload
def model_matrix(object: shapes.HasModelMatrix[P, T], /, *args: P.args, **options: P.kwargs) -> T: ...
@overload
def model_matrix(
    object: str | Formula | Formulaic,
    /,
    data: Data | None = None,
    contrasts_arg: Contrasts | None = None,
    xlev: Data | None = None,
    *,
    contrasts: Contrasts | None = None,
) -> Matrix: ...
@verb
def model_matrix(object: Any, /, *args: Any, **options: Any) -> Any:
    """The design matrix of a fit, or of a formula on `data` (R's `model.matrix`).

    Args:
        object: A fit, or a formula.
        *args: `data` and, with a formula, `contrasts_arg` and `xlev`: each factor's coding and levels, by its name.
        **options: The same, by name.

    >>> head(model_matrix("~ tension", data=data("warpbreaks")), 1)
      (Intercept) tensionM tensionH
    1           1        0        0
    """
    return (method_of(object, "model_matrix") or partial(unfitted.model_matrix, object))(*args, **options)


@verb
def df_residual(object: Result, /) -> float:
    """The residual degrees of freedom (R's `df.residual`).

    Args:
        object: The fit.

    >>> df_residual(lm("dist ~ speed", data=data("cars")))
    48
    """
    return _method_or_field("get_df_residual", "df_residual", object, (), {})


@verb
def formula(x: FormulaLike, /) -> Formula:
    """A model's formula with `.` written out, or text as a formula (R's `formula`).

    Args:
        x: A fit, or text.

    >>> formula(lm("dist ~ .", data=data("cars")))
    dist ~ speed
    """
    return placed(to_formula(x), place_of(x))


@has_effects
@verb
def simulate(object: shapes.HasSimulate[P, T], /, *args: P.args, **options: P.kwargs) -> T:
    """New responses drawn from a fit, a column for each simulation (R's `simulate`).

    Args:
        object: The fit.
        *args: The arguments that its kind takes, as listed below.
        **options: The same, by name.

    >>> simulate(lmer("extra ~ group + (1 | ID)", data=data("sleep")), nsim=3).shape
    (20, 3)
    """
    return call_verb("simulate", object, *args, **options)


@verb
def as_data_frame(x: object, /) -> Frame:
    """A result as a table, such as that of `VarCorr` or `ranef` (R's `as.data.frame`).

    Args:
        x: The result.

    >>> as_data_frame(VarCorr(lmer("extra ~ group + (1 | ID)", data=data("sleep"))))["grp"]
    [1] "ID"       "Residual"
    """
    return call_verb("as_data_frame", x)


as_formula = formula
coefficients = coef
fitted_values = fitted
resid = residuals
