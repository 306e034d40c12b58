"""Write rmodels/base/__init__.pyi, which shows editors the names that `rmodels.base` gathers at run time.

usage: python -m tools.stub
"""

from pathlib import Path

from rmodels import base

STUB = Path(base.__file__).with_suffix(".pyi")
HEADING = """\
# Written by `python -m tools.stub`, so that editors see the names that __init__.py gathers at run time.
# The functions match arguments as R does and give values of any kind, so their types can say no more than this.
# ruff: noqa: I001

from collections.abc import Callable
from typing import Any

from rmodels.values.rvector import RVector

"""


def declaration(name, value):
    if isinstance(value, type):
        return f"from {value.__module__} import {name} as {name}"
    if callable(value):
        return f"{name}: Callable[..., Any]"
    return f"{name}: {type(value).__name__ if type(value).__name__ in ('RVector', 'bool') else 'Any'}"


def text():
    lines = sorted(declaration(name, getattr(base, name)) for name in base.__all__)
    imports = [line for line in lines if line.startswith("from ")]
    return HEADING + "\n".join([*imports, "", *(line for line in lines if line not in imports), ""])


if __name__ == "__main__":
    STUB.write_text(text(), encoding="utf-8")
