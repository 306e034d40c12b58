"""General linear hypotheses, tested and bounded simultaneously (Hothorn, Bretz and Westfall 2008)."""

import math
import sys
from typing import ClassVar

import numpy as np

from rmodels.comparisons.functions import Basis, LinearFunctions
from rmodels.comparisons.joint import JointTest
from rmodels.comparisons.maximum import LargestStatistic, f_tail
from rmodels.comparisons.procedures import Procedure
from rmodels.comparisons.statements import FactorComparisons, Statements, statements_of
from rmodels.core.arguments import check_level, check_number, choose
from rmodels.core.boundary import public
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import ArgumentError, warn
from rmodels.inference.coefficient_tests import Covariance, supplied_root
from rmodels.inference.estimates import HasEstimates, estimates_of, upper_quantile
from rmodels.language.digits import number_as_text
from rmodels.models.lm.fit import LinearModel
from rmodels.printing.containers import Frame, Matrix, NamedList, NamedVector, named
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_number, format_numbers, round_decimals
from rmodels.printing.result import Plotted
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells, coefficient_cells

_SINGLE_STEP = Procedure(type="single-step")
_SIGNS = {"two.sided": "==", "less": ">=", "greater": "<="}
_DIRECTIONS = {"two.sided": 0, "less": -1, "greater": 1}


class GeneralHypotheses(Plotted):
    """The result of `glht`."""

    r_fields: ClassVar[tuple[str, ...]] = ("model", "linfct", "rhs", "df", "alternative")

    model: HasEstimates
    statements: Statements
    functions: LinearFunctions
    df: float
    """Infinity for z tests."""
    alternative: str

    @property
    def linfct(self) -> Matrix:
        return Matrix(
            self.statements.weights, index=self.statements.names, columns=self.model.estimates.names, copy=True
        )

    @property
    def rhs(self) -> NamedVector:
        return named(self.statements.rhs, self.statements.names)

    @property
    def sides(self) -> int:
        return 1 if _DIRECTIONS[self.alternative] else 2

    def labels(self) -> list[str]:
        sign = _SIGNS[self.alternative]
        return [
            f"{name} {sign} {number_as_text(rhs)}"
            for name, rhs in zip(self.statements.names, self.statements.rhs.tolist())
        ]

    def heading(self, title: str, with_call: bool = True) -> str:
        family = self.statements.type and f"Multiple Comparisons of Means: {self.statements.type} Contrasts\n\n\n"
        call = getattr(self.model, "call", None)
        return f"\n\t {title}\n\n{family}" + (f"Fit: {call!r}\n\n" if with_call and call else "")

    def cells(self, digits: int | None = None) -> Cells:
        return Cells(
            self.labels(), ["Estimate"], [format_numbers(self.functions.values.tolist(), digits or fewer_digits())]
        )

    def r_text(self, digits: int | None = None) -> str:
        return f"{self.heading('General Linear Hypotheses', False)}Linear Hypotheses:\n{self.cells(digits).text()}\n"

    @public
    def get_coef(self) -> NamedVector:
        """The estimates of the linear functions."""
        return named(self.functions.values, self.statements.names)

    @public
    def vcov(self) -> Matrix:
        """The covariance of the estimates."""
        root, names = self.functions.root, self.statements.names
        return Matrix(root @ root.T, index=names, columns=names)

    @public
    def summary(self, test: Procedure | None = None) -> "SimultaneousTests | GlobalTest":
        """Test the hypotheses.

        Args:
            test: `adjusted()`, which is the default, `univariate()`, `Ftest()` or `Chisqtest()`.
        """
        if not isinstance(test, Procedure | None):
            raise ArgumentError("'test' must be made by a call such as adjusted(\"holm\") or Ftest()")
        if test and test.type in ("F", "Chisq"):
            return self.recast(GlobalTest, test=self._global_test(test.type))
        return self.tests(test or _SINGLE_STEP)

    def tests(self, test: Procedure | None = None) -> "SimultaneousTests":
        """By default those that were already made, or else the single-step ones."""
        if test is None and isinstance(self, SimultaneousTests):
            return self
        test = test or _SINGLE_STEP
        values, errors = self.functions.values, self.functions.errors
        t, direction = (values - self.statements.rhs) / errors, _DIRECTIONS[self.alternative]
        p = test.p_values(direction * t if direction else np.abs(t), self.functions.root, self.df, self.sides)
        return self.recast(SimultaneousTests, table=np.column_stack((values, errors, t, p)), method=test.type)

    def _global_test(self, type: str) -> NamedList:
        if type == "F" and math.isinf(self.df):
            warn("‘df’ is not available for ‘model’; a Chisq test is performed instead of the requested F test.")
            type = "Chisq"
        joint = JointTest.of(self.functions.replace(offset=-self.statements.rhs))
        f = float(joint.statistic())
        p = float(f_tail(f, joint.rank, self.df if type == "F" else math.inf))
        return NamedList(SSH=f * joint.rank, fstat=f, df=[joint.rank, self.df], pvalue=p, type=type)

    @public
    def confint(
        self, parm: None = None, level: float = 0.95, calpha: Procedure | float | None = None
    ) -> "SimultaneousIntervals":
        """Intervals that all hold at once.

        Args:
            parm: It is there as in R, and is not used.
            level: The confidence level.
            calpha: `univariate_calpha()` for intervals that hold one at a time, or the critical value itself.
        """
        level, is_single = check_level(level), isinstance(calpha, Procedure) and calpha.type == "univariate"
        if is_single:
            calpha = float(upper_quantile((1 - level) / self.sides, self.df))
        elif calpha is None or isinstance(calpha, Procedure):
            calpha = LargestStatistic(self.functions.root, self.df, self.sides).quantile(level)
        else:
            is_single = True
        return self.recast(
            SimultaneousIntervals, level=level, calpha=check_number(calpha, "calpha"), is_familywise=not is_single
        )


class SimultaneousTests(GeneralHypotheses):
    """The `summary` of a `glht`."""

    r_fields: ClassVar = (*GeneralHypotheses.r_fields, "test")

    table: np.ndarray
    """The estimates, errors, statistics and p-values."""
    method: str

    @property
    def test(self) -> NamedList:
        columns = zip(("coefficients", "sigma", "tstat", "pvalues"), self.table.T)
        return NamedList({name: named(values, self.statements.names) for name, values in columns}, type=self.method)

    def cells(self, digits: int | None = None) -> Cells:
        letter = "z" if math.isinf(self.df) else "t"
        tail = {"two.sided": f">|{letter}|", "less": f"<{letter}", "greater": f">{letter}"}[self.alternative]
        names = ["Estimate", "Std. Error", f"{letter} value", f"Pr({tail})"]
        return coefficient_cells(self.labels(), names, self.table, digits or fewer_digits(), eps=self._smallest_shown())

    def _smallest_shown(self) -> float:
        """R shows no p-value below the error of its integration. This is that error's usual size."""
        if self.method not in ("single-step", "free", "Westfall") or len(self.table) == 1:
            return sys.float_info.epsilon
        if len(self.table) == 2:
            return 1e-10
        return 10.0 ** np.clip(np.round(np.log10(self.table[:, 3].max() + 1e-300)), -10, -3)

    def r_text(self, digits: int | None = None) -> str:
        is_single = self.method == "univariate"
        note = "Univariate p values reported" if is_single else f"Adjusted p values reported -- {self.method} method"
        heading = self.heading("Simultaneous Tests for General Linear Hypotheses")
        return f"{heading}Linear Hypotheses:\n{self.cells(digits).text()}({note})\n\n"


class GlobalTest(GeneralHypotheses):
    """The `summary` of a `glht` with `Ftest()` or `Chisqtest()`."""

    r_fields: ClassVar = (*GeneralHypotheses.r_fields, "test")

    test: NamedList

    def r_text(self, digits: int | None = None) -> str:
        test = self.test
        row = {"Chisq": test.SSH, "DF": test.df[0], "Pr(>Chisq)": test.pvalue}
        if test.type == "F":
            row = {"F": test.fstat, "DF1": test.df[0], "DF2": test.df[1], "Pr(>F)": test.pvalue}
        return f"{super().r_text(digits)}Global Test:\n{Frame([row]).r_text(digits or fewer_digits())}"


class SimultaneousIntervals(GeneralHypotheses):
    """The `confint` of a `glht`. Its field `confint` is their matrix."""

    r_fields: ClassVar = (*GeneralHypotheses.r_fields, "confint", "calpha", "level")

    level: float
    calpha: float
    is_familywise: bool

    @property
    def table(self) -> np.ndarray:
        values, margins, direction = (
            self.functions.values,
            self.calpha * self.functions.errors,
            _DIRECTIONS[self.alternative],
        )
        lower, upper = values - (np.inf if direction < 0 else margins), values + (np.inf if direction > 0 else margins)
        return np.column_stack((values, lower, upper))

    @property
    def confint(self) -> Matrix:  # type: ignore[override]
        limits = Matrix(self.table, index=self.statements.names, columns=["Estimate", "lwr", "upr"])
        return limits.with_attributes({"conf.level": self.level, "calpha": self.calpha})

    def cells(self, digits: int | None = None) -> Cells:
        texts = np.reshape(
            format_numbers(self.table.T.ravel().tolist(), digits or fewer_digits(), nsmall=digits or fewer_digits()),
            (3, -1),
        )
        return Cells(self.labels(), ["Estimate", "lwr", "upr"], texts.tolist())

    def r_text(self, digits: int | None = None) -> str:
        quantile = round_decimals(
            -self.calpha if self.alternative == "greater" else self.calpha, digits or fewer_digits()
        )
        kind = "family-wise confidence level" if self.is_familywise else "confidence level"
        return (
            f"{self.heading('Simultaneous Confidence Intervals')}Quantile = {format_number(quantile)}\n"
            f"{format_number(100 * self.level)}% {kind}\n \n\n"
            f"Linear Hypotheses:\n{matrix_text(*self.cells(digits)[:3], right=False)}\n"
        )


@public
def glht(
    model: HasEstimates,
    linfct: FactorComparisons | MatrixLike | None = None,
    alternative: str | None = None,
    rhs: VectorLike | None = None,
    *,
    vcov: Covariance | None = None,
    df: float | None = None,
) -> GeneralHypotheses:
    """Linear hypotheses on the coefficients of any model, for `summary`, `confint` and `cld` (multcomp's `glht`).

    Args:
        model: The fit.
        linfct: Comparisons such as `mcp(group="Tukey")`, equations such as "a - b = 0", or a matrix with a column for
            each coefficient. The default is each coefficient.
        alternative: "two.sided", "less" or "greater". Equations say it themselves, by =, >= or <=.
        rhs: The value of each linear function under its hypothesis. The default is zero.
        vcov: Another covariance matrix, or a function such as `vcovHC` that makes one from the fit.
        df: The degrees of freedom. The default is t tests for `lm` and `aov`, and z tests for other models.

    >>> coef(glht(lm("mpg ~ wt + qsec", data=data("mtcars")), "wt + qsec = 0"))
    wt + qsec
    -4.118784
    """
    found = estimates_of(model, "glht")
    statements = statements_of(model, linfct)
    if np.delete(statements.weights, found.kept, axis=1).any():
        found.refuse_aliased("the hypotheses cannot use them")
    if rhs is not None:
        if (values := np.asarray(rhs, float).ravel()).size not in (1, len(statements.names)):
            raise ArgumentError(f"'rhs' must be one number, or one for each of the {len(statements.names)} hypotheses")
        statements = statements.replace(rhs=np.resize(values, len(statements.names)))
    alternative = choose(alternative or statements.alternative or "two.sided", tuple(_SIGNS), "alternative")
    if df is None:
        df = found.df if isinstance(model, LinearModel) else math.inf
    else:
        df = math.inf if df in (0, math.inf) else check_number(df, "df", above=0)
    basis = Basis(values=found.usable_values, root=supplied_root(model, vcov), df=df)
    functions = LinearFunctions(basis=basis, rows=statements.weights, offset=np.zeros(len(statements.names)))
    if not (functions.errors > 0).all():
        raise ArgumentError(
            "a hypothesis has no standard error: its row is all zeros, or the fit has no residual variance"
        )
    return GeneralHypotheses(model=model, statements=statements, functions=functions, df=df, alternative=alternative)
