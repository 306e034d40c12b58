"""Exported tables have the console's digits, and names stay text."""

import xml.etree.ElementTree as ElementTree

import pytest

from rmodels import ArgumentError, anova, coef, confint, data, head, lm, summary

NASTY = r"<b>a|b</b> & 50%_$x^2$ \input{f} [l](u) *i*"


@pytest.fixture
def fit():
    d = data("ToothGrowth")
    return lm("len ~ supp", data=d.assign(supp=d["supp"].cat.rename_categories({"VC": NASTY})))


@pytest.mark.parametrize("verb", [summary, anova, confint, coef])
def test_html_cells_are_on_the_console(fit, verb):
    result = verb(fit)
    cells = [(cell.text or "").strip() for cell in ElementTree.fromstring(result.to_html()).iter("td")]
    assert len(cells) >= 4
    assert all(cell in repr(result) for cell in cells)


def test_markdown_keeps_names_as_text(fit):
    row = summary(fit).to_markdown().splitlines()[-1]
    assert r"&lt;b&gt;a\|b&lt;/b&gt; &amp; 50%\_\$x\^2\$ \\input\{f\} \[l\](u) \*i\*" in row
    assert " -3.700 " in row  # as R prints it


def test_latex_keeps_names_as_text(fit):
    assert r"\& 50\%\_\$x\textasciicircum{}2\$ \textbackslash{}input\{f\} {[}l{]}" in summary(fit).to_latex()


def test_a_result_without_a_table_says_what_has_one(fit):
    with pytest.raises(ArgumentError, match="summary"):
        fit.to_html()


def test_an_array_and_a_summary_of_several_responses_export():
    cars = data("cars")
    assert head(cars.to_numpy(), 2).to_markdown().splitlines()[-1].replace(" ", "") == "|2|4|10|"
    assert summary(lm("cbind(dist, log(dist)) ~ speed", cars)).to_html().count("<table>") == 2
