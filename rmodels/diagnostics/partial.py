"""What one predictor adds to a fit: the points of added-variable plots, and tests of curvature."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import special

from rmodels.inference.regression import Regression
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import reduce_rows, solve_reduced
from rmodels.numerics.rows import DenseRows


def _unexplained(x: Floats, y: Floats, weights: Floats | None) -> Floats:
    if not x.shape[1]:
        return y
    return y - x @ solve_reduced(reduce_rows(DenseRows(x, False), y, weights), x.shape[1]).usable_coefficients()


def added_variables(model: Regression, columns: Sequence[int]) -> Iterator[tuple[Floats, Floats]]:
    """For each column, what the other columns leave of it and of the response.

    An lm needs no refit, since a column of the inverse cross-products regresses that column on the others. A glm
    gets Wang's (1985) form: the Pearson residuals of the fit without the column. As in R, its prior weights count
    twice in the other regression.
    """
    fit, kept = model.fit, model.solution.kept
    if model.is_linear:
        root = model.solution.covariance_root()
        inverse = root @ root[columns].T
        for column, x in zip(columns, model.rows.times(inverse / inverse[columns].diagonal()).T):
            yield x, fit.residual_array + model.solution.coefficients[column] * x
        return
    design = model.rows.dense()
    for column in columns:
        others = design[:, kept[kept != column]]
        reduced = fit.estimate_on(DenseRows(others, False))
        pearson = (fit.response.y - reduced.mu) * np.sqrt(fit.response.weights / fit.family.variance(reduced.mu))
        yield _unexplained(others, design[:, column], fit.response.weights * model.weights), pearson


def curvature_test(model: Regression, values: Floats, is_fitted: bool = False) -> tuple[float, float]:
    """The statistic and p-value for adding the square of a predictor or, as Tukey (1949) does, of the fitted values.

    An lm gets a t statistic, and a glm the fall in deviance.
    """
    fit = model.fit
    may_centre = fit.design.intercept and (model.weights is None or not model.is_linear)  # which keeps the digits
    squares = np.square(values - values.mean() * may_centre)
    if not model.is_linear:
        larger = fit.estimate_on(DenseRows(np.column_stack((model.rows.dense(), squares)), False))
        fall = max(fit.deviance - larger.deviance, 0) if larger.rank > fit.rank else 0.0
        return fall, 1 - (1 - special.chdtrc(1, fall))  # with the rounding of R
    # What the design leaves of the squares explains the residuals. R weights this step again, and so do we.
    weights = np.ones(len(values)) if model.weights is None else model.weights
    basis = model.rows.times(model.solution.covariance_root()) * np.sqrt(weights)[:, None]
    left, residuals, df = squares - basis @ (squares @ basis), model.residuals("pearson"), fit.df_residual - 1
    if left @ left <= 1e-14 * (squares @ squares) or df < 1:
        return np.nan, np.nan
    moments = np.cov(left, residuals, aweights=weights)
    statistic = moments[0, 1] * np.sqrt(df / np.linalg.det(moments))
    return statistic, 2 * (special.ndtr(-abs(statistic)) if is_fitted else special.stdtr(df, -abs(statistic)))
