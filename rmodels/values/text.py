"""R's functions on text, and its regular expressions."""

import posixpath
import re
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.errors import ArgumentError, DataError
from rmodels.printing.text import width
from rmodels.values.calling import Dots, r_function
from rmodels.values.coercion import cells_as, texts_of
from rmodels.values.combining import shaped_as, stretched
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector, character, integer, logical, objects, picked, r_list

_CLASSES = {
    "alpha": "a-zA-ZÀ-ÖØ-öø-ɏ", "digit": "0-9", "alnum": "0-9a-zA-ZÀ-ÖØ-öø-ɏ", "upper": "A-ZÀ-ÖØ-Þ",
    "lower": "a-zß-öø-ÿ", "space": r"\s", "blank": r" \t", "punct": r"!-/:-@\[-`{-~", "xdigit": "0-9a-fA-F",
}  # fmt: skip
_CASES: dict[str, Callable[[str], str]] = {"U": str.upper, "L": str.lower, "E": str}
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]", re.DOTALL)


def spelt(x: RVector) -> np.ndarray:
    """The elements as text, in which a missing one reads NA."""
    texts = texts_of(x)
    return np.where(pd.isna(texts), "NA", texts)


def _each(x: RVector, change: Callable[[str], object]) -> np.ndarray:
    """A function of each text, worked out once for each distinct one. NA gives None."""
    codes, distinct = pd.factorize(texts_of(x))
    return picked(objects(map(change, distinct)), codes)


def _changed(x: RVector, change: Callable[[str], str]) -> RVector:
    cells = _each(x, change)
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
    return character(_each(path, lambda text: posixpath.basename(text.rstrip("/"))))


@r_function
def dirname(path: RVector) -> RVector:
    """Each path without its last part."""
    return character(_each(path, lambda text: text and (posixpath.dirname(text.rstrip("/") or "/") or ".")))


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
    counts = _each(x, measures[type]).astype(float)
    return shaped_as(counts if type == "chars" else np.nan_to_num(counts, nan=2), "integer", x)


@r_function
def nzchar(x: RVector) -> RVector:
    """Whether each text has any characters."""
    return logical(spelt(x) != "")


@r_function
def toupper(x: RVector) -> RVector:
    """The text in capitals."""
    return _changed(x, str.upper)


@r_function
def tolower(x: RVector) -> RVector:
    """The text in small letters."""
    return _changed(x, str.lower)


@r_function
def chartr(old: str, new: str, x: RVector) -> RVector:
    """The text with each character of `old` turned into that of `new`. `a-c` stands for `abc`."""
    old, new = (
        re.sub("(.)-(.)", lambda m: "".join(map(chr, range(ord(m[1]), ord(m[2]) + 1))), each) for each in (old, new)
    )
    if len(old) > len(new):
        raise ArgumentError("'old' is longer than 'new'")
    return _changed(x, lambda text: text.translate(str.maketrans(old, new[: len(old)])))


@r_function
def trimws(x: RVector, which: str = "both") -> RVector:
    """The text without white space at its ends."""
    trim = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[
        choose(which, ("both", "left", "right"), "which")
    ]
    return _changed(x, lambda text: trim(text, " \t\r\n"))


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
    return logical(_each(x, lambda text: text.startswith(prefix)))


@r_function
def endsWith(x: RVector, suffix: str) -> RVector:
    """Whether each text ends with the suffix."""
    return logical(_each(x, lambda text: text.endswith(suffix)))


def _as_python(piece: re.Match[str]) -> str:
    """An escape or a bracket of a POSIX expression, as Python spells it."""
    if piece[0][0] == "\\":
        return {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}.get(piece[0], piece[0])
    inside = re.sub(r"\[:(\w+):\]|\\.|\[", lambda m: _CLASSES[m[1]] if m[1] else "\\" + m[0][-1], piece[0][1:])
    return "[" + inside


@cache
def _compiled(pattern: str, fixed: bool, ignore_case: bool = False) -> re.Pattern[str]:
    if fixed:
        return re.compile(re.escape(pattern))
    try:
        return re.compile(_PIECE.sub(_as_python, pattern), re.DOTALL | (re.IGNORECASE if ignore_case else 0))
    except (re.error, KeyError) as error:
        raise ArgumentError(f"invalid regular expression '{pattern}', reason '{error}'") from None


@r_function
def grepl(pattern: str, x: RVector, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> RVector:
    """Whether each text matches a regular expression."""
    return logical(_each(x, _compiled(pattern, fixed, ignore_case).search).astype(bool))


@r_function
def grep(
    pattern: str,
    x: RVector,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    invert: bool = False,
) -> RVector:
    """The positions of the texts that match a regular expression, or with `value` those texts."""
    found = np.flatnonzero((grepl(pattern, x, ignore_case, perl, fixed).array != invert) & ~x.missing())
    return character(texts_of(x), names=x.names).take(found) if value else integer(found + 1)


def _replaced(expression: re.Pattern[str], replacement: str, text: str, most: int, fixed: bool) -> str:
    """Unlike Python, R takes no empty match right after another, and `gsub("", "-", x)` adds nothing at the end."""
    pieces, done = [], 0
    for count, found in enumerate(expression.finditer(text)):
        if (
            count
            and not found[0]
            and (found.start() == done or (found.start() == len(text) and expression.match(text, len(text) - 1)))
        ):
            continue
        pieces += [text[done : found.start()], replacement if fixed else _expanded(replacement, found)]
        done = found.end()
        if count + 1 == most:
            break
    return "".join(pieces) + text[done:]


def _expanded(replacement: str, found: re.Match[str]) -> str:
    """The replacement with its groups filled in. After `\\U` they are in capitals, and after `\\L` small."""
    case: Callable[[str], str] = str
    pieces = []
    for piece in re.findall(r"\\.|[^\\]+", replacement, re.DOTALL):
        if piece in (r"\U", r"\L", r"\E"):
            case = _CASES[piece[1]]
        elif piece[0] == "\\" and piece[1] in "123456789":
            pieces.append(case(found[int(piece[1])] or "") if int(piece[1]) <= found.re.groups else "")
        else:
            pieces.append(piece.removeprefix("\\"))
    return "".join(pieces)


@r_function
def sub(
    pattern: str, replacement: str, x: RVector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> RVector:
    """Each text with the first match of a regular expression replaced."""
    return _changed(x, lambda text: _replaced(_compiled(pattern, fixed, ignore_case), replacement, text, 1, fixed))


@r_function
def gsub(
    pattern: str, replacement: str, x: RVector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> RVector:
    """Each text with every match of a regular expression replaced."""
    return _changed(x, lambda text: _replaced(_compiled(pattern, fixed, ignore_case), replacement, text, 0, fixed))


def _split(text: str, expression: re.Pattern[str]) -> list[str]:
    pieces = []
    while text and (found := expression.search(text)):
        pieces.append(text[: found.start() if found.end() else 1])
        text = text[found.end() or 1 :]
    return pieces + [text] * bool(text)


@r_function
def strsplit(x: RVector, split: str, fixed: bool = False, perl: bool = False) -> RVector:
    """A list of the pieces of each text, between the matches of `split`."""
    if x.kind != "character":
        raise DataError("non-character argument")
    pieces = ([None] if text is None else _split(text, _compiled(split, fixed)) for text in x.array)
    return r_list(map(character, pieces), names=x.names)
