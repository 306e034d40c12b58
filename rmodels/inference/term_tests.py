"""Type II and type III tests of a model's terms.

A type III test takes a term out of the whole model. A type II test first takes out the term's relatives, which
are the interactions that contain it, and so respects marginality.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import special

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError, warn
from rmodels.formulas.frame import ModelFrame
from rmodels.formulas.matrix import INTERCEPT, Design
from rmodels.inference.coefficient_tests import Covariance, supplied_covariance
from rmodels.inference.estimates import HasEstimates
from rmodels.inference.hypotheses import chosen_test, whitened
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.inference.regression import HasWorkingRegression, Regression
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import AnovaTable
from rmodels.printing.text import tell

_ERROR_ESTIMATES = {"pearson": "Pearson residuals", "dispersion": "estimated dispersion", "deviance": "deviance"}


class Tested(NamedTuple):
    """A term's columns, and those of the relatives that leave the model before it."""

    label: str
    columns: Integers
    relatives: Integers


class Changes(NamedTuple):
    """What each term adds: its degrees of freedom, and a sum of squares, deviance or Wald statistic."""

    labels: list[str]
    df: Floats
    amounts: Floats


class HasTermTests(HasEstimates):
    """A model for which car has a table of its own."""

    frame: ModelFrame
    design: Design

    def term_tests(self, kind: str, test: str | None, covariance: Floats | None, response: str) -> AnovaTable:
        """`kind` is "II" or "III", and `response` is the heading's last line."""
        raise NotImplementedError


def tested_terms(design: Design, kind: str, with_intercept: bool) -> Iterator[Tested]:
    none = np.arange(0)
    if kind == "III" and with_intercept and design.intercept:
        yield Tested(INTERCEPT, np.arange(1), none)
    columns = [np.arange(span.start, span.stop) for span in design.spans]
    sets = [frozenset(term) for term in design.terms]
    for label, term, own in zip(design.labels, sets, columns):
        relatives = [theirs for other, theirs in zip(sets, columns) if kind == "II" and term < other]
        yield Tested(label, own, np.concatenate([none, *relatives]))


def wald_changes(fit: HasLinearPredictor, kind: str, covariance: Floats) -> Changes:
    """Each term's Wald statistic, after that of its relatives."""
    place, kept = np.full(len(fit.estimates.names), -1), fit.estimates.kept
    place[kept] = np.arange(len(kept))
    terms, estimates, found = list(tested_terms(fit.design, kind, True)), fit.estimates.values[kept], []
    for term in terms:
        own, both = place[term.columns], place[np.concatenate((term.relatives, term.columns))]
        df, both = np.count_nonzero(own >= 0), both[both >= 0]
        parts = whitened(estimates[both], covariance[both[:, None], both])[-df:] if df else np.full(1, np.nan)
        found.append((df, parts @ parts))
    return Changes([term.label for term in terms], *np.array(found).T)


def _deviance_changes(model: Regression, kind: str) -> Changes:
    return refitted_changes(model.fit.design, kind, (model.solution.rank, model.fit.deviance), model.on_columns)


def refitted_changes(
    design: Design, kind: str, whole: tuple[int, float], on_columns: Callable[[Integers], tuple[int, float]]
) -> Changes:
    """The rise in deviance, or in the residual sum of squares, when each term is left out."""
    every = np.arange(len(design.names))
    terms, found = list(tested_terms(design, kind, False)), []
    for term in terms:
        larger = np.delete(every, term.relatives)
        rank, deviance = on_columns(larger) if len(term.relatives) else whole
        smaller_rank, smaller_deviance = on_columns(np.setdiff1d(larger, term.columns))
        df = rank - smaller_rank
        found.append((df, max(0.0, smaller_deviance - deviance) if df else np.nan if kind == "II" else 0.0))
    return Changes([term.label for term in terms], *np.array(found).reshape(-1, 2).T)


@public
def Anova(
    mod: HasLinearPredictor | HasTermTests,
    error: HasWorkingRegression | str | int | None = None,
    type: str | int = "II",
    *,
    white_adjust: bool | str = False,
    vcov: Covariance | None = None,
    singular_ok: bool | None = None,
    test_statistic: str | None = None,
    test: str | None = None,
    error_estimate: str = "pearson",
) -> AnovaTable:
    """Type II or III tests of the terms of a model (car's `Anova`).

    Args:
        mod: The fit.
        error: An lm whose residuals the F tests use, in place of those of `mod`.
        type: "II" or 2 respects marginality, and "III" or 3 tests each term after all the others.
        white_adjust: True or a type of `hccm`, such as "hc1", to allow unequal variances.
        vcov: Another covariance matrix, or a function such as `vcovHC` that makes one from the fit.
        singular_ok: Whether aliased coefficients are allowed. The default allows them in type II tests.
        test_statistic: For a glm "LR", "Wald" or "F". For other models "F" or "Chisq".
        test: The same as `test_statistic`.
        error_estimate: What a glm's F test divides by: "pearson", "dispersion" or "deviance".

    >>> Anova(lm("mpg ~ wt + hp", data=data("mtcars")))["Sum Sq"]
    [1] 252.62656  83.27418 195.04775
    """
    if not isinstance(mod, HasLinearPredictor | HasTermTests):
        no_method("Anova", mod)
    if isinstance(error, str | int):  # for a glm, R's second argument is the type
        type = error
        error = None
    if (kind := {"II": "II", "2": "II", "III": "III", "3": "III"}.get(str(type).removesuffix(".0"))) is None:
        raise ArgumentError(f"'type' should be one of ‘II’, ‘III’, 2, 3, not {type!r}")
    if not mod.design.terms and kind == "II":
        warn("the model contains only an intercept: Type III test substituted")
        kind = "III"
    if not mod.design.names:
        raise ArgumentError("the model has no terms to test")
    if not (kind == "II" if singular_ok is None else singular_ok):
        mod.estimates.refuse_aliased("use type II tests, or pass singular_ok=True")
    covariance = supplied_covariance(mod, vcov, white_adjust)
    response = f"Response: {mod.frame.terms.plain_name(mod.frame.terms.response)}\n"
    if isinstance(mod, HasTermTests):
        return mod.term_tests(kind, test_statistic or test, covariance, response)
    heading = f"Analysis of Deviance Table (Type {kind} tests)\n\n{response}"
    if not isinstance(mod, HasWorkingRegression):
        return wald_anova(mod, kind, test_statistic or test, covariance, response)
    model = mod.working_regression()
    tests = ("F", "Chisq") if model.is_linear else ("LR", "Wald", "F")
    test = choose(test_statistic or test or tests[0], tests, "test_statistic")
    source = model if error is None else Regression.of(error, "Anova")
    if model.is_linear:
        source.refuse_exact_fit()
        if covariance is None:
            return _linear_table(model, kind, source, f"Anova Table (Type {kind} tests)\n\n{response}")
    if model.is_linear or test == "Wald":
        return wald_anova(mod, kind, "F" if test == "F" else "Chisq", covariance, response)
    if covariance is not None:
        raise ArgumentError("only test_statistic=\"Wald\" can use 'vcov' or 'white_adjust' for a glm")
    changes = _deviance_changes(model, kind)
    if test == "LR":
        return likelihood_ratio_anova(changes, model.dispersion, heading)
    estimate = choose(error_estimate, tuple(_ERROR_ESTIMATES), "error_estimate")
    if estimate == "dispersion" and source.has_unit_dispersion:
        warn("dispersion parameter estimated from the Pearson residuals, not taken as 1")
        estimate = "pearson"
    squares = source.fit.deviance if estimate == "deviance" else np.square(source.residuals("pearson")).sum()
    if estimate == "dispersion":
        squares = source.dispersion * source.fit.df_residual
    heading += f"Error estimate based on {_ERROR_ESTIMATES[estimate]} \n\n"
    return _f_table(changes, squares, source.fit.df_residual, "F value" if kind == "II" else "F values", heading)


def likelihood_ratio_anova(changes: Changes, dispersion: float, heading: str) -> AnovaTable:
    df, ratios = changes.df, changes.amounts / dispersion
    columns = {"LR Chisq": ratios, "Df": df, "Pr(>Chisq)": special.chdtrc(df, np.where(df, ratios, np.nan))}
    return AnovaTable.of(columns, changes.labels, heading)


def _linear_table(model: Regression, kind: str, source: Regression, heading: str) -> AnovaTable:
    is_aliased = model.fit.estimates.is_aliased
    if is_aliased:
        tell("Note: model has aliased coefficients\n      sums of squares computed by model comparison")
        changes = _deviance_changes(model, kind)
    else:
        changes = wald_changes(model.fit, kind, model.solution.unscaled_covariance())
    name = "F values" if is_aliased and kind == "III" else "F value"
    return _f_table(changes, source.fit.deviance, source.fit.df_residual, name, heading)


def _f_table(changes: Changes, error_squares: float, error_df: int, name: str, heading: str) -> AnovaTable:
    labels, df, amounts = changes
    ratios = np.where(df, amounts / df / np.divide(error_squares, error_df), np.nan)
    columns = {
        "Sum Sq": [*amounts, error_squares],
        "Df": [*df, error_df],
        name: [*ratios, np.nan],
        "Pr(>F)": [*special.fdtrc(df, error_df, ratios), np.nan],
    }
    return AnovaTable.of(columns, [*labels, "Residuals"], heading)


def wald_anova(
    fit: HasLinearPredictor, kind: str, test: str | None, covariance: Floats | None, response: str
) -> AnovaTable:
    if len(fit.term_spans) > len(fit.design.terms):
        tell("Note: smooth terms are left out, because anova() has a better test for them")
    found, heading = fit.estimates, f"Analysis of Deviance Table (Type {kind} tests)\n\n{response}"
    labels, df, amounts = wald_changes(fit, kind, found.covariance() if covariance is None else covariance)
    if chosen_test(found, test) == "Chisq" or (error_df := found.residual_df) is None:
        return AnovaTable.of({"Df": df, "Chisq": amounts, "Pr(>Chisq)": special.chdtrc(df, amounts)}, labels, heading)
    p_values = special.fdtrc(df, error_df, amounts / df)
    columns = {"Df": [*df, error_df], "F": [*amounts / df, np.nan], "Pr(>F)": [*p_values, np.nan]}
    return AnovaTable.of(columns, [*labels, "Residuals"], heading)
