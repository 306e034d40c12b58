"""The scale of a linear predictor: a link, a transformed response, or both."""

import math

import numpy as np

from rmodels.core.records import Record
from rmodels.errors import ArgumentError
from rmodels.evaluation.evaluate import evaluate
from rmodels.formulas.frame import ModelFrame
from rmodels.inference.links import IDENTITY, Link, to_link
from rmodels.language.digits import number_as_text
from rmodels.language.nodes import Apply, Chain, Constant, Name, Node
from rmodels.numerics import Floats
from rmodels.printing.numbers import format_number
from rmodels.values.kinds import numbers

_LOG_BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}


class _Arcsine(Link):
    name = "asin.sqrt"

    def linkinv(self, eta: Floats) -> Floats:
        return np.sin(np.clip(eta, 0, math.pi / 2)) ** 2

    def mu_eta(self, eta: Floats) -> Floats:
        return np.sin(2 * np.clip(eta, 0, math.pi / 2))


class _CentredLogRatio(Link):
    name = "clr"

    def linkinv(self, eta: Floats) -> Floats:
        raise ArgumentError('a latent mean cannot be transformed back on its own: use mode="prob"')


class Scale(Record):
    """The response is the inverse `link` of `stretch` times eta, less `shift`, and then the inverse of `inner`."""

    name: str
    link: Link
    stretch: float = 1.0
    shift: float = 0.0
    inner: "Scale | None" = None
    heading: str = "response"
    """That of the estimates, once they are transformed back."""

    def back(self, eta: Floats) -> tuple[Floats, Floats]:
        """The values on the scale of the response, and their slopes."""
        eta = self.stretch * (np.maximum(eta, 0) if self.link.name == "sqrt" else eta)
        if self.link.name == "log":  # a fitting link stops short of zero
            values = slopes = np.exp(eta)
        else:
            values, slopes = self.link.linkinv(eta), self.link.mu_eta(eta)
        values, inner_slopes = self.inner.back(values - self.shift) if self.inner else (values - self.shift, 1.0)
        return values, self.stretch * slopes * inner_slopes

    def of_differences(self) -> "Scale | None":
        """The scale on which a difference goes back to a ratio, if there is one."""
        if self.shift or self.inner:
            return None
        if self.link.name in ("logit", "clr"):
            return Scale(name="log odds ratio", link=to_link("log"), heading="odds.ratio")
        if self.link.name == "log":
            return self if self.heading == "odds.ratio" else self.replace(heading="ratio")
        return None


CENTRED_LOG_RATIO = Scale(name="clr", link=_CentredLogRatio())


def scale_of(link: Link, family: str, frame: ModelFrame) -> Scale | None:
    inner = _transformation(frame.terms.formula.response, frame)
    if link.name == "identity":
        return inner
    if inner and inner.name != "identity":
        return Scale(name=f"{link.name}[{inner.name}]", link=link, inner=inner)
    heading = {"binomial": "prob", "poisson": "rate"}.get(family.removeprefix("quasi"), "response")
    return Scale(name=link.name, link=link, heading=heading)


def _transformation(response: Node | None, frame: ModelFrame) -> Scale | None:
    match response:
        case Chain((Constant(float(times) | int(times)), Apply() as call), ("*",)) if found := _transformation(
            call, frame
        ):
            return found.replace(name=f"{number_as_text(times)}*{found.name}", stretch=found.stretch / times)
        case Apply("I", _):
            return Scale(name="identity", link=IDENTITY)
        case Apply("asin", ((_, Apply("sqrt", ((_, Name()),))),)):
            return Scale(name=_Arcsine.name, link=_Arcsine())
        case Apply("scale", ((_, argument),)):
            values = numbers(evaluate(argument, frame.environment))
            centre, spread = float(np.nanmean(values)), float(np.nanstd(values, ddof=1))
            name = f"scale({format_number(centre, 3)}, {format_number(spread, 3)})"
            return Scale(name=name, link=IDENTITY, stretch=spread, shift=-centre)
        case Apply("log1p", _):
            return Scale(name="log1p", link=to_link("log"), shift=1.0)
        case Apply("log", ((_, Name()), (_, Constant(float(base) | int(base))))):
            return Scale(name="log", link=to_link("log"), stretch=math.log(base))
        case Apply("log" | "log2" | "log10" | "sqrt" | "logit" as name, ((_, argument),)):
            link, stretch = to_link("log" if name in _LOG_BASES else name), math.log(_LOG_BASES.get(name, math.e))
            match argument:
                case Chain((_, Constant(float(shift) | int(shift))) | (Constant(float(shift) | int(shift)), _), ("+",)):
                    return Scale(name=f"{name}(mu + {number_as_text(shift)})", link=link, stretch=stretch, shift=shift)
            return Scale(name=name, link=link, stretch=stretch)
    return None
