"""`nls` and its result."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy import special

from rmodels.core.arguments import check_number, choose, chosen_positions
from rmodels.core.boundary import matched_keywords, public, records_call
from rmodels.core.types import Data, FormulaLike, NaAction, Selection, VectorLike
from rmodels.errors import ArgumentError, DataError, FitError, warn
from rmodels.evaluation.environment import Environment
from rmodels.formulas import checks
from rmodels.formulas.frame import ModelFrame
from rmodels.inference.coefficients import CoefficientTable
from rmodels.inference.comparison import changes
from rmodels.inference.estimates import Estimates
from rmodels.language.call import Call
from rmodels.language.deparser import deparse, deparse_lines
from rmodels.language.formula import Formula, to_formula
from rmodels.language.nodes import DOT, Constant, Node, Unary, rewritten
from rmodels.models.glm.fit import control_entries
from rmodels.models.lm.base import NormalModel
from rmodels.models.nls.expression import Expression, Start, parameters_of, variables_frame
from rmodels.models.nls.gauss_newton import (
    Control,
    Convergence,
    PartiallyLinearProblem,
    Point,
    Problem,
    bounded_search,
    gauss_newton,
    regress,
)
from rmodels.models.nls.intervals import profile_intervals
from rmodels.models.nls.summary import NonlinearSummary
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import Solution
from rmodels.printing.containers import AnovaTable, Matrix, NamedList, NamedVector, UnnamedRows, named
from rmodels.printing.layout import named_vector_text
from rmodels.printing.numbers import format_number, format_numbers
from rmodels.printing.result import prints_if_unused
from rmodels.printing.settings import fewer_digits
from rmodels.values.inputs import snapshot, to_value
from rmodels.values.kinds import Columns, numbers


class NonlinearModel(NormalModel):
    """The result of `nls`."""

    formula: Formula
    expression: Expression
    names: list[str]
    problem: Problem
    point: Point
    convergence: Convergence
    iteration_control: Control
    bounds: Floats | None
    """Rows of lower and upper bounds, for the "port" algorithm only."""

    r_fields = ("coefficients", "call", "formula", "convInfo", "control", "weights", "model", "deviance", "df_residual")

    def changed_formula(self, change: Formula | None) -> Formula:
        """The formula is arithmetic, so its dots are filled in, and nothing is simplified."""
        old = self.formula
        if change is None:
            return old
        predictors = _substituted(change.predictors, old.predictors) or old.predictors
        return Formula(_substituted(change.response, old.response), predictors)

    @cached_property
    def estimates(self) -> Estimates:
        values, root, df = self.point.estimates, self.solution.covariance_root(), self.df_residual
        return Estimates(names=self.names, values=values, root=root, scale=self.dispersion, df=df, residual_df=df)

    @property
    def coefficients(self) -> NamedVector:
        return named(self.point.estimates, self.names)

    @property
    def convInfo(self) -> NamedList:
        return NamedList(self.convergence._asdict())

    @property
    def control(self) -> NamedList:
        return NamedList(self.iteration_control._asdict())

    @property
    def rank(self) -> int:
        return len(self.names)

    @property
    def deviance(self) -> float:
        return self.point.deviance

    def predictions(self, expression: Expression) -> Floats:
        parameters, linear = self.point.parameters, self.point.linear
        return expression.vector(parameters) if linear is None else expression.matrix(parameters) @ linear

    @cached_property
    def fitted_array(self) -> Floats:
        return self.predictions(self.expression)

    @cached_property
    def solution(self) -> Solution:
        """The regression on the gradient in all parameters, which gives their covariance."""
        solution = self.point.step
        if (linear := self.point.linear) is not None:
            columns, slopes = self.problem.linearised(self.point.parameters)
            gradient = np.column_stack((np.einsum("ijk,j->ik", slopes, linear), columns))
            solution = regress(gradient, self.residual_array, self.problem.weights)
        if solution.rank < len(self.names):
            raise FitError("singular gradient at the estimates: the parameters have no standard errors")
        return solution

    @prints_if_unused
    @public
    def summary(self, correlation: bool = False) -> NonlinearSummary:
        """The parameters with their tests, and how the search ended.

        Args:
            correlation: Whether to print the correlations of the estimates too.
        """
        found = self.estimates
        table = CoefficientTable.of(self.names, found.kept, found.values, found.errors(), self.df_residual)
        copied = {"sigma": self.get_sigma(), "convInfo": self.convInfo}
        return self.recast(NonlinearSummary, fit=self, table=table, shows_correlation=correlation, **copied)

    @public
    def confint(self, parm: Selection | None = None, level: float = 0.95) -> Matrix | NamedVector:
        """Intervals for the parameters, from the profile of the sum of squares.

        Args:
            parm: Their names, or numbers from 1. The default is all.
            level: The confidence level.
        """
        return profile_intervals(self, parm, level)

    @public
    def predict(self, newdata: Data | None = None) -> UnnamedRows:
        """The curve at new rows, or at the fitted ones.

        Args:
            newdata: A table with the variables.
        """
        if newdata is None:
            return _by_row(self.frame, self.fitted_array)
        expression = self.expression.on(newdata)
        values = self.predictions(expression)
        if self.problem.exact_gradient is None:
            return _by_row(expression.frame, values)
        gradient = Matrix(expression.exact_gradient(self.point.parameters), columns=self.names).without_row_names()
        return _by_row(expression.frame, values, gradient=gradient)

    @public
    def get_anova(self, *others: "NonlinearModel") -> AnovaTable:
        """F tests of several fits.

        Args:
            *others: One or more fits, each of which is compared with the one before.
        """
        if not others or not all(isinstance(each, NonlinearModel) for each in others):
            raise ArgumentError('anova is only defined for sequences of "nls" objects: give two or more')
        fits = (self, *others)
        if any(fit.formula.response != self.formula.response or len(fit.frame) != len(self.frame) for fit in others):
            raise DataError("models were not all fitted to the same size of dataset, with the same response")
        df, rss = np.array([(fit.df_residual, fit.deviance) for fit in fits], dtype=float).T
        columns = changes(("Res.Df", "Res.Sum Sq", "Sum Sq"), df, rss)
        # Unlike for `lm`, R tests each pair on the error variance of its larger fit, and shows a negative F.
        df_change = columns["Df"]
        larger = np.arange(len(fits)) - (df_change < 0)
        ratios = np.where(df_change == 0, np.nan, columns["Sum Sq"] / df_change / (rss / df)[larger])
        columns |= {"F value": ratios, "Pr(>F)": special.fdtrc(np.abs(df_change), df[larger], np.maximum(ratios, 0.0))}
        digits = len(str(len(fits)))  # `models_heading` would wrap a long formula, which R leaves whole here
        models = "".join(f"Model {at + 1:{digits}}: {deparse(fit.formula.node)}\n" for at, fit in enumerate(fits))
        return AnovaTable.of(columns, None, f"Analysis of Variance Table\n\n{models}")

    @public
    def get_fitted(self) -> UnnamedRows:
        """The fitted values."""
        return _by_row(self.frame, self.fitted_array, label="Fitted values")

    @public
    def get_residuals(self, type: str = "response") -> UnnamedRows:
        """The residuals.

        Args:
            type: It is "response", or "pearson" to weight them and divide by sigma.
        """
        if choose(type, ("response", "pearson"), "type") == "response":
            return _by_row(self.frame, self.residual_array, label="Residuals")
        return _by_row(self.frame, self.weighted_residuals / self.get_sigma(), label="Standardized residuals")

    def convergence_text(self, digits: int) -> str:
        converged, iterations, offset, _, message = self.convergence
        if self.bounds is not None:
            return f'\nAlgorithm "port", convergence message: {message}\n'
        text = (
            f"\nNumber of iterations {'to convergence' if converged else 'till stop'}: {iterations} \n"
            f"Achieved convergence tolerance: {format_number(offset, digits)}\n"
        )
        return text if converged else f"{text}Reason stopped: {message}\n"

    def r_text(self, digits: int | None = None) -> str:
        digits, weights = digits or fewer_digits(), self.frame.weights
        data = self.call.arguments.get("data")
        weighted = "weighted " if weights is not None and np.ptp(weights) else ""
        return (
            f"Nonlinear regression model\n  model: {' '.join(deparse_lines(self.formula.node))}\n"
            f"   data: {'parent.frame()' if data is None else ' '.join(deparse_lines(data))}\n"
            f"{named_vector_text(self.names, format_numbers(self.point.estimates, digits))}"
            f" {weighted}residual sum-of-squares: {format_number(self.deviance, digits)}\n"
            f"{self.convergence_text(digits)}"
        )


def _by_row(frame: ModelFrame, values: Floats, **attributes: object) -> UnnamedRows:
    return UnnamedRows(frame.padded(values)).with_attributes(attributes)


@public
def nls_control(
    maxiter: int = 50,
    tol: float = 1e-5,
    minFactor: float = 1 / 1024,
    printEval: bool = False,
    warnOnly: bool = False,
    scaleOffset: float = 0,
    nDcentral: bool = False,
) -> NamedList:
    """When `nls` stops, and what it does then (R's `nls.control`).

    Args:
        maxiter: It gives up after this many steps.
        tol: It has converged when the relative offset is below this.
        minFactor: It gives up when a step has been halved to less than this share.
        printEval: Whether to print each step that it tries.
        warnOnly: Whether to warn and return the last estimates when it gives up.
        scaleOffset: A value of 1 lets data without noise converge.
        nDcentral: Whether the gradient comes from central differences, and not forward ones.

    >>> nls_control(maxiter=200).maxiter
    200
    """
    check_number(maxiter, "maxiter", 1)
    check_number(tol, "tol", 0)
    check_number(minFactor, "minFactor", above=0)
    check_number(scaleOffset, "scaleOffset", 0)
    chosen = Control(int(maxiter), tol, minFactor, bool(printEval), bool(warnOnly), scaleOffset, bool(nDcentral))
    return NamedList(chosen._asdict())


def _numbered(name: str, count: int) -> list[str]:
    return [name] if count == 1 else [f"{name}{at + 1}" for at in range(count)]


def _bound(given: VectorLike | Mapping[str, float] | None, default: float, names: list[str], argument: str) -> Floats:
    """Bounds by position, recycled, or by name."""
    if isinstance(given, Mapping):
        chosen_positions(names, list(given), argument)
        given = [given.get(name, default) for name in names]
    values = numbers(to_value(default if given is None else given, argument), f"'{argument}'").ravel()
    if not len(values) or len(names) % len(values) or np.isnan(values).any():
        raise ArgumentError(f"'{argument}' must hold one number, or one for each of the {len(names)} parameters")
    return np.resize(values, len(names))


@records_call
def nls(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    start: Start | None = None,
    control: Mapping[str, object] | None = None,
    algorithm: str = "default",
    trace: bool = False,
    subset: VectorLike | None = None,
    weights: VectorLike | None = None,
    na_action: NaAction | None = None,
    *,
    lower: VectorLike | Mapping[str, float] | None = None,
    upper: VectorLike | Mapping[str, float] | None = None,
) -> NonlinearModel:
    """Fit a nonlinear model by least squares (R's `nls`).

    Args:
        formula: The model, whose right side is arithmetic in variables and parameters.
        data: The table that holds the variables.
        start: A dict of the parameters and their starting values. The `SS` curves need none.
        control: A dict of `nls_control`'s arguments.
        algorithm: It is "default" (Gauss-Newton), "plinear" (the right side gives columns, each with a linear
            coefficient) or "port" (within bounds).
        trace: Whether to print each step.
        subset: The rows to use, as R text or an array.
        weights: The weights of the rows, as R text or an array.
        na_action: What to do with incomplete rows: "na.omit", "na.exclude" or "na.fail".
        lower: The lower bounds for "port", in the order of `start` or as a dict.
        upper: The upper bounds, likewise.

    >>> coef(nls("mpg ~ a + b / wt", data=data("mtcars"), start={"a": 1, "b": 10}))
            a         b
     4.386254 45.829488
    """
    algorithm = choose(algorithm, ("default", "plinear", "port"), "algorithm")
    limits = Control(**nls_control(**matched_keywords(nls_control, control_entries(control))))
    given, environment = to_formula(formula), Environment.of(data, formula)
    response = Constant(0.0) if given.response is None else given.response
    formula = Formula(response, given.predictors) if given.response is None else given
    parameters = parameters_of(formula, start, environment)
    frame = variables_frame(formula, parameters, environment, subset=subset, weights=weights, na_action=na_action)
    sizes = {name: len(values) for name, values in parameters.items()}
    expression = Expression(source=formula.predictors, frame=frame, sizes=sizes)
    y = Expression(source=response, frame=frame, sizes={}).vector(np.empty(0))
    checks.check_finite("y", " ".join(deparse_lines(response)), y, frame.rows)
    names = [each for name, size in sizes.items() for each in _numbered(name, size)]
    if len(frame) < len(names):
        raise DataError(f"singular gradient matrix: {len(frame)} rows cannot determine {len(names)} parameters")
    first = np.concatenate(list(parameters.values()))
    if np.isnan(first).any():
        first = expression.own_start(y)
    problem = Problem(curve=expression.vector, y=y, weights=frame.weights, central=limits.nDcentral)
    if algorithm == "plinear":
        problem = problem.recast(PartiallyLinearProblem, curve=expression.matrix)
        names += _linear_names(expression.value(first))
    elif expression.starter:
        problem = problem.replace(exact_gradient=expression.exact_gradient)
    bounds = None
    if algorithm == "port":
        bounds = np.array([_bound(lower, -math.inf, names, "lower"), _bound(upper, math.inf, names, "upper")])
        if (bounds[0] >= bounds[1]).any():
            raise ArgumentError("each bound in 'lower' must be below that in 'upper'")
        point, convergence = bounded_search(problem, first, bounds, limits)
    else:
        if lower is not None or upper is not None:
            warn('upper and lower bounds ignored unless algorithm = "port"')
        point, convergence = gauss_newton(problem, first, limits, trace)
    kept = {"start": start, "control": control, "algorithm": algorithm, "lower": lower, "upper": upper}
    return NonlinearModel(
        call=call,
        frame=frame,
        fitter=nls,
        response=y,
        nobs=len(frame) if frame.weights is None else int(np.count_nonzero(frame.weights)),
        formula=formula,
        expression=expression,
        names=names,
        problem=problem,
        point=point,
        convergence=convergence,
        iteration_control=limits,
        bounds=bounds,
        settings={name: snapshot(value) for name, value in kept.items()},
    )


def _linear_names(value: Floats | Columns) -> list[str]:
    if not isinstance(value, Columns):
        return [".lin"]
    numbered = _numbered(".lin", value.values.shape[1])
    return [f".lin.{name}" if name else plain for plain, name in zip(numbered, value.names or [""] * len(numbered))]


def _substituted(side: Node | None, old: Node | None) -> Node | None:
    if side is None or side == DOT or old is None:
        return old
    return rewritten(side, lambda node: Unary("(", old) if node == DOT else None)
