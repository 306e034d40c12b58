"""The data of R's packages. A package's source archive is fetched once, kept in the cache, and read in memory."""

import io
import json
import os
import re
import sys
import time
from pathlib import Path

from rmodels.core.limits import check_size
from rmodels.errors import ArgumentError, DataError, suggestion
from rmodels.reading.serialized import Saved, saved_objects
from rmodels.reading.source import unpacked

FOLDER = Path(__file__).parent.parent / "datasets"
LAZY_DATA: dict[str, tuple[str, ...]] = {
    package: tuple(names.split()) for package, names in json.loads((FOLDER / "packages.json").read_bytes()).items()
}
"""The names of the data sets in the packages that courses use."""
LAZY_DATA["car"] = LAZY_DATA["carData"]

DEFAULT_MIRROR = "https://cloud.r-project.org"
MAX_ARCHIVE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
SECONDS_OF_SILENCE, SECONDS_IN_ALL = 30, 600
_DATA_FILE = re.compile(r"(?:\./)?[^/]+/data/([^/]+)\.(rda|rdata|tab|txt|csv|r)(?:\.gz|\.bz2|\.xz)?", re.IGNORECASE)
_PREFERENCE = ("rda", "rdata", "tab", "txt", "csv", "r")


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("RMODELS_CACHE") or user_cache_path("rmodels", appauthor=False)).expanduser()


def _download(address: str) -> bytes:
    from urllib.request import urlopen

    content, deadline = bytearray(), time.monotonic() + SECONDS_IN_ALL
    with urlopen(address, timeout=SECONDS_OF_SILENCE) as response:
        check_size(f"the size in bytes of {address}", int(response.headers["Content-Length"] or 0), MAX_ARCHIVE_BYTES)
        while piece := response.read1(1 << 20):
            content += piece
            check_size(f"the size in bytes of {address}", len(content), MAX_ARCHIVE_BYTES)
            if time.monotonic() > deadline:
                raise TimeoutError(f"it took over {SECONDS_IN_ALL} seconds")
    return bytes(content)


def _fetch(package: str) -> bytes:
    from http.client import HTTPException

    mirror = (os.environ.get("RMODELS_CRAN") or DEFAULT_MIRROR).rstrip("/")
    if not mirror.startswith(("https://", "http://", "file://")):
        raise ArgumentError(f"RMODELS_CRAN must start with https://, http:// or file://, and is '{mirror}'")
    try:
        index = _download(f"{mirror}/src/contrib/PACKAGES").decode(errors="replace")
        versions = dict(re.findall(r"(?m)^Package: *(\S+)\s+Version: *(\d[\d.-]*)\s*$", index)[::-1])
        if package not in versions:
            raise ArgumentError(f"there is no package called ‘{package}’ at {mirror}{suggestion(package, versions)}")
        archive = f"{package}_{versions[package]}.tar.gz"
        print(f"Fetching {archive} from {mirror} for its data, to keep in {cache_folder()}", file=sys.stderr)
        return _download(f"{mirror}/src/contrib/{archive}")
    except (OSError, HTTPException) as failure:
        raise DataError(
            f"cannot fetch package ‘{package}’ from {mirror}: {getattr(failure, 'reason', failure)}. Its data are "
            "downloaded on first use, so go online once, or name another mirror in RMODELS_CRAN"
        ) from None


def _data_files(archive: bytes, source: object) -> dict[str, tuple[str, bytes]]:
    """The format and the content of each file in the folder `data`, by its name without endings."""
    import tarfile
    import zlib

    found = []
    try:
        with tarfile.open(fileobj=io.BytesIO(archive), mode="r:gz") as members:
            total = 0
            for member in members:
                total += member.size + tarfile.BLOCKSIZE
                check_size(f"the unpacked size in bytes of {source}", total, MAX_UNPACKED_BYTES)
                if member.isfile() and (name := _DATA_FILE.fullmatch(member.name)):
                    found.append((name[1], (name[2].lower(), members.extractfile(member).read())))  # type: ignore[union-attr]
    except (tarfile.TarError, OSError, EOFError, zlib.error) as failure:
        raise DataError(f"{source} is damaged: {failure}") from None
    return dict(sorted(found, key=lambda file: -_PREFERENCE.index(file[1][0])))


def package_files(package: str) -> dict[str, tuple[str, bytes]]:
    import tempfile

    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9.]{0,99}", package):
        raise ArgumentError(f"invalid package name {package!r}")
    package = "carData" if package == "car" else package  # which is where car keeps its data
    kept = cache_folder() / f"{package}.tar.gz"
    if kept.is_file():
        return _data_files(kept.read_bytes(), f"the copy at {kept}, which you can delete,")
    files = _data_files(archive := _fetch(package), f"the archive of ‘{package}’")
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as folder:  # so that no reader sees half a file
            (partial := Path(folder, kept.name)).write_bytes(archive)
            partial.replace(kept)
    except OSError as failure:
        print(f"The archive could not be kept: {failure}. RMODELS_CACHE names another folder.", file=sys.stderr)
    return files


def objects_of(name: str, content: bytes) -> dict[str, Saved]:
    objects = saved_objects(unpacked(content, name, MAX_UNPACKED_BYTES), name)
    return objects if isinstance(objects, dict) else {name: objects}
