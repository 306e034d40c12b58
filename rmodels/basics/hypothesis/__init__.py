"""Classical tests, which share one result and printer."""

from rmodels.basics.hypothesis.association import cor_test
from rmodels.basics.hypothesis.contingency import chisq_test
from rmodels.basics.hypothesis.groups import kruskal_test, leveneTest
from rmodels.basics.hypothesis.student import t_test
from rmodels.basics.hypothesis.wilcoxon import wilcox_test

__all__ = ["chisq_test", "cor_test", "kruskal_test", "leveneTest", "t_test", "wilcox_test"]
