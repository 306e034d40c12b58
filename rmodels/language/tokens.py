"""R text to tokens."""

import re
import sys
from typing import NamedTuple

RESERVED = frozenset(
    ("if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL")
)
# \w leaves out combining marks, which many scripts need within a word.
NAME_PATTERN = r"(?:[^\W\d_]|\.(?![0-9]))[\w.\u0300-\u036f\u0900-\u0eff]*"
_TOKEN = re.compile(
    rf"""(?P<space>\s+)
      | (?P<comment>\#[^\n]*)
      | (?P<number>0[xX][0-9a-fA-F]{{1,15}}L?|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[Li]?)
      | (?P<raw>[rR](?P<mark>["'])(?P<dashes>-*)(?:\(.*?\)|\[.*?\]|\{{.*?\}})(?P=dashes)(?P=mark))
      | (?P<name>(?![rR]["']){NAME_PATTERN})
      | (?P<backticked>`(?:[^`\\]|\\.)+`)
      | (?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
      | (?P<operator>%[^%\s]*%|\*\*|:::?|<<?-|->>?|\|>|\[\[|[=!<>:]=|&&|\|\||_(?!\w)
                     |[-+*/^:~!&|<>=$@?;,\\(){{}}\[\]])
      | (?P<input>.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"\\(?:([0-7]{1,3})|(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|[uU]\{[0-9a-fA-F]{1,8}\})|(.))",
    re.DOTALL,
)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}


class Token(NamedTuple):
    kind: str
    text: str
    position: int
    line: int
    breaks: int
    """The number of line ends between the token or comment before and this one."""

    @property
    def end(self) -> int:
        return self.position + len(self.text)

    @property
    def value(self) -> str:
        """The name or string, without its quotes and escapes."""
        if self.kind == "raw":
            return self.text[2:-1].strip("-")[1:-1]
        return self.text if self.kind == "name" else _ESCAPE.sub(_unescaped, self.text[1:-1])


def _unescaped(match: re.Match[str]) -> str:
    octal, hexadecimal, letter = match.groups()
    if letter:
        return _LETTERS.get(letter, letter)
    return chr(min(int(octal, 8) if octal else int(hexadecimal[1:].strip("{}"), 16), sys.maxunicode))


def tokenize(text: str) -> list[Token]:
    """The tokens and comments, as far as the first character that R cannot read, and then one of the kind `end`."""
    tokens, line, breaks = [], 1, 0
    for match in _TOKEN.finditer(text):
        ends = match[0].count("\n")
        if match.lastgroup != "space":
            tokens.append(Token(match.lastgroup or "", match[0], match.start(), line, breaks))
        line, breaks = line + ends, ends * (match.lastgroup == "space")
        if match.lastgroup == "input":
            break
    return [*tokens, Token("end", "", len(text), line, breaks)]
