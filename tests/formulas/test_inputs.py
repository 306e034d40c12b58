"""Every kind of table and column gives the same fit, and bad ones are refused by name."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rmodels import RModelsError, coef, data, lm, predict, resid, summary

COLUMNS = {
    "y": [1.5, 2.25, None, 4.0, 7.5, 6.25, 9.0, 8.5, 3.0, 5.5, 12.0, 2.0],
    "x": [100, 120, 90, None, 127, 80, 110, 101, 99, 85, 125, 95],
    "g": ["b", "a", "b", "a", None, "C", "C", "a", "b", "C", "a", "b"],
    "flag": [True, False, True, True, False, None, True, False, False, True, True, False],
}
FORMULA = "y ~ I(x * x) + g + flag"
TABLES = {
    "default": lambda: pd.DataFrame(COLUMNS),
    "object": lambda: pd.DataFrame(COLUMNS, dtype=object),
    "nullable": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "small": lambda: pd.DataFrame(COLUMNS).astype({"x": "Int8", "y": "float32"}),
    "decimal": lambda: pd.DataFrame(COLUMNS | {"y": [y and Decimal(y) for y in COLUMNS["y"]]}),
    "arrow-backed": lambda: pa.table(COLUMNS).to_pandas(types_mapper=pd.ArrowDtype),
    "arrow-dictionary": lambda: pa.table(
        COLUMNS | {"g": pa.array(pd.Categorical(COLUMNS["g"], ["a", "b", "C"]))}
    ).to_pandas(types_mapper=pd.ArrowDtype),
    "categorical": lambda: pd.DataFrame(COLUMNS).astype({"g": pd.CategoricalDtype(["a", "b", "C"])}),
    "arrow": lambda: pa.table(COLUMNS),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "polars-lazy": lambda: pl.LazyFrame(COLUMNS),
    "polars-typed": lambda: pl.DataFrame(COLUMNS, schema_overrides={"g": pl.Enum(["a", "b", "C"]), "x": pl.Int8}),
    "polars-categorical": lambda: pl.DataFrame(COLUMNS, schema_overrides={"g": pl.Categorical}),
}


@pytest.mark.parametrize("kind", TABLES)
def test_every_kind_of_table_gives_the_same_fit(kind):
    expected, fit = lm(FORMULA, data=COLUMNS), lm(FORMULA, data=TABLES[kind]())
    assert repr(summary(fit)).partition("Residuals")[2] == repr(summary(expected)).partition("Residuals")[2]
    np.testing.assert_allclose(predict(fit, TABLES[kind]()), predict(expected, COLUMNS))


def test_dates_count_in_days():
    days = pd.date_range("2020-01-01", periods=5)
    for column in (days, days.date, pl.Series(list(days.date))):
        assert coef(lm("y ~ day", data={"day": column, "y": [0, 2, 4, 6, 8]}))["day"] == pytest.approx(2)


@pytest.mark.parametrize("cell", [".", "n/a", "3,5"])
def test_numbers_with_a_stray_cell_do_not_become_a_factor(cell):
    d = data("cars").astype({"speed": str})
    d.loc[6, "speed"] = cell
    with pytest.raises(RModelsError, match=rf"'{cell}' in row 7\. .*factor\(speed\)"):
        lm("dist ~ speed", data=d)
    assert len(coef(lm("dist ~ factor(speed)", data=d))) == 20


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"formula": "Species ~ Petal.Width"}, "the response Species is a factor"),
        ({"formula": "Sepal.Length ~ petal.width"}, "object 'petal.width' not found; did you mean 'Petal.Width'"),
        ({"formula": "Sepal.Length ~ log(Sepal.Width - 2)"}, r"log\(Sepal.Width - 2\) is infinite in row 61"),
        ({"formula": "Sepal.Length ~ log(Species)"}, "not meaningful for factors"),
        ({"formula": "Sepal.Length ~ s(Petal.Width)"}, "needs gam"),
        ({"formula": "~ Petal.Width"}, "no response"),
        ({"weights": "Sepal.Width - 2.1"}, "negative weights not allowed: see row 61"),
        ({"weights": "0 * Sepal.Width"}, "every weight is zero"),
        ({"weights": data("iris")["Sepal.Width"].sort_values()}, "in another order"),
        ({"subset": [-3, -7]}, "could count from 0 or from 1"),
        ({"subset": [True, False]}, "2 truth values for 150 rows"),
        ({"subset": "Sepal.Width > 9"}, "subset keeps no row"),
        ({"contrasts": {"Specie": "contr.sum"}}, "did you mean 'Species'"),
        ({"na_action": "drop"}, "should be one of"),
        ({"data": np.ones((3, 3))}, "must be a data.frame"),
        ({"data": pd.concat([data("iris")] * 2, axis=1)}, "duplicated name"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, words):
    with pytest.raises(RModelsError, match=words):
        lm(**{"formula": "Sepal.Length ~ Species", "data": data("iris")} | arguments)


def test_new_data_must_hold_the_variables():
    d = data("cars")
    with pytest.raises(RModelsError, match="bare column names"):
        predict(lm("d$dist ~ d$speed"), d)
    with pytest.raises(RModelsError, match="did you mean 'Speed'"):
        predict(lm("dist ~ speed", d), {"Speed": [1]})
    with pytest.raises(RModelsError, match='fitted with type "numeric"'):
        predict(lm("dist ~ speed", d), {"speed": ["fast"]})


def test_free_columns_keep_their_tables_index():
    d = data("mtcars")
    assert resid(lm("d$mpg ~ d$wt")).index.equals(d.index)
