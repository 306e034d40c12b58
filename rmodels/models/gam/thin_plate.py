"""Thin plate regression splines (Wood 2003).

A thin plate spline is a polynomial plus a sum of d_j eta(|x - knot_j|), with d orthogonal to the polynomials at
the knots, and its penalty is d' E d for E_ij = eta(|knot_i - knot_j|). The regression spline keeps d within the
span of E's dominant eigenvectors.

In one dimension eta(r) is an odd power of r, so the sum is a polynomial between neighbouring knots, and its
coefficients are running sums over the knots. Neither E nor a matrix of rows by knots is then needed.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import blas

from rmodels.distributions.stream import Stream
from rmodels.errors import DataError, warn
from rmodels.models.gam.bases import Basis, Penalized, Values, complement, shrunk
from rmodels.models.gam.lanczos import dominant_eigenvectors
from rmodels.models.gam.specification import Margin
from rmodels.models.gam.splines import at_least, too_few_cure
from rmodels.numerics import Floats, Integers
from rmodels.values.kinds import numbers

MOST_KNOTS = 2000
_MOST_KNOTS_FOR_A_MATRIX = 300
_BLOCK_CELLS = 30_000  # products of larger blocks wake BLAS threads, which cost more than they save


class ThinPlateSpline(Basis):
    variables: Sequence[str]
    centre: Floats
    knots: Floats
    """A row for each variable, less its centre. They ascend where there is one variable."""
    order: int
    radial_weights: Floats
    """The d of each function that has one, as a row."""
    powers: list[list[int]]
    """The variables that each polynomial multiplies together."""
    sizes: Floats
    """What each function is divided by."""

    @cached_property
    def _pieces(self) -> Floats:
        return _polynomial_pieces(self.radial_weights, _piece_factors(self.knots[0], self.order))

    def at(self, values: Values) -> Floats:
        x = _coordinates(values, self.variables) - self.centre
        count = len(self.radial_weights)
        out = np.empty((len(self.sizes), x.shape[1]))
        step = max(16, _BLOCK_CELLS // (count if len(x) == 1 else self.knots.shape[1]))
        for start in range(0, x.shape[1], step):
            part = x[:, start : start + step]
            if len(x) == 1:
                radial = _horner(self._pieces.take(self.knots[0].searchsorted(part[0]), axis=-1), part[0])
            else:
                radial = self.radial_weights @ _radial(self.knots, part, self.order)
            out[:count, start : start + step] = radial
        out[count:] = _polynomials(x, self.powers)
        out /= self.sizes
        return out


def thin_plate_spline(margin: Margin, values: Values, given: dict[str, Floats]) -> Penalized:
    """The bases "tp" and "ts"."""
    dimension, name = len(margin.variables), ", ".join(margin.variables)
    order = margin.orders[0] or 0
    if 2 * order <= dimension:
        order = (dimension + 3) // 2
    null_dimension = math.comb(order + dimension - 1, dimension)
    size = at_least(margin.size, null_dimension + (8, 27, 100)[min(dimension, 3) - 1], null_dimension + 1, name)
    x = _coordinates(values, margin.variables)
    centre = np.add.reduce(x, axis=1, keepdims=True) / x.shape[1]
    knots = _knots(x - centre, _given_knots(margin, given, x.shape[1]), centre)
    if knots.shape[1] < size:
        raise DataError(
            "A term has fewer unique covariate combinations than specified maximum degrees of freedom. "
            + too_few_cure(name, knots.shape[1], null_dimension + 1)
        )
    powers = _powers(dimension, order)
    weights, penalty = _truncated(knots, _polynomials(knots, powers), order, size)
    powers = [] if margin.omits_polynomials else powers
    rank, size = len(weights), len(weights) + len(powers)
    basis = ThinPlateSpline(
        variables=margin.variables,
        centre=centre,
        knots=knots,
        order=order,
        radial_weights=weights,
        powers=powers,
        sizes=np.ones((size, 1)),
    )
    on_data = basis.at(values)
    sizes = np.sqrt(np.einsum("ij,ij->i", on_data, on_data) / x.shape[1])[:, None]
    if not (np.isfinite(sizes).all() and sizes.all()):
        raise DataError(f"the smooth of {name} cannot be built: a variable is constant, or its units are extreme")
    on_data /= sizes
    whole = np.zeros((size, size))
    whole[:rank, :rank] = penalty / (sizes[:rank] * sizes[:rank].T)
    if margin.basis == "ts":
        whole, rank = shrunk(whole, [0.1] * len(powers)), size
    return Penalized(basis.replace(sizes=sizes), on_data, [whole], [rank], size - rank)


def _coordinates(values: Values, variables: Sequence[str]) -> Floats:
    return np.array([numbers(values[label]).ravel() for label in variables])


def _given_knots(margin: Margin, given: dict[str, Floats], rows: int) -> Floats | None:
    found = [given[label] for label in margin.variables if label in given]
    if not found:
        return None
    if len(found) < len(margin.variables) or len({len(each) for each in found}) > 1:
        raise DataError(
            f"components of knots relating to a single smooth must be of same length: see {', '.join(margin.variables)}"
        )
    if len(found[0]) > rows:
        warn("more knots than data in a tp term: knots ignored.")
        return None
    return np.array(found)


def _knots(x: Floats, given: Floats | None, centre: Floats) -> Floats:
    """The distinct points, or the 2,000 of them that R draws from a stream of its own."""
    points = x if given is None else given - centre
    distinct = np.unique(points)[None] if len(x) == 1 else np.unique(points, axis=1)
    if given is not None or distinct.shape[1] <= MOST_KNOTS:
        return distinct
    chosen = _drawn_knots(distinct.shape[1])
    if len(x) > 1:  # R numbers points of several variables in the order of their text
        pattern = "*".join(["%.15g"] * len(x))
        chosen = np.argsort([pattern % point for point in zip(*distinct.tolist())])[chosen]
    return distinct[:, np.sort(chosen)]


@lru_cache(maxsize=4)
def _drawn_knots(count: int) -> Integers:
    return Stream(1).sample(count, MOST_KNOTS)


def _powers(dimension: int, order: int) -> list[list[int]]:
    """The monomials of degree below `order`, the power of the first variable changing fastest."""
    every = (each for degree in range(order) for each in combinations_with_replacement(range(dimension), degree))
    return sorted(map(list, every), key=lambda each: [each.count(at) for at in reversed(range(dimension))])


def _polynomials(x: Floats, powers: list[list[int]]) -> Floats:
    return np.array([x[variables].prod(axis=0) for variables in powers]).reshape(len(powers), x.shape[1])


def _truncated(knots: Floats, polynomials: Floats, order: int, size: int) -> tuple[Floats, Floats]:
    """The weights d of the radial functions, and their penalty."""
    if knots.shape[1] == size:
        vectors, inner = np.eye(size), _radial(knots, knots, order)
    else:
        eigenvalues, vectors = dominant_eigenvectors(_multiplier(knots, order), knots.shape[1], size)
        inner = np.diag(eigenvalues)
    # The constraints are absorbed from the last coordinate backwards: the meaning of `sp` depends on it.
    free = complement((polynomials @ vectors).T[::-1])[::-1, ::-1]
    return (vectors @ free).T, free.T @ inner @ free


def _multiplier(knots: Floats, order: int) -> Callable[[Floats], Floats]:
    """The product of E with a vector."""
    count = knots.shape[1]
    if count <= _MOST_KNOTS_FOR_A_MATRIX:
        return _radial(knots, knots, order).dot
    if len(knots) > 1:  # E outgrows the cache, so only one of its triangles is made and read
        lower, step = np.zeros((count, count)), max(1, _BLOCK_CELLS // count)
        for start in range(0, count, step):
            stop = start + step
            lower[start:stop, :stop] = _radial(knots[:, start:stop], knots[:, :stop], order)
        return partial(blas.dsymv, 1.0, lower.T)
    factors = _piece_factors(knots[0], order)
    return lambda vector: _horner(_polynomial_pieces(vector[None], factors)[:, 0, 1:], knots[0])


def _radial_constant(dimension: int, order: int) -> float:
    shared = math.pi ** (dimension / 2) * math.factorial(order - 1) * 4**order
    if dimension % 2:
        return math.gamma(dimension / 2 - order) / shared
    return 2 * (-1) ** (order + 1 + dimension // 2) / (shared * math.factorial(order - dimension // 2))


def _radial(left: Floats, right: Floats, order: int) -> Floats:
    """eta of the distance from each point of `left` to each of `right`."""
    dimension = len(left)
    squares = np.square(left[0, :, None] - right[0])
    for first, second in zip(left[1:], right[1:]):
        squares += np.square(first[:, None] - second)
    out = np.sqrt(squares) if dimension % 2 else np.log(np.maximum(squares, np.finfo(float).tiny))
    for _ in range((2 * order - dimension) // 2):
        out *= squares
    out *= _radial_constant(dimension, order) / (1 if dimension % 2 else 2)
    return out


def _piece_factors(knots: Floats, order: int) -> Floats:
    """The coefficients of eta(x - knot) as a polynomial in x, highest power first, for each knot."""
    degree = 2 * order - 1
    binomials = [_radial_constant(1, order) * math.comb(degree, power) for power in range(degree + 1)]
    return (np.vander(-knots, degree + 1, increasing=True) * binomials).T.copy()


def _polynomial_pieces(weights: Floats, factors: Floats) -> Floats:
    """By power, function and interval: the knots to the left add their polynomials, and the others subtract."""
    sums = np.zeros((len(factors), len(weights), weights.shape[1] + 1))
    np.cumsum(factors[:, None] * weights, axis=-1, out=sums[..., 1:])
    return 2 * sums - sums[..., -1:]


def _horner(coefficients: Floats, x: Floats) -> Floats:
    out = coefficients[0]
    for each in coefficients[1:]:
        out *= x
        out += each
    return out
