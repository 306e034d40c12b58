"""R's functions that write plain text."""

from pathlib import Path

import numpy as np

from rmodels.core.boundary import has_effects
from rmodels.errors import DataError
from rmodels.printing.numbers import format_number
from rmodels.printing.settings import settings
from rmodels.printing.text import say, width
from rmodels.values.calling import Dots, r_function
from rmodels.values.rvector import RVector, character
from rmodels.values.text import spelt


def _write(text: str, file: str, append: bool = False) -> None:
    if not file:
        say(text)
        return
    try:
        with Path(file).expanduser().open("a" if append else "w", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise DataError(f"cannot open file '{file}': {error.strerror}") from None


def _words(x: object, number: int) -> list[str]:
    if not isinstance(x, RVector):
        raise DataError(f"argument {number} (type '{'closure' if callable(x) else 'list'}') cannot be handled by 'cat'")
    if x.is_list:
        if not all(isinstance(each, RVector) and len(each) == 1 and not each.is_list for each in x.array):
            raise DataError(f"argument {number} (type 'list') cannot be handled by 'cat'")
        return [word for each in x.array for word in _words(each, number)]
    return list(map(format_number, x.array.tolist())) if x.kind == "double" else spelt(x.bare()).tolist()


@has_effects
@r_function
def cat(dots: Dots, file: str = "", sep: RVector | None = None, fill: float = 0, append: bool = False) -> None:
    """Write the values with `sep` between them, and no new line unless they have one or `fill` asks for lines."""
    separators = (character(" ") if sep is None else sep).tolist()
    limit = np.inf if not fill else settings["width"] if fill == 1 else fill
    words: list[str] = []
    for number, x in enumerate(dots.values, 1):
        is_null = x is None or (isinstance(x, RVector) and x.kind == "NULL")
        # An empty vector still takes a separator, and so does a NULL that comes first.
        words += [""] * (number == 1) if is_null else _words(x, number) or [""]
    pieces, column = [], 0
    for at, word in enumerate(words):
        separator = separators[(at - 1) % len(separators)] if at else ""
        is_full = at and column + width(word) + width(separator) > limit
        pieces += [separator, "\n" * is_full, word]
        column = (0 if is_full else column) + width(word) + width(separators[at % len(separators)])
    ends_line = fill or "\n" in "".join(separators)
    _write("".join(pieces) + "\n" * bool(ends_line), file, append)


@has_effects
@r_function
def writeLines(text: RVector, con: str = "", sep: str = "\n") -> None:
    """Write each text on a line of its own, to the console or to the file that `con` names."""
    if text.kind != "character":
        raise DataError("can only write character objects")
    _write("".join(line + sep for line in spelt(text)), con)
