"""Random linear mixed models, with Satterthwaite's and Kenward and Roger's tests."""

import re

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
        'lmer = __import__("rmodels.lmerTest").lmerTest.lmer',
    )
    steps = linear(rng, options)
    # R's Kenward-Roger method ignores weights, and its Anova fails on a model with no terms.
    lines = rng.sample(_VERBS + _REML_VERBS * (not re.search("REML|weights|~ 1 ", steps[-1].r)), 3)
    return [start, *steps, *(Step(line, port(line)) for line in lines)]
