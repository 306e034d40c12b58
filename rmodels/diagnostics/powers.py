"""The Box-Cox powers that make one or several responses most nearly normal (Velilla 1993; Weisberg 2014, chapter 8)."""

import sys
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from rmodels.core.boundary import public, records_call
from rmodels.core.records import Record
from rmodels.core.types import Data, FormulaLike, MatrixLike, VectorLike
from rmodels.errors import ArgumentError, DataError
from rmodels.formulas.frame import build_frame
from rmodels.formulas.matrix import build_design
from rmodels.inference.transformations import numbers_in
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.models.lm.base import LeastSquaresModel
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import reduce_rows, solve_reduced
from rmodels.numerics.minimum import lowest_between
from rmodels.numerics.rows import DenseRows
from rmodels.printing.containers import Frame, Matrix, NamedVector, named
from rmodels.printing.numbers import format_number, format_p_values, round_decimals
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells
from rmodels.values.kinds import Columns, numbers

_ROUND_POWERS = (1, 0, -1, 0.5, 0.33, -0.5, -0.33, 2, -2)  # in order of preference
_STEP = 1e-3  # of R's numerical derivatives, which decides the last digits
_EPSILON = sys.float_info.epsilon


class _Profile(Record):
    """Minus the log-likelihood of the powers, up to a constant."""

    logs: Floats
    """A row for each response."""
    basis: Floats
    """Orthonormal columns that span the weighted predictors."""
    scales: Floats

    def __call__(self, powers: Floats) -> float:
        powers = np.reshape(powers, (-1, 1))
        values = np.expm1(powers * self.logs) / powers
        np.copyto(values, self.logs, where=np.abs(powers) <= 1e-6)
        values *= np.exp((1 - powers) * self.logs.mean(axis=1, keepdims=True)) * self.scales
        values -= values @ self.basis @ self.basis.T
        count = values.shape[1]
        return count / 2 * (np.linalg.slogdet(np.atleast_2d(np.cov(values)))[1] + np.log1p(-1 / count))


def _slopes(function: Callable[[Floats], Floats | float], at: Floats) -> Floats:
    return np.array([(function(at + step) - function(at - step)) / (2 * _STEP) for step in np.eye(len(at)) * _STEP])


def _best_powers(profile: _Profile) -> Floats:
    """Each power alone by Brent's search, and from there all together by L-BFGS-B, with R's tolerances."""
    from scipy.optimize import minimize

    def alone(logs: Floats) -> float:
        own = profile.replace(logs=logs[None])
        tolerances = {"relative": _EPSILON**0.5, "absolute": _EPSILON**0.25 / 3}
        return lowest_between(lambda power: own(np.array(power)), -3, 3, **tolerances)[0].point  # type: ignore[arg-type]

    start, settings = np.array([alone(logs) for logs in profile.logs]), {"maxcor": 5, "ftol": 1e7 * _EPSILON, "gtol": 0}
    if not np.isfinite(profile(start)):
        raise DataError("no power can be estimated: a response is constant, or is fitted exactly")
    return minimize(profile, start, method="L-BFGS-B", jac=lambda at: _slopes(profile, at), options=settings).x


class PowerTransform(Result):
    """The result of `powerTransform`: the powers `lambda_`, and `roundlam`, the plain powers that they allow."""

    names: tuple[str, ...]
    powers: Floats
    profile: _Profile

    r_fields = ("value", "hessian", "lambda_", "roundlam", "invHess")

    @property
    def lambda_(self) -> NamedVector:
        return named(self.powers, self.names)

    @property
    def value(self) -> float:
        return self.profile(self.powers)

    @cached_property
    def hessian(self) -> Matrix:
        bends = _slopes(lambda at: _slopes(self.profile, at), self.powers)
        return Matrix((bends + bends.T) / 2, index=self.names, columns=self.names)

    @property
    def invHess(self) -> Matrix:
        return Matrix(np.linalg.inv(self.hessian), index=self.names, columns=self.names)

    @property
    def margins(self) -> Floats:
        return 1.96 * np.sqrt(np.diag(self.invHess))

    @property
    def roundlam(self) -> NamedVector:
        rounded = [
            next((float(plain) for plain in _ROUND_POWERS if abs(plain - power) <= margin), power)
            for power, margin in zip(self.powers, self.margins)
        ]
        return named(rounded, self.names)

    @public
    def get_coef(self, round: bool = False) -> NamedVector:
        """The powers.

        Args:
            round: Whether to give the plain powers, such as 0 or 0.5, that the intervals hold.
        """
        return self.roundlam if round else self.lambda_

    @public
    def vcov(self) -> Matrix:
        """The covariance matrix of the powers."""
        return self.invHess

    @public
    def summary(self) -> "PowerSummary":
        """The powers with their intervals, and tests of the logarithm and of no transformation."""
        columns = {"Est Power": self.powers, "Rounded Pwr": self.roundlam.to_numpy()}
        columns |= {"Wald Lwr Bnd": self.powers - self.margins, "Wald Upr Bnd": self.powers + self.margins}
        tests = pd.concat([testTransform(self, power) for power in (0, 1)])
        return PowerSummary(result=Matrix(columns, index=self.names), tests=Frame(tests))

    def r_text(self, digits: int | None = None) -> str:
        return f"Estimated transformation parameter{'s' * (len(self.names) > 1)} \n{self.lambda_.r_text(digits)}"


class PowerSummary(Result):
    """The summary of `powerTransform`."""

    result: Matrix
    tests: Frame

    def exported_tables(self, digits: int | None = None) -> dict[str, Cells]:
        tests = {"Log transformation": self.tests.iloc[:1].cells(), "No transformation": self.tests.iloc[1:].cells()}
        return {"bcPower": self.result.round(digits or 4).cells()} | tests

    def r_text(self, digits: int | None = None) -> str:
        if len(self.result) > 1:
            title, log = "s to Multinormality", "parameters are equal to 0\n (all log transformations)"
            none = "transformations are"
        else:
            title, log = " to Normality", "parameter is equal to 0\n (log transformation)"
            none = "transformation is"
        return (
            f"bcPower Transformation{title} \n{self.result.round(digits or 4).r_text()}"
            f"\nLikelihood ratio test that transformation {log}\n{self.tests.iloc[:1].r_text()}"
            f"\nLikelihood ratio test that no {none} needed\n{self.tests.iloc[1:].r_text()}"
        )


@public
def testTransform(object: PowerTransform, lambda_: VectorLike = 1) -> Frame:
    """The likelihood ratio test of given powers (car's `testTransform`).

    Args:
        object: What `powerTransform` gives.
        lambda_: One power, or one for each response.

    >>> testTransform(powerTransform("mpg ~ wt + hp", data("mtcars"), weights="carb"), 0.5)
                                  LRT df    pval
    LR test, lambda = (0.5) 0.6763288  1 0.41085
    """
    given, count = numbers_in(lambda_, "lambda_"), len(object.powers)
    if len(given) not in (1, count):
        raise ArgumentError(f"'lambda_' must have one power, or one for each of the {count} responses")
    powers = np.resize(given, count)
    statistic = 2 * (object.profile(powers) - object.value)
    label = f"LR test, lambda = ({' '.join(format_number(round_decimals(power, 2)) for power in powers)})"
    p_value = format_p_values([1 - (1 - special.chdtrc(count, max(statistic, 0)))], 5)  # with the rounding of R
    return Frame({"LRT": [statistic], "df": [count], "pval": p_value}, index=[label])


vars(testTransform)["__test__"] = False  # so that pytest does not collect it after a star import


@records_call
def powerTransform(
    call: Call,
    /,
    object: FormulaLike | MatrixLike,
    data: Data | None = None,
    subset: VectorLike | None = None,
    weights: VectorLike | None = None,
    *,
    family: str = "bcPower",
) -> PowerTransform:
    """Estimate the Box-Cox powers of positive responses by maximum likelihood (car's `powerTransform`).

    Args:
        object: An lm, a formula, a vector, or a table whose columns are transformed together.
        data: The table that holds a formula's variables.
        subset: The rows to use, for a formula.
        weights: The rows' weights, for a formula.
        family: Only "bcPower" is covered.

    >>> round(powerTransform("dist ~ speed", data("cars")).lambda_, 3)
       Y1
    0.431
    """
    if family != "bcPower":
        raise ArgumentError(f'powerTransform() covers only family="bcPower", not "{family}"')
    if isinstance(object, LeastSquaresModel | str | Formula):
        is_fit = isinstance(object, LeastSquaresModel)
        frame = object.frame if is_fit else build_frame(object, data, subset, weights)  # type: ignore[union-attr]
        x, y, row_weights = build_design(frame).on(frame).dense(), numbers(frame.response), frame.weights
        names = frame.response.names if isinstance(frame.response, Columns) else None
    elif isinstance(object, Result):
        raise ArgumentError(f"powerTransform() needs an lm, a formula or numbers, not a {type(object).__name__}")
    else:
        y = numbers_in(object, "object")  # type: ignore[arg-type]
        names = tuple(map(str, object.columns)) if isinstance(object, pd.DataFrame) else None
        names = (call.text_of("object"),) if y.ndim == 1 else names
        y = y[~np.isnan(y.reshape(len(y), -1)).any(axis=1)]
        x, row_weights = np.ones((len(y), 1)), None
    responses = np.ascontiguousarray(np.atleast_2d(y.T))
    if not (responses > 0).all() or len(y) < 2:
        raise DataError("First argument must be strictly positive, with at least two rows.")
    scales = np.ones(len(y)) if row_weights is None else np.sqrt(row_weights)
    x = x * scales[:, None]
    kept = solve_reduced(reduce_rows(DenseRows(x, has_intercept=False), scales), x.shape[1]).kept
    profile = _Profile(logs=np.log(responses), basis=np.linalg.qr(x[:, kept])[0], scales=scales)
    names = tuple(name or f"Y{at + 1}" for at, name in enumerate(names or [""] * len(responses)))
    return PowerTransform(names=names, powers=_best_powers(profile), profile=profile)
