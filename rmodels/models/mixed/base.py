"""What the fits of `lmer` and `glmer` share."""

from typing import ClassVar, Self

import numpy as np

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public
from rmodels.errors import FormulaError
from rmodels.formulas.terms import update_formula
from rmodels.inference.likelihood import HasLikelihood, LogLikelihood
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.inference.refitting import FormulaModel
from rmodels.language.call import Call
from rmodels.language.formula import Formula, placed
from rmodels.language.nodes import joined
from rmodels.models.mixed.cholesky import Cholesky
from rmodels.models.mixed.components import ConditionalModes, GroupCoefficients, VarianceComponents
from rmodels.models.mixed.effects import RandomEffects
from rmodels.models.mixed.fixed import FixedEffects
from rmodels.models.mixed.preparation import NO_BARS, SINGULAR_BELOW
from rmodels.models.mixed.specification import specify
from rmodels.models.mixed.summary import MixedSummary, fit_text
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Frame, Matrix, NamedVector, named
from rmodels.printing.result import prints_if_unused


class MixedModel(FormulaModel, HasLinearPredictor, HasLikelihood):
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
    r_fields = ("call", "formula", "theta", "sigma", "nobs", "df_residual", "converged", "evaluations")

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
