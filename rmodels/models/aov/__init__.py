"""Analysis of variance: `aov` and `manova`, their tables of means, and Tukey's comparisons."""

from rmodels.models.aov.fit import VarianceModel, aov, manova, summary_aov, summary_lm
from rmodels.models.aov.multivariate import ManovaModel, ManovaSummary, MultipleVarianceModel, ResponseSummaries
from rmodels.models.aov.strata import StratifiedModel
from rmodels.models.aov.stratum import Stratum, VarianceSummaries, VarianceSummary
from rmodels.models.aov.tables import ModelTables, model_tables
from rmodels.models.aov.tukey import TukeyHSD, TukeyIntervals

__all__ = [
    "ManovaModel", "ManovaSummary", "ModelTables", "MultipleVarianceModel", "ResponseSummaries", "StratifiedModel",
    "Stratum", "TukeyHSD", "TukeyIntervals", "VarianceModel", "VarianceSummaries", "VarianceSummary", "aov", "manova",
    "model_tables", "summary_aov", "summary_lm",
]  # fmt: skip
