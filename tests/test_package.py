"""The public names: all there, documented, and cheap to import."""

import builtins
import importlib
import inspect
import pickle
import pkgutil
import pydoc
import re
import subprocess
import sys
import typing

import pytest

import rmodels
from tools.manual import reference

FUNCTIONS = [name for name in rmodels.__all__ if not isinstance(getattr(rmodels, name), type)]
CLASSES = [getattr(rmodels, name) for name in rmodels.__all__ if name not in FUNCTIONS]


def unexplained(function):
    explained = re.findall(r"^    \*{0,2}([\w, *]+):", inspect.getdoc(function) or "", re.MULTILINE)
    return set(inspect.signature(function).parameters) - {"self", *re.findall(r"\w+", " ".join(explained))}


def test_every_areas_names_are_public():
    apart = ("rmodels.base", "rmodels.ggplot", "rmodels.porting", "rmodels.lmerTest")  # these are imported by name
    names = (found.name for found in pkgutil.walk_packages(rmodels.__path__, "rmodels."))
    modules = (importlib.import_module(name) for name in names if not name.startswith(apart))
    offered = {name for module in modules for name in getattr(module, "__all__", ()) if callable(getattr(module, name))}
    assert offered <= set(rmodels.__all__)
    assert len(set(rmodels.__all__)) == len(rmodels.__all__)


def test_no_name_hides_a_builtin():
    assert not set(rmodels.__all__) & set(dir(builtins))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_names_its_counterpart_and_has_an_example(name):
    text = " ".join(inspect.getdoc(getattr(rmodels, name)).split())
    assert reference.counterpart(text) and ">>> " in text


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_explains_each_argument(name):
    function = getattr(rmodels, name)
    assert not unexplained(function)


@pytest.mark.parametrize("kind", CLASSES)
def test_help_explains_the_arguments_of_each_method(kind):
    methods = (method for _, method in inspect.getmembers(kind) if getattr(method, "is_public", False))
    assert not {method.__name__: left for method in methods if (left := unexplained(method))}


def test_a_verbs_help_has_each_models_arguments():
    text = inspect.getdoc(rmodels.predict)
    assert re.search(r"For [^:]*\bLinearModel[^:]*:\n(    .*\n)*    interval: ", text) and "    se_fit: " in text


def test_no_public_function_returns_any():
    functions = [getattr(rmodels, name) for name in FUNCTIONS]
    functions += [each for kind in CLASSES for _, each in inspect.getmembers(kind) if getattr(each, "is_public", False)]
    forms = [form for function in functions for form in typing.get_overloads(function) or [function]]
    returned = {form.__qualname__: inspect.signature(form).return_annotation for form in forms}
    assert [name for name, kind in returned.items() if kind in (typing.Any, "Any", inspect.Signature.empty)] == []


def test_completion_offers_rs_fields_and_verbs_and_no_internals():
    offered = set(dir(rmodels.lm("dist ~ speed", rmodels.data("cars"))))
    assert {"coefficients", "df_residual", "predict", "summary"} <= offered
    assert not {"frame", "solution", "settings", "refit"} & offered


def test_help_shows_no_private_argument():
    assert "gam(formula" in "".join(pydoc.render_doc(rmodels.gam, renderer=pydoc.plaintext).split())
    assert pickle.loads(pickle.dumps(rmodels.qnorm))(0.5) == 0


def test_the_reference_leads_from_rs_name_to_ours():
    index = reference.index()
    assert "| `glm.nb` (MASS) | [`glm_nb`][rmodels.glm_nb] |" in index
    entries = re.findall(r"^::: rmodels\.(\w+)", "".join(reference.pages().values()), re.MULTILINE)
    assert sorted(entries) == sorted(rmodels.__all__)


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
