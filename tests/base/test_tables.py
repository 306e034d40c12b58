"""What the transcripts cannot show of matrices, lists and data frames: files, limits, and what formulas may not do."""

import numpy as np
import pytest

from rmodels import base
from rmodels.base import Vectorize, aggregate, c, cat, data, data_frame, lm, with_, write_csv
from rmodels.errors import ArgumentError, DataError, FormulaError, LimitError


@pytest.mark.parametrize(
    "text",
    [
        "write.csv(x, 'leak.csv')",
        "sapply(x, write.csv, 'leak.csv')",
        "sapply(x, 'write.csv', 'leak.csv')",
        "do.call('write.table', list(x, 'leak.csv'))",
        "do.call(do.call, list('write.csv', list(x, 'leak.csv')))",
        "mapply(write_csv, x, 'leak.csv')",
        "Reduce(write_csv, list(x, 'leak.csv'))",
        "outer(1, 'leak.csv', 'write.csv')",
        "sapply(x, cat)",
        "apply(cbind(x), 1, 'print')",
        "tapply(x, x, print)",
        "do.call(options, list(digits = 3))",
        "sapply('leak.csv', read.csv)",
        "sapply(x, 'eval')",
        "sapply(x, opener)",
        "sapply(x, speak)",
        "do.call(held[[1]], list(x))",
        "with(list(x = x), held[[1]])",
        "replicate(2, cat)",
        "aggregate(x, list(x), cat)",
        "with(list(x = x), cat)",
    ],
)
def test_r_text_has_no_effects(text, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    opener, speak, held = open, Vectorize(cat), base.list(cat)  # noqa: F841
    table, settings = data_frame(x=c(1, 2, 4), y=c(1, 3, 2)), base.getOption("digits")
    with pytest.raises((FormulaError, ArgumentError)):
        lm(f"y ~ I({text})", data=table)
    with pytest.raises((FormulaError, ArgumentError)):
        with_(table, text)
    assert not list(tmp_path.iterdir()) and not capsys.readouterr().out and base.getOption("digits") == settings


def test_a_formula_uses_the_same_functions():
    cars = data("cars")
    fit = lm("rowSums(cbind(dist, speed)) ~ sapply(speed, sqrt)", data=cars)
    expected = np.polyfit(np.sqrt(np.asarray(cars["speed"])), np.asarray(cars["dist"] + cars["speed"]), 1)
    assert np.asarray(base.coef(fit)) == pytest.approx(expected[::-1])


def test_a_function_gets_columns_and_then_the_callers_variables():
    table, shift = data_frame(base.named("my.x", c(1, 2))), 10  # noqa: F841
    assert with_(table, lambda my_x, shift: my_x + shift).tolist() == [11, 12]
    assert base.subset(table, lambda my_x: my_x > 1)["my.x"].tolist() == [2]


def test_subset_inside_r_text_does_not_use_the_outer_columns():
    other = data_frame(x=c(5, 0))  # noqa: F841
    with pytest.raises(FormulaError, match="cannot see the columns"):
        with_(data_frame(x=c(0, 5)), "subset(other, x > 1)")


def test_a_formula_in_a_function_sees_the_columns_first():
    table, x = data_frame(x=c(0, 1, 2), y=c(1, 3, 5)), c(9, 1, 4)  # noqa: F841
    assert base.coef(with_(table, lambda: lm("y ~ x"))).tolist() == pytest.approx([1, 2])


def test_aggregate_takes_a_pandas_table():
    table = data_frame(y=c(1, 2, 6), g=c("b", "a", "b")).to_pandas()
    assert aggregate("y ~ g", table, np.mean)["y"].tolist() == [2, 3.5]


def test_a_written_file_reads_back(tmp_path):
    write_csv(data_frame(name=c('say "é", then', "b"), x=c(0.1, base.NA)), tmp_path / "d.csv", row_names=False)
    assert (tmp_path / "d.csv").read_text(encoding="utf-8") == '"name","x"\n"say ""é"", then",0.1\n"b",NA\n'
    with pytest.raises(DataError, match="cannot open the connection"):
        write_csv(1, tmp_path / "absent" / "d.csv")


def test_a_failed_write_leaves_the_file(tmp_path):
    (path := tmp_path / "d.csv").write_text("old")
    with pytest.raises(ArgumentError):
        write_csv("é", path, fileEncoding="ascii")
    assert path.read_text() == "old"


def test_replicate_refuses_a_value_that_cannot_run_again():
    with pytest.raises(ArgumentError, match="lambda"):
        base.replicate(3, base.rnorm(1))


@pytest.mark.parametrize(
    "make",
    [
        lambda x: base.matrix(0, 1e6, 1e6),
        lambda x: base.diag(1e6),
        lambda x: base.outer(x, x),
        lambda x: base.tcrossprod(x),
        lambda x: base.expand_grid(x, x),
        lambda x: base.merge(data_frame(k=x * 0), data_frame(k=x * 0)),
        lambda x: base.vector("list", 1e12),
    ],
)
def test_huge_results_are_refused(make):
    with pytest.raises(LimitError):
        make(base.colon(1, 100_000))
