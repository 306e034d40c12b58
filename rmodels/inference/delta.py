"""Standard errors of functions of the coefficients, by the delta method (Fox and Weisberg 2019, section 5.1.4)."""

from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np
import pandas as pd
from scipy import special

from rmodels.core.arguments import chosen_positions
from rmodels.core.boundary import public
from rmodels.core.types import Selection, VectorLike
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError, FormulaError
from rmodels.evaluation.environment import Environment
from rmodels.evaluation.evaluate import evaluate
from rmodels.inference.coefficient_tests import Covariance, supplied_covariance
from rmodels.inference.estimates import HasEstimates, wald_intervals
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.inference.reports import coefficient_matrix_cells
from rmodels.language.deparser import deparse
from rmodels.language.nodes import Apply, Node, names_in, rewritten
from rmodels.language.parser import parse
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Frame, Matrix, NamedVector
from rmodels.printing.numbers import format_numbers, undefined
from rmodels.printing.tables import Cells
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers

_SMOOTH_FUNCTIONS = (
    "exp", "expm1", "log", "log1p", "log2", "log10", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh", "asin",
    "acos", "atan", "pnorm", "dnorm", "gamma", "lgamma", "digamma", "trigamma", "factorial",
)  # fmt: skip
# The five-point rule for a derivative, whose error is of the fourth order in the step.
_STEPS, _WEIGHTS = np.array([-2, -1, 1, 2]), np.array([1, -8, 8, -1]) / 12


class DeltaEstimate(Frame):
    """The result of `deltaMethod`: a table of one row."""

    def cells(self, digits: int | None = None) -> Cells:
        return coefficient_matrix_cells(self.row_names(), self.columns.tolist(), self.to_numpy(), digits)

    def r_text(self, digits: int | None = None) -> str:  # type: ignore[override]
        return self.cells(digits).text()


def _refuse_rough(node: Node) -> None:
    if isinstance(node, Apply) and node.function not in _SMOOTH_FUNCTIONS:
        raise FormulaError(f"Function '{node.function}' is not in the derivatives table")


def _value_and_error(
    node: Node, names: Sequence[str], values: Floats, covariance: Floats, constants: Mapping[str, float]
) -> tuple[float, float]:
    """The expression is evaluated once, on a table that holds the estimates and all the steps from them."""
    rewritten(node, _refuse_rough)
    used = [at for at, name in enumerate(names) if name in set(names_in(node))]
    values, covariance = values[used], covariance[np.ix_(used, used)]
    errors = np.sqrt(covariance.diagonal())
    sizes = np.where((values != 0) & (np.abs(values) < errors), np.abs(values), errors)
    steps = np.fmax(1e-3 * sizes, 1e-9 * np.abs(values) + 1e-300)
    points = np.vstack((values, values + np.kron(np.diag(steps), _STEPS[:, None])))
    table = {name: np.full(len(points), value) for name, value in constants.items()}
    table |= {names[at]: column for at, column in zip(used, points.T)}
    results = numbers(evaluate(node, Environment.of(table or None)), "deltaMethod()")
    if not used or results.shape != (len(points),):
        raise ArgumentError(f"'g' must give one number from the parameters {', '.join(names)}")
    gradient = results[1:].reshape(-1, len(_STEPS)) @ _WEIGHTS / steps
    return results[0], undefined(np.sqrt(gradient @ covariance @ gradient))


@public
def deltaMethod(
    object: HasEstimates | pd.Series | Mapping[str, float],
    g: str,
    vcov: Covariance | None = None,
    parameterNames: Sequence[str] | None = None,
    *,
    func: str | None = None,
    constants: Mapping[str, float] | None = None,
    level: float = 0.95,
    rhs: float | None = None,
) -> DeltaEstimate:
    """Estimate a function of the coefficients, with its standard error and interval (car's `deltaMethod`).

    Args:
        object: A fit, or named estimates.
        g: The function as R text, such as "a / b". The intercept is called `Intercept`.
        vcov: The covariance matrix of the estimates, or a function such as `vcovHC` that makes one from the fit.
        parameterNames: Other names for the coefficients, in their order.
        func: The label of the result.
        constants: The values of other names in `g`.
        level: The confidence level.
        rhs: A value to test the estimate against.

    >>> deltaMethod(lm("dist ~ speed", data=data("cars")), "-Intercept / speed")["Estimate"]
    [1] 4.470312
    """
    if isinstance(object, HasEstimates):
        found, supplied = object.estimates, supplied_covariance(object, vcov)
        names, values, kept = list(found.names), found.values, found.kept
        covariance = found.covariance() if supplied is None else supplied
    elif isinstance(object, pd.Series | Mapping):
        given = pd.Series(object, dtype=float)
        names, values, kept = list(map(str, given.index)), given.to_numpy(), np.arange(len(given))
        if (covariance := np.asarray(vcov, dtype=float)).shape != (len(names),) * 2:
            raise ArgumentError(f"'vcov' must be the {len(names)} by {len(names)} covariance matrix of the estimates")
    else:
        no_method("deltaMethod", object)
    if parameterNames is not None and len(parameterNames) != len(names):
        raise ArgumentError(f"'parameterNames' must have a name for each of the {len(names)} coefficients")
    names = [name.replace("(Intercept)", "Intercept") for name in (names if parameterNames is None else parameterNames)]
    node = parse(g)
    estimate, error = _value_and_error(node, [names[at] for at in kept], values[kept], covariance, constants or {})
    limits = wald_intervals([""], np.array([estimate]), np.array([error]), np.inf, None, level).iloc[0]
    row = {"Estimate": estimate, "SE": error, **limits.to_dict()}
    if rhs is not None:
        z = (estimate - rhs) / error
        row |= {"Hypothesis": float(rhs), "z value": z, "Pr(>|z|)": 2 * special.ndtr(-abs(z))}
    return DeltaEstimate(row, index=[func or deparse(node)])


class Doses(NamedVector):
    """The result of `dose_p`: the doses, with their standard errors as `SE`."""

    @property
    def SE(self) -> NamedVector:
        return cast(Matrix, self._attributes["SE"]).iloc[:, 0]

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        return Matrix({"Dose": self.to_numpy(), "SE": self.SE.to_numpy()}, index=self.index).r_text(digits)


@public
def dose_p(obj: HasLinearPredictor, cf: Selection = (1, 2), p: VectorLike = 0.5) -> Doses:
    """The doses at which a binomial model predicts the chances `p`, such as the LD50 (MASS's `dose.p`).

    Args:
        obj: The fit.
        cf: The intercept and the slope of the dose: two names, or numbers from 1.
        p: The chances.

    >>> dose_p(glm("am ~ hp + wt", binomial, data("mtcars")), cf=[1, 3])
                 Dose        SE
    p = 0.5: 2.333934 0.2422914
    """
    found = obj.estimates if isinstance(obj, HasLinearPredictor) else no_method("dose_p", obj)
    if len(chosen := chosen_positions(found.names, cf, "cf")) != 2:
        raise ArgumentError("'cf' must choose two coefficients: the intercept, and the slope of the dose")
    chances, (intercept, slope) = numbers(to_value(p, "p"), "'p'"), found.values[chosen]
    if obj.link.name in ("logit", "probit", "cloglog", "cauchit") and ((chances < 0) | (chances > 1)).any():
        raise ArgumentError("'p' must be chances between 0 and 1")
    doses = (obj.link.linkfun(chances) - intercept) / slope
    gradients = np.column_stack((np.ones(len(doses)), doses)) / slope
    errors = np.linalg.norm(gradients @ found.root[chosen], axis=1) * found.scale**0.5
    names = [f"p = {cell}:" for cell in format_numbers(chances)]
    return Doses(doses, index=names).with_attributes({"SE": Matrix(errors, index=names), "p": chances.view(Array)})
