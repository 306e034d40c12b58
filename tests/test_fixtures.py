"""The simulated stand-ins have the figures that fixtures/README.md promises."""

import json
from pathlib import Path

import numpy as np
import pytest

from fixtures import simulate
from rmodels import ArgumentError, data, lm, resid

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("name", ["lbwi", "gnp"])
def test_the_package_ships_the_fixture(name):
    assert (ROOT / f"fixtures/{name}.csv").read_bytes() == (ROOT / f"rmodels/datasets/{name}.csv").read_bytes()


def test_infants_have_the_studys_products_and_ranges():
    table = data("lbwi")
    with_ones = np.column_stack((np.ones(100), table))
    np.testing.assert_allclose(with_ones.T @ with_ones, simulate.PRODUCTS, rtol=1e-9)
    assert {name: (table[name].min(), table[name].max()) for name in table} == simulate.RANGES


@pytest.mark.parametrize(("terms", "slides"), [("gestage", simulate.SIMPLE_QUARTILES), (".", simulate.FULL_QUARTILES)])
def test_residual_quartiles_are_the_slides(terms, slides):
    residuals = resid(lm(f"headcirc ~ {terms}", data=data("lbwi")))
    np.testing.assert_allclose(np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1]), slides, atol=5e-5)


def test_incomes_have_the_real_quartiles():
    gnp = data("gnp")["gnp"]
    assert (len(gnp), gnp.isna().sum()) == (97, 6)
    assert gnp.quantile([0, 0.25, 0.5, 0.75, 1]).tolist() == [80, 475, 1690, 7325, 34064]


def test_every_classic_table_loads_and_is_credited():
    for name, entry in json.loads((ROOT / "rmodels/datasets/catalogue.json").read_text(encoding="utf-8")).items():
        assert len(data(name)) > 0
        assert entry["source"], name


def test_an_unknown_table_gets_the_nearest_name():
    with pytest.raises(ArgumentError, match="did you mean 'mtcars'"):
        data("mtcar")
