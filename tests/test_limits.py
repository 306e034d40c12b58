"""Input past a limit in docs/limits.md is refused before the memory is taken."""

import subprocess
import sys

import pytest

PROGRAM = """
import resource, sys
import numpy as np, pandas as pd
from rmodels import *

rng = np.random.default_rng(1)
d = pd.DataFrame(rng.normal(size=(200, 41))).add_prefix("x").rename(columns={"x0": "y"})
tall = pd.DataFrame({"y": rng.normal(size=100_000), "id": np.arange(100_000), "g": np.arange(100_000) % 9000})
with open("/proc/self/statm") as sizes:
    cap = int(sizes.read().split()[0]) * resource.getpagesize() + 700 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for line in sys.stdin.read().splitlines():
    try:
        eval(line)
        print("accepted")
    except Exception as error:
        print(type(error).__name__)
"""
PAST_A_LIMIT = [
    'lm("y ~ " + " + ".join(["x1"] * 100_000), d)',
    'lm("y ~ " + "(" * 5000 + "x1" + ")" * 5000, d)',
    'lm("y ~ I(" + "-" * 5000 + "x1)", d)',
    'lm("y ~ I(x1" + "^2" * 5000 + ")", d)',
    'lm("y ~ x1" + "[1]" * 5000, d)',
    'lm("y ~ .^40", d)',
    'lm("y ~ " + " * ".join(d.columns[1:]), d)',
    'lm("y ~ (.^3):(.^3)", d)',
    'lm("y ~ I(1:1e12)", d)',
    'lm("y ~ seq(0, 1, by = 1e-12)", d)',
    'lm("y ~ rep(x1, 1e9)", d)',
    'lm("y ~ poly(x1, 1e9, raw = TRUE)", d)',
    'lm("y ~ bs(x1, df = 1e9)", d)',
    'lm("y ~ cut(x1, 1e9)", d)',
    'lm("y ~ factor(id)", tall)',
    'lm("y ~ factor(g)", tall)',
    'lm("y ~ C(factor(id), base = 2)", tall)',
    'lm("y ~ interaction(id, id)", tall)',
    'ols_step_all_possible(lm("y ~ .", d))',
]


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_each_limit_is_met_with_our_own_error_under_a_memory_cap():
    lines = "\n".join(PAST_A_LIMIT)
    done = subprocess.run([sys.executable, "-c", PROGRAM], input=lines, capture_output=True, text=True, check=True)
    assert dict(zip(PAST_A_LIMIT, done.stdout.split(), strict=True)) == dict.fromkeys(PAST_A_LIMIT, "LimitError")
