"""lmerTest's fit, whose tables have degrees of freedom and p-values, and its tests of the random effects."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import special

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.verbs import no_method
from rmodels.formulas.terms import Term
from rmodels.inference.refitting import FormulaModel
from rmodels.language.deparser import deparse
from rmodels.language.formula import Formula
from rmodels.language.nodes import Constant, Node, joined
from rmodels.models.mixed.comparison import refitted
from rmodels.models.mixed.hypotheses import term_contrasts
from rmodels.models.mixed.linear import LinearMixedModel
from rmodels.models.mixed.specification import Bar, specify, without_bars
from rmodels.models.mixed.summary import MixedSummary
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable
from rmodels.printing.result import prints_if_unused
from rmodels.printing.text import tell

_METHODS = ("Satterthwaite", "Kenward-Roger", "lme4")
_TYPES = {"1": "I", "2": "II", "3": "III", "I": "I", "II": "II", "III": "III"}


class TestedMixedModel(LinearMixedModel):
    """The result of lmerTest's `lmer`."""

    r_class = "lmerModLmerTest"
    __test__ = False  # pytest would take it for a test by its name

    @property
    def shown_formula(self) -> Node:
        """lmerTest prints the formula as the call has it."""
        return self.call.arguments.get("formula", self.written.node)

    @prints_if_unused
    @public
    def summary(self, correlation: bool | None = None, ddf: str = "Satterthwaite") -> MixedSummary:
        """The variance components, and t tests of the fixed effects.

        Args:
            correlation: Whether to print the fixed effects' correlations. The default does for up to 12.
            ddf: The degrees of freedom are by "Satterthwaite" or "Kenward-Roger". "lme4" leaves the tests out.
        """
        if (method := choose(ddf, _METHODS, "ddf")) == "lme4":
            return self.recast(LinearMixedModel).summary(correlation)
        tests, kept = self.small_sample(method), self.fixed.kept
        values, errors = tests.estimates.values[kept], tests.estimates.errors()[kept]
        df = np.array([tests.df(row) for row in np.eye(len(self.design.names))[kept]])
        columns = {"Estimate": values, "Std. Error": errors, "df": df, "t value": values / errors}
        columns["Pr(>|t|)"] = 2 * special.stdtr(df, -np.abs(values / errors))
        title = f"{self.title}. t-tests use {method}'s method"
        return MixedSummary(fit=self, methTitle=title, columns=columns, shows_correlation=correlation)

    @public
    def get_anova(
        self,
        *others: FormulaModel,
        refit: bool = True,
        model_names: Sequence[str] | None = None,
        test: str | None = None,
        type: str | int = "III",
        ddf: str = "Satterthwaite",
    ) -> AnovaTable:
        """F tests of the fixed terms, or likelihood ratio tests of several fits.

        Args:
            *others: More fits, to compare with this one.
            refit: Whether fits by REML are first refitted by maximum likelihood.
            model_names: The names of the fits. The default is how the call wrote them.
            test: It changes nothing, as in R.
            type: "I", "II" or "III", or its number.
            ddf: The degrees of freedom are by "Satterthwaite" or "Kenward-Roger". "lme4" gives lme4's table.
        """
        if (method := choose(ddf, _METHODS, "ddf")) == "lme4" or others:
            return super().get_anova(*others, refit=refit, model_names=model_names)
        kind = _TYPES[choose(str(type).removesuffix(".0"), list(_TYPES), "type")]
        if kind == "III" and self.estimates.is_aliased:
            tell("Some cells are missing, or columns aliased.\nInterpret type III hypotheses with care.")
        heading = f"Type {kind} Analysis of Variance Table with {method}'s method\n"
        return self._f_table(term_contrasts(self, kind), method, heading)

    def deletions(self, terms: Sequence[Term], k: float, test: str, ddf: str | None) -> AnovaTable:
        if (method := choose(ddf or "Satterthwaite", _METHODS, "ddf")) == "lme4":
            return super().deletions(terms, k, test, None)
        contrasts = {label: np.eye(len(self.design.names))[self.term_spans[label]] for label in map(":".join, terms)}
        heading = f"Single term deletions using {method}'s method:\n\nModel:\n{deparse(self.written.node)}\n"
        return self._f_table(contrasts, method, heading)

    def _f_table(self, contrasts: Mapping[str, Floats], method: str, heading: str) -> AnovaTable:
        tests = self.small_sample(method)
        statistics, df, denominators = np.array(list(map(tests.f_test, contrasts.values()))).reshape(-1, 3).T
        mean_squares = np.array([tests.wald(rows)[0] for rows in contrasts.values()]) * self.sigma**2
        columns = {
            "Sum Sq": mean_squares * df,
            "Mean Sq": mean_squares,
            "NumDF": np.where(df > 0, df, np.nan),
            "DenDF": denominators,
            "F value": statistics,
            "Pr(>F)": special.fdtrc(df, denominators, statistics),
        }
        return AnovaTable.of(columns, list(contrasts), heading)


@public
def ranova(model: LinearMixedModel, reduce_terms: bool = True) -> AnovaTable:
    """Likelihood ratio tests of the random effects (lmerTest's `ranova`).

    Args:
        model: A fit by `lmer`.
        reduce_terms: Whether `(x | g)` is tested against `(1 | g)`, and not against leaving it out.

    >>> rprint(ranova(lmer("extra ~ group + (1 | ID)", data=data("sleep")))["LRT"], digits=3)
    [1]   NA 8.81
    """
    if not isinstance(model, LinearMixedModel):
        no_method("ranova", model)
    bars, fixed = list(specify(model.written).bars), without_bars(model.written.predictors) or Constant(1.0)

    def formula_with(bars: Sequence[Bar]) -> Formula:
        return Formula(model.written.response, joined("+", (fixed, *(bar.node for bar in bars))))

    found = {"<none>": (model.log_likelihood.df, float(model.log_likelihood))}
    for at, bar in enumerate(bars):
        for label, smaller in _reductions(bar, bars, reduce_terms):
            if left := bars[:at] + smaller + bars[at + 1 :]:
                likelihood = refitted(model, formula_with(left)).log_likelihood
                found[label] = likelihood.df, float(likelihood)
            else:
                found[label] = len(model.beta) + 1, -model.criterion.at(0 * model.theta, model.by_reml).deviance / 2
    counts, values = np.array(list(found.values())).T
    df, ratios = np.append(np.nan, counts[0] - counts[1:]), np.append(np.nan, 2 * (values[0] - values[1:]))
    columns = {"npar": counts, "logLik": values, "AIC": 2 * (counts - values), "LRT": ratios, "Df": df}
    columns["Pr(>Chisq)"] = np.where(df > 0, special.chdtrc(df, np.maximum(ratios, 0)), np.nan)
    heading = (
        f"ANOVA-like table for random-effects: Single term deletions\n\nModel:\n{deparse(formula_with(bars).node)}\n"
    )
    return AnovaTable.of(columns, list(found), heading)


def _reductions(bar: Bar, bars: Sequence[Bar], reduce_terms: bool) -> Iterator[tuple[str, list[Bar]]]:
    """Each row's label, and what takes the bar's place."""
    terms, text = bar.terms, deparse(bar.node)
    if not (reduce_terms and terms.terms):
        yield text, []
        return
    for term in terms.terms:
        if not any(set(term) < set(other) for other in terms.terms):
            left = [other for other in terms.terms if other != term]
            smaller = bar._replace(
                effects=terms.replace(intercept=terms.intercept or not left).formula_of(left).predictors
            )
            yield f"{':'.join(term)} in {text}", [] if smaller in bars else [smaller]
