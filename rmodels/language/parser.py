"""R text to a parse tree, by precedence climbing."""

import re
from functools import lru_cache
from typing import NamedTuple, NoReturn

from rmodels.errors import FormulaError, LimitError
from rmodels.language.nodes import (
    COMPARISON,
    EMPTY,
    POWER,
    PREFIX,
    Apply,
    Chain,
    Constant,
    Name,
    Node,
    Unary,
    binary_precedence,
)

MAX_LENGTH = 200_000
MAX_NESTING = 60

# \w leaves out combining marks, which many scripts need within a word.
NAME_PATTERN = r"(?:[^\W\d_]|\.(?![0-9]))[\w.\u0300-\u036f\u0900-\u0eff]*"
_TOKEN = re.compile(
    rf"""(?P<space>\s+|\#.*)
      | (?P<number>0[xX][0-9a-fA-F]{{1,15}}L?|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)
      | (?P<name>{NAME_PATTERN})
      | (?P<backticked>`(?:[^`\\]|\\.)+`)
      | (?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
      | (?P<operator>%[^%\s]*%|\*\*|::|\[\[|[=!<>]=|&&|\|\||[-+*/^:~!&|<>=$,(){{}}\[\]])
      | (?P<input>.)""",
    re.VERBOSE,
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_KEYWORDS = {"TRUE": Constant(True), "FALSE": Constant(False), "NULL": Constant(None)}
_KINDS = {"number": "numeric constant", "name": "symbol", "backticked": "symbol", "string": "string constant"}


class _Token(NamedTuple):
    kind: str
    text: str
    position: int

    @property
    def value(self) -> str:
        """The name or string, without its quotes and escapes."""
        if self.kind == "name":
            return self.text
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), self.text[1:-1])


def pointer(text: str, position: int) -> str:
    """The text near a position, with a caret under it, to end an error message."""
    start = max(0, position - 60)
    shown = re.sub(r"\s", " ", text[start : position + 40])
    return f"\n  {shown}\n  {' ' * (position - start)}^"


@lru_cache(maxsize=256)
def parse(text: str) -> Node:
    """Read one R expression."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"R text of {len(text):,} characters is past the limit of {MAX_LENGTH:,}")
    parser = _Parser(text)
    node = parser.expression()
    if parser.token.kind != "end":
        parser.refuse()
    return node


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        found = (_Token(match.lastgroup or "", match[0], match.start()) for match in _TOKEN.finditer(text))
        self.tokens = [token for token in found if token.kind != "space"] + [_Token("end", "", len(text))]
        self.at = 0
        self.depth = 0

    @property
    def token(self) -> _Token:
        return self.tokens[self.at]

    def advance(self) -> _Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, text: str) -> bool:
        found = self.token.text == text
        self.at += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.refuse()

    def refuse(self) -> NoReturn:
        kind, text, position = self.token
        what = "end of input" if kind == "end" else _KINDS.get(kind, f"'{text}'")
        hint = "; a name with spaces or signs goes in `backticks`" if kind in ("name", "input") else ""
        raise FormulaError(f"unexpected {what}{hint}{pointer(self.text, position)}")

    def deepen(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            where = pointer(self.text, self.token.position)
            raise LimitError(f"R text is nested past the limit of {MAX_NESTING} levels{where}")

    def expression(self, weakest: int = 1) -> Node:
        """An expression whose operators bind at least as tightly as `weakest`."""
        outer_depth = self.depth
        self.deepen()
        node = self.operand()
        while (strength := self.strength()) >= weakest:
            operands, operators = [node], list[str]()
            while self.strength() == strength:
                if operators and strength == COMPARISON:
                    self.refuse()
                operators.append(self.advance().text.replace("**", "^"))
                # A power binds to the right, and so takes the rest of its chain along.
                operands.append(self.expression(strength + (strength != POWER)))
            node = Chain(tuple(operands), tuple(operators))
        self.depth = outer_depth
        return node

    def strength(self) -> int:
        kind, text, _ = self.token
        return binary_precedence(text.replace("**", "^")) if kind == "operator" else 0

    def operand(self) -> Node:
        if self.token.text in PREFIX:
            operator = self.advance().text
            return Unary(operator, self.expression(PREFIX[operator] + 1))
        node = self.atom()
        while self.token.text in ("[", "[[", "$"):
            self.deepen()
            indexer = self.advance().text
            if indexer == "$":
                if self.token.kind not in ("name", "backticked", "string"):
                    self.refuse()
                node = Apply("$", ((None, node), (None, Name(self.advance().value))))
            else:
                node = Apply(indexer, ((None, node), *self.arguments("]")))
                if indexer == "[[":
                    self.expect("]")
        return node

    def atom(self) -> Node:
        kind, text, _ = self.token
        if text in ("(", "{"):  # braces are formulaic's spelling of I()
            self.advance()
            inner = self.expression()
            self.expect(")" if text == "(" else "}")
            return Unary("(", inner) if text == "(" else Apply("I", ((None, inner),))
        if kind not in _KINDS:
            self.refuse()
        token = self.advance()
        if kind == "number":
            return Constant(_number(text))
        if kind == "string":
            return Constant(token.value)
        if text in _KEYWORDS:
            return _KEYWORDS[text]
        name = token.value
        if self.accept("::"):
            if self.token.kind != "name":
                self.refuse()
            name += "::" + self.advance().text
        if self.token.text != "(":
            return Name(name)
        if name in ("[", "[[", "$"):
            self.refuse()
        self.advance()
        return Apply(name, self.arguments(")"))

    def arguments(self, closing: str) -> tuple[tuple[str | None, Node], ...]:
        arguments: list[tuple[str | None, Node]] = []
        while not self.accept(closing):
            if arguments:
                self.expect(",")
            name = None
            if self.token.kind in ("name", "backticked", "string") and self.tokens[self.at + 1].text == "=":
                name = self.advance().value
                self.advance()
            arguments.append((name, EMPTY if self.token.text in (",", closing) else self.expression()))
        return tuple(arguments)


def _number(text: str) -> float | int:
    digits = text.removesuffix("L")
    value = float(int(digits, 16)) if digits[:2].lower() == "0x" else float(digits)
    return int(value) if text.endswith("L") and value < 2**31 and value.is_integer() else value
