"""Tables as Markdown, LaTeX and HTML, with the console's digits. Whatever a name holds, it stays text."""

import html
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rmodels.errors import ArgumentError
from rmodels.printing.settings import checked_setting
from rmodels.printing.tables import Cells

File: TypeAlias = str | os.PathLike[str] | IO[str]

_FORMATS = frozenset(("float_format", "floatfmt", "formatters", "na_rep", "decimal"))
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]|$~^@!#{}]")
_LATEX_SIGNS = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}"}
    # After the \\ that ends a row, LaTeX would read these as that command's options.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
    | {"²": r"\textsuperscript{2}"}
)


def _markdown(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", html.escape(text, quote=False))


def _markdown_page(tables: Sequence[str], caption: str, notes: Sequence[str]) -> str:
    return "\n\n".join([f"Table: {caption}"] * bool(caption) + [*tables, *notes])  # the caption is Pandoc's


def _latex_page(tables: Sequence[str], caption: str, notes: Sequence[str]) -> str:
    body = "\n\n".join([*tables, *(f"{{\\footnotesize {note}}}" for note in notes)])
    return f"\\begin{{table}}[ht]\n\\centering\n\\caption{{{caption}}}\n{body}\n\\end{{table}}" if caption else body


def _html_page(tables: Sequence[str], caption: str, notes: Sequence[str]) -> str:
    body = "\n\n".join([*tables, *(f"<p>{note}</p>" for note in notes)])
    return body.replace(">", f">\n<caption>{caption}</caption>", 1) if caption else body


class _Markup(NamedTuple):
    layout: str
    """tabulate's name for it."""
    escape: Callable[[str], str]
    page: Callable[[Sequence[str], str, Sequence[str]], str]
    encoding: str = "utf-8"

    def clean(self, text: str) -> str:
        return self.escape(re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]", " ", text).strip())

    def cleaned(self, title: str, cells: Cells) -> tuple[list[str], list[list[str]]]:
        """The headings and the rows. The title stands over the row names."""
        rows = [[self.clean(cell) for cell in row] for row in zip(cells.row_names, *cells.columns)]
        return [self.clean(name) for name in (title, *cells.column_names)], rows


_MARKUPS = {
    "markdown": _Markup("pipe", _markdown, _markdown_page),
    "latex": _Markup("latex_raw", lambda text: text.translate(_LATEX_SIGNS), _latex_page),
    # A fragment of HTML cannot declare its encoding, so its file has character references.
    "html": _Markup("unsafehtml", html.escape, _html_page, "ascii"),
}


class Exported:
    """A result with a main table, which `cells` gives."""

    _alignment: ClassVar[str] = "right"

    def cells(self, digits: int | None = None) -> Cells:
        raise NotImplementedError

    def exported_tables(self, digits: int | None = None) -> dict[str, Cells]:
        """The tables by their titles. Most results have one, without a title."""
        return {"": self.cells(digits)}

    def exported_notes(self) -> Sequence[str]:
        """The lines that go under the tables."""
        return ()

    def _export(self, name: str, digits: Any, caption: str | None, options: dict[str, Any]) -> Any:
        markup, index, buf = _MARKUPS[name], options.pop("index", True), options.pop("buf", None)
        if isinstance(digits, str | os.PathLike) or hasattr(digits, "write"):  # pandas takes the file first
            digits, buf = None, digits
        if not isinstance(caption, str | None):
            raise ArgumentError(f"'caption' must be one string, not {caption!r}")
        caption, texts = markup.clean(caption or ""), []
        for title, cells in self.exported_tables(None if digits is None else checked_setting("digits", digits)).items():
            if not options:
                texts.append(self._by_tabulate(markup, title, cells, index))
                continue
            own = options | {"index": index}
            if name == "latex" and caption:  # pandas makes the float, with its label and position
                own["caption"], caption = caption, ""
            texts.append(self._by_pandas(name, title, cells, own))
        text = markup.page(texts, caption, [markup.clean(note) for note in self.exported_notes()])
        if buf is None:
            return text
        if hasattr(buf, "write"):
            buf.write(text)
        else:
            Path(buf).expanduser().write_text(text, markup.encoding, "xmlcharrefreplace")
        return None

    def _by_tabulate(self, markup: _Markup, title: str, cells: Cells, index: bool) -> str:
        from tabulate import tabulate

        headers, rows = markup.cleaned(title, cells)
        first = 0 if index and (title or any(cells.row_names)) else 1
        alignment = ["left", *[self._alignment] * len(cells.columns)]
        if cells.has_stars:
            alignment[-1] = "left"
        rows, aligned = [row[first:] for row in rows], alignment[first:] if rows else None
        return tabulate(rows, headers[first:], markup.layout, disable_numparse=bool(rows), colalign=aligned)

    def _by_pandas(self, name: str, title: str, cells: Cells, options: dict[str, Any]) -> str:
        """R's cells, but the numbers themselves where the keywords say how to format them."""
        (corner, *headers), rows = _MARKUPS[name].cleaned(title, cells)
        names = pd.Index([row[0] for row in rows], name=corner or None)
        table, is_formatted = pd.DataFrame([row[1:] for row in rows], names, headers), _FORMATS & options.keys()
        if isinstance(self, pd.DataFrame) and is_formatted:
            for at in np.flatnonzero([dtype.kind in "fiu" for dtype in self.dtypes]):
                table.isetitem(at, self.iloc[:, at].to_numpy())
        if name != "markdown":
            options["escape"] = False
        elif not is_formatted:
            options["disable_numparse"] = True
        if "columns" in options:
            options["columns"] = list(map(_MARKUPS[name].escape, options["columns"]))
        return getattr(table, f"to_{name}")(**options)

    def to_markdown(self, digits: int | File | None = None, *, caption: str | None = None, **options: object) -> str:
        """The table as a Markdown pipe table.

        Args:
            digits: The number of significant digits. The default is the console's. A file may stand here instead.
            caption: This is a title for the table, as plain text.
            **options: `index=False` leaves out the row names, and `buf` is a path or an open file to write to.
                Any other keyword hands the table to pandas' method of the same name.
        """
        return self._export("markdown", digits, caption, options)

    def to_latex(self, digits: int | File | None = None, *, caption: str | None = None, **options: object) -> str:
        """The table as a LaTeX `tabular`, which needs no package.

        Args:
            digits: The number of significant digits. The default is the console's. A file may stand here instead.
            caption: This is a title for the table, as plain text.
            **options: `index=False` leaves out the row names, and `buf` is a path or an open file to write to.
                Any other keyword hands the table to pandas' method of the same name.
        """
        return self._export("latex", digits, caption, options)

    def to_html(self, digits: int | File | None = None, *, caption: str | None = None, **options: object) -> str:
        """The table as an HTML `<table>`.

        Args:
            digits: The number of significant digits. The default is the console's. A file may stand here instead.
            caption: This is a title for the table, as plain text.
            **options: `index=False` leaves out the row names, and `buf` is a path or an open file to write to.
                Any other keyword hands the table to pandas' method of the same name.
        """
        return self._export("html", digits, caption, options)
