"""`scale` and `cut` outside a formula."""

import numpy as np
import pandas as pd

from rmodels.core.boundary import public
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.describing.factors import FactorLike, like_input
from rmodels.describing.samples import numeric, sample
from rmodels.errors import DataError
from rmodels.formulas import bases
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.numbers import UNDEFINED, undefined
from rmodels.values import factors
from rmodels.values.inputs import to_value
from rmodels.values.times import Times


@public
def scale(x: MatrixLike, center: bool | VectorLike = True, scale: bool | VectorLike = True) -> Matrix:
    """Columns less their means and over their standard deviations, or the numbers given (R's `scale`).

    The result keeps the rows' labels, and has the numbers used in `attrs`.

    Args:
        x: A numeric vector, matrix or table.
        center: Whether to subtract the means, or a number to subtract from each column.
        scale: Whether to divide by the standard deviations, or a divisor for each column.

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
    used = {
        f"scaled:{name}": undefined(np.array(learnt[name])) for name in ("center", "scale") if learnt[name] is not None
    }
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
    x: VectorLike,
    breaks: VectorLike,
    labels: bool | VectorLike | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> FactorLike:
    """A factor of the intervals that numbers fall in (R's `cut`).

    Args:
        x: The numbers or dates.
        breaks: The edges of the intervals, or their count.
        labels: A name for each interval, or False for their numbers instead of a factor.
        include_lowest: Whether the outermost open edge belongs to its interval too.
        right: Whether intervals are closed on the right. Otherwise they are closed on the left.
        dig_lab: The significant digits of the edges in the labels.
        ordered_result: Whether the factor is ordered.

    >>> rprint(cut([1, 5, 10], [0, 5, 10]))
    [1] (0,5]  (0,5]  (5,10]
    Levels: (0,5] (5,10]
    """
    names = labels if labels is None or isinstance(labels, bool) else to_value(labels, "labels")
    values, edges = to_value(x, "x"), to_value(breaks, "breaks")
    if not isinstance(values, Times):
        values, edges = sample(x), sample(breaks, "breaks")
    return like_input(factors.cut(values, edges, names, include_lowest, right, dig_lab, ordered_result), x)
