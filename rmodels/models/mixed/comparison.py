"""lme4's tables for `anova` and `drop1`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from rmodels.core.verbs import call_verb
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.formulas.terms import Term, update_formula
from rmodels.inference.comparison import differences
from rmodels.inference.likelihood import HasLikelihood
from rmodels.inference.refitting import FormulaModel
from rmodels.language.call import Call
from rmodels.language.deparser import deparse
from rmodels.language.formula import Formula
from rmodels.language.nodes import DOT, Chain, joined
from rmodels.printing.containers import AnovaTable
from rmodels.printing.text import tell

if TYPE_CHECKING:
    from rmodels.models.mixed.base import MixedModel


def sequential_table(fit: "MixedModel") -> AnovaTable:
    """What each term adds to those before it."""
    owners, size = fit.design.assign[fit.fixed.kept], len(fit.design.terms) + 1
    squares = np.bincount(owners, np.square(fit.factor.fixed_triangle @ fit.beta), size)[1:]
    counts = np.bincount(owners, minlength=size)[1:]
    labels, squares, counts = np.array(fit.design.labels)[counts > 0].tolist(), squares[counts > 0], counts[counts > 0]
    columns = {
        "npar": counts,
        "Sum Sq": squares,
        "Mean Sq": squares / counts,
        "F value": squares / counts / fit.sigma**2,
    }
    return AnovaTable.of(columns, labels, "Analysis of Variance Table\n")


def comparison_table(
    first: "MixedModel", others: Sequence[FormulaModel], refit: bool, model_names: Sequence[str] | None
) -> AnovaTable:
    """Likelihood ratio tests, from the smallest model to the largest."""
    fits = [first, *others]
    names = _names(fits, model_names)
    for fit in others:
        if not (isinstance(fit, FormulaModel) and isinstance(fit, HasLikelihood)):
            raise ArgumentError(f"anova() compares a mixed model with other fits, not with a {type(fit).__name__}")
        if len(fit.frame) != first.nobs:
            raise DataError(
                f"models were not all fitted to the same size of dataset: they have {first.nobs} and "
                f"{len(fit.frame)} rows; drop the rows with missing values first"
            )
    if (
        len({getattr(fit, "nAGQ", 1) > 1 for fit in fits}) > 1
        and not np.isin(first.y * first.prior_weights, (0, 1)).all()
    ):
        raise ArgumentError("log-likelihoods with nAGQ > 1 are incommensurate with the others: use one nAGQ for all")
    by_reml = [getattr(fit, "by_reml", False) for fit in fits]
    if refit and any(by_reml):
        tell("refitting model(s) with ML (instead of REML)")
        fits = [getattr(fit, "by_likelihood")() if is_reml else fit for fit, is_reml in zip(fits, by_reml)]  # noqa: B009
    elif any(by_reml) and not all(by_reml):
        warn("some models fit with REML = TRUE, some not")
    likelihoods = [call_verb("logLik", fit) for fit in fits]
    order = np.argsort([each.df for each in likelihoods], kind="stable")
    counts, deviances = np.array([(each.df, -2 * float(each)) for each in likelihoods])[order].T
    df, ratios = -differences(counts), np.maximum(differences(deviances), 0)
    columns = {
        "npar": counts,
        "AIC": deviances + 2 * counts,
        "BIC": deviances + np.log(first.nobs) * counts,
        "logLik": -deviances / 2,
        "-2*log(L)": deviances,
        "Chisq": ratios,
        "Df": df,
        "Pr(>Chisq)": np.where(df > 0, special.chdtrc(df, ratios), np.nan),
    }
    lines = [f"{x.title()}: {first.call.text_of(x)}" for x in ("data", "subset") if x in first.call.arguments]
    formulas = [deparse(getattr(fit, "shown_formula", fit.formula.node)) for fit in fits]
    lines += ["Models:", *(f"{names[at]}: {formulas[at]}" for at in order)]
    return AnovaTable.of(columns, [names[at] for at in order], "\n".join(lines) + "\n")


def _names(fits: Sequence[object], given: Sequence[str] | None) -> Sequence[str]:
    names = Call.leading("anova", {f"fit{at}": fit for at, fit in enumerate(fits)}) if given is None else given
    if len(names) != len(fits):
        raise ArgumentError("model names vector and model list have different lengths")
    if len(set(names)) < len(names):
        warn("failed to find model names, assigning generic names")
        return [f"MODEL{at + 1}" for at in range(len(fits))]
    return names


def refitted(fit: "MixedModel", formula: Formula) -> "MixedModel":
    """The fit of a smaller formula, which must keep to the same rows."""
    other = fit.refit(fit.call.updated(formula=formula.node), formula)
    if other.nobs != fit.nobs:
        raise DataError(
            f"number of rows in use has changed: remove missing values? It went from {fit.nobs} to {other.nobs}; "
            "fit the model to the complete rows"
        )
    return other


def deletion_table(fit: "MixedModel", terms: Sequence[Term], k: float, with_tests: bool) -> AnovaTable:
    fits = [fit := fit.by_likelihood()]
    for term in terms:
        change = Chain((DOT, joined(":", (fit.terms.variables[label] for label in term))), ("-",))
        fits.append(refitted(fit, update_formula(fit.written, Formula(None, change))))
    counts, deviances = np.array([(each.log_likelihood.df, each.criterion_value) for each in fits]).T
    df, ratios = np.append(np.nan, counts[0] - counts[1:]), np.append(np.nan, deviances[1:] - deviances[0])
    columns = {"npar": df, "AIC": deviances + k * counts}
    if with_tests:
        columns |= {"LRT": ratios, "Pr(Chi)": np.where(df > 0, special.chdtrc(df, np.maximum(ratios, 0)), np.nan)}
    return AnovaTable.of(
        columns,
        ["<none>", *map(":".join, terms)] if terms else None,
        f"Single term deletions\n\nModel:\n{fit.written}\n",
    )
