"""Analysis of variance: the sequential table of one fit, and the comparison of several."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from rmodels import generics
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.models.base import FormulaModel
from rmodels.models.linear.fit import LinearModel
from rmodels.models.linear.summary import is_perfect
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable
from rmodels.printing.numbers import undefined
from rmodels.syntax.arguments import check_number, choose


@generics.anova.register(LinearModel)
def _anova(fit: LinearModel, *others: Any, scale: float = 0, test: str | None = "F") -> AnovaTable:
    return _compare((fit, *others), scale, test) if others else sequential_table(fit)


def sequential_table(fit: LinearModel) -> AnovaTable:
    """Each term's sum of squares after the terms before it. A wholly aliased term has no row."""
    if not fit.df_residual or is_perfect(fit, 1e-10 * fit.nobs / fit.df_residual):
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


def comparable(fits: Sequence[Any], kind: type[FormulaModel]) -> list[Any]:
    """The fits that share the first one's response. They must be of one kind, and on as many rows."""
    for fit in fits:
        if not isinstance(fit, kind) and not getattr(type(fit), "compares_with_any", False):
            raise ArgumentError(f"anova() compares fits of one kind, not {kind.__name__} with {type(fit).__name__}")
    same = [fit for fit in fits if fit.terms.response == fits[0].terms.response]
    if len(same) < len(fits):
        others = ", ".join(f'"{fit.terms.response}"' for fit in fits if fit not in same)
        warn(f"models with response ‘{others}’ removed because response differs from model 1")
    sizes = [len(fit.frame) for fit in same]
    if len(set(sizes)) > 1:
        raise DataError(
            f"models were not all fitted to the same size of dataset: they have {', '.join(map(str, sizes))} "
            "rows; drop the rows with missing values first"
        )
    return same


def models_heading(title: str, fits: Sequence[FormulaModel]) -> str:
    digits = len(str(len(fits)))
    return f"{title}\n\n" + "".join(f"Model {at + 1:{digits}}: {fit.formula}\n" for at, fit in enumerate(fits))


def differences(values: Floats) -> Floats:
    """How much each value fell from the one before."""
    return np.concatenate(([np.nan], values[:-1] - values[1:]))


def comparison_tests(test: str, df: Floats, change: Floats, scale: float, scale_df: float) -> dict[str, Floats]:
    """The F or chi-squared test of each change in deviance, left blank where it has no meaning."""
    statistic = change / df / scale if test == "F" else change * np.sign(df) / scale
    statistic = np.where((df == 0) | (statistic < 0), np.nan, statistic)
    if test != "F":
        return {"Pr(>Chi)": special.chdtrc(np.abs(df), statistic)}
    if np.isinf(scale_df):
        return {"F": statistic, "Pr(>F)": special.chdtrc(np.abs(df), statistic * np.abs(df))}
    return {"F": statistic, "Pr(>F)": special.fdtrc(np.abs(df), scale_df, statistic)}


def _compare(given: Sequence[Any], scale: float, test: str | None) -> AnovaTable:
    fits = comparable(given, LinearModel)
    if len(fits) == 1:
        return sequential_table(fits[0])
    df, rss = np.array([[fit.df_residual, fit.deviance] for fit in fits], dtype=float).T
    columns = {"Res.Df": df, "RSS": rss, "Df": differences(df), "Sum of Sq": differences(rss)}
    if test is not None:
        largest = fits[np.argmin(df)]
        scale = check_number(scale, "scale", 0) or largest.dispersion
        test = choose(test, ("F", "Chisq", "LRT", "Cp"), "test")
        if test == "Cp":
            columns["Cp"] = rss + 2 * scale * (len(largest.frame) - df)
        else:
            columns |= comparison_tests(test, columns["Df"], columns["Sum of Sq"], scale, largest.df_residual)
    return AnovaTable.of(columns, None, models_heading("Analysis of Variance Table", fits))
