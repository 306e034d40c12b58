"""Functions that share their help still explain each of their own arguments."""

import inspect
import re

import pytest

from rmodels import distributions, reading

FUNCTIONS = [getattr(package, name) for package in (distributions, reading) for name in package.__all__]


@pytest.mark.parametrize("function", list(filter(inspect.isfunction, FUNCTIONS)))
def test_help_lists_the_arguments_in_order(function):
    explained = re.findall(r"(?m)^    (\w+): ", inspect.getdoc(function))
    assert explained == list(inspect.signature(function).parameters)
