"""olsrr's ruled tables: columns four spaces apart, with each number formatted on its own."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rmodels.printing.numbers import format_number, format_numbers, round_decimals, undefined
from rmodels.printing.tables import Cells
from rmodels.printing.text import pad_left, pad_right, widest, width

GAP = "    "
Justify = Callable[[str, int], str]


def centre(text: str, columns: int) -> str:
    return pad_right(" " * ((columns - width(text)) // 2) + text, columns)


def fixed(value: float, decimals: int, padded: bool = True) -> str:
    """A rounded number, with trailing zeros if `padded`. Like R, it writes 0.0002 as 2e-04."""
    return format_number(round_decimals(undefined(value), decimals), nsmall=decimals * padded)


def each_fixed(values: Iterable[float], decimals: int, padded: bool = True) -> list[str]:
    return [fixed(float(value), decimals, padded) for value in values]


class Column(NamedTuple):
    heading: str
    cells: Sequence[str]
    justify_heading: Justify = centre
    justify: Justify = pad_left
    above: str = ""
    """A first line of the heading."""
    room: int | None = None
    """The width left for the cells, if not their own. As in olsrr, a wider cell pushes the rest of its row along."""

    @property
    def width(self) -> int:
        return max(width(self.heading), self.room or widest(self.cells))


class Table:
    """The lines of a table, for each report to rule and title in its own way."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        sized = [(column, column.width) for column in columns]
        self.width = sum(size for _, size in sized) + len(GAP) * (len(sized) - 1)
        self.above = GAP.join(column.justify_heading(column.above, size) for column, size in sized)
        self.heading = GAP.join(column.justify_heading(column.heading, size) for column, size in sized)
        cells = ([column.justify(cell, size) for cell in column.cells] for column, size in sized)
        self.body = "".join(GAP.join(row) + " \n" for row in zip(*cells))

    def cells(self) -> Cells:
        """For export. The first column names the rows."""
        first, *others = self.columns
        headings = [f"{column.above} {column.heading}".strip() for column in others]
        return Cells(first.cells, headings, [column.cells for column in others])

    def text(self, title: str, overhang: int = 0) -> str:
        """The usual form, whose rules are `overhang` longer than the columns."""
        rule = "-" * (self.width + overhang) + "\n"
        above = f"{self.above} \n" if self.above.strip() else ""
        return f"{centre(title, self.width + overhang)} \n{rule}{above}{self.heading} \n{rule}{self.body}{rule}"


def numbers_column(heading: str, values: Iterable[float], decimals: int) -> Column:
    """A column as wide as the numbers would be if formatted together."""
    rounded = [round_decimals(undefined(value), decimals) for value in values]
    cells = [format_number(value, nsmall=decimals) for value in rounded]
    return Column(heading, cells, room=widest(format_numbers(rounded, nsmall=decimals)))


def labels_column(heading: str, labels: Sequence[str]) -> Column:
    return Column(heading, labels, pad_right, pad_right)


def underlined(title: str) -> str:
    return f"{title} \n{'-' * len(title)}\n\n"
