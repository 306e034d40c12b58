"""Where a file's table starts, and how its fields and decimals are marked. The first lines decide."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rmodels.errors import DataError, warn

WHITESPACE = ""
"""As a separator, any run of spaces and tabs."""

_SAMPLE_LINES, _MOST_TITLE_ROWS = 60, 40
_SEPARATORS = ("\t", ";", ",", "|")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_DECIMAL = re.compile(r"[-+]?(\d{1,3}(?:[., ]\d{3})+(?=[.,])|\d*)([.,])(\d+(?:[eE][-+]?\d+)?)")


class Dialect(NamedTuple):
    sep: str
    quote: str

    def rows(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row's last line, counted from 1, and its fields. A blank line has none."""
        if self.sep == WHITESPACE:
            lines = (line.replace("\t", " ").strip(" \n") for line in lines)
        reader = csv.reader(
            lines,
            delimiter=self.sep or " ",
            quotechar=self.quote or None,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=self.sep != " ",
        )
        try:
            for fields in reader:
                yield reader.line_num, fields if len(fields) != 1 or fields[0].strip() else []
        except csv.Error as failure:
            raise DataError(f"line {reader.line_num}: {failure}; if a quote is never closed, pass quote=''") from None


class Layout(NamedTuple):
    dialect: Dialect
    header: list[str] | None
    skipped: int
    """The lines above the first row of data."""
    rows: list[list[str]]
    """The first rows of data."""


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def lines_of(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def find_layout(text: str, sep: str | None, usual_sep: str, quotes: str, header: bool | None, skip: int) -> Layout:
    lines = ["\n"] * min(skip, len(text)) + list(islice(lines_of(text), min(skip, len(text)), skip + _SAMPLE_LINES))
    for at, line in enumerate(lines[skip : skip + 1], skip):
        if hint := re.fullmatch(r'"?sep=(.)"?\n', line):  # Excel's
            sep, lines[at] = hint[1] if sep is None else sep, "\n"
    sample = "".join(lines)
    # pandas takes one kind of quote: the first that opens a field.
    quote = next((mark for mark in quotes if re.search(rf"(?<![^\s,;|]){re.escape(mark)}", sample)), quotes[:1])
    separators = [sep] if sep is not None else [usual_sep, *(s for s in _SEPARATORS if s in sample and s != usual_sep)]
    readings = {each: _filled_rows(Dialect(each, quote), lines) for each in separators}
    if len(readings) > 1:
        separators.sort(key=lambda each: _merit(readings[each], each, usual_sep), reverse=True)
    dialect, found = Dialect(separators[0], quote), readings[separators[0]]
    if not found:
        raise DataError("no lines available in input")
    ends, rows = [end for end, _ in found], [row for _, row in found]
    if header is None:
        header = len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1
    if not header:
        return Layout(dialect, None, ends[0] - 1 - "".join(rows[0]).count("\n"), rows)
    at = _header_position(rows, ends)
    return Layout(dialect, rows[at], ends[at], rows[at + 1 :])


def _filled_rows(dialect: Dialect, lines: Sequence[str]) -> list[tuple[int, list[str]]]:
    rows = ((end, [field.strip() for field in fields]) for end, fields in dialect.rows(lines))
    return [(end, row) for end, row in rows if any(row)]


def _merit(found: Sequence[tuple[int, list[str]]], sep: str, usual_sep: str) -> float:
    """How well a separator reads some rows: into equally many fields, which are numbers, and are several."""
    has_title = len(found) > 2 and found[1][0] - found[0][0] > 1
    if not (rows := [row for _, row in found[has_title:]]):
        return -1
    width, count = Counter(map(len, reversed(rows))).most_common(1)[0]
    numbers = sum(is_number(cell) for row in rows[-10:] for cell in row) / sum(map(len, rows[-10:]))
    if sep != usual_sep and (width == 1 or not (numbers or len(rows[0]) == width or width > 2 or sep == "\t")):
        return -1
    has_names = any(len(row) >= width - 1 and not any(map(is_number, row)) for row in rows[:_MOST_TITLE_ROWS])
    is_rare_in_text = width > 1 and sep in ("\t", ";")
    return count / len(rows) + numbers + 0.5 * (width > 1) + 0.25 * has_names + 0.1 * is_rare_in_text


def _is_words(row: Sequence[str]) -> bool:
    return not any(is_number(cell) or cell == "NA" for cell in row)


def _header_position(rows: Sequence[Sequence[str]], ends: Sequence[int]) -> int:
    """The first row, unless it and those after it are sparse, and stand above a fuller row of words."""
    filled = [len(row) - row.count("") for row in rows]
    most = max(filled)
    if (
        len(rows) > 2
        and ends[1] - ends[0] > 1
        and filled[1] == most
        and _is_words(rows[1])
        and any(map(is_number, rows[2]))
    ):
        return 1  # one line and a gap, however many separators the line holds
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if at and filled[at] > max(filled[:at]) and _is_words(row):
            is_set_apart = ends[at] - ends[at - 1] > 1
            has_numbers_below = any(is_number(cell) for below in rows[at + 1 : at + 6] for cell in below)
            is_narrow = all(len(above) < len(row) - 1 for above in rows[:at])
            if filled[at] >= most - 1 and (is_set_apart or has_numbers_below or is_narrow):
                return at
        is_followed_by_gap = any(after - end > 1 for end, after in zip(ends[at:-1], ends[at + 1 : _MOST_TITLE_ROWS]))
        if not (filled[at] < most - 1 or (filled[at] < most and row[0] and (filled[at] == 1 or is_followed_by_gap))):
            break
    if filled[0] == 1 < len(rows[0]) and rows[0][0] and most > 1:
        warn(f"only the first column has a name, {rows[0][0]!r}; if that is a title, pass skip={ends[0]}")
    return 0


def decimal_mark(layout: Layout, usual: str) -> str:
    """The mark that the first rows use. `1,234` alone could be either, and takes the word of the other cells."""
    if usual == "." and not any("," in cell for row in layout.rows for cell in row):
        return usual
    certain: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    for column in zip(*(row + [""] * (max(map(len, layout.rows)) - len(row)) for row in layout.rows)):
        if 2 * sum(bool(re.search(r"[^-+\d.,eE\s]", cell)) for cell in column if cell != "NA") > len(column):
            continue
        for match in filter(None, map(_DECIMAL.fullmatch, column)):
            could_be_grouped = len(match[3]) == 3 and re.fullmatch(r"[1-9]\d{0,2}(\W\d{3})*", match[1])
            (doubtful if could_be_grouped else certain).setdefault(match[2], match[0])
    if len(certain) == 1:
        return next(iter(certain))
    if not certain and (others := doubtful.keys() - {usual}):
        mark = others.pop()
        raise DataError(
            f"the number {doubtful[mark]} can be read in two ways: pass dec='{mark}' if it has decimals, "
            f"or thousands='{mark}' if it is whole"
        )
    return usual
