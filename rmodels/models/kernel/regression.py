"""`npreg`, its result, and the verbs on that."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rmodels import generics
from rmodels.core.boundary import public, records_call
from rmodels.core.matching import passes_on
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.formulas.frame import ModelFrame
from rmodels.language.call import Call
from rmodels.models.kernel.bandwidth import Bandwidths, bandwidths_for, npregbw
from rmodels.models.kernel.kernels import ESTIMATORS
from rmodels.models.kernel.predictors import columns_of
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Frame, Matrix, NamedList, NamedVector, Vector
from rmodels.printing.numbers import format_number, undefined
from rmodels.printing.result import Plotted, Result
from rmodels.printing.text import counted
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers


class KernelRegression(Plotted):
    """The result of `npreg`. Standard errors and gradients are computed when first wanted."""

    bws: Bandwidths
    frame: ModelFrame
    """The rows at which the regression is evaluated."""
    points: Floats
    levels: Floats
    """The estimates at `points`."""
    observed: Floats | None
    """The response at `points`, where it is known."""

    r_fields = (
        "bw", "bws", "eval", "mean", "merr", "grad", "gerr", "resid", "R2", "MSE", "MAE", "MAPE", "CORR", "SIGN",
        "nobs", "ntrain", "ndim", "xnames", "ynames", "trainiseval",
    )  # fmt: skip

    bw = property(lambda self: self.bws.bw)
    nobs = property(lambda self: len(self.frame))
    ntrain = property(lambda self: self.bws.nobs)
    ndim = property(lambda self: self.bws.ndim)
    xnames = property(lambda self: self.bws.xnames)
    ynames = property(lambda self: self.bws.ynames)
    trainiseval = property(lambda self: self.frame is self.bws.frame)
    mean = property(lambda self: self._by_row(self.levels))
    merr = property(lambda self: self._by_row(self._errors))
    grad = property(lambda self: self._by_predictor(self._gradients))
    R2 = property(lambda self: self._goodness.get("R2", math.nan))
    MSE = property(lambda self: self._goodness.get("MSE", math.nan))
    MAE = property(lambda self: self._goodness.get("MAE", math.nan))
    MAPE = property(lambda self: self._goodness.get("MAPE", math.nan))
    CORR = property(lambda self: self._goodness.get("CORR", math.nan))
    SIGN = property(lambda self: self._goodness.get("SIGN", math.nan))

    @property
    def eval(self) -> Frame:
        return self.frame.table()[self.xnames]

    @property
    def gerr(self) -> Array:
        smoother = self.bws.smoother
        ratios = smoother.gradient_error_ratios(self.bws.widths)[smoother.x.places]
        return self._by_predictor(np.outer(self._errors, ratios))

    @property
    def resid(self) -> NamedVector | Vector:
        """The residuals of the training rows."""
        bws = self.bws
        residuals = bws.response - (self if self.trainiseval else evaluate(bws)).levels
        return bws.frame.padded(residuals) if bws.has_formula else _unnamed(bws.frame.padded(residuals))

    def _by_row(self, values: Floats) -> Vector:
        return _unnamed(self.frame.padded(values))

    def _by_predictor(self, values: Floats) -> Array:
        return np.array(self.frame.padded(np.where(np.isnan(self.levels[:, None]), np.nan, values))).view(Array)

    @cached_property
    @public
    def _errors(self) -> Floats:
        errors = self.bws.smoother.errors(self.bws.widths, self.bws.response[None], self.points)[:, 0]
        return np.where(np.isnan(self.levels), np.nan, errors)

    @cached_property
    @public
    def _gradients(self) -> Floats:
        smoother = self.bws.smoother
        return smoother.gradients(self.bws.widths, self.bws.response[None], smoother.x.places, self.points)[:, 0]

    @cached_property
    @public
    def _goodness(self) -> dict[str, float]:
        if self.observed is None:
            return {}
        known = ~np.isnan(self.observed + self.levels)
        if not known.any():
            return {}
        y, fit = self.observed[known], self.levels[known]
        spread, explained, centred = y - y.mean(), fit - y.mean(), fit - fit.mean()
        measures = {
            "R2": (spread @ explained) ** 2 / (spread @ spread) / (explained @ explained),
            "MSE": np.mean((y - fit) ** 2),
            "MAE": np.mean(np.abs(y - fit)),
            "MAPE": np.mean(np.abs((y - fit) / np.where(y == 0, (y + fit) / 2, y))),
            "CORR": spread @ centred / np.sqrt((spread @ spread) * (centred @ centred)),
            "SIGN": np.mean(y * fit >= 0),
        }
        return {name: undefined(value) for name, value in measures.items()}

    def text(self, digits: int | None, omitted: str = "", goodness: str = "") -> str:
        bws = self.bws
        evaluated = "" if self.trainiseval else f" and {self.nobs} evaluation points,"
        return (
            f"\nRegression Data: {self.ntrain} training points,{evaluated} in {self.ndim} variable(s)\n{omitted}"
            f"{bws.table_text(digits)}\nKernel Regression Estimator: {ESTIMATORS[bws.regtype]}\n"
            f"Bandwidth Type: Fixed\n{goodness}{bws.kernels_text()}\n"
        )

    def r_text(self, digits: int | None = None) -> str:
        return self.text(digits)


class KernelSummary(Result):
    """The result of `summary` on a kernel regression."""

    fit: KernelRegression

    def r_text(self, digits: int | None = None) -> str:
        error, explained = (format_number(each, digits) for each in (math.sqrt(self.fit.MSE), self.fit.R2))
        goodness = f"Residual standard error: {error}\nR-squared: {explained}\n"
        return self.fit.text(digits, self.fit.bws.omitted_text(), goodness)


def _unnamed(values: pd.Series | Matrix) -> Vector:
    """np's vectors print without row names."""
    return Vector(values, name="fit")


def evaluate(bws: Bandwidths, newdata: Any = None, observed: Any = None) -> KernelRegression:
    """The regression at new points, or at the training rows."""
    smoother = bws.smoother
    if newdata is None:
        frame, points, observed = bws.frame, smoother.points, bws.response
    else:
        frame = bws.frame.for_new_data(columns_of(newdata, bws.xnames), smoother.x.labels)
        points = smoother.x.points(frame)
    if observed is not None and len(observed) != len(points):
        raise DataError(f"'eydat' has {len(observed)} values for {len(points)} evaluation points")
    is_complete: Any = np.isfinite(points).all(axis=1)
    points = np.where(is_complete[:, None], points, smoother.points[0])
    fits = smoother.fit(bws.widths, bws.response[None], points)
    if unreached := int(np.count_nonzero(is_complete & (fits.mass == 0))):
        warn(f"no training row has any weight at {counted(unreached, 'point')}, so NA stands there: widen 'bws'")
    if ridged := int(np.count_nonzero(is_complete & (fits.mass > 0) & (fits.pivot == 0))):
        warn(f"too few neighbours for a local line at {counted(ridged, 'point')}, where the fit is shrunk: widen 'bws'")
    levels = np.where(is_complete & (fits.mass > 0), fits.levels[:, 0], np.nan)
    return KernelRegression(bws=bws, frame=frame, points=points, levels=levels, observed=observed)


@records_call
@passes_on(npregbw)
def npreg(
    call: Call,
    /,
    formula: Any = None,
    data: Any = None,
    newdata: Any = None,
    y_eval: bool = False,
    *,
    bws: Any = None,
    txdat: Any = None,
    tydat: Any = None,
    exdat: Any = None,
    eydat: Any = None,
    gradients: bool = False,
    residuals: bool = False,
    **options: Any,
) -> KernelRegression:
    """Fit a kernel regression (`npreg` in R's package np).

    Give the result of `npregbw`, or a formula with any of the arguments of `npregbw`. Numbers in `bws` are used as
    they are. With `newdata` the fit is evaluated there, and `y_eval` measures it against the response there.
    Gradients and residuals are always available, whatever `gradients` and `residuals` say.

    >>> fit = npreg("dist ~ speed", data=data("cars"), regtype="ll", bws=3)
    >>> predict(fit, newdata={"speed": [10, 20]})
    [1] 21.88117 59.02846
    """
    if txdat is not None or tydat is not None:
        options |= {"xdat": txdat, "ydat": tydat}
        call = call.updated(xdat=call.arguments.get("txdat"))
    chosen = bandwidths_for(call, formula, data, bws, options)
    newdata = exdat if newdata is None else newdata
    if y_eval and newdata is not None:
        eydat = chosen.frame.for_new_data(newdata, [chosen.frame.terms.response]).response
    if eydat is not None and newdata is None:
        raise ArgumentError("'eydat' is the response at new points, so it needs 'exdat' or 'newdata'")
    return evaluate(chosen, newdata, None if eydat is None else numbers(to_value(eydat, "eydat"), "'eydat'").flatten())


@public
def gradients(x: Any, /, errors: bool = False) -> Any:
    """A kernel regression's gradients, a column for each predictor, or their standard `errors` (np's `gradients`).

    >>> head(gradients(npreg("dist ~ speed", data=data("cars"), regtype="ll", bws=3)), 1)
             [,1]
    [1,] 2.575747
    """
    return (x.gerr if errors else x.grad) if isinstance(x, KernelRegression) else no_method("gradients", x)


@public
def se(x: Any, /) -> Any:
    """The asymptotic standard errors of a kernel regression's fitted values (np's `se`).

    >>> head(se(npreg("dist ~ speed", data=data("cars"), bws=3)), 2)
    [1] 3.657877 3.657877
    """
    return x.merr if isinstance(x, KernelRegression) else no_method("se", x)


@generics.summary.register(KernelRegression)
def _summary(fit: KernelRegression) -> KernelSummary:
    return KernelSummary(fit=fit)


@generics.fitted.register(KernelRegression)
def _fitted(fit: KernelRegression) -> Vector:
    return fit.mean


@generics.residuals.register(KernelRegression)
def _residuals(fit: KernelRegression) -> NamedVector | Vector:
    return fit.resid


@generics.predict.register(KernelRegression)
def _predict(fit: KernelRegression, newdata: Any = None, se_fit: bool = False, exdat: Any = None) -> Any:
    new = evaluate(fit.bws, exdat if newdata is None else newdata)
    if not se_fit:
        return new.mean
    scale = new.MSE if new.trainiseval else 0.0
    return NamedList({"fit": new.mean, "se.fit": new.merr, "df": new.nobs, "residual.scale": scale})


@generics.predict.register(Bandwidths)
def _fit_with(bws: Bandwidths, newdata: Any = None) -> KernelRegression:
    return evaluate(bws, newdata)
