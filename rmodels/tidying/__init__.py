"""Results as tables, as R's package broom gives them: `tidy`, `glance` and `augment`. And models side by side."""

from rmodels.tidying import categorical, comparisons, estimates, hypotheses, mixed, observations, overall  # noqa: F401 (they register with the verbs)
from rmodels.tidying.model_table import ModelComparison
from rmodels.tidying.side_by_side import modelsummary
from rmodels.tidying.verbs import TidyFrame, augment, glance, tidy

__all__ = ["ModelComparison", "TidyFrame", "augment", "glance", "modelsummary", "tidy"]
