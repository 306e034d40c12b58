"""formulaic's formulas give the columns that formulaic gives, and are never run as Python."""

import pickle

import formulaic
import numpy as np
import pytest
from pytest import approx

import rmodels as r
from rmodels.errors import FormulaError, RModelsError

cars = r.data("mtcars").rename(columns={"qsec": "quarter mile"})
SHARED = [
    "{wt + hp / 100} + {wt ** 2}",
    "Q('quarter mile') + np.log(`quarter mile`)",
    "center(wt) * hp",
    "0 + cr(wt, df=4)",
    "cr(wt, df=3, constraints='center')",
    "poly(wt, 3) + C(cyl, contr.sum)",
]
PYTHON_ONLY = ["{hp % 7} + {hp // 7}", "0 + cr(wt, knots=[2.5, 3.5])", "poly(wt, 2, raw=True)", "{-wt ** 2 * (1 - hp)}"]


@pytest.mark.parametrize(
    ("terms", "kind"),
    [*((each, str) for each in SHARED), *((each, formulaic.Formula) for each in SHARED + PYTHON_ONLY)],
)
def test_columns_and_predictions_are_formulaics(terms, kind):
    expected = formulaic.model_matrix(terms, cars).to_numpy(float)
    fit = r.lm(kind(f"mpg ~ {terms}"), cars)
    np.testing.assert_allclose(r.model_matrix(fit), expected, atol=1e-12)
    replayed = r.predict(pickle.loads(pickle.dumps(fit)), cars.iloc[:3])
    assert replayed.tolist() == approx(r.fitted(fit).tolist()[:3])


def test_a_model_spec_gives_its_formula():
    matrices = formulaic.model_matrix("mpg ~ center(wt) + hp", cars)
    assert repr(r.formula(r.lm(matrices.model_spec, cars))) == "mpg ~ center(wt) + hp"
    np.testing.assert_allclose(r.model_matrix(matrices.rhs.model_spec, cars), matrices.rhs.to_numpy())


def test_rows_missing_in_a_basis_are_dropped():
    holed = cars.assign(wt=cars["wt"].where(cars["cyl"] != 6))
    assert r.nobs(r.lm("mpg ~ 0 + cr(wt, 3)", holed)) == 25


@pytest.mark.parametrize("terms", ["{wt[0] * hp}", "{wt - wt.mean()}", "wt | hp", "eval('wt')", "cr(wt)"])
def test_what_cannot_be_read_is_refused(terms):
    with pytest.raises(RModelsError):
        r.lm(formulaic.Formula(f"mpg ~ {terms}"), cars)


def test_the_callers_own_center_comes_first():
    def center(x):
        return x - 1

    assert r.model_matrix("~ center(wt)", cars).iloc[:, 1].tolist() == approx(center(cars["wt"]).tolist())


def test_the_guard_follows_a_function_that_moves(monkeypatch):
    monkeypatch.setattr(r.set_seed, "__module__", "elsewhere")
    reseed = r.set_seed  # noqa: F841 (the formula names it)
    with pytest.raises(FormulaError, match="cannot call reseed"):
        r.lm("mpg ~ reseed(1)", cars)
