"""What each kind of model predicts on a grid, with the degrees of freedom that emmeans gives it."""

import math

import numpy as np
from scipy import linalg

from rmodels.comparisons.cells import Combinations
from rmodels.comparisons.functions import Basis, LinearFunctions
from rmodels.comparisons.grid import EmmGrid
from rmodels.comparisons.scales import scale_of
from rmodels.comparisons.summaries import Settings
from rmodels.formulas.frame import ModelFrame
from rmodels.inference.coefficient_tests import Covariance, supplied_root
from rmodels.inference.estimates import root_of
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.glm.base import FamilyModel
from rmodels.models.rlm.fit import RobustModel


def basis_of(fit: HasLinearPredictor, vcov: Covariance | None, lmer_df: str | None) -> tuple[Basis, list[str]]:
    """The coefficients, and any note on their degrees of freedom."""
    found = fit.estimates
    null_space = linalg.null_space(fit.row_space().T) if found.is_aliased else None
    return Basis(values=found.usable_values, root=supplied_root(fit, vcov), df=_df(fit), null_space=null_space), []


def _df(fit: HasLinearPredictor) -> float:
    if isinstance(fit, AdditiveModel) or (isinstance(fit, FamilyModel) and fit.family.family in ("gaussian", "Gamma")):
        return fit.df_residual
    return math.nan if isinstance(fit, RobustModel) else fit.estimates.df


def predictions(
    fit: HasLinearPredictor, basis: Basis, grid: Combinations, frame: ModelFrame, mode: str | None
) -> EmmGrid:
    """`frame` has the model's variables on the rows of `grid`."""
    offset = np.zeros(grid.count) if frame.offset is None else frame.offset
    functions = LinearFunctions(basis=basis, rows=fit.rows_on(frame).dense(), offset=offset)
    family, terms = getattr(getattr(fit, "family", None), "family", ""), fit.frame.terms
    scale = scale_of(fit.link, family, terms.formula.response)
    return EmmGrid(combinations=grid, functions=functions, scale=scale, counts=np.ones(grid.count), settings=Settings(), nesting={})
