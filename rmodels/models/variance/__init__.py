"""Analysis of variance: `aov`, and Tukey's comparisons of its means."""

from rmodels.models.variance.fit import aov, summary_lm
from rmodels.models.variance.tukey import TukeyHSD

__all__ = ["TukeyHSD", "aov", "summary_lm"]
