"""Analysis of variance for a matrix response.

Each test is a function of the eigenvalues of E⁻¹H, where H and E are the sums of squares and products of the
hypothesis and the residuals. The F approximations are Pillai's, Rao's for Wilks, and the upper bound for Roy.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy import linalg, special

from rmodels.core.arguments import choose
from rmodels.errors import FitError
from rmodels.inference.comparison import differences, models_heading
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable

if TYPE_CHECKING:
    from rmodels.models.lm.fit import MultipleResponseModel

_BLANK = (np.nan,) * 5


def _test(name: str, hypothesis: Floats, q: int, error: Floats, df: int) -> tuple[float, ...]:
    """The statistic, its approximate F, that F's degrees of freedom, and the p-value."""
    p, spread = len(error), np.sqrt(error.diagonal())
    if not spread.all() or np.linalg.matrix_rank(error / np.outer(spread, spread), tol=1e-7) < p:
        raise FitError(f"residuals have rank below {p}: one response is determined by the others")
    roots = linalg.eigvalsh(hypothesis, error)
    s, larger, n = min(p, q), max(p, q), (df - p - 1) / 2
    if name == "Pillai":
        statistic = np.sum(roots / (1 + roots))
        ratio, numerator, denominator = statistic / (s - statistic), p * q, s * (2 * n + s + 1)
    elif name == "Wilks":
        statistic = np.prod(1 / (1 + roots))
        power = np.sqrt((p * p * q * q - 4) / (p * p + q * q - 5)) if p * p + q * q > 5 else 1
        ratio, numerator = statistic ** (-1 / power) - 1, p * q
        denominator = (df - (p - q + 1) / 2) * power - (p * q - 2) / 2
    elif name == "Hotelling-Lawley":
        statistic = roots.sum()
        ratio, numerator, denominator = statistic / s, p * q, 2 * (s * n + 1)
    else:
        statistic = ratio = roots.max()
        numerator, denominator = larger, df - larger + q
    f = ratio * denominator / numerator
    return statistic, f, numerator, denominator, special.fdtrc(numerator, denominator, f)


def multivariate_table(fits: Sequence["MultipleResponseModel"], test: str) -> AnovaTable:
    test = choose(test, ("Pillai", "Wilks", "Hotelling-Lawley", "Roy"), "test")
    names = (test, "approx F", "num Df", "den Df", "Pr(>F)")
    errors = [each.weighted_residuals.T @ each.weighted_residuals for each in fits]
    fit, df = fits[0], np.array([each.df_residual for each in fits])
    if len(fits) == 1:
        owners, labels = fit.design.assign[fit.solution.kept], ["(Intercept)", *fit.design.labels]
        effects = {labels[term]: fit.solution.effects[owners == term] for term in np.unique(owners)}
        rows = [_test(test, each.T @ each, len(each), errors[0], df[0]) for each in effects.values()]
        columns = {"Df": [*map(len, effects.values()), df[0]], **dict(zip(names, zip(*rows, _BLANK)))}
        return AnovaTable.of(columns, [*effects, "Residuals"], "Analysis of Variance Table\n\n")
    change, best = -differences(df), np.argmin(df)
    rows = [
        _test(test, (errors[at] - errors[at - 1]) * np.sign(step), int(abs(step)), errors[best], df[best])
        if at and step
        else _BLANK
        for at, step in enumerate(change)
    ]
    variance = [np.linalg.det(error / each) ** (1 / len(error)) for error, each in zip(errors, df)]
    table = {"Res.Df": df, "Df": change, "Gen.var.": variance, **dict(zip(names, zip(*rows)))}
    return AnovaTable.of(table, None, models_heading("Analysis of Variance Table", fits))
