"""The table of R's classes goes by name, so nothing else would notice a class that was renamed."""

import re
from pathlib import Path

import rmodels
from rmodels.values.results import R_CLASSES


def test_each_class_in_the_table_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(rmodels.__file__).parent.rglob("*.py"))
    assert not R_CLASSES.keys() - set(re.findall(r"^class (\w+)", source, re.MULTILINE))
