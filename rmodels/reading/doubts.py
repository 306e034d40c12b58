"""Signs that a file is not the plain table that it was read as. Each message names the argument that settles it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rmodels.errors import DataError, some_of, warn
from rmodels.reading.columns import TextColumn
from rmodels.reading.layout import Layout, could_be_names, is_number, lines_of

_AMOUNT = re.compile(r"[-+−(<>≤≥]?[$€£¥]? ?(\d{1,3}([.,'\s]\d{3})+([.,]\d+)?|\d*[.,]?\d+([eE][-+]?\d+)?) ?[-%)€]?")
_SEVERAL_FIELDS = re.compile(r"[\t;]|[ ,|][-+]?[\d.]+$")
_MOST_GROUPS = 200
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average|合计|总计)\W*", re.IGNORECASE)


def check_widths(text: str, layout: Layout, width: int, fill: bool | None, most_rows: int | None = None) -> None:
    """Refuse a row with too many fields. One with too few is filled, if that is allowed."""
    rows = [(line, len(row)) for line, row in layout.dialect.rows(lines_of(text)) if line > layout.skipped and row]
    uneven = [(line, count) for line, count in rows[:most_rows] if count != width]
    for line, count in uneven:
        if count > width or fill is False:
            cure = "quote text that holds the separator" if count > width else "pass fill=True to add NA"
            raise DataError(
                f"line {line} did not have {width} elements, but {count}: {cure}, or check sep=, skip= and quote="
            )
    if uneven and fill is None:
        lines = some_of([line for line, _ in uneven])
        warn(f"fewer than {width} fields on line {lines}: the last columns were left empty; pass fill=True to accept")


def check_header(header: Sequence[str], columns: Sequence[Any]) -> None:
    over_numbers = [name for name, column in zip(header, columns) if column.dtype.kind in "fi"]
    has_decimals = any("." in name or "," in name for name in over_numbers)
    if over_numbers and all(map(is_number, over_numbers)) and (has_decimals or all(map(is_number, header))):
        warn(f"the column names are numbers ({some_of(over_numbers)}); if they are data, pass header=False")


def check_short_header(layout: Layout) -> None:
    """R takes the first field for the row's name. With white space between the fields, that is how R writes them."""
    labels = [row[0] for row in layout.rows]
    are_row_numbers = labels == [str(at + 1) for at in range(len(labels))]
    if layout.dialect.sep == "," and all(map(is_number, labels)) and not are_row_numbers:
        raise DataError(
            "the header is one name short: pass row_names=1 if the first field names the rows, sep=';' if the commas "
            f"are decimal, or skip={layout.skipped} if that line is a title"
        )
    if layout.dialect.sep:
        warn(f"the header is one name short, so {some_of(labels, 3)} became row names; pass row_names=1 to accept")


def check_text(columns: Mapping[str, TextColumn], layout: Layout, width: int, has_numbers: bool) -> None:
    """Look at the columns that stayed text without being asked to."""
    for name, column in columns.items():
        _check_spellings(name, column)
    odd_rows = {name: rows for name, column in columns.items() if len(rows := _odd_rows(name, column, layout, width))}
    if odd_rows and all(rows.tolist() == [0] for rows in odd_rows.values()) and not has_numbers:
        words = some_of([repr(columns[name].cells[0]) for name in odd_rows])
        if layout.header is None:
            return warn(f"the first row holds words ({words}) above numbers; if they are names, pass header=True")
        is_value = any(_AMOUNT.fullmatch(columns[name].cells[0] or "") for name in odd_rows)
        if not is_value and could_be_names(layout.rows[0], layout.rows[1:]):
            raise DataError(
                f"the row below the header holds words ({words}) above numbers: if they are the names, pass "
                f"skip={layout.skipped}; if they are units, pass skip={layout.skipped + 1}, header=False and "
                "col_names=; if they stand for missing values, pass na_strings="
            )
    for name, rows in odd_rows.items():
        cells = list(dict.fromkeys(columns[name].cells[code] or "" for code in columns[name].codes[rows[:100]]))
        cure = "pass dec= or thousands=, or mend the cells" if _AMOUNT.fullmatch(cells[0]) else "pass na_strings="
        warn(
            f"column '{name}' was read as text, because it holds {some_of([repr(cell) for cell in cells], 3)} "
            f"(first in row {rows[0] + 1}): for numbers {cure}; for text pass colClasses="
        )


def _check_spellings(name: str, column: TextColumn) -> None:
    """`ctrl`, `Ctrl` and `ctrl.` would be three groups in a model. They may be meant so, as `aa` and `Aa` are."""
    if len(column.cells) > _MOST_GROUPS:
        return
    spellings: dict[str, list[str]] = {}
    for cell in dict.fromkeys(filter(None, column.cells)):
        plain = " ".join(unicodedata.normalize("NFKC", cell).casefold().rstrip(".").split())
        spellings.setdefault(plain, []).append(repr(cell))
    if alike := [" and ".join(cells) for cells in spellings.values() if len(cells) > 1]:
        warn(
            f"column '{name}' has values that differ only in letter case, spaces or a final dot, and will be "
            f"separate groups: {some_of(alike, 3)}; mend the cells, or pass colClasses= if they are meant so"
        )


def _odd_rows(name: str, column: TextColumn, layout: Layout, width: int) -> np.ndarray:
    """The rows that keep a column of mostly numbers from being numeric."""
    first = [cell for code in column.codes[:200].tolist() if code >= 0 and (cell := column.cells[code])]
    if width == 1 and first and all(_SEVERAL_FIELDS.search(cell) for cell in first[1:] or first):
        warn(f"the file was read as one column, of cells such as {first[0]!r}; pass sep= ('' for spaces)")
    if width > 1 and layout.dialect.sep and "\n" in "".join(filter(None, column.cells)):
        for cell in column.cells:
            if cell and "\n" in cell and cell.count(layout.dialect.sep) >= width - 1:
                warn(f"a cell of '{name}' runs over lines: {cell[:60]!r}; if the quotes are text, pass quote=''")
                break
    if 2 * sum(_AMOUNT.fullmatch(cell) is not None for cell in first) < max(1, len(first)):
        return np.empty(0, int)
    is_odd = [bool(cell) and column.spelling.number(cell or "") is None for cell in column.cells]
    return np.flatnonzero(np.array([*is_odd, False])[column.codes])


def check_last_row(columns: Sequence[Any]) -> None:
    """A row of totals would be fitted as one more observation."""
    count = len(columns[0])
    labels = [str(column[-1]) for column in columns if count > 2 and column.dtype.kind == "O"]
    numeric = [x for x in columns if count > 2 and x.dtype.kind in "fi"]
    if not any("total" in label.lower() for label in labels):  # a column that counts 1, 2, 3 adds up by chance
        numeric = [x for x in numeric if not (np.diff(x) == 1).all()]
    adds_up = [bool(x[-1] and np.isclose(x[-1], np.nansum(x[:-1]), 1e-3, 0)) for x in numeric if x[-1] == x[-1]]
    cure = f"pass nrows={count - 1} to leave it out, or nrows={count} to keep it"
    if numeric and (label := next(filter(_TOTAL.fullmatch, labels), None)):
        if any(adds_up):
            raise DataError(f"the last row, {label!r}, holds the totals of the others: {cure}")
        if sum(int((x == label).sum()) for x in columns if isinstance(x, np.ndarray)) == 1:
            warn(f"the last row is labelled {label!r}; if it is no observation, {cure}")
    elif adds_up and all(adds_up) and (len(adds_up) > 1 or count > 4 or "" in labels):
        warn(f"the last row seems to hold the totals of the others: {cure}")
