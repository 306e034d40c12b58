"""`boot`."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import has_effects, records_call
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.language.call import Call
from rmodels.numerics import Integers
from rmodels.resampling import resamples
from rmodels.resampling.result import TITLES, Bootstrap
from rmodels.resampling.statistic import Statistic, called, collected, names_in, numbers_in
from rmodels.values.conversion import as_value, as_vector
from rmodels.values.inputs import snapshot
from rmodels.values.kinds import Factor
from rmodels.values.rvector import RVector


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
    count, sim, held = check_count(R, "R"), choose(sim, tuple(TITLES), "sim"), _by_position(data)
    rows = held.nrow if isinstance(held, RVector) else len(held) if hasattr(held, "__len__") else 0
    if not rows or (isinstance(held, Mapping | str) and sim != "parametric"):
        raise DataError("no data in call to 'boot': give a vector, a matrix or a DataFrame with at least one row")
    codes, stype = _stratum_codes(strata, rows), choose(stype, ("i", "f", "w"), "stype")
    source = Statistic(function=statistic, data=held, further=further, stype=stype, strata=codes)
    positions = None
    if sim == "parametric":
        if not callable(ran_gen):
            raise ArgumentError("a parametric bootstrap needs 'ran_gen', a function of the data and 'mle'")
        first = called(statistic, further, snapshot(held))
        values: Iterable[object] = (called(statistic, further, ran_gen(snapshot(held), mle)) for _ in range(count))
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
