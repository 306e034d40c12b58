"""Base plots to time, on the data that `jobs.py` describes."""

from benchmarks.jobs import Job, modelled

JOBS = [
    modelled("boxplot", "boxplot({}, data=d)", "y ~ g"),
    modelled("plot by stripchart", 'stripchart({}, data=d, method="jitter")', "y ~ g"),
    modelled("coplot", "coplot({}, data=d)", "y ~ x1 | g"),
    Job("mosaicplot", "mosaicplot(table(d$g, d$b))", 'mosaicplot(table(d["g"], d["b"]))'),
]
