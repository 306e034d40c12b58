"""The form of a ported pipeline, and what is marked or refused. `scripts/tidy-*.R` compare the answers with R's."""

import re
from pathlib import Path

import pytest

from rmodels import DataError
from rmodels.porting import port


def ported(source):
    return port(f"library(tidyverse)\n{source}")


def run(source):
    result = ported(source)
    assert not result.marks
    exec(result.text, {})


def test_the_example_in_the_docs_is_the_port_and_its_output(capsys):
    page = (Path(__file__).parents[2] / "docs" / "tidyverse.md").read_text(encoding="utf-8")
    source, python, output = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:3]
    text = port(source).text
    assert python in text
    exec(text, {})
    assert capsys.readouterr().out == output


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("cars %>% rowwise() %>% mutate(m = max(speed, dist))", "rowwise"),
        ("cars %>% group_by(speed, .drop = FALSE)", "'.drop'"),
        ("cars %>% mutate(z = 1, .keep = 'none')", "'.keep'"),
        ("f <- function(v) summarise(cars, m = mean({{ v }}))", "write their names out"),
        ("dist <- 2; cars %>% mutate(across(speed, ~ .x / dist))", "may be a column"),
        ("cars %>% summarise(b = coef(lm(dist ~ speed))[2])", "a formula"),
        ("cars %>% pivot_longer(everything(), names_to = c('a', 'b'))", "one column of names"),
        ("knitr::kable(cars, 'latex')", "pipe format"),
        ("library(plyr); summarise(cars, m = mean(dist))", "not dplyr's"),
    ],
)
def test_what_has_no_faithful_port_is_marked(source, reason):
    assert reason in ported(source).marks[0].reason


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("f <- function(d) summarise(d, n = n()); f(group_by(cars, speed))", "is grouped by"),
        ("cars %>% filter(sped > 3)", "object 'sped' not found"),
        ("cars %>% filter(speed)", "must be logical"),
        ("cars %>% mutate(z = 1:2)", "50 values or 1"),
        ("cars %>% summarise(r = range(dist))", "must be size 1"),
        ("cars %>% mutate(p = poly(speed, 2))", "matrix"),
        ("left_join(cars, tibble(speed = '4'))", "can't combine"),
        ("cars %>% mutate(k = 'a') %>% pivot_wider(names_from = k, values_from = dist)", "not uniquely identified"),
    ],
)
def test_a_chain_gives_an_error_and_never_another_number(source, message):
    with pytest.raises(DataError, match=message):
        run(source)


def test_readr_keeps_names_and_codes_and_finds_dates(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("my id,zip,day,g\n1,007,2020-01-03,b\n2,120,,\n")
    run('read_csv("t.csv", col_types = cols(g = col_factor()))')
    assert capsys.readouterr().out.splitlines()[1:] == [
        "  `my id` zip   day        g    ",
        "    <dbl> <chr> <date>     <fct>",
        "1       1 007   2020-01-03 b    ",
        "2       2 120   NA         <NA> ",
    ]
