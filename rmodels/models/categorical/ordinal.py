"""`polr` and its result."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np

from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import public, records_call
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, Selection, VectorLike
from rmodels.errors import ArgumentError, DataError, some_of, warn
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.matrix import build_design
from rmodels.inference.estimates import Estimates
from rmodels.language.call import Call
from rmodels.models.categorical.base import (
    CategoryModel,
    CategorySummary,
    case_weights,
    check_problem_size,
    inverse_root,
    stopping_rule,
)
from rmodels.models.categorical.comparison import RatioTable, by_size, ratio_table
from rmodels.models.categorical.cumulative import LATENT, Cumulative, Latent
from rmodels.models.categorical.variable_metric import Stopping, minimise
from rmodels.models.glm.fit import control_entries
from rmodels.models.glm.intervals import stepped_intervals
from rmodels.numerics import Floats, Integers
from rmodels.numerics.threads import one_blas_thread
from rmodels.printing.containers import Matrix, NamedVector, named
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers, round_decimals
from rmodels.printing.result import prints_if_unused
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells
from rmodels.values.inputs import snapshot, to_value
from rmodels.values.kinds import Factor, numbers

_HEADINGS = ["Value", "Std. Error", "t value"]


class OrdinalModel(CategoryModel):
    """The result of `polr`."""

    problem: Cumulative
    columns: Integers
    """The columns of the design that have slopes."""

    r_fields = (
        "coefficients", "zeta", "deviance", "fitted_values", "lev", "terms", "df_residual", "edf", "n", "nobs", "call",
        "method", "convergence", "lp", "Hessian", "model", "contrasts", "xlevels", "na_action",
    )  # fmt: skip
    least_decimals = 2

    @property
    def method(self) -> str:
        return self.problem.method

    @property
    def latent(self) -> Latent:
        return LATENT[self.method]

    @property
    def nobs(self) -> float:
        return self.total_weight

    n = nobs

    @property
    def df_residual(self) -> float:
        return self.total_weight - self.edf

    @property
    def coefficients(self) -> NamedVector:
        return named(self.minimum.point[: len(self.columns)], [self.design.names[at] for at in self.columns])

    @property
    def zeta(self) -> NamedVector:
        return named(self.problem.thresholds(self.minimum.point), ["|".join(pair) for pair in pairwise(self.lev)])

    @property
    def lp(self) -> NamedVector:
        return self.frame.rows.vector(self._linear_predictor(self.frame))

    @property
    def Hessian(self) -> Matrix:
        names = [*self.coefficients.index, *self.zeta.index]
        with np.errstate(all="ignore"):
            return Matrix(self.problem.hessian(self.minimum.point), index=names, columns=names)

    @cached_property
    def all_estimates(self) -> Estimates:
        """The slopes, and then the thresholds."""
        hessian, values = self.Hessian, np.append(self.coefficients, self.zeta)
        root = self.problem.jacobian(self.minimum.point) @ inverse_root(hessian.to_numpy())
        df = self.df_residual
        return Estimates(names=list(hessian.index), values=values, root=root, df=df, residual_df=df)

    @property
    def estimates(self) -> Estimates:
        found, count = self.all_estimates, len(self.columns)
        return found.replace(names=found.names[:count], values=found.values[:count], root=found.root[:count])

    def _linear_predictor(self, frame: ModelFrame) -> Floats:
        slopes = np.zeros(len(self.design.names))
        slopes[self.columns] = self.coefficients
        return self.design.on(frame).times(slopes) + (0.0 if frame.offset is None else frame.offset)

    def probabilities(self, frame: ModelFrame) -> Floats:
        below = self.latent.cdf(self.zeta.to_numpy() - self._linear_predictor(frame)[:, None])
        return np.diff(below, prepend=0.0, append=1.0)

    def on_columns(self, columns: Integers) -> tuple[int, float]:
        problem = self.problem.replace(x=self.rows.dense()[:, columns[columns >= self.design.intercept]])
        kept, start = problem.start()
        return len(start), 2 * minimise(problem.replace(x=problem.x[:, kept]), start, Stopping()).value

    def _losses(self, column: int, values: Floats) -> Iterator[float]:
        whole, start = self.problem, np.delete(self.minimum.point, column)
        others = np.delete(whole.x, column, axis=1)
        for value in values:
            held = whole.replace(x=others, offset=whole.offset + value * whole.x[:, column])
            yield 2 * minimise(held, start, self.stopping._replace(report=0)).value - self.deviance

    @public
    def get_coef(self, complete: bool = True) -> NamedVector:
        """The slopes. The thresholds are the field `zeta`.

        Args:
            complete: It changes nothing, since aliased columns are dropped.
        """
        return self.coefficients

    @public
    def vcov(self, complete: bool = True) -> Matrix:
        """The covariance matrix of the slopes and the thresholds.

        Args:
            complete: It changes nothing, since aliased columns are dropped.
        """
        return self.all_estimates.covariance_matrix()

    @public
    def confint(self, parm: Selection | None = None, level: float = 0.95) -> Matrix | NamedVector:
        """Intervals for the slopes, from the profile likelihood.

        Args:
            parm: Their names, or numbers from 1. The default is all.
            level: The confidence level.
        """
        return stepped_intervals(self.estimates, parm, level, np.inf, self._losses)

    @prints_if_unused
    @public
    def summary(self, digits: int | None = None) -> "OrdinalSummary":
        """The slopes and the thresholds, with their standard errors.

        Args:
            digits: The significant digits to print.
        """
        found = self.all_estimates
        table = np.column_stack((found.values, found.errors(), found.values / found.errors()))
        return OrdinalSummary(fit=self, table=table, digits=check_count(digits or fewer_digits(), "digits"))

    @public
    def get_anova(self, *others: "OrdinalModel", test: str = "Chisq") -> RatioTable:
        """Likelihood ratio tests of several fits, from the smallest to the largest.

        Args:
            *others: More fits by `polr`.
            test: It must be "Chisq".
        """
        choose(test, ("Chisq",), "test")
        fits = by_size([self, *others], OrdinalModel)
        df, deviances = np.array([(fit.df_residual, fit.deviance) for fit in fits]).T
        measures = {"Resid. df": df, "Resid. Dev": deviances}
        return ratio_table("ordinal regression models", fits, measures, "   Df", deviances)

    def text_around(self, slopes: str, thresholds: str) -> str:
        note = self.frame.deleted_note
        return (
            f"Call:\n{self.call}\n\n"
            + (f"Coefficients:\n{slopes}" if len(self.columns) else "No coefficients\n")
            + f"\nIntercepts:\n{thresholds}{self.closing_text()}"
            + (note and f"({note})\n")
        )

    def r_text(self, digits: int | None = None) -> str:
        text = self.text_around(self.coefficients.r_text(digits), self.zeta.r_text(digits))
        return text + "Warning: did not converge as iteration limit reached\n" * self.convergence


class OrdinalSummary(CategorySummary):
    """The result of `summary` on a `polr` fit. It has the fit's fields too."""

    fit: OrdinalModel
    table: Floats
    digits: int

    r_fields = ("coefficients", "digits")

    @property
    def coefficients(self) -> Matrix:
        return Matrix(self.table, index=self.fit.all_estimates.names, columns=_HEADINGS, copy=True)

    def cells(self, digits: int | None = None) -> Cells:
        return self.coefficients.cells(digits or self.digits)

    def r_text(self, digits: int | None = None) -> str:
        digits, count, table = digits or self.digits, len(self.fit.columns), self.coefficients
        # R formats the whole table together, and then shows those cells for the thresholds alone.
        rounded = format_numbers([round_decimals(value, digits) for value in self.table.ravel("F").tolist()])
        cells = np.reshape(rounded, (3, -1))[:, count:].tolist()
        thresholds = matrix_text(list(table.index[count:]), _HEADINGS, cells, right=False)
        return self.fit.text_around(table.iloc[:count].r_text(digits), thresholds)


def _ordered_response(frame: ModelFrame) -> Factor:
    response, label = frame.response, frame.terms.response
    if not isinstance(response, Factor) or response.is_text:
        raise DataError(f"response must be a factor: give {label} its levels in order, with factor({label}, levels=)")
    if len(response.levels) < 3:
        raise DataError(
            f"response must have 3 or more levels: {label} has {len(response.levels)}; use glm(family=binomial)"
        )
    totals = np.bincount(response.codes, case_weights(frame), len(response.levels))
    if empty := [level for level, total in zip(response.levels, totals) if not total]:
        warn(f"{label} is never {some_of(empty)}, so the thresholds beside that mean nothing: use droplevels()")
    return response


def _given_start(problem: Cumulative, start: VectorLike) -> Floats:
    values, count = numbers(to_value(start, "start"), "'start'").ravel(), problem.x.shape[1]
    if len(values) != count + problem.categories - 1:
        raise ArgumentError(
            f"'start' is not of the correct length: give {count} slopes and then {problem.categories - 1} thresholds"
        )
    if not (np.diff(values[count:]) > 0).all():
        raise ArgumentError("the thresholds in 'start' must increase")
    return problem.point_of(values[:count], values[count:])


@records_call
def polr(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    weights: VectorLike | None = None,
    start: VectorLike | None = None,
    *,
    control: Mapping[str, object] | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    contrasts: Contrasts | None = None,
    Hess: bool = False,
    model: bool = True,
    method: str = "logistic",
) -> OrdinalModel:
    """Fit a proportional odds model, or another cumulative link model, to ordered categories (MASS's `polr`).

    Args:
        formula: The model. Its response is a factor of three or more levels, in their order.
        data: The table that holds the variables.
        weights: How many cases each row stands for, as R text or an array.
        start: The slopes and then the thresholds to start from.
        control: A dict with any of `maxit`, `reltol`, `abstol`, `trace` and `REPORT`, as for R's `optim`.
        subset: The rows to use, as R text or an array.
        na_action: What to do with incomplete rows: "na.omit", "na.exclude" or "na.fail".
        contrasts: A dict from factors to names such as "contr.sum", or to matrices.
        Hess: It changes nothing, since the Hessian is found when it is needed.
        model: It changes nothing, since the field `model` is always there.
        method: The link: "logistic", "probit", "loglog", "cloglog" or "cauchit".

    >>> polr("factor(gear) ~ wt", data=data("mtcars")).zeta
          3|4       4|5
    -5.906997 -3.299698
    """
    method, stopping = choose(method, tuple(LATENT), "method"), stopping_rule(control_entries(control), Stopping())
    frame = build_frame(formula, data, subset, weights, None, na_action, drop_unused_levels=False)
    response, design = _ordered_response(frame), build_design(frame, contrasts)
    check_problem_size(frame, len(response.levels), len(design.names) + len(response.levels))
    if not design.intercept:
        warn("an intercept is needed and assumed")
    columns = np.arange(design.intercept, len(design.names))
    problem = Cumulative(
        x=design.on(frame).dense()[:, int(design.intercept) :],
        codes=response.codes.astype(np.intp),
        categories=len(response.levels),
        weights=case_weights(frame),
        offset=np.zeros(len(frame)) if frame.offset is None else frame.offset,
        method=method,
    )
    kept, point = problem.start() if start is None else (np.arange(len(columns)), _given_start(problem, start))
    if len(kept) < len(columns):
        dropped = some_of([design.names[at] for at in np.delete(columns, kept)])
        warn(f"design appears to be rank-deficient, so dropping some coefs: the other columns determine {dropped}")
        problem = problem.replace(x=problem.x[:, kept])
    with one_blas_thread(*problem.x.shape):
        minimum = minimise(problem, point, stopping)
    if not minimum.converged:
        warn('did not converge as iteration limit reached: rescale the predictors, or give control={"maxit": 1000}')
    settings = {"start": start, "contrasts": contrasts}
    return OrdinalModel(
        call=call,
        frame=frame,
        design=design,
        fitter=polr,
        settings={name: snapshot(value) for name, value in settings.items() if value is not None}
        | {"control": control_entries(control), "method": method},
        lev=list(response.levels),
        minimum=minimum,
        stopping=stopping,
        edf=len(point),
        total_weight=float(problem.weights.sum()),
        problem=problem,
        columns=columns[kept],
    )
