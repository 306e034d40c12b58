"""Marginal means, and comparisons that allow for their number."""

from rmodels.comparisons.contrasts import contrast, eff_size
from rmodels.comparisons.general import GeneralHypotheses, glht
from rmodels.comparisons.grid import EmmGrid, EmmList
from rmodels.comparisons.joint import joint_tests, test
from rmodels.comparisons.layout import GridSummary
from rmodels.comparisons.letters import LetterDisplay, cld
from rmodels.comparisons.means import emmeans, emtrends
from rmodels.comparisons.procedures import Chisqtest, Ftest, adjusted, adjusted_calpha, univariate, univariate_calpha
from rmodels.comparisons.reference import ref_grid, regrid
from rmodels.comparisons.statements import contrMat, mcp

__all__ = [
    "Chisqtest", "EmmGrid", "EmmList", "Ftest", "GeneralHypotheses", "GridSummary", "LetterDisplay", "adjusted",
    "adjusted_calpha", "cld", "contrMat", "contrast", "eff_size", "emmeans", "emtrends", "glht", "joint_tests", "mcp",
    "ref_grid", "regrid", "test", "univariate", "univariate_calpha",
]  # fmt: skip
