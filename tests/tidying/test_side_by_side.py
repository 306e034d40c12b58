"""`modelsummary` and maketables' protocol report what each model's own summary does."""

import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest

import rmodels as rm
from rmodels import ArgumentError, lm, lmerTest, modelsummary

CARS = rm.data("mtcars")
CARS["gears"] = CARS["gear"].astype(int).astype(str).astype("category")
SMALL, LARGE = lm("mpg ~ wt", CARS), lm("mpg ~ wt + hp", CARS)
TESTED = {
    "aliased": lambda: lm("mpg ~ wt + I(2 * wt) + hp", CARS),
    "binomial": lambda: rm.glm("am ~ wt", "binomial", CARS),
    "gamma": lambda: rm.glm("mpg ~ wt + qsec", "Gamma", CARS),
    "quasi": lambda: rm.glm("carb ~ wt", "quasipoisson", CARS),
    "negative binomial": lambda: rm.glm_nb("breaks ~ wool", rm.data("warpbreaks")),
    "nls": lambda: rm.nls("mpg ~ a + b / wt", CARS, start={"a": 1, "b": 10}),
    "gam": lambda: rm.gam("mpg ~ qsec + s(hp)", data=CARS),
    "lmerTest": lambda: lmerTest.lmer("mpg ~ wt + (1 | cyl)", CARS),
    "glmer": lambda: rm.glmer("breaks ~ wool + (1 | tension)", rm.data("warpbreaks"), "poisson"),
}


def rows(table):
    return [list(row) for row in (*table.terms, *table.measures)]


def labels(table):
    return [row[0] for row in rows(table) if row[0]]


@pytest.mark.parametrize("kind", TESTED)
def test_the_tests_are_those_of_the_summary(kind):
    fit = TESTED[kind]()
    found = rm.summary(fit)
    expected = np.asarray(found.p_table if kind == "gam" else found.coefficients)
    np.testing.assert_allclose(fit.__maketables_coef_table__[["b", "se", "p"]], expected[:, [0, 1, -1]], rtol=1e-8)
    assert rows(modelsummary(fit, stars=False))[0][1] == f"{expected[0, 0]:.3f}"


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: rm.polr("gears ~ wt", CARS), ["wt", "3|4", "4|5", "N", "AIC"]),
        (lambda: rm.multinom("gears ~ 1", CARS, trace=False), ["4:(Intercept)", "5:(Intercept)", "N", "AIC"]),
        (
            lambda: rm.lmer("mpg ~ 1 + (1 | cyl)", CARS),
            ["(Intercept)", "SD (Intercept) | cyl", "SD Residual", "N", "AIC"],
        ),
        (lambda: rm.gam("mpg ~ s(hp)", data=CARS), ["(Intercept)", "edf s(hp)", "N", "Adj. R²", "AIC"]),
        (lambda: lm("cbind(mpg, hp) ~ 0 + wt", CARS), ["mpg:wt", "hp:wt", "N"]),
        (lambda: rm.rlm("mpg ~ wt", CARS), ["(Intercept)", "wt", "N", "AIC"]),
        (lambda: rm.aov("mpg ~ wt", CARS), ["(Intercept)", "wt", "N", "R²", "AIC"]),
    ],
)
def test_each_kind_has_its_rows(make, expected):
    assert labels(modelsummary(make())) == expected


def test_odds_ratios_have_wald_limits():
    table = modelsummary(TESTED["binomial"](), exponentiate=True, statistic="conf.int", coef_map="wt", gof_map=[])
    assert rows(table) == [["wt", "0.018**"], ["", "[0.001, 0.299]"]]  # R: exp(confint.default(fit))


def test_each_model_may_have_its_own_covariance():
    fit = lm("dist ~ speed", rm.data("cars"))
    assert rows(modelsummary([fit, fit], vcov=[None, "HC1"]))[3] == ["", "(0.416)", "(0.407)"]


def test_a_small_coefficient_is_not_shown_as_zero():
    assert rows(modelsummary(lm("mpg ~ I(wt * 1e6)", CARS)))[2][1] == "-5.3e-06***"


def test_terms_are_chosen_renamed_and_merged():
    assert labels(modelsummary(LARGE, coef_omit="Int", coef_rename={"hp": "Power"}, gof_map="BIC")) == [
        "wt",
        "Power",
        "BIC",
    ]
    merged = modelsummary([SMALL, lm("mpg ~ hp", CARS)], coef_map={"wt": "x", "hp": "x"}, statistic=None, gof_map=[])
    assert rows(merged) == [["x", "-5.344***", "-0.068***"]]


@pytest.mark.parametrize("suffix", ["txt", "md", "tex", "html"])
def test_a_file_has_the_title_and_the_numbers(tmp_path, suffix):
    modelsummary([SMALL, LARGE], tmp_path / f"table.{suffix}", title="Fuel", notes="From 1974")
    text = (tmp_path / f"table.{suffix}").read_text(encoding="utf-8")
    assert all(part in text for part in ("Fuel", "From 1974", "-3.878", "156.7"))


def test_names_stay_text():
    nasty = r"<i>&\x|"
    table = modelsummary({nasty: SMALL}, coef_rename={"wt": nasty}, title=nasty, notes=nasty)
    page = ElementTree.fromstring(f"<div>{table.to_html()}</div>")
    assert [each.tag for each in page.iter() if (each.text or "").strip() == nasty] == ["caption", "th", "td", "p"]
    assert nasty not in table.to_latex() + table.to_markdown()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"models": []}, "empty"),
        ({"models": [SMALL, rm.summary(SMALL)]}, r"model \(2\) is a LinearSummary"),
        ({"output": "table.docx"}, "maketables"),
        ({"vcov": ["HC1", None]}, "list of 2 for 1"),
        ({"coef_map": ["weight"]}, "no model has"),
        ({"coef_map": {"wt": "x", "hp": "x"}}, "both be labelled"),
        ({"coef_omit": "("}, "regular expression"),
        ({"coef_omit": ".", "gof_map": []}, "no row"),
        ({"fmt": -1}, "fmt"),
    ],
)
def test_bad_input_is_named(options, words):
    with pytest.raises(ArgumentError, match=words):
        modelsummary(**{"models": LARGE} | options)


def test_maketables_gets_the_response_and_the_measures():
    assert SMALL.__maketables_depvar__ == "mpg"
    found = [SMALL.__maketables_stat__(key) for key in ("N", "r2", "aic", "n_clusters")]
    assert found == [32, pytest.approx(0.7528328), pytest.approx(166.0294), None]
