"""What each kind of model predicts on a grid, with the degrees of freedom that emmeans gives it."""

import math
from typing import TypeAlias

import numpy as np
from scipy import linalg, special

from rmodels.comparisons.cells import Combinations, text_levels
from rmodels.comparisons.functions import Basis, LinearFunctions
from rmodels.comparisons.grid import EmmGrid
from rmodels.comparisons.scales import CENTRED_LOG_RATIO, Scale, scale_of
from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError
from rmodels.formulas.frame import ModelFrame
from rmodels.inference.coefficient_tests import Covariance, supplied_root
from rmodels.inference.links import Link
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.models.categorical import MultinomialModel, OrdinalModel
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.glm.base import FamilyModel
from rmodels.models.mixed import LinearMixedModel
from rmodels.models.rlm.fit import RobustModel
from rmodels.numerics import Floats
from rmodels.printing.text import tell

Fit: TypeAlias = HasLinearPredictor | OrdinalModel | MultinomialModel
_MOST_ROWS_FOR_DF = 3_000
_ORDINAL_MODES = ("latent", "linear.predictor", "cum.prob", "exc.prob", "prob", "mean.class")


def basis_of(fit: Fit, vcov: Covariance | None, lmer_df: str | None) -> tuple[Basis, list[str]]:
    """The coefficients, and any note on their degrees of freedom."""
    if isinstance(fit, OrdinalModel):
        if vcov is not None:
            raise ArgumentError("marginal means of a polr fit take no 'vcov'")
        return Basis(values=fit.all_estimates.values, root=fit.all_estimates.root, df=math.inf), []
    found = fit.estimates
    is_aliased = isinstance(fit, HasLinearPredictor) and found.is_aliased
    null_space = linalg.null_space(fit.row_space().T) if is_aliased else None  # type: ignore[union-attr]
    basis = Basis(values=found.usable_values, root=supplied_root(fit, vcov), df=_df(fit), null_space=null_space)
    if not isinstance(fit, LinearMixedModel):
        return basis, []
    if lmer_df is None and len(fit.frame) > _MOST_ROWS_FOR_DF:
        tell("Note: D.f. calculations have been disabled because the number of observations exceeds 3000.\n"
             'To enable adjustments, add lmer_df="satterthwaite" or lmer_df="kenward-roger".')  # fmt: skip
        lmer_df = "asymptotic"
    method = choose((lmer_df or "k").lower(), ("kenward-roger", "satterthwaite", "asymptotic"), "lmer_df")
    if method != "asymptotic":
        source = fit.update(REML=True) if method == "kenward-roger" and not fit.by_reml else fit
        small = source.small_sample(method.title())
        root = small.estimates.root * math.sqrt(small.estimates.scale) if vcov is None else basis.root
        basis = basis.replace(root=root, df=small.df)
    return basis, [f"Degrees-of-freedom method: {method}"]


def _df(fit: Fit) -> float:
    if isinstance(fit, AdditiveModel) or (isinstance(fit, FamilyModel) and fit.family.family in ("gaussian", "Gamma")):
        return fit.df_residual
    if isinstance(fit, MultinomialModel):
        return fit.edf
    return math.nan if isinstance(fit, RobustModel) else fit.estimates.df


def predictions(fit: Fit, basis: Basis, grid: Combinations, frame: ModelFrame, mode: str | None) -> EmmGrid:
    """`frame` has the model's variables on the rows of `grid`."""
    offset = np.zeros(grid.count) if frame.offset is None else frame.offset
    if isinstance(fit, OrdinalModel):
        mode = choose(mode or "latent", _ORDINAL_MODES, "mode")
        return _ordinal(fit, basis, grid, fit.design.on(frame).dense()[:, fit.columns], offset, mode)
    if isinstance(fit, MultinomialModel):
        return _multinomial(
            fit, basis, grid, fit.design.on(frame).dense(), choose(mode or "prob", ("prob", "latent"), "mode")
        )
    if mode is not None:
        raise ArgumentError("'mode' is only for polr and multinom fits")
    functions = LinearFunctions(basis=basis, rows=fit.rows_on(frame).dense(), offset=offset)
    family = getattr(getattr(fit, "family", None), "family", "")
    return EmmGrid(combinations=grid, functions=functions, scale=scale_of(fit.link, family, fit.frame))


def _for_each(grid: Combinations, name: str, levels: list[str]) -> Combinations:
    return grid.within(Combinations.crossing({name: text_levels(levels)}))


def _curved(basis: Basis, values: Floats, slopes: Floats) -> LinearFunctions:
    return LinearFunctions.tangent(basis, values.ravel(), slopes.reshape(values.size, -1))


class _Cumulative(Link):
    def __init__(self, fit: OrdinalModel) -> None:
        self.name, self.fit = "logit" if fit.method == "logistic" else fit.method, fit

    def linkinv(self, eta: Floats) -> Floats:
        return self.fit.latent.cdf(eta)

    def mu_eta(self, eta: Floats) -> Floats:
        return self.fit.latent.density(eta)


def _ordinal(fit: OrdinalModel, basis: Basis, grid: Combinations, x: Floats, offset: Floats, mode: str) -> EmmGrid:
    """P(Y <= k) is the latent distribution at threshold k less x b. The arrays have a layer for each threshold."""
    cuts = fit.zeta.index.tolist()
    rows = np.array([np.hstack((-x, np.tile(unit, (len(x), 1)))) for unit in np.eye(len(cuts))])
    eta = rows @ basis.values - offset
    if mode == "latent":
        return EmmGrid(combinations=grid, functions=_curved(basis, -eta.mean(axis=0), -rows.mean(axis=0)))
    if mode == "linear.predictor":
        link = _Cumulative(fit)
        scale = Scale(name=link.name, link=link, heading="cumprob")
        return EmmGrid(combinations=_for_each(grid, "cut", cuts), functions=_curved(basis, eta, rows), scale=scale)
    values, slopes = fit.latent.cdf(eta), fit.latent.density(eta)[..., None] * rows
    if mode == "prob":
        values, slopes = np.diff(values, axis=0, prepend=0, append=1), np.diff(slopes, axis=0, prepend=0, append=0)
        grid = _for_each(grid, str(fit.frame.terms.response), list(fit.lev))
    elif mode == "mean.class":
        values, slopes = len(fit.lev) - values.sum(axis=0), -slopes.sum(axis=0)
    else:
        values, slopes = (values, slopes) if mode == "cum.prob" else (1 - values, -slopes)
        grid = _for_each(grid, "cut", cuts)
    return EmmGrid(combinations=grid, functions=_curved(basis, values, slopes), heading=mode.replace("cum.", "cum"))


def _multinomial(fit: MultinomialModel, basis: Basis, grid: Combinations, x: Floats, mode: str) -> EmmGrid:
    """The arrays have a layer for each category. The latent values are the log probabilities less their mean."""
    count = len(fit.lev)
    rows = np.array([np.kron(centred, x) for centred in np.eye(count)[:, 1:] - 1 / count])
    eta, grid = rows @ basis.values, _for_each(grid, str(fit.frame.terms.response), list(fit.lev))
    if mode == "latent":
        return EmmGrid(combinations=grid, functions=_curved(basis, eta, rows), scale=CENTRED_LOG_RATIO)
    shares = special.softmax(eta, axis=0)[..., None]
    slopes = shares * (rows - (shares * rows).sum(axis=0))
    return EmmGrid(combinations=grid, functions=_curved(basis, shares, slopes), heading="prob")
