"""A path, address or open file as text."""

import importlib
import os
import unicodedata
from pathlib import Path
from typing import Any

from rmodels.errors import ArgumentError, DataError, suggestion, warn

_COMPRESSED = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LEGACY = ("cp1252", "gb18030")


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
        raise DataError(
            f"line {line} appears to contain embedded nulls: the file is not text, or needs fileEncoding='utf-16-le'"
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def _content(file: Any) -> bytes | str:
    if not (hasattr(file, "read") or isinstance(file, str | os.PathLike)):
        raise ArgumentError(f"'file' must be a path, a URL or an open file, not {type(file).__name__}")
    try:
        if hasattr(file, "read"):
            return file.read()
        if str(file).startswith(("http://", "https://")):
            from urllib.request import urlopen

            with urlopen(file, timeout=60) as response:
                content = response.read()
        else:
            content = Path(file).expanduser().read_bytes()
        module = _COMPRESSED.get(Path(file).suffix.lower())
        return importlib.import_module(module).decompress(content) if module else content
    except FileNotFoundError:
        path = Path(file).expanduser()
        near = suggestion(path.name, os.listdir(path.parent)) if path.parent.is_dir() else ""
        raise DataError(f"cannot open file '{file}': No such file or directory{near}") from None
    except Exception as failure:  # each of the disk, the network and the decompressors has errors of its own
        raise DataError(f"cannot open file '{str(file)[:200]}': {failure}") from None


def _decoded(content: bytes, encoding: str | None) -> str:
    if content.startswith(_WORKBOOKS):
        raise DataError("the file is a workbook or a zip archive, not text: save it as CSV, or use pd.read_excel")
    try:
        return content.decode((encoding or "utf-8").upper().removesuffix("-BOM"))
    except LookupError:
        raise ArgumentError(f"unknown fileEncoding '{encoding}'") from None
    except UnicodeDecodeError as failure:
        line = content.count(b"\n", 0, failure.start) + 1
        excerpt = content[content.rfind(b"\n", 0, failure.start) + 1 : failure.start + 30].splitlines()[0][-70:]
    cause = f"line {line} of the file is not {encoding or 'UTF-8'}"
    if encoding is None:
        from charset_normalizer import from_bytes

        # Its ranking is a coin toss on tables, which hold few words. So only a lone candidate is taken.
        matches = from_bytes(content, cp_isolation=["utf_16", "utf_32", *_LEGACY], enable_fallback=False)
        if len(matches) == 1:
            if not matches[0].bom:
                read = excerpt.decode(matches[0].encoding, "replace")
                warn(f"{cause}, and was read as {matches[0].encoding}: {read!r}; pass fileEncoding= to choose")
            return str(matches[0])
    readings = ", ".join(f"fileEncoding='{name}' gives {excerpt.decode(name, 'replace')!r}" for name in _LEGACY)
    raise DataError(f"invalid input: {cause}; pass its encoding: {readings}")
