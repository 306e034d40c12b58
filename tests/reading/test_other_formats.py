"""The files of R, Excel, Stata and SPSS."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

import rmodels as r
from rmodels.reading.tables import read_any

SAVED = Path(__file__).parent / "saved"


def test_a_saved_data_frame_keeps_its_types():
    births = r.readRDS(SAVED / "births.rds")
    assert type(births) is pd.DataFrame
    assert births["dose"].cat.ordered
    assert births["town"].isna().tolist() == [False, True, False]
    assert births["town"].iloc[0] == "Genève"
    assert births["day"].iloc[2] == pd.Timestamp("2024-03-01")
    assert births["visits"].dtype == float
    assert read_any(SAVED / "xz.rda").equals(births)


def test_a_workspace_gives_its_data():
    with pytest.warns(r.RModelsWarning, match="'twice': it holds a function"):
        found = r.load(SAVED / "bzip2.RData")
    assert found["grid"]["y"].tolist() == [3, 4]
    assert str(found["counts"]).split("\n")[:2] == ["     second", "first p q"]
    assert found["parts"]["words"]["one"] == "a"


def test_a_workbook_as_people_save_it(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Ward 4")
    for row in (["Births"], [], ["Birth weight", "sex", "sex"], [3, " F", True], [], ["n/a", "NA", False]):
        sheet.append(row)
    book.save(path := tmp_path / "births.xlsx")
    births = r.read_excel(path, 2, na="n/a")
    assert list(births) == ["Birth weight", "sex...2", "sex...3"]
    np.testing.assert_array_equal(births["Birth weight"], [3.0, np.nan])
    assert births["sex...2"].tolist() == ["F", "NA"]
    assert r.read_excel(path, range="'Ward 4'!A3:B4").shape == (1, 2)
    with pytest.warns(r.RModelsWarning, match="'n/a' among numbers"):
        r.read_excel(path, "Ward 4")
    with pytest.raises(r.ArgumentError, match="did you mean 'Ward 4'"):
        r.read_excel(path, "ward4")


def test_labelled_numbers_stay_numbers_unless_asked(tmp_path):
    table, labels = pd.DataFrame({"dose": np.array([2, 1, 2], dtype="int32")}), {"dose": {1: "low", 2: "high"}}
    table.to_stata(tmp_path / "a.dta", write_index=False, value_labels=labels)
    pyreadstat.write_sav(table, str(tmp_path / "a.sav"), variable_value_labels=labels)
    for name, read, asked in (("a.dta", r.read_dta, "convert_factors"), ("a.sav", r.read_sav, "use_value_labels")):
        assert read_any(tmp_path / name).equals(table.astype(float))
        assert list(read(tmp_path / name, **{asked: True})["dose"].cat.categories) == ["low", "high"]


@pytest.mark.parametrize(
    ("read", "name", "message"),
    [
        (r.load, "births.rds", "read it with readRDS"),
        (r.readRDS, "xz.rda", "read it with load"),
        (r.readRDS, "function.rds", "holds a function"),
        (r.readRDS, "make.R", "unknown input format"),
        (r.read_excel, "make.R", "as an Excel workbook"),
        (r.read_dta, "make.R", "as a Stata file"),
        (r.read_sav, "make.R", "as an SPSS file"),
        (r.read_csv, "births.rds", "use readRDS or load"),
        (r.load, "absent.RData", "No such file"),
    ],
)
def test_the_wrong_file_is_named(read, name, message):
    with pytest.raises(r.DataError, match=message):
        read(SAVED / name)
