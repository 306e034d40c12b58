"""`bs`, `ns` and `poly` outside formulas: the same bases, as matrices with R's attributes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import ArgumentError, DataError
from rmodels.formulas import bases
from rmodels.models.smoothers.points import as_vector, check_finite, clock_of
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector
from rmodels.printing.render import bracketed_rows
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Columns, numbers
from rmodels.values.times import Clock


class _UnnamedRows(Matrix):
    """A matrix on the data's index. A column of an R data frame has no names, so its rows print as `[1,]`."""

    @property
    def _constructor(self) -> type:
        return _UnnamedRows

    def row_names(self) -> list[str]:
        return bracketed_rows(range(len(self))) if self._bracketed else super().row_names()


class BasisMatrix(_UnnamedRows):
    """A basis that `predict` can evaluate at new points. R's attributes, such as `knots`, are its own too."""

    _metadata: ClassVar = [*Matrix._metadata, "_replay", "_inputs", "_clock"]
    _replay: Callable[..., Columns]
    _inputs: int
    _clock: Clock | None = None

    def __getattr__(self, name: str) -> Any:
        r_name = name.replace("_", ".")
        return self._attributes[r_name] if r_name in self._attributes else super().__getattr__(name)

    @public
    def predict(self, newx: MatrixLike | None = None, newdata: MatrixLike | None = None) -> "BasisMatrix":
        """The same basis at new points.

        Args:
            newx: The new values, with a column for each vector that made the basis.
            newdata: Another name for `newx`.
        """
        given = newdata if newx is None else newx
        if given is None:
            return self
        inputs = _columns_of([given]) if self._clock is None else [as_vector(given, "newx", self._clock)]
        if len(inputs) != self._inputs:
            raise DataError(f"the new values must have {self._inputs} column(s), not {len(inputs)}")
        is_spline = "knots" in self._attributes
        return _labelled(self._replay(*inputs), given, self._attributes if is_spline else {})


def _labelled(columns: Columns, x: object, attributes: Mapping[str, Any]) -> BasisMatrix:
    index = x.index if isinstance(x, pd.Series | pd.DataFrame) else None
    matrix = BasisMatrix(columns.values, index=index, columns=columns.names).with_attributes(attributes)
    matrix._replay, matrix._inputs = columns.replay, columns.inputs  # type: ignore[assignment]
    matrix._clock = clock_of(x)
    return matrix if isinstance(x, NamedVector) else matrix.without_row_names()


def _state(columns: Columns) -> dict[str, Any]:
    return columns.replay.keywords  # type: ignore[union-attr]


def _spline_matrix(columns: Columns, x: object, kind: str) -> BasisMatrix:
    state = _state(columns)
    attributes = {
        "degree": state.get("degree", 3),
        "knots": state["knots"].copy().view(Array),
        "Boundary.knots": state["boundary"].copy().view(Array),
        "intercept": state["intercept"],
        "class": [kind, "basis", "matrix"],
    }
    return _labelled(columns, x, attributes)


def _spline_arguments(
    x: VectorLike, df: int | None, knots: VectorLike | None, boundary: VectorLike | None
) -> tuple[int | None, Floats | None, Floats | None]:
    inner, ends = (
        None if given is None else check_finite(as_vector(given, name, clock_of(x)), name)
        for given, name in ((knots, "knots"), (boundary, "Boundary_knots"))
    )
    if ends is not None and len(ends) != 2:
        raise ArgumentError(f"'Boundary_knots' must be two numbers, not {len(ends)}")
    return None if df is None else int(check_number(df, "df")), inner, ends


@public
def bs(
    x: VectorLike,
    df: int | None = None,
    knots: VectorLike | None = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: VectorLike | None = None,
) -> BasisMatrix:
    """A B-spline basis, with the given `knots` or with `df` columns and knots at quantiles (R's `splines::bs`).

    Args:
        x: The values at which to evaluate the basis.
        df: The number of columns. The knots are then at quantiles of `x`.
        knots: The inner knots, in place of `df`.
        degree: The degree of the pieces.
        intercept: Whether the columns span a constant too.
        Boundary_knots: The two outer knots. The default is the range of `x`.

    >>> bs(data("women")["height"], df=5).knots
    [1] 62.66667 67.33333
    """
    df, knots, boundary = _spline_arguments(x, df, knots, Boundary_knots)
    degree = int(check_number(degree, "degree"))
    return _spline_matrix(bases.b_spline(as_vector(x, "x"), df, knots, degree, bool(intercept), boundary), x, "bs")


@public
def ns(
    x: VectorLike,
    df: int | None = None,
    knots: VectorLike | None = None,
    intercept: bool = False,
    Boundary_knots: VectorLike | None = None,
) -> BasisMatrix:
    """A natural cubic spline basis, which is linear outside the boundary knots (R's `splines::ns`).

    Args:
        x: The values at which to evaluate the basis.
        df: The number of columns. The knots are then at quantiles of `x`.
        knots: The inner knots, in place of `df`.
        intercept: Whether the columns span a constant too.
        Boundary_knots: The two outer knots. The default is the range of `x`.

    >>> head(ns([1, 2, 3, 4], df=2), 2)
                 1          2
    [1,] 0.0000000  0.0000000
    [2,] 0.4505112 -0.2509581
    """
    df, knots, boundary = _spline_arguments(x, df, knots, Boundary_knots)
    return _spline_matrix(bases.natural_spline(as_vector(x, "x"), df, knots, bool(intercept), boundary), x, "ns")


@public
def poly(
    x: MatrixLike,
    *more: VectorLike,
    degree: int = 1,
    coefs: Mapping[str, object] | Sequence[Mapping[str, object]] | None = None,
    raw: bool = False,
    simple: bool = False,
) -> BasisMatrix:
    """Orthonormal polynomials of one or several vectors, or plain powers if `raw` (R's `poly`).

    Args:
        x: A vector, or a matrix of several.
        *more: Further vectors. A single number after them is the degree.
        degree: The highest degree.
        coefs: The `coefs` of an earlier basis, to evaluate that one.
        raw: Whether to give plain powers.
        simple: Whether to leave out the attributes.

    >>> predict(poly([1, 2, 3, 4], 2), [1, 2])
                  1    2
    [1,] -0.6708204  0.5
    [2,] -0.2236068 -0.5
    """
    ends_in_degree = bool(more) and np.asarray(more[-1]).ndim == 0
    degree = int(check_number(more[-1] if ends_in_degree else degree, "degree"))
    inputs = _columns_of((x, *(more[:-1] if ends_in_degree else more)))
    if coefs is None or raw:
        columns = bases.polynomial(inputs, degree, raw)
    else:
        columns = bases.polynomial_at(*inputs, degree=degree, recurrences=_recurrences(coefs, degree, len(inputs)))
    if simple:
        return _labelled(columns, x, {})
    attributes: dict[str, Any] = {"degree": [sum(map(int, name.split("."))) for name in columns.names or ()]}
    if not raw:
        found = [
            NamedList(alpha=centres.copy().view(Array), norm2=norms.copy().view(Array))
            for centres, norms in _state(columns)["recurrences"]
        ]
        attributes = {"coefs": found[0]} | attributes if len(found) == 1 else attributes | {"coefs": found}
    return _labelled(columns, x, attributes | {"class": ["poly", "matrix"]})


def _columns_of(given: Sequence[object]) -> list[Floats]:
    matrices = [numbers(to_value(each, "x"), "'x'") for each in given]
    if len({len(matrix) for matrix in matrices}) > 1:
        raise DataError("arguments must have the same length")
    return list(np.column_stack(matrices).T)


def _recurrences(
    coefs: Mapping[str, object] | Sequence[Mapping[str, object]], degree: int, count: int
) -> list[tuple[Floats, Floats]]:
    each = coefs if isinstance(coefs, Sequence) else [coefs]
    if len(each) == count and all(isinstance(one, Mapping) and {"alpha", "norm2"} <= one.keys() for one in each):
        found = [(as_vector(one["alpha"], "alpha").copy(), as_vector(one["norm2"], "norm2").copy()) for one in each]
        if all(1 <= degree <= min(len(centres), len(norms) - 2) for centres, norms in found):
            return found
    raise ArgumentError(f"'coefs' must hold the 'alpha' and 'norm2' of a basis of degree {degree}, for each vector")
