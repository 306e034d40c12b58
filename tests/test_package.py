"""The public names: all there, documented, and cheap to import."""

import builtins
import importlib
import inspect
import pickle
import pkgutil
import pydoc
import subprocess
import sys

import pytest

import rmodels
from tools import reference

FUNCTIONS = [name for name in rmodels.__all__ if not isinstance(getattr(rmodels, name), type)]


def test_every_areas_names_are_public():
    modules = (importlib.import_module(found.name) for found in pkgutil.walk_packages(rmodels.__path__, "rmodels."))
    offered = {name for module in modules for name in getattr(module, "__all__", ()) if callable(getattr(module, name))}
    assert offered <= set(rmodels.__all__)
    assert len(set(rmodels.__all__)) == len(rmodels.__all__)


def test_no_name_hides_a_builtin():
    assert not set(rmodels.__all__) & set(dir(builtins))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_names_its_counterpart_and_has_an_example(name):
    text = " ".join(inspect.getdoc(getattr(rmodels, name)).split())
    assert reference.counterpart(text) and ">>> " in text


def test_help_shows_no_private_argument():
    assert "gam(formula" in "".join(pydoc.render_doc(rmodels.gam, renderer=pydoc.plaintext).split())
    assert pickle.loads(pickle.dumps(rmodels.qnorm))(0.5) == 0


def test_the_reference_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run python -m tools.reference"


def test_lm_loads_no_heavy_library_and_changes_no_global_state():
    program = """
import sys, warnings, numpy, pandas
state = lambda: (numpy.geterr(), numpy.get_printoptions(), pandas.describe_option(_print_desc=False))
before = state()
from rmodels import *
text = repr(summary(lm("dist ~ speed", data=data("cars"))))
assert state() == before
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    heavy = {"numba", "matplotlib", "tabulate", "tqdm", "narwhals", "formulaic", "scipy.stats"}
    assert not heavy & set(loaded)


def test_the_first_plot_of_a_process_loads_the_plots():
    program = 'from rmodels import *; print(len(lm("dist ~ speed", data("cars")).plot()))'
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.strip() == b"4"
