"""`read_table` and its three kin, which differ only in their defaults."""

import csv
import inspect
import io
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import IO, Any, Concatenate, ParamSpec

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, public
from rmodels.core.types import Selection, VectorLike
from rmodels.errors import ArgumentError, DataError, suggestion
from rmodels.printing.render import label_text
from rmodels.reading import doubts
from rmodels.reading.columns import Spelling, TextColumn, column_classes, narrowed
from rmodels.reading.layout import WHITESPACE, Layout, decimal_mark, find_layout, lines_of
from rmodels.reading.source import read_text
from rmodels.values.inputs import to_value
from rmodels.values.operators import positions
from rmodels.values.syntactic import syntactic_names

# Before 3.1, pandas can miss a number's last digit unless asked not to.
_EXACT = {"float_precision": "round_trip"} if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}


P = ParamSpec("P")


def _read(
    usual_sep: str,
    usual_dec: str,
    keeps_integers: bool,
    /,
    file: str | os.PathLike[str] | IO[str] | IO[bytes] | None = None,
    header: bool | None = True,
    sep: str | None = None,
    quote: str = '"',
    dec: str | None = None,
    *,
    row_names: Selection | None = None,
    col_names: VectorLike | None = None,
    as_is: VectorLike | None = None,
    na_strings: VectorLike = "NA",
    colClasses: str | Sequence[str | None] | Mapping[str, str] | None = None,
    nrows: int = -1,
    skip: int | None = None,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = True,
    comment_char: str = "",
    stringsAsFactors: bool = False,
    fileEncoding: str | None = None,
    encoding: str | None = None,
    text: str | bytes | Iterable[str] | None = None,
    thousands: str | None = None,
) -> pd.DataFrame:
    """
    Args:
        file: A path, a URL or an open file. It may be compressed.
        header: Whether the first line holds the names. With None, it does if it is one field short.
        sep: The separator, where "" is any white space. By default it is found from the first lines.
        quote: The characters that may enclose a field.
        dec: The decimal mark. By default it is found from the first lines.
        row_names: A column's name or its number from 1, a list of names, or False for none.
        col_names: A name for each column, instead of the header's.
        as_is: The text columns that do not become factors, as truth values, names or numbers from 1.
        na_strings: The spellings of a missing value.
        colClasses: A class such as "character" or "factor", a list of them, or a dict by column.
        nrows: The most rows to read. The default is all.
        skip: The number of lines to skip. By default a title above the header is skipped.
        check_names: Whether to make the names valid and unique, as R does.
        fill: Whether short rows are filled with missing values. With None they are, with a warning.
        strip_white: Whether to drop the spaces around a field.
        comment_char: The character that starts a comment, or "" for none.
        stringsAsFactors: Whether text columns become factors.
        fileEncoding: The file's encoding. By default it is detected.
        encoding: This is another name for `fileEncoding`.
        text: The table itself, as text or a list of lines, instead of a file.
        thousands: The mark between groups of three digits.
    """
    _check_arguments(skip, nrows, sep=sep, dec=dec, thousands=thousands, comment_char=comment_char)
    quote = quote or ""  # R's quote = NULL
    content = read_text(file, text, fileEncoding or (None if encoding == "unknown" else encoding))
    content = _without_comments(content, comment_char, quote)
    most_rows = int(nrows) if nrows > 0 else None
    layout = find_layout(content, sep, usual_sep, quote, header, skip and int(skip), most_rows)
    if thousands and not dec:
        dec = {",": ".", ".": ","}.get(thousands)
    missing = [label_text(each) for each in np.atleast_1d(np.array(na_strings, dtype=object))]
    missing += [each.strip() for each in missing if strip_white]
    spelling = Spelling(dec or decimal_mark(layout, usual_dec, sep is not None), thousands, missing, strip_white)
    parser = _Parser(content, layout, spelling, most_rows)
    columns = parser.columns(fill)

    names, has_row_names = _column_names(layout, columns, col_names)
    if has_row_names and row_names is None and sep is None:
        doubts.check_short_header(layout)
    names = syntactic_names(names) if check_names else names
    classes = column_classes(colClasses, names)
    if has_row_names and row_names is None:
        row_names = 1
    labels_at = _position(row_names, names)
    texts = parser.texts(columns[: len(names)], {*classes, *labels_at})
    marks = to_value(not stringsAsFactors if as_is is None else as_is, "as_is")
    stayed, as_text = {}, set(positions(marks, len(names), lambda: names).tolist())
    for at, column in texts.items():
        if at in classes:
            columns[at] = column.converted("character" if classes[at] == "NULL" else classes[at], names[at])
        elif at in labels_at:
            columns[at] = column.text()
        elif (guessed := column.guessed()) is not None:
            columns[at] = guessed
        else:
            stayed[names[at]] = column
            columns[at] = column.text() if at in as_text else column.factor()
    columns = columns[: len(names)]

    if most_rows is None:
        doubts.check_last_row(columns)
    if layout.header and col_names is None:
        doubts.check_header(layout.header[::-1], columns[::-1])
    has_numbers = any(column.dtype.kind in "fi" and len(column) and column[0] == column[0] for column in columns)
    doubts.check_text(stayed, layout, len(columns), has_numbers or skip is not None or dec is not None)

    if keeps_integers:
        columns = parser.with_r_types(columns, classes)
    index = _row_index(columns[labels_at[0]] if labels_at else row_names, len(columns[0]))
    kept = [at for at in range(len(names)) if at not in labels_at and classes.get(at) != "NULL"]
    table = pd.DataFrame({at: columns[at] for at in kept}, index=index, copy=False)
    table.columns = [names[at] for at in kept]
    return table


def _reads_as(
    read: Callable[Concatenate[str, str, bool, P], pd.DataFrame], sep: str, dec: str, **defaults: object
) -> Callable[[Callable[[], None]], Callable[P, pd.DataFrame]]:
    """The decorated function gives only a name and help to `read`, which expects these marks and has these defaults."""
    signature = inspect.signature(partial(read, sep, dec, False))  # type: ignore[call-arg]
    shown = [each.replace(default=defaults.get(each.name, each.default)) for each in signature.parameters.values()]

    def declare(named: Callable[[], None]) -> Callable[P, pd.DataFrame]:
        summary, _, example = (inspect.getdoc(named) or "").partition("\n\n")

        def made(keeps_integers: bool) -> Callable[P, pd.DataFrame]:
            def reader(*args: P.args, **options: P.kwargs) -> pd.DataFrame:
                given = defaults | signature.bind(*args, **options).arguments
                return read(sep, dec, keeps_integers, **given)  # type: ignore[call-arg, arg-type]

            reader.__doc__ = f"{summary}\n\n{inspect.getdoc(read)}\n\n{example}"
            reader.__name__ = reader.__qualname__ = named.__name__
            vars(reader)["__signature__"] = signature.replace(parameters=shown)
            return has_effects(public(reader))

        plain = made(False)
        vars(plain)["keeping_integers"] = made(True)  # for rmodels.base
        return plain

    return declare


def _check_arguments(skip: int | None, nrows: int, **marks: object) -> None:
    for name, mark in marks.items():
        if not (mark is None or (isinstance(mark, str) and len(mark.encode()) <= 1 and mark not in ("\n", "\r", '"'))):
            raise ArgumentError(f"invalid '{name}' value: must be one byte, not {mark!r}")
    if marks["dec"] and marks["dec"] == marks["thousands"]:
        raise ArgumentError("'dec' and 'thousands' must differ")
    if (skip or 0) < 0 or (skip or 0) % 1 or nrows % 1:
        raise ArgumentError("'skip' and 'nrows' must be counts of lines")


def _without_comments(text: str, comment: str, quotes: str) -> str:
    """Blank out comments and the fence of a pasted block. Lines keep their numbers."""
    if text.startswith("```"):
        text = re.sub(r"(?m)^```.*", "", text)
    if comment and comment in text:
        quoted = "|".join(rf"(?<![^\s,;|]){mark}[^{mark}]*{mark}" for mark in map(re.escape, quotes)) or "(?!)"
        text = re.sub(rf"({quoted})|{re.escape(comment)}.*", r"\1", text)
    return text


class _Parser:
    """pandas' parser, set up for one file's rows of data."""

    def __init__(self, text: str, layout: Layout, spelling: Spelling, most_rows: int | None) -> None:
        sep, quote = layout.dialect
        self.layout, self.spelling, self.most_rows = layout, spelling, most_rows
        self.width = max([len(layout.header or ()), *map(len, layout.rows[: min(5, most_rows or 5)])])
        if sep and self.width > 1:  # a spreadsheet's empty rows
            text = re.sub(rf'\n(?:[ \t{re.escape(sep)}]|"")+(?![^\n])', "\n", text)
        elif sep == WHITESPACE and quote == '"':  # as R's write.table escapes quotes
            text = text.replace('\\"', '""')
        self.text = text
        start = sum(len(line) for _, line in zip(range(layout.skipped), lines_of(text)))
        self.body = text[start:].encode()

    def _parse(self, **options: Any) -> list[np.ndarray]:
        sep, quote = self.layout.dialect
        if any(len(row) > self.width for row in self.layout.rows[: self.most_rows]):
            doubts.check_widths(self.text, self.layout, self.width, True)
        try:
            table = pd.read_csv(
                io.BytesIO(self.body),
                sep=sep or r"\s+",
                names=range(self.width),
                nrows=self.most_rows,
                quotechar=quote or '"',
                quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
                skipinitialspace=sep != " " and bool(self.spelling.strip_white),
                keep_default_na=False,
                low_memory=False,
                **options,
            )
        except pd.errors.ParserError as failure:
            if "EOF inside string" in str(failure):
                raise DataError("EOF within quoted string: close the quote, or pass quote='' if it is text") from None
            doubts.check_widths(self.text, self.layout, self.width, True)
            raise DataError(f"the file cannot be read as a table: {failure}") from None
        return [np.array(column) for _, column in table.items()]

    def columns(self, fill: bool | None) -> list[Any]:
        """Numbers where pandas finds them, and objects elsewhere."""
        # pandas would match a code such as 99 by its value, and R matches its text.
        missing = [each for each in ("", *self.spelling.na_strings) if self.spelling.number(each) is None]
        columns = self._parse(decimal=self.spelling.dec, na_values=missing, **_EXACT)
        if not fill and pd.isna(columns[-1]).any():  # pandas fills short rows in silence
            doubts.check_widths(self.text, self.layout, self.width, fill, self.most_rows)
        return columns

    def texts(self, columns: list[Any], wanted: set[int]) -> dict[int, TextColumn]:
        """The columns that are text or are wanted as text. In these a blank differs from NA, as in R."""
        codes = [code for code in map(self.spelling.number, self.spelling.na_strings) if code is not None]
        wanted |= {at for at, x in enumerate(columns) if codes and x.dtype.kind in "fi" and np.isin(x, codes).any()}
        found = {at: column for at, column in enumerate(columns) if column.dtype.kind == "O" or at in wanted}
        if again := [at for at, column in found.items() if at in wanted or pd.isna(column).any()]:
            is_even = any(len(row) == self.width for row in self.layout.rows[:1])
            cells = self._parse(dtype=object, na_filter=False, usecols=again if is_even else None)
            found |= zip(again, cells if len(cells) == len(again) else [cells[at] for at in again])
        return {at: TextColumn(column, self.spelling) for at, column in found.items()}

    def with_r_types(self, columns: list[Any], classes: Mapping[int, str]) -> list[Any]:
        """pandas has floats where values are missing. R has integers if so spelt, and an empty column is logical."""
        gaps = {at: pd.isna(column) for at, column in enumerate(columns) if column.dtype.kind == "f"}
        whole = [
            at
            for at, gone in gaps.items()
            if gone.any() and classes.get(at, "integer") == "integer" and narrowed(columns[at][~gone]).dtype.kind == "i"
        ]
        kinds = {}
        for at, text in self.texts([np.empty(0, bool)] * len(columns), set(whole)).items():
            cells = [cell for cell in text.cells if cell]
            if at in classes or all(re.fullmatch(r"\s*[-+]?\d+\s*", cell) for cell in cells):
                kinds[at] = "Int64" if cells or at in classes else "boolean"
        return [pd.array(column, kinds[at]) if at in kinds else column for at, column in enumerate(columns)]


def _column_names(layout: Layout, columns: list[Any], given: Any) -> tuple[list[str], bool]:
    """A name for each column but the empty, unnamed ones at the end; and whether the first holds row names."""
    header, width = layout.header or [], len(columns)
    while width > 1 and not any(header[width - 1 : width]) and pd.isna(columns[width - 1]).all():
        if any("".join(row[width - 1 : width]) for row in layout.rows) or len(given or ()) >= width:
            break
        width -= 1
    has_row_names = layout.header is not None and len(header) == width - 1
    if layout.header is not None and len(header) < width - 1:
        raise DataError(
            f"more columns than column names: line {layout.skipped} has {len(header)} fields, and the rows below "
            f"{width}; if it is a title, pass skip={layout.skipped}, or else check sep= and dec="
        )
    if given is not None:
        header = [label_text(name) for name in given]
        if len(header) != width - has_row_names:
            raise ArgumentError(f"'col_names' has {len(header)} names for {width - has_row_names} columns")
    names = header[:width] or [f"V{at + 1}" for at in range(width)]
    return ["row.names"] * has_row_names + names, has_row_names


def _position(row_names: Any, names: list[str]) -> list[int]:
    """The position of the column that holds the row names, if one does."""
    if isinstance(row_names, str):
        if row_names not in names:
            raise ArgumentError(f"invalid 'row_names': no column '{row_names}'{suggestion(row_names, names)}")
        return [names.index(row_names)]
    if row_names is None or row_names is False or np.ndim(row_names):
        return []
    if row_names not in range(1, len(names) + 1):
        raise ArgumentError(f"invalid 'row_names': columns count from 1 to {len(names)}")
    return [int(row_names) - 1]


def _row_index(labels: Any, count: int) -> pd.Index:
    if labels is None or labels is False:
        return pd.RangeIndex(count)
    if len(labels) != count:
        raise ArgumentError(f"invalid 'row.names' length: {len(labels)} names for {count} rows")
    if pd.isna(np.asarray(labels, dtype=object)).any():
        raise DataError("missing values in 'row.names' are not allowed; pass row_names=False to number the rows")
    index = pd.Index([label_text(label) for label in labels])
    if not index.is_unique:
        raise DataError(
            f"duplicate 'row.names' are not allowed: {index[index.duplicated()][0]!r}; "
            "pass row_names=False to number the rows"
        )
    return pd.RangeIndex(count) if all(label == str(at) for at, label in enumerate(index, 1)) else index


@_reads_as(_read, ",", ".")
def read_csv() -> None:
    """Read a table from a path, a URL, an open file or `text`, with R's names and missing values (R's `read.csv`).

    >>> read_csv(text="Birth Weight;sex\\n3,25;F\\nNA;M")
       Birth.Weight sex
    0          3.25   F
    1           NaN   M
    """


@_reads_as(_read, ";", ",")
def read_csv2() -> None:
    """Like `read_csv`, but expecting semicolons and decimal commas (R's `read.csv2`).

    >>> read_csv2(text="x;y\\n1,125;2")
           x  y
    0  1.125  2
    """


@_reads_as(_read, "\t", ".")
def read_delim() -> None:
    """Like `read_csv`, but expecting tabs (R's `read.delim`).

    >>> read_delim(text="x\\ty\\n1.5\\t2")
         x  y
    0  1.5  2
    """


@_reads_as(_read, WHITESPACE, ".", header=None, quote="\"'", fill=False, comment_char="#")
def read_table() -> None:
    """Like `read_csv`, but expecting white space between fields, `#` before comments, and no header (R's `read.table`).

    >>> read_table(text="1.5  a  # first\\n2    b")
        V1 V2
    0  1.5  a
    1  2.0  b
    """
