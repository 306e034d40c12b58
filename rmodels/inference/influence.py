"""Leverage, scaled residuals and measures of influence, for lm and glm.

In R, `infl` saves working out `lm.influence` again. Here that is quick, so it is accepted and not needed.
"""

from typing import Any

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.verbs import method_of
from rmodels.inference.deletion import Deletion
from rmodels.printing.containers import Matrix, NamedList, NamedVector
from rmodels.printing.numbers import undefined


@public
def hatvalues(model: Any, infl: Any = None) -> Any:
    """Leverages: the diagonal of the hat matrix of an lm, glm, gam or smoothing spline (R's `hatvalues`).

    >>> head(hatvalues(lm("dist ~ speed", data=data("cars"))), 3)
             1          2          3
    0.11486131 0.11486131 0.07150365
    """
    if own := method_of(model, "hatvalues"):
        return own()
    rows = Deletion(model, "hatvalues")
    return rows.labelled(rows.hat, 0.0)


@public
def rstandard(model: Any, infl: Any = None, *, type: str | None = None) -> NamedVector:
    """Residuals scaled to unit variance (R's `rstandard`).

    `type` is "sd.1" or "predictive" (leave-one-out errors) for an lm, and "deviance" or "pearson" for a glm.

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
def rstudent(model: Any, infl: Any = None) -> NamedVector:
    """Residuals, each scaled by the error variance of the fit without its row (R's `rstudent`).

    >>> head(rstudent(lm("dist ~ speed", data=data("cars"))), 3)
             1          2          3
     0.2634500  0.8160784 -0.3978115
    """
    rows = Deletion(model, "rstudent")
    return rows.labelled(rows.studentized())


def _working_standardized(rows: Deletion) -> Any:
    errors = rows.residuals("working")
    return undefined(np.where(rows.spare > 0, errors / np.sqrt(errors @ errors / rows.df * rows.spare), np.nan))


@public
def stdres(object: Any) -> NamedVector:
    """Standardised residuals (MASS's `stdres`): `rstandard` for an lm, and on the working residuals for a glm.

    >>> head(stdres(lm("dist ~ speed", data=data("cars"))), 2)
            1         2
    0.2660415 0.8189327
    """
    rows = Deletion(object, "stdres")
    return rows.labelled(_working_standardized(rows))


@public
def studres(object: Any) -> NamedVector:
    """Studentised residuals (MASS's `studres`): `rstudent` for an lm, and on the working residuals for a glm.

    >>> head(studres(lm("dist ~ speed", data=data("cars"))), 2)
            1         2
    0.2634500 0.8160784
    """
    rows = Deletion(object, "studres")
    scaled = _working_standardized(rows)
    return rows.labelled(undefined(scaled / np.sqrt((rows.df - np.square(scaled)) / (rows.df - 1))))


@public
def cooks_distance(model: Any, infl: Any = None) -> Any:
    """How far each row moves the coefficients, on the scale of an F statistic (R's `cooks.distance`).

    >>> rprint(cooks_distance(lm("dist ~ speed", data=data("cars"))).max())
    [1] 0.3403959
    """
    if own := method_of(model, "cooks_distance"):
        return own()
    rows = Deletion(model, "cooks_distance")
    return rows.labelled(rows.cooks_distance())


@public
def dffits(model: Any, infl: Any = None) -> NamedVector:
    """How far each row moves its own fitted value, in standard errors (R's `dffits`).

    >>> head(dffits(lm("dist ~ speed", data=data("cars"))), 2)
             1          2
    0.09490289 0.29397684
    """
    rows = Deletion(model, "dffits")
    return rows.labelled(rows.dffits())


@public
def dfbeta(model: Any, infl: Any = None) -> Matrix:
    """How far each row moves each coefficient (R's `dfbeta`).

    >>> head(dfbeta(lm("dist ~ speed", data=data("cars"))), 1)
      (Intercept)       speed
    1   0.6442855 -0.03618868
    """
    rows = Deletion(model, "dfbeta")
    return rows.labelled(rows.dfbeta, 0.0, rows.coefficient_names)


@public
def dfbetas(model: Any, infl: Any = None) -> Matrix:
    """How far each row moves each coefficient, in standard errors (R's `dfbetas`).

    >>> head(dfbetas(lm("dist ~ speed", data=data("cars"))), 1)
      (Intercept)       speed
    1  0.09440188 -0.08624563
    """
    rows = Deletion(model, "dfbetas")
    return rows.labelled(rows.dfbetas(), 0.0, rows.coefficient_names)


@public
def covratio(model: Any, infl: Any = None) -> NamedVector:
    """The determinant of the coefficients' covariance without each row, over that with it (R's `covratio`).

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
def lm_influence(model: Any, do_coef: bool = True) -> NamedList:
    """The pieces of the other measures: `hat`, `coefficients`, `sigma` and `wt_res` (R's `lm.influence`).

    >>> head(lm_influence(lm("dist ~ speed", data=data("cars"))).sigma, 2)
           1        2
    15.53088 15.43338
    """
    return _basic_quantities(Deletion(model, "lm_influence"), do_coef, {"wt.res": "deviance"})


@public
def influence(model: Any, do_coef: bool = True) -> Any:
    """`lm_influence`, with `dev_res` and `pear_res` in place of `wt_res` for a glm (R's `influence`).

    For a gam it is the leverages.

    >>> list(influence(lm("dist ~ speed", data=data("cars"))))
    ['hat', 'coefficients', 'sigma', 'wt.res']
    """
    if own := method_of(model, "influence"):
        return own()
    rows = Deletion(model, "influence")
    residuals = {"wt.res": "deviance"} if rows.model.is_linear else {"dev.res": "deviance", "pear.res": "pearson"}
    return _basic_quantities(rows, do_coef, residuals)
