"""Marginal means and multiple comparisons."""

from benchmarks.jobs import Job

JOBS = [
    Job("emmeans, pairs", "pairs(emmeans::emmeans(fit, ~ g))", 'pairs(emmeans(fit, "~ g"))'),
    Job("emtrends", 'emmeans::emtrends(fit, ~ g, var = "x1")', 'emtrends(fit, "~ g", var="x1")'),
    Job("joint_tests", "emmeans::joint_tests(fit)", "joint_tests(fit)"),
    Job(
        "glht, tests", 'summary(multcomp::glht(fit, multcomp::mcp(g = "Tukey")))', 'summary(glht(fit, mcp(g="Tukey")))'
    ),
    Job(
        "glht, intervals",
        'confint(multcomp::glht(fit, multcomp::mcp(g = "Tukey")))',
        'confint(glht(fit, mcp(g="Tukey")))',
    ),
]
