"""The result of `npreg`, and the verbs on that."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rmodels.core.boundary import public
from rmodels.core.types import MatrixLike
from rmodels.core.verbs import no_method
from rmodels.errors import DataError, warn
from rmodels.formulas.frame import ModelFrame
from rmodels.models.kernel.kernels import ESTIMATORS
from rmodels.models.kernel.predictors import columns_of, rows_of
from rmodels.models.smoothers.points import copy_of
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Frame, NamedList, NamedVector, Vector
from rmodels.printing.numbers import format_number, undefined
from rmodels.printing.result import Plotted, Result, prints_if_unused
from rmodels.printing.text import counted

if TYPE_CHECKING:
    from rmodels.models.kernel.bandwidth import Bandwidths


class KernelRegression(Plotted):
    """The result of `npreg`. Standard errors and gradients are computed when first wanted."""

    bws: "Bandwidths"
    frame: ModelFrame
    """The rows at which the regression is evaluated."""
    points: Floats
    levels: Floats
    """The estimates at `points`."""
    nobs: int
    ntrain: int
    ndim: int
    ynames: str
    trainiseval: bool
    R2: float = math.nan
    MSE: float = math.nan
    MAE: float = math.nan
    MAPE: float = math.nan
    CORR: float = math.nan
    SIGN: float = math.nan
    """These six measure the fit, where the response at `points` is known."""

    r_fields = (
        "bw", "bws", "eval", "mean", "merr", "grad", "gerr", "resid", "R2", "MSE", "MAE", "MAPE", "CORR", "SIGN",
        "nobs", "ntrain", "ndim", "xnames", "ynames", "trainiseval",
    )  # fmt: skip

    bw = copy_of("bws.bw")

    @property
    def xnames(self) -> list[str]:
        return self.bws.xnames

    @property
    def mean(self) -> Vector:
        return self._by_row(self.levels)

    @property
    def merr(self) -> Vector:
        return self._by_row(self._errors)

    @property
    def grad(self) -> Array:
        return self._by_predictor(self._gradients)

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
        residuals = bws.frame.padded(bws.response - (self if self.trainiseval else evaluate(bws)).levels)
        return residuals if bws.formula else Vector(residuals, name="fit")

    @prints_if_unused
    @public
    def summary(self) -> "KernelSummary":
        """The fit, with its residual standard error and R-squared."""
        return KernelSummary(fit=self)

    @public
    def get_fitted(self) -> Vector:
        """The estimates at the evaluation points."""
        return self.mean

    @public
    def get_residuals(self) -> NamedVector | Vector:
        """The residuals of the training rows."""
        return self.resid

    @public
    def predict(
        self, newdata: MatrixLike | None = None, se_fit: bool = False, exdat: MatrixLike | None = None
    ) -> Vector | NamedList:
        """Estimate the mean response at new points, or at the training rows.

        Args:
            newdata: A table with the predictors.
            se_fit: Whether to give a list with the standard errors too.
            exdat: Another name for `newdata`.
        """
        new = evaluate(self.bws, exdat if newdata is None else newdata)
        if not se_fit:
            return new.mean
        scale = new.MSE if new.trainiseval else 0.0
        return NamedList({"fit": new.mean, "se.fit": new.merr, "df": new.nobs, "residual.scale": scale})

    def _by_row(self, values: Floats) -> Vector:
        """np's vectors print without row names."""
        return Vector(self.frame.padded(values), name="fit")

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


def _goodness(observed: Floats, levels: Floats) -> dict[str, float]:
    known = ~np.isnan(observed + levels)
    if not known.any():
        return {}
    y, fit = observed[known], levels[known]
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


def evaluate(bws: "Bandwidths", newdata: MatrixLike | None = None, observed: Floats | None = None) -> KernelRegression:
    """The regression at new points, or at the training rows."""
    smoother = bws.smoother
    if newdata is None:
        frame, points, observed = bws.frame, smoother.points, bws.response
    else:
        frame = bws.frame.for_new_data(columns_of(newdata, bws.xnames), smoother.x.labels)
        points = rows_of(frame, smoother.x.labels).T.copy()
    if observed is not None and len(observed) != len(points):
        raise DataError(f"'eydat' has {len(observed)} values for {len(points)} evaluation points")
    is_complete = np.all(np.isfinite(points), axis=1)
    points = np.where(is_complete[:, None], points, smoother.points[0])
    fits = smoother.fit(bws.widths, bws.response[None], points)
    if unreached := int(np.count_nonzero(is_complete & (fits.mass == 0))):
        warn(f"no training row has any weight at {counted(unreached, 'point')}, so NA stands there: widen 'bws'")
    if ridged := int(np.count_nonzero(is_complete & (fits.mass > 0) & (fits.pivot == 0))):
        warn(f"too few neighbours for a local line at {counted(ridged, 'point')}, where the fit is shrunk: widen 'bws'")
    levels = np.where(is_complete & (fits.mass > 0), fits.levels[:, 0], np.nan)
    goodness = {} if observed is None else _goodness(observed, levels)
    return KernelRegression(
        bws=bws, frame=frame, points=points, levels=levels, nobs=len(frame), ntrain=bws.nobs, ndim=bws.ndim,
        ynames=bws.ynames, trainiseval=newdata is None, **goodness,
    )  # fmt: skip


@public
def gradients(x: KernelRegression, /, errors: bool = False) -> Array:
    """A kernel regression's gradients, a column for each predictor, or their standard `errors` (np's `gradients`).

    Args:
        x: The result of `npreg`.
        errors: Whether to give the standard errors in place of the gradients.

    >>> head(gradients(npreg("dist ~ speed", data=data("cars"), regtype="ll", bws=3)), 1)
             [,1]
    [1,] 2.575747
    """
    return (x.gerr if errors else x.grad) if isinstance(x, KernelRegression) else no_method("gradients", x)


@public
def se(x: KernelRegression, /) -> Vector:
    """The asymptotic standard errors of a kernel regression's fitted values (np's `se`).

    Args:
        x: The result of `npreg`.

    >>> head(se(npreg("dist ~ speed", data=data("cars"), bws=3)), 2)
    [1] 3.657877 3.657877
    """
    return x.merr if isinstance(x, KernelRegression) else no_method("se", x)
