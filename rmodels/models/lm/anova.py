"""Analysis of variance: the sequential table of one fit, and the comparison of several."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rmodels.core.arguments import check_number, choose
from rmodels.errors import warn
from rmodels.inference.comparison import changes, models_heading, tests_of_changes
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import AnovaTable
from rmodels.printing.numbers import undefined

if TYPE_CHECKING:
    from rmodels.models.lm.fit import LinearModel


def variance_columns(df: Integers, squares: Floats, residual_df: int, rss: float) -> dict[str, list[float]]:
    """The columns of a table with a row for each of these sums of squares, and a last one for the residuals."""
    variance = rss / residual_df if residual_df else undefined(np.nan)
    ratios = undefined(squares / df / variance)
    return {
        "Df": [*df.tolist(), residual_df],
        "Sum Sq": [*squares.tolist(), rss],
        "Mean Sq": [*(squares / df).tolist(), variance],
        "F value": [*ratios.tolist(), np.nan],
        "Pr(>F)": [*undefined(special.fdtrc(df, residual_df, ratios)).tolist(), np.nan],
    }


def sequential_table(fit: "LinearModel") -> AnovaTable:
    """The table that takes each term after those before it."""
    if not fit.df_residual or fit.is_perfect(1e-10 * fit.nobs / fit.df_residual):
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    owners = fit.design.assign[fit.solution.kept]
    df, squares = np.bincount(owners), np.bincount(owners, np.square(fit.solution.effects))
    shown = [term for term in df.nonzero()[0].tolist() if term]  # a wholly aliased term has no row
    rows = [*(fit.design.labels[term - 1] for term in shown), "Residuals"]
    columns = variance_columns(df[shown], squares[shown].astype(float), fit.df_residual, fit.deviance)
    response = fit.terms.plain_name(fit.terms.response)
    return AnovaTable.of(columns, rows, f"Analysis of Variance Table\n\nResponse: {response}\n")


def comparison_table(fits: Sequence["LinearModel"], scale: float, test: str | None) -> AnovaTable:
    df, rss = np.array([[fit.df_residual, fit.deviance] for fit in fits], dtype=float).T
    columns = changes(("Res.Df", "RSS", "Sum of Sq"), df, rss)
    if test is not None:
        largest = fits[int(np.argmin(df))]
        scale = check_number(scale, "scale", 0) or largest.dispersion
        test = choose(test, ("F", "Chisq", "LRT", "Cp"), "test")
        columns |= tests_of_changes(test, df, rss, columns["Sum of Sq"], scale, largest.df_residual, len(largest.frame))
    return AnovaTable.of(columns, None, models_heading("Analysis of Variance Table", fits))


def selection_criterion(rss: Floats | float, rank: ArrayLike, rows: int, scale: float, k: float) -> Floats:
    """The AIC that `step` uses for linear models, or Mallows' Cp when `scale` is the error variance."""
    misfit = rss / scale - rows if scale > 0 else rows * np.log(rss / rows)
    return misfit + np.multiply(k, rank)
