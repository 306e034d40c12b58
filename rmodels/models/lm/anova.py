"""Analysis of variance: the sequential table of one fit, and the comparison of several."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from rmodels import generics
from rmodels.core.arguments import check_number, choose
from rmodels.errors import warn
from rmodels.inference.comparison import changes, comparable, models_heading, tests_of_changes
from rmodels.models.lm.fit import LinearModel
from rmodels.printing.containers import AnovaTable
from rmodels.printing.numbers import undefined


@generics.anova.register(LinearModel)
def _anova(fit: LinearModel, *others: Any, scale: float = 0, test: str | None = "F") -> AnovaTable:
    return _compare((fit, *others), scale, test) if others else sequential_table(fit)


def sequential_table(fit: LinearModel) -> AnovaTable:
    """Each term's sum of squares after the terms before it. A wholly aliased term has no row."""
    if not fit.df_residual or fit.is_perfect(1e-10 * fit.nobs / fit.df_residual):
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    labels, assign = ["", *fit.design.labels], fit.design.assign.tolist()
    squares: dict[int, list[float]] = {}  # on lists, because numpy's overhead would outweigh so little work
    for column, effect in zip(fit.solution.kept.tolist(), fit.solution.effects.tolist()):
        if assign[column]:
            squares.setdefault(assign[column], []).append(effect * effect)
    df, sums = list(map(len, squares.values())), list(map(sum, squares.values()))
    means = list(map(operator.truediv, sums, df))
    ratios = np.divide(means, fit.dispersion)
    columns = {
        "Df": [*df, fit.df_residual],
        "Sum Sq": [*sums, fit.deviance],
        "Mean Sq": [*means, fit.dispersion],
        "F value": [*map(undefined, ratios.tolist()), np.nan],
        "Pr(>F)": [*map(undefined, special.fdtrc(df, fit.df_residual, ratios).tolist()), np.nan],
    }
    rows = [*(labels[term] for term in squares), "Residuals"]
    response = fit.terms.plain_name(fit.terms.response)
    return AnovaTable.of(columns, rows, f"Analysis of Variance Table\n\nResponse: {response}\n")


def _compare(given: Sequence[Any], scale: float, test: str | None) -> AnovaTable:
    fits = comparable(given, LinearModel)
    if len(fits) == 1:
        return sequential_table(fits[0])
    df, rss = np.array([[fit.df_residual, fit.deviance] for fit in fits], dtype=float).T
    columns = changes(("Res.Df", "RSS", "Sum of Sq"), df, rss)
    if test is not None:
        largest = fits[np.argmin(df)]
        scale = check_number(scale, "scale", 0) or largest.dispersion
        test = choose(test, ("F", "Chisq", "LRT", "Cp"), "test")
        columns |= tests_of_changes(test, df, rss, columns["Sum of Sq"], scale, largest.df_residual, len(largest.frame))
    return AnovaTable.of(columns, None, models_heading("Analysis of Variance Table", fits))
