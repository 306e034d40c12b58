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
    gets Wang's (1985) form: the Pearson residuals of the fit without the column, under that fit's weights.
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
        yield _unexplained(others, design[:, column], reduced.working_weights), pearson


def curvature_test(model: Regression, values: Floats, is_fitted: bool = False) -> tuple[float, float]:
    """The statistic and p-value for adding the square of a predictor or, as Tukey (1949) does, of the fitted values.

    An lm gets a t statistic, and a glm the fall in deviance.
    """
    fit, squares = model.fit, np.square(values - values.mean() * model.fit.design.intercept)
    if not model.is_linear:
        larger = fit.estimate_on(DenseRows(np.column_stack((model.rows.dense(), squares)), False))
        fall = max(fit.deviance - larger.deviance, 0) if larger.rank > fit.rank else 0.0
        return fall, special.chdtrc(1, fall)
    size, df = model.rows.shape[1], fit.df_residual - 1
    triangle = reduce_rows(model.rows, np.column_stack((squares, fit.residual_array)), model.weights)
    larger = solve_reduced(triangle, size + 1)
    if np.isnan(slope := larger.coefficients.flat[-1]) or df < 1:
        return np.nan, np.nan
    statistic = slope / np.linalg.norm(larger.covariance_root()[-1]) / np.sqrt(np.sum(larger.rss) / df)
    return statistic, 2 * (special.ndtr(-abs(statistic)) if is_fitted else special.stdtr(df, -abs(statistic)))
