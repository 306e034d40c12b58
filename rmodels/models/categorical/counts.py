"""`glm_nb` and its result."""

from collections.abc import Mapping
from typing import cast

import numpy as np

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import matched_keywords, public, records_call
from rmodels.core.matching import passes_on
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, VectorLike
from rmodels.errors import DataError, warn
from rmodels.formulas.frame import build_frame
from rmodels.formulas.matrix import build_design
from rmodels.inference.likelihood import LogLikelihood
from rmodels.inference.simulation import poisson_draws, repeated
from rmodels.language.call import Call
from rmodels.language.nodes import Constant
from rmodels.language.parser import parse
from rmodels.models.categorical.comparison import RatioTable, by_size, ratio_table
from rmodels.models.categorical.theta import alternate
from rmodels.models.glm.base import FamilyModel
from rmodels.models.glm.families import LinkLike, negative_binomial, poisson
from rmodels.models.glm.fit import GeneralizedModel, control_entries, first_estimate, glm_control, null_deviance_of
from rmodels.models.glm.irls import Control, held
from rmodels.models.glm.response import prepare_response
from rmodels.models.glm.simulation import gamma_draws
from rmodels.models.glm.summary import GeneralizedSummary
from rmodels.printing.containers import AnovaTable, Array, Frame
from rmodels.printing.numbers import format_number, round_decimals, round_significant, undefined
from rmodels.printing.result import prints_if_unused
from rmodels.values.inputs import snapshot

_THETA_FIELDS = ("theta", "SE_theta", "twologlik", "th_warn")


class NegativeBinomialSummary(GeneralizedSummary):
    """The result of `summary` on a `glm_nb` fit."""

    theta: float
    SE_theta: float
    twologlik: float
    th_warn: str | None

    r_fields = (*GeneralizedSummary.r_fields, *_THETA_FIELDS)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None, show_residuals: bool = False) -> str:
        decimals = int(max(2 - np.floor(np.log10(self.SE_theta)), 0)) if self.SE_theta > 0 else 0
        theta, error, likelihood = (
            format_number(round_decimals(value, places), nsmall=min(decimals, 20))
            for value, places in ((self.theta, decimals), (self.SE_theta, decimals), (self.twologlik, 3))
        )
        return (
            super().r_text(digits, signif_stars, show_residuals)
            + f"\n              Theta:  {theta} \n          Std. Err.:  {error} \n"
            + (f"Warning while fitting theta: {self.th_warn} \n" if self.th_warn else "")
            + f"\n 2 x log-likelihood:  {likelihood} \n"
        )


class NegativeBinomialModel(GeneralizedModel):
    """The result of `glm_nb`. What it has from `glm` holds theta fixed."""

    theta: float
    SE_theta: float
    twologlik: float
    th_warn: str | None

    r_fields = (*GeneralizedModel.r_fields, *_THETA_FIELDS)

    @property
    def log_likelihood(self) -> LogLikelihood:
        return LogLikelihood.of(self.twologlik / 2, self.rank + 1, len(self.frame))

    @property
    def aic(self) -> float:
        return 2 * (self.rank + 1) - self.twologlik

    def simulated(self, count: int) -> Frame:
        return poisson_draws(self.frame, gamma_draws(repeated(self.estimate.mu, count), self.theta))

    @public
    def extractAIC(self, scale: float = 0, k: float = 2) -> Array:
        """The degrees of freedom and the AIC that `step` uses. As in R, neither counts theta.

        Args:
            scale: It changes nothing, since only a linear model uses it.
            k: The penalty for each degree of freedom.
        """
        return (super().extractAIC(scale, k) - [0, 2]).view(Array)

    @prints_if_unused
    @public
    def summary(self, dispersion: float | None = None, correlation: bool = False) -> NegativeBinomialSummary:
        """The summary of a `glm`, and theta with its standard error.

        Args:
            dispersion: A known dispersion to use in place of 1.
            correlation: Whether to print the correlations of the coefficients too.
        """
        found = super().summary(dispersion, correlation)
        return found.recast(NegativeBinomialSummary, **{name: self[name] for name in _THETA_FIELDS})

    @public
    def get_anova(  # type: ignore[override]
        self, *others: FamilyModel, test: str | bool | None = "Chisq"
    ) -> AnovaTable | RatioTable:
        """The analysis of deviance of this fit's terms with theta held, or likelihood ratio tests of several fits.

        Args:
            *others: More fits by `glm_nb`.
            test: The test of one fit's terms, as for a `glm`.
        """
        if not others:
            warn("tests made without re-estimating 'theta'")
            return super().get_anova(test=test)
        fits = by_size(cast(list[NegativeBinomialModel], [self, *others]), NegativeBinomialModel)
        theta, df, likelihoods = np.array([(fit.theta, fit.df_residual, fit.twologlik) for fit in fits]).T
        measures = {"theta": theta, "Resid. df": df, "   2 x log-lik.": likelihoods}
        return ratio_table("Negative Binomial Models", fits, measures, "   df", -likelihoods)


@records_call
@passes_on(glm_control)
def glm_nb(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    weights: VectorLike | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    start: VectorLike | None = None,
    etastart: VectorLike | None = None,
    mustart: VectorLike | None = None,
    control: Mapping[str, object] | None = None,
    method: str = "glm.fit",
    model: bool = True,
    x: bool = False,
    y: bool = True,
    contrasts: Contrasts | None = None,
    *,
    init_theta: float | None = None,
    link: LinkLike = "log",
    **controls: object,
) -> NegativeBinomialModel:
    """Fit a negative binomial regression, and estimate its theta (MASS's `glm.nb`).

    Args:
        formula: The model, such as "y ~ x + offset(log(t))".
        data: The table that holds the variables.
        weights: The prior weights, as R text or an array.
        subset: The rows to use, as R text or an array.
        na_action: What to do with incomplete rows: "na.omit", "na.exclude" or "na.fail".
        start: The coefficients to start from.
        etastart: The linear predictors to start from.
        mustart: The means to start from.
        control: A dict of `glm_control`'s arguments.
        method: It must be "glm.fit".
        model: It changes nothing, since the field `model` is always there.
        x: It changes nothing, since the field `x` is always there.
        y: It changes nothing, since the field `y` is always there.
        contrasts: A dict from factors to names such as "contr.sum", or to matrices.
        init_theta: The theta to start from. Without it, the first fit is a Poisson one.
        link: The link function: "log", "sqrt" or "identity".
        **controls: `glm_control`'s arguments may also be given directly.

    >>> rprint(glm_nb("breaks ~ wool + tension", data=data("warpbreaks")).theta)
    [1] 9.944385
    """
    choose(method, ("glm.fit",), "method")
    limits = Control(**glm_control(**matched_keywords(glm_control, control_entries(control) | controls)))
    initial = 1.0 if init_theta is None else check_number(init_theta, "init_theta", above=0)
    family = negative_binomial(initial, link).replace(estimates_dispersion=False)
    frame = build_frame(formula, data, subset, weights, None, na_action)
    response, design = prepare_response(family, frame), build_design(frame, contrasts)
    if not response.weights @ response.y:
        raise DataError(f"theta cannot be estimated: {frame.terms.response} is zero in every row")
    rows, quiet = design.on(frame), limits._replace(trace=False)
    first = first_estimate(rows, response, family if init_theta else poisson(link), quiet, start, etastart, mustart)
    estimate, theta, likelihood = alternate(held(rows), first, family, frame.offset, limits)
    shown = round_significant(theta.value, 10)  # R writes this into the call, so `update` starts from it
    kept = {"start": start, "etastart": etastart, "mustart": mustart, "contrasts": contrasts}
    settings = {name: snapshot(value) for name, value in kept.items() if value is not None}
    return NegativeBinomialModel(
        call=call.updated(init_theta=Constant(shown), link=call.arguments.get("link", parse("log"))),
        frame=frame,
        design=design,
        fitter=glm_nb,
        settings=settings | {"control": limits._asdict(), "init_theta": shown, "link": link},
        estimate=estimate,
        triangle=estimate.triangle,
        solution=estimate.solution,
        iter=estimate.iterations,
        boundary=estimate.boundary,
        iteration_control=limits,
        null_deviance=null_deviance_of(estimate, design.intercept, frame.offset, quiet),
        theta=theta.value,
        SE_theta=undefined(theta.error),
        twologlik=2 * likelihood,
        th_warn=theta.trouble,
    )
