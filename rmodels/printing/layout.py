"""Formatted cells laid out as R's vectors and matrices. Every function returns whole lines, newline included."""

from collections.abc import Iterable, Sequence

from rmodels.printing.numbers import format_numbers
from rmodels.printing.settings import settings
from rmodels.printing.text import justified, widest, width


def shown_entries(count: int) -> int:
    """How many elements of a vector are printed under the option `max_print`."""
    return count if count <= settings["max_print"] + 1 else settings["max_print"]


def omitted(count: int, unit: str) -> str:
    unit = "row" if (count, unit) == (1, "rows") else unit
    return f" [ reached 'max' / getOption(\"max.print\") -- omitted {count} {unit} ]\n" if count else ""


def vector_text(cells: Sequence[str], right: bool = True) -> str:
    """Cells in rows that start with `[1]`."""
    (padded, cell_width), label_width = justified(cells, right), len(str(len(cells))) + 2
    step = max(1, (settings["width"] - label_width) // (cell_width + 1))
    return "".join(
        f"[{start + 1}]".rjust(label_width) + " " + " ".join(padded[start : start + step]) + "\n"
        for start in range(0, len(cells), step)
    )


def named_vector_text(names: Sequence[str], cells: Sequence[str], gap: int = 1) -> str:
    """Rows of names over rows of cells."""
    if (shown := shown_entries(len(cells))) < len(cells):
        return named_vector_text(names[:shown], cells[:shown], gap) + omitted(len(cells) - shown, "entries")
    (padded, cell_width), space = justified([*names, *cells]), " " * gap
    rows = padded[: len(names)], padded[len(names) :]
    step = max(1, settings["width"] // (cell_width + gap))
    return "".join(
        space.join(row[start : start + step]) + space + "\n" for start in range(0, len(cells), step) for row in rows
    )


def matrix_text(
    row_names: Sequence[str],
    column_names: Sequence[str],
    columns: Sequence[Sequence[str]],
    right: bool = True,
    gap: int = 1,
    row_title: str | None = None,
    column_title: str | None = None,
) -> str:
    """Columns under their names, in as many panels as the console's width needs.

    The titles are the names of the two dimensions, as `table` shows them.
    """
    shown = max(1, settings["max_print"] // max(1, len(columns)))
    if shown < len(row_names):
        cut = matrix_text(
            row_names[:shown], column_names, [x[:shown] for x in columns], right, gap, row_title, column_title
        )
        return cut + omitted(len(row_names) - shown, "rows")
    if row_title is not None:
        spare = width(row_title) - widest(row_names)
        row_names = [" " * max(2, spare) + name for name in row_names]
    labels, label_width = justified([row_title or "", *row_names], right=False)
    panels = [[labels]]
    used = label_width
    for name, cells in zip(column_names, columns):
        column, column_width = justified([name, *cells], right)
        if len(panels[-1]) > 1 and used + gap + column_width >= settings["width"]:
            panels.append([labels])
            used = label_width
        panels[-1].append(column)
        used += gap + column_width
    heading = "" if column_title is None else f"{' ' * label_width}{column_title}\n"
    return "".join(heading + "\n".join(map((" " * gap).join, zip(*panel))) + "\n" for panel in panels)


def coefficients_text(names: Sequence[str], values: Iterable[float], digits: int) -> str:
    """The coefficients as a printed fit shows them."""
    return named_vector_text(names, format_numbers(values, digits), gap=2)
