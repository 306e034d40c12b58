"""Properties of a fitted additive model, and what bad input gets."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from rmodels import (
    LimitError,
    RModelsError,
    RModelsWarning,
    anova,
    binomial,
    coef,
    data,
    fitted,
    gam,
    gam_check,
    glm,
    poisson,
    predict,
    residuals,
    summary,
    update,
    vcov,
)  # fmt: skip
from rmodels.models.gam import search
from rmodels.models.gam.curves import smooth_curve


@pytest.fixture
def table():
    rng = np.random.default_rng(3)
    x, z = rng.random((2, 80))
    y = np.sin(6 * x) + z + rng.normal(0, 0.3, 80)
    columns = {"x": x, "z": z, "y": y, "count": rng.poisson(np.exp(y)), "f": rng.choice(list("abc"), 80)}
    return pd.DataFrame(columns, index=[f"row {at}" for at in rng.permutation(80)])


def test_without_penalties_it_is_a_glm(table):
    fit, plain = gam("count ~ x + f", poisson, table), glm("count ~ x + f", poisson, table, epsilon=1e-13)
    np.testing.assert_allclose(coef(fit), coef(plain), rtol=1e-6)
    np.testing.assert_allclose(vcov(fit), vcov(plain), rtol=1e-4)


@pytest.mark.parametrize("basis", ["tp", "cr", "ps"])
def test_a_huge_smoothing_parameter_leaves_a_straight_line(table, basis):
    fit = gam(f'y ~ s(x, bs = "{basis}")', data=table, sp=1e40)
    np.testing.assert_allclose(fitted(fit), fitted(glm("y ~ x", data=table)), atol=1e-10)


def test_a_huge_smoothing_parameter_leaves_the_other_penalties_alone(table):
    fit = gam("y ~ s(x) + s(z)", data=table, sp=[-1, 1e30])
    np.testing.assert_allclose(fitted(fit), fitted(gam("y ~ s(x) + z", data=table)), atol=1e-3)


def test_row_order_and_units_change_nothing(table):
    formula = 'y ~ s(x) + s(z, bs = "cr")'
    moved = table.assign(x=table["x"] * 1e9 + 1.7e9, z=table["z"] / 1e6).sort_index()
    expected = fitted(gam(formula, data=table, method="REML"))
    np.testing.assert_allclose(fitted(gam(formula, data=moved, method="REML"))[table.index], expected, atol=1e-6)


def test_it_predicts_its_own_fitted_values_under_the_datas_index(table):
    table.loc["row 3", "x"] = np.nan
    formula = 'count ~ s(x, by = f, k = 4) + ti(x, z, k = 3) + s(f, bs = "re") + offset(z)'
    fit = gam(formula, poisson, table, na_action="na.exclude")
    assert residuals(fit).index.equals(table.index)
    assert np.isnan(fitted(fit)["row 3"])
    np.testing.assert_allclose(predict(fit, table, type="response"), fitted(fit))
    np.testing.assert_allclose(predict(fit, table, type="lpmatrix") @ coef(fit) + table["z"], predict(fit))


def test_a_random_effect_that_is_left_out_needs_no_column(table):
    fit = gam('y ~ s(x) + s(f, bs = "re")', data=table)
    expected = predict(fit, table) - predict(fit, table, type="terms")["s(f)"]
    np.testing.assert_allclose(predict(fit, table[["x"]], exclude="s(f)"), expected)


def test_a_fit_is_frozen_and_pickles(table):
    size = 6  # noqa: F841 (the formula reads it)
    fit = gam("y ~ s(x, k = size)", data=table, method="REML")
    text, larger, original = repr(summary(fit)), repr(update(fit, ". ~ . + z")), table.copy()
    table.iloc[:, :3] = 0.0
    coefficients, values = fit.coefficients, fit.fitted_values
    coefficients.iloc[0] = values.iloc[0] = fit.Vp[0, 0] = 9.0
    copy = pickle.loads(pickle.dumps(fit))
    assert repr(summary(copy)) == text
    assert repr(update(copy, ". ~ . + z", data=original)) == larger


def test_threads_give_the_same_fit(table):
    def fit(_):
        return repr(summary(gam("count ~ s(x) + s(z)", poisson, table, method="REML")))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(fit, range(8))) == {fit(0)}


def test_curves_are_the_term_predictions_on_a_grid(table):
    fit = gam("y ~ f + s(x, by = f, k = 5) + te(x, z, k = 3)", data=table)
    curve, surface = smooth_curve(fit, 1), smooth_curve(fit, 3, points=5)
    terms = predict(fit, {"x": curve.axes[0], "z": np.zeros(100), "f": ["b"] * 100}, "terms", se_fit=True)
    np.testing.assert_allclose(curve.values, terms.fit["s(x):fb"])
    np.testing.assert_allclose(curve.errors, terms.se_fit["s(x):fb"])
    assert curve.title == f"s(x,{round(curve.edf, 2):g}):fb"
    partial = (predict(fit, type="terms")["s(x):fb"] + residuals(fit))[table["f"] == "b"]
    np.testing.assert_allclose(curve.partial_residuals, partial)
    corner = predict(fit, {"x": surface.axes[0][:1], "z": surface.axes[1][-1:], "f": ["a"]}, "terms")
    assert surface.values[0, -1] == pytest.approx(corner["te(x,z)"].iloc[0])


def test_gam_check_prints_once_and_keeps_the_fit(table, capsys):
    fit = gam("count ~ s(x)", poisson, table)
    gam_check(fit, k_rep=5)
    check = gam_check(fit, k_rep=5)
    assert capsys.readouterr().out.count("Basis dimension (k) checking") == 1
    assert check.fit is fit
    assert (np.diff(check.reference) >= 0).all()


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("y ~ s(round(3 * x))", {}, r"round\(3 \* x\) has 4 distinct values, so set k = 4 or less"),
        ("y ~ s(f)", {}, "f is text"),
        ("y ~ s(x, by = z > 0.5)", {}, "holds truth values"),
        ("y ~ s(x, 4)", {}, "write k ="),
        ("y ~ s(x, df = 4)", {}, "the size of a basis is k"),
        ("y ~ s(x, bs = cr)", {}, 'write bs = "cr"'),
        ('y ~ s(x, bs = "gp")', {}, "should be one of tp"),
        ("y ~ s(x):f", {}, "by = f"),
        ("y ~ s(x, x)", {}, "Repeated variables"),
        ("y ~ s(poly(x, 2))", {}, "is a matrix"),
        ("y ~ s(1 / round(x))", {}, "infinite"),
        ('y ~ s(x * 1e-120, bs = "cr")', {}, "units are extreme"),
        ("y ~ te(x, z, k = c(3, 4, 5))", {}, "one value or 2"),
        ("y ~ 0", {}, "no coefficients"),
        ("y ~ s(x)", {"sp": [1, 2]}, "needs 1 finite number"),
        ("y ~ s(x)", {"gamma": 0}, "'gamma' must be"),
        ("y ~ s(x)", {"method": "NCV"}, "should be one of"),
        ("y ~ s(x)", {"knots": {"xx": [1]}}, "did you mean 'x'"),
        ('y ~ s(x, bs = "cr")', {"knots": {"x": [0, 0.5, 1]}}, "or k = 3"),
        ('y ~ s(x, bs = "ps")', {"knots": {"x": [0, 0.5]}}, "knot range does not include data"),
    ],
)
def test_bad_input_names_its_cause(table, formula, options, words):
    with pytest.raises(RModelsError, match=words):
        gam(formula, data=table, **options)


@pytest.mark.parametrize("term", ["s(x, k = 1e9)", "te(x, z, k = 500)", "s(x, m = 1000)", "s(x, by = f, k = 2000)"])
def test_sizes_past_the_limits_are_refused(table, term):
    with pytest.raises(LimitError):
        gam(f"y ~ {term}", data=table)


def test_a_misplaced_basis_is_ignored_with_a_warning():
    cars = data("cars")
    with pytest.warns(RModelsWarning, match=r's\(speed, bs="cr"\) is the way'):
        fit = gam("dist ~ s(speed)", bs="cr", data=cars)
    assert repr(fit) == repr(gam("dist ~ s(speed)", data=cars))


def test_more_coefficients_than_rows_names_the_term(table):
    with pytest.warns(RModelsWarning, match=r"more coefficients than data .* reduce k, as in s\(z\)"):
        gam("y ~ s(x) + s(z, k = 15)", data=table.head(20), method="REML")


def test_a_search_that_does_not_converge_names_the_term(table, monkeypatch):
    monkeypatch.setattr(search, "_MOST_ITERATIONS", 1)
    with pytest.warns(RModelsWarning, match=r"Iteration limit .* s\(x\) did not settle; try a smaller k"):
        gam("y ~ z + s(x)", data=table, method="REML")


def test_separation_and_perfect_fits_are_reported(table):
    with pytest.warns(RModelsWarning, match="separate the two classes"):
        gam("x > 0.5 ~ s(x)", binomial, table)
    with pytest.warns(RModelsWarning, match="essentially perfect fit"):
        summary(gam("I(2 * x) ~ s(x)", data=table))


def test_a_vanishing_statistic_is_not_significant(table):
    assert summary(gam("y ~ s(x)", data=table), dispersion=1e300).s_pv[0] == pytest.approx(1, abs=1e-4)


def test_terms_must_be_named_by_text(table):
    with pytest.raises(RModelsError, match="non-existent terms"):
        predict(gam("y ~ s(x)", data=table), terms={"x": 1})


@pytest.mark.parametrize("verb", [summary, anova])
@pytest.mark.parametrize(("formula", "tables"), [("y ~ z + s(x)", 2), ("y ~ 0 + s(x)", 1), ("y ~ z", 1)])
def test_an_export_has_each_table_that_is_printed(table, verb, formula, tables):
    text = verb(gam(formula, data=table)).to_html()
    assert text.count("<table>") == tables
    assert ("s(x)" in text) == ("s(x)" in formula)
