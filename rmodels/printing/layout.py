"""Formatted cells laid out as R's vectors and matrices. Every function returns whole lines, newline included."""

from collections.abc import Sequence

from rmodels.printing.settings import settings
from rmodels.printing.text import pad_left, pad_right, widest, width


def vector_text(cells: Sequence[str], right: bool = True) -> str:
    """Cells in rows that start with `[1]`."""
    cell_width, label_width = widest(cells), len(str(len(cells))) + 2
    pad = pad_left if right else pad_right
    padded = [pad(cell, cell_width) for cell in cells]
    step = max(1, (settings["width"] - label_width) // (cell_width + 1))
    return "".join(
        f"[{start + 1}]".rjust(label_width) + " " + " ".join(padded[start : start + step]) + "\n"
        for start in range(0, len(cells), step)
    )


def named_vector_text(names: Sequence[str], cells: Sequence[str], gap: int = 1) -> str:
    """Rows of names over rows of cells."""
    cell_width, space = max(widest(names), widest(cells)), " " * gap
    step = max(1, settings["width"] // (cell_width + gap))
    return "".join(
        space.join([pad_left(text, cell_width) for text in row[start : start + step]]) + space + "\n"
        for start in range(0, len(cells), step)
        for row in (names, cells)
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
    label_width = widest(row_names)
    if row_title is not None:
        indent = 2 if width(row_title) < label_width + 2 else width(row_title) - label_width
        row_names, label_width = [" " * indent + name for name in row_names], label_width + indent
    pad = pad_left if right else pad_right
    panels = [[[pad_right(name, label_width) for name in (row_title or "", *row_names)]]]
    used = label_width
    for name, cells in zip(column_names, columns):
        column_width = max(width(name), widest(cells))
        if len(panels[-1]) > 1 and used + gap + column_width >= settings["width"]:
            panels.append([panels[0][0]])
            used = label_width
        panels[-1].append([pad(text, column_width) for text in (name, *cells)])
        used += gap + column_width
    heading = "" if column_title is None else f"{' ' * label_width} {column_title}\n"
    return "".join(heading + "\n".join(map((" " * gap).join, zip(*panel))) + "\n" for panel in panels)
