"""The table that `modelsummary` gives, as text for the console and as cells for export."""

from collections.abc import Sequence
from typing import ClassVar

from rmodels.errors import ArgumentError
from rmodels.printing.render import cell_text
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells
from rmodels.printing.text import justified, pad_right, widest, width


class ModelComparison(Result):
    """The result of `modelsummary`."""

    models: Sequence[str]
    terms: Sequence[Sequence[str]]
    """Rows of text: a label, and then a cell for each model."""
    measures: Sequence[Sequence[str]]
    title: str | None
    notes: Sequence[str]
    output: str

    _alignment: ClassVar[str] = "center"

    def cells(self, digits: int | None = None) -> Cells:
        if digits is not None:
            raise ArgumentError("this table is already rounded: give modelsummary() the number of decimals as 'fmt'")
        labels, *columns = zip(*self.terms, *self.measures)
        return Cells(labels, self.models, columns)

    def exported_notes(self) -> Sequence[str]:
        return self.notes

    def _export(self, name: str, digits: object, caption: str | None, options: dict[str, object]) -> str:
        return super()._export(name, digits, self.title if caption is None else caption, options)

    def r_text(self, digits: int | None = None) -> str:
        if self.output != "text":
            return self._export(self.output, digits, None, {}) + "\n"
        labels, names, columns, _ = self.cells(digits)
        shown = [justified(["", *(cell_text(label, False) for label in labels)], right=False)[0]]
        shown += [_centred(cell_text(name, False), _on_the_point(cells)) for name, cells in zip(names, columns)]
        heading, *lines = ("  ".join(row).rstrip() for row in zip(*shown))
        rule = "-" * width("  ".join(column[0] for column in shown))
        parts = ([heading], lines[: len(self.terms)], lines[len(self.terms) :])
        ruled = [line for part in parts if part for line in (*part, rule)]
        return "".join(f"{line}\n" for line in (self.title, *ruled, *self.notes) if line is not None)


def _on_the_point(cells: Sequence[str]) -> list[str]:
    """Cells of one width, with their decimal points in line."""
    if any(cell.startswith("[") for cell in cells):
        return list(cells)
    points = [cell.find(".") if "." in cell else len(cell) for cell in cells]
    shifted = [" " * (max(points) - point) + cell for point, cell in zip(points, cells)]
    return justified(shifted, right=False)[0]


def _centred(heading: str, cells: Sequence[str]) -> list[str]:
    room = widest([heading, *cells])
    return [pad_right(" " * ((room - width(cell)) // 2) + cell, room) for cell in (heading, *cells)]
