"""R's own file format, as a tree of values and attributes. rdata parses it, and nothing in it is run."""

from typing import Any, NamedTuple

import numpy as np

from rmodels.errors import DataError

_WORKSPACES = (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n")
_SINGLE_OBJECTS = (b"X\n\0\0", b"A\n2\n", b"A\n3\n")
_KINDS = {
    "LGL": "logical", "INT": "integer", "REAL": "double", "STR": "character", "VEC": "list", "NILVALUE": "NULL",
    "CLO": "function", "BUILTIN": "function", "SPECIAL": "function", "ENV": "environment", "GLOBALENV": "environment",
    "LANG": "formula or call", "SYM": "name", "CPLX": "complex vector", "RAW": "raw vector", "S4": "S4 object",
}  # fmt: skip


class Saved(NamedTuple):
    """One R object. Numbers and truth values are masked where NA, except doubles, and text is None there."""

    kind: str
    values: Any
    """None if the object is not data."""
    attributes: dict[str, "Saved"]

    def attribute(self, name: str) -> list[Any]:
        found = self.attributes.get(name)
        return [] if found is None or found.values is None else list(found.values)


def saved_objects(content: bytes, file: object) -> dict[str, Saved] | Saved:
    """The objects of a workspace by name, or the one object of an .rds file. The content is already unpacked."""
    from rdata.parser import parse_data

    is_workspace = content.startswith(_WORKSPACES)
    if not (is_workspace or content.startswith(_SINGLE_OBJECTS)):
        raise DataError(f"unknown input format: '{file}' was not written by R's save() or saveRDS()")
    try:
        parsed = parse_data(content, extension=".rda" if is_workspace else ".rds")
        return (_pairs if is_workspace else _object)(parsed.object, parsed.extra.encoding or "utf-8")
    except Exception as failure:  # rdata raises whatever a damaged file leads to
        cause = f"{type(failure).__name__}: {failure}"[:200]
        raise DataError(f"cannot read '{file}': it is damaged, or holds more than data ({cause})") from None


def _pairs(node: Any, encoding: str) -> dict[str, Saved]:
    found = {}
    while node is not None and node.info.type.name == "LIST":
        symbol, (value, node) = node.tag.referenced_object or node.tag, node.value
        found[str(_text(symbol.value, encoding))] = _object(value, encoding)
    return found


def _text(node: Any, encoding: str) -> str | None:
    from rdata.parser import CharFlags

    if node.value is None:
        return None
    marked = "latin-1" if node.info.gp & CharFlags.LATIN1 else "utf-8" if node.info.gp & CharFlags.UTF8 else encoding
    return node.value.decode(marked, "backslashreplace")


def _object(node: Any, encoding: str) -> Saved:
    kind = _KINDS.get((node.referenced_object or node).info.type.name, "special object")
    values: Any
    if kind == "character":
        values = np.array([_text(each, encoding) for each in node.value], dtype=object)
    elif kind == "list":
        values = [_object(each, encoding) for each in node.value]
    elif kind in ("logical", "integer", "double"):
        values = np.array(node.value, dtype=float) if kind == "double" else np.ma.asarray(node.value)
    else:
        return Saved(kind, None, {})
    return Saved(kind, values, _pairs(node.attributes, encoding))
