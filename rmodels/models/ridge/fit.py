"""MASS's `lm.ridge`.

With the scaled predictors written as U D V', the coefficients at a penalty k are V diag(d / (d^2 + k)) U'y.
The small triangle of the least-squares core has the same D and V as the rows.
"""

import numpy as np

from rmodels.core.boundary import has_effects, public, records_call
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, VectorLike
from rmodels.core.verbs import no_method
from rmodels.distributions.parameters import as_numbers
from rmodels.errors import ArgumentError, DataError, FitError, some_of
from rmodels.formulas.frame import build_frame
from rmodels.formulas.matrix import build_design
from rmodels.inference.refitting import FormulaModel
from rmodels.language.call import Call
from rmodels.models.lm.fit import finite_triangle, numeric_response
from rmodels.numerics import Floats
from rmodels.numerics.threads import one_blas_thread
from rmodels.printing.containers import Array, Matrix, NamedVector, named
from rmodels.printing.numbers import format_number, format_numbers
from rmodels.printing.render import render
from rmodels.printing.text import say
from rmodels.values.inputs import snapshot

_NOISE = 1e-13


class RidgeModel(FormulaModel):
    """The result of `lm_ridge`. As in R, the field `coef` is on the scaled predictors, and `coef(fit)` is not."""

    penalties: Floats
    scaled: Floats
    """A row of coefficients for each penalty."""
    spreads: Floats
    centers: Floats
    scores: Floats
    ym: float
    kHKB: float
    kLW: float

    r_fields = ("coef", "scales", "Inter", "lambda_", "ym", "xm", "GCV", "kHKB", "kLW")

    @property
    def Inter(self) -> int:
        return int(self.design.intercept)

    def _predictors(self) -> list[str]:
        return self.design.names[self.Inter :]

    def _penalty_names(self) -> list[str]:
        return format_numbers(self.penalties.tolist())

    @property
    def coef(self) -> NamedVector | Matrix:
        if len(self.penalties) == 1:
            return named(self.scaled[0], self._predictors())
        return Matrix(self.scaled.T, index=self._predictors(), columns=self._penalty_names(), copy=True)

    @property
    def scales(self) -> NamedVector:
        return named(self.spreads, self._predictors())

    @property
    def xm(self) -> NamedVector | float:
        return named(self.centers, self._predictors()) if self.Inter else np.nan

    @property
    def lambda_(self) -> Array:
        return self.penalties.copy().view(Array)

    @property
    def GCV(self) -> NamedVector:
        return named(self.scores, self._penalty_names())

    @property
    def coefficients(self) -> NamedVector | Matrix:
        values, names = self.scaled / self.spreads, self._predictors()
        if self.Inter:
            values, names = np.column_stack((self.ym - values @ self.centers, values)), ["", *names]
        if len(values) == 1:
            return named(values[0], names)
        return Matrix(values, index=self._penalty_names(), columns=names)

    def r_text(self, digits: int | None = None) -> str:
        return render(self.coefficients, digits)

    @public
    def get_coef(self) -> NamedVector | Matrix:
        """The coefficients on the predictors' own scales, with a row for each penalty if there are several."""
        return self.coefficients


@records_call
def lm_ridge(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    lambda_: VectorLike = 0,
    *,
    contrasts: Contrasts | None = None,
) -> RidgeModel:
    """Ridge regression at each penalty in `lambda_`, on predictors scaled to a mean square of 1 (MASS's `lm.ridge`).

    Args:
        formula: The model, such as "y ~ x + group".
        data: The table that holds the variables.
        subset: The rows to use, as R text such as "x > 0" or as an array.
        na_action: Rows with missing values meet "na.omit" (the default), "na.exclude" or "na.fail".
        lambda_: One penalty, or several.
        contrasts: It maps factors to names such as "contr.sum", or to matrices.

    >>> lm_ridge("mpg ~ wt + hp", data=data("mtcars"), lambda_=[0, 1.5])
                        wt          hp
    0.0 37.22727 -3.877831 -0.03177295
    1.5 36.66974 -3.694227 -0.03199904
    """
    penalties = as_numbers(lambda_, "lambda_").flatten()
    if not (len(penalties) and np.isfinite(penalties).all()):
        raise ArgumentError("'lambda_' must be one or more finite numbers")
    frame = build_frame(formula, data, subset, na_action=na_action)
    design, response, count = build_design(frame, contrasts), numeric_response(frame), len(frame)
    first = int(design.intercept)
    if response.ndim > 1 or len(design.names) == first:
        raise DataError("lm_ridge needs one response and at least one predictor")
    triangle = finite_triangle(design.on(frame), response if frame.offset is None else response - frame.offset)
    means = triangle[0, 1:] / triangle[0, 0] if first else np.full(triangle.shape[1], np.nan)
    x, y = triangle[first:, first:-1], triangle[first:, -1]
    lengths, width = np.linalg.norm(x, axis=0), x.shape[1]
    if (flat := lengths <= _NOISE * np.linalg.norm(triangle[:, first:-1], axis=0)).any():
        raise DataError(f"cannot scale a constant predictor: {some_of(np.array(design.names[first:])[flat].tolist())}")
    spreads = lengths / np.sqrt(count)
    with one_blas_thread(*x.shape):
        u, d, vt = np.linalg.svd(x / spreads, full_matrices=False)
    is_singular = len(d) < width or d[-1] <= _NOISE * d[0]
    if is_singular and not penalties.all():
        raise FitError("the predictors are collinear, so every value of 'lambda_' must be above 0")
    effects, divisors = y @ u, d**2 + penalties[:, None]
    least_rss = np.sum(np.square(y - u @ effects))
    rss = least_rss + np.square(effects * penalties[:, None] / divisors).sum(axis=1)
    variance = least_rss / (count - width - first) if count > width + first and not is_singular else np.nan
    return RidgeModel(
        call=call,
        frame=frame,
        design=design,
        fitter=lm_ridge,
        settings={"lambda_": penalties, "contrasts": snapshot(contrasts)},
        penalties=penalties,
        scaled=(d * effects / divisors) @ vt,
        spreads=spreads,
        centers=means[:-1],
        scores=rss / (count - (d**2 / divisors).sum(axis=1)) ** 2,
        ym=float(means[-1]),
        kHKB=float((width - 2) * variance / np.sum(np.square(effects / d))),
        kLW=float((width - 2) * variance * count / (effects @ effects)),
    )


@has_effects
@public
def select(x: RidgeModel, /) -> None:
    """Print three choices of penalty for a ridge regression (MASS's `select`).

    Args:
        x: A fit of `lm_ridge`.

    >>> select(lm_ridge("mpg ~ wt + hp + qsec", data=data("mtcars"), lambda_=range(5)))
    modified HKB estimator is 0.3343443
    modified L-W estimator is 0.2262148
    smallest value of GCV  at 2
    """
    fit = x if isinstance(x, RidgeModel) else no_method("select", x)
    say(f"modified HKB estimator is {format_number(fit.kHKB)} \n")
    say(f"modified L-W estimator is {format_number(fit.kLW)} \n")
    say(f"smallest value of GCV  at {format_number(fit.penalties[fit.scores.argmin()])} \n")
