"""Covariances that allow unequal error variances, and tests of coefficients that can use them.

Each is B X' diag(omega) X B, where B is the inverse of X'WX and omega is a squared score residual with a
correction for its leverage (Zeileis 2004, "Econometric computing with HC and HAC covariance matrix estimators").
"""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy import special

from rmodels import generics
from rmodels.diagnostics.deletion import Deletion
from rmodels.diagnostics.regression import Regression
from rmodels.errors import ArgumentError, some_of, warn
from rmodels.models.base import chosen_positions, interval_table
from rmodels.models.coefficients import CoefficientTable
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix
from rmodels.printing.numbers import undefined
from rmodels.printing.tables import Cells, coefficient_cells
from rmodels.syntax.arguments import check_level, check_number, choose
from rmodels.syntax.boundary import public

# The power of 1 - h that divides each squared residual, given the leverages over their mean.
_POWERS: dict[str, Callable[[Floats], Any]] = {
    "HC2": lambda ratio: 1,
    "HC3": lambda ratio: 2,
    "HC4": lambda ratio: np.minimum(4, ratio),
    "HC4m": lambda ratio: np.minimum(1, ratio) + np.minimum(1.5, ratio),
    "HC5": lambda ratio: np.minimum(ratio, max(4, 0.7 * ratio.max())) / 2,
}
_HIGHEST_LEVERAGE = 1 - np.finfo(float).eps ** 0.5


@public
def vcovHC(x: Any, type: str = "HC3") -> Matrix:
    """The heteroskedasticity-consistent covariance of an lm's or glm's coefficients (sandwich's `vcovHC`).

    `type` is "HC0" (White's) to "HC5", "HC4m", or "const" for equal variances.

    >>> vcovHC(lm("dist ~ speed", data=data("cars")), type="HC1")
                (Intercept)      speed
    (Intercept)   31.992028 -2.1599931
    speed         -2.159993  0.1655692
    """
    kind = choose(type, ("HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5"), "type")
    rows = Deletion(x, "vcovHC")
    weights = rows.model.weights
    omega = np.square(rows.residuals("working")) * (1.0 if weights is None else weights[rows.used])
    if kind == "const":
        omega[:] = omega.sum() / rows.df
    else:
        _warn_of_full_leverage(rows, kind)
    if kind == "HC1":
        omega *= np.divide(len(omega), rows.df)
    elif kind in _POWERS:
        omega = np.where(rows.spare > 0, omega / rows.spare ** _POWERS[kind](rows.hat / rows.hat.mean()), np.nan)
    scales = np.zeros(len(rows.frame))
    scales[rows.used] = np.sqrt(omega)
    root, meat = rows.solution.covariance_root(), np.zeros((rows.rank, rows.rank))
    for span, block in rows.model.rows.blocks():
        scores = (root.T @ block.T) * scales[span]  # in orthonormal coordinates, which keeps the digits
        meat += scores @ scores.T
    root, names = root[rows.solution.kept], rows.coefficient_names
    return Matrix(undefined(root @ meat @ root.T), index=names, columns=names, copy=False)


def _warn_of_full_leverage(rows: Deletion, kind: str) -> None:
    if len(full := np.flatnonzero(rows.hat > _HIGHEST_LEVERAGE)):
        trouble = (
            "are numerically unstable for hat values close to 1 (and undefined if exactly 1)"
            if kind in _POWERS
            else "become (close to) singular if hat values are (close to) 1"
        )
        warn(f"{kind} covariances {trouble} as for observation(s) {some_of(rows.rows.names(full), 10)}")


@public
def hccm(model: Any, type: str = "hc3") -> Matrix:
    """`vcovHC` under car's name, with the types "hc0" to "hc4" (car's `hccm`).

    >>> hccm(lm("dist ~ speed", data=data("cars"))).loc["speed"]
    (Intercept)       speed
     -2.3898767   0.1827881
    """
    return vcovHC(model, choose(type, ("hc3", "hc0", "hc1", "hc2", "hc4"), "type").upper())


def supplied_covariance(model: Regression, vcov: Any, white_adjust: Any = False) -> Floats | None:
    """The covariance of the coefficients that are not aliased, if the caller asked for other than the fit's own."""
    if white_adjust and vcov is None:
        vcov = hccm(model.fit, "hc3" if white_adjust is True else white_adjust)
    if vcov is None:
        return None
    given, kept = vcov(model.fit) if callable(vcov) else vcov, model.solution.kept
    names = [model.names[column] for column in kept]
    is_labelled = isinstance(given, pd.DataFrame) and given.index.dtype.kind not in "iu"
    if is_labelled and not given.index.tolist() == given.columns.tolist() == names:
        if absent := [name for name in names if name not in given.index or name not in given.columns]:
            raise ArgumentError(f"'vcov' has no row and column for {some_of(absent)}: is it from another fit?")
        given = given.loc[names, names]
    matrix = given.to_numpy() if is_labelled else np.asarray(given)
    if matrix.shape == (len(model.names),) * 2:
        matrix = matrix[np.ix_(kept, kept)]
    if matrix.shape != (len(kept),) * 2 or matrix.dtype.kind not in "fiu":
        raise ArgumentError(f"'vcov' must be a {len(kept)} by {len(kept)} matrix, or a function that gives one")
    return matrix.astype(float)


class CoefficientTests(Matrix):
    """The result of `coeftest`. Any part of it is a plain matrix."""

    _metadata: ClassVar = [*Matrix._metadata, "_df"]
    _df: float | None = None

    def round(self, *args: Any, **options: Any) -> "CoefficientTests":
        return CoefficientTests(super().round(*args, **options)).__finalize__(self)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        return coefficient_cells(self.row_names(), self.columns.tolist(), self.to_numpy(), digits, signif_stars)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:  # type: ignore[override]
        return f"\n{self.columns[2][0]} test of coefficients:\n\n{self.cells(digits, signif_stars).text()}\n"


@generics.confint.register(CoefficientTests)
def _intervals(tests: CoefficientTests, parm: Any = None, level: float = 0.95) -> Matrix:
    names, upper = tests.index.tolist(), (1 + check_level(level)) / 2
    chosen = chosen_positions(names, parm)
    estimates, errors = tests.to_numpy()[chosen, :2].T
    margins = errors * (special.ndtri(upper) if tests._df is None else special.stdtrit(tests._df, upper))
    return interval_table([names[at] for at in chosen], estimates - margins, estimates + margins, level)


@public
def coeftest(x: Any, vcov: Any = None, df: float | None = None, **vcov_options: Any) -> CoefficientTests:
    """Wald tests of the coefficients of an lm or glm (lmtest's `coeftest`).

    `vcov` is a covariance matrix, or a function such as `vcovHC` that gets the fit and any other keywords.
    An lm gets t tests and a glm z tests, unless `df` says otherwise; `df=np.inf` means z.

    >>> coeftest(lm("dist ~ speed", data=data("cars")), vcovHC, type="HC1")["Std. Error"]
    (Intercept)       speed
       5.656150    0.406902
    """
    model = Regression.of(x, "coeftest")
    if vcov_options and not callable(vcov):
        raise ArgumentError(f"unused argument '{next(iter(vcov_options))}' in coeftest(): 'vcov' is not a function")
    if df is None and model.is_linear:
        df = x.df_residual
    df = None if df in (None, 0, np.inf) else check_number(df, "df", above=0)
    covariance = supplied_covariance(model, vcov(x, **vcov_options) if vcov_options else vcov)
    errors = np.sqrt((model.covariance() if covariance is None else covariance).diagonal())
    table = CoefficientTable.of(model.names, model.solution.kept, model.estimates, errors, df)
    tests = CoefficientTests(table.values, index=table.kept_names, columns=table.columns, copy=False)
    if covariance is None and model.is_aliased:  # R's own covariance has rows of NA for these
        tests = CoefficientTests(tests.reindex(model.names))
    tests._df = df
    return tests
