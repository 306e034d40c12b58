"""Jobs for designed experiments."""

from benchmarks.jobs import Job, modelled

JOBS = [
    modelled("aov, Error()", "summary(aov({}, data=d))", "y ~ x1 + g + Error(many)", 10_000),
    modelled("manova", "summary(manova({}, data=d))", "cbind(y, x1, x2) ~ g + x3"),
    Job("model.tables", 'model.tables(aov(y ~ g, d), "means")', 'model_tables(aov("y ~ g", d), "means")'),
    Job("pairwise.t.test", "pairwise.t.test(d$y, d$g)", 'pairwise_t_test(d["y"], d["g"])'),
    Job("pairwise.wilcox.test", "pairwise.wilcox.test(d$y, d$g)", 'pairwise_wilcox_test(d["y"], d["g"])'),
    Job("oneway.test", "oneway.test(y ~ g, d)", 'oneway_test("y ~ g", d)'),
    Job("bartlett.test", "bartlett.test(y ~ g, d)", 'bartlett_test("y ~ g", d)'),
    Job("friedman.test", "friedman.test(x)", "friedman_test(x)", 10_000),
]
