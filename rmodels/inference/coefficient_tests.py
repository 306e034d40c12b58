"""Wald tests of single coefficients, from the fit's own covariance or another."""

import math
from collections.abc import Callable
from typing import Any, ClassVar, TypeAlias, cast

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public
from rmodels.core.types import MatrixLike, Selection
from rmodels.errors import ArgumentError, some_of
from rmodels.inference.coefficients import CoefficientTable
from rmodels.inference.estimates import HasEstimates, estimates_of, root_of, wald_intervals
from rmodels.inference.regression import HasWorkingRegression
from rmodels.inference.sandwich import hccm
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix
from rmodels.printing.tables import Cells, coefficient_cells

Covariance: TypeAlias = MatrixLike | Callable[..., MatrixLike]


def supplied_covariance(fit: HasEstimates, vcov: Covariance | None, white_adjust: bool | str = False) -> Floats | None:
    """The covariance of the coefficients that are not aliased, if the caller asked for other than the fit's own."""
    if white_adjust and vcov is None:
        vcov = hccm(cast(HasWorkingRegression, fit), "hc3" if white_adjust is True else str(white_adjust))
    if vcov is None:
        return None
    given: Any = vcov(fit) if callable(vcov) else vcov
    found = fit.estimates
    names, kept = found.kept_names, found.kept
    is_labelled = isinstance(given, pd.DataFrame) and given.index.dtype.kind not in "iu"
    if is_labelled and not given.index.tolist() == given.columns.tolist() == names:
        if absent := [name for name in names if name not in given.index or name not in given.columns]:
            raise ArgumentError(f"'vcov' has no row and column for {some_of(absent)}: is it from another fit?")
        given = given.loc[names, names]
    matrix = given.to_numpy() if is_labelled else np.asarray(given)
    if matrix.shape == (len(found.names),) * 2:
        matrix = matrix[np.ix_(kept, kept)]
    if matrix.shape != (len(kept),) * 2 or matrix.dtype.kind not in "fiu":
        raise ArgumentError(f"'vcov' must be a {len(kept)} by {len(kept)} matrix, or a function that gives one")
    return matrix.astype(float)


def supplied_root(fit: HasEstimates, vcov: Covariance | None) -> Floats:
    """A root of the supplied covariance, or else of the fit's own, with zeros for the aliased coefficients."""
    found = fit.estimates
    if (supplied := supplied_covariance(fit, vcov)) is None:
        return found.root * math.sqrt(found.scale)
    root = np.zeros((len(found.names), len(supplied)))
    root[found.kept] = root_of(supplied)
    return root


class CoefficientTests(Matrix):
    """The result of `coeftest`. Any part of it is a plain matrix."""

    _metadata: ClassVar = [*Matrix._metadata, "_df"]
    _df = math.inf

    def round(self, *args: object, **options: object) -> "CoefficientTests":
        return CoefficientTests(super().round(*args, **options)).__finalize__(self)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        return coefficient_cells(self.row_names(), self.columns.tolist(), self.to_numpy(), digits, signif_stars)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:  # type: ignore[override]
        return f"\n{self.columns[2][0]} test of coefficients:\n\n{self.cells(digits, signif_stars).text()}\n"

    @public
    def confint(self, parm: Selection | None = None, level: float = 0.95) -> Matrix:
        """Intervals from the same standard errors.

        Args:
            parm: The coefficients' names, or numbers from 1. The default is all.
            level: The confidence level.
        """
        values, errors = self.to_numpy()[:, :2].T
        return wald_intervals(self.index.tolist(), values, errors, self._df, parm, level)


@public
def coeftest(
    x: HasEstimates, vcov: Covariance | None = None, df: float | None = None, **vcov_options: object
) -> CoefficientTests:
    """Wald tests of the coefficients of any model that has them (lmtest's `coeftest`).

    Args:
        x: The fit.
        vcov: Another covariance matrix, or a function such as `vcovHC` that makes one from the fit.
        df: The degrees of freedom, or `np.inf` for z tests. An lm or nls gets t tests, and other models z tests.
        **vcov_options: Arguments for the function `vcov`.

    >>> coeftest(lm("dist ~ speed", data=data("cars")), vcovHC, type="HC1")["Std. Error"]
    (Intercept)       speed
       5.656150    0.406902
    """
    found = estimates_of(x, "coeftest")
    if vcov_options and not callable(vcov):
        raise ArgumentError(f"unused argument '{next(iter(vcov_options))}' in coeftest(): 'vcov' is not a function")
    df = found.df if df is None else df
    df = math.inf if df in (0, math.inf) else check_number(df, "df", above=0)
    covariance = supplied_covariance(x, vcov(x, **vcov_options) if callable(vcov) else vcov)
    errors = found.errors()[found.kept] if covariance is None else np.sqrt(covariance.diagonal())
    values = found.values[found.kept]
    table = CoefficientTable.of(found.names, found.kept, values, errors, None if df == math.inf else df)
    tests = CoefficientTests(table.values, index=table.kept_names, columns=table.columns, copy=False)
    if covariance is None and found.is_aliased:  # R's own covariance has rows of NA for these
        tests = CoefficientTests(tests.reindex(found.names))
    tests._df = df
    return tests


@public
def coefci(
    x: HasEstimates,
    parm: Selection | None = None,
    level: float = 0.95,
    vcov: Covariance | None = None,
    df: float | None = None,
    **vcov_options: object,
) -> Matrix:
    """The Wald intervals that go with `coeftest`'s tests (lmtest's `coefci`).

    Args:
        x: The fit.
        parm: The coefficients' names, or numbers from 1. The default is all.
        level: The confidence level.
        vcov: Another covariance matrix, or a function such as `vcovHC` that makes one from the fit.
        df: The degrees of freedom, or `np.inf` for normal quantiles.
        **vcov_options: Arguments for the function `vcov`.

    >>> coefci(lm("dist ~ speed", data=data("cars")), "speed")
             2.5 %   97.5 %
    speed 3.096964 4.767853
    """
    return coeftest(x, vcov, df, **vcov_options).confint(parm, level)
