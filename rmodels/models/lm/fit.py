"""`lm` and its result."""

import math
from functools import cached_property
from typing import cast

import numpy as np
from scipy.linalg import lapack

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import public, reads_columns, records_call
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, Selection, VectorLike
from rmodels.errors import ArgumentError, DataError, FitError
from rmodels.formulas import checks
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.matrix import build_design
from rmodels.inference.comparison import comparable
from rmodels.inference.estimates import Estimates
from rmodels.inference.likelihood import LogLikelihood, normal_log_likelihood
from rmodels.inference.prediction import HasLinearPredictor, linear_prediction, term_prediction
from rmodels.inference.regression import HasWorkingRegression, Regression
from rmodels.inference.simulation import HasSimulation, normal_draws, repeated
from rmodels.language.call import Call
from rmodels.models.lm.anova import comparison_table, selection_criterion, sequential_table
from rmodels.models.lm.base import LeastSquaresModel, NormalModel
from rmodels.models.lm.multivariate import multivariate_table
from rmodels.models.lm.prediction import labelled_prediction, prediction_noise
from rmodels.models.lm.summary import LinearSummary, SummaryList, summarize, summarize_each
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import Solution, reduce_rows, refined, solve_reduced
from rmodels.numerics.rows import Rows
from rmodels.printing.containers import AnovaTable, Array, Frame, Matrix, NamedList, NamedVector, named
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers, undefined
from rmodels.printing.result import prints_if_unused
from rmodels.values.inputs import snapshot
from rmodels.values.kinds import Factor, text_as_number


class LinearModel(LeastSquaresModel[NamedVector], NormalModel, HasLinearPredictor, HasWorkingRegression, HasSimulation):
    """The result of `lm`."""

    @cached_property
    def estimates(self) -> Estimates:
        solution, df = self.solution, self.df_residual
        return Estimates(
            names=self.design.names, values=solution.coefficients, root=solution.covariance_root(),
            scale=self.dispersion, df=df, residual_df=df, joint_test="F",
        )  # fmt: skip

    def working_regression(self) -> Regression:
        return Regression(self)

    def simulated(self, count: int) -> Frame:
        return normal_draws(self.frame, repeated(self.fitted_array, count), self.dispersion)

    def is_perfect(self, tolerance: float) -> bool:
        """Whether the error variance is below `tolerance` times the mean square of the fitted values."""
        effects = self.solution.effects
        return self.dispersion < tolerance * float(effects @ effects) / self.nobs

    @property
    def deviance(self) -> float:
        return float(self.solution.rss) if self.df_residual else 0.0

    @property
    def effects(self) -> NamedVector:
        """Q'y over all the rows, which only this field needs."""
        reflectors, scales, root = self.householder()
        offset = self.frame.offset
        y = ((self.response if offset is None else self.response - offset) * root)[root > 0]
        if self.rank:
            y = lapack.dormqr("L", "T", reflectors[:, : self.rank], scales[: self.rank], y[:, None], 64)[0][:, 0]
        return named(y, self.estimates.kept_names + [""] * self.df_residual)

    @prints_if_unused
    @public
    def summary(self, correlation: bool = False) -> LinearSummary:
        """The coefficients' tests, R-squared and the overall F test.

        Args:
            correlation: Whether to print the correlations of the coefficients too.
        """
        return summarize(self, correlation)

    @public
    @reads_columns
    def predict(  # type: ignore[override]
        self,
        newdata: Data | None = None,
        se_fit: bool = False,
        scale: float | None = None,
        df: float = math.inf,
        interval: str = "none",
        level: float = 0.95,
        type: str = "response",
        terms: Selection | None = None,
        na_action: NaAction = "na.pass",
        pred_var: VectorLike | None = None,
        weights: VectorLike | None = None,
    ) -> NamedVector | Matrix | NamedList:
        """Predict for new rows, or for the fitted ones.

        Args:
            newdata: A table with the predictors.
            se_fit: Whether to give a list with the standard errors too.
            scale: A standard deviation of the errors, to use in place of the fit's own.
            df: The degrees of freedom of `scale`.
            interval: "confidence" adds limits for the mean, and "prediction" adds limits for a new response.
            level: The confidence level of the limits.
            type: "response" gives the predictions, and "terms" gives each term's share of them.
            terms: The terms to give, by name or by number from 1. The default is all.
            na_action: "na.pass" predicts NA for a row with missing values, and "na.omit" drops it.
            pred_var: The variance of each new response, as numbers or R text.
            weights: The weight of each new response, which divides its variance.
        """
        interval = choose(interval, ("none", "confidence", "prediction"), "interval")
        by_term = choose(type, ("response", "terms"), "type") == "terms"
        frame = self.frame if newdata is None else self.frame.for_new_data(newdata).complete_rows(na_action)
        estimates = self.estimates
        if scale is not None:
            estimates = estimates.replace(scale=check_number(scale, "scale") ** 2, df=df)
        if by_term:
            found = term_prediction(self, frame, terms, estimates)
        else:
            found = linear_prediction(self, frame, se_fit or interval != "none", estimates)
            found = found.replace(values=self.fitted_array) if newdata is None else found
        noise: Floats | float = 0.0
        if interval == "prediction":
            noise = prediction_noise(self.frame, frame, estimates.scale, pred_var, weights)
        limits = None if interval == "none" else found.limits(estimates.df, level, noise)
        # R loses the names of the standard errors where it reuses the fit's own rows, or has one row or column.
        loses_names = 1 in (len(frame), self.rank) or (newdata is None and self.frame.weights is None)
        return labelled_prediction(found, limits, estimates, se_fit, by_term or not loses_names)

    @public
    def get_anova(self, *others: "LinearModel", scale: float = 0, test: str | None = "F") -> AnovaTable:
        """The sequential analysis of variance, or a comparison with other fits.

        Args:
            *others: Fits to the same rows. Each is tested against the one before.
            scale: A known error variance for a comparison. The default is the largest model's estimate.
            test: The test of a comparison is "F", "Chisq", "LRT", "Cp" or None.
        """
        fits = comparable((self, *others), LinearModel)
        return sequential_table(self) if len(fits) == 1 else comparison_table(fits, scale, test)

    @public
    def logLik(self, REML: bool = False) -> LogLikelihood:
        """The log-likelihood: a float with the attributes `df` and `nobs`.

        Args:
            REML: Whether to give the restricted likelihood, which is that of the residuals alone.
        """
        if not REML:
            return self.log_likelihood
        value = normal_log_likelihood(self.deviance, self.df_residual, self.frame.weights)
        value -= np.log(np.abs(self.solution.r.diagonal())).sum()
        return LogLikelihood.of(undefined(value), self.rank + 1, self.df_residual)

    @public
    def extractAIC(self, scale: float = 0, k: float = 2) -> Array:
        """The degrees of freedom and the AIC that `step` uses.

        Args:
            scale: A known error variance, which makes the criterion Mallows' Cp.
            k: The penalty for each degree of freedom.
        """
        scale, k = check_number(scale, "scale"), check_number(k, "k")
        rows = len(self.frame)  # R counts rows of zero weight here
        used = rows - self.df_residual
        return np.array([used, selection_criterion(self.deviance, used, rows, scale, k)]).view(Array)


class MultipleResponseModel(LeastSquaresModel[Matrix]):
    """The result of `lm` with a matrix response."""

    @cached_property
    def estimates(self) -> Estimates:
        residuals, df = self.weighted_residuals, self.df_residual
        responses = self.response_names or [""] * residuals.shape[1]
        return Estimates(
            names=[f"{response}:{name}" for response in responses for name in self.design.names],
            values=self.solution.coefficients.ravel("F"),
            root=np.kron(np.asarray(np.linalg.qr(residuals, mode="r")).T, self.solution.covariance_root()),
            scale=undefined(np.divide(1, df)), df=df, residual_df=df, joint_test="F",
        )  # fmt: skip

    @property
    def coefficients(self) -> Matrix:
        return Matrix(self.solution.coefficients, index=self.design.names, columns=self.response_names, copy=True)

    def coefficient_text(self, digits: int) -> str:
        values = self.solution.coefficients
        cells, count = format_numbers(values.ravel("F"), digits), len(values)
        names = self.response_names or [f"[,{number + 1}]" for number in range(values.shape[1])]
        columns = [cells[start : start + count] for start in range(0, len(cells), count)]
        return matrix_text(self.design.names, names, columns, right=False, gap=2)

    def each_response(self) -> list[LinearModel]:
        values, kept, r, effects, rss = self.solution
        return [
            self.recast(LinearModel, response=y, solution=Solution(values[:, at], kept, r, effects[:, at], rss[at]))
            for at, y in enumerate(self.response.T)
        ]

    def _by_response(self, values: Floats) -> NamedVector | Array:
        return named(values, self.response_names) if self.response_names else values.copy().view(Array)

    @prints_if_unused
    @public
    def summary(self, correlation: bool = False) -> SummaryList:
        """A summary for each response.

        Args:
            correlation: Whether to print the correlations of the coefficients too.
        """
        return summarize_each(self, correlation)

    @public
    def get_coef(self, complete: bool = True) -> Matrix:
        """The coefficients, with a column for each response.

        Args:
            complete: Whether to keep the aliased ones, as NA.
        """
        return self.coefficients if complete else self.coefficients.iloc[self.solution.kept]

    @public
    def predict(self, newdata: Data | None = None, se_fit: bool = False) -> Matrix:
        """Predict each response for new rows, or for the fitted ones.

        Args:
            newdata: A table with the predictors.
            se_fit: As in R, it must be False.
        """
        if se_fit:
            raise ArgumentError("the 'se.fit' argument is not yet implemented for \"mlm\" objects")
        frame = self.frame if newdata is None else self.frame.for_new_data(newdata)
        values = [linear_prediction(each, frame, with_errors=False).values for each in self.each_response()]
        return frame.padded(np.array(values).T, self.response_names)

    @public
    def get_anova(self, *others: "MultipleResponseModel", test: str = "Pillai") -> AnovaTable:
        """The multivariate analysis of variance, or a comparison with other fits.

        Args:
            *others: Fits to the same rows. Each is tested against the one before.
            test: The statistic is "Pillai", "Wilks", "Hotelling-Lawley" or "Roy".
        """
        return multivariate_table(comparable((self, *others), MultipleResponseModel), test)

    @public
    def get_deviance(self) -> NamedVector | Array:
        """The residual sum of squares of each response."""
        return self._by_response(self.solution.rss)

    @public
    def get_sigma(self) -> NamedVector | Array:
        """The residual standard error of each response."""
        return self._by_response(np.sqrt(self.solution.rss / self.df_residual))


def numeric_response(frame: ModelFrame) -> Floats:
    """The response as finite numbers: a vector, or a matrix of several columns."""
    response, label = frame.response, frame.terms.response or ""
    if isinstance(response, Factor):
        if response.is_text and not np.isnan([text_as_number(level) for level in response.levels]).all():
            cells = checks.stray_cells(response, frame.rows)
            cause = f"it has {cells}. Mend those cells" if cells else f"write as.numeric({label})"
            raise DataError(f"NA/NaN/Inf in 'y': the response '{label}' is text, though it holds numbers: {cause}")
        raise DataError(
            f"NA/NaN/Inf in 'y': the response {label} is {'text' if response.is_text else 'a factor'}, and must "
            "be numeric; for two classes use glm(family=binomial)"
        )
    values = response if isinstance(response, np.ndarray) else response.values
    if label in frame.infinite:
        checks.check_finite("y", label, values, frame.rows)
    return values.ravel() if values.size == len(values) else values


def finite_triangle(rows: Rows, target: Floats, weights: Floats | None = None) -> Floats:
    triangle = reduce_rows(rows, target, weights, square=False)
    if np.count_nonzero(np.isfinite(triangle)) < triangle.size:
        raise DataError("NA/NaN/Inf in 'x': a product of variables is too large for a double")
    return triangle


@records_call
@reads_columns
def lm(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    subset: VectorLike | None = None,
    weights: VectorLike | None = None,
    na_action: NaAction | None = None,
    method: str = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: Contrasts | None = None,
    offset: VectorLike | None = None,
    tol: float = 1e-7,
) -> LinearModel:
    """Fit a linear model by least squares (R's `lm`).

    A matrix response, such as `cbind(y1, y2)`, gives a `MultipleResponseModel` instead. An editor cannot read that
    from the formula, so tell it with `typing.cast`.

    Args:
        formula: The model, such as "y ~ x + group".
        data: The table that holds the variables.
        subset: The rows to use, as R text such as "x > 0" or as an array.
        weights: Each row's weight, as R text or an array.
        na_action: Rows with missing values meet "na.omit" (the default), "na.exclude" or "na.fail".
        method: As in R, it must be "qr".
        model: It changes nothing, since the field `model` is always there.
        x: It changes nothing, since the field `x` is always there.
        y: It changes nothing, since the field `y` is always there.
        qr: It changes nothing, since the field `qr` is always there.
        singular_ok: Whether to allow aliased columns, whose coefficients are NA.
        contrasts: It maps factors to names such as "contr.sum", or to matrices.
        offset: A known part of the linear predictor, as R text or an array.
        tol: A column is aliased if the columns before it leave less than this share of its length.

    >>> coef(lm("dist ~ speed", data=data("cars")))
    (Intercept)       speed
     -17.579095    3.932409
    """
    tol = check_number(tol, "tol", 0, 1)
    choose(method, ("qr",), "method")
    frame = build_frame(formula, data, subset, weights, offset, na_action)
    response = numeric_response(frame)
    design = build_design(frame, contrasts)
    weights, offset = frame.weights, frame.offset
    used = len(frame) if weights is None else int(np.count_nonzero(weights))
    rows, target = design.on(frame), response if offset is None else (response.T - offset).T
    triangle = finite_triangle(rows, target, weights)
    solution = refined(solve_reduced(triangle, len(design.names), tol, used), rows, target, weights)
    if not singular_ok and solution.rank < len(design.names):
        aliased = [name for name, value in zip(design.names, solution.coefficients) if np.isnan(value).any()]
        raise FitError(f"singular fit encountered: the other columns determine {', '.join(aliased)}")
    # Declared as a union, the result would make every use of an ordinary fit check its class first.
    kind = cast(type[LinearModel], LinearModel if response.ndim == 1 else MultipleResponseModel)
    return kind(
        call=call,
        frame=frame,
        design=design,
        fitter=lm,
        settings={"singular_ok": singular_ok, "contrasts": snapshot(contrasts), "tol": tol},
        response=response,
        triangle=triangle,
        solution=solution,
        nobs=used,
    )
