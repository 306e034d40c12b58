"""`data(package=)`, on mirrors that the tests make."""

import gzip
import io
import os
import socket
import tarfile
from pathlib import Path

import pytest

import rmodels as r
from rmodels.reading import packages

SAVED = Path(__file__).parent / "saved"


@pytest.fixture
def archive(tmp_path, monkeypatch):
    contrib = tmp_path / "mirror" / "src" / "contrib"
    contrib.mkdir(parents=True)
    (contrib / "PACKAGES").write_text("Package: other\nVersion: 2\n\nPackage: course\nVersion: 1.0-2\n")
    files = {
        "data/births.rda": (SAVED / "xz.rda").read_bytes(),
        "data/several.RData": (SAVED / "bzip2.RData").read_bytes(),
        "data/semi.csv": b"x;g\n1;b\nNA;a\n",
        "data/spaced.tab.gz": gzip.compress(b"x g\nfirst 1.5 b\nsecond 2 a\n"),
        "data/made.R": b"made <- 1",
        "../../outside.txt": b"x\n1\n",
    }
    with tarfile.open(contrib / "course_1.0-2.tar.gz", "w:gz") as packed:
        for name, content in files.items():
            member = tarfile.TarInfo(f"course/{name}")
            member.size = len(content)
            packed.addfile(member, io.BytesIO(content))
    monkeypatch.setenv("RMODELS_CRAN", (tmp_path / "mirror").as_uri())
    monkeypatch.setenv("RMODELS_CACHE", str(tmp_path / "cache"))
    return contrib / "course_1.0-2.tar.gz"


def test_the_archive_is_fetched_once_and_only_it_is_written(archive, tmp_path, capsys):
    first = r.data("births", package="course")
    assert "Fetching course_1.0-2.tar.gz" in capsys.readouterr().err
    archive.unlink()
    assert r.data("births", package="course").equals(first)
    assert capsys.readouterr().err == ""
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {"PACKAGES", "course.tar.gz"}
    assert list(first["dose"].cat.categories) == ["low", "high", "none"]
    assert list(first.index) == ["a", "b", "c"]


def test_each_kind_of_file(archive):
    assert list(r.data("semi", "course")["g"].cat.categories) == ["a", "b"]
    assert r.data("spaced", "course").loc["first", "x"] == 1.5
    assert r.data("grid", "course").shape == (2, 3)
    with pytest.warns(r.RModelsWarning, match="'twice': it holds a function"):
        assert list(r.data("several", "course")) == ["grid", "counts", "parts"]
    assert list(r.data(package="course")["Item"]) == ["births", "made", "semi", "several", "spaced"]


@pytest.mark.parametrize(
    ("name", "package", "message"),
    [
        ("made", "course", "R code, which is never run"),
        ("birth", "course", "not found in package ‘course’; did you mean 'births'"),
        ("births", "Course", "no package called ‘Course’.*did you mean 'course'"),
        ("births", "../course", "invalid package name"),
        ("Boston", None, r'try data\("Boston", package="MASS"\)'),
        ("nothing like it", None, "lists those that ship"),
    ],
)
def test_refusals(archive, name, package, message):
    with pytest.raises(r.RModelsError, match=message):
        r.data(name, package)


def test_without_a_mirror_it_explains():
    with pytest.raises(r.DataError, match=r"cannot fetch package ‘MASS’ from file:.*RMODELS_CRAN"):
        r.data("Boston", package="MASS")


def test_a_damaged_archive_is_not_kept(archive):
    archive.write_bytes(archive.read_bytes()[:300])
    with pytest.raises(r.DataError, match="damaged"):
        r.data("births", "course")
    assert not os.path.exists(os.environ["RMODELS_CACHE"])


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_ARCHIVE_BYTES", 200, "size in bytes"),
        ("MAX_UNPACKED_BYTES", 600, "unpacked"),
        ("SECONDS_IN_ALL", -1, "took"),
    ],
)
def test_limits(archive, monkeypatch, limit, value, message):
    monkeypatch.setattr(packages, limit, value)
    with pytest.raises(r.RModelsError, match=message):
        r.data("births", "course")


def test_all_that_is_listed_ships(recwarn):
    assert all(len(r.data(name)) for name in r.data()["Item"])
    assert r.data("Titanic").sum() == 2201
    assert r.data("state")["state.x77"].loc["Alaska", "Income"] == 6315


def test_a_silent_server_is_given_up(monkeypatch):
    monkeypatch.setattr(packages, "SECONDS_OF_SILENCE", 0.05)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("RMODELS_CRAN", f"http://127.0.0.1:{server.getsockname()[1]}")
        with pytest.raises(r.DataError, match="timed out"):
            r.data("births", "course")
