"""What the fits of `lmer` and `glmer` share."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from scipy import special

from rmodels.core.arguments import check_level, check_number, choose, chosen_positions
from rmodels.core.boundary import has_effects, public
from rmodels.core.limits import MAX_CELLS, check_repeats, check_size
from rmodels.core.types import Data, Selection
from rmodels.distributions import set_seed
from rmodels.errors import ArgumentError, FitError, FormulaError
from rmodels.formulas.terms import Term, update_formula
from rmodels.inference.estimates import interval_table
from rmodels.inference.likelihood import HasLikelihood, LogLikelihood
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.inference.refitting import FormulaModel
from rmodels.inference.term_tests import HasTermTests, wald_changes
from rmodels.language.call import Call
from rmodels.language.formula import Formula, placed
from rmodels.language.nodes import Node, joined
from rmodels.models.mixed.cholesky import Cholesky
from rmodels.models.mixed.comparison import comparison_table, deletion_table, sequential_table
from rmodels.models.mixed.components import ConditionalModes, GroupCoefficients, VarianceComponents
from rmodels.models.mixed.effects import RandomEffects
from rmodels.models.mixed.fixed import FixedEffects
from rmodels.models.mixed.prediction import RandomPart, chosen_terms, mixed_prediction, simulated_predictors
from rmodels.models.mixed.preparation import NO_BARS, SINGULAR_BELOW
from rmodels.models.mixed.profile import Likelihood, Profile, quantities
from rmodels.models.mixed.specification import specify
from rmodels.models.mixed.summary import MixedSummary, fit_text
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable, Array, Frame, Matrix, NamedList, NamedVector, named
from rmodels.printing.result import prints_if_unused
from rmodels.printing.text import tell

RESIDUAL_KINDS = ("response", "deviance", "pearson", "working")


class MixedModel(FormulaModel, HasLinearPredictor, HasLikelihood, HasTermTests):
    """A model with random effects. Its `terms`, `design` and `estimates` are those of the fixed effects."""

    written: Formula
    """The whole formula."""
    fixed: FixedEffects
    random: RandomEffects
    y: Floats
    theta: Floats
    beta: Floats
    """The coefficients of the orthonormal columns in `fixed`."""
    effects: list[Floats]
    """The conditional modes of each block."""
    factor: Cholesky
    criterion_value: float
    """Minus twice the log-likelihood, or the REML criterion."""
    sigma: float = 1.0
    by_reml: bool = False
    converged: bool
    notes: tuple[str, ...]
    evaluations: int

    r_class: ClassVar[str]
    has_scale: ClassVar[bool]
    r_fields: ClassVar[tuple[str, ...]] = (
        "call",
        "formula",
        "theta",
        "sigma",
        "nobs",
        "df_residual",
        "converged",
        "evaluations",
    )

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def family_line(self) -> str:
        return ""

    @property
    def formula(self) -> Formula:
        return placed(self.written, self.frame.environment.place())

    @property
    def shown_formula(self) -> Node:
        return self.written.node

    @property
    def nobs(self) -> int:
        return len(self.frame)

    @property
    def log_likelihood(self) -> LogLikelihood:
        return LogLikelihood.of(-self.criterion_value / 2, len(self.beta) + len(self.theta) + self.has_scale, self.nobs)

    @property
    def df_residual(self) -> int:
        return self.nobs - int(self.log_likelihood.df)

    @property
    def prior_weights(self) -> Floats:
        return np.ones(self.nobs) if self.frame.weights is None else self.frame.weights

    @property
    def fixed_predictor(self) -> Floats:
        """X beta plus the offset."""
        offset = self.frame.offset
        return self.beta @ self.fixed.x + (0.0 if offset is None else offset)

    @property
    def linear_predictor(self) -> Floats:
        return self.fixed_predictor + self.random.times(self.effects)

    def residual_array(self, kind: str | None) -> Floats:
        raise NotImplementedError

    def coefficient_columns(self) -> dict[str, Floats]:
        """The table of the summary."""
        raise NotImplementedError

    def likelihood(self) -> Likelihood:
        """The deviance in all the parameters."""
        raise NotImplementedError

    def drawn(self, eta: Floats) -> Frame:
        """Random responses, for linear predictors with a row for each simulation."""
        raise NotImplementedError

    def deletions(self, terms: Sequence[Term], k: float, test: str, ddf: str | None) -> AnovaTable:
        """The table of `drop1`."""
        if ddf is not None:
            raise ArgumentError("'ddf' needs lmerTest's fit: run `from rmodels.lmerTest import *` before lmer()")
        return deletion_table(self, terms, k, choose(test, ("none", "Chisq"), "test") == "Chisq")

    def term_tests(self, kind: str, test: str | None, covariance: Floats | None, response: str) -> AnovaTable:
        choose(test or "Chisq", ("Chisq",), "test_statistic")
        labels, df, amounts = wald_changes(
            self, kind, self.estimates.covariance() if covariance is None else covariance
        )
        heading = f"Analysis of Deviance Table (Type {kind} Wald chisquare tests)\n\n{response}"
        return AnovaTable.of({"Chisq": amounts, "Df": df, "Pr(>Chisq)": special.chdtrc(df, amounts)}, labels, heading)

    def by_likelihood(self) -> Self:
        """The fit by maximum likelihood."""
        return self

    def changed_formula(self, change: Formula | None) -> Formula:
        new = self.written if change is None else update_formula(self.written, change)
        if not (new.has_dot or specify(new).bars):
            raise FormulaError(NO_BARS)
        return new

    def refit(self, call: Call, formula: Formula | None, **changes: object) -> Self:
        """A formula of fixed effects alone, such as `drop1` and `add1` give, keeps the random ones."""
        if formula is not None and not (formula.has_dot or specify(formula).bars):
            bars = (bar.node for bar in specify(self.written).bars)
            formula = Formula(formula.response, joined("+", (formula.predictors, *bars)))
        return super().refit(call, formula, **changes)

    def r_text(self, digits: int | None = None) -> str:
        return fit_text(self, digits)

    @prints_if_unused
    @public
    def summary(self, correlation: bool | None = None) -> MixedSummary:
        """The variance components, and the fixed effects with their standard errors.

        Args:
            correlation: Whether to print the fixed effects' correlations. The default does for up to 12.
        """
        columns = self.coefficient_columns()
        return MixedSummary(fit=self, methTitle=self.title, columns=columns, shows_correlation=correlation)

    @public
    def fixef(self, add_dropped: bool = False) -> NamedVector:
        """The fixed effects.

        Args:
            add_dropped: Whether to keep the aliased ones, as NA.
        """
        return HasLinearPredictor.get_coef(self, add_dropped)

    @public
    def ranef(self, condVar: bool = True) -> ConditionalModes:
        """The conditional modes of the random effects.

        Args:
            condVar: Whether to give their conditional standard deviations too.
        """
        found = ConditionalModes(self._by_group(self.effects))
        variances = self.factor.given_beta.variances() if condVar else []
        found.condsd = self._by_group([self.sigma * np.sqrt(np.einsum("aal->al", x)) for x in variances])
        return found

    def _by_group(self, values: list[Floats]) -> dict[str, Frame]:
        blocks = self.random.blocks
        return {
            name: Frame(values[at].T, index=list(blocks[at].factor.levels), columns=blocks[at].names, copy=True)
            for name, at in self.random.groups.items()
            if values
        }

    @public
    def get_coef(self) -> GroupCoefficients:  # type: ignore[override]
        """Each level's coefficients: the fixed effects plus its random ones."""
        fixed, tables, found = self.fixef(), self._by_group(self.effects), GroupCoefficients()
        only_random = {name: 0.0 for table in tables.values() for name in table if name not in fixed.index}
        for group, table in tables.items():
            found[group] = Frame(only_random | fixed.to_dict(), index=table.index)
            for name, values in table.items():
                found[group][name] += values
        return found

    @public
    def VarCorr(self) -> VarianceComponents:
        """The variances and correlations of the random effects."""
        roots = ((term, self.sigma * term.template(self.theta)) for term in self.random.terms)
        terms = [(term.bar.group, term.design.names, root @ root.T) for term, root in roots]
        return VarianceComponents.of(terms, self.sigma if self.has_scale else None)

    @public
    def ngrps(self) -> NamedVector:
        """The number of levels of each grouping."""
        groups = self.random.groups
        return named([self.random.blocks[at].shape[1] for at in groups.values()], list(groups))

    @public
    def isSingular(self, tol: float = SINGULAR_BELOW) -> bool:
        """Whether a variance is zero, or some effects are perfectly correlated.

        Args:
            tol: A relative standard deviation below this counts as zero.
        """
        return bool(self.theta[self.random.on_diagonal].min() < check_number(tol, "tol", 0))

    @public
    def vcov(self, complete: bool = False) -> Matrix:
        """The covariance matrix of the fixed effects.

        Args:
            complete: Whether to keep the aliased ones, as rows and columns of NA.
        """
        return self.estimates.covariance_matrix(complete)

    @public
    def get_sigma(self) -> float:
        """The residual standard deviation, which is 1 for `glmer`."""
        return self.sigma

    @public
    def get_weights(self) -> Array:
        """The prior weights."""
        return self.prior_weights.copy().view(Array)

    @public
    def get_fitted(self) -> NamedVector | Matrix:
        """The fitted means, with the random effects."""
        return self.frame.padded(self.link.linkinv(self.linear_predictor))

    @public
    def get_residuals(self, type: str | None = None, scaled: bool = False) -> NamedVector | Matrix:
        """The residuals from the fit with the random effects.

        Args:
            type: "response" (the default for `lmer`), "deviance" (that for `glmer`), "pearson" or "working".
            scaled: Whether to divide them by sigma.
        """
        return self.frame.padded(self.residual_array(type) / (self.sigma if scaled else 1.0))

    @public
    def extractAIC(self, scale: float = 0, k: float = 2) -> Array:
        """The number of parameters and the AIC, of the fit by maximum likelihood.

        Args:
            scale: It changes nothing.
            k: The penalty for each parameter.
        """
        return HasLikelihood.extractAIC(self.by_likelihood(), scale, k)

    @public
    def get_anova(
        self,
        *others: FormulaModel,
        refit: bool = True,
        model_names: Sequence[str] | None = None,
        test: str | None = None,
    ) -> AnovaTable:
        """The sequential table of the fixed terms, or likelihood ratio tests of several fits.

        Args:
            *others: More fits, to compare with this one. They may come from `lm` and `glm` too.
            refit: Whether fits by REML are first refitted by maximum likelihood.
            model_names: The names of the fits. The default is how the call wrote them.
            test: It changes nothing, as in R.
        """
        return comparison_table(self, others, refit, model_names) if others else sequential_table(self)

    @public
    def confint(
        self,
        parm: Selection | None = None,
        level: float = 0.95,
        method: str = "profile",
        *,
        quiet: bool = False,
        oldNames: bool = True,
        signames: bool = True,
    ) -> Matrix:
        """Intervals for the standard deviations, the correlations and the fixed effects.

        Args:
            parm: Names, numbers from 1, "theta_" for the random part, or "beta_" for the fixed effects.
            level: The confidence level.
            method: "profile" uses the likelihood. "Wald" is quick, but serves only the fixed effects.
            quiet: Whether to leave out the message that profiling has begun.
            oldNames: The older spelling of `signames`.
            signames: False gives names such as `sd_x|g` in place of `.sig01`.
        """
        is_wald, level = choose(method, ("profile", "Wald"), "method") == "Wald", check_level(level)
        likelihood = self.likelihood()
        found = quantities(self, likelihood.unit, signames and oldNames)
        names, varying = [each.name for each in found], len(found) - len(self.beta)
        parts = {"theta_": names[:varying], "beta_": names[varying:]}
        chosen = chosen_positions(names, parts.get(parm, parm) if isinstance(parm, str) else parm)
        if is_wald:
            fixed = self.estimates.intervals(None, level).to_numpy()[self.fixed.kept]
            limits = np.vstack((np.full((varying, 2), np.nan), fixed))[chosen]
        else:
            if not self.converged:
                raise FitError(f"a profile needs a fit that converged. {self.notes[0]}")
            if not quiet:
                tell("Computing profile confidence intervals ...")
            profile = Profile(likelihood, self.random, level)
            limits = np.array([profile.limits(found[at]) for at in chosen]).reshape(-1, 2)
        return interval_table([names[at] for at in chosen], limits[:, 0], limits[:, 1], level)

    @public
    def predict(  # type: ignore[override]
        self,
        newdata: Data | None = None,
        *,
        re_form: RandomPart = None,
        type: str = "link",
        allow_new_levels: bool = False,
        se_fit: bool = False,
    ) -> NamedVector | Matrix | NamedList:
        """Predict for new rows, or for the fitted ones.

        Args:
            newdata: A table with the predictors, and the groupings whose effects are used.
            re_form: The random effects to include: all by default, none with "~0" or NA, or some, as in "~ (1 | g)".
            type: The scale: "link" or "response".
            allow_new_levels: Whether a level that the fit did not see gets effects of zero, and is not refused.
            se_fit: Whether to give a list with standard errors too, which take the variances as known.
        """
        found = mixed_prediction(self, newdata, chosen_terms(self.random, re_form), allow_new_levels, se_fit)
        found = found.through(self.link) if choose(type, ("link", "response"), "type") == "response" else found
        return NamedList({"fit": found.labelled(), "se.fit": found.labelled_errors()}) if se_fit else found.labelled()

    @has_effects
    @public
    def simulate(
        self, nsim: int = 1, seed: int | None = None, use_u: bool = False, re_form: RandomPart = "~0"
    ) -> Frame:
        """New responses for the fitted rows, a column for each simulation.

        Args:
            nsim: The number of simulations.
            seed: It is passed to `set_seed` first.
            use_u: Whether to keep all the fitted random effects, and not draw new ones.
            re_form: The random effects to keep, as in `predict`. By default all are drawn anew.
        """
        count = check_repeats(nsim, "nsim")
        check_size("the number of simulated values", count * self.nobs, MAX_CELLS // 10)
        if seed is not None:
            set_seed(seed)
        return self.drawn(simulated_predictors(self, count, chosen_terms(self.random, None if use_u else re_form)))
