"""Families: a distribution and a link."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar, TypeAlias, cast

import numpy as np

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import public
from rmodels.errors import ArgumentError, suggestion
from rmodels.inference.links import Link, to_link
from rmodels.language.nodes import Constant, Node, call_node
from rmodels.language.spelling import python_name
from rmodels.models.glm.distributions import DISTRIBUTIONS, Distribution, NegativeBinomial, Response, normal_saturated
from rmodels.numerics import Floats
from rmodels.printing.numbers import format_number, round_decimals
from rmodels.printing.result import Result


class Family(Result):
    """What `binomial()` and its kin return. The methods take numbers or arrays, and have R's names where R has them."""

    family: str
    distribution: Distribution
    link_function: Link

    estimates_theta = is_extended = False

    r_fields: ClassVar[tuple[str, ...]] = (
        "family", "link", "linkfun", "linkinv", "variance", "dev_resids", "aic", "mu_eta", "dispersion",
    )  # fmt: skip

    @property
    def link(self) -> str:
        return self.link_function.name

    @property
    def is_quasi(self) -> bool:
        return self.family.startswith("quasi")

    @property
    def estimates_dispersion(self) -> bool:
        return self.counts_dispersion

    @property
    def counts_dispersion(self) -> bool:
        """Whether `logLik` counts the dispersion among the parameters."""
        return self.is_quasi or self.distribution.has_scale

    @property
    def dispersion(self) -> float:
        return math.nan if self.estimates_dispersion else 1.0

    @property
    def scale_parameters(self) -> int:
        """How many parameters the likelihood has besides the coefficients."""
        return int(self.distribution.has_scale and not self.is_quasi)

    @property
    def is_canonical(self) -> bool:
        """Whether the link makes Fisher scoring the same as Newton's method."""
        return self.link == _CANONICAL_LINKS.get(self.distribution.varfun)

    @cached_property
    def is_always_valid(self) -> bool:
        """Whether the link turns every linear predictor into a mean that the distribution can have."""
        return self.link in _UNRESTRICTED_LINKS.get(self.distribution.varfun, ("log",))

    def linkfun(self, mu: Floats | float) -> Floats:
        return self.link_function.linkfun(cast(Floats, mu))

    def linkinv(self, eta: Floats | float) -> Floats:
        return self.link_function.linkinv(cast(Floats, eta))

    def mu_eta(self, eta: Floats | float) -> Floats:
        return self.link_function.mu_eta(cast(Floats, eta))

    def variance(self, mu: Floats | float) -> Floats:
        return self.distribution.variance(cast(Floats, mu))

    def variance_derivatives(self, mu: Floats) -> tuple[Floats, Floats, Floats]:
        return self.distribution.variance_derivatives(mu)

    def is_valid(self, eta: Floats, mu: Floats) -> bool:
        return self.link_function.valideta(eta) and self.distribution.validmu(mu)

    def dev_resids(self, y: Floats, mu: Floats, wt: Floats | float = 1.0) -> Floats:
        """Each row's share of the deviance: the square of its deviance residual."""
        return wt * self.distribution.unit_deviances(y, mu)

    def deviance(self, response: Response, mu: Floats) -> float:
        return self.distribution.deviance(response, mu)

    def aic(self, response: Response, mu: Floats, deviance: float) -> float:
        """The AIC before twice the number of coefficients is added. A quasi family has none."""
        if self.is_quasi:
            return math.nan
        return 2 * (self.scale_parameters - self.distribution.log_likelihood(response, mu, deviance))

    def saturated_log_likelihood(self, response: Response, scale: float) -> tuple[float, float, float]:
        """Its value and first two derivatives in the scale. A quasi family gives the extended quasi-likelihood."""
        return normal_saturated(response, scale) if self.is_quasi else self.distribution.saturated(response, scale)

    def r_spelling(self) -> Node:
        variance = {"variance": Constant(self.distribution.varfun)} if self.family == "quasi" else {}
        return call_node(self.family, link=Constant(self.link), **variance)

    def r_text(self, digits: int | None = None) -> str:
        return f"\nFamily: {self.family} \nLink function: {self.link} \n\n"


LinkLike: TypeAlias = str | Link | np.ufunc
"""A link, its name, or a function such as `np.log` that stands for its name."""
FamilyLike: TypeAlias = Family | Callable[[], Family] | str
"""A family as a call, a function or a name."""

_CANONICAL_LINKS = dict(zip(DISTRIBUTIONS, ("identity", "logit", "log", "inverse", "1/mu^2")))
_UNRESTRICTED_LINKS = {"constant": ("identity",), "mu(1-mu)": ("logit", "probit", "cauchit", "cloglog")}


def _family(name: str, variance: str, link: LinkLike) -> Family:
    return Family(family=name, distribution=DISTRIBUTIONS[variance], link_function=to_link(link))


@public
def gaussian(link: LinkLike = "identity") -> Family:
    """The normal family (R's `gaussian`).

    Args:
        link: The link function, which is usually "identity", "log" or "inverse".

    >>> gaussian("log").link
    'log'
    """
    return _family("gaussian", "constant", link)


@public
def binomial(link: LinkLike = "logit") -> Family:
    """The family for 0/1 values, truth values, factors, `cbind(successes, failures)` and proportions (R's `binomial`).

    Args:
        link: The link function, which is usually "logit", "probit", "cauchit", "cloglog" or "log".

    >>> binomial(link="probit").linkinv(0.0)
    np.float64(0.5)
    """
    return _family("binomial", "mu(1-mu)", link)


@public
def poisson(link: LinkLike = "log") -> Family:
    """The family for counts (R's `poisson`).

    Args:
        link: The link function, which is usually "log", "identity" or "sqrt".

    >>> poisson().link
    'log'
    """
    return _family("poisson", "mu", link)


@public
def Gamma(link: LinkLike = "inverse") -> Family:
    """The family for positive values with a constant coefficient of variation (R's `Gamma`).

    Args:
        link: The link function, which is usually "inverse", "identity" or "log".

    >>> Gamma().variance(3.0)
    9.0
    """
    return _family("Gamma", "mu^2", link)


@public
def inverse_gaussian(link: LinkLike = "1/mu^2") -> Family:
    """The family for positive values whose variance grows as the mean cubed (R's `inverse.gaussian`).

    Args:
        link: The link function, which is usually "1/mu^2", "inverse", "identity" or "log".

    >>> inverse_gaussian().family
    'inverse.gaussian'
    """
    return _family("inverse.gaussian", "mu^3", link)


@public
def quasibinomial(link: LinkLike = "logit") -> Family:
    """The binomial's mean and variance, with an estimated dispersion (R's `quasibinomial`).

    Args:
        link: The link function, which is usually "logit", "probit", "cauchit", "cloglog" or "log".

    >>> quasibinomial().variance(0.5)
    0.25
    """
    return _family("quasibinomial", "mu(1-mu)", link)


@public
def quasipoisson(link: LinkLike = "log") -> Family:
    """The Poisson's mean and variance, with an estimated dispersion (R's `quasipoisson`).

    Args:
        link: The link function, which is usually "log", "identity" or "sqrt".

    >>> quasipoisson("sqrt").link
    'sqrt'
    """
    return _family("quasipoisson", "mu", link)


@public
def quasi(link: LinkLike = "identity", variance: str = "constant") -> Family:
    """Any link with any variance function, and an estimated dispersion (R's `quasi`).

    Args:
        link: The link function, such as "identity" or "log".
        variance: It is "constant", "mu(1-mu)", "mu", "mu^2" or "mu^3".

    >>> quasi(link="log", variance="mu^2").variance(3.0)
    9.0
    """
    return _family("quasi", choose(variance, list(DISTRIBUTIONS), "variance"), link)


class CountFamily(Family):
    """A negative binomial family."""

    distribution: NegativeBinomial
    estimates_theta: bool
    is_extended: bool
    """mgcv fits `nb` by REML or ML alone, and `negbin` as any other family."""
    estimates_dispersion: bool = False
    decimals: int = 3
    """Those of theta in the family's name."""

    r_fields = (*Family.r_fields, "getTheta")

    def getTheta(self, trans: bool = False) -> float:
        """Theta itself if `trans`, and otherwise its log, as in mgcv."""
        return self.distribution.theta if trans or not self.is_extended else math.log(self.distribution.theta)

    def with_theta(self, theta: float) -> "CountFamily":
        name = f"Negative Binomial({format_number(round_decimals(theta, self.decimals))})"
        return self.replace(family=name, distribution=NegativeBinomial(theta))


def _count_family(theta: float, link: LinkLike, **kind: bool) -> CountFamily:
    unnamed = CountFamily(family="", distribution=NegativeBinomial(theta), link_function=to_link(link), **kind)
    return unnamed.with_theta(theta)


@public
def nb(theta: float | None = None, link: LinkLike = "log") -> CountFamily:
    """The negative binomial family for `gam`, with variance mu + mu^2 / theta (mgcv's `nb`).

    Args:
        theta: It is estimated unless it is given and positive.
        link: The link function, which is usually "log", "identity" or "sqrt".

    >>> gam("stations ~ mag", family=nb, data=data("quakes")).family.family
    'Negative Binomial(16.415)'
    """
    theta = check_number(theta or 0, "theta")
    return _count_family(abs(theta) or 1, link, estimates_theta=theta <= 0, is_extended=True)


@public
def negbin(theta: float, link: LinkLike = "log") -> CountFamily:
    """The negative binomial family with a known `theta`, for `gam` or `glm` (mgcv's `negbin`).

    Args:
        theta: The variance is mu + mu^2 / theta.
        link: The link function, which is usually "log", "identity" or "sqrt".

    >>> negbin(2).variance(4.0)
    12.0
    """
    return _count_family(check_number(theta, "theta", above=0), link, estimates_theta=False, is_extended=False)


@public
def negative_binomial(theta: float, link: LinkLike = "log") -> CountFamily:
    """The negative binomial family with a known `theta`, for `glm` (MASS's `negative.binomial`).

    As in R, `summary` estimates a dispersion for it unless it is given `dispersion=1`.

    Args:
        theta: The variance is mu + mu^2 / theta.
        link: The link function, which is usually "log", "identity" or "sqrt".

    >>> negative_binomial(1.234567).family
    'Negative Binomial(1.2346)'
    """
    return negbin(theta, link).replace(estimates_dispersion=True, decimals=4).with_theta(float(theta))


_FAMILIES: dict[str, Callable[[], Family]] = {
    make.__name__: make
    for make in (gaussian, binomial, poisson, Gamma, inverse_gaussian, quasibinomial, quasipoisson, quasi, nb)
}


def to_family(given: FamilyLike) -> Family:
    """The family given as a call, a function or a name."""
    if isinstance(given, Family):
        return given
    if isinstance(given, str) and python_name(given) in _FAMILIES:
        return _FAMILIES[python_name(given)]()
    if callable(given) and given in _FAMILIES.values():
        return given()
    name = given if isinstance(given, str) else getattr(given, "__name__", type(given).__name__)
    hint = suggestion(name, _FAMILIES) or f"; use one of {', '.join(_FAMILIES)}"
    raise ArgumentError(f"'family' not recognized: {name}{hint}")
