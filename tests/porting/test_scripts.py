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


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('emmeans(lm(weight ~ group, PlantGrowth), "group")[1:2]', "cannot be indexed"),
        ('attr(confint(emmeans(lm(weight ~ group, PlantGrowth), "group")), "mesg")', "has no attribute 'mesg'"),
        ("f <- function(k) switch(k, a = 1, 2); f(3)", "past its alternatives"),
    ],
)
def test_a_run_stops_where_it_could_not_give_what_r_gives(source, words, tmp_path, capsys):
    (script := tmp_path / "script.R").write_text(source)
    assert main(["run", str(script)]) == 2
    assert words in capsys.readouterr().err
