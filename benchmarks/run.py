"""Time rmodels beside R and statsmodels on simulated data, and print a Markdown table.

usage: python -m benchmarks.run [--seed N] [--scale F] [--growth] [WORD ...]
The words choose jobs by name. Needs Rscript on PATH, or named in $RSCRIPT, and statsmodels.
With --growth it needs neither, and prints how time and memory grow from a tenth of the large size to all of it.
"""

import argparse
import contextlib
import importlib
import io
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
import tracemalloc
import warnings
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
from matplotlib import pyplot

import rmodels
from benchmarks import files
from benchmarks.jobs import GIVEN, SMALL
from rmodels.porting import port

SECONDS = 0.3
AREAS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if path.stem not in ("run", "startup"))
JOBS = [job for area in AREAS for job in importlib.import_module(f"benchmarks.{area}").JOBS]


def draw(rows, seed):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(rows, 10)) + rng.normal(size=(rows, 1)) / 2, columns=range(1, 11)).add_prefix("x")
    d["y"] = np.exp(d["x1"] / 3) + np.sin(d["x2"]) + d["x3"] / 4 + rng.normal(size=rows)
    d["b"] = (d["y"] + rng.logistic(size=rows) > 1).astype(int)
    for name, count in (("g", 5), ("many", min(1000, rows // 10))):
        d[name] = pd.Categorical([f"l{level}" for level in rng.integers(count, size=rows)])
    return d


def needed(line):
    return [name for name in GIVEN if re.search(rf"\b{name}\b(?![.(])|\b{name}\.", line)]


def prepared(job, scope):
    """The job's Python, the names that it runs among, and the fits that it needs."""
    if job.python:
        return f"rprint({job.python})", scope, needed(job.python)
    reading = f'd <- read.csv("{scope["path"].as_posix()}", stringsAsFactors = TRUE)\nn <- nrow(d)\n# timed\n'
    before, timed = port(reading + job.r.strip("{}")).text.split("# timed\n")
    exec(before, own := {})
    return timed, own, []


def runs(text, scope, fits):
    """Functions that do the job once. Each has fresh fits, so that nothing is already computed."""
    code = compile(text, "job", "exec")

    def run():
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            exec(code, scope)
        for number in pyplot.get_fignums():
            pyplot.figure(number).savefig(io.BytesIO(), format="pdf")

    while True:
        pyplot.close("all")
        scope |= {name: eval(GIVEN[name][1], scope) for name in fits}
        yield run


def median_time(*job):
    """The median of repeated runs after a first one."""
    times = []
    for run in runs(*job):
        if len(times) >= 3 and (sum(times[1:]) > SECONDS or len(times) >= 100):
            return statistics.median(times[1:])
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)


def peak_memory(*job):
    run = next(runs(*job))
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def times_in_r(jobs, path):
    lines = [
        {
            "given": [f"{name} <- {GIVEN[name][0]}" for name in needed(job.r)],
            "line": job.r,
            "draws": "plot" in job.name.lower(),
        }
        for job in jobs
    ]
    command = [os.environ.get("RSCRIPT", "Rscript"), Path(__file__).with_name("time.R"), path, json.dumps(lines)]
    return map(float, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()[-len(jobs) :])


@contextlib.contextmanager
def names_for(rows, seed):
    d = draw(rows, seed)
    wide = pd.DataFrame(np.random.default_rng(seed).normal(size=(min(rows, 200), 2000))).add_prefix("V")
    with tempfile.TemporaryDirectory() as folder:
        d.to_csv(path := Path(folder, "d.csv"), index=False, float_format="%.7g")
        if rows <= files.LARGEST:
            files.write_copies(d, path)
        given = {"d": d, "x": d.iloc[:, :10].to_numpy(), "n": rows, "wide": wide, "path": path}
        yield {name: getattr(rmodels, name) for name in rmodels.__all__} | given


def measure(jobs, rows, seed):
    """For each job: its time in R, in rmodels, and in statsmodels if it has a line for that."""
    import statsmodels.api as sm
    import statsmodels.formula.api as smf

    with names_for(rows, seed) as scope:
        for job, in_r in zip(jobs, times_in_r(jobs, scope["path"])):
            peer = job.statsmodels and median_time(f"str({job.statsmodels})", scope | {"sm": sm, "smf": smf}, [])
            yield job.name, (rows, in_r, median_time(*prepared(job, scope)), peer)


def print_growth(jobs, seed):
    print("| Job | Rows | ms | Times a tenth's | MB | Times a tenth's |\n|---|--:|--:|--:|--:|--:|")
    for rows in sorted({job.large for job in jobs}):
        with names_for(rows // 10, seed) as few, names_for(rows, seed) as many:
            for job in (job for job in jobs if job.large == rows):
                small, large = prepared(job, few), prepared(job, many)
                times, peaks = ([find(*small), find(*large)] for find in (median_time, peak_memory))
                print(
                    f"| {job.name} | {rows:,} | {1e3 * times[1]:.1f} | {times[1] / times[0]:.1f} "
                    f"| {peaks[1] / 1e6:.1f} | {peaks[1] / peaks[0]:.1f} |"
                )


def rounded(number):
    return f"{float(f'{number:.2g}'):,g}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="multiply the rows of the large size")
    parser.add_argument("--growth", action="store_true")
    arguments = parser.parse_args()
    matplotlib.use("agg")
    warnings.simplefilter("ignore")
    jobs = [job for job in JOBS if any(word in job.name for word in arguments.words or [""])]
    if arguments.growth:
        return print_growth(jobs, arguments.seed)
    small, large = dict(measure(jobs, SMALL, arguments.seed)), {}
    for rows in sorted({job.large for job in jobs}):
        large |= measure([job for job in jobs if job.large == rows], int(rows * arguments.scale), arguments.seed)
    print(f"| Job | ms, {SMALL} rows | Against R | Rows | ms | Against R | Against statsmodels |\n|---|{'--:|' * 6}")
    for job in jobs:
        (_, r_small, ours_small, peer_small), (rows, r, ours, peer) = small[job.name], large[job.name]
        against = f"{rounded(peer_small / ours_small)}x, {rounded(peer / ours)}x" if peer else ""
        print(
            f"| {job.name} | {rounded(1e3 * ours_small)} | {rounded(r_small / ours_small)}x "
            f"| {rows:,} | {rounded(1e3 * ours)} | {rounded(r / ours)}x | {against} |"
        )


if __name__ == "__main__":
    main()
