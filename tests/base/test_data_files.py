"""Data and files through `rmodels.base`. The expected text is R's."""

from pathlib import Path

import pytest

from rmodels import base

SAVED = Path(__file__).parent.parent / "reading" / "saved"


def test_a_saved_data_frame_keeps_all_its_types(capsys):
    base.str_(base.readRDS(SAVED / "births.rds"))
    assert capsys.readouterr().out.split("\n")[1:6] == [
        " $ weight: num  3.25 NA NaN",
        " $ visits: int  1 NA 3",
        " $ smoker: logi  TRUE NA FALSE",
        ' $ town  : chr  "Genève" NA "NA"',
        ' $ dose  : Ord.factor w/ 3 levels "low"<"high"<"none": 2 NA 1',
    ]


def test_a_table_keeps_its_class_and_titles(capsys):
    with pytest.warns(UserWarning, match="twice"):
        base.str_(base.load(SAVED / "bzip2.RData")["counts"])
    assert capsys.readouterr().out.splitlines() == [
        " 'table' int [1:2, 1:2] 1 1 1 0",
        ' - attr(*, "dimnames")=List of 2',
        '  ..$ first : chr [1:2] "u" "v"',
        '  ..$ second: chr [1:2] "p" "q"',
    ]


def test_integers_with_gaps_stay_integers():
    table = base.read_csv(text="a,b,c,d\n100000,1.0,,x\nNA,,,y")
    assert [column.kind for _, column in table.items()] == ["integer", "double", "logical", "character"]
    assert base.data("airquality")["Ozone"].kind == "integer"
