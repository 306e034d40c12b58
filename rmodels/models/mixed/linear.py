"""`lmer` and its result."""

from functools import cached_property
from typing import Self, TypedDict

import numpy as np
from scipy import special

from rmodels.core.arguments import choose
from rmodels.core.boundary import public, records_call
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, VectorLike
from rmodels.distributions.draws import rnorm
from rmodels.errors import DataError, FitError, warn
from rmodels.formulas import checks
from rmodels.formulas.matrix import build_design
from rmodels.inference.deletion import cooks_formula
from rmodels.inference.estimates import Estimates
from rmodels.inference.simulation import simulation_table
from rmodels.inference.term_tests import tested_terms
from rmodels.language.call import Call
from rmodels.models.lm.fit import numeric_response
from rmodels.models.mixed.base import RESIDUAL_KINDS, MixedModel
from rmodels.models.mixed.cholesky import Cholesky
from rmodels.models.mixed.control import MixedControl, lmerControl
from rmodels.models.mixed.criterion import Criterion
from rmodels.models.mixed.fixed import build_fixed
from rmodels.models.mixed.freedom import SmallSample, kenward_roger, satterthwaite
from rmodels.models.mixed.preparation import convergence_notes, prepare
from rmodels.models.mixed.profile import Likelihood
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import invert_triangle
from rmodels.numerics.threads import one_blas_thread
from rmodels.printing.containers import AnovaTable, Frame, Matrix, NamedVector
from rmodels.values.inputs import snapshot
from rmodels.values.kinds import Factor


class LinearMixedModel(MixedModel):
    """The result of `lmer`."""

    criterion: Criterion

    r_class = "lmerMod"
    has_scale = True

    @property
    def title(self) -> str:
        return f"Linear mixed model fit by {'REML' if self.by_reml else 'maximum likelihood '}"

    @cached_property
    def estimates(self) -> Estimates:
        return self.fixed.estimates(self.beta, invert_triangle(self.factor.fixed_triangle), self.sigma**2)

    def coefficient_columns(self) -> dict[str, Floats]:
        found = self.estimates
        values, errors = found.values[found.kept], found.errors()[found.kept]
        return {"Estimate": values, "Std. Error": errors, "t value": values / errors}

    def residual_array(self, kind: str | None) -> Floats:
        residuals = self.y - self.linear_predictor
        is_weighted = choose(kind or "response", RESIDUAL_KINDS, "type") in ("deviance", "pearson")
        return residuals * np.sqrt(self.prior_weights) if is_weighted else residuals

    def by_likelihood(self) -> Self:
        if not self.by_reml:
            return self
        found = estimate(self.criterion, False, self.settings["control"])
        return self.replace(settings=self.settings | {"REML": False}, **found)

    def likelihood(self) -> Likelihood:
        scaling, size, unit = self.random.scaling, len(self.theta), self.sigma

        def objective(at: Floats) -> tuple[float, Floats]:
            point = self.criterion.at(scaling @ at[:size], False, unit * np.exp(at[-1]), unit * at[size:-1])
            slopes = self.criterion.gradient(point, False)
            return point.deviance, np.concatenate((slopes[:size] @ scaling, unit * slopes[size + 1 :], [slopes[size]]))

        return Likelihood(
            objective, np.concatenate((np.linalg.solve(scaling, self.theta), self.beta / unit, [0])), unit
        )

    def drawn(self, eta: Floats) -> Frame:
        if self.frame.weights is not None:
            warn("these simulations allow for the weights, which lme4's ignore, so R's numbers differ")
        noise = np.asarray(rnorm(eta.size)).reshape(eta.shape)
        return simulation_table(self.frame, eta + self.sigma * noise / np.sqrt(self.prior_weights))

    def term_tests(self, kind: str, test: str | None, covariance: Floats | None, response: str) -> AnovaTable:
        if choose(test or "Chisq", ("Chisq", "F"), "test_statistic") == "Chisq":
            return super().term_tests(kind, None, covariance, response)
        tests, units, found = self.small_sample("Kenward-Roger"), np.eye(len(self.design.names)), {}
        root = tests.estimates.root
        for label, own, relatives in tested_terms(self.design, kind, True):
            # The part of the term's coefficients that is uncorrelated with those of its relatives.
            shared = np.linalg.lstsq(root[relatives].T, root[own].T)[0].T
            found[label] = tests.f_test(units[own] - shared @ units[relatives])
        statistics, df, denominators = np.array(list(found.values())).T
        columns = {"F": statistics, "Df": df, "Df.res": denominators}
        heading = f"Analysis of Deviance Table (Type {kind} Wald F tests with Kenward-Roger df)\n\n{response}"
        return AnovaTable.of(columns | {"Pr(>F)": special.fdtrc(df, denominators, statistics)}, list(found), heading)

    def small_sample(self, method: str) -> SmallSample:
        """Degrees of freedom and F tests by "Satterthwaite" or "Kenward-Roger"."""
        is_adjusted = choose(method, ("Satterthwaite", "Kenward-Roger"), "ddf") == "Kenward-Roger"
        return self._kenward_roger if is_adjusted else self._satterthwaite

    @cached_property
    def _satterthwaite(self) -> SmallSample:
        return satterthwaite(self.criterion, self.fixed, self.theta, self.by_reml, self.estimates)

    @cached_property
    def _kenward_roger(self) -> SmallSample:
        if not self.by_reml:
            raise FitError("Kenward-Roger's method is only available for REML model fits: refit with REML=True")
        if self.frame.weights is not None:
            warn(
                "this Kenward-Roger adjustment allows for the weights, which pbkrtest's ignores, so R's numbers differ"
            )
        return kenward_roger(self.criterion, self.fixed, self.criterion.at(self.theta, True), self.estimates)

    @cached_property
    def leverages(self) -> Floats:
        return self.factor.with_beta.leverages(self.fixed.x) * self.prior_weights

    @property
    def distances(self) -> Floats:
        hat = self.leverages
        return cooks_formula(self.residual_array("pearson"), hat, 1 - hat, self.sigma**2, len(self.beta))

    @public
    def hatvalues(self) -> NamedVector | Matrix:
        """How much each response moves its own fitted value, with the variances held."""
        return self.frame.padded(self.leverages.copy(), fill=0.0)

    @public
    def cooks_distance(self) -> NamedVector | Matrix:
        """Cook's distances, from the leverages and residuals as for `lm`."""
        return self.frame.padded(self.distances)

    @public
    def get_deviance(self) -> float:
        """Minus twice the log-likelihood, or the REML criterion."""
        if self.by_reml:
            warn("deviance() is deprecated for REML fits; use REMLcrit for the REML criterion")
        return self.criterion_value


class Estimated(TypedDict):
    """The fields of a fit that its search decides."""

    theta: Floats
    beta: Floats
    effects: list[Floats]
    factor: Cholesky
    criterion_value: float
    sigma: float
    by_reml: bool
    converged: bool
    notes: tuple[str, ...]
    evaluations: int


def estimate(criterion: Criterion, reml: bool, control: MixedControl) -> Estimated:
    with one_blas_thread(*criterion.products.rest.shape):
        found = criterion.search(reml, control.most_evaluations)
        point = criterion.at(found.at, reml)
    failure = "the residual variance is all but zero" if point.squares < 1e-11 * criterion.total else found.failure
    return Estimated(
        theta=found.at,
        beta=criterion.origin + point.modes.beta,
        effects=point.modes.effects,
        factor=point.factor,
        criterion_value=float(point.deviance),
        sigma=point.variance**0.5,
        by_reml=reml,
        converged=not failure,
        notes=convergence_notes(control, criterion.random, found.at, failure),
        evaluations=found.evaluations,
    )


@records_call
def lmer(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    REML: bool = True,
    control: MixedControl | None = None,
    *,
    subset: VectorLike | None = None,
    weights: VectorLike | None = None,
    na_action: NaAction | None = None,
    offset: VectorLike | None = None,
    contrasts: Contrasts | None = None,
) -> LinearMixedModel:
    """Fit a linear mixed model (lme4's `lmer`).

    Args:
        formula: The model, with random effects such as `(1 | g)`, `(x | g)`, `(x || g)` and `(1 | a/b)`.
        data: The table that holds the variables.
        REML: Whether to maximise the restricted likelihood, and not the likelihood.
        control: Settings from `lmerControl`.
        subset: The rows to use, as R text such as "x > 0" or as an array.
        weights: Each row's precision, as R text or an array.
        na_action: Rows with missing values meet "na.omit" (the default), "na.exclude" or "na.fail".
        offset: A known part of the linear predictor.
        contrasts: It maps factors to names such as "contr.sum", or to matrices.

    >>> fixef(lmer("extra ~ group + (1 | ID)", data=data("sleep")))
    (Intercept)      group2
           0.75        1.58
    """
    control = control or lmerControl()
    specification, frame, random = prepare(formula, data, control, True, subset, weights, offset, na_action)
    if isinstance(frame.response, Factor) and not frame.response.is_text:
        raise DataError(f"response must be numeric: {frame.terms.response} is a factor; for two classes use glmer()")
    y, design, known = numeric_response(frame), build_design(frame, contrasts), frame.offset
    if y.ndim > 1:
        raise DataError("can't handle matrix-valued responses: fit each column by itself")
    if frame.weights is not None and not frame.weights.all():
        where = checks.rows_at(frame.rows, frame.weights == 0)
        raise DataError(f"a weight of zero makes the likelihood infinite: leave out {where} with 'subset'")
    with one_blas_thread(len(y), len(design.names)):
        fixed, target = build_fixed(design.on(frame), y), y if known is None else y - known
        criterion = Criterion(random, fixed, target, frame.weights)
        is_exact = criterion.total <= 1e-26 * (target @ (target if frame.weights is None else target * frame.weights))
    if is_exact:
        raise FitError(f"the fixed effects fit {frame.terms.response} exactly, so no variance is left to estimate")
    return LinearMixedModel(
        call=call,
        frame=frame,
        design=design,
        fitter=lmer,
        settings={"REML": REML, "control": control, "contrasts": snapshot(contrasts)},
        written=specification.formula,
        fixed=fixed,
        random=random,
        y=y,
        criterion=criterion,
        **estimate(criterion, bool(REML and len(fixed.kept)), control),
    )
