"""The files of Excel, Stata and SPSS, which pandas reads."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, public
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError, DataError, RModelsError, some_of, suggestion, warn
from rmodels.printing.render import label_text
from rmodels.reading.source import File, read_bytes


@contextmanager
def _reading(file: File, kind: str) -> Iterator[None]:
    try:
        yield
    except RModelsError:
        raise
    except ImportError as missing:
        hint = 'pip install "rmodels[files]" gives those for .xlsx and .sav'
        raise DataError(f"reading {kind} needs another library ({hint}): {missing}") from None
    except Exception as failure:  # each library has errors of its own
        raise DataError(f"cannot read '{file}' as {kind}: {failure}") from None


def _with_doubles(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(dict.fromkeys(table.select_dtypes("number", exclude="timedelta").columns, float))


def _sheet(path: File, sheet: Any) -> pd.DataFrame:
    with _reading(path, "an Excel workbook"), pd.ExcelFile(io.BytesIO(read_bytes(path))) as book:
        names = book.sheet_names
        if sheet not in (*names, *range(1, len(names) + 1)):
            raise ArgumentError(f"Sheet '{sheet}' not found among {some_of(names)}{suggestion(str(sheet), names)}")
        return pd.read_excel(
            book, sheet if sheet in names else int(sheet) - 1, header=None, dtype=object, na_filter=False
        )


def _within(cells: pd.DataFrame, corners: str) -> pd.DataFrame:
    from openpyxl.utils import range_boundaries

    if not re.fullmatch(r"([A-Z]+\d*):([A-Z]+\d*)", corners := corners.upper().replace("$", "")):
        raise ArgumentError(f"'range' must be like \"B2:D20\", not {corners!r}")
    left, top, right, bottom = range_boundaries(corners)
    return cells.iloc[(top or 1) - 1 : bottom, left - 1 : right]


def _typed(name: str, column: pd.Series) -> pd.Series:
    kinds = set(map(type, column.dropna()))
    if kinds == {bool}:
        return column.astype("boolean" if column.isna().any() else bool)
    if kinds <= {bool, int, float}:
        return column.astype(float)
    if all(issubclass(kind, datetime) for kind in kinds):
        return pd.to_datetime(column, utc=True)
    words = [cell for cell in column if isinstance(cell, str)]
    if kinds & {int, float} and words:
        warn(f"column '{name}' is read as text, since it holds {words[0]!r} among numbers: pass na= if that is missing")
    return column.map(lambda cell: f"{cell:.15g}" if isinstance(cell, float) else str(cell), na_action="ignore")


@has_effects
@public
def read_excel(
    path: File,
    sheet: str | int | None = None,
    range: str | None = None,
    col_names: VectorLike = True,
    *,
    na: VectorLike = "",
    trim_ws: bool = True,
    skip: int | None = None,
    n_max: float = np.inf,
) -> pd.DataFrame:
    """A sheet of an Excel workbook (readxl's `read_excel`). Names stay as they are, and all numbers are floats.

    Args:
        path: A path, a URL or an open file.
        sheet: The sheet's name, or its number from 1. The default is the first.
        range: The cells to read, such as "B2:D20" or "Sheet2!B2:D20".
        col_names: Whether the first row holds the names, or a name for each column.
        na: The spellings of a missing value.
        trim_ws: Whether to drop the spaces around text.
        skip: The number of rows to skip. By default a title above the header is skipped.
        n_max: The most rows to read.

    >>> births = read_excel("births.xlsx", sheet=2)  # doctest: +SKIP
    """
    named_sheet, _, corners = (range or "").rpartition("!")
    cells = _sheet(path, named_sheet.strip("'") or (1 if sheet is None else sheet))
    cells = _within(cells, corners) if corners else cells.iloc[int(skip or 0) :]
    grid = cells.to_numpy(dtype=object, copy=True)
    missing = {"", *map(label_text, np.ravel(np.asarray(na, dtype=object)))}
    for place, cell in np.ndenumerate(grid):
        cell = cell.strip() if trim_ws and isinstance(cell, str) else cell
        grid[place] = None if str(cell) in missing or cell != cell else cell
    filled = pd.notna(grid)
    if not filled.any():
        raise DataError(f"the sheet of '{path}' has no cells to read: choose another with sheet=")
    rows, counts = np.flatnonzero(filled.any(axis=1)), filled.sum(axis=1)
    if col_names is True and skip is None and not corners and counts.max() > 1:
        header = np.argmax(counts[rows] > 1)
        if all(isinstance(cell, str | None) for cell in grid[rows[header]]):
            rows = rows[header:]  # the lone cells above it are a title
    used = np.flatnonzero(filled[rows].any(axis=0))
    grid = grid[rows, used[0] : used[-1] + 1]
    given = (
        [None] * grid.shape[1] if col_names is False else grid[0] if col_names is True else np.array(col_names, ndmin=1)
    )
    if len(given) != grid.shape[1]:
        raise ArgumentError(f"the sheet has {grid.shape[1]} columns, but 'col_names' has length {len(given)}")
    words = ["" if name is None else label_text(name) for name in given]
    names = [word if word and words.count(word) == 1 else f"{word}...{at}" for at, word in enumerate(words, 1)]
    body = grid[int(col_names is True) :][: int(min(n_max, len(grid)))]
    return pd.DataFrame({name: _typed(name, pd.Series(column, dtype=object)) for name, column in zip(names, body.T)})


@has_effects
@public
def read_dta(file: File, *, convert_factors: bool = False) -> pd.DataFrame:
    """A Stata file (haven's `read_dta`).

    Args:
        file: A path, a URL or an open file.
        convert_factors: True makes labelled numbers into factors, as foreign's `read.dta` does.

    >>> births = read_dta("births.dta")  # doctest: +SKIP
    """
    with _reading(file, "a Stata file"):
        content = io.BytesIO(read_bytes(file))
        return _with_doubles(pd.read_stata(content, convert_categoricals=convert_factors, order_categoricals=False))


@has_effects
@public
def read_sav(file: File, *, use_value_labels: bool = False) -> pd.DataFrame:
    """An SPSS file (haven's `read_sav`).

    Args:
        file: A path, a URL or an open file.
        use_value_labels: True makes labelled numbers into factors, as foreign's `read.spss` does.

    >>> births = read_sav("births.sav")  # doctest: +SKIP
    """
    import tempfile

    with _reading(file, "an SPSS file"), tempfile.TemporaryDirectory() as folder:
        import pyreadstat

        (copy := Path(folder, "data.sav")).write_bytes(read_bytes(file))  # pyreadstat takes only a path
        table, details = pyreadstat.read_sav(str(copy), dates_as_pandas_datetime=True)
    for name, labels in details.variable_value_labels.items() if use_value_labels else ():
        levels = {code: labels.get(code, label_text(code)) for code in sorted({*labels, *table[name].dropna()})}
        table[name] = pd.Categorical(table[name].map(levels), list(dict.fromkeys(levels.values())))
    return _with_doubles(table)
