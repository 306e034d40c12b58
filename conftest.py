"""Examples run after `from rmodels import *`, and no test leaves options or figures to another."""

import os
import sys

import numpy as np
import pandas as pd
import pytest

import rmodels

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(autouse=True, scope="session")
def _no_downloads(tmp_path_factory):
    """No test reaches CRAN or the user's cache, even from a process of its own."""
    folder = tmp_path_factory.mktemp("packages")
    os.environ.update(RMODELS_CRAN=(folder / "no-mirror").as_uri(), RMODELS_CACHE=str(folder / "cache"))


@pytest.fixture(autouse=True)
def _clean_state(doctest_namespace):
    doctest_namespace.update({name: getattr(rmodels, name) for name in rmodels.__all__}, np=np, pd=pd)
    saved = rmodels.options()
    yield
    rmodels.options(saved)
    if "matplotlib.pyplot" in sys.modules:
        rmodels.graphics_off()
