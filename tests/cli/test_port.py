from pathlib import Path

import pytest

from rmodels.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_script_gets_its_own_file_and_none_is_overwritten(capsys):
    Path("a.R").write_text("1")
    Path("b.R").write_text("2")
    Path("a.py").write_text("mine")
    assert main(["port", "a.R", "b.R"]) == 2
    assert "--force" in capsys.readouterr().err
    assert Path("a.py").read_text() == "mine"
    assert "print(2)" in Path("b.py").read_text()
    assert main(["port", "a.R", "--force"]) == 0
    assert main(["port", "a.R", "-o", "a.R", "--force"]) == 2
    assert Path("a.R").read_text() == "1"


def test_r_that_does_not_parse_gets_a_line_and_a_caret(capsys):
    Path("a.R").write_text("x <- 1\ny <- (2 +)\n")
    assert main(["port", "a.R"]) == 2
    assert capsys.readouterr().err == "Error: a.R: line 2: unexpected ')'\n  y <- (2 +)\n           ^\n"
    assert not Path("a.py").exists()


def test_unported_lines_are_listed_and_a_run_skips_or_stops(capsys):
    Path("a.R").write_text("xyplot(y ~ x)\n1\ntry(k <- kmeans(cars, 2))\n2\n")
    assert main(["port", "a.R"]) == 1
    assert [line[:8] for line in capsys.readouterr().out.splitlines()] == ["a.R:1: r", "a.R:3: r", "Wrote a."]
    assert main(["run", "a.R"]) == 2
    printed = capsys.readouterr()
    assert printed.out == "[1] 1\n"
    assert "skipped" in printed.err
    assert "a.R:3: try(k <- kmeans(cars, 2))" in printed.err


def test_check_reports_by_the_r_files_lines(capsys):
    Path("a.R").write_text("# sums\n\nx <- c(1,\n  2)\nsum(x)\n")
    Path("slides.txt").write_text("[1] 4\n")
    assert main(["check", "a.R", "slides.txt"]) == 1
    assert capsys.readouterr().out.startswith("a.R:5: sum(x)\n")


def test_echo_shows_the_r(capsys):
    Path("a.R").write_text("x <- c(1,\n  2)\nsum(x)\n")
    assert main(["run", "--echo", "a.R"]) == 0
    assert capsys.readouterr().out == "> x <- c(1,\n+   2)\n> sum(x)\n[1] 3\n"


def test_a_sourced_file_is_ported_in_place_and_another_persons_folder_does_no_harm(capsys):
    Path("helpers.R").write_text("double <- function(x) 2 * x\n99\n")
    Path("a.R").write_bytes('setwd("C:/Users/José")\r\nsource("helpers.R")\r\ndouble(2)\r\n'.encode("cp1252"))
    assert main(["port", "a.R"]) == 0
    Path("helpers.R").unlink()
    capsys.readouterr()
    assert main(["run", "a.py"]) == 0
    assert capsys.readouterr().out == "[1] 4\n"


def test_a_script_that_sources_itself_is_marked():
    Path("a.R").write_text('source("a.R")\n')
    assert main(["port", "a.R"]) == 1
