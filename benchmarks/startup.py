"""Time what a new process costs, and print a Markdown table.

usage: python -m benchmarks.startup
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rmodels.porting import port

_START = 'from rmodels import *; d = data("mtcars"); '
_LASSO = _START + 'glmnet(d[["wt", "hp"]], d["am"], family="{}")'
PROGRAMS = {
    "import pandas": "import pandas",
    "A summary of lm": _START + 'summary(lm("mpg ~ wt", d))',
    "The same with a factor": _START + 'summary(lm("mpg ~ wt + factor(cyl)", d))',
    "A plot": _START + 'import io; plot(d["wt"], d["mpg"]).figure.savefig(io.BytesIO(), format="pdf")',
    "A lasso": _LASSO.format("gaussian"),
    "A logistic lasso": _LASSO.format("binomial"),
}


def seconds(program, cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "MPLBACKEND": "agg"}
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def porting_seconds():
    """For each 500 lines of the two lectures."""
    scripts = [path.read_text("utf-8") for path in Path(__file__).parents[1].glob("examples/*.R")]
    start = time.perf_counter()
    for script in scripts:
        port(script)
    return (time.perf_counter() - start) * 500 / sum(script.count("\n") for script in scripts)


def main():
    print("| Process | Seconds | With nothing compiled yet |\n|---|--:|--:|")
    for name, program in PROGRAMS.items():
        with tempfile.TemporaryDirectory() as cache:
            first, *later = (seconds(program, cache) for _ in range(8))
        print(f"| {name} | {statistics.median(later):.2g} | {first:.2g} |")
    print(f"\nPorting takes {porting_seconds():.2g} s for each 500 lines.")


if __name__ == "__main__":
    main()
