"""Exported tables have the console's digits, and names stay text."""

import xml.etree.ElementTree as ElementTree

import pytest

import rmodels as rm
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


CARS = data("mtcars")
FIT = lm("mpg ~ wt + hp", CARS)


@pytest.mark.parametrize(
    "make",
    [
        lambda: rm.t_test("extra ~ group", data=data("sleep")),
        lambda: rm.cor_test(CARS["mpg"], CARS["wt"]),
        lambda: rm.shapiro_test(CARS["mpg"]),
        lambda: rm.ncvTest(FIT),
        lambda: rm.durbinWatsonTest(FIT),
        lambda: rm.power_t_test(n=10, delta=1),
        lambda: rm.ols_coll_diag(FIT),
        lambda: summary(rm.powerTransform(FIT)),
        lambda: summary(rm.xtabs("~ am + vs", CARS)),
        lambda: summary(rm.lmer("mpg ~ wt + (1 | cyl)", CARS)),
        lambda: rm.ranef(rm.lmer("mpg ~ wt + (1 | cyl)", CARS)),
        lambda: rm.emmeans(lm("breaks ~ tension", data("warpbreaks")), "pairwise ~ tension"),
        lambda: rm.model_tables(rm.aov("breaks ~ wool * tension", data("warpbreaks")), "means"),
    ],
)
def test_tests_and_lists_export_the_consoles_numbers(make):
    result = make()
    cells = ElementTree.fromstring(f"<div>{result.to_html()}</div>").iter("td")
    words = [word.strip("[],") for cell in cells for word in (cell.text or "").split()]
    assert len(words) >= 2
    assert [word for word in words if word not in repr(result)] == []


@pytest.mark.parametrize("options", [{}, {"columns": ["Estimate"]}])
def test_a_caption_stays_text(options):
    found = summary(FIT)
    assert ElementTree.fromstring(found.to_html(caption=NASTY, **options)).find("caption").text == NASTY
    assert found.to_latex(caption="5% & up", **options).count(r"\caption{5\% \& up}") == 1
    assert found.to_markdown(caption="*a*\nb").startswith("Table: \\*a\\* b\n\n|")


def test_an_html_file_reads_the_same_in_any_encoding(tmp_path):
    anova(FIT).to_html(tmp_path / "table.html", caption="R²")
    assert b"<caption>R&#178;</caption>" in (tmp_path / "table.html").read_bytes()
