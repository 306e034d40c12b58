"""R's values as R prints them."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rmodels.language.deparser import backticked
from rmodels.printing import render
from rmodels.printing.invisible import is_drawing
from rmodels.printing.layout import matrix_text, named_vector_text, omitted, shown_entries, vector_text
from rmodels.printing.numbers import format_numbers
from rmodels.printing.settings import settings
from rmodels.printing.text import justified
from rmodels.values import coercion, conversion
from rmodels.values.rvector import RVector, character, objects
from rmodels.values.syntactic import CONSTANT_NAMES

_KNOWN_CLASSES = {
    "table",
    "xtabs",
    "noquote",
    "factor",
    "ordered",
    "data.frame",
    "Date",
    "POSIXct",
    "POSIXt",
    "difftime",
}


def text_of(
    x: RVector,
    digits: int | None = None,
    quote: bool | None = None,
    row_names: bool = True,
    right: bool | None = None,
    tag: str = "",
) -> str:
    """`tag` is the path to an element of a list, such as `$a[[2]]`."""
    if x.kind == "NULL":
        return "NULL\n"
    if x.is_frame:
        return render.frame_text(_printable(x, digits), digits, row_names, right is not False)
    if x.is_time:
        return _times_text(x, digits)
    quote = not {"noquote", "table"}.intersection(x.classes) if quote is None else quote
    if x.dim and (len(x.dim) > 1 or (x.names is not None and not x.is_list) or "table" in x.classes):
        text = _array_text(x, digits, quote, right)
    elif x.is_list:
        text = _list_text(x, digits, quote, tag)
    else:
        text = _vector_text(x, digits, quote)
    attributes = {} if "table" in x.classes else dict(x.attributes)
    if x.levels is not None and not x.is_factor:
        attributes["levels"] = character(x.levels)
    if not _KNOWN_CLASSES.intersection(x.classes) and x.classes and x.classes != ("AsIs",):
        attributes["class"] = character(x.classes)
    tagged = ((f'attr(,"{name}")', value) for name, value in attributes.items())
    shown = "".join(f"{path}\n{_element_text(value, digits, None, path)}" for path, value in tagged)
    if x.is_factor:
        return text + shown + render.levels_text(conversion.labels(x.levels or ()), x.is_ordered)
    return text + shown


def _cells(x: RVector, digits: int | None, quote: bool) -> list[str]:
    if x.is_list:
        return [_brief(each, digits, quote) for each in x.held]
    if x.kind == "double":
        return format_numbers(x.held, digits)
    if x.kind == "character" or x.is_factor:
        quote = quote and not x.is_factor
        return [("NA" if quote else "<NA>") if text is None else render.cell_text(text, quote) for text in x.tolist()]
    return [text or "NA" for text in coercion.cells_as(x, "character")]


def _brief(x: object, digits: int | None, quote: bool) -> str:
    """An element of a list that is laid out as a matrix."""
    if not isinstance(x, RVector):
        return "NULL" if x is None else "?"
    if len(x) == 1 and not x.is_list and not x.is_factor:
        return _cells(x, digits, quote)[0]
    return f"{'factor' if x.is_factor else 'data.frame' if x.is_frame else _mode(x)},{len(x)}"


def _mode(x: RVector) -> str:
    return x.kind.replace("double", "numeric")


def _vector_text(x: RVector, digits: int | None, quote: bool) -> str:
    if not len(x):
        if x.is_factor:
            return "ordered()\n" if x.is_ordered else "factor()\n"
        return f"{'named ' * (x.names is not None)}{_mode(x)}(0)\n"
    shown = shown_entries(len(x))
    part = x if shown == len(x) else x.take(np.arange(shown))
    cells = _cells(part, digits, quote)
    if part.names is None:
        text = vector_text(cells, x.kind != "character" and not x.is_factor)
    else:
        text = named_vector_text(conversion.labels(part.names), cells)
    return text + omitted(len(x) - shown, "entries")


def _times_text(x: RVector, digits: int | None) -> str:
    if not len(x):
        return f"{x.classes[0]} of length 0\n"
    if "difftime" in x.classes:
        units = conversion.as_vector(x.attributes.get("units", "days")).item()
        if len(x) == 1:
            return f"Time difference of {format_numbers(x.held, digits)[0]} {units}\n"
        return f"Time differences in {units}\n" + _vector_text(x, digits, True)
    texts = coercion.texts_of(x)
    if "POSIXct" in x.classes:
        zones = coercion.times_of(x).stamps().strftime("%Z")
        texts = [text and f"{text} {zone or 'UTC'}" for text, zone in zip(texts, zones)]  # type: ignore[assignment]
    return _vector_text(character(texts, names=x.names), digits, True)


def _array_text(x: RVector, digits: int | None, quote: bool, right: bool | None) -> str:
    dim, is_table = x.dim or (), "table" in x.classes
    if is_table and not len(x):
        return f"< table of extent {' x '.join(map(str, dim))} >\n"
    if dim == (0, 0):
        return "<0 x 0 matrix>\n"
    names = [each if each is None else conversion.labels(each) for each in x.dimnames or [None] * len(dim)]
    titles = x.titles if x.dimnames else None
    is_text = x.kind in ("character", "list") or x.is_factor
    cells: Sequence[str] | None = None
    if is_table or len(dim) == 1:  # a table's cells share one format
        cells = _cells(x, digits, quote) if is_text else justified(_cells(x, digits, quote))[0]
        cells = ["" if gone and is_table else cell for cell, gone in zip(cells, x.missing())]
    if len(dim) == 1 and cells is not None:
        heading = f"{titles[0]}\n" if titles else ""
        return vector_text(cells) if names[0] is None else heading + named_vector_text(names[0], cells)
    rows = names[0] or [label.rjust(len(str(dim[0] + 1)) + 3) for label in render.bracketed_rows(range(dim[0]))]
    columns = names[1] or [f"[,{at + 1}]" for at in range(dim[1])]
    shown = min(dim[0], settings["max_print"] // max(1, dim[1]))
    text, starts = "", itertools.count(0, dim[0])
    for backwards in itertools.product(*map(range, dim[:1:-1])):
        spans = [np.arange(start, start + shown) for start in itertools.islice(starts, dim[1])]
        body = [
            _cells(x.take(span), digits, quote) if cells is None else [cells[at] for at in span.tolist()]
            for span in spans
        ]
        page = matrix_text(rows[:shown], columns, body, not is_text or bool(right), 1, *(titles or ())[:2])
        page = page if dim[0] or titles else "".join(f"    {line}" for line in page.splitlines(True))
        page += omitted(dim[0] - shown, "rows")
        labels = (
            str(at + 1) if not each else f"{title} = {each[at]}" if titles else each[at]
            for at, each, title in zip(backwards[::-1], names[2:], (titles or [""] * len(dim))[2:])
        )
        text += f", , {', '.join(labels)}\n\n{page}\n" if backwards else page
    return text


def _list_text(x: RVector, digits: int | None, quote: bool, tag: str) -> str:
    if not len(x):
        return "list()\n" if x.names is None else "named list()\n"
    shown, text = shown_entries(len(x)), ""
    for at, (name, each) in enumerate(x.items()[:shown]):
        path = tag + ("$<NA>" if name is None else f"${_as_name(name)}" if name else f"[[{at + 1}]]")
        text += f"{path}\n{_element_text(each, digits, quote and None, path)}\n"
    return text + omitted(len(x) - shown, "entries")


def _as_name(name: str) -> str:
    return f"`{name}`" if name in CONSTANT_NAMES else backticked(name)


def _element_text(x: object, digits: int | None, quote: Any, tag: str) -> str:
    if isinstance(x, RVector) and x.origin is None and "tbl_df" not in x.classes:
        return text_of(x, digits, quote, tag=tag)
    return render.render(None if is_drawing(x) else x, digits)


def _printable(x: RVector, digits: int | None) -> pd.DataFrame:
    """A data frame in which lists and differences of times are text already."""

    def shown(column: RVector) -> RVector:
        if "difftime" in column.classes:
            units = coercion.texts_of(conversion.as_vector(column.attributes["units"]))[0]
            return character(f"{cell} {units}" for cell in format_numbers(column.held, digits))
        if column.is_list and not column.is_frame:
            return character(", ".join(cell.strip() for cell in _cells(each, digits, False)) for each in column.held)
        if column.is_matrix and column.kind == "double":  # its columns share one format
            return column.replace(objects(format_numbers(column.held, digits)), "character")
        if column.kind == "character" and column.dim is None:
            return character("<NA>" if cell is None else cell for cell in column.held)
        return column

    return conversion.to_pandas(x.replace(list(map(shown, x.held))))  # type: ignore[arg-type]
