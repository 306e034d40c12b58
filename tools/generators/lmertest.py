"""Random linear mixed models, with Satterthwaite's and Kenward and Roger's tests."""

from tools.generators.mixed import linear, port
from tools.transcripts import Step

LENIENCY = "~"

_VERBS = [
    "summary(fit)", "summary(fit)", "anova(fit)", "anova(fit, type=1)", "anova(fit, type=2)", "drop1(fit)",
    "ranova(fit)", "ranova(fit, reduce.terms=FALSE)",
]  # fmt: skip
_REML_VERBS = ['anova(fit, ddf="Kenward-Roger")', 'summary(fit, ddf="Kenward-Roger")', 'Anova(fit, test="F")']


def draw(rng):
    options = rng.choice(([], [], [], ["REML=FALSE"]))
    start = Step(
        "library(lmerTest); library(car); lmer <- lmerTest::lmer",
        'lmer = __import__("rmodels.lmerTest").lmerTest.lmer; from rmodels.lmerTest import ranova',
    )
    lines = rng.sample(_VERBS + _REML_VERBS * (not options), 3)
    return [start, *linear(rng, options), *(Step(line, port(line)) for line in lines)]
