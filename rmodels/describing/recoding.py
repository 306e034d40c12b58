"""`scale` and `cut` outside a formula."""

from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.boundary import public
from rmodels.describing.factors import like_input
from rmodels.describing.samples import numeric, sample
from rmodels.errors import DataError
from rmodels.formulas import bases
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.numbers import UNDEFINED
from rmodels.values import factors
from rmodels.values.inputs import to_value
from rmodels.values.times import Times


@public
def scale(x: Any, center: Any = True, scale: Any = True) -> Matrix:
    """Columns less their means and over their standard deviations, or the numbers given (R's `scale`).

    The result keeps the rows' labels, and has the numbers used in `attrs`.

    >>> scale([1, 2, 3]).attrs["scaled:center"]
    [2.0]
    """
    given = numeric(x)
    if not len(given.values):
        raise DataError("'x' has no rows to scale")
    how = [bool(each) if isinstance(each, bool | np.bool_) else sample(each) for each in (center, scale)]
    scaled = bases.scaled(given.values, given.names, *how)
    values = scaled.values
    values[np.isnan(values) & ~np.isnan(given.values).reshape(values.shape)] = UNDEFINED  # a constant column
    learnt = scaled.replay.keywords  # type: ignore[union-attr]
    used = {f"scaled:{name}": np.array(learnt[name]) for name in ("center", "scale") if learnt[name] is not None}
    index = x.index if isinstance(x, pd.Series | pd.DataFrame) else None
    matrix = Matrix(values, index=index, columns=given.names, copy=False)
    matrix.attrs = {name: numbers.tolist() for name, numbers in used.items()}
    if index is None or index.equals(pd.RangeIndex(len(index))):
        matrix.without_row_names()
    shown = {
        name: NamedVector(each, index=given.names) if given.names else each.view(Array) for name, each in used.items()
    }
    return matrix.with_attributes(shown)


@public
def cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Any:
    """A factor of the intervals that numbers fall in. `breaks` is their edges or their count (R's `cut`).

    >>> rprint(cut([1, 5, 10], [0, 5, 10]))
    [1] (0,5]  (0,5]  (5,10]
    Levels: (0,5] (5,10]
    """
    labels = labels if labels is None or isinstance(labels, bool) else to_value(labels, "labels")
    values, edges = to_value(x, "x"), to_value(breaks, "breaks")
    if not isinstance(values, Times):
        values, edges = sample(x), sample(breaks, "breaks")
    return like_input(factors.cut(values, edges, labels, include_lowest, right, dig_lab, ordered_result), x)
