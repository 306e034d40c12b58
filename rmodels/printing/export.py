"""Tables as Markdown, LaTeX and HTML, with the console's digits. Whatever a name holds, it stays text."""

import html
import re
from collections.abc import Callable

from rmodels.printing.settings import checked_setting
from rmodels.printing.tables import Cells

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


def _tabulated(cells: Cells, style: str, escape: Callable[[str], str]) -> str:
    from tabulate import tabulate

    def clean(text: str) -> str:
        return escape(re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]", " ", text).strip())

    headers = [clean(name) for name in ("", *cells.column_names)]
    rows = [[clean(cell) for cell in row] for row in zip(cells.row_names, *cells.columns)]
    alignment = ["left", *["right"] * len(cells.columns)]
    if cells.has_stars:
        alignment[-1] = "left"
    return tabulate(rows, headers, style, disable_numparse=bool(rows), colalign=alignment if rows else None)


class Exported:
    """A result with a main table, which `cells` gives."""

    def cells(self, digits: int | None = None) -> Cells:
        raise NotImplementedError

    def exported_tables(self, digits: int | None = None) -> list[Cells]:
        """The main table, unless a result has several."""
        return [self.cells(digits)]

    def _export(self, digits: int | None, style: str, escape: Callable[[str], str]) -> str:
        tables = self.exported_tables(None if digits is None else checked_setting("digits", digits))
        return "\n\n".join(_tabulated(cells, style, escape) for cells in tables)

    def to_markdown(self, digits: int | None = None) -> str:
        """The table as a Markdown pipe table."""
        return self._export(digits, "pipe", _markdown)

    def to_latex(self, digits: int | None = None) -> str:
        """The table as a LaTeX `tabular`, which needs no package."""
        return self._export(digits, "latex_raw", lambda text: text.translate(_LATEX_SIGNS))

    def to_html(self, digits: int | None = None) -> str:
        """The table as an HTML `<table>`."""
        return self._export(digits, "unsafehtml", html.escape)
