"""Text as a terminal shows it: width, padding, quotes and wrapping."""

import sys
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import repeat

from rmodels.core import progress
from rmodels.printing.settings import settings


def width(text: str) -> int:
    """Columns on a terminal, where East Asian characters take two and combining marks none."""
    if text.isascii():
        return len(text)
    spacing = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in spacing)


def widest(texts: Iterable[str]) -> int:
    return max(map(width, texts), default=0)


def justified(texts: Sequence[str], right: bool = True) -> tuple[list[str], int]:
    """The texts padded to the width of the widest, and that width."""
    if "".join(texts).isascii():
        columns = max(map(len, texts), default=0)
        return list(map(str.rjust if right else str.ljust, texts, repeat(columns))), columns
    columns, pad = widest(texts), pad_left if right else pad_right
    return [pad(text, columns) for text in texts], columns


def pad_left(text: str, columns: int) -> str:
    """Right-justify."""
    return " " * (columns - width(text)) + text


def pad_right(text: str, columns: int) -> str:
    """Left-justify."""
    return text + " " * (columns - width(text))


def encodable(text: str) -> str:
    """The text, with escapes for what the console cannot encode."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def say(text: str) -> None:
    """Print text that has its own final newline."""
    progress.make_way()
    sys.stdout.write(encodable(text))


def single_quoted(text: str) -> str:
    """R's `sQuote`, which is plain where the console has no typographic quotes."""
    return f"‘{text}’" if settings["useFancyQuotes"] and encodable("‘") == "‘" else f"'{text}'"


def wrap(text: str, columns: float | None = None, indent: int = 0, exdent: int = 0) -> list[str]:
    """Lines shorter than `columns`, broken at spaces (R's `strwrap`)."""
    limit = 0.9 * settings["width"] if columns is None else columns
    words = text.split()
    lines = [" " * indent + "".join(words[:1])]
    for word in words[1:]:
        if width(lines[-1]) + 1 + width(word) < limit:
            lines[-1] += " " + word
        else:
            lines.append(" " * exdent + word)
    return lines


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def tell(message: str) -> None:
    """R's `message`: a remark that is no part of the result."""
    print(message, file=sys.stderr)
