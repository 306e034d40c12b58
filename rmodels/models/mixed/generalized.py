"""`glmer` and its result."""

import inspect
from functools import cached_property

import numpy as np

from rmodels.core.arguments import check_count, check_number, choose
from rmodels.core.boundary import public, records_call
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, VectorLike
from rmodels.errors import ArgumentError, DataError, FitError, warn
from rmodels.formulas.matrix import build_design
from rmodels.inference.coefficients import CoefficientTable
from rmodels.inference.estimates import Estimates, root_of
from rmodels.inference.links import Link
from rmodels.inference.simulation import binomial_draws, poisson_draws
from rmodels.language.call import Call
from rmodels.models.glm.distributions import Response
from rmodels.models.glm.families import Family, FamilyLike, to_family
from rmodels.models.glm.response import prepare_response
from rmodels.models.mixed.base import RESIDUAL_KINDS, MixedModel
from rmodels.models.mixed.control import MixedControl, glmerControl
from rmodels.models.mixed.fixed import build_fixed
from rmodels.models.mixed.laplace import Laplace, Mode, Surface
from rmodels.models.mixed.linear import lmer
from rmodels.models.mixed.preparation import convergence_notes, prepare
from rmodels.models.mixed.profile import Likelihood
from rmodels.models.mixed.search import Minimum, hessian, positive_inverse
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import invert_triangle
from rmodels.printing.containers import Frame
from rmodels.values.inputs import snapshot

_MOST_POINTS = 100
_SEPARATED = "the predictors separate the response's values, so some coefficient has no finite estimate"


class GeneralizedMixedModel(MixedModel):
    """The result of `glmer`."""

    family: Family
    nAGQ: int
    laplace: Laplace
    mode: Mode

    r_class = "glmerMod"
    has_scale = False
    r_fields = (*MixedModel.r_fields, "family", "nAGQ")

    @property
    def title(self) -> str:
        method = "Laplace Approximation" if self.nAGQ == 1 else f"Adaptive Gauss-Hermite Quadrature, nAGQ = {self.nAGQ}"
        return f"Generalized linear mixed model fit by maximum likelihood ({method})"

    @property
    def family_line(self) -> str:
        return f" Family: {self.family.family}  ( {self.family.link} )\n"

    @property
    def link(self) -> Link:
        return self.family.link_function

    @property
    def prior_weights(self) -> Floats:
        return self.laplace.response.weights

    def likelihood(self) -> Likelihood:
        surface = Surface(self.laplace, max(1, self.nAGQ), self.beta, self.mode.spherical)
        return Likelihood(surface, np.append(np.linalg.solve(self.random.scaling, self.theta), self.beta), 1.0)

    @cached_property
    def estimates(self) -> Estimates:
        """As in lme4, the covariance allows for theta's uncertainty unless the fit is large or singular."""
        root, wanted = invert_triangle(self.factor.fixed_triangle), self.settings["control"].calc_derivs
        is_small = self.nobs < 10_000 and len(self.theta) + len(self.beta) < 20
        if self.nAGQ and self.converged and not self.isSingular() and (is_small if wanted is None else wanted):
            objective, best, _ = self.likelihood()
            root = root_of(2 * positive_inverse(hessian(objective, best)))[len(self.theta) :]
        return self.fixed.estimates(self.beta, root, 1.0)

    def coefficient_columns(self) -> dict[str, Floats]:
        found = self.estimates
        table = CoefficientTable.of(found.names, found.kept, found.values[found.kept], found.errors()[found.kept], None)
        return dict(zip(table.columns, table.values.T))

    def residual_array(self, kind: str | None) -> Floats:
        mu = self.link.linkinv(self.mode.eta)
        match choose(kind or "deviance", RESIDUAL_KINDS, "type"):
            case "deviance":
                squares = np.maximum(self.family.dev_resids(self.y, mu, self.prior_weights), 0)
                return np.sign(self.y - mu) * np.sqrt(squares)
            case "pearson":
                return (self.y - mu) * np.sqrt(self.prior_weights / self.family.variance(mu))
            case "working":
                return (self.y - mu) / self.link.mu_eta(self.mode.eta)
        return self.y - mu

    def drawn(self, eta: Floats) -> Frame:
        if self.family.family != "poisson":
            return binomial_draws(self.frame, self.link.linkinv(eta), self.prior_weights)
        if (self.prior_weights != 1).any():
            warn("ignoring prior weights")
        return poisson_draws(self.frame, self.link.linkinv(eta))

    @public
    def get_deviance(self) -> float:
        """The sum of the squared deviance residuals."""
        return float(np.square(self.residual_array("deviance")).sum())


def _search(model: Laplace, points: int, most: int) -> tuple[Minimum, Mode, float]:
    """Theta, the mode there, and the deviance."""
    random = model.random
    surface = Surface(model, points, *model.first_guess(random.scaling @ random.start))
    found = surface.search(most)
    theta = random.settled(found.at[: random.parameter_count])
    mode = surface.mode(theta, found.at[random.parameter_count :])
    return found._replace(at=theta), mode, model.deviance(theta, mode, points)[0]


def _saturated(family: Family, response: Response) -> float:
    """What turns a deviance into minus twice a log-likelihood."""
    return family.aic(response, response.y, 0.0)


@records_call
def glmer(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    family: FamilyLike = "gaussian",
    control: MixedControl | None = None,
    *,
    nAGQ: int = 1,
    subset: VectorLike | None = None,
    weights: VectorLike | None = None,
    na_action: NaAction | None = None,
    offset: VectorLike | None = None,
    contrasts: Contrasts | None = None,
) -> GeneralizedMixedModel:
    """Fit a generalized linear mixed model (lme4's `glmer`).

    Args:
        formula: The model, with random effects such as `(1 | g)`, `(x | g)`, `(x || g)` and `(1 | a/b)`.
        data: The table that holds the variables.
        family: `binomial` or `poisson`, with any of its links.
        control: Settings from `glmerControl`.
        nAGQ: The number of quadrature points. 1 is Laplace's approximation, and 0 is a rougher and quicker one.
        subset: The rows to use, as R text such as "x > 0" or as an array.
        weights: Each row's prior weight, such as a proportion's number of trials.
        na_action: Rows with missing values meet "na.omit" (the default), "na.exclude" or "na.fail".
        offset: A known part of the linear predictor.
        contrasts: It maps factors to names such as "contr.sum", or to matrices.

    >>> rprint(fixef(glmer("count ~ 1 + (1 | spray)", data("InsectSprays"), poisson)), digits=3)
    (Intercept)
           1.97
    """
    family, points = to_family(family), check_count(check_number(nAGQ, "nAGQ", 0, _MOST_POINTS), "nAGQ", 0)
    if (family.family, family.link) == ("gaussian", "identity"):
        warn("calling glmer() with family=gaussian (identity link) as a shortcut to lmer() is deprecated")
        rows = {"subset": subset, "weights": weights, "na_action": na_action, "offset": offset}
        return inspect.unwrap(lmer)(call, formula, data, True, control, contrasts=contrasts, **rows)
    if family.is_quasi:
        raise ArgumentError('"quasi" families cannot be used in glmer: a random effect for each row does their work')
    if family.family not in ("binomial", "poisson"):
        raise ArgumentError(f"glmer() fits the binomial and poisson families, not {family.family}")
    control = control or glmerControl()
    specification, frame, random = prepare(formula, data, control, False, subset, weights, offset, na_action)
    if points > 1 and random.parameter_count > 1:
        raise ArgumentError("nAGQ > 1 is only available for models with a single, scalar random-effects term")
    response, design = prepare_response(family, frame), build_design(frame, contrasts)
    if np.ptp(response.y) == 0:
        raise DataError(f"Response is constant: {frame.terms.response} is the same in every row used")
    fixed = build_fixed(design.on(frame), response.y)
    model = Laplace(random, fixed.x, response, family, frame.offset)
    try:
        found, mode, deviance = _search(model, points, control.most_evaluations)
        factor = model.factor(found.at, fixed.x, mode.slopes.expected)
    except np.linalg.LinAlgError as error:
        cause = _SEPARATED if family.is_always_valid else f"the {family.link} link gives means that are out of range"
        raise FitError(f"{error}: most likely {cause}") from None
    if mode.penalized < 1e-6 and response.is_binary:
        raise FitError(f"pwrssUpdate did not converge in (maxit) iterations: {_SEPARATED}")
    is_separated = np.linalg.svd(factor.fixed_triangle, compute_uv=False).min(initial=1) < 1e-2
    failure = _SEPARATED if is_separated else found.failure
    return GeneralizedMixedModel(
        call=call,
        frame=frame,
        design=design,
        fitter=glmer,
        settings={"family": family, "control": control, "nAGQ": points, "contrasts": snapshot(contrasts)},
        written=specification.formula,
        fixed=fixed,
        random=random,
        y=response.y,
        theta=found.at,
        beta=mode.beta,
        effects=mode.effects,
        factor=factor,
        # lme4 leaves the saturated model's share out of a quadrature's log-likelihood.
        criterion_value=float(deviance + (_saturated(family, response) if points < 2 else 0.0)),
        converged=not failure,
        notes=convergence_notes(control, random, found.at, failure),
        evaluations=found.evaluations,
        family=family,
        nAGQ=points,
        laplace=model,
        mode=mode,
    )
