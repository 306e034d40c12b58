"""Linear models: `lm`, and the verbs on its result."""

from rmodels.models.linear import anova, multivariate, prediction, summary, verbs  # noqa: F401 (they register the verbs)
from rmodels.models.linear.fit import lm

__all__ = ["lm"]
