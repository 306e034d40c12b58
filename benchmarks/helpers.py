"""Jobs for the helpers around a regression."""

from benchmarks.jobs import TERMS, Job

JOBS = [
    Job("lrtest", "lmtest::lrtest(fit)", "lrtest(fit)"),
    Job("waldtest", "lmtest::waldtest(fit)", "waldtest(fit)"),
    Job("vcovCL", "sandwich::vcovCL(fit, round(d$x1, 1))", 'vcovCL(fit, d["x1"].round(1))'),
    Job("hat", "sum(hat(model.matrix(fit)))", "hat(model_matrix(fit)).sum()"),
    Job("durbinWatsonTest", "car::durbinWatsonTest(fit)", "durbinWatsonTest(fit)", 10_000),
    Job(
        "powerTransform",
        f"summary(car::powerTransform(exp(y / 10) ~ {TERMS}, d))",
        f'summary(powerTransform("exp(y / 10) ~ {TERMS}", d))',
    ),
    Job("residualPlots", "car::residualPlots(fit, plot=FALSE)", "residualPlots(fit, plot=False)"),
]
