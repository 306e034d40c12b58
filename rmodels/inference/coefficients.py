"""The table of coefficients and their tests, as every model's summary holds and prints it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from rmodels.core.records import Record
from rmodels.language.call import Call
from rmodels.numerics import Floats, Integers
from rmodels.numerics.quantiles import quantiles
from rmodels.printing.containers import Array, Matrix, NamedVector, named_matrix
from rmodels.printing.layout import matrix_text, named_vector_text
from rmodels.printing.numbers import format_numbers, round_decimals, undefined, zap_small
from rmodels.printing.result import Result
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells, coefficient_cells


class CoefficientTable(Record):
    """Estimates, standard errors, statistics and p-values of the coefficients that are not aliased."""

    names: Sequence[str]
    """All coefficients, aliased ones too."""
    kept: Integers
    values: Floats
    statistic: str

    @classmethod
    def of(
        cls, names: Sequence[str], kept: Integers, estimates: Floats, errors: Floats, df: float | None
    ) -> "CoefficientTable":
        """t tests on `df` degrees of freedom, or z tests where that is None."""
        ratios = estimates / errors
        tails = special.ndtr(-np.abs(ratios)) if df is None else special.stdtr(df, -np.abs(ratios))
        values = undefined(np.array((estimates, errors, ratios, 2 * tails)).T)
        return cls(names=names, kept=kept, values=values, statistic="z" if df is None else "t")

    @property
    def columns(self) -> list[str]:
        return ["Estimate", "Std. Error", f"{self.statistic} value", f"Pr(>|{self.statistic}|)"]

    @property
    def kept_names(self) -> list[str]:
        return [self.names[column] for column in self.kept.tolist()]

    def matrix(self) -> Matrix:
        return named_matrix(self.values, self.kept_names, self.columns)

    def cells(self, digits: int, signif_stars: bool | None = None) -> Cells:
        """The printed table, which has a row of NA for each aliased coefficient."""
        values = self.values
        if len(self.kept) < len(self.names):
            values = np.full((len(self.names), 4), np.nan)
            values[self.kept] = self.values
        return coefficient_cells(self.names, self.columns, values, digits, signif_stars)

    def text(self, digits: int, signif_stars: bool | None = None) -> str:
        if not self.names:
            return "No Coefficients\n"
        aliased = len(self.names) - len(self.kept)
        note = f" ({aliased} not defined because of singularities)" if aliased else ""
        return f"Coefficients:{note}\n{self.cells(digits, signif_stars).text()}"


def five_numbers_text(residuals: Floats, digits: int, gap: int = 1) -> str:
    """The quartiles of the residuals, as a summary shows them."""
    cells = format_numbers(zap_small(quantiles(residuals), digits + 1), digits)
    return named_vector_text(("Min", "1Q", "Median", "3Q", "Max"), cells, gap)


def correlation_of(covariance: Floats) -> Floats:
    spread = np.sqrt(covariance.diagonal())
    return covariance / np.outer(spread, spread)


class RegressionSummary(Result):
    """What the summaries of `lm` and `glm` share."""

    fit: Any
    call: Call
    table: CoefficientTable
    shows_correlation: bool

    @property
    def terms(self) -> object:
        return self.fit.terms

    @property
    def coefficients(self) -> Matrix:
        return self.table.matrix()

    @property
    def aliased(self) -> NamedVector:
        return NamedVector(np.isnan(self.fit.solution.coefficients), index=self.table.names)

    @property
    def df(self) -> Array:
        return np.array([self.fit.rank, self.fit.df_residual, len(self.table.names)]).view(Array)

    @property
    def cov_unscaled(self) -> Matrix:
        names = self.table.kept_names
        return Matrix(self.fit.solution.unscaled_covariance(), index=names, columns=names)

    @property
    def correlation(self) -> Matrix:
        names = self.table.kept_names
        return Matrix(correlation_of(self.fit.solution.unscaled_covariance()), index=names, columns=names)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        return self.table.cells(digits or fewer_digits(), signif_stars)

    def correlation_text(self, digits: int) -> str:
        """The lower triangle of the coefficients' correlations, or nothing for a single coefficient."""
        names, size = self.table.kept_names, len(self.table.kept)
        if not self.shows_correlation or size < 2:
            return ""
        rounded = [round_decimals(value, 2) for value in self.correlation.to_numpy().ravel().tolist()]
        cells = format_numbers(rounded, digits, nsmall=2)
        columns = [[cells[i * size + j] if i > j else "" for i in range(1, size)] for j in range(size - 1)]
        return "\nCorrelation of Coefficients:\n" + matrix_text(names[1:], names[:-1], columns, right=False)
