"""R's regular expressions."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from rmodels.errors import ArgumentError, DataError
from rmodels.values.calling import r_function
from rmodels.values.coercion import texts_of
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector, character, integer, logical, r_list
from rmodels.values.text import changed, of_each, spelt, substring

_CLASSES = {
    "alpha": "a-zA-ZÀ-ÖØ-öø-ɏ", "digit": "0-9", "alnum": "0-9a-zA-ZÀ-ÖØ-öø-ɏ", "upper": "A-ZÀ-ÖØ-Þ",
    "lower": "a-zß-öø-ÿ", "space": r"\s", "blank": r" \t", "punct": r"!-/:-@\[-`{-~", "xdigit": "0-9a-fA-F",
}  # fmt: skip
_CASES: dict[str, Callable[[str], str]] = {"U": str.upper, "L": str.lower, "E": str}
_NO_MATCH, _UNKNOWN = (-1, -1), (np.nan, np.nan)
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]", re.DOTALL)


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
    return logical(of_each(x, _compiled(pattern, fixed, ignore_case).search).astype(bool))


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
    return changed(x, lambda text: _replaced(_compiled(pattern, fixed, ignore_case), replacement, text, 1, fixed))


@r_function
def gsub(
    pattern: str, replacement: str, x: RVector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> RVector:
    """Each text with every match of a regular expression replaced."""
    return changed(x, lambda text: _replaced(_compiled(pattern, fixed, ignore_case), replacement, text, 0, fixed))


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


def _places(spans: Sequence[tuple[float, float]], is_ascii: bool) -> RVector:
    """Matches as R gives them: where each starts, with its length as an attribute. No match is -1."""
    starts, ends = np.reshape(spans, (-1, 2)).T
    how = {"index.type": character("chars"), "useBytes": logical(True)} if is_ascii else {}
    lengths = integer(np.where(starts < 0, -1, ends - starts))
    return integer(np.where(starts < 0, -1, starts + 1), attributes={"match.length": lengths, **how})


@r_function
def regexpr(pattern: str, text: RVector, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> RVector:
    """Where the first match of a regular expression is in each text."""
    search = _compiled(pattern, fixed, ignore_case).search
    spans = of_each(text, lambda each: found.span() if (found := search(each)) else _NO_MATCH)
    return _places([span or _UNKNOWN for span in spans], "".join([pattern, *spelt(text)]).isascii())


@r_function
def gregexpr(
    pattern: str, text: RVector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> RVector:
    """A list of where all the matches of a regular expression are in each text."""
    expression, is_ascii = _compiled(pattern, fixed, ignore_case), "".join([pattern, *spelt(text)]).isascii()

    def places(each: str) -> RVector:
        spans = [found.span() for found in expression.finditer(each) if found.start() < len(each)]
        return _places(spans or [_NO_MATCH], is_ascii)

    return r_list(_places([_UNKNOWN], False) if each is None else each for each in of_each(text, places))


def _matched(texts: RVector, places: RVector) -> RVector:
    if "match.length" not in places.attributes:
        raise ArgumentError("'m' must be what regexpr() or gregexpr() gives")
    found = substring(texts, places, places + as_vector(places.attributes["match.length"]) - 1)
    return found.take(np.flatnonzero(places.array > 0))


@r_function
def regmatches(x: RVector, m: RVector) -> RVector:
    """The pieces of text that `regexpr` or `gregexpr` found."""
    if len(x) != len(m):
        raise DataError("‘x’ and ‘m’ must have the same length")
    if m.is_list:
        return r_list((_matched(character([text]), each) for text, each in zip(texts_of(x), m.array)), names=x.names)
    return _matched(character(texts_of(x), names=x.names), m)
