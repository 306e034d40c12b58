"""Examples in docstrings and pages run after `from rmodels import *`, and no test changes another's options."""

import numpy as np
import pandas as pd
import pytest

import rmodels


@pytest.fixture(autouse=True)
def _clean_state(doctest_namespace):
    doctest_namespace.update({name: getattr(rmodels, name) for name in rmodels.__all__}, np=np, pd=pd)
    saved = rmodels.options()
    yield
    rmodels.options(saved)
