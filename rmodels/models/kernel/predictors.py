"""The predictors of a kernel regression as numbers: the continuous first, then the unordered, then the ordered."""

import numpy as np
import pandas as pd

from rmodels.core.records import Record
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import ArgumentError, DataError, FormulaError
from rmodels.evaluation.environment import Environment
from rmodels.formulas import checks
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.language.formula import Formula
from rmodels.language.nodes import Name, joined
from rmodels.numerics import Floats, Integers
from rmodels.numerics.quantiles import quantiles
from rmodels.values.inputs import as_table, snapshot
from rmodels.values.kinds import Factor, Logical, Value, logical_factor, numbers, text_as_number

_NORMAL_IQR, _NORMAL_MAD = 1.3489795003921634, 1 / 1.4826
_RESPONSE = "(response)"
_CONTINUOUS, _UNORDERED, _ORDERED = range(3)


class Predictors(Record):
    """`values` has a row for each predictor. The ranges say which rows are of which kind."""

    labels: list[str]
    values: Floats
    levels: list[Floats]
    """The numbers that stand for each factor's levels."""
    continuous: range
    unordered: range
    ordered: range
    places: Integers
    """The row of each predictor, in the formula's order."""

    @classmethod
    def of(cls, frame: ModelFrame) -> "Predictors":
        terms = frame.terms
        if not terms.terms or terms.offsets or any(len(term) > 1 for term in terms.terms):
            raise FormulaError(
                f"a kernel regression takes predictors joined by '+', not {terms.formula}: "
                "it has no offsets, and finds interactions by itself"
            )
        kinds = [_kind(frame.values[label]) for label in terms.labels]
        order = np.argsort(kinds, kind="stable")
        labels = [terms.labels[at] for at in order]
        first, second = kinds.count(_CONTINUOUS), len(kinds) - kinds.count(_ORDERED)
        values = rows_of(frame, labels)
        for label, row in zip(labels, values):
            if isinstance(value := frame.values[label], Factor):
                checks.check_not_mostly_numbers(label, value, frame.rows)
            checks.check_finite("x", label, row, frame.rows)
            if row.min() == row.max():
                raise DataError(f"the predictor {label} has one value in all rows, so it cannot be smoothed over")
        return cls(
            labels=labels,
            values=values,
            levels=[np.unique(row) if at >= first else row[:0] for at, row in enumerate(values)],
            continuous=range(first),
            unordered=range(first, second),
            ordered=range(second, len(labels)),
            places=np.argsort(order),
        )

    def reference_widths(self) -> Floats:
        """For each continuous predictor, the bandwidth at a scale factor of 1: a robust spread times n^(-1/(4+q))."""
        spreads = [_spread(self.values[at]) for at in self.continuous]
        return np.array(spreads) * self.values.shape[1] ** (-1 / (4 + len(spreads)))

    def typical(self, at: int) -> float:
        """A predictor's median, or its commonest level if it is unordered."""
        row = self.values[at]
        if at in self.continuous:
            return float(np.median(row))
        counts = np.unique(row, return_counts=True)[1]
        return self.levels[at][counts.argmax() if at in self.unordered else (2 * counts.cumsum() >= len(row)).argmax()]


def _kind(value: Value) -> int:
    if isinstance(value, Factor) and value.ordered:
        return _ORDERED
    return _UNORDERED if isinstance(value, Factor | Logical) else _CONTINUOUS


def rows_of(frame: ModelFrame, labels: list[str]) -> Floats:
    """These predictors as numbers, with a row for each."""
    rows = np.empty((len(labels), len(frame)))
    for row, label in zip(rows, labels):
        value = frame.values[label]
        if isinstance(value, Logical):
            value = logical_factor(value)
        if isinstance(value, Factor):
            row[:] = value.per_level(_level_numbers(value))
        elif numbers(value).size == len(row):
            row[:] = numbers(value).ravel()
        else:
            raise DataError(f"the predictor {label} has several columns: a kernel regression needs no basis")
    return rows


def _level_numbers(factor: Factor) -> list[float]:
    """Ordered levels that are rising numbers lie that far apart. Any others lie one apart."""
    values = np.array([text_as_number(level) for level in factor.levels])
    is_numeric = factor.ordered and np.isfinite(values).all() and (np.diff(values) > 0).all()
    return (values if is_numeric else np.arange(len(values), dtype=float)).tolist()


def _spread(x: Floats) -> float:
    lower, middle, upper = quantiles(x, (0.25, 0.5, 0.75))
    deviation = quantiles(np.abs(x - middle), (0.5,))[0]
    return min(each for each in (x.std(ddof=1), (upper - lower) / _NORMAL_IQR, deviation / _NORMAL_MAD) if each > 0)


def columns_of(given: MatrixLike, names: list[str]) -> pd.DataFrame | dict[str, object]:
    """np's `xdat` or `exdat` as a table. Columns without names get `names`, or that one name with numbers."""
    x = snapshot(given)
    if isinstance(x, dict) or (isinstance(x, pd.DataFrame) and x.columns.dtype.kind != "i"):
        return x
    table = pd.DataFrame([x] if np.isscalar(x) else x)
    count = table.shape[1]
    if len(names) not in (1, count):
        raise DataError(f"the new points have {count} columns, and the fit has {len(names)} predictors")
    return table.set_axis(names if len(names) == count else [f"{names[0]}.{at + 1}" for at in range(count)], axis=1)


def frame_of_columns(xdat: MatrixLike | None, ydat: VectorLike | None, names: list[str]) -> ModelFrame:
    """The frame for np's other way of calling: predictors and a response, with no formula."""
    if xdat is None or ydat is None:
        raise ArgumentError("give a formula, or else both the predictors and the response (xdat and ydat)")
    table = columns_of(xdat, names)
    formula = Formula(Name(_RESPONSE), joined("+", [Name(str(name)) for name in table]))
    return build_frame(formula, Environment(as_table(table, "xdat"), {_RESPONSE: snapshot(ydat)}))
