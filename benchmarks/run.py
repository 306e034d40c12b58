"""Time rmodels beside R and statsmodels on simulated data, and print a Markdown table.

usage: python -m benchmarks.run [--seed N] [--scale F] [WORD ...]
The words choose jobs by name. Needs Rscript on PATH, or named in $RSCRIPT, and statsmodels.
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
import warnings
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
from matplotlib import pyplot

import rmodels
from benchmarks.jobs import GIVEN, SMALL
from rmodels.porting import port

SECONDS = 0.3
AREAS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if path.stem != "run")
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


def time_line(line, scope):
    return median_time(f"rprint({line})", scope, needed(line))


def time_port(script, path):
    reading = f'd <- read.csv("{path.as_posix()}", stringsAsFactors = TRUE)\nn <- nrow(d)\n# timed\n'
    before, timed = port(reading + script.strip("{}")).text.split("# timed\n")
    exec(before, scope := {})
    return median_time(timed, scope)


def median_time(text, scope, fits=()):
    """The median of repeated runs after a first one. Each has fresh fits, so that nothing is already computed."""
    code, times = compile(text, "job", "exec"), []
    while len(times) < 2 or (sum(times[1:]) < SECONDS and len(times) < 100):
        scope |= {name: eval(GIVEN[name][1], scope) for name in fits}
        with contextlib.redirect_stdout(io.StringIO()):
            start = time.perf_counter()
            exec(code, scope)
            for number in pyplot.get_fignums():
                pyplot.figure(number).savefig(io.BytesIO(), format="pdf")
            times.append(time.perf_counter() - start)
        pyplot.close("all")
    return statistics.median(times[1:])


def times_in_r(jobs, path):
    lines = [
        {"given": [f"{name} <- {GIVEN[name][0]}" for name in needed(job.r)], "line": job.r, "draws": "plot" in job.name}
        for job in jobs
    ]
    command = [os.environ.get("RSCRIPT", "Rscript"), Path(__file__).with_name("time.R"), path, json.dumps(lines)]
    return map(float, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()[-len(jobs) :])


def measure(jobs, rows, seed):
    """For each job: its time in R, in rmodels, and in statsmodels if it has a line for that."""
    import statsmodels.api as sm
    import statsmodels.formula.api as smf

    d = draw(rows, seed)
    scope = {name: getattr(rmodels, name) for name in rmodels.__all__} | {"sm": sm, "smf": smf}
    wide = pd.DataFrame(np.random.default_rng(seed).normal(size=(min(rows, 200), 2000))).add_prefix("V")
    with tempfile.TemporaryDirectory() as folder:
        d.to_csv(path := Path(folder, "d.csv"), index=False, float_format="%.7g")
        scope |= {"d": d, "x": d.iloc[:, :10].to_numpy(), "n": rows, "wide": wide, "path": path}
        for job, in_r in zip(jobs, times_in_r(jobs, path)):
            peer = job.statsmodels and time_line(f"str({job.statsmodels})", scope)
            ours = time_line(job.python, scope) if job.python else time_port(job.r, path)
            yield job.name, (rows, in_r, ours, peer)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="multiply the rows of the large size")
    arguments = parser.parse_args()
    matplotlib.use("agg")
    warnings.simplefilter("ignore")
    jobs = [job for job in JOBS if any(word in job.name for word in arguments.words or [""])]
    small, large = dict(measure(jobs, SMALL, arguments.seed)), {}
    for rows in sorted({job.large for job in jobs}):
        large |= measure([job for job in jobs if job.large == rows], int(rows * arguments.scale), arguments.seed)
    print(f"| Job | ms, {SMALL} rows | Against R | Rows | ms | Against R | Against statsmodels |\n|---|{'--:|' * 6}")
    for job in jobs:
        (_, r_small, ours_small, peer_small), (rows, r, ours, peer) = small[job.name], large[job.name]
        against = f"{peer_small / ours_small:.0f}x, {peer / ours:.0f}x" if peer else ""
        print(
            f"| {job.name} | {1e3 * ours_small:.2f} | {r_small / ours_small:.1f}x "
            f"| {rows:,} | {1e3 * ours:.1f} | {r / ours:.1f}x | {against} |"
        )


if __name__ == "__main__":
    main()
