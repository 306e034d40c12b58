"""Mixed models. `many` is the grouping, and `g` crosses it."""

from benchmarks.jobs import Job, modelled

_LMER = "summary(lmer({}, data=d))"
_SLOPES = "y ~ x1 + x2 + x3 + (x1 | many)"

JOBS = [
    modelled("lmer, slopes", _LMER, _SLOPES),
    modelled("lmer, crossed", _LMER, "y ~ x1 + x2 + x3 + (1 | many) + (1 | g)"),
    modelled("lmer, profile", "confint(lmer({}, data=d), quiet=1)", "y ~ x1 + (1 | many)", 10_000),
    modelled("glmer", 'summary(glmer({}, d, "binomial"))', "b ~ x1 + x2 + x3 + (1 | many)", 20_000),
    modelled("glmer, quadrature", 'summary(glmer({}, d, "binomial", nAGQ=9))', "b ~ x1 + x2 + (1 | many)", 20_000),
    Job(
        "lmerTest, anova",
        f"anova(lmerTest::lmer({_SLOPES}, d))",
        f'anova(__import__("rmodels.lmerTest").lmerTest.lmer("{_SLOPES}", d))',
    ),
]
