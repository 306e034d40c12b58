"""Editors know the names of rmodels.base from a stub."""

import ast

from rmodels import base
from tools import stub


def test_the_stub_is_current():
    assert stub.STUB.read_text(encoding="utf-8") == stub.text(), "run python -m tools.stub"


def test_the_stub_exports_just_what_a_star_import_gives():
    nodes = list(ast.walk(ast.parse(stub.STUB.read_text(encoding="utf-8"))))
    declared = [node.target.id for node in nodes if isinstance(node, ast.AnnAssign)]
    exported = [node.name for node in nodes if isinstance(node, ast.alias) and node.asname == node.name]
    assert sorted(declared + exported) == sorted(base.__all__)
