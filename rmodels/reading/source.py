"""A path, address or open file as bytes or text."""

import importlib
import io
import os
import re
import unicodedata
from pathlib import Path
from typing import IO, Any, TypeAlias

from rmodels.core.limits import check_size
from rmodels.errors import ArgumentError, DataError, suggestion, warn

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

_COMPRESSED = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_OTHER_FORMATS = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or a zip archive: use read_excel, or unpack it",
    (b"X\n\0\0", b"RDX2\n", b"RDX3\n"): "R's own format (.rds or .RData): use readRDS or load",
    (b"<stata_dta>", *(bytes((release, 2, 1, 0)) for release in range(108, 116))): "Stata's: use read_dta",
    (b"$FL2",): "SPSS's: use read_sav",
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
    except FileNotFoundError:
        path = Path(file).expanduser()
        near = suggestion(path.name, os.listdir(path.parent)) if path.parent.is_dir() else ""
        raise DataError(f"cannot open file '{file}': No such file or directory{near}") from None
    except Exception as failure:  # the disk and the network each have errors of their own
        raise DataError(f"cannot open file '{str(file)[:200]}': {failure}") from None
    return unpacked(content, file)


def unpacked(content: bytes, file: object, most: int | None = None) -> bytes:
    """The content without any packing by gzip, bzip2 or xz. It may be limited to `most` bytes."""
    if (module := next((name for start, name in _COMPRESSED.items() if content.startswith(start)), None)) is None:
        return content
    try:
        content = importlib.import_module(module).open(io.BytesIO(content)).read(-1 if most is None else most + 1)
    except Exception as failure:  # each decompressor has errors of its own
        raise DataError(f"cannot open file '{str(file)[:200]}': {failure}") from None
    check_size(f"the unpacked size in bytes of '{file}'", len(content), most or len(content))
    return content


def read_bytes(file: File) -> bytes:
    if isinstance(content := _content(file), str):
        raise ArgumentError('the file is open as text: open it with "rb", or give its path')
    return content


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
