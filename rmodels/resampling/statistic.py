"""Calling the user's statistic, and collecting what it gives."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType

import numpy as np

from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.core.progress import advance, count_steps
from rmodels.core.records import Record
from rmodels.errors import DataError
from rmodels.numerics import Floats, Integers
from rmodels.resampling import resamples
from rmodels.values.conversion import as_vector
from rmodels.values.inputs import snapshot


def called(function: Callable[..., object], further: Mapping[str, object], *leading: object) -> object:
    """Call as R does: named arguments take their parameters first, so `f(formula, data, i)` can be given `formula=`."""
    if further and isinstance(function, FunctionType):
        names = list(inspect.signature(function).parameters)
        if further.keys() & names[: len(leading)]:
            return function(**dict(zip((name for name in names if name not in further), leading)), **further)
    return function(*leading, **further)


class Statistic(Record):
    """The user's function, with the data and the further arguments that it is called with."""

    function: Callable[..., object]
    data: object
    further: Mapping[str, object]
    stype: str
    strata: Integers

    def on(self, picks: Floats | Integers) -> object:
        return called(self.function, self.further, snapshot(self.data), picks)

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
