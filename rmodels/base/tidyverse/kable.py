"""knitr's `kable`: a table in Markdown's pipe form."""

from dataclasses import dataclass

import numpy as np

from rmodels.errors import ArgumentError
from rmodels.printing.numbers import format_numbers
from rmodels.printing.result import Printed
from rmodels.printing.text import width
from rmodels.values.calling import R_FUNCTIONS, r_function
from rmodels.values.coercion import texts_of
from rmodels.values.conversion import flat_columns
from rmodels.values.rvector import RVector


@dataclass(frozen=True, repr=False)
class PipeTable(Printed):
    """A table as Markdown, which a notebook renders."""

    text: str

    def r_text(self, digits: int | None = None) -> str:
        return f"\n\n{self.text}"

    def _repr_markdown_(self) -> str:
        return self.text.replace("<", "&lt;")


def _columns(x: RVector) -> tuple[list[tuple[str, RVector]], list[str] | None]:
    if x.is_matrix:
        rows, names = x.dimnames or (None, None)
        columns = [RVector(cells, x.kind) for cells in x.grid.T]
        return list(zip([""] * x.ncol if names is None else names, columns)), None if rows is None else list(rows)
    if not x.is_list and "table" not in x.classes:
        return [("x", x)], None if x.names is None else list(x.names)
    frame = R_FUNCTIONS["as_data_frame"](x)
    return flat_columns(frame), list(frame.row_labels())


def _cells(x: RVector, digits: float) -> list[str]:
    if x.is_numeric and x.kind == "double":
        return [cell.strip() for cell in format_numbers(R_FUNCTIONS["round"](x, digits).array)]
    return ["NA" if text is None else text.strip() for text in texts_of(x)]


def _aligned(texts: list[str], side: str) -> list[str]:
    """A column's title, rule and cells."""
    texts = [text.replace("|", "&#124;") for text in texts]
    room = max(3, max(map(width, texts)) + 1 + (side == "c"))
    spares = [room - width(text) for text in texts]
    lefts = [{"l": 0, "c": spare // 2, "r": spare}[side] for spare in spares]
    lines = [" " * left + text + " " * (spare - left) for text, spare, left in zip(texts, spares, lefts)]
    return [lines[0], "-:"[side != "r"] + "-" * (room - 2) + "-:"[side != "l"], *lines[1:]]


@r_function
def kable(
    x: RVector,
    format: str = "pipe",
    digits: RVector | None = None,
    row_names: bool | None = None,
    col_names: RVector | None = None,
    align: RVector | None = None,
    caption: str | None = None,
    booktabs: bool = False,
    escape: bool = True,
) -> PipeTable:
    """A data frame or a matrix as a Markdown table (knitr's `kable`). `booktabs` and `escape` only affect LaTeX."""
    if format not in ("pipe", "markdown"):
        raise ArgumentError(f"kable() writes only the pipe format, not '{format}'")
    columns, rows = _columns(x)
    numbers = [str(row + 1) for row in range(x.nrow if not columns else len(columns[0][1]))]
    places = np.resize(7.0 if digits is None else digits.array, len(columns))
    cells = [_cells(column, float(each)) for (_, column), each in zip(columns, places)]
    given = ["lr"[column.is_numeric] for _, column in columns] if align is None else [*"".join(align.tolist())]
    if not set(given) <= {*"lcr"}:
        raise ArgumentError("'align' must be made of the letters l, c and r")
    sides = np.resize(given, len(columns)).tolist()
    titles = [name for name, _ in columns] if col_names is None else list(texts_of(col_names))
    if rows not in (None, numbers) if row_names is None else row_names:
        cells, sides = [rows or numbers, *cells], ["l", *sides]
        titles = titles if len(titles) == len(cells) else ["", *titles]
    if len(titles) != len(cells):
        raise ArgumentError(f"'col.names' has {len(titles)} names for {len(columns)} columns")
    lines = zip(*(_aligned([title, *texts], side) for title, texts, side in zip(titles, cells, sides)))
    return PipeTable(f"Table: {caption}\n\n" * bool(caption) + "".join(f"|{'|'.join(line)}|\n" for line in lines))
