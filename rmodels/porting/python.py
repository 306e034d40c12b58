"""Small builders of Python's syntax tree, and its layout as text."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WIDTH = 100
INDENT = "    "
# A port either uses these builtins, or must never reach them through a variable that was not assigned.
_RESERVED = words(
    """bool breakpoint callable compile delattr eval exec getattr globals locals open setattr vars R_SPELLING"""
)


class _Text(str):
    """A string that `ast.unparse` writes in double quotes."""

    def __repr__(self) -> str:
        written = str.__repr__(self)
        return written if '"' in self else f'"{written[1:-1]}"'


class _Number(float):
    """A number that `ast.unparse` writes as 1e-8, and not 1e-08."""

    def __repr__(self) -> str:
        return re.sub(r"e\+?(-?)0?", r"e\1", float.__repr__(self))


def keyword_name(name: str) -> str:
    """R's name as an identifier: `na.rm` is `na_rm`, `class` is `class_`, and `second<-` is `set_second`."""
    name = "set_" + name[:-2] if name.endswith("<-") else name.strip("%")
    name = name if re.search(r"[\w.]", name) else "operator"
    spelt = "".join(each if f"a{each}".isidentifier() else "_" for each in unicodedata.normalize("NFKC", name))
    if spelt.startswith("_") or not spelt.isidentifier():
        spelt = ("dot" if name.startswith(".") else "x") + ("_" + spelt.lstrip("_")).rstrip("_")
    return spelt + "_" * keyword.iskeyword(spelt)


def variable_name(name: str) -> str:
    spelt = keyword_name(name)
    return spelt + "_" * (spelt in _RESERVED)


def literal(value: str | float | bool | None) -> ast.expr:
    if isinstance(value, float):
        value = int(value) if value.is_integer() and value < 1e15 else _Number(value)
    return ast.Constant(_Text(value) if isinstance(value, str) else value)


def call(function: ast.expr | str, /, *positional: ast.expr, **named: ast.expr) -> ast.Call:
    keywords = [ast.keyword(name, value) for name, value in named.items()]
    return ast.Call(ast.Name(function) if isinstance(function, str) else function, list(positional), keywords)


def is_constant(value: ast.expr, constant: bool | None) -> bool:
    return isinstance(value, ast.Constant) and value.value is constant


@dataclass(frozen=True)
class Line:
    """A statement or the head of one: some text, an expression that may be wrapped, and some more text."""

    head: str = ""
    value: ast.expr | None = None
    tail: str = ""
    comment: str = ""
    depth: int = 0
    source_line: int = 0

    @property
    def is_code(self) -> bool:
        return bool(self.head or self.value)

    def text(self) -> list[str]:
        margin = INDENT * self.depth
        room = WIDTH - len(margin + self.head + self.tail)
        code = self.head + (_wrapped(self.value, room, margin) if self.value else "") + self.tail
        whole = "  ".join(filter(None, (code, re.sub(r"[\0\r\n]", " ", self.comment).rstrip())))
        return (whole and margin + whole).split("\n")


def assigned(target: ast.expr | str, value: ast.expr) -> Line:
    return Line(f"{target if isinstance(target, str) else ast.unparse(target)} = ", value)


def comments(text: str) -> list[Line]:
    return [Line(comment=f"# {line}") for line in text.splitlines()]


def suite(lines: Sequence[Line]) -> list[Line]:
    """The lines, indented as the body of a statement."""
    padding = [] if any(line.is_code for line in lines) else [Line("pass")]
    return [replace(line, depth=line.depth + 1) for line in (*lines, *padding)]


def filled(parts: Iterable[str], margin: str) -> str:
    """Items with commas between them, as many to a line as fit."""
    lines: list[str] = []
    for part in parts:
        if lines and "\n" not in lines[-1] + part and len(f"{lines[-1]} {part},") <= WIDTH:
            lines[-1] += f" {part},"
        else:
            lines.append(f"{margin}{part},")
    return "\n".join(lines)


def _links(node: ast.expr) -> list[ast.expr]:
    """The start of a method chain, and then each step as it stands on a line of its own."""
    match node:
        case ast.Call(ast.Attribute(ast.Call() | ast.Subscript() as before, method), positional, keywords):
            return [*_links(before), ast.Call(ast.Name(f".{method}"), positional, keywords)]
        case ast.Subscript(ast.Attribute(before, "loc" | "iloc" as indexer), key):
            return [*_links(before), ast.Subscript(ast.Name(f".{indexer}"), key)]
    return [node]


def _wrapped(node: ast.expr, room: int, margin: str) -> str:
    """The expression in `room` columns or, if it does not fit, with its longest call over several lines."""
    text, inner = ast.unparse(node), margin + INDENT
    if len(text) <= room:
        return text
    if len(links := _links(node)) > 2:
        return "(\n" + "".join(f"{inner}{_wrapped(link, WIDTH - len(inner), inner)}\n" for link in links) + f"{margin})"
    match node:
        case ast.Call(ast.Name() | ast.Attribute() as function, positional, keywords) if positional or keywords:
            labelled = [("", each) for each in positional]
            labelled += [(f"{each.arg}=" if each.arg else "**", each.value) for each in keywords]
            parts = [label + _wrapped(each, WIDTH - len(inner + label) - 1, inner) for label, each in labelled]
            if len(positional) == len(parts) == 1 and len(_links(positional[0])) > 2:  # the call's brackets hold it
                return ast.unparse(function) + _wrapped(positional[0], 0, margin)
            if len(parts) == 1 and parts[0].endswith(f"\n{inner})"):  # as in print(f(...)), which opens on one line
                return f"{ast.unparse(function)}({labelled[0][0]}{_wrapped(labelled[0][1], 0, margin)})"
            if keywords and getattr(function, "id", "").startswith("."):  # a step of a chain: a column to a line
                first = [filled(parts[: len(positional)], inner)] * bool(positional)
                rest = [f"{inner}{part}," for part in parts[len(positional) :]]
                return "\n".join([f"{ast.unparse(function)}(", *first, *rest, f"{margin})"])
            return f"{ast.unparse(function)}(\n{filled(parts, inner)}\n{margin})"
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            terms = []
            while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
                terms.append(ast.unparse(ast.BinOp(ast.Name(""), node.op, node.right)).lstrip())
                node = node.left
            terms.append(ast.unparse(ast.BinOp(node, ast.Add(), ast.Name(""))).removesuffix(" + "))
            return "(\n" + "".join(f"{inner}{term}\n" for term in reversed(terms)) + f"{margin})"
    children = [(name, each) for name, each in ast.iter_fields(node) if isinstance(each, ast.Call)]
    if not children:
        return text
    name, longest = max(children, key=lambda pair: len(ast.unparse(pair[1])))
    node = copy(node)
    setattr(node, name, ast.Name(_wrapped(longest, 0, margin)))
    return ast.unparse(node)
