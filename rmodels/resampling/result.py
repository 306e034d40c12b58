"""The result of a bootstrap, with car's methods for it."""

from collections.abc import Callable
from typing import Self

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_level, choose, chosen_positions
from rmodels.core.boundary import public
from rmodels.core.types import Selection, VectorLike
from rmodels.distributions.parameters import as_numbers
from rmodels.errors import DataError, FitError, warn
from rmodels.language.call import Call
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Array, Frame, Matrix, NamedVector
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers
from rmodels.printing.result import Plotted
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells
from rmodels.resampling import limits, resamples
from rmodels.resampling.statistic import Statistic, numbers_in
from rmodels.values.inputs import snapshot

TITLES = {
    "ordinary": ("ORDINARY NONPARAMETRIC BOOTSTRAP", "STRATIFIED BOOTSTRAP"),
    "parametric": ("PARAMETRIC BOOTSTRAP", "PARAMETRIC BOOTSTRAP"),
    "balanced": ("BALANCED BOOTSTRAP", "STRATIFIED BALANCED BOOTSTRAP"),
    "permutation": ("DATA PERMUTATION", "STRATIFIED DATA PERMUTATION"),
}
_KINDS = {"bca": "bca", "norm": "normal", "basic": "basic", "perc": "percent"}


class BootstrapSummary(Frame):
    """car's summary of a bootstrap, which names the number of replicates once if it is the same for all."""

    def r_text(self, digits: int | None = None, row_names: bool = True, right: bool = True) -> str:
        table, heading = Frame(self), ""
        if len(table) > 1 and table["R"].nunique() == 1:
            table, heading = table.drop(columns="R"), f"\nNumber of bootstrap replications R = {table['R'].iloc[0]} \n"
        return heading + table.r_text(digits or fewer_digits(2), row_names, right)


class _Limits(Matrix):
    def titled(self, kind: str) -> Self:
        self._heading = f"Bootstrap {kind} confidence intervals\n\n"
        return self

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        return self._heading + super().r_text(digits, quote)


class Bootstrap(Plotted):
    """The result of `boot` or `Boot`. `t0` is the statistic on the data, and `t` has a row for each resample."""

    call: Call | str
    sim: str
    original: Floats
    replicates: Floats
    names: list[str] | None
    positions: Integers | None
    """The rows of each resample, unless the bootstrap is parametric."""
    stratum_codes: Integers
    is_stratified: bool = False
    source: Statistic | None = None
    """`Boot` keeps none."""

    r_fields = ("t0", "t", "R", "data", "statistic", "sim", "call", "stype", "strata")

    @property
    def t0(self) -> Array | NamedVector:
        return self.original.copy().view(Array) if self.names is None else NamedVector(self.original.copy(), self.names)

    @property
    def t(self) -> Array | Matrix:
        values = self.replicates.copy()
        return values.view(Array) if self.source else Matrix(values, columns=self.names).without_row_names()

    @property
    def R(self) -> int:
        return len(self.replicates)

    @property
    def data(self) -> object:
        return snapshot(self.source.data) if self.source else None

    @property
    def statistic(self) -> Callable[..., object] | None:
        return self.source.function if self.source else None

    @property
    def stype(self) -> str:
        return self.source.stype if self.source else "i"

    @property
    def strata(self) -> Array:
        return (self.stratum_codes + 1).view(Array)

    @property
    def labels(self) -> list[str]:
        """As in R, the replicates have names only if they come from `Boot`."""
        return (not self.source and self.names) or [str(at + 1) for at in range(len(self.original))]

    def influence(self, column: int, values: Floats | None = None) -> Floats:
        """The empirical influence of each row on a statistic, or on other `values` made from the same resamples."""
        if self.positions is None:
            raise FitError("influence values cannot be found from a parametric bootstrap, so BCa intervals need 'L'")
        source, strata, original = self.source, self.stratum_codes, self.original[column]
        if source and values is None:
            if source.stype == "w":
                return resamples.derivative_influence(lambda w: numbers_in(source.on(w))[column], original, strata)
            if len(strata) > self.R:
                return resamples.jackknife_influence(lambda i: numbers_in(source.on_rows(i))[column], original, strata)
        if len(strata) > self.R:
            return np.full(len(strata), np.nan)
        return resamples.regression_influence(
            self.positions, self.replicates[:, column] if values is None else values, strata
        )

    def cells(self, digits: int | None = None) -> Cells:
        return self.summary().cells(digits)

    def r_text(self, digits: int | None = None) -> str:
        table = pd.DataFrame(self.replicates, columns=[f"t{at + 1}*" for at in range(len(self.original))])
        is_known = table.notna().any().to_numpy()
        text = f"\n{TITLES[self.sim][self.is_stratified]}\n\n\nCall:\n{self.call}\n\n\nBootstrap Statistics :\n"
        if is_known.any():
            means = np.nanmean(self.replicates[:, is_known].astype(np.longdouble), axis=0).astype(float)
            columns = self.original[is_known], means - self.original[is_known], _spread(self.replicates[:, is_known])
            cells = [format_numbers(column, digits) for column in columns]
            text += matrix_text(list(table.columns[is_known]), ["original", " bias  ", " std. error"], cells)
        return text + "".join(f"WARNING: All values of {name} are NA\n" for name in table.columns[~is_known])

    @public
    def summary(
        self, parm: Selection | None = None, high_moments: bool = False, extremes: bool = False
    ) -> BootstrapSummary:
        """The bias, standard error and median of each statistic, as car gives them.

        Args:
            parm: The statistics' names, or numbers from 1. The default is all.
            high_moments: Whether to add the skewness and the excess kurtosis.
            extremes: Whether to add the minimum, the maximum and the range.
        """
        table = pd.DataFrame(self.replicates)
        spread = _spread(self.replicates)
        columns = {"R": table.count(), "original": self.original, "bootBias": table.mean() - self.original}
        columns |= {"bootSE": spread, "bootMed": table.median()}
        if extremes:
            columns |= {"bootMin": table.min(), "bootMax": table.max(), "bootRange": table.max() - table.min()}
        if high_moments:
            scores = (table - table.mean()) / spread
            columns |= {"bootSkew": (scores**3).mean(), "bootKurtosis": (scores**4).mean() - 3}
        return BootstrapSummary(pd.DataFrame(columns).set_axis(self.labels).iloc[chosen_positions(self.labels, parm)])

    @public
    def vcov(self) -> Matrix | Array:
        """The covariance of the replicates that have no missing value."""
        covariance = pd.DataFrame(self.replicates).dropna().cov().to_numpy(copy=True)
        return covariance.view(Array) if self.source else Matrix(covariance, self.names, self.names)

    @public
    def confint(self, parm: Selection | None = None, level: VectorLike = 0.95, type: str = "bca") -> Matrix:
        """Bootstrap confidence intervals, as car gives them.

        Args:
            parm: The statistics' names, or numbers from 1. The default is all.
            level: One confidence level, or several.
            type: It is "bca", "norm", "basic" or "perc". Where "bca" fails, "perc" is used, with a warning.
        """
        kind, levels = choose(type, tuple(_KINDS), "type"), checked_levels(level, "level")
        columns = chosen_positions(self.labels, parm)
        try:
            found = [self._limits(kind, column, levels) for column in columns]
        except FitError as error:
            warn(f"BCa method fails for this problem.  Using 'perc' instead ({error})")
            kind, found = "perc", [self._limits("perc", column, levels) for column in columns]
        chances = limits.tails(levels).ravel()
        order = np.argsort(chances)
        headings = [f"{100 * chance:.7g} %" for chance in chances[order]]
        table = _Limits(np.array(found)[:, order], index=[self.labels[at] for at in columns], columns=headings)
        return table.titled(_KINDS[kind])

    def _limits(self, kind: str, column: int, levels: Floats) -> Floats:
        original, values = self.original[column], self.replicates[:, column]
        if not len(values := values[np.isfinite(values)]):
            raise DataError(f"all replicates of '{self.labels[column]}' are missing")
        if kind == "bca":
            found = limits.adjusted_limits(original, values, levels, self.influence(column))
        elif kind == "perc":
            found = limits.percentile_limits(values, levels)
        else:
            found = (limits.normal_limits if kind == "norm" else limits.basic_limits)(original, values, levels)
        return found[:, -2:].ravel()


def _spread(replicates: Floats) -> Floats:
    """Standard deviations that are exactly zero for a constant."""
    table = pd.DataFrame(replicates)
    return (table - table.median()).std().to_numpy()


def checked_levels(given: VectorLike, name: str) -> Floats:
    return np.array([check_level(each, name) for each in as_numbers(given, name).ravel().tolist()])
