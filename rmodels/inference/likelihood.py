"""Log-likelihoods, and the information criteria of any model that has one."""

import math
from typing import TypeAlias, overload

import numpy as np

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public, records_call
from rmodels.core.verbs import call_verb
from rmodels.errors import warn
from rmodels.language.call import Call
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Frame
from rmodels.printing.numbers import format_number
from rmodels.printing.result import Printed


class LogLikelihood(Printed, float):
    """A float that knows how many parameters and rows it rests on."""

    df: float
    nobs: int

    @classmethod
    def of(cls, value: float, df: float, nobs: int) -> "LogLikelihood":
        result = cls(value)
        result.df, result.nobs = df, nobs
        return result

    def _alike(self, value: float) -> "LogLikelihood":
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


class HasLikelihood:
    """A model with a `log_likelihood`. It gets `logLik`, `extractAIC`, `AIC` and `BIC`."""

    @property
    def log_likelihood(self) -> LogLikelihood:
        raise NotImplementedError

    @public
    def logLik(self) -> LogLikelihood:
        """The log-likelihood: a float with the attributes `df` and `nobs`."""
        return self.log_likelihood

    @public
    def extractAIC(self, scale: float = 0, k: float = 2) -> Array:
        """The degrees of freedom and the AIC that `step` uses.

        Args:
            scale: A known error variance, which only a linear model uses.
            k: The penalty for each degree of freedom.
        """
        found = self.log_likelihood
        return np.array([found.df, -2 * float(found) + check_number(k, "k") * found.df]).view(Array)


Scored: TypeAlias = HasLikelihood | LogLikelihood


def normal_log_likelihood(rss: float, count: int, weights: Floats | None) -> float:
    value = -count / 2 * (np.log(2 * np.pi * np.divide(rss, count)) + 1)
    return value if weights is None else value + np.log(weights[weights > 0]).sum() / 2


def _criterion(call: Call, fits: tuple[Scored, ...], penalty: float | None) -> float | Frame:
    likelihoods = [fit if isinstance(fit, LogLikelihood) else call_verb("logLik", fit) for fit in fits]
    values = [
        -2 * float(each) + (math.log(each.nobs) if penalty is None else penalty) * each.df for each in likelihoods
    ]
    if len(fits) == 1:
        return values[0]
    if len({each.nobs for each in likelihoods}) > 1:
        warn("models are not all fitted to the same number of observations")
    names = [call.text_of(name) for name in call.arguments if name != "k"]
    return Frame({"df": [float(each.df) for each in likelihoods], call.function: values}, index=names)


@overload
def AIC(object: Scored, /, *, k: float = 2) -> float: ...
@overload
def AIC(object: Scored, other: Scored, /, *others: Scored, k: float = 2) -> Frame: ...
@records_call  # type: ignore[misc]
def AIC(call: Call, /, object: Scored, *others: Scored, k: float = 2) -> float | Frame:
    """Akaike's criterion for one fit, or a table for several (R's `AIC`).

    Args:
        object: A fit, or its `logLik`.
        *others: More fits.
        k: The penalty for each parameter.

    >>> rprint(AIC(lm("dist ~ speed", data=data("cars"))))
    [1] 419.1569
    """
    return _criterion(call, (object, *others), check_number(k, "k"))


@overload
def BIC(object: Scored, /) -> float: ...
@overload
def BIC(object: Scored, other: Scored, /, *others: Scored) -> Frame: ...
@records_call  # type: ignore[misc]
def BIC(call: Call, /, object: Scored, *others: Scored) -> float | Frame:
    """Schwarz's criterion for one fit, or a table for several (R's `BIC`).

    Args:
        object: A fit, or its `logLik`.
        *others: More fits.

    >>> rprint(BIC(lm("dist ~ speed", data=data("cars"))))
    [1] 424.8929
    """
    return _criterion(call, (object, *others), None)
