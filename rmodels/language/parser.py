"""R text to a parse tree, by precedence climbing. A script may hold statements, and a formula may not."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import NoReturn

from rmodels.errors import FormulaError, LimitError
from rmodels.language.nodes import (
    CALL,
    COMPARISON,
    EMPTY,
    INDEXERS,
    POWER,
    PREFIX,
    Apply,
    Block,
    Chain,
    Constant,
    Name,
    Node,
    Statement,
    Unary,
    binary_precedence,
    call_node,
)
from rmodels.language.tokens import RESERVED, Token, tokenize

MAX_LENGTH = 200_000
MAX_SCRIPT_LENGTH = 2_000_000
MAX_NESTING = 60

_KEYWORDS = {"TRUE": Constant(True), "FALSE": Constant(False), "NULL": Constant(None)}
_NAMES = ("name", "backticked", "string")
_KINDS = {"number": "numeric constant", "name": "symbol", "backticked": "symbol"}
_KINDS |= dict.fromkeys(("string", "raw"), "string constant")


def pointer(text: str, position: int) -> str:
    """The text near a position, with a caret under it, to end an error message."""
    start = max(0, position - 60)
    shown = re.sub(r"\s", " ", text[start : position + 40])
    return f"\n  {shown}\n  {' ' * (position - start)}^"


@lru_cache(maxsize=256)
def parse(text: str) -> Node:
    """Read one R expression."""
    parser = _Parser(text, MAX_LENGTH)
    node = parser.expression()
    if parser.token.kind != "end":
        parser.refuse()
    return node


def parse_script(text: str, first_line: int = 1) -> Block:
    """Read a script, or a part of a document that starts at `first_line`."""
    return _ScriptParser("\n" * (first_line - 1) + text).block(closing="")


class _Parser:
    def __init__(self, text: str, limit: int) -> None:
        if len(text) > limit:
            raise LimitError(f"R text of {len(text):,} characters is past the limit of {limit:,}")
        self.text = text
        found = tokenize(text)
        self.tokens = [token for token in found if token.kind != "comment"]
        self.comments = deque(token for token in found if token.kind == "comment")
        self.at = 0
        self.depth = 0
        self.lines_matter = False
        """Whether a line's end ends an expression, as it does in a script outside parentheses and brackets."""

    @property
    def token(self) -> Token:
        return self.tokens[self.at]

    @property
    def continuation(self) -> str:
        """The next token's text, if it may carry the expression on."""
        return "" if self.lines_matter and self.token.breaks else self.token.text

    def advance(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, text: str) -> bool:
        found = self.token.text == text
        self.at += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.refuse()

    def located(self, message: str) -> str:
        return message + pointer(self.text, self.token.position)

    def refuse(self) -> NoReturn:
        kind, text = self.token[:2]
        what = "end of input" if kind == "end" else _KINDS.get(kind, f"'{text}'")
        hint = "; a name with spaces or signs goes in `backticks`" if kind in ("name", "input") else ""
        hint = ", which is never closed" if text in ('"', "'", "`") else hint
        raise FormulaError(self.located(f"unexpected {what}{hint}"))

    def deepen(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise LimitError(self.located(f"R text is nested past the limit of {MAX_NESTING} levels"))

    @contextmanager
    def enclosed(self, lines_matter: bool = False) -> Iterator[None]:
        outer, self.lines_matter = self.lines_matter, lines_matter
        yield
        self.lines_matter = outer

    def argument(self) -> Node:
        return self.expression()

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
        return binary_precedence(self.continuation.replace("**", "^")) if self.token.kind == "operator" else 0

    def operand(self) -> Node:
        if self.token.text in PREFIX:
            operator = self.advance().text
            return Unary(operator, self.expression(PREFIX[operator] + 1))
        node = self.atom()
        while (longer := self.postfix(node)) is not None:
            self.deepen()
            node = longer
        return node

    def postfix(self, node: Node) -> Node | None:
        """The node with the subscript that follows it, if one does."""
        if self.continuation not in INDEXERS:
            return None
        indexer = self.advance().text
        if indexer == "$":
            return call_node("$", node, Name(self.name()))
        node = Apply(indexer, ((None, node), *self.arguments("]")))
        if indexer == "[[":
            self.expect("]")
        return node

    def name(self) -> str:
        if self.token.kind not in _NAMES:
            self.refuse()
        return self.advance().value

    def atom(self) -> Node:
        kind, text = self.token[:2]
        if text in ("(", "{"):  # in a formula, braces are formulaic's spelling of I()
            self.advance()
            inner = self.expression()
            self.expect(")" if text == "(" else "}")
            return Unary("(", inner) if text == "(" else call_node("I", inner)
        if kind not in _KINDS:
            self.refuse()
        token = self.advance()
        if kind == "number":
            return _number(text)
        if kind in ("string", "raw"):
            return Constant(token.value)
        if text in _KEYWORDS:
            return _KEYWORDS[text]
        name = token.value
        if self.accept("::") or self.accept(":::"):
            name += "::" + self.name()
        if self.continuation != "(":
            return Name(name)
        return self.call(name)

    def call(self, function: str) -> Node:
        if function in INDEXERS:
            self.refuse()
        self.advance()
        return Apply(function, self.arguments(")"))

    def arguments(self, closing: str) -> tuple[tuple[str | None, Node], ...]:
        arguments: list[tuple[str | None, Node]] = []
        with self.enclosed():
            while not self.accept(closing):
                if arguments:
                    self.expect(",")
                name = None
                if self.token.kind in _NAMES and self.tokens[self.at + 1].text == "=":
                    name = self.advance().value
                    self.advance()
                arguments.append((name, EMPTY if self.token.text in (",", closing) else self.argument()))
        return tuple(arguments)


class _ScriptParser(_Parser):
    """Adds assignment, braces, control flow, functions and comments."""

    def __init__(self, text: str) -> None:
        super().__init__(text, MAX_SCRIPT_LENGTH)
        self.open_braces = 0

    def located(self, message: str) -> str:
        position = min(self.token.position, len(self.text.rstrip()))
        lines = self.text[:position].split("\n")
        whole = lines[-1] + self.text[position:].partition("\n")[0]
        return f"line {len(lines)}: {message}{pointer(whole, len(lines[-1]))}"

    def block(self, closing: str) -> Block:
        statements: list[Statement] = []
        with self.enclosed(lines_matter=True):
            while True:
                while self.accept(";"):
                    pass
                self.take_comments(statements)
                if self.token.text == closing:
                    return Block.of(statements)
                first, node = self.token, self.statement()
                if self.continuation not in ("", ";", closing):
                    self.refuse()
                last = self.tokens[self.at - 1]
                found = Statement(node, first.line, self.text[first.position : last.end], "", first.breaks > 1)
                while self.comments and self.comments[0].position < last.end:  # from within a call: they go above it
                    statements.append(replace(found, node=None, source="", comment=self.comments.popleft().text))
                    found = replace(found, follows_blank=False)
                statements.append(found)

    def take_comments(self, statements: list[Statement]) -> None:
        while self.comments and self.comments[0].position < self.token.position:
            comment = self.comments.popleft()
            if statements and not comment.breaks:
                statements[-1] = replace(statements[-1], comment=comment.text)
            else:
                statements.append(Statement(None, comment.line, "", comment.text, comment.breaks > 1))

    def statement(self) -> Node:
        """An expression in a place where `=` assigns."""
        node = self.argument()
        if self.continuation not in ("=", "?"):
            return node
        return self.rightwards(self.advance().text.replace("=", "<-"), node, self.statement)

    def argument(self) -> Node:
        node, outer_depth = self.expression(), self.depth
        while self.continuation in ("->", "->>"):
            self.deepen()
            node = call_node("<-" if self.advance().text == "->" else "<<-", self.expression(), node)
        self.depth = outer_depth
        if self.continuation not in ("<-", "<<-", ":="):
            return node
        return self.rightwards(self.advance().text, node, self.argument)

    def rightwards(self, operator: str, left: Node, read: Callable[[], Node]) -> Node:
        self.deepen()
        node = call_node(operator, left, read())
        self.depth -= 1
        return node

    def postfix(self, node: Node) -> Node | None:
        if self.continuation == "@":
            return call_node(self.advance().text, node, Name(self.name()))
        if self.continuation != "(":
            return super().postfix(node)
        if isinstance(node, Constant) and isinstance(node.value, str):
            return self.call(node.value)
        self.advance()
        return Apply(CALL, ((None, node), *self.arguments(")")))

    def call(self, function: str) -> Node:
        """`` `if`(a) `` and its kin may have any arguments, so they are kept apart from the syntax."""
        if re.fullmatch(r"[\w.:]*\w[\w.]*|\.+", function) and function not in RESERVED:
            return super().call(function)
        self.advance()
        return Apply(CALL, ((None, Name(function)), *self.arguments(")")))

    def atom(self) -> Node:
        text = self.token.text
        if text in ("else", "in"):
            self.refuse()
        if text not in ("(", "{", "_", "?", "\\", "function", "if", "for", "while", "repeat", "next", "break"):
            return super().atom()
        self.advance()
        match text:
            case "(":
                return Unary("(", self.parenthesised(opened=True))
            case "{":
                self.open_braces += 1
                block = self.block("}")
                self.open_braces -= 1
                self.advance()
                return block
            case "_":
                return Name("_")
            case "?" | "repeat":
                return call_node(text, self.statement())
            case "\\" | "function":
                return Apply("function", (*self.parameters(), (None, self.statement())))
            case "if":
                parts = [self.parenthesised(), self.statement()]
                if (self.token.text if self.open_braces else self.continuation) == "else":
                    self.advance()
                    parts.append(self.statement())
                return call_node("if", *parts)
            case "for":
                self.expect("(")
                variable = Name(self.name())
                self.expect("in")
                return call_node("for", variable, self.parenthesised(opened=True), self.statement())
            case "while":
                return call_node("while", self.parenthesised(), self.statement())
        return call_node(text)

    def parenthesised(self, opened: bool = False) -> Node:
        if not opened:
            self.expect("(")
        with self.enclosed():
            node = self.statement()
        self.expect(")")
        return node

    def parameters(self) -> list[tuple[str | None, Node]]:
        self.expect("(")
        found: dict[str | None, Node] = {}
        with self.enclosed():
            while not self.accept(")"):
                if found:
                    self.expect(",")
                if self.token.kind not in ("name", "backticked") or self.token.value in found:
                    self.refuse()
                name = self.name()
                found[name] = self.argument() if self.accept("=") else EMPTY
        return list(found.items())


def _number(text: str) -> Node:
    digits = text.removesuffix("L").removesuffix("i")
    value = float(int(digits, 16)) if digits[:2].lower() == "0x" else float(digits)
    if text.endswith("i"):
        return call_node("complex", imaginary=Constant(value))
    return Constant(int(value) if text.endswith("L") and value < 2**31 and value.is_integer() else value)
