"""Tables from a formula."""

import numpy as np
import pandas as pd

from rmodels.core.boundary import records_call
from rmodels.core.types import Data, FormulaLike, NaAction, VectorLike
from rmodels.describing.counts import Counts, CrossTable, axis_of, counted_levels, cross_count, packed
from rmodels.errors import FormulaError
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.language.call import Call
from rmodels.values.factors import texts
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Columns, numbers


def classifying(frame: ModelFrame) -> list[str]:
    """The labels of the variables to the right of the tilde."""
    if any(len(term) > 1 for term in frame.terms.terms):
        raise FormulaError("interactions are not allowed: join the factors with +")
    if not frame.terms.terms:
        raise FormulaError("nothing to tabulate: the formula needs a factor to the right of ~")
    return [label for term in frame.terms.terms for label in term]


@records_call
def xtabs(
    call: Call,
    /,
    formula: FormulaLike = "~ .",
    data: Data | None = None,
    subset: VectorLike | None = None,
    *,
    na_action: NaAction = "na.pass",
    na_rm: bool = False,
    addNA: bool = False,
    exclude: VectorLike | None = None,
    drop_unused_levels: bool = False,
) -> Counts | CrossTable:
    """Count the rows, or add up a variable, at each combination of some factors (R's `xtabs`).

    Args:
        formula: The factors, as in "~ a + b". A left side is added up, and each of its columns becomes a level.
        data: The table that holds the variables. A table of counts has its counts in `Freq`.
        subset: The rows to use: a condition as R text, or a vector.
        na_action: "na.omit" drops incomplete rows. By default a missing count makes its cell missing.
        na_rm: Whether a missing value on the left counts as zero.
        addNA: Whether the missing values of a factor get a level.
        exclude: The levels to leave out.
        drop_unused_levels: Whether to leave out the levels that no row has.

    >>> xtabs("~ am + gear", data=data("mtcars"))
       gear
    am   3  4  5
      0 15  4  0
      1  0  8  5
    """
    rows = data.as_data_frame() if isinstance(data, Counts | CrossTable) else data
    frame = build_frame(
        formula, rows, subset, na_action=na_action, drop_unused_levels=drop_unused_levels, allows_missing=True
    )
    labels, excluded = classifying(frame), [] if exclude is None else texts(to_value(exclude, "exclude"))
    factors = [counted_levels(frame.values[label], excluded, "ifany" if addNA else "no") for label in labels]
    axes = [axis_of(factor, frame.terms.plain_name(label)) for factor, label in zip(factors, labels)]
    if frame.terms.response is None:
        cells = cross_count(factors)
    else:
        left = numbers(frame.response, "the left side").reshape(len(frame), -1)
        left = np.where(np.isnan(left), 0, left) if na_rm else left
        cells = np.stack([cross_count(factors, column) for column in left.T], axis=-1)
        if isinstance(frame.response, Columns) and left.shape[1] > 1:
            names = frame.response.names or [""] * left.shape[1]
            axes.append(pd.Index([name or f"V{at}" for at, name in enumerate(names, 1)], dtype=object))
        cells = cells.reshape([len(axis) for axis in axes])
        if not (left % 1).any() and np.abs(cells).sum() < 2**31:
            cells = cells.astype(int)
    return packed(cells, axes).with_attributes({"call": call})
