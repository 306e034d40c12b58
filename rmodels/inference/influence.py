"""Leverage, scaled residuals and measures of influence, for models with a working regression."""

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.verbs import method_of
from rmodels.inference.deletion import Deletion
from rmodels.inference.regression import HasWorkingRegression
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix, NamedList, NamedVector, Vector
from rmodels.printing.numbers import undefined
from rmodels.printing.result import Result


@public
def hatvalues(model: Result, infl: object = None) -> NamedVector | Vector:
    """Leverages: the diagonal of the hat matrix of an lm, glm, gam or smoothing spline (R's `hatvalues`).

    Args:
        model: The fit.
        infl: Accepted, as in R, and not needed.

    >>> head(hatvalues(lm("dist ~ speed", data=data("cars"))), 3)
             1          2          3
    0.11486131 0.11486131 0.07150365
    """
    if own := method_of(model, "hatvalues"):
        return own()
    rows = Deletion(model, "hatvalues")
    return rows.labelled(rows.hat, 0.0)


@public
def rstandard(model: HasWorkingRegression, infl: object = None, *, type: str | None = None) -> NamedVector:
    """Residuals scaled to unit variance (R's `rstandard`).

    Args:
        model: An lm or glm.
        infl: Accepted, as in R, and not needed.
        type: "sd.1" or "predictive" (leave-one-out errors) for an lm, and "deviance" or "pearson" for a glm.

    >>> head(rstandard(lm("dist ~ speed", data=data("cars"))), 3)
             1          2          3
     0.2660415  0.8189327 -0.4013462
    """
    rows = Deletion(model, "rstandard")
    kinds = ("sd.1", "predictive") if rows.model.is_linear else ("deviance", "pearson")
    kind = choose(type or kinds[0], kinds, "type")
    if kind == "predictive":
        return rows.labelled(undefined(np.where(rows.spare > 0, rows.prediction_errors, np.nan)))
    return rows.labelled(rows.standardized("pearson" if kind == "pearson" else "deviance"))


@public
def rstudent(model: HasWorkingRegression, infl: object = None) -> NamedVector:
    """Residuals, each scaled by the error variance of the fit without its row (R's `rstudent`).

    Args:
        model: An lm or glm.
        infl: Accepted, as in R, and not needed.

    >>> head(rstudent(lm("dist ~ speed", data=data("cars"))), 3)
             1          2          3
     0.2634500  0.8160784 -0.3978115
    """
    rows = Deletion(model, "rstudent")
    return rows.labelled(rows.studentized())


def _working_standardized(rows: Deletion) -> Floats:
    errors = rows.residuals("working")
    return undefined(np.where(rows.spare > 0, errors / np.sqrt(errors @ errors / rows.df * rows.spare), np.nan))


@public
def stdres(object: HasWorkingRegression) -> NamedVector:
    """Standardised residuals (MASS's `stdres`): `rstandard` for an lm, and on the working residuals for a glm.

    Args:
        object: An lm or glm.

    >>> head(stdres(lm("dist ~ speed", data=data("cars"))), 2)
            1         2
    0.2660415 0.8189327
    """
    rows = Deletion(object, "stdres")
    return rows.labelled(_working_standardized(rows))


@public
def studres(object: HasWorkingRegression) -> NamedVector:
    """Studentised residuals (MASS's `studres`): `rstudent` for an lm, and on the working residuals for a glm.

    Args:
        object: An lm or glm.

    >>> head(studres(lm("dist ~ speed", data=data("cars"))), 2)
            1         2
    0.2634500 0.8160784
    """
    rows = Deletion(object, "studres")
    scaled = _working_standardized(rows)
    return rows.labelled(undefined(scaled / np.sqrt((rows.df - np.square(scaled)) / (rows.df - 1))))


@public
def cooks_distance(model: Result, infl: object = None) -> NamedVector | Vector:
    """How far each row moves the coefficients, on the scale of an F statistic (R's `cooks.distance`).

    Args:
        model: An lm, glm or gam.
        infl: Accepted, as in R, and not needed.

    >>> rprint(cooks_distance(lm("dist ~ speed", data=data("cars"))).max())
    [1] 0.3403959
    """
    if own := method_of(model, "cooks_distance"):
        return own()
    rows = Deletion(model, "cooks_distance")
    return rows.labelled(rows.cooks_distance())


@public
def dffits(model: HasWorkingRegression, infl: object = None) -> NamedVector:
    """How far each row moves its own fitted value, in standard errors (R's `dffits`).

    Args:
        model: An lm or glm.
        infl: Accepted, as in R, and not needed.

    >>> head(dffits(lm("dist ~ speed", data=data("cars"))), 2)
             1          2
    0.09490289 0.29397684
    """
    rows = Deletion(model, "dffits")
    return rows.labelled(rows.dffits())


@public
def dfbeta(model: HasWorkingRegression, infl: object = None) -> Matrix:
    """How far each row moves each coefficient (R's `dfbeta`).

    Args:
        model: An lm or glm.
        infl: Accepted, as in R, and not needed.

    >>> head(dfbeta(lm("dist ~ speed", data=data("cars"))), 1)
      (Intercept)       speed
    1   0.6442855 -0.03618868
    """
    rows = Deletion(model, "dfbeta")
    return rows.labelled(rows.dfbeta, 0.0, rows.coefficient_names)


@public
def dfbetas(model: HasWorkingRegression, infl: object = None) -> Matrix:
    """How far each row moves each coefficient, in standard errors (R's `dfbetas`).

    Args:
        model: An lm or glm.
        infl: Accepted, as in R, and not needed.

    >>> head(dfbetas(lm("dist ~ speed", data=data("cars"))), 1)
      (Intercept)       speed
    1  0.09440188 -0.08624563
    """
    rows = Deletion(model, "dfbetas")
    return rows.labelled(rows.dfbetas(), 0.0, rows.coefficient_names)


@public
def covratio(model: HasWorkingRegression, infl: object = None) -> NamedVector:
    """The determinant of the coefficients' covariance without each row, over that with it (R's `covratio`).

    Args:
        model: An lm or glm.
        infl: Accepted, as in R, and not needed.

    >>> head(covratio(lm("dist ~ speed", data=data("cars"))), 2)
           1        2
    1.174881 1.145655
    """
    rows = Deletion(model, "covratio")
    return rows.labelled(undefined(np.where(rows.spare > 0, rows.covariance_ratio(), np.nan)))


def _basic_quantities(rows: Deletion, do_coef: bool, residuals: dict[str, str]) -> NamedList:
    found = NamedList(hat=rows.labelled(rows.hat, 0.0))
    if do_coef:
        found["coefficients"] = rows.labelled(rows.dfbeta, 0.0, rows.coefficient_names)
    found["sigma"] = rows.labelled(rows.sigma, rows.overall_sigma)
    found.update({name: rows.labelled(rows.residuals(kind)) for name, kind in residuals.items()})
    return found


@public
def lm_influence(model: HasWorkingRegression, do_coef: bool = True) -> NamedList:
    """The pieces of the other measures: `hat`, `coefficients`, `sigma` and `wt_res` (R's `lm.influence`).

    Args:
        model: An lm or glm.
        do_coef: Whether to include the changes in the coefficients.

    >>> head(lm_influence(lm("dist ~ speed", data=data("cars"))).sigma, 2)
           1        2
    15.53088 15.43338
    """
    return _basic_quantities(Deletion(model, "lm_influence"), do_coef, {"wt.res": "deviance"})


@public
def influence(model: Result, do_coef: bool = True) -> NamedList | Vector:
    """`lm_influence`, with `dev_res` and `pear_res` in place of `wt_res` for a glm (R's `influence`).

    Args:
        model: An lm or glm. A gam gives its leverages.
        do_coef: Whether to include the changes in the coefficients.

    >>> list(influence(lm("dist ~ speed", data=data("cars"))))
    ['hat', 'coefficients', 'sigma', 'wt.res']
    """
    if own := method_of(model, "influence"):
        return own()
    rows = Deletion(model, "influence")
    residuals = {"wt.res": "deviance"} if rows.model.is_linear else {"dev.res": "deviance", "pear.res": "pearson"}
    return _basic_quantities(rows, do_coef, residuals)
