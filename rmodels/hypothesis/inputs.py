"""What the tests share: samples from vectors or a formula, and the three alternatives."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rmodels.core.arguments import choose
from rmodels.describing.samples import sample
from rmodels.errors import ArgumentError, DataError, FormulaError, some_of
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.numerics import Floats
from rmodels.printing.numbers import undefined
from rmodels.values.kinds import to_factor


def check_alternative(alternative: str) -> str:
    return choose(alternative, ("two.sided", "less", "greater"), "alternative")


def first_argument(x: object, formula: object) -> Any:
    """R calls it `formula` if it is one, and `x` otherwise."""
    if (x is None) == (formula is None):
        raise ArgumentError('give either the values "x" or a "formula"')
    return formula if x is None else x


def p_value(alternative: str, at_most: float, at_least: float) -> float:
    """From the chances of a statistic at most, and at least, the one seen."""
    if alternative == "two.sided":
        return undefined(np.minimum(2 * np.minimum(at_most, at_least), 1))
    return undefined(at_most if alternative == "less" else at_least)


def limits(alternative: str, level: float, limit: Callable[[int, float], float]) -> tuple[float, float]:
    """An interval. `limit(side, tail)` is the lower (-1) or upper (1) limit that leaves out `tail`."""
    tail = (1 - level) / 2 if alternative == "two.sided" else 1 - level
    return -np.inf if alternative == "less" else limit(-1, tail), np.inf if alternative == "greater" else limit(1, tail)


def formula_frame(x: Any, second: Any, data: Any, subset: Any, na_action: Any) -> ModelFrame | None:
    """The frame, if `x` is a formula. The second argument is then the data, as in R."""
    if isinstance(x, str | Formula):
        return build_frame(x, second if data is None else data, subset, na_action=na_action)
    if subset is not None:
        raise ArgumentError("'subset' goes with a formula, such as \"y ~ group\"")
    return None


def variable_names(frame: ModelFrame) -> list[str]:
    return [frame.terms.plain_name(label) for label in frame.values]


def complete_pairs(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    if len(x) != len(y):
        raise DataError(f"'x' and 'y' must have the same length, not {len(x)} and {len(y)}")
    complete = ~(np.isnan(x) | np.isnan(y))
    return x[complete], y[complete]


class Samples(NamedTuple):
    """One or two samples without missing values. Pairs have become one sample of differences."""

    x: Floats
    y: Floats | None
    name: str
    groups: tuple[str, ...] = ()


def samples(call: Call, x: Any, y: Any, paired: bool, data: Any, subset: Any, na_action: Any) -> Samples:
    if (frame := formula_frame(x, y, data, subset, na_action)) is not None:
        return _formula_samples(frame, paired)
    if y is None:
        if paired:
            raise ArgumentError("'y' is missing for paired test")
        return Samples(sample(x, na_rm=True), None, call.text_of("x"))
    name = f"{call.text_of('x')} and {call.text_of('y')}"
    if paired:
        return Samples(np.subtract(*complete_pairs(sample(x), sample(y, "y"))), None, name)
    return Samples(sample(x, na_rm=True), sample(y, "y", na_rm=True), name)


def _formula_samples(frame: ModelFrame, paired: bool) -> Samples:
    names = variable_names(frame)
    if frame.terms.response is None or len(names) > 2:
        raise FormulaError('\'formula\' missing or incorrect: write "y ~ group" or "y ~ 1"')
    if paired:
        raise ArgumentError("cannot use 'paired' in formula method: pass the two vectors")
    response = sample(frame.response, names[0])
    if len(response) != len(frame):
        raise DataError(f"the response {names[0]} must be a vector")
    if len(names) == 1:
        return Samples(response, None, names[0])
    group = to_factor(list(frame.values.values())[1])
    if len(group.levels) != 2:
        raise DataError(f"grouping factor must have exactly 2 levels, and {names[1]} has {some_of(group.levels)}")
    return Samples(response[group.codes == 0], response[group.codes == 1], " by ".join(names), group.levels)
