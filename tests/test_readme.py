"""The README's commands and code do what it shows, and so do the manual's pictures, commands and links."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest

from rmodels.cli import main
from tools import draw_figures

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def test_the_first_command_prints_the_table_shown(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert main(shlex.split(blocks("sh")[0].partition("bin/rmodels")[2])) == 0
    assert blocks("text")[0].replace("...\n", "") in re.sub(" +\n", "\n", capsys.readouterr().out)


def test_the_second_command_ports_every_line(tmp_path):
    words = shlex.split(blocks("sh")[1].partition("bin/rmodels")[2].partition("&&")[0])
    assert main([words[0], str(ROOT / words[1]), "-o", str(tmp_path / words[3])]) == 0
    assert 'fit_lbwi = lm("headcirc ~ gestage", data=lbwi)' in (tmp_path / words[3]).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", draw_figures.PAGES, ids=lambda page: page.name)
def test_the_code_above_each_picture_draws_one(page):
    drawn = [any(ax.has_data() or ax.texts for ax in figure.axes) for _, figure in draw_figures.figures(page)]
    assert drawn == [True] * page.read_text(encoding="utf-8").count("\n![")


def test_porting_a_course_goes_as_its_page_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/port-a-course.md").read_text(encoding="utf-8")
    files = {name: text for name, _, text in re.findall(r"`(\S+)`:\n\n(`{3,})\w+\n(.*?)^\2$", page, re.M | re.S)}
    for name in ("week1.R", "lab.Rmd", "week1.txt"):
        Path(name).write_text(files[name], encoding="utf-8")
    commands = re.findall(r"^\$ rmodels (.*)\n([^$`]*)", page, re.MULTILINE)
    assert commands
    for command, shown in commands:
        main(shlex.split(command))
        assert capsys.readouterr().out.split() == shown.split()
    assert Path("week1.py").read_text(encoding="utf-8").endswith(files["week1.py"])


def test_a_package_index_gets_no_link_into_the_source():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    text = README
    for rule in settings["tool"]["hatch"]["metadata"]["hooks"]["fancy-pypi-readme"]["substitutions"]:
        text = re.sub(rule["pattern"], rule["replacement"], text)
    assert "tutorial (`docs/tutorial.md`)" in text
    assert not re.search(r"\]\((?!https:)|\.png", text)


def test_ci_calls_the_test_command():
    assert blocks("sh")[2] in (ROOT / ".ci/run").read_text()


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\(([^)#:]+)(?:#([^)]+))?\)", prose):
        target = page.parent / name
        assert target.exists(), name
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text(encoding="utf-8").lower(), anchor
