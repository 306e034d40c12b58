"""A fit seen as a weighted regression, which is all that the measures of influence need."""

from typing import Any

from rmodels.errors import ArgumentError, FitError
from rmodels.formulas.matrix import DesignMatrix
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import Solution, solve_columns


class Regression:
    """The regression of a linear model. Other models have subclasses."""

    is_linear = True
    has_unit_dispersion = False

    def __init__(self, fit: Any) -> None:
        self.fit = fit
        self.solution: Solution = fit.solution
        self.names: list[str] = fit.design.names
        self.rows: DesignMatrix = fit.rows

    @staticmethod
    def of(fit: object, caller: str) -> "Regression":
        if isinstance(fit, HasWorkingRegression):
            return fit.working_regression()
        raise ArgumentError(
            f"no applicable method for '{caller}' applied to an object of class {type(fit).__name__}: "
            "it needs an lm of one response, or a glm"
        )

    @property
    def prior_weights(self) -> Floats | None:
        return self.fit.frame.weights

    @property
    def weights(self) -> Floats | None:
        """The weights of the least-squares problem that `solution` solves."""
        return self.prior_weights

    @property
    def dispersion(self) -> float:
        return self.fit.dispersion

    def residuals(self, kind: str) -> Floats:
        """The "deviance", "pearson" or "working" residuals, each on the scale of unit weight."""
        return self.fit.weighted_residuals

    def on_columns(self, columns: Integers) -> tuple[int, float]:
        """The rank and the deviance of the fit to only these columns of the design."""
        solution = solve_columns(self.fit.triangle, columns, self.fit.settings.get("tol", 1e-7), self.fit.nobs)
        return solution.rank, float(solution.rss)

    def refuse_exact_fit(self) -> None:
        if not self.fit.df_residual:
            raise FitError("residual df = 0, so there is no estimate of error to test against")
        if self.fit.is_perfect(1e-28):
            raise FitError("residual sum of squares is 0 (within rounding error)")


class HasWorkingRegression:
    """A model that ends in a weighted least-squares step. It gets influence measures, sandwich estimators and
    residual plots.
    """

    def working_regression(self) -> Regression:
        raise NotImplementedError


def least_squares_of(fit: object) -> Regression | None:
    """The regression of a linear model, whose tests come with sums of squares, or None for any other model."""
    regression = fit.working_regression() if isinstance(fit, HasWorkingRegression) else None
    return regression if regression is not None and regression.is_linear else None
