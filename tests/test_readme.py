"""The README's commands and code do what it shows, and every link in the manual leads somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from rmodels.cli import main

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def test_the_first_command_prints_the_table_shown(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert main(shlex.split(blocks("sh")[0].partition("bin/rmodels")[2])) == 0
    assert capsys.readouterr().out.split() == blocks("text")[0].split()


def test_the_second_command_ports_every_line(tmp_path):
    words = shlex.split(blocks("sh")[1].partition("bin/rmodels")[2].partition("&&")[0])
    assert main([words[0], str(ROOT / words[1]), "-o", str(tmp_path / words[3])]) == 0
    assert 'fit_lbwi = lm("headcirc ~ gestage", data=lbwi)' in (tmp_path / words[3]).read_text(encoding="utf-8")


def test_the_python_example_runs(capsys):
    exec(blocks("python")[0], {})
    assert "s(length)" in capsys.readouterr().out


def test_ci_calls_the_test_command():
    assert blocks("sh")[2] in (ROOT / ".ci/run").read_text()


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\(([^)#:]+)(?:#([^)]+))?\)", prose):
        target = page.parent / name
        assert target.exists(), name
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text(encoding="utf-8").lower(), anchor
