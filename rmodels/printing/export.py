"""Tables as Markdown, LaTeX and HTML, with the console's digits. Whatever a name holds, it stays text."""

import html
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rmodels.printing.settings import checked_setting
from rmodels.printing.tables import Cells

_FORMATS = frozenset(("float_format", "floatfmt", "formatters", "na_rep", "decimal"))
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]|$~^@!#{}]")
_LATEX_SIGNS = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}"}
    # After the \\ that ends a row, LaTeX would read these as that command's options.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
)


def _markdown(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", html.escape(text, quote=False))


def _escaped(cells: Cells, escape: Callable[[str], str]) -> tuple[list[str], list[list[str]]]:
    def clean(text: str) -> str:
        return escape(re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]", " ", text).strip())

    rows = [[clean(cell) for cell in row] for row in zip(cells.row_names, *cells.columns)]
    return [clean(name) for name in ("", *cells.column_names)], rows


def _tabulated(cells: Cells, style: str, escape: Callable[[str], str], index: bool) -> str:
    from tabulate import tabulate

    (headers, rows), first = _escaped(cells, escape), int(not index)
    alignment = ["left", *["right"] * len(cells.columns)]
    if cells.has_stars:
        alignment[-1] = "left"
    rows = [row[first:] for row in rows]
    return tabulate(
        rows, headers[first:], style, disable_numparse=bool(rows), colalign=alignment[first:] if rows else None
    )


_STYLES: dict[str, tuple[str, Callable[[str], str]]] = {
    "to_markdown": ("pipe", _markdown),
    "to_latex": ("latex_raw", lambda text: text.translate(_LATEX_SIGNS)),
    "to_html": ("unsafehtml", html.escape),
}


class Exported:
    """A result with a main table, which `cells` gives."""

    def cells(self, digits: int | None = None) -> Cells:
        raise NotImplementedError

    def exported_tables(self, digits: int | None = None) -> list[Cells]:
        """The main table, unless a result has several."""
        return [self.cells(digits)]

    def _export(self, method: str, digits: Any, options: dict[str, Any]) -> Any:
        index, buf = options.pop("index", True), options.pop("buf", None)
        if isinstance(digits, str | os.PathLike) or hasattr(digits, "write"):  # pandas takes the file first
            digits, buf = None, digits
        style, escape = _STYLES[method]
        tables = self.exported_tables(None if digits is None else checked_setting("digits", digits))
        if options:
            options["index"] = index
            if method != "to_markdown":
                options["escape"] = False
            elif _FORMATS.isdisjoint(options):
                options["disable_numparse"] = True
            if "columns" in options:
                options["columns"] = list(map(escape, options["columns"]))
            texts = [getattr(self._for_pandas(cells, escape, options), method)(**options) for cells in tables]
        else:
            texts = [_tabulated(cells, style, escape, index) for cells in tables]
        text = "\n\n".join(texts)
        if buf is not None:
            buf.write(text) if hasattr(buf, "write") else Path(buf).write_text(text, encoding="utf-8")
        return text if buf is None else None

    def _for_pandas(self, cells: Cells, escape: Callable[[str], str], options: dict[str, Any]) -> pd.DataFrame:
        """R's cells, but the numbers themselves where the keywords say how to format them."""
        headers, rows = _escaped(cells, escape)
        table = pd.DataFrame([row[1:] for row in rows], index=[row[0] for row in rows], columns=headers[1:])
        if isinstance(self, pd.DataFrame) and not _FORMATS.isdisjoint(options):
            for at in np.flatnonzero([dtype.kind in "fiu" for dtype in self.dtypes]):
                table.isetitem(at, self.iloc[:, at].to_numpy())
        return table

    def to_markdown(self, digits: int | None = None, **options: object) -> str:
        """The table as a Markdown pipe table.

        Args:
            digits: The number of significant digits. The default is the console's.
            **options: `index=False` leaves out the row names, and `buf` is a path or an open file to write to instead.
                Any other keyword hands the table to pandas' method of the same name.
        """
        return self._export("to_markdown", digits, options)

    def to_latex(self, digits: int | None = None, **options: object) -> str:
        """The table as a LaTeX `tabular`, which needs no package.

        Args:
            digits: The number of significant digits. The default is the console's.
            **options: `index=False` leaves out the row names, and `buf` is a path or an open file to write to instead.
                Any other keyword hands the table to pandas' method of the same name.
        """
        return self._export("to_latex", digits, options)

    def to_html(self, digits: int | None = None, **options: object) -> str:
        """The table as an HTML `<table>`.

        Args:
            digits: The number of significant digits. The default is the console's.
            **options: `index=False` leaves out the row names, and `buf` is a path or an open file to write to instead.
                Any other keyword hands the table to pandas' method of the same name.
        """
        return self._export("to_html", digits, options)
