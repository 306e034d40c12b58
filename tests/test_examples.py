"""The two lectures run from end to end."""

from pathlib import Path

import pytest

from rmodels.cli import main

ROOT = Path(__file__).parent.parent
# From the slides, which the simulated table reproduces.
SLIDES = """
-3.5358 -0.8760 -0.1458  0.9041  6.9041
gestage      0.78005    0.06307   12.37   <2e-16 ***
-2.0190 -0.6712 -0.0364  0.3334  8.0421
Multiple R-squared:  0.7615,	Adjusted R-squared:  0.7488
Approximate significance of smooth terms:
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_first_lecture_matches_its_slides():
    Path("slides.txt").write_text(SLIDES)
    files = [str(ROOT / "fixtures" / name) for name in ("lbwi.csv", "gnp.csv")]
    assert main(["check", str(ROOT / "examples/lecture1.py"), "slides.txt", *files]) == 0


def test_the_second_lecture_finds_the_hat_matrixs_trace_and_draws(capsys):
    assert main(["run", str(ROOT / "examples/lecture2.py")]) == 0
    assert capsys.readouterr().out.splitlines()[1:3] == ["[1] 3", "[1] TRUE"]
    assert Path("Rplots.pdf").stat().st_size > 10_000


def test_the_first_lecture_in_r_matches_its_slides():
    Path("slides.txt").write_text(SLIDES)
    assert main(["check", str(ROOT / "examples/lecture1.R"), "slides.txt"]) == 0


def test_the_second_lecture_in_r_finds_the_hat_matrixs_trace(capsys):
    assert main(["run", str(ROOT / "examples/lecture2.R")]) == 0
    assert "[1] 3" in capsys.readouterr().out.splitlines()
