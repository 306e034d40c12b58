"""Jobs for principal component regression and partial least squares."""

from benchmarks.jobs import LARGE, TERMS, Job

JOBS = [
    Job(
        f"{name}, {validation}",
        f'summary(pls::{name}(y ~ {TERMS}, data=d, scale=TRUE, validation="{validation}"))',
        f'summary({name}("y ~ {TERMS}", data=d, scale=True, validation="{validation}"))',
        large,
    )
    for name in ("pcr", "plsr")
    for validation, large in (("CV", LARGE), ("LOO", 2_000))
]
