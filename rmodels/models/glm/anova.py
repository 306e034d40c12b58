"""Analysis of deviance: the sequential table of one fit, and the comparison of several."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from rmodels.core.arguments import choose
from rmodels.errors import warn
from rmodels.inference.comparison import changes, differences, models_heading, tests_of_changes
from rmodels.models.glm.irls import columns_of, held
from rmodels.models.glm.summary import chosen_dispersion
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable

if TYPE_CHECKING:
    from rmodels.models.glm.fit import GeneralizedModel

_TITLE = "Analysis of Deviance Table"


def deviance_table(fits: Sequence["GeneralizedModel"], dispersion: float | None, test: str | bool | None) -> AnovaTable:
    fit = fits[0]
    largest = min(fits, key=lambda each: each.df_residual)
    if test is None and fit.family.estimates_dispersion and not fit.family.counts_dispersion:
        test = False  # R has no default for `negative_binomial`
    elif test is None or test is True:
        test = "F" if dispersion is None and fit.family.estimates_dispersion else "Chisq"
    elif test is not False:
        test = choose(test, ("Chisq", "LRT", "Rao", "F", "Cp"), "test")
    if len(fits) == 1:
        columns, rows = _sequential(fit, test == "Rao"), ["NULL", *fit.design.labels]
        heading = (
            f"{_TITLE}\n\nModel: {fit.family.family}, link: {fit.family.link}\n\n"
            f"Response: {fit.terms.plain_name(fit.terms.response)}\n\nTerms added sequentially (first to last)\n\n\n"
        )
    else:
        columns, rows, heading = _compared(fits, test == "Rao"), None, models_heading(_TITLE, fits)
    if isinstance(test, str):
        scale, is_estimated = chosen_dispersion(largest, dispersion), largest.family.estimates_dispersion
        if test == "F" and not is_estimated:
            warn(f"using F test with a '{largest.family.family}' family is inappropriate")
        df, deviances = columns["Resid. Df"], columns["Resid. Dev"]
        change = columns["Rao" if test == "Rao" else "Deviance"]
        scale_df = largest.df_residual if is_estimated else np.inf
        columns |= tests_of_changes(test, df, deviances, change, scale, scale_df, len(largest.frame))
    return AnovaTable.of(columns, rows, heading)


def _sequential(fit: "GeneralizedModel", with_scores: bool) -> dict[str, Floats]:
    whole, spans = held(fit.rows), fit.design.spans
    steps, scores = [(fit.df_null, fit.null_deviance)], [np.nan]
    if with_scores:
        estimate = fit.estimate_on(columns_of(whole, range(int(fit.design.intercept))))
    for span in spans:
        x = whole if span is spans[-1] else columns_of(whole, range(span.stop))
        if with_scores:
            scores.append(estimate.score_statistic(x))
        estimate = fit.estimate if x is whole else fit.estimate_on(x)
        steps.append((estimate.df_residual, estimate.deviance))
    df, deviances = np.array(steps, dtype=float).T
    falls = {"Df": differences(df), "Deviance": np.maximum(differences(deviances), 0.0)}
    return falls | {"Resid. Df": df, "Resid. Dev": deviances} | ({"Rao": np.array(scores)} if with_scores else {})


def _compared(fits: Sequence["GeneralizedModel"], with_scores: bool) -> dict[str, Floats]:
    df, deviances = np.array([(fit.df_residual, fit.deviance) for fit in fits], dtype=float).T
    columns = changes(("Resid. Df", "Resid. Dev", "Deviance"), df, deviances)
    if with_scores:
        columns["Rao"] = np.array([np.nan, *(_signed_score(*pair) for pair in pairwise(fits))])
    return columns


def _signed_score(first: "GeneralizedModel", second: "GeneralizedModel") -> float:
    if first.df_residual >= second.df_residual:
        return first.estimate.score_statistic(second.rows)
    return -second.estimate.score_statistic(first.rows)
