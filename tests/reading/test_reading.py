"""Files as people save them give the clean file's table, or a message that names the argument to pass."""

import gzip
import http.server
import io
import threading

import numpy as np
import pandas as pd
import pytest

from rmodels import ArgumentError, DataError, RModelsWarning, read_csv, read_csv2, read_delim, read_table

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "name,Birth Weight,dose\nZoë,1.5,10\nAnn Lee,,2000\nBob,-4.125,NA\n"
ROWS = CLEAN.partition("\n")[2]
TABLE = pd.DataFrame(
    {"name": ["Zoë", "Ann Lee", "Bob"], "Birth.Weight": [1.5, np.nan, -4.125], "dose": [10, 2000, np.nan]}
)
FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "semicolons with decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("-4.125", '"-4,125"'),
    "spaces": CLEAN.replace("Birth Weight", '"Birth Weight"').replace("Ann Lee,", '"Ann Lee",NA').replace(",", "  "),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "UTF-16, as Excel saves Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "separate accents": CLEAN.replace("ë", "e\u0308"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces around commas": CLEAN.replace(",", " , "),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "title": "Births\n" + CLEAN,
    "title with a comma, and a gap": "Births, 2024\n\n" + CLEAN,
    "title as wide as the table": "Births, by dose, 2024\n\n" + CLEAN,
    "title from a spreadsheet": "Births,,\n,,\n" + CLEAN,
    "title above semicolons": "Births, by dose\n\n" + CLEAN.replace(",", ";"),
    "export details": "Exported,2024-01-31\nRows,3\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n"),
    "rows of bare separators": CLEAN.replace("10\n", "10\n,,\n") + ",,\n,,",
    "separator after each line": CLEAN.replace("\n", ",\n"),
    "separator after each row of data": "name,Birth Weight,dose\n" + ROWS.replace("\n", ",\n"),
    "typographic minus": CLEAN.replace("-", "−"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("read", [read_csv, read_csv2, read_delim])
def test_forms_give_the_clean_table(read, form, tmp_path):
    content = FORMS[form]
    (tmp_path / "births.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    table = read(tmp_path / "births.csv")
    assert type(table) is pd.DataFrame
    pd.testing.assert_frame_equal(table, TABLE)


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1252", "Zoë"), ("cp1252", "Müller"), ("gb18030", "北京"), ("gb18030", "上海市浦东新区")]
)
def test_windows_and_chinese_encodings_show_the_right_reading(encoding, word):
    content = CLEAN.replace("Zoë", word).encode(encoding)
    with pytest.warns(RModelsWarning, match=f"'{word}'; pass fileEncoding"):
        assert read_csv(io.BytesIO(content))["name"][0] == word
    assert read_csv(io.BytesIO(content), fileEncoding=encoding)["name"][0] == word


def test_bytes_with_one_reading_are_read():
    with pytest.warns(RModelsWarning, match="fileEncoding"):
        pd.testing.assert_frame_equal(read_csv(io.BytesIO(CLEAN.encode("cp1252"))), TABLE)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no lines available"),
        ("a;b\n1,234;2\n5,678;3", "dec=','.*thousands=','"),
        ("x\n1,5\n7,25", "sep=';'"),
        ("a,b\n" + "1,2\n" * 7 + "1,2,3", "line 9 did not have 2 elements"),
        ("a,b\n" + "1,2\n" * 99 + "1,2,3", "line 101 did not have 2 elements"),
        ('a,b\n1,"x\n2,y', "quote="),
        ("a,b\nkg,cm\n1,2\n3,4", "skip=2, header=False"),
        ("Title\n2019,2020,2021\n1,2,3", "skip=1"),
        ("g,x\na,1\nb,2\nTotal,3", "nrows=2"),
        ("a\0,\0b\0", "embedded nulls"),
    ],
)
def test_ambiguous_files_stop(text, words):
    with pytest.raises(DataError, match=words):
        read_csv(text=text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b\n1,2\n3,n/a\n5,6", "'b'.*'n/a'.*row 2.*na_strings"),
        ('a,b\n1.5,"1,234.5"\n2,7', "thousands="),
        ("a,b\n1,2\n3\n5,6", "line 3.*fill=True"),
        ("1.5,2\n3,4", "header=False"),
        ("plot id\nA 1\nB 2", "sep="),
        ("g,y,x\na,1,2\nb,3,4\nc,5,7\n,9,13", "totals.*nrows=3"),
        ("Land;Umsatz\nDE;1.234\nIT;950", "thousands="),
        ("a,b\nr,1,2\ns,3,4", "row_names=1"),
        ('a,b\n"x,1\ny",2\nz,3', "quote=''"),
    ],
)
def test_doubtful_files_warn(text, words):
    with pytest.warns(RModelsWarning, match=words):
        read_csv(text=text)


def test_the_named_argument_settles_it():
    assert read_csv(text="a;b\n1,234;2", dec=",")["a"][0] == 1.234
    assert read_csv(text="a;b\n1,234;2", thousands=",")["a"][0] == 1234
    assert read_csv(text="x\n1,5\n7,25", sep=";")["x"].tolist() == [1.5, 7.25]
    assert read_csv(text="g,x\na,1\nb,2\nTotal,3", nrows=2)["x"].tolist() == [1, 2]
    assert read_csv(text="a,b\n1,?\n2,3", na_strings=["?"])["b"].isna().tolist() == [True, False]
    assert read_csv(text="a,b\n007,1", colClasses={"a": "character"})["a"][0] == "007"


def test_a_row_of_words_is_data_under_a_header_with_a_blank():
    assert read_csv(text=",g,v\nr,x,y\ns,z,w").shape == (2, 3)


def test_blank_text_is_not_missing_and_a_lone_f_is_text():
    table = read_csv(text="a,sex\nx,F\n,F\nNA,F\nNone,F")
    assert table["a"].isna().tolist() == [False, False, True, False]
    assert table["sex"].tolist() == ["F"] * 4


def test_every_digit_is_kept():
    values = np.random.default_rng(1).normal(size=200) * 10.0 ** np.arange(-100, 100)
    assert read_table(text=[repr(value) for value in values.tolist()])["V1"].tolist() == values.tolist()


def test_compressed_files_and_urls(tmp_path):
    (tmp_path / "births.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    pd.testing.assert_frame_equal(read_csv(tmp_path / "births.csv.gz"), TABLE)

    def handler(*arguments):
        return http.server.SimpleHTTPRequestHandler(*arguments, directory=tmp_path)

    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        pd.testing.assert_frame_equal(read_csv(f"http://127.0.0.1:{server.server_port}/births.csv.gz"), TABLE)


def test_bad_arguments(tmp_path):
    (tmp_path / "births.csv").write_bytes(b"PK\x03\x04")
    with pytest.raises(DataError, match=r"did you mean 'births\.csv'"):
        read_csv(tmp_path / "birth.csv")
    with pytest.raises(DataError, match="workbook"):
        read_csv(tmp_path / "births.csv")
    for arguments in ({"sep": ";;"}, {"row_names": 0}, {"col_names": ["a"]}, {"na_values": "?"}, {"skip": -1}):
        with pytest.raises(ArgumentError):
            read_csv(text=CLEAN, **arguments)


@pytest.mark.parametrize("other", ["Ctrl", "ctrl.", "ｃｔｒｌ"])
def test_a_group_spelt_in_two_ways_is_named(other):
    text = f"group,y\nctrl,1\n{other},2\ntrt,3\n"
    with pytest.warns(RModelsWarning, match=f"'ctrl' and '{other}'"):
        assert read_csv(text=text)["group"].nunique() == 3
    assert read_csv(text=text, colClasses={"group": "factor"})["group"].nunique() == 3


@pytest.mark.parametrize(
    ("read", "text", "options", "expected"),
    [
        (read_table, "\tx\ty\n1\t0.5\t2\n2\t1.5\t6\n", {}, {"x": [0.5, 1.5], "y": [2, 6]}),
        (read_delim, "x\ty\n3\t1\t2\n7\t3\t4\n", {"sep": "\t"}, {"x": [1, 3], "y": [2, 4]}),
        (read_table, "x y\n1 2\nSource: the county office\n", {"header": True, "nrows": 1}, {"x": [1], "y": [2]}),
        (read_csv, "id,season\n1,Win\n2,Spr\n3,Sum\n", {}, {"id": [1, 2, 3], "season": ["Win", "Spr", "Sum"]}),
        (read_csv, "name\nAnn Lee\nBo Ek\n", {}, {"name": ["Ann Lee", "Bo Ek"]}),
        (read_csv, "a,w\n99,99.0\n", {"na_strings": "99", "colClasses": {"a": "NULL"}}, {"w": [99.0]}),
        (read_csv2, "x\n1,5\n2,5\n", {}, {"x": [1.5, 2.5]}),
        (read_csv, "a,b\n\nx,y\n", {"skip": 0}, {"a": ["x"], "b": ["y"]}),
    ],
)
def test_what_r_reads_well_is_read_as_r_reads_it(read, text, options, expected):
    assert read(text=text, **options).to_dict("list") == expected


def test_codes_for_missing_values_are_text():
    assert read_csv(text="a,b\n41, ?\n99,x\n", na_strings=[" ?", 99]).isna().to_numpy().tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("as_is", [1, "g", [True, False], -2])
def test_as_is_picks_columns(as_is):
    table = read_table(text="g h\na b\nc d\n", header=True, as_is=as_is)
    assert [column.dtype == "category" for _, column in table.items()] == [False, True]


@pytest.mark.parametrize(("method", "words"), [("to_stata", "read_dta"), ("to_parquet", "read_parquet")])
def test_other_formats_are_named(method, words, tmp_path):
    getattr(TABLE[["dose"]], method)(tmp_path / "d")
    with pytest.raises(DataError, match=words):
        read_csv(tmp_path / "d")


def test_compression_is_told_by_the_content():
    assert read_csv(io.BytesIO(gzip.compress(CLEAN.encode()))).shape == (3, 3)
