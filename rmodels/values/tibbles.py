"""A tibble is a data frame with no row names, a class of its own, and perhaps columns that group it."""

from collections.abc import Sequence

import numpy as np

from rmodels.language.deparser import backticked, quoted
from rmodels.printing.numbers import format_numbers
from rmodels.printing.render import cell_text
from rmodels.printing.settings import settings
from rmodels.printing.tibbles import Pillar, cut, number_pillar, padded, tibble_text
from rmodels.values import coercion, conversion
from rmodels.values.rvector import RVector, character

_TYPES = {"ordered": "ord", "factor": "fct", "Date": "date", "POSIXct": "dttm", "difftime": "drtn"}
_TYPES |= {"tbl_df": "tibble", "data.frame": "df", "logical": "lgl", "integer": "int", "double": "dbl"}
_TYPES |= {"character": "chr", "list": "list"}


def is_tibble(x: RVector) -> bool:
    return "tbl_df" in x.classes


def groups_of(x: RVector) -> list[str]:
    groups = x.attributes.get("groups")
    return [name for name in groups.tolist() if name in dict(x.items())] if isinstance(groups, RVector) else []


def made_tibble(x: RVector, groups: Sequence[str] = ()) -> RVector:
    classes = ("grouped_df",) * bool(groups) + ("tbl_df", "tbl", "data.frame")
    return x.replace(classes=classes, row_names=None, attributes=groups and {"groups": character(groups)})


def _title(name: str) -> str:
    return "`NA`" if name == "NA" else backticked(name)


def _type(x: RVector) -> str:
    return next(_TYPES[name] for name in (*x.classes, x.kind) if name in _TYPES)


def _element(x: object) -> str:
    if not isinstance(x, RVector):
        return "<NULL>" if x is None else "<fn>" if callable(x) else "<model>"
    return f"<{_type(x)} [{f'{x.nrow} × {x.ncol}' if x.is_frame or x.is_matrix else len(x)}]>"


def _texts(x: RVector) -> list[str]:
    if x.is_list:
        return list(map(_element, x.held))
    if "difftime" in x.classes:
        return [f"{cell} {conversion.as_vector(x.attributes['units']).item()}" for cell in format_numbers(x.held)]
    if x.kind == "double" and not x.is_time:
        return [cell.strip() for cell in format_numbers(x.held)]
    return ["NA" if text is None else text for text in coercion.texts_of(x)]


def _pillar(name: str, x: RVector) -> Pillar:
    title, type_ = _title(name), f"<{_type(x)}>"
    if x.is_numeric:
        return number_pillar(title, type_, x.held.tolist())
    if x.kind != "character" and not x.is_factor:
        return Pillar(title, type_, _texts(x))
    texts = x.tolist()
    known = [text for text in texts if text is not None]
    quote = any(not text or text != text.strip() or not text.isprintable() or {*text} & {*'"\\'} for text in known)
    gap = " " * (quote and any(len(cell_text(text, quote)) > len("<NA>") for text in known))
    cells = [f"{gap}<NA>" if text is None else cell_text(text, quote) for text in texts]
    return Pillar(title, type_, cells, can_be_cut=True)


def _groups_text(x: RVector) -> str:
    if not (groups := groups_of(x)):
        return ""
    count = len(set(zip(*(coercion.texts_of(x[name]) for name in groups))))
    return f"{', '.join(groups)} [{count:,}]"


def text_of(x: RVector, n: float | None = None, width: float | None = None) -> str:
    shown = min(x.nrow, (x.nrow if x.nrow <= 20 else 10) if n is None else float(n))
    pillars = [_pillar(name, column.take(np.arange(int(shown)))) for name, column in conversion.flat_columns(x)]
    return tibble_text(pillars, x.nrow, _groups_text(x), None if width is None else int(min(float(width), 1e6)))


def glimpse_text(x: RVector) -> str:
    """A line for each column, with as many of its first cells as fit."""
    room, columns, groups = settings["width"] - 1, conversion.flat_columns(x), _groups_text(x)
    lines = [f"Rows: {x.nrow:,}", f"Columns: {len(x):,}", *[f"Groups: {groups}"] * bool(groups)]
    longest = max((len(_title(name)) for name, _ in columns), default=0)
    for name, column in columns:
        first = column.take(np.arange(min(x.nrow, room // 3 + 1)))
        cells = _texts(first)
        if first.kind == "character" or any("," in level for level in first.levels or ()):
            cells = ["NA" if gone else quoted(cell) for cell, gone in zip(cells, first.missing())]
        lines.append(cut(f"$ {padded(_title(name), longest)} <{_type(column)}> {', '.join(cells)}", room))
    return "".join(f"{line}\n" for line in lines)
