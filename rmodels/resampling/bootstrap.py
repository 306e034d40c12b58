"""`boot`, and its result with car's methods for it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Self

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_count, check_level, choose, chosen_positions
from rmodels.core.boundary import has_effects, public, records_call
from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.core.progress import advance, count_steps
from rmodels.core.records import Record
from rmodels.core.types import MatrixLike, Selection, VectorLike
from rmodels.distributions.parameters import as_numbers
from rmodels.errors import ArgumentError, DataError, FitError, warn
from rmodels.language.call import Call
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Array, Frame, Matrix, NamedVector
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers
from rmodels.printing.result import Plotted
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells
from rmodels.resampling import limits, resamples
from rmodels.values.conversion import as_value, as_vector
from rmodels.values.inputs import snapshot
from rmodels.values.kinds import Factor
from rmodels.values.rvector import RVector

_TITLES = {
    "ordinary": ("ORDINARY NONPARAMETRIC BOOTSTRAP", "STRATIFIED BOOTSTRAP"),
    "parametric": ("PARAMETRIC BOOTSTRAP", "PARAMETRIC BOOTSTRAP"),
    "balanced": ("BALANCED BOOTSTRAP", "STRATIFIED BALANCED BOOTSTRAP"),
    "permutation": ("DATA PERMUTATION", "STRATIFIED DATA PERMUTATION"),
}
_KINDS = {"bca": "bca", "norm": "normal", "basic": "basic", "perc": "percent"}


class Statistic(Record):
    """The user's function, with the data and the further arguments that it is called with."""

    function: Callable[..., object]
    data: object
    further: Mapping[str, object]
    stype: str
    strata: Integers

    def on(self, picks: Floats | Integers) -> object:
        return self.function(snapshot(self.data), picks, **self.further)

    def on_rows(self, rows: Integers) -> object:
        """Its value on the rows at these positions, which it gets in the form that it expects."""
        if self.stype == "i":
            return self.on(rows.astype(np.intp))
        counts = np.bincount(rows, minlength=len(self.strata))
        return self.on(counts if self.stype == "f" else counts / resamples.stratum_sizes(self.strata))


def numbers_in(value: object) -> Floats:
    """What a statistic gave, as a flat vector."""
    try:
        numbers = np.asarray(value, float).ravel("F")
    except (TypeError, ValueError):
        numbers = np.empty(0)
    if value is None or not len(numbers):
        raise DataError(f"the statistic must give one or more numbers, not a {type(value).__name__}")
    return numbers


def names_in(value: object) -> list[str] | None:
    names = as_vector(value).names
    return None if names is None else list(names)


def collected(values: Iterable[object], count: int, width: int) -> Floats:
    """A row for each replicate."""
    check_size("the number of replicated values", count * width, MAX_CELLS // 10)
    table = np.empty((count, width))
    count_steps("resamples", count)
    for place, value in enumerate(map(numbers_in, values)):
        if len(value) != width:
            raise DataError(
                f"number of items to replace is not a multiple of replacement length: the statistic gave {width} "
                f"values on the data, and {len(value)} on resample {place + 1}"
            )
        table[place] = value
        advance()
    return table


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
        return self.names or [str(at + 1) for at in range(len(self.original))]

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
        text = f"\n{_TITLES[self.sim][self.is_stratified]}\n\n\nCall:\n{self.call}\n\n\nBootstrap Statistics :\n"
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
        headings = [f"{text.strip()} %" for text in format_numbers(100 * chances[order], 3, scipen=99)]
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


def _by_position(data: object) -> object:
    """The data in a form in which `x[i]` and `d["x"][i]` cannot take positions for labels."""
    if isinstance(data, pd.Series) or (isinstance(data, pd.DataFrame) and data.index.dtype.kind in "iuf"):
        return snapshot(data).reset_index(drop=True)
    return np.array(data) if isinstance(data, list | tuple | range) else snapshot(data)


def _stratum_codes(strata: VectorLike | None, rows: int) -> Integers:
    if strata is None:
        return np.zeros(rows, np.intp)
    given = as_vector(strata)
    if len(given) != rows or given.missing().any():
        raise DataError(f"'strata' must have a value, and no NA, for each of the {rows} rows")
    value = as_value(given)  # text is put in the order of R's levels
    return np.unique(value.codes if isinstance(value, Factor) else given.array, return_inverse=True)[1]


@has_effects
@records_call
def boot(
    call: Call,
    /,
    data: MatrixLike,
    statistic: Callable[..., object],
    R: int,
    sim: str = "ordinary",
    stype: str = "i",
    strata: VectorLike | None = None,
    *,
    ran_gen: Callable[..., object] | None = None,
    mle: object = None,
    simple: bool = False,
    parallel: str = "no",
    ncpus: int = 1,
    **further: object,
) -> Bootstrap:
    """Work a statistic out on many resamples of the data, on R's stream (boot's `boot`).

    Args:
        data: A vector, or a matrix or table whose rows are resampled.
        statistic: A function of the data and of positions from 0, which gives one or more numbers. In a parametric
            bootstrap it gets the simulated data alone.
        R: The number of resamples.
        sim: It is "ordinary", "parametric", "balanced" or "permutation".
        stype: The statistic gets positions ("i"), each row's frequency ("f"), or weights that sum to 1 ("w").
        strata: A group for each row. Each group is then resampled by itself.
        ran_gen: For a parametric bootstrap, a function of the data and `mle` that gives simulated data.
        mle: The estimates that `ran_gen` needs.
        simple: Whether to draw each resample just before it is used, which gives other draws.
        parallel: It is accepted as in R, but the work is always done in one process.
        ncpus: It is accepted as in R, and changes nothing.
        **further: More arguments for `statistic`.

    >>> set_seed(1)
    >>> b = boot(data("cars")["dist"], lambda x, i: mean(x[i]), R=200)
    >>> rprint(sd(b.t[:, 0]))
    [1] 3.534337
    """
    if not callable(statistic):
        raise ArgumentError("'statistic' must be a function, such as lambda x, i: mean(x[i])")
    if sim == "antithetic" or further.keys() & {"weights", "L", "m"}:
        raise ArgumentError("boot() has no antithetic or importance resampling ('L', 'weights'), and no 'm'")
    count, sim, held = check_count(R, "R"), choose(sim, tuple(_TITLES), "sim"), _by_position(data)
    rows = held.nrow if isinstance(held, RVector) else len(held) if hasattr(held, "__len__") else 0
    if not rows or (isinstance(held, Mapping | str) and sim != "parametric"):
        raise DataError("no data in call to 'boot': give a vector, a matrix or a DataFrame with at least one row")
    codes, stype = _stratum_codes(strata, rows), choose(stype, ("i", "f", "w"), "stype")
    source = Statistic(function=statistic, data=held, further=further, stype=stype, strata=codes)
    positions = None
    if sim == "parametric":
        if not callable(ran_gen):
            raise ArgumentError("a parametric bootstrap needs 'ran_gen', a function of the data and 'mle'")
        first = statistic(snapshot(held), **further)
        values: Iterable[object] = (statistic(ran_gen(snapshot(held), mle), **further) for _ in range(count))
    else:
        if simple and (sim, stype) != ("ordinary", "i"):
            warn("'simple=TRUE' is only valid for 'sim=\"ordinary\", stype=\"i\", n=0', so ignored")
            simple = False
        positions = resamples.empty_resamples(count, rows) if simple else resamples.draw_resamples(sim, count, codes)
        first = source.on_rows(np.arange(rows))
        values = map(source.on_rows, _drawn_in_turn(positions, codes) if simple else positions)
    original = numbers_in(first).copy()
    return Bootstrap(
        call=call,
        sim=sim,
        original=original,
        replicates=collected(values, count, len(original)),
        names=names_in(first),
        positions=positions,
        stratum_codes=codes,
        is_stratified=strata is not None,
        source=source,
    )


def _drawn_in_turn(positions: Integers, strata: Integers) -> Iterable[Integers]:
    for rows in positions:
        rows[:] = resamples.draw_resamples("ordinary", 1, strata)[0]
        yield rows
