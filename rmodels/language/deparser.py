"""A parse tree back to text, with R's spacing and line breaks.

R may break a line after a comma or a spaced operator, and does so once the line is longer than the cutoff.
The first break within a call or an operation indents the rest of it.
"""

import re
import sys
from collections.abc import Sequence

from rmodels.language.digits import number_as_text
from rmodels.language.nodes import (
    ATOM,
    CALL,
    EMPTY,
    POWER,
    PREFIX,
    Apply,
    Block,
    Chain,
    Constant,
    Name,
    Node,
    Unary,
    precedence,
)
from rmodels.language.tokens import NAME_PATTERN, RESERVED

CUTOFF = 60
_UNSPACED = frozenset(("/", "^", ":", "%%", "%/%"))
_STATEMENTS = {
    ("<-", 2): ("", " <- "), ("<<-", 2): ("", " <<- "), ("if", 2): ("if (", ") "), ("if", 3): ("if (", ") ", " else "),
    ("for", 3): ("for (", " in ", ") "), ("while", 2): ("while (", ") "), ("repeat", 1): ("repeat ",), ("?", 1): ("?",),
}  # fmt: skip
"""The text that goes before each part."""
_SYNTACTIC = re.compile(f"{NAME_PATTERN}(::{NAME_PATTERN})?")
_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"})


def quoted(text: str, mark: str = '"') -> str:
    return mark + text.translate(_ESCAPES).replace(mark, "\\" + mark) + mark


def backticked(name: str) -> str:
    """The name, in backticks if R could not read it without."""
    return name if not name or (_SYNTACTIC.fullmatch(name) and name not in RESERVED) else quoted(name, "`")


def deparse(node: Node) -> str:
    """The expression on one line."""
    return backticked(node.name) if isinstance(node, Name) else deparse_lines(node, sys.maxsize)[0]


def deparse_lines(node: Node, cutoff: int = CUTOFF) -> list[str]:
    """The expression in the lines that R's `deparse` gives."""
    writer = _Writer(cutoff)
    writer.node(node)
    return [*writer.lines, writer.line]


def _constant(value: float | int | str | bool | None) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, float):
        return number_as_text(value)
    if value is None:
        return "NULL"
    return str(value).upper() if isinstance(value, bool) else f"{value}L"


class _Writer:
    def __init__(self, cutoff: int) -> None:
        self.cutoff = cutoff
        self.lines: list[str] = []
        self.line = ""
        self.indent = 0

    def break_if_long(self, indent: int) -> None:
        if len(self.line) > self.cutoff:
            self.indent = indent
            self.lines.append(self.line)
            self.line = "    " * min(indent, 4) + "  " * max(indent - 4, 0)

    def node(self, node: Node, weakest: int = 0) -> None:
        """Write a node, in parentheses if it binds more loosely than its place needs."""
        if isinstance(node, Name):
            self.line += backticked(node.name)
        elif isinstance(node, Constant):
            self.line += _constant(node.value)
        elif isinstance(node, Apply):
            self.apply(node)
        elif precedence(node) < weakest:
            self.node(Unary("(", node))
        elif isinstance(node, Chain):
            self.chain(node)
        else:
            self.line += node.operator
            self.operand(node.operand, PREFIX.get(node.operator, 0))
            self.line += ")" * (node.operator == "(")

    def operand(self, node: Node, weakest: int) -> None:
        # To the right of an operator, a prefix operator is never ambiguous: 2^-x.
        self.node(node, 0 if isinstance(node, Unary) else weakest)

    def chain(self, node: Chain) -> None:
        strength, indent = precedence(node), self.indent
        self.node(node.operands[0], strength + (strength == POWER))
        for operator, operand in zip(node.operators, node.operands[1:]):
            if operator in _UNSPACED:
                self.line += operator
            else:
                self.line += f" {operator} "
                self.break_if_long(indent + 1)
            self.operand(operand, strength + (strength != POWER))
            self.indent = indent

    def apply(self, node: Apply) -> None:
        closing = {"[": "]", "[[": "]]", "$": "", "@": ""}.get(node.function)
        parts = [part for _, part in node.arguments]
        if (pattern := _STATEMENTS.get((node.function, len(parts)))) is not None:
            for text, part in zip(pattern, parts):
                self.line += text
                self.node(part)
        elif node.function == "function" and parts:
            shown = ((None, Name(name or "")) if x == EMPTY else (name, x) for name, x in node.arguments[:-1])
            self.line += "function("
            self.arguments(tuple(shown), ") ")
            self.node(parts[-1])
        elif isinstance(node, Block):
            self.line += "{" + "; ".join(map(deparse, parts)) + "}"
        elif node.function == CALL and parts:
            self.node(parts[0], ATOM)
            self.line += "("
            self.arguments(node.arguments[1:], ")")
        elif closing is None:
            self.line += backticked(node.function) + "("
            self.arguments(node.arguments, ")")
        else:
            self.node(node.arguments[0][1], ATOM)
            self.line += node.function
            self.arguments(node.arguments[1:], closing)

    def arguments(self, arguments: Sequence[tuple[str | None, Node]], closing: str) -> None:
        indent = self.indent
        for position, (name, value) in enumerate(arguments):
            if position:
                self.line += ", "
                self.break_if_long(indent + 1)
            if name:
                self.line += backticked(name) + " = "
            self.node(value)
        self.indent = indent
        self.line += closing
