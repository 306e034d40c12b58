"""Results as tables, as R's package broom gives them: `tidy`, `glance` and `augment`."""

from rmodels.tidying import (
    estimates,  # noqa: F401 (they register the verbs)
    hypotheses,  # noqa: F401 (they register the verbs)
    observations,  # noqa: F401 (they register the verbs)
    overall,  # noqa: F401 (they register the verbs)
)
from rmodels.tidying.verbs import augment, glance, tidy

__all__ = ["augment", "glance", "tidy"]
