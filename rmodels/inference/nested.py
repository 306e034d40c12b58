"""Likelihood ratio and Wald tests along a sequence of nested models (Zeileis and Hothorn 2002)."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import special

from rmodels.core.arguments import choose, chosen_positions
from rmodels.core.boundary import public
from rmodels.core.types import Selection
from rmodels.core.verbs import call_verb
from rmodels.errors import ArgumentError, DataError, FitError
from rmodels.formulas.terms import update_formula
from rmodels.inference.coefficient_tests import Covariance, supplied_covariance
from rmodels.inference.comparison import differences, models_heading
from rmodels.inference.estimates import HasEstimates, estimates_of
from rmodels.inference.hypotheses import whitened
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.inference.refitting import FormulaModel, FrameModel
from rmodels.language.formula import Formula, to_formula
from rmodels.printing.containers import AnovaTable
from rmodels.printing.result import Result

Other: TypeAlias = Result | Formula | Selection


class _Member(NamedTuple):
    fit: Result
    formula: Formula


def _changed(before: _Member, change: Formula | Selection) -> _Member:
    """The model after a change of formula, or without some terms, on the rows of the model before."""
    if not isinstance(fit := before.fit, FormulaModel):
        raise ArgumentError(f"a {type(fit).__name__} has no terms to drop: give the other fit itself")
    if not (isinstance(change, Formula) or (isinstance(change, str) and "~" in change)):
        labels = fit.terms.labels
        change = ". ~ ." + "".join(f" - {labels[at]}" for at in chosen_positions(labels, change, "terms"))
    formula = update_formula(before.formula, to_formula(change))
    refitted = fit.update(formula)
    if len(refitted.frame) > len(fit.frame):  # a variable that is taken away still decides which rows are complete
        gone = [label for label in fit.terms.variables if label not in refitted.terms.variables]
        refitted = fit.refit(refitted.call, to_formula(" - ".join([" ".join(str(formula).split()), *gone])))
    return _Member(refitted, formula)


def _sequence(first: Result, others: Sequence[Other], null: str) -> list[_Member]:
    if not isinstance(first, Result):
        raise ArgumentError(f"the first model must be a fit, not a {type(first).__name__}")
    members = [_Member(first, to_formula(first))]
    for other in others or [null]:
        members.append(_Member(other, to_formula(other)) if isinstance(other, Result) else _changed(members[-1], other))
    sizes = [len(fit.frame) if isinstance(fit, FrameModel) else call_verb("get_nobs", fit) for fit, _ in members]
    if len(set(sizes)) > 1:
        raise DataError(
            f"models were not all fitted to the same size of dataset: they have {', '.join(map(str, sizes))} rows"
        )
    return members


@public
def lrtest(object: Result, *others: Other) -> AnovaTable:
    """Likelihood ratio tests of each model against the one before (lmtest's `lrtest`).

    Args:
        object: The first fit. Alone, it is compared with the model of only an intercept.
        *others: More fits or, in place of one, a formula as for `update`, or the names or numbers of terms to drop.

    >>> lrtest(lm("dist ~ speed", data=data("cars")))["Chisq"]
    [1]       NA 52.64554
    """
    members = _sequence(object, others, ". ~ 1")
    likelihoods = [call_verb("logLik", fit) for fit, _ in members]
    df, values = np.array([(each.df, float(each)) for each in likelihoods]).T
    added, statistic = 0 - differences(df), 2 * np.abs(differences(values))
    tested = np.round(np.abs(added))
    p_values = np.where(tested == 0, statistic == 0, special.chdtrc(tested, statistic))
    columns = {"#Df": df, "LogLik": values, "Df": added, "Chisq": statistic, "Pr(>Chisq)": p_values}
    return AnovaTable.of(columns, None, models_heading("Likelihood ratio test", members))


def _wald(first: HasEstimates, second: HasEstimates, vcov: Covariance | None) -> tuple[int, float]:
    """How many coefficients the second fit adds, and the statistic for those that only the larger fit has."""
    small, large = sorted((first, second), key=lambda fit: len(fit.estimates.names))
    found, shared = large.estimates, set(small.estimates.names)
    extra = [at for at, name in enumerate(found.names) if name not in shared]
    if not extra or not shared <= set(found.names):
        raise FitError("nesting of models cannot be determined: one must have all the other's coefficients, and more")
    supplied = supplied_covariance(large, vcov)
    covariance = (found.covariance() if supplied is None else supplied)[np.ix_(extra, extra)]
    return len(extra) * (1 if large is second else -1), np.square(whitened(found.values[extra], covariance)).sum()


@public
def waldtest(object: Result, *others: Other, vcov: Covariance | None = None, test: str | None = None) -> AnovaTable:
    """Wald tests of each model against the one before, in which it nests or is nested (lmtest's `waldtest`).

    Args:
        object: The first fit. Alone, it is compared with the model without its terms.
        *others: More fits or, in place of one, a formula as for `update`, or the names or numbers of terms to drop.
        vcov: The covariance of the larger of two fits, or a function such as `vcovHC` that makes one from a fit.
        test: "F", the default for an lm or glm, or "Chisq".

    >>> waldtest(lm("dist ~ speed", data=data("cars")))["F"]
    [1]       NA 89.56711
    """
    has_intercept = not isinstance(object, FormulaModel) or object.terms.intercept
    members = _sequence(object, others, ". ~ 1" if has_intercept else ". ~ 0")
    for fit, formula in members:
        estimates_of(fit, "waldtest").refuse_aliased("drop the terms that the others determine")
        if formula.response != members[0].formula.response:
            raise ArgumentError(f"the response of {formula} differs from that of model 1")
    if len(members) > 2 and not (vcov is None or callable(vcov)):
        raise ArgumentError("to compare more than 2 models 'vcov' needs to be a function")
    fits = [fit for fit, _ in members if isinstance(fit, HasEstimates)]
    is_like_lm = isinstance(object, HasLinearPredictor) and object.estimates.residual_df is not None
    test = choose(test or ("F" if is_like_lm else "Chisq"), ("F", "Chisq"), "test")
    residual_df = np.array([getattr(fit, "df_residual", None) for fit in fits], dtype=float)
    added, wald = np.array([(np.nan, np.nan), *(_wald(*pair, vcov) for pair in pairwise(fits))]).T
    if test == "F":
        wald = wald / np.abs(added)
        p_values = special.fdtrc(np.abs(added), np.minimum(residual_df, np.roll(residual_df, 1)), wald)
    else:
        p_values = special.chdtrc(np.abs(added), wald)
    columns = {"Res.Df": residual_df, "Df": added, test: wald, f"Pr(>{test})": p_values}
    return AnovaTable.of(columns, None, models_heading("Wald test", members))
