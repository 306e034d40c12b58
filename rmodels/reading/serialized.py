"""R's own file format, as R's values. rdata parses it, and nothing in it is run."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rmodels.errors import DataError
from rmodels.printing.numbers import UNDEFINED
from rmodels.values.rvector import RVector, objects

_WORKSPACES = (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n")
_SINGLE_OBJECTS = (b"X\n\0\0", b"A\n2\n", b"A\n3\n")
_VECTORS = {"LGL": "logical", "INT": "integer", "REAL": "double", "STR": "character", "VEC": "list"}
_OTHERS = {
    "CLO": "a function", "BUILTIN": "a function", "SPECIAL": "a function", "LANG": "a formula or a call",
    "ENV": "an environment", "CPLX": "complex numbers", "RAW": "raw bytes", "S4": "an S4 object",
}  # fmt: skip
_NA_PAYLOAD = 1954  # R's NA is a NaN with this number in its lower half


class NotData(NamedTuple):
    """Stands for an object that rmodels has no value for."""

    holds: str


Saved: TypeAlias = RVector | NotData | None


def saved_objects(content: bytes, file: object) -> dict[str, Saved] | Saved:
    """The objects of a workspace by name, or the one object of an .rds file. The content is already unpacked."""
    from rdata.parser import parse_data

    is_workspace = content.startswith(_WORKSPACES)
    if not (is_workspace or content.startswith(_SINGLE_OBJECTS)):
        raise DataError(f"unknown input format: '{file}' was not written by R's save() or saveRDS()")
    try:
        parsed = parse_data(content, extension=".rda" if is_workspace else ".rds")
        encoding = parsed.extra.encoding or "utf-8"
        return _pairs(parsed.object, encoding) if is_workspace else _object(parsed.object, encoding)
    except Exception as failure:  # rdata raises whatever a damaged file leads to
        cause = f"{type(failure).__name__}: {failure}"[:200]
        raise DataError(
            f"cannot read '{file}': it is damaged, or holds an object such as a glm ({cause}). Save only the data, "
            'as in save(d, file = "d.RData")'
        ) from None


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
    name = (node.referenced_object or node).info.type.name
    if name not in _VECTORS:
        return None if name == "NILVALUE" else NotData(_OTHERS.get(name, "an object that is not data"))
    if name in ("STR", "VEC"):
        cells = objects((_text if name == "STR" else _object)(each, encoding) for each in node.value)
        if name == "VEC" and (stranger := next((each for each in cells if isinstance(each, NotData)), None)):
            return stranger
    else:
        cells = np.ma.filled(node.value.astype(float), np.nan)
        if name == "REAL" and (gone := np.isnan(cells)).any():
            cells[gone] = np.where(cells[gone].view(np.int64) & 0xFFFFFFFF == _NA_PAYLOAD, np.nan, UNDEFINED)
    given = {key: value for key, value in _pairs(node.attributes, encoding).items() if isinstance(value, RVector)}
    if "class" in given and "POSIXlt" in given["class"].array:
        return NotData("times of class POSIXlt")
    return _with_attributes(RVector(cells, _VECTORS[name]), given)  # type: ignore[arg-type]


def _with_attributes(value: RVector, given: dict[str, RVector]) -> RVector:
    fields: dict[str, Any] = {}
    for name, field in (("names", "names"), ("dim", "dim"), ("class", "classes")):
        if name in given:
            fields[field] = given.pop(name).tolist()
    if "factor" in fields.get("classes", ()):
        fields["levels"] = given.pop("levels").tolist()
    if (sides := given.pop("dimnames", None)) is not None:
        fields |= {"dimnames": [None if side is None else side.array for side in sides.array], "titles": sides.names}
    if (rows := given.pop("row.names", None)) is not None:
        is_short_form = rows.kind == "integer" and rows.missing()[:1].any()  # R saves 1:n as NA and n
        if not (is_short_form or (rows.kind == "integer" and np.array_equal(rows.array, np.arange(1, len(rows) + 1)))):
            fields["row_names"] = map(str, rows.tolist())
    return value.replace(attributes=given, **fields)
