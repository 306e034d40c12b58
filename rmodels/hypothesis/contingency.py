"""Pearson's chi-squared tests of independence and of fit."""

import sys
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy import special

from rmodels.core.boundary import records_call
from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.describing.counts import Counts, CrossTable, axis_of, cross_count, packed, unpacked
from rmodels.describing.samples import numeric, sample
from rmodels.distributions.draws import runif
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.numbers import format_number, undefined
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Columns, length, missing_rows, take, to_factor


class ChiSquaredTest(HypothesisTest):
    """The result of `chisq_test`, whose tables keep the labels of the counts."""

    _observed: Floats
    _expected: Floats
    _variances: Floats
    _axes: list[pd.Index]
    _is_table: bool

    def _labelled(self, values: Floats, as_table: bool = True) -> Array | NamedVector | Matrix:
        if not self._axes:
            return values.copy().view(Array)
        if self._is_table and as_table:
            return packed(values.copy(), self._axes)
        return (NamedVector if values.ndim == 1 else Matrix)(values.copy(), *self._axes)

    def _scaled_gaps(self, variances: Floats) -> Array | NamedVector | Matrix:
        with np.errstate(all="ignore"):
            return self._labelled(undefined((self._observed - self._expected) / np.sqrt(variances)))

    @property
    def observed(self) -> Array | NamedVector | Matrix:
        return self._labelled(self._observed if (self._observed % 1).any() else self._observed.astype(int))

    @property
    def expected(self) -> Array | NamedVector | Matrix:
        return self._labelled(self._expected, as_table=False)

    @property
    def residuals(self) -> Array | NamedVector | Matrix:
        return self._scaled_gaps(self._expected)

    @property
    def stdres(self) -> Array | NamedVector | Matrix:
        return self._scaled_gaps(self._variances)


@records_call
def chisq_test(
    call: Call,
    /,
    x: MatrixLike,
    y: VectorLike | None = None,
    correct: bool = True,
    p: VectorLike | None = None,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> ChiSquaredTest:
    """Test a two-way table or two factors for independence, or counts against the chances `p` (R's `chisq.test`).

    Args:
        x: Give a table of counts, a vector of counts, or the first factor.
        y: This is the second factor.
        correct: True applies Yates' correction to a 2 by 2 table.
        p: These are the chances of the counts, which are equal by default.
        rescale_p: True scales `p` to sum to 1.
        simulate_p_value: True finds the p-value from random tables.
        B: This many tables are drawn.

    >>> chisq_test([30, 10], p=[0.5, 0.5]).statistic
    X-squared
           10
    """
    name, is_table = call.text_of("x"), y is not None or isinstance(x, Counts | CrossTable)
    if y is not None and not isinstance(to_value(x, "x"), Columns):
        counts, axes = crossed([x, y], [name, call.text_of("y")])
        name += f" and {call.text_of('y')}"
    else:
        counts, axes = _given_counts(x)
    total = counts.sum()
    if counts.ndim == 2:
        rows, columns = counts.sum(axis=1) / total, counts.sum(axis=0) / total
        expected, df = total * np.outer(rows, columns), (len(rows) - 1) * (len(columns) - 1)
        variances, method = expected * np.outer(1 - rows, 1 - columns), "Pearson's Chi-squared test"
    else:
        chances = _chances(p, len(counts), rescale_p)
        expected, df = total * chances, len(counts) - 1
        variances, method = expected * (1 - chances), "Chi-squared test for given probabilities"
    gaps = np.abs(counts - expected)
    if correct and counts.shape == (2, 2) and not simulate_p_value and gaps.min() > 1e-13 * total:
        gaps -= min(0.5, gaps.min())
        method += " with Yates' continuity correction"
    statistic = undefined((gaps**2 / expected).sum())
    if simulate_p_value:
        p_value = simulated_p_value(counts, expected, lambda tables: (tables - expected) ** 2 / expected, B)
        method += f" with simulated p-value\n\t (based on {format_number(B)} replicates)"
    else:
        p_value = undefined(special.chdtrc(df, statistic))
        if (expected < 5 - 1e-12).any():
            warn("Chi-squared approximation may be incorrect")
    return ChiSquaredTest(
        method=method,
        data_name=name,
        statistics={"X-squared": statistic},
        parameters={"df": np.nan if simulate_p_value else df},
        p_value=p_value,
        _observed=counts,
        _expected=expected,
        _variances=variances,
        _axes=axes,
        _is_table=is_table,
    )


def crossed(vectors: Sequence[object], names: Sequence[str] = ("", "", "")) -> tuple[Floats, list[pd.Index]]:
    """The table of two or three vectors, with the levels that their complete rows use."""
    values = [to_value(vector, name) for vector, name in zip(vectors, "xyz")]
    these = "'x' and 'y'" if len(values) == 2 else "'x', 'y', and 'z'"
    if len(set(map(length, values))) > 1:
        raise DataError(f"{these} must have the same length")
    complete = ~np.logical_or.reduce([missing_rows(value) for value in values])
    factors = [to_factor(take(value, complete)).without_unused_levels() for value in values]
    if min(len(factor.levels) for factor in factors[:2]) < 2:
        raise DataError("'x' and 'y' must have at least 2 levels")
    axes = [axis_of(factor, name if len(name) <= 30 else "") for factor, name in zip(factors, names)]
    return cross_count(factors).astype(float), axes


def check_counts(counts: Floats) -> Floats:
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise DataError("all entries of 'x' must be nonnegative and finite")
    return counts


def table_or_factors(call: Call, **given: object) -> tuple[Floats, str]:
    """The counts in the table `x`, or those of the factors `x`, `y` and perhaps `z`, and the name of the data."""
    x = given["x"]
    if isinstance(x, Counts | CrossTable):
        counts = unpacked(x)[0].astype(float)
    elif np.ndim(x) > 1:  # type: ignore[arg-type]
        counts = np.array(x, dtype=float) if np.ndim(x) > 2 else numeric(x).values  # type: ignore[arg-type]
    elif absent := [name for name, value in given.items() if value is None]:
        raise ArgumentError(f"if 'x' is not a table, '{absent[0]}' must be given")
    else:
        return crossed(list(given.values()))[0], " and ".join(map(call.text_of, given))
    if counts.ndim != len(given) or min(counts.shape) < 2:
        raise DataError(f"'x' must be a table of {len(given)} dimensions, each with at least 2 levels")
    return check_counts(counts), call.text_of("x")


def _given_counts(x: object) -> tuple[Floats, list[pd.Index]]:
    if isinstance(x, Counts) and x.index.nlevels > 1:
        raise DataError("invalid 'x': the test takes a table of one or two factors")
    counts = numeric(x).values.copy()
    axes = list(x.axes) if isinstance(x, pd.Series | pd.DataFrame) else []
    if isinstance(x, CrossTable):
        axes = [axis.rename(axis.name or "") for axis in axes]
    if counts.ndim == 2 and 1 in counts.shape:
        counts, axes = counts.ravel(), []
    if not check_counts(counts).any():
        raise DataError("at least one entry of 'x' must be positive")
    if counts.size == 1:
        raise DataError("'x' must at least have 2 elements")
    return counts, axes


def _chances(p: object, count: int, rescale: bool) -> Floats:
    chances = np.full(count, 1 / count) if p is None else sample(p, "p")
    if len(chances) != count:
        raise ArgumentError("'x' and 'p' must have the same number of elements")
    if not (chances >= 0).all():
        raise ArgumentError("probabilities must be non-negative.")
    if abs(chances.sum() - 1) <= sys.float_info.epsilon**0.5:
        return chances
    if not rescale:
        raise ArgumentError("probabilities must sum to 1. To scale them, pass rescale_p=True")
    return chances / chances.sum()


def simulated_p_value(counts: Floats, expected: Floats, terms: Callable[[Floats], Floats], replicates: int) -> float:
    """The share of random tables with the same totals whose `terms` add up to as much as those of the counts.

    `set_seed` fixes the tables, though they are not the ones that R draws.
    """
    if not (replicates >= 1 and expected.all()) or (counts % 1).any():
        raise ArgumentError("a simulated p-value needs B of at least 1, whole counts, and no expected count of zero")
    check_size("the number of simulated cells", replicates * counts.size, MAX_CELLS // 10)
    generator = np.random.default_rng(int(np.ravel(runif(1))[0] * 2**32))
    whole, replicates = counts.astype(int), int(replicates)
    if counts.ndim == 1:
        tables = generator.multinomial(whole.sum(), expected / expected.sum(), replicates)
    else:
        from scipy.stats import random_table

        tables = random_table.rvs(whole.sum(axis=1), whole.sum(axis=0), size=replicates, random_state=generator)
    simulated = terms(tables.astype(float)).reshape(replicates, -1).sum(axis=1)
    return (1 + int(np.count_nonzero(simulated >= terms(counts).sum() * (1 - 1e-13)))) / (replicates + 1)
