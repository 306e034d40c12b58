"""Tests that compare several groups: Kruskal and Wallis's of location, and Levene's of spread."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rmodels.core.arguments import choose
from rmodels.core.boundary import records_call
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, VectorLike
from rmodels.describing.location import mean, median
from rmodels.describing.samples import midranks, sample
from rmodels.errors import ArgumentError, DataError, FormulaError, warn
from rmodels.formulas.frame import ModelFrame
from rmodels.hypothesis import inputs
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import AnovaTable
from rmodels.printing.numbers import undefined
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Factor, Logical, Value, to_factor
from rmodels.values.operators import crossed

_CENTRES = {"median": median, "mean": mean}


def grouped(values: Floats, group: Value) -> tuple[Floats, Integers, Integers]:
    """The complete rows' values and group numbers, and the size of each group."""
    codes = to_factor(group).codes
    if len(codes) != len(values):
        raise DataError(f"'x' and 'g' must have the same length, not {len(values)} and {len(codes)}")
    complete = ~np.isnan(values) & (codes >= 0)
    codes, used = pd.factorize(codes[complete])
    if len(used) < 2:
        raise DataError("all observations are in the same group")
    return values[complete], codes, np.bincount(codes)


def _between_and_within(values: Floats, codes: Integers, sizes: Integers) -> tuple[float, float]:
    """The sums of squares of a one-way analysis of variance."""
    means = np.bincount(codes, values) / sizes
    residuals = values - means[codes]
    return sizes @ (means - values.mean()) ** 2, residuals.dot(residuals)


def _listed_samples(x: object) -> list[Floats]:
    """The samples in a table, a dict or a list of vectors."""
    if isinstance(x, Mapping | pd.DataFrame):
        return [sample(x[key]) for key in x]
    return [sample(each) for each in x] if isinstance(x, list | tuple) and x and np.ndim(x[0]) else []


def grouped_input(
    call: Call, x: object, g: object, data: object, subset: object, na_action: object
) -> tuple[str, tuple[Floats, Integers, Integers]]:
    """The name of the data and what `grouped` gives, from two vectors, a list of samples or a formula."""
    group: Value
    if (frame := inputs.formula_frame(x, g, data, subset, na_action)) is not None:
        if frame.terms.response is None or len(frame.values) != 2:
            raise FormulaError("'formula' should be of the form response ~ group")
        (x, group), name = frame.values.values(), " by ".join(inputs.variable_names(frame))
    elif g is not None:
        group, name = to_value(g, "g"), f"{call.text_of('x')} and {call.text_of('g')}"
    elif parts := _listed_samples(x):
        x, group = np.concatenate(parts), np.repeat(np.arange(float(len(parts))), list(map(len, parts)))
        name = call.text_of("x")
        name = "list" + name[1:] if name.startswith("c(") else name
    else:
        raise ArgumentError('argument "g" is missing, with no default')
    return name, grouped(sample(x), group)


@records_call
def kruskal_test(
    call: Call,
    /,
    x: MatrixLike | Formula | None = None,
    g: MatrixLike | None = None,
    *,
    formula: FormulaLike | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
) -> HypothesisTest:
    """The rank test of values `x` in groups `g`, a list of samples, or `"y ~ group"` (R's `kruskal.test`).

    Args:
        x: Give the values, a list of samples, or the formula.
        g: It holds the group of each value.
        formula: The formula may go by this name in place of `x`.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        na_action: It says what to do with a formula's incomplete rows. They are dropped by default.

    >>> rprint(kruskal_test("weight ~ group", data=data("PlantGrowth")).p_value)
    [1] 0.01842376
    """
    name, (values, codes, sizes) = grouped_input(call, inputs.first_argument(x, formula), g, data, subset, na_action)
    between, within = _between_and_within(midranks(values)[0], codes, sizes)
    statistic = undefined((len(values) - 1) * between / (between + within))  # this form allows for ties
    return HypothesisTest(
        method="Kruskal-Wallis rank sum test",
        data_name=name,
        statistics={"Kruskal-Wallis chi-squared": statistic},
        parameters={"df": len(sizes) - 1},
        p_value=undefined(special.chdtrc(len(sizes) - 1, statistic)),
    )


@records_call
def leveneTest(
    call: Call,
    /,
    y: VectorLike | FormulaLike,
    group: MatrixLike | None = None,
    center: str | Callable[..., object] = "median",
    *,
    data: Data | None = None,
    subset: VectorLike | None = None,
    trim: float | None = None,
) -> AnovaTable:
    """Test that groups have one variance, given vectors, `"y ~ a * b"` or a fit (car's `leveneTest`).

    Args:
        y: Give the values, the formula, or a fit.
        group: It holds the group of each value.
        center: It is `median`, `mean`, or any function of a group's values.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        trim: With `mean`, this share is dropped from each end of a group.

    >>> leveneTest("weight ~ group", data=data("PlantGrowth"))
    Levene's Test for Homogeneity of Variance (center = median)
          Df F value Pr(>F)
    group  2  1.1192 0.3412
          27
    """
    frame = getattr(y, "frame", None)
    frame = frame if isinstance(frame, ModelFrame) else inputs.formula_frame(y, group, data, subset, None)
    if frame is None and group is None:
        raise ArgumentError('argument "group" is missing, with no default')
    response, cells = (y, to_value(group, "group")) if frame is None else (frame.response, _cells(frame))
    if frame is None and (not isinstance(cells, Factor) or cells.is_text):
        warn(f"{call.text_of('group')} coerced to factor.")
    values, codes, sizes = grouped(sample(response, "y"), cells)
    locate: Any = center if callable(center) else _CENTRES[choose(center, tuple(_CENTRES), "center")]
    options = {} if trim is None else {"trim": trim}
    parts = np.split(values[np.argsort(codes, kind="stable")], sizes.cumsum()[:-1])
    centres = np.array([locate(part, **options) for part in parts])
    between, within = _between_and_within(np.abs(values - centres[codes]), codes, sizes)
    df = np.array([len(sizes) - 1, len(values) - len(sizes)])
    if within <= 1e-10 * between:
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    ratio = undefined(between / df[0] / (within / df[1]))
    shown = (call.text_of("center") if "center" in call.arguments else "median") + ("" if trim is None else f": {trim}")
    columns = {"Df": df, "F value": [ratio, np.nan], "Pr(>F)": [undefined(special.fdtrc(*df, ratio)), np.nan]}
    return AnovaTable.of(columns, ["group", " "], f"Levene's Test for Homogeneity of Variance (center = {shown})\n")


def _cells(frame: ModelFrame) -> Factor:
    """The combinations of a formula's factors."""
    terms = frame.terms
    factors = [frame.values[label] for label in terms.variables if label != terms.response]
    if not factors or not all(isinstance(each, Factor | Logical) for each in factors):
        raise DataError("Levene's test is not appropriate with quantitative explanatory variables. Use factor(x)")
    if max(map(len, terms.terms), default=0) < len(factors):
        raise FormulaError('Model must be completely crossed formula only. Write "y ~ a * b"')
    return crossed([to_factor(each) for each in factors], ":")
