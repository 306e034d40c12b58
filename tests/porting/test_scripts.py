"""Whole scripts print what R printed. `Rscript NAME.R > NAME.txt` made each expected text."""

import runpy
from pathlib import Path

import pytest

from rmodels.cli import main

SCRIPTS = sorted((Path(__file__).parent / "scripts").glob("*.R"))


@pytest.mark.filterwarnings("ignore::rmodels.RModelsWarning")
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_port_prints_what_r_printed_under_python_and_under_run(script, tmp_path, capsys):
    expected, ported = script.with_suffix(".txt").read_text(encoding="utf-8"), str(tmp_path / "ported.py")
    assert main(["port", str(script), "-o", ported]) == 0
    capsys.readouterr()
    runpy.run_path(ported)
    assert capsys.readouterr().out == expected
    for source in (ported, str(script)):
        assert main(["run", source]) == 0
        assert capsys.readouterr().out == expected
