"""Friedman's (1937) rank test for a complete block design."""

import numpy as np
from scipy import special

from rmodels.core.boundary import records_call
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, VectorLike
from rmodels.describing.samples import numeric, sample
from rmodels.errors import ArgumentError, DataError, FormulaError
from rmodels.formulas.frame import build_frame
from rmodels.hypothesis import inputs
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.language.formula import Formula, place_of, placed, to_formula
from rmodels.language.nodes import Chain, joined
from rmodels.numerics import Floats
from rmodels.printing.numbers import undefined
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Value, to_factor


def _by_block(values: Floats, groups: Value, blocks: Value) -> Floats:
    """The values with a row for each block and a column for each group."""
    group, block = (to_factor(each).without_unused_levels() for each in (groups, blocks))
    if not len(values) == len(group.codes) == len(block.codes):
        raise DataError("'y', 'groups' and 'blocks' must have the same length")
    if min(group.codes.min(initial=0), block.codes.min(initial=0)) < 0:
        raise DataError("NA's are not allowed in 'groups' or 'blocks'")
    cells = block.codes.astype(np.intp) * len(group.levels) + group.codes
    if len(cells) != len(group.levels) * len(block.levels) or (np.bincount(cells) != 1).any():
        raise DataError("not an unreplicated complete block design: each block needs one value for each group")
    return values[np.argsort(cells)].reshape(len(block.levels), -1)


def _as_sum(given: str | Formula) -> Formula:
    formula = to_formula(given)
    if formula.response is None or not (isinstance(bar := formula.predictors, Chain) and bar.operators == ("|",)):
        raise FormulaError("incorrect specification for 'formula': write \"y ~ group | block\"")
    return placed(Formula(formula.response, joined("+", bar.operands)), place_of(given))


@records_call
def friedman_test(
    call: Call,
    /,
    y: MatrixLike | Formula | None = None,
    groups: MatrixLike | None = None,
    blocks: VectorLike | None = None,
    *,
    formula: FormulaLike | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
) -> HypothesisTest:
    """Compare groups by their ranks within blocks (R's `friedman.test`).

    Args:
        y: Give the values, a matrix with a row for each block, or a formula such as "y ~ group | block".
        groups: It holds the group of each value.
        blocks: It holds the block of each value.
        formula: The formula may go by this name in place of `y`.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        na_action: It says what to do with a formula's incomplete rows. They are dropped by default.

    >>> friedman_test("extra ~ group | ID", data=data("sleep")).statistic
    Friedman chi-squared
                       9
    """
    from scipy.stats import rankdata

    given = inputs.first_argument(y, formula)
    if isinstance(given, str | Formula):
        frame = build_frame(_as_sum(given), groups if data is None else data, subset, na_action=na_action)
        if len(frame.values) != 3:
            raise FormulaError("incorrect specification for 'formula': it takes one group and one block")
        response, group, block = frame.values.values()
        table, name = _by_block(sample(response, "y"), group, block), " and ".join(inputs.variable_names(frame))
    elif groups is not None and blocks is not None:
        table = _by_block(sample(given, "y"), to_value(groups, "groups"), to_value(blocks, "blocks"))
        name = f"{call.text_of('y')}, {call.text_of('groups')} and {call.text_of('blocks')}"
    elif np.ndim(given) == 2:
        table, name = numeric(given, "y").values, call.text_of("y")
    else:
        raise ArgumentError("friedman_test() needs 'groups' and 'blocks', unless 'y' is a matrix or a formula")
    df = table.shape[1] - 1
    ranks = rankdata(table[~np.isnan(table).any(axis=1)], axis=1) - (df + 2) / 2
    statistic = undefined(df * np.square(ranks.sum(axis=0)).sum() / np.square(ranks).sum())  # this allows for ties
    return HypothesisTest(
        method="Friedman rank sum test",
        data_name=name,
        statistics={"Friedman chi-squared": statistic},
        parameters={"df": df},
        p_value=undefined(special.chdtrc(df, statistic)),
    )
