"""An lm or a glm seen as one thing, a weighted regression, which is all that the diagnostics need."""

import sys
from typing import Any

import numpy as np

from rmodels.design.frame import ModelFrame, build_frame
from rmodels.design.inputs import as_table
from rmodels.design.matrix import DesignMatrix
from rmodels.design.values import Factor, take
from rmodels.errors import ArgumentError, DataError, FitError, some_of
from rmodels.models.generalized.fit import GeneralizedModel
from rmodels.models.generalized.irls import columns_of
from rmodels.models.linear.fit import LinearModel, lm
from rmodels.models.linear.summary import is_perfect
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import Solution, solve_columns
from rmodels.syntax.formula import Formula, to_formula


def tell(message: str) -> None:
    """R's `message`: a remark that is no part of the result."""
    print(message, file=sys.stderr)


class Regression:
    """A linear model. `Regression.of` gives the subclass for a glm."""

    is_linear = True
    has_unit_dispersion = False

    def __init__(self, fit: Any) -> None:
        self.fit = fit
        self.solution: Solution = fit.solution
        self.names: list[str] = fit.design.names
        self.rows: DesignMatrix = fit.rows

    @staticmethod
    def of(fit: Any, caller: str) -> "Regression":
        if isinstance(fit, LinearModel):
            return Regression(fit)
        if isinstance(fit, GeneralizedModel):
            return WorkingRegression(fit)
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

    @property
    def estimates(self) -> Floats:
        """The coefficients that are not aliased."""
        return self.solution.coefficients[self.solution.kept]

    def covariance(self) -> Floats:
        return self.solution.unscaled_covariance() * self.dispersion

    @property
    def is_aliased(self) -> bool:
        return self.solution.rank < len(self.names)

    def refuse_aliased(self, cure: str) -> None:
        if self.is_aliased:
            aliased = some_of(np.delete(self.names, self.solution.kept).tolist())
            raise FitError(f"there are aliased coefficients in the model. They are {aliased}: {cure}")

    def refuse_exact_fit(self) -> None:
        if not self.fit.df_residual:
            raise FitError("residual df = 0, so there is no estimate of error to test against")
        if is_perfect(self.fit, 1e-28):
            raise FitError("residual sum of squares is 0 (within rounding error)")


class WorkingRegression(Regression):
    """The last least-squares step of a glm."""

    is_linear = False

    def __init__(self, fit: GeneralizedModel) -> None:
        super().__init__(fit)
        self.has_unit_dispersion = not fit.family.estimates_dispersion

    @property
    def prior_weights(self) -> Floats:
        return self.fit.response.weights

    @property
    def weights(self) -> Floats:
        return self.fit.estimate.working_weights

    def residuals(self, kind: str) -> Floats:
        residuals = self.fit.residuals_of(kind)
        return residuals * np.sqrt(self.weights) if kind == "working" else residuals

    def on_columns(self, columns: Integers) -> tuple[int, float]:
        estimate = self.fit.estimate_on(columns_of(self.rows, columns))
        return estimate.rank, estimate.deviance


def least_squares_fit(source: Any, data: Any, caller: str, weights: Any = None) -> LinearModel:
    """An lm as it is, the lm of a formula on `data` or, as in R, the lm of a glm's variables."""
    if isinstance(source, str | Formula):
        source = lm(source, data, weights=weights)
    elif weights is not None:
        raise ArgumentError(f"{caller}() takes 'weights' only with a formula: a fit has its own")
    if not Regression.of(source, caller).is_linear:
        return lm(source.formula, source.frame.environment, **source.frame.arguments)
    return source


def variables_on_rows(fit: Any, formula: Any, data: Any) -> ModelFrame:
    """Another formula's variables, from `data` or else from the fit's own data, on the rows that the fit used."""
    own: ModelFrame = fit.frame
    environment = own.environment if data is None else own.environment.with_table(as_table(data))
    environment = environment.for_new_call([to_formula(formula).node])
    frame = build_frame(formula, environment, na_action="na.omit")
    if len(frame.offered) != len(own) and own.arguments["subset"] is not None:
        frame = build_frame(formula, environment, own.arguments["subset"], na_action="na.omit")
    if len(frame.offered) not in (len(own), len(own.offered)):
        raise DataError(f"variable lengths differ: {formula} has {len(frame.offered)} rows, and the fit {len(own)}")
    wanted = np.arange(len(own)) if len(frame.offered) == len(own) else own.complete
    present = np.full(len(frame.offered), -1)
    present[slice(None) if frame.complete is None else frame.complete] = np.arange(len(frame))
    chosen = present[wanted]
    if len(missing := np.flatnonzero(chosen < 0)):
        raise DataError(f"{formula} has missing values in rows that the fit used: {some_of(own.rows.names(missing))}")
    taken = {label: take(value, chosen) for label, value in frame.values.items()}
    values = {label: x.without_unused_levels() if isinstance(x, Factor) else x for label, x in taken.items()}
    return frame.replace(values=values, rows=own.rows, offered=own.rows, complete=None)
