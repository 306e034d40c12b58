"""Classical tests, which share one result and printer."""

from rmodels.hypothesis.adjustment import p_adjust
from rmodels.hypothesis.association import cor_test
from rmodels.hypothesis.contingency import ChiSquaredTest, chisq_test
from rmodels.hypothesis.friedman import friedman_test
from rmodels.hypothesis.groups import kruskal_test, leveneTest
from rmodels.hypothesis.kolmogorov import ks_test
from rmodels.hypothesis.normality import shapiro_test
from rmodels.hypothesis.pairwise import PairwiseTests, pairwise_t_test, pairwise_wilcox_test
from rmodels.hypothesis.portmanteau import Box_test
from rmodels.hypothesis.power import PowerCalculation, power_t_test
from rmodels.hypothesis.proportions import binom_test, prop_test
from rmodels.hypothesis.result import ConfidenceInterval, HypothesisTest, NamedNumber
from rmodels.hypothesis.student import StudentTest, t_test
from rmodels.hypothesis.tables import FisherTest, fisher_test, mantelhaen_test, mcnemar_test
from rmodels.hypothesis.variances import bartlett_test, oneway_test, var_test
from rmodels.hypothesis.wilcoxon import wilcox_test

__all__ = [
    "Box_test", "ChiSquaredTest", "ConfidenceInterval", "FisherTest", "HypothesisTest", "NamedNumber", "PairwiseTests",
    "PowerCalculation", "StudentTest", "bartlett_test", "binom_test", "chisq_test", "cor_test", "fisher_test",
    "friedman_test", "kruskal_test", "ks_test", "leveneTest", "mantelhaen_test", "mcnemar_test", "oneway_test",
    "p_adjust", "pairwise_t_test", "pairwise_wilcox_test", "power_t_test", "prop_test", "shapiro_test", "t_test",
    "var_test", "wilcox_test",
]  # fmt: skip
