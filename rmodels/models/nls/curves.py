"""The curves that `nls` can start by itself. Each takes numbers or arrays."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from rmodels.core.boundary import public
from rmodels.core.types import ArrayLike
from rmodels.numerics import Floats

Numbers: TypeAlias = float | Floats | pd.Series
Inputs: TypeAlias = Numbers | Sequence[float] | ArrayLike


def decay(lrc: Numbers, x: Inputs) -> Numbers:
    """Exponential decay, whose rate constant has the logarithm `lrc`."""
    return np.exp(np.multiply(-np.exp(lrc), x))


@public
def SSasymp(input: Inputs, Asym: Numbers, R0: Numbers, lrc: Numbers) -> Numbers:
    """An exponential approach from `R0` at zero to `Asym` (R's `SSasymp`).

    Args:
        input: The values of the predictor.
        Asym: The asymptote.
        R0: The response at zero.
        lrc: The log of the rate constant.

    >>> rprint(SSasymp(0, 10, 2, -1))
    [1] 2
    """
    return Asym + (R0 - Asym) * decay(lrc, input)


@public
def SSasympOff(input: Inputs, Asym: Numbers, lrc: Numbers, c0: Numbers) -> Numbers:
    """An exponential approach to `Asym` from zero at `c0` (R's `SSasympOff`).

    Args:
        input: The values of the predictor.
        Asym: The asymptote.
        lrc: The log of the rate constant.
        c0: The input at which the response is zero.

    >>> rprint(SSasympOff(3, 10, -1, 3))
    [1] 0
    """
    return Asym * (1 - decay(lrc, np.subtract(input, c0)))


@public
def SSasympOrig(input: Inputs, Asym: Numbers, lrc: Numbers) -> Numbers:
    """An exponential approach to `Asym` from the origin (R's `SSasympOrig`).

    Args:
        input: The values of the predictor.
        Asym: The asymptote.
        lrc: The log of the rate constant.

    >>> rprint(SSasympOrig(np.log(2), 10, 0))
    [1] 5
    """
    return Asym * (1 - decay(lrc, input))


@public
def SSbiexp(input: Inputs, A1: Numbers, lrc1: Numbers, A2: Numbers, lrc2: Numbers) -> Numbers:
    """The sum of two exponential decays (R's `SSbiexp`).

    Args:
        input: The values of the predictor.
        A1: The size of the first decay.
        lrc1: The log of its rate constant.
        A2: The size of the second decay.
        lrc2: The log of its rate constant.

    >>> rprint(SSbiexp(0, 3, 1, 2, -1))
    [1] 5
    """
    return A1 * decay(lrc1, input) + A2 * decay(lrc2, input)


@public
def SSfol(Dose: Inputs, input: Inputs, lKe: Numbers, lKa: Numbers, lCl: Numbers) -> Numbers:
    """One compartment, with log rates of elimination, absorption and clearance (R's `SSfol`).

    Args:
        Dose: The initial dose.
        input: The values of the predictor.
        lKe: The log of the rate of elimination.
        lKa: The log of the rate of absorption.
        lCl: The log of the clearance.

    >>> rprint(SSfol(4, np.log(2), 0, np.log(2), 0))
    [1] 2
    """
    return np.exp(lKe + lKa - lCl) * (decay(lKe, input) - decay(lKa, input)) * Dose / (np.exp(lKa) - np.exp(lKe))


@public
def SSfpl(input: Inputs, A: Numbers, B: Numbers, xmid: Numbers, scal: Numbers) -> Numbers:
    """A logistic curve from `A` to `B` (R's `SSfpl`).

    Args:
        input: The values of the predictor.
        A: The asymptote on the left.
        B: The asymptote on the right.
        xmid: The input at which the curve is halfway.
        scal: The scale of the input: the smaller, the steeper.

    >>> rprint(SSfpl(5, 2, 10, 5, 1))
    [1] 6
    """
    return A + (B - A) / (1 + np.exp(np.subtract(xmid, input) / scal))


@public
def SSgompertz(x: Inputs, Asym: Numbers, b2: Numbers, b3: Numbers) -> Numbers:
    """Gompertz growth, Asym exp(-b2 b3^x) (R's `SSgompertz`).

    Args:
        x: The values of the predictor.
        Asym: The asymptote.
        b2: The curve is Asym exp(-b2) at zero.
        b3: The base that sets the rate of growth.

    >>> rprint(SSgompertz(0, 10, np.log(2), 0.5))
    [1] 5
    """
    return Asym * np.exp(-b2 * np.float_power(b3, x))


@public
def SSlogis(input: Inputs, Asym: Numbers, xmid: Numbers, scal: Numbers) -> Numbers:
    """A logistic curve from zero to `Asym` (R's `SSlogis`).

    Args:
        input: The values of the predictor.
        Asym: The asymptote.
        xmid: The input at which the curve is halfway.
        scal: The scale of the input: the smaller, the steeper.

    >>> rprint(SSlogis(5, 10, 5, 1))
    [1] 5
    """
    return Asym / (1 + np.exp(np.subtract(xmid, input) / scal))


@public
def SSmicmen(input: Inputs, Vm: Numbers, K: Numbers) -> Numbers:
    """The Michaelis-Menten curve, which is half of `Vm` at `K` (R's `SSmicmen`).

    Args:
        input: The values of the predictor.
        Vm: The largest response.
        K: The input at which the response is half of that.

    >>> rprint(SSmicmen(3, 10, 3))
    [1] 5
    """
    return np.multiply(Vm, input) / np.add(K, input)


@public
def SSweibull(x: Inputs, Asym: Numbers, Drop: Numbers, lrc: Numbers, pwr: Numbers) -> Numbers:
    """Weibull growth from `Asym - Drop` to `Asym` (R's `SSweibull`).

    Args:
        x: The values of the predictor.
        Asym: The asymptote.
        Drop: How far below the asymptote the curve starts.
        lrc: The log of the rate constant.
        pwr: The power to which `x` is raised.

    >>> rprint(SSweibull(0, 10, 8, -1, 2))
    [1] 2
    """
    return Asym - Drop * decay(lrc, np.float_power(x, pwr))
