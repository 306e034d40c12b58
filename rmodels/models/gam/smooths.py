"""A smooth term as the model sees it: a basis with its penalties scaled, centred, and multiplied by `by`."""

import math
from collections.abc import Iterator
from functools import reduce

import numpy as np

from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.core.records import Record
from rmodels.errors import DataError, warn
from rmodels.formulas import checks
from rmodels.formulas.frame import ModelFrame
from rmodels.models.gam.bases import Basis, Penalized, RandomEffect, TensorProduct, Values, row_products
from rmodels.models.gam.specification import Margin, Specification
from rmodels.models.gam.splines import CubicSpline, cubic_spline, p_spline
from rmodels.models.gam.thin_plate import thin_plate_spline
from rmodels.numerics import Floats
from rmodels.values.kinds import Factor, Logical, length, numbers

MAX_COEFFICIENTS = 5000
_MAX_ORDER = 20
_EPSILON = float(np.finfo(float).eps)
NULL_EIGENVALUE = _EPSILON**0.66
"""The share of a penalty's largest eigenvalue below which another counts as zero."""


class Smooth(Record):
    """One row of the summary's table of smooths. A factor `by` makes one for each level."""

    label: str
    term: tuple[str, ...]
    """The labels of its variables."""
    by: str | None
    by_level: str | None
    basis: Basis
    size: int
    penalties: list[Floats]
    ranks: list[int]
    null_dimension: int
    smoothing: list[float] | None
    """The `sp` written in the term."""
    is_random: bool
    is_tensor: bool
    is_centred: bool
    start: int = 0

    @property
    def span(self) -> slice:
        """Its columns in the model matrix."""
        return slice(self.start, self.start + self.size)

    @property
    def variables(self) -> tuple[str, ...]:
        return self.term if self.by is None else (*self.term, self.by)

    def at(self, values: Values) -> Floats:
        """Its columns, as rows."""
        return self.times_by(self.basis.at(values), values)

    def times_by(self, functions: Floats, values: Values) -> Floats:
        if self.by is None:
            return functions
        by = values[self.by]
        if isinstance(by, Factor):
            return functions * by.per_level([level == self.by_level for level in by.levels])
        return functions * numbers(by).ravel()


def build_smooths(
    specification: Specification, frame: ModelFrame, knots: dict[str, Floats], select: bool
) -> Iterator[tuple[Smooth, Floats]]:
    """The smooths of one term, each with its values on the data."""
    call, margins, values = specification.call, specification.margins, frame.values
    _check_variables(specification, frame)
    by = None if call.by is None else values[call.by]
    _check_size(specification, values, len(by.levels) if isinstance(by, Factor) else 1)
    built = _margin(margins[0], values, knots) if call.function == "s" else _tensor(specification, values, knots)
    is_random = all(margin.basis == "re" for margin in margins)
    lacks_constant = call.function == "s" and margins[0].omits_polynomials
    built = _scaled(_less_means(built) if lacks_constant else built)
    if not all(np.isfinite(each).all() for each in built.penalties):
        raise DataError(f"{call.label} cannot be built: a variable is always zero, or its units are extreme")
    # Without a constraint, a smooth's level would be confounded with the intercept, unless `by` makes it vary.
    varying = by is not None and not isinstance(by, Factor) and np.ptp(numbers(by)) > 0
    is_centred = not (lacks_constant or varying or call.function == "ti" or any(m.basis == "re" for m in margins))
    if is_centred:
        built = built.centred()
    if call.function == "s" and margins[0].fixed:
        built = built._replace(penalties=[], ranks=[])
    if select and built.penalties:
        built = _with_null_space_penalty(built)
    levels = by.levels if isinstance(by, Factor) else (None,)
    if isinstance(by, Factor) and by.ordered:  # the first level is the baseline
        levels = levels[1:]
    for level in levels:
        smooth = Smooth(
            label=call.label if call.by is None else f"{call.label}:{call.by}{level or ''}",
            term=call.variables,
            by=call.by,
            by_level=level,
            basis=built.basis,
            size=len(built.values),
            penalties=built.penalties,
            ranks=built.ranks,
            null_dimension=built.null_dimension,
            smoothing=specification.smoothing,
            is_random=is_random,
            is_tensor=call.function != "s",
            is_centred=is_centred,
        )
        yield smooth, smooth.times_by(built.values, values)


def _check_variables(specification: Specification, frame: ModelFrame) -> None:
    call = specification.call
    may_be_factor = {label: margin.basis == "re" for margin in specification.margins for label in margin.variables}
    for label in call.variables if call.by is None else (*call.variables, call.by):
        value = frame.values[label]
        if isinstance(value, Factor):
            checks.check_not_mostly_numbers(label, value, frame.rows)
            if not may_be_factor.get(label, True):
                raise DataError(
                    f"{call.label} needs numbers, and {label} is {'text' if value.is_text else 'a factor'}: "
                    f'use it as a plain term, as by = {label}, or as s({label}, bs = "re")'
                )
        elif isinstance(value, Logical):
            raise DataError(f"{label} in {call.label} holds truth values: write factor({label}) or as.numeric({label})")
        elif numbers(value).size != length(value):
            raise DataError(f"{label} in {call.label} is a matrix; give a smooth one column for each variable")
        elif label in frame.infinite:
            checks.check_finite("x", label, numbers(value), frame.rows)


def _check_size(specification: Specification, values: Values, copies: int) -> None:
    size, label = copies, specification.call.label
    for margin in specification.margins:
        if margin.basis == "re":
            size *= math.prod(len(getattr(values[name], "levels", "1")) for name in margin.variables)
            continue
        order = max(each or 0 for each in margin.orders)
        check_size(f"the order m of {label}", order, _MAX_ORDER)
        dimension = len(margin.variables)
        size *= max(margin.size or 10, math.comb(max(order, dimension // 2 + 1) + dimension - 1, dimension))
    check_size(f"the number of coefficients of {label}", min(size, 10**18), MAX_COEFFICIENTS, "reduce k")
    rows = length(values[specification.call.variables[0]])
    check_size(f"the number of cells in the columns of {label}", size * rows, MAX_CELLS, "reduce k")


def _margin(margin: Margin, values: Values, knots: dict[str, Floats]) -> Penalized:
    if margin.basis == "re":
        basis = RandomEffect(variables=margin.variables)
        on_data = basis.at(values)
        return Penalized(basis, on_data, [np.eye(len(on_data))], [len(on_data)], 0)
    builder = {"tp": thin_plate_spline, "ts": thin_plate_spline, "ps": p_spline}.get(margin.basis, cubic_spline)
    return builder(margin, values, knots)


def _tensor(specification: Specification, values: Values, knots: dict[str, Floats]) -> Penalized:
    """Products of the margins' functions, with a penalty along each margin (Wood 2006)."""
    parts = []
    for margin in specification.margins:
        part = _margin(margin, values, knots)
        by_values_already = isinstance(part.basis, CubicSpline | RandomEffect)
        if margin.centred:
            part = part.centred()
        if specification.by_values and len(margin.variables) == 1 and not by_values_already:
            part = _by_values(part, margin.variables[0], values)
        parts.append(part)
    sizes = [len(part.values) for part in parts]
    penalties, ranks = [], []
    for at, (margin, part) in enumerate(zip(specification.margins, parts)):
        if not margin.fixed:
            if not np.isfinite(part.penalties[0]).all():
                raise DataError(f"{specification.call.label} cannot be built: a variable's units are extreme")
            factors: list[np.ndarray] = [np.eye(size) for size in sizes]
            factors[at] = part.penalties[0] / np.linalg.eigvalsh(part.penalties[0])[-1]
            penalties.append(reduce(np.kron, factors))
            ranks.append(part.ranks[0] * math.prod(sizes) // sizes[at])
    return Penalized(
        TensorProduct(margins=[part.basis for part in parts]),
        row_products([part.values for part in parts]),
        penalties,
        ranks,
        math.prod(part.null_dimension for part in parts),
    )


def _by_values(part: Penalized, variable: str, values: Values) -> Penalized:
    """The same functions, with their values at evenly spaced points as the coefficients."""
    x = numbers(values[variable])
    on_grid = part.basis.at({variable: np.linspace(x.min(), x.max(), len(part.values))}).T
    if np.linalg.cond(on_grid) * NULL_EIGENVALUE > 1:
        warn("reparameterization unstable for margin: not done")
        return part
    return part.combined(np.linalg.inv(on_grid).astype(float))


def _scaled(built: Penalized) -> Penalized:
    """Bring the penalties to the size of X'X, which is what gives `sp` its scale."""
    size = np.add.reduce(np.abs(built.values)).max() ** 2
    return built._replace(penalties=[each * (size / np.add.reduce(np.abs(each)).max()) for each in built.penalties])


class _Shifted(Basis):
    basis: Basis
    means: Floats

    def at(self, values: Values) -> Floats:
        return self.basis.at(values) - self.means


def _less_means(built: Penalized) -> Penalized:
    """Centre a basis that does not hold the constant function, and so loses no column."""
    means = built.values.mean(axis=1, keepdims=True)
    return built._replace(basis=_Shifted(basis=built.basis, means=means), values=built.values - means)


def balanced_sum(penalties: list[Floats]) -> Floats:
    """A matrix with the null space that the penalties share."""
    return np.sum([each / np.linalg.norm(each) for each in penalties], axis=0)


def _with_null_space_penalty(built: Penalized) -> Penalized:
    """Add a penalty on what the others leave free, so that the whole term can shrink away (Marra and Wood 2011)."""
    values, vectors = np.linalg.eigh(sum(built.penalties))
    free = vectors[:, values < values[-1] * NULL_EIGENVALUE]
    if not free.size:
        return built
    penalties, ranks = [*built.penalties, free @ free.T], [*built.ranks, free.shape[1]]
    return built._replace(penalties=penalties, ranks=ranks, null_dimension=0)
