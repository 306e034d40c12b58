"""lmerTest's `lmer` and `ranova`, giving R's values."""

from rmodels import lmerTest
from rmodels.values.objects import giving_r_values

__all__ = ["lmer", "ranova"]

lmer, ranova = giving_r_values(lmerTest.lmer), giving_r_values(lmerTest.ranova)
