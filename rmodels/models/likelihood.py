"""Log-likelihoods, and the information criteria of any model that has one."""

import math
from typing import Any

import numpy as np

from rmodels.errors import warn
from rmodels.generics import logLik
from rmodels.numerics import Floats
from rmodels.printing.containers import Frame
from rmodels.printing.numbers import format_number
from rmodels.printing.result import Printed
from rmodels.syntax.arguments import check_number
from rmodels.syntax.boundary import records_call
from rmodels.syntax.call import Call

__all__ = ["AIC", "BIC"]


class LogLikelihood(Printed, float):
    """A float that knows how many parameters and rows it rests on."""

    df: float
    nobs: int

    @classmethod
    def of(cls, value: float, df: float, nobs: int) -> "LogLikelihood":
        result = cls(value)
        result.df, result.nobs = df, nobs
        return result

    def _alike(self, value: object) -> Any:
        """As in R, arithmetic keeps the class and the degrees of freedom of the first operand that has them."""
        return self.of(value, self.df, self.nobs) if isinstance(value, float) else value

    def __add__(self, other: float) -> "LogLikelihood":
        return self._alike(super().__add__(other))

    def __sub__(self, other: float) -> "LogLikelihood":
        return self._alike(super().__sub__(other))

    def __rsub__(self, other: float) -> "LogLikelihood":
        return self._alike(super().__rsub__(other))

    def __mul__(self, other: float) -> "LogLikelihood":
        return self._alike(super().__mul__(other))

    def __truediv__(self, other: float) -> "LogLikelihood":
        return self._alike(super().__truediv__(other))

    def __neg__(self) -> "LogLikelihood":
        return self * -1

    __radd__, __rmul__ = __add__, __mul__

    def r_text(self, digits: int | None = None) -> str:
        return f"'log Lik.' {format_number(self, digits)} (df={format_number(self.df)})\n"


def normal_log_likelihood(rss: float, count: int, weights: Floats | None) -> float:
    value = -count / 2 * (np.log(2 * np.pi * np.divide(rss, count)) + 1)
    return value if weights is None else value + np.log(weights[weights > 0]).sum() / 2


def _criterion(call: Call, fits: tuple[Any, ...], penalty: float | None) -> Any:
    likelihoods = [fit if isinstance(fit, LogLikelihood) else logLik(fit) for fit in fits]
    values = [
        -2 * float(each) + (math.log(each.nobs) if penalty is None else penalty) * each.df for each in likelihoods
    ]
    if len(fits) == 1:
        return values[0]
    if len({each.nobs for each in likelihoods}) > 1:
        warn("models are not all fitted to the same number of observations")
    names = [call.text_of(name) for name in call.arguments if name != "k"]
    return Frame({"df": [float(each.df) for each in likelihoods], call.function: values}, index=names)


@records_call
def AIC(call: Call, /, object: Any, *others: Any, k: float = 2) -> Any:
    """Akaike's criterion for one fit, or a table for several (R's `AIC`).

    >>> rprint(AIC(lm("dist ~ speed", data=data("cars"))))
    [1] 419.1569
    """
    return _criterion(call, (object, *others), check_number(k, "k"))


@records_call
def BIC(call: Call, /, object: Any, *others: Any) -> Any:
    """Schwarz's criterion for one fit, or a table for several (R's `BIC`).

    >>> rprint(BIC(lm("dist ~ speed", data=data("cars"))))
    [1] 424.8929
    """
    return _criterion(call, (object, *others), None)
