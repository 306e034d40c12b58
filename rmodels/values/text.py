"""R's functions on text."""

import posixpath
import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.errors import ArgumentError, DataError
from rmodels.printing.render import made_unique
from rmodels.printing.text import width
from rmodels.values.calling import Dots, r_function
from rmodels.values.coercion import LARGEST_INTEGER, cells_as, texts_of
from rmodels.values.combining import shaped_as, stretched
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector, character, integer, logical, objects, picked
from rmodels.values.syntactic import syntactic_name, syntactic_names


def spelt(x: RVector) -> np.ndarray:
    """The elements as text, in which a missing one reads NA."""
    texts = texts_of(x)
    return np.where(pd.isna(texts), "NA", texts)


def of_each(x: RVector, change: Callable[[str], object]) -> np.ndarray:
    """A function of each text, worked out once for each distinct one. NA gives None."""
    codes, distinct = pd.factorize(texts_of(x))
    return picked(objects(map(change, distinct)), codes)


def changed(x: RVector, change: Callable[[str], str]) -> RVector:
    cells = of_each(x, change)
    return shaped_as(cells, "character", x) if x.kind == "character" else character(cells)


def _pasted(dots: Dots, sep: str, collapse: str | None) -> RVector:
    parts = [spelt(as_vector(x)) for x in dots.values]
    length = max(map(len, parts), default=0)
    check_size(
        "the number of characters in paste()",
        length * sum(max(map(len, part), default=0) + len(sep) for part in parts),
        MAX_CELLS,
    )
    rows = map(sep.join, zip(*(stretched(part if len(part) else objects([""]), length) for part in parts)))
    if collapse is None:
        return character(rows)
    check_size("the number of characters in paste()", length * len(collapse), MAX_CELLS)
    return character(collapse.join(rows))


@r_function
def paste(dots: Dots, sep: str = " ", collapse: str | None = None) -> RVector:
    """The vectors joined element by element, and with `collapse` all into one text."""
    return _pasted(dots, sep, collapse)


@r_function
def paste0(dots: Dots, collapse: str | None = None) -> RVector:
    """`paste` with nothing between the parts."""
    return _pasted(dots, "", collapse)


@r_function
def toString(x: RVector, collapse: str = ", ") -> RVector:
    """The elements as one text, with commas between."""
    return _pasted(Dots([x]), "", collapse)


@r_function
def file_path(dots: Dots, fsep: str = "/") -> RVector:
    """A path from its parts."""
    return _pasted(dots, fsep, None) if all(len(as_vector(x)) for x in dots.values) else character([])


@r_function
def basename(path: RVector) -> RVector:
    """The last part of each path."""
    return character(of_each(path, lambda text: posixpath.basename(text.rstrip("/"))))


@r_function
def dirname(path: RVector) -> RVector:
    """Each path without its last part."""
    return character(of_each(path, lambda text: text and (posixpath.dirname(text.rstrip("/") or "/") or ".")))


@r_function
def noquote(obj: RVector) -> RVector:
    """The same text, which prints without quotes."""
    return obj if "noquote" in obj.classes else obj.replace(classes=(*obj.classes, "noquote"))


@r_function
def nchar(x: RVector, type: str = "chars") -> RVector:
    """The number of characters in each text, or of its bytes or its columns on a screen."""
    if x.is_factor:
        raise DataError("'nchar()' requires a character vector")
    measures: dict[str, Callable[[str], int]] = {"bytes": lambda text: len(text.encode()), "chars": len, "width": width}
    type = choose(type, list(measures), "type")
    counts = of_each(x, measures[type]).astype(float)
    return shaped_as(counts if type == "chars" else np.nan_to_num(counts, nan=2), "integer", x)


@r_function
def nzchar(x: RVector) -> RVector:
    """Whether each text has any characters."""
    return logical(spelt(x) != "")


@r_function
def toupper(x: RVector) -> RVector:
    """The text in capitals."""
    return changed(x, str.upper)


@r_function
def tolower(x: RVector) -> RVector:
    """The text in small letters."""
    return changed(x, str.lower)


@r_function
def chartr(old: str, new: str, x: RVector) -> RVector:
    """The text with each character of `old` turned into that of `new`. `a-c` stands for `abc`."""
    old, new = (
        re.sub("(.)-(.)", lambda m: "".join(map(chr, range(ord(m[1]), ord(m[2]) + 1))), each) for each in (old, new)
    )
    if len(old) > len(new):
        raise ArgumentError("'old' is longer than 'new'")
    return changed(x, lambda text: text.translate(str.maketrans(old, new[: len(old)])))


@r_function
def trimws(x: RVector, which: str = "both") -> RVector:
    """The text without white space at its ends."""
    trim = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[
        choose(which, ("both", "left", "right"), "which")
    ]
    return changed(x, lambda text: trim(text, " \t\r\n"))


@r_function
def substr(x: RVector, start: RVector, stop: RVector) -> RVector:
    """The characters from `start` to `stop` of each text."""
    firsts, lasts = (stretched(cells_as(each, "integer"), len(x)).tolist() for each in (start, stop))
    cells = objects(
        None if text is None or np.isnan(first + last) else text[max(int(first), 1) - 1 : max(int(last), 0)]
        for text, first, last in zip(texts_of(x), firsts, lasts)
    )
    return shaped_as(cells, "character", x) if x.kind == "character" else character(cells)


@r_function
def substring(text: RVector, first: RVector, last: RVector | None = None) -> RVector:
    """Like `substr`, but the text is recycled too, and `last` may be left out."""
    last = integer(1_000_000) if last is None else last
    if 0 < len(text) < (length := max(len(first), len(last))):
        text = character(stretched(texts_of(text), length))
    return substr(text, first, last)


@r_function
def strrep(x: RVector, times: RVector) -> RVector:
    """Each text repeated."""
    length = max(len(x), len(times)) if len(x) and len(times) else 0
    texts, counts = stretched(texts_of(x), length), stretched(cells_as(times, "integer"), length)
    if (counts < 0).any():
        raise ArgumentError("invalid 'times' value")
    check_size(
        "the number of characters in strrep()", np.nansum(counts) * max(map(len, spelt(x)), default=0), MAX_CELLS
    )
    cells = (None if text is None or np.isnan(count) else text * int(count) for text, count in zip(texts, counts))
    return character(cells, names=x.names if len(x) == length else None)


@r_function
def startsWith(x: RVector, prefix: str) -> RVector:
    """Whether each text starts with the prefix."""
    return logical(of_each(x, lambda text: text.startswith(prefix)))


@r_function
def endsWith(x: RVector, suffix: str) -> RVector:
    """Whether each text ends with the suffix."""
    return logical(of_each(x, lambda text: text.endswith(suffix)))


@r_function
def sQuote(x: RVector, q: bool = True) -> RVector:
    """Each text in single quotes, which are typographic unless `q` is false."""
    return character(map(("‘{}’" if q else "'{}'").format, spelt(x)))


@r_function
def dQuote(x: RVector, q: bool = True) -> RVector:
    """Each text in double quotes, which are typographic unless `q` is false."""
    return character(map(("“{}”" if q else '"{}"').format, spelt(x)))


@r_function
def make_names(names: RVector, unique: bool = False) -> RVector:
    """Each text as a name that needs no backticks."""
    return character(syntactic_names(list(spelt(names))) if unique else map(syntactic_name, spelt(names)))


@r_function
def make_unique(names: RVector, sep: str = ".") -> RVector:
    """The texts, with a number after each repeat."""
    if names.kind != "character":
        raise DataError("'names' must be a character vector")
    unique = zip(names.array, made_unique(list(spelt(names)), sep))
    return character(None if old is None and new == "NA" else new for old, new in unique)


@r_function
def strtoi(x: RVector, base: int = 0) -> RVector:
    """Each text as an integer in some base. By default, one that starts with 0x is in base 16, and with 0 in base 8."""
    if base and not 2 <= base <= 36:
        raise ArgumentError("invalid 'base' argument")

    def read(text: str) -> int | None:
        if not (parts := re.fullmatch(r"\s*([-+]?)(0[xX]|0)?([0-9a-zA-Z]+)", text)):
            return None
        radix = base or {None: 10, "0": 8}.get(parts[2], 16)
        try:  # the zeros keep Python from reading prefixes of its own, such as 0b
            number = int(text if radix == 16 else f"{parts[1]}00{parts[2] or ''}{parts[3]}", radix)
        except ValueError:
            return None
        return number if abs(number) <= LARGEST_INTEGER else None

    return integer(of_each(x, read))
