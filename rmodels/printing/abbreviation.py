"""Names shortened as R's `abbreviate` shortens them."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

# What goes, in order: the letters (None for any character), and whether only at the end of a word.
_PASSES = (("aeiou", True), ("aeiou", False), (ascii_lowercase, True), (ascii_lowercase, False), (None, False))


def abbreviate(names: Sequence[str], length: int = 4) -> list[str]:
    """Each name cut towards `length` characters. Names that would clash get more."""
    short = {name: _shortened(name, length) for name in names}
    while clashing := [text for text, count in Counter(short.values()).items() if count > 1]:
        length += 1
        if length > max(map(len, short)):
            break
        short |= {name: _shortened(name, length) for name, text in short.items() if text in clashing}
    return [short[name] for name in names]


def _shortened(name: str, length: int) -> str:
    """Characters go from the right, and never the first of a word. Spaces go last."""
    text = list(name.strip())
    excess = len(text) - text.count(" ") - length
    for letters, only_last in _PASSES:
        for at in range(len(text) - 1, 0, -1):
            is_inner = text[at] != " " and text[at - 1] != " "
            is_last = at == len(text) - 1 or text[at + 1] == " "
            if excess > 0 and is_inner and (letters is None or text[at] in letters) and (is_last or not only_last):
                del text[at]
                excess -= 1
    for at in range(len(text) - 1, 0, -1):
        if len(text) > length and text[at] == " ":
            del text[at]
    return "".join(text)
