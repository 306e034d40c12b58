"""Bases of one variable that are built on knots: cubic regression splines, cyclic ones, and P-splines.

A cubic spline is known by its values b at the knots. Its second derivatives there solve B g = D b for banded
B and D, and its integrated squared second derivative is b' D' B^-1 D b (Wood 2017, section 5.3).
"""

import numpy as np
from scipy.linalg import lapack

from rmodels.errors import DataError, FormulaError, warn
from rmodels.models.gam.bases import Basis, Penalized, Values, shrunk
from rmodels.models.gam.specification import Margin
from rmodels.numerics import Floats
from rmodels.numerics.quantiles import quantiles
from rmodels.values.kinds import numbers

_DEFAULT_SIZE = 10


class CubicSpline(Basis):
    """Beyond its knots it is straight or, if cyclic, repeats itself."""

    variable: str
    knots: Floats
    curvatures: Floats
    """Each function's second derivative at each knot."""
    cyclic: bool

    def at(self, values: Values) -> Floats:
        x, knots = numbers(values[self.variable]).ravel(), self.knots
        if self.cyclic:
            x = np.where((x < knots[0]) | (x > knots[-1]), knots[0] + (x - knots[0]) % (knots[-1] - knots[0]), x)
        inside = x.clip(knots[0], knots[-1])
        left = (knots.searchsorted(inside) - 1).clip(0, len(knots) - 2)
        right = (left + 1) % len(self.curvatures)
        gap = np.diff(knots)[left]
        across, beyond = (inside - knots[left]) / gap, (x - inside) / gap
        rest, bend = 1 - across, gap * gap / 6
        out = self.curvatures.take(left, axis=1) * (bend * (rest**3 - rest - beyond * (3 * rest**2 - 1)))
        out += self.curvatures.take(right, axis=1) * (bend * (across**3 - across + beyond * (3 * across**2 - 1)))
        rows = np.arange(len(x))
        out[left, rows] += rest - beyond
        out[right, rows] += across + beyond
        return out


def cubic_spline(margin: Margin, values: Values, knots: dict[str, Floats]) -> Penalized:
    """The bases "cr", "cs" and "cc"."""
    (variable,), cyclic = margin.variables, margin.basis == "cc"
    size = at_least(margin.size, _DEFAULT_SIZE, 4 if cyclic else 3, variable)
    places = _cubic_knots(variable, numbers(values[variable]).ravel(), size, knots.get(variable), cyclic)
    curvatures, penalty = (_cyclic_equations if cyclic else _natural_equations)(np.diff(places))
    penalty, null_dimension = (penalty + penalty.T) / 2, 1 if cyclic else 2
    if margin.basis == "cs":
        penalty, null_dimension = shrunk(penalty, (0.01, 0.1)), 0
    basis = CubicSpline(variable=variable, knots=places, curvatures=curvatures.T.copy(), cyclic=cyclic)
    return Penalized(basis, basis.at(values), [penalty], [len(penalty) - null_dimension], null_dimension)


def _natural_equations(gaps: Floats) -> tuple[Floats, Floats]:
    """The second derivatives at the knots, and the penalty.

    Rounding error decides which null vector of the penalty "cs" shrinks the more, so the order of these sums
    matters: this one gives R's result.
    """
    before, after = 1 / gaps[:-1, None], 1 / gaps[1:, None]
    shape = (len(gaps) - 1, len(gaps) + 1)
    d = before * np.eye(*shape) - (before + after) * np.eye(*shape, 1) + after * np.eye(*shape, 2)
    diagonal = (gaps[:-1] + gaps[1:]) / 3
    curvatures, penalty = np.zeros((2, shape[1], shape[1]))
    curvatures[1:-1] = inner = lapack.dptsv(diagonal, gaps[1:-1] / 6, d)[2] if len(d) > 1 else d / diagonal
    penalty[2:] += after * inner
    penalty[1:-1] -= (before + after) * inner
    penalty[:-2] += before * inner
    return curvatures, penalty


def _cyclic_equations(gaps: Floats) -> tuple[Floats, Floats]:
    """Each interval adds its share to the equations of the knots at its ends."""
    starts = np.eye(len(gaps))
    ends = np.roll(starts, 1, axis=1)
    b = (starts.T * gaps) @ (starts / 3 + ends / 6) + (ends.T * gaps) @ (ends / 3 + starts / 6)
    d = ((ends - starts).T / gaps) @ (starts - ends)
    curvatures = np.linalg.solve(b, d).astype(float)
    return curvatures, d @ curvatures


def _cubic_knots(variable: str, x: Floats, size: int, given: Floats | None, cyclic: bool) -> Floats:
    """Those given, or quantiles of the distinct values. Two knots for a cyclic spline are the ends of its period."""
    if given is not None and not (cyclic and len(given) == 2):
        if len(np.unique(given)) != size or len(given) != size:
            raise DataError(
                f"number of supplied knots != k for a {'cc' if cyclic else 'cr'} smooth: "
                f"{variable} needs {size} distinct knots, or k = {len(np.unique(given))}"
            )
        return np.sort(given)
    distinct = np.unique(x if given is None else np.concatenate((x, given)))
    if len(distinct) < size:
        cure = too_few_cure(variable, len(distinct), 4 if cyclic else 3)
        if cyclic:
            raise DataError(f"more knots than unique data values is not allowed: {cure}")
        raise DataError(f"{variable} has insufficient unique values to support {size} knots: reduce k. {cure}")
    return np.array(quantiles(distinct, np.linspace(0, 1, size)))


def at_least(size: int | None, default: int, least: int, name: str) -> int:
    """The size of a basis."""
    if size is not None and size < least:
        warn(f"basis dimension, k, increased to minimum possible\n(k = {least} for the smooth of {name})")
    return max(default if size is None else size, least)


def too_few_cure(name: str, distinct: int, least: int) -> str:
    cure = f"set k = {distinct} or less" if distinct >= least else "use it as a plain term or a factor"
    return f"The smooth of {name} has {distinct} distinct value{'s' * (distinct != 1)}, so {cure}"


class BSplines(Basis):
    """B-splines that go on as straight lines beyond the inner knots."""

    variable: str
    knots: Floats
    degree: int

    def at(self, values: Values) -> Floats:
        from scipy.interpolate import BSpline

        x = numbers(values[self.variable]).ravel()
        splines = BSpline(self.knots, np.eye(len(self.knots) - self.degree - 1), self.degree)
        inside = x.clip(self.knots[self.degree], self.knots[-self.degree - 1])
        out = splines(inside)
        outside = np.flatnonzero(x != inside)
        out[outside] += splines(inside[outside], 1) * (x - inside)[outside, None]
        return out.T


def p_spline(margin: Margin, values: Values, knots: dict[str, Floats]) -> Penalized:
    """The basis "ps": B-splines on even knots, with a penalty on differences (Eilers and Marx 1996)."""
    (variable,) = margin.variables
    order, differences = (2 if each is None else each for each in margin.orders)
    size, degree = max(_DEFAULT_SIZE, order + 1) if margin.size is None else margin.size, order + 1
    if size <= degree:
        raise FormulaError(f"basis dimension too small for b-spline order: the smooth of {variable} needs k > {degree}")
    if differences >= size:
        raise FormulaError(f"penalty order too high for basis dimension: the smooth of {variable} needs a larger k")
    x = numbers(values[variable]).ravel()
    distinct = len(np.unique(x))
    if distinct < 2:
        raise DataError(too_few_cure(variable, distinct, 2))
    places = _even_knots(variable, x, size, degree, knots.get(variable))
    basis = BSplines(variable=variable, knots=places, degree=degree)
    on_data = basis.at(values)
    if variable in knots and not on_data.any(axis=1).all():
        warn(f"there is *no* information about some basis coefficients of the smooth of {variable}")
    if distinct < size:
        warn(f"basis dimension is larger than number of unique covariates. {too_few_cure(variable, distinct, 4)}")
    root = np.diff(np.eye(size), differences, axis=0)
    return Penalized(basis, on_data, [root.T @ root], [size - differences], differences)


def _even_knots(variable: str, x: Floats, size: int, degree: int, given: Floats | None) -> Floats:
    count = size + degree + 1
    if given is not None and len(given) not in (2, count):
        raise DataError(f"there should be {count} supplied knots for {variable}, or the two ends of its range")
    places = None if given is None or len(given) == 2 else np.sort(given)
    span = places[degree:-degree] if places is not None else x if given is None else given
    low, high = span.min(), span.max()
    if low > x.min() or high < x.max():
        raise DataError(f"knot range does not include data: {variable} runs from {x.min():g} to {x.max():g}")
    if places is not None:
        return places
    low, high = low - (high - low) * 0.001, high + (high - low) * 0.001
    step = (high - low) / (size - degree)
    return np.linspace(low - step * degree, high + step * degree, count)
