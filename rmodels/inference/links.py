"""Link functions, eta = g(mu).

Inverses and slopes stop a machine epsilon short of their limits, where R's do. That decides how far a
separated fit runs, and so what it prints.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from rmodels.core.arguments import check_number
from rmodels.core.boundary import as_argument, public
from rmodels.core.types import MatrixLike
from rmodels.errors import ArgumentError, suggestion
from rmodels.inference.transformations import Transformed, labelled_like, numbers_in
from rmodels.numerics import Floats
from rmodels.printing.numbers import format_number, round_decimals
from rmodels.printing.result import Result

EPSILON = sys.float_info.epsilon


class Link:
    """A link. Subclasses describe its inverse, mu = h(eta)."""

    name: str

    def linkfun(self, mu: Floats) -> Floats:
        raise NotImplementedError

    def linkinv(self, eta: Floats) -> Floats:
        raise NotImplementedError

    def mu_eta(self, eta: Floats) -> Floats:
        """The slope h'."""
        raise NotImplementedError

    def means_and_slopes(self, eta: Floats) -> tuple[Floats, Floats]:
        return self.linkinv(eta), self.mu_eta(eta)

    def bends(self, eta: Floats) -> tuple[Any, Any, Any]:
        """The second, third and fourth derivatives of h, each divided by the first."""
        raise NotImplementedError

    def valideta(self, eta: Floats) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<link {self.name}>"


class Logit(Link):
    name = "logit"
    _FLAT_BEYOND = 30

    def linkfun(self, mu: Floats) -> Floats:
        return np.log(mu / (1 - mu))

    def linkinv(self, eta: Floats) -> Floats:
        odds = np.exp(eta)
        if np.count_nonzero(flat := np.abs(eta) > self._FLAT_BEYOND):
            odds = np.where(flat, np.where(eta < 0, EPSILON, 1 / EPSILON), odds)
        return odds / (1 + odds)

    def mu_eta(self, eta: Floats) -> Floats:
        return self.means_and_slopes(eta)[1]

    def means_and_slopes(self, eta: Floats) -> tuple[Floats, Floats]:
        odds = np.exp(eta)
        total = 1 + odds
        slopes = odds / np.square(total)
        if np.count_nonzero(flat := np.abs(eta) > self._FLAT_BEYOND):
            return self.linkinv(eta), np.where(flat, EPSILON, slopes)
        return odds / total, slopes

    def bends(self, eta: Floats) -> tuple[Any, Any, Any]:
        mu, slope = self.means_and_slopes(eta)
        tilt = 1 - 2 * mu
        return tilt, 1 - 6 * slope, tilt * (1 - 12 * slope)


class Probit(Link):
    name = "probit"
    _FLAT_BEYOND = -special.ndtri(EPSILON)

    def linkfun(self, mu: Floats) -> Floats:
        return special.ndtri(mu)

    def linkinv(self, eta: Floats) -> Floats:
        return special.ndtr(np.clip(eta, -self._FLAT_BEYOND, self._FLAT_BEYOND))

    def mu_eta(self, eta: Floats) -> Floats:
        return np.maximum(np.exp(-0.5 * eta * eta) / np.sqrt(2 * np.pi), EPSILON)

    def bends(self, eta: Floats) -> tuple[Any, Any, Any]:
        return -eta, eta * eta - 1, eta * (3 - eta * eta)


class Cauchit(Link):
    name = "cauchit"

    def linkfun(self, mu: Floats) -> Floats:
        return np.tan(np.pi * (mu - 0.5))

    def linkinv(self, eta: Floats) -> Floats:
        return np.clip(np.arctan2(1, -eta) / np.pi, EPSILON, 1 - EPSILON)

    def mu_eta(self, eta: Floats) -> Floats:
        return np.maximum(1 / (np.pi * (1 + eta * eta)), EPSILON)

    def bends(self, eta: Floats) -> tuple[Any, Any, Any]:
        square = eta * eta
        spread = 1 + square
        return -2 * eta / spread, (6 * square - 2) / spread**2, 24 * eta * (1 - square) / spread**3


class ComplementaryLogLog(Link):
    name = "cloglog"

    def linkfun(self, mu: Floats) -> Floats:
        return np.log(-np.log(1 - mu))

    def linkinv(self, eta: Floats) -> Floats:
        return np.clip(-np.expm1(-np.exp(eta)), EPSILON, 1 - EPSILON)

    def mu_eta(self, eta: Floats) -> Floats:
        hazard = np.exp(np.minimum(eta, 700))
        return np.maximum(hazard * np.exp(-hazard), EPSILON)

    def bends(self, eta: Floats) -> tuple[Any, Any, Any]:
        hazard = np.exp(eta)
        return 1 - hazard, 1 + hazard * (hazard - 3), 1 + hazard * (hazard * (6 - hazard) - 7)


class Log(Link):
    name = "log"

    def linkfun(self, mu: Floats) -> Floats:
        return np.log(mu)

    def linkinv(self, eta: Floats) -> Floats:
        return np.maximum(np.exp(eta), EPSILON)

    mu_eta = linkinv

    def bends(self, eta: Floats) -> tuple[Any, Any, Any]:
        return 1.0, 1.0, 1.0


class Identity(Link):
    name = "identity"

    def linkfun(self, mu: Floats) -> Floats:
        return mu * 1.0

    def linkinv(self, eta: Floats) -> Floats:
        return eta * 1.0

    def mu_eta(self, eta: Floats) -> Floats:
        return np.ones(np.shape(eta))

    def bends(self, eta: Floats) -> tuple[Any, Any, Any]:
        return 0.0, 0.0, 0.0


class Power(Link):
    """eta = mu ^ exponent."""

    def __init__(self, name: str, exponent: float) -> None:
        self.name, self.exponent = name, exponent

    def linkfun(self, mu: Floats) -> Floats:
        return mu**self.exponent

    def linkinv(self, eta: Floats) -> Floats:
        return eta ** (1 / self.exponent)

    def mu_eta(self, eta: Floats) -> Floats:
        return eta ** (1 / self.exponent - 1) / self.exponent

    def bends(self, eta: Floats) -> tuple[Any, Any, Any]:
        one, two, three = ((1 / self.exponent - order) / eta for order in (1, 2, 3))
        return one, one * two, one * two * three

    def valideta(self, eta: Floats) -> bool:
        return bool((np.isfinite(eta) & (eta != 0 if self.exponent == -1 else eta > 0)).all())


_LINKS = {
    link.name: link
    for link in (
        Logit(), Probit(), Cauchit(), ComplementaryLogLog(), Log(), Identity(),
        Power("sqrt", 0.5), Power("inverse", -1.0), Power("1/mu^2", -2.0),
    )
}  # fmt: skip


IDENTITY = _LINKS["identity"]


class LinkFunctions(Result):
    """The result of `make_link`, whose functions take any numbers and keep their labels."""

    link: Link

    r_fields = ("linkfun", "linkinv", "mu_eta", "valideta", "name")

    @property
    def name(self) -> str:
        return self.link.name

    def linkfun(self, mu: MatrixLike) -> Transformed:
        return _applied(self.link.linkfun, mu)

    def linkinv(self, eta: MatrixLike) -> Transformed:
        return _applied(self.link.linkinv, eta)

    def mu_eta(self, eta: MatrixLike) -> Transformed:
        return _applied(self.link.mu_eta, eta)

    def valideta(self, eta: MatrixLike) -> bool:
        return self.link.valideta(numbers_in(as_argument(eta), "eta"))

    def r_text(self, digits: int | None = None) -> str:
        return f"{self.link}\n"


@public
def _applied(function: Callable[[Floats], Floats], x: MatrixLike) -> Transformed:
    return labelled_like(x, function(numbers_in(x, "x")))


def to_link(link: Any) -> Link:
    """The link that a name stands for. A function such as `np.log` stands for its name, as R's bare `log` does."""
    if isinstance(link, LinkFunctions):
        return link.link
    if isinstance(link, Link):
        return link
    name = str(getattr(link, "__name__", link))
    if name not in _LINKS:
        raise ArgumentError(f"‘{name}’ link not recognised{suggestion(name, _LINKS) or ': use ' + ', '.join(_LINKS)}")
    return _LINKS[name]


@public
def power(lambda_: float = 1) -> Link:
    """The link mu ^ lambda, which is the log for zero or less (R's `power`).

    Args:
        lambda_: The exponent.

    >>> quasi(link=power(1 / 3), variance="mu").link
    'mu^0.333'
    """
    lambda_ = check_number(lambda_, "lambda_")
    if lambda_ <= 0 or lambda_ == 1:
        return _LINKS["identity" if lambda_ == 1 else "log"]
    return Power(f"mu^{format_number(round_decimals(lambda_, 3))}", lambda_)


@public
def make_link(link: str) -> LinkFunctions:
    """A link's functions `linkfun`, `linkinv`, `mu_eta` and `valideta` (R's `make.link`). Families accept it.

    Args:
        link: The link's name, such as "logit".

    >>> make_link("logit").linkinv([0, 2])
    [1] 0.5000000 0.8807971
    """
    return LinkFunctions(link=to_link(link))
