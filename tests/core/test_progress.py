"""Long work shows that it is going on, and hears Ctrl-C."""

import _thread
import io
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest

import rmodels as r
from rmodels.core import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("kind", "patience", "is_shown"), [(Terminal, 0, True), (Terminal, 60, False), (io.StringIO, 0, False)]
)
def test_only_slow_work_on_a_terminal_shows_a_bar(kind, patience, is_shown, monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream := kind())
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", patience)

    def slow(x):
        for _ in range(1000 if is_shown else 30):
            time.sleep(0.01 * (not stream.getvalue()))
        return x

    r.lm("dist ~ slow(speed)", r.data("cars"))
    assert ("lm()" in stream.getvalue()) == is_shown


JOBS = {
    "npreg": lambda d: r.npreg("y ~ x + u", data=d, bws=[1, 1]),
    "ksmooth": lambda d: r.ksmooth(d["x"], d["y"], "normal", 9),
    "lowess": lambda d: r.lowess(d["x"], d["y"], delta=0, iter=1000),
}


@pytest.mark.parametrize("job", JOBS)
def test_a_compiled_loop_can_be_interrupted(job):
    d = pd.DataFrame(np.random.default_rng(0).normal(size=(300_000, 3)), columns=list("yxu"))
    JOBS[job](d[:30])
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        JOBS[job](d)
