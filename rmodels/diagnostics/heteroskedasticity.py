"""Score tests of constant error variance: regressions of the squared residuals."""

import numpy as np
from scipy import special

from rmodels.core.boundary import public, records_call
from rmodels.core.types import Data, FormulaLike, VectorLike
from rmodels.diagnostics.fits import least_squares_fit, variables_on_rows
from rmodels.errors import ArgumentError, FitError
from rmodels.formulas.matrix import DesignMatrix, build_design
from rmodels.hypothesis.result import HypothesisTest
from rmodels.inference.regression import Regression
from rmodels.language.call import Call
from rmodels.language.formula import Formula, to_formula
from rmodels.models.lm.fit import LinearModel
from rmodels.numerics.least_squares import reduce_rows, solve_reduced
from rmodels.numerics.rows import DenseRows, Rows
from rmodels.printing.numbers import format_number, format_p_value
from rmodels.printing.result import Result
from rmodels.printing.settings import settings
from rmodels.printing.tables import Cells


def _variance_design(fit: LinearModel, formula: FormulaLike, data: Data | None) -> DesignMatrix:
    frame = variables_on_rows(fit, Formula(None, to_formula(formula).predictors), data)
    return build_design(frame).on(frame)


@records_call
def bptest(
    call: Call,
    /,
    formula: FormulaLike,
    varformula: FormulaLike | None = None,
    studentize: bool = True,
    data: Data | None = None,
    weights: VectorLike | None = None,
) -> HypothesisTest:
    """The Breusch-Pagan test of a fit, or of a formula on `data` (lmtest's `bptest`).

    Args:
        formula: An `lm` fit, or a formula.
        varformula: The terms on which the variance may depend. The default is the model's own.
        studentize: Whether to use Koenker's form, which does not assume normal errors.
        data: The table that holds the formula's variables.
        weights: The weights of the rows, if a formula is given.

    >>> bptest(lm("dist ~ speed", data=data("cars"))).statistic
         BP
    3.21488
    """
    fit = least_squares_fit(formula, data, "bptest", weights)
    rows = fit.rows if varformula is None else _variance_design(fit, varformula, data)
    if rows.shape[1] < 2:
        raise FitError("the auxiliary variance regression requires at least an intercept and a regressor")
    weights, squares = fit.frame.weights, np.square(fit.residual_array)
    variance = fit.deviance / fit.nobs
    excess = squares - variance
    solution = solve_reduced(reduce_rows(rows, excess, weights), rows.shape[1])
    spread = excess @ excess / fit.nobs if studentize else 2 * variance**2
    statistic, df = float(solution.effects @ solution.effects / spread), solution.rank - 1
    return HypothesisTest(
        method="studentized Breusch-Pagan test" if studentize else "Breusch-Pagan test",
        data_name=call.text_of("formula"),
        statistics={"BP": statistic},
        parameters={"df": df},
        p_value=float(special.chdtrc(df, statistic)),
    )


class VarianceScoreTest(Result):
    """The result of `ncvTest`."""

    formula: Formula
    ChiSquare: float
    Df: int
    p: float
    formula_name = "Variance"
    test = "Non-constant Variance Score Test"

    r_fields = ("formula", "formula_name", "ChiSquare", "Df", "p", "test")

    def cells(self, digits: int | None = None) -> Cells:
        p_value = format_p_value(self.p, max(1, (digits or settings["digits"]) - 2))
        return Cells.of_row({"Chisquare": format_number(self.ChiSquare), "Df": str(self.Df), "p": p_value})

    def r_text(self, digits: int | None = None) -> str:
        terms = str(self.formula).removeprefix("~").replace("\n    ", "")
        return f"{self.test} \n{self.formula_name} formula: ~ {terms} \n{self.cells(digits).equations()}\n"


@public
def ncvTest(model: LinearModel, var_formula: FormulaLike | None = None, data: Data | None = None) -> VarianceScoreTest:
    """Test whether an lm's error variance follows its fitted values, or the terms of `var_formula` (car's `ncvTest`).

    Args:
        model: An `lm` fit.
        var_formula: A one-sided formula of the terms on which the variance may depend.
        data: The table that holds them, if it is not the fit's own.

    >>> ncvTest(lm("dist ~ speed", data=data("cars")))
    Non-constant Variance Score Test
    Variance formula: ~ fitted.values
    Chisquare = 4.650233, Df = 1, p = 0.031049
    """
    if not Regression.of(model, "ncvTest").is_linear:
        raise ArgumentError("ncvTest() requires lm object, not a glm")
    rows: Rows = (
        DenseRows(np.array([np.ones(len(model.frame)), model.fitted_array]).T, has_intercept=True)
        if var_formula is None
        else _variance_design(model, var_formula, data)
    )
    weights = model.frame.weights
    scaled = np.square(model.weighted_residuals) * np.divide(model.nobs, model.deviance)
    counted = None if weights is None else (weights > 0).astype(float)
    solution = solve_reduced(reduce_rows(rows, scaled, counted), rows.shape[1])
    explained = solution.effects[int(rows.has_intercept) :]
    statistic, df = float(explained @ explained / 2), 1 if var_formula is None else len(explained)
    formula = to_formula(var_formula or "~ fitted.values")
    return VarianceScoreTest(formula=formula, ChiSquare=statistic, Df=df, p=float(special.chdtrc(df, statistic)))
