"""Results as tables, as R's package broom gives them: `tidy`, `glance` and `augment`."""

from rmodels.tidying import estimates, hypotheses, observations, overall  # noqa: F401 (they register the verbs)
from rmodels.tidying.verbs import augment, glance, tidy

__all__ = ["augment", "glance", "tidy"]
