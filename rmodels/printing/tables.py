"""The coefficient table and the ANOVA table, which every model shares."""

import math
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import compress, count, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import (
    format_numbers,
    format_p_values,
    round_decimals,
    special_text,
    zap_small,
)
from rmodels.printing.settings import fewer_digits, settings
from rmodels.printing.text import justified, single_quoted, wrap

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))


class Cells(NamedTuple):
    """A table as text, with the digits that the console shows."""

    row_names: Sequence[str]
    column_names: Sequence[str]
    columns: Sequence[Sequence[str]]
    has_stars: bool = False

    @classmethod
    def of_row(cls, cells: Mapping[str, str]) -> "Cells":
        """A table of one row, from the cell under each heading."""
        return cls([""], list(cells), [[cell] for cell in cells.values()])

    def equations(self) -> str:
        """The first row as `name = cell, name = cell`."""
        return ", ".join(f"{name} = {column[0]}" for name, column in zip(self.column_names, self.columns))

    def text(self, legend: bool = True) -> str:
        table = matrix_text(self.row_names, self.column_names, self.columns)
        return table + legend_text() if self.has_stars and legend else table


def stars(p_value: float) -> str:
    for bound, mark in _STARS:
        if p_value <= bound:
            return mark
    return " " if p_value == p_value else ""


def legend_text() -> str:
    return _legend(settings["width"], settings["scipen"], single_quoted("{}"))


@lru_cache(maxsize=8)
def _legend(columns: int, scipen: int, quoted: str) -> str:
    first, *bounds = (format_numbers([bound], 15, scipen=scipen)[0] for bound in (0, *dict(_STARS), 1))
    marks = (*dict(_STARS).values(), " ")
    legend = first + "".join(f" {quoted.format(mark)} {bound}" for mark, bound in zip(marks, bounds))
    lines = [legend] if len(legend) <= columns else ["  " + line for line in wrap(legend, columns - 4)]
    # R fills lines by bytes, and allows for the extra bytes of the quotes.
    room = columns + 4 + max(len(line.encode()) - len(line) for line in lines)
    text = "---\nSignif. codes:  "
    used = len(text)
    for line in lines:
        if used + len(line.encode()) > room:
            text, used = text + "\n", 0
        text, used = text + line, used + len(line.encode())
    return text + "\n"


def coefficient_cells(
    row_names: Sequence[str],
    column_names: Sequence[str],
    values: ArrayLike,
    digits: int | None = None,
    signif_stars: bool | None = None,
    *,
    estimates: Sequence[int] = (0, 1),
    statistics: Sequence[int] = (2,),
    zapped: Sequence[int] = (),
    has_p_value: bool = True,
    na: str = "NA",
    eps: float = sys.float_info.epsilon,
) -> Cells:
    """Format a matrix as R's `printCoefmat` does.

    `estimates` are the columns that share their decimals, `statistics` are rounded as test statistics, and
    `zapped` lose their noise first. The p-values, if any, are the last column.
    """
    digits = digits or fewer_digits(2)
    test_digits = max(1, min(5, digits - 1))
    numbers: list[list[float]] = np.asarray(values, dtype=float).T.tolist()
    p_values = numbers.pop() if has_p_value else []
    for column in zapped:
        numbers[column] = zap_small(numbers[column], digits)
    sizes = [size for column in estimates for size in map(abs, numbers[column]) if 0 < size < math.inf]
    decimals = max(1, digits - 1 - math.floor(math.log10(min(sizes or [1]))))
    texts = _format_together(numbers, estimates, decimals, digits)
    texts |= _format_together(numbers, statistics, test_digits, digits)
    columns = [texts.get(at) or format_numbers(column, digits) for at, column in enumerate(numbers)]
    _restore_vanished(numbers, columns, statistics, digits)
    if has_p_value:
        columns.append(format_p_values(p_values, test_digits, eps))
    for cells, column_values in zip(columns, (*numbers, p_values)):
        for row in compress(count(), map(math.isnan, column_values)):
            cells[row] = special_text(column_values[row], na)
    wanted = settings["show_signif_stars"] if signif_stars is None else signif_stars
    if not (wanted and any(value < 0.1 for value in p_values)):
        return Cells(row_names, column_names, columns)
    marks, _ = justified([stars(value) for value in p_values], right=False)
    return Cells(row_names, [*column_names, ""], [*columns, marks], True)


def _format_together(
    numbers: list[list[float]], chosen: Sequence[int], decimals: int, digits: int
) -> dict[int, list[str]]:
    rounded = [round_decimals(value, decimals) for column in chosen for value in numbers[column]]
    cells = iter(format_numbers(rounded, digits))
    return {column: list(islice(cells, len(numbers[column]))) for column in chosen}


def _restore_vanished(
    numbers: list[list[float]], columns: list[list[str]], statistics: Sequence[int], digits: int
) -> None:
    """Give digits of their own to the numbers that rounding turned into zero."""
    vanished = [
        (column, row)
        for column, cells in enumerate(columns)
        if column not in statistics
        for row, cell in enumerate(cells)
        if not cell.strip(" 0.e+") and numbers[column][row]
    ]
    restored = format_numbers([numbers[column][row] for column, row in vanished], max(1, digits - 1))
    for (column, row), cell in zip(vanished, restored):
        columns[column][row] = cell


def anova_cells(
    row_names: Sequence[str],
    column_names: Sequence[str],
    values: ArrayLike,
    digits: int | None = None,
    signif_stars: bool | None = None,
) -> Cells:
    """Format an ANOVA table, whose columns R tells apart by their names."""
    has_p_value = column_names[-1].startswith(("P(", "Pr("))
    names = column_names[:-1] if has_p_value else column_names
    statistics = [at for at, name in enumerate(names) if name[1:7] == " value" or name in ("F", "Cp", "Chisq")]
    zapped = [at for at, name in enumerate(names) if at not in statistics and not name.endswith("Df")]
    return coefficient_cells(
        row_names,
        column_names,
        values,
        digits,
        signif_stars,
        estimates=(),
        statistics=statistics,
        zapped=zapped,
        has_p_value=has_p_value,
        na="",
    )
