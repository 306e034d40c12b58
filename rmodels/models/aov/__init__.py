"""Analysis of variance: `aov`, and Tukey's comparisons of its means."""

from rmodels.models.aov.fit import aov, summary_lm
from rmodels.models.aov.tukey import TukeyHSD

__all__ = ["TukeyHSD", "aov", "summary_lm"]
