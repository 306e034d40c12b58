"""Analysis of variance: `aov`, and Tukey's comparisons of its means."""

from rmodels.models.aov.fit import VarianceModel, VarianceSummary, aov, summary_lm
from rmodels.models.aov.tukey import TukeyHSD, TukeyIntervals

__all__ = ["TukeyHSD", "TukeyIntervals", "VarianceModel", "VarianceSummary", "aov", "summary_lm"]
