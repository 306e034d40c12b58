import sys
from pathlib import Path

import pytest

from rmodels import data
from rmodels.cli import main

FIXTURES = Path(__file__).parents[2] / "fixtures"
SCRIPT = '''"""Not printed."""
from rmodels import *

options(digits=7)
cars = data("cars")
fit = lm("dist ~ speed",
         data=cars)
summary(fit)
AIC(fit)
'''
# From R, as a slide would have it: prompts, squeezed spaces, plain quotes and lines left out.
SLIDE = """> fit <- lm(dist ~ speed,
+    data = cars)
> summary(fit)
Coefficients:
 Estimate Std. Error t value Pr(>|t|)
(Intercept) −17.5791 6.7584 -2.601 0.0123 *
speed 3.9324 0.4155 9.464 1.49e-12 ***
Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1
...
> AIC(fit)
[1] 419.1569
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("script.py").write_text(SCRIPT)


def check(expected, *options):
    Path("expected.txt").write_text(expected, encoding="utf-8")
    return main(["check", "script.py", "expected.txt", *options])


def test_run_prints_each_bare_expression_once(capsys):
    assert main(["run", "script.py"]) == 0
    out = capsys.readouterr().out
    assert out.startswith("\nCall:\nlm(formula = dist ~ speed, data = cars)\n")
    assert out.count("Call:") == 1
    assert out.endswith("\n[1] 419.1569\n")
    assert not Path("Rplots.pdf").exists()


def test_echo_shows_prompts(capsys):
    main(["run", "--echo", "script.py"])
    assert '> fit = lm("dist ~ speed",\n+          data=cars)\n> summary(fit)\n\nCall:' in capsys.readouterr().out


def test_figures_become_pages_and_print_nothing(capsys):
    Path("script.py").write_text("from rmodels import *\nplot([1, 2], [3, 4])\nlines([1, 2], [4, 3])\nqqnorm([1, 2])\n")
    assert main(["run", "script.py"]) == 0
    assert b"/Count 2" in Path("Rplots.pdf").read_bytes()
    assert not capsys.readouterr().out


def test_the_script_gets_its_arguments(capsys):
    before = sys.argv
    Path("script.py").write_text("import sys\nsys.argv[1:]\n")
    main(["run", "script.py", "--echo", "a.csv"])
    assert capsys.readouterr().out.endswith('[1] "a.csv"\n')
    assert sys.argv is before


def test_check_overlooks_what_slides_change():
    assert check(SLIDE) == 0


@pytest.mark.parametrize(
    ("old", "new"), [("0.4155", "0.4156"), ("0.4155", "0.416"), ("-2.601", "2.601"), ("e-12", "e-13")]
)
def test_check_catches_one_changed_digit(old, new, capsys):
    assert check(SLIDE.replace(old, new)) == 1
    report = capsys.readouterr().out
    assert report.startswith("script.py:8: summary(fit)\n")
    assert old in report and new in report
    assert report.endswith("1 difference\n")


def test_check_catches_output_in_another_order():
    assert check("[1] 419.1569\nCoefficients:\n") == 1


def test_a_row_of_step_is_not_taken_for_a_prompt():
    Path("script.py").write_text('print("+ wt 1 847.73 278.32 73.217")')
    assert check("> step(fit)\n+ wt 1 847.73 278.32 73.218\n") == 1


def test_exact_overlooks_nothing(capsys):
    main(["run", "script.py"])
    output = capsys.readouterr().out
    assert check(output, "--exact") == 0
    assert check(output.replace("Call:", "Call: "), "--exact") == 1
    assert check(SLIDE, "--exact") == 1


def test_errors_exit_with_two(capsys):
    assert check("> only a prompt\n") == 2
    assert main(["run", "absent.py"]) == 2
    Path("script.py").write_text('from rmodels import *\nlm("dist ~ sped", data("cars"))\n')
    assert check(SLIDE) == 2
    assert 'script.py:2: lm("dist ~ sped", data("cars"))\nError: object \'sped\'' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["headcirc ~ gestage"], "gestage      0.78005    0.06307   12.37   <2e-16 ***"),
        (["headcirc ~ s(length)"], "Approximate significance of smooth terms"),
        (["toxemia ~ gestage", "--family", "binomial"], "binomial family taken to be 1"),
    ],
)
def test_fit_prints_the_summary(arguments, words, capsys):
    assert main(["fit", arguments[0], str(FIXTURES / "lbwi.csv"), *arguments[1:]]) == 0
    assert words in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["extra ~ group + (1 | ID)"], "REML criterion at convergence: 70\n"),
        (["extra > 1 ~ group + (1 | ID)", "--family", "binomial"], "Generalized linear mixed model"),
    ],
)
def test_fit_takes_a_bar_to_a_mixed_model(arguments, words, capsys):
    data("sleep").to_csv("sleep.csv", index=False)
    assert main(["fit", arguments[0], "sleep.csv", *arguments[1:]]) == 0
    assert words in capsys.readouterr().out


def test_fit_reads_a_saved_table(capsys):
    data("cars").to_stata("cars.dta", write_index=False)
    assert main(["fit", "dist ~ speed", "cars.dta"]) == 0
    printed = capsys.readouterr().out
    assert 'lm(formula = dist ~ speed, data = read_dta("cars.dta"))' in printed
    assert "speed         3.9324     0.4155   9.464 1.49e-12 ***" in printed


def test_postponed_annotations_hold_for_the_whole_script(capsys):
    Path("late.py").write_text("from __future__ import annotations\ndef double(x: Later): return 2 * x\ndouble(2)\n")
    assert main(["run", "late.py"]) == 0
    assert capsys.readouterr().out == "[1] 4\n"
