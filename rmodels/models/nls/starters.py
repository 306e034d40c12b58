"""Starting values for the self-starting curves.

Each curve is linear in some of its parameters. The others are guessed, from a straightened form of the curve or
over a grid, and then refined by a partially linear fit to the mean response at each input.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from rmodels.errors import DataError, FitError
from rmodels.models.nls import curves
from rmodels.models.nls.curves import decay
from rmodels.models.nls.gauss_newton import Control, PartiallyLinearProblem, gauss_newton, regress
from rmodels.numerics import Floats

Guesses = Iterable[Sequence[float]]


class Starter(NamedTuple):
    curve: Callable[..., Any]
    guesses: Callable[[Floats, Floats], Guesses]
    """Values to try for the nonlinear parameters."""
    columns: Callable[..., Sequence[curves.Numbers]]
    """The columns that the linear parameters multiply, from the input and the nonlinear ones."""
    parameters: Callable[..., Sequence[float]]
    """The curve's own parameters, from the nonlinear and then the linear ones."""
    inputs: int = 1


def _line(x: Floats, y: Floats) -> Floats:
    """The intercept and slope, from the finite pairs."""
    usable = np.isfinite(x) & np.isfinite(y)
    if not usable.any():
        return np.full(2, np.nan)
    return regress(np.column_stack((np.ones(usable.sum()), x[usable])), y[usable], None).coefficients


def _logistic_guess(x: Floats, y: Floats) -> Floats:
    share = (y - y.min() + 0.05 * np.ptp(y)) / (1.1 * np.ptp(y))
    return _line(np.log(share / (1 - share)), x)


def _four_parameter_guess(x: Floats, y: Floats) -> Guesses:
    middle, scale = _logistic_guess(x, y)
    return [(middle, np.log(abs(scale)))]


def _reciprocal_guess(x: Floats, y: Floats) -> Guesses:
    intercept, slope = _line(1 / x, 1 / y)
    return [(abs(slope / intercept),)]


def _asymptotic_guess(x: Floats, y: Floats) -> Guesses:
    margin = np.ptp(y) / 8
    asymptote = y.max() + margin if y.max() - y[-1] < y[-1] - y.min() else y.min() - margin
    return [(np.log(abs(_line(x, np.log(np.abs(y - asymptote)))[1])),)]


def _log_rates(x: Floats) -> Floats:
    """From a decay that has barely begun at the last input to one that is over almost at once."""
    return np.linspace(-3, 5, 13) - np.log(np.ptp(x))


def _two_rates(x: Floats, y: Floats) -> Guesses:
    return combinations(_log_rates(x), 2)


def _gompertz_guess(x: Floats, y: Floats) -> Guesses:
    rates = np.exp(_log_rates(x)[3:10])
    bends = x.min() + np.ptp(x) * np.linspace(-0.25, 1.25, 7)
    return [(np.exp(rate * bend), np.exp(-rate)) for rate, bend in product((*rates, *-rates), bends)]


def _weibull_guess(x: Floats, y: Floats) -> Guesses:
    scales = x.max() * np.geomspace(0.05, 3, 10)
    return [(-power * np.log(scale), power) for power, scale in product((0.5, 1, 1.5, 2, 3, 5), scales)]


def _sigmoid(x: Floats, middle: float, scale: float) -> Floats:
    return 1 / (1 + np.exp((middle - x) / scale))


_STARTERS = (
    Starter(curves.SSasymp, _asymptotic_guess, lambda x, r: (1 - decay(r, x), decay(r, x)), lambda r, a, b: (a, b, r)),
    Starter(
        curves.SSasympOff,
        _asymptotic_guess,
        lambda x, r: (np.ones(len(x)), decay(r, x)),
        lambda r, a, b: (a, r, np.log(-b / a) / np.exp(r)),
    ),
    Starter(curves.SSasympOrig, lambda x, y: zip(_log_rates(x)), lambda x, r: (1 - decay(r, x),), lambda r, a: (a, r)),
    Starter(
        curves.SSbiexp,
        _two_rates,
        lambda x, slow, fast: (decay(slow, x), decay(fast, x)),
        lambda slow, fast, a, b: (b, fast, a, slow),
    ),
    Starter(
        curves.SSfol,
        _two_rates,
        lambda x, out, into: (curves.SSfol(1.0, x, out, into, 0.0),),
        lambda out, into, a: (out, into, -np.log(a)),
        inputs=2,
    ),
    Starter(
        curves.SSfpl,
        _four_parameter_guess,
        lambda x, middle, log_scale: (np.ones(len(x)), _sigmoid(x, middle, np.exp(log_scale))),
        lambda middle, log_scale, a, b: (a, a + b, middle, np.exp(log_scale)),
    ),
    Starter(curves.SSgompertz, _gompertz_guess, lambda x, b, c: (np.exp(-b * c**x),), lambda b, c, a: (a, b, c)),
    Starter(
        curves.SSlogis,
        lambda x, y: [tuple(_logistic_guess(x, y))],
        lambda x, middle, scale: (_sigmoid(x, middle, scale),),
        lambda middle, scale, a: (a, middle, scale),
    ),
    Starter(curves.SSmicmen, _reciprocal_guess, lambda x, half: (x / (half + x),), lambda half, a: (a, half)),
    Starter(
        curves.SSweibull,
        _weibull_guess,
        lambda x, r, power: (np.ones(len(x)), -decay(r, x**power)),
        lambda r, power, a, b: (a, b, r, power),
    ),
)
STARTERS = {starter.curve.__name__: starter for starter in _STARTERS}


def self_start(name: str, inputs: Sequence[Floats], response: Floats) -> Floats:
    """Starting values of the named curve's parameters."""
    starter = STARTERS[name]
    *dose, x = np.broadcast_arrays(*inputs, response)[:-1]
    x, owners = np.unique(x, return_inverse=True)
    y = np.bincount(owners, response / dose[0] if dose else response) / np.bincount(owners)

    def columns(nonlinear: Floats) -> Floats:
        return np.column_stack(starter.columns(x, *nonlinear))

    def misfit(guess: Floats) -> float:
        basis = columns(guess)
        return float(regress(basis, y, None).rss) if np.isfinite(basis).all() else np.inf

    guess = min(np.array(list(starter.guesses(x, y))), key=misfit)
    if len(x) <= len(guess) + columns(guess).shape[1]:
        raise DataError(f"too few distinct input values to fit {name}: there are {len(x)}")
    try:
        point, _ = gauss_newton(PartiallyLinearProblem(curve=columns, y=y), guess, Control())
    except FitError as error:
        raise FitError(f"{name} could not find its own starting values, so give `start`: {error}") from None
    return np.array(starter.parameters(*point.estimates))
