"""The functions in R text that make a model's columns: bases, scaling and contrasts."""

from rmodels.evaluation.functions import FALLBACKS, FUNCTIONS
from rmodels.formulas import bases
from rmodels.formulas.contrasts import with_contrast
from rmodels.numerics import Floats
from rmodels.values.inputs import Table
from rmodels.values.kinds import Columns, Logical, Value, length, numbers, on_clock
from rmodels.values.operators import scalar
from rmodels.values.times import Times


def _optional(value: Value | None, use: str, x: Value) -> Floats | None:
    if value is not None and isinstance(x, Times):
        value = on_clock(value, x.clock)
    return None if value is None else numbers(value, use).ravel()


def _poly(*x: Value, degree: int = 1, raw: bool = False, simple: bool = False) -> Columns:
    if len(x) > 1 and length(x[-1]) == 1:
        x, degree = x[:-1], int(scalar(x[-1], "'degree'"))
    return bases.polynomial([numbers(each, "poly()") for each in x], degree, raw)


def _bs(
    x: Value,
    df: int | None = None,
    knots: Value | None = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Value | None = None,
) -> Columns:
    inner, boundary = _optional(knots, "'knots'", x), _optional(Boundary_knots, "'Boundary.knots'", x)
    return bases.b_spline(numbers(x, "bs()").ravel(), df, inner, degree, intercept, boundary)


def _ns(
    x: Value,
    df: int | None = None,
    knots: Value | None = None,
    intercept: bool = False,
    Boundary_knots: Value | None = None,
) -> Columns:
    inner, boundary = _optional(knots, "'knots'", x), _optional(Boundary_knots, "'Boundary.knots'", x)
    return bases.natural_spline(numbers(x, "ns()").ravel(), df, inner, intercept, boundary)


def _scale(x: Value | Table, center: Value | None = None, scale: Value | None = None) -> Columns:
    def setting(value: Value | None) -> bool | Floats:
        return True if value is None else bool(value.values.all()) if isinstance(value, Logical) else numbers(value)

    matrix = x.matrix("scale()") if isinstance(x, Table) else x
    if not isinstance(matrix, Columns):
        matrix = Columns(values=numbers(matrix, "scale()")[:, None])
    return bases.scaled(matrix.values, matrix.names, setting(center), setting(scale))


def _cr(
    x: Value,
    df: int | None = None,
    knots: Value | None = None,
    lower_bound: float | None = None,
    upper_bound: float | None = None,
    constraints: str | None = None,
) -> Columns:
    inner = _optional(knots, "'knots'", x)
    size = (df or 0) if inner is None else len(inner) + 2
    bases.check_shape(length(x), size)
    bounds = {"lower_bound": lower_bound, "upper_bound": upper_bound}
    return bases.cubic_spline(
        numbers(x, "cr()").ravel(), state={}, df=df, knots=inner, constraints=constraints, **bounds
    )


FALLBACKS.update({"center": lambda x: _scale(x, scale=Logical.of([False])), "cr": _cr})
FUNCTIONS.update({"C": with_contrast, "scale": _scale, "poly": _poly, "polym": _poly, "bs": _bs, "ns": _ns})
