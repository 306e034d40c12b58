"""Parts of results that scripts print. The expected text is R 4.5.3's."""

import pytest

import rmodels as rm
from rmodels import base


@pytest.mark.parametrize("height", [base.c(1, 2), base.table(base.c("a", "b", "b"))])
def test_the_midpoints_of_plain_bars_are_a_column(height, capsys):
    base.print(base.barplot(height))
    assert capsys.readouterr().out == "     [,1]\n[1,]  0.7\n[2,]  1.9\n"


def test_the_midpoints_of_stacks_are_a_vector(capsys):
    base.print(base.barplot(base.matrix(base.c(1, 2), 1)))
    assert capsys.readouterr().out == "[1] 0.7 1.9\n"


def test_standard_errors_of_effects_are_a_vector(capsys):
    fit = rm.aov("breaks ~ wool + tension", data=rm.data("warpbreaks"))
    rm.rprint(rm.model_tables(fit, se=True).se)
    assert capsys.readouterr().out == "    wool  tension \n2.235718 2.738184 \n"


def test_dwtest_joins_the_lines_of_a_long_formula():
    start, end = "mpg ~ wt + hp + disp + qsec + drat + gear + carb + cyl + am +", "vs + I(wt^2) + I(hp^2)"
    assert f"data:  {start}     {end}\n" in str(rm.dwtest(f"{start} {end}", data=rm.data("mtcars")))
