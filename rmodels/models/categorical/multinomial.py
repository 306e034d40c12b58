"""`multinom` and its result."""

from functools import cached_property

import numpy as np

from rmodels.core.arguments import check_count, check_number, choose, chosen_positions
from rmodels.core.boundary import public, records_call
from rmodels.core.matching import passes_on
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, Selection, VectorLike
from rmodels.errors import DataError, FormulaError, some_of, warn
from rmodels.formulas import checks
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
from rmodels.models.categorical.softmax import Multinomial, softmax
from rmodels.models.categorical.variable_metric import Stopping, minimise
from rmodels.numerics import Floats, Integers
from rmodels.numerics.threads import one_blas_thread
from rmodels.printing.containers import Matrix, NamedVector, named
from rmodels.printing.pages import Pages
from rmodels.printing.result import prints_if_unused
from rmodels.printing.tables import Cells
from rmodels.printing.text import say
from rmodels.values.inputs import snapshot
from rmodels.values.kinds import Columns, to_factor

_STOPPING = Stopping(reltol=1e-8, abstol=1e-4)


class MultinomialModel(CategoryModel):
    """The result of `multinom`."""

    problem: Multinomial
    is_binary: bool
    """Whether the response is a factor of two levels, for which R gives vectors in place of matrices."""

    r_fields = (
        "value", "convergence", "fitted_values", "residuals", "lev", "call", "terms", "weights", "deviance", "lab",
        "coefnames", "vcoefnames", "contrasts", "xlevels", "edf", "AIC", "Hessian", "model", "na_action", "nobs",
    )  # fmt: skip

    @property
    def value(self) -> float:
        return self.minimum.value

    @property
    def lab(self) -> list[str]:
        return list(self.lev)

    @property
    def coefnames(self) -> list[str]:
        return list(self.design.names)

    vcoefnames = coefnames

    @property
    def nobs(self) -> int:
        return int(np.count_nonzero(self.problem.totals))

    @property
    def comparison_df(self) -> int:
        return len(self.frame) * (len(self.lev) - 1) - self.edf

    @property
    def weights(self) -> Matrix:
        return self.frame.rows.matrix(self.problem.totals[:, None], None)

    @property
    def Hessian(self) -> Matrix:
        names = [f"{level}:{name}" for level in self.lev[1:] for name in self.design.names]
        names = self.design.names if self.is_binary else names
        return Matrix(self.problem.information(self.minimum.point), index=names, columns=names)

    @cached_property
    def estimates(self) -> Estimates:
        hessian = self.Hessian
        return Estimates(names=list(hessian.index), values=self.minimum.point, root=inverse_root(hessian.to_numpy()))

    def by_category(self, values: Floats) -> NamedVector | Matrix:
        """A value for each coefficient, with a row for each category but the first."""
        if self.is_binary:
            return named(values, self.design.names)
        return Matrix(values.reshape(len(self.lev) - 1, -1), index=self.lev[1:], columns=self.design.names, copy=True)

    def probabilities(self, frame: ModelFrame) -> Floats:
        return softmax(self.design.on(frame).dense(), self.minimum.point, frame.offset).T

    def shown_probabilities(self, found: NamedVector | Matrix) -> NamedVector | Matrix:
        return found.iloc[:, 1].rename(None) if self.is_binary else super().shown_probabilities(found)

    def _by_row(self, values: Floats) -> NamedVector | Matrix:
        return self.frame.padded(values[:, 1:]) if self.is_binary else self.frame.padded(values, self.lev)

    @property
    def fitted_values(self) -> Matrix:
        return self.get_fitted().dropna()

    @property
    def residuals(self) -> Matrix:
        return self.get_residuals().dropna()

    def on_columns(self, columns: Integers) -> tuple[int, float]:
        problem = self.problem.replace(x=self.problem.x[:, columns])
        if not len(columns):
            return 0, 2 * self.problem(np.zeros(self.problem.size))[0]
        found = minimise(problem, np.zeros(problem.size), self.stopping._replace(report=0))
        return problem.free_parameters(), 2 * found.value

    @public
    def get_fitted(self) -> NamedVector | Matrix:
        """The fitted probability of each category or, of two, that of the second."""
        return self._by_row(self.probabilities(self.frame))

    @public
    def get_residuals(self) -> NamedVector | Matrix:
        """Each category's observed share, less its fitted probability."""
        counts = _category_counts(self.frame, self.lev)
        return self._by_row((counts / counts.sum(axis=0)).T - self.probabilities(self.frame))

    @public
    def get_coef(self) -> NamedVector | Matrix:  # type: ignore[override]
        """The coefficients, with a row for each category but the first."""
        return self.by_category(self.minimum.point)

    @public
    def confint(self, parm: Selection | None = None, level: float = 0.95) -> Matrix | Pages:  # type: ignore[override]
        """Wald intervals for the coefficients, with a page for each category but the first.

        Args:
            parm: The names of the design's columns, or numbers from 1. The default is all.
            level: The confidence level.
        """
        if self.is_binary:
            return self.estimates.intervals(parm, level)
        table, chosen = self.estimates.intervals(None, level), chosen_positions(self.design.names, parm)
        limits = table.to_numpy().reshape(len(self.lev) - 1, -1, 2).transpose(1, 2, 0)
        return Pages.of(limits[chosen], [self.design.names[at] for at in chosen], table.columns, self.lev[1:])

    @prints_if_unused
    @public
    def summary(self, *, digits: int | None = None, Wald_ratios: bool = False) -> "MultinomialSummary":
        """The coefficients and their standard errors.

        Args:
            digits: The significant digits to print.
            Wald_ratios: Whether to show each coefficient divided by its standard error too.
        """
        digits = digits and check_count(digits, "digits")
        return MultinomialSummary(fit=self, errors=self.estimates.errors(), digits=digits, shows_ratios=Wald_ratios)

    @public
    def get_anova(self, *others: "MultinomialModel", test: str = "Chisq") -> RatioTable:
        """Likelihood ratio tests of several fits, from the smallest to the largest.

        Args:
            *others: More fits by `multinom`.
            test: It must be "Chisq".
        """
        choose(test, ("Chisq",), "test")
        fits = by_size([self, *others], MultinomialModel)
        df, deviances = np.array([(fit.comparison_df, fit.deviance) for fit in fits]).T
        return ratio_table("Multinomial Models", fits, {"Resid. df": df, "Resid. Dev": deviances}, "   Df", deviances)

    def r_text(self, digits: int | None = None) -> str:
        return f"Call:\n{self.call}\n\nCoefficients:\n{self.get_coef().r_text(digits)}{self.closing_text()}"


class MultinomialSummary(CategorySummary):
    """The result of `summary` on a `multinom` fit. It has the fit's fields too."""

    fit: MultinomialModel
    errors: Floats
    digits: int | None
    shows_ratios: bool

    r_fields = ("coefficients", "standard_errors", "Wald_ratios")

    @property
    def coefficients(self) -> NamedVector | Matrix:
        return self.fit.get_coef()

    @property
    def standard_errors(self) -> NamedVector | Matrix:
        return self.fit.by_category(self.errors)

    @property
    def Wald_ratios(self) -> NamedVector | Matrix:
        return self.coefficients / self.standard_errors

    def _table(self) -> Matrix:
        values = self.fit.minimum.point
        ratios = {"Value/SE": np.ravel(self.Wald_ratios)} if self.shows_ratios else {}
        return Matrix({"Values": values, "Std. Err.": self.errors} | ratios, index=self.fit.estimates.names)

    def cells(self, digits: int | None = None) -> Cells:
        return self._table().cells(digits or self.digits)

    def r_text(self, digits: int | None = None) -> str:
        digits = digits or self.digits
        if self.fit.is_binary:
            body = self._table().r_text(digits)
        else:
            body = f"{self.coefficients.r_text(digits)}\nStd. Errors:\n{self.standard_errors.r_text(digits)}"
            body += f"\nValue/SE (Wald statistics):\n{self.Wald_ratios.r_text(digits)}" if self.shows_ratios else ""
        return f"Call:\n{self.fit.call}\n\nCoefficients:\n{body}{self.fit.closing_text()}"


def _has_counts(frame: ModelFrame) -> bool:
    return isinstance(frame.response, Columns) and frame.response.values.shape[1] > 1


def _categories(frame: ModelFrame) -> list[str]:
    response, label = frame.response, frame.terms.response
    if isinstance(response, Columns) and _has_counts(frame):
        values = response.values
        if (faulty := np.isinf(values.sum(axis=1)) | (values.min(axis=1) < 0)).any():
            raise DataError(f"counts must be finite and not negative: see {checks.rows_at(frame.rows, faulty)}")
        if (faulty := values.sum(axis=1) == 0).any():
            raise DataError(f"some case has no observations: see {label} in {checks.rows_at(frame.rows, faulty)}")
        return list(response.names or map(str, range(1, values.shape[1] + 1)))
    factor = to_factor(response)
    levels = factor.used_levels()
    if empty := [f"‘{level}’" for level in factor.levels if level not in set(levels)]:
        warn(f"group {empty[0]} is empty" if len(empty) == 1 else f"groups {some_of(empty)} are empty")
    if len(levels) < 2:
        raise DataError(f"need two or more classes to fit a multinom model: {label} is always {levels[0]}")
    return levels


def _category_counts(frame: ModelFrame, levels: list[str]) -> Floats:
    if isinstance(frame.response, Columns) and _has_counts(frame):
        return np.ascontiguousarray(frame.response.values.T)
    return (to_factor(frame.response).with_levels(levels).codes == np.arange(len(levels))[:, None]).astype(float)


@records_call
@passes_on(("trace", "maxit", "decay", "abstol", "reltol", "MaxNWts"))
def multinom(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    weights: VectorLike | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    contrasts: Contrasts | None = None,
    Hess: bool = False,
    *,
    model: bool = False,
    **controls: object,
) -> MultinomialModel:
    """Fit a multinomial logit model, with the first category as the baseline (nnet's `multinom`).

    Args:
        formula: The model. Its response is a factor, or a matrix with the counts of each category.
        data: The table that holds the variables.
        weights: How many cases each row stands for, as R text or an array.
        subset: The rows to use, as R text or an array.
        na_action: What to do with incomplete rows: "na.omit", "na.exclude" or "na.fail".
        contrasts: A dict from factors to names such as "contr.sum", or to matrices.
        Hess: It changes nothing, since the Hessian is found when it is needed.
        model: It changes nothing, since the field `model` is always there.
        **controls: `trace=False` hides the progress, `maxit`, `abstol` and `reltol` say when to stop, and `decay`
            is a penalty on the squared coefficients. `MaxNWts` changes nothing.

    >>> coef(multinom("gear ~ wt", data=data("mtcars"), decay=0.1, trace=False))
      (Intercept)         wt
    4    3.245128 -1.1297491
    5    1.889683 -0.9687331
    """
    rules = {name: value for name, value in controls.items() if name not in ("decay", "MaxNWts")}
    stopping, decay = (
        stopping_rule({"trace": True} | rules, _STOPPING),
        check_number(controls.get("decay", 0), "decay", 0),
    )
    frame = build_frame(formula, data, subset, weights, None, na_action, drop_unused_levels=False)
    levels, design = _categories(frame), build_design(frame, contrasts)
    is_binary, width = len(levels) == 2 and not _has_counts(frame), len(design.names)
    if not width:
        raise FormulaError("no weights to fit: the model has neither an intercept nor a term")
    if frame.offset is not None and not is_binary:
        raise FormulaError("multinom() takes an offset only for a response of two levels")
    check_problem_size(frame, len(levels), (len(levels) - 1) * width)
    counts = _category_counts(frame, levels) * case_weights(frame)
    problem = Multinomial(x=design.on(frame).dense(), counts=counts, offset=frame.offset, decay=decay)
    if stopping.report:  # R fits a neural network, in which the baseline, the biases and an offset have fixed weights
        links = width + 1 + (frame.offset is not None) if is_binary else (width + 1) * len(levels)
        say(f"# weights:  {links} ({problem.size} variable)\n")
    with one_blas_thread(*problem.x.shape):
        minimum = minimise(problem, np.zeros(problem.size), stopping)
    if not minimum.converged:
        warn(f"stopped after {stopping.maxit} iterations: raise 'maxit', or see if the predictors separate a category")
    elif minimum.value <= stopping.abstol:
        warn("the predictors separate the categories perfectly, so the coefficients have no finite estimates")
    return MultinomialModel(
        call=call,
        frame=frame,
        design=design,
        fitter=multinom,
        settings=controls | ({} if contrasts is None else {"contrasts": snapshot(contrasts)}),
        lev=levels,
        minimum=minimum,
        stopping=stopping,
        edf=problem.free_parameters(),
        total_weight=float(counts.sum()),
        problem=problem,
        is_binary=is_binary,
    )
