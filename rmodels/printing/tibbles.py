"""The layout of a tibble: three significant digits, a type under each name, and only what fits the console."""

import math
import re
import textwrap
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from rmodels.printing.numbers import format_numbers
from rmodels.printing.settings import settings
from rmodels.printing.text import counted, width

_FIGURES = 3
_WIDEST_DECIMAL = 13
_SHORTEST_TITLE = 22
_FOOTER_LINES = 7
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_UNBROKEN = "\N{NO-BREAK SPACE}"


class Pillar(NamedTuple):
    """One column, as text."""

    title: str
    type: str
    cells: Sequence[str]
    right: bool = False
    narrow: Sequence[str] | None = None
    """Numbers in a form that takes less room."""
    can_be_cut: bool = False

    @property
    def widest(self) -> int:
        return max(map(width, (self.title, self.type, *self.cells)))

    @property
    def narrowest(self) -> int:
        cells = () if self.can_be_cut else self.narrow or self.cells
        return min(self.widest, max(min(width(self.title), _SHORTEST_TITLE), *map(width, (self.type, *cells))))

    def lines(self, room: int) -> list[str]:
        cells = self.narrow if self.narrow and max(map(width, self.cells)) > room else self.cells
        texts = [cut(text, room) for text in (self.title, self.type, *cells)]
        return [" " * (room - width(text)) + text if self.right else padded(text, room) for text in texts]


def padded(text: str, room: int) -> str:
    return text + " " * (room - width(text))


def cut(text: str, room: int) -> str:
    """The text, or as much as fits before an ellipsis."""
    if width(text) <= room:
        return text
    text = text[: max(room - 1, 0)]
    while text and width(text) >= room:
        text = text[:-1]
    return text + "…"


def _decimal(number: float) -> str:
    """Zeros at the end stay only where digits were rounded away, and so does a bare point."""
    if not math.isfinite(number):
        return format_numbers([number])[0]
    if number == 0:
        return "0"
    places = max(0, _FIGURES - 1 - math.floor(math.log10(abs(number))))
    # Scaled first, so that 3.215 is a half, though the double is just below it.
    text = f"{round(number * 10**places) / 10**places if places < 300 else number:#.{places}f}"
    return text.rstrip("0").rstrip(".") if math.isclose(float(text), number, rel_tol=4e-16) else text


def _on_points(texts: Sequence[str]) -> list[str]:
    parts = [text.partition(".") for text in texts]
    left = max((len(whole) for whole, _, _ in parts), default=0)
    right = max((len(point + rest) for _, point, rest in parts), default=0)
    return [whole.rjust(left) + (point + rest).ljust(right) for whole, point, rest in parts]


def _scientific(numbers: Sequence[float]) -> list[str]:
    powers = [int(f"{x:.{_FIGURES - 1}e}".partition("e")[2]) if x and math.isfinite(x) else None for x in numbers]
    mantissas = _on_points([_decimal(x / 10.0 ** max(power or 0, -308)) for x, power in zip(numbers, powers)])
    digits = max(len(str(abs(power or 0))) for power in powers)
    plus = "+" * any(power is not None and power < 0 for power in powers)
    tails = ["" if power is None else f"e{'-' if power < 0 else plus}{abs(power):>{digits}}" for power in powers]
    return [mantissa + tail.ljust(max(map(len, tails))) for mantissa, tail in zip(mantissas, tails)]


def number_pillar(title: str, type_: str, numbers: Sequence[float]) -> Pillar:
    if not numbers:
        return Pillar(title, type_, [], right=True)
    decimal, scientific = _on_points([_decimal(number) for number in numbers]), _scientific(numbers)
    cells = scientific if len(decimal[0]) > _WIDEST_DECIMAL else decimal
    return Pillar(title, type_, cells, True, scientific if len(scientific[0]) < len(cells[0]) else None)


def _note(items: Sequence[str], lead: str, most: int = _FOOTER_LINES) -> list[str]:
    text = f"{lead} " + ", ".join(item.replace(" ", _UNBROKEN) for item in items)
    lines = textwrap.wrap(
        text,
        settings["width"] - 1,
        initial_indent="# ℹ ",
        subsequent_indent="#   ",
        break_long_words=False,
        break_on_hyphens=False,
        max_lines=most,
        placeholder=" …",
    )
    return [line.replace(_UNBROKEN, " ") for line in lines]


def _counted(count: int, noun: str) -> str:
    return counted(count, noun).replace(str(count), f"{count:,}", 1)


def _fitting(pillars: Sequence[Pillar], room: int, is_whole: bool) -> Sequence[Pillar]:
    """The first columns, and at least one, that fit when squeezed or else when whole."""
    ends = accumulate((pillar.widest if is_whole else pillar.narrowest) + 1 for pillar in pillars)
    return pillars[: max(1, sum(end <= room for end in ends))]


def _tier(pillars: Sequence[Pillar], room: int, shortened: list[str]) -> list[list[str]]:
    """Columns side by side, of which the first get the spare room. Names that are cut join `shortened`."""
    spare, columns = room - sum(pillar.narrowest + 1 for pillar in pillars), []
    for pillar in pillars:
        extra = max(0, min(spare, pillar.widest - pillar.narrowest))
        spare -= extra
        size = pillar.narrowest + extra
        if width(pillar.title) > size:
            mark = str(len(shortened) + 1).translate(_SUPERSCRIPTS)
            shortened.append(mark + pillar.title)
            pillar = pillar._replace(title=cut(pillar.title, size - len(mark)) + mark)
        columns.append(pillar.lines(size))
    return columns


def tibble_text(pillars: Sequence[Pillar], rows: int, groups: str = "", room: int | None = None) -> str:
    """`pillars` hold the cells of the rows that are shown, and `rows` counts them all. More `room` adds tiers."""
    lines = [f"# A tibble: {rows:,} × {len(pillars):,}", *[f"# Groups:   {groups}"] * bool(groups)]
    shown, console = len(pillars[0].cells) if pillars else 0, settings["width"]
    margin, room, left = len(str(shown)), room or console, pillars
    labels = [" " * margin] * 2 + [str(row + 1).rjust(margin) for row in range(shown)]
    shortened: list[str] = []
    while shown and left and room > 0:
        size = min(room, console) - margin
        fitting = _fitting(left, size, is_whole=room > console)
        lines += map(" ".join, zip(labels, *_tier(fitting, size, shortened)))
        left, room = left[len(fitting) :], room - console
    footer = _note([], _counted(rows - shown, "more row")) if pillars and rows > shown else []
    if shortened:
        note = _note(shortened, f"abbreviated name{'s' * (len(shortened) > 1)}:")
        footer += [re.sub("([⁰¹²³⁴⁵⁶⁷⁸⁹]+)", "\\1\N{ZERO WIDTH SPACE}", line) for line in note]
    if others := [f"{pillar.title} {pillar.type}" for pillar in left]:
        lead = _counted(len(others), "more variable" if shown else "variable")
        footer += _note(others, f"{lead}:", max(1, _FOOTER_LINES - len(footer)))
    return "".join(f"{line}\n" for line in lines + footer)
