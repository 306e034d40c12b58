"""Random unbalanced designs, and simultaneous tests, intervals and letters for their factors."""

from tools.generators.emmeans import draw_table, step
from tools.transcripts import Step

LENIENCY = "≈"
_MODELS = [
    "lm(y ~ a, data=d)", "aov(y ~ a + b, data=d)", "lm(y ~ x + a, data=d)", "lm(y ~ 0 + a + b, data=d)",
    "lm(y ~ a + x, data=d, weights=w)", "glm(k ~ a + b, data=d, family=poisson)",
]  # fmt: skip
_FAMILIES = ["Tukey"] * 5 + ["Dunnett", "Dunnett", "Sequen", "GrandMean", "Williams", "AVE", "Changepoint"]
_ADJUSTMENTS = ["holm", "bonferroni", "none", "BH", "hochberg", "Shaffer", "free", "Westfall"]
_VERBS = [
    "g", "summary(g)", "confint(g)", 'summary(g, test=adjusted("ADJUST"))', "summary(g, test=Chisqtest())",
    "summary(g, test=univariate())", "confint(g, level=0.9, calpha=univariate_calpha())", "coef(g)",
]  # fmt: skip
_LETTERS = ["cld(g)", 'cld(summary(g, test=adjusted("holm")), decreasing=TRUE)']


def draw(rng):
    family, side = rng.choice(_FAMILIES), rng.choice(("two.sided",) * 4 + ("less", "greater"))
    lines = [
        f"fit <- {rng.choice(_MODELS)}",
        f'g <- glht(fit, mcp(a="{family}"), alternative="{side}")',
        *rng.sample(_VERBS + _LETTERS * (2 * (family == "Tukey")), 3),
    ]
    steps = [Step("library(multcomp)", "None"), *draw_table(rng)]
    return steps + [step(line.replace("ADJUST", rng.choice(_ADJUSTMENTS))) for line in lines]
