"""A path, address or open file as text."""

import importlib
import os
import re
import unicodedata
from pathlib import Path
from typing import Any

from rmodels.errors import ArgumentError, DataError, suggestion, warn

_COMPRESSED = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_OTHER_FORMATS = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or a zip archive: save it as CSV, or use pd.read_excel",
    (b"X\n\0\0", b"RDX2\n", b"RDX3\n"): "R's own format (.rds or .RData): save it from R with write.csv",
    (b"<stata_dta>", *(bytes((release, 2, 1, 0)) for release in range(108, 116))): "Stata's: use pd.read_stata",
    (b"$FL2",): "SPSS's: use pd.read_spss",
    (b"PAR1",): "Parquet: use pd.read_parquet",
}
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1250", "cp1251",
    "gb18030", "cp932", "cp949",
)  # fmt: skip


def read_text(file: Any, text: Any, encoding: str | None) -> str:
    """The content of `file`, or `text`, with plain line ends and composed accents."""
    if (file is None) == (text is None):
        raise ArgumentError("give either 'file' or 'text'")
    if text is None:
        text = _content(file)
    if isinstance(text, bytes):
        text = _decoded(text, encoding)
    elif not isinstance(text, str):
        text = "\n".join(map(str, text))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise DataError(f"line {line} appears to contain embedded nulls: the file is not plain text")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff").removesuffix("\x1a"))


def _content(file: Any) -> bytes | str:
    if not (hasattr(file, "read") or isinstance(file, str | os.PathLike)):
        raise ArgumentError(f"'file' must be a path, a URL or an open file, not {type(file).__name__}")
    try:
        if hasattr(file, "read"):
            if isinstance(content := file.read(), str):
                return content
        elif str(file).startswith(("http://", "https://")):
            from urllib.request import urlopen

            with urlopen(file, timeout=60) as response:
                content = response.read()
        else:
            content = Path(file).expanduser().read_bytes()
        module = next((name for start, name in _COMPRESSED.items() if content.startswith(start)), None)
        return importlib.import_module(module).decompress(content) if module else content
    except FileNotFoundError:
        path = Path(file).expanduser()
        near = suggestion(path.name, os.listdir(path.parent)) if path.parent.is_dir() else ""
        raise DataError(f"cannot open file '{file}': No such file or directory{near}") from None
    except Exception as failure:  # each of the disk, the network and the decompressors has errors of its own
        raise DataError(f"cannot open file '{str(file)[:200]}': {failure}") from None


def _decoded(content: bytes, given: str | None) -> str:
    import chardet

    for starts, kind in _OTHER_FORMATS.items():
        if content.startswith(starts):
            raise DataError(f"the file is not plain text, but {kind}")
    encoding = given or chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise DataError("the file is not plain text: save it as CSV")
    try:
        text = content.decode(encoding.upper().removesuffix("-BOM"))
    except LookupError:
        raise ArgumentError(f"unknown fileEncoding '{encoding}'") from None
    except UnicodeDecodeError as failure:
        line = content.count(b"\n", 0, failure.start) + 1
        raise DataError(f"invalid input: line {line} is not {encoding}; pass the right fileEncoding=") from None
    # A table holds so few words that the choice among the older encodings can be wrong.
    if given is None and not encoding.lower().startswith("utf") and not text.isascii():
        word = re.findall(r"\w*[^\x00-\x7f]\w*", text)[0]
        warn(f"the file is not UTF-8, and was read as {encoding}: {word!r}; pass fileEncoding= to choose")
    return text
