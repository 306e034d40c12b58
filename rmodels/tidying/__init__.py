"""Results as tables, as R's package broom gives them: `tidy`, `glance` and `augment`."""

from rmodels.tidying import categorical, comparisons, estimates, hypotheses, mixed, observations, overall  # noqa: F401 (they register with the verbs)
from rmodels.tidying.verbs import TidyFrame, augment, glance, tidy

__all__ = ["TidyFrame", "augment", "glance", "tidy"]
