"""R's functions that write numbers as text."""

import math
import re
from collections.abc import Iterable
from functools import partial

import numpy as np

from rmodels.core.arguments import check_number, choose
from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.language.formula import Formula
from rmodels.printing.numbers import format_numbers, format_p_values, round_significant, special_text
from rmodels.printing.settings import settings
from rmodels.printing.text import widest
from rmodels.printing.text import width as columns_of
from rmodels.values.calling import NO_DOTS, Dots, r_function
from rmodels.values.coercion import cells_as, numbers_of, texts_of
from rmodels.values.combining import combined, shaped_as
from rmodels.values.conversion import as_vector
from rmodels.values.dates import formatted
from rmodels.values.rvector import RVector, character, is_nan, objects
from rmodels.values.text import spelt

_WIDEST = 8192
_FIELD = re.compile(r"%(?:(\d+)\$)?([-+ #0]*)(\*|\d*)(\.\d*)?(.?)", re.DOTALL)


def _padded(text: str, width: int, justify: str = "right") -> str:
    room = max(0, width - columns_of(text))
    before = {"left": 0, "right": room, "centre": room // 2}[justify]
    return " " * before + text + " " * (room - before)


def _with_marks(text: str, big_mark: str, drop_zeros: bool = False) -> str:
    """A number with marks between its thousands, which take the place of any padding."""
    marked = re.sub(r"\d+", lambda whole: re.sub(r"(?<=\d)(?=(\d{3})+$)", lambda _: big_mark, whole[0]), text, count=1)
    if drop_zeros:
        marked = re.sub(r"e\+00$", "", re.sub(r"\.0*(?=e|$)|(\.\d*?)0+(?=e|$)", r"\1", marked))
    return marked.lstrip().rjust(len(text)) if len(marked) > len(text) else marked


def number_texts(x: RVector, digits: int | None = None, nsmall: int = 0, scipen: int | None = None) -> list[str]:
    """Numbers or truth values in a common notation, without padding."""
    if x.kind != "double":
        return spelt(x.bare()).tolist()
    return [text.strip() for text in format_numbers(x.array, digits, nsmall, scipen)]


@r_function
def format_(
    x: object,
    trim: object = False,
    digits: int | None = None,
    nsmall: int = 0,
    justify: str = "left",
    width: int = 0,
    na_encode: bool = True,
    scientific: RVector | None = None,
    big_mark: str = "",
    drop0trailing: bool = False,
    format: str | None = None,
) -> RVector:
    """The elements as text of one width, with numbers in a common notation. Dates take a `format`."""
    x = character(repr(x).splitlines()) if isinstance(x, Formula) else as_vector(x)
    if x.is_time and "difftime" not in x.classes:
        pattern = format or (trim.item() if isinstance(trim, RVector) and trim.kind == "character" else None)
        return formatted(x, pattern)
    if x.is_list:
        each = partial(format_, digits=digits, nsmall=nsmall, scientific=scientific, big_mark=big_mark)
        if x.is_frame:
            return x.replace(
                objects(
                    each(column, trim, justify="none", width=width).replace(classes=("AsIs",)) for column in x.array
                )
            )
        return shaped_as(
            objects(
                "NULL" if item is None else ", ".join(each(combined(Dots([item]), True).bare(), True).array)
                for item in x.array
            ),
            "character",
            x,
        )
    check_number(width, "width", most=_WIDEST)
    if x.kind == "character" or x.is_factor:
        justify = choose(justify, ("left", "right", "centre", "none"), "justify")
        texts = spelt(x) if na_encode else texts_of(x)
        width = max(width, widest(filter(None, texts)))
        cells: Iterable[str] = (
            text if text is None or justify == "none" else _padded(text, width, justify) for text in texts
        )
        return shaped_as(objects(cells), "character", x)
    if digits is not None and not 1 <= digits <= 22:
        raise ArgumentError(f"invalid value {digits} for 'digits' argument")
    if not 0 <= nsmall <= 20:
        raise ArgumentError("invalid 'nsmall' argument")
    penalty = None if scientific is None else scientific.item()
    cells = number_texts(x, digits, nsmall, (-100 if penalty else 100) if isinstance(penalty, bool) else penalty)
    width = width if trim else max(width, widest(cells))
    cells = [text.rjust(width) for text in cells]
    if big_mark or drop0trailing:
        cells = [_with_marks(text, big_mark, drop0trailing) for text in cells]
        cells = cells if trim or drop0trailing else [text.strip().rjust(widest(cells)) for text in cells]
    units = f" {as_vector(x.attributes['units']).item()}" if x.is_time else ""
    return shaped_as(objects(text + units for text in cells), "character", x)


@r_function
def prettyNum(x: RVector, big_mark: str = "", digits: int | None = None) -> RVector:
    """Each number by itself, with marks between its thousands."""
    texts = (
        spelt(x)
        if x.kind == "character"
        else (number_texts(x.take(at), digits)[0] for at in np.arange(len(x))[:, None])
    )
    return shaped_as(objects(_with_marks(text, big_mark) for text in texts), "character", x)


@r_function
def format_pval(pv: RVector, digits: int | None = None, eps: float = 2.0**-52) -> RVector:
    """P-values as text, with a bound for those below `eps`."""
    return character(format_p_values(numbers_of(pv, "format.pval"), digits or max(1, settings["digits"] - 2), eps))


def _fixed_significant(value: float, digits: int, keep_zeros: bool) -> str:
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(round_significant(value, digits))))) if value else 0
    text = f"{value:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals and not keep_zeros else text


@r_function
def formatC(
    x: RVector,
    width: int = 0,
    digits: int | None = None,
    format: str | None = None,
    flag: str = "",
    mode: str | None = None,
    big_mark: str = "",
    drop0trailing: bool = False,
) -> RVector:
    """Each element in one of C's formats: "d", "f", "e", "g", "s", or "fg" for significant digits without a power."""
    check_number(max(abs(width), digits or 0), "width", most=_WIDEST)
    flag, width = flag + "-" * (width < 0), abs(width)
    justify = "left" if "-" in flag else "right"
    if x.kind == "character":
        width = max(width, widest(texts := spelt(x)))
        return shaped_as(objects(_padded(text, width, justify) for text in texts), "character", x)
    format = format or ("g" if x.kind == "double" else "d")
    if format not in ("d", "f", "e", "E", "g", "G", "fg") or flag.strip("-+ #0"):
        raise ArgumentError(
            '\'format\' must be one of ("f", "e", "E", "g", "G", "fg", "s"), and \'flag\' among "-+ #0"'
        )
    cells = cells_as(x, "integer") if format == "d" else numbers_of(x, "formatC")
    width = width or (0 if digits is None else digits + 1)
    precision = "" if format == "d" else ".4" if digits is None or digits < 0 else f".{digits}"
    special_width = max(width, widest(map(special_text, cells[~np.isfinite(cells)].tolist())))

    def written(value: float) -> str:
        if not math.isfinite(value):
            return _padded(special_text(value), special_width, justify)
        if format == "fg":
            return _padded(_fixed_significant(value, digits or 4, "#" in flag), width, justify) if value else "0"
        return f"%{flag}{width or ''}{precision}{format}" % value

    return shaped_as(
        objects(_with_marks(written(value), big_mark, drop0trailing) for value in cells.tolist()), "character", x
    )


def _field(x: RVector, at: int, flags: str, width: str, precision: str, letter: str) -> str:
    """One element under one of C's conversions."""
    check_size("the width of a field", max(int(width or 0), int(precision[1:] or 0)), _WIDEST)
    justify, cell = "left" if "-" in flags else "right", x.array[at]
    if letter == "s":
        text = spelt(x.take(np.array([at])))[0]
        return _padded(text[: int(precision[1:] or 0)] if precision else text, int(width or 0), justify)
    shown = f"'%{flags}{width}{precision}{letter}'"
    if x.kind == "character" or x.is_list:
        raise DataError(f"invalid format {shown}; use format %s for character objects")
    if letter in "dioxX" and x.kind == "double" and (cell % 1 > 0 or np.isinf(cell) or is_nan(x.array[at : at + 1])[0]):
        raise DataError(f"invalid format {shown}; use format %f, %e, %g or %a for numeric objects")
    if not math.isfinite(cell):
        sign = "+" if "+" in flags and cell > 0 else " " if " " in flags and not cell < 0 and letter not in "di" else ""
        return _padded(sign + special_text(cell), int(width or 0), justify)
    return f"%{flags}{width}{precision}{letter}" % (int(cell) if letter in "dioxX" else cell)


def _filled(template: str, values: list[RVector], row: int, used: set[int]) -> str:
    following = iter(range(len(template)))

    def argument(number: str | None) -> tuple[RVector, int]:
        if (at := int(number) - 1 if number else next(following)) >= len(values):
            raise DataError("too few arguments")
        used.add(at)
        return values[at], row % len(values[at])

    def conversion(found: re.Match[str]) -> str:
        number, flags, width, precision, letter = found.groups("")
        if letter == "%":
            return "%"
        if not letter or letter not in "dioxXfeEgGs":
            raise DataError(f"unrecognised format specification '{found[0]}'")
        if width == "*":
            widths, at = argument(None)
            flags, width = flags + "-" * int(widths.array[at] < 0), str(abs(int(widths.array[at])))
        return _field(*argument(number), flags, width, precision, letter)

    return _FIELD.sub(conversion, template)


@r_function
def sprintf(fmt: RVector, dots: Dots = NO_DOTS) -> RVector:
    """Text from a template with C's conversions, such as `%5.2f`, once for each element."""
    if fmt.kind != "character":
        raise DataError("'fmt' is not a character vector")
    values = [as_vector(x) for x in dots.values]
    lengths = [len(x) for x in (fmt, *values)]
    if not all(lengths):
        return character([])
    if any(max(lengths) % length for length in lengths):
        raise DataError("arguments cannot be recycled to the same length")
    templates, used = spelt(fmt), set[int]()
    texts, size = [], 0
    for row in range(max(lengths)):
        texts.append(_filled(templates[row % len(fmt)], values, row, used))
        check_size("the number of characters in sprintf()", size := size + len(texts[-1]), MAX_CELLS)
    if unused := len(values) - len(used):
        warn(f"{'one argument' if unused == 1 else 'arguments'} not used by format '{templates[0]}'")
    return character(texts)
