"""The rows that glmnet fits, read from a matrix and a response or from a formula, and checked."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from rmodels.core.pairing import check_pairing
from rmodels.core.records import Record
from rmodels.core.types import MatrixLike
from rmodels.errors import ArgumentError, DataError, some_of, warn
from rmodels.formulas import checks
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.matrix import Design, build_design
from rmodels.language.formula import Formula
from rmodels.numerics import Booleans, Floats, Integers
from rmodels.values.inputs import as_table, is_foreign, snapshot, to_value
from rmodels.values.kinds import Columns, Factor, Value, length, missing_rows, numbers, to_factor
from rmodels.values.labels import RowLabels

_FEW_IN_A_CLASS = 8
_MOST_CELLS_KEPT = 500_000


class Sparse(Protocol):
    """A sparse matrix or array of scipy."""

    def tocsc(self) -> object: ...


Predictors: TypeAlias = MatrixLike | Sparse


class Observations(Record):
    """`y` and `offset` have a column for each class of a multinomial response, and otherwise one column."""

    family: str
    x: Any
    """An array or a sparse matrix, which may be the user's own."""
    names: Sequence[str] | None
    rows: RowLabels | None
    y: Floats
    weights: Floats
    offset: Floats | None
    classes: tuple[str, ...] = ()
    is_labelled: bool = False
    """Whether each row has one class, and not a count for each."""
    frame: ModelFrame | None = None
    design: Design | None = None

    def take(self, chosen: Integers | Booleans) -> "Observations":
        offset = None if self.offset is None else self.offset[chosen]
        return self.replace(x=self.x[chosen], y=self.y[chosen], weights=self.weights[chosen], offset=offset)

    def check_response(self) -> None:
        """Refuse a response that leaves nothing to fit."""
        if self.family == "poisson" and not self.weights @ self.y:
            raise DataError("y is constant: every count is zero")
        if not self.classes:
            return
        shares = np.hstack((1 - self.y, self.y)) if self.family == "binomial" else self.y
        sizes = shares.sum(axis=0)
        if self.is_labelled and sizes.min() < 2:
            raise DataError(
                "one multinomial or binomial class has 1 or 0 observations; not allowed: "
                f"class '{self.classes[sizes.argmin()]}' has {sizes.min():.0f}"
            )
        if (weighted := self.weights @ shares).min() <= 1e-9 * weighted.sum():
            raise DataError(f"Null probability for class '{self.classes[weighted.argmin()]}' is zero: it has no weight")
        if self.is_labelled and sizes.min() < _FEW_IN_A_CLASS:
            warn("one multinomial or binomial class has fewer than 8  observations; dangerous ground")

    def refuse_values(self) -> DataError:
        """The error for predictors whose sums are not finite. Only then is each cell looked at."""
        x = self.x
        if isinstance(x, np.ndarray):
            rows, columns = np.nonzero(~np.isfinite(x))
        else:
            cells = x.tocoo()
            rows, columns = cells.row[~np.isfinite(cells.data)], cells.col[~np.isfinite(cells.data)]
        if not len(rows):
            return DataError("x or y has values too large to square in a double")
        kind = "missing" if np.isnan(x[rows[0], columns[0]]) else "infinite"
        names = [f"V{at + 1}" if self.names is None else self.names[at] for at in np.unique(columns)]
        place = _rows_at(self.rows, np.bincount(rows, minlength=len(self.y)) > 0)
        return DataError(f"x has {kind} values: see {some_of(names)} in {place}")


def _rows_at(rows: RowLabels | None, faulty: Booleans) -> str:
    return checks.rows_at(rows or RowLabels(index=pd.RangeIndex(len(faulty))), faulty)


def is_formula(x: object) -> bool:
    return isinstance(x, str | Formula) or type(x).__module__.startswith("formulaic")


def read_matrix(x: Any, name: str) -> tuple[Any, Sequence[str] | None, RowLabels | None]:
    """The numbers, with the names of their columns and rows if they have any. A vector stays a vector."""
    if type(x).__module__.startswith("scipy.sparse"):
        return x.tocsc().astype(float, copy=False), None, None
    if isinstance(x, dict) or (is_foreign(x) and len(getattr(x, "shape", "..")) == 2):
        x = as_table(x, name)
    rows = RowLabels.of(x) if isinstance(x, pd.DataFrame) and not getattr(x, "_bracketed", False) else None
    value = to_value(x, name)
    if isinstance(x, pd.Series):
        return numbers(value, f"'{name}'"), [str(label) for label in x.index], None
    return numbers(value, f"'{name}'"), value.names if isinstance(value, Columns) else None, rows


def predictors(design: Design, frame: ModelFrame) -> Floats:
    """The design matrix without the intercept's column."""
    return design.on(frame).dense()[:, int(design.intercept) :]


def read_observations(
    family: str, x: Any, y: Any, weights: Any, offset: Any, data: Any = None, subset: Any = None, na_action: Any = None
) -> Observations:
    frame = design = None
    if is_formula(x):
        if y is not None and data is not None:
            raise ArgumentError("with a formula, give the table as 'data' and leave out 'y'")
        frame = build_frame(x, y if data is None else data, subset, weights, offset, na_action or "na.fail")
        design = build_design(frame)
        names: Sequence[str] | None = design.names[int(design.intercept) :]
        rows: RowLabels | None = frame.rows
        values, response, weights, offset = predictors(design, frame), frame.response, frame.weights, frame.offset
    else:
        if y is None:
            raise ArgumentError('argument "y" is missing, with no default')
        if not (data is None and subset is None and na_action is None):
            raise ArgumentError("'data', 'subset' and 'na_action' go with a formula, not with a matrix x")
        values, names, rows = read_matrix(x, "x")
        response = to_value(y, "y")
        check_pairing({"x": x, "y": y, "weights": weights, "offset": offset})
    if values.ndim != 2 or values.shape[1] < 2:
        raise DataError("x should be a matrix with 2 or more columns; for one predictor, use lm or glm")
    count = values.shape[0]
    if length(response) != count:
        raise DataError(
            f"number of observations in y ({length(response)}) not equal to the number of rows of x ({count})"
        )
    if count < 2:
        raise DataError(f"x should have 2 or more rows, not {count}")
    if (missing := missing_rows(response)).any():
        raise DataError(f"y has missing values: see {_rows_at(rows, missing)}")
    outcomes, classes, is_labelled = _outcomes(family, response, rows)
    weights = np.ones(count) if weights is None else numbers(to_value(weights, "weights"), "'weights'").ravel()
    if len(weights) != count:
        raise DataError(
            f"number of elements in weights ({len(weights)}) not equal to the number of rows of x ({count})"
        )
    checks.check_weights(weights, rows or RowLabels(index=pd.RangeIndex(count)))
    if classes and not is_labelled:  # counts become proportions, with their totals as weights
        totals = outcomes.sum(axis=1)
        outcomes, weights = outcomes / np.where(totals > 0, totals, 1)[:, None], weights * totals
    outcomes = outcomes[:, 1:] if family == "binomial" else outcomes
    offset = None if offset is None else read_offset(offset, outcomes.shape, "offset")
    if offset is not None and not np.isfinite(offset).all():
        raise DataError(f"offset has missing or infinite values: see {_rows_at(rows, ~np.isfinite(offset.sum(1)))}")
    return Observations(
        family=family, x=values, names=names, rows=rows, y=outcomes, weights=weights, offset=offset,
        classes=classes, is_labelled=is_labelled, frame=frame, design=design,
    )  # fmt: skip


def _outcomes(family: str, response: Value, rows: RowLabels | None) -> tuple[Floats, tuple[str, ...], bool]:
    """The response as columns, the names of any classes, and whether it gave a class for each row."""
    is_table = isinstance(response, Columns) and response.values.shape[1] > 1
    has_classes = family in ("binomial", "multinomial")
    if has_classes and not is_table:
        factor = to_factor(response)
        classes = factor.levels
    elif isinstance(response, Factor):
        raise DataError(f'y must be numeric for the {family} family; for classes, use "binomial" or "multinomial"')
    else:
        values = numbers(response).reshape(length(response), -1)
        if is_table and not has_classes:
            raise DataError(f"y must be a vector for the {family} family, but it has {values.shape[1]} columns")
        if not np.isfinite(values).all():
            raise DataError(f"y has infinite values: see {_rows_at(rows, np.isinf(values).sum(axis=1) > 0)}")
        if family != "gaussian" and values.min() < 0:
            raise DataError(
                f"negative responses encountered;  not permitted for {family.title()} family: "
                f"see {_rows_at(rows, values.min(axis=1) < 0)}"
            )
        if not has_classes:
            return values, (), False
        classes = getattr(response, "names", None) or tuple(str(at + 1) for at in range(values.shape[1]))
    if len(classes) < 2:
        raise DataError(f"y is constant: every row is of class '{classes[0]}'")
    if family == "binomial" and len(classes) > 2:
        raise DataError(
            f"More than two classes; use multinomial family instead in call to glmnet: y has {some_of(classes)}"
        )
    if is_table:
        return values, classes, False
    if len(classes) > len(factor.codes) / 2:  # before a measurement is spread over as many columns as rows
        raise DataError(
            "one multinomial or binomial class has 1 or 0 observations; not allowed: "
            f"y has {len(classes)} classes in {len(factor.codes)} rows"
        )
    return np.eye(len(classes))[factor.codes], classes, True


def kept_arguments(seen: Observations, **given: Any) -> dict[str, Any]:
    """Copies of a fit's arguments, for `update`. To copy a large `x` would take as long as the fit."""
    if seen.frame is not None:  # which keeps these itself
        given["weights"] = given["offset"] = None
    if seen.frame is not None or seen.x.size > _MOST_CELLS_KEPT:
        given["x"] = given["y"] = given["data"] = None
    elif not isinstance(seen.x, np.ndarray):
        given["x"] = seen.x.copy()  # `snapshot` does not know sparse matrices
    return {name: snapshot(value) for name, value in given.items() if value is not None}


def read_offset(given: object, shape: tuple[int, ...], name: str) -> Floats:
    offset = numbers(to_value(given, name), f"'{name}'")
    offset = offset[:, None] if offset.ndim == 1 else offset
    if offset.shape != shape:
        raise DataError(f"'{name}' must have {shape[0]} rows and {shape[1]} column(s), not {offset.shape}")
    return offset
