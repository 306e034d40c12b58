"""Where a file's table starts, and how its fields and decimals are marked. The first lines decide."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from rmodels.errors import DataError, warn

WHITESPACE = ""
"""As a separator, any run of spaces and tabs."""

_SAMPLE_LINES, _MOST_TITLE_ROWS = 60, 40
_SEPARATORS = ("\t", ";", ",", "|", WHITESPACE)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_DECIMAL = re.compile(r"[-+]?(\d{1,3}(?:[., ]\d{3})+(?=[.,])|\d*)([.,])(\d+(?:[eE][-+]?\d+)?)")


Rows = Sequence[Sequence[str]]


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


def find_layout(
    text: str,
    sep: str | None,
    usual_sep: str,
    quotes: str,
    header: bool | None,
    skip: int | None,
    most_rows: int | None,
) -> Layout:
    """What was given is obeyed. The rest is as R reads it, unless R would fail or give junk."""
    start = min(skip or 0, len(text))
    lines = ["\n"] * start + list(islice(lines_of(text), start, start + _SAMPLE_LINES))
    if hint := re.fullmatch(r'"?sep=(.)"?\n', "".join(lines[start : start + 1])):  # Excel's
        sep, lines[start] = hint[1] if sep is None else sep, "\n"
    sample = "".join(lines)
    # pandas takes one kind of quote: the first that opens a field.
    quote = next((mark for mark in quotes if re.search(rf"(?<![^\s,;|]){re.escape(mark)}", sample)), quotes[:1])
    if sep is None:
        candidates = [each for each in (usual_sep, *_SEPARATORS) if each in sample or each == usual_sep]
        readings = {each: [row for _, row in _filled_rows(Dialect(each, quote), lines)] for each in candidates}
        sep = _best_separator(readings, usual_sep, most_rows)
    dialect = Dialect(sep, quote)
    if not (found := _filled_rows(dialect, lines)):
        raise DataError("no lines available in input")
    ends, rows = [end for end, _ in found], [row for _, row in found]
    if header is None:
        header = len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1
    if not header:
        return Layout(dialect, None, ends[0] - 1 - "".join(rows[0]).count("\n"), rows[:most_rows])
    at = _header_position(rows, ends) if skip is None else 0
    return Layout(dialect, rows[at], ends[at], rows[at + 1 :][:most_rows])


def _filled_rows(dialect: Dialect, lines: Sequence[str]) -> list[tuple[int, list[str]]]:
    rows = ((end, [field.strip() for field in fields]) for end, fields in dialect.rows(lines))
    return [(end, row) for end, row in rows if any(row)]


def _best_separator(readings: Mapping[str, Rows], usual: str, most_rows: int | None) -> str:
    own = readings[usual][: most_rows and most_rows + 1]
    if not own or (_is_even(own) and all(map(_is_numbers, own[1:]))):
        return usual  # a table of numbers, however narrow
    merits = {sep: _merit(rows, sep, usual) for sep, rows in readings.items()}
    if _is_even(own) and len(own[-1]) > 1:  # R reads it, so another must find more numbers, or the missing name
        bar = _numbers_in(own[-10:]) - (len(own[0]) < len(own[-1]))
        for sep, rows in readings.items():
            if sep != usual and not (rows and rows[0][0] and _numbers_in(rows[: len(own)][-10:]) > bar):
                merits[sep] = -1
    best = max(merits, key=merits.__getitem__)
    if best == WHITESPACE != usual and len(last := readings[best][-1]) == 2 and not _is_numbers(last):
        warn(f"cells such as {' '.join(last)!r} were split at the space; if they are one column, pass sep={usual!r}")
    return best


def _is_even(rows: Rows) -> bool:
    """Whether the rows have one width. The first may lack the name of a column of row names."""
    return len({len(row) for row in rows[1:]}) <= 1 and len(rows[-1]) - len(rows[0]) in (0, 1)


def _is_numbers(row: Sequence[str]) -> bool:
    return all(is_number(cell) or cell in ("", "NA") for cell in row)


def _numbers_in(rows: Rows) -> int:
    return sum(is_number(cell) for row in rows for cell in row)


def _merit(rows: Rows, sep: str, usual_sep: str) -> float:
    """How well a separator reads some rows: into equally many fields, which are numbers, and are several."""
    if not rows:
        return -1
    width, count = Counter(map(len, reversed(rows))).most_common(1)[0]
    numbers = _numbers_in(rows[-10:]) / sum(map(len, rows[-10:]))
    has_names = any(len(row) >= width - 1 and not any(map(is_number, row)) for row in rows[:_MOST_TITLE_ROWS])
    if sep == WHITESPACE != usual_sep:  # spaces are common in text, and after other separators
        is_table = numbers and len(rows[0]) >= min(width, 2) and not any(mark in "".join(rows[-1]) for mark in ",;|")
        return count / len(rows) + numbers + 0.25 * has_names + 0.4 if is_table and width > 1 else -1
    if sep != usual_sep and (width == 1 or not (numbers or len(rows[0]) == width or width > 2 or sep == "\t")):
        return -1
    is_rare_in_text = width > 1 and sep in ("\t", ";")
    return count / len(rows) + numbers + 0.5 * (width > 1) + 0.25 * has_names + 0.1 * is_rare_in_text


def _is_words(row: Sequence[str]) -> bool:
    return not any(is_number(cell) or cell == "NA" for cell in row)


def could_be_names(row: Sequence[str], below: Rows) -> bool:
    """A word that comes again in its column is a value."""
    return _is_words(row) and not any(cell and cell == other for each in below for cell, other in zip(row, each))


def _header_position(rows: Rows, ends: Sequence[int]) -> int:
    """The first row, unless a title or details of an export stand there, above a fuller row of names."""
    filled = [len(row) - row.count("") for row in rows]
    most = max(filled[:-1] or filled)  # a footnote does not count
    for at, row in enumerate(rows[:-1][:_MOST_TITLE_ROWS]):
        above, below = rows[:at], rows[at + 1 : at + 6]
        if at and could_be_names(row, below) and filled[at] >= filled[at + 1] - 1:
            is_set_apart, is_fuller = ends[at] - ends[at - 1] > 1, filled[at] > max(filled[:at])
            is_narrow = all(len(each) < len(row) - 1 for each in above)
            is_padded_names = any(
                len(each) == len(row) and count > 1 and _is_words(each) for each, count in zip(above, filled)
            )
            if is_set_apart and (is_fuller or _numbers_in(below[:1])):
                return at
            if is_fuller and (is_narrow or (_numbers_in(below) and not (is_padded_names and at == 1))):
                return at
        is_followed_by_gap = any(after - end > 1 for end, after in zip(ends[at:-1], ends[at + 1 : _MOST_TITLE_ROWS]))
        is_sparse = filled[at] < most - 1 or (filled[at] < most and row[0] and (filled[at] == 1 or is_followed_by_gap))
        if not (is_sparse or (at == 0 and ends[1] - ends[0] > 1)):
            break
    if filled[0] == 1 < len(rows[0]) and rows[0][0] and max(filled) > 1:
        warn(f"only the first column has a name, {rows[0][0]!r}; if that is a title, pass skip={ends[0]}")
    return 0


def decimal_mark(layout: Layout, usual: str, is_sep_given: bool) -> str:
    """The mark that the first rows use. `1,234` alone could be either, and takes the word of the other cells."""
    is_continental = layout.dialect.sep == ";" and not is_sep_given
    if usual == "." and not is_continental and not any("," in cell for row in layout.rows for cell in row):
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
    if not certain and doubtful:
        mark = next(iter(doubtful.keys() - {usual}), usual)
        doubt = (
            f"the number {doubtful[mark]} can be read in two ways: pass dec='{mark}' if it has decimals, "
            f"or thousands='{mark}' if it is whole"
        )
        if mark != usual and not is_sep_given:
            raise DataError(doubt)
        if mark != usual or (mark == "." and is_continental):
            warn(doubt)
    return usual
