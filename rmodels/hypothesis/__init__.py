"""Classical tests, which share one result and printer."""

from rmodels.hypothesis.adjustment import p_adjust
from rmodels.hypothesis.association import cor_test
from rmodels.hypothesis.contingency import ChiSquaredTest, chisq_test
from rmodels.hypothesis.groups import kruskal_test, leveneTest
from rmodels.hypothesis.normality import shapiro_test
from rmodels.hypothesis.result import ConfidenceInterval, HypothesisTest, NamedNumber
from rmodels.hypothesis.student import StudentTest, t_test
from rmodels.hypothesis.wilcoxon import wilcox_test

__all__ = [
    "ChiSquaredTest", "ConfidenceInterval", "HypothesisTest", "NamedNumber", "StudentTest", "chisq_test", "cor_test",
    "kruskal_test", "leveneTest", "p_adjust", "shapiro_test", "t_test", "wilcox_test",
]  # fmt: skip
