"""Jobs for the bootstrap, simulation and the draws that go with them."""

from benchmarks.jobs import LARGE, TERMS, Job

JOBS = [
    Job(
        "boot of a mean, with intervals",
        'boot::boot.ci(boot::boot(d$y, function(x, i) mean(x[i]), 2000), type=c("perc", "bca"))',
        'boot_ci(boot(d["y"].to_numpy(), lambda x, i: x[i].mean(), 2000), type=["perc", "bca"])',
        10_000,
    ),
    *(
        Job(
            f"Boot of lm, {method}",
            f'summary(car::Boot(lm(y ~ {TERMS}, data=d), method="{method}"))',
            f'summary(Boot(lm("y ~ {TERMS}", data=d), method="{method}"))',
            10_000,
        )
        for method in ("case", "residual")
    ),
    Job(
        "simulate",
        f"dim(simulate(lm(y ~ {TERMS}, data=d), 10))",
        f'simulate(lm("y ~ {TERMS}", data=d), 10).shape',
        LARGE,
    ),
    Job("rnbinom", "mean(rnbinom(nrow(d), 2, mu=9))", "mean(rnbinom(len(d), 2, mu=9))", LARGE),
    Job("rhyper", "mean(rhyper(nrow(d), 300, 700, 200))", "mean(rhyper(len(d), 300, 700, 200))", LARGE),
]
