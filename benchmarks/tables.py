"""Jobs for tables of counts, their tests, and descriptions of a sample."""

from benchmarks.jobs import Job

JOBS = [
    Job("xtabs", "ftable(xtabs(y ~ g + b, d))", 'ftable(xtabs("y ~ g + b", d))', 1_000_000),
    Job("fisher_test, 2 by 2", "fisher.test(d$b, d$x1 > 0)", 'fisher_test(d["b"], d["x1"] > 0)'),
    Job("fisher_test, 2 by 5", "fisher.test(d$b, d$g, workspace=2e7)", 'fisher_test(d["b"], d["g"])', 500),
    Job("mantelhaen_test", "mantelhaen.test(d$b, d$x1 > 0, d$g)", 'mantelhaen_test(d["b"], d["x1"] > 0, d["g"])'),
    Job("ks_test", "ks.test(d$x1, d$x2)", 'ks_test(d["x1"], d["x2"])', 1_000_000),
    Job("density", "density(d$y)", 'density(d["y"])', 1_000_000),
    Job("acf", "acf(d$y, plot=FALSE)", 'acf(d["y"], plot=False)', 1_000_000),
]
