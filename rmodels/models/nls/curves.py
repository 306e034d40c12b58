"""The curves that `nls` can start by itself. Each takes numbers or arrays."""

from typing import Any

import numpy as np

from rmodels.core.boundary import public


def decay(lrc: Any, x: Any) -> Any:
    """Exponential decay, whose rate constant has the logarithm `lrc`."""
    return np.exp(np.multiply(-np.exp(lrc), x))


@public
def SSasymp(input: Any, Asym: Any, R0: Any, lrc: Any) -> Any:
    """An exponential approach from `R0` at zero to `Asym` (R's `SSasymp`).

    >>> rprint(SSasymp(0, 10, 2, -1))
    [1] 2
    """
    return Asym + (R0 - Asym) * decay(lrc, input)


@public
def SSasympOff(input: Any, Asym: Any, lrc: Any, c0: Any) -> Any:
    """An exponential approach to `Asym` from zero at `c0` (R's `SSasympOff`).

    >>> rprint(SSasympOff(3, 10, -1, 3))
    [1] 0
    """
    return Asym * (1 - decay(lrc, np.subtract(input, c0)))


@public
def SSasympOrig(input: Any, Asym: Any, lrc: Any) -> Any:
    """An exponential approach to `Asym` from the origin (R's `SSasympOrig`).

    >>> rprint(SSasympOrig(np.log(2), 10, 0))
    [1] 5
    """
    return Asym * (1 - decay(lrc, input))


@public
def SSbiexp(input: Any, A1: Any, lrc1: Any, A2: Any, lrc2: Any) -> Any:
    """The sum of two exponential decays (R's `SSbiexp`).

    >>> rprint(SSbiexp(0, 3, 1, 2, -1))
    [1] 5
    """
    return A1 * decay(lrc1, input) + A2 * decay(lrc2, input)


@public
def SSfol(Dose: Any, input: Any, lKe: Any, lKa: Any, lCl: Any) -> Any:
    """One compartment, with log rates of elimination, absorption and clearance (R's `SSfol`).

    >>> rprint(SSfol(4, np.log(2), 0, np.log(2), 0))
    [1] 2
    """
    return np.exp(lKe + lKa - lCl) * (decay(lKe, input) - decay(lKa, input)) * Dose / (np.exp(lKa) - np.exp(lKe))


@public
def SSfpl(input: Any, A: Any, B: Any, xmid: Any, scal: Any) -> Any:
    """A logistic curve from `A` to `B` (R's `SSfpl`).

    >>> rprint(SSfpl(5, 2, 10, 5, 1))
    [1] 6
    """
    return A + (B - A) / (1 + np.exp(np.subtract(xmid, input) / scal))


@public
def SSgompertz(x: Any, Asym: Any, b2: Any, b3: Any) -> Any:
    """Gompertz growth, Asym exp(-b2 b3^x) (R's `SSgompertz`).

    >>> rprint(SSgompertz(0, 10, np.log(2), 0.5))
    [1] 5
    """
    return Asym * np.exp(-b2 * np.float_power(b3, x))


@public
def SSlogis(input: Any, Asym: Any, xmid: Any, scal: Any) -> Any:
    """A logistic curve from zero to `Asym` (R's `SSlogis`).

    >>> rprint(SSlogis(5, 10, 5, 1))
    [1] 5
    """
    return Asym / (1 + np.exp(np.subtract(xmid, input) / scal))


@public
def SSmicmen(input: Any, Vm: Any, K: Any) -> Any:
    """The Michaelis-Menten curve, which is half of `Vm` at `K` (R's `SSmicmen`).

    >>> rprint(SSmicmen(3, 10, 3))
    [1] 5
    """
    return np.multiply(Vm, input) / np.add(K, input)


@public
def SSweibull(x: Any, Asym: Any, Drop: Any, lrc: Any, pwr: Any) -> Any:
    """Weibull growth from `Asym - Drop` to `Asym` (R's `SSweibull`).

    >>> rprint(SSweibull(0, 10, 8, -1, 2))
    [1] 2
    """
    return Asym - Drop * decay(lrc, np.float_power(x, pwr))
