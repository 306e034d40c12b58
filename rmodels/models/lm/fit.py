"""`lm` and its result."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import lapack

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import records_call
from rmodels.errors import DataError, FitError
from rmodels.formulas import checks
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.matrix import build_design
from rmodels.inference.estimates import Estimates, HasEstimates
from rmodels.inference.likelihood import HasLikelihood, LogLikelihood, normal_log_likelihood
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.inference.refitting import FormulaModel
from rmodels.inference.regression import HasWorkingRegression, Regression
from rmodels.language.call import Call
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import Solution, reduce_rows, refined, row_space, solve_reduced
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector, named
from rmodels.printing.layout import coefficients_text, matrix_text
from rmodels.printing.numbers import format_numbers, undefined
from rmodels.printing.settings import fewer_digits
from rmodels.values.inputs import snapshot
from rmodels.values.kinds import Columns, Factor, text_as_number


class LeastSquaresModel(FormulaModel):
    """What `lm` gives for one response or several. Arrays have a column per response where there are several."""

    response: Floats
    triangle: Floats
    """The weighted design and response, less any offset, reduced by `reduce_rows`."""
    solution: Solution
    nobs: int

    r_fields = (
        "coefficients", "residuals", "effects", "rank", "fitted_values", "assign", "df_residual", "weights",
        "offset", "contrasts", "xlevels", "call", "terms", "model", "na_action", "x", "y", "qr",
    )  # fmt: skip

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df_residual(self) -> int:
        return self.nobs - self.rank

    @cached_property
    def fitted_array(self) -> Floats:
        values = self.rows.times(self.solution.usable_coefficients())
        if (offset := self.frame.offset) is not None:
            values.T[:] += offset
        if self.df_residual == 0:  # exactly, where arithmetic would leave noise
            weights = self.frame.weights
            used = slice(None) if weights is None else weights > 0
            values[used] = self.response[used]
        return values

    @cached_property
    def residual_array(self) -> Floats:
        return self.response - self.fitted_array

    @property
    def weighted_residuals(self) -> Floats:
        weights = self.frame.weights
        return self.residual_array if weights is None else (self.residual_array.T * np.sqrt(weights)).T

    @property
    def response_names(self) -> list[str] | None:
        response = self.frame.response
        return list(response.names) if isinstance(response, Columns) and response.names else None

    def _by_row(self, values: Floats) -> NamedVector | Matrix:
        rows = self.frame.rows
        return rows.vector(values) if values.ndim == 1 else rows.matrix(values, self.response_names)

    @property
    def residuals(self) -> NamedVector | Matrix:
        return self._by_row(self.residual_array)

    @property
    def fitted_values(self) -> NamedVector | Matrix:
        return self._by_row(self.fitted_array)

    @property
    def x(self) -> Matrix:
        return self.rows.labelled()

    @property
    def y(self) -> NamedVector | Matrix:
        return self._by_row(self.response)

    def householder(self) -> tuple[Floats, Floats, Floats]:
        """LAPACK's reflectors and scales for the weighted rows, with aliased columns last; and the weights' roots."""
        root = np.ones(len(self.frame)) if self.frame.weights is None else np.sqrt(self.frame.weights)
        x = (self.rows.dense()[:, self._pivot] * root[:, None])[root > 0]
        reflectors, scales = lapack.dgeqrf(x)[:2] if x.size else (x, np.empty(0))
        return reflectors, scales, root

    @property
    def _pivot(self) -> Integers:
        return np.append(self.solution.kept, np.setdiff1d(np.arange(len(self.design.names)), self.solution.kept))

    @property
    def qr(self) -> NamedList:
        """R's compact form, in which each reflector is stored times its scale."""
        factored, scales, root = self.householder()
        factored[:, : len(scales)] += np.tril(factored[:, : len(scales)], -1) * (scales - 1)
        matrix = self.frame.rows.take(root > 0).matrix(factored, [self.design.names[at] for at in self._pivot])
        parts = {"qr": matrix.with_attributes({"assign": self.assign}), "qraux": scales.view(Array)}
        return NamedList(parts, pivot=(self._pivot + 1).view(Array), tol=self.settings["tol"], rank=self.rank)

    @property
    def assign(self) -> Array:
        return self.design.assign.copy().view(Array)

    @property
    def weights(self) -> Array | None:
        return None if self.frame.weights is None else self.frame.weights.copy().view(Array)

    @property
    def offset(self) -> Array | None:
        return None if self.frame.offset is None else self.frame.offset.view(Array)

    def coefficient_text(self, digits: int) -> str:
        raise NotImplementedError

    def r_text(self, digits: int | None = None) -> str:
        shown = self.design.names and "Coefficients:\n" + self.coefficient_text(digits or fewer_digits())
        return f"\nCall:\n{self.call}\n\n" + (shown or "No coefficients\n") + "\n"


class LinearModel(LeastSquaresModel, HasLinearPredictor, HasLikelihood, HasWorkingRegression):
    """The result of `lm`."""

    @cached_property
    def estimates(self) -> Estimates:
        solution, df = self.solution, self.df_residual
        return Estimates(
            names=self.design.names, values=solution.coefficients, root=solution.covariance_root(),
            scale=self.dispersion, df=df, residual_df=df, joint_test="F",
        )  # fmt: skip

    def row_space(self) -> Floats:
        return row_space(self.triangle, self.solution)

    def working_regression(self) -> Regression:
        return Regression(self)

    @property
    def log_likelihood(self) -> LogLikelihood:
        value = normal_log_likelihood(self.deviance, self.nobs, self.frame.weights)
        return LogLikelihood.of(undefined(value), self.rank + 1, self.nobs)

    def is_perfect(self, tolerance: float) -> bool:
        """Whether the error variance is below `tolerance` times the mean square of the fitted values."""
        effects = self.solution.effects
        return self.dispersion < tolerance * float(effects @ effects) / self.nobs

    @property
    def coefficients(self) -> NamedVector:
        return named(self.solution.coefficients, self.design.names)

    @property
    def deviance(self) -> float:
        return float(self.solution.rss) if self.df_residual else 0.0

    @property
    def dispersion(self) -> float:
        """The estimate of the error variance."""
        return self.deviance / self.df_residual if self.df_residual else undefined(np.nan)

    @property
    def effects(self) -> NamedVector:
        """Q'y over all the rows, which only this field needs."""
        kept, offset, (reflectors, scales, root) = self.solution.kept, self.frame.offset, self.householder()
        y = ((self.response if offset is None else self.response - offset) * root)[root > 0]
        if self.rank:
            y = lapack.dormqr("L", "T", reflectors[:, : self.rank], scales[: self.rank], y[:, None], 64)[0][:, 0]
        return named(y, [self.design.names[column] for column in kept] + [""] * self.df_residual)

    def coefficient_text(self, digits: int) -> str:
        return coefficients_text(self.design.names, self.solution.coefficients, digits)


class MultipleResponseModel(LeastSquaresModel, HasEstimates):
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
        coefficients, kept, r, effects, rss = self.solution
        shared = {name: getattr(self, name) for name in ("call", "frame", "design", "fitter", "settings", "nobs")}
        return [
            LinearModel(
                **shared,
                response=self.response[:, at],
                triangle=self.triangle,
                solution=Solution(coefficients[:, at], kept, r, effects[:, at], rss[at]),
            )
            for at in range(self.response.shape[1])
        ]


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


@records_call
def lm(
    call: Call,
    /,
    formula: Any,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    method: str = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: Any = None,
    offset: Any = None,
    tol: float = 1e-7,
) -> LinearModel:
    """Fit a linear model by least squares (R's `lm`).

    `subset`, `weights` and `offset` are R text or arrays. `na_action` is "na.omit", "na.exclude" or "na.fail".
    `contrasts` maps factors to names such as "contr.sum", or to matrices. A column is aliased, and gets NA,
    if the columns before it leave less than `tol` of its length. `model`, `x`, `y` and `qr` change nothing:
    the fields `model`, `x` and `y` are always there.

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
    triangle = reduce_rows(rows, target, weights, square=False)
    if not np.isfinite(triangle).all():
        raise DataError("NA/NaN/Inf in 'x': a product of variables is too large for a double")
    solution = refined(solve_reduced(triangle, len(design.names), tol, used), rows, target, weights)
    if not singular_ok and solution.rank < len(design.names):
        aliased = [name for name, value in zip(design.names, solution.coefficients) if np.isnan(value).any()]
        raise FitError(f"singular fit encountered: the other columns determine {', '.join(aliased)}")
    return (LinearModel if response.ndim == 1 else MultipleResponseModel)(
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
